"""The tick: a list of phases, each a function of the world and of what the tick has gathered so far."""

from collections.abc import Callable

from cinder._errors import listed
from cinder.audio import ImpactLog
from cinder.sim._actions import Actions
from cinder.sim._results import TickResult
from cinder.sim._tick._animation import animate_characters
from cinder.sim._tick._commands import apply_commands, apply_pending
from cinder.sim._tick._context import Tick
from cinder.sim._tick._event_sounds import cue_event_sounds
from cinder.sim._tick._grab import pull_grabbed_body
from cinder.sim._tick._hits import land_hits
from cinder.sim._tick._physics import move_kinematic_bodies, step_physics
from cinder.sim._tick._publish import publish_poses
from cinder.sim._tick._reactions import finish_poses
from cinder.sim._tick._rules import apply_commands_of_rules, run_rules_after_physics, run_rules_before_move
from cinder.sim._tick._sounds import make_sound_cues
from cinder.sim._tick._steering import steer_characters
from cinder.sim._tick._triggers import report_triggers
from cinder.sim._world import World

PHASES: tuple[Callable[[World, Tick], None], ...] = (
    apply_commands,
    apply_commands_of_rules,
    run_rules_before_move,
    move_kinematic_bodies,
    pull_grabbed_body,
    steer_characters,
    step_physics,
    animate_characters,
    finish_poses,
    land_hits,
    report_triggers,
    make_sound_cues,
    cue_event_sounds,
    run_rules_after_physics,
    publish_poses,
)


def run_tick(world: World, actions: Actions) -> TickResult:
    """Runs one tick.

    If a command fails, nothing has changed. If the rules fail, the tick has run to its end.
    """
    if world.rules.module is not world.rules.wanted:
        apply_pending(world)
        world.rules.take_up_wanted()
    tick = _run_twice(world, actions) if world.rules.checks else _run(world, actions)
    if tick.error:
        tick.error.result = tick.result()
        raise tick.error
    return tick.result()


def _run(world: World, actions: Actions) -> Tick:
    tick = Tick(actions)
    for phase in PHASES:
        phase(world, tick)
    return tick


def _run_twice(world: World, actions: Actions) -> Tick:
    """Rules that remember anything outside their `State` do something else the second time."""
    module, log = world.rules.module, world.sounds.log
    if module is None:
        return _run(world, actions)
    apply_pending(world)
    saved, variables = world.save(), module.global_values()
    world.sounds.log = ImpactLog()
    try:
        first = _run(world, actions).result(), world.part_hashes()
    finally:
        world.sounds.log = log
    world.restore(saved)
    tick = _run(world, actions)
    if first != (tick.result(), world.part_hashes()) and not tick.error:
        changed = [name for name, text in module.global_values().items() if variables.get(name) != text]
        cause = (
            f"they change the variables {listed(changed)}"
            if changed
            else "they may read a clock, a file or `random`"
        )
        tick.error = module.error(
            f"tick {world.clock.ticks} went two ways when it was run twice, so rewinding and takes cannot be "
            f"exact. The rules keep state outside State: {cause}. "
            "Keep it in State, and use game.time and game.random."
        )
    return tick
