"""Cutting panels into a mesh, so that the two tones meet along clean curves."""

from collections.abc import Iterable, Sequence

import numpy as np

from .maths import Floats, Ints, length
from .mesh import Field, Mask, Mesh, project, shading_normals

Panel = Sequence[Field]
"""The part of a surface on which all of these fields are negative."""

_ON_OUTLINE = 1e-4
# A vertex within this fraction of an edge from an outline moves onto it, which saves a fan of slivers.
_SLIDE_REACH = 0.4
_SLIDE_MARGIN = 0.008


def cut_panels(mesh: Mesh, surface: Field, panels: Iterable[Panel], inlays: Iterable[Panel]) -> Mesh:
    """Give the panels the accent material, then give the inlays within them back to the shell."""
    cutter = _Cutter(mesh, surface)
    for panel in panels:
        cutter.paint(panel, accented=True)
    for inlay in inlays:
        cutter.paint(inlay, accented=False)
    return Mesh(cutter.points, shading_normals(surface, cutter.points), cutter.triangles, cutter.accented)


class _Cutter:
    def __init__(self, mesh: Mesh, surface: Field) -> None:
        self.points, self.triangles, self.accented = mesh.positions.copy(), mesh.triangles, mesh.accented
        self._surface = surface
        self._pinned: Mask = np.zeros(len(self.points), dtype=np.bool_)

    def paint(self, panel: Panel, accented: bool) -> None:
        """One cut for each outline keeps the panel's corners sharp."""
        region = self.accented != accented
        for outline in panel:
            region &= (outline(self.points)[self.triangles] < _SLIDE_MARGIN).any(axis=1)
        for outline in panel:
            region = self._cut(outline, region)
        self.accented = self.accented ^ region

    def _cut(self, outline: Field, region: Mask) -> Mask:
        """Make the outline run along edges within the region, and return the region's inside."""
        values = outline(self.points)
        values[np.abs(values) < _ON_OUTLINE] = 0.0
        edges = np.sort(self.triangles[region][:, [0, 1, 1, 2, 2, 0]].reshape(-1, 2), axis=1)
        edges = np.unique(edges[values[edges].prod(axis=1) < 0.0], axis=0)
        crossings = project(self._surface, _crossings(outline, *self.points[edges.T]))

        values[self._slide(edges, crossings)] = 0.0
        still_crossed = values[edges].all(axis=1)
        parents = self._split(edges[still_crossed], crossings[still_crossed])

        values = np.concatenate([values, np.zeros(still_crossed.sum())])
        corners = values[self.triangles]
        centres = outline(self.points[self.triangles].mean(axis=1))
        inside = region[parents] & (np.where(corners.any(axis=1), corners.sum(axis=1), centres) < 0.0)
        self._pinned[self.triangles[inside][corners[inside] == 0.0]] = True
        return np.asarray(inside)

    def _slide(self, edges: Ints, crossings: Floats) -> Ints:
        """Move free vertices to their nearest crossing, and return the ones that moved."""
        distances = length(self.points[edges] - crossings[:, None])
        near = (distances < _SLIDE_REACH * distances.sum(axis=1, keepdims=True)) & ~self._pinned[edges]
        # Rounding lets the order of the edges, not the last bit, settle symmetrical ties.
        order = np.argsort(distances[near].round(7), kind="stable")
        moved, first = np.unique(edges[near][order], return_index=True)
        self.points[moved] = crossings[np.nonzero(near)[0][order][first]]
        return moved

    def _split(self, edges: Ints, at: Floats) -> list[int]:
        """Split the edges, and return for each triangle the one it came from."""
        splits = {(a, b): len(self.points) + index for index, (a, b) in enumerate(edges.tolist())}
        touched = np.isin(self.triangles, edges).sum(axis=1) >= 2
        pieces = self.triangles[~touched].tolist()
        parents: list[int] = np.flatnonzero(~touched).tolist()
        for parent in np.flatnonzero(touched).tolist():
            split = _split_triangle(self.triangles[parent].tolist(), splits)
            pieces += split
            parents += [parent] * len(split)
        self.points = np.vstack([self.points, at])
        self._pinned = np.pad(self._pinned, (0, len(at)))
        self.triangles, self.accented = np.array(pieces, dtype=np.int64), self.accented[parents]
        return parents


def _crossings(outline: Field, start: Floats, end: Floats) -> Floats:
    start_is_inside = outline(start) < 0.0
    for _ in range(20):
        middle = (start + end) / 2.0
        like_start = ((outline(middle) < 0.0) == start_is_inside)[:, None]
        start, end = np.where(like_start, middle, start), np.where(like_start, end, middle)
    return (start + end) / 2.0


def _split_triangle(corners: list[int], splits: dict[tuple[int, int], int]) -> list[list[int]]:
    for turn in range(3):
        a, b, c = corners[turn:] + corners[:turn]
        middle = splits.get((min(a, b), max(a, b)))
        if middle is not None:
            return _split_triangle([a, middle, c], splits) + _split_triangle([middle, b, c], splits)
    return [corners]
