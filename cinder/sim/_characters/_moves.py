"""Runs every character's moves. The logic is in `native/sim/moves.cpp`; this carries its records about."""

from collections.abc import Callable, Collection, Iterator
from typing import Literal, TypeAlias

import numpy as np
from msgspec.structs import replace

from cinder._errors import BadValueError, quoted, suggest
from cinder._maths import Float32s, Vec3
from cinder._native import sim as native
from cinder.anim import AnimationSystem
from cinder.anim._internal import native_system
from cinder.physics import PhysicsWorld
from cinder.physics._internal import native_world
from cinder.project import Document
from cinder.sim._characters._batch import CharacterRows
from cinder.sim._characters._characters import Characters
from cinder.sim._characters._move_reasons import explain
from cinder.sim._characters._move_rows import MoveRows
from cinder.sim._characters._move_sets import CompiledMoves
from cinder.sim._clock import TICK
from cinder.sim._results import ActiveMove, MoveHit, MoveReport
from cinder.sim._state import StatePart

_EVENT = np.dtype(
    [*((name, "u4") for name in ("row", "move", "outcome", "reason", "other")), ("value", "f4")]
)
_HIT = np.dtype([("thing", "u8"), ("row", "u4"), ("move", "u4"), ("point", "f4", 3), ("unused", "u4")])
_OUTCOMES: tuple[Literal["started", "refused", "ended"], ...] = ("started", "refused", "ended")
_NO_ROWS = MoveRows()
_MOST_SOUNDS = 4  # in a tick, so that a crowd that moves as one costs no more Python than a few would

Sound: TypeAlias = tuple[str, Vec3]


