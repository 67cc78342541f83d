"""Triangle meshes, and meshing an implicit surface with surface nets."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import product

import numpy as np
from numpy.typing import NDArray

from .maths import Floats, Ints, length, unit

Field = Callable[[Floats], Floats]
Mask = NDArray[np.bool_]

_RELAXATION_PASSES = 4


@dataclass(frozen=True)
class Mesh:
    positions: Floats
    normals: Floats
    triangles: Ints
    accented: Mask
    """For each triangle, whether it takes the accent material rather than the shell's."""


def join(meshes: Sequence[Mesh]) -> Mesh:
    starts = np.cumsum([0] + [len(mesh.positions) for mesh in meshes[:-1]])
    return Mesh(
        np.vstack([mesh.positions for mesh in meshes]),
        np.vstack([mesh.normals for mesh in meshes]),
        np.vstack([mesh.triangles + start for mesh, start in zip(meshes, starts, strict=True)]),
        np.concatenate([mesh.accented for mesh in meshes]),
    )


def gradient(field: Field, points: Floats, step: float = 1e-4) -> Floats:
    ahead = np.stack([field(points + axis) for axis in np.eye(3) * step], axis=1)
    behind = np.stack([field(points - axis) for axis in np.eye(3) * step], axis=1)
    return (ahead - behind) / (2.0 * step)


def shading_normals(field: Field, points: Floats) -> Floats:
    """A wide stencil, so that detail finer than a triangle does not flicker from vertex to vertex."""
    return unit(gradient(field, points, step=0.005))


def project(field: Field, points: Floats) -> Floats:
    """Move nearby points onto the surface."""
    for _ in range(2):
        slope = gradient(field, points)
        distance = field(points) / np.maximum(length(slope), 0.5)
        points = points - unit(slope) * distance[:, None]
    return points


def _surface_net(field: Field, axes: Sequence[Floats]) -> tuple[Floats, Ints]:
    """One vertex in each grid cell the surface crosses, and one quad around each grid edge it crosses."""
    grid = np.stack(np.meshgrid(*axes, indexing="ij"), axis=-1)
    values = field(grid.reshape(-1, 3)).reshape(grid.shape[:3])
    steps = np.eye(3, dtype=np.int64)
    quads, crossings = [], []
    for axis in range(3):
        starts = np.argwhere(np.diff(values < 0.0, axis=axis))
        a, b = tuple(starts.T), tuple((starts + steps[axis]).T)
        crossings.append(grid[a] + (grid[b] - grid[a]) * (values[a] / (values[a] - values[b]))[:, None])
        u, v = steps[(axis + 1) % 3], steps[(axis + 2) % 3]
        around = [starts - u - v, starts - v, starts, starts - u]
        cells = np.stack([np.ravel_multi_index(tuple(cell.T), values.shape) for cell in around], axis=1)
        quads.append(np.where((values[a] < 0.0)[:, None], cells, cells[:, ::-1]))
    corners = np.unique(np.vstack(quads), return_inverse=True)[1].reshape(-1, 4)
    return _average_at_corners(corners, np.vstack(crossings)), corners


def _average_at_corners(quads: Ints, per_quad: Floats) -> Floats:
    corners = quads.ravel()
    sums = np.stack([np.bincount(corners, np.repeat(column, 4)) for column in per_quad.T], axis=1)
    return np.asarray(sums / np.bincount(corners)[:, None])


def mesh_surface(field: Field, axes: Sequence[Floats]) -> Mesh:
    """Mesh the field's zero set. The X, Y and Z sample positions may be uneven, and must enclose it."""
    points, quads = _surface_net(field, axes)
    points = project(field, points)
    for _ in range(_RELAXATION_PASSES):
        pull = _average_at_corners(quads, points[quads].mean(axis=1)) - points
        points = project(field, points + 0.4 * pull)
    # The margin stops rounding from choosing between the equal diagonals of a symmetrical quad.
    diagonals = length(points[quads[:, :2]] - points[quads[:, 2:]])
    quads = np.where((diagonals[:, 0] > diagonals[:, 1] + 1e-5)[:, None], np.roll(quads, 1, axis=1), quads)
    triangles = np.vstack([quads[:, [0, 1, 2]], quads[:, [0, 2, 3]]])
    return Mesh(points, shading_normals(field, points), triangles, np.zeros(len(triangles), dtype=np.bool_))


def mesh_rings(rings: Floats, accented: bool) -> Mesh:
    """A closed tube through rings of points, each anticlockwise seen from the next."""
    count, sides = rings.shape[:2]
    positions = np.vstack([rings.reshape(-1, 3), rings[0].mean(axis=0), rings[-1].mean(axis=0)])
    faces = []
    for ring, side in product(range(count - 1), range(sides)):
        a, b = ring * sides + side, ring * sides + (side + 1) % sides
        faces += [(a, b, b + sides), (a, b + sides, a + sides)]
    last = (count - 1) * sides
    for side in range(sides):
        faces.append((count * sides, (side + 1) % sides, side))
        faces.append((count * sides + 1, last + side, last + (side + 1) % sides))
    triangles = np.array(faces, dtype=np.int64)
    first, second, third = positions[triangles.T]
    normals = np.zeros_like(positions)
    np.add.at(normals, triangles, np.cross(second - first, third - first)[:, None])
    return Mesh(positions, unit(normals), triangles, np.full(len(triangles), accented))
