"""Where the accent material goes: on everything that bends, and on the visor and the soles."""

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


def _neck(points: Floats) -> Floats:
    return shape.ellipsoid(points, vector(0.0, 1.60, 0.005), vector(0.098, 0.135, 0.135))


def _below_the_ribs(points: Floats) -> Floats:
    arch = 1.275 - 0.095 * smoothstep(0.0, 0.135, _across(points))
    back = 1.135 + 0.075 * smoothstep(0.0, 0.16, _across(points))
    return points[:, 1] - back - (arch - back) * _frontness(points)


def _above_the_belt(points: Floats) -> Floats:
    return 1.035 - 0.035 * _frontness(points) + 0.055 * smoothstep(0.0, 0.16, _across(points)) - points[:, 1]


def _hip_crease(points: Floats) -> Floats:
    rise = 0.8 + 0.15 * _frontness(points)
    return (points[:, 1] - 0.83 - rise * _across(points)) * 0.75


def _shoulder_seam(points: Floats) -> Floats:
    return np.abs(points[:, 0]) - 0.158 + 0.1 * (points[:, 1] - 1.44) - 2.0 * (points[:, 1] - 1.44) ** 2


def _down_the_arm(points: Floats) -> Floats:
    return arm_space(shape.left_side(points))[:, 1]


def _band(centre: Field, half_width: Field) -> list[Field]:
    return [lambda p: centre(p) - half_width(p), lambda p: -centre(p) - half_width(p)]


def _seam(centre: Field, half_width: float) -> list[Field]:
    return _band(centre, lambda p: np.full(len(p), half_width))


BODY_PANELS: dict[str, Panel] = {
    "neck": [_neck],
    "waist": [_below_the_ribs, _above_the_belt, _off_the_arms],
    "hips": [*_seam(_hip_crease, 0.014), _off_the_arms],
    "shoulders": [*_seam(_shoulder_seam, 0.011), lambda p: 1.3 - p[:, 1]],
    "spine": [*_seam(lambda p: p[:, 0], 0.014), lambda p: p[:, 2], lambda p: 1.1 - p[:, 1]],
    "elbows": [
        *_band(lambda p: _down_the_arm(p) - UPPER_ARM_LENGTH, lambda p: 0.033 + 0.3 * p[:, 2]),
        _on_the_arms,
    ],
    "wrists": [lambda p: 0.515 - _down_the_arm(p), _on_the_arms],
    "knees": _band(lambda p: p[:, 1] - KNEE[1], lambda p: 0.04 - 0.3 * p[:, 2]),
    "ankles": _seam(lambda p: p[:, 1] - 0.112 - 0.15 * p[:, 2], 0.022),
    "soles": [lambda p: p[:, 1] - 0.018],
    "toes": [*_seam(lambda p: p[:, 2] - 0.132, 0.006), lambda p: p[:, 1] - 0.08],
}


def _visor(points: Floats) -> Floats:
    _, y, z = points.T
    brow = y - 1.728 - 0.08 * (z - 0.1)
    cheek = 1.695 - 0.05 * smoothstep(-0.02, 0.12, z) - y
    return shape.trim(shape.trim(brow, cheek, 0.01), -0.005 - z, 0.03)


HEAD_PANELS: dict[str, Panel] = {"visor": [_visor]}
