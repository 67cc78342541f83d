"""Triangles and outlines for drawing shapes."""

import functools
import itertools

import numpy as np
from msgspec import Struct
from numpy.typing import ArrayLike, NDArray

from cinder._maths import Float32s, Floats, Vec3
from cinder.physics import Box, Capsule, Cylinder, HeightField, Shape, Sphere, TriangleMesh
from cinder.physics._internal import shape_triangles

_SEGMENTS = 24
_RINGS = 6  # in a hemisphere


class Geometry(Struct, frozen=True, eq=False):
    """The triangles and outline of a shape. It is compared by identity, so that caching it is cheap."""

    positions: Float32s
    normals: Float32s
    triangles: NDArray[np.uint32]
    outline: Float32s
    """(n, 2, 3) line segments that suggest its form."""


def geometry_of(shape: Shape) -> tuple[Geometry, Vec3]:
    """A geometry and its scale, for any shape but a compound. All boxes share one, and so on."""
    match shape:
        case Box():
            return _cached(Box((1, 1, 1))), shape.half_extents
        case Sphere():
            return _cached(Capsule(1, 2)), (shape.radius,) * 3
        case Cylinder():
            return _cached(Cylinder(1, 2)), (shape.radius, shape.height / 2, shape.radius)
        case _:
            return _cached(shape), (1, 1, 1)


def linear_color(color: str) -> list[float]:
    """Turns an sRGB colour, written #rrggbb, into linear red, green and blue."""
    channels = (byte / 255 for byte in bytes.fromhex(color[1:]))
    return [c / 12.92 if c <= 0.04045 else ((c + 0.055) / 1.055) ** 2.4 for c in channels]


@functools.lru_cache(maxsize=512)
def _cached(shape: Shape) -> Geometry:
    match shape:
        case Capsule():
            angles = np.linspace(0, np.pi / 2, _RINGS + 1)
            normals = np.stack([np.cos(angles), np.sin(angles)], axis=1)
            normals = np.concatenate([normals[::-1] * (1, -1), normals])
            shift = np.repeat([-1, 1], _RINGS + 1) * (shape.height / 2 - shape.radius)
            profile = normals * shape.radius + np.outer(shift, (0, 1))
            return _turned(profile, normals, rings=(_RINGS, _RINGS + 1))
        case Cylinder():
            profile = np.array([(0, -1), (1, -1), (1, -1), (1, 1), (1, 1), (0, 1)], float)
            return _turned(profile, np.repeat([(0.0, -1), (1, 0), (0, 1)], 2, axis=0), rings=(2, 3))
        case TriangleMesh(double_sided=True):
            return _with_backs(_faceted(shape_triangles(shape), smooth=False))
        case _:
            return _faceted(shape_triangles(shape), smooth=isinstance(shape, HeightField))


def _turned(profile: Floats, normals: Floats, rings: tuple[int, ...]) -> Geometry:
    """Spins a profile of (radius, height), from the bottom up, about Y."""
    angles = np.linspace(0, 2 * np.pi, _SEGMENTS + 1)

    def spun(points: Floats) -> Floats:
        radii, heights = points[:, :1], points[:, 1:]
        return np.stack([radii * np.sin(angles), heights + 0 * angles, radii * np.cos(angles)], axis=-1)

    grid = spun(profile)
    index = np.arange(grid.shape[0] * grid.shape[1]).reshape(grid.shape[:2])
    a, b, c, d = index[:-1, :-1], index[:-1, 1:], index[1:, 1:], index[1:, :-1]
    paths = [*grid[list(rings)], *grid[:, :: _SEGMENTS // 4].swapaxes(0, 1)[:4]]
    outline = [segment for path in paths for segment in itertools.pairwise(path)]
    return _geometry(grid, spun(normals), np.stack([a, b, c, a, c, d], axis=-1), outline)


def _faceted(corners: Float32s, smooth: bool) -> Geometry:
    faces = np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0]).astype(float)
    faces /= np.maximum(np.linalg.norm(faces, axis=1, keepdims=True), 1e-30)
    points, shared = np.unique(corners.reshape(-1, 3).round(5), axis=0, return_inverse=True)
    shared = shared.reshape(-1, 3)
    normals = np.repeat(faces, 3, axis=0)
    if smooth:
        sums = np.zeros(points.shape)
        np.add.at(sums, shared.ravel(), normals)
        normals = sums[shared.ravel()]

    # An edge between two triangles in one plane is no part of the outline.
    edges = np.sort(np.stack([shared, np.roll(shared, 1, axis=1)], axis=-1).reshape(-1, 2), axis=1)
    edges, which = np.unique(edges, axis=0, return_inverse=True)
    agreement = np.zeros((len(edges), 3))
    np.add.at(agreement, which.ravel(), np.repeat(faces, 3, axis=0))
    creases = edges[np.linalg.norm(agreement, axis=1) < 1.9999]
    return _geometry(corners, normals, np.arange(corners.size // 3), points[creases])


def _with_backs(fronts: Geometry) -> Geometry:
    backs = fronts.triangles[:, ::-1] + len(fronts.positions)
    return _geometry(
        [fronts.positions] * 2, [fronts.normals, -fronts.normals], [fronts.triangles, backs], fronts.outline
    )


def _geometry(positions: ArrayLike, normals: ArrayLike, triangles: ArrayLike, outline: ArrayLike) -> Geometry:
    return Geometry(
        np.asarray(positions, np.float32).reshape(-1, 3),
        np.asarray(normals, np.float32).reshape(-1, 3),
        np.asarray(triangles, np.uint32).reshape(-1, 3),
        np.asarray(outline, np.float32).reshape(-1, 2, 3),
    )
