"""Works out everything that a fit records, with the user's corrections in place of the guesses."""

import math
from collections.abc import Mapping
from typing import get_args

import numpy as np
from msgspec.structs import replace

from cinder._errors import BadValueError, quoted
from cinder._maths import Floats, VectorLike, compose, quat_from_turn
from cinder.anim import Leg
from cinder.anim._recipes import Recipe, in_place
from cinder.anim._spaces import square
from cinder.fit._anatomy import Limb, front_of
from cinder.fit._casting import UPRIGHT, cast_clips
from cinder.fit._names import candidates
from cinder.fit._standing import named_upright, stand
from cinder.fit._strides import Feet, measure_clip
from cinder.fit._survey import Survey
from cinder.models import Model
from cinder.models._flesh import flesh_of
from cinder.project import Correction, Fit
from cinder.project._fit import Axis

JOINTS = ("thigh", "knee", "ankle", "toe")
AXES: tuple[Axis, ...] = get_args(Axis)
SIDES = ("left", "right")
_SMALLEST, _USUAL, _LARGEST = 0.25, 1.8, 6.0  # heights, in metres
_OFF_THE_FLOOR = 0.04  # of its height
_SQUARE_WITHIN = 20.0  # degrees
Told = Mapping[str, float | str]


def examine(model: Model, told: Told) -> Fit:
    names = [clip.name for clip in model.rig.clips]
    if not model.rig.skeleton.parents:
        raise BadValueError(f"{model.rig.name} has nothing in its scene. Export it again with the character.")
    named = candidates(names)[0]
    likely = named_upright(model, told)
    up, survey, limbs = stand(model, likely, next((axis for axis in AXES if axis == told.get("up")), None))
    model = survey.model
    notes = [] if up == "+Y" else [f"It was exported with {up} up, so it is stood up."]

    scale = _number(told, "scale") or _scale(survey.height, notes)
    facing = _number(told, "facing_degrees")
    facing = (
        _facing(survey, limbs, scale, [clip for clip in likely if clip not in named.get("idle", ())], notes)
        if facing is None
        else facing
    )
    turn = _to_metres(scale, facing)
    leftward = model.rig.sample(*survey.standing).bones[..., 3] @ turn[0, :3]
    limbs.sort(key=lambda limb: -float(leftward[limb.chain[0] if limb.chain else limb.foot]))
    limbs = _corrected(survey, limbs, told, notes)
    is_biped = len(limbs) == 2 and all(limb.chain for limb in limbs)
    hips = _told_bone(survey, told, "hips", notes)
    if hips is None:
        hips = survey.common_ancestor([limb.chain[0] if limb.chain else limb.foot for limb in limbs])

    feet = _feet(survey, limbs, turn)
    offset, flat = _footing(survey, feet, hips, has_idle="idle" in named or "idle" in told)
    turn[:, 3] = offset
    clips = cast_clips(survey, replace(feet, to_metres=turn, flat=flat), told, notes)
    left, right = (_leg(survey, limb, flat) for limb in limbs) if is_biped else (None, None)
    if not is_biped:
        lack = "It has four legs" if len(limbs) == 4 else "No two legs with knees and feet were found"
        notes.append(f"{lack}, so its feet are not locked or set on the ground, and slide is not measured.")
    notes += _lacks({clip.role for clip in clips})

    height = survey.height * scale
    points = flesh_of(model, *survey.standing)[0]
    spread = np.linalg.norm((points - np.median(points, axis=0))[:, ::2], axis=1) * scale
    x, y, z = offset.tolist()
    return Fit(
        up=up,
        scale=scale,
        facing_degrees=facing,
        offset=(x, y, z),
        height=round(height, 2),
        radius=round(float(np.clip(np.percentile(spread, 25), height / 6, height * 0.35)), 2),
        hips=None if hips is None else _reference(survey, hips),
        spine=_spine(survey, hips) if is_biped and hips is not None else None,
        left=left,
        right=right,
        clips=clips,
        corrections=tuple(Correction(guess, value) for guess, value in told.items()),
        notes=tuple(notes),
    )


