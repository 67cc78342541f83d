"""Finds a pose in which a rig stands as it does in its clips, with its feet side by side if it can."""

from collections import Counter

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from cinder._maths import Floats, rotations_of
from cinder.anim._baking import sample_clip
from cinder.anim._rig import Rig
from cinder.anim._rigging._bind_pose import bind_pose, quarter_turns
from cinder.anim._spaces import model_space

_MOST_CLIPS_SEEN, _POSES_A_CLIP, _FEWEST_POSES = 12, 8, 48
_TRAVEL = 0.15  # of its size


class Standing(Struct, frozen=True, eq=False):
    """The pose in which a rig stands, and a sample of the poses in its clips."""

    bones: Floats
    """(bones, 4, 4), in model space."""
    roots: Floats
    """A pose in which the bones above its body are as its clips have them."""
    seen: Floats
    """(poses, bones, 4, 4): a spread of the poses in its clips."""
    clip_yaw: float = 0
    """How far its clips are turned about +Y from `bones`, in radians. It is nearly always zero."""


def find_standing(rig: Rig, body: NDArray[np.bool_], trunk: int) -> Standing:
    """Finds how a rig stands. `body` marks the bones that count, and `trunk` carries nearly all of them."""
    skeleton = rig.skeleton
    bound = model_space(skeleton.parents, bind_pose(skeleton))
    clips = [clip for clip in rig.clips if clip.end > clip.start] or list(rig.clips)
    if not clips:
        return Standing(bound, bound, bound[None][:0])
    clips = [
        clips[int(index)] for index in np.unique(np.linspace(0, len(clips) - 1, _MOST_CLIPS_SEEN).round())
    ]
    count = max(_POSES_A_CLIP, _FEWEST_POSES // len(clips))
    poses = [sample_clip(skeleton, clip, np.linspace(clip.start, clip.end, count))[0] for clip in clips]
    by_clip = model_space(skeleton.parents, np.array(poses))
    seen = by_clip.reshape(-1, *bound.shape)
    bones = _aligned_with_clips(bound, seen, body, trunk, len(clips))

    # A capture heads wherever its actor went, so only clips that stay in place say which way is ahead.
    size = np.ptp(bones[body, :3, 3], axis=0).max()
    stays = np.ptp(by_clip[:, :, trunk, ::2, 3], axis=1).max(axis=1) < _TRAVEL * size
    staying = by_clip[stays, :, trunk].reshape(-1, 4, 4)
    change, share = _usual_turn(bones[trunk], staying)
    # A fighter stands half side-on, and still faces ahead.
    lefts = rotations_of(staying) @ rotations_of(bones[trunk]).T @ change[0]
    is_turned = share > 0.9 and change[1, 1] == 1 and np.median(lefts[:, 0]) > 0.95
    yaw = float(np.arctan2(change[0, 2], change[2, 2])) if is_turned else 0.0
    return Standing(bones, bound if bones is bound and not yaw else seen[0], seen, yaw)


def _usual_turn(bone: Floats, seen: Floats) -> tuple[Floats, float]:
    """The commonest rotation from `bone` to those `seen`, in quarter turns, and the share that have it."""
    changes = [quarter_turns(each) for each in rotations_of(seen) @ rotations_of(bone).T]
    counts = Counter(each.tobytes() for each in changes).most_common(1)
    return (np.frombuffer(counts[0][0]).reshape(3, 3), counts[0][1] / len(seen)) if counts else (np.eye(3), 0)


def _aligned_with_clips(
    bound: Floats, seen: Floats, body: NDArray[np.bool_], trunk: int, clips: int
) -> Floats:
    """The bind pose, scaled and turned to agree with the clips.

    Some rigs have their right size, or stand up, only in their clips.
    """
    heights = np.ptp(seen[:, body, 1, 3], axis=1)
    tall = seen[np.argsort(heights)[3 * len(seen) // 4]]
    there = tall[body, 1, 3]
    volumes = np.abs(np.linalg.det([np.asarray(tall[trunk]), bound[trunk]]))
    size = float(np.cbrt(volumes[0] / volumes[1])) if volumes.min() > 1e-30 else 1.0
    size = 1.0 if 0.7 < size < 1.4 else size

    def agrees(turn: Floats, there: Floats = there) -> bool:
        up = size * bound[body, :3, 3] @ turn[1]
        is_as_tall = np.ptp(up) >= 0.7 * np.ptp(there)
        return bool(is_as_tall and np.cov(up, there, bias=True)[0, 1] >= 0.5 * up.std() * there.std())

    turn: Floats = np.eye(3)
    # A squat creature is at its tallest as it rears or dies, so a fair share of its poses is proof enough.
    if not agrees(turn) and np.mean([agrees(turn, pose[body, 1, 3]) for pose in seen]) < 0.3:
        usual, share = _usual_turn(bound[trunk], seen[:, trunk])
        # A clip or two that lie lower than it does are of swimming or dying, and prove nothing.
        is_lower = np.ptp(there) < 0.8 * size * np.ptp(bound[body, 1, 3])
        if not is_lower or (clips > 2 and share > 0.8):
            turn = next(
                (each for each in (usual, _usual_turn(bound[trunk], tall[None, trunk])[0]) if agrees(each)),
                turn,
            )
            if not (is_lower or agrees(turn)):
                return np.asarray(tall)
    if size == 1 and turn[1, 1] == 1:
        return bound
    onto = np.eye(4)
    onto[:3, :3] = size * turn
    onto[:3, 3] = tall[trunk, :3, 3] - onto[:3, :3] @ bound[trunk, :3, 3]
    onto[1, 3] = there.min() - (bound[body, :3, 3] @ onto[1, :3]).min()
    return np.asarray(onto @ bound)
