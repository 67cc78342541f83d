"""Replays on an executor."""

import contextlib
import itertools
import math
import os
from collections.abc import Callable, Iterable, Mapping
from concurrent.futures import Executor, Future
from functools import partial
from typing import Any, Generic, TypeVar

from msgspec import msgpack
from msgspec.structs import replace

from cinder._errors import BadValueError, CinderError, Place
from cinder._files import PathLike
from cinder._schema import to_plain
from cinder.models import model_files
from cinder.project import Document, Project
from cinder.project._internal import assets_in
from cinder.sim import Rules
from cinder.sim._internal import text_of
from cinder.takes._changes import changes_between
from cinder.takes._figures import Metrics, with_figures
from cinder.takes._file import encode
from cinder.takes._jobs import Job, Stamp, Worker, run_job, with_contents
from cinder.takes._playback import Values, layers_of
from cinder.takes._replay import Replay
from cinder.takes._take import Take

Choice = TypeVar("Choice")

_MOST_COMBINATIONS = 10_000


class _Packer:
    """A drag or a sweep sends the same document and takes many times, and a large scene is slow to encode."""

    def __init__(self) -> None:
        self._recent: list[tuple[Project, Take, tuple[bytes, bytes, list[bytes]]]] = []

    def packed(self, project: Project, take: Take) -> tuple[bytes, bytes, list[bytes]]:
        """The document, the take, and the paths of the files that they name."""
        for known, its_take, packed in self._recent:
            if known.document is project.document and known.folder == project.folder and its_take is take:
                return packed
        document, commands = project.document, [each for tick in take._commands.values() for each in tick]
        assets = [
            *document.model_paths(),
            *document.sound_paths(),
            *take._assets,
            *(path for _, path in assets_in(commands)),
        ]
        packed = msgpack.encode(to_plain(document)), encode(take), _files_of(project, assets)
        self._recent = [*self._recent[-7:], (project, take, packed)]
        return packed


_packer = _Packer()


def _files_of(project: Project, assets: Iterable[str]) -> list[bytes]:
    sounds = set(project.document.sound_paths())
    files = (
        [project.path_of(each)] if each in sounds else model_files(project.path_of(each))
        for each in set(assets)
    )
    return [os.fsencode(file.absolute()) for file in itertools.chain(*files)]


def job_of(
    project: Project, take: Take, values: Values, rules: PathLike | Rules | None, **options: Any
) -> Job:
    if not isinstance(project, Project) or not isinstance(take, Take):
        raise BadValueError("expected a Project and a Take, as load_project() and load_take() return")
    document, recorded, files = _packer.packed(project, take)
    layers, more = list[object](), list[bytes]()
    for each in layers_of(values):
        if isinstance(each, Document):
            layers.append((changes_between(project.document, each), []))
            known = {*project.document.model_paths(), *project.document.sound_paths()}
            more += _files_of(
                replace(project, document=each), {*each.model_paths(), *each.sound_paths()} - known
            )
        else:
            layers.append(((), list(each.items())))
    more += map(os.fsencode, rules.files[1:] if isinstance(rules, Rules) else ())
    return Job(
        file=bytes(project.file.absolute()),
        document=document,
        take=recorded,
        values=to_plain(layers),
        rules=None if rules is None else text_of(rules),
        stamps=tuple(map(Stamp.of, sorted({*files, *more}))),
        **options,
    )


