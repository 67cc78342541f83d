"""Keeps retargeted feet where the source's are planted, by moving the hips and bending the knees a little."""

import numpy as np
from msgspec import Struct

from cinder._maths import GROUND, UP, Floats, swing, turned, unit

# As shares of the leg's length.
_DOWN, _LIFTED, _CLEAR, _ALOFT, _UNEVEN_FLOOR = 0.02, 0.05, 0.1, 0.4, 0.08
# In seconds: how slowly a foot gives up a correction while it is down, and while it is not.
_HOLD, _RELEASE = 5.0, 0.05
_FLOOR_WINDOW, _SWAY_WINDOW = 0.8, 0.15
_LONGEST_REACH = 0.998


class Legs(Struct, frozen=True, eq=False):
    """The joints of both legs through a clip. Each array is indexed by key, and then by left or right."""

    hips: Floats
    knees: Floats
    ankles: Floats
    toes: Floats
    heights: Floats
    """The heights of the ankle and of the toe, above where each is on a foot that stands flat."""
    fronts: Floats
    """The way that each kneecap faces."""
    length: float


def plant_feet(
    times: Floats, source: Legs, target: Legs, *, is_capture: bool
) -> tuple[Floats, Floats, Floats]:
    """How far to move the target's hips at each key, and the turns to add to its thighs and its shins.

    The hips make up as much of the difference as they can, so that the legs still point as the source's do.
    """
    step = float(times[1] - times[0]) if len(times) > 1 else 1.0
    loops = bool(
        np.abs(np.diff((source.ankles - source.hips)[[0, -1]], axis=0)).max() < _DOWN * source.length
    )
    lifted = source.heights.min(axis=2) / source.length
    if is_capture:
        lifted = lifted - _floor(lifted.min(axis=1), step)[:, None]
    lifted = np.maximum(lifted, 0)
    down, lowest = 1 - _ramp(lifted, _DOWN, _LIFTED), lifted.min(axis=1, keepdims=True)

    wanted, own = lifted * target.length, target.heights.min(axis=2)
    lower = np.exp((lowest - lifted) / _LIFTED)
    lift = (lower * (wanted - own)).sum(axis=1) / lower.sum(axis=1) / (1 + (lowest[:, 0] / _ALOFT) ** 4)
    height = own + lift[:, None]
    height += (1 - _ramp(lifted, _DOWN, _CLEAR)) * (wanted - height)
    height = np.maximum(height, np.minimum(wanted / 2, _DOWN * target.length))

    slips = _slips(source, target)
    shares = (down / np.maximum(down.sum(axis=1, keepdims=True), 1))[..., None]
    sway = _smoothed(
        (shares * _corrections(slips, down, step, loops)).sum(axis=1), _SWAY_WINDOW / step, loops
    )
    held = _corrections(slips - np.diff(sway, axis=0)[:, None], down, step, loops)
    goals = target.ankles + held + (height - own)[..., None] * UP

    thighs, shins = np.linalg.norm([target.knees - target.hips, target.ankles - target.knees], axis=-1)
    reach = np.maximum(
        _LONGEST_REACH * (thighs + shins), np.linalg.norm(target.ankles - target.hips, axis=-1)
    )
    aside = np.linalg.norm((goals - target.hips) * GROUND, axis=-1)
    highest = goals[..., 1] + np.sqrt(np.maximum(reach**2 - aside**2, 0)) - target.hips[..., 1]
    lift -= (np.clip(lift[:, None] - highest, 0, _UNEVEN_FLOOR * target.length) * down).max(axis=1)
    return sway + lift[:, None] * UP, *_bend(target, goals - lift[:, None, None] * UP, thighs, shins, reach)


def _ramp(values: Floats, start: float, end: float) -> Floats:
    share = np.clip((values - start) / (end - start), 0, 1)
    return np.asarray(share * share * (3 - 2 * share))


def _windows(values: Floats, keys: float, loops: bool = False) -> Floats:
    """The stretch of about that many keys round each key, along a new last axis."""
    half = max(round(keys / 2), 1)
    around = np.arange(len(values))[:, None] + np.arange(-half, half + 1)
    last = len(values) - 1
    return np.moveaxis(values[around % last if loops and last else np.clip(around, 0, last)], 1, -1)


