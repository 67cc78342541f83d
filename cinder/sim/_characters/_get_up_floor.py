"""Keeps a get-up that was not made for a body out of the floor: a stout trunk, long arms and a tail."""

import numpy as np

from cinder._maths import GROUND, UP, Floats, quat_from_turn, quat_matrix, square, unit
from cinder.anim import Clip
from cinder.anim._internal import Anatomy, bake_clip, key_times, local_poses, model_space, sample_clip
from cinder.sim._characters._ragdoll_design import RagdollRig

_MOST_POINTS = 1500
_SUNK = 0.02  # of its height, which flesh gives
_SWINGS = np.radians(np.linspace(0, 80, 21))


def above_the_floor(
    anatomy: Anatomy,
    rig: RagdollRig,
    to_metres: Floats,
    clip: Clip,
    arms: list[int],
    *,
    may_lift: bool = True,
) -> Clip:
    """Raises the body until it lies on the floor, and then swings its `arms` and its tail up onto that."""
    if not anatomy.mesh:
        return clip
    skeleton, tree, step = anatomy.rig.skeleton, anatomy.tree, len(anatomy.mesh.bones) // _MOST_POINTS + 1
    owners, points = anatomy.mesh.bones[::step], anatomy.mesh.points[::step]
    times, floor = key_times(clip, skeleton), anatomy.floor - _SUNK * anatomy.height
    bones = model_space(skeleton.parents, sample_clip(skeleton, clip, times)[0].astype(float))
    skin = np.einsum("tpij,pj->tpi", bones[:, owners, :3], points)
    is_tail = [name.part == "tail" for name in anatomy.names]
    tails = [bone for bone, parent in enumerate(tree.parents) if is_tail[bone] and not is_tail[parent]]
    branches = {
        top: np.isin(owners, tree.subtree(top))
        for top in (*arms, *tails)
        if not tree.holds(top, rig.bones[0])
    }

    rest = to_metres @ square(anatomy.rig.sample().bones)
    bears = rig.holds(np.einsum("pij,pj->pi", rest[owners, :3], points), owners)
    for own in branches.values():
        bears &= ~own
    if may_lift and bears.any():
        lifts = _smoothed(np.maximum(floor - skin[:, bears, 1].min(axis=1), 0))[:, None]
        bones[..., 1, 3] += lifts
        skin[..., 1] += lifts
    for top, own in branches.items():
        if own.any():
            middle = bones[..., :3, 3][:, arms if top in arms else rig.bones[:1]].mean(axis=1)
            _swing_up(bones, tree.subtree(top), skin[:, own], middle, floor)
    return bake_clip(skeleton, clip.name, times, local_poses(skeleton, bones))


def _swing_up(bones: Floats, branch: list[int], skin: Floats, middle: Floats, floor: float) -> None:
    pivots = bones[:, branch[0], :3, 3]
    offsets = skin - pivots[:, None]
    # What hangs straight down has no way of its own to swing, so it goes away from the body's `middle`.
    outward = unit((unit(offsets.mean(axis=1)) + 0.7 * unit(pivots - middle)) * GROUND)
    across, up = (offsets * outward[:, None]).sum(axis=2), offsets[..., 1]
    lowest = (across[..., None] * np.sin(_SWINGS) + up[..., None] * np.cos(_SWINGS)).min(axis=1)
    least = np.minimum(lowest + pivots[:, 1:2], floor).argmax(axis=1)
    turns = quat_matrix(quat_from_turn(np.cross(outward, UP) * _smoothed(_SWINGS[least])[:, None]))
    moves = np.tile(np.eye(4), (len(turns), 1, 1))
    moves[:, :3, :3], moves[:, :3, 3] = turns, pivots - np.einsum("tij,tj->ti", turns, pivots)
    bones[:, branch] = moves[:, None] @ bones[:, branch]


def _smoothed(values: Floats) -> Floats:
    return np.convolve(np.pad(values, 2, "edge"), np.array([1, 2, 3, 2, 1]) / 9, "valid")