class _InThisThread(Executor):
    """Runs each job as it is submitted, and keeps nothing once it is shut down."""

    def __init__(self) -> None:
        self._worker = Worker()

    def submit(self, fn: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Future[Any]:
        future = Future[bytes]()
        future.set_result(self._worker.run(*args))
        return future

    def shutdown(self, wait: bool = True, *, cancel_futures: bool = False) -> None:
        self._worker.close()


def own_executor(executor: Executor | None) -> contextlib.AbstractContextManager[Executor]:
    return _InThisThread() if executor is None else contextlib.nullcontext(executor)


class JobTrial:
    """One job on an executor. It sends the project's files after it, to a worker that does not have them."""

    def __init__(self, _executor: Executor, _job: Job) -> None:
        self._executor, self._job = _executor, _job
        self._future = _executor.submit(run_job, msgpack.encode(_job))

    def done(self) -> bool:
        """Whether the replay has ended, so that `result` will not wait."""
        if self._future.done() and not self._future.cancelled() and not self._future.exception():
            self._send_files_if_asked()
        return self._future.done()

    def result(self) -> Replay:
        """Waits for the replay and returns it. It raises `BadValueError` if the values could not be used."""
        self._send_files_if_asked()
        outcome = msgpack.decode(self._future.result(), type=Replay | str)
        if isinstance(outcome, Replay):
            return replace(outcome, metrics=with_figures(outcome.metrics, outcome._figures))
        raise BadValueError(outcome)

    def cancel(self) -> None:
        """Cancels the replay, unless it has begun."""
        self._future.cancel()

    def _send_files_if_asked(self) -> None:
        if self._future.result() == msgpack.encode(None):
            self._future = self._executor.submit(run_job, msgpack.encode(with_contents(self._job)))


class Trial(JobTrial):
    """One `replay`, begun on an executor. With a process pool, it does not hold up a window.

    A worker keeps the project loaded for the next trial, and is sent its files if it cannot read them. A
    `quick` trial is as a `Replayer`'s run: it has no figures of the mix, and no `off_path`. `rules` is a
    `Rules`, or the path of a file of rules. The workers run the text as it is now.
    """

    def __init__(
        self,
        executor: Executor,
        project: Project,
        take: Take,
        values: Values = (),
        *,
        ghost: bool = False,
        rules: PathLike | Rules | None = None,
        quick: bool = False,
    ) -> None:
        super().__init__(executor, job_of(project, take, values, rules, ghost=ghost, quick=quick))


class _Trials(Generic[Choice]):
    def __init__(self, trials: dict[Choice, Trial]) -> None:
        self.problems: dict[Choice, str] = {}
        """For each choice that gave no figures, the reason."""
        self._found: dict[Choice, Metrics] = {}
        self._trials = trials

    @property
    def progress(self) -> float:
        """The share of the replays that have ended, from 0 to 1."""
        return sum(each.done() for each in self._trials.values()) / len(self._trials) if self._trials else 1

    def results(self, *, wait: bool = True) -> dict[Choice, Metrics]:
        """Returns the figures for each choice, in the order given. Without `wait`, only the ready ones."""
        for choice, trial in self._trials.items():
            if choice not in self._found and choice not in self.problems and (wait or trial.done()):
                try:
                    self._found[choice] = trial.result().metrics
                except CinderError as error:
                    self.problems[choice] = str(error)
        return {choice: self._found[choice] for choice in self._trials if choice in self._found}

    def cancel(self) -> None:
        """Gives up the choices that are not ready."""
        ready = {choice: trial for choice, trial in self._trials.items() if trial.done()}
        for trial in self._trials.values():
            trial.cancel()
        self._trials = ready


class Sweep(_Trials[float]):
    """Replays of a take for each of one setting's `choices`, all begun at once. `values` apply to all."""

    def __init__(
        self,
        executor: Executor,
        project: Project,
        take: Take,
        path: str | Place,
        choices: Iterable[float],
        values: Values = (),
        *,
        rules: PathLike | Rules | None = None,
        quick: bool = False,
    ) -> None:
        self.path = path
        start = partial(Trial, executor, project, take, rules=rules, quick=quick)
        super().__init__({each: start([*layers_of(values), {path: each}]) for each in dict.fromkeys(choices)})


class GridSweep(_Trials[tuple[float, ...]]):
    """A `Sweep` over several settings: a replay for every combination of their `choices`, given by path.

    Each result is under a tuple of its values, in the order of the paths.
    """

    def __init__(
        self,
        executor: Executor,
        project: Project,
        take: Take,
        choices: Mapping[Any, Iterable[float]],
        values: Values = (),
        *,
        rules: PathLike | Rules | None = None,
        quick: bool = False,
    ) -> None:
        self.paths = tuple(choices)
        axes = [dict.fromkeys(each) for each in choices.values()]
        if (count := math.prod(map(len, axes))) > _MOST_COMBINATIONS:
            raise BadValueError(f"that is {count} replays; keep a sweep to {_MOST_COMBINATIONS}.")
        start = partial(Trial, executor, project, take, rules=rules, quick=quick)
        layers = ((each, dict(zip(self.paths, each, strict=True))) for each in itertools.product(*axes))
        super().__init__({each: start([*layers_of(values), layer]) for each, layer in layers})
