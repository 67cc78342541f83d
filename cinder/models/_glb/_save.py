"""Writes a model's nodes, and puts the whole file together."""

import io
from collections.abc import Iterable, Mapping
from typing import IO

import numpy as np

from cinder._errors import BadValueError
from cinder._file_kinds import kind_with_suffix
from cinder._files import PathLike, as_path, file_error
from cinder._maths import unit_rotations
from cinder._schema import to_plain
from cinder._writing import writing
from cinder.anim import ClipChannel, Skeleton
from cinder.anim._internal import COLUMNS
from cinder.models._glb._builder import Builder, Table
from cinder.models._glb._clips import write_channels, write_clip
from cinder.models._glb._meshes import MeshWriter
from cinder.models._gltf._vrm import HUMANOID_KEY
from cinder.models._gltf._vrm_springs import SPRINGS_KEY
from cinder.models._model import Model


def save_model(model: Model, path: PathLike) -> None:
    """Writes a model's meshes, skins, materials and clips as a GLB file.

    Nodes keep their names and indices. It refuses to overwrite a file that the model was read from, or
    one that is not a GLB.
    """
    if not isinstance(model, Model):
        raise BadValueError(f"expected what load_model() returned, not a {type(model).__name__}")
    write_glb(path, model, io.BytesIO(), {})


def write_glb(
    path: PathLike, model: Model, binary: IO[bytes], more_clips: Mapping[str, Iterable[ClipChannel]]
) -> None:
    """Writes a model, and more clips whose channels come one at a time. `binary` is the `Builder`'s."""
    file = as_path(path)
    try:
        with writing(file, kind_with_suffix(".glb"), (model.path, *model.files)) as write:
            builder = Builder(binary)
            _build(builder, model)
            for name, channels in more_clips.items():
                write_channels(builder, name, channels)
            for piece in builder.glb():
                write(piece)
    except BadValueError as error:
        raise file_error(file, f"{error}. Simplify the model, or split it into several files.") from None
    except MemoryError:
        raise file_error(
            file, "there is not enough memory to write it. Simplify the model, or free some."
        ) from None


def _build(file: Builder, model: Model) -> None:
    skeleton = model.rig.skeleton
    file.table |= {"scene": 0, "scenes": [{}]}
    if skeleton.nodes:
        file.table["nodes"] = _nodes(skeleton)
        MeshWriter(file, model).write()
        for clip in model.rig.clips:
            write_clip(file, clip, skeleton)
        file.table["scenes"] = [{"nodes": _roots(file, model)}]
    if model.humanoid:
        file.table["extras"] = {HUMANOID_KEY: dict(model.humanoid)}
    if model.spring_chains:
        springs = to_plain({"chains": model.spring_chains, "colliders": model.spring_colliders})
        file.table.setdefault("extras", {})[SPRINGS_KEY] = springs


def _nodes(skeleton: Skeleton) -> list[Table]:
    """The glTF nodes. Gaps in the skeleton's node indices become empty nodes outside the scene."""
    nodes: list[Table] = [{} for _ in range(max(skeleton.nodes) + 1)]
    rest = np.array(skeleton.rest, float)
    rest[:, 3:7] = unit_rotations(rest[:, 3:7]).clip(-1, 1)
    for node, name, parent, row in zip(
        skeleton.nodes, skeleton.names, skeleton.parents, rest.tolist(), strict=True
    ):
        nodes[node] |= ({"name": name} if name else {}) | {path: row[span] for path, span in COLUMNS.items()}
        if parent >= 0:
            nodes[skeleton.nodes[parent]].setdefault("children", []).append(node)
    return nodes


def _roots(file: Builder, model: Model) -> list[int]:
    """The scene's root nodes. If a skin's joints have no common root, which glTF requires, one is added."""
    skeleton = model.rig.skeleton
    root_of: dict[int, int] = {}
    for node, parent in zip(skeleton.nodes, skeleton.parents, strict=True):
        root_of[node] = node if parent < 0 else root_of[skeleton.nodes[parent]]
    roots = list(dict.fromkeys(root_of.values()))
    for skin in file.table.get("skins", ()):
        if len({root_of[joint] for joint in skin["joints"] if joint in root_of}) > 1:
            return [file.add("nodes", {"name": "CinderScene", "children": roots})]
    return roots
