"""Reports what came into sensor entities, and what left them."""

from cinder.physics import Body
from cinder.sim._results import Trigger
from cinder.sim._tick._context import Tick
from cinder.sim._world import World


def report_triggers(world: World, tick: Tick) -> None:
    if not tick.has_visits:
        return
    entities, owners, events = world.entities, world.entities.owners, world.physics.events
    for pairs, entered in ((events.left, False), (events.entered, True)):
        for sensor, visitor in pairs:
            if (id := owners.get(sensor.id)) is None:
                continue
            visit = {(id, visitor.id)}
            entities.visits = entities.visits | visit if entered else entities.visits - visit
            if visitor.id in owners or (not isinstance(visitor, Body) and visitor.alive):
                tick.triggers.append(Trigger(id, owners.get(visitor.id), entered))
