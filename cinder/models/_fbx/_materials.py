"""Reads FBX materials, most of which are Phong or Lambert, into metal-roughness surfaces."""

import math
from collections.abc import Mapping

import numpy as np
from msgspec.structs import replace
from PIL import Image

from cinder._maths import Vec3
from cinder._native import fbx as native
from cinder.models._fbx._file import FbxFile
from cinder.models._fbx._textures import Images
from cinder.models._images import Pixels
from cinder.models._model import MapName, Surface, Texture, Wrap
from cinder.models._report import named

_PLAIN = Surface()
_WHITE = (1.0, 1.0, 1.0)
_GLOSSIEST_PHONG = 0.45  # exporters' default exponents would make everything look wet


class Materials:
    """Reads each material once, and only if a mesh uses it."""

    def __init__(self, file: FbxFile) -> None:
        self._file = file
        self._surfaces: dict[object, Surface] = {}
        self.images = Images(file)

    def surface(self, index: int | None, uv_sets: tuple[str, ...]) -> Surface:
        """A material as a surface. `uv_sets` names the mesh's UV sets, since a texture picks one by name."""
        if index is None:
            return _PLAIN
        key = index, uv_sets if len(uv_sets) > 1 else ()
        if key not in self._surfaces:
            self._surfaces[key] = _MaterialReader(self._file, self.images, index, uv_sets).surface()
        return self._surfaces[key]


