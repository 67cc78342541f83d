"""A thing placed in the scene, and its components."""

import itertools
from typing import Annotated, Literal

from msgspec import Meta

from cinder._errors import BadValueError
from cinder._maths import ZERO
from cinder._schema import AssetPath, Name, Point, Settings, about, number
from cinder.audio import AudioListener, AudioSource, ImpactEmitter, PartMaterial
from cinder.physics import BodySettings, JointSettings, Motion, Shape

Color = Annotated[str, Meta(pattern=r"^#[0-9a-fA-F]{6}\Z", description="sRGB, as #rrggbb")]


class Mover(Settings, frozen=True, kw_only=True, omit_defaults=True):
    """How a kinematic entity moves from where it is placed. Travel, orbit and spin add up."""

    travel: Annotated[Point, about("It goes this far and back once a period")] = ZERO
    orbit_radius: Annotated[float, number(0, 10_000, "It circles its place once a period", "m")] = 0.0
    period: Annotated[float, number(0.1, 3600, "Of the travel and the orbit", "s", slider=(1, 20))] = 6.0
    eased: Annotated[bool, about("Slow down at each end of the travel, rather than reverse at once")] = True
    spin_degrees: Annotated[Point, about("How fast it turns about each of the world's axes, a second")] = ZERO


class Attachment(Settings, frozen=True, kw_only=True, omit_defaults=True):
    """A joint, with its anchors and axis in the space of the entity that has it."""

    to: Annotated[Name, about("Another entity; left out, the world")] | None = None
    joint: JointSettings


class PlacedModel(Settings, frozen=True, kw_only=True, omit_defaults=True):
    """A glTF model in its rest pose, which an entity is drawn as and takes its collider from."""

    path: AssetPath
    scale: Annotated[float, number(1e-4, 1e4, "Multiplies its size", "x", slider=(0.1, 10))] = 1.0
    collider: Annotated[Literal["hull", "mesh"], about("Its convex hull, or its own triangles")] = "hull"


class Entity(Settings, frozen=True, kw_only=True, omit_defaults=True):
    id: Name
    position: Point = ZERO
    angles: Annotated[Point, about("Degrees about X, Y and Z; Z is applied first, then X, then Y")] = ZERO
    shape: Annotated[Shape, about("What it collides and is drawn as")] | None = None
    model: Annotated[PlacedModel, about("A model, in place of a shape")] | None = None
    body: BodySettings = BodySettings()
    ragdoll: Annotated[Name, about("One of the document's ragdolls, in place of a shape")] | None = None
    material: Annotated[Name, about("What it sounds like; without one it is silent")] | None = None
    part_materials: Annotated[tuple[PartMaterial, ...], about("Parts that differ from its material")] = ()
    emitter: ImpactEmitter | None = None
    audio_source: AudioSource | None = None
    audio_listener: Annotated[AudioListener, about("Hear from here, and not from the camera")] | None = None
    color: Color = "#9aa0a8"
    finish: Annotated[Literal["grid", "plain", "crate"], about("The pattern that it is drawn with")] = "grid"
    mover: Mover | None = None
    attachments: tuple[Attachment, ...] = ()
    sign: Annotated[str, Meta(max_length=80, description="Text that floats at its position")] = ""

    @property
    def has_body(self) -> bool:
        """Whether it is one rigid body, of a shape or of a model."""
        return bool(self.shape or self.model)

    def material_at(self, part: int) -> str | None:
        """Of one part of a compound, or one triangle of a mesh."""
        own = (each.material for each in self.part_materials if 0 <= part - each.first < each.count)
        return next(own, self.material)

    def __post_init__(self) -> None:
        spans = sorted((each.first, each.first + each.count) for each in self.part_materials)
        if twice := [start for (_, end), (start, _) in itertools.pairwise(spans) if start < end]:
            raise BadValueError(f"part_materials gives part {twice[0]} two materials; keep one.")
        if self.model and (self.shape or self.ragdoll):
            raise BadValueError(
                f"it has both a model and a {'shape' if self.shape else 'ragdoll'}; remove one."
            )
        if self.model and self.model.collider == "mesh" and self.body.motion is Motion.DYNAMIC:
            raise BadValueError(
                'a mesh cannot be dynamic; set body = { motion = "static" }, or use a "hull".'
            )
        if self.shape and self.ragdoll:
            raise BadValueError("it has both a shape and a ragdoll; remove one.")
        if self.mover and not (self.has_body and self.body.motion is Motion.KINEMATIC):
            raise BadValueError('a mover needs a shape, and body = { motion = "kinematic" }.')
        if self.attachments and not self.has_body:
            raise BadValueError("a joint needs a body to hold; give this entity a shape.")
