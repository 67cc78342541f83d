"""Reads materials into surfaces."""

import functools
import math

import numpy as np

from cinder.models._gltf import _json
from cinder.models._gltf._container import Container
from cinder.models._gltf._json import item
from cinder.models._gltf._vrm import old_toon_materials
from cinder.models._images import Pixels, decode_web_image
from cinder.models._model import MapName, Surface, Texture, Wrap
from cinder.models._report import named
from cinder.models._uris import UnreachableError

_WRAPS: dict[int, Wrap] = {33071: "clamp", 33648: "mirror"}
_NEAREST, _LINEAR = 9728, 9729
_CHECKS = np.array([(255, 0, 255, 255), (200, 200, 200, 255)], np.uint8)
PLACEHOLDER = _CHECKS[np.indices((8, 8)).sum(axis=0) % 2]
# glTF's default is a rough white metal, which looks like a fault to most who never chose a material.
_PLAIN, _PAINTED = Surface(), Surface(color=(1, 1, 1, 1))


class Materials:
    """Reads each material and image once, and only if a mesh uses it."""

    def __init__(self, file: Container) -> None:
        self._file = file
        self._surfaces: dict[int, Surface] = {}
        self._old_toons = old_toon_materials(file.document)
        self._image = functools.cache(functools.partial(_read_image, file))

    def surface(self, index: int | None, *, vertex_colors: bool) -> Surface:
        if index is None:
            return _PAINTED if vertex_colors else _PLAIN
        if index not in self._surfaces:
            self._surfaces[index] = self._read(item(self._file.document.materials, index, "material"), index)
        return self._surfaces[index]

    def is_toon(self, index: int | None) -> bool:
        if index is None:
            return False
        material = item(self._file.document.materials, index, "material")
        return material.extensions.toon is not None or index in self._old_toons

    def _read(self, material: _json.Material, index: int) -> Surface:
        pbr, extensions = material.pbr_metallic_roughness, material.extensions
        if glossy := extensions.glossy:
            text = "Specular-glossiness materials are drawn as non-metals, from their diffuse colour"
            self._file.report.corrected(text, named(material.name, index))
            roughness = 0.6 if glossy.specular_glossiness_texture else 1 - glossy.glossiness_factor
            pbr = _json.MetalRoughness(glossy.diffuse_factor, glossy.diffuse_texture, 0, roughness)
        if toon := self.is_toon(index):
            # A toon material's shading is painted into its texture, and looks wrong when it is lit again.
            self._file.report.corrected(
                "Toon materials are drawn unlit, with no outline", named(material.name, index)
            )
        unlit = extensions.unlit is not None or toon
        uses: dict[MapName, _json.TextureUse | None] = {"color": pbr.base_color_texture}
        if not unlit:
            uses["metal_roughness"] = pbr.metallic_roughness_texture
            uses["normal"] = material.normal_texture
            uses["occlusion"] = material.occlusion_texture
            uses["emissive"] = material.emissive_texture
        maps = {name: found for name, use in uses.items() if use and (found := self._texture(use, name))}
        red, green, blue, alpha = map(_share, pbr.base_color_factor)
        # A factor is for use with its map. If the map is missing, the whole surface would glow or turn to
        # metal.
        lost = {name for name, use in uses.items() if use and name not in maps}
        strength = 0 if "emissive" in lost else extensions.glow.emissive_strength
        glow = [max(each * strength, 0) for each in material.emissive_factor]
        return Surface(
            name=material.name,
            color=(red, green, blue, alpha),
            metallic=0 if "metal_roughness" in lost else _share(pbr.metallic_factor),
            roughness=_share(pbr.roughness_factor),
            emissive=(glow[0], glow[1], glow[2]),
            normal_scale=material.normal_texture.scale if material.normal_texture else 1,
            occlusion_strength=_share(
                material.occlusion_texture.strength if material.occlusion_texture else 1
            ),
            maps=maps,
            alpha_mode=material.alpha_mode,
            alpha_cutoff=material.alpha_cutoff,
            double_sided=material.double_sided,
            unlit=unlit,
        )

    def _texture(self, use: _json.TextureUse, name: MapName) -> Texture | None:
        document = self._file.document
        texture = item(document.textures, use.index, "texture")
        pixels = self._pixels(texture, use.index)
        if pixels is None:
            return Texture(PLACEHOLDER, smooth=False) if name == "color" else None
        sampler = _json.TextureSampler()
        if texture.sampler is not None:
            sampler = item(document.samplers, texture.sampler, "texture sampler")
        moved = use.extensions.transform or _json.TextureTransform()
        cos, sin, (u, v) = math.cos(moved.rotation), math.sin(moved.rotation), moved.scale
        return Texture(
            pixels,
            uv_set=use.tex_coord if moved.tex_coord is None else moved.tex_coord,
            transform=((cos * u, sin * v, moved.offset[0]), (-sin * u, cos * v, moved.offset[1])),
            wrap=(_WRAPS.get(sampler.wrap_s, "repeat"), _WRAPS.get(sampler.wrap_t, "repeat")),
            smooth=sampler.mag_filter != _NEAREST,
            mipmaps=sampler.min_filter not in (_NEAREST, _LINEAR),
        )

    def _pixels(self, texture: _json.Texture, index: int) -> Pixels | None:
        sources = [each for each in (texture.extensions.webp.source, texture.source) if each is not None]
        if not sources:
            problem = f"The texture #{index} has no PNG, JPEG or WebP image. Export it as one of those."
            self._file.report.missing(f"{problem} A placeholder stands in for it.")
        return next((pixels for source in sources if (pixels := self._image(source)) is not None), None)


def _read_image(file: Container, index: int) -> Pixels | None:
    image = item(file.document.images, index, "image")
    label = named(image.name or ("" if not image.uri or image.uri.startswith("data:") else image.uri), index)
    try:
        if image.buffer_view is not None:
            return decode_web_image(bytes(file.view(image.buffer_view)), file.budget, label)
        if not image.uri:
            raise UnreachableError("has no data. Export the model again.")
        return decode_web_image(file.fetcher.fetch(image.uri), file.budget, label)
    except UnreachableError as error:
        file.fetcher.files.pop(image.uri or "", None)
        file.report.missing(f"The texture {label} {error} A placeholder stands in for it.")
        return None


def _share(value: float) -> float:
    return min(max(value, 0.0), 1.0)
