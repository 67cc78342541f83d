"""Which bone carries each of a model's vertices."""

import numpy as np
from numpy.typing import NDArray

from cinder._maths import Floats
from cinder.models._model import Model


def vertices_with_bones(model: Model) -> tuple[Floats, NDArray[np.int64]]:
    """The vertices at rest, and the most heavily weighted bone of each. With no meshes, the joints."""
    skeleton, pose = model.rig.skeleton, model.sample()
    if not model.parts:
        joints = model.rig.sample().bones[..., 3].astype(float)
        return (joints, np.arange(len(joints))) if len(joints) else (np.zeros((1, 3)), np.zeros(1, int))
    bone_of = np.array([bone for skin in skeleton.skins for bone in skin.bones])
    # A rigid mesh that only hangs on a bone, such as a helmet, belongs to that bone.
    own = {channel.node for each in model.rig.clips for channel in each.channels if channel.path != "weights"}
    own |= {skeleton.nodes[bone] for skin in model.skins for bone in skin.bones}
    carrier = np.arange(len(skeleton.parents))
    for bone, parent in enumerate(skeleton.parents):
        if parent >= 0 and skeleton.nodes[bone] not in own and bone not in skeleton.parents:
            carrier[bone] = parent
    strongest = [
        part.joints[np.arange(len(part.joints)), part.weights.argmax(axis=1)] for part in model.parts
    ]
    points = np.concatenate([pose.vertices(part) for part in model.parts])
    return points, carrier[bone_of[np.concatenate(strongest)]]


def skin_middles(model: Model) -> dict[int, Floats]:
    """The middle at rest of the vertices that each bone weighs most on. A rigid mesh is its own bone."""
    if not model.parts:
        return {}
    pose, joints = model.sample(), [bone for skin in model.rig.skeleton.skins for bone in skin.bones]
    strongest = [
        part.joints[np.arange(len(part.joints)), part.weights.argmax(axis=1)] for part in model.parts
    ]
    bones = np.array(joints)[np.concatenate(strongest)]
    points = np.concatenate([pose.vertices(part) for part in model.parts])
    counts, sums = np.bincount(bones), np.column_stack([np.bincount(bones, axis) for axis in points.T])
    return {bone: sums[bone] / counts[bone] for bone in np.flatnonzero(counts).tolist()}
