"""What fitting found in the player's model. The graph follows from it, so a refit can tell what changed."""

from typing import Annotated, Literal, TypeAlias

from cinder._maths import ZERO
from cinder._schema import Coordinate, ModelPath, Name, Point, Settings, about, number
from cinder.anim import ClipEdit, Leg, MappedBone, Plant
from cinder.anim._internal import Bone, Phase
from cinder.models._internal import Axis

Role: TypeAlias = Literal[
    "idle", "walk", "jog", "run", "sprint", "strafe", "crouch_idle", "crouch_walk", "jump", "fall", "land",
    "dodge", "wave",
]  # fmt: skip
BodyType: TypeAlias = Literal["biped", "quadruped", "many_legged", "legless"]
Scale = Annotated[float, number(1e-6, 1e6, "Multiplies the model's size", "x", slider=(0.25, 4))]
Facing = Annotated[float, number(-360, 360, "The way that the model faces, about +Y from +Z", "°")]
_Length = Annotated[float, number(0, 1e6, "Measured on the scaled model", "m")]


class FittedClip(Settings, frozen=True, kw_only=True, omit_defaults=True):
    """A clip that a fit chose for one use, such as walking or jumping, and what it measured in the clip."""

    role: Role
    clip: Name
    speed: Annotated[
        float, number(0, 1000, "How fast the ground passes under its feet", "m/s", slider=(0, 10))
    ] = 0.0
    pace: Annotated[float, number(0, 1000, "The speed that it is played at, if not its own", "m/s")] = 0.0
    bearing_degrees: Annotated[
        float, number(-180, 180, "The way that it goes, to the right of ahead", "°")
    ] = 0.0
    plants: tuple[Plant, ...] = ()
    travels: Annotated[bool, about("Its root moves over the ground")] = False
    staggered: Annotated[bool, about("It stands with one foot well ahead of the other")] = False
    airborne: Annotated[
        tuple[Phase, Phase], about("The phases between which a jump or landing is in the air")
    ] = (0.0, 1.0)
    still_at: Annotated[Phase, about("The frame of a gait that is most like standing")] = 0.0


class MatchedClip(Settings, frozen=True, kw_only=True, omit_defaults=True):
    """A clip that a fit found to start, stop, pivot or turn in place, and what it measured in the clip."""

    kind: Literal["start", "stop", "pivot", "turn"]
    clip: Name
    speed: Annotated[float, number(0, 1e6, "The speed that it starts to, or stops or pivots from", "m/s")] = (
        0.0
    )
    turn_degrees: Annotated[float, number(-360, 360, "How far it turns to the left", "°")] = 0.0
    plants: tuple[Plant, ...] = ()


class Correction(Settings, frozen=True):
    """The value with which the user overrules one guess of a fit."""

    guess: Annotated[str, about("The guess's name, such as left.toe, scale, walk or speed of Walk")]
    value: Coordinate | str


class Guess(Settings, frozen=True, omit_defaults=True):
    """Something that a fit worked out, and how sure it is. A bone's confidence is in its bone map instead."""

    name: Annotated[str, about("Its name in a correction, such as up, body, walk or speed of Walk")]
    confidence: Annotated[float, number(0, 1, "How sure the fit is; under 0.6 is doubtful")]
    reason: Annotated[str, about("Why it is doubtful")] = ""
    offer: Annotated[Coordinate | str, about("A correction that may be right")] | None = None


class ClipSource(Settings, frozen=True):
    """Files of clips that were made for one other rig, and the bone map by which they are retargeted."""

    files: Annotated[tuple[str, ...], about("The files' names, without their folders")]
    bone_map: tuple[MappedBone, ...]


class BorrowedClips(Settings, frozen=True):
    """The mannequin's clips that are retargeted to the player, under names such as `Walk (mannequin)`."""

    path: Annotated[ModelPath, about("The mannequin's file. A project keeps its own copy")]
    clips: tuple[Name, ...]
    moves_path: Annotated[ModelPath, about("A second file on its rig, with its clips for moves")] | None = (
        None
    )


class Fit(Settings, frozen=True, kw_only=True, omit_defaults=True):
    """What fitting found in the player's model: its size, bones and clips, with guesses and corrections."""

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
    more_legs: tuple[Leg, ...] = ()
    clips: tuple[FittedClip, ...] = ()
    matched_clips: Annotated[
        tuple[MatchedClip, ...], about("Its starts, stops, pivots and turns in place")
    ] = ()
    body: Annotated[BodyType, about("How many legs it goes on")] = "biped"
    bone_map: Annotated[tuple[MappedBone, ...], about("The bone in each slot of the humanoid")] = ()
    sources: tuple[ClipSource, ...] = ()
    clip_edits: Annotated[tuple[ClipEdit, ...], about("The clips that the fit made, such as loops")] = ()
    guesses: tuple[Guess, ...] = ()
    corrections: tuple[Correction, ...] = ()
    notes: Annotated[tuple[str, ...], about("What was changed, and what the model lacks")] = ()
