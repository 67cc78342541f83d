"""Swaps the left and the right of a pose."""

import numpy as np

from cinder._errors import BadValueError
from cinder._maths import Floats, about_up, rotations_of
from cinder.anim._rigging._anatomy import Anatomy
from cinder.anim._rigging._bind_pose import quarter_turns
from cinder.anim._rigging._limbs import snap_to_axis

_SYMMETRIC_WITHIN = 0.02  # of its size


def mirrored(anatomy: Anatomy, posed: Floats, moving: list[int]) -> Floats:
    """Mirrors poses that are (keys, bones, 4, 4) in model space.

    Only `moving` bones and their twins change.
    """
    across = snap_to_axis(anatomy.across)
    standing = _reflection(across, anatomy.middle)
    twins = _twins(anatomy, standing)
    if not twins:
        raise BadValueError("its rig has no left and right bones to swap")
    pairs = np.array([pair for pair in twins.items() if anatomy.deforms[pair[0]]] or list(twins.items()))
    misses = (standing @ anatomy.bones[pairs[:, 0], :, 3:] - anatomy.bones[pairs[:, 1], :, 3:])[..., 0]
    is_symmetric = np.percentile(np.linalg.norm(misses, axis=1), 80) < _SYMMETRIC_WITHIN * anatomy.size

    # A capture is mirrored about the origin, wherever its first frame is.
    yaw = about_up(anatomy.standing.clip_yaw)
    mirror = _reflection(yaw @ across, yaw @ anatomy.middle * is_symmetric)
    result = posed.copy()
    for bone in {*moving, *(twins.get(each, each) for each in moving)}:
        twin = twins.get(bone, bone)
        own, other = rotations_of(anatomy.bones[[bone, twin]])
        # How the bone's axes lie against its twin's in the mirror. Rigs reverse whole axes, so rounding
        # recovers that from a skeleton that rests in a pose.
        flip = other.T @ standing[:3, :3] @ own
        result[:, bone] = mirror @ posed[:, twin]
        result[:, bone, :3, :3] = result[:, bone, :3, :3] @ (flip if is_symmetric else quarter_turns(flip))
        if is_symmetric:
            aside = anatomy.joints[bone] - (standing @ anatomy.bones[twin, :, 3])[:3]
            into_twin = np.linalg.pinv(standing[:3, :3] @ anatomy.bones[twin, :3, :3])
            result[:, bone, :3, 3] += mirror[:3, :3] @ posed[:, twin, :3, :3] @ into_twin @ aside
    return result


def _reflection(normal: Floats, point: Floats) -> Floats:
    matrix = np.eye(4)
    matrix[:3, :3] -= 2 * np.outer(normal, normal)
    matrix[:3, 3] = 2 * (normal @ point) * normal
    return matrix


def _twins(anatomy: Anatomy, reflection: Floats) -> dict[int, int]:
    """Each bone's twin on the other side, found by name and then by place among the children of twins."""
    twins, tree = dict(anatomy.twins), anatomy.tree
    for bone in tree.order:
        if bone in twins or not anatomy.sides[bone]:
            continue
        parent = tree.parents[bone]
        siblings = tree.children[twins.get(parent, parent)] if parent >= 0 else tree.roots
        others = [
            each
            for each in siblings[:64]
            if each not in twins and anatomy.sides[each] == -anatomy.sides[bone]
        ]
        misses = np.linalg.norm(anatomy.joints[others] - (reflection @ anatomy.bones[bone, :, 3])[:3], axis=1)
        if others and misses.min() < 5 * _SYMMETRIC_WITHIN * anatomy.size:
            twin = others[int(misses.argmin())]
            twins |= {bone: twin, twin: bone}
    return twins
