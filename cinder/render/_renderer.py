"""The renderer, which owns every OpenGL object that a scene needs."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from cinder._errors import BadValueError, HandleError, quoted
from cinder._files import PathLike, as_path
from cinder._ledger import LeakReport, ResourceCount
from cinder._maths import whole
from cinder._owner import Closing
from cinder.render._culling import CullingVolume
from cinder.render._gpu import Gpu, Scope, refill, set_uniforms
from cinder.render._models import ModelPass
from cinder.render._outline import OutlinePass
from cinder.render._screen import ScreenPass
from cinder.render._shadows import SUN, ShadowMap
from cinder.render._shapes import ShapePass
from cinder.render._signs import SignPass
from cinder.sim import Camera, RenderScene

_SAMPLES = 4
_MAIN = "main"
_SUN = tuple(SUN.tolist())


class _Target:
    """A multisampled framebuffer, and the texture that it is resolved into."""

    def __init__(self, gpu: Gpu, size: tuple[int, int]) -> None:
        self.scope = scope = Scope(gpu, "the picture")
        self.size = size
        context, samples = gpu.context, min(_SAMPLES, gpu.context.max_samples)
        color = scope.own(context.renderbuffer(size, samples=samples))
        depth = scope.own(context.depth_renderbuffer(size, samples=samples))
        self.drawn = scope.own(context.framebuffer(color, depth))
        self.texture = scope.own(context.texture(size, 4))
        self.resolved = scope.own(context.framebuffer(self.texture))


class Renderer(Closing):
    """Draws render scenes into named pictures (textures), and shows the main one in the window.

    It uses the current OpenGL context: pass it `Window.gl_function`. `font` is a font file for the text of
    signs. Pass `Window.offscreen` as `offscreen` if you will use `read_window`: a hidden window may have no
    pixels of its own, so the renderer then keeps them.
    """

    def __init__(
        self, gl_function: Callable[[str], int], *, font: PathLike | None = None, offscreen: bool = False
    ) -> None:
        self._gpu = gpu = Gpu(gl_function)
        self._scope = scope = Scope(gpu, "the renderer")
        self._report: LeakReport | None = None
        self._targets: dict[str, _Target] = {}
        self._scenes: dict[str, RenderScene] = {}
        self.device = gpu.device
        self.gl_version: str = gpu.context.info["GL_VERSION"]
        self.software = gpu.software
        """Whether the processor draws, with no GPU."""
        self._offscreen = offscreen
        self._stand_in: Any = None
        self._shadows = ShadowMap(scope, 1024 if gpu.software else 2048)
        self._shapes = ShapePass(gpu, scope)
        self._models = ModelPass(gpu, scope)
        self._signs = SignPass(gpu, scope, None if font is None else as_path(font))
        self._sky = scope.vertex_array(scope.program("screen.vert", "sky.frag"), [])
        self._screen = ScreenPass(scope)
        self._outline: OutlinePass | None = None
        self._line_ends = scope.stream()
        line_program = scope.program("line.vert", "line.frag")
        self._lines = scope.vertex_array(line_program, [(self._line_ends, "3f 3f", "position", "color")])

    def render(
        self, scene: RenderScene, camera: Camera, size: tuple[int, int], *, picture: str = _MAIN
    ) -> int:
        """Draws a scene into a picture of `size` pixels, and returns the ID of its OpenGL texture.

        For a second view, such as a preview, give `picture` another name. Each picture has its own texture.
        """
        context = self._context
        target = self._sized_target(picture, size)
        self._scenes[picture] = scene
        view_projection = camera.view_projection(size[0] / size[1])
        volume = CullingVolume(view_projection, self._shadows.follow(camera))
        self._release_unshown()
        self._shapes.prepare(scene.batches, volume)
        self._models.prepare(scene.models, volume, scene.ghosts)
        self._prepare_signs(scene)
        self._draw_shadows()

        frame = {"view_projection": view_projection, "eye": camera.position, "sun": _SUN}
        frame |= self._shadows.uniforms()
        target.drawn.use()
        target.drawn.clear(alpha=1, depth=1)
        context.enable_only(context.DEPTH_TEST | context.CULL_FACE)
        self._shadows.texture.use(0)
        # What is nearest goes first and the sky last, so that hidden pixels are never shaded.
        self._models.draw_solid(frame)
        set_uniforms(self._shapes.lit, **frame)
        self._shapes.draw(self._shapes.lit)
        context.depth_func = "<="
        set_uniforms(self._sky.program, **frame, rays=_rays(camera, size[0] / size[1]))
        self._sky.render(vertices=3)
        self._draw_translucent(scene, camera, target, frame)

        context.copy_framebuffer(target.resolved, target.drawn)
        if scene.outlined and self._outline:
            self._outline.draw(scene.outlined, view_projection, target.resolved)
        return int(target.texture.glo)

    def read_picture(self, picture: str = _MAIN) -> NDArray[np.uint8]:
        """A picture's pixels as it was last rendered, as (height, width, RGB) with the top row first."""
        if picture not in self._targets:
            raise BadValueError(f"there is no picture {quoted(picture)}; render it first.")
        target = self._targets[picture]
        return _read(target.resolved, target.size)

    def release_picture(self, picture: str) -> None:
        """Frees a picture's texture, and the meshes that no other picture shows."""
        if target := self._targets.pop(picture, None):
            target.scope.close()
            del self._scenes[picture]
            self._release_unshown()
            self._prepare_signs(RenderScene())

    def begin_window(self, size: tuple[int, int], color: tuple[float, float, float] = (0, 0, 0)) -> None:
        """Makes the window the render target, and clears it to `color`. `size` is the window's, in pixels."""
        screen = self._window(size)
        screen.use()
        screen.viewport = screen.scissor = (0, 0, *size)
        screen.clear(*color, 1)

    def show(self, size: tuple[int, int], overlay: ArrayLike | None = None) -> None:
        """Fills the window, which is `size` pixels, with the main picture.

        `overlay` is an RGBA image to stretch over it. The image is uploaded only when it is a different
        object from the last call's, so changing it in place has no effect.
        """
        self.begin_window(size)
        target = self._targets.get(_MAIN)
        self._screen.draw(target and target.texture, overlay)

    def read_window(self, size: tuple[int, int]) -> NDArray[np.uint8]:
        """The window's pixels, drawn but not yet presented, as (height, width, RGB), top row first."""
        return _read(self._window(size), size)

    def resources(self, *, named: bool = False) -> tuple[ResourceCount, ...]:
        """Counts the OpenGL objects made and released. With `named`, it also lists those that are live."""
        return (self._gpu.count(named),)

    def close(self) -> LeakReport:
        """Releases the renderer's OpenGL objects, and reports any that leaked.

        Call it before the window closes.
        """
        if self._report is None:
            for picture in list(self._targets):
                self.release_picture(picture)
            self._scope.close()
            self._report = LeakReport(self.resources(named=True))
            self._gpu.sweep()
        return self._report

    def _window(self, size: tuple[int, int]) -> Any:
        context, scope = self._context, self._scope
        if not self._offscreen:
            return context.screen
        if self._stand_in is None or self._stand_in.size != tuple(size):
            for old in (self._stand_in, *self._stand_in.color_attachments) if self._stand_in else ():
                scope.release(old)
            self._stand_in = scope.own(context.framebuffer(scope.own(context.renderbuffer(size))))
        return self._stand_in

    @property
    def _context(self) -> Any:
        if self._report is not None:
            raise HandleError("this renderer is closed; make a new one")
        return self._gpu.context

    def _prepare_signs(self, scene: RenderScene) -> None:
        self._signs.prepare(scene.signs, (sign for each in self._scenes.values() for sign in each.signs))

    def _release_unshown(self) -> None:
        shown = self._scenes.values()
        self._shapes.keep_only(batch for each in shown for batch in each.batches)
        self._models.keep_only(model for each in shown for model in (*each.models, *each.ghosts))
        if any(each.outlined for each in shown):
            self._outline = self._outline or OutlinePass(self._gpu)
        elif self._outline:
            self._outline.close()
            self._outline = None

    def _sized_target(self, picture: str, size: tuple[int, int]) -> _Target:
        largest = self._context.info["GL_MAX_RENDERBUFFER_SIZE"]
        width, height = (whole(side, "a picture's size", 1, largest) for side in size)
        target = self._targets.get(picture)
        if target is None or target.size != (width, height):
            if target:
                target.scope.close()
            target = self._targets[picture] = _Target(self._gpu, (width, height))
        return target

    def _draw_shadows(self) -> None:
        context = self._context
        context.enable_only(context.DEPTH_TEST | context.CULL_FACE)
        context.depth_func = "<"
        for matrix in self._shadows.cascades():
            self._models.draw_shadows({"view_projection": matrix})
            set_uniforms(self._shapes.depth, view_projection=matrix)
            self._shapes.draw(self._shapes.depth)

    def _draw_translucent(
        self, scene: RenderScene, camera: Camera, target: _Target, frame: dict[str, Any]
    ) -> None:
        context = self._context
        context.enable_only(context.DEPTH_TEST | context.BLEND)
        # The picture stays opaque, whatever is blended into it.
        context.blend_func = (context.SRC_ALPHA, context.ONE_MINUS_SRC_ALPHA, context.ZERO, context.ONE)
        target.drawn.depth_mask = False
        self._models.draw_blended(frame, camera.position)
        set_uniforms(self._shapes.glass, **frame)
        self._shapes.draw(self._shapes.glass)
        self._signs.draw(camera, **frame)
        if scene.lines is not None and len(scene.lines):
            refill(self._line_ends, scene.lines)
            for test, opacity in ((">", 0.3), ("<=", 1.0)):  # faint where they are hidden
                context.depth_func = test
                set_uniforms(self._lines.program, opacity=opacity, **frame)
                self._lines.render(context.LINES, vertices=2 * len(scene.lines))
        target.drawn.depth_mask = True
        self._models.draw_ghosts(frame)


def _rays(camera: Camera, aspect: float) -> tuple[float, ...]:
    """The columns of the matrix that takes (x, y, 1) in the picture to a direction."""
    reach = math.tan(math.radians(camera.field_of_view_degrees) / 2)
    axes = zip(camera.axes.T.tolist(), (reach * aspect, reach, -1), strict=True)
    return tuple(part * length for axis, length in axes for part in axis)


def _read(framebuffer: Any, size: tuple[int, int]) -> NDArray[np.uint8]:
    data = framebuffer.read(viewport=(0, 0, *size), components=3, alignment=1)
    return np.frombuffer(data, np.uint8).reshape(size[1], size[0], 3)[::-1]
