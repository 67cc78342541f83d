"""Builds a model from a file, with the reader of its format."""

from pathlib import Path

import numpy as np
from msgspec.structs import replace

from cinder._errors import BadValueError
from cinder._files import PathLike, as_path, file_error, within_memory
from cinder._maths import whole
from cinder.anim import Skeleton
from cinder.anim._internal import CLIP_MAGIC
from cinder.models._bvh._read import read_bvh
from cinder.models._fbx._read import read_fbx
from cinder.models._formats import format_of
from cinder.models._gltf._read import read_gltf
from cinder.models._limits import LimitError
from cinder.models._model import Model
from cinder.models._report import Progress

_READERS = {
    "glTF": (read_gltf, "Export the model again as glTF 2.0."),
    "FBX": (read_fbx, "Download it again, or export it again as a binary FBX."),
    "BVH": (read_bvh, "Correct that, or export it again."),
}


def load_model(path: PathLike, *, progress: Progress | None = None) -> Model:
    """Loads a glTF, GLB, VRM, FBX or BVH file as a model.

    `progress` is called with the fraction done, from 0 to 1, and the name of the next step. It may raise to
    cancel the import.
    """
    file = as_path(path)
    read, cure = _READERS[format_of(file)]
    try:
        # Overflow is silenced here, and caught by the readers' checks on the resulting values.
        with within_memory(file), np.errstate(all="ignore"):
            return read(file, progress or (lambda share, step: None))
    except LimitError as error:
        raise file_error(file, f"{error}. Simplify it, or split it into several files.") from None
    except BadValueError as error:
        raise file_error(file, f"{error}. {cure}") from None


def skeleton_from_gltf(model: Model | PathLike, skin: int = 0) -> Skeleton:
    """The skeleton of one of a model's skins: its joints and their ancestors, parents first.

    `skin` is an index into `Model.skins`. The model may be in any format that `load_model` reads.
    """
    model = model if isinstance(model, Model) else load_model(model)
    if not model.skins:
        raise BadValueError(f"{model.rig.name} has no skin. Its nodes are the bones of its rig's skeleton.")
    chosen = model.skins[whole(skin, f"the skin of {model.rig.name}", 0, len(model.skins) - 1)]
    everything = model.rig.skeleton
    needed: set[int] = set()
    for bone in chosen.bones:
        while bone >= 0 and bone not in needed:
            needed.add(bone)
            bone = everything.parents[bone]
    kept = sorted(needed)
    renumbered = {old: new for new, old in enumerate(kept)}
    nodes = tuple(everything.nodes[bone] for bone in kept)
    return Skeleton(
        names=tuple(everything.names[bone] for bone in kept),
        nodes=nodes,
        parents=tuple(renumbered.get(everything.parents[bone], -1) for bone in kept),
        rest=everything.rest[kept],
        skins=(replace(chosen, bones=tuple(renumbered[bone] for bone in chosen.bones)),),
        morphs={node: everything.morphs[node] for node in nodes if node in everything.morphs},
    )


def is_cooked(file: Path) -> bool:
    try:
        if file.is_file():
            with file.open("rb") as stream:
                return stream.read(4) == CLIP_MAGIC or file.suffix.lower() == ".cclip"
    except OSError:
        pass  # the reader will report why the file cannot be read
    return False
