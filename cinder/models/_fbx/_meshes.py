"""Reads an FBX file's meshes into parts, and places them on their nodes."""

from typing import NamedTuple

import numpy as np
from msgspec.structs import replace
from numpy.typing import NDArray

from cinder._errors import BadValueError
from cinder._maths import Float32s, Floats, square
from cinder._native import fbx as native
from cinder.anim import Skin
from cinder.anim._internal import LARGEST_NUMBER
from cinder.models._fbx._file import FbxFile
from cinder.models._fbx._materials import Materials
from cinder.models._fbx._nodes import NodeTree
from cinder.models._fbx._shapes import BlendChannels
from cinder.models._limits import MOST_MORPHS, require_within
from cinder.models._model import MeshPart, Surface
from cinder.models._palette import Palette

_INFLUENCES = 4
_BYTES_A_PART = 2048
_FACES_SAMPLED = 128


class _Points(NamedTuple):
    """One row for each control point of a mesh. The vertices of the mesh's parts index these rows."""

    positions: Float32s
    joints: NDArray[np.uint32]
    weights: Float32s


class MeshReader:
    def __init__(self, file: FbxFile, tree: NodeTree) -> None:
        self._file = file
        self._tree = tree
        self._morph_count = 0
        self._skins: dict[object, Skin] = {}
        self.materials = Materials(file)
        self.palette = Palette(tree.world)
        self.parts: list[MeshPart] = []
        self.channels: dict[int, BlendChannels] = {}
        """The blend channels of each node that has blend shapes."""

    def skins(self) -> tuple[Skin, ...]:
        return tuple(self._skins.values())

    def bytes_for(self, number: int) -> int:
        """Roughly the memory that reading a node's mesh takes, not counting its morph targets."""
        return 2 * self._file.scene.mesh_bytes(self._tree.nodes[number].mesh)

    def read(self, number: int) -> None:
        file, node, label = self._file, self._tree.nodes[number], self._tree.label(number)
        file.budget.spend(self.bytes_for(number), f"the mesh {label}")
        mesh = file.scene.mesh(node.mesh)
        sources, shapes, slots = mesh.parts, mesh.shapes, node.materials
        if mesh.has_lines:
            file.report.ignored("Points and lines, which are not drawn", label)
        if not sources:
            file.report.ignored("Meshes with no triangles", label)
            return
        if mesh.made_normals:
            file.report.corrected("Meshes with no normals were given some", label)
        skin, points = self._skinned_points(mesh, number, label)
        first_morph = self._add_morphs(number, shapes, label)
        for source in sources:
            vertices = source.points
            file.budget.spend(_BYTES_A_PART + 24 * len(shapes) * len(vertices), f"the mesh {label}")
            material = slots[source.material_slot] if source.material_slot < len(slots) else None
            surface = self.materials.surface(material, tuple(mesh.uv_sets))
            colors = self._colors(source, surface, label)
            if colors is not None and material is None:
                surface = replace(surface, color=(1, 1, 1, 1))
            moves, turns = _displacements(shapes, vertices, len(points.positions))
            part = MeshPart(
                positions=points.positions[vertices],
                normals=normals
                if (normals := self._tidied(source.normals, "normals", label)).any()
                else None,
                colors=colors,
                uvs=self._uvs(source, surface, len(vertices), label),
                triangles=source.triangles,
                joints=points.joints[vertices],
                weights=points.weights[vertices],
                morph_positions=moves,
                morph_normals=turns,
                first_morph=first_morph,
                transform=np.eye(4),
                surface=surface,
                node=number,
            )
            self.parts.append(self.palette.place(self._right_side_out(part, label), number, skin))

    def _right_side_out(self, part: MeshPart, label: str) -> MeshPart:
        """Repairs a part whose normals oppose its faces, as after mirroring.

        Whichever points outwards is kept.
        """
        if part.normals is None:
            return part
        some = part.triangles[:: len(part.triangles) // _FACES_SAMPLED + 1]
        corners = part.positions[some].astype(float)
        faces = np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])
        if (np.einsum("ij,ij->i", faces, part.normals[some[:, 0]]) < 0).mean() < 0.9:
            return part
        self._file.report.corrected(
            "Meshes whose normals opposed their faces were turned right side out", label
        )
        if np.vdot(faces, corners[:, 0] - corners.mean(axis=(0, 1))) < 0:
            return replace(part, triangles=np.ascontiguousarray(part.triangles[:, ::-1]))
        return replace(part, normals=-part.normals, morph_normals=-part.morph_normals)

    def _skinned_points(self, mesh: native.Mesh, number: int, label: str) -> tuple[Skin | None, _Points]:
        report = self._file.report
        positions = _numbers(mesh.points, f"the points of the mesh {label}")
        joints, weights = mesh.joints, mesh.weights
        if not weights.any():
            whole = np.tile(np.array([1, 0, 0, 0], np.float32), (len(positions), 1))
            return None, _Points(positions, np.zeros(whole.shape, np.uint32), whole)
        bones = [self._tree.number_of[id] for id in mesh.joint_nodes]
        if min(bones) < 0:
            raise BadValueError(f"the skin of the mesh {label} has a joint that is not a node")
        binds: Floats = square(mesh.inverse_binds.reshape(-1, 4, 3).swapaxes(1, 2))
        if not np.abs(binds).max() <= LARGEST_NUMBER:
            raise BadValueError(f"the bind matrices of the mesh {label} are not all numbers")
        if mesh.most_weights > _INFLUENCES:
            report.corrected("Vertices with more than four joint influences keep the largest four", label)
        if mesh.dual_quaternions:
            report.corrected("Dual quaternion skins are blended linearly", label)
        if (loose := weights[:, 0] == 0).any():
            report.corrected("Vertices with no skin weights follow their mesh's node", label)
            joints[loose, 0], weights[loose, 0] = len(bones), 1
            bones, binds = [*bones, number], np.concatenate([binds, np.eye(4)[None]])
        skin = Skin(tuple(bones), binds, np.linalg.inv(self.palette.frame(number)))
        skin = self._skins.setdefault((skin.bones, binds.tobytes()), skin)
        return skin, _Points(positions, joints, weights / weights.sum(axis=1, keepdims=True))

    def _add_morphs(self, number: int, shapes: list[native.Shape], label: str) -> int:
        first = self._morph_count
        if shapes:
            self._morph_count += len(shapes)
            require_within(self._morph_count, MOST_MORPHS, "blend shapes")
            self.channels[number] = channels = BlendChannels(shapes)
            for values in (np.array(channels.rest), *(each.offsets for each in shapes)):
                _numbers(values, f"the blend shapes of the mesh {label}")
        return first

    def _colors(self, source: native.Part, surface: Surface, label: str) -> Float32s | None:
        colors = self._tidied(source.colors, "colours", label).clip(0, 1)
        if not len(colors) or (colors[:, :3] == 1).all():
            return None
        # FBX does not say whether vertex colours are to be drawn. Games use them as masks, and tools leave
        # them black.
        if "color" in surface.maps or not colors[:, :3].any():
            self._file.report.ignored("Vertex colours that are all black, or lie under a texture", label)
            return None
        srgb = colors[:, :3]
        colors[:, :3] = np.where(srgb <= 0.04045, srgb / 12.92, ((srgb + 0.055) / 1.055) ** 2.4)
        return colors

    def _uvs(self, source: native.Part, surface: Surface, count: int, label: str) -> dict[int, Float32s]:
        uvs, sets = {}, source.uvs if surface.maps else []
        for number in sorted({texture.uv_set for texture in surface.maps.values()}):
            if number < len(sets) and len(sets[number]):
                uvs[number] = self._tidied(sets[number], "texture coordinates", label)
                uvs[number][:, 1] = 1 - uvs[number][:, 1]  # FBX counts from an image's bottom row
            else:
                uvs[number] = np.zeros((count, 2), np.float32)
                self._file.report.missing(
                    "These meshes have textures but lack their UVs, so export them again with UVs", label
                )
        return uvs

    def _tidied(self, values: Float32s, name: str, label: str) -> Float32s:
        if np.abs(values).max(initial=0) <= LARGEST_NUMBER:
            return values
        self._file.report.corrected(f"Values of {name} that were not numbers were set to zero", label)
        return np.where(np.abs(values) <= LARGEST_NUMBER, values, np.float32(0))


def _numbers(values: Float32s, what: str) -> Float32s:
    if not np.abs(values).max(initial=0) <= LARGEST_NUMBER:
        raise BadValueError(f"{what} are not all numbers")
    return values


def _displacements(
    shapes: list[native.Shape], vertices: NDArray[np.uint32], points: int
) -> tuple[Float32s, Float32s]:
    """The morph offsets of positions and of normals, each as a dense (targets, vertices, 3) array."""
    moves, turns = (np.zeros((len(shapes), len(vertices), 3), np.float32) for _ in range(2))
    row_of = np.full(points if shapes else 0, -1)
    for target, shape in enumerate(shapes):
        listed = shape.points
        row_of[listed] = np.arange(len(listed))
        rows = row_of[vertices]
        row_of[listed] = -1
        moved = np.flatnonzero(rows >= 0)
        moves[target, moved] = shape.offsets[rows[moved]]
        if len(normals := shape.normal_offsets) and np.abs(normals).max() <= 2:
            turns[target, moved] = normals[rows[moved]]
    return moves, turns
