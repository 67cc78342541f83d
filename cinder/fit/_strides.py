"""Measures a clip by its feet: its ground speed, its direction, and when each foot is planted."""

import math
from typing import Literal

import numpy as np
from msgspec import Struct
from msgspec.structs import replace
from numpy.typing import NDArray

from cinder._maths import Floats
from cinder.anim import Plant
from cinder.anim._internal import Recipe, in_place
from cinder.fit._feet import Foot
from cinder.fit._sampler import PoseSampler

_SAMPLES_A_SECOND, _FEWEST_SAMPLES, _MOST_SAMPLES = 120, 24, 600
_MOST_CYCLES, _MOST_PLANTS, _BODY_SAMPLES = 16, 256, 13
# In metres, for a character of human size.
_CONTACT, _DEEPEST_DIP, _AIRBORNE, _TRAVEL, _SHORTEST_STEP = 0.015, 0.035, 0.05, 0.15, 0.1
_KEEPING_PACE = 0.72
_STIFF_REACH = 0.45  # as a fraction of the leg's length
_FAST = 3.0  # m/s; above this a plant is so brief that the speed is rounded to 0.05 m/s
_SIDES: tuple[Literal["left"], Literal["right"]] = ("left", "right")
_STANDARD_LEG = 0.85
_WALKING_DUTY = 0.45
_WALKING_PACE = 2.2  # times the square root of the leg's length; people start to run a little above it


class Feet(Struct, frozen=True, eq=False):
    """The two points tracked on each foot, left foot first: the ankle and the toe, or the sole twice."""

    feet: list[Foot]
    bones: list[int]
    points: Floats
    """(feet x 2, 4), each in its bone's space."""
    to_metres: Floats
    """The (3, 4) transform from model space to character space, which is in metres and faces +Z."""
    flat: Floats
    """(feet, 2): the heights of the two points when the foot stands flat."""
    floor: float
    """The height of the soles in the rest pose."""
    leg_length: float
    has_no_knees: bool
    """Whether the model is a biped whose legs have no knees."""

    def track(self, sampler: PoseSampler, clip: str, recipe: Recipe) -> tuple[Floats, float]:
        """The points through a clip, both ends included, as (samples, feet, 2, 3); and the clip's seconds."""
        seconds = sampler.seconds(clip, recipe)
        count = min(max(round(seconds * _SAMPLES_A_SECOND), _FEWEST_SAMPLES), _MOST_SAMPLES)
        points = np.einsum("tpij,pj->tpi", sampler.sampled(clip, count + 1, self.bones, recipe), self.points)
        points = points @ self.to_metres[:, :3].T + self.to_metres[:, 3]
        return points.reshape(count + 1, -1, 2, 3), seconds


class Strides(Struct, frozen=True):
    """What `measure_clip` found in one clip."""

    seconds: float
    travel: float
    """How far the clip moves over the ground, in metres; zero if it stays in place."""
    is_still: bool
    loops: bool
    staggered: bool
    airborne: tuple[float, float]
    roams: bool
    """Whether the body goes more than a leg's length from where it began, even if it comes back."""
    is_steady: bool
    """Whether the clip stays in place, or else travels without stopping."""
    seam: float
    """The largest gap, in metres, between a joint's places in the first and last frames."""
    rise: float
    """The farthest that any joint goes up and down, in metres."""
    leap: float
    """The greatest height of the lowest foot above the ground, in metres."""
    speed: float = 0
    """The ground speed in m/s; zero unless the clip is a gait."""
    bearing_degrees: float = 0
    plants: tuple[Plant, ...] = ()
    is_walk: bool = False
    still_at: float = 0
    is_cut: bool = False
    """Whether only a part of the clip loops."""
    swings: bool = False
    """Whether the legs swing to and fro with no clear plant, which shows a speed but no direction."""

    @property
    def alternates(self) -> bool:
        """Whether the first two feet take turns, as in a walk and unlike in a hop."""
        downs = sorted(plant.down for plant in self.plants if plant.leg < 2)
        gaps = np.diff(downs, append=downs[0] + 1) if downs else np.zeros(1)
        return bool(gaps.min() > 0.4 / len(gaps))


