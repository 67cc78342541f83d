"""Poses in an animator's terms, and their conversion to bone rotations.

Both sides' limbs are given as if they were on the left, so that one description serves either.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from .legs import Foot, solve_leg
from .maths import Floats, quaternions, rotation, vector
from .skeleton import ARM_FRAME, BONES, HIP, MIRROR, PELVIS, SIDES


class Arm(NamedTuple):
    swing: float
    """Forward of hanging, relative to the chest."""
    spread: float
    elbow: float
    turn_in: float = 10.0
    wrist: float = 0.0
    """Positive towards the thumb."""
    shrug: float = 0.0
    twist: float = 0.0
    """Positive with the thumb turned inward. The forearm and the wrist each take half."""
    flex: float = 0.0
    """Positive with the hand bent towards its palm."""


@dataclass(frozen=True)
class Trunk:
    """The hips' position, and model-space (pitch, yaw, roll) of the three masses."""

    position: Floats
    pelvis: Floats
    chest: Floats
    head: Floats

    def hip_joint(self, side: str) -> Floats:
        flip = vector(SIDES[side], 1, 1)
        return np.asarray((self.position + rotation(*self.pelvis) @ (HIP * flip - PELVIS)) * flip)


@dataclass(frozen=True)
class Pose:
    trunk: Trunk
    arms: tuple[Arm, Arm]
    feet: tuple[Foot, Foot]
    breath: float = 0.0


@dataclass(frozen=True)
class Clip:
    name: str
    times: Floats
    hips: Floats
    rotations: Floats
    """Local quaternions, by key and bone."""
    breath: Floats
    ground_speed: float
    root: Floats | None = None
    """Where the Root bone is, in a clip that travels."""


def arm_rotations(chest: Floats, arm: Arm) -> dict[str, Floats]:
    # The collarbone follows the arm forward and up, which spares the skin of the shoulder.
    collar = rotation(yaw=-0.14 * arm.swing, roll=arm.shrug + 0.2 * (arm.spread - 20.0))
    upper = chest @ rotation(-arm.swing, 0.0, arm.spread) @ rotation(yaw=-arm.turn_in)
    lower = upper @ rotation(-arm.elbow) @ rotation(yaw=-6.0 - arm.twist / 2.0)
    hand = lower @ rotation(-arm.wrist, -6.0 - arm.twist / 2.0, -5.0 - arm.flex)
    return {
        "Shoulder": chest @ collar,
        "UpperArm": upper @ ARM_FRAME.T,
        "LowerArm": lower @ ARM_FRAME.T,
        "Hand": hand @ ARM_FRAME.T,
    }


def on_side(side: str, matrix: Floats) -> Floats:
    return matrix if side == "Left" else matrix * np.outer(MIRROR, MIRROR)


def trunk_rotations(trunk: Trunk) -> dict[str, Floats]:
    return {
        "Root": np.eye(3),
        "Hips": rotation(*trunk.pelvis),
        "Spine": rotation(*(trunk.pelvis + 0.35 * (trunk.chest - trunk.pelvis))),
        "Chest": rotation(*(trunk.pelvis + 0.72 * (trunk.chest - trunk.pelvis))),
        "UpperChest": rotation(*trunk.chest),
        "Neck": rotation(*((trunk.chest + trunk.head) / 2.0)),
        "Head": rotation(*trunk.head),
    }


def model_rotations(pose: Pose) -> dict[str, Floats]:
    trunk = pose.trunk
    model = trunk_rotations(trunk)
    for side, arm, foot in zip(SIDES, pose.arms, pose.feet, strict=True):
        limbs = arm_rotations(on_side(side, model["UpperChest"]), arm)
        limbs |= solve_leg(trunk.hip_joint(side), foot)
        model |= {side + bone: on_side(side, matrix) for bone, matrix in limbs.items()}
    return model


def _local_rotations(pose: Pose) -> Floats:
    model = model_rotations(pose)
    return quaternions(np.array([model[bone.parent or "Root"].T @ model[bone.name] for bone in BONES]))


def bake(
    name: str,
    pose_at: Callable[[float], Pose],
    duration: float,
    keys_per_second: int = 60,
    ground_speed: float = 0.0,
) -> Clip:
    """Sample a function of phase, from zero to one inclusive."""
    phases = np.linspace(0.0, 1.0, round(duration * keys_per_second) + 1)
    poses = [pose_at(phase) for phase in phases.tolist()]
    return Clip(
        name,
        phases * duration,
        np.array([pose.trunk.position for pose in poses]),
        np.array([_local_rotations(pose) for pose in poses]),
        np.array([pose.breath for pose in poses]),
        ground_speed,
    )
