"""How the body's vertices follow the bones and the breath."""

import numpy as np

from . import shape
from .maths import Floats, smoothstep, unit, vector
from .skeleton import ANKLE, BALL, BONE_INDEX, BONES, FOREARM_LENGTH, KNEE, SIDES, UPPER_ARM_LENGTH, arm_space


def rigid_weights(count: int, bone: str) -> Floats:
    weights = np.zeros((count, len(BONES)))
    weights[:, BONE_INDEX[bone]] = 1.0
    return weights


def _chain(share: Floats, first: str, handovers: dict[str, Floats]) -> dict[str, Floats]:
    """Divide a share of the weight along bones, each taking its fraction of what reached its parent."""
    weights, bone = {}, first
    for child, fraction in handovers.items():
        weights[bone] = share * (1.0 - fraction)
        share, bone = share * fraction, child
    return weights | {bone: share}


def body_weights(points: Floats) -> Floats:
    """One row for each point and one column for each bone."""
    left = shape.left_side(points)
    x, y, z = left.T
    down_arm = arm_space(left)[:, 1]
    on_arm = smoothstep(-0.04, 0.04, shape.torso(left) - shape.arm(left)) * smoothstep(-0.07, 0.04, down_arm)
    on_arm *= shape.arm(left) < shape.leg(left)
    # The buttock stretches over a longer run than the groin folds in.
    hip_blend = 0.05 + 0.04 * smoothstep(0.03, -0.08, z)
    on_leg = smoothstep(hip_blend, -hip_blend, 0.8 * (y - 0.85 - 0.75 * x)) * (1.0 - on_arm)
    on_leg *= np.maximum(smoothstep(-0.01, 0.04, x), smoothstep(0.84, 0.80, y))
    on_trunk = 1.0 - on_arm - on_leg
    on_collar = on_trunk * smoothstep(0.05, 0.17, x) * smoothstep(1.30, 1.45, y)

    trunk = _chain(on_trunk - on_collar, "Hips", {
        "Spine": smoothstep(1.01, 1.13, y),
        "Chest": smoothstep(1.12, 1.25, y),
        "UpperChest": smoothstep(1.24, 1.37, y),
        "Neck": smoothstep(1.49, 1.56, y + 0.25 * z),
        "Head": smoothstep(1.56, 1.64, y),
    })  # fmt: skip
    arm = _chain(on_arm, "UpperArm", {
        "LowerArm": smoothstep(-0.04, 0.04, down_arm - UPPER_ARM_LENGTH),
        "Hand": smoothstep(-0.035, 0.005, down_arm - UPPER_ARM_LENGTH - FOREARM_LENGTH),
    })  # fmt: skip
    leg = _chain(on_leg, "UpperLeg", {
        "LowerLeg": smoothstep(0.055, -0.055, y - KNEE[1]),
        "Foot": smoothstep(0.05, -0.01, y - ANKLE[1] - 0.3 * np.maximum(z, 0.0)),
        # On the sole the blend ends at the joint, or a rising heel would press the ball into the floor.
        "Toes": smoothstep(-0.025, 0.005 + 0.4 * y, z - BALL[2]),
    })  # fmt: skip

    weights = np.zeros((len(points), len(BONES)))
    for bone, weight in trunk.items():
        weights[:, BONE_INDEX[bone]] = weight
    for side, sign in SIDES.items():
        for bone, weight in (arm | leg | {"Shoulder": on_collar}).items():
            weights[:, BONE_INDEX[side + bone]] = weight * ((points[:, 0] >= 0.0) == (sign > 0.0))
    return weights


def _inhale(points: Floats) -> Floats:
    x, y, z = points.T
    ribcage = smoothstep(1.0, 1.24, y) * smoothstep(1.52, 1.36, y) * smoothstep(0.21, 0.13, np.abs(x))
    swell = np.stack([x, smoothstep(0.0, 0.12, z), z + 0.06], axis=1) * vector(0.045, 0.004, 0.07)
    return np.asarray(points + ribcage[:, None] * swell)


def breath_deltas(points: Floats, normals: Floats) -> tuple[Floats, Floats]:
    """The changes of position and of normal at a full breath."""
    step = 1e-4
    columns = [(_inhale(points + axis) - _inhale(points - axis)) / (2.0 * step) for axis in np.eye(3) * step]
    inhaled_normals = np.linalg.solve(np.stack(columns, axis=1), normals[..., None])[..., 0]
    return _inhale(points) - points, unit(inhaled_normals.astype(np.float64)) - normals
