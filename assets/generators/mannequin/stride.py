"""Turning the description of a gait into poses. The left foot lands at phase 0 and the right at 0.5."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from .legs import Foot, LegAngles, above_floor, free_foot, leg_angles, planted_foot
from .maths import Floats, Spline, smoothstep, vector, wave
from .pose import Arm, Pose, Trunk


@dataclass(frozen=True)
class Swing:
    """A quantity that follows a cosine."""

    mean: float
    amplitude: float
    peak_at: float

    def __call__(self, phase: float) -> float:
        return self.mean + self.amplitude * wave(phase, self.peak_at)


@dataclass(frozen=True)
class Gait:
    name: str
    speed: float
    duration: float

    landing: float
    """How far ahead of the hips the ankle would be at touch-down, were the foot flat."""
    track: float
    turn_out: float
    foot_roll: list[tuple[float, float]]
    """(phase, foot pitch) from touch-down to lift-off."""
    swing_path: list[tuple[float, float, float, float, float]]
    """(phase, thigh, knee, ankle, toe bend) between lift-off and touch-down."""

    hip_height: Swing
    """Over one step rather than the whole cycle."""
    hip_sway: Swing
    pelvis_yaw: Swing
    pelvis_roll: Swing
    pelvis_pitch: float
    chest_pitch: Swing
    """Over one step rather than the whole cycle."""
    chest_yaw: Swing
    head_pitch: float

    arm_swing: Swing
    elbow: Swing
    arm_turn_in: Swing
    arm_spread: Swing
    hips_behind: float = 0.0

    def pose(self, phase: float) -> Pose:
        left, right = phase % 1.0, (phase + 0.5) % 1.0
        return Pose(
            self._trunk(left), (self._arm(left), self._arm(right)), (self._foot(left), self._foot(right))
        )

    def _trunk(self, phase: float) -> Trunk:
        step = 2.0 * phase
        lean, twist, roll = self.chest_pitch(step), self.chest_yaw(phase), self.pelvis_roll(phase)
        return Trunk(
            position=vector(self.hip_sway(phase), self.hip_height(step), -self.hips_behind),
            pelvis=vector(self.pelvis_pitch, self.pelvis_yaw(phase), roll),
            chest=vector(lean, twist, -0.35 * roll),
            head=vector(self.head_pitch + 0.4 * (lean - self.chest_pitch.mean), 0.12 * twist, 0.0),
        )

    def _arm(self, phase: float) -> Arm:
        # The hand trails the forearm, so it bends against the arm's recent motion.
        drag = self.arm_swing(phase - 0.16) - self.arm_swing.mean
        return Arm(
            self.arm_swing(phase),
            self.arm_spread(phase),
            self.elbow(phase),
            self.arm_turn_in(phase),
            wrist=7.0 * drag / self.arm_swing.amplitude,
        )

    @property
    def _lift_off(self) -> float:
        return self.foot_roll[-1][0]

    def _foot(self, phase: float) -> Foot:
        if phase <= self._lift_off:
            return self._stance_foot(phase)
        foot = free_foot(self._trunk(phase).hip_joint("Left"), LegAngles(*self._swing(phase)), self.turn_out)
        return above_floor(
            foot, 0.012 * float(smoothstep(0.0, 0.06, min(phase - self._lift_off, 1.0 - phase)))
        )

    def _stance_foot(self, phase: float) -> Foot:
        z = self.landing - self.hips_behind - self.speed * self.duration * phase
        return planted_foot(self.track, z, float(self._roll(phase)[0]), self.turn_out)

    def _stance_angles(self, phase: float) -> Floats:
        return np.array(leg_angles(self._trunk(phase).hip_joint("Left"), self._stance_foot(phase)))

    @cached_property
    def _roll(self) -> Spline:
        (_, landed), (second, flat) = self.foot_roll[:2]
        (last, rising), (_, lifted) = self.foot_roll[-2:]
        # A heel that is still gathering speed at lift-off keeps the knee from stalling there.
        slopes = (flat - landed) / second, 1.4 * (lifted - rising) / (self._lift_off - last)
        return Spline(self.foot_roll, (vector(slopes[0]), vector(slopes[1])))

    @cached_property
    def _swing(self) -> Spline:
        """The airborne path, which leaves and rejoins the stance at the stance's own velocity."""
        step = 1e-4
        leaving, arriving = self._stance_angles(self._lift_off), self._stance_angles(0.0)
        slopes = (
            (leaving - self._stance_angles(self._lift_off - step)) / step,
            (self._stance_angles(step) - arriving) / step,
        )
        # The foot bows outward to pass the other leg.
        spread = Spline(
            [(self._lift_off, leaving[-1]), ((self._lift_off + 1.0) / 2.0, 0.012), (1.0, arriving[-1])]
        )
        middle = [(*row, float(spread(row[0])[0])) for row in self.swing_path]
        return Spline([(self._lift_off, *leaving), *middle, (1.0, *arriving)], slopes)
