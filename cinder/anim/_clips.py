"""Clips in glTF's shape, and their exact values, from which the kernel's keys are cooked."""

from typing import Literal

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from cinder._errors import BadValueError
from cinder._maths import Floats

# The kernel's corrected nlerp stays within 1e-5 of slerp across a turn of this many radians.
_WIDEST_TURN = 0.5
_CURVE_TOLERANCE = 1e-5
_MOST_PIECES = 128


class ClipChannel(Struct, frozen=True, eq=False):
    """One property of one node over time."""

    node: int
    path: Literal["translation", "rotation", "scale", "weights"]
    interpolation: Literal["STEP", "LINEAR", "CUBICSPLINE"]
    times: Floats
    values: Floats
    """A row a key; for a cubic spline three: the tangent in, the value and the tangent out."""

    def __post_init__(self) -> None:
        wanted = len(self.times) * (3 if self.interpolation == "CUBICSPLINE" else 1)
        width = {"translation": 3, "rotation": 4, "scale": 3}.get(self.path)
        what = f"the {self.path} channel of node {self.node}"
        if not wanted or self.values.ndim != 2 or self.values.shape != (wanted, width or self.components):
            raise BadValueError(f"{what} has {len(self.times)} times but {self.values.shape} values")
        if not (np.isfinite(self.times).all() and np.isfinite(self.values).all()):
            raise BadValueError(f"{what} holds values that are not numbers")
        if (np.diff(self.times) < 0).any():
            raise BadValueError(f"the keys of {what} are not in the order of their times")

    @property
    def components(self) -> int:
        return int(self.values.shape[1])


class Clip(Struct, frozen=True, eq=False):
    name: str
    channels: tuple[ClipChannel, ...]

    @property
    def start(self) -> float:
        """The time of its first key, which is phase zero."""
        return min((float(channel.times[0]) for channel in self.channels), default=0.0)

    @property
    def end(self) -> float:
        return max((float(channel.times[-1]) for channel in self.channels), default=0.0)


def normalised(quaternions: Floats) -> Floats:
    lengths = np.linalg.norm(quaternions, axis=-1, keepdims=True)
    return np.where(lengths > 1e-12, quaternions / np.maximum(lengths, 1e-12), (0, 0, 0, 1))


def evaluate(channel: ClipChannel, times: Floats, just_before: NDArray[np.bool_]) -> Floats:
    """The channel's values as glTF defines them; where `just_before`, their limit from earlier times."""
    keys, values = channel.times.astype(float), channel.values.astype(float)
    after = np.where(just_before, np.searchsorted(keys, times, "left"), np.searchsorted(keys, times, "right"))
    first, second = np.maximum(after - 1, 0), np.minimum(after, len(keys) - 1)
    span = (keys[second] - keys[first])[:, None]
    t = np.where(span > 0, (times - keys[first])[:, None] / np.where(span > 0, span, 1), 0)
    if channel.interpolation == "STEP":
        result = values[first]
    elif channel.interpolation == "CUBICSPLINE":
        result = (
            (2 * t**3 - 3 * t**2 + 1) * values[3 * first + 1]
            + (t**3 - 2 * t**2 + t) * span * values[3 * first + 2]
            + (3 * t**2 - 2 * t**3) * values[3 * second + 1]
            + (t**3 - t**2) * span * values[3 * second]
        )
    elif channel.path == "rotation":
        values = normalised(values)
        cosine = np.sum(values[first] * values[second], axis=1, keepdims=True)
        half_turns = np.arccos(np.minimum(np.abs(cosine), 1)) / np.pi
        # Slerp without its common divisor, and with sinc so that a zero angle needs no special case.
        result = (1 - t) * np.sinc((1 - t) * half_turns) * values[first]
        result += np.copysign(t * np.sinc(t * half_turns), cosine) * values[second]
    else:
        result = values[first] + t * (values[second] - values[first])
    return normalised(result) if channel.path == "rotation" else np.asarray(result)


def jump_times(channel: ClipChannel) -> Floats:
    """When the value changes in no time."""
    if channel.interpolation == "STEP":
        return np.asarray(channel.times[1:][np.diff(channel.values, axis=0).any(axis=1)])
    return np.asarray(channel.times[1:][np.diff(channel.times) == 0])


def sample_times(channel: ClipChannel) -> Floats:
    """The keys, and enough times between them that straight lines from one to the next follow the curve."""
    keys, values = channel.times.astype(float), channel.values.astype(float)
    spans = np.diff(keys)
    if channel.interpolation == "CUBICSPLINE":
        rise = values[4::3] - values[1:-3:3]
        leaving, arriving = spans[:, None] * values[2:-3:3], spans[:, None] * values[3::3]
        bends = (6 * rise - 4 * leaving - 2 * arriving, 6 * rise - 2 * leaving - 4 * arriving)
        bend = np.abs(np.concatenate(bends, axis=1)).max(axis=1, initial=0)
        pieces = np.sqrt(bend / (8 * _CURVE_TOLERANCE * max(np.abs(values[1::3]).max(), 1e-3)))
    elif channel.interpolation == "LINEAR" and channel.path == "rotation":
        values = normalised(values)
        cosines = np.abs(np.sum(values[1:] * values[:-1], axis=1))
        pieces = 2 * np.arccos(np.minimum(cosines, 1)) / _WIDEST_TURN
    else:
        return keys
    counts = np.clip(np.ceil(pieces), 1, _MOST_PIECES).astype(int)
    between = [np.linspace(keys[i], keys[i + 1], counts[i] + 1)[1:-1] for i in np.flatnonzero(counts > 1)]
    return np.concatenate([keys, *between])
