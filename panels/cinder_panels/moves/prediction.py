"""Finds out where a move would take a character, by doing it in a simulation of its own."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from msgspec.structs import replace
from numpy.typing import NDArray

from cinder import Simulation
from cinder.input import Control, InputMap
from cinder.models import Model
from cinder.physics import BodySettings, Box, CharacterSettings, Motion
from cinder.project import Document, Entity, Move, Player, Project
from cinder.sim import TICK, Edit, Launch, Snapshot, build_render_scene
from cinder_panels.state.move_lists import without_missing_states

_Ball = tuple[tuple[float, float, float], float]

_ACTION = "predicted"
_SETTLING_TICKS = 2
_LONGEST_WAIT = round(3 / TICK)
_LONGEST_MOVE = round(4 / TICK)
_LEDGE_SHARE = 0.8  # of the move's reach, above the top of a jump
_STATIC = BodySettings(motion=Motion.STATIC)
_FLOOR = Entity(id="floor", position=(0, -0.5, 0), shape=Box((2000, 0.5, 2000)), body=_STATIC)


@dataclass(frozen=True)
class Approach:
    """How the character comes to a move: at what speed, whether from a jump, and whether at a wall."""

    speed: float
    jumps: bool
    wall: tuple[float, float] | None
    """How far ahead a wall's face is, and how high its top, in metres."""
    words: str


@dataclass(frozen=True, eq=False)
class Prediction:
    """A move as it went on flat ground, for a character that began at the origin, facing -Z."""

    approach: Approach
    points: NDArray[np.float64]
    """(ticks + 1, 3): where the feet were at first, and after each tick."""
    phases: tuple[str | None, ...]
    """The move's phase in each tick, or None before and after it."""
    start: int | None
    """The index of the point from which the move started, or None if it never did."""
    hits: tuple[_Ball, ...]
    """The centre and the radius of its hit volume, in each tick in which that struck."""
    refusal: str
    """Why it did not start, if it never did."""
    is_cut_short: bool
    """Whether it was still going, or still in the air, when the prediction stopped."""

    @property
    def distance(self) -> float:
        """How far it goes over the ground, in metres, until it has ended and landed."""
        return math.dist(self.points[self.start or 0, ::2], self.points[-1, ::2])

    @property
    def rise(self) -> float:
        """How far it rises above where it starts, in metres."""
        return float(self.points[self.start or 0 :, 1].max() - self.points[self.start or 0, 1])


def approach_for(move: Move, character: CharacterSettings) -> Approach:
    """Returns the plainest way to meet a move's conditions that still shows what it does."""
    place = "ground" if not move.falling and (not move.when or "ground" in move.when) else None
    place = place or next((each for each in move.when if each != "ground"), "air")
    wants_a_run = (
        place != "ground"
        or move.pushing
        or move.min_speed
        or move.speed
        or (move.height and not move.distance)
    )
    speed = character.sprint_speed if move.min_speed > character.run_speed else character.run_speed
    if not wants_a_run or (move.max_speed is not None and move.max_speed < speed):
        speed = 0
    pace = "a sprint" if speed > character.run_speed else "a run"
    if place in ("wall", "ledge"):
        top = character.jump_height + (
            move.reach * _LEDGE_SHARE if place == "ledge" else 3 * character.height
        )
        wall = (character.radius + 0.6 * speed * character.time_to_apex + 0.02, top)
        return Approach(speed, True, wall, f"At a {place}")
    if place == "air":
        return Approach(speed, True, None, "In the air")
    return Approach(speed, False, None, f"At {pace}" if speed else "From rest")


class Predictor:
    """Does a move in a simulation with only flat ground, so that no equation is written twice."""

    def __init__(self) -> None:
        self._open: tuple[Simulation, Snapshot] | None = None

    def predict(self, project: Project, settings: Player, move: Move) -> Iterator[Prediction | None]:
        """Finds where a move takes a character with those settings, whose assets are the project's.

        It yields None after each tick and the prediction at last, so that the work can be spread over frames.
        """
        approach = approach_for(move, settings.character)
        document = _document_for(project.document, settings, move, approach)
        if self._open is None:
            sim = Simulation(replace(project, document=document), workers=0)
            self._open = sim, sim.snapshot()
        sim, beginning = self._open
        sim.restore(beginning)
        sim.submit(Edit(document))
        for _ in range(_SETTLING_TICKS):
            sim.step()
        yield from _run(sim, move, approach)

    @property
    def model(self) -> Model | None:
        """The model of the character in the last prediction, if there has been one."""
        return build_render_scene(self._open[0]).models[0].model if self._open else None

    def close(self) -> None:
        """Closes the simulation. The next prediction opens another, and reads the model again."""
        if self._open:
            self._open[0].close()
            self._open = None


def _document_for(document: Document, settings: Player, move: Move, approach: Approach) -> Document:
    # It starts as soon as its conditions hold, whatever starts it in the game, and only once.
    alone = replace(move, action=_ACTION, trigger="hold", hold_time=0, during=(), windows=(), cooldown=60)
    player = replace(settings, position=(0, 0, 0), heading_degrees=0, moves=(alone,))
    entities = [_FLOOR]
    if approach.wall:
        ahead, top = approach.wall
        shape, middle = Box((20, top / 2, 20)), (0, top / 2, -ahead - 20)
        entities.append(Entity(id="wall", position=middle, shape=shape, body=_STATIC))
    bindings = InputMap((Control(_ACTION, "action"),))
    return without_missing_states(
        Document(player=player, audio=document.audio, entities=tuple(entities), bindings=bindings)
    )


def _run(sim: Simulation, move: Move, approach: Approach) -> Iterator[Prediction | None]:
    state = sim.player.state
    actions = {
        "move_y": float(approach.speed > 0),
        "jump": float(approach.jumps),
        _ACTION: float(not approach.jumps),
    }
    actions["sprint"] = float(approach.speed > sim.player.settings.run_speed)
    if approach.speed:
        sim.submit(Launch((0, 0, -approach.speed)))
    points, phases, hits = [state.position], list[str | None](), list[_Ball]()
    start, refusal, is_over = None, "", False
    while not is_over and len(phases) < (_LONGEST_WAIT if start is None else start + _LONGEST_MOVE):
        reports, state = sim.step(actions).moves, sim.player.state
        phase = next((each.phase for each in sim.active_moves()), None)
        refusal = refusal or next((each.reason for each in reports if each.outcome == "refused"), "")
        if start is None and any(each.outcome == "started" for each in reports):
            start, phase = len(phases), phase or "active"
            actions["move_y"] *= -1 if move.direction == "away" else 1
        points.append(state.position)
        phases.append(phase)
        hits += sim.hit_volumes()
        if state.velocity[1] <= 0:
            actions[_ACTION] = 1
        is_over = start is not None and phase is None and sim.player.grounded
        yield None
    refusal = refusal if start is None else ""
    yield Prediction(approach, np.array(points), tuple(phases), start, tuple(hits), refusal, not is_over)
