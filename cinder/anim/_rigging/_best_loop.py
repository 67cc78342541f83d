"""Finds the stretch of a long clip that best repeats."""

import numpy as np

from cinder._maths import GROUND, Floats, about_up

_SHORTEST, _LONGEST = 0.35, 4.0  # seconds
_MOST_JOINTS = 40
_TRAVELLING = 0.15  # of its size, in a second
_VELOCITY_TIME = 0.1  # a difference of velocities counts as the distance that it would make in this long


def best_loop(
    times: Floats, joints: Floats, centre: Floats, headings: Floats, size: float
) -> tuple[int, int] | None:
    """The first and the last key of the best loop in a clip, or None if it is too short to hold one.

    `joints` is (keys, joints, 3). `centre` is where the body is, and `headings` the way that it faces. A good
    loop goes well away from its first pose, comes back to it at the same velocity, and does not turn.
    """
    count, step = len(times), float(times[1] - times[0]) if len(times) > 1 else 1.0
    lags = np.arange(1, min(round(_LONGEST / step), count - 1) + 1)
    if not len(lags) or lags[-1] * step < _SHORTEST:
        return None
    local = (joints - (centre * GROUND)[:, None]) @ about_up(headings)
    liveliest = np.argsort(-local.std(axis=0).sum(axis=1), kind="stable")[:_MOST_JOINTS]
    poses = local[:, liveliest].reshape(count, -1).astype(np.float32)
    speeds = np.gradient(poses, axis=0) * np.float32(_VELOCITY_TIME / step)

    apart, seams = np.full((2, len(lags), count), np.nan)
    for row, lag in enumerate(lags):
        apart[row, :-lag] = np.linalg.norm(poses[lag:] - poses[:-lag], axis=1)
        seams[row, :-lag] = np.hypot(apart[row, :-lag], np.linalg.norm(speeds[lag:] - speeds[:-lag], axis=1))
    farthest = np.maximum.accumulate(apart, axis=0)
    ends = np.minimum(np.arange(count) + lags[:, None], count - 1)
    # Among loops that are as good, one stride is better than two, and striding better than standing about.
    lively = np.nanpercentile(farthest[min(round(1 / step), len(lags) - 1) // 2], 80)
    cost = (
        seams / (farthest + 1e-30)
        + 0.6 * np.abs(headings[ends] - headings)
        + 0.04 * lags[:, None] * step
        + np.maximum(1 - farthest / (lively + 1e-30), 0)
    )
    # Of a capture that gets somewhere, the loop that is wanted is one that keeps going.
    paces = np.linalg.norm((centre[ends] - centre) * GROUND, axis=-1) / (lags[:, None] * step)
    if (brisk := np.percentile(paces[min(round(1 / step), len(lags)) - 1], 85)) > _TRAVELLING * size:
        cost += np.maximum(1 - paces / brisk, 0)
    cost[lags * step < _SHORTEST] = np.nan
    best, first = divmod(int(np.nanargmin(cost)), count)
    return first, first + int(lags[best])
