"""Poses in numpy, between the model's space and each bone's parent's. Leading axes are kept."""

from collections.abc import Sequence

import numpy as np

from cinder._maths import Floats, compose
from cinder.anim._skeleton import Skeleton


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
    """The reverse of `local_poses`, for one pose, as 4x4s."""
    matrices = compose(poses[:, :3], poses[:, 3:7], poses[:, 7:])
    for bone, parent in enumerate(parents):
        if parent >= 0:
            matrices[bone] = matrices[parent] @ matrices[bone]
    return matrices
