"""The forms in which a clip is cooked: as it is, with its root motion taken out, or as a difference."""

from typing import Literal

import numpy as np
from msgspec import Struct

from cinder._maths import (
    GROUND,
    IDENTITY,
    UP,
    Float32s,
    Floats,
    compose,
    on_short_arcs,
    quat_from_turn,
    quat_multiply,
    rotate,
    unit_rotations,
)
from cinder.anim._clips import Clip
from cinder.anim._keyframes import is_curved, rest_row, whole_poses
from cinder.anim._loops import closed_loop
from cinder.anim._skeleton import Skeleton

_CONJUGATE = np.array([-1.0, -1.0, -1.0, 1.0])
# Travel is a straight line between keys, so a clip whose path may bend between its own gets more.
_TRAVEL_KEYS_A_SECOND, _MOST_TRAVEL_KEYS = 60, 4096
_STILL = 1e-4
_SWAY_SECONDS = 0.3  # about one running step
_MOST_ROOTS = 4


class Extraction(Struct, frozen=True):
    """How to take a clip's root motion out of its poses. Unless it is `reported`, it is thrown away."""

    bone: int | None
    yaw: bool
    keep_sway: bool
    reported: bool = True
    smooth: bool = False
    """Whether to take out only the root's path and heading, and leave the sway and twist of each step."""


class Recipe(Struct, frozen=True):
    """The form in which to cook a clip."""

    extraction: Extraction | None = None
    difference_from: Literal["first_frame", "rest"] | None = None
    closed: bool = False
    """Whether to mend the seam of its loop, which may change its length."""


def in_place(root: int | None) -> Extraction:
    """The extraction that throws away a clip's steady travel, and keeps its sway."""
    return Extraction(root, yaw=False, keep_sway=True, reported=False)


def matched(root: int | None) -> Extraction:
    """The extraction for a clip that plays by the distance or the angle that it covers."""
    return Extraction(root, yaw=True, keep_sway=False, smooth=True)


def cook(skeleton: Skeleton, clip: Clip, recipe: Recipe) -> tuple[Float32s, Float32s, Float32s, Float32s]:
    """A clip as the kernel takes it: its key times, poses, spline terms and root travel."""
    extraction = recipe.extraction
    travel: Floats = np.empty((0, 3))
    bends = (extraction and extraction.yaw) or ((extraction or recipe.closed) and is_curved(clip))
    count = min(round((clip.end - clip.start) * _TRAVEL_KEYS_A_SECOND) + 1, _MOST_TRAVEL_KEYS) if bends else 0
    times, poses, curves = whole_poses(
        skeleton, clip, np.linspace(clip.start, clip.end, count) if count else ()
    )
    if extraction and skeleton.parents:
        travel = _take_out_travel(skeleton, extraction, times, poses, curves)
        travel = travel if extraction.reported else travel[:0]
    if recipe.closed and not len(travel) and len(times) > 1:
        keys = max((channel.times for channel in clip.channels), key=len)
        frame = float(np.median(np.diff(keys))) if len(keys) > 1 else 0.0
        if loop := closed_loop(times, poses, len(skeleton.parents), frame):
            times, poses, curves = loop[0].astype(np.float32), loop[1].astype(np.float32), curves[:0]
    if recipe.difference_from:
        reference = rest_row(skeleton) if recipe.difference_from == "rest" else poses[0].copy()
        _subtract(skeleton, reference, poses, curves)
    return times, poses, curves, travel.astype(np.float32)


def _bones(skeleton: Skeleton, rows: Floats) -> Floats:
    """A view of flat pose rows as (..., bones, 10)."""
    count = len(skeleton.parents)
    return rows[..., : 10 * count].reshape(*rows.shape[:-1], count, 10)


def _subtract(skeleton: Skeleton, reference: Floats, poses: Floats, curves: Floats) -> None:
    base, morphs = _bones(skeleton, reference), 10 * len(skeleton.parents)
    _bones(skeleton, poses)[..., :3] -= base[:, :3]
    poses[:, morphs:] -= reference[morphs:]
    collapsed = np.abs(base[:, 7:]) < 1e-12
    # These two are linear, so they apply to a spline's terms as they do to its keys.
    for bones, neutral in ((_bones(skeleton, poses), 1), (_bones(skeleton, curves), 0)):
        bones[..., 3:7] = quat_multiply(unit_rotations(base[:, 3:7]) * _CONJUGATE, bones[..., 3:7])
        bones[..., 7:] = np.where(collapsed, neutral, bones[..., 7:] / np.where(collapsed, 1, base[:, 7:]))


