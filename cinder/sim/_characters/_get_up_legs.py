"""Makes a clip in which any creature with jointed legs stands up from its belly, with its feet in place."""

import math

import numpy as np

from cinder._maths import GROUND, UP, Floats, quat_from_turn, quat_matrix, swing, unit
from cinder.anim import Clip
from cinder.anim._internal import Anatomy, bake_clip, find_legs, local_poses

_SECONDS, _KEYS, _ROUNDS = 1.5, 31, 12
# As phases: it lies on its belly while it rolls over, and then its front rises a little before its rear.
_FRONT, _REAR = (0.4, 0.82), (0.52, 0.97)
_DEEPEST, _OF_ITS_CLEARANCE = 0.62, 0.9  # the former as a share of the height of its hips


def supporting_legs(anatomy: Anatomy) -> list[list[int]]:
    """The bones of each leg that has a knee, from its top to its lowest joint."""
    tree, heights = anatomy.tree, anatomy.joints[:, 1]
    legs = [
        tree.path(tree.parents[leg.bones[0]], min(leg.bones, key=heights.__getitem__))
        for leg in find_legs(anatomy)
    ]
    return [leg for leg in legs if len(leg) > 2]


def standing_up(anatomy: Anatomy, ahead: Floats) -> Clip:
    """`ahead` is the way that it faces, in the model's space."""
    legs, ahead, joints = supporting_legs(anatomy), unit(ahead), anatomy.joints
    tops = joints[[leg[0] for leg in legs]]
    belly = anatomy.points[
        ~np.isin(anatomy.carriers, [b for leg in legs for b in anatomy.tree.subtree(leg[0])])
    ]
    along = tops @ ahead
    under = belly[np.abs(belly @ ahead - along.mean()) < max(np.ptp(along) / 2, 0.1 * anatomy.size)]
    clearance = under[:, 1].min() - anatomy.floor if len(under) else math.inf
    depth = min(_DEEPEST * (tops[:, 1].min() - anatomy.floor), _OF_ITS_CLEARANCE * clearance)

    times, poses = np.linspace(0, _SECONDS, _KEYS), []
    chains = [joints[leg] for leg in legs]
    # From standing down, so that each joint folds the way that it is bent already.
    for phase in times[::-1] / _SECONDS:
        front, rear = (depth * (1 - _eased(phase, *span)) for span in (_FRONT, _REAR))
        pitch = math.atan2(rear - front, max(np.ptp(along), 0.6 * anatomy.size))
        body = _about(quat_matrix(quat_from_turn(np.cross(ahead, UP) * pitch)), tops.mean(axis=0))
        body[1, 3] -= (front + rear) / 2
        bones = body @ anatomy.bones
        for index, leg in enumerate(legs):
            chain = chains[index] = _reaching(chains[index], bones[leg[0], :3, 3], joints[leg], ahead)
            turns = swing(np.diff(joints[leg], axis=0), np.diff(chain, axis=0))
            for bone, place, turn in zip(leg, chain, (*turns, np.eye(3)), strict=True):
                move, below = _about(turn, joints[bone]), anatomy.tree.subtree(bone)
                move[:3, 3] += place - joints[bone]
                bones[below] = move @ anatomy.bones[below]
        poses.append(bones)
    skeleton = anatomy.rig.skeleton
    return bake_clip(skeleton, "standing up", times, local_poses(skeleton, np.array(poses[::-1])))


def _eased(phase: float, start: float, end: float) -> float:
    t = min(max((phase - start) / (end - start), 0), 1)
    return t * t * (3 - 2 * t)


def _about(turn: Floats, pivot: Floats) -> Floats:
    move = np.eye(4)
    move[:3, :3], move[:3, 3] = turn, pivot - turn @ pivot
    return move


def _reaching(chain: Floats, top: Floats, standing: Floats, ahead: Floats) -> Floats:
    """A leg's joints with its top moved and its foot where it stands, by FABRIK."""
    lengths, foot = np.linalg.norm(np.diff(standing, axis=0), axis=1), standing[-1]
    if np.allclose(top, chain[0]):
        return chain
    points = chain.copy()
    if np.linalg.norm(foot - chain[0]) > 0.995 * lengths.sum():  # a straight leg has no way of its own
        points[-2] += ahead * GROUND * 0.05 * lengths.sum()
    for _ in range(_ROUNDS):
        points[-1] = foot
        for joint in reversed(range(len(lengths))):
            points[joint] = points[joint + 1] + _sized(points[joint] - points[joint + 1], lengths[joint])
            points[joint, 1] = max(points[joint, 1], foot[1])
        points[0] = top
        for joint, length in enumerate(lengths):
            points[joint + 1] = points[joint] + _sized(points[joint + 1] - points[joint], length)
    return points


def _sized(span: Floats, length: float) -> Floats:
    return span * (length / max(math.hypot(*span.tolist()), 1e-30))