class _MaterialReader:
    def __init__(self, file: FbxFile, images: Images, index: int, uv_sets: tuple[str, ...]) -> None:
        self._file = file
        self._images = images
        self._uv_sets = uv_sets
        self._material = file.scene.material(index)
        self._properties: Mapping[str, native.Property] = self._material.properties
        self._label = named(self._material.name, index)

    def surface(self) -> Surface:
        material = self._material
        painted = self._texture("color", "diffuse")
        color = self._value("color") or self._value("diffuse") or _PLAIN.color[:3]
        if painted:
            color = _WHITE  # a texture replaces the colour, where in glTF it would multiply it
        elif self._has_texture("color", "diffuse") and max(color) < 0.1:
            color = _PLAIN.color[:3]
        if mask := self._texture("opacity", "transparency", "transparency_factor"):
            painted = self._with_alpha(painted, mask)
        alpha = (
            1.0 if self._has_texture("opacity", "transparency", "transparency_factor") else self._opacity()
        )
        alphas = painted.pixels[..., 3] if mask and painted else np.array(255)
        veiled = alphas.max() < 192  # such as a visor, which cutting out would remove or make solid
        cut_out = bool(alphas.min() < 255 and not veiled)
        metallic, roughness, finish = self._finish()
        glow = self._texture("emission", "emission_factor")
        found: dict[MapName, Texture | None] = {
            "color": painted,
            "metal_roughness": finish,
            "normal": self._normal_map(),
            "occlusion": self._texture("occlusion"),
            "emissive": glow,
        }
        return Surface(
            name=material.name,
            color=(*color, alpha),
            metallic=metallic,
            roughness=roughness,
            emissive=self._emissive(glow),
            maps={name: texture for name, texture in found.items() if texture},
            # Hair and lashes are layers of cards, which blending would need sorted.
            alpha_mode="MASK" if cut_out else "BLEND" if alpha < 1 or veiled else "OPAQUE",
            alpha_cutoff=0.3 if cut_out else 0.5,
            double_sided=material.double_sided or cut_out,
        )

    def _opacity(self) -> float:
        if stated := self._value("opacity"):
            opacity = sum(stated) / 3
        else:
            opacity = (
                1 - self._number("transparency_factor", 0) * sum(self._value("transparency") or (0,)) / 3
            )
        if opacity < 0.01:  # exporters disagree about which end of the scale is clear
            self._file.report.corrected("Materials that would be invisible are drawn opaque", self._label)
        return opacity if 0.01 <= opacity < 0.99 else 1.0

    def _finish(self) -> tuple[float, float, Texture | None]:
        roughness = self._number("roughness", _PLAIN.roughness)
        if not self._material.is_pbr:
            return 0.0, max(roughness, _GLOSSIEST_PHONG), None
        # The factor is for use with its map. If the map is missing, it would make the whole surface metal.
        metallic = 0.0 if self._has_texture("metalness") else self._number("metalness", 0)
        metal, rough = self._texture("metalness"), self._texture("roughness")
        gloss = None if rough else self._texture("glossiness")
        if not (first := rough or gloss or metal):
            return metallic, roughness, None
        packed = self._blank(first.pixels)
        if smoothness := rough or gloss:
            packed[..., 1] = smoothness.pixels[..., 1] if rough else 255 - smoothness.pixels[..., 1]
        if metal:
            packed[..., 2] = _resized(metal.pixels[..., 2], packed)
        return 1.0 if metal else metallic, 1.0 if smoothness else roughness, replace(first, pixels=packed)

    def _emissive(self, glow: Texture | None) -> Vec3:
        if not glow and self._has_texture("emission", "emission_factor"):
            return (0, 0, 0)
        red, green, blue = _WHITE if glow else self._value("emission") or (0, 0, 0)
        strength = self._number("emission_factor", 1)
        return (red * strength, green * strength, blue * strength)

    def _normal_map(self) -> Texture | None:
        """The normal map. The normal and bump slots may each hold a grey height map, so the pixels decide."""
        if texture := self._texture("normal", "bump"):
            red, green, blue = texture.pixels[::8, ::8, :3].mean(axis=(0, 1))
            if blue > max(red, green) + 16:
                return texture
            self._file.report.ignored("Bump maps that are not normal maps, in the materials", self._label)
        return None

    def _with_alpha(self, painted: Texture | None, mask: Texture) -> Texture:
        """The colour texture, made as opaque as the mask's alpha, or else as its brightness."""
        if painted and painted.pixels is mask.pixels:
            return painted
        alpha = mask.pixels[..., 3 if mask.pixels[..., 3].min() < 255 else 1]
        if painted and np.array_equal(painted.pixels, mask.pixels):
            return painted
        pixels = self._blank((painted or mask).pixels)
        if painted:
            pixels[:] = painted.pixels
        pixels[..., 3] = _resized(alpha, pixels)
        return replace(painted or mask, pixels=pixels)

    def _blank(self, like: Pixels) -> Pixels:
        self._file.budget.spend(like.nbytes, f"the textures of the material {self._label}")
        return np.full(like.shape, 255, np.uint8)

    def _value(self, name: str) -> Vec3 | None:
        value = self._properties[name].value
        if value is None or not all(map(math.isfinite, value)):
            return None
        red, green, blue = (min(max(each, 0.0), 1.0) for each in value)
        return red, green, blue

    def _number(self, name: str, default: float) -> float:
        return value[0] if (value := self._value(name)) else default

    def _has_texture(self, *names: str) -> bool:
        return any(self._properties[name].texture >= 0 for name in names)

    def _texture(self, *names: str) -> Texture | None:
        """The texture of the first of these properties that has one."""
        index = next((each for name in names if (each := self._properties[name].texture) >= 0), None)
        if index is None:
            return None
        texture = self._file.scene.texture(index)
        if (pixels := self._images.pixels(index, texture)) is None:
            return None
        sound = all(abs(each) < 1e9 for each in texture.transform)
        a, b, u, c, d, v = texture.transform if sound else (1, 0, 0, 0, 1, 0)
        across, down = (_wrap(clamps) for clamps in texture.clamps)
        return Texture(
            pixels,
            uv_set=self._uv_sets.index(texture.uv_set) if texture.uv_set in self._uv_sets else 0,
            transform=((a, -b, u + b), (-c, d, 1 - d - v)),  # the same transform, with v counted from the top
            wrap=(across, down),
        )


def _wrap(clamps: bool) -> Wrap:
    return "clamp" if clamps else "repeat"


def _resized(channel: Pixels, like: Pixels) -> Pixels:
    height, width = like.shape[:2]
    return np.asarray(Image.fromarray(np.ascontiguousarray(channel)).resize((width, height)))
