"""Raising the shell off the accent beneath it, so that it reads as plates rather than paint."""

import numpy as np

from .maths import Ints, unit
from .mesh import Mesh


def _rim(triangles: Ints) -> Ints:
    """The directed edges that have no triangle on their other side."""
    edges = triangles[:, [0, 1, 1, 2, 2, 0]].reshape(-1, 2)
    key = np.array([triangles.max() + 1, 1])
    return edges[~np.isin(edges @ key, edges[:, ::-1] @ key)]


def raise_shell(mesh: Mesh, thickness: float) -> Mesh:
    """Vertices come in three layers: the surface, the plates' tops and the feet of their bevels."""
    shell, accent = mesh.triangles[~mesh.accented], mesh.triangles[mesh.accented]
    rim = _rim(shell)
    start, end = rim.T
    outward = np.zeros_like(mesh.positions)
    np.add.at(
        outward,
        rim,
        np.cross(unit(mesh.positions[end] - mesh.positions[start]), mesh.normals[start])[:, None],
    )
    on_rim = np.unique(rim)
    outward[on_rim] = unit(outward[on_rim])

    top, foot = len(mesh.positions), 2 * len(mesh.positions)
    bevel = [(end + top, start + top, start + foot), (end + top, start + foot, end + foot)]
    triangles = np.vstack([accent, shell + top, *(np.stack(corners, axis=1) for corners in bevel)])
    raised = mesh.positions + thickness * mesh.normals
    positions = np.vstack([mesh.positions, raised, mesh.positions])
    normals = np.vstack([mesh.normals, mesh.normals, unit(mesh.normals + 3.0 * outward)])

    used, corners = np.unique(triangles, return_inverse=True)
    return Mesh(
        positions[used], normals[used], corners.reshape(-1, 3), np.arange(len(triangles)) < len(accent)
    )
