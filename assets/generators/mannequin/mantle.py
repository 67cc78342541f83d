"""Climbing onto a ledge.

It is posed in the ledge's space, whose origin is on the edge, and the capsule's path is then taken away. A
lower ledge starts the clip part-way through, so no foot is ever below the capsule's.
"""

from dataclasses import replace

import numpy as np

from .actions import idle
from .arms import hand_facing, reach
from .keyframes import Keyframes, key, mixed, moved, trunk
from .legs import Foot, planted_foot
from .maths import Floats, Spline, smoothstep, vector
from .pose import Arm, Pose
from .skeleton import SIDES, WALL_Z

_REACH = 1.9
_AT_THE_TOP = 0.7


def _capsule(phase: float) -> Floats:
    """Where a climbing move has the capsule's feet."""
    phases = (0.0, _AT_THE_TOP, 1.0)
    up, ahead = (
        np.interp(phase, phases, (-_REACH, 0, 0)),
        np.interp(phase, phases, (-WALL_Z, -WALL_Z, WALL_Z)),
    )
    return vector(0.0, float(up), float(ahead))


def _foot(x: float, y: float, z: float, pitch: float, knee_out: float = 0.0) -> Foot:
    return Foot(vector(x, y, z), pitch, 10.0, 0.0, knee_out)


_STANDING = moved(idle(0.0), _capsule(1.0))
_ON_THE_EDGE = replace(planted_foot(0.2, 0.07, 0.0, 16.0), leg_turn=40.0)
_PRESSING = Arm(55, 20, 20)
_FREE = Arm(30, 46, 44, 10)

# The arms here are what each hand does once it has let go.
_BODY = Keyframes({
    0.0: key(
        trunk((0, -0.88, -0.29), (2, 0, 0), (4, 0, 0), (-24, 0, 0)),
        (_PRESSING, _FREE),
        (_foot(0.12, -1.72, -0.36, 38), _foot(0.13, -1.58, -0.27, 20)),
    ),
    0.1: key(
        trunk((0, -0.68, -0.35), (4, 0, 0), (6, 0, 0), (-18, 0, 0)),
        (_PRESSING, _FREE),
        (_foot(0.12, -1.46, -0.34, 30), _foot(0.15, -1.27, -0.2, -20, 30)),
    ),
    0.2: key(
        trunk((0, -0.39, -0.36), (12, 0, 0), (20, 0, 0), (0, 0, 0)),
        (_PRESSING, _FREE),
        (_foot(0.13, -1.06, -0.3, 15, 20), _foot(0.15, -1.2, -0.2, 10, 30)),
    ),
    0.3: key(
        trunk((0, -0.09, -0.31), (26, 0, 0), (42, 0, 0), (16, 0, 0)),
        (_PRESSING, _FREE),
        (_foot(0.13, -0.84, -0.21, 10, 20), _foot(0.16, -0.78, -0.42, 45, 20)),
    ),
    0.4: key(
        trunk((0.02, 0.17, -0.3), (36, 0, -5), (58, 0, 0), (26, 0, 0)),
        (_PRESSING, _FREE),
        (_foot(0.12, -0.64, -0.24, 35), _foot(0.26, -0.22, -0.42, 55, 60)),
    ),
    0.47: key(
        trunk((0.04, 0.31, -0.29), (42, 4, -10), (68, -8, -4), (30, 0, 0)),
        (_PRESSING, _FREE),
        (_foot(0.1, -0.46, -0.33, 45), _foot(0.29, 0.12, -0.18, 25, 70)),
    ),
    0.54: key(
        trunk((0.03, 0.42, -0.26), (40, 4, -8), (66, -14, -8), (28, 0, 0)),
        (_PRESSING, _FREE),
        (_foot(0.1, -0.26, -0.42, 55), _ON_THE_EDGE),
    ),
    0.7: key(
        trunk((-0.04, 0.68, -0.09), (28, 0, -2), (42, -6, 0), (16, 0, 0)),
        (Arm(8, 24, 42), Arm(24, 32, 56)),
        (_foot(0.12, 0.22, -0.3, 55), _ON_THE_EDGE),
    ),
    0.79: key(
        trunk((-0.04, 0.82, 0.05), (17, -2, 0), (26, 0, 0), (10, 0, 0)),
        (Arm(-10, 18, 40), Arm(20, 22, 52)),
        (_foot(0.13, 0.2, 0.1, 15), _ON_THE_EDGE),
    ),
    0.87: key(
        trunk((-0.01, 0.91, 0.18), (9, -3, 0), (14, 2, 0), (6, 0, 0)),
        (Arm(-10, 14, 30), Arm(10, 16, 38)),
        (_STANDING.feet[0], replace(planted_foot(0.2, 0.07, 16.0, 16.0), leg_turn=20.0)),
    ),
    0.94: key(
        trunk((0.01, 0.955, 0.27), (4, -2, 0), (6, 1, 0), (4, 0, 0)),
        (Arm(-6, 12, 22), Arm(2, 13, 26)),
        (_STANDING.feet[0], _foot(0.16, 0.135, 0.2, 12)),
    ),
    1.0: _STANDING,
})  # fmt: skip

_WRIST = vector(0.25, 0.03, -0.012)
# The fingers are curled, so the hand tilts up to rest on their tips and its heel.
_HAND = hand_facing(vector(-0.12, 0.36, 1.0), vector(0, -1, 0))
# Phase, the way that the elbow points, and the shrug. The elbows go from below the hands to behind them.
_ELBOW = Spline([
    (0.0, 0.6, -0.3, -0.8, 16.0),
    (0.1, 0.7, -0.6, -0.6, 6.0),
    (0.2, 0.7, -0.1, -0.8, 2.0),
    (0.3, 0.5, 0.3, -0.9, 4.0),
    (0.4, 0.4, 0.0, -1.0, -6.0),
])  # fmt: skip
# The right hand makes way for the right foot.
_LETS_GO = {"Left": 0.53, "Right": 0.43}


def _arm(phase: float, side: str, free: Arm) -> Arm:
    held = min(phase, _LETS_GO[side])
    elbow = _ELBOW(held)
    holding = reach(_BODY(held).trunk, side, _WRIST, elbow[:3], _HAND, shrug=float(elbow[3]))
    return mixed(holding, free, float(smoothstep(0.0, 0.13, phase - held)))


def mantle(phase: float) -> Pose:
    pose = _BODY(phase)
    left, right = (_arm(phase, side, arm) for side, arm in zip(SIDES, pose.arms, strict=True))
    return moved(replace(pose, arms=(left, right)), -_capsule(phase))
