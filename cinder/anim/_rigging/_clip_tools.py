"""Carries out a `ClipEdit`: trims, mirrors, takes out travel, and closes a loop."""

import math

import numpy as np

from cinder._errors import BadValueError, quoted
from cinder._maths import GROUND, IDENTITY, UP, Floats, about_up, quat_multiply, rotations_of, unit
from cinder._schema import checked
from cinder.anim._baking import bake_clip, key_times, sample_clip
from cinder.anim._clips import Clip
from cinder.anim._edits import ClipEdit
from cinder.anim._rig import Rig
from cinder.anim._rigging._anatomy import Anatomy
from cinder.anim._rigging._best_loop import best_loop
from cinder.anim._rigging._limbs import find_front, find_legs
from cinder.anim._rigging._mirror import mirrored
from cinder.anim._rigging._tree import BoneTree
from cinder.anim._spaces import local_poses, model_space

_TRAVEL, _LONG_BONE = 0.1, 0.07  # of its size
_STRAIGHT_AHEAD = math.radians(25)
_LATE = 0.02  # seconds by which a typed end may miss the last key


def edit_clip(rig: Rig, edit: ClipEdit) -> Clip:
    """Makes the new clip that an edit describes, from one of a rig's clips. It starts at time zero.

    A loop is also turned to go the way that the rig faces, and moved to start over its place.
    """
    if not isinstance(rig, Rig) or not rig.skeleton.parents:
        raise BadValueError("expected a Rig with bones, such as the `rig` of what load_model() returned")
    edit = checked(edit, ClipEdit)
    return edited(Anatomy(rig), rig.clips[rig.clip_index(edit.source)], edit)


def edited(anatomy: Anatomy, clip: Clip, edit: ClipEdit) -> Clip:
    try:
        return _edited(anatomy, clip, edit)
    except BadValueError as error:
        raise BadValueError(
            f"{quoted(edit.name)} cannot be made from {quoted(clip.name)}: {error}."
        ) from None


def _edited(anatomy: Anatomy, clip: Clip, edit: ClipEdit) -> Clip:
    skeleton, seconds = anatomy.rig.skeleton, clip.end - clip.start
    end = seconds if edit.end is None else edit.end
    if end > seconds + _LATE or (edit.start >= min(end, seconds) and (edit.start or edit.end is not None)):
        raise BadValueError(f"it is {seconds:.2f} s long; give a start and a later end within that")
    times = key_times(clip, skeleton, clip.start + edit.start, clip.start + min(end, seconds))
    poses, morphs = sample_clip(skeleton, clip, times)
    if not (edit.mirror or edit.in_place or edit.loop or edit.no_rise):
        return bake_clip(skeleton, edit.name, times, poses, morphs)

    moving, posed = _moving(anatomy, poses), model_space(skeleton.parents, poses)
    if edit.mirror:
        posed = mirrored(anatomy, posed, moving)
    if edit.no_rise:
        posed[..., 1, 3][:, moving] -= _rise(anatomy, posed)[:, None]
    if edit.loop:
        kept, posed = _one_loop(anatomy, times, posed, moving)
        times, morphs = times[kept], morphs[kept]
    share = np.linspace(0, 1, len(times))[:, None]
    travel = share * (posed[-1, anatomy.trunk, :3, 3] - posed[0, anatomy.trunk, :3, 3]) * GROUND
    if edit.in_place or edit.loop:
        posed[..., :3, 3][:, moving] -= travel[:, None]
    if edit.in_place and not edit.loop:
        posed[..., :3, 3][:, moving] += _recentring_shift(anatomy, posed)
    if edit.loop:
        posed = model_space(skeleton.parents, _closed(local_poses(skeleton, posed), share))
        morphs = morphs + share * (morphs[0] - morphs[-1])
        posed[..., :3, 3][:, moving] += _recentring_shift(anatomy, posed) + travel[:, None] * (
            not edit.in_place
        )
    return bake_clip(skeleton, edit.name, times, local_poses(skeleton, posed), morphs)


