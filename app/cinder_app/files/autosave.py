"""Copies of unsaved work, for when the program is killed.

Each open project has a folder of its own, which it holds a lock on. The system lets go of the lock however
the process ends, so a folder that can be locked belongs to no running sandbox. It holds the document, any
recording as an ordinary take, and the takes of a project that has no folder yet.
"""

import contextlib
import os
import shutil
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import Literal
from urllib.parse import quote, unquote_to_bytes

import filelock
import msgspec
from msgspec import Struct

from cinder import CinderError, printable, write_file
from cinder.project import Document, Project, set_value
from cinder.sim import TICK
from cinder.takes import Moment, Take, save_take
from cinder_panels.state.transport import Transport

_FILE, _RECORDING, _LOCK = "autosave.json", "recording.take", "lock"
_SECONDS_BETWEEN = 2.0
_SHARE_AT_RISK = 0.03
_SECONDS_UNTIL_STALE = 24 * 3600


class _Contents(Struct):
    cinder_autosave: Literal[1]
    folder: str
    """The project's folder, with percent escapes, since a path need not be valid text."""
    document: Document
    base: Document | None = None
    """The saved document that the edits began from, so that later changes on disk can be merged."""
    file_name: str = "project.toml"
    """The name of the project's file, escaped as `folder` is."""


class Autosave:
    """Writes one open project's unsaved work to a folder of its own, on another thread."""

    def __init__(self, root: Path | None) -> None:
        self._problems: dict[str, str] = {}
        self.base: Document | None = None
        self._lock: filelock.BaseFileLock | None = None
        try:
            self._claim(root)
        except OSError as error:
            self._problems[_FILE] = _cannot_write(root, error)
            self.folder = Path(tempfile.gettempdir(), f"cinder-{os.urandom(8).hex()}")
        self._is_temporary = root is None or self._lock is None
        self._writer = ThreadPoolExecutor(1, "autosave")  # a slow disk must not hold up a frame
        self._writing: Future[None] | None = None
        self._written: Document | None = None
        self._wait = self._recording_wait = 0.0
        self._recorded: Moment | None = None
        self._writing_recording: Future[None] | None = None

    @property
    def problem(self) -> str:
        """Why the last attempt to write failed, or empty."""
        return self._problems.get(_FILE) or self._problems.get(_RECORDING, "")

    def update(self, project: Project, unsaved: bool, dt: float) -> None:
        """Writes the project every few seconds while it is unsaved, and removes the copy once it is saved."""
        self._wait -= dt
        wanted = project.document if unsaved else None
        if wanted is self._written or (unsaved and self._wait > 0):
            return
        if self._writing is None or self._writing.done():
            self._wait = _SECONDS_BETWEEN
            self._writing = self._writer.submit(self._write, project if unsaved else None)

    def update_recording(self, transport: Transport, dt: float, *, at_once: bool = False) -> None:
        """Writes all of a recording every few seconds while it grows, and removes the copy once it ends."""
        self._recording_wait -= dt
        timeline = transport.timeline
        last = timeline.moments(timeline.last - 1, timeline.last)[0] if transport.has_recording else None
        is_free = self._writing_recording is None or self._writing_recording.done()
        # Writing a long recording can be felt in a frame, so in play it is done less often.
        slack = 0 if transport.paused else max(timeline.last * TICK * _SHARE_AT_RISK - _SECONDS_BETWEEN, 0)
        is_due = is_free and (last is None or self._recording_wait <= -slack)
        if last is not self._recorded and (is_due or at_once):
            self._recorded, self._recording_wait = last, _SECONDS_BETWEEN if last else 0
            take = timeline.whole_take_later() if last else None
            self._writing_recording = self._writer.submit(self._write_recording, take)

    def write_now(self, project: Project) -> bool:
        """Writes the project at once, and returns whether it is safely on disk."""
        self._writer.submit(self._write, project).result()
        return self._written is project.document

    def close(self, unsaved: Project | None) -> bool:
        """Leaves `unsaved` for the next sandbox to find, or else removes the folder.

        Returns whether it was left.
        """
        kept = unsaved is not None and not self._is_temporary
        is_written = unsaved is not None and kept and self.write_now(unsaved)
        self._writer.shutdown()
        if not kept:  # first, or another sandbox could find it between the unlocking and the removal
            self._write(None)
        if self._lock:
            self._lock.release()
        if not kept:
            shutil.rmtree(self.folder, ignore_errors=True)
        return is_written

    def _claim(self, root: Path | None) -> None:
        if root:
            root.mkdir(parents=True, exist_ok=True)
        self.folder = Path(tempfile.mkdtemp(prefix="cinder-", dir=root))
        lock = filelock.FileLock(self.folder / _LOCK)
        lock.acquire(timeout=2)
        self._lock = lock

    def _write(self, project: Project | None) -> None:
        if self._lock is None:
            return
        try:
            if project:
                folder, name = (quote(os.fsencode(each)) for each in (project.folder, project.file_name))
                contents = _Contents(1, folder, project.document, self.base, name)
                write_file(self.folder / _FILE, msgspec.json.encode(contents))
            else:
                (self.folder / _FILE).unlink(missing_ok=True)
        except (CinderError, OSError) as error:
            self._problems[_FILE] = _cannot_write(self.folder, error)
        else:
            self._problems[_FILE], self._written = "", project.document if project else None

    def _write_recording(self, take: Callable[[], Take] | None) -> None:
        if self._lock is None:
            return
        try:
            if take:
                save_take(take(), self.folder / _RECORDING)
            else:
                (self.folder / _RECORDING).unlink(missing_ok=True)
        except (CinderError, OSError) as error:
            self._problems[_RECORDING] = _cannot_write(self.folder, error)
            self._recorded = None if take else self._recorded  # so that it is tried again
        else:
            self._problems[_RECORDING] = ""


