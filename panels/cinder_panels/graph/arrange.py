"""Lays a layer's states out so that its arrows are short, and pass through as few states as can be."""

import functools
import itertools
import math

import numpy as np
from msgspec.structs import replace
from numpy.typing import NDArray

from cinder.anim import Layer

Point = tuple[float, float]

ANY = -1
"""The index that stands for the any-state node."""
NODE = (140.0, 46.0)
"""A node's width and height. Like every position here, they are pixels at a display scale of one."""
_COLUMN, _ROW = 184.0, 96.0
_MOST_TRIES = 3000
# Judging a layout compares each arrow with every node and arrow. This many take about 0.1 s.
_MOST_COMPARISONS = 8_000_000
_CLEARANCE = 0.42  # of a cell


def arranged(layer: Layer) -> list[Point]:
    """Returns a position for each state, leaving room over the first for the any-state node.

    States that have no transitions, such as those that moves play, go in rows under the others.
    """
    ids = {None, *(state.id for state in layer.states)}
    known = [(t.source, t.target) for t in layer.transitions if {t.source, t.target} <= ids]
    linked = {id for pair in known for id in pair}
    joined = [i for i, state in enumerate(layer.states) if i == 0 or state.id in linked]
    indices: dict[str | None, int] = {layer.states[index].id: n for n, index in enumerate(joined)}
    indices[None] = len(joined)
    pairs = {(min(a, b), max(a, b)) for a, b in ((indices[s], indices[t]) for s, t in known) if a != b}
    cells = dict(zip(joined, _best_cells(len(joined), tuple(sorted(pairs))), strict=True))
    xs, ys = zip(*cells.values(), strict=True)
    apart = [index for index in range(len(layer.states)) if index not in cells]
    columns = max(int(max(xs) - min(xs)) + 1, math.ceil(math.sqrt(len(apart))))
    for number, index in enumerate(apart):
        cells[index] = min(xs) + number % columns, max(ys) + 1.25 + 0.75 * (number // columns)
    return [(x * _COLUMN, y * _ROW) for _, (x, y) in sorted(cells.items())]


@functools.lru_cache(maxsize=16)
def _best_cells(count: int, edges: tuple[tuple[int, int], ...]) -> list[Point]:
    """Gives each state a cell of a grid. The any-state node has the index `count`."""
    reach = math.ceil(math.sqrt(count) / 2)
    grid = set(itertools.product(range(-reach, reach + 1), range(-reach, reach + 2))) - {(0, 0), (0, -1)}
    free = sorted(grid, key=lambda cell: (math.hypot(*cell), -cell[0], -cell[1]))
    cells, ends = _grown(count, edges, np.array(free, float)), np.array(edges, int).reshape(-1, 2)
    tries = min(_MOST_COMPARISONS // max(len(ends) * (count + len(ends)), 1), _MOST_TRIES)
    if edges and tries > 4 * count:
        # Swapping gets stuck, so it also starts from the author's order, and keeps that if it is as good.
        listed = np.array([(0, 0), *free[: count - 1], (0, -1), *free[count - 1 :]], float)
        if _improve(listed, count, ends, tries) < 1.1 * _improve(cells, count, ends, tries):
            cells = listed
    return [(x, y) for x, y in cells[:count].tolist()]


def _grown(count: int, edges: tuple[tuple[int, int], ...], free: NDArray[np.float64]) -> NDArray[np.float64]:
    """Puts each state in turn as near as it can to its placed neighbours. The unused cells come last."""
    neighbours: list[list[int]] = [[] for _ in range(count + 1)]
    for a, b in edges:
        neighbours[a].append(b)
        neighbours[b].append(a)
    xs, ys = free.T.copy()
    # A slight pull to the middle coils a chain up, where it would run to the grid's edge and have to jump.
    pull = 0.02 * np.hypot(xs, ys)
    placed = {0: (0.0, 0.0), count: (0.0, -1.0)}
    for state in _depth_first(neighbours, count)[1:]:
        near = [placed[each] for each in neighbours[state] if each in placed] or [placed[0]]
        x, y = (sum(axis) / len(near) for axis in zip(*near, strict=True))
        best = int(np.argmin((xs - x) ** 2 + (ys - y) ** 2 + pull))
        placed[state], pull[best] = (xs[best], ys[best]), math.inf
    return np.concatenate([[placed[each] for each in range(count + 1)], free[np.isfinite(pull)]])


def _depth_first(neighbours: list[list[int]], count: int) -> list[int]:
    """Returns the states branch by branch. Small branches come first, or large ones would crowd them out."""
    children: dict[int, list[int]] = {count: []}  # the any-state node leads nowhere, and holds the roots
    for root in range(count):
        if root not in children:
            children[count].append(root)
            children[root], reached = [], [root]
            for state in reached:
                children[state] = [each for each in neighbours[state] if each not in children]
                children |= {each: [] for each in children[state]}
                reached += children[state]
    sizes: dict[int, int] = {}
    for state in reversed(children):
        sizes[state] = 1 + sum(sizes[each] for each in children[state])
    order, waiting = [], children[count][::-1]
    while waiting:
        order.append(waiting.pop())
        waiting += sorted(children[order[-1]], key=lambda each: (sizes[each], each), reverse=True)
    return order


def _improve(cells: NDArray[np.float64], count: int, ends: NDArray[np.int_], tries: int) -> float:
    """Swaps each state with each cell for as long as that helps, and returns the cost that it comes to."""
    moves = [(a, b) for a in range(1, count) for b in range(a + 1, len(cells)) if b != count]
    if len(moves) > tries:  # the short ones are the likeliest to help
        points = cells.tolist()
        moves.sort(key=lambda move: math.dist(points[move[0]], points[move[1]]))
    least, since_better = _cost(cells[: count + 1], ends), 0
    for a, b in itertools.islice(itertools.cycle(moves), tries):
        cells[[a, b]] = cells[[b, a]]
        if (cost := _cost(cells[: count + 1], ends)) < least - 1e-9:
            least, since_better = cost, 0
            continue
        cells[[a, b]] = cells[[b, a]]
        since_better += 1
        if since_better > len(moves):
            break
    return least


def _cost(cells: NDArray[np.float64], ends: NDArray[np.int_]) -> float:
    points = cells[:, 0] + 1j * cells[:, 1]
    starts = points[ends[:, 0], None]
    ways = points[ends[:, 1], None] - starts
    # Every node as each arrow sees it: from 0 to 1 along the arrow, and so far to its left.
    seen = (points - starts) / ways
    between = (seen.real > 0.01) & (seen.real < 0.99)
    blocked = between & (np.abs(seen.imag * np.abs(ways)) < _CLEARANCE)
    parts = seen.imag[:, ends[:, 0]] * seen.imag[:, ends[:, 1]] < -1e-9
    # Each column costs as well, since the canvas zooms out to fit the widest row.
    spread = (np.abs(ways) ** 2).sum() / 2 + 4 * np.ptp(points.real)
    return float(spread + 10 * blocked.sum() + 0.5 * (parts & parts.T).sum())


def positions(layer: Layer) -> list[Point]:
    """Returns each state's saved position. Those that have none are arranged to the right of the rest."""
    taken = [state.position for state in layer.states if state.position]
    if len(taken) in (0, len(layer.states)):
        return taken or arranged(layer)
    loose = arranged(replace(layer, states=tuple(state for state in layer.states if not state.position)))
    left, top = max(x for x, _ in taken) + _COLUMN - min(x for x, _ in loose), taken[0][1]
    moved = ((x + left, y + top) for x, y in loose)
    return [state.position or next(moved) for state in layer.states]


def free_place(taken: list[Point]) -> Point:
    """Returns a position beside the first node that overlaps none."""
    x, y = taken[0][0] + _COLUMN, taken[0][1]
    return x, _first_clear(taken, x, y, _ROW)


def any_state_place(places: list[Point]) -> Point:
    """Returns the position of the any-state node: over the first state, and clear of the others."""
    x, y = places[0]
    return x, _first_clear(places, x, y - _ROW, -_ROW / 2)


def _first_clear(taken: list[Point], x: float, y: float, step: float) -> float:
    """Returns the first height, going from `y` in steps, at which a node would overlap none."""
    for other in sorted((at for across, at in taken if abs(x - across) < NODE[0] + 20), reverse=step < 0):
        while abs(y - other) < NODE[1] + 20:
            y += step
    return y
