"""Keeps retargeted feet where the source's are planted, by moving the hips and bending the knees a little."""

import numpy as np
from msgspec import Struct

from cinder._maths import Floats
from cinder.anim._spaces import GROUND, UP, swing, unit

# As shares of the leg's length.
_DOWN, _LIFTED, _CLEAR, _UNEVEN_FLOOR = 0.02, 0.05, 0.16, 0.08
# In seconds: how slowly a foot gives up a correction while it is down, and while it is not.
_HOLD, _RELEASE = 5.0, 0.05
_FLOOR_WINDOW = 0.8
_LONGEST_REACH = 0.998


class Legs(Struct, frozen=True, eq=False):
    """Each array has a row a key, and then the left leg and the right."""

    hips: Floats
    knees: Floats
    ankles: Floats
    toes: Floats
    heights: Floats
    """Of the ankle and of the toe, above where each is on a foot that stands flat."""
    fronts: Floats
    """The way that each kneecap faces."""
    length: float


def plant_feet(
    times: Floats, source: Legs, target: Legs, *, is_capture: bool
) -> tuple[Floats, list[tuple[Floats, Floats]]]:
    """How far to raise the target's hips at each key, and the turn to add to each thigh and shin."""
    scale, step = target.length / source.length, float(times[1] - times[0]) if len(times) > 1 else 1.0
    lifted = source.heights.min(axis=2) / source.length
    if is_capture:
        lifted = lifted - _floor(lifted.min(axis=1), step)[:, None]
    lifted = np.maximum(lifted, 0)
    down, near = 1 - _ramp(lifted, _DOWN, _LIFTED), 1 - _ramp(lifted, _DOWN, _CLEAR)

    # The hips make up most of the difference in height, so that the legs point as the source's do.
    wanted, own = lifted * target.length, target.heights.min(axis=2)
    lower = np.exp(-(lifted - lifted.min(axis=1, keepdims=True)) / _LIFTED)
    lift = (lower * (wanted - own)).sum(axis=1) / lower.sum(axis=1) / (1 + (lifted.min(axis=1) / 0.4) ** 4)
    height = own + lift[:, None]
    height = np.maximum(
        height + near * (wanted - height), wanted / 2 * np.minimum(near * 4, 1) - _CLEAR * (near == 0)
    )
    goals = target.ankles + (height - own)[..., None] * UP

    on_toes = (source.heights[..., 1] < source.heights[..., 0] + 0.005 * source.length)[..., None]
    theirs, ours = (
        np.where(on_toes[1:], np.diff(legs.toes, axis=0), np.diff(legs.ankles, axis=0))
        for legs in (source, target)
    )
    loops = np.abs(np.diff((source.ankles - source.hips)[[0, -1]], axis=0)).max() < _DOWN * source.length
    for foot in range(2):
        holds = np.minimum(down[1:, foot], down[:-1, foot]) ** 2
        for axis in (0, 2):
            slips = scale * theirs[:, foot, axis] - ours[:, foot, axis]
            goals[:, foot, axis] += _correction(slips, holds, step, loops)

    thighs, shins = (
        np.linalg.norm(a - b, axis=-1)
        for a, b in ((target.knees, target.hips), (target.ankles, target.knees))
    )
    reach = np.maximum(
        _LONGEST_REACH * (thighs + shins), np.linalg.norm(target.ankles - target.hips, axis=-1)
    )
    aside = np.linalg.norm((goals - target.hips) * GROUND, axis=-1)
    highest = goals[..., 1] + np.sqrt(np.maximum(reach**2 - aside**2, 0)) - target.hips[..., 1]
    lift = lift - (np.clip(lift[:, None] - highest, 0, _UNEVEN_FLOOR * target.length) * down).max(axis=1)
    upper, lower = _bend(target, goals - lift[:, None, None] * UP, thighs, shins, reach)
    return lift, [(upper[:, foot], lower[:, foot]) for foot in range(2)]


def _ramp(values: Floats, start: float, end: float) -> Floats:
    share = np.clip((values - start) / (end - start), 0, 1)
    return np.asarray(share * share * (3 - 2 * share))


def _floor(lowest: Floats, step: float) -> Floats:
    """A capture's floor is seldom quite level. A foot that is well above it is really in the air."""
    half = max(round(_FLOOR_WINDOW / step / 2), 1)

    def windows(values: Floats) -> Floats:
        return np.lib.stride_tricks.sliding_window_view(np.pad(values, half, "edge"), 2 * half + 1)

    floor = np.percentile(windows(lowest), 15, axis=1)
    level = np.abs(floor) < _UNEVEN_FLOOR
    if not level.any() or len(lowest) < 4 * half:
        return np.zeros(len(lowest))
    keys = np.arange(len(lowest))
    return np.asarray(windows(np.interp(keys, keys[level], floor[level])).mean(axis=1))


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
    side = (whole @ unit(bulge + 2 * doubt * across(legs.fronts))[..., None])[..., 0]
    along = (thighs**2 - shins**2 + span**2) / (2 * span)
    knees = new * along[..., None] + side * np.sqrt(np.maximum(thighs**2 - along**2, 0))[..., None]
    upper, lower = (
        swing((whole @ before[..., None])[..., 0], after) @ whole
        for before, after in (
            (legs.knees - legs.hips, knees),
            (legs.ankles - legs.knees, new * span[..., None] - knees),
        )
    )
    return upper, lower
