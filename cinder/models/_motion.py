"""Writes a model and one recorded motion of it as a GLB file."""

from collections.abc import Iterator

import numpy as np
from msgspec.structs import replace

from cinder._files import PathLike
from cinder._maths import Floats
from cinder.anim import Clip, ClipChannel, Rig, Skeleton, Skin
from cinder.anim._internal import COLUMNS, decompose, local_poses
from cinder.models._glb._save import save_model
from cinder.models._model import Model

_STILL = 2e-6


def save_motion(
    path: PathLike, model: Model, name: str, times: Floats, travel: Floats, bones: Floats, morphs: Floats
) -> None:
    """Saves the model as a GLB whose only clip is this motion.

    Each array has one row for each key. `travel` holds the 4x4s of one new node, which becomes the parent of
    the scene's roots.
    """
    poses = np.concatenate([decompose(travel)[:, None], local_poses(model.rig.skeleton, bones)], axis=1)
    skeleton = _carried(model.rig.skeleton, poses[0, 0])
    meshes = {part.node for part in model.parts}  # glTF allows no weights on a node whose mesh is left out
    channels = _channels(skeleton, times, poses, morphs)
    kept = tuple(each for each in channels if each.path != "weights" or each.node in meshes)
    clip = Clip(name, kept, skeleton.hierarchy())
    save_model(replace(model, rig=Rig(skeleton, [clip]), skins=tuple(map(_shifted, model.skins))), path)


def _carried(skeleton: Skeleton, rest: Floats) -> Skeleton:
    return replace(
        skeleton,
        names=("CinderTravel", *skeleton.names),
        nodes=(max(skeleton.nodes, default=-1) + 1, *skeleton.nodes),
        parents=(-1, *(parent + 1 for parent in skeleton.parents)),
        rest=np.vstack([rest, skeleton.rest]),
        skins=tuple(map(_shifted, skeleton.skins)),
    )


def _shifted(skin: Skin) -> Skin:
    return replace(skin, bones=tuple(bone + 1 for bone in skin.bones))


def _channels(skeleton: Skeleton, times: Floats, poses: Floats, morphs: Floats) -> Iterator[ClipChannel]:
    """Every channel of the travel node, and those channels of other bones that leave the rest pose."""
    for bone, node in enumerate(skeleton.nodes):
        for path, columns in COLUMNS.items():
            rest, values = skeleton.rest[bone, columns], poses[:, bone, columns]
            if path == "rotation":
                values = values * np.where(values @ rest < 0, -1, 1)[:, None]
            if bone == 0 or np.abs(values - rest).max() > _STILL * max(float(np.abs(rest).max()), 1e-3):
                yield ClipChannel(node, path, "LINEAR", times, values)
    for node, span in skeleton.morph_ranges().items():
        yield ClipChannel(node, "weights", "LINEAR", times, morphs[:, span])
