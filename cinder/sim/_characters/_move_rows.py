"""The records in which characters remember their moves, and how they are carried over an edit."""

from collections.abc import Iterator, Mapping
from typing import Literal, TypeAlias

import numpy as np
from msgspec import Struct

from cinder._native import sim as native
from cinder.project import Move
from cinder.sim._clock import TICK
from cinder.sim._results import ActiveMove

_STATE = np.dtype(
    {
        "names": ["phase", "ticks", "ticks_in_phase", "requested", "shown"],
        "formats": [np.uint32] * 5,
        "itemsize": native.MOVE_STATE_BYTES,
    }
)
_PHASES: tuple[Literal["windup", "active", "recovery"], ...] = ("windup", "active", "recovery")

_Sets: TypeAlias = tuple[tuple[Move, ...], ...]


class MoveRows(Struct, frozen=True):
    """What the characters remember of their moves. It is empty while none of them has any."""

    animators: tuple[int, ...] = ()
    """Says whose each row is, as in `CharacterRows`."""
    sets: _Sets = ()
    """Each character's moves, in the order of their records."""
    moves: bytes = b""
    performers: bytes = b""
    struck: bytes = b""
    """What the hit volumes that are striking have struck already."""
    requests: tuple[tuple[str | None, str], ...] = ()
    """The characters and moves that commands or rules have asked for."""

    def active(self, animator: int) -> tuple[ActiveMove, ...]:
        if animator not in self.animators:
            return ()
        row = self.animators.index(animator)
        moves = self.sets[row]
        states = np.frombuffer(self.moves, _STATE, len(moves), self._first(row) * _STATE.itemsize).tolist()
        found = [(move, state) for move, state in zip(moves, states, strict=True) if state[0]]
        found.sort(key=lambda each: each[0].overlay)
        return tuple(ActiveMove(move.id, _PHASES[state[0] - 1], state[1] * TICK) for move, state in found)

    def with_requests(self, rows: Mapping[str | None, int]) -> bytes:
        """`moves`, with the requests marked. A later command may have removed a character, or its move."""
        moves = bytearray(self.moves)
        requested = np.frombuffer(moves, _STATE)["requested"]
        for id, name in self.requests:
            for place, move in enumerate(self.sets[rows[id]] if id in rows else ()):
                requested[self._first(rows[id]) + place] |= move.id == name
        return bytes(moves)

    def rearranged(self, animators: tuple[int, ...], sets: _Sets) -> "MoveRows":
        """The same records for other characters and moves. A move is known by its ID. New ones are idle."""
        places = {key: place for place, (key, _) in enumerate(_keyed(self.animators, self.sets))}
        rows = {animator: row for row, animator in enumerate(self.animators)}
        moves = _records(self.moves, _STATE.itemsize, [places.get(key) for key, _ in _keyed(animators, sets)])
        performers = _records(self.performers, native.PERFORMER_STATE_BYTES, list(map(rows.get, animators)))
        return MoveRows(animators, sets, moves, performers, self.struck, self.requests)

    def abandoned_states(self, animators: tuple[int, ...], sets: _Sets) -> Iterator[tuple[int, str]]:
        """Each animator and state that a move is playing, and would not if those were the moves."""
        now, shown = dict(_keyed(animators, sets)), np.frombuffer(self.moves, _STATE)["shown"].tolist()
        for (key, move), which in zip(_keyed(self.animators, self.sets), shown, strict=True):
            if (state := _shown_state(move, which)) and state != _shown_state(now.get(key), which):
                yield key[0], state

    def _first(self, row: int) -> int:
        return sum(map(len, self.sets[:row]))


def _keyed(animators: tuple[int, ...], sets: _Sets) -> Iterator[tuple[tuple[int, str], Move]]:
    for animator, moves in zip(animators, sets, strict=True):
        yield from (((animator, move.id), move) for move in moves)


def _shown_state(move: Move | None, shown: int) -> str | None:
    return (None, move.state, move.recovery_state)[shown] if move else None


def _records(old: bytes, size: int, places: list[int | None]) -> bytes:
    """Those records, in that order. Where there is none, a new one starts as zeros."""
    return b"".join(bytes(size) if at is None else old[at * size : (at + 1) * size] for at in places)
