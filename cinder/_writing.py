"""The one way in which a file is written: in one step, and never over an input or another kind of file."""

import contextlib
import errno
import fnmatch
import os
import re
import secrets
import shutil
import stat
import sys
import time
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import BinaryIO

from cinder import _windows_files
from cinder._errors import BadFileError, BadValueError, printable, quoted
from cinder._file_kinds import HEAD, FileKind, kind_of, kind_with_suffix
from cinder._files import ASSETS, PathLike, as_path, file_error

if sys.platform != "win32":
    import fcntl

_DRAFT = re.compile(r"\.(.+)\.[0-9a-f]{8}\.tmp")
_DRAFT_STEM = "cinder"
_NOT_PERMITTED = "Get permission to write in its folder, or choose another place."
_CURES = {
    errno.EACCES: _NOT_PERMITTED,
    errno.EPERM: _NOT_PERMITTED,
    errno.ENOSPC: "Free some space, or choose another place.",
    errno.EDQUOT: "Free some space, or choose another place.",
    errno.EEXIST: "Choose another name.",
}


def write_file(
    path: PathLike, data: bytes, *, inputs: Iterable[PathLike] = (), overwrite: bool = True
) -> None:
    """Writes a file in one step, so that a failure or a kill leaves the old one whole.

    It raises `BadFileError` rather than replace a file that is read-only, that is one of `inputs` by any
    link, or whose content is of another kind than `data`. Without `overwrite` it replaces nothing, even if
    another process is writing the same file. It makes missing folders, writes through symbolic links, and
    keeps the old file's permissions.
    """
    if not isinstance(data, bytes):
        raise BadValueError(f"expected the bytes to write, not a {type(data).__name__}")
    with writing(path, kind_of(data), inputs, overwrite=overwrite) as write:
        write(data)


def check_outputs(outputs: Iterable[tuple[PathLike | None, str]], inputs: Iterable[PathLike] = ()) -> None:
    """Raises `BadFileError` if these files cannot all be written without loss. Call it before long work.

    Each output is a path, or None to be skipped, and the usual suffix of what it will hold: ".glb", ".wav",
    ".png", ".take", or ".json" for the sandbox's report. It refuses what `write_file` would, two outputs that
    are one file, and a file whose name fits but whose content does not.
    """
    wanted = [(_output_path(path), suffix) for path, suffix in outputs if path is not None]
    read = list(inputs) if any(file.exists() for file, _ in wanted) else []  # they can be slow to list
    seen: set[object] = set()
    for file, suffix in wanted:
        if (kind := kind_with_suffix(suffix)) is None:
            raise BadValueError(
                f"Cinder writes no {quoted(suffix)} files; give a suffix such as .glb or .wav."
            )
        require_replaceable(file, kind, read, trusts_name=False)
        if _is_stream(file):
            continue
        if file.resolve().is_relative_to(ASSETS.resolve()):
            raise file_error(file, "Cinder's own assets are never written to. Choose another folder.")
        if (identity := _identity(file) or _folded(file.resolve())) in seen:
            raise file_error(file, "two outputs name this file, and one would be lost. Give each its own.")
        seen.add(identity)


def _output_path(path: PathLike) -> Path:
    is_checked = sys.platform == "win32" and isinstance(path, str | os.PathLike)
    if is_checked and (problem := _windows_files.name_problem(Path(path))):
        raise file_error(path, f"cannot be written, as {problem}. Choose another name.")
    return as_path(path)


def require_replaceable(
    path: PathLike, kind: FileKind | None, inputs: Iterable[PathLike] = (), *, trusts_name: bool = True
) -> None:
    """Raises unless a file of that kind can be written here, and nothing would be lost."""
    file = _output_path(path)
    if _is_stream(file):
        return
    with _explained(file):
        if file.exists():
            _require_expendable(file, kind, inputs, trusts_name)
        folder = next(each for each in file.resolve().parents if each.exists())
        if not folder.is_dir():
            raise file_error(file, f"cannot be written, as {printable(folder)} is a file. Name a folder.")
        if not os.access(folder, os.W_OK | os.X_OK):
            raise PermissionError(errno.EACCES, os.strerror(errno.EACCES))


def _require_expendable(
    file: Path, kind: FileKind | None, inputs: Iterable[PathLike], trusts_name: bool
) -> None:
    if not file.is_file():
        raise file_error(file, "cannot be written, as it is a folder or a device. Name a file.")
    if _identity(file) in map(_identity, inputs):
        raise file_error(file, "this is one of the files being read, and would be lost. Name another.")
    # The permission bits count too, since an administrator has access to everything.
    if not (os.access(file, os.W_OK) and file.stat().st_mode & (stat.S_IWUSR | stat.S_IWGRP | stat.S_IWOTH)):
        raise file_error(file, "cannot be written, as it is read-only. Make it writable, or name another.")
    with file.open("rb") as stream:
        head = stream.read(HEAD)
    found = kind_of(head)
    if found is kind or not head.strip():
        return
    if kind and not found and trusts_name and fnmatch.fnmatch(file.name.lower(), kind.names):
        return
    what = [each.noun for each in (found, kind) if each]
    problem = f"this is {'' if found else 'not '}{', not '.join(what)}, and would be lost"
    raise file_error(file, f"{problem}. Name another file, or delete this one first.")


