"""Keeps the replays of a looping take up with the user's edits: a quick one first, and then a full one."""

import os
import time
from dataclasses import dataclass, field
from typing import Literal

from cinder import CinderError, printable
from cinder.project import Document, Project
from cinder.sim import Rules
from cinder.takes import Replay, Take, Trial
from cinder_panels.text.takes import MIX_FIGURES
from cinder_panels.whatif.pool import ReplayPool

Freshness = Literal["current", "estimate", "old"]

_STILL_SECONDS = 0.15  # without an edit, after which a drag is taken to have paused
_FLOWING_SECONDS = 0.25  # since the last replay came back, for which a drag's figures are not called old
_TRIM_TO = 30  # ticks; a worker stays warm only for a length that it has seen
_WORTH_TRIMMING = 0.75
_LONGEST_WARM_UP = 3600  # ticks; a drag that begins at once has to wait for it


@dataclass(frozen=True, eq=False)
class Variant:
    """A document and a version of the rules, under which a take is compared with its baseline."""

    document: Document
    rules: Rules | None
    made: float = field(default_factory=time.monotonic)


@dataclass(frozen=True)
class _Result:
    variant: Variant
    replay: Replay
    arrived: float = field(default_factory=time.monotonic)


class Replays:
    """The baseline's replay and the variant's. No replay is started while one of its kind runs.

    So a drag never builds a queue. A quick replay has no mix, and ends where the part that loops does.
    """

    def __init__(
        self, pool: ReplayPool, project: Project, take: Take, rules: Rules | None, baseline: Replay | None
    ) -> None:
        self.project, self.baseline = project, baseline
        self.variant: Variant | None = None
        self.problem = ""
        """Why the last replay failed, if it did."""
        self._pool, self._take, self._rules = pool, take, rules
        self._base_trial = None if baseline else Trial(pool.executor(), project, take, rules=rules)
        # The worker keeps this run's snapshots, and the first value of a drag starts from one of them.
        warm_up = take if take.ticks <= _LONGEST_WARM_UP else take.trimmed(1)
        self._warming = Trial(pool.executor("drag"), project, warm_up, rules=rules, quick=True)
        self._trimmed: dict[int, tuple[Take, Trial]] = {}
        """By length: the start of the take, and the baseline's replay of that."""
        self._trimmed_baselines: dict[int, Replay | None] = {}
        self._quick: tuple[Variant, Trial] | None = None
        self._full: tuple[Variant, Trial] | None = None
        self._failed: Variant | None = None
        self._latest: _Result | None = None
        self._whole: _Result | None = None
        self._mixed: _Result | None = None

    @property
    def busy(self) -> bool:
        """Whether a replay is running, or is still to run."""
        return bool(self._base_trial or not (self.variant in (None, self._failed) or self.final))

    @property
    def baseline_failed(self) -> bool:
        """Whether the baseline could not be replayed."""
        return not (self.baseline or self._base_trial)

    @property
    def latest(self) -> Replay | None:
        """The newest replay of a variant, which may be of only the start of the take."""
        return self._latest.replay if self._latest else None

    @property
    def whole(self) -> Replay | None:
        """The newest replay of a variant over the whole take."""
        return self._whole.replay if self._whole else None

    @property
    def final(self) -> Replay | None:
        """The full replay of the present variant, once it has come back."""
        return self._mixed.replay if self._mixed and self._mixed.variant is self.variant else None

    @property
    def settled(self) -> Variant | None:
        """The present variant, once it is known to play and has been left alone for a moment."""
        variant = self._latest.variant if self._latest else None
        is_still = variant and variant is self.variant and time.monotonic() - variant.made > _STILL_SECONDS
        return variant if is_still else None

    def freshness(self, replay: Replay | None) -> Freshness:
        """Returns whether `latest` or `whole` is of the present variant, or in a drag of one just before."""
        results = (each for each in (self._latest, self._whole) if each and each.replay is replay)
        return "current" if self.variant is None or any(map(self._is_fresh, results)) else "old"

    def figure(self, name: str) -> tuple[float | None, Freshness]:
        """Returns the best that is known of one of the variant's figures, and how far it can be trusted.

        An estimate is from the start of the take alone, for a figure that the baseline had reached by then.
        """
        result, latest = self._mixed if name in MIX_FIGURES else self._whole, self._latest
        if latest and latest is not self._whole and name not in MIX_FIGURES:
            start = self._trimmed_baselines.get(latest.replay.ticks)
            if start and self.baseline and _value(start, name) == _value(self.baseline, name):
                return _value(latest.replay, name), "estimate" if self._is_fresh(latest) else "old"
        if result is None:
            return None, "old"
        return _value(result.replay, name), "current" if self._is_fresh(result) else "old"

    def collect(self) -> bool:
        """Takes in the replays that have ended. Returns whether there is anything new to show."""
        before = self.baseline, self._latest
        if self._base_trial and self._base_trial.done():
            self.baseline, self._base_trial = self._result(self._base_trial), None
        for ticks, (_, trial) in self._trimmed.items():
            if ticks not in self._trimmed_baselines and trial.done():
                try:
                    self._trimmed_baselines[ticks] = trial.result()
                except CinderError:  # the whole baseline fails too, and says why
                    self._trimmed_baselines[ticks] = None
        if self._quick and self._quick[1].done():
            self._take_in(*self._quick)
            self._quick = None
        if self._full and self._full[1].done():
            if self._full[0] is self.variant:
                self._take_in(*self._full)
                self._mixed = self._whole
            self._full = None
        if self.variant is None:
            self._latest = self._whole = self._mixed = None
            self.problem = self.problem if self.baseline_failed else ""
        return before[0] is not self.baseline or before[1] is not self._latest

    def start(self, looped_ticks: int) -> None:
        """Starts the replay that the variant needs next, if any."""
        if (variant := self.variant) is None or variant is self._failed:
            return
        document, rules = variant.document, variant.rules
        if not (self._quick or (self._latest and self._latest.variant is variant)):
            pool, take = self._pool.executor("drag"), self._start_of_take(looped_ticks)
            self._quick = variant, Trial(pool, self.project, take, document, rules=rules, quick=True)
        elif self.settled and not (self._full or self.final):
            pool = self._pool.executor()
            self._full = variant, Trial(pool, self.project, self._take, document, rules=rules)

    def cancel(self) -> None:
        """Cancels the replays that have not begun."""
        running = (each[1] for each in (self._quick, self._full, *self._trimmed.values()) if each)
        for trial in filter(None, (self._base_trial, self._warming, *running)):
            trial.cancel()

    def _is_fresh(self, result: _Result) -> bool:
        """In a drag every replay is a step behind, and to call each one old would only flicker."""
        is_flowing = result is self._latest and time.monotonic() - result.arrived < _FLOWING_SECONDS
        return result.variant is self.variant or (is_flowing and result is not self._mixed)

    def _start_of_take(self, ticks: int) -> Take:
        ticks += -ticks % _TRIM_TO
        if ticks > self._take.ticks * _WORTH_TRIMMING:
            return self._take
        if ticks not in self._trimmed:
            take, pool = self._take.trimmed(ticks), self._pool.executor("drag")
            self._trimmed[ticks] = take, Trial(pool, self.project, take, rules=self._rules, quick=True)
        return self._trimmed[ticks][0]

    def _take_in(self, variant: Variant, trial: Trial) -> None:
        if replay := self._result(trial):
            self._latest = _Result(variant, replay)
            self._whole = self._latest if replay.ticks == self._take.ticks else self._whole
        else:
            self._failed, self._latest, self._whole, self._mixed = variant, None, None, None

    def _result(self, trial: Trial) -> Replay | None:
        try:
            replay = trial.result()
        except CinderError as error:
            rules = self.variant.rules if self.variant else self._rules
            self.problem = str(error).removeprefix(
                f"{printable(rules.files[0].parent)}{os.sep}" if rules else ""
            )
            return None
        if trial is not self._base_trial and not self.baseline_failed:
            self.problem = ""
        return replay


def _value(replay: Replay, name: str) -> float | None:
    return getattr(replay.metrics, name, None)