def measure_clip(sampler: PoseSampler, feet: Feet, clip: str) -> Strides:
    track, seconds = feet.track(sampler, clip, Recipe())
    size, count = feet.leg_length / _STANDARD_LEG, len(track) - 1
    drift = (track[-1] - track[0]).mean(axis=(0, 1)) * (1, 0, 1)
    travel = float(np.linalg.norm(drift))
    # A loop that is cut short also ends with its feet elsewhere, so count travel only if the body moved too.
    body = sampler.sampled(clip, _BODY_SAMPLES, np.unique(sampler.anatomy.carriers).tolist())[..., 3]
    body = body @ feet.to_metres[:, :3].T
    path = np.median(body - body[0], axis=1) * (1, 0, 1)
    if min(travel, float(np.linalg.norm(path[-1]))) > _TRAVEL * size:
        track = track - np.linspace(0, 1, count + 1)[:, None, None, None] * drift
    else:
        travel = 0
    clearance = (track[..., 1] - feet.flat).min(axis=2)
    sweep = np.linalg.norm(np.ptp(track[:, :, 1, ::2], axis=0), axis=1)
    loops = _loops(track, size)
    is_still = bool(sweep.max() < _SHORTEST_STEP * size and np.abs(clearance).max() < _AIRBORNE * size)
    staggered = len(sweep) == 2 and bool(np.ptp(track[0, :, 0, 2]) > 2 * _SHORTEST_STEP * size)
    steps = np.linalg.norm(np.diff(path, axis=0), axis=1)
    plain = Strides(
        seconds,
        travel,
        is_still,
        loops,
        staggered,
        _airborne(clearance.min(axis=1) > _AIRBORNE * size),
        roams=bool(np.linalg.norm(path, axis=1).max() > feet.leg_length),
        is_steady=not travel or bool(steps.min() > 0.4 * steps.mean()),
        seam=float(np.linalg.norm(body[-1] - body[0] - path[-1], axis=1).max()),
        rise=float(np.ptp(body[..., 1], axis=0).max()),
        leap=float(clearance.min(axis=1).max()),
    )
    if (
        seconds <= 0
        or len(sweep) < 2
        or np.median(sweep) < _SHORTEST_STEP * size
        or sweep.min() < _SHORTEST_STEP * size * (len(sweep) == 2)
    ):
        return plain
    apart = np.linalg.norm(np.ptp(track[:-1, :, 0], axis=1), axis=1)
    still_at, velocity = round(int(apart.argmin()) / count, 3), drift[::2] / seconds
    if not feet.has_no_knees:
        # From here on, measure the clip as a gait is played: in place, and with its loop closed.
        track, seconds = feet.track(sampler, clip, Recipe(in_place(None) if travel else None, closed=True))
        count, clearance = len(track) - 1, (track[..., 1] - feet.flat).min(axis=2)

    passing = -np.diff(track[:, :, 1, ::2], axis=0) * count / seconds
    lowest = clearance.min(axis=0)
    low = clearance[:-1] < np.clip(0, lowest, lowest + _DEEPEST_DIP * size) + _CONTACT * size
    if not low.any():
        return plain
    ground = velocity if travel else np.median(passing[low], axis=0)
    # Legs that swing like pendulums are as low going forward as going back.
    wavers = np.linalg.norm(ground) <= 0.3 * np.linalg.norm(passing[low], axis=1).mean()
    swings = not travel and (wavers or feet.has_no_knees)
    way = np.array([0.0, 1.0]) if swings else ground / np.linalg.norm(ground)
    along = passing @ way
    # A foot that is low, but slower than the ground, has already begun its swing.
    near = clearance[:-1] < np.maximum(lowest, 0) + _CONTACT * size
    down = along > 0 if swings else near & (along > _KEEPING_PACE * np.linalg.norm(ground))
    contacts = [_runs(each) for each in down.T]
    cycles = min(map(len, contacts))
    if not 0 < cycles <= _MOST_CYCLES:
        return plain
    # The toe runs ahead of the ground while the foot comes down on its heel.
    rolled = down & (track[:-1, :, 1, 1] - feet.flat[:, 1] < clearance[:-1] + _CONTACT * size / 3)
    planted = [
        own[flat if flat.any() else all_of]
        for own, flat, all_of in zip(along.T, rolled.T, down.T, strict=True)
    ]
    speed = float(along[down].mean() if swings else np.mean([np.median(each) for each in planted]))
    if travel and abs(speed * plain.seconds / travel - 1) < 0.3:
        speed = travel / plain.seconds
    if swings and feet.has_no_knees:
        # A stiff leg that reaches far out is off the ground, however steadily it is swung back.
        out = np.abs(track[:-1, :, 1, 2] - track[:-1, :, 1, 2].mean(axis=0))
        upright = [_runs(each) for each in (down & (out < _STIFF_REACH * feet.feet[0].length)).T]
        contacts = upright if all(len(each) >= cycles for each in upright) else contacts
    plants = [
        Plant(
            _SIDES[foot] if foot < 2 else foot + 1,
            round(start / count, 3) % 1,
            round((start + length) / count % 1, 3),
        )
        for foot, runs in enumerate(contacts)
        for start, length in sorted(sorted(runs, key=lambda run: -run[1])[:cycles])
    ]
    return replace(
        plain,
        loops=_loops(track, size),
        is_cut=seconds < 0.9 * plain.seconds,
        speed=round(speed, 2) if speed < _FAST else round(speed * 20) / 20,
        bearing_degrees=round(math.degrees(math.atan2(-way[0], way[1])), 1) + 0.0,
        plants=tuple(plants[:_MOST_PLANTS]),
        is_walk=bool(down.mean() > _WALKING_DUTY or speed < _WALKING_PACE * feet.leg_length**0.5),
        still_at=still_at,
        swings=bool(swings),
    )


def _loops(track: Floats, size: float) -> bool:
    return bool(np.abs(track[-1] - track[0]).max() < 2 * _SHORTEST_STEP * size)


def _runs(down: NDArray[np.bool_]) -> list[tuple[int, int]]:
    """The start and length, in samples, of each contact around the loop. Brief flickers are ignored."""
    count, ticks = len(down), np.flatnonzero(down)
    if not len(ticks):
        return []
    gaps = np.diff(ticks, append=ticks[0] + count)
    ends = np.flatnonzero(gaps > max(0.3 * gaps.max(), 2))
    starts = (np.roll(ends, 1) + 1) % len(ticks)
    runs = [(int(a), int((b - a) % count + 1)) for a, b in zip(ticks[starts], ticks[ends], strict=True)]
    longest = max((length for _, length in runs), default=0)
    return [run for run in runs if run[1] > 0.35 * longest]


def _airborne(aloft: NDArray[np.bool_]) -> tuple[float, float]:
    """The phases between which both feet are first off the ground; (0, 0) if they never are."""
    first = int(aloft.argmax())
    last = len(aloft) - 1 if aloft[first:].all() else first + int(aloft[first:].argmin())
    return round(first / (len(aloft) - 1), 3), round(last / (len(aloft) - 1), 3)
