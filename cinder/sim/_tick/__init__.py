"""The tick: a list of phases, each a function of the world and of what the tick has gathered so far."""

from collections.abc import Callable

from cinder.sim._actions import Actions
from cinder.sim._results import TickResult
from cinder.sim._tick._animation import animate_characters, update_limp
from cinder.sim._tick._commands import apply_commands
from cinder.sim._tick._context import Tick
from cinder.sim._tick._grab import pull_grabbed_body
from cinder.sim._tick._physics import move_kinematic_bodies, step_physics
from cinder.sim._tick._publish import publish_poses
from cinder.sim._tick._sounds import make_sound_cues
from cinder.sim._tick._steering import steer_characters
from cinder.sim._tick._triggers import report_triggers
from cinder.sim._world import World

PHASES: tuple[Callable[[World, Tick], None], ...] = (
    apply_commands,
    move_kinematic_bodies,
    pull_grabbed_body,
    steer_characters,
    step_physics,
    animate_characters,
    update_limp,
    report_triggers,
    make_sound_cues,
    publish_poses,
)


def run_tick(world: World, actions: Actions) -> TickResult:
    """Runs the phases in order. Only the first may raise, and then nothing has changed."""
    tick = Tick(actions)
    for phase in PHASES:
        phase(world, tick)
    return tick.result()