@contextlib.contextmanager
def writing(
    path: PathLike, kind: FileKind | None, inputs: Iterable[PathLike] = (), *, overwrite: bool = True
) -> Iterator[Callable[[bytes], None]]:
    """`write_file` in pieces: yields a function that adds bytes. An error in the block writes nothing."""
    file = _output_path(path)
    if not overwrite and file.exists():
        raise _unwritable(file, FileExistsError(errno.EEXIST, os.strerror(errno.EEXIST)))
    require_replaceable(file, kind, inputs)
    with _explained(file), _stream(file) if _is_stream(file) else _draft(file.resolve(), overwrite) as out:

        def write(data: bytes) -> None:
            out.write(data)

        yield write


@contextlib.contextmanager
def _draft(file: Path, overwrite: bool) -> Iterator[BinaryIO]:
    file.parent.mkdir(parents=True, exist_ok=True)
    remove_dead_drafts(file)
    while True:
        draft = file.with_name(f".{_DRAFT_STEM}.{secrets.token_hex(4)}.tmp")
        out = draft.open("xb")
        if sys.platform != "win32":
            with contextlib.suppress(OSError):  # a file system without locks has no drafts removed either
                fcntl.flock(out, fcntl.LOCK_EX)
        if draft.exists():  # or another process took it for dead, just before it was locked
            break
        out.close()
    try:
        with out:
            if file.is_file():
                _copy_permissions(file, draft)
            yield out
            out.flush()
            os.fsync(out.fileno())
            if sys.platform == "win32":
                out.close()
            _windows_files.patiently(lambda: (Path.replace if overwrite else _claim)(draft, file))
    finally:
        with contextlib.suppress(OSError):  # it is gone, or else the next write removes it
            draft.unlink()


def _claim(draft: Path, file: Path) -> None:
    if sys.platform == "win32":
        draft.rename(file)  # which there replaces nothing
        return
    try:
        os.link(draft, file)
    except OSError:  # the name is taken, or the file system has no hard links
        file.touch(exist_ok=False)
        draft.replace(file)


def _copy_permissions(file: Path, draft: Path) -> None:
    status = file.stat()
    if sys.platform != "win32":
        for owner in ((-1, status.st_gid), (status.st_uid, -1)):
            with contextlib.suppress(OSError):  # only an administrator may give a file away
                os.chown(draft, *owner)
    with contextlib.suppress(OSError):  # some file systems have no permissions
        shutil.copymode(file, draft)


def remove_dead_drafts(file: Path) -> None:
    """Removes what killed writers left beside a file. The system unlocks a draft however its writer ends."""
    names = []
    with contextlib.suppress(OSError):
        names = os.listdir(file.parent)  # noqa: PTH208 (a Path for each is slow in a large folder)
    for match in filter(None, map(_DRAFT.fullmatch, names)):
        draft = file.with_name(match[0])
        # Earlier releases named a draft after its file.
        if match[1] in (_DRAFT_STEM, file.name) and draft.is_file():
            with contextlib.suppress(OSError):
                if sys.platform == "win32":
                    # This fails while it is open. But its writer must close it, to wait for the rename.
                    if time.time() - draft.stat().st_mtime > 10 * _windows_files.SECONDS_TO_WAIT:
                        draft.unlink()
                else:
                    with draft.open("rb") as held:
                        fcntl.flock(held, fcntl.LOCK_EX | fcntl.LOCK_NB)
                        draft.unlink()


def _is_stream(file: Path) -> bool:
    """Whether this is a pipe or a device such as /dev/null, which is written to and not replaced."""
    return file.is_char_device() or file.is_fifo()


def _stream(file: Path) -> BinaryIO:
    # Opened to block, a pipe that nothing reads would wait for ever.
    descriptor = os.open(file, os.O_WRONLY | getattr(os, "O_NONBLOCK", 0))
    if sys.platform != "win32":
        os.set_blocking(descriptor, True)
    return os.fdopen(descriptor, "wb")


def _folded(file: Path) -> str:
    """The same for two spellings of a file that is yet to be made. Windows and macOS usually ignore case."""
    return str(file).casefold() if sys.platform in ("win32", "darwin") else str(file)


def _identity(path: PathLike) -> tuple[int, int] | None:
    try:
        status = Path(path).stat()
    except (OSError, ValueError):
        return None
    return status.st_dev, status.st_ino


@contextlib.contextmanager
def _explained(file: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise _unwritable(file, error) from None


def _unwritable(file: Path, error: OSError) -> BadFileError:
    cure = _CURES.get(error.errno or 0, "Choose another place.")
    if _windows_files.is_in_use(error) and error.filename2:
        cure = "If it is open in another program, close it there."
    elif sys.platform == "win32" and len(os.fspath(error.filename or "")) > _windows_files.LONGEST_PATH - 12:
        cure = "Its path may be too long. Choose a shorter one, or turn on long paths in Windows."
    return file_error(file, f"cannot be written ({error.strerror}). {cure}")
