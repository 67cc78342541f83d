"""Reading files, with errors that name the file and the cure."""

import contextlib
import os
import stat
from collections.abc import Iterator
from pathlib import Path
from typing import TypeAlias

from cinder._errors import BadFileError, BadValueError, CinderError, printable, suggest

PathLike: TypeAlias = str | os.PathLike[str]

LARGEST_TEXT = 64 << 20
LARGEST_ASSET = 1 << 30
LFS_POINTER = b"version https://git-lfs"
"""The first bytes of the stub that a clone made without Git LFS has in place of a large file."""
_PACKAGE = Path(__file__).parent
# A wheel holds the assets inside the package; in a checkout they lie beside it.
ASSETS = _PACKAGE / "assets" if (_PACKAGE / "assets").is_dir() else _PACKAGE.parent / "assets"


def file_error(path: PathLike, problem: object) -> BadFileError:
    """An error whose message names the file and then the problem."""
    place = problem.place if isinstance(problem, CinderError) else ()
    return BadFileError(f"{printable(os.fspath(path))}: {problem}", place=place)


@contextlib.contextmanager
def within_memory(path: PathLike) -> Iterator[None]:
    """Turns running out of memory while reading a file into an error that names the file."""
    try:
        yield
    except MemoryError:
        raise file_error(path, "there is not enough memory to read it. Simplify it, or free some.") from None


def as_path(path: PathLike) -> Path:
    """The argument as a `Path`.

    It raises if that is no path or cannot be reached; the file need not exist.
    """
    if not isinstance(path, str | os.PathLike) or "\0" in os.fspath(path):
        raise BadValueError(f"expected the path of a file, not {printable(repr(path))[:80]}")
    try:
        Path(path).stat()
    except (FileNotFoundError, NotADirectoryError):
        pass
    except (OSError, UnicodeError) as error:  # pathlib's is_file, exists and resolve would raise these
        cause = getattr(error, "strerror", "it has odd characters")
        raise file_error(path, f"cannot be reached ({cause}). Check its path and permissions.") from None
    return Path(path)


def read_bytes(path: PathLike, limit: int = LARGEST_ASSET) -> bytes:
    """A file's contents. It raises if the file is missing, unreadable or over `limit` bytes."""
    file = as_path(path)
    try:
        status = file.stat()
        if not stat.S_ISREG(status.st_mode):
            raise file_error(file, "this is a folder or a device; name a file.")
        if status.st_size > limit:
            raise file_error(
                file, f"this is over the limit of {limit >> 20} MiB for its kind; make it smaller."
            )
        with within_memory(file):
            return file.read_bytes()
    except FileNotFoundError:
        raise file_error(file, f"there is no such file. {_nearby(file)}") from None
    except OSError as error:
        raise file_error(
            file, f"cannot be read ({error.strerror}). Check its path and permissions."
        ) from None


def stamp(file: Path) -> tuple[int, int, int] | None:
    """A value that changes when the file is written to or replaced. It is None if the file is missing."""
    try:
        status = file.stat()
    except OSError:
        return None
    return status.st_mtime_ns, status.st_size, status.st_ino


def _nearby(missing: Path) -> str:
    try:
        hint = suggest(missing.name, (entry.name for entry in missing.parent.iterdir()))
    except OSError:
        hint = ""
    return hint if hint.startswith("Did") else "Check the path."
