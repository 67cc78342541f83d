"""Making a clip from a few key poses, with a spline through each of their numbers."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from .legs import Foot, LegAngles, free_foot
from .maths import Floats, Spline, length, vector
from .pose import Arm, Pose, Trunk
from .skeleton import SHIN_LENGTH, SIDES, THIGH_LENGTH

Triple = tuple[float, float, float]

_LONGEST_REACH = 0.9995 * (THIGH_LENGTH + SHIN_LENGTH)


def trunk(position: Triple, pelvis: Triple, chest: Triple, head: Triple) -> Trunk:
    return Trunk(vector(*position), vector(*pelvis), vector(*chest), vector(*head))


def key(body: Trunk, arms: tuple[Arm, Arm], legs: tuple[Foot | LegAngles, Foot | LegAngles]) -> Pose:
    """A pose in which each leg is given either by its foot's place or by its angles."""
    left, right = (
        leg if isinstance(leg, Foot) else free_foot(body.hip_joint(side), leg, 7.0)
        for side, leg in zip(SIDES, legs, strict=True)
    )
    return Pose(body, arms, (left, right))


def moved(pose: Pose, offset: Floats) -> Pose:
    left, right = (
        replace(foot, ankle=foot.ankle + offset * vector(sign, 1, 1))
        for foot, sign in zip(pose.feet, SIDES.values(), strict=True)
    )
    return replace(pose, trunk=replace(pose.trunk, position=pose.trunk.position + offset), feet=(left, right))


def mixed(first: Arm, second: Arm, share: float) -> Arm:
    return Arm(*np.add(first, share * np.subtract(second, first)).tolist())


def _row(pose: Pose) -> list[float]:
    body = pose.trunk
    feet = [(*f.ankle, f.pitch, f.turn_out, f.toe_bend, f.leg_turn, f.swivel) for f in pose.feet]
    return list(np.concatenate([body.position, body.pelvis, body.chest, body.head, *pose.arms, *feet]))


def _foot(hip: Floats, row: Floats) -> Foot:
    leg = row[:3] - hip
    return Foot(hip + leg * min(1.0, _LONGEST_REACH / float(length(leg))), *row[3:].tolist())


class Keyframes:
    """A function from phase to pose. A foot that has one place in two neighbouring keys stays there."""

    def __init__(self, poses: Mapping[float, Pose], end: float = 1.0) -> None:
        """The poses are keyed by time, in any unit, and phase one is at `end`."""
        self._spline = Spline([(time / end, *_row(pose)) for time, pose in poses.items()])

    def __call__(self, phase: float) -> Pose:
        masses, arms, feet = np.split(self._spline(phase), [12, 12 + 2 * len(Arm._fields)])
        body = Trunk(*np.split(masses, 4))
        left_arm, right_arm = (Arm(*row.tolist()) for row in np.split(arms, 2))
        left, right = (_foot(body.hip_joint(s), row) for s, row in zip(SIDES, np.split(feet, 2), strict=True))
        return Pose(body, (left_arm, right_arm), (left, right))
