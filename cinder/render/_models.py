"""Draws models, morphed and skinned on the GPU."""

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cinder._maths import Float32s, Vec3
from cinder.models import Model
from cinder.render._culling import CullingVolume
from cinder.render._gpu import FrameCache, Gpu, Scope, set_uniforms
from cinder.render._meshes import Batch, UploadedModel, data_texture, in_lines
from cinder.render._surfaces import FIRST_MAP_UNIT
from cinder.sim import SkinnedModel

_POSE_WIDTH = 1024  # also in model.vert
_POSE_UNIT, _MORPH_UNIT = 1, 2
# Exporters often mark a whole character as blended. Its opaque pixels must still write depth.
_SOLID = 0.99
_CASTS_A_SHADOW = 0.5
_ANY_ALPHA = 1e30
_FRAGMENTS = {"shadow": "model_depth.frag", "ghost": "ghost.frag"}


class _Posed:
    """Instances of a model that are drawn together, and where their poses lie in the shared texture."""

    def __init__(
        self, joints: Float32s, morphs: Float32s, mirrored: NDArray[np.bool_], first_texel: int
    ) -> None:
        self.count = len(joints)
        self.joints: Float32s = joints[0]
        self.mirrored = mirrored
        self.first_joint = first_texel
        self.first_weight = first_texel + 3 * len(self.joints)
        rows = [joints.reshape(self.count, -1, 4), morphs[:, :, None].repeat(4, axis=2)]
        self.texels: Float32s = np.concatenate(rows, axis=1, dtype=np.float32).reshape(-1, 4)


def _alike(
    uploaded: UploadedModel, drawn: Sequence[SkinnedModel], volume: CullingVolume
) -> Iterator[tuple[Float32s, Float32s, NDArray[np.bool_]]]:
    """Groups the visible instances by which joints they mirror.

    Yields joints, morph weights and that mask.
    """
    transforms = np.concatenate([np.asarray(each.transform, float).reshape(-1, 4, 4) for each in drawn])
    palettes = np.concatenate([np.asarray(each.palette, np.float32).reshape(-1, 3, 4) for each in drawn])
    morphs = np.concatenate([np.array(each.morphs, copy=None, ndmin=2) for each in drawn])
    if not len(transforms):
        return
    joints, mirrored, is_finite = uploaded.to_world(transforms, palettes)
    # Boxes cost as much for one copy as for a hundred, and the player is nearly always in view.
    if not (len(joints) == 1 and is_finite and volume.shows(transforms[0])):
        shown = volume.overlaps(uploaded.bounds(joints, morphs))
        joints, morphs, mirrored = joints[shown], morphs[shown], mirrored[shown]
    while len(joints) > 1 and not (same := (mirrored == mirrored[0]).all(axis=1)).all():
        yield joints[same], morphs[same], mirrored[0]
        joints, morphs, mirrored = joints[~same], morphs[~same], mirrored[~same]
    if len(joints):
        yield joints, morphs, mirrored[0]


