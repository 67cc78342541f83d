"""Clips, in glTF's shape."""

import functools
from collections.abc import Callable, Mapping, Sequence
from typing import Literal, TypeAlias

import numpy as np
from msgspec import Struct

from cinder._errors import BadValueError, quoted
from cinder._maths import Floats

ChannelPath: TypeAlias = Literal["translation", "rotation", "scale", "weights"]
Interpolation: TypeAlias = Literal["STEP", "LINEAR", "CUBICSPLINE"]

WIDTHS = {"translation": 3, "rotation": 4, "scale": 3}
LARGEST_NUMBER = 1e18  # its square still fits the kernel's floats


class ClipChannel(Struct, frozen=True, eq=False, gc=False):
    """The keys that animate one property of one node."""

    node: int
    path: ChannelPath
    interpolation: Interpolation
    times: Floats
    values: Floats
    """One row for each key. A cubic spline has three: the tangent in, the value and the tangent out."""

    def __post_init__(self) -> None:
        rows = len(self.times) * (3 if self.interpolation == "CUBICSPLINE" else 1)
        shape = self.values.shape
        if not rows or len(shape) != 2 or shape != (rows, WIDTHS.get(self.path, shape[1])):
            raise BadValueError(
                f"the {self.path} channel of node {self.node} has {len(self.times)} times, "
                f"which do not fit its {' x '.join(map(str, shape))} values"
            )

    @property
    def components(self) -> int:
        """How many numbers each value has: 3, or 4 for a rotation, or one for each morph weight."""
        return int(self.values.shape[1])


class Clip(Struct, frozen=True, eq=False, dict=True):
    """A named animation, as a set of channels that each animate one property of one node."""

    name: str
    channels: tuple[ClipChannel, ...]
    hierarchy: Mapping[int, tuple[str, int]] = {}
    """The nodes that it was made for, as `Skeleton.hierarchy` gives them. `bind_clip` goes by these."""

    def __post_init__(self) -> None:
        self._require(_are_numbers, "holds values that are not numbers, or are far too large")
        self._require(_are_in_order, "has keys that are not in the order of their times")

    @functools.cached_property
    def start(self) -> float:
        """The time of the clip's first key in seconds, which is phase zero.

        A channel with a single key only sets a value, so it does not count.
        """
        return min((float(times[0]) for times in self._timelines if len(times) > 1), default=self.end)

    @functools.cached_property
    def end(self) -> float:
        """The time of the clip's last key, in seconds."""
        return max((float(times[-1]) for times in self._timelines), default=0.0)

    @functools.cached_property
    def _timelines(self) -> list[Floats]:
        """The channels' times, of which most are one and the same array."""
        return list({id(channel.times): channel.times for channel in self.channels}.values())

    def _require(
        self, are_sound: Callable[[list[Floats], Sequence[ClipChannel]], bool], problem: str
    ) -> None:
        # All at once: a character has thousands of channels, and numpy's cost is by the call.
        if self.channels and not are_sound(self._timelines, self.channels):
            bad = next(channel for channel in self.channels if not are_sound([channel.times], [channel]))
            raise BadValueError(
                f"in the clip {quoted(self.name)}, the {bad.path} channel of node {bad.node} {problem}"
            )


def _are_numbers(timelines: list[Floats], channels: Sequence[ClipChannel]) -> bool:
    numbers = np.concatenate([*timelines, *[channel.values.ravel() for channel in channels]])
    return bool(np.abs(numbers).max() <= LARGEST_NUMBER)


def _are_in_order(timelines: list[Floats], _: Sequence[ClipChannel]) -> bool:
    return not any((times[1:] < times[:-1]).any() for times in timelines)
