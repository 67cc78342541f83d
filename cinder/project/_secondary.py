"""The settings of what moves a character besides its clips: blows, where it looks, and its springs."""

from typing import Annotated

from msgspec import Meta

from cinder._schema import Name, Settings, about, number
from cinder.anim import SpringChain, SpringCollider
from cinder.anim._internal import Bone

_MOST = 1000


class Reactions(Settings, frozen=True, kw_only=True, omit_defaults=True):
    """How a character staggers, falls and gets up."""

    hits: Annotated[bool, about("Moves' hits and thrown bodies make it stagger, as a shove does")] = False
    strength: Annotated[float, number(0, 4, "How far a blow throws its body about", "x", slider=(0, 2))] = 1.0
    fall_speed: Annotated[
        float, number(0, 1000, "A blow that gives it this speed knocks it down", "m/s", slider=(1, 15))
    ] = 6.0
    get_up_speed: Annotated[float, number(0.1, 10, "How fast it gets up", "x", slider=(0.5, 3))] = 1.0
    face_up: Annotated[Name, about("The clip by which it gets up from its back")] | None = None
    face_down: Annotated[Name, about("The clip by which it gets up from its face")] | None = None


class Look(Settings, frozen=True, kw_only=True, omit_defaults=True):
    """How a character turns its head to look at something."""

    enabled: Annotated[bool, about("It turns its head toward what it is told to look at")] = True
    strength: Annotated[float, number(0, 1, "The share of the way that its head turns")] = 1.0
    yaw_degrees: Annotated[float, number(0, 150, "How far its head may turn to each side", "°")] = 70.0
    pitch_degrees: Annotated[float, number(0, 85, "How far it may look up or down", "°")] = 40.0
    time: Annotated[float, number(0.02, 5, "How long its head takes to turn", "s", slider=(0.1, 1))] = 0.3
    glance: Annotated[
        float,
        number(0, 1000, "Untold, it looks at a character that is ahead and this near", "m", slider=(0, 10)),
    ] = 0.0
    head: Annotated[Bone, about("The bone that looks, if not the one that was found")] | None = None


class Springs(Settings, frozen=True, kw_only=True, omit_defaults=True):
    """The parts of a character that swing as it moves, such as a tail, hair or a cape."""

    enabled: Annotated[bool, about("Its spring chains swing")] = True
    strength: Annotated[float, number(0, 1, "The share of their swing that is shown")] = 1.0
    from_file: Annotated[bool, about("The spring bones of a VRM model swing too")] = True
    chains: Annotated[tuple[SpringChain, ...], Meta(max_length=_MOST)] = ()
    colliders: Annotated[tuple[SpringCollider, ...], Meta(max_length=_MOST)] = ()
