"""Finds the clips that start, stop, pivot or turn in place: by their names, and then by their root motion."""

import math
from collections.abc import Iterable

import numpy as np
from msgspec.structs import replace

from cinder._errors import listed
from cinder._maths import Floats
from cinder.anim import ClipEdit, Plant
from cinder.anim._internal import Recipe, matched, word_set, words
from cinder.fit._judge import ClipJudge
from cinder.fit._log import LIKELY, FitLog
from cinder.fit._sampler import PoseSampler
from cinder.fit._strides import Feet
from cinder.project import MatchedClip

_SAYS_SO = word_set("start starting stop stopping halt brake skid pivot plant turn turning turnaround to")
_ON_FOOT = word_set(
    "walk walking jog jogging run running sprint sprinting idle stand standing move locomotion"
)
_PLAIN = _SAYS_SO | _ON_FOOT
_NOT_UPRIGHT = word_set(
    "crouch crouched crouching sneak prone crawl swim swimming fly flying sit sitting jump fall land "
    "roll slide climb attack kick punch strafe back backward backwards bwd aim hit death"
)
_MOST_TRIED, _LONGEST = 48, 6.0
_STANDING = 0.45  # times the square root of the leg's length, in m/s
_LEAST_TURN, LEAST_PIVOT, _AHEAD = 30.0, 110.0, 40.0  # degrees
_END = 0.2  # seconds, over which the speed at either end is taken
_SHORTEST_SWING = 0.08


def find_starts_and_stops(
    names: Iterable[str], judge: ClipJudge, sampler: PoseSampler, feet: Feet, log: FitLog
) -> tuple[MatchedClip, ...]:
    """Measures those of these clips that are named for such a move, or that the user chose.

    A turn that has no fellow on the other side gets a mirrored one.
    """
    chosen = {name: log.corrections.get(f"match {name}") for name in names}
    tried = [name for name, choice in chosen.items() if choice or (choice is None and _is_named_so(name))]
    tried.sort(key=lambda name: (not chosen[name], len(name)))  # of two alike, the first is used
    found, unfit, alike = list[MatchedClip](), list[str](), list[str]()
    for name in tried[:_MOST_TRIED]:
        if clip := _measured(name, sampler, feet):
            if any(_is_like(each, clip, clip.turn_degrees) for each in found):
                alike.append(name)
            else:
                found.append(clip)
                log.guess(f"match {name}", LIKELY)
        elif chosen[name] or set(words(name)) & (_ON_FOOT | {"turn", "pivot"}):
            unfit.append(name)
    if found:
        log.notes.append(f"It starts, stops or turns by {listed([clip.clip for clip in found])}.")
    if alike:
        log.notes.append(
            f"Not used, since a clip above makes the same move at much the same speed: {listed(alike)}."
        )
    if tried[_MOST_TRIED:]:
        log.notes.append(
            f"Not tried as a start, stop, pivot or turn, since only {_MOST_TRIED} are: "
            f"{listed(tried[_MOST_TRIED:])}."
        )
    if unfit:
        log.notes.append(
            f"Not used as a start, stop, pivot or turn: {listed(unfit)}. Such a clip needs root "
            f"motion, must go straight ahead where it moves, and may last {_LONGEST:.0f} s at most."
        )
    for clip in list(found):
        name = f"{clip.clip} (mirrored)"
        has_fellow = any(_is_like(each, clip, -clip.turn_degrees) for each in found)
        if clip.turn_degrees and not has_fellow and log.corrections.get(f"match {name}") != "":
            made = judge.make(ClipEdit(name=name, source=clip.clip, mirror=True))
            if made and (mirrored := _measured(made, sampler, feet)):
                found.append(mirrored)
    return tuple(sorted(found, key=lambda clip: (clip.kind, clip.speed, clip.turn_degrees)))


def _is_named_so(name: str) -> bool:
    said = set(words(name))
    # "To" counts only between two ways of going, as in Run_To_Idle.
    return not said & _NOT_UPRIGHT and bool(
        said & _SAYS_SO - {"to"} or ("to" in said and len(said & _PLAIN) > 2)
    )


def _is_like(one: MatchedClip, other: MatchedClip, turn_degrees: float) -> bool:
    """Whether one clip does what the other would do if it turned by that much."""
    is_same_turn = abs(one.turn_degrees - turn_degrees) < _LEAST_TURN
    return one.kind == other.kind and is_same_turn and is_same_pace(one.speed, other.speed)


def is_same_pace(one: float, other: float) -> bool:
    return max(one, other) <= 1.35 * min(one, other)


def _measured(name: str, sampler: PoseSampler, feet: Feet) -> MatchedClip | None:
    times, travel = sampler.travel(name, Recipe(matched(None)))
    seconds = float(times[-1] - times[0])
    if not len(travel) or not _END <= seconds <= _LONGEST:
        return None
    moments = times[0] + np.array([0, _END, seconds - _END, seconds])
    x, z, yaw = (np.interp(moments, times, column) for column in travel.T)
    places = np.column_stack([x, np.zeros(4), z]) @ feet.to_metres[:, :3].T
    velocities = (places[1::2] - places[::2]) / _END
    speeds = np.linalg.norm(velocities, axis=1)
    # At each end, the way that it goes as seen from the way that it faces.
    bearings = np.degrees(np.arctan2(velocities[:, 0], velocities[:, 2]) - (yaw[::2] + yaw[1::2]) / 2)
    moving = speeds > max(_STANDING * math.sqrt(feet.leg_length), 0.4 * speeds.max())
    if (np.abs((bearings[moving] + 180) % 360 - 180) > _AHEAD).any():
        return None
    turn = math.degrees(yaw[-1])
    clip = MatchedClip(
        kind="turn",
        clip=name,
        speed=round(float(speeds[moving].mean()), 2) if moving.any() else 0.0,
        turn_degrees=round(turn) if _LEAST_TURN <= abs(turn) <= 270 else 0,
        plants=_plants(*feet.track(sampler, name, Recipe()), max(speeds.max(), math.sqrt(feet.leg_length))),
    )
    match moving.tolist():
        case [False, True] if abs(turn) <= 270:
            return replace(clip, kind="start")
        case [True, False] if abs(turn) < LEAST_PIVOT:
            return replace(clip, kind="stop", turn_degrees=0)
        case [True, True] if abs(clip.turn_degrees) >= LEAST_PIVOT:
            return replace(clip, kind="pivot")
        case [False, False] if clip.turn_degrees:
            return clip
    return None


def _plants(points: Floats, seconds: float, pace: float) -> tuple[Plant, ...]:
    """When each of two feet is down. The root's travel is in the clip, so a foot that is down is still."""
    if points.shape[1] != 2:
        return ()
    count = len(points) - 1
    speeds = np.linalg.norm(np.diff(points, axis=0), axis=3).min(axis=2) * count / seconds
    plants: list[Plant] = []
    for side, is_down in zip(("left", "right"), (speeds < 0.25 * pace).T, strict=True):
        edges = np.flatnonzero(np.diff(is_down, prepend=False, append=False)).reshape(-1, 2) / count
        spans: list[list[float]] = []
        for down, up in edges.tolist():
            if spans and (down - spans[-1][1]) * seconds < _SHORTEST_SWING:
                spans[-1][1] = up
            else:
                spans.append([down, up])
        plants += [
            Plant("left" if side == "left" else "right", round(down, 3), round(min(up, 0.999), 3))
            for down, up in spans
            if (up - down) * seconds > _SHORTEST_SWING / 2
        ]
    return tuple(sorted(plants, key=lambda plant: plant.down))[:32]
