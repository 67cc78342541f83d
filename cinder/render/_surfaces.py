"""A model's surfaces on the GPU: their textures, and the shader that each needs."""

from collections.abc import Hashable
from typing import Any

import numpy as np
from PIL import Image

from cinder.models import Surface, Texture
from cinder.render._gpu import Scope

FIRST_MAP_UNIT = 3
_SRGB8_ALPHA8 = 0x8C43
_ANISOTROPY = 8


class Images:
    """Uploads an image once for all the surfaces that sample it alike."""

    def __init__(self, scope: Scope, *, software: bool) -> None:
        self._scope = scope
        self._software = software
        self._uploaded: dict[Hashable, Any] = {}

    def get(self, texture: Texture, *, srgb: bool) -> Any:
        key = (id(texture.pixels), srgb, texture.wrap, texture.smooth, texture.mipmaps)
        if key not in self._uploaded:
            self._uploaded[key] = self._upload(texture, srgb)
        return self._uploaded[key]

    def _upload(self, texture: Texture, srgb: bool) -> Any:
        gl, pixels = self._scope.context, np.ascontiguousarray(texture.pixels)
        if (shrink := -(-max(pixels.shape[:2]) // gl.info["GL_MAX_TEXTURE_SIZE"])) > 1:
            pixels = np.asarray(Image.fromarray(pixels).reduce(shrink))
        size = (pixels.shape[1], pixels.shape[0])
        made = self._scope.own(gl.texture(size, 4, pixels, internal_format=_SRGB8_ALPHA8 if srgb else None))
        near = far = gl.LINEAR if texture.smooth else gl.NEAREST
        if texture.mipmaps:
            made.build_mipmaps()
            far = gl.LINEAR_MIPMAP_LINEAR
            if texture.smooth and not self._software:
                made.anisotropy = _ANISOTROPY
        made.filter = (far, near)
        made.repeat_x, made.repeat_y = (wrap == "repeat" for wrap in texture.wrap)
        return made


class UploadedSurface:
    def __init__(self, surface: Surface, images: Images) -> None:
        maps = surface.maps
        self.textures = [images.get(each, srgb=name in ("color", "emissive")) for name, each in maps.items()]
        mirrored = np.array([[wrap == "mirror" for wrap in each.wrap] for each in maps.values()], np.float32)
        switches = {
            "UNLIT": surface.unlit,
            "CUT_OUT": surface.alpha_mode != "OPAQUE",
            "MIRRORED_REPEAT": mirrored.any(),
        }
        self.defines = (
            f"MAPS {len(maps)}",
            *(f"{name.upper()}_MAP {place}" for place, name in enumerate(maps)),
            *(name for name, on in switches.items() if on),
        )
        self.uniforms: dict[str, Any] = {
            "color": surface.color,
            "metallic": surface.metallic,
            "roughness": surface.roughness,
            "emissive": surface.emissive,
            "normal_scale": surface.normal_scale,
            "occlusion_strength": surface.occlusion_strength,
            "maps": FIRST_MAP_UNIT + np.arange(len(maps)),
            "mirrored": mirrored,
        }