class ModelPass:
    def __init__(self, gpu: Gpu, scope: Scope) -> None:
        self._context = gpu.context
        self._scope = scope
        self._programs: dict[tuple[str, ...], Any] = {}
        self._cache: FrameCache[Model, UploadedModel] = FrameCache(lambda model: UploadedModel(gpu, model))
        self._poses = data_texture(scope, np.zeros((1, 4), np.float32), _POSE_WIDTH)
        self._drawn: list[tuple[_Posed, Batch]] = []
        self._ghosts: list[tuple[_Posed, Batch]] = []

    def keep_only(self, models: Iterable[SkinnedModel]) -> None:
        self._cache.keep_only(piece for each in models for piece in _pieces(each))

    def prepare(
        self, models: Sequence[SkinnedModel], volume: CullingVolume, ghosts: Sequence[SkinnedModel] = ()
    ) -> None:
        together: dict[tuple[UploadedModel, bool, int], list[SkinnedModel]] = {}
        for index, each in enumerate([*models, *ghosts]):
            for piece in _pieces(each):
                uploaded = self._cache[piece]
                # A blended model is sorted by its own depth, so it is not instanced.
                key = (uploaded, index >= len(models), index if uploaded.is_blended else 0)
                together.setdefault(key, []).append(each)
        posed: list[_Posed] = []
        self._drawn, self._ghosts, texels = [], [], 0
        with np.errstate(all="ignore"):  # a pose that has overflowed is simply not drawn
            for (uploaded, is_ghost, _), drawn in together.items():
                for instances in _alike(uploaded, drawn, volume):
                    posed.append(_Posed(*instances, texels))
                    texels += len(posed[-1].texels)
                    (self._ghosts if is_ghost else self._drawn).extend(
                        (posed[-1], batch) for batch in uploaded.batches
                    )
        if not posed:
            return
        lines = in_lines(np.concatenate([each.texels for each in posed]), _POSE_WIDTH)
        if (height := len(lines) // _POSE_WIDTH) > self._poses.height:
            self._scope.release(self._poses)
            self._poses = data_texture(self._scope, lines, _POSE_WIDTH)
        else:
            self._poses.write(lines, viewport=(0, 0, _POSE_WIDTH, height))

    def draw_shadows(self, frame: Mapping[str, Any]) -> None:
        self._draw(self._drawn, "shadow", frame)

    def draw_solid(self, frame: Mapping[str, Any]) -> None:
        self._draw(self._drawn, "solid", frame)

    def draw_blended(self, frame: Mapping[str, Any], eye: Vec3) -> None:
        def distance(drawn: tuple[_Posed, Batch]) -> float:
            posed, batch = drawn
            return math.dist(posed.joints[batch.main_joints[0]] @ batch.centre, eye)

        blended = [(posed, batch) for posed, batch in self._drawn if batch.surface.alpha_mode == "BLEND"]
        self._draw(sorted(blended, key=distance, reverse=True), "blended", frame)
        self._context.disable(self._context.CULL_FACE)

    def draw_ghosts(self, frame: Mapping[str, Any]) -> None:
        """Draws ghosts after a depth-only pass, so that only their nearest layer shows.

        Their depth is offset, so that a solid model in the same pose hides them.
        """
        if self._ghosts:
            self._context.polygon_offset = (1, 64)
            for opacity in (0.0, 1.0):
                self._draw(self._ghosts, "ghost", {**frame, "opacity": opacity})
            self._context.polygon_offset = (0, 0)

    def _draw(
        self, drawn: Sequence[tuple[_Posed, Batch]], render_pass: str, frame: Mapping[str, Any]
    ) -> None:
        context, ready = self._context, set()
        self._poses.use(_POSE_UNIT)
        for posed, batch in drawn:
            surface = batch.surface
            bare = render_pass == "ghost" or (render_pass == "shadow" and surface.alpha_mode == "OPAQUE")
            fragment = _FRAGMENTS.get(render_pass, "model.frag")
            program = self._program(fragment, *(("MAPS 0",) if bare else batch.defines))
            if program not in ready:
                ready.add(program)
                set_uniforms(program, **frame, blended=render_pass == "blended")
            if not bare:
                set_uniforms(program, **batch.look.uniforms, alpha_range=_alpha_range(batch, render_pass))
                for unit, texture in enumerate(batch.look.textures, FIRST_MAP_UNIT):
                    texture.use(unit)
            if batch.morphs is not None:
                batch.morphs.use(_MORPH_UNIT)
            morphs = (posed.first_weight + batch.first_morph, batch.morph_count, batch.vertex_count)
            stride = len(posed.texels) // posed.count
            set_uniforms(program, first_joint=posed.first_joint, instance_texels=stride, morphs=morphs)
            (context.disable if surface.double_sided else context.enable)(context.CULL_FACE)
            for mirrored, first, count in batch.runs(posed.mirrored):
                context.front_face = "cw" if mirrored else "ccw"
                batch.array(program).render(first=first, vertices=count, instances=posed.count)
        context.front_face = "ccw"
        context.enable(context.CULL_FACE)

    def _program(self, *fragment_and_defines: str) -> Any:
        if fragment_and_defines not in self._programs:
            program = self._scope.program("model.vert", *fragment_and_defines)
            set_uniforms(program, poses=_POSE_UNIT, morph_deltas=_MORPH_UNIT)
            self._programs[fragment_and_defines] = program
        return self._programs[fragment_and_defines]


def _pieces(drawn: SkinnedModel) -> tuple[Model, ...]:
    return (drawn.model,) if drawn.outfit is None else drawn.outfit


def _alpha_range(batch: Batch, render_pass: str) -> tuple[float, float]:
    """The range of alpha that this pass draws, for a masked or blended surface."""
    if batch.surface.alpha_mode == "MASK":
        return (batch.surface.alpha_cutoff, _ANY_ALPHA)
    if render_pass == "blended":
        return (0, _SOLID)
    return (_SOLID if render_pass == "solid" else _CASTS_A_SHADOW, _ANY_ALPHA)
