"""What the palette offers. Each piece stands on the origin and faces -Z; its first entity holds the rest."""

import functools
from collections.abc import Callable, Mapping
from dataclasses import dataclass

from imgui_bundle import icons_fontawesome_6 as icons
from msgspec.structs import replace

from cinder.audio import AudioSource
from cinder.physics import (
    BallJoint,
    BodySettings,
    Box,
    Capsule,
    Compound,
    Cone,
    Cylinder,
    Distance,
    Hinge,
    JointSettings,
    Motion,
    Part,
    Shape,
    Slider,
    Sphere,
    Weld,
)
from cinder.project import Attachment, Character, Document, Entity, Mover, RagdollDesign, load_example
from cinder_panels.scene.slopes import Slope
from cinder_panels.state.naming import material_if_known

_STATIC, _KINEMATIC = BodySettings(motion=Motion.STATIC), BodySettings(motion=Motion.KINEMATIC)

WEDGE = Slope(rise=1.2, run=3.0).shape


@dataclass(frozen=True)
class Piece:
    """Something that the Add popup offers, with the function that makes its entities."""

    group: str
    icon: str
    tip: str
    make: Callable[[Document], list[Entity]]
    joint: JointSettings | None = None
    """The joint to make instead, when two bodies are selected."""


@functools.cache
def dummy() -> RagdollDesign:
    """Returns the ragdoll design of the ragdolls example."""
    return load_example("ragdolls").document.ragdolls[0]


def with_a_ragdoll_design(document: Document) -> Document:
    """Returns the document, with the example's ragdoll design added if it has none."""
    return document if document.ragdolls else replace(document, ragdolls=(dummy(),))


def some_sound(document: Document) -> AudioSource:
    """Returns a sound source that plays one of the project's sounds."""
    return AudioSource(
        path=next(reversed(document.sound_paths()), "assets/sounds/sound.wav"), volume_db=-12.0
    )


def _solid(entity: Entity, material: str) -> Callable[[Document], list[Entity]]:
    return lambda document: [replace(entity, material=material_if_known(document, material))]


def _prop(id: str, icon: str, shape: Shape, height: float, color: str, material: str) -> Piece:
    entity = Entity(
        id=id,
        position=(0, height / 2, 0),
        shape=shape,
        color=color,
        finish="crate" if id == "box" else "plain",
    )
    return Piece(
        "Props", icon, f"A {id} that falls, and can be pushed and grabbed.", _solid(entity, material)
    )


def _scenery(icon: str, tip: str, entity: Entity) -> Piece:
    return Piece("Scenery", icon, tip, _solid(entity, "metal_ground" if entity.mover else "stone_ground"))


def _joint(id: str, tip: str, joint: JointSettings, shape: Shape, at: tuple[float, float, float]) -> Piece:
    def make(document: Document) -> list[Entity]:
        arm = Part(Box((0.5, 0.05, 0.05)), (-0.45, 2.25, 0.0))
        gallows = Compound((Part(Box((0.05, 1.1, 0.05)), (-0.9, 1.1, 0.0)), arm))
        held = Entity(
            id=f"{id} body",
            parent=id,
            position=at,
            shape=shape,
            body=BodySettings(mass=10.0),
            material=material_if_known(document, "wood_prop"),
            color="#e3a33b",
            finish="plain",
            attachments=(Attachment(to=id, joint=joint),),
        )
        return [Entity(id=id, shape=gallows, body=_STATIC, color="#4b5563", finish="plain"), held]

    return Piece(
        "Joints", icons.ICON_FA_LINK, f"{tip} With two bodies selected, it joins those.", make, joint
    )


_UP = (0.0, 1.0, 0.0)
_PLANK = Box((0.06, 0.6, 0.06))

