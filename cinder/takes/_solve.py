"""Finds the values that give a take the figures that are wanted."""

import contextlib
import threading
from collections.abc import Callable, Iterable, Mapping, Sequence
from concurrent.futures import Executor
from typing import Any, TypeAlias

from msgspec import Struct

from cinder._errors import BadValueError, listed, quoted, suggest
from cinder._files import PathLike
from cinder._maths import whole
from cinder.project import Project
from cinder.sim import Rules
from cinder.takes._figures import MIX_FIGURES
from cinder.takes._goals import Goal, score
from cinder.takes._search import Point, Search
from cinder.takes._take import Take
from cinder.takes._trials import JobTrial, job_of, own_executor
from cinder.takes._variables import Variable, candidates, variable

_NUDGE = 0.15  # of a setting's range, by which it is tried to see if it matters
_MOST_SUGGESTED, _MOST_VARIED, _MOST_GOALS = 6, 32, 32

Takes: TypeAlias = Take | Mapping[str, Take]


class GoalResult(Struct, frozen=True):
    """How near a solve came to one goal."""

    goal: Goal
    value: float | None
    """The figure under the values that were found. For a place, it is the metres by which that is missed."""
    met: bool
    met_alone: bool
    """Whether any values that were tried met it. If so, and it is not `met`, it conflicts with the others."""


class Solution(Struct, frozen=True, kw_only=True):
    """The values that a solve has found, or while it runs the best so far."""

    values: dict[str, float]
    """A value for each setting that was varied, by its path."""
    results: tuple[GoalResult, ...]
    runs: int
    """How many replays it took."""
    cancelled: bool = False
    _at_ends: tuple[str, ...] = ()

    @property
    def met(self) -> bool:
        """Whether these values meet every goal."""
        return all(each.met for each in self.results)

    @property
    def problems(self) -> list[str]:
        """Sentences that say which goals are not met, why, and how near each came."""
        sentences = []
        for each in (each for each in self.results if not each.met):
            others = [str(other.goal) for other in self.results if other is not each and other.met_alone]
            if self.cancelled:
                why = "was not met before the solve was cancelled"
            elif each.met_alone and others:
                why = f"can be met alone, but conflicts with {' and '.join(others)}"
            else:
                why = (
                    f"was not met by any values that were tried for {listed(list(self.values), 3)}"
                    if self.values
                    else "is moved by no setting"
                )
            near = "The take never does that" if each.value is None else f"It came to {each.value:g}"
            sentences.append(
                f"{each.goal} {why}. {near}{' m from it' * bool(each.goal.land_on and each.value)}."
            )
        if sentences and self._at_ends and not self.cancelled:
            sentences.append(f"A wider range may help for {listed(self._at_ends, 3)}, which went to its end.")
        return sentences


class _CancelledError(Exception):
    pass


class _Trials:
    """Replays each take that a goal names under a set of values, once for each set."""

    def __init__(
        self, pool: Executor, project: Project, takes: Takes, goals: Sequence[Goal], rules: Rules | None
    ) -> None:
        named = {"": takes} if isinstance(takes, Take) else dict(takes)
        if not (named and 0 < len(goals) <= _MOST_GOALS and all(isinstance(each, Goal) for each in goals)):
            raise BadValueError(f"a solve needs a take, and from 1 to {_MOST_GOALS} goals, each a Goal.")
        self._names = [goal.take or next(iter(named)) for goal in goals]
        for name in self._names:
            if name not in named:
                raise BadValueError(f"there is no take {quoted(name)}. {suggest(name, filter(None, named))}")
        self._pool, self._project, self._takes, self.goals, self._rules = pool, project, named, goals, rules
        self.known: dict[tuple[tuple[str, float], ...], Point] = {}
        self.runs = 0
        self.after_each: Callable[[], None] = lambda: None

    def run(self, variables: Sequence[Variable], rows: Sequence[tuple[float, ...]]) -> list[Point]:
        keys = [
            tuple((each.path, x) for each, x in zip(variables, row, strict=True) if x != each.present)
            for row in rows
        ]
        started = {key: self._start(dict(key)) for key in dict.fromkeys(keys) if key not in self.known}
        try:
            for key, trials in started.items():
                try:
                    replays = {name: trial.result() for name, trial in trials.items()}
                except BadValueError:
                    if not key:
                        raise
                    self.known[key] = Point((), ())  # values that contradict each other are only a bad guess
                else:
                    self.known[key] = Point(
                        (), tuple(map(score, self.goals, map(replays.__getitem__, self._names)))
                    )
                self.runs += len(trials)
                self.after_each()
        finally:
            for trial in (trial for trials in started.values() for trial in trials.values()):
                trial.cancel()
        return [Point(row, self.known[key].scores) for row, key in zip(rows, keys, strict=True)]

    def _start(self, values: dict[str, float]) -> dict[str, JobTrial]:
        trials = {}
        for name in dict.fromkeys(self._names):
            own = [goal for goal, its in zip(self.goals, self._names, strict=True) if its == name]
            quick = not any(goal.figure in MIX_FIGURES for goal in own)
            targets = tuple(dict.fromkeys(goal.land_on for goal in own if goal.land_on))
            job = job_of(self._project, self._takes[name], values, self._rules, quick=quick, targets=targets)
            trials[name] = JobTrial(self._pool, job)
        return trials


