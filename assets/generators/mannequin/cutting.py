"""Cutting panels into a mesh, so that the two tones meet along clean curves."""

from collections.abc import Sequence

import numpy as np

from .maths import Floats
from .mesh import Field, Mask, Mesh, project, shading_normals

Panel = Sequence[Field]
"""The part of a surface on which all of these fields are negative."""

# A vertex this close to an outline counts as on it, which saves a fan of slivers.
_ON_OUTLINE = 2e-4


def accent(mesh: Mesh, surface: Field, panel: Panel) -> Mesh:
    """Give the panel the accent material. One cut for each outline keeps the panel's corners sharp."""
    inside = ~mesh.accented
    for outline in panel:
        inside &= (outline(mesh.positions)[mesh.triangles] < 0.0).any(axis=1)
    for outline in panel:
        mesh, inside = _cut(mesh, surface, outline, inside)
    return Mesh(mesh.positions, mesh.normals, mesh.triangles, mesh.accented | inside)


def _crossings(outline: Field, start: Floats, end: Floats) -> Floats:
    start_is_inside = outline(start) < 0.0
    for _ in range(20):
        middle = (start + end) / 2.0
        like_start = ((outline(middle) < 0.0) == start_is_inside)[:, None]
        start, end = np.where(like_start, middle, start), np.where(like_start, end, middle)
    return (start + end) / 2.0


def _cut(mesh: Mesh, surface: Field, outline: Field, region: Mask) -> tuple[Mesh, Mask]:
    """Split the region's edges where they cross the outline, and shrink the region to its inside."""
    values = outline(mesh.positions)
    values[np.abs(values) < _ON_OUTLINE] = 0.0
    edges = np.sort(mesh.triangles[region][:, [0, 1, 1, 2, 2, 0]].reshape(-1, 2), axis=1)
    edges = np.unique(edges[values[edges[:, 0]] * values[edges[:, 1]] < 0.0], axis=0)
    added = project(surface, _crossings(outline, mesh.positions[edges[:, 0]], mesh.positions[edges[:, 1]]))
    splits = {(a, b): len(values) + index for index, (a, b) in enumerate(edges.tolist())}

    touched = np.isin(mesh.triangles, edges).sum(axis=1) >= 2
    pieces, parents = mesh.triangles[~touched].tolist(), np.flatnonzero(~touched).tolist()
    for parent in np.flatnonzero(touched).tolist():
        split = _split_triangle(mesh.triangles[parent].tolist(), splits)
        pieces += split
        parents += [parent] * len(split)

    triangles = np.array(pieces, dtype=np.int64)
    inside = np.concatenate([values, np.zeros(len(added))])[triangles].sum(axis=1) < 0.0
    positions = np.vstack([mesh.positions, added])
    normals = np.vstack([mesh.normals, shading_normals(surface, added)])
    return Mesh(positions, normals, triangles, mesh.accented[parents]), region[parents] & inside


def _split_triangle(corners: list[int], splits: dict[tuple[int, int], int]) -> list[list[int]]:
    for turn in range(3):
        a, b, c = corners[turn:] + corners[:turn]
        middle = splits.get((min(a, b), max(a, b)))
        if middle is not None:
            return _split_triangle([a, middle, c], splits) + _split_triangle([middle, b, c], splits)
    return [corners]