def _number(told: Told, guess: str) -> float | None:
    value = told.get(guess)
    return None if value is None or isinstance(value, str) else value


def _to_metres(scale: float, facing_degrees: float) -> Floats:
    return compose((0, 0, 0), quat_from_turn((0, -math.radians(facing_degrees), 0)), scale)[:3]


def _scale(height: float, notes: list[str]) -> float:
    if _SMALLEST <= height <= _LARGEST or not 1e-6 < height < 1e6:
        return 1.0
    scale = 10.0 ** round(math.log10(_USUAL / height))
    notes.append(f"It was {height:.3g} m tall, so it is scaled by {scale:g}, to {height * scale:.2f} m.")
    return scale


def _facing(survey: Survey, limbs: list[Limb], scale: float, gaits: list[str], notes: list[str]) -> float:
    front = front_of(survey, limbs)
    degrees = 0.0 if front is None else math.degrees(math.atan2(front[0], front[2]))
    # A clip that is named for going ahead has the last word: some rigs rest facing another way.
    for clip in gaits[:1] or [each.name for each in survey.model.rig.clips[:1] if front is None]:
        bearing = measure_clip(survey, _feet(survey, limbs, _to_metres(scale, degrees)), clip).bearing_degrees
        degrees = math.remainder(degrees - bearing, 360) if front is None or abs(bearing) > 60 else degrees
    square_on = 90 * round(degrees / 90)
    degrees = float(square_on if abs(degrees - square_on) < _SQUARE_WITHIN else round(degrees))
    degrees = 180.0 if degrees == -180 else degrees + 0.0
    if degrees:
        way = {90.0: "+X", 180.0: "-Z", -90.0: "-X"}.get(degrees, f"{degrees:g}° from +Z")
        notes.append(f"It faces {way}, so it is turned.")
    return degrees


def _told_bone(survey: Survey, told: Told, guess: str, notes: list[str]) -> int | None:
    value = told.get(guess)
    if not value and value != 0:
        return None
    bone = survey.model.rig.skeleton.find(value if isinstance(value, str) else int(value))
    if bone is None:
        notes.append(f"The bone {quoted(value)}, which you chose for {guess}, is gone.")
    return bone


def _corrected(survey: Survey, limbs: list[Limb], told: Told, notes: list[str]) -> list[Limb]:
    if not any(f"{side}.{joint}" in told for side in SIDES for joint in JOINTS):
        return limbs
    pair = []
    for side, limb in zip(SIDES, limbs if len(limbs) == 2 else (None, None), strict=True):
        bones: list[int | None] = [*limb.chain, limb.toe] if limb and limb.chain else [None] * 4
        for index, joint in enumerate(JOINTS):
            chosen = _told_bone(survey, told, f"{side}.{joint}", notes)
            bones[index] = chosen if chosen is not None or told.get(f"{side}.{joint}") == "" else bones[index]
        thigh, knee, ankle, toe = bones
        if thigh is None or knee is None or ankle is None or len({thigh, knee, ankle, toe}) < 4:
            notes.append(f"The {side} leg needs a thigh, a knee and an ankle, each a different bone.")
            return [Limb(limb.foot, limb.sole) for limb in limbs]
        length = np.linalg.norm(np.diff(survey.joints[[thigh, knee, ankle]], axis=0), axis=1).sum()
        sole = limb.sole if limb else survey.joints[ankle] * (1, 0, 1) + (0, survey.floor, 0)
        pair.append(Limb(ankle, sole, (thigh, knee, ankle), toe, float(length)))
    return pair


