"""Writes surfaces as materials, with their images as PNG."""

import io
import math

from PIL import Image

from cinder.models._glb._builder import Builder, Table
from cinder.models._gltf._materials import PLACEHOLDER
from cinder.models._model import MapName, Surface, Texture

_WRAPS = {"repeat": 10497, "clamp": 33071, "mirror": 33648}
_FILTERS = {(False, False): 9728, (True, False): 9729, (False, True): 9986, (True, True): 9987}
"""glTF's filter codes, keyed by (smooth, mipmaps)."""


def real_maps(surface: Surface) -> dict[MapName, Texture]:
    """A surface's maps, without the checkerboard placeholder for a missing texture."""
    return {name: texture for name, texture in surface.maps.items() if texture.pixels is not PLACEHOLDER}


def uv_sets(surface: Surface) -> list[int]:
    """The UV sets that a surface uses. They are written as 0, 1 and so on, since glTF allows no gaps."""
    return sorted({texture.uv_set for texture in real_maps(surface).values()})


class MaterialWriter:
    def __init__(self, file: Builder) -> None:
        self._file = file
        self._materials: dict[Surface, int] = {}
        self._images: dict[int, int] = {}

    def material(self, surface: Surface) -> int:
        if surface not in self._materials:
            self._materials[surface] = self._file.add("materials", self._entry(surface))
        return self._materials[surface]

    def _entry(self, surface: Surface) -> Table:
        sets = uv_sets(surface)
        uses = {name: self._use(texture, sets) for name, texture in real_maps(surface).items()}
        pbr: Table = {
            "baseColorFactor": list(map(float, surface.color)),
            "metallicFactor": float(surface.metallic),
            "roughnessFactor": float(surface.roughness),
        }
        strength = float(max(*surface.emissive, 1))
        entry: Table = {
            "name": surface.name,
            "pbrMetallicRoughness": pbr,
            "emissiveFactor": [float(each) / strength for each in surface.emissive],
            "alphaMode": surface.alpha_mode,
            "doubleSided": surface.double_sided,
        }
        if surface.alpha_mode == "MASK":
            entry["alphaCutoff"] = max(float(surface.alpha_cutoff), 0)
        places: dict[MapName, tuple[Table, str, Table]] = {
            "color": (pbr, "baseColorTexture", {}),
            "metal_roughness": (pbr, "metallicRoughnessTexture", {}),
            "normal": (entry, "normalTexture", {"scale": float(surface.normal_scale)}),
            "occlusion": (entry, "occlusionTexture", {"strength": float(surface.occlusion_strength)}),
            "emissive": (entry, "emissiveTexture", {}),
        }
        for name, use in uses.items():
            holder, key, more = places[name]
            holder[key] = use | more
        if surface.unlit:
            entry["extensions"] = self._file.extension("KHR_materials_unlit", {})
        elif strength > 1:
            glow = {"emissiveStrength": strength}
            entry["extensions"] = self._file.extension("KHR_materials_emissive_strength", glow)
        return entry

    def _use(self, texture: Texture, sets: list[int]) -> Table:
        file = self._file
        sampler = {
            "magFilter": _FILTERS[texture.smooth, False],
            "minFilter": _FILTERS[texture.smooth, texture.mipmaps],
            "wrapS": _WRAPS[texture.wrap[0]],
            "wrapT": _WRAPS[texture.wrap[1]],
        }
        index = file.share(
            "textures", {"source": self._image(texture), "sampler": file.share("samplers", sampler)}
        )
        use: Table = {"index": index, "texCoord": sets.index(texture.uv_set)}
        (a, b, u), (c, d, v) = ([float(each) for each in row] for row in texture.transform)
        if (a, b, u, c, d, v) != (1, 0, 0, 0, 1, 0):
            turn = math.atan2(-c, a)
            scale = [math.hypot(a, c), b * math.sin(turn) + d * math.cos(turn)]
            moved = {"offset": [u, v], "rotation": turn, "scale": scale}
            use["extensions"] = file.extension("KHR_texture_transform", moved)
        return use

    def _image(self, texture: Texture) -> int:
        pixels = texture.pixels
        if id(pixels) not in self._images:
            image, encoded = Image.fromarray(pixels), io.BytesIO()
            image = image.convert("RGB") if pixels[..., 3].min() == 255 else image
            image.save(encoded, "PNG", compress_level=3)  # higher levels are much slower, and save little
            entry = {"bufferView": self._file.view(encoded.getvalue(), layout="PNG"), "mimeType": "image/png"}
            self._images[id(pixels)] = self._file.share("images", entry)
        return self._images[id(pixels)]
