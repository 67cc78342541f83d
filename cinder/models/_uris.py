"""Follows a model's URIs, to embedded data and local files only."""

import base64
import contextlib
import os
import re
import unicodedata
from pathlib import Path
from urllib.parse import unquote, unquote_to_bytes

from cinder._errors import BadFileError, BadValueError, printable, quoted
from cinder._files import LFS_POINTER, read_bytes
from cinder.models._limits import Budget
from cinder.models._report import Report

_TEXTURE_FOLDER = "textures"


class UnreachableError(BadValueError):
    """A file that a model refers to cannot be read.

    The message has no subject ("is missing..."), since the caller puts one before it, such as "buffer 0". It
    ends with the cure.
    """


class Fetcher:
    def __init__(self, model: Path, budget: Budget, report: Report) -> None:
        self._folder = model.parent
        self._finder = Finder(model.parent)
        self._budget = budget
        self._report = report
        self.files: dict[str, Path] = {}
        """The file that each URI led to."""

    def fetch(self, uri: str) -> bytes:
        if uri[:5].lower() == "data:":
            return _embedded(uri)
        file = self.locate(uri)
        data = read_companion(file, self._budget)
        self.files[uri] = file
        return data

    def locate(self, uri: str) -> Path:
        local = re.sub(r"^file://(localhost)?(?=/[^/\\])", "", uri, flags=re.IGNORECASE)
        # An exporter may not have escaped the name at all, so "100%25.bin" could mean just that.
        names = [name.replace("\\", "/") for name in (unquote(local), local)]
        shown = quoted(names[0][:300])
        # One letter before the colon is a Windows drive. Two slashes are a network share.
        if names[0].startswith("//") or re.match(r"[A-Za-z][A-Za-z0-9+.-]+://", names[0]):
            raise UnreachableError(
                f"is at {shown}, which is not a local file. Put a copy beside the model and name that."
            )
        for name in names:
            if os.path.isfile(self._folder / name):  # noqa: PTH113 (it never raises)
                return self._folder / name
        # A model made on Windows may spell a name in another case, or give a path on its maker's disk.
        bare = names[0].rpartition("/")[2]
        for name in (names[0], bare, f"{_TEXTURE_FOLDER}/{bare}"):
            if found := self._finder.find(name):
                place = printable(found.relative_to(self._folder).as_posix())
                self._report.corrected("Files that were not where the model says", f"{shown} is {place}")
                return found
        raise UnreachableError(f"is in {shown}, which is missing. Put that file back, beside the model.")


def read_companion(file: Path, budget: Budget) -> bytes:
    budget.spend(file.stat().st_size, quoted(file.name))
    try:
        data = read_bytes(file)
    except BadFileError as error:
        raise UnreachableError(f"is in {error}") from None
    if data.startswith(LFS_POINTER):
        raise UnreachableError(f"is in {quoted(file.name)}, a Git LFS pointer. Run `git lfs pull`.")
    return data


def _embedded(uri: str) -> bytes:
    kind, _, payload = uri.partition(",")
    data = unquote_to_bytes(payload)
    try:
        return base64.b64decode(data + b"==") if kind.lower().endswith(";base64") else data
    except ValueError:
        raise UnreachableError("is embedded, but is not valid base64. Export the model again.") from None


class Finder:
    """Finds files below a folder, whatever the case of their names. It lists each folder once."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._listings: dict[Path, dict[str, list[str]]] = {}

    def find(self, name: str) -> Path | None:
        place = self._folder
        for part in name.split("/"):
            alike = [part] if part in (".", "..") else self._listing(place).get(_folded(part))
            if not alike:
                return None
            place /= part if part in alike else min(alike)
        return place if os.path.isfile(place) else None  # noqa: PTH113 (it never raises)

    def _listing(self, folder: Path) -> dict[str, list[str]]:
        if folder not in self._listings:
            listing = self._listings.setdefault(folder, {})
            with contextlib.suppress(OSError):
                for each in folder.iterdir():
                    listing.setdefault(_folded(each.name), []).append(each.name)
        return self._listings[folder]


def _folded(name: str) -> str:
    # macOS stores an accent apart from its letter, and so do archives made there.
    return unicodedata.normalize("NFC", name).casefold()