def suggest_settings(
    project: Project,
    takes: Takes,
    goals: Sequence[Goal],
    *,
    executor: Executor | None = None,
    rules: PathLike | Rules | None = None,
) -> list[str]:
    """Returns the paths of up to six settings that move those goals' figures, the strongest first.

    It tries each number of the player's controller, its moves and the rules, a little changed.
    """
    loaded, settings = _loaded(rules, project)
    with own_executor(executor) as pool:
        return _suggested(_Trials(pool, project, takes, goals, loaded), project, settings)


def _suggested(trials: _Trials, project: Project, settings: Any) -> list[str]:
    variables = [
        variable(project.document, settings, path, None) for path in candidates(project.document, settings)
    ]
    start = tuple(each.start for each in variables)
    rows = [(*start[:index], _nudged(each), *start[index + 1 :]) for index, each in enumerate(variables)]
    here = trials.run(variables, [start])[0]
    points = trials.run(variables, rows)
    ranks: dict[str, int] = {}
    for goal, now in enumerate(here.scores):
        effects = {
            each.path: abs((point.scores[goal].value or 0) - (now.value or 0))
            for each, point in zip(variables, points, strict=True)
            if point.scores and (point.scores[goal].value is not None or now.value is None)
        }
        strong = [path for path, effect in effects.items() if effect > 0.1 * max(effects.values())]
        for rank, path in enumerate(sorted(strong, key=effects.__getitem__, reverse=True)):
            ranks[path] = min(rank, ranks.get(path, rank))
    return sorted(ranks, key=ranks.__getitem__)[:_MOST_SUGGESTED]


def _nudged(each: Variable) -> float:
    step = max(_NUDGE * min(each.span, 2 * abs(each.start) or each.span), each.is_whole)
    return each.tidy(each.start + (step if each.start + step <= each.high else -step))


def _loaded(rules: PathLike | Rules | None, project: Project) -> tuple[Rules | None, Any]:
    loaded = rules if rules is None or isinstance(rules, Rules) else Rules(rules)
    return loaded, loaded.settings(project.document.rules)[0] if loaded else None


def solve(
    project: Project,
    takes: Takes,
    goals: Sequence[Goal],
    vary: Mapping[str, tuple[float, float] | None] | Iterable[str] | None = None,
    *,
    executor: Executor | None = None,
    rules: PathLike | Rules | None = None,
    seed: int = 0,
    progress: Callable[[Solution], object] | None = None,
    cancel: threading.Event | None = None,
) -> Solution:
    """Finds the smallest change to some settings that meets the goals, or else the nearest that it can get.

    `takes` is one take, or several by name. `vary` gives the paths of the settings, each with its range or
    with None for its slider's; left out, `suggest_settings` chooses them. The replays run on `executor`, or
    with none in this thread, and the result is the same either way. `progress` is called after each with the
    best so far. Once `cancel` is set, that is what it returns.
    """
    (loaded, settings), seed = _loaded(rules, project), whole(seed, "seed", 0, 2**63 - 1)
    variables: list[Variable] = []
    search: Search | None = None

    def solution(cancelled: bool = False) -> Solution:
        best = search.best if search else trials.known[()]
        values = best.values if search else [each.present for each in variables]
        scores, tried = (
            best.scores or trials.known[()].scores,
            [each.scores for key, each in trials.known.items() if each.scores and key not in probes],
        )
        results = tuple(
            GoalResult(goal, own.value, own.met, own.met or any(each[index].met for each in tried))
            for index, (goal, own) in enumerate(zip(goals, scores, strict=True))
        )
        paths = (each.path for each in variables)
        return Solution(
            values=dict(zip(paths, values, strict=True)),
            results=results,
            runs=trials.runs,
            cancelled=cancelled,
            _at_ends=tuple(
                v.path
                for v, x in zip(variables, values, strict=True)
                if x in (v.low, v.high) and x != v.present
            ),
        )

    def after_each() -> None:
        if progress:
            progress(solution())
        if cancel and cancel.is_set():
            raise _CancelledError

    with own_executor(executor) as pool:
        trials, probes = _Trials(pool, project, takes, goals, loaded), set[object]()
        if vary is not None:
            spans = (
                vary
                if isinstance(vary, Mapping)
                else dict.fromkeys([vary] if isinstance(vary, str) else vary)
            )
            if len(spans) > _MOST_VARIED:
                raise BadValueError(f"{len(spans)} settings are too many to vary; keep it to {_MOST_VARIED}.")
            variables += (variable(project.document, settings, *each) for each in spans.items())
        trials.run((), [()])
        trials.after_each = after_each
        with contextlib.suppress(_CancelledError):
            if vary is None:
                variables += (
                    variable(project.document, settings, path, None)
                    for path in _suggested(trials, project, settings)
                )
            if any(each.start != each.present for each in variables) or vary is None:
                probes.update(trials.known)  # they were made with values that the search may not use

            def run(rows: Sequence[tuple[float, ...]]) -> list[Point]:
                return trials.run(variables, rows)

            search = Search(variables, range(len(goals)), run, seed)
            search.find()
            search.shrink()
            for index, result in enumerate(solution().results):
                if not result.met_alone and len(goals) > 1:
                    Search(variables, [index], run, seed).find(restarts=1)
            return solution()
        return solution(cancelled=True)
