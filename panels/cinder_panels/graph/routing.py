"""Finds the way for an arrow between two states that passes under no other."""

import itertools
import math

import numpy as np
from numpy.typing import NDArray

from cinder_panels.graph.arrange import NODE, Point

Points = NDArray[np.float64]

_HALF = np.array(NODE) / 2
_SIGNS = np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)])
_CLEARANCE, _MARGIN, _LANE, _END_GAP = 4.0, 13.0, 7.0, 3.0
_MOST_OBSTACLES, _BEND_COST, _ROUNDING = 16, 12.0, 12.0


def straight(source: Point, target: Point, lane: int) -> list[Point]:
    """Returns the direct line between two nodes' edges, given their middles, or a loop over one node.

    Each `lane` lies further to the right, so that arrows between the same two states stay apart.
    """
    (x, y), offset = source, 7.0 + 11 * lane
    if (length := math.dist(source, target)) < 1:
        top, wide = y - NODE[1] / 2, offset + NODE[1] / 4
        return [(x + across * wide, top - up * wide) for across, up in ((1, 0), (1, 1), (-1, 1), (-1, 0))]
    offset = min(offset, NODE[1] / 2 - 2) / length
    east, south = (y - target[1]) * offset, (target[0] - x) * offset
    start, end = (x + east, y + south), (target[0] + east, target[1] + south)
    return [_edge(source, start, end), _edge(target, end, start)]


def crossed(line: list[Point], middles: Points) -> NDArray[np.bool_]:
    """Returns which of the nodes with these middles a line touches."""
    points = np.array(line)
    return np.asarray(_hits(points[:-1], points[1:], middles).any(axis=0))


def around(source: Point, target: Point, lane: int, others: Points) -> list[Point]:
    """Returns the shortest line between two nodes that goes round the `others`, given all their middles.

    Where nodes overlap or wall one in, there may be none, and then it is the direct line.
    """
    direct = line = straight(source, target, lane)
    # The two directions keep different distances, or they would share their corners.
    margin = _MARGIN + _LANE * (2 * lane + (source > target))
    avoided = np.zeros(len(others), bool)
    while len(direct) == 2 and (blocking := crossed(line, others) & ~avoided).any():
        avoided |= blocking
        ways = (_shortest(source, target, others[avoided], others, each) for each in (margin, _CLEARANCE + 2))
        if avoided.sum() > _MOST_OBSTACLES or (bends := next(filter(None, ways), None)) is None:
            return direct
        aside = 9.0 if source > target else -9.0
        start, end = ((x + aside, y + aside / 2) for x, y in (source, target))
        line = [_edge(source, start, bends[0]), *bends, _edge(target, end, bends[-1])]
        if (crossed(line, others) & avoided).any():
            line = [_edge(source, source, bends[0]), *bends, _edge(target, target, bends[-1])]
    return line if line is direct else _rounded(line)


def _edge(middle: Point, inside: Point, toward: Point) -> Point:
    """Returns where the line from a point inside a node toward another point leaves the node."""
    way = [b - a for a, b in zip(inside, toward, strict=True)]
    shares = (
        (centre + math.copysign(size / 2 + _END_GAP, step) - start) / step
        for centre, size, start, step in zip(middle, NODE, inside, way, strict=True)
        if abs(step) > 1e-6
    )
    share = min(1.0, *shares, 1.0)
    return inside[0] + way[0] * share, inside[1] + way[1] * share


def _hits(starts: Points, ends: Points, middles: Points) -> NDArray[np.bool_]:
    """Returns whether each segment touches each node, as (segments, nodes)."""
    ways = (ends - starts)[:, None]
    ways = np.where(np.abs(ways) < 1e-9, 1e-9, ways)
    offsets, half = middles - starts[:, None], _HALF + _CLEARANCE
    near, far = (offsets - half) / ways, (offsets + half) / ways
    enters, leaves = np.minimum(near, far).max(axis=2), np.maximum(near, far).min(axis=2)
    return np.asarray((enters < leaves) & (enters < 1) & (leaves > 0))


def _shortest(source: Point, target: Point, obstacles: Points, nodes: Points, margin: float) -> list[Point]:
    """Returns the bends of the shortest way by the obstacles' corners, or none if there is no way."""
    corners = (obstacles[:, None] + _SIGNS * (_HALF + margin)).reshape(-1, 2)
    solid = np.vstack([nodes, source, target])
    corners = corners[~(np.abs(corners[:, None] - solid) < _HALF + _CLEARANCE).all(axis=2).any(axis=1)]
    points = np.vstack([source, corners, target])
    count = len(points)
    starts, ends = np.repeat(points, count, axis=0), np.tile(points, (count, 1))
    lengths = np.linalg.norm(ends - starts, axis=1) + _BEND_COST
    costs = np.where(_hits(starts, ends, obstacles).any(axis=1), np.inf, lengths).reshape(count, count)
    costs[0, -1] = np.inf  # the direct line is known to be blocked in its lane
    best, before = costs[0], np.zeros(count, int)
    while (better := (through := best[:, None] + costs).min(axis=0) < best - 1e-9).any():
        before, best = np.where(better, through.argmin(axis=0), before), np.minimum(best, through.min(axis=0))
    bends: list[Point] = []
    index = count - 1
    while np.isfinite(best[-1]) and (index := int(before[index])):
        bends.insert(0, (float(points[index, 0]), float(points[index, 1])))
    return bends


def _rounded(line: list[Point]) -> list[Point]:
    """Returns a line with its corners cut, too little to come near the nodes that they go round."""
    result = [line[0]]
    for (before, corner), (_, after) in itertools.pairwise(itertools.pairwise(line)):
        a, b = (
            np.add(corner, np.subtract(end, corner) * min(_ROUNDING / max(math.dist(end, corner), 1e-6), 0.4))
            for end in (before, after)
        )
        result += [(float(x), float(y)) for x, y in (a, (a + b) / 4 + np.divide(corner, 2), b)]
    return [*result, line[-1]]
