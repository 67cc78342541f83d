"""Gives each role its clip: by name where the feet agree, and by the feet alone where names say nothing."""

import functools
from collections.abc import Callable, Mapping
from typing import get_args

from cinder._errors import quoted
from cinder.anim import Plant
from cinder.fit._names import candidates
from cinder.fit._strides import Feet, Strides, measure_clip
from cinder.fit._survey import Survey
from cinder.project._fit import FittedClip, Role

ROLES: tuple[Role, ...] = tuple(role for role in get_args(Role) if role != "strafe")
"""Those that take one clip."""
UPRIGHT: tuple[Role, ...] = ("walk", "jog", "run", "sprint")
GAITS: tuple[Role, ...] = (*UPRIGHT, "strafe", "crouch_walk")
_AHEAD, _SAME_WAY = 25.0, 12.0  # degrees
_MOST_TRIED, _MOST_STRAFES_TRIED, _MOST_UNNAMED = 4, 48, 24
_WALKING_DUTY = 0.45
_WALKING_PACE = 2.2  # times the root of the leg's length; people break into a run a little above it


def cast_clips(
    survey: Survey, feet: Feet, told: Mapping[str, float | str], notes: list[str]
) -> tuple[FittedClip, ...]:
    names = [clip.name for clip in survey.model.rig.clips]
    named, silent = candidates(names)
    measure = functools.cache(functools.partial(measure_clip, survey, feet))
    cast: dict[Role, str] = {}
    for role in ROLES:
        wanted = told.get(role)
        if wanted and wanted not in names:
            notes.append(f"The clip {quoted(wanted)}, which you chose for {role}, is gone.")
        elif wanted is not None:
            cast |= {role: str(wanted)} if wanted else {}
            continue
        suitable = (clip for clip in named.get(role, [])[:_MOST_TRIED] if _suits(role, measure(clip)))
        if clip := next(suitable, None):
            cast[role] = clip
    if not ("idle" in cast and cast.keys() & UPRIGHT):
        _cast_by_feet(cast, silent[:_MOST_UNNAMED], measure, feet.leg_length, told, notes)
    if "jog" in cast and "run" not in cast and not told.keys() & {"jog", "run"}:
        cast["run"] = cast.pop("jog")
    if not cast.keys() & UPRIGHT:
        # Its feet show no speed, but it is still better played than left out.
        cast |= {role: named[role][0] for role in UPRIGHT if role in named and role not in told}
    if names and not cast and "idle" not in told:
        cast["idle"] = names[0]
        notes.append(f"No clip is an idle or a gait, so it plays {quoted(names[0])} as it stands.")

    def fitted(role: Role, clip: str) -> FittedClip:
        strides = measure(clip)
        if role not in GAITS:
            airborne = strides.airborne if role in ("jump", "land") else (0.0, 1.0)
            return FittedClip(
                role=role,
                clip=clip,
                travels=bool(strides.travel),
                staggered=strides.staggered and role.endswith("idle"),
                airborne=airborne,
            )
        speed = told.get(f"speed of {clip}", strides.speed)
        if isinstance(speed, str) or not speed > 0:
            speed = round(feet.leg_length * (1.7 if role in ("walk", "crouch_walk") else 4.5), 2)
            notes.append(f"The feet of {quoted(clip)} show no ground speed, so {speed} m/s is a guess.")
        return FittedClip(
            role=role,
            clip=clip,
            speed=min(speed, 100.0),
            bearing_degrees=strides.bearing_degrees if role == "strafe" else 0.0,
            plants=_corrected(strides.plants, clip, told) if len(feet.bones) == 4 else (),
            travels=bool(strides.travel),
            still_at=0.0
            if ("crouch_idle" if role == "crouch_walk" else "idle") in cast
            else strides.still_at,
        )

    clips = [fitted(role, cast[role]) for role in ROLES if role in cast]
    strafes = _strafes(named.get("strafe", []), measure) if cast.keys() & UPRIGHT else []
    strafes += [clip for clip in names if told.get(f"strafe {clip}") and clip not in strafes]
    clips += [fitted("strafe", clip) for clip in strafes if told.get(f"strafe {clip}") != ""]
    return tuple(clips)


def _corrected(plants: tuple[Plant, ...], clip: str, told: Mapping[str, float | str]) -> tuple[Plant, ...]:
    return tuple(
        Plant(
            plant.foot,
            *(float(told.get(f"{edge} {number} of {clip}", getattr(plant, edge))) for edge in ("down", "up")),
        )
        for number, plant in enumerate(plants, 1)
    )


def _suits(role: Role, strides: Strides) -> bool:
    if role in GAITS:
        return strides.speed > 0 and strides.loops and abs(strides.bearing_degrees) < _AHEAD
    if role == "dodge":
        return strides.travel > 0
    return role not in ("idle", "crouch_idle") or not strides.travel


def _cast_by_feet(
    cast: dict[Role, str],
    clips: list[str],
    measure: Callable[[str], Strides],
    leg_length: float,
    told: Mapping[str, float | str],
    notes: list[str],
) -> None:
    has_gait = bool(cast.keys() & UPRIGHT)

    def plainest_first(clip: str) -> tuple[bool, bool, float, float]:
        strides = measure(clip)
        return strides.is_cut, abs(strides.bearing_degrees) > _SAME_WAY, strides.speed, -strides.seconds

    for clip in sorted(clips, key=plainest_first):
        strides = measure(clip)
        roles: tuple[Role, ...] = ("idle",) if strides.is_still and strides.loops else ()
        if not has_gait and _suits("walk", strides):
            walks = strides.duty > _WALKING_DUTY or strides.speed < _WALKING_PACE * leg_length**0.5
            roles = ("walk",) if walks else ("run", "sprint")
        role = next((role for role in roles if role not in cast and role not in told), None)
        if role and clip not in cast.values():
            cast[role] = clip
            notes.append(f"The name of {quoted(clip)} says nothing, but it moves like its {role}.")


def _strafes(clips: list[str], measure: Callable[[str], Strides]) -> list[str]:
    """One for each direction: the slowest, since the player strafes at a walk."""
    gaits = [clip for clip in clips[:_MOST_STRAFES_TRIED] if measure(clip).speed > 0 and measure(clip).loops]
    chosen: dict[str, float] = {}
    for clip in sorted(gaits, key=lambda clip: measure(clip).speed):
        bearing = measure(clip).bearing_degrees
        if all(abs((bearing - other + 180) % 360 - 180) > _SAME_WAY for other in (0, *chosen.values())):
            chosen[clip] = bearing
    return sorted(chosen, key=chosen.__getitem__)