def _in_model_space(skeleton: Skeleton, bones: Floats, bone: int) -> tuple[Floats, Floats]:
    """A bone's matrix and rotation in model space at each key. For bone -1 they are the identity."""
    matrix: Floats = np.tile(np.eye(4), (len(bones), 1, 1))
    rotation: Floats = np.tile(IDENTITY, (len(bones), 1))
    while bone >= 0:
        local, turn = bones[:, bone], unit_rotations(bones[:, bone, 3:7])
        matrix = compose(local[:, :3], turn, local[:, 7:]) @ matrix
        # A mirror reverses the turns under it, about the axes that it leaves alone.
        signs = np.where(local[:, 7:] < 0, -1, 1)
        rotation[:, :3] *= signs * signs.prod(axis=1, keepdims=True)
        rotation, bone = quat_multiply(turn, rotation), skeleton.parents[bone]
    return matrix, rotation


def _topmost_moving(skeleton: Skeleton, bones: Floats, or_turning: bool) -> int:
    """The moving bone that carries the most others: the hips, say, and not a prop or an IK target."""
    carried = np.ones(len(skeleton.parents))
    for bone, parent in reversed(list(enumerate(skeleton.parents))):
        if parent >= 0:
            carried[parent] += carried[bone]
    changes = np.ptp(bones[..., : 7 if or_turning else 3], axis=0).max(axis=1)
    carried *= changes > _STILL
    # A root may only bob, above hips that do the travelling.
    trunk = np.argsort(-carried, kind="stable")[:_MOST_ROOTS]
    trunk = trunk[carried[trunk] >= carried.max() / 2]
    ends = np.array([_in_model_space(skeleton, bones[[0, -1]], bone)[0][:, ::2, 3] for bone in trunk])
    gone = np.linalg.norm(ends[:, 1] - ends[:, 0], axis=1)
    return int(trunk[0 if or_turning or gone.max() < _STILL else np.argmax(gone > gone.max() / 10)])


def _about_up(angles: Floats) -> Floats:
    return quat_from_turn(angles[:, None] * UP)


def _smoothed(times: Floats, values: Floats) -> Floats:
    """The mean of the values near each time. Near either end the window narrows, so that the ends stay."""
    reach = np.minimum(np.minimum(times - times[0], times[-1] - times), _SWAY_SECONDS / 2)
    return np.asarray(np.interp(times + np.outer(np.linspace(-1, 1, 15), reach), times, values).mean(axis=0))


def _take_out_travel(
    skeleton: Skeleton, how: Extraction, times: Floats, poses: Floats, curves: Floats
) -> Floats:
    """Leaves the root over its place at rest, and returns each key's x, z and yaw since the first."""
    bones = _bones(skeleton, poses).astype(float)
    root = _topmost_moving(skeleton, bones, how.yaw) if how.bone is None else how.bone
    matrix, rotation = _in_model_space(skeleton, bones, root)
    position = matrix[:, :3, 3]
    home = _in_model_space(skeleton, _bones(skeleton, rest_row(skeleton)[None]), root)[0][0, :3, 3]
    if not how.reported and abs(home[1]) < 0.25 * position[:, 1].min():
        home = home * UP  # it lies down at rest, so its hips are not over its feet

    yaw: Floats = np.zeros(len(times))
    if how.yaw:
        turned = quat_multiply(rotation, rotation[0] * _CONJUGATE)
        # Upside down, as in a somersault, there is no heading; the keys either side give it.
        upright = np.hypot(turned[:, 1], turned[:, 3]) > 0.5
        twist = np.unwrap(2 * np.arctan2(turned[upright, 1], turned[upright, 3]))
        yaw = np.interp(np.arange(len(times)), np.flatnonzero(upright), twist)
    if how.smooth:
        yaw = _smoothed(times, yaw)
    ground = (position - rotate(_about_up(yaw), home)) * GROUND
    if how.smooth:
        ground = np.column_stack([_smoothed(times, column) for column in ground.T])
    if how.keep_sway:
        along = (times - times[0]) / max(float(times[-1] - times[0]), 1e-30)
        yaw, ground = along * yaw[-1], ground[0] + along[:, None] * (ground[-1] - ground[0])

    back = _about_up(-yaw)
    parent, _ = _in_model_space(skeleton, bones, skeleton.parents[root])
    wanted = rotate(back, position - ground) - parent[:, :3, 3]
    local = _bones(skeleton, poses)[:, root]
    local[:, :3] = (np.linalg.pinv(parent[:, :3, :3]) @ wanted[..., None])[..., 0]
    _bones(skeleton, curves)[..., root, : 7 if how.yaw else 3] = 0
    if how.yaw:
        # The up axis as the parent sees it, reversed if the parent is mirrored.
        frame = parent[:, :3, :3]
        axis = np.linalg.pinv(frame) @ UP * np.sign(np.linalg.det(frame))[:, None]
        axis /= np.maximum(np.linalg.norm(axis, axis=1, keepdims=True), 1e-30)
        turns = quat_multiply(quat_from_turn(-yaw[:, None] * axis), unit_rotations(bones[:, root, 3:7]))
        local[:, 3:7] = on_short_arcs(turns)
    return np.column_stack([(ground - ground[0])[:, ::2], yaw])
