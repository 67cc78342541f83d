"""The two-bone IK that finds an arm's angles from where its hand is. Either arm is given as the left."""

from itertools import pairwise

import numpy as np

from .maths import Floats, length, rotation, unit, vector
from .pose import Arm, Trunk, arm_rotations, on_side, trunk_rotations
from .skeleton import ARM_FRAME, BONE_INDEX, BONES, FOREARM_LENGTH, SIDES, UPPER_ARM_LENGTH

_HIPS_TO_ARM = ("Hips", "Spine", "Chest", "UpperChest", "LeftShoulder", "LeftUpperArm")
_LONGEST_REACH = 0.995 * (UPPER_ARM_LENGTH + FOREARM_LENGTH)


def _shoulder_joint(trunk: Trunk, side: str, arm: Arm) -> Floats:
    turns = {bone: on_side(side, turn) for bone, turn in trunk_rotations(trunk).items()}
    turns["LeftShoulder"] = arm_rotations(turns["UpperChest"], arm)["Shoulder"]
    joint = trunk.position * vector(SIDES[side], 1, 1)
    for parent, child in pairwise(_HIPS_TO_ARM):
        joint = joint + turns[parent] @ (
            BONES[BONE_INDEX[child]].position - BONES[BONE_INDEX[parent]].position
        )
    return joint


def _bend(arm: Arm, to_wrist: Floats, elbow_towards: Floats) -> Arm:
    """The arm with its shoulder and elbow solved. Both vectors are in the chest's space."""
    reach, along = min(float(length(to_wrist)), _LONGEST_REACH), unit(to_wrist)
    aside = unit(elbow_towards - along * (elbow_towards @ along))
    run = (reach**2 + UPPER_ARM_LENGTH**2 - FOREARM_LENGTH**2) / (2.0 * reach)
    elbow = run * along + np.sqrt(UPPER_ARM_LENGTH**2 - run**2) * aside
    upper, lower = unit(elbow), unit(reach * along - elbow)
    # The arm can swing further up and over than it can back.
    swing = (np.degrees(np.arctan2(upper[2], -upper[1])) + 130.0) % 360.0 - 130.0
    spread = np.degrees(np.arcsin(upper[0]))
    outward, up, forward = lower @ rotation(-swing, 0.0, spread)
    bend, turn_in = np.degrees([np.arccos(-up), np.arctan2(-outward, forward)])
    return arm._replace(swing=swing, spread=spread, elbow=bend, turn_in=turn_in)


def _turn_hand(arm: Arm, chest: Floats, hand: Floats) -> Arm:
    straight = arm._replace(wrist=0.0, twist=0.0, flex=0.0)
    turn = (arm_rotations(chest, straight)["LowerArm"] @ ARM_FRAME).T @ hand
    pitch, yaw, roll = np.degrees(
        [np.arcsin(-turn[1, 2]), np.arctan2(turn[0, 2], turn[2, 2]), np.arctan2(turn[1, 0], turn[1, 1])]
    )
    # The forearm can turn further inward than outward.
    return arm._replace(wrist=-pitch, twist=(-6.0 - yaw + 120.0) % 360.0 - 120.0, flex=-5.0 - roll)


def hand_facing(fingers: Floats, palm: Floats) -> Floats:
    """The turn of a hanging hand that points its fingers one way, and its palm as near as it can another."""
    up = -unit(fingers)
    back = -unit(palm - up * (palm @ up))
    return np.stack([back, up, np.cross(back, up)], axis=1)


def reach(
    trunk: Trunk,
    side: str,
    wrist: Floats,
    elbow_towards: Floats,
    hand: Floats | None = None,
    shrug: float = 0.0,
    twist: float = 0.0,
) -> Arm:
    """The arm whose wrist is at a point, or as near as it gets. `hand` comes from `hand_facing`."""
    chest = on_side(side, rotation(*trunk.chest))
    arm = Arm(0.0, 20.0, 0.0, shrug=shrug, twist=twist)
    # The collarbone follows the arm, and so moves the shoulder that the arm was solved from.
    for _ in range(8):
        arm = _bend(arm, (wrist - _shoulder_joint(trunk, side, arm)) @ chest, elbow_towards @ chest)
    return arm if hand is None else _turn_hand(arm, chest, hand)
