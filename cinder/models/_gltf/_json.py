"""The parts of glTF's JSON that Cinder reads. Unknown keys are ignored, as the format asks."""

from collections.abc import Sequence
from typing import Annotated, Any, Literal, TypeVar

from msgspec import Meta, Struct, field

from cinder._errors import BadValueError
from cinder.anim._internal import LARGEST_NUMBER

T = TypeVar("T")
Count = Annotated[int, Meta(ge=0, le=2**32)]
Number = Annotated[float, Meta(ge=-LARGEST_NUMBER, le=LARGEST_NUMBER)]
Vector3 = tuple[Number, Number, Number]
Vector4 = tuple[Number, Number, Number, Number]


def item(items: Sequence[T], index: int, noun: str) -> T:
    if index >= len(items):
        raise BadValueError(f"it refers to {noun} {index}, but has only {len(items)}")
    return items[index]


class _Object(Struct, rename="camel", kw_only=True, gc=False):
    pass


class Buffer(_Object):
    byte_length: Count
    uri: str | None = None


class Meshopt(_Object):
    buffer: Count
    byte_length: Count
    byte_stride: Count
    count: Count
    mode: Literal["ATTRIBUTES", "TRIANGLES", "INDICES"]
    byte_offset: Count = 0
    filter: Literal["NONE", "OCTAHEDRAL", "QUATERNION", "EXPONENTIAL", "COLOR"] = "NONE"


class ViewExtensions(_Object):
    meshopt: Meshopt | None = field(default=None, name="KHR_meshopt_compression")
    older_meshopt: Meshopt | None = field(default=None, name="EXT_meshopt_compression")


class BufferView(_Object):
    buffer: Count
    byte_length: Count
    byte_offset: Count = 0
    byte_stride: Count = 0
    extensions: ViewExtensions | None = None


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


class Draco(_Object):
    buffer_view: Count
    attributes: dict[str, Count]


class PrimitiveExtensions(_Object):
    draco: Draco | None = field(default=None, name="KHR_draco_mesh_compression")


class Primitive(_Object):
    attributes: dict[str, Count]
    indices: Count | None = None
    material: Count | None = None
    mode: Literal[0, 1, 2, 3, 4, 5, 6] = 4
    targets: list[dict[str, Count]] = []
    extras: Any = None
    extensions: PrimitiveExtensions | None = None


class Mesh(_Object):
    primitives: list[Primitive]
    name: str = ""
    weights: list[Number] | None = None
    extras: Any = None


class Node(_Object):
    name: str = ""
    children: list[Count] = []
    mesh: Count | None = None
    skin: Count | None = None
    matrix: Annotated[list[Number], Meta(min_length=16, max_length=16)] | None = None
    translation: Vector3 = (0, 0, 0)
    rotation: Vector4 = (0, 0, 0, 1)
    scale: Vector3 = (1, 1, 1)
    weights: list[Number] | None = None


class Skin(_Object):
    joints: Annotated[list[Count], Meta(min_length=1)]
    name: str = ""
    inverse_bind_matrices: Count | None = None


class TextureTransform(_Object):
    offset: tuple[Number, Number] = (0, 0)
    rotation: Number = 0
    scale: tuple[Number, Number] = (1, 1)
    tex_coord: Count | None = None


class TextureUseExtensions(_Object):
    transform: TextureTransform | None = field(default=None, name="KHR_texture_transform")


class TextureUse(_Object):
    index: Count
    tex_coord: Count = 0
    scale: Number = 1
    strength: Number = 1
    extensions: TextureUseExtensions = field(default_factory=TextureUseExtensions)


class MetalRoughness(_Object):
    base_color_factor: Vector4 = (1, 1, 1, 1)
    base_color_texture: TextureUse | None = None
    metallic_factor: Number = 1
    roughness_factor: Number = 1
    metallic_roughness_texture: TextureUse | None = None


class SpecularGlossiness(_Object):
    diffuse_factor: Vector4 = (1, 1, 1, 1)
    diffuse_texture: TextureUse | None = None
    glossiness_factor: Number = 1
    specular_glossiness_texture: TextureUse | None = None


class EmissiveStrength(_Object):
    emissive_strength: Number = 1


class MaterialExtensions(_Object):
    unlit: dict[str, Any] | None = field(default=None, name="KHR_materials_unlit")
    toon: dict[str, Any] | None = field(default=None, name="VRMC_materials_mtoon")
    glow: EmissiveStrength = field(default_factory=EmissiveStrength, name="KHR_materials_emissive_strength")
    glossy: SpecularGlossiness | None = field(default=None, name="KHR_materials_pbrSpecularGlossiness")


class Material(_Object):
    name: str = ""
    pbr_metallic_roughness: MetalRoughness = field(default_factory=MetalRoughness)
    normal_texture: TextureUse | None = None
    occlusion_texture: TextureUse | None = None
    emissive_texture: TextureUse | None = None
    emissive_factor: Vector3 = (0, 0, 0)
    alpha_mode: Literal["OPAQUE", "MASK", "BLEND"] = "OPAQUE"
    alpha_cutoff: Number = 0.5
    double_sided: bool = False
    extensions: MaterialExtensions = field(default_factory=MaterialExtensions)


class ImageSource(_Object):
    source: Count | None = None


class TextureExtensions(_Object):
    webp: ImageSource = field(default_factory=ImageSource, name="EXT_texture_webp")


class Texture(_Object):
    source: Count | None = None
    sampler: Count | None = None
    extensions: TextureExtensions = field(default_factory=TextureExtensions)


class TextureSampler(_Object):
    mag_filter: Count = 0
    min_filter: Count = 0
    wrap_s: Count = 0
    wrap_t: Count = 0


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
    name: str = ""
    uri: str | None = None
    buffer_view: Count | None = None


class Scene(_Object):
    name: str = ""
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
    textures: list[Texture] = []
    samplers: list[TextureSampler] = []
    cameras: list[Any] = []
    images: list[Image] = []
    animations: list[Animation] = []
    accessors: list[Accessor] = []
    buffer_views: list[BufferView] = []
    buffers: list[Buffer] = []
    extensions: Any = None
    extras: Any = None
    extensions_used: list[str] = []
    extensions_required: list[str] = []
