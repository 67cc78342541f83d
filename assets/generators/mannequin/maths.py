"""Rotations and curves. Angles are in degrees throughout the package."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike, NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.int64]


def vector(*components: float) -> Floats:
    return np.array(components, dtype=np.float64)


def length(vectors: Floats) -> Floats:
    return np.asarray(np.sqrt(np.einsum("...i,...i", vectors, vectors)))


def unit(vectors: Floats) -> Floats:
    return vectors / length(vectors)[..., None]


def smoothstep(start: ArrayLike, end: ArrayLike, x: ArrayLike) -> Floats:
    t = np.clip(np.subtract(x, start) / np.subtract(end, start), 0.0, 1.0)
    return np.asarray(t * t * (3.0 - 2.0 * t))


def wave(phase: float, peak_at: float = 0.0) -> float:
    """A cosine of period one."""
    return float(np.cos(2.0 * np.pi * (phase - peak_at)))


def rotation(pitch: float = 0.0, yaw: float = 0.0, roll: float = 0.0) -> Floats:
    """Roll about Z (left side up), then pitch about X (nose down), then yaw about Y (to the left)."""
    angles = np.radians([pitch, yaw, roll])
    (cx, cy, cz), (sx, sy, sz) = np.cos(angles), np.sin(angles)
    about_x = np.array([[1, 0, 0], [0, cx, -sx], [0, sx, cx]])
    about_y = np.array([[cy, 0, sy], [0, 1, 0], [-sy, 0, cy]])
    about_z = np.array([[cz, -sz, 0], [sz, cz, 0], [0, 0, 1]])
    return np.asarray(about_y @ about_x @ about_z)


def quaternions(matrices: Floats) -> Floats:
    """XYZW with W positive, which keeps all keys of all clips in one hemisphere. Needs turns under 180."""
    m = matrices
    parts = [
        m[..., 2, 1] - m[..., 1, 2],
        m[..., 0, 2] - m[..., 2, 0],
        m[..., 1, 0] - m[..., 0, 1],
        1.0 + m[..., 0, 0] + m[..., 1, 1] + m[..., 2, 2],
    ]
    return unit(np.stack(parts, axis=-1))


class Spline:
    """A C1 cubic through rows of (x, value, value, ...) that never overshoots a row.

    It is constant beyond its ends. End slopes are limited like the others, so an end slope that would
    overshoot is only approached.
    """

    def __init__(
        self, rows: Sequence[Sequence[float]], end_slopes: tuple[Floats, Floats] | None = None
    ) -> None:
        table = np.array(rows, dtype=np.float64)
        self._knots, self._values = table[:, 0], table[:, 1:]
        spans = np.diff(self._knots)[:, None]
        secants = np.diff(self._values, axis=0) / spans
        before, after = np.vstack([secants[:1], secants]), np.vstack([secants, secants[-1:]])
        slopes = (before + after) / 2.0
        slopes[1:-1] = (secants[:-1] * spans[1:] + secants[1:] * spans[:-1]) / (spans[1:] + spans[:-1])
        if end_slopes is not None:
            slopes[0], slopes[-1] = end_slopes
        self._slopes = np.clip(
            slopes,
            np.minimum(0.0, 3.0 * np.maximum(before, after)),
            np.maximum(0.0, 3.0 * np.minimum(before, after)),
        )

    def __call__(self, x: ArrayLike) -> Floats:
        """The values at x, with the table's columns along the first axis."""
        at = np.clip(np.asarray(x, dtype=np.float64), self._knots[0], self._knots[-1])
        row = np.minimum(np.searchsorted(self._knots, at, side="right") - 1, len(self._knots) - 2)
        span = np.asarray(self._knots[row + 1] - self._knots[row])[..., None]
        t = np.asarray(at - self._knots[row])[..., None] / span
        start, end = self._values[row], self._values[row + 1]
        bend = span * t * (1.0 - t) * ((1.0 - t) * self._slopes[row] - t * self._slopes[row + 1])
        values: Floats = start + (end - start) * t * t * (3.0 - 2.0 * t) + bend
        return np.moveaxis(values, -1, 0)
