"""Plays a take, and notes what another engine should do in each tick of it."""

from collections.abc import Sequence
from typing import Annotated

import numpy as np
from msgspec import Struct
from msgspec.structs import replace

from cinder._maths import Vec3
from cinder._schema import FARTHEST, about
from cinder.physics import Capsule, Motion
from cinder.project import Project
from cinder.sim import ActiveMove, Launch, Simulation, StartMove, Teleport, TickResult
from cinder.sim._internal import Actions
from cinder.takes import Metrics, Playback, Take
from cinder.takes._internal import MoveTick, input_of, measure_rows, start_of, with_input

_Command = Teleport | Launch | StartMove
_LIMP = "limp"
_NEAR = 0.1  # m
_UNMEASURED = ("foot_slide", "footsteps", "impacts_played", "impacts_dropped", "peak_level")


class Given(Struct, frozen=True):
    """What the player is given in one tick."""

    actions: Annotated[dict[str, float], about("The actions that are not zero, and the view's heading")]
    commands: Annotated[tuple[_Command, ...], about("What is done to the player before the tick")]


class Row(Struct, frozen=True):
    """The player after one tick."""

    position: Annotated[Vec3, about("Where its feet are", "m")]
    velocity: Annotated[Vec3, about("Its velocity in the world", "m/s")]
    ground_velocity: Annotated[Vec3, about("The part of that which is its platform's", "m/s")]
    heading: Annotated[float, about("The way that it faces, about +Y; at zero, along -Z", "rad")]
    grounded: Annotated[bool, about("Whether it stands on ground that it can walk on")]
    jumped: Annotated[bool, about("Whether a jump began in this tick")]
    states: Annotated[tuple[str, ...], about("The current state of each of the graph's layers")]
    moves: Annotated[tuple[ActiveMove, ...], about("Its move, and then its overlay")]
    started: Annotated[tuple[str, ...], about("The moves that started in this tick")]
    hits: Annotated[tuple[str, ...], about("A move's ID for each thing that it struck in this tick")]


class LooseContact(Struct, frozen=True):
    """The player's first meeting with a loose body or a character. Engines may differ from then on."""

    tick: Annotated[int, about("Counted from 1")]
    entity: str


class Reference(Struct, frozen=True, kw_only=True):
    """One take: its input, and what Cinder's player does with that."""

    cinder_trace: Annotated[int, about("The version of this format")] = 1
    position: Annotated[Vec3, about("Where the player's feet start, at rest", "m")]
    heading: Annotated[float, about("The way that it faces at the start", "rad")]
    notes: Annotated[tuple[str, ...], about("What was taken out of the take, as no export carries it")]
    loose_contact: LooseContact | None
    figures: Annotated[dict[str, float | None], about("The figures that `cinder replay` gives")] = {}
    ticks: Annotated[tuple[Given, ...], about("The input, with an item for each tick")]
    rows: Annotated[tuple[Row, ...], about("The result, with an item for each tick")]


def reference_of(project: Project, take: Take, workers: int = 0) -> Reference:
    """Plays the take's input under the project's present values, with no rules."""
    ticks, notes = _portable(take)
    position, heading = start_of(take)
    playback = Playback(
        project, with_input(take, [(Actions.of(each.actions), each.commands) for each in ticks])
    )
    rows, contact = [], None
    with Simulation(project, workers=workers) as sim:
        playback.begin(sim)
        for tick in range(1, take.ticks + 1):
            rows.append(_row(sim, playback.step(sim)))
            if contact is None and (entity := _loose_neighbour(sim)):
                contact = LooseContact(tick, entity)
    reference = Reference(
        position=position, heading=heading, notes=notes, loose_contact=contact, ticks=ticks, rows=tuple(rows)
    )
    metrics = measured(project, reference, rows)
    figures = {name: getattr(metrics, name) for name in metrics.__struct_fields__ if name not in _UNMEASURED}
    return replace(reference, figures=figures)


def measured(project: Project, reference: Reference, rows: Sequence[Row]) -> Metrics:
    """The figures of any engine's rows for a take, or for its start, worked out just as Cinder's own are."""
    still = Row(reference.position, (0, 0, 0), (0, 0, 0), reference.heading, True, False, (), (), (), ())
    motion = {
        name: np.array([getattr(row, name) for row in (still, *rows)])
        for name in ("position", "velocity", "ground_velocity", "heading", "grounded", "jumped")
    }
    moves = [
        MoveTick(tick, row.started, row.moves, row.hits)
        for tick, row in enumerate(rows, 1)
        if row.moves or row.started or row.hits
    ]
    actions = [each.actions for each in reference.ticks[: len(rows)]]
    return measure_rows(project.document.player, actions, motion, moves)


def _portable(take: Take) -> tuple[tuple[Given, ...], tuple[str, ...]]:
    """The part of a take that an export can be given, and a note of the rest."""
    ticks, dropped = [], {"rules"} if take.describe()["has_rules"] else set[str]()
    for actions, commands in input_of(take):
        own = tuple(each for each in commands if isinstance(each, _Command) and each.id is None)
        dropped.update(f"{each.__struct_config__.tag} commands" for each in commands if each not in own)
        dropped.update(
            ["going limp"] * bool(actions[_LIMP]) + ["other characters' actions"] * bool(actions.others)
        )
        ticks.append(Given({name: value for name, value in actions.as_dict().items() if name != _LIMP}, own))
    return tuple(ticks), (f"It is played without its {', '.join(sorted(dropped))}.",) * bool(dropped)


def _row(sim: Simulation, result: TickResult) -> Row:
    state = sim.player.state
    return Row(
        state.position,
        state.velocity,
        state.ground_velocity,
        state.heading,
        sim.player.grounded,
        state.jumped,
        tuple(layer[-1].state for layer in sim.animator.status.layers),
        sim.active_moves(),
        tuple(each.move for each in result.moves if each.character is None and each.outcome == "started"),
        tuple(each.move for each in result.hits if each.attacker is None),
    )


def _loose_neighbour(sim: Simulation) -> str | None:
    """One that is a step below counts too, since that decides whether the player follows an edge down."""
    document = sim.project.document
    size = document.player.character
    below, radius = max(size.step_height, size.radius), size.radius + _NEAR
    height = max(size.height + below + _NEAR, 2 * radius)
    centre = np.add(sim.player.position, (0, height / 2 - below, 0)).clip(-FARTHEST, FARTHEST)
    near = filter(None, map(sim.entity_of, sim.physics.overlap_shape(Capsule(radius, height), centre)))
    for entity in (document.scene[id] for id, _ in sorted(near)):
        if entity.character or entity.ragdoll or (entity.has_body and entity.body.motion is Motion.DYNAMIC):
            return entity.id
    return None
