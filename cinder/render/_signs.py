"""Draws signs: text on a plate that faces the camera."""

import math
import operator
from collections.abc import Iterable, Sequence
from pathlib import Path

from PIL import Image, ImageDraw, ImageFont

from cinder._errors import printable
from cinder.render._gpu import FrameCache, Gpu, Scope, set_uniforms
from cinder.sim import Camera, Sign

_PLATE_PIXELS = 72
_PLATE_METRES = 0.36
_FADES_FAR = (17.0, 22.0)
_FADES_NEAR = (3.5, 2.0)


class _Plate:
    def __init__(self, gpu: Gpu, text: str, font: ImageFont.FreeTypeFont | ImageFont.ImageFont) -> None:
        self.scope = Scope(gpu, f"the sign {text}")
        width = math.ceil(font.getlength(text)) + _PLATE_PIXELS * 2 // 3
        self.aspect = width / _PLATE_PIXELS
        ink = Image.new("L", (width, _PLATE_PIXELS))
        ImageDraw.Draw(ink).text((width / 2, _PLATE_PIXELS / 2), text, 255, font, anchor="mm")
        self.texture = self.scope.own(gpu.context.texture(ink.size, 1, ink.tobytes(), alignment=1))
        self.texture.build_mipmaps()


class SignPass:
    def __init__(self, gpu: Gpu, scope: Scope, font_file: Path | None) -> None:
        size = _PLATE_PIXELS * 0.62
        font = ImageFont.truetype(font_file, size) if font_file else ImageFont.load_default(size)
        self._program = scope.program("sign.vert", "sign.frag")
        self._quad = scope.vertex_array(self._program, [])
        set_uniforms(self._program, ink=1)
        self._strip = gpu.context.TRIANGLE_STRIP
        self._cache: FrameCache[str, _Plate] = FrameCache(lambda text: _Plate(gpu, printable(text), font))
        self._signs: Sequence[Sign] = ()

    def prepare(self, signs: Sequence[Sign], kept: Iterable[Sign]) -> None:
        self._signs = signs
        self._cache.keep_only(sign.text for sign in kept)

    def draw(self, camera: Camera, **frame: object) -> None:
        axes, eye = camera.axes.T.tolist(), camera.position
        across, upward = (tuple(part * _PLATE_METRES for part in axis) for axis in axes[:2])
        set_uniforms(self._program, right=across, up=upward, **frame)
        shown: list[tuple[float, float, float, float]] = []  # each one's centre and half size in the picture
        distances = ((math.dist(sign.position, eye), row) for row, sign in enumerate(self._signs))
        for distance, row in sorted(each for each in distances if _FADES_NEAR[1] < each[0] < _FADES_FAR[1]):
            sign = self._signs[row]
            east, height, south = map(operator.sub, sign.position, eye)
            right, up, back = (a * east + b * height + c * south for a, b, c in axes)
            if back >= 0:
                continue
            opacity = min(1, *((gone - distance) / (gone - full) for full, gone in (_FADES_FAR, _FADES_NEAR)))
            plate = self._cache[sign.text]
            x, y, high = right / -back, up / -back, _PLATE_METRES / 2 / -back
            # A sign fades as a nearer one comes to cover it, so that text never lies on text.
            for other_x, other_y, other_wide, other_high in shown:
                gap = max(
                    abs(x - other_x) - high * plate.aspect - other_wide, abs(y - other_y) - high - other_high
                )
                opacity = min(opacity, 1 + gap / high)
            if opacity > 0:
                shown.append((x, y, high * plate.aspect, high))
                plate.texture.use(1)
                set_uniforms(self._program, centre=sign.position, aspect=plate.aspect, opacity=opacity)
                self._quad.render(self._strip, vertices=4)
