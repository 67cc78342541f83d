"""A replay's result as columns. Its figures are worked out from those when they are asked for."""

import functools
from collections.abc import Sequence

from cinder.takes._columns import Columns, Recorder, TakeInput
from cinder.takes._episodes import Episode, find_episodes
from cinder.takes._figures import Figure, Metrics, Sound, figure_of, measure, with_figures
from cinder.takes._move_figures import move_figures


class Trace(Columns):
    """The player's motion in one replay, as numpy columns, and the figures that follow from it.

    Each column has a row for before the first tick, and then one for after each tick.
    """

    def __init__(
        self,
        _recorder: Recorder,
        _given: TakeInput,
        _sound: Sound,
        _rules_figures: Sequence[Figure],
        _state_hash: str,
        _warnings: tuple[str, ...],
        _resumed_at: int,
    ) -> None:
        super().__init__(_recorder, _given)
        self._sound, self._rules_figures = _sound, _rules_figures
        self.state_hash = _state_hash
        """The simulation's state hash after the last tick."""
        self.warnings = _warnings
        """A message for each way in which this run is known not to be the recorded one."""
        self.resumed_at = _resumed_at
        """How many ticks did not have to be run, because the changed values could not affect them."""

    @functools.cached_property
    def episodes(self) -> tuple[Episode, ...]:
        """Each jump, start, stop and turn, in the order in which they begin."""
        return find_episodes(self)

    @functools.cached_property
    def metrics(self) -> Metrics:
        """The replay's figures. Those that need the mix are None unless it was rendered."""
        return with_figures(measure(self, self.episodes, self._sound), self._figures)

    def figure(self, name: str) -> float | None:
        """Returns one of `metrics`, or one of an episode's by a name such as "jump2.height"."""
        return figure_of(name, self.metrics, self.episodes)

    @functools.cached_property
    def _figures(self) -> tuple[Figure, ...]:
        return (*move_figures(self), *self._rules_figures)
