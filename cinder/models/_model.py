"""A loaded model, and its poses."""

from collections import defaultdict
from collections.abc import Mapping
from pathlib import Path
from typing import Literal, TypeAlias

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from cinder._maths import Float32s, Floats, Vec3
from cinder.anim import Rig, RigPose, Skin
from cinder.models._report import ImportNote

MapName: TypeAlias = Literal["color", "metal_roughness", "normal", "occlusion", "emissive"]
Wrap: TypeAlias = Literal["repeat", "clamp", "mirror"]


class Texture(Struct, frozen=True, eq=False):
    """An image, and how it is laid on a mesh."""

    pixels: NDArray[np.uint8]
    """(height, width, RGBA). The top row is first, at v = 0."""
    uv_set: int = 0
    transform: tuple[Vec3, Vec3] = ((1, 0, 0), (0, 1, 0))
    """Two rows, which act on (u, v, 1)."""
    wrap: tuple[Wrap, Wrap] = ("repeat", "repeat")
    smooth: bool = True
    mipmaps: bool = True


class Surface(Struct, frozen=True, eq=False, kw_only=True):
    """How a mesh part looks: glTF's metal-roughness material. Colours are linear."""

    name: str = ""
    color: tuple[float, float, float, float] = (0.8, 0.8, 0.8, 1.0)
    metallic: float = 0.0
    roughness: float = 0.6
    emissive: Vec3 = (0, 0, 0)
    normal_scale: float = 1.0
    occlusion_strength: float = 1.0
    maps: Mapping[MapName, Texture] = {}
    """The colour and emissive maps are in sRGB."""
    alpha_mode: Literal["OPAQUE", "MASK", "BLEND"] = "OPAQUE"
    alpha_cutoff: float = 0.5
    double_sided: bool = False
    unlit: bool = False


class MeshPart(Struct, frozen=True, eq=False, kw_only=True):
    """Triangles of one surface on one node. A rigid part is skinned too, wholly to its own node."""

    positions: Float32s
    normals: Float32s | None
    """None: it is shaded flat."""
    colors: Float32s | None
    """(n, 4), linear."""
    uvs: Mapping[int, Float32s]
    """The sets of texture coordinates that its surface uses."""
    triangles: NDArray[np.uint32]
    joints: NDArray[np.uint32]
    """(n, 4) indices into a pose's palette."""
    weights: Float32s
    morph_positions: Float32s
    """(targets, n, 3) displacements."""
    morph_normals: Float32s
    first_morph: int
    """Where its targets' weights begin among a pose's."""
    transform: Floats
    """The 4x4 that takes the skinned vertices to model space: its node's, at rest."""
    surface: Surface
    node: int = -1
    """The node that holds it."""

    def main_joint(self) -> int:
        """The entry of the palette that carries most of it, and so says whether it is mirrored."""
        first = self.joints.min()
        return int(first + np.bincount((self.joints - first).ravel(), self.weights.ravel()).argmax())


class Model(Struct, frozen=True, eq=False, kw_only=True):
    """The scene of a glTF, VRM, FBX or BVH file. Each of its nodes is a bone of `rig`."""

    path: Path
    rig: Rig
    parts: tuple[MeshPart, ...]
    skins: tuple[Skin, ...]
    """The file's skins, in its order, over the bones of `rig`."""
    morph_names: Mapping[int, tuple[str, ...]]
    """By glTF node index."""
    files: tuple[Path, ...]
    """The other files that it was read from: buffers, images and added clips."""
    report: tuple[ImportNote, ...]
    humanoid: Mapping[str, int] = {}
    """The node of each humanoid bone, such as `leftUpperArm` as VRM 1.0 names it, if the file says."""

    def sample(self, clip: int | str | None = None, time: float = 0) -> "Pose":
        """A clip, by index or name, at a glTF time. None is the rest pose."""
        return Pose(self, self.rig.sample(clip, time))


class Pose:
    def __init__(self, model: Model, posed: RigPose) -> None:
        self._model = model
        self._posed = posed

    def node_positions(self) -> dict[int, Float32s]:
        """In scene space, by glTF node index."""
        return dict(zip(self._model.rig.skeleton.nodes, self._posed.bones[:, :, 3], strict=True))

    def morph_weights(self) -> dict[int, Float32s]:
        """By glTF node index. It lists the nodes that have morph targets; any other has no weights."""
        ranges = self._model.rig.skeleton.morph_ranges()
        weights = {node: self._posed.morphs[span] for node, span in ranges.items()}
        return defaultdict(lambda: self._posed.morphs[:0], weights)

    def vertices(self, part: MeshPart) -> Floats:
        """A part's positions in scene space, morphed and skinned on the CPU."""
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
        """The least and greatest corner of the deformed meshes; zeros if there are none."""
        points = np.concatenate([self.vertices(part) for part in self._model.parts] or [np.zeros((1, 3))])
        return points.min(axis=0), points.max(axis=0)
