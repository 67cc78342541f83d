"""Builds a mesh from the bones of a skeleton that has none, so that it can be seen."""

import numpy as np
from msgspec.structs import replace

from cinder._maths import UP, square, swing
from cinder.anim import Rig, Skin
from cinder.anim._internal import Anatomy
from cinder.models._model import MeshPart, Model, Surface

# A bone from the origin to +Y: its two ends, and the ring round its widest part.
_ALONG = np.array([0, 1, 0.2, 0.2, 0.2, 0.2])[:, None] * UP
_AROUND = np.array([(0, 0, 0), (0, 0, 0), (1, 0, 0), (0, 0, -1), (-1, 0, 0), (0, 0, 1)])
_FACES = np.array([face for a, b in ((2, 3), (3, 4), (4, 5), (5, 2)) for face in ((0, b, a), (1, a, b))])
_THICKEST = 0.025  # as a fraction of the model's size


def with_bone_mesh(model: Model, anatomy: Anatomy) -> Model:
    """The model with a pointed stick drawn along each bone of its body."""
    skeleton, bones = model.rig.skeleton, square(model.rig.sample().bones)
    ends = [bone for bone in anatomy.tree.subtree(anatomy.trunk)[1:] if anatomy.usable[bone]]
    if not ends:
        return model
    starts = [anatomy.tree.parents[bone] for bone in ends]
    spans = bones[ends, :3, 3] - bones[starts, :3, 3]
    lengths = np.linalg.norm(spans, axis=1)[:, None, None]
    sticks = _ALONG * lengths + _AROUND * np.minimum(0.2 * lengths, _THICKEST * anatomy.size)
    positions = (sticks @ swing(UP, spans).swapaxes(1, 2) + bones[starts, None, :3, 3]).reshape(-1, 3)
    first = sum(len(skin.bones) for skin in skeleton.skins)
    part = MeshPart(
        positions=positions.astype(np.float32),
        normals=None,
        colors=None,
        uvs={},
        triangles=(_FACES + 6 * np.arange(len(ends))[:, None, None]).reshape(-1, 3).astype(np.uint32),
        joints=np.repeat(np.add(starts, first), 6 * 4).reshape(-1, 4).astype(np.uint32),
        weights=np.tile(np.array([1, 0, 0, 0], np.float32), (len(positions), 1)),
        morph_positions=np.zeros((0, len(positions), 3), np.float32),
        morph_normals=np.zeros((0, len(positions), 3), np.float32),
        first_morph=0,
        transform=np.eye(4),
        surface=Surface(name="Bones", color=(0.85, 0.5, 0.2, 1.0)),
        node=skeleton.nodes[0],
    )
    skin = Skin(tuple(range(len(bones))), np.linalg.pinv(bones), np.eye(4))
    rig = Rig(replace(skeleton, skins=(*skeleton.skins, skin)), model.rig.clips, name=model.rig.name)
    return replace(model, rig=rig, parts=(part,), skins=(*model.skins, skin))