def _smoothed(values: Floats, keys: float, loops: bool = False) -> Floats:
    return np.asarray(_windows(values, keys, loops).mean(axis=-1))


def _floor(lowest: Floats, step: float) -> Floats:
    """The floor's height at each key, since a capture's is seldom level. Feet well above it are ignored."""
    keys, window = np.arange(len(lowest)), _FLOOR_WINDOW / step
    floor = np.percentile(_windows(lowest, window), 15, axis=-1)
    level = np.abs(floor) < _UNEVEN_FLOOR
    if not level.any() or len(lowest) < 2 * window:
        return np.zeros(len(lowest))
    return _smoothed(np.interp(keys, keys[level], floor[level]), window)


def _slips(source: Legs, target: Legs) -> Floats:
    """How much farther the source's foot moves than the target's between keys, to scale, along the ground."""
    on_toes = (source.heights[1:, :, 1] < source.heights[1:, :, 0] + 0.005 * source.length)[..., None]
    theirs, ours = (
        np.where(on_toes, np.diff(legs.toes, axis=0), np.diff(legs.ankles, axis=0))
        for legs in (source, target)
    )
    return np.asarray((theirs * target.length / source.length - ours) * GROUND)


def _corrections(slips: Floats, down: Floats, step: float, loops: bool) -> Floats:
    shifts = np.zeros((len(down), 2, 3))
    for foot in range(2):
        holds = np.minimum(down[1:, foot], down[:-1, foot]) ** 2
        for axis in (0, 2):
            shifts[:, foot, axis] = _correction(slips[:, foot, axis], holds, step, loops)
    return shifts


def _correction(slips: Floats, holds: Floats, step: float, loops: bool) -> Floats:
    """The least shift, at each key, whose changes cancel `slips` wherever the foot `holds`.

    It is a least-squares problem with a tridiagonal matrix. A loop is solved three times over, so that its
    ends agree.
    """
    count, laps = len(slips), 3 if loops else 1
    grip = np.tile(holds, laps) * (_HOLD / step) ** 2
    stiffness, pulls = (grip + (_RELEASE / step) ** 2).tolist(), (grip * np.tile(slips, laps)).tolist()
    shares, parts, share, part, before, pulled = [], [], 0.0, 0.0, 0.0, 0.0
    for after, pull in zip([*stiffness, 0.0], [*pulls, 0.0], strict=True):
        pivot = 1 + before + after - before * share
        share, part = after / pivot, (pulled - pull + before * part) / pivot
        shares.append(share)
        parts.append(part)
        before, pulled = after, pull
    for key in reversed(range(len(parts) - 1)):
        parts[key] += shares[key] * parts[key + 1]
    shifts = np.array(parts[count * loops :][: count + 1])
    return np.asarray(shifts - np.linspace(0, shifts[-1] - shifts[0], count + 1) * loops)


def _bend(legs: Legs, goals: Floats, thighs: Floats, shins: Floats, reach: Floats) -> tuple[Floats, Floats]:
    """Two-bone IK, which keeps each knee on the side that it was on."""
    old, new = unit(legs.ankles - legs.hips), unit(goals - legs.hips)
    span = np.clip(
        np.linalg.norm(goals - legs.hips, axis=-1), np.abs(thighs - shins) + 1e-6 * legs.length, reach
    )

    def across(vectors: Floats) -> Floats:
        return np.asarray(vectors - old * (vectors * old).sum(axis=-1, keepdims=True))

    bulge = across(legs.knees - legs.hips)
    doubt = np.maximum(0.02 * legs.length - np.linalg.norm(bulge, axis=-1, keepdims=True), 0)
    whole = swing(old, new)
    side = turned(whole, unit(bulge + 2 * doubt * across(legs.fronts)))
    along = (thighs**2 - shins**2 + span**2) / (2 * span)
    knees = new * along[..., None] + side * np.sqrt(np.maximum(thighs**2 - along**2, 0))[..., None]
    upper, lower = (
        swing(turned(whole, before), after) @ whole
        for before, after in (
            (legs.knees - legs.hips, knees),
            (legs.ankles - legs.knees, new * span[..., None] - knees),
        )
    )
    return upper, lower
