"""Makes the collider of a placed model."""

from typing import Any

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from cinder._errors import BadValueError, printable
from cinder._maths import Floats
from cinder._schema import FARTHEST
from cinder.anim import RigPose
from cinder.models import Model
from cinder.physics import ConvexHull, TriangleMesh

_HULL_DIRECTIONS = 200  # Jolt keeps up to 256 of a hull's points
_THINNEST_HULL = 0.01


class ModelInstance(Struct, frozen=True, eq=False, weakref=True):
    """A model as an entity has it: at rest, scaled, and with its collider."""

    model: Model
    pose: RigPose
    scale: float
    shape: ConvexHull | TriangleMesh


def instance_of(model: Model, scale: float, collider: str) -> ModelInstance:
    name, pose = printable(model.path.name), model.sample()
    if not model.parts:
        raise BadValueError(f"{name} has no triangles to collide with; place a model that has a mesh.")
    points = np.concatenate([pose.vertices(part) for part in model.parts]) * scale
    if not np.abs(points).max() <= FARTHEST:
        raise BadValueError(f"{name} reaches over {FARTHEST:g} m from its origin; give it a smaller scale.")
    starts = np.cumsum([0, *(len(part.positions) for part in model.parts)])
    triangles = np.concatenate(
        [pose.triangles(part) + start for part, start in zip(model.parts, starts, strict=False)]
    )
    if collider == "mesh":
        double_sided = any(part.surface.double_sided for part in model.parts)
        shape: ConvexHull | TriangleMesh = _mesh(points, triangles, double_sided)
    else:
        shape = _hull(points[np.unique(triangles)])
    return ModelInstance(model, model.rig.sample(), scale, shape)


def _mesh(points: Floats, triangles: NDArray[np.integer], double_sided: bool) -> TriangleMesh:
    # glTF splits a vertex wherever its normal or texture does. Jolt smooths only edges whose ends are shared.
    welded, new_index = np.unique(points.round(5) + 0.0, axis=0, return_inverse=True)
    if len(welded) < 3:
        raise BadValueError("its model is too small to collide with; give it a larger scale.")
    return TriangleMesh(_tuples(welded), _tuples(new_index.ravel()[triangles]), double_sided)


def _hull(points: Floats) -> ConvexHull:
    """A hull of the points that lie farthest in directions spread over the sphere."""
    centred = points - points.mean(axis=0)
    axes = np.linalg.eigh(centred.T @ centred)[1]
    local = centred @ axes
    extents = np.ptp(local, axis=0)
    turns = np.arange(_HULL_DIRECTIONS)
    heights = (2 * turns + 1) / _HULL_DIRECTIONS - 1
    angles, radii = turns * np.pi * (3 - np.sqrt(5)), np.sqrt(1 - heights**2)
    spiral = np.stack([radii * np.cos(angles), heights, radii * np.sin(angles)], axis=1)
    directions = np.concatenate(
        [spiral / np.maximum(extents, _THINNEST_HULL) @ axes.T, np.eye(3), -np.eye(3)]
    )
    corners = points[np.unique([np.argmax(centred @ direction) for direction in directions])]
    for axis in axes.T[extents < _THINNEST_HULL]:  # a sheet has no volume, and so could have no mass
        corners = np.concatenate([corners - axis * _THINNEST_HULL / 2, corners + axis * _THINNEST_HULL / 2])
    return ConvexHull(_tuples(corners))


def _tuples(rows: NDArray[Any]) -> tuple[Any, ...]:
    return tuple(map(tuple, rows.tolist()))
