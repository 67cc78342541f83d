"""What a replay notes of the player in each tick, and that as numpy columns."""

from collections.abc import Iterator

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from cinder._maths import Floats
from cinder.physics._internal import STATE_RECORD
from cinder.project import Move
from cinder.sim import ActiveMove, Simulation, TickResult
from cinder.sim._internal import read_player
from cinder.takes._take import Take

_WALKABLE = 0


class MoveTick(Struct, frozen=True):
    """A tick in which the player's moves did anything. Ticks count from 1, as the rows of the columns do."""

    tick: int
    started: tuple[str, ...]
    active: tuple[ActiveMove, ...]
    hits: tuple[str, ...]


class Recorder:
    """Notes a row before the first tick, and one after each. It can go on from part of another's rows."""

    def __init__(self, sim: Simulation, earlier: "Recorder | None" = None) -> None:
        self._sim, rows = sim, sim.ticks
        self.rows: list[tuple[bytes, str | None, bytes]] = earlier.rows[:rows] if earlier else []
        self.rows.append(read_player(self._sim))
        self.move_ticks: list[MoveTick] = (
            [each for each in earlier.move_ticks if each.tick <= rows] if earlier else []
        )
        self.moves: dict[str, Move] = {}
        self.brakings: dict[int, float] = {}
        """The player's braking, from each row at which it may have changed."""
        self.feet_from, self._rig = 0, sim.animator.rig
        """The first row since the player last got another model."""
        self._follow_document(0)

    def note(self, result: TickResult) -> None:
        self.rows.append(read_player(self._sim))
        if result.commands:
            self._follow_document(len(self.rows) - 1)
        if self.moves and ((active := self._sim.active_moves()) or result.moves):
            own = (each for each in result.moves if each.character is None)
            started = tuple(each.move for each in own if each.outcome == "started")
            hits = tuple(each.move for each in result.hits if each.attacker is None)
            self.move_ticks.append(MoveTick(len(self.rows) - 1, started, active, hits))

    def _follow_document(self, row: int) -> None:
        player, rig = self._sim.project.document.player, self._sim.animator.rig
        self.brakings[row] = player.character.braking
        self.moves |= {move.id: move for move in player.moves}
        if rig is not self._rig:
            self.feet_from, self._rig = row, rig


class TakeInput:
    """A take's actions as columns that line up with a trace's: row 0 is zero, and row n is tick n's."""

    def __init__(self, take: Take) -> None:
        self.take = take
        self._columns: dict[str, Floats] = {}

    def __getitem__(self, action: str) -> Floats:
        if action not in self._columns:
            self._columns[action] = np.array([0, *(each[action] for each in self.take._actions)], float)
            self._columns[action].flags.writeable = False
        return self._columns[action]


class Columns:
    """The player's motion in a replay. Row 0 is before the first tick, and row n is after tick n."""

    def __init__(self, recorder: Recorder, given: TakeInput) -> None:
        states, ground, feet = zip(*recorder.rows, strict=True)
        records = np.frombuffer(b"".join(states), STATE_RECORD)
        self.position: Floats = records["position"].astype(float)
        """Where its feet are, in metres."""
        self.velocity: Floats = records["velocity"].astype(float)
        """Its velocity in the world, in m/s."""
        self.ground_velocity: Floats = records["ground_velocity"].astype(float)
        """The part of that which is the platform's under it."""
        self.heading: Floats = records["heading"].astype(float)
        """The way that it faces, in radians about +Y."""
        self.speed: Floats = np.hypot(*(self.velocity - self.ground_velocity)[:, ::2].T)
        """Its horizontal speed over the ground, in m/s."""
        self.grounded: NDArray[np.bool_] = records["ground"] == _WALKABLE
        """Whether it stands on ground that it can walk on."""
        self.jumped: NDArray[np.bool_] = records["jumped"].copy()
        """Whether a jump began in that tick."""
        self.ground: NDArray[np.object_] = np.where(self.grounded, np.array(ground, object), np.array(None))
        """The ID of the entity that it stands on, or None."""
        self._crouched: NDArray[np.bool_] = records["crouched"]
        self._feet, self._input = feet[recorder.feet_from :], given
        self._moves, self._move_ticks, self._brakings = recorder.moves, recorder.move_ticks, recorder.brakings

    def action(self, name: str) -> Floats:
        """Returns the take's values of one action. Row n has what tick n was given."""
        return self._input[name]


def spans(mask: NDArray[np.bool_]) -> Iterator[tuple[int, int]]:
    """Each run of true rows, as its first row and the one after its last."""
    edges = np.flatnonzero(np.diff(mask, prepend=False, append=False)).tolist()
    return zip(edges[::2], edges[1::2], strict=True)


def first_of(mask: NDArray[np.bool_]) -> int:
    """The first true row, or else the number of rows."""
    return int(mask.argmax()) if mask.any() else len(mask)
