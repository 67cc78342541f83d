"""The moves made in the air: a double jump, a wall slide and jump, a glide and a ground pound's plunge."""

from dataclasses import replace

import numpy as np

from .actions import fall
from .arms import hand_facing, reach
from .keyframes import Keyframes, key, trunk
from .legs import Foot, LegAngles
from .maths import Spline, rotation, vector, wave
from .pose import Arm, Clip, Pose, bake
from .skeleton import BONE_INDEX, WALL_Z

_FALLING = fall(0.0)

_TUCK = key(
    trunk((0, 0.98, -0.1), (2, 0, 0), (48, 0, 0), (72, 0, 0)),
    (Arm(48, 30, 62, 38), Arm(48, 30, 62, 38)),
    (LegAngles(108, 132, 28, 0, 0.03), LegAngles(104, 132, 28, 0, 0.03)),
)
_FLIP = Keyframes({
    0.0: key(
        trunk((0, 1.0, 0), (4, 0, 0), (6, 0, 0), (4, 0, 0)),
        (Arm(95, 42, 50), Arm(95, 42, 50)),
        (LegAngles(42, 68, 20, 0, 0.03), LegAngles(22, 68, 24, 0, 0.03)),
    ),
    0.25: _TUCK,
    0.56: _TUCK,
    0.8: key(
        trunk((0, 0.99, -0.03), (4, 0, 0), (20, 2, 0), (26, 0, 0)),
        (Arm(18, 52, 48, 5), Arm(32, 48, 52, 5)),
        (LegAngles(62, 78, 20, 0, 0.04), LegAngles(38, 76, 24, 0, 0.04)),
    ),
    1.0: _FALLING,
})  # fmt: skip
# The turn is fastest while the body is tucked.
_FLIP_TURN = Spline(
    [(0.0, 0.0), (0.2, 52.0), (0.58, 250.0), (0.8, 334.0), (1.0, 360.0)], (vector(120.0), vector(0.0))
)
_CENTRE_OF_MASS = vector(0.0, 1.1, 0.04)


def double_jump() -> Clip:
    """A tucked forward flip."""
    clip = bake("DoubleJump", _FLIP, 0.5)
    turns = _FLIP_TURN(clip.times / clip.times[-1])[0]
    offsets = clip.hips - _CENTRE_OF_MASS
    hips = _CENTRE_OF_MASS + np.array([rotation(turn) @ o for turn, o in zip(turns, offsets, strict=True)])
    # The turn is applied to the quaternions, since a matrix cannot tell a whole turn from none.
    sin, cos = np.sin(np.radians(turns) / 2.0), np.cos(np.radians(turns) / 2.0)
    rotations = clip.rotations.copy()
    x, y, z, w = clip.rotations[:, BONE_INDEX["Hips"]].T
    turned = [cos * x + sin * w, cos * y - sin * z, cos * z + sin * y, cos * w - sin * x]
    rotations[:, BONE_INDEX["Hips"]] = np.stack(turned, axis=1)
    return replace(clip, hips=hips, rotations=rotations)


# The fingers are curled, so the hand leans back to put their tips and its heel on the wall together.
_HAND_ON_WALL = hand_facing(vector(-0.1, 1.0, -0.42), vector(0, 0, 1))


def wall_slide(phase: float) -> Pose:
    """The right hand and the left foot drag on the wall ahead, and the body judders between them."""
    judder, sway = wave(3.0 * phase), wave(phase)
    body = trunk(
        (0.006 * sway, 0.98 + 0.004 * judder, -0.17),
        (2, -6, 0),
        (7 + 0.6 * judder, 12 + sway, -3),
        (20 + wave(phase, 0.2), 32, 0),
    )
    wrist = vector(0.24, 1.72 + 0.008 * wave(2.0 * phase, 0.3), WALL_Z - 0.026)
    dragging = reach(body, "Right", wrist, vector(0.6, -1, -0.3), _HAND_ON_WALL, shrug=6.0)
    balancing = Arm(-8 + 4 * wave(phase, 0.3), 52 + 3 * sway, 46, -5)
    braced = Foot(vector(0.17, 0.4 + 0.008 * wave(2.0 * phase), WALL_Z - 0.16), -52.0, 10.0, 34.0, 50.0)
    return key(body, (balancing, dragging), (braced, LegAngles(26 + 2 * sway, 88, 14, 0, 0.06)))


