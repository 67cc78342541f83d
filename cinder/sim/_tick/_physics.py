"""Moves the bodies and the controllers."""

from time import perf_counter

from cinder.sim._clock import TICK
from cinder.sim._tick._context import Tick
from cinder.sim._world import World


def move_kinematic_bodies(world: World, tick: Tick) -> None:
    """Aims each mover at where it should be when this tick ends."""
    world.entities.movers.aim_at((world.clock.ticks_since_reset + 1) * TICK)


def step_physics(world: World, tick: Tick) -> None:
    began = perf_counter()
    tick.has_impacts, tick.has_visits, tick.landing_speed = tick.batch.native.step_physics()
    world.seconds_spent["physics"] += perf_counter() - began
