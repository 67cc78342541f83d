"""A loaded model, and its poses."""

from pathlib import Path

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from cinder._maths import Float32s, Floats
from cinder.anim import Rig, RigPose


class Surface(Struct, frozen=True):
    """How a mesh part looks. The colour is linear RGBA."""

    color: tuple[float, float, float, float] = (0.8, 0.8, 0.8, 1.0)
    metallic: float = 0.0
    roughness: float = 0.6


class MeshPart(Struct, frozen=True, eq=False):
    """Triangles of one surface on one node. A rigid part is skinned too, wholly to its own node."""

    positions: Float32s
    normals: Float32s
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


class Model(Struct, frozen=True, eq=False):
    """The default scene of a glTF file. Each of its nodes is a bone of `rig`."""

    path: Path
    rig: Rig
    parts: tuple[MeshPart, ...]
    warnings: tuple[str, ...]
    """What was corrected or ignored."""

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
        """By glTF node index, for the nodes that have morph targets."""
        return {
            node: self._posed.morphs[span] for node, span in self._model.rig.skeleton.morph_ranges().items()
        }

    def vertices(self, part: MeshPart) -> Floats:
        """A part's positions in scene space, morphed and skinned on the CPU."""
        weights = self._posed.morphs[part.first_morph :][: len(part.morph_positions)]
        points = part.positions + np.tensordot(weights, part.morph_positions, axes=1)
        matrices = part.transform[:3, :3] @ np.einsum(
            "vk,vkij->vij", part.weights, self._posed.palette[part.joints]
        )
        return np.asarray(
            np.einsum("vij,vj->vi", matrices[..., :3], points) + matrices[..., 3] + part.transform[:3, 3]
        )

    def bounds(self) -> tuple[Floats, Floats]:
        """The least and greatest corner of the deformed meshes; zeros if there are none."""
        points = np.concatenate([self.vertices(part) for part in self._model.parts] or [np.zeros((1, 3))])
        return points.min(axis=0), points.max(axis=0)
