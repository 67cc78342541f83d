"""Writes an export's files, and keeps a manifest by which the next export knows which the user has edited."""

import hashlib
import itertools
import re
from collections.abc import Collection, Iterable, Mapping
from pathlib import Path, PurePosixPath

import msgspec
from msgspec import Struct

from cinder._errors import printable
from cinder._files import ASSETS, LARGEST_TEXT, PathLike, as_path, file_error, read_bytes
from cinder._writing import write_file

_VERSION = 1
_GODOTS_ID = re.compile(rb'\A(\[gd_[^\n]*) uid="[^"\n]*"')


class ExportReport(Struct, frozen=True, kw_only=True):
    """What an export did to each file, and what it could not carry. Paths are relative to its folder."""

    folder: Path
    written: tuple[str, ...] = ()
    unchanged: tuple[str, ...] = ()
    removed: tuple[str, ...] = ()
    """The files of an earlier export that this one does not need."""
    kept: tuple[str, ...] = ()
    """The files that someone else has edited or made, and that were therefore left as they are."""
    backups: tuple[str, ...] = ()
    """The copies that were made of edited files, before they were overwritten."""
    left_out: tuple[str, ...] = ()
    """A line for each thing in the project that the export does not carry."""


class _Manifest(Struct):
    cinder_export: int = _VERSION
    files: dict[str, str] = {}
    """The SHA-256 of each file as Cinder last wrote it."""
    settings: dict[str, str] = {}
    """A hash of each setting that Cinder has written in the other engine's own file of settings."""


class ExportFolder:
    """A folder that is exported to. Beside its files, it has the manifest."""

    def __init__(self, folder: PathLike, manifest: str) -> None:
        self.path = as_path(folder)
        if self.path.exists() and not self.path.is_dir():
            raise file_error(self.path, "this is a file, and an export needs a folder. Name a folder.")
        if self.path.resolve().is_relative_to(ASSETS.resolve()):
            raise file_error(self.path, "Cinder's own assets are never written to. Choose another folder.")
        self._manifest = self.path / manifest
        self._saved = self._read_manifest()
        self.hashes, self.settings = dict(self._saved.files), dict(self._saved.settings)

    def adopt(self, name: str) -> None:
        """Takes a file as it now is for Cinder's own, because its next version keeps the edits."""
        if found := self._digest_of(name):
            self.hashes[name] = found

    def has_news(self, name: str, data: bytes) -> bool:
        """Whether this differs from what was last written there."""
        return _digest(data) != self.hashes.get(name)

    def write(
        self,
        files: Mapping[str, bytes],
        *,
        inputs: Iterable[Path] = (),
        overwrite: bool = False,
        is_whole: bool = True,
        seeds: Collection[str] = (),
    ) -> ExportReport:
        """Brings those files up to date. If they are the whole export, it removes what is left of older ones.

        `seeds` are files that the other engine takes over, so they are written only where they are missing.
        """
        done: dict[str, list[str]] = {
            key: [] for key in ("written", "unchanged", "removed", "kept", "backups")
        }
        read = list(inputs)
        try:
            for name, data in files.items():
                file, wanted = self.path / name, _digest(data)
                found = self._digest_of(name)
                if found == wanted or (found and name in seeds):
                    done["unchanged"].append(name)
                else:
                    if found and found != self.hashes.get(name):
                        if not overwrite:
                            done["kept"].append(name)
                            continue
                        done["backups"].append(self._back_up(name))
                    write_file(file, data, inputs=read)
                    done["written"].append(name)
                if name not in seeds:
                    self.hashes[name] = wanted
            for name in sorted(self.hashes.keys() - files.keys()) if is_whole else ():
                if outcome := self._retire(name):
                    done[outcome].append(name)
        finally:
            manifest = _Manifest(files=dict(sorted(self.hashes.items())), settings=self.settings)
            if manifest != self._saved:
                write_file(self._manifest, msgspec.json.format(msgspec.json.encode(manifest)) + b"\n")
        return ExportReport(folder=self.path, **{key: tuple(names) for key, names in done.items()})

    def _read_manifest(self) -> _Manifest:
        if not self._manifest.exists():
            return _Manifest()
        cure = (
            "Delete it; the next export then keeps every file that differs, unless it is told to overwrite."
        )
        try:
            manifest = msgspec.json.decode(read_bytes(self._manifest, LARGEST_TEXT), type=_Manifest)
        except (msgspec.DecodeError, UnicodeDecodeError) as error:
            raise file_error(
                self._manifest, f"this manifest is damaged ({printable(error)}). {cure}"
            ) from None
        if manifest.cinder_export != _VERSION:
            raise file_error(self._manifest, "a newer Cinder wrote this export. Upgrade Cinder.")
        for name in manifest.files:
            path = PurePosixPath(name)
            if path.is_absolute() or ".." in path.parts or any(each in name for each in "\\:\0"):
                raise file_error(self._manifest, f"it lists {printable(name)}, outside the export. {cure}")
        return manifest

    def _digest_of(self, name: str) -> str | None:
        file = self.path / name
        return _digest(read_bytes(file)) if file.is_file() else None

    def _back_up(self, name: str) -> str:
        names = (f"{name}.{number}.bak" for number in itertools.count(1))
        backup = next(each for each in names if not (self.path / each).exists())
        write_file(self.path / backup, read_bytes(self.path / name), overwrite=False)
        return backup

    def _retire(self, name: str) -> str | None:
        file, found, written = self.path / name, self._digest_of(name), self.hashes.pop(name)
        if found is None:
            return None
        if found != written or not file.resolve().is_relative_to(self.path.resolve()):
            return "kept"
        file.unlink()
        for suffix in (".import", ".uid"):  # what Godot keeps about a file
            file.with_name(file.name + suffix).unlink(missing_ok=True)
        return "removed"


def _digest(data: bytes) -> str:
    """It is no edit that git has changed a text file's line ends, or that Godot has given it an ID."""
    if b"\0" not in data:
        data = _GODOTS_ID.sub(rb"\1", data.replace(b"\r\n", b"\n"), count=1)
    return hashlib.sha256(data).hexdigest()
