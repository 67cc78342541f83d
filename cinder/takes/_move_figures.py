"""The figures of the player's moves in a take: how often each was done, how high and how far."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from cinder.physics import CharacterState, Ground
from cinder.project import Move
from cinder.sim import TICK, Simulation, TickResult
from cinder.takes._figures import Figure


class MoveLog:
    """Follows a replay tick by tick, and keeps when each move was active."""

    def __init__(self, sim: Simulation) -> None:
        self._latest = sim.project.document.player.moves
        self._moves = {move.id: move for move in self._latest}
        self._uses = defaultdict[str, list[list[int]]](list)
        """For each use of each move, the indices of the states that its active ticks led to."""
        self._starts = set[int]()
        self._hits = Counter[str]()

    def note(self, sim: Simulation, result: TickResult, tick: int) -> None:
        """`tick` counts from 1."""
        if result.commands and (moves := sim.project.document.player.moves) is not self._latest:
            self._latest = moves
            self._moves |= {move.id: move for move in moves}
        if not self._moves:
            return
        for report in result.moves:
            if report.character is None and report.outcome == "started":
                self._uses[report.move].append([])
                if not self._moves[report.move].overlay:
                    self._starts.add(tick)
        for move in sim.active_moves():
            if move.phase == "active":
                self._uses[move.id][-1].append(tick)
        self._hits.update(hit.move for hit in result.hits if hit.attacker is None)

    def figures(self, states: Sequence[CharacterState]) -> Iterator[Figure]:
        """`states` begin before the first tick."""
        for id, move in self._moves.items():
            uses = [ticks for ticks in self._uses[id] if ticks]
            yield Figure(f"{id}_count", len(self._uses[id]), f"How many times {id} started")
            if move.height or move.climb:
                height = max((self._rise(move, states, ticks) for ticks in uses), default=None)
                yield Figure(f"{id}_height", _rounded(height), f"The most that {id} rose from its start", "m")
            if move.distance or move.speed:
                distance = max((_travel(states, ticks) for ticks in uses), default=None)
                help = f"The farthest that {id} went while it was active, less a platform's own travel"
                yield Figure(f"{id}_distance", _rounded(distance), help, "m")
            if move.hit:
                yield Figure(f"{id}_hits", self._hits[id], f"How many things {id} struck")

    def _rise(self, move: Move, states: Sequence[CharacterState], ticks: list[int]) -> float:
        """The rise may outlast the move, so it is followed to its top, or to the next move."""
        first, last = ticks[0], ticks[-1]
        if move.climb:
            return states[last].position[1] - states[first - 1].position[1]
        while (
            last + 1 < len(states) and last + 1 not in self._starts and _still_rises(*states[last : last + 2])
        ):
            last += 1
        return max(state.position[1] for state in states[first : last + 1]) - states[first - 1].position[1]


def _still_rises(before: CharacterState, after: CharacterState) -> bool:
    """Whether it is still in the same flight, which only gravity has slowed."""
    is_flying = before.ground is not Ground.WALKABLE and before.velocity[1] > max(after.velocity[1], 0)
    return is_flying and after.position[1] - before.position[1] <= before.velocity[1] * TICK + 0.01


def _travel(states: Sequence[CharacterState], ticks: list[int]) -> float:
    """In the air it keeps the velocity of the platform that it left, so that one's travel is left out too."""
    takeoff = ticks[0] - 1
    while takeoff and states[takeoff].ground is not Ground.WALKABLE:
        takeoff -= 1
    carried, travel = states[takeoff].ground_velocity, 0.0
    for before, after in ((states[tick - 1], states[tick]) for tick in ticks):
        if before.ground is Ground.WALKABLE:
            carried = after.ground_velocity if after.ground is Ground.WALKABLE else before.ground_velocity
        own = [after.position[axis] - before.position[axis] - carried[axis] * TICK for axis in (0, 2)]
        is_on_slope = before.ground is after.ground is Ground.WALKABLE
        travel += math.hypot(*own, (after.velocity[1] - carried[1]) * TICK if is_on_slope else 0)
    return travel


def _rounded(value: float | None) -> float | None:
    return None if value is None else round(value, 3)
