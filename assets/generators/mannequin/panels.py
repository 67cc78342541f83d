"""Where the dark suit shows between the shell's plates: on everything that bends, the visor and the soles."""

import numpy as np

from . import shape
from .cutting import Panel
from .maths import Floats, smoothstep, vector
from .mesh import Field
from .skeleton import KNEE, UPPER_ARM_LENGTH, arm_space


def _across(points: Floats) -> Floats:
    """Distance from the midline, rounded so that chevrons have blunt tips."""
    return np.hypot(points[:, 0], 0.015)


def _frontness(points: Floats) -> Floats:
    return smoothstep(-0.06, 0.06, points[:, 2])


def _off_the_arms(points: Floats) -> Floats:
    return np.abs(points[:, 0]) - 0.2 - 0.3 * np.maximum(1.25 - points[:, 1], 0.0)


def _on_the_arms(points: Floats) -> Floats:
    return np.maximum(-_off_the_arms(points), 0.8 - points[:, 1])


def _down_the_arm(points: Floats) -> Floats:
    return arm_space(shape.left_side(points))[:, 1]


def _collar(points: Floats) -> Floats:
    return shape.ellipsoid(points, vector(0.0, 1.60, 0.005), vector(0.098, 0.135, 0.135))


def _off_the_chest(points: Floats) -> Floats:
    """A breastplate arched over the belly, and a back plate that tapers to the waist."""
    across, y = _across(points), points[:, 1]
    front = 1.285 - 0.085 * smoothstep(-0.01, 0.125, across)
    back = 1.125 + 0.55 * across
    hem = y - back - (front - back) * _frontness(points)
    armhole = shape.ellipsoid(
        shape.left_side(points), vector(0.225, 1.40, -0.012), vector(0.092, 0.175, 0.13)
    )
    return shape.blend(shape.blend(hem, armhole, 0.04), 0.19 - across, 0.01)


def _off_the_arm_plates(points: Floats) -> Floats:
    """The shoulder's cap runs down the outside of the arm and leaves the armpit free."""
    outward, down, _ = arm_space(shape.left_side(points)).T
    on_plate = (down + 0.044 + 0.55 * (outward - 0.03) - 0.15 * smoothstep(0.02, -0.06, outward)) * 0.7
    return np.asarray(np.minimum(on_plate, 0.06 + outward + 0.5 * np.maximum(down - 0.2, 0.0)))


def _off_the_thigh_plates(points: Floats) -> Floats:
    """Each peaks over the hip, and leaves the seat and the inside of the thigh free."""
    x, y, z = shape.left_side(points).T
    top = 1.045 - 1.15 * (0.17 - x) + 0.25 * z - 9.0 * np.minimum(z, 0.0) ** 2 - y
    inside = x - 0.066 + 0.1 * z + 0.03 * smoothstep(0.85, 0.55, y)
    return shape.blend(0.6 * top, inside, 0.05)


def _chevron(facing: float, tip: float, slope: float, half_width: float) -> Panel:
    """A small plate on the belly (facing 1) or the back (-1). These show how the waist bends and twists."""
    return [
        *_band(lambda p: p[:, 1] - tip - slope * _across(p), 0.019),
        lambda p: _across(p) - half_width - 0.2 * (p[:, 1] - tip),
        lambda p: -facing * p[:, 2],
    ]


def _off_the_kneecaps(points: Floats) -> Floats:
    return -shape.ellipsoid(
        shape.left_side(points), KNEE + vector(0, 0.004, 0.06), vector(0.039, 0.044, 0.06)
    )


def _above_the_shins(points: Floats) -> Floats:
    return float(KNEE[1]) - 0.05 - 0.03 * smoothstep(0.04, -0.06, points[:, 2]) - points[:, 1]


def _below_the_thighs(points: Floats) -> Floats:
    return points[:, 1] - float(KNEE[1]) - 0.062 - 0.035 * smoothstep(0.04, -0.06, points[:, 2])


def _band(centre: Field, half_width: float) -> list[Field]:
    return [lambda p: centre(p) - half_width, lambda p: -centre(p) - half_width]


BODY_INLAYS: dict[str, Panel] = {
    "upper back": _chevron(-1.0, 1.088, 0.55, 0.072),
    "lower back": _chevron(-1.0, 1.030, 0.55, 0.052),
    "upper belly": _chevron(1.0, 1.205, -0.6, 0.078),
    "lower belly": _chevron(1.0, 1.145, -0.6, 0.066),
}

BODY_PANELS: dict[str, Panel] = {
    "neck": [_collar],
    "knees": [_above_the_shins, _below_the_thighs, _off_the_kneecaps],
    "core": [
        _off_the_chest,
        _off_the_arm_plates,
        _off_the_thigh_plates,
        lambda p: KNEE[1] + 0.056 - p[:, 1],
    ],
    "spine": [*_band(lambda p: p[:, 0], 0.012), lambda p: p[:, 2], lambda p: 1.1 - p[:, 1]],
    "elbows": [
        lambda p: _down_the_arm(p) - UPPER_ARM_LENGTH - 0.038 - 0.35 * p[:, 2],
        lambda p: UPPER_ARM_LENGTH - _down_the_arm(p) - 0.038 - 0.35 * p[:, 2],
        _on_the_arms,
    ],
    "wrists": [lambda p: 0.515 - _down_the_arm(p), _on_the_arms],
    "ankles": _band(lambda p: p[:, 1] - 0.114 - 0.2 * p[:, 2], 0.026),
    "soles": [lambda p: p[:, 1] - 0.018],
    "toes": [lambda p: 0.135 - p[:, 2], lambda p: p[:, 1] - 0.08],
}


def _below_the_brow(points: Floats) -> Floats:
    return points[:, 1] - 1.732 + 0.06 * (points[:, 2] - 0.1)


def _above_the_jaw(points: Floats) -> Floats:
    return 1.705 - 0.062 * smoothstep(-0.03, 0.115, points[:, 2]) - points[:, 1]


HEAD_PANELS: dict[str, Panel] = {
    "visor": [_below_the_brow, _above_the_jaw, lambda p: -0.012 - p[:, 2] + 0.5 * (1.73 - p[:, 1])]
}
