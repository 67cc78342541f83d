"""Draws a line round what is selected, through whatever stands in front of it."""

from typing import Any

from cinder._maths import Floats
from cinder.render._culling import CullingVolume
from cinder.render._gpu import Gpu, Scope, set_uniforms
from cinder.render._models import ModelPass
from cinder.render._shapes import ShapePass
from cinder.sim import RenderScene

_PIXELS_HIGH_PER_PIXEL_OF_LINE = 280


class OutlinePass:
    def __init__(self, gpu: Gpu) -> None:
        self.scope = scope = Scope(gpu, "the outline")
        self._shapes = ShapePass(gpu, scope)
        self._models = ModelPass(gpu, scope)
        self._edges = scope.vertex_array(scope.program("screen.vert", "outline.frag"), [])
        self._mask_scope = Scope(gpu, "the outline's mask")
        self._mask: Any = None

    def draw(self, scene: RenderScene, view_projection: Floats, target: Any) -> None:
        context = self.scope.context
        if self._mask is None or self._mask.size != target.size:
            self._mask_scope.close()
            depths = self._mask_scope.own(context.depth_texture(target.size))
            depths.compare_func, depths.filter = "", (context.NEAREST, context.NEAREST)
            depths.repeat_x = depths.repeat_y = False
            self._mask = self._mask_scope.own(context.framebuffer(depth_attachment=depths))
        self._keep_only(scene)
        volume = CullingVolume(view_projection)
        self._shapes.prepare(scene.batches, volume)
        self._models.prepare(scene.models, volume)
        self._mask.use()
        self._mask.clear(depth=1)
        context.enable_only(context.DEPTH_TEST)
        set_uniforms(self._shapes.depth, view_projection=view_projection)
        self._shapes.draw(self._shapes.depth)
        self._models.draw_shadows({"view_projection": view_projection})

        target.use()
        context.enable_only(context.BLEND)
        self._mask.depth_attachment.use(0)
        width = max(2, round(target.size[1] / _PIXELS_HIGH_PER_PIXEL_OF_LINE))
        set_uniforms(self._edges.program, reach=(width / target.size[0], width / target.size[1]))
        self._edges.render(vertices=3)

    def close(self) -> None:
        self._keep_only(RenderScene())
        self._mask_scope.close()
        self.scope.close()

    def _keep_only(self, scene: RenderScene) -> None:
        self._shapes.keep_only(scene.batches)
        self._models.keep_only(scene.models)
