"""A loaded model, and its poses."""

from collections import defaultdict
from collections.abc import Mapping
from pathlib import Path
from typing import Literal, TypeAlias

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from cinder._maths import Float32s, Floats, Vec3
from cinder.anim import Rig, RigPose, Skin, SpringChain, SpringCollider
from cinder.models._report import ImportNote

MapName: TypeAlias = Literal["color", "metal_roughness", "normal", "occlusion", "emissive"]
Wrap: TypeAlias = Literal["repeat", "clamp", "mirror"]


class Texture(Struct, frozen=True, eq=False):
    """An image, with the UV set, transform and sampling that map it onto a mesh."""

    pixels: NDArray[np.uint8]
    """The image as (height, width, RGBA). The top row is first, at v = 0."""
    uv_set: int = 0
    transform: tuple[Vec3, Vec3] = ((1, 0, 0), (0, 1, 0))
    """The UV transform, as two rows that multiply (u, v, 1)."""
    wrap: tuple[Wrap, Wrap] = ("repeat", "repeat")
    smooth: bool = True
    mipmaps: bool = True


class Surface(Struct, frozen=True, eq=False, kw_only=True):
    """The material of a mesh part, in glTF's metal-roughness model. Colours are linear."""

    name: str = ""
    color: tuple[float, float, float, float] = (0.8, 0.8, 0.8, 1.0)
    metallic: float = 0.0
    roughness: float = 0.6
    emissive: Vec3 = (0, 0, 0)
    normal_scale: float = 1.0
    occlusion_strength: float = 1.0
    maps: Mapping[MapName, Texture] = {}
    """The material's textures, by purpose. The colour and emissive maps are in sRGB."""
    alpha_mode: Literal["OPAQUE", "MASK", "BLEND"] = "OPAQUE"
    alpha_cutoff: float = 0.5
    double_sided: bool = False
    unlit: bool = False


class MeshPart(Struct, frozen=True, eq=False, kw_only=True):
    """The triangles of one node that share a material.

    A rigid part is skinned too, wholly to its own node.
    """

    positions: Float32s
    normals: Float32s | None
    """The (n, 3) vertex normals, or None if the part is shaded flat."""
    colors: Float32s | None
    """The (n, 4) linear vertex colours, if the part has any."""
    uvs: Mapping[int, Float32s]
    """The (n, 2) texture coordinates of each UV set that the part's surface uses."""
    triangles: NDArray[np.uint32]
    joints: NDArray[np.uint32]
    """Each vertex's four joints, as (n, 4) indices into a pose's skinning palette."""
    weights: Float32s
    morph_positions: Float32s
    """Each morph target's position offsets, as (targets, n, 3)."""
    morph_normals: Float32s
    first_morph: int
    """The index of the part's first morph target among a pose's morph weights."""
    transform: Floats
    """The 4x4 from skinned vertices to model space, normally the rest transform of the part's node."""
    surface: Surface
    node: int = -1
    """The index of the node that holds the part."""

    def main_joint(self) -> int:
        """The palette index of the joint with the most weight, which decides whether the part is mirrored."""
        first = self.joints.min()
        return int(first + np.bincount((self.joints - first).ravel(), self.weights.ravel()).argmax())


class Model(Struct, frozen=True, eq=False, kw_only=True):
    """The meshes, skeleton and clips of a glTF, VRM, FBX or BVH file. Each node is a bone of `rig`."""

    path: Path
    rig: Rig
    parts: tuple[MeshPart, ...]
    skins: tuple[Skin, ...]
    """The file's skins, in the file's order. Their joints are bones of `rig`."""
    morph_names: Mapping[int, tuple[str, ...]]
    """The names of each node's morph targets, by glTF node index."""
    files: tuple[Path, ...]
    """The other files that the model was read from: buffers, images and added clips."""
    report: tuple[ImportNote, ...]
    humanoid: Mapping[str, int] = {}
    """The node of each humanoid bone, by its VRM 1.0 name such as `leftUpperArm`, if the file states it."""
    spring_chains: tuple[SpringChain, ...] = ()
    """A VRM file's spring bones, by node index and in the model's own units."""
    spring_colliders: tuple[SpringCollider, ...] = ()
    """The colliders that those meet."""

    def sample(self, clip: int | str | None = None, time: float = 0) -> "Pose":
        """The pose of a clip, given by index or name, at `time` seconds on the file's own timeline.

        With no clip, it is the rest pose.
        """
        return Pose(self, self.rig.sample(clip, time))


class Pose:
    """A model in one pose, as `Model.sample` returns it."""

    def __init__(self, model: Model, posed: RigPose) -> None:
        self._model = model
        self._posed = posed

    def node_positions(self) -> dict[int, Float32s]:
        """The position of each node in scene space, by glTF node index."""
        return dict(zip(self._model.rig.skeleton.nodes, self._posed.bones[:, :, 3], strict=True))

    def morph_weights(self) -> dict[int, Float32s]:
        """Each node's morph weights, by glTF node index.

        A node with no morph targets gives an empty array.
        """
        ranges = self._model.rig.skeleton.morph_ranges()
        weights = {node: self._posed.morphs[span] for node, span in ranges.items()}
        return defaultdict(lambda: self._posed.morphs[:0], weights)

    def vertices(self, part: MeshPart) -> Floats:
        """A part's vertex positions in scene space, morphed and skinned on the CPU."""
        weights = self._posed.morphs[part.first_morph :][: len(part.morph_positions)]
        points = part.positions.astype(float)
        for target in np.flatnonzero(weights):
            points += float(weights[target]) * part.morph_positions[target]
        skinned = np.zeros_like(points)
        for joints, shares in zip(part.joints.T, part.weights.T, strict=True):
            if shares.any():
                rows = self._posed.palette[joints]
                skinned += shares[:, None] * (np.einsum("vij,vj->vi", rows[..., :3], points) + rows[..., 3])
        return np.asarray(skinned @ part.transform[:3, :3].T + part.transform[:3, 3])

    def triangles(self, part: MeshPart) -> NDArray[np.uint32]:
        """A part's triangles, wound anticlockwise from the front even where this pose mirrors it."""
        rows = self._posed.palette[part.main_joint()]
        mirrored = np.linalg.det(part.transform[:3, :3] @ rows[:, :3]) < 0
        return part.triangles[:, ::-1] if mirrored else part.triangles

    def bounds(self) -> tuple[Floats, Floats]:
        """The low and high corners of the box around the posed meshes, or zeros if there are no meshes."""
        points = np.concatenate([self.vertices(part) for part in self._model.parts] or [np.zeros((1, 3))])
        return points.min(axis=0), points.max(axis=0)
