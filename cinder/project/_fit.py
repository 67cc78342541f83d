"""What fitting found in the player's model. The graph follows from it, so a refit can tell what changed."""

from typing import Annotated, Literal, TypeAlias

from cinder._maths import ZERO
from cinder._schema import Coordinate, Name, Point, Settings, about, number
from cinder.anim import Leg, Plant
from cinder.anim._graph import Bone, Phase

Role: TypeAlias = Literal[
    "idle", "walk", "jog", "run", "sprint", "strafe", "crouch_idle", "crouch_walk", "jump", "fall", "land",
    "dodge", "wave",
]  # fmt: skip
Axis: TypeAlias = Literal["+Y", "+Z", "-Z", "+X", "-X", "-Y"]
Scale = Annotated[float, number(1e-6, 1e6, "Multiplies the model's size", "x", slider=(0.25, 4))]
Facing = Annotated[float, number(-360, 360, "The way that the model faces, about +Y from +Z", "°")]
_Length = Annotated[float, number(0, 1e6, "Once scaled", "m")]


class FittedClip(Settings, frozen=True, kw_only=True, omit_defaults=True):
    role: Role
    clip: Name
    speed: Annotated[float, number(0, 1000, "Of the ground under its feet", "m/s", slider=(0, 10))] = 0.0
    bearing_degrees: Annotated[
        float, number(-180, 180, "The way that it goes, to the right of ahead", "°")
    ] = 0.0
    plants: tuple[Plant, ...] = ()
    travels: Annotated[bool, about("Its root moves over the ground")] = False
    staggered: Annotated[bool, about("It stands with one foot well ahead of the other")] = False
    airborne: Annotated[tuple[Phase, Phase], about("Of a jump or a landing")] = (0.0, 1.0)
    still_at: Annotated[Phase, about("The frame of a gait that is most like standing")] = 0.0


class Correction(Settings, frozen=True):
    """A guess that the user has overruled."""

    guess: Annotated[str, about("Such as left.toe, scale, walk or speed of Walk")]
    value: Coordinate | str


class Fit(Settings, frozen=True, kw_only=True, omit_defaults=True):
    up: Annotated[Axis, about("The axis that is up in its file; it is stood up as it loads")] = "+Y"
    scale: Scale = 1.0
    facing_degrees: Facing = 0.0
    offset: Point = ZERO
    height: _Length
    radius: _Length
    hips: Bone | None = None
    spine: Bone | None = None
    left: Leg | None = None
    right: Leg | None = None
    clips: tuple[FittedClip, ...] = ()
    corrections: tuple[Correction, ...] = ()
    notes: Annotated[tuple[str, ...], about("What was changed, and what the model lacks")] = ()
