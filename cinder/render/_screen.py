"""Fills the window with a picture, and lays a game's own interface over it."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from cinder._errors import BadValueError
from cinder.render._gpu import Scope


class ScreenPass:
    def __init__(self, scope: Scope) -> None:
        self._scope = scope
        self._copy = scope.vertex_array(scope.program("screen.vert", "copy.frag"), [])
        self._overlay: object = None
        self._overlay_texture: Any = None

    def draw(self, picture: Any, overlay: ArrayLike | None) -> None:
        context = self._scope.context
        if overlay is not self._overlay:
            self._upload(overlay)
        context.blend_func = (context.SRC_ALPHA, context.ONE_MINUS_SRC_ALPHA, context.ZERO, context.ONE)
        for texture, mode in ((picture, context.NOTHING), (self._overlay_texture, context.BLEND)):
            if texture:
                context.enable_only(mode)
                texture.use(0)
                self._copy.render(vertices=3)

    def _upload(self, overlay: ArrayLike | None) -> None:
        texture = None
        if overlay is not None:
            pixels, largest = np.asarray(overlay), self._scope.context.info["GL_MAX_TEXTURE_SIZE"]
            if (
                pixels.dtype != np.uint8
                or pixels.shape[2:] != (4,)
                or not 0 < min(pixels.shape) <= max(pixels.shape) <= largest
            ):
                raise BadValueError(
                    "an overlay is an RGBA image, or bytes in the shape (height, width, 4), "
                    f"of up to {largest} pixels a side"
                )
            size = pixels.shape[1], pixels.shape[0]
            texture = self._scope.own(self._scope.context.texture(size, 4, pixels[::-1].tobytes()))
            texture.repeat_x = texture.repeat_y = False
        if self._overlay_texture:
            self._scope.release(self._overlay_texture)
        self._overlay, self._overlay_texture = overlay, texture
