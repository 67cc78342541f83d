"""Lays a layer's states out so that its arrows are short, and pass through as few states as can be."""

import functools
import itertools
import math

import numpy as np
from numpy.typing import NDArray

from cinder.anim import Layer

Point = tuple[float, float]

NODE = (124.0, 46.0)
"""A node's width and height. Like every position here, they are pixels at a display scale of one."""
_COLUMN, _ROW = 176.0, 96.0
_MOST_TRIES = 3000
_CLEARANCE = 0.42  # of a cell


def arranged(layer: Layer) -> list[Point]:
    """Returns a position for each state, leaving room over the first for the any-state node."""
    count = len(layer.states)
    indices: dict[str | None, int] = {None: count} | {state.id: i for i, state in enumerate(layer.states)}
    known = (each for each in layer.transitions if each.source in indices and each.target in indices)
    pairs = {frozenset((indices[each.source], indices[each.target])) for each in known}
    cells = _best_cells(count, tuple(sorted((min(pair), max(pair)) for pair in pairs if len(pair) == 2)))
    return [(x * _COLUMN, y * _ROW) for x, y in cells]


@functools.lru_cache(maxsize=16)
def _best_cells(count: int, edges: tuple[tuple[int, int], ...]) -> list[Point]:
    """Swaps each state with each cell of a grid, for as long as that helps."""
    reach = math.ceil(math.sqrt(count) / 2)
    grid = itertools.product(range(-reach, reach + 1), range(-reach, reach + 2))
    free = sorted(set(grid) - {(0, 0), (0, -1)}, key=lambda cell: (math.hypot(*cell), -cell[0], -cell[1]))
    cells = np.array([(0, 0), *free[: count - 1], (0, -1), *free[count - 1 :]], float)
    ends = np.array(edges, int).reshape(-1, 2)
    moves = [(a, b) for a in range(1, count) for b in range(a + 1, len(cells)) if b != count]
    least, since_better = _cost(cells[: count + 1], ends), 0
    for a, b in itertools.islice(itertools.cycle(moves), _MOST_TRIES):
        cells[[a, b]] = cells[[b, a]]
        if (cost := _cost(cells[: count + 1], ends)) < least - 1e-9:
            least, since_better = cost, 0
            continue
        cells[[a, b]] = cells[[b, a]]
        since_better += 1
        if since_better > len(moves):
            break
    return [(x, y) for x, y in cells[:count].tolist()]


def _cost(cells: NDArray[np.float64], ends: NDArray[np.int_]) -> float:
    points = cells[:, 0] + 1j * cells[:, 1]
    starts = points[ends[:, 0], None]
    ways = points[ends[:, 1], None] - starts
    # Every node as each arrow sees it: from 0 to 1 along the arrow, and so far to its left.
    seen = (points - starts) / ways
    between = (seen.real > 0.01) & (seen.real < 0.99)
    blocked = between & (np.abs(seen.imag * np.abs(ways)) < _CLEARANCE)
    parts = seen.imag[:, ends[:, 0]] * seen.imag[:, ends[:, 1]] < -1e-9
    return float(np.abs(ways).sum() + 25 * blocked.sum() + 0.5 * (parts & parts.T).sum())


def positions(layer: Layer) -> list[Point]:
    """Returns each state's saved position, or a free one if it has none."""
    if not any(state.position for state in layer.states):
        return arranged(layer)
    taken = [state.position for state in layer.states if state.position]
    places = []
    for state in layer.states:
        places.append(state.position or free_place(taken))
        taken.append(places[-1])
    return places


def free_place(taken: list[Point]) -> Point:
    """Returns a position beside the first node that overlaps none."""
    x, y = taken[0][0] + _COLUMN, taken[0][1]
    while any(abs(x - other[0]) < NODE[0] + 20 and abs(y - other[1]) < NODE[1] + 20 for other in taken):
        y += _ROW
    return x, y


def any_state_place(places: list[Point]) -> Point:
    """Returns the position of the any-state node: over the first state, and clear of the others."""
    x, y = places[0][0], places[0][1] - _ROW
    while any(abs(x - other[0]) < NODE[0] + 20 and abs(y - other[1]) < NODE[1] + 20 for other in places):
        y -= _ROW / 2
    return x, y
