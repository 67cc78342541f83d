"""Draws models, morphed and skinned on the GPU."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from cinder._maths import Float32s
from cinder.gltf import MeshPart, Model
from cinder.render._gpu import FrameCache, Gpu, Scope, set_uniforms
from cinder.sim import SkinnedModel

# These two are also in model.vert.
_TEXTURE_WIDTH = 1024
_MOST_ACTIVE_MORPHS = 16

_PALETTE_UNIT, _MORPH_UNIT = 1, 2


def _texels(vectors: Float32s) -> Float32s:
    """Rows of up to four floats, padded out to fill whole lines of a texture."""
    texels = np.zeros((-(-max(len(vectors), 1) // _TEXTURE_WIDTH) * _TEXTURE_WIDTH, 4), np.float32)
    texels[: len(vectors), : vectors.shape[1]] = vectors
    return texels


def _data_texture(scope: Scope, vectors: Float32s) -> Any:
    texels = _texels(vectors)
    size = (_TEXTURE_WIDTH, len(texels) // _TEXTURE_WIDTH)
    texture = scope.own(scope.context.texture(size, 4, texels, dtype="f4"))
    texture.filter = (scope.context.NEAREST, scope.context.NEAREST)
    return texture


class _UploadedPart:
    def __init__(self, scope: Scope, part: MeshPart, programs: Sequence[Any]) -> None:
        self.part = part
        columns = [part.positions, part.normals, part.joints, part.weights]
        vertices = scope.buffer(np.hstack(columns, dtype=np.float32, casting="unsafe"))
        indices = scope.buffer(part.triangles)
        content: list[tuple[Any, ...]] = [
            (vertices, "3f 3f 4f 4f", "position", "normal", "joints", "weights")
        ]
        self.arrays = {program: scope.vertex_array(program, content, indices) for program in programs}
        deltas = np.stack([part.morph_positions, part.morph_normals], axis=2)
        self.morphs = _data_texture(scope, deltas.reshape(-1, 3))


class _UploadedModel:
    def __init__(self, gpu: Gpu, model: Model, programs: Sequence[Any]) -> None:
        self.scope = Scope(gpu, model.path.name)
        self.parts = [_UploadedPart(self.scope, part, programs) for part in model.parts]
        self.palette = _data_texture(self.scope, model.rig.sample().palette.reshape(-1, 4))


class ModelPass:
    def __init__(self, gpu: Gpu, scope: Scope) -> None:
        self.lit = scope.program("model.vert", "model.frag")
        self.depth = scope.program("model.vert", "depth.frag")
        programs = (self.lit, self.depth)
        for program in programs:
            set_uniforms(program, palette=_PALETTE_UNIT, morph_deltas=_MORPH_UNIT)
        self._cache: FrameCache[Model, _UploadedModel] = FrameCache(
            lambda m: _UploadedModel(gpu, m, programs)
        )
        self._models: Sequence[SkinnedModel] = ()

    def prepare(self, models: Sequence[SkinnedModel]) -> None:
        self._models = models
        self._cache.keep_only(each.model for each in models)

    def draw(self, program: Any) -> None:
        for each in self._models:
            uploaded = self._cache[each.model]
            uploaded.palette.write(_texels(each.palette.reshape(-1, 4)))
            uploaded.palette.use(_PALETTE_UNIT)
            for drawn in uploaded.parts:
                part = drawn.part
                drawn.morphs.use(_MORPH_UNIT)
                set_uniforms(
                    program,
                    transform=each.transform @ part.transform,
                    color=part.surface.color[:3],
                    metallic=part.surface.metallic,
                    roughness=part.surface.roughness,
                    **_morph_uniforms(part, each.morphs),
                )
                drawn.arrays[program].render()


def _morph_uniforms(part: MeshPart, all_weights: Float32s) -> dict[str, Any]:
    weights = all_weights[part.first_morph :][: len(part.morph_positions)]
    active = np.argsort(-np.abs(weights))[: min(np.count_nonzero(weights), _MOST_ACTIVE_MORPHS)]
    padding = (0, _MOST_ACTIVE_MORPHS - len(active))
    return {
        "morph_count": len(active),
        "morph_starts": np.pad(active * len(part.positions), padding),
        "morph_weights": np.pad(weights[active], padding),
    }
