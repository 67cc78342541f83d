"""Converts poses between model space and the space of each bone's parent. Leading axes are kept."""

from collections.abc import Sequence

import numpy as np

from cinder._maths import Floats, compose, quat_from_matrix, square
from cinder.anim._skeleton import Skeleton


def decompose(matrices: Floats) -> Floats:
    """Each matrix as a row of translation, rotation and scale. A mirror goes into the scale's x."""
    linear = matrices[..., :3, :3]
    scale = np.linalg.norm(linear, axis=-2)
    scale[..., 0] *= np.where(np.linalg.det(linear) < 0, -1, 1)
    axes = linear / np.where(scale == 0, 1, scale)[..., None, :]
    return np.concatenate([matrices[..., :3, 3], quat_from_matrix(axes), scale], axis=-1)


def local_poses(skeleton: Skeleton, bones: Floats) -> Floats:
    """Converts bones' matrices in model space to rows as in `Skeleton.rest`."""
    matrices, parents = square(bones), np.array(skeleton.parents, int)
    above = matrices[..., parents, :, :]
    # Under a bone that is scaled to nothing, any pose gives the same.
    above[(parents < 0) | (np.linalg.det(above) == 0)] = np.eye(4)
    return decompose(np.linalg.solve(above, matrices))


def model_space(parents: Sequence[int], poses: Floats) -> Floats:
    """Converts rows as in `Skeleton.rest` to bones' 4x4 matrices in model space."""
    matrices = compose(poses[..., :3], poses[..., 3:7], poses[..., 7:])
    for bone, parent in enumerate(parents):
        if parent >= 0:
            matrices[..., bone, :, :] = matrices[..., parent, :, :] @ matrices[..., bone, :, :]
    return matrices
