"""Walking in any direction while facing ahead. As in the gaits, the left foot lands at phase 0."""

from dataclasses import dataclass, replace

import numpy as np

from .gaits import WALK
from .legs import Foot, above_floor, planted_foot
from .maths import rotation, smoothstep, vector, wave
from .pose import Arm, Pose, Trunk

SPEED = WALK.speed


@dataclass(frozen=True)
class TurnedWalk:
    """The walk, forward or in reverse, with the hips and legs turned under a chest that stays ahead."""

    name: str
    turn: float
    """To the left."""
    backward: bool = False
    duration: float = WALK.duration

    def pose(self, phase: float) -> Pose:
        phase %= 1.0
        # In reverse a foot lands where it would have lifted.
        pose = WALK.pose(WALK.foot_roll[-1][0] - phase if self.backward else phase)
        trunk = replace(pose.trunk, chest=pose.trunk.chest + vector(4.0 * self.backward, 0.0, 0.0))
        left, right = (arm._replace(swing=0.6 * arm.swing, elbow=arm.elbow + 14.0) for arm in pose.arms)
        return _with_hips_turned(Pose(trunk, (left, right), pose.feet), self.turn)


def _with_hips_turned(pose: Pose, turn: float) -> Pose:
    trunk = Trunk(
        rotation(yaw=turn) @ pose.trunk.position,
        pose.trunk.pelvis + vector(0.0, turn, 0.0),
        pose.trunk.chest + vector(0.0, 0.25 * turn, 0.0),
        pose.trunk.head,
    )
    return Pose(trunk, pose.arms, (_turned(pose.feet[0], turn), _turned(pose.feet[1], -turn)))


def _turned(foot: Foot, turn: float) -> Foot:
    return replace(foot, ankle=rotation(yaw=turn) @ foot.ankle, turn_out=foot.turn_out + turn, leg_turn=turn)


_STANCE = 0.54


@dataclass(frozen=True)
class SideStep:
    """Quick steps apart and together. Legs that crossed would pass through each other in a blend."""

    name: str
    bearing: float
    """To the left of where the hips point."""
    turn: float = 0.0
    duration: float = 34 / 60
    track: float = 0.27

    def pose(self, phase: float) -> Pose:
        phase %= 1.0
        way = float(np.sin(np.radians(self.bearing)))
        # The feet are farthest apart when the leading one lands.
        apart = way * wave(phase, 0.02)
        trunk = Trunk(
            position=vector(0.0, 0.895 - 0.032 * apart, -0.035),
            pelvis=vector(10.0, 4.0 * way, 2.0 * wave(phase, 0.25)),
            chest=vector(10.0, 2.0 * way, -3.0 * way),
            head=vector(3.0, 0.0, 0.0),
        )
        arm = Arm(8.0, 17.0 + 4.0 * apart, 48.0 - 5.0 * apart, 12.0)
        feet = (self._foot(phase, way), self._foot((phase + 0.5) % 1.0, -way))
        return _with_hips_turned(Pose(trunk, (arm, arm), feet), self.turn)

    def _foot(self, phase: float, outward: float) -> Foot:
        swing = max(phase - _STANCE, 0.0) / (1.0 - _STANCE)
        along = SPEED * self.duration * (_STANCE / 2.0 - phase + float(smoothstep(0.0, 1.0, swing)))
        forward = float(np.cos(np.radians(self.bearing)))
        lift = float(np.sin(np.pi * swing))
        foot = planted_foot(self.track + outward * along, forward * along - 0.02, 16.0 * lift, 8.0)
        return above_floor(foot, 0.045 * lift) if swing else foot


STRAFES: list[TurnedWalk | SideStep] = [
    SideStep("StrafeLeft", 90.0),
    SideStep("StrafeRight", -90.0),
    # A side step and a walk swing the legs at right angles, and a blend of just those two would slide.
    SideStep("StrafeLeftForward", 45.0, 22.5, 42 / 60, 0.19),
    SideStep("StrafeRightForward", -45.0, -22.5, 42 / 60, 0.19),
    SideStep("StrafeLeftBack", 135.0, -22.5, 42 / 60, 0.19),
    SideStep("StrafeRightBack", -135.0, 22.5, 42 / 60, 0.19),
    TurnedWalk("WalkForwardLeft", 45.0),
    TurnedWalk("WalkForwardRight", -45.0),
    TurnedWalk("WalkBack", 0.0, backward=True),
    TurnedWalk("WalkBackLeft", -45.0, backward=True),
    TurnedWalk("WalkBackRight", 45.0, backward=True),
]
