"""A model's meshes on the GPU, joined into as few draw calls as their surfaces allow."""

import itertools
from collections.abc import Hashable, Iterator, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cinder._maths import Float32s, Float64s
from cinder._native import sim as native
from cinder.models import MeshPart, Model
from cinder.render._culling import Boxes, moved
from cinder.render._gpu import Gpu, Scope
from cinder.render._surfaces import Images, UploadedSurface

_MORPH_WIDTH = 8192  # also in model.vert


def data_texture(scope: Scope, texels: Float32s, width: int) -> Any:
    """A float texture that a shader reads by index, as if it were an array."""
    lines = in_lines(texels, width)
    texture = scope.own(
        scope.context.texture((width, len(lines) // width), lines.shape[1], lines, dtype="f4")
    )
    texture.filter = (scope.context.NEAREST, scope.context.NEAREST)
    return texture


def in_lines(texels: Float32s, width: int) -> Float32s:
    """The texels, padded with zeros to fill whole rows of a texture."""
    lines = np.zeros((-(-max(len(texels), 1) // width) * width, texels.shape[1]), np.float32)
    lines[: len(texels)] = texels
    return lines


class Batch:
    """Mesh parts that share a shader and a surface, in one vertex buffer and one index buffer."""

    def __init__(self, scope: Scope, parts: Sequence[MeshPart], images: Images) -> None:
        self._scope = scope
        first = parts[0]
        self.surface = first.surface
        self.look = UploadedSurface(first.surface, images)
        switches = {"FLAT": first.normals is None, "VERTEX_COLORS": first.colors is not None}
        self.defines = (*self.look.defines, *(name for name, on in switches.items() if on))
        self.main_joints = np.array([part.main_joint() for part in parts])
        self.centre = np.append((first.positions.min(axis=0) + first.positions.max(axis=0)) / 2, 1)

        columns = [_columns(part) for part in parts]
        rows = [np.hstack(list(each.values()), dtype=np.float32, casting="unsafe") for each in columns]
        layout = " ".join(f"{column.shape[1]}f" for column in columns[0].values())
        self._content = [(scope.buffer(np.concatenate(rows)), layout, *columns[0])]
        starts = np.cumsum([0, *map(len, rows[:-1])], dtype=np.uint32)
        triangles = [part.triangles + start for part, start in zip(parts, starts, strict=True)]
        self._indices = scope.buffer(np.concatenate(triangles))
        self._edges = np.cumsum([0, *(each.size for each in triangles)]).tolist()
        self._arrays: dict[Any, Any] = {}

        self.first_morph = first.first_morph
        self.morph_count, self.vertex_count = first.morph_positions.shape[:2]
        self.morphs = None
        if self.morph_count:
            deltas = np.stack([first.morph_positions, first.morph_normals], axis=2)
            self.morphs = data_texture(scope, deltas.reshape(-1, 3), _MORPH_WIDTH)

    def array(self, program: Any) -> Any:
        if program not in self._arrays:
            self._arrays[program] = self._scope.vertex_array(program, self._content, self._indices)
        return self._arrays[program]

    def runs(self, mirrored_joints: NDArray[np.bool_]) -> Iterator[tuple[bool, int, int]]:
        """The ranges of indices that have one winding order, each as (mirrored, first, count)."""
        mirrored = mirrored_joints[self.main_joints]
        turns = (np.flatnonzero(mirrored[1:] != mirrored[:-1]) + 1).tolist() if len(mirrored) > 1 else []
        for start, stop in itertools.pairwise([0, *turns, len(mirrored)]):
            yield bool(mirrored[start]), self._edges[start], self._edges[stop] - self._edges[start]


class UploadedModel:
    def __init__(self, gpu: Gpu, model: Model) -> None:
        self.scope = Scope(gpu, model.path.name)
        self._frames: Float64s = np.tile(np.eye(4), (len(model.rig.sample().palette), 1, 1))
        self._used, self._boxes = _joint_boxes(model.parts, len(self._frames))
        groups: dict[Hashable, list[MeshPart]] = {}
        for part in sorted(model.parts, key=lambda part: np.linalg.det(part.transform) < 0):
            self._frames[part.joints.min() : part.joints.max() + 1] = part.transform
            # A blended part is sorted by its own depth, and a morphed part looks its offsets up by vertex
            # index, so neither can share a batch.
            alone = part.surface.alpha_mode == "BLEND" or len(part.morph_positions)
            key = part if alone else (part.surface, part.normals is None, part.colors is None)
            groups.setdefault(key, []).append(part)
        images = Images(self.scope, software=gpu.software)
        self.batches = [Batch(self.scope, parts, images) for parts in groups.values()]
        self._is_main = np.zeros(len(self._frames), bool)
        for batch in self.batches:
            self._is_main[batch.main_joints] = True
        self.is_blended = any(batch.surface.alpha_mode == "BLEND" for batch in self.batches)

    def to_world(self, transforms: Float64s, palettes: Float32s) -> tuple[Float32s, NDArray[np.bool_], bool]:
        """Skinning palettes that take each vertex straight to world space, as (instances, joints, 3, 4).

        With them come which of each instance's main joints mirror, and whether all the numbers are finite.
        """
        joints, mirrored, is_finite = native.joints_in_world(transforms, self._frames, palettes)
        shape = len(transforms), len(self._frames)
        return joints.reshape(*shape, 3, 4), mirrored.view(bool).reshape(shape) & self._is_main, is_finite

    def bounds(self, joints: Float32s, morphs: Float32s) -> Boxes:
        """Each instance's bounding box.

        A vertex is a weighted mean of points in its joints' boxes, so is inside.
        """
        low, high, morphed = self._boxes
        growth = morphed * np.abs(morphs).max(initial=0)
        low, high = moved((low - growth, high + growth), joints[:, self._used])
        return low.min(axis=1, initial=np.inf), high.max(axis=1, initial=-np.inf)


def _joint_boxes(parts: Sequence[MeshPart], joints: int) -> tuple[NDArray[np.bool_], Float32s]:
    """A mask of the joints that move vertices; and for each, its parts' box and largest morph offset."""
    boxes = np.zeros((3, joints, 3), np.float32)
    boxes[0], boxes[1] = np.inf, -np.inf
    for part in parts:
        own = np.flatnonzero(np.bincount(part.joints[part.weights > 0]))
        morphed = np.abs(part.morph_positions).max(axis=1, initial=0).sum(axis=0)
        boxes[0, own] = np.minimum(boxes[0, own], part.positions.min(axis=0))
        boxes[1, own] = np.maximum(boxes[1, own], part.positions.max(axis=0))
        boxes[2, own] = np.maximum(boxes[2, own], morphed)
    used = boxes[0, :, 0] <= boxes[1, :, 0]
    return used, boxes[:, used]


def _columns(part: MeshPart) -> dict[str, NDArray[Any]]:
    optional = {"normal": part.normals, "vertex_color": part.colors}
    columns: dict[str, NDArray[Any]] = {
        "position": part.positions,
        "joints": part.joints,
        "weights": part.weights,
        **{name: values for name, values in optional.items() if values is not None},
    }
    for place, texture in enumerate(part.surface.maps.values()):
        matrix = np.array(texture.transform)
        columns[f"uv{place}"] = (part.uvs[texture.uv_set] @ matrix[:, :2].T + matrix[:, 2]).clip(-1e9, 1e9)
    return columns