# The right foot drives off the wall behind, and the left knee and the right arm lead.
wall_jump = Keyframes({
    0.0: key(
        trunk((0, 0.92, 0.06), (18, 0, 0), (30, -6, 0), (6, 0, 0)),
        (Arm(20, 30, 70), Arm(-25, 30, 75)),
        (LegAngles(52, 92, 15, 0, 0.04), Foot(vector(0.12, 0.46, 0.095 - WALL_Z), 82.0, 7.0, 10.0)),
    ),
    0.26: key(
        trunk((0, 1.0, 0.05), (20, -8, 0), (18, 12, -4), (-8, 0, 0)),
        (Arm(-30, 32, 45), Arm(122, 28, 52, 5, shrug=8)),
        (LegAngles(72, 104, 22, 0, 0.03), LegAngles(-30, 12, 42, 0, 0.03)),
    ),
    0.56: key(
        trunk((0, 1.0, 0.02), (10, -7, 0), (10, 11, -3), (-4, 0, 0)),
        (Arm(-36, 42, 44, 0), Arm(108, 36, 52, 0, shrug=5)),
        (LegAngles(76, 106, 18, 0, 0.03), LegAngles(-18, 52, 34, 0, 0.03)),
    ),
    1.0: _FALLING,
})  # fmt: skip


def glide(phase: float) -> Pose:
    """The body lies on the air with its arms for wings, and banks gently."""
    bank, lift = wave(phase), wave(2.0 * phase, 0.1)
    body = trunk(
        (0.0, 1.04 + 0.01 * lift, -0.06),
        (56, 2 * wave(phase, 0.1), 0),
        (44 + lift, 3 * bank, 2 * bank),
        (8, 0, 0),
    )
    left, right = (
        Arm(-22, 76 + 3 * sign * wave(phase, 0.15), 16, 0, twist=10, flex=-14 + 5 * wave(2.0 * phase, 0.3))
        for sign in (1.0, -1.0)
    )
    kick = wave(phase, 0.3)
    legs = (
        LegAngles(-50 + 2 * kick, 20 - 4 * kick, 42, 0, 0.04),
        LegAngles(-42 - 2 * kick, 44 + 5 * kick, 40, 0, 0.04),
    )
    return key(body, (left, right), legs)


PLUNGING = key(
    trunk((0, 0.74, -0.08), (20, -10, 0), (36, -26, -6), (38, 0, 0)),
    (Arm(30, 48, 50, 10), Arm(-40, 60, 112, -12, shrug=8)),
    (Foot(vector(0.17, 0.14, 0.17), 12.0, 12.0, 0.0), Foot(vector(0.15, 0.24, -0.3), 58.0, 14.0, 20.0)),
)

# It gathers itself upward with the right fist overhead, then drops feet first with that fist cocked.
ground_pound = Keyframes({
    0.0: _FALLING,
    0.125: key(
        trunk((0, 1.12, 0), (-6, -6, 0), (-8, -16, -6), (14, 0, 0)),
        (Arm(50, 52, 60, 10), Arm(112, 52, 84, 0, shrug=10)),
        (LegAngles(96, 124, 22, 0, 0.07), LegAngles(70, 126, 28, 0, 0.07)),
    ),
    0.2: key(
        trunk((0, 1.13, 0), (0, -8, 0), (4, -22, -8), (26, 0, 0)),
        (Arm(48, 52, 60, 10), Arm(92, 64, 100, -6, shrug=10)),
        (LegAngles(98, 128, 22, 0, 0.07), LegAngles(66, 130, 28, 0, 0.07)),
    ),
    0.3: PLUNGING,
    1.0: PLUNGING,
})  # fmt: skip
