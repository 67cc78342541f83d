"""Turns actions, and the moves that they start, into what each character's controller is asked to do."""

from cinder._native import sim as native
from cinder.sim._actions import Actions
from cinder.sim._tick._context import Tick
from cinder.sim._tick._reactions import steer_the_unsteady
from cinder.sim._world import World


def steer_characters(world: World, tick: Tick) -> None:
    characters, limp = world.characters, world.limp
    batch = tick.batch = characters.batch
    leader = None
    if fallen := batch.native.fallen():
        leader = characters.player.position
        for row in fallen:
            limp.stand(batch.ids[row])
            characters.send_home(batch.characters[row])
    ragdolled = limp.table.ragdolled if limp.falls else []
    is_limp = ragdolled and limp.is_down(None)
    own = Actions.of({"limp": tick.actions["limp"]}) if is_limp else tick.actions  # it can only get up
    characters.rows, steerings = batch.steer(characters.rows, own, tick.actions, leader)
    if batch.has_moves or world.moves.has_records:
        _run_moves(world, tick, steerings, ragdolled)
    if ragdolled or world.secondary.is_moving:
        steer_the_unsteady(world, tick)
    for controller, velocity, more in tick.steering or ():
        controller.move(velocity, **more)
    tick.steering = None


def _run_moves(world: World, tick: Tick, steerings: bytes, ragdolled: list[native.Ragdolled]) -> None:
    driven = (None, *(id for id, _ in tick.actions.others), *world.moves.requested())
    tick.move_step = world.moves.run(world.characters.rows, steerings, ragdolled)
    if tick.move_step:
        tick.moves = tuple(world.moves.reports(tick.move_step, driven))
