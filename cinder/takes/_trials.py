"""Replays on an executor. A job and its result are plain bytes, so that any kind of executor will do."""

import os
from collections.abc import Iterable
from concurrent.futures import Executor
from pathlib import Path
from typing import Any

from msgspec import Struct, msgpack
from msgspec.structs import replace

from cinder._errors import BadValueError, CinderError, Place
from cinder._files import PathLike
from cinder._schema import to_plain
from cinder.project import Document, Project
from cinder.project._internal import Change, from_table, patched
from cinder.sim import Rules
from cinder.sim._internal import RulesText, rules_from, text_of
from cinder.takes._changes import changes_between
from cinder.takes._figures import Metrics, with_figures
from cinder.takes._file import decode, encode
from cinder.takes._playback import Values, layers_of
from cinder.takes._replay import Replay, replay
from cinder.takes._take import Take


class _Job(Struct):
    file: bytes
    document: bytes
    take: bytes
    values: list[tuple[tuple[Change, ...], list[tuple[str | Place, Any]]]]
    """For each layer: how it differs from the document, if it is one, and otherwise its paths and values."""
    ghost: bool
    rules: RulesText | None


class _Packer:
    """A drag or a sweep sends one document and one take many times, and a large scene is slow to encode."""

    def __init__(self) -> None:
        self._last: tuple[Document, Take, bytes, bytes] | None = None

    def packed(self, document: Document, take: Take) -> tuple[bytes, bytes]:
        last = self._last
        if last is None or last[0] is not document or last[1] is not take:
            last = self._last = (document, take, msgpack.encode(to_plain(document)), encode(take))
        return last[2:]


_packer = _Packer()


class Trial:
    """One `replay`, begun on an executor. With a process pool, it does not hold up a window.

    `rules` is a `Rules`, or the path of a file of rules. The workers run the text as it is now.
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
    ) -> None:
        layers = [
            (changes_between(project.document, each), [])
            if isinstance(each, Document)
            else ((), list(each.items()))
            for each in layers_of(values)
        ]
        job = _Job(
            bytes(project.file),
            *_packer.packed(project.document, take),
            to_plain(layers),
            ghost,
            None if rules is None else text_of(rules),
        )
        self._future = executor.submit(_run, msgpack.encode(job))

    def done(self) -> bool:
        """Whether the replay has ended, so that `result` will not wait."""
        return self._future.done()

    def result(self) -> Replay:
        """Waits for the replay and returns it. It raises `BadValueError` if the values could not be used."""
        outcome = msgpack.decode(self._future.result(), type=Replay | str)
        if isinstance(outcome, Replay):
            return replace(outcome, metrics=with_figures(outcome.metrics, outcome._figures))
        raise BadValueError(outcome)

    def cancel(self) -> None:
        """Cancels the replay, unless it has begun."""
        self._future.cancel()


class Sweep:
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
    ) -> None:
        self.path = path
        self.problems: dict[float, str] = {}
        """For each choice that gave no figures, the reason."""
        self._found: dict[float, Metrics] = {}
        self._trials = {
            choice: Trial(executor, project, take, [*layers_of(values), {path: choice}], rules=rules)
            for choice in dict.fromkeys(choices)
        }

    @property
    def progress(self) -> float:
        """The share of the replays that have ended, from 0 to 1."""
        return sum(each.done() for each in self._trials.values()) / len(self._trials) if self._trials else 1

    def results(self, *, wait: bool = True) -> dict[float, Metrics]:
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


def _run(data: bytes) -> bytes:
    job = msgpack.decode(data, type=_Job)
    try:
        file = Path(os.fsdecode(job.file))
        project = Project(file.parent, from_table(msgpack.decode(job.document)), file.name)
        layers = [dict(pairs) or patched(project.document, changes) for changes, pairs in job.values]
        rules = rules_from(job.rules) if job.rules else None
        return msgpack.encode(replay(project, decode(job.take), layers, ghost=job.ghost, rules=rules))
    except CinderError as error:
        return msgpack.encode(str(error))
