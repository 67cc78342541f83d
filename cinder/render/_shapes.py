"""Draws the scene's shapes, one instanced call for each geometry."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np

from cinder.render._gpu import FrameCache, Gpu, Scope, refill
from cinder.sim import Geometry, ShapeBatch


class _Uploaded:
    def __init__(self, gpu: Gpu, geometry: Geometry, programs: Sequence[Any]) -> None:
        self.scope = scope = Scope(gpu, "a shape")
        vertices = scope.buffer(np.hstack([geometry.positions, geometry.normals]))
        indices = scope.buffer(geometry.triangles)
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
        self._batches: Sequence[ShapeBatch] = ()

    def prepare(self, batches: Sequence[ShapeBatch], kept: Iterable[ShapeBatch]) -> None:
        self._batches = batches
        self._cache.keep_only((batch.geometry, batch.translucent) for batch in kept)
        for batch in batches:
            instances = np.hstack([batch.transforms.reshape(-1, 12), batch.looks])
            refill(self._cache[batch.geometry, batch.translucent].instances, instances)

    def draw(self, program: Any) -> None:
        for batch in self._batches:
            if batch.translucent == (program is self.glass):
                self._cache[batch.geometry, batch.translucent].arrays[program].render(
                    instances=len(batch.looks)
                )