def _moving(anatomy: Anatomy, poses: Floats) -> list[int]:
    """The bones of the body, with whatever carries them along. A still root above them is left alone."""
    skeleton = anatomy.rig.skeleton
    tree = BoneTree(skeleton.parents)
    moves = np.ptp(poses, axis=0).max(axis=1) > 1e-6
    moves[anatomy.tree.subtree(anatomy.trunk)] = True
    for bone in tree.order:
        moves[bone] |= tree.parents[bone] >= 0 and moves[tree.parents[bone]]
    return np.flatnonzero(moves).tolist()


def _rise(anatomy: Anatomy, posed: Floats) -> Floats:
    """How far its body is above where it stands, but no more than its feet are off the ground."""
    body = [bone for bone in anatomy.tree.subtree(anatomy.trunk) if anatomy.deforms[bone]]
    spine = [bone for bone in body if not anatomy.sides[bone]] or body
    heights, standing = posed[..., 1, 3], anatomy.joints[:, 1]
    floor = np.percentile(anatomy.moving[:, body, 1].min(axis=1), 25)
    above = np.median(heights[:, spine] - standing[spine], axis=1) + standing[body].min()
    return np.asarray(np.maximum(np.minimum(above, heights[:, body].min(axis=1)) - floor, 0))


def _recentring_shift(anatomy: Anatomy, posed: Floats) -> Floats:
    """The shift that brings the body over its place at rest, if it has strayed as a capture does."""
    away = posed[:, anatomy.trunk, :3, 3].mean(axis=0) * GROUND
    home = anatomy.joints[anatomy.trunk] * GROUND
    return np.asarray((home - away) * (np.linalg.norm(home - away) > _TRAVEL * anatomy.size))


def _one_loop(anatomy: Anatomy, times: Floats, posed: Floats, moving: list[int]) -> tuple[slice, Floats]:
    """The keys of its best loop, and their poses, turned to face ahead."""
    trunk, front = anatomy.trunk, find_front(anatomy, find_legs(anatomy))[0]
    # A level axis through the hips turns with the heading alone, however far the body leans.
    side = np.cross(UP, front)
    left = rotations_of(posed[:, trunk]) @ rotations_of(anatomy.bones[trunk]).T @ side
    ahead = math.atan2(front[0], front[2]) + anatomy.standing.clip_yaw
    headings = np.unwrap(np.arctan2(-left[:, 2], left[:, 0]) - ahead)
    # A hand has more bones than both legs, and must not outvote them.
    lengths = np.linalg.norm(anatomy.joints - anatomy.joints[anatomy.tree.parents], axis=1)
    body = [bone for bone in moving if anatomy.deforms[bone] and lengths[bone] > _LONG_BONE * anatomy.size]
    joints = posed[..., :3, 3]
    loop = best_loop(times, joints[:, body or moving], joints[:, trunk], headings, anatomy.size)
    if loop is None:
        raise BadValueError("that stretch is too short to hold a loop")
    kept = slice(loop[0], loop[1] + 1)
    posed, yaw = posed[kept].copy(), float(headings[kept].mean())
    travel = (posed[-1, trunk, :3, 3] - posed[0, trunk, :3, 3]) * GROUND
    if np.linalg.norm(travel) > _TRAVEL * anatomy.size:
        # Hips are seldom square to the way that they go.
        course = math.atan2(travel[0], travel[2]) - ahead
        yaw = course if abs(math.remainder(course - yaw, math.tau)) < _STRAIGHT_AHEAD else yaw
    posed[:, moving, :3] = about_up(-yaw) @ posed[:, moving, :3]
    return kept, posed


def _closed(poses: Floats, share: Floats) -> Floats:
    """The poses, with the difference between the first and the last spread over all of them."""
    gap = quat_multiply(poses[-1, :, 3:7] * (-1, -1, -1, 1), poses[0, :, 3:7])
    gap *= np.where(gap[:, 3:] < 0, -1, 1)
    closed = poses + share[..., None] * (poses[0] - poses[-1])
    closed[..., 3:7] = quat_multiply(poses[..., 3:7], unit(IDENTITY + share[..., None] * (gap - IDENTITY)))
    return np.asarray(closed)
