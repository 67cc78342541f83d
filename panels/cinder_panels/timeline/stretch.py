"""The stretch of the timeline that is on show, and what the tracks read from its moments."""

import itertools
import math
from collections.abc import Callable, Container, Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, TypeVar

from cinder.takes import Moment

K = TypeVar("K", bound=Hashable)
T = TypeVar("T")

_MOST_SAMPLES = 150


class Readings:
    """Keeps what was read from the moments on show, so that a frame reads only those that are new."""

    def __init__(self) -> None:
        self._kept: dict[Callable[[Moment], Any], tuple[range, Moment, list[Any]]] = {}

    def of(self, read: Callable[[Moment], T], ticks: range, moments: Sequence[Moment]) -> list[T]:
        """Returns `read` of each moment. `read` is the key, so it must be the same object in every frame."""
        values: list[T] = []
        if read in self._kept:
            before, last, old = self._kept.pop(read)
            is_onward = before.step == ticks.step and ticks.start in before and before[-1] in ticks
            # Playing on from a rewind replaces every later moment, so the last one vouches for the rest.
            if is_onward and moments[ticks.index(before[-1])] is last:
                values = old[before.index(ticks.start) :]
        values += map(read, moments[len(values) :])
        if values:
            self._kept[read] = (ticks, moments[-1], values)
        return values


@dataclass
class Stretch:
    """The ticks on show, and where they lie on screen."""

    start: int
    stop: int
    left: float
    width: float
    moments: Sequence[Moment]
    """Those from `start` on, as far as the timeline has them."""
    readings: Readings
    states: Sequence[str]
    """The states of the animator's base layer."""
    overlays: Container[str]
    """The IDs of the player's moves that are overlays."""

    def __post_init__(self) -> None:
        self.stride = math.ceil((self.stop - self.start) / _MOST_SAMPLES)
        self._ticks = range(self.start, self.start + len(self.moments))
        # The same ticks from frame to frame, or the tracks would shimmer as they scroll.
        some = slice(-self.start % self.stride, None, self.stride)
        self._samples = self._ticks[some], self.moments[some]

    def x(self, tick: float) -> float:
        return self.left + (tick - self.start) * self.width / (self.stop - self.start)

    def tick_at(self, x: float) -> int:
        return self.start + round((x - self.left) / self.width * (self.stop - self.start))

    def runs(self, key: Callable[[Moment], K]) -> Iterator[tuple[float, float, K]]:
        """The left, right and key of each run of moments that share one."""
        tick, scale = self._samples[0].start - self.start, self.width / (self.stop - self.start)
        for value, run in itertools.groupby(self.readings.of(key, *self._samples)):
            start, tick = tick, min(tick + len(list(run)) * self.stride, len(self.moments))
            yield self.left + start * scale, self.left + tick * scale, value

    def marks(self, kinds: Callable[[Moment], Iterable[K]]) -> Iterator[tuple[int, K]]:
        """Where each kind of thing happens: no more than one of a kind to every few pixels."""
        lists = self.readings.of(kinds, self._ticks, self.moments)
        found = zip(itertools.compress(self._ticks, lists), filter(None, lists), strict=True)
        spacing = max(round(3 * (self.stop - self.start) / self.width), 1)
        spaced = {(tick // spacing, kind): tick + 1 for tick, each in found for kind in each}
        return ((round(self.x(tick)), kind) for (_, kind), tick in spaced.items())
