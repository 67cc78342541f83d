"""Runs the user's rules. An error in them is kept until the tick has ended, so that the world stays whole."""

from collections.abc import Callable

from cinder._errors import CinderError
from cinder.sim._commands import Despawn
from cinder.sim._results import RulesError
from cinder.sim._tick._commands import apply_all
from cinder.sim._tick._context import Tick
from cinder.sim._tick._game import Game
from cinder.sim._world import World


def apply_commands_of_rules(world: World, tick: Tick) -> None:
    """Spawns, despawns and resets as the rules asked to in the last tick."""
    rules = world.rules
    if not (rules.module and rules.memory.commands):
        return
    commands, rules.memory.commands = rules.memory.commands, ()
    for command in commands:
        if isinstance(command, Despawn) and command.id not in world.entities.instances:
            continue  # it went with its parent, or by another command
        try:
            apply_all(world, (command,))
        except CinderError as error:
            tick.error = tick.error or rules.module.error(
                f"its {command.__struct_config__.tag} failed: {error}"
            )
    tick.previous_frame = world.frames.before_tick()


def run_rules_before_move(world: World, tick: Tick) -> None:
    if rules := world.rules.module:
        if world.outside_changes.calls is not None and world.rules.encoded_state() != world.rules.settled:
            world.outside_changes.calls["Simulation.rules_state (to alter it)"] = None
        _run_hook(world, tick, rules.functions.get("before_move"))


def run_rules_after_physics(world: World, tick: Tick) -> None:
    if rules := world.rules.module:
        memory = world.rules.memory
        memory.triggers, memory.events, memory.hits = tuple(tick.triggers), tick.events, tuple(tick.hits)
        if hook := rules.functions.get("after_physics"):
            _run_hook(world, tick, hook)
        memory.actions = tick.actions


def _run_hook(world: World, tick: Tick, hook: Callable[..., object] | None) -> None:
    rules = world.rules
    assert rules.module
    try:
        try:
            if hook:
                rules.module.call(hook, Game(world, tick), rules.settings, rules.state)
        finally:
            rules.settle()
    except RulesError as error:
        tick.error = tick.error or error
