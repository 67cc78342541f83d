"""Placing a foot, and the two-bone IK that reaches it. Everything here is for the left leg."""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from .maths import Floats, length, rotation, unit, vector
from .skeleton import ANKLE, BALL, HEEL_CENTRE_Z, HEEL_RADIUS, HIP, SHIN_LENGTH, THIGH_LENGTH, TOE_TIP_Z

_ANKLE_TO_HEEL = vector(0.0, HEEL_RADIUS - ANKLE[1], HEEL_CENTRE_Z)
_ANKLE_TO_BALL = BALL - ANKLE
_BALL_TO_TIP = vector(0.0, -BALL[1], TOE_TIP_Z - BALL[2])


@dataclass(frozen=True)
class Foot:
    ankle: Floats
    pitch: float
    """Positive with the heel up."""
    turn_out: float
    toe_bend: float
    """Positive with the toes bent up."""
    leg_turn: float = 0.0
    """How much of the turn-out comes from turned hips."""
    swivel: float = 0.0
    """How far the whole leg is turned outward, about the line from the hip to the ankle."""


class LegAngles(NamedTuple):
    """A foot's place in polar form about the hip. A path in these terms cannot overreach and pop the knee."""

    thigh: float
    """Forward of vertical."""
    knee: float
    ankle: float
    """Positive with the foot pointed."""
    toe_bend: float
    spread: float
    """Metres by which the ankle is outside the hip."""


def planted_foot(x: float, z: float, pitch: float, turn_out: float) -> Foot:
    """A foot whose ankle is over (x, z) when flat, rolled without slipping onto its heel or its ball."""
    heading = rotation(yaw=turn_out)
    pivot = _ANKLE_TO_BALL if pitch > 0.0 else _ANKLE_TO_HEEL
    rolled = vector(0.0, 0.0, HEEL_RADIUS * np.radians(min(pitch, 0.0)))
    ankle = vector(x, ANKLE[1], z) + heading @ (pivot + rolled - rotation(pitch) @ pivot)
    return Foot(ankle, pitch, turn_out, max(pitch, 0.0))


def above_floor(foot: Foot, clearance: float) -> Foot:
    """The foot, raised if any of its sole is lower than the clearance."""
    heel = (rotation(foot.pitch) @ _ANKLE_TO_HEEL)[1] - HEEL_RADIUS
    ball = (rotation(foot.pitch) @ _ANKLE_TO_BALL)[1]
    tip = ball + (rotation(foot.pitch - foot.toe_bend) @ _BALL_TO_TIP)[1]
    lowest = foot.ankle[1] + min(heel, ball - BALL[1], tip)
    return replace(foot, ankle=foot.ankle + vector(0.0, max(clearance - lowest, 0.0), 0.0))


def _knee_bend(reach: float) -> float:
    cosine = (reach**2 - THIGH_LENGTH**2 - SHIN_LENGTH**2) / (2.0 * THIGH_LENGTH * SHIN_LENGTH)
    if cosine > 1.0:
        raise ValueError(f"A foot is {reach:.4f} m from its hip, which the leg cannot reach")
    return float(np.degrees(np.arccos(cosine)))


def leg_angles(hip: Floats, foot: Foot) -> LegAngles:
    spread, up, forward = foot.ankle - hip
    knee = _knee_bend(float(length(foot.ankle - hip)))
    # The thigh and shin are equally long, so the line from hip to ankle bisects the bend.
    thigh = float(np.degrees(np.arctan2(forward, -up))) + knee / 2.0
    return LegAngles(thigh, knee, foot.pitch - (knee - thigh), foot.toe_bend, spread)


def free_foot(hip: Floats, angles: LegAngles, turn_out: float) -> Foot:
    """The inverse of leg_angles."""
    reach = (THIGH_LENGTH + SHIN_LENGTH) * np.cos(np.radians(angles.knee / 2.0))
    offset = vector(angles.spread, -np.sqrt(reach**2 - angles.spread**2), 0.0)
    ankle = hip + rotation(angles.knee / 2.0 - angles.thigh) @ offset
    return Foot(ankle, angles.ankle + angles.knee - angles.thigh, turn_out, angles.toe_bend)


def _leg_frame(hip: Floats, ankle: Floats, knee_turn: float) -> Floats:
    up = unit(hip - ankle)
    forward = unit(np.cross(rotation(yaw=knee_turn)[:, 0], up))
    return np.stack([np.cross(up, forward), up, forward], axis=1)


_BIND_FRAME = _leg_frame(HIP, ANKLE, 0.0)


def solve_leg(hip: Floats, foot: Foot) -> dict[str, Floats]:
    """Model-space rotations of the leg's bones, with the knee tracking over the toes."""
    frame = _leg_frame(hip, foot.ankle, 0.7 * foot.turn_out + 0.3 * foot.leg_turn)
    half_bend = _knee_bend(float(length(foot.ankle - hip))) / 2.0
    turns = {
        "UpperLeg": frame @ rotation(-half_bend) @ _BIND_FRAME.T,
        "LowerLeg": frame @ rotation(half_bend) @ _BIND_FRAME.T,
        "Foot": rotation(foot.pitch, foot.turn_out),
        "Toes": rotation(foot.pitch - foot.toe_bend, foot.turn_out),
    }
    if not foot.swivel:
        return turns
    swivel = frame @ rotation(yaw=foot.swivel) @ frame.T
    return {bone: swivel @ turn for bone, turn in turns.items()}
