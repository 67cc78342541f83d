"""Writes each node's parts as one mesh, with a skin unless they are all rigid."""

import itertools
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from cinder._errors import BadValueError
from cinder._maths import Float32s, Floats
from cinder.anim import Skin
from cinder.models._glb._builder import INDICES, VERTICES, Builder, Table
from cinder.models._glb._materials import MaterialWriter, uv_sets
from cinder.models._model import MeshPart, Model

_MOST_SKIN_JOINTS = 1 << 16


class MeshWriter:
    def __init__(self, file: Builder, model: Model) -> None:
        self._file = file
        self._model = model
        self._skeleton = model.rig.skeleton
        self._materials = MaterialWriter(file)
        self._firsts = np.cumsum([0, *(len(skin.bones) for skin in self._skeleton.skins)])
        self._stand_ins: dict[tuple[int, bytes], int] = {}
        self._skins: dict[tuple[Skin, ...], tuple[int, NDArray[np.int64]]] = {}

    def write(self) -> None:
        for skin in self._model.skins:  # first, so that they keep their order
            self._skin((skin,))
        by_node: dict[int, list[MeshPart]] = {}
        for part in self._model.parts:
            node = part.node if part.node >= 0 else self._skeleton.nodes[self._skin_of(part).bones[0]]
            by_node.setdefault(node, []).append(part)
        for node, parts in by_node.items():
            self._write_mesh(node, parts)

    def _write_mesh(self, node: int, parts: Sequence[MeshPart]) -> None:
        entry, weights = self._file.table["nodes"][node], self._skeleton.morphs.get(node, ())
        primitives = [self._primitive(part, len(weights)) for part in parts]
        skins = tuple(dict.fromkeys(map(self._skin_of, parts)))
        if not all(self._is_rigid(skin, node) for skin in skins):
            entry["skin"], renumbered = self._skin(skins)
            firsts = dict(
                zip(skins, itertools.accumulate((len(each.bones) for each in skins), initial=0), strict=False)
            )
            for part, primitive in zip(parts, primitives, strict=True):
                within = part.joints - self._firsts[self._stretch_of(part)] + firsts[self._skin_of(part)]
                joints, shares = _influences(renumbered[within], part.weights)
                primitive["attributes"]["JOINTS_0"] = self._file.accessor(joints, VERTICES)
                primitive["attributes"]["WEIGHTS_0"] = self._file.accessor(shares, VERTICES)
        mesh: Table = {"name": entry.get("name", ""), "primitives": primitives}
        if weights:
            mesh["weights"] = list(map(float, weights))
            mesh["extras"] = {"targetNames": self._model.morph_names.get(node, ())}
        entry["mesh"] = self._file.share("meshes", mesh)

    def _primitive(self, part: MeshPart, morphs: int) -> Table:
        file = self._file
        attributes = {"POSITION": file.accessor(part.positions, VERTICES, bounded=True)}
        if part.normals is not None:
            attributes["NORMAL"] = file.accessor(_unit(part.normals), VERTICES)
        if part.colors is not None:
            attributes["COLOR_0"] = file.accessor(part.colors.clip(0, 1), VERTICES)
        for number, uv_set in enumerate(uv_sets(part.surface)):
            attributes[f"TEXCOORD_{number}"] = file.accessor(part.uvs[uv_set], VERTICES)
        indices = part.triangles.reshape(-1, 1).astype(
            np.uint16 if len(part.positions) < 1 << 16 else np.uint32
        )
        primitive: Table = {
            "attributes": attributes,
            "indices": file.accessor(indices, INDICES),
            "material": self._materials.material(part.surface),
        }
        moved = {"POSITION": part.morph_positions}
        if part.normals is not None and part.morph_normals.any():
            moved["NORMAL"] = part.morph_normals
        still = np.zeros(part.positions.shape, np.float32)  # all of a mesh's parts need all of its targets
        if morphs:
            primitive["targets"] = [
                {
                    name: file.displacements(rows[i] if i < len(rows) else still)
                    for name, rows in moved.items()
                }
                for i in range(morphs)
            ]
        return primitive

    def _stretch_of(self, part: MeshPart) -> int:
        """The index, among the skeleton's skins, of the skin that a part's joints belong to."""
        return int(np.searchsorted(self._firsts, part.joints[0, 0], side="right")) - 1

    def _skin_of(self, part: MeshPart) -> Skin:
        return self._skeleton.skins[self._stretch_of(part)]

    def _is_rigid(self, skin: Skin, node: int) -> bool:
        alone = len(skin.bones) == 1 and self._skeleton.nodes[skin.bones[0]] == node
        return alone and np.array_equal(skin.inverse_binds[0], np.eye(4))

    def _skin(self, skins: tuple[Skin, ...]) -> tuple[int, NDArray[np.int64]]:
        """Merges skins into one glTF skin. Returns its index, and each of their joints' place in it."""
        if skins not in self._skins:
            binds: dict[int, Floats] = {}
            joints = []
            for skin in skins:
                for bone, bind in zip(skin.bones, skin.inverse_binds, strict=True):
                    node = self._skeleton.nodes[bone]
                    if not np.array_equal(binds.setdefault(node, bind), bind):
                        node = self._stand_in(node, bind)
                        binds[node] = bind
                    joints.append(node)
            if len(binds) > _MOST_SKIN_JOINTS:
                raise BadValueError(f"a skin has more than the {_MOST_SKIN_JOINTS:,} joints that glTF allows")
            matrices, places = np.array(list(binds.values())), {node: i for i, node in enumerate(binds)}
            matrices[:, 3] = (0, 0, 0, 1)
            columns = self._file.accessor(matrices.swapaxes(1, 2).reshape(-1, 16))
            index = self._file.share("skins", {"joints": list(binds), "inverseBindMatrices": columns})
            self._skins[skins] = index, np.array([places[node] for node in joints])
        return self._skins[skins]

    def _stand_in(self, node: int, bind: Floats) -> int:
        """An extra child node to use as a joint, since a skin may give a node only one bind matrix."""
        key = node, bind.tobytes()
        if key not in self._stand_ins:
            self._stand_ins[key] = self._file.add("nodes", {})
            self._file.table["nodes"][node].setdefault("children", []).append(self._stand_ins[key])
        return self._stand_ins[key]


def _unit(normals: Float32s) -> Floats:
    lengths = np.linalg.norm(normals.astype(float), axis=1, keepdims=True)
    return np.where(lengths > 1e-12, normals / np.maximum(lengths, 1e-12), (0, 1, 0))


def _influences(joints: NDArray[np.int64], shares: Float32s) -> tuple[NDArray[np.uint16], Floats]:
    """Joints and weights as glTF requires: no joint twice, a sum of one, and joint 0 for a zero weight."""
    weights = shares.astype(float)
    for early, late in itertools.combinations(range(joints.shape[1]), 2):
        same = joints[:, early] == joints[:, late]
        weights[same, early] += weights[same, late]
        weights[same, late] = 0
    weights = (weights / weights.sum(axis=1, keepdims=True)).astype(np.float32)
    return np.where(weights > 0, joints, 0).astype(np.uint16), weights
