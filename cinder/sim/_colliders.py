"""Makes the collider of a placed model."""

import contextlib
import hashlib
import weakref
from typing import Any

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from cinder._errors import BadValueError, CinderError, printable
from cinder._maths import Floats
from cinder._schema import FARTHEST
from cinder.anim import RigPose
from cinder.models import Model
from cinder.physics import ConvexHull, Motion, PhysicsWorld, TriangleMesh
from cinder.physics._internal import mesh_of_arrays

_HULL_DIRECTIONS = 200  # Jolt keeps up to 256 of a hull's points
_THINNEST_HULL = 0.01
_MANY_TRIANGLES = 10_000

_meshes = weakref.WeakValueDictionary[object, TriangleMesh]()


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
        shape: ConvexHull | TriangleMesh = _shared_mesh(points, triangles, double_sided)
    else:
        shape = _hull(points[np.bincount(triangles.ravel(), minlength=len(points)) > 0])
    return ModelInstance(model, model.rig.sample(), scale, shape)


def _shared_mesh(points: Floats, triangles: NDArray[np.integer], double_sided: bool) -> TriangleMesh:
    """Returns an equal mesh that is in use, if there is one, as after a file is copied or retextured."""
    key = (
        hashlib.sha256(points.tobytes()).digest(),
        hashlib.sha256(triangles.tobytes()).digest(),
        double_sided,
    )
    return _meshes.get(key) or _meshes.setdefault(key, _mesh(points, triangles, double_sided))


def _mesh(points: Floats, triangles: NDArray[np.integer], double_sided: bool) -> TriangleMesh:
    # glTF splits a vertex wherever its normal or texture does. Jolt smooths only edges whose ends are shared.
    # This is np.unique by rows, which would hold the GIL for seconds.
    points = points.round(5) + 0.0
    order = np.lexsort(points.T[::-1])
    is_first = np.concatenate([[True], np.diff(points[order], axis=0).any(axis=1)])
    welded, new_index = points[order[is_first]], np.empty(len(points), np.intp)
    new_index[order] = np.cumsum(is_first) - 1
    if len(welded) < 3:
        raise BadValueError("its model is too small to collide with; give it a larger scale.")
    mesh = mesh_of_arrays(welded, new_index[triangles], double_sided)
    if len(triangles) > _MANY_TRIANGLES:
        # The mesh keeps what Jolt builds of it, so a thread that preloads it spares the tick that work.
        with PhysicsWorld(workers=0) as world, contextlib.suppress(CinderError):  # the tick reports it
            world.add_body(mesh, motion=Motion.STATIC)
    return mesh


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