def _feet(survey: Survey, limbs: list[Limb], to_metres: Floats) -> Feet:
    bones: list[int] = []
    points: list[VectorLike] = []
    is_biped = len(limbs) == 2
    for limb in limbs or [Limb(0, survey.joints[0])]:
        if limb.chain and is_biped:
            bones += [limb.chain[2], limb.chain[2] if limb.toe is None else limb.toe]
            points += [(0, 0, 0, 1)] * 2
        else:
            bones += [limb.foot] * 2
            points += [np.linalg.pinv(square(survey.bones[limb.foot])) @ (*limb.sole, 1)] * 2
    local, scale = np.array(points, float), float(to_metres[1, 1])
    floor = min((float(limb.sole[1]) for limb in limbs), default=survey.floor)
    heights = np.einsum("pj,pj->p", survey.bones[bones, 1], local).reshape(-1, 2).min(axis=0) - floor
    length = max([0.35 * survey.height, 1e-9, *(limb.length for limb in limbs)])
    return Feet(
        bones,
        local,
        to_metres.copy(),
        heights * scale,
        floor * scale,
        length * scale,
        not any(limb.chain for limb in limbs),
    )


def _footing(survey: Survey, feet: Feet, hips: int | None, *, has_idle: bool) -> tuple[Floats, Floats]:
    """The shift that stands it over the origin, and the heights of a flat foot's two joints once it does."""
    scale, clip = float(feet.to_metres[1, 1]), survey.standing[0]
    height, lowest = survey.height * scale, feet.flat + feet.floor
    if clip:
        lowest = feet.track(survey, clip, Recipe())[0][..., 1].min(axis=(0, 1))
    floor = float((lowest - feet.flat).min())
    middle = feet.to_metres[:, :3] @ _middle(survey, hips or 0)
    offset = -middle * (np.linalg.norm(middle[::2]) > 0.25 * height)
    offset[1] = -floor if abs(floor) > _OFF_THE_FLOOR * height else 0
    at_rest = feet.flat + feet.floor * (abs(feet.floor) < _OFF_THE_FLOOR * height and not offset[1])
    return offset.round(3) + 0.0, (lowest + offset[1] if has_idle else at_rest).round(4)


def _middle(survey: Survey, hips: int) -> Floats:
    """Where its hips are while it stands, or while it walks in place."""
    if not (clip := survey.standing[0]):
        return np.asarray(survey.joints[hips])
    places = survey.sampled(clip, 9, [hips])[:, 0, :, 3]
    if np.linalg.norm((places[-1] - places[0])[::2]) > 0.1 * survey.height:
        places = survey.sampled(clip, 9, [hips], Recipe(in_place(None)))[:, 0, :, 3]
    return np.asarray(places.mean(axis=0))


def _reference(survey: Survey, bone: int) -> str | int:
    skeleton, name = survey.model.rig.skeleton, survey.names[bone]
    return name if 0 < len(name) <= 200 and skeleton.find(name) == bone else skeleton.nodes[bone]


def _leg(survey: Survey, limb: Limb, flat: Floats) -> Leg:
    thigh, knee, ankle = (_reference(survey, bone) for bone in limb.chain or ())
    toe = None if limb.toe is None else _reference(survey, limb.toe)
    return Leg(thigh, knee, ankle, toe, ankle_height=float(flat[0]), toe_height=float(flat[1]))


def _spine(survey: Survey, hips: int) -> str | None:
    """The bone where the arms part from the trunk."""
    above = survey.fleshed & (survey.joints[:, 1] > survey.joints[hips, 1])
    parents = np.array(survey.parents)
    forks = [bone for bone in np.flatnonzero(above).tolist() if (above & (parents == bone)).sum() >= 3]
    found = _reference(survey, forks[0]) if forks and forks[0] != hips else None
    return found if isinstance(found, str) else None


def _lacks(roles: set[str]) -> list[str]:
    moves = roles.intersection(UPRIGHT)
    notes = {
        "It has no clip of walking or running, so it glides.": not moves,
        "It has no idle clip, so it stands in a frame of its gait.": moves and "idle" not in roles,
        "It has no walk clip, so at low speeds it takes short running steps.": moves and "walk" not in roles,
        "It has no run clip, so it runs by walking fast.": moves == {"walk"},
        "It has no jump clip, so it keeps its pose in the air.": not roles & {"jump", "fall"},
        "It has no crouch clips, so only its capsule crouches.": not roles & {"crouch_idle", "crouch_walk"},
        "It has no strafe clips, so its feet slide if it strafes.": moves and "strafe" not in roles,
    }
    return [note for note, holds in notes.items() if holds]
