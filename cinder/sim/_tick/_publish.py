"""Ends the tick."""

from cinder.sim._tick._context import Tick
from cinder.sim._world import World


def publish_poses(world: World, tick: Tick) -> None:
    """Counts the tick, and keeps where it left everything for the view."""
    world.clock.ticks += 1
    world.clock.ticks_since_reset += 1
    world.frames.publish(tick.previous_frame)
