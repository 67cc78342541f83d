"""What the other packages of `cinder` may use of this one, beyond its public names. Games must not."""

import contextlib
from collections.abc import Iterable
from pathlib import Path

import numpy as np

from cinder._maths import Vec3
from cinder._schema import FARTHEST
from cinder.audio import ImpactLog
from cinder.models import Model
from cinder.physics import Capsule, Shape
from cinder.project import Document, Player
from cinder.project._internal import validated
from cinder.sim._actions import BUILT_IN_ACTIONS, Actions, ActionValues, in_order
from cinder.sim._characters._build import Basis, Build, get_ups_of
from cinder.sim._characters._placement import model_transform
from cinder.sim._commands import Command, LoggedCommand
from cinder.sim._entities._instance import bare_instance
from cinder.sim._frames import Frame
from cinder.sim._models import ModelStore
from cinder.sim._outside_changes import OutsideChanges
from cinder.sim._results import RulesError, TickResult
from cinder.sim._rules import RulesSource, rules_from, text_of
from cinder.sim._rules_module import RulesModule, RulesText
from cinder.sim._simulation import Simulation, Snapshot, open_world, read_actions
from cinder.sim._tick import run_tick
from cinder.sim._tick._commands import apply_pending
from cinder.sim._view._geometry import geometry_of
from cinder.sim._view._outfit import outfit_of
from cinder.sim._view._render_scene import TELEPORT
from cinder.sim._view._slide import largest_snap
from cinder.sim._world import World

__all__ = [
    "BUILT_IN_ACTIONS",
    "TELEPORT",
    "ActionValues",
    "Actions",
    "Basis",
    "Build",
    "LoggedCommand",
    "ModelStore",
    "RulesModule",
    "RulesSource",
    "RulesText",
    "apply_now",
    "bare_instance",
    "begin_replay",
    "drawn_model",
    "edit_quietly",
    "geometry_of",
    "get_ups_of",
    "in_order",
    "is_between_ticks",
    "largest_snap",
    "latest_frame",
    "model_files_read",
    "model_transform",
    "models_of",
    "outfit_of",
    "outside_changes",
    "part_hashes",
    "place_player",
    "read_actions",
    "read_player",
    "rerun",
    "restart",
    "rules_from",
    "rules_hash",
    "running_rules",
    "shape_of",
    "step_with",
    "text_of",
    "touched_by_player",
]


def step_with(sim: Simulation, actions: Actions) -> TickResult:
    """Runs a tick with actions that have been checked already, whatever the bindings now name."""
    return run_tick(open_world(sim), actions)


def apply_now(sim: Simulation, command: Command) -> None:
    """Carries out a command as the start of the next tick would. Unlike `apply`, a grab cuts no blending."""
    sim.submit(command)
    apply_pending(open_world(sim))


def is_between_ticks(sim: Simulation) -> bool:
    """Whether none of the next tick's commands has been carried out yet."""
    return not open_world(sim).commands.applied


def rerun(
    sim: Simulation,
    start: tuple[Snapshot, RulesModule | None] | None,
    ticks: Iterable[tuple[tuple[Command, ...], Actions, RulesModule | None]],
) -> None:
    """Runs past ticks again, from a snapshot or else from now, each under the rules that it had.

    Commands and rules that were waiting still wait.
    """
    world = open_world(sim)
    waiting, rules = (world.commands.pending, world.rules.wanted), world.rules
    if start is not None:
        if rules.module is not start[1]:
            rules.use(start[1])
        sim.restore(start[0])
    for commands, actions, module in ticks:
        rules.wanted = module
        world.commands.pending = list(commands[len(world.commands.applied) :])
        with contextlib.suppress(RulesError):  # it was raised when the tick first ran
            run_tick(world, actions)
    world.commands.pending, rules.wanted = waiting


def restart(sim: Simulation, document: Document) -> None:
    """Makes it as a new simulation would be. A `Reset` does not: Jolt's IDs remember what came before."""
    world = open_world(sim)
    with contextlib.closing(World(world.models, 0)) as fresh:
        fresh.rules.use(world.rules.wanted)
        fresh.open(validated(document))
        world.rules.use(world.rules.wanted)
        world.restore(fresh.save())


def place_player(sim: Simulation, position: Vec3, heading: float) -> None:
    """Puts the player there before the first tick of a take."""
    sim.player.teleport(position, heading)
    open_world(sim).frames.cut()


def begin_replay(sim: Simulation) -> None:
    """Gives it an empty log of sounds, and has it make frames only when they are asked for."""
    world = open_world(sim)
    world.sounds.log = sim.impact_log = ImpactLog()
    world.frames.are_kept = False


def edit_quietly(sim: Simulation, document: Document) -> None:
    """Has it run on under another document as if it always had, so that no tick's result lists an edit."""
    open_world(sim).edit(validated(document), lambda: None)


def read_player(sim: Simulation) -> tuple[bytes, str | None, bytes]:
    """The player's native state record, the ID of the entity under it, and its `foot_joints` as bytes."""
    world = sim._world
    state, ground, feet = world.characters.batch.native.read_player()
    return state, world.entities.owners.get(ground), feet


def shape_of(sim: Simulation, entity: str) -> Shape | None:
    """What a live entity collides as, be that its own shape or its model's."""
    return open_world(sim).entities.instance(entity).shape


def latest_frame(sim: Simulation) -> Frame:
    """Where the last tick left everything."""
    return open_world(sim).frames.latest


def drawn_model(sim: Simulation, player: Player) -> tuple[Model, tuple[Model, ...] | None]:
    """The model and the outfit that a player with these settings is drawn as, from the simulation's cache."""
    models = open_world(sim).models
    return models.character(player), outfit_of(models, player)


def models_of(sim: Simulation) -> ModelStore:
    """The models that it has loaded. They can still be used once it is closed."""
    return open_world(sim).models


def model_files_read(sim: Simulation) -> list[Path]:
    """The files of every model that the simulation has loaded, with their buffers and textures."""
    loaded = open_world(sim).models.loaded
    return [file for each in (*loaded.files.values(), *loaded.characters.values()) for file in each.stamps]


def outside_changes(sim: Simulation) -> OutsideChanges:
    """What notices the calls that change the simulation from outside its tick."""
    return sim._world.outside_changes


def running_rules(sim: Simulation) -> RulesModule | None:
    """The rules that the present state came of."""
    return sim._world.rules.module


def rules_hash(sim: Simulation) -> str:
    """A hash of the code of the simulation's rules. It is empty if there are none."""
    module = sim._world.rules.module
    return module.hash if module else ""


def touched_by_player(sim: Simulation) -> tuple[str, ...]:
    """The IDs of the solid entities within 10 cm of the player's capsule, in order."""
    world = open_world(sim)
    settings, state = world.characters.settings.character, world.characters.player.state
    height = max(
        min(settings.crouch_height, settings.height) if state.crouched else settings.height,
        2 * settings.radius,
    )
    centre = np.clip(np.add(state.position, (0, height / 2, 0)), -FARTHEST, FARTHEST)
    near = world.physics.overlap_shape(Capsule(settings.radius + 0.1, height + 0.2001), centre)
    return tuple(sorted({id for each in near if (id := world.entities.owners.get(each.id))}))


def part_hashes(sim: Simulation) -> dict[str, str]:
    """The hash of each part of the state, by the part's name."""
    return open_world(sim).part_hashes()
