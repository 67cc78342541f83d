"""A forward roll, whose Root bone travels."""

from dataclasses import replace

import numpy as np

from .figure import Figure
from .legs import LegAngles, free_foot
from .maths import Floats, Spline, rotation, smoothstep, vector
from .pose import Arm, Clip, Pose, Trunk, bake, model_rotations
from .skeleton import BONE_INDEX, BONES, PELVIS

_DISTANCE = 2.5
_DURATION = 0.9
_TAKE_OFF, _TOUCH_DOWN = 0.1, 0.72

# Phase; how far the whole body has turned over; and within that the pelvis, chest and head pitch, both arms'
# swing, spread and elbow, and both legs' thigh, knee, ankle and toe bend.
_SHAPE = Spline([
    (0.00,   0,   8, 16,   6,   15, 14,  35,    26,  42, -16,  0),
    (0.10,  22,  20, 45,  25,   80, 18,  45,    52,  74, -22, 22),
    (0.25,  88,  18, 58,  85,  135, 22,  55,    42,  52,  18,  5),
    (0.41, 175,  10, 72, 118,   85, 28, 105,    92, 112,  15,  0),
    (0.57, 272,  10, 72, 108,   62, 26,  80,   116, 130,   0,  0),
    (0.72, 360,   8, 48,  40,   85, 22,  45,   110, 134, -24,  0),
    (0.86, 360,  26, 44,  16,   50, 20,  55,    70, 104, -34,  0),
    (1.00, 360,   4,  8,   3,    6, 12,  26,    15,  28, -13,  0),
])  # fmt: skip
_TRAVEL = Spline([(0.0, 0.0), (_TAKE_OFF, 0.14), (0.3, 0.43), (_TOUCH_DOWN, 0.89), (1.0, 1.0)])
_LEAP = Spline([(_TAKE_OFF, 0.0), (0.2, 0.1), (0.32, 0.0)])


def _pose(phase: float) -> Pose:
    _, pelvis, chest, head, swing, spread, elbow, thigh, knee, ankle, toes = _SHAPE(phase).tolist()
    trunk = Trunk(PELVIS, vector(pelvis, 0, 0), vector(chest, 0, 0), vector(head, 0, 0))
    foot = free_foot(trunk.hip_joint("Left"), LegAngles(thigh, knee, ankle, toes, 0.045), 7.0)
    arm = Arm(swing, spread, elbow)
    return Pose(trunk, (arm, arm), (foot, foot))


def _about_the_hips(figure: Figure, phase: float) -> tuple[Floats, Floats]:
    """The posed vertices, and the ball of the left foot."""
    over = rotation(_SHAPE(phase)[0])
    turns = {bone: over @ turn for bone, turn in model_rotations(_pose(phase)).items()}
    joints = {"Hips": np.zeros(3)}
    vertices = np.zeros_like(figure.mesh.positions)
    for bone, weights in zip(BONES[1:], figure.weights.T[1:], strict=True):
        if bone.parent in joints:
            offset = bone.position - BONES[BONE_INDEX[bone.parent]].position
            joints[bone.name] = joints[bone.parent] + turns[bone.parent] @ offset
        posed = (figure.mesh.positions - bone.position) @ turns[bone.name].T + joints[bone.name]
        vertices += weights[:, None] * posed
    return vertices, joints["LeftToes"]


def dodge(figure: Figure) -> Clip:
    """The figure is needed to rest whichever part of it is lowest on the floor."""
    clip = bake("Dodge", _pose, _DURATION)
    phases = clip.times / _DURATION
    posed = [_about_the_hips(figure, phase) for phase in phases.tolist()]
    height = _LEAP(phases)[0] - np.array([vertices[:, 1].min() for vertices, _ in posed])

    # While the feet are down the hips make up the difference, so that the feet stay where they are.
    travel = _DISTANCE * _TRAVEL(phases)[0]
    ball = travel + np.array([toes[2] for _, toes in posed])
    ahead = (ball[0] - ball) * smoothstep(_TAKE_OFF + 0.12, _TAKE_OFF, phases)
    ahead += (ball[-1] - ball) * smoothstep(_TOUCH_DOWN - 0.12, _TOUCH_DOWN, phases)

    over, pelvis = _SHAPE(phases)[:2]
    half, zero = np.radians(over + pelvis) / 2.0, np.zeros_like(phases)
    rotations = clip.rotations.copy()
    rotations[:, BONE_INDEX["Hips"]] = np.stack([np.sin(half), zero, zero, np.cos(half)], axis=1)
    hips, root = np.stack([zero, height, ahead], axis=1), np.stack([zero, zero, travel], axis=1)
    return replace(clip, hips=hips, rotations=rotations, root=root)
