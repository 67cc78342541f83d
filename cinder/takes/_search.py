"""Searches for the values that meet some goals, and then for the smallest change that still does."""

from collections.abc import Callable, Sequence

import numpy as np
from msgspec import Struct

from cinder._maths import Floats
from cinder.takes._goals import Score
from cinder.takes._variables import Variable

_CLOSE = 0.2  # of each tolerance, at which it stops refining
_PREFERENCE = 2.0  # tolerances that a change across a whole range weighs
# Times are whole ticks, so a slope shows only over a step that is a good part of the range.
_STEPS = (0.04, 0.15)
_MOST_STEPS = 10
_SAMPLES, _RESTARTS, _HALVINGS = 8, 3, 6


class Point(Struct, frozen=True):
    """One set of values that was tried. It has no scores if the values could not be used."""

    values: tuple[float, ...]
    scores: tuple[Score, ...]


class _CloseEnoughError(Exception):
    pass


class Search:
    """SciPy's bounded least squares from the present values, and then from the best of seeded samples.

    `run` tries several sets of values at once. Only the goals at the places in `goals` count.
    """

    def __init__(
        self,
        variables: Sequence[Variable],
        goals: Sequence[int],
        run: Callable[[Sequence[tuple[float, ...]]], list[Point]],
        seed: int,
    ) -> None:
        self._variables, self._goals, self._run, self._seed = variables, goals, run, seed
        self._start = np.array([each.start for each in variables], float)
        self._spans = np.array([each.span for each in variables], float)
        self._bounds = [
            (np.array([getattr(each, end) for each in variables]) - self._start) / self._spans
            for end in ("low", "high")
        ]
        self.best = self._run([tuple(each.start for each in variables)])[0]

    def find(self, restarts: int = _RESTARTS) -> None:
        if self.meets(self.best) or not self._variables:
            return
        self._descend(np.zeros(len(self._start)))
        if self.meets(self.best):
            return
        rng, count, (low, high) = (
            np.random.default_rng(self._seed),
            _SAMPLES * min(len(self._start), 4),
            self._bounds,
        )
        shares = (
            rng.permuted(np.tile(np.arange(count), (len(low), 1)), axis=1).T + rng.random((count, len(low)))
        ) / count
        for point in sorted(self._try(low + shares * (high - low)), key=self._cost)[:restarts]:
            self._descend(self._changes(point))
            if self.meets(self.best):
                return

    def shrink(self) -> None:
        """Puts back each setting that need not change, takes the rest back as far as it can, and rounds."""
        for index in np.argsort(np.abs(self._changes(self.best)), kind="stable").tolist():
            changes = self._changes(self.best)
            if changes[index]:
                changes[index] = 0
                self._prefer(self._points([changes])[0])
        kept, lost, changes = 1.0, 0.0, self._changes(self.best)
        if changes.any() and not self._misses(self.best).any():  # as within ranges, where there may be slack
            for _ in range(_HALVINGS):
                share = (kept + lost) / 2
                kept, lost = (
                    (share, lost) if self._prefer(self._points([changes * share])[0]) else (kept, share)
                )
        for digits in (2, 3):
            if self._prefer(self._points([self._changes(self.best)], digits)[0]):
                break

    def meets(self, point: Point) -> bool:
        return bool(point.scores) and all(point.scores[goal].met for goal in self._goals)

    def _descend(self, changes: Floats) -> None:
        from scipy.optimize import least_squares  # it takes half a second, which only a solve should pay

        # SciPy sizes its first step by the distance from zero, so the present values are put at one.
        low, high = self._bounds
        try:
            least_squares(
                lambda x: self._residuals(self._try([x - 1])[0], x - 1),
                np.clip(changes, low + 1e-3, high - 1e-3) + 1,
                lambda x: self._slopes(x - 1),
                (low + 1, high + 1),
                method="dogbox",
                xtol=2e-4,
                ftol=1e-3,
                max_nfev=_MOST_STEPS,
            )
        except _CloseEnoughError:
            return

    def _slopes(self, changes: Floats) -> Floats:
        if self.meets(self.best) and np.abs(self._misses(self.best)).max() <= _CLOSE:
            raise _CloseEnoughError
        here, (low, high) = self._try([changes])[0], self._bounds
        slopes, flat = np.zeros((len(self._goals), len(changes))), list(range(len(changes)))
        for size in _STEPS:
            steps = np.maximum(size, [each.is_whole / each.span for each in self._variables])
            steps = np.diag(np.where(high - changes >= np.minimum(steps, changes - low), steps, -steps))
            for index, there in zip(flat, self._try(changes + steps[flat]), strict=True):
                moved = self._changes(there)[index] - self._changes(here)[index]
                if there.scores and here.scores and moved:
                    pairs = ((here.scores[goal], there.scores[goal]) for goal in self._goals)
                    slopes[:, index] = [
                        (b.miss - a.miss) / moved
                        if (a.value is None) == (b.value is None) or a.value is None
                        else 0
                        for a, b in pairs
                    ]
            is_stuck = (np.abs(self._misses(here)) > 1) & ~slopes.any(axis=1)
            if not is_stuck.any():
                break
        return np.vstack([slopes, _PREFERENCE * np.eye(len(changes))])

    def _residuals(self, point: Point, changes: Floats) -> Floats:
        return np.concatenate([self._misses(point), _PREFERENCE * changes])

    def _misses(self, point: Point) -> Floats:
        return np.array([point.scores[goal].miss if point.scores else 1e4 for goal in self._goals], float)

    def _changes(self, point: Point) -> Floats:
        return np.asarray(np.subtract(point.values, self._start) / self._spans)

    def _cost(self, point: Point) -> tuple[bool, float]:
        return not self.meets(point), float(
            np.square(self._misses(point)).sum() + 1e-3 * np.square(self._changes(point)).sum()
        )

    def _points(self, changes: Sequence[Floats] | Floats, digits: int = 4) -> list[Point]:
        rows = (
            zip(self._variables, (self._start + each * self._spans).tolist(), strict=True) for each in changes
        )
        return self._run([tuple(variable.tidy(value, digits) for variable, value in row) for row in rows])

    def _try(self, changes: Sequence[Floats] | Floats) -> list[Point]:
        points = self._points(changes)
        self.best = min([self.best, *points], key=self._cost)
        return points

    def _prefer(self, point: Point) -> bool:
        """Takes a simpler point as the best, if it does as well."""
        allowed = np.maximum(np.abs(self._misses(self.best)) + 1e-9, _CLOSE)
        is_good = bool((np.abs(self._misses(point)) <= allowed).all()) and self.meets(point) >= self.meets(
            self.best
        )
        self.best = point if is_good else self.best
        return is_good
