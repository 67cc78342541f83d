"""The parts of glTF's JSON that Cinder reads. Unknown keys are ignored, as the format asks."""

from collections.abc import Sequence
from typing import Annotated, Literal, TypeVar

from msgspec import Meta, Struct

from cinder._errors import BadValueError

T = TypeVar("T")
Count = Annotated[int, Meta(ge=0, le=2**32)]


def item(items: Sequence[T], index: int, noun: str) -> T:
    if index >= len(items):
        raise BadValueError(f"it refers to {noun} {index}, but has only {len(items)}")
    return items[index]


class _Object(Struct, rename="camel", kw_only=True):
    pass


class Buffer(_Object):
    byte_length: Count
    uri: str | None = None


class BufferView(_Object):
    buffer: Count
    byte_length: Count
    byte_offset: Count = 0
    byte_stride: Count = 0


class SparsePart(_Object):
    buffer_view: Count
    byte_offset: Count = 0
    component_type: Literal[5121, 5123, 5125] = 5125


class Sparse(_Object):
    count: Count
    indices: SparsePart
    values: SparsePart


class Accessor(_Object):
    component_type: Literal[5120, 5121, 5122, 5123, 5125, 5126]
    count: Count
    type: Literal["SCALAR", "VEC2", "VEC3", "VEC4", "MAT2", "MAT3", "MAT4"]
    buffer_view: Count | None = None
    byte_offset: Count = 0
    normalized: bool = False
    sparse: Sparse | None = None


class Primitive(_Object):
    attributes: dict[str, Count]
    indices: Count | None = None
    material: Count | None = None
    mode: Count = 4
    targets: list[dict[str, Count]] = []


class Mesh(_Object):
    primitives: list[Primitive]
    name: str = ""
    weights: list[float] | None = None


class Node(_Object):
    name: str = ""
    children: list[Count] = []
    mesh: Count | None = None
    skin: Count | None = None
    matrix: Annotated[list[float], Meta(min_length=16, max_length=16)] | None = None
    translation: tuple[float, float, float] = (0, 0, 0)
    rotation: tuple[float, float, float, float] = (0, 0, 0, 1)
    scale: tuple[float, float, float] = (1, 1, 1)
    weights: list[float] | None = None


class Skin(_Object):
    joints: Annotated[list[Count], Meta(min_length=1)]
    inverse_bind_matrices: Count | None = None


class MetalRoughness(_Object):
    base_color_factor: tuple[float, float, float, float] = (1, 1, 1, 1)
    metallic_factor: float = 1
    roughness_factor: float = 1


class Material(_Object):
    name: str = ""
    pbr_metallic_roughness: MetalRoughness | None = None


class Sampler(_Object):
    input: Count
    output: Count
    interpolation: Literal["STEP", "LINEAR", "CUBICSPLINE"] = "LINEAR"


class Target(_Object):
    path: str
    node: Count | None = None


class Channel(_Object):
    sampler: Count
    target: Target


class Animation(_Object):
    name: str = ""
    channels: list[Channel] = []
    samplers: list[Sampler] = []


class Image(_Object):
    uri: str | None = None


class Scene(_Object):
    nodes: list[Count] = []


class Asset(_Object):
    version: str


class Document(_Object):
    asset: Asset
    scene: Count = 0
    scenes: list[Scene] = []
    nodes: list[Node] = []
    meshes: list[Mesh] = []
    skins: list[Skin] = []
    materials: list[Material] = []
    images: list[Image] = []
    animations: list[Animation] = []
    accessors: list[Accessor] = []
    buffer_views: list[BufferView] = []
    buffers: list[Buffer] = []
    extensions_required: list[str] = []
