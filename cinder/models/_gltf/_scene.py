"""Reads the default scene's meshes into parts, and places them on their nodes."""

from collections import Counter
from collections.abc import Callable

import numpy as np
from msgspec.structs import replace

from cinder._errors import BadValueError
from cinder._maths import Floats
from cinder.anim import Skeleton, Skin
from cinder.anim._internal import LARGEST_NUMBER
from cinder.models._gltf._container import Container
from cinder.models._gltf._json import Mesh, item
from cinder.models._gltf._materials import Materials
from cinder.models._gltf._meshes import read_part, target_count, target_names
from cinder.models._gltf._nodes import NodeTree
from cinder.models._gltf._vertices import TRIANGLES, vertices_kept
from cinder.models._limits import MOST_JOINTS, MOST_MORPHS, require_within
from cinder.models._model import MeshPart
from cinder.models._palette import Palette
from cinder.models._report import named

_BYTES_A_PLACED_VERTEX, _BYTES_A_PLACED_PART = 96, 2048


class SceneReader:
    def __init__(self, file: Container) -> None:
        self._file = file
        self._tree = NodeTree(file.document, file.report)
        self._materials = Materials(file)
        self._unplaced: dict[tuple[int, int, bool], MeshPart | None] = {}
        self._palette = Palette(self._tree.world)
        self._morph_count = 0
        self._morphs: dict[int, tuple[float, ...]] = {}
        self._skin_nodes: dict[int, int] = {}
        self.parts: list[MeshPart] = []
        self.morph_names: dict[int, tuple[str, ...]] = {}
        require_within(sum(len(skin.joints) for skin in file.document.skins), MOST_JOINTS, "joints")
        self._skins = [self._read_skin(index) for index in range(len(file.document.skins))]

    def read_meshes(self, progress: Callable[[float], None]) -> None:
        document = self._file.document
        with_meshes = [(i, mesh) for i in self._tree.shown if (mesh := document.nodes[i].mesh) is not None]
        uses = Counter(mesh for _, mesh in with_meshes)
        least = sum(count * self._least_bytes(mesh) for mesh, count in uses.items())
        self._file.budget.require(least, "each copy of its meshes")
        total, done = sum(count * len(document.meshes[mesh].primitives) for mesh, count in uses.items()), 0
        for node, mesh in with_meshes:
            first_morph = self._add_morphs(node, document.meshes[mesh])
            for primitive in range(len(document.meshes[mesh].primitives)):
                progress(done / total)
                done += 1
                self._place(node, mesh, primitive, first_morph)

    def skeleton(self) -> Skeleton:
        """A skeleton of every node, with palette entries for every mesh."""
        tree = self._tree
        names = tuple(self._file.document.nodes[index].name for index in tree.order)
        return Skeleton(
            names, tuple(tree.order), tuple(tree.parents), tree.rest, tuple(self._palette.skins), self._morphs
        )

    def skins(self) -> tuple[Skin, ...]:
        """The file's own skins, each relative to the first node that is drawn with it."""
        return tuple(
            replace(
                skin, to_mesh=np.linalg.inv(self._palette.frame(self._tree.bone_of[self._skin_nodes[index]]))
            )
            if index in self._skin_nodes
            else skin
            for index, skin in enumerate(self._skins)
        )

    def _least_bytes(self, mesh: int) -> int:
        primitives = item(self._file.document.meshes, mesh, "mesh").primitives
        drawn = (each for each in primitives if each.mode >= TRIANGLES and "POSITION" in each.attributes)
        vertices = sum(vertices_kept(self._file, each) for each in drawn)
        return _BYTES_A_PLACED_PART * len(primitives) + _BYTES_A_PLACED_VERTEX * vertices

    def _read_skin(self, index: int) -> Skin:
        skin = self._file.document.skins[index]
        count, label = len(skin.joints), named(skin.name, index)
        binds: Floats = np.tile(np.eye(4), (count, 1, 1))
        if skin.inverse_bind_matrices is not None:
            stored = self._file.floats(skin.inverse_bind_matrices, 16)
            if len(stored) < count:
                raise BadValueError(
                    f"the skin {label} has {count} joints but {len(stored)} inverse bind matrices"
                )
            binds = stored[:count].reshape(-1, 4, 4).transpose(0, 2, 1)
            if not np.abs(binds).max() <= LARGEST_NUMBER:
                raise BadValueError(f"the inverse bind matrices of the skin {label} are not all numbers")
        return Skin(tuple(self._tree.bone_of[joint] for joint in skin.joints), binds, np.eye(4))

    def _add_morphs(self, node: int, mesh: Mesh) -> int:
        first, count = self._morph_count, target_count(mesh)
        if count:
            self._morph_count += count
            require_within(self._morph_count, MOST_MORPHS, "morph targets")
            weights = self._file.document.nodes[node].weights or mesh.weights or ()
            self._morphs[node] = (*weights, *[0.0] * count)[:count]
            self.morph_names[node] = target_names(mesh)
        return first

    def _place(self, node: int, mesh: int, number: int, first_morph: int) -> None:
        file, document = self._file, self._file.document
        label = named(document.meshes[mesh].name, mesh)
        primitive, skin = document.meshes[mesh].primitives[number], document.nodes[node].skin
        if skin is not None:
            item(self._skins, skin, "skin")
            if not {"JOINTS_0", "WEIGHTS_0"} <= primitive.attributes.keys():
                file.report.corrected("Meshes with a skin but no weights follow their own node", label)
                skin = None
        key = (mesh, number, skin is not None)
        reused = key in self._unplaced
        if not reused:
            self._unplaced[key] = read_part(file, self._materials, primitive, label, skinned=skin is not None)
        part = self._unplaced[key]
        copied = (
            _BYTES_A_PLACED_VERTEX * len(part.positions) + part.triangles.nbytes if part and reused else 0
        )
        file.budget.spend(_BYTES_A_PLACED_PART + copied, f"each copy of the mesh {label}")
        if part is None:
            return
        if skin is not None and part.joints.max() >= len(self._skins[skin].bones):
            raise BadValueError(
                f"a vertex of the mesh {label} uses joint index {part.joints.max()}, "
                f"but its skin has only {len(self._skins[skin].bones)} joints"
            )
        if skin is not None:
            self._skin_nodes.setdefault(skin, node)
        placed = self._palette.place(
            part, self._tree.bone_of[node], None if skin is None else self._skins[skin]
        )
        self.parts.append(replace(placed, first_morph=first_morph, node=node))
