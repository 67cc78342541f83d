"""Notices files changing. It polls, which works on every file system, and a project has few files."""

from collections.abc import Iterable
from pathlib import Path

POLL_SECONDS = 0.25
Stamp = tuple[int, int, int] | None


def stamp_of(file: Path) -> Stamp:
    """Returns something that changes whenever the file does, or None if it is not there."""
    try:
        status = file.stat()
    except (OSError, ValueError):
        return None
    return status.st_mtime_ns, status.st_size, status.st_ino


class FileWatcher:
    """Tells which of some files have changed since it last looked."""

    def __init__(self) -> None:
        self._known: dict[Path, Stamp] = {}
        self._last_seen: dict[Path, Stamp] = {}

    def add(self, files: Iterable[Path]) -> None:
        """Takes note of how any files that are new to it are now."""
        self._known = {file: stamp_of(file) for file in files} | self._known

    def changed(self, files: Iterable[Path]) -> set[Path]:
        """Returns the files that have changed.

        One counts after standing for two calls, since an exporter may still be writing it.
        """
        seen = {file: stamp_of(file) for file in files}
        known = {file: self._known.get(file, stamp) for file, stamp in seen.items()}
        changed = {
            file
            for file, stamp in seen.items()
            if stamp != known[file] and stamp == self._last_seen.get(file)
        }
        self._known = known | {file: seen[file] for file in changed}
        self._last_seen = seen
        return changed

    def is_missing(self, file: Path) -> bool:
        """Returns whether a watched file does not exist."""
        return file in self._known and self._known[file] is None
