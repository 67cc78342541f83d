"""The clips that do not travel: standing, crouching, jumping, falling, landing and waving."""

from dataclasses import replace

import numpy as np

from .legs import LegAngles, above_floor, free_foot, planted_foot
from .maths import Spline, smoothstep, vector, wave
from .pose import Arm, Pose, Trunk


def idle(phase: float) -> Pose:
    phase %= 1.0
    breath = 0.5 - 0.5 * wave(phase)
    shift, drift = wave(phase, 0.25), wave(phase, 0.36)
    trunk = Trunk(
        position=vector(0.013 * shift, 0.9725 + 0.001 * breath, 0.012 + 0.003 * wave(phase, 0.1)),
        pelvis=vector(1.0, -2.0 + 1.0 * shift, 1.2 * shift),
        chest=vector(1.5 - 1.6 * breath, 0.5 - 1.0 * drift, -0.9 * drift),
        head=vector(2.0 - 0.8 * wave(phase, 0.6), 1.5 * wave(phase, 0.45), 0.3 * drift),
    )
    sway = wave(phase, 0.62)
    arms = (
        Arm(-2.0 + sway, 11.0 + 0.8 * drift, 17.0 + 1.5 * sway, 14.0, shrug=1.6 * breath - 1.0),
        Arm(-3.0 + 0.6 * sway, 11.0 - 0.8 * drift, 20.0 + 1.5 * sway, 14.0, shrug=1.6 * breath - 1.0),
    )
    feet = (planted_foot(0.13, 0.02, 0.0, 8.0), planted_foot(0.13, -0.025, 0.0, 12.0))
    return Pose(trunk, arms, feet, breath)


def crouch_idle(phase: float) -> Pose:
    phase %= 1.0
    breath = 0.5 - 0.5 * wave(phase)
    shift = wave(phase, 0.25)
    trunk = Trunk(
        position=vector(0.008 * shift, 0.515 + 0.005 * breath, -0.18),
        pelvis=vector(28.0, -7.0, 0.6 * shift),
        chest=vector(52.0 - 1.5 * breath, -2.0 + shift, 0.0),
        head=vector(12.0, 2.5 * wave(phase, 0.4), 0.0),
    )
    sway = 1.5 * wave(phase, 0.6)
    arms = (Arm(50.0 + sway, 32.0, 74.0 + sway, 14.0), Arm(42.0 + sway, 27.0, 78.0 + sway, 12.0))
    feet = (planted_foot(0.15, 0.06, 0.0, 12.0), planted_foot(0.13, -0.25, 38.0, 16.0))
    return Pose(trunk, arms, feet, breath)


# An airborne pose is one row of numbers, so that a spline can run through several. The groups are the
# trunk (pelvis, chest and head pitch, chest yaw), then the left and right Arm, then each leg's LegAngles.
# fmt: off
_TAKE_OFF = (3, 6,  0, 0,    8, 14, 40,  8,   18, 14, 50,   8,   10, 15, 8,  14, 0.03,    0,  9, 12, 22, 0.03)
_RISING =   (4, 5, -5, 7,  -28, 24, 58,  4,   54, 18, 84,   6,   54, 82, 20,  0, 0.02,  -10, 28, 36,  0, 0.02)
_TUCKED =   (4, 12, 2, 8,  -26, 42, 60, -4,   44, 34, 78,  -4,   70, 102, 14, 0, 0.03,    2, 72, 28,  0, 0.03)
_AIRBORNE = (4, 11, 5, 5,  -12, 54, 54, -14,  26, 48, 62, -16,   58, 84, 14,  0, 0.04,    6, 68, 24,  0, 0.04)
_FALLING =  (4, 9, 10, 2,    0, 66, 46, -28,  14, 62, 50, -28,   42, 58, 14,  0, 0.06,   16, 64, 20,  0, 0.06)
# The limbs circle about the line between the last two poses, so the fall never stops to turn round.
_PADDLE =   (0, 1,  0, 1,    9, -4,  4,  4,   -9, -4,  4,   4,    2, -9,  4,  0, 0,       1, 10, -4,  0, 0)
# fmt: on