PIECES: Mapping[str, Piece] = {
    "Box": _prop("box", icons.ICON_FA_CUBE, Box((0.3, 0.3, 0.3)), 0.6, "#c08a4e", "wood_prop"),
    "Sphere": _prop("sphere", icons.ICON_FA_CIRCLE, Sphere(0.3), 0.6, "#c2453d", "rubber_prop"),
    "Capsule": _prop("capsule", icons.ICON_FA_CAPSULES, Capsule(0.2, 0.9), 0.9, "#2f9e96", "rubber_prop"),
    "Cylinder": _prop("cylinder", icons.ICON_FA_DATABASE, Cylinder(0.3, 0.8), 0.8, "#3f7fd0", "metal_prop"),
    "Block": _scenery(
        icons.ICON_FA_SQUARE,
        "A box that stays put: a wall, a ledge or a floor.",
        Entity(id="block", position=(0, 0.5, 0), shape=Box((1.0, 0.5, 1.0)), body=_STATIC, color="#a9adb3"),
    ),
    "Stairs": _scenery(
        icons.ICON_FA_STAIRS,
        "Six steps of 20 cm. The Inspector sets their rise, run and angle.",
        Entity(id="stairs", shape=Slope(rise=1.2, run=2.1, steps=6).shape, body=_STATIC, color="#e2672f"),
    ),
    "Ramp": _scenery(
        icons.ICON_FA_MOUNTAIN,
        "A slope of 22°. The Inspector sets its rise, run and angle.",
        Entity(id="ramp", shape=WEDGE, body=_STATIC, color="#2f9e96"),
    ),
    "Platform": _scenery(
        icons.ICON_FA_ELEVATOR,
        "A moving platform, which carries whatever stands on it. Drag the end of its path.",
        Entity(
            id="platform",
            position=(0, 0.1, 0),
            shape=Box((1.0, 0.1, 1.0)),
            body=_KINEMATIC,
            color="#3f7fd0",
            mover=Mover(travel=(0.0, 2.0, 0.0)),
        ),
    ),
    "Hinge": _joint(
        "hinge",
        "A hinge joint, which turns about one axis.",
        Hinge(anchor=(-0.45, 0, 0)),
        Box((0.4, 0.9, 0.03)),
        (-0.35, 1.1, 0),
    ),
    "Ball": _joint(
        "ball joint", "A ball joint, which turns any way.", BallJoint(anchor=_UP), _PLANK, (0, 1.2, 0)
    ),
    "Cone": _joint(
        "cone", "A ball joint that swings only within a cone.", Cone(anchor=_UP), _PLANK, (0, 1.2, 0)
    ),
    "Slider": _joint(
        "slider",
        "A joint that slides along one axis.",
        Slider(limits=(-0.4, 0.4)),
        Box((0.15, 0.4, 0.15)),
        (-0.25, 1.8, 0),
    ),
    "Distance": _joint(
        "rod",
        "A joint that keeps a distance: a rod or, with limits, a rope.",
        Distance(other_anchor=(0, 1.2, 0)),
        Sphere(0.25),
        (0, 1, 0),
    ),
    "Weld": _joint(
        "weld", "A fixed joint, which allows no movement.", Weld(), Box((0.25, 0.25, 0.25)), (-0.2, 1.95, 0)
    ),
    "Character": Piece(
        "Characters",
        icons.ICON_FA_PERSON_WALKING,
        "Another character, which can stand, patrol, follow you, or take your input with other settings.",
        lambda _: [Entity(id="character", character=Character(behaviour="patrol"))],
    ),
    "Ragdoll": Piece(
        "Characters",
        icons.ICON_FA_PERSON_FALLING,
        "A jointed dummy.",
        lambda document: [
            Entity(
                id="ragdoll",
                position=(0, 0.3, 0),
                angles=(-15, 0, 0),
                ragdoll=document.ragdolls[0].id if document.ragdolls else dummy().id,
                material=material_if_known(document, "rubber_prop"),
                color="#e3a33b",
                finish="plain",
            )
        ],
    ),
    "Sensor": Piece(
        "Others",
        icons.ICON_FA_BELL,
        "A trigger volume, which reports what enters and leaves.",
        lambda _: [
            Entity(
                id="sensor",
                position=(0, 1, 0),
                shape=Box((0.8, 1.0, 0.8)),
                body=replace(_STATIC, sensor=True),
                color="#58c182",
            )
        ],
    ),
    "Sound": Piece(
        "Others",
        icons.ICON_FA_VOLUME_HIGH,
        "A sound that loops at a place.",
        lambda document: [Entity(id="sound", position=_UP, audio_source=some_sound(document))],
    ),
    "Sign": Piece(
        "Others",
        icons.ICON_FA_FONT,
        "Floating text.",
        lambda _: [Entity(id="sign", position=(0, 2, 0), sign="Sign")],
    ),
    "Empty": Piece(
        "Others",
        icons.ICON_FA_FOLDER,
        "An empty entity, to group others under or to add components to.",
        lambda _: [Entity(id="group")],
    ),
}
