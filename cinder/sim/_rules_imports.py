"""Lets a file of rules import the files beside it, without ever being handed stale ones."""

import contextlib
import importlib
import sys
import threading
from collections.abc import Iterator
from pathlib import Path
from typing import TypeAlias

Stamp: TypeAlias = tuple[int, int] | None

_lock = threading.RLock()
_imported: dict[str, tuple[Path, Path, Stamp]] = {}
"""For each module that rules have imported from their own folder: that folder, its file and its stamp."""


@contextlib.contextmanager
def importing_from(folder: Path) -> Iterator[dict[Path, Stamp]]:
    """Makes a folder's files importable. Afterwards, what it yields holds those that rules have imported.

    Python keeps a module by its name for good, so one project's `helpers` would be handed to the next, and
    two processes could hold different versions. So they are dropped when the folder or a file changes.
    """
    with _lock:
        if any(home != folder or stamp != _stamp(file) for home, file, stamp in _imported.values()):
            for name in _imported:
                sys.modules.pop(name, None)
            _imported.clear()
        importlib.invalidate_caches()
        known, files = set(sys.modules), dict[Path, Stamp]()
        # Bytecode is dated to the second, so it would hide an edit that keeps a file's length.
        wrote_none, sys.dont_write_bytecode = sys.dont_write_bytecode, True
        sys.path.append(str(folder))
        try:
            yield files
        finally:
            sys.path.remove(str(folder))
            sys.dont_write_bytecode = wrote_none
            for name in set(sys.modules) - known:
                file, top = Path(getattr(sys.modules[name], "__file__", None) or ""), name.partition(".")[0]
                if file == folder / f"{top}.py" or file.is_relative_to(folder / top):
                    _imported[name] = folder, file, _stamp(file)
            files.update((file, stamp) for _, file, stamp in _imported.values())


def _stamp(file: Path) -> Stamp:
    try:
        status = file.stat()
    except OSError:
        return None
    return status.st_mtime_ns, status.st_size