def _cannot_write(place: Path | None, error: Exception) -> str:
    if isinstance(error, OSError):
        return f"Your work is not autosaved: {printable(place or 'the temporary folder')}: {error.strerror}."
    return f"Your work is not autosaved: {error}"


@dataclass
class Orphan:
    """The autosave of a sandbox that is no longer running."""

    folder: Path
    project: Project
    base: Document | None
    when: float

    @property
    def recording(self) -> Path | None:
        """The file of the take that was being recorded, if there was one."""
        file = self.folder / _RECORDING
        return file if os.path.isfile(file) else None  # noqa: PTH113 (it never raises)

    def discard(self) -> None:
        """Deletes this autosave."""
        shutil.rmtree(self.folder, ignore_errors=True)


def find_orphans(root: Path | None) -> tuple[list[Orphan], list[str]]:
    """Returns the autosaves that no sandbox holds, newest first, and a message for each damaged one."""
    orphans, notes = [], []
    folders: list[Path] = []
    with contextlib.suppress(OSError):
        folders = list(root.glob("cinder-*")) if root else []
    for folder in folders:
        file = folder / _FILE
        try:
            if not file.exists() and time.time() - folder.stat().st_mtime < _SECONDS_UNTIL_STALE:
                continue  # its sandbox may be just starting
            with filelock.FileLock(folder / _LOCK, timeout=0):
                found = _read(file) if file.exists() else None
            if found:
                orphans.append(found)
            elif not any(folder.glob("*.damaged")):
                shutil.rmtree(folder, ignore_errors=True)
        except OSError:  # which a lock that is held also is
            continue
        except (ValueError, RecursionError, CinderError) as error:
            with contextlib.suppress(OSError):
                file = file.replace(file.with_suffix(".damaged"))
            notes.append(f"The autosave {printable(file)} is ignored, being damaged: {printable(error)}")
    return sorted(orphans, key=lambda each: -each.when), notes


def _read(file: Path) -> Orphan:
    contents = msgspec.json.decode(file.read_bytes(), type=_Contents)
    document = set_value(contents.document, "name", contents.document.name)  # which validates it
    folder, name = (os.fsdecode(unquote_to_bytes(each)) for each in (contents.folder, contents.file_name))
    return Orphan(file.parent, Project(Path(folder), document, name), contents.base, file.stat().st_mtime)
