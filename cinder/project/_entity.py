"""A thing placed in the scene, and its components."""

import itertools
from typing import Annotated, Literal

from msgspec import Meta
from msgspec.structs import replace

from cinder._errors import BadValueError
from cinder._maths import ZERO, Floats, compose, degrees_from_matrix, quat_from_degrees
from cinder._schema import ModelPath, Name, Point, Settings, about, number
from cinder.anim import AnimatorGraph
from cinder.audio import AudioListener, AudioSource, ImpactEmitter, PartMaterial
from cinder.physics import BodySettings, CharacterSettings, JointSettings, Motion, Shape
from cinder.project._move import MOST_MOVES, Move

Color = Annotated[
    str, Meta(pattern=r"^#[0-9a-fA-F]{6}\Z", description="The colour that it is drawn in: sRGB, as #rrggbb")
]


class Mover(Settings, frozen=True, kw_only=True, omit_defaults=True):
    """How a kinematic entity moves from where it is placed. Travel, orbit and spin add up."""

    travel: Annotated[
        Point, about("The far end of its path, measured from its place along the world's axes", "m")
    ] = ZERO
    orbit_radius: Annotated[
        float, number(0, 10_000, "The radius of a circle that it goes round, about its place", "m")
    ] = 0.0
    period: Annotated[
        float,
        number(0.1, 3600, "The time that it takes to go there and back, or once round", "s", slider=(1, 20)),
    ] = 6.0
    eased: Annotated[bool, about("Slow down at each end of the path, rather than reverse at once")] = True
    spin_degrees: Annotated[Point, about("How fast it turns about each of the world's axes", "°/s")] = ZERO


class Attachment(Settings, frozen=True, kw_only=True, omit_defaults=True):
    """A joint from an entity to another or to the world. Its anchors and axis are in the entity's space."""

    to: Annotated[Name, about("The other body of the joint; without one, it is the world")] | None = None
    joint: Annotated[JointSettings, about("How the two may move against each other")]


class PlacedModel(Settings, frozen=True, kw_only=True, omit_defaults=True):
    """A model in its rest pose, which an entity is drawn as and takes its collider from."""

    path: Annotated[ModelPath, about("A glTF, VRM or FBX file")]
    scale: Annotated[float, number(1e-4, 1e4, "Multiplies its size", "x", slider=(0.1, 10))] = 1.0
    collider: Annotated[
        Literal["hull", "mesh"], about("A convex hull can be dynamic; a triangle mesh is exact, but cannot")
    ] = "hull"


class Character(Settings, frozen=True, kw_only=True, omit_defaults=True):
    """A component that makes an entity a character, placed by its feet.

    Whatever it leaves out comes from its design or, if it names none, from the player.
    """

    design: (
        Annotated[Name, about("The character design that gives it a model; by default it has the player's")]
        | None
    ) = None
    behaviour: Annotated[
        Literal["stand", "patrol", "follow", "mirror"],
        about("Stand still, walk to and fro, follow the player, or take the player's input"),
    ] = "stand"
    patrol: Annotated[Point, about("Where a patrol turns back, measured from its place", "m")] = (
        0.0,
        0.0,
        -4.0,
    )
    controller: (
        Annotated[
            CharacterSettings, about("Its own speeds and jump; by default its design's or the player's")
        ]
        | None
    ) = None
    animator: (
        Annotated[AnimatorGraph, about("Its own state graph; by default its design's or the player's")] | None
    ) = None
    moves: (
        Annotated[
            tuple[Move, ...],
            Meta(max_length=MOST_MOVES),
            about("Its own moves; by default its design's or the player's"),
        ]
        | None
    ) = None


