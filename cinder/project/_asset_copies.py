"""Copies a document's assets into the folder where it is saved.

A project may be a stranger's, and name any file of the user's. So only what loads is copied.
"""

import functools
import itertools
import logging
import os
from pathlib import Path

from cinder._errors import CinderError, printable
from cinder._files import ASSETS, as_path, read_bytes
from cinder._writing import write_file
from cinder.audio import load_sound
from cinder.models._internal import proven_companions
from cinder.project._assets import asset_file, relinked
from cinder.project._document import Document

_log = logging.getLogger("cinder")


class AssetCopies:
    """The plan for copying a document's assets from one project folder to another.

    If the folders are the same, only files that are named by a full path are copied.
    """

    def __init__(self, document: Document, source: Path, target: Path, *, copy_outside: bool = True) -> None:
        self._source, self._target, self._copy_outside = source, target, copy_outside
        self._originals: dict[Path, Path] = {}  # by the path of its copy
        self._refusals: list[str] = []
        models, moving = set(document.model_paths()), source.resolve() != target.resolve()
        moves = {
            asset: self._plan(asset, is_model=asset in models)
            for asset in dict.fromkeys((*document.model_paths(), *document.sound_paths()))
            if moving or Path(asset).is_absolute()
        }
        is_renamed = any(old != new for old, new in moves.items())
        self.document = relinked(document, lambda each: moves.get(each, each)) if is_renamed else document
        """The document, naming the copies."""

    @functools.cached_property
    def outside(self) -> list[Path]:
        """The files to be copied that are neither in the source folder nor Cinder's own."""
        files = dict.fromkeys(file.resolve() for file in self._originals.values())
        return list(filter(self._is_outside, files))

    def write(self) -> None:
        for refusal in self._refusals:
            _log.warning(refusal)
        for file in self.outside:
            _log.info(f"copying {printable(file)} into the project, from outside its folder.")
        for copy, original in self._originals.items():
            write_file(copy, read_bytes(original), overwrite=False)

    def _plan(self, asset: str, *, is_model: bool) -> str:
        """Plans the copies of an asset and of the files that it refers to, and returns its new path."""
        file, named, target = asset_file(self._source, asset), asset_file(Path(), asset), self._target
        try:
            as_path(file)
        except CinderError:
            return asset  # playing the project reports the bad path; the rest must still be saved
        if named.is_absolute() and file.resolve().is_relative_to(target.resolve()):
            return file.resolve().relative_to(target.resolve()).as_posix()
        inside = not named.is_absolute() and ".." not in named.parts
        if not file.is_file():
            # If no earlier save copied it, the setting is kept, so that the file can be put back.
            return asset if inside else _earlier_copy(file, target) or asset
        try:
            files = self._model_files(file) if is_model else _sound_files(file)
        except CinderError as error:
            self._refusals.append(f"not copied, as it does not load: {error}")
            return asset
        if not self._copy_outside and any(map(self._is_outside, files.values())):
            return asset if named.is_absolute() else Path(os.path.normpath(file)).as_posix()
        # A model that reaches up to "../textures" needs that many folders above it inside the project.
        climb = max(Path(name).parts.count("..") for name in files)
        if inside and climb <= len(named.parent.parts):
            folders = named.parent.parts
        else:
            folders = ("assets", *(("model",) * (climb + 1) + file.resolve().parent.parts[1:])[-climb - 1 :])
        home, below = Path(*folders[: len(folders) - climb]), Path(*folders[len(folders) - climb :])

        def copies_in(place: Path) -> dict[Path, Path]:
            return {Path(os.path.normpath(target / place / name)): each for name, each in files.items()}

        # A copy never overwrites a different file of the same name.
        places = itertools.chain([home / below], (home / f"copy{n}" / below for n in itertools.count(2)))
        place = next(each for each in places if all(itertools.starmap(self._fits, copies_in(each).items())))
        self._originals |= {copy: each for copy, each in copies_in(place).items() if not copy.exists()}
        return (place / file.name).as_posix()

    def _is_outside(self, file: Path) -> bool:
        return not any(map(file.resolve().is_relative_to, (self._source.resolve(), ASSETS.resolve())))

    def _fits(self, copy: Path, original: Path) -> bool:
        there = self._originals.get(copy, copy)
        return not os.path.lexists(there) or (there.is_file() and read_bytes(there) == read_bytes(original))

    def _model_files(self, model: Path) -> dict[str, Path]:
        """The model and its companions, each by the path of its copy from the folder of the model's."""
        files = {model.name: model}
        for file, is_proven in proven_companions(model, self._source).items():
            if not is_proven:
                self._refusals.append(
                    f"not copied: {printable(model)} names {printable(file.resolve())} as a buffer, and it "
                    "does not look like one. If it is, put it beside the model, and name that."
                )
            elif file.is_relative_to(model.parent):
                files[os.path.normpath(file.relative_to(model.parent))] = file
            else:  # one that is named by a full path goes beside the model, where the importer looks next
                files.setdefault(file.name, file)
        return files


def _sound_files(sound: Path) -> dict[str, Path]:
    load_sound(sound)
    return {sound.name: sound}


def _earlier_copy(file: Path, target: Path) -> str | None:
    alike = (each.relative_to(target) for each in target.glob("assets/**/*") if each.name == file.name)
    copies = (each for each in alike if file.resolve().parent.name in each.parent.parts)
    newest = max(copies, key=lambda each: (target / each).stat().st_mtime, default=None)
    return newest.as_posix() if newest else None
