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
from .maths import Floats, Spline, rotation, smoothstep, vector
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
_FREE = Arm(80, 68, 40, 10)

# The arms here are what each hand does once it has let go.
_BODY = Keyframes({
    0.0: key(
        trunk((0, -0.83, -0.33), (6, 0, 0), (8, 0, 0), (-24, 0, 0)),
        (_PRESSING, _FREE),
        (_foot(0.12, -1.66, -0.38, 36), _foot(0.15, -1.59, -0.29, 20, 40)),
    ),
    0.1: key(
        trunk((0, -0.64, -0.41), (12, 0, 0), (14, 0, 0), (-18, 0, 0)),
        (_PRESSING, _FREE),
        (_foot(0.12, -1.42, -0.36, 30), _foot(0.17, -1.29, -0.222, -20, 70)),
    ),
    0.2: key(
        trunk((0, -0.39, -0.39), (16, 0, 0), (24, 0, 0), (0, 0, 0)),
        (_PRESSING, _FREE),
        (_foot(0.13, -1.06, -0.3, 15, 20), _foot(0.17, -1.19, -0.225, 10, 40)),
    ),
    0.3: key(
        trunk((0, -0.09, -0.33), (26, 0, 0), (42, 0, 0), (16, 0, 0)),
        (_PRESSING, _FREE),
        (_foot(0.13, -0.85, -0.225, 10, 20), _foot(0.16, -0.78, -0.42, 45, 20)),
    ),
    0.4: key(
        trunk((0.02, 0.19, -0.33), (36, 0, -5), (58, 0, 0), (26, 0, 0)),
        (_PRESSING, _FREE),
        (_foot(0.12, -0.6, -0.28, 35), _foot(0.19, -0.25, -0.48, 55, 20)),
    ),
    0.48: key(
        trunk((0.04, 0.37, -0.31), (42, 4, -10), (68, -8, -4), (30, 0, 0)),
        (_PRESSING, _FREE),
        (_foot(0.1, -0.37, -0.36, 45), _foot(0.25, 0.12, -0.25, 16, 45)),
    ),
    0.56: key(
        trunk((0.03, 0.46, -0.26), (40, 4, -8), (66, -14, -8), (28, 0, 0)),
        (_PRESSING, _FREE),
        (_foot(0.1, -0.155, -0.44, 55), _ON_THE_EDGE),
    ),
    0.7: key(
        trunk((-0.04, 0.68, -0.09), (28, 0, -2), (42, -6, 0), (16, 0, 0)),
        (Arm(8, 24, 42), Arm(34, 42, 52)),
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
        (_STANDING.feet[0], _foot(0.19, 0.16, 0.08, 22, 20)),
    ),
    0.94: key(
        trunk((0.01, 0.955, 0.27), (4, -2, 0), (6, 1, 0), (4, 0, 0)),
        (Arm(-6, 12, 22), Arm(2, 13, 26)),
        (_STANDING.feet[0], _foot(0.16, 0.135, 0.2, 12)),
    ),
    1.0: _STANDING,
})  # fmt: skip

_WRIST = vector(0.27, 0.034, -0.012)
_FINGERTIPS = vector(0.25, 0.01, 0.145)
# The fingers are curled, so the hand tilts up to rest on their tips and its heel.
_HAND = hand_facing(vector(-0.12, 0.3, 1.0), vector(0, -1, 0))
# Phase, the way that the elbow points, and the shrug. The elbows go from below the hands to behind them.
_ELBOW = Spline([
    (0.0, 0.6, -0.3, -0.8, 16.0),
    (0.1, 0.7, -0.6, -0.6, 6.0),
    (0.2, 0.7, -0.1, -0.8, 2.0),
    (0.3, 0.5, 0.3, -0.9, 4.0),
    (0.4, 0.4, 0.0, -1.0, -6.0),
])  # fmt: skip
# The right hand makes way for the right foot.
_LETS_GO = {"Left": 0.54, "Right": 0.385}


def _arm(phase: float, side: str, free: Arm) -> Arm:
    held = min(phase, _LETS_GO[side])
    elbow = _ELBOW(held)
    # As the shoulder passes over it, the hand rolls up onto its fingertips.
    roll = rotation(42.0 * float(smoothstep(0.4, 0.56, held)))
    wrist = _FINGERTIPS + roll @ (_WRIST - _FINGERTIPS)
    holding = reach(_BODY(held).trunk, side, wrist, elbow[:3], roll @ _HAND, shrug=float(elbow[3]))
    return mixed(holding, free, float(smoothstep(0.0, 0.11, phase - held)))


def mantle(phase: float) -> Pose:
    pose = _BODY(phase)
    left, right = (_arm(phase, side, arm) for side, arm in zip(SIDES, pose.arms, strict=True))
    return moved(replace(pose, arms=(left, right)), -_capsule(phase))
