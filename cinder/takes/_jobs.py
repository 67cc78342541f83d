"""A replay as plain bytes, so that any executor can run it, and the worker that stays warm between them."""

import contextlib
import hashlib
import os
import tempfile
import threading
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from msgspec import Struct, msgpack
from msgspec.structs import replace

from cinder._errors import CinderError, Place
from cinder._files import read_bytes
from cinder.project import Project, relinked
from cinder.project._internal import Change, from_table, patched
from cinder.sim._internal import RulesText, rules_from
from cinder.takes._file import decode
from cinder.takes._replay import replay_on
from cinder.takes._replayer import Runner
from cinder.takes._shifting import Shift, shifted
from cinder.takes._take import Take

_KEPT = 8


class Stamp(Struct, frozen=True, array_like=True):
    """One of the files that a job reads, as its sender found it."""

    path: bytes
    size: int
    modified: int

    @staticmethod
    def of(path: bytes) -> "Stamp":
        try:
            found = os.stat(path)  # noqa: PTH116 (a Path would cost more than the call)
        except (OSError, ValueError):
            return Stamp(path, -1, 0)
        return Stamp(path, found.st_size, found.st_mtime_ns)


class Job(Struct, kw_only=True):
    file: bytes
    document: bytes
    take: bytes
    values: list[tuple[tuple[Change, ...], list[tuple[str | Place, Any]]]]
    """For each layer: how it differs from the document, if it is one, and otherwise its paths and values."""
    rules: RulesText | None
    stamps: tuple[Stamp, ...]
    contents: dict[bytes, bytes] | None = None
    """The files themselves, once a worker has answered that it does not have them."""
    ghost: bool = False
    quick: bool = False
    targets: tuple[str, ...] = ()
    shift: Shift | None = None


def with_contents(job: Job) -> Job:
    contents = {}
    for stamp in job.stamps:
        with contextlib.suppress(CinderError):  # the replay will say that it is missing
            contents[stamp.path] = read_bytes(Path(os.fsdecode(stamp.path)))
    return replace(job, contents=contents)


class _Workspace:
    """One project's files as a worker has them, and the simulation that it has loaded from them."""

    def __init__(self, job: Job) -> None:
        self._root = None if job.contents is None else tempfile.TemporaryDirectory(prefix="cinder-")
        for path, data in (job.contents or {}).items():
            copy = self._here(os.fsdecode(path))
            copy.parent.mkdir(parents=True, exist_ok=True)
            copy.write_bytes(data)
        self._file = self._here(os.fsdecode(job.file))
        if self._root:
            self._file.parent.mkdir(parents=True, exist_ok=True)
        rules = job.rules and replace(job.rules, file=bytes(self._here(os.fsdecode(job.rules.file))))
        self.runner = Runner(rules=rules_from(rules) if rules else None)
        self._projects: dict[bytes, Project] = {}
        self._takes: dict[bytes, Take] = {}

    def run(self, job: Job) -> bytes:
        if job.document not in self._projects:
            document = from_table(msgpack.decode(job.document))
            if self._root:
                document = relinked(
                    document, lambda path: str(self._here(path)) if Path(path).anchor else path
                )
            _keep(self._projects, job.document, Project(self._file.parent, document, self._file.name))
        if job.take not in self._takes:
            _keep(self._takes, job.take, decode(job.take))
        project, take = self._projects[job.document], self._takes[job.take]
        layers = [dict(pairs) or patched(project.document, changes) for changes, pairs in job.values]
        played, like = (shifted(take, job.shift), take) if job.shift else (take, None)
        return msgpack.encode(
            replay_on(
                self.runner,
                project,
                played,
                layers,
                quick=job.quick,
                ghost=job.ghost,
                like=like,
                targets=job.targets,
            )
        )

    def close(self) -> None:
        self.runner.close()
        if self._root:
            self._root.cleanup()

    def _here(self, path: str) -> Path:
        """The copies lie as the originals do, under a root of their own, so relative paths still work."""
        if self._root is None:
            return Path(path)
        anchor, *parts = Path(os.path.abspath(path)).parts  # noqa: PTH100 (links are the sender's, not ours)
        return Path(self._root.name, hashlib.blake2b(os.fsencode(anchor), digest_size=4).hexdigest(), *parts)


def _keep(cache: dict[bytes, Any], key: bytes, value: object) -> None:
    cache[key] = value
    if len(cache) > _KEPT:
        del cache[next(iter(cache))]


class Worker:
    """Runs jobs, and keeps the last one's project loaded for as long as its files and rules stay the same."""

    def __init__(self) -> None:
        self._key: object = None
        self._workspace: _Workspace | None = None

    def run(self, data: bytes) -> bytes:
        """Answers with a `Replay`, the text of an error, or None if it needs the job's `contents`."""
        job = msgpack.decode(data, type=Job)
        try:
            if self._workspace is None or self._key != (job.file, job.stamps, job.rules):
                if job.contents is None and not _are_here(job.stamps):
                    return msgpack.encode(None)
                self.close()
                self._workspace, self._key = _Workspace(job), (job.file, job.stamps, job.rules)
            return self._workspace.run(job)
        except CinderError as error:
            return msgpack.encode(str(error))

    def close(self) -> None:
        if workspace := self._workspace:
            self._workspace = None
            workspace.close()

    def __del__(self) -> None:
        """An executor never says that it has done with a thread."""
        self.close()


def _are_here(stamps: Iterable[Stamp]) -> bool:
    return all(Stamp.of(each.path) == each for each in stamps)


_threads = threading.local()


def run_job(data: bytes) -> bytes:
    """What is submitted to an executor. Each of its threads has a `Worker`."""
    if not hasattr(_threads, "worker"):
        _threads.worker = Worker()
    answer: bytes = _threads.worker.run(data)
    return answer
