"""The measures of foot slide and of snap."""

import numpy as np
from msgspec import Struct
from numpy.typing import ArrayLike

from cinder._errors import BadValueError
from cinder._maths import Floats

_DOWN_WITHIN = 0.01
_PLANTED_PERCENTILE = 5
_LONGEST_BREAK = 3


class Footprint(Struct, frozen=True):
    """One plant of one foot: the ticks for which it was down, and how far it slid."""

    foot: int
    first_tick: int
    last_tick: int
    metres: float
    """How far it slid."""


class FootSlide(Struct, frozen=True):
    """How far the feet slid while they were planted."""

    metres_per_plant: float | None
    """The mean slide of the foot that slid more. None if no foot was planted."""
    footprints: tuple[Footprint, ...]


def measure_slide(joints: ArrayLike) -> FootSlide:
    """Finds each foot's plants, and measures how far it slid in each.

    `joints` has the shape (ticks, feet, 2, 3): each foot's ankle and toe, with Y up from the ground.

    A foot is down while either joint is within 1 cm of the 5th percentile of its own height. Contacts up to
    three ticks apart are one plant. Its slide is the sum of how far the stiller joint goes over the ground in
    each tick, but for touchdown and lift-off, and is never less than three times its stillest tick.
    """
    try:
        track = np.asarray(joints, float)
    except (TypeError, ValueError):
        track = np.empty(0)
    if track.ndim != 4 or track.shape[2:] != (2, 3) or not np.isfinite(track).all():
        raise BadValueError("joints must be numbers in the shape (ticks, feet, 2, 3)")
    feet = [_plants(foot, track[:, foot]) for foot in range(track.shape[1] if len(track) > 1 else 0)]
    means = [float(np.mean([plant.metres for plant in plants])) for plants in feet if plants]
    return FootSlide(max(means, default=None), tuple(plant for plants in feet for plant in plants))


def measure_snap(ankles: ArrayLike) -> Floats:
    """How far each ankle's displacement changed from one tick to the next, in metres, as (ticks, feet).

    `ankles` has the shape (ticks, feet, 3). The snap of a tick needs the two ticks before it, so it is zero
    for the first two, and around any place that is NaN.
    """
    try:
        track = np.asarray(ankles, float)
    except (TypeError, ValueError):
        track = np.empty(0)
    if track.ndim != 3 or track.shape[2] != 3 or np.isinf(track).any():
        raise BadValueError("ankles must be numbers in the shape (ticks, feet, 3)")
    snaps = np.zeros(track.shape[:2])
    snaps[2:] = np.nan_to_num(np.linalg.norm(np.diff(track, 2, axis=0), axis=-1))
    return snaps


def largest_snap(ankles: Floats) -> float | None:
    """The largest of `measure_snap`, or None if no three ticks in a row can be measured."""
    known = ~np.isnan(ankles[:, 0, 0])
    return float(measure_snap(ankles).max()) if (known[2:] & known[1:-1] & known[:-2]).any() else None


def _plants(foot: int, track: Floats) -> list[Footprint]:
    heights = track[..., 1]
    planted = np.percentile(heights, _PLANTED_PERCENTILE, axis=0)
    down = np.flatnonzero((heights <= planted + _DOWN_WITHIN).any(axis=1))
    moves = np.linalg.norm(np.diff(track[..., ::2], axis=0), axis=-1)
    plants = []
    for ticks in np.split(down, np.flatnonzero(np.diff(down) > _LONGEST_BREAK) + 1):
        first, last = int(ticks[0]), int(ticks[-1])
        covered = moves[first + 1 : max(last - 1, 0)].min(axis=1).sum()
        stillest = (moves[first:last] if last > first else moves[max(first - 1, 0) : last + 1]).min()
        plants.append(Footprint(foot, first, last, float(max(covered, 3 * stillest))))
    return plants
