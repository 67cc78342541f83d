"""A character's model as it is drawn, in one piece, and any model as the bytes of a GLB file."""

import tempfile
from pathlib import Path

import numpy as np
from msgspec.structs import replace

from cinder._files import read_bytes
from cinder._maths import Floats
from cinder.anim import Rig
from cinder.anim._internal import decompose
from cinder.models import Model, save_model
from cinder.project import Player
from cinder.sim._internal import ModelStore, outfit_of


def dressed(models: ModelStore, settings: Player, design: str | None = None) -> Model:
    """The model with all its clips, without its hidden meshes, and with what is attached to its bones."""
    model, outfit = models.character(settings, design), outfit_of(models, settings, design)
    if outfit is None:
        return model
    skeleton, parts = model.rig.skeleton, []
    for piece in outfit:
        if any(part.node < 0 for part in piece.parts):  # an attachment, which needs a node to hold its mesh
            node = max(skeleton.nodes) + 1
            skeleton = replace(
                skeleton,
                names=(*skeleton.names, "Attachment"),
                nodes=(*skeleton.nodes, node),
                parents=(*skeleton.parents, -1),
                rest=np.vstack([skeleton.rest, decompose(np.eye(4))]),
            )
            parts += [replace(part, node=node) for part in piece.parts]
        else:
            parts += piece.parts
    return replace(model, rig=Rig(skeleton, model.rig.clips, name=model.rig.name), parts=tuple(parts))


def under_root(model: Model, name: str, transform: Floats) -> Model:
    """The model with one more node, above all the others, that has this transform."""
    old = model.rig.skeleton
    skeleton = replace(
        old,
        names=(name, *old.names),
        nodes=(max(old.nodes, default=-1) + 1, *old.nodes),
        parents=(-1, *(parent + 1 for parent in old.parents)),
        rest=np.vstack([decompose(transform), np.reshape(old.rest, (-1, 10))]),
    )
    moved = {
        skin: replace(skin, bones=tuple(bone + 1 for bone in skin.bones))
        for skin in (*old.skins, *model.skins)
    }
    skeleton = replace(skeleton, skins=tuple(moved[skin] for skin in old.skins))
    rig = Rig(skeleton, model.rig.clips, name=model.rig.name)
    return replace(model, rig=rig, skins=tuple(moved[skin] for skin in model.skins))


def without_clips(model: Model) -> Model:
    return replace(model, rig=Rig(model.rig.skeleton, name=model.rig.name))


def glb_of(model: Model) -> bytes:
    with tempfile.TemporaryDirectory(prefix="cinder-") as folder:
        save_model(model, file := Path(folder) / "model.glb")
        return read_bytes(file)