class Moves(StatePart[MoveRows]):
    """The state of every character's moves. A scene with none pays nothing, and is not hashed."""

    name = "moves"

    def __init__(self, physics: PhysicsWorld, animation: AnimationSystem, characters: Characters) -> None:
        self._physics, self._animation, self._characters = physics, animation, characters
        self._rows = _NO_ROWS
        self._compiled: CompiledMoves | None = None

    def request(self, id: str | None, move: str) -> None:
        """Asks for a move in the next tick that steers, as a press of its action would."""
        known = [each.id for each in self._characters.settings_of(id).moves]
        if move not in known:
            whose = "the player" if id is None else quoted(id)
            raise BadValueError(f"{whose} has no move {quoted(move)}. {suggest(move, known)}")
        self._rows = replace(self._rows, requests=(*self._rows.requests, (id, move)))

    @property
    def has_records(self) -> bool:
        """Whether any character had moves in the last tick."""
        return self._rows is not _NO_ROWS

    def requested(self) -> list[str | None]:
        """The characters that `request` has been called for since the last `run`."""
        return [id for id, _ in self._rows.requests]

    def active(self, id: str | None) -> tuple[ActiveMove, ...]:
        """What a character did in the latest tick: its move first, and then its overlay."""
        return self._rows.active(self._characters.animator_id(id))

    def run(
        self, rows: CharacterRows, steerings: bytes, limp: list[native.Ragdolled]
    ) -> native.MoveStep | None:
        """Ends and starts moves, and steers the characters again as the moves would have it."""
        if not (compiled := self._follow_characters()):
            return None
        own, batch, physics = self._rows, compiled.batch, native_world(self._physics)
        states, moves = batch.states(), own.with_requests(batch.rows) if own.requests else own.moves
        probes = compiled.native.probes(states, moves, rows.actions, steerings)
        around = physics.sense(batch.controller_ids, probes, TICK)
        step = compiled.native.run(
            states, moves, own.performers, rows.actions, rows.locomotion, steerings, around, limp
        )
        physics.steer_characters(batch.controller_ids, step.steerings)
        physics.drive_characters(batch.controller_ids, step.drives)
        self._rows = MoveRows(own.animators, own.sets, step.moves, step.performers, own.struck)
        return step

    def reports(self, step: native.MoveStep, characters: Collection[str | None]) -> Iterator[MoveReport]:
        """The tick's reports on those characters."""
        batch, events = self._characters.batch, np.frombuffer(step.events, _EVENT)
        if not len(events):
            return
        wanted = np.zeros(len(batch.ids), bool)
        wanted[[batch.rows[id] for id in characters if id in batch.rows]] = True
        chosen = events[wanted[events["row"]] & (events["outcome"] < len(_OUTCOMES))]
        for row, index, outcome, reason, other, value in chosen.tolist():
            moves = self._rows.sets[row]
            why = explain(native.Reason(reason), moves[index], moves, other, value)
            yield MoveReport(batch.ids[row], moves[index].id, _OUTCOMES[outcome], why)

    def sounds(self, step: native.MoveStep) -> Iterator[Sound]:
        """The sounds of the phases that began in this tick, the player's first."""
        events = np.frombuffer(step.events, _EVENT)
        if not len(events):
            return
        for row, index, outcome, *_ in events[events["outcome"] >= len(_OUTCOMES)][:_MOST_SOUNDS].tolist():
            move = self._rows.sets[row][index]
            if sound := move.sound if outcome == native.Outcome.activated.value else move.recovery_sound:
                yield sound, self._characters.controller_of(self._characters.batch.ids[row]).position

    def strike(self, owner: Callable[[int], str | None]) -> Iterator[tuple[MoveHit, str | None, int]]:
        """Notes where the step left everyone, and has the volumes strike.

        Yields each hit, its sound, and the ID of the body or controller that it struck.
        """
        compiled, rows = self._compiled, self._rows
        assert compiled
        states = compiled.batch.states()
        performers = compiled.native.note_motion(states, rows.performers)
        moves, struck, hits = rows.moves, b"", b""
        if compiled.has_hits and (strikes := self._strikes(compiled, states)[0]):
            now, struck = native_world(self._physics).strike(strikes, rows.struck)
            hits, moves, performers = compiled.native.land_hits(moves, performers, now)
        self._rows = MoveRows(rows.animators, rows.sets, moves, performers, struck, rows.requests)
        for thing, row, index, point, _ in np.frombuffer(hits, _HIT).tolist() if hits else ():
            move, (x, y, z) = rows.sets[row][index], point.tolist()
            yield (
                MoveHit(compiled.batch.ids[row], move.id, owner(thing), (x, y, z)),
                move.hit and move.hit.sound,
                thing,
            )

    def hit_volumes(self) -> Float32s:
        """A row for each volume that is striking: its centre and its radius."""
        compiled, rows = self._compile(), self._rows
        if not compiled or (rows.animators, rows.sets) != (compiled.batch.animators, compiled.sets):
            return np.zeros((0, 4), np.float32)
        return self._strikes(compiled, compiled.batch.states())[1]

    def save(self) -> MoveRows:
        return self._rows

    def restore(self, saved: MoveRows) -> None:
        self._rows = saved

    def hashed(self) -> object:
        rows = self._rows
        if not rows.animators and not self._characters.batch.has_moves:
            return None
        return native.without_handles(rows.moves, rows.performers), len(rows.struck), rows.requests

    def reset(self, document: Document) -> None:
        self._rows = _NO_ROWS

    def _compile(self) -> CompiledMoves | None:
        batch = self._characters.batch
        if not batch.has_moves:
            self._compiled = None
        elif self._compiled is None or self._compiled.batch is not batch:
            self._compiled = CompiledMoves(batch, self._animation)
        return self._compiled

    def _strikes(self, compiled: CompiledMoves, states: bytes) -> tuple[bytes, Float32s]:
        animators, bones, stances = compiled.native.striking(
            self._rows.moves, compiled.batch.native.stances()
        )
        places = native_system(self._animation).bone_places(animators, bones, stances)
        return compiled.native.strikes(states, self._rows.moves, places)

    def _follow_characters(self) -> CompiledMoves | None:
        """Carries the records over an edit. A move keeps running under its new values, if it keeps its ID."""
        compiled, old = self._compile(), self._rows
        animators, sets = (compiled.batch.animators, compiled.sets) if compiled else ((), ())
        if compiled and old.sets is sets and old.animators is animators:
            return compiled
        for animator, state in old.abandoned_states(animators, sets):
            if animator in self._characters.batch.animators:
                self._leave(animator, state)
        self._rows = old.rearranged(animators, sets) if compiled else _NO_ROWS
        return compiled

    def _leave(self, animator_id: int, state: str) -> None:
        """Nothing else would take the animator out of the state of a move that is gone."""
        animator = self._animation.lookup(animator_id)
        for layer in animator.graph.all_layers:
            if any(each.id == state for each in layer.states):
                animator.play(layer.states[0].id, 0.1)