class Entity(Settings, frozen=True, kw_only=True, omit_defaults=True):
    """One thing that is placed in the scene: an ID, a transform, and optional components such as a shape."""

    id: Annotated[Name, about("What other entities, commands and takes know it by")]
    name: Annotated[str, Meta(max_length=200, description="What it is listed as; by default its ID")] = ""
    parent: Annotated[Name, about("The entity that its position and rotation are relative to")] | None = None
    position: Annotated[Point, about("Its offset from its parent, or else from the world's origin", "m")] = (
        ZERO
    )
    angles: Annotated[
        Point, about("Euler angles about X, Y and Z; Z is applied first, then X, then Y", "°")
    ] = ZERO
    shape: Annotated[Shape, about("Its collider, which is also what is drawn")] | None = None
    model: Annotated[PlacedModel, about("A model, in place of a shape")] | None = None
    body: BodySettings = BodySettings()
    ragdoll: Annotated[Name, about("One of the project's ragdolls, in place of a shape")] | None = None
    character: Annotated[Character, about("A character, in place of a shape")] | None = None
    material: (
        Annotated[Name, about("What it sounds like when hit or walked on; without one it is silent")] | None
    ) = None
    part_materials: Annotated[
        tuple[PartMaterial, ...], about("Parts of its shape that have another material")
    ] = ()
    emitter: ImpactEmitter | None = None
    audio_source: AudioSource | None = None
    audio_listener: Annotated[AudioListener, about("Hear from here, and not from the camera")] | None = None
    color: Color = "#9aa0a8"
    finish: Annotated[Literal["grid", "plain", "crate"], about("The pattern that it is drawn with")] = "grid"
    mover: Mover | None = None
    attachments: Annotated[tuple[Attachment, ...], about("Joints to other entities, or to the world")] = ()
    sign: Annotated[str, Meta(max_length=80, description="Text that floats at its position")] = ""
    prefab: Annotated[Name, about("The prefab of which this entity is the root of an instance")] | None = None
    instance: Annotated[Name, about("The root of the prefab instance that this entity is in")] | None = None
    part: Annotated[Name, about("The entity of that instance's prefab that this one follows")] | None = None

    @property
    def label(self) -> str:
        """The text that the entity is listed as: its name, or else its ID."""
        return self.name or self.id

    @property
    def transform(self) -> Floats:
        """The entity's position and angles as a 4x4 matrix, relative to its parent."""
        return compose(self.position, quat_from_degrees(self.angles))

    def placed_at(self, transform: Floats) -> "Entity":
        """Returns a copy with the position and angles of an unscaled 4x4 matrix, rounded to read well."""
        x, y, z = (round(each, 5) + 0.0 for each in transform[:3, 3].tolist())
        pitch, yaw, roll = (round(each, 3) + 0.0 for each in degrees_from_matrix(transform))
        is_turned = abs(self.transform[:3, :3] - transform[:3, :3]).max() > 1e-5
        return replace(self, position=(x, y, z), angles=(pitch, yaw, roll) if is_turned else self.angles)

    @property
    def has_body(self) -> bool:
        """Whether the entity is one rigid body, made from a shape or a model."""
        return bool(self.shape or self.model)

    def material_at(self, part: int) -> str | None:
        """Returns the ID of the sound material of one part of a compound, or one triangle of a mesh."""
        own = (each.material for each in self.part_materials if 0 <= part - each.first < each.count)
        return next(own, self.material)

    def __post_init__(self) -> None:
        spans = sorted((each.first, each.first + each.count) for each in self.part_materials)
        if twice := [start for (_, end), (start, _) in itertools.pairwise(spans) if start < end]:
            raise BadValueError(f"part_materials gives part {twice[0]} two materials; keep one.")
        if (self.instance is None) != (self.part is None) or (self.prefab and self.instance):
            raise BadValueError(
                "give an instance's root only `prefab`, and its other entities both `instance` and `part`."
            )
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
        if self.character and (self.has_body or self.ragdoll):
            raise BadValueError(
                "a character has no shape, model or ragdoll of its own; remove one or the other."
            )
        if self.mover and not (self.has_body and self.body.motion is Motion.KINEMATIC):
            raise BadValueError('a mover needs a shape, and body = { motion = "kinematic" }.')
        if self.attachments and not self.has_body:
            raise BadValueError("a joint needs a body to hold; give this entity a shape.")
