"""Makes a gait loop without a seam. Exporters drop or double its closing key, and a capture has none."""

import numpy as np

from cinder._maths import Floats

# As shares of the farthest that the pose gets from its first.
_SEAMLESS, _MENDABLE, _AS_GOOD = 0.02, 0.6, 0.04
_TRIED_A_SECOND, _MOST_TRIED = 60, 300
_SHORTEST_CYCLE = 0.3  # seconds
_HELD = 1e-6


def closed_loop(times: Floats, poses: Floats, bones: int, frame: float) -> tuple[Floats, Floats] | None:
    """New keys that end as they begin, or None if these need no mending or cannot be mended.

    `frame` is the usual time between keys, in seconds.
    """
    columns = np.add.outer(10 * np.arange(bones), np.arange(3, 7))
    turns = _PoseDistances(times, poses[:, columns])
    moves = np.flatnonzero(np.abs(np.diff(poses[:, columns], axis=0)).max(axis=(1, 2), initial=0) > _HELD)
    if len(moves) < 3:
        return None
    start, end = float(times[moves[0]]), float(times[moves[-1] + 1])
    start = start if start - times[0] < 2.5 * frame else float(times[0])
    end = end if times[-1] - end < 2.5 * frame else float(times[-1])

    tried = np.linspace(start, end, min(round((end - start) * _TRIED_A_SECOND) + 2, _MOST_TRIED))
    spread = turns.apart(tried[:1], tried).max()
    ends = turns.apart(*[np.array([start, start + frame, end - frame, end])] * 2)
    gap, step = ends[0, 3], (ends[0, 1] + ends[2, 3]) / 2
    lacks_last_key = 0.4 * step < gap < 1.8 * step and ends[0, 2] > gap < ends[1, 3]
    if gap <= _SEAMLESS * spread:
        if (start, end) == (times[0], times[-1]):
            return None
    elif not lacks_last_key:
        if (cycles := _whole_cycles(tried, turns.apart(tried, tried) / spread)) is None:
            return None
        start, end = cycles

    kept = np.concatenate([[start], times[(times > start + 1e-4) & (times < end - 1e-4)], [end]])
    rows = _between(times, poses, kept)
    again = rows[0].copy()
    again[columns] *= np.where((rows[0, columns] * rows[-1, columns]).sum(axis=1, keepdims=True) < 0, -1, 1)
    if lacks_last_key:
        return np.append(kept, end + frame), np.vstack([rows, again])
    return kept, rows + np.outer((kept - start) / (end - start), again - rows[-1])


def _whole_cycles(times: Floats, apart: Floats) -> tuple[float, float] | None:
    """The longest stretch that goes well away from its first pose, and comes back moving the same way."""
    count = len(times)
    first, last = np.ogrid[:count, :count]
    later, earlier = np.full((2, count, count), np.nan)
    later[:-1, :-1], earlier[1:, 1:] = apart[1:, 1:], apart[:-1, :-1]
    seam = np.fmax(apart, np.fmax(later, earlier))
    farthest = np.maximum.accumulate(np.triu(apart), axis=1)
    seconds = times[last] - times[first]
    seam = np.where(
        (seconds > _SHORTEST_CYCLE) & (farthest > 0.6) & (seam < _MENDABLE * farthest), seam, np.inf
    )
    if np.isinf(seam.min()):
        return None
    near = np.where(seam < seam.min() + _AS_GOOD, seconds, 0)
    best = np.where(near > near.max() - _SHORTEST_CYCLE / 2, seam, np.inf).argmin()
    return float(times[best // count]), float(times[best % count])


def _between(times: Floats, rows: Floats, at: Floats) -> Floats:
    place = np.interp(at, times, np.arange(len(times)))
    before = np.minimum(place.astype(int), len(times) - 2)
    return np.asarray(rows[before] + (place - before)[:, None] * (rows[before + 1] - rows[before]))


class _PoseDistances:
    def __init__(self, times: Floats, quaternions: Floats) -> None:
        self._times = times
        # The products of a quaternion's parts are the same for q and -q.
        moving = quaternions[:, np.ptp(quaternions, axis=0).max(axis=1, initial=0) > _HELD].astype(float)
        self._rows = (moving[..., None] * moving[..., None, :]).reshape(len(times), -1)

    def apart(self, these: Floats, those: Floats) -> Floats:
        """How far the pose at each of `these` times is from the pose at each of `those`."""
        a, b = (_between(self._times, self._rows, at) for at in (these, those))
        squares = (a * a).sum(axis=1)[:, None] + (b * b).sum(axis=1) - 2 * a @ b.T
        return np.asarray(np.sqrt(np.maximum(squares, 0)))
