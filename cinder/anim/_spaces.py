"""Poses in numpy, between the model's space and each bone's parent's. Leading axes are kept."""

from collections.abc import Sequence

import numpy as np

from cinder._maths import Floats, compose, quat_from_turn, quat_matrix
from cinder.anim._skeleton import Skeleton

UP = np.array([0.0, 1.0, 0.0])
GROUND = np.array([1.0, 0.0, 1.0])
"""Multiplies a vector to leave its part along the ground."""


def square(rows: Floats) -> Floats:
    """4x4 matrices from their top three rows."""
    matrices = np.zeros((*rows.shape[:-2], 4, 4))
    matrices[..., :3, :], matrices[..., 3, 3] = rows[..., :3, :], 1
    return matrices


def quat_from_matrix(matrices: Floats) -> Floats:
    (xx, xy, xz), (yx, yy, yz), (zx, zy, zz) = np.moveaxis(matrices, (-2, -1), (0, 1))
    # Each row is the quaternion times one of its own components; the largest is the best conditioned.
    products = np.array(
        [
            [1 + xx - yy - zz, xy + yx, xz + zx, zy - yz],
            [xy + yx, 1 - xx + yy - zz, yz + zy, xz - zx],
            [xz + zx, yz + zy, 1 - xx - yy + zz, yx - xy],
            [zy - yz, xz - zx, yx - xy, 1 + xx + yy + zz],
        ]
    )
    products = np.moveaxis(products, (0, 1), (-2, -1))
    best = np.argmax(np.diagonal(products, axis1=-2, axis2=-1), axis=-1)
    rows = np.take_along_axis(products, best[..., None, None], axis=-2)[..., 0, :]
    return np.asarray(rows / np.linalg.norm(rows, axis=-1, keepdims=True))


def decompose(matrices: Floats) -> Floats:
    """Rows of translation, rotation and scale. A mirror goes into the scale's x."""
    linear = matrices[..., :3, :3]
    scale = np.linalg.norm(linear, axis=-2)
    scale[..., 0] *= np.where(np.linalg.det(linear) < 0, -1, 1)
    axes = linear / np.where(scale == 0, 1, scale)[..., None, :]
    return np.concatenate([matrices[..., :3, 3], quat_from_matrix(axes), scale], axis=-1)


def local_poses(skeleton: Skeleton, bones: Floats) -> Floats:
    """From matrices in model space, to rows as in `Skeleton.rest`."""
    matrices, parents = square(bones), np.array(skeleton.parents, int)
    above = matrices[..., parents, :, :]
    # Under a bone that is scaled to nothing, any pose gives the same.
    above[(parents < 0) | (np.linalg.det(above) == 0)] = np.eye(4)
    return decompose(np.linalg.solve(above, matrices))


def model_space(parents: Sequence[int], poses: Floats) -> Floats:
    """The reverse of `local_poses`, as 4x4s."""
    matrices = compose(poses[..., :3], poses[..., 3:7], poses[..., 7:])
    for bone, parent in enumerate(parents):
        if parent >= 0:
            matrices[..., bone, :, :] = matrices[..., parent, :, :] @ matrices[..., bone, :, :]
    return matrices


def unit(vectors: Floats) -> Floats:
    """Each at a length of one. One that has no length stays so."""
    return np.asarray(vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-30))


def rotations_of(matrices: Floats) -> Floats:
    """Their 3x3 parts without scale or shear. A mirror stays in them."""
    x = unit(matrices[..., :3, 0])
    y = unit(matrices[..., :3, 1] - x * (matrices[..., :3, 1] * x).sum(axis=-1, keepdims=True))
    z = np.cross(x, y)
    z *= np.where((z * matrices[..., :3, 2]).sum(axis=-1, keepdims=True) < 0, -1, 1)
    return np.stack([x, y, z], axis=-1)


def swing(start: Floats, end: Floats) -> Floats:
    """The 3x3 of the shortest turn that takes the direction `start` to `end`."""
    start, end = np.broadcast_arrays(unit(start), unit(end))
    cosine = (start * end).sum(axis=-1, keepdims=True)
    # Opposite directions have no shortest turn, and any axis across them will do.
    axis = np.where(cosine < -1 + 1e-9, np.cross(start, (0.36, 0.48, 0.8)), np.cross(start, end))
    return quat_matrix(unit(np.concatenate([axis, 1 + cosine], axis=-1)))


def about_up(angles: Floats | float) -> Floats:
    """The 3x3 of each turn about +Y."""
    return quat_matrix(quat_from_turn(np.multiply.outer(angles, UP)))


def turned(rotations: Floats, vectors: Floats) -> Floats:
    return np.asarray((rotations @ vectors[..., None])[..., 0])
