"""The figures of the player's moves in a take: how often each was done, how high and how far."""

from collections import Counter, defaultdict
from collections.abc import Container, Iterator

import numpy as np

from cinder.project import Move
from cinder.sim import TICK
from cinder.takes._columns import Columns
from cinder.takes._figures import Figure


def move_figures(motion: Columns) -> Iterator[Figure]:
    uses = defaultdict[str, list[list[int]]](list)  # for each use of each move, its active ticks
    starts, hits = set[int](), Counter[str]()
    for each in motion._move_ticks:
        for id in each.started:
            uses[id].append([])
            if not motion._moves[id].overlay:
                starts.add(each.tick)
        for active in each.active:
            if active.phase == "active":
                uses[active.id][-1].append(each.tick)
        hits.update(each.hits)
    for id, move in motion._moves.items():
        done = list(filter(None, uses[id]))
        yield Figure(f"{id}_count", len(uses[id]), f"How many times {id} started")
        if move.height or move.climb:
            height = max((_rise(motion, move, ticks, starts) for ticks in done), default=None)
            yield Figure(f"{id}_height", height, f"The most that {id} rose from its start", "m")
        if move.distance or move.speed:
            distance = max((_travel(motion, ticks) for ticks in done), default=None)
            help = f"The farthest that {id} went while it was active, less a platform's own travel"
            yield Figure(f"{id}_distance", distance, help, "m")
        if move.hit:
            yield Figure(f"{id}_hits", hits[id], f"How many things {id} struck")


def _rise(motion: Columns, move: Move, ticks: list[int], starts: Container[int]) -> float:
    """The rise may outlast the move, so it is followed to its top, or to the next move."""
    heights, first, last = motion.position[:, 1], ticks[0], ticks[-1]
    while (
        not move.climb and last + 1 < len(heights) and last + 1 not in starts and _still_rises(motion, last)
    ):
        last += 1
    top = heights[last] if move.climb else heights[first : last + 1].max()
    return round(float(top - heights[first - 1]), 3)


def _still_rises(motion: Columns, tick: int) -> bool:
    """Whether the next tick is part of the same flight, which only gravity has slowed."""
    (before, after), (speed, next_speed) = (
        motion.position[tick : tick + 2, 1],
        motion.velocity[tick : tick + 2, 1],
    )
    return bool(
        not motion.grounded[tick] and speed > max(next_speed, 0) and after - before <= speed * TICK + 0.01
    )


def _travel(motion: Columns, ticks: list[int]) -> float:
    """In the air it keeps the velocity of the platform that it left, so that one's travel is left out too."""
    grounded, after = motion.grounded, np.array(ticks)
    walks = grounded[after - 1] & grounded[after]
    last_on_ground = np.maximum.accumulate(np.where(grounded, np.arange(len(grounded)), 0))
    carried = motion.ground_velocity[np.where(walks, after, last_on_ground[after - 1])]
    steps = motion.position[after] - motion.position[after - 1] - carried * TICK
    steps[:, 1] = (
        walks * (motion.velocity[after, 1] - carried[:, 1]) * TICK
    )  # along a slope, but not up steps
    return round(float(np.linalg.norm(steps, axis=1).sum()), 3)
