"""Draws the scene's shapes, one instanced call for each geometry."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np

from cinder._maths import Float32s
from cinder.render._culling import CullingVolume, moved
from cinder.render._gpu import FrameCache, Gpu, Scope, refill
from cinder.sim import Geometry, ShapeBatch

_TRIANGLES_WORTH_CULLING = 2000


class _Uploaded:
    def __init__(self, gpu: Gpu, geometry: Geometry, programs: Sequence[Any]) -> None:
        self.scope = scope = Scope(gpu, "a shape")
        vertices = scope.buffer(np.hstack([geometry.positions, geometry.normals]))
        indices = scope.buffer(geometry.triangles)
        self.box = geometry.positions.min(axis=0), geometry.positions.max(axis=0)
        self.instances = scope.stream()
        content: list[tuple[Any, ...]] = [
            (vertices, "3f 3f", "position", "normal"),
            (self.instances, "4f 4f 4f 4f/i", "row_x", "row_y", "row_z", "look"),
        ]
        self.arrays = {program: scope.vertex_array(program, content, indices) for program in programs}


class ShapePass:
    def __init__(self, gpu: Gpu, scope: Scope) -> None:
        self.lit = scope.program("shape.vert", "shape.frag")
        self.glass = scope.program("shape.vert", "glass.frag")
        self.depth = scope.program("shape.vert", "depth.frag")
        programs = (self.lit, self.glass, self.depth)
        self._cache: FrameCache[tuple[Geometry, bool], _Uploaded] = FrameCache(
            lambda key: _Uploaded(gpu, key[0], programs)
        )
        self._drawn: list[tuple[_Uploaded, bool, int]] = []

    def keep_only(self, batches: Iterable[ShapeBatch]) -> None:
        self._cache.keep_only((batch.geometry, batch.translucent) for batch in batches)

    def prepare(self, batches: Sequence[ShapeBatch], volume: CullingVolume) -> None:
        alike: dict[tuple[Geometry, bool], list[Float32s]] = {}
        for batch in batches:
            rows = np.concatenate([batch.transforms.reshape(-1, 12), batch.looks], axis=1)
            alike.setdefault((batch.geometry, batch.translucent), []).append(rows)
        self._drawn = []
        for key, parts in alike.items():
            uploaded, instances = self._cache[key], parts[0] if len(parts) == 1 else np.concatenate(parts)
            if len(instances) * len(key[0].triangles) >= _TRIANGLES_WORTH_CULLING:
                instances = instances[
                    volume.overlaps(moved(uploaded.box, instances[:, :12].reshape(-1, 3, 4)))
                ]
            if len(instances):
                refill(uploaded.instances, instances)
                self._drawn.append((uploaded, key[1], len(instances)))

    def draw(self, program: Any) -> None:
        for uploaded, translucent, count in self._drawn:
            if translucent == (program is self.glass):
                uploaded.arrays[program].render(instances=count)
