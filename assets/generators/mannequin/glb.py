"""Writing the figure and its clips as binary glTF."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pygltflib as gltf
from numpy.typing import NDArray

from .figure import Figure
from .pose import Clip
from .skeleton import BONE_INDEX, BONES
from .skinning import breath_deltas

_COMPONENTS = {"float32": gltf.FLOAT, "uint16": gltf.UNSIGNED_SHORT, "uint8": gltf.UNSIGNED_BYTE}
_SHAPES = {(): "SCALAR", (3,): "VEC3", (4,): "VEC4", (4, 4): "MAT4"}
_MESH_NODE = len(BONES)

# Name, linear base colour, metallic, roughness.
_MATERIALS = [("Shell", (0.80, 0.76, 0.69), 0.0, 0.42), ("Accent", (0.035, 0.037, 0.043), 0.0, 0.65)]


class _Document:
    def __init__(self) -> None:
        self.root = gltf.GLTF2(asset=gltf.Asset(generator="Cinder mannequin generator"))
        self.blob = bytearray()

    def accessor(self, array: NDArray[Any], target: int | None = None, bounded: bool = False) -> int:
        data = array.astype(np.float32) if array.dtype == np.float64 else array
        rows = data.reshape(len(data), -1)
        view = gltf.BufferView(buffer=0, byteOffset=len(self.blob), byteLength=data.nbytes, target=target)
        accessor = gltf.Accessor(
            bufferView=len(self.root.bufferViews),
            componentType=_COMPONENTS[data.dtype.name],
            count=len(data),
            type=_SHAPES[data.shape[1:]],
            min=rows.min(axis=0).tolist() if bounded else None,
            max=rows.max(axis=0).tolist() if bounded else None,
        )
        self.blob += data.tobytes() + bytes(-data.nbytes % 4)
        self.root.bufferViews.append(view)
        self.root.accessors.append(accessor)
        return len(self.root.accessors) - 1

    def save(self, path: Path, top_nodes: list[int]) -> None:
        self.root.scenes, self.root.scene = [gltf.Scene(nodes=top_nodes)], 0
        self.root.buffers = [gltf.Buffer(byteLength=len(self.blob))]
        self.root.set_binary_blob(bytes(self.blob))
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(b"".join(self.root.save_to_bytes()))


def _primitive(document: _Document, figure: Figure, material: int) -> Any:
    mesh = figure.mesh
    used, indices = np.unique(mesh.triangles[mesh.accented == bool(material)].ravel(), return_inverse=True)
    positions, normals = mesh.positions[used], mesh.normals[used]
    # Rounding keeps differences between maths libraries from reordering near-equal weights.
    all_weights = figure.weights[used].round(4)
    joints = np.argsort(-all_weights, axis=1, kind="stable")[:, :4]
    weights = np.take_along_axis(all_weights, joints, axis=1)
    position_deltas, normal_deltas = breath_deltas(positions, normals)

    def attribute(array: NDArray[Any], bounded: bool = False) -> int:
        return document.accessor(array, gltf.ARRAY_BUFFER, bounded)

    return gltf.Primitive(
        attributes=gltf.Attributes(
            POSITION=attribute(positions, bounded=True),
            NORMAL=attribute(normals),
            JOINTS_0=attribute(np.where(weights > 0.0, joints, 0).astype(np.uint8)),
            WEIGHTS_0=attribute(weights / weights.sum(axis=1, keepdims=True)),
        ),
        targets=[{"POSITION": attribute(position_deltas, bounded=True), "NORMAL": attribute(normal_deltas)}],
        indices=document.accessor(indices.astype(np.uint16), gltf.ELEMENT_ARRAY_BUFFER),
        material=material,
    )


def _bone_nodes() -> list[Any]:
    nodes = []
    for bone in BONES:
        offset = bone.position - BONES[BONE_INDEX[bone.parent or bone.name]].position
        children = [index for index, child in enumerate(BONES) if child.parent == bone.name]
        nodes.append(gltf.Node(name=bone.name, translation=offset.round(7).tolist(), children=children))
    return nodes


def _skin(document: _Document) -> Any:
    inverse_binds = np.tile(np.eye(4), (len(BONES), 1, 1))
    # glTF matrices are column-major, so the translation is the last row here.
    inverse_binds[:, 3, :3] = [-bone.position for bone in BONES]
    return gltf.Skin(
        name="Mannequin",
        joints=list(range(len(BONES))),
        skeleton=BONE_INDEX["Root"],
        inverseBindMatrices=document.accessor(inverse_binds),
    )


def _animation(document: _Document, clip: Clip, breathes: bool) -> Any:
    tracks = [(BONE_INDEX["Hips"], "translation", clip.hips)]
    tracks += [
        (index, "rotation", clip.rotations[:, index]) for index, bone in enumerate(BONES) if bone.parent
    ]
    if breathes:
        tracks.append((_MESH_NODE, "weights", clip.breath))
    if clip.root is not None:
        tracks.append((BONE_INDEX["Root"], "translation", clip.root))
    times = document.accessor(clip.times, bounded=True)
    animation = gltf.Animation(name=clip.name, extras={"ground_speed": clip.ground_speed})
    for sampler, (node, path, values) in enumerate(tracks):
        animation.samplers.append(gltf.AnimationSampler(input=times, output=document.accessor(values)))
        target = gltf.AnimationChannelTarget(node=node, path=path)
        animation.channels.append(gltf.AnimationChannel(sampler=sampler, target=target))
    return animation


def write_glb(path: Path, figure: Figure, clips: Sequence[Clip]) -> None:
    document = _Document()
    root = document.root
    for name, colour, metallic, roughness in _MATERIALS:
        factors = gltf.PbrMetallicRoughness(
            baseColorFactor=[*colour, 1.0], metallicFactor=metallic, roughnessFactor=roughness
        )
        root.materials.append(gltf.Material(name=name, pbrMetallicRoughness=factors, alphaCutoff=None))
    primitives = [_primitive(document, figure, material) for material in range(len(_MATERIALS))]
    root.meshes = [
        gltf.Mesh(name="Mannequin", primitives=primitives, weights=[0.0], extras={"targetNames": ["Breathe"]})
    ]
    root.nodes = [*_bone_nodes(), gltf.Node(name="Mannequin", mesh=0, skin=0)]
    root.skins = [_skin(document)]
    root.animations = [_animation(document, clip, breathes=True) for clip in clips]
    document.save(path, [BONE_INDEX["Root"], _MESH_NODE])


def write_clips(path: Path, clips: Sequence[Clip]) -> None:
    """Write the skeleton and the clips, with no mesh."""
    document = _Document()
    document.root.nodes = _bone_nodes()
    document.root.skins = [_skin(document)]
    document.root.animations = [_animation(document, clip, breathes=False) for clip in clips]
    document.save(path, [BONE_INDEX["Root"]])
