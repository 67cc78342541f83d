"""The bones in the bind pose, an A-pose in which every bone's axes are the world's."""

from dataclasses import dataclass

from .maths import Floats, length, rotation, vector

HEIGHT = 1.80
SIDES = {"Left": 1.0, "Right": -1.0}
MIRROR = vector(-1, 1, 1)

# Limbs are described on the left side.
HIP = vector(0.088, 0.945, 0.0)
ANKLE = vector(0.128, 0.085, 0.0)
KNEE = (HIP + ANKLE) / 2.0
BALL = vector(0.128, 0.02, 0.135)
THIGH_LENGTH = SHIN_LENGTH = float(length(KNEE - HIP))

# The sole, measured from the floor under the ankle. The heel is round so that it can roll.
HEEL_RADIUS = 0.025
HEEL_CENTRE_Z = -0.042
TOE_TIP_Z = 0.212

ARM_SPREAD = 30.0
# Turns an arm that hangs straight down into the bind pose.
ARM_FRAME = rotation(roll=ARM_SPREAD)
UPPER_ARM_LENGTH = 0.295
FOREARM_LENGTH = 0.255
SHOULDER = vector(0.192, 1.44, -0.015)
ELBOW = SHOULDER - ARM_FRAME[:, 1] * UPPER_ARM_LENGTH
WRIST = ELBOW - ARM_FRAME[:, 1] * FOREARM_LENGTH
PELVIS = vector(0.0, 0.98, 0.0)
# A wall that the character is against is one capsule radius away.
WALL_Z = 0.3


@dataclass(frozen=True)
class Bone:
    name: str
    parent: str | None
    position: Floats


def _limbs(side: str) -> list[Bone]:
    flip = vector(SIDES[side], 1, 1)
    return [
        Bone(f"{side}Shoulder", "UpperChest", vector(0.03, 1.46, -0.005) * flip),
        Bone(f"{side}UpperArm", f"{side}Shoulder", SHOULDER * flip),
        Bone(f"{side}LowerArm", f"{side}UpperArm", ELBOW * flip),
        Bone(f"{side}Hand", f"{side}LowerArm", WRIST * flip),
        Bone(f"{side}UpperLeg", "Hips", HIP * flip),
        Bone(f"{side}LowerLeg", f"{side}UpperLeg", KNEE * flip),
        Bone(f"{side}Foot", f"{side}LowerLeg", ANKLE * flip),
        Bone(f"{side}Toes", f"{side}Foot", BALL * flip),
    ]


BONES = [
    Bone("Root", None, vector(0.0, 0.0, 0.0)),
    Bone("Hips", "Root", PELVIS),
    Bone("Spine", "Hips", vector(0.0, 1.07, -0.005)),
    Bone("Chest", "Spine", vector(0.0, 1.19, -0.01)),
    Bone("UpperChest", "Chest", vector(0.0, 1.32, -0.015)),
    Bone("Neck", "UpperChest", vector(0.0, 1.515, -0.025)),
    Bone("Head", "Neck", vector(0.0, 1.62, -0.005)),
    *_limbs("Left"),
    *_limbs("Right"),
]
BONE_INDEX = {bone.name: index for index, bone in enumerate(BONES)}


def arm_space(points: Floats) -> Floats:
    """Left-side points as (outward, distance down the arm from the shoulder, forward)."""
    return (points - SHOULDER) @ ARM_FRAME * vector(1, -1, 1)
