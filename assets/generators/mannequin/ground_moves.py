"""The moves made on the ground: a dash, a slide, a ground pound's landing and a stagger."""

from dataclasses import replace

from .actions import crouch_idle, idle
from .air_moves import PLUNGING
from .arms import reach
from .keyframes import Keyframes, key, trunk
from .legs import Foot, LegAngles, above_floor, planted_foot
from .maths import vector
from .pose import Arm, Pose

_STANDING = idle(0.0)
_LEFT_FOOT, _RIGHT_FOOT = _STANDING.feet


class _OnFloor(Keyframes):
    """Keyframes whose feet do not dip into the floor as they roll from one key to the next."""

    def __call__(self, phase: float) -> Pose:
        pose = super().__call__(phase)
        return replace(pose, feet=(above_floor(pose.feet[0], 0.0), above_floor(pose.feet[1], 0.0)))


# One long, low bound. Its feet are clear of the floor, so that it serves in the air too.
dash = _OnFloor({
    0.0: key(
        trunk((0, 0.86, 0), (20, 0, 0), (30, 0, 0), (8, 0, 0)),
        (Arm(-10, 18, 70), Arm(10, 18, 80)),
        (LegAngles(48, 84, 0, 0, 0.02), LegAngles(-4, 50, 0, 20, 0.02)),
    ),
    0.27: key(
        trunk((0, 0.8, 0.02), (38, -6, 0), (52, 6, 0), (14, 0, 0)),
        (Arm(-34, 22, 18), Arm(-26, 22, 22)),
        (LegAngles(66, 112, 14, 0, 0.02), LegAngles(-40, 16, 34, 0, 0.02)),
    ),
    0.68: key(
        trunk((0, 0.82, 0.02), (36, -6, 0), (48, 6, 0), (12, 0, 0)),
        (Arm(-40, 26, 14), Arm(-32, 26, 18)),
        (LegAngles(66, 100, 8, 0, 0.02), LegAngles(-38, 28, 36, 0, 0.02)),
    ),
    1.0: key(
        trunk((0, 0.89, 0), (18, -6, 0), (24, 8, 0), (6, 0, 0)),
        (Arm(-36, 18, 60), Arm(10, 18, 76)),
        (LegAngles(48, 52, -2, 0, 0.0), LegAngles(-18, 62, 22, 0, 0.0)),
    ),
})  # fmt: skip


def _sliding(height: float, lean: float) -> Pose:
    """On the right hip with the left leg ahead, the right folded, and the right hand skimming the floor."""
    body = trunk((0, height, -0.12), (-lean - 12, -14, 8), (-lean, -20, 2), (2, 0, 0))
    trailing = reach(body, "Right", vector(0.46, 0.15, -0.56), vector(0.4, 0, -1))._replace(
        flex=-40.0, twist=30.0
    )
    folded = Foot(vector(0.06, 0.11, 0.2), 0.0, 0.0, 0.0, swivel=62.0)
    return key(body, (Arm(30, 44, 52, 15), trailing), (planted_foot(0.12, 0.77, -42.0, 6.0), folded))


# It hops in, leaning well back. A fade from a run to a pose on the floor would swing the legs through it.
slide = _OnFloor({
    0.0: key(
        trunk((0, 0.62, -0.06), (-56, -8, 2), (-54, -10, 0), (-22, 0, 0)),
        (Arm(10, 34, 60), Arm(-40, 44, 40, flex=-20)),
        (LegAngles(82, 92, 10, 0, 0.03), LegAngles(66, 128, 20, 0, 0.05)),
    ),
    0.09: key(
        trunk((0, 0.57, -0.08), (-56, -10, 4), (-50, -14, 0), (-14, 0, 0)),
        (Arm(16, 38, 56), Arm(-44, 46, 36, flex=-25)),
        (LegAngles(86, 70, 10, 0, 0.03), LegAngles(84, 124, 20, 0, 0.04)),
    ),
    0.28: _sliding(0.15, 40.0),
    0.62: _sliding(0.16, 30.0),
    0.82: key(
        trunk((0, 0.36, -0.15), (2, -10, 3), (24, -10, 0), (10, 0, 0)),
        (Arm(50, 32, 62), Arm(4, 36, 46)),
        (planted_foot(0.14, 0.36, -12.0, 10.0), planted_foot(0.14, -0.06, 22.0, 24.0)),
    ),
    1.0: crouch_idle(0.0),
})  # fmt: skip


def _fist_on_floor(height: float, fold: float) -> Pose:
    body = trunk((0, height, -0.14), (fold - 30, 2, 0), (fold, 12, 10), (fold - 24, 0, 0))
    fist = reach(body, "Right", vector(0.14, 0.175, 0.3), vector(0.7, 0, -1), shrug=-6.0, twist=40.0)
    feet = planted_foot(0.25, 0.14, 0.0, 32.0), planted_foot(0.15, -0.4, 55.0, 12.0)
    return key(body, (Arm(-38, 44, 28), fist), feet)


ground_pound_land = _OnFloor({
    0.0: PLUNGING,
    0.14: _fist_on_floor(0.44, 72.0),
    0.43: _fist_on_floor(0.455, 71.0),
    0.74: key(
        trunk((0, 0.76, -0.04), (20, -2, 0), (32, 2, 2), (12, 0, 0)),
        (Arm(-10, 24, 32), Arm(26, 16, 44)),
        (planted_foot(0.18, 0.11, 0.0, 17.0), Foot(vector(0.14, 0.18, -0.18), 35.0, 12.0, 15.0)),
    ),
    1.0: _STANDING,
})  # fmt: skip

# The chest goes first, and the head and the arms are left behind. The right foot steps back to catch it.
_CATCHING_FOOT = planted_foot(0.15, -0.36, 16.0, 18.0)
stagger = _OnFloor({
    0.0: _STANDING,
    0.12: key(
        trunk((0, 0.95, -0.06), (-4, -4, 0), (-15, -8, 2), (4, 0, 0)),
        (Arm(24, 22, 34), Arm(16, 28, 40)),
        (_LEFT_FOOT, Foot(vector(0.14, 0.15, -0.14), 14.0, 14.0, 0.0)),
    ),
    0.32: key(
        trunk((-0.02, 0.9, -0.17), (-6, -10, 0), (-22, -16, 5), (-28, -8, 4)),
        (Arm(40, 36, 56, 10), Arm(12, 50, 62, 0)),
        (planted_foot(0.13, 0.02, -16.0, 8.0), _CATCHING_FOOT),
    ),
    0.62: key(
        trunk((-0.01, 0.88, -0.15), (10, -8, 0), (16, -8, 0), (14, -2, 0)),
        (Arm(28, 26, 56), Arm(10, 30, 56)),
        (_LEFT_FOOT, _CATCHING_FOOT),
    ),
    0.82: key(
        trunk((0, 0.94, -0.05), (6, -4, 0), (10, -2, 0), (11, 0, 0)),
        (Arm(10, 16, 36), Arm(2, 18, 38)),
        (_LEFT_FOOT, Foot(vector(0.14, 0.14, -0.17), 16.0, 14.0, 0.0)),
    ),
    1.0: _STANDING,
})  # fmt: skip