_JUMP = Spline(
    [(0.0, *_TAKE_OFF), (0.33, *_RISING), (0.68, *_TUCKED), (1.0, *_AIRBORNE)],
    (4.0 * np.subtract(_RISING, _TAKE_OFF), np.zeros(len(_AIRBORNE))),
)


def _airborne(row: list[float]) -> Pose:
    pelvis, chest, head, twist = row[:4]
    trunk = Trunk(
        vector(0.0, 0.98, 0.0),
        vector(pelvis, -0.6 * twist, 0.0),
        vector(chest, twist, 0.0),
        vector(head, 0, 0),
    )
    left = free_foot(trunk.hip_joint("Left"), LegAngles(*row[12:17]), 7.0)
    right = free_foot(trunk.hip_joint("Right"), LegAngles(*row[17:]), 7.0)
    arms = (Arm(*row[4:8]), Arm(*row[8:12]))
    return Pose(trunk, arms, (above_floor(left, 0.0), above_floor(right, 0.0)))


def jump(phase: float) -> Pose:
    return _airborne(_JUMP(phase).tolist())


def fall(phase: float) -> Pose:
    phase %= 1.0
    opened = (0.5 - 0.5 * wave(phase)) * np.subtract(_FALLING, _AIRBORNE)
    return _airborne(np.add(_AIRBORNE, opened + wave(phase, 0.25) * np.array(_PADDLE)).tolist())


# Phase, then how much of the squat, of the chest's fold and of the arms' fling applies.
# The chest and arms bottom out after the hips, as their own weight carries them on.
_LAND = Spline(
    [
        (0.0, 0.2, 0.25, 1.0),
        (0.26, 1.0, 0.85, 0.7),
        (0.42, 0.85, 1.0, 0.5),
        (0.72, 0.2, 0.4, 0.15),
        (1.0, 0, 0, 0),
    ],
    (vector(6.0, 3.0, 0.0), vector(0.0, 0.0, 0.0)),
)


def land(phase: float) -> Pose:
    squat, fold, fling = _LAND(phase).tolist()
    rest = idle(0.0)
    trunk = Trunk(
        rest.trunk.position + squat * vector(0.0, -0.19, -0.08),
        rest.trunk.pelvis + vector(18.0 * squat, 0.0, 0.0),
        rest.trunk.chest + vector(27.0 * fold, 0.0, 0.0),
        rest.trunk.head + vector(12.0 * fold, 0.0, 0.0),
    )
    left, right = (
        arm._replace(
            swing=arm.swing + 32.0 * fold,
            spread=arm.spread + 28.0 * fling,
            elbow=arm.elbow + 20.0 * fling + 20.0 * fold,
        )
        for arm in rest.arms
    )
    return replace(rest, trunk=trunk, arms=(left, right))


def wave_hello(phase: float) -> Pose:
    """The right hand goes up, waves three times and comes down."""
    rest = idle(0.0)
    raised = float(smoothstep(0.0, 0.2, phase) * smoothstep(1.0, 0.78, phase))
    swing = wave(4.5 * phase, 0.1)
    waving = Arm(
        52.0, 52.0 - 4.0 * swing, 102.0 + 14.0 * swing, -42.0 + 16.0 * swing, 12.0 * wave(4.5 * phase, 0.25)
    )
    right = Arm(*np.add(rest.arms[1], raised * np.subtract(waving, rest.arms[1])).tolist())
    trunk = replace(
        rest.trunk,
        chest=rest.trunk.chest + raised * vector(-1.0, -3.0, -4.0),
        head=rest.trunk.head + raised * vector(-4.0, 0.0, 3.0),
    )
    return replace(rest, trunk=trunk, arms=(rest.arms[0], right))
