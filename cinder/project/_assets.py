"""Renames the files that a document names, and copies them into the folder where it is saved."""

import functools
import itertools
import os
from collections.abc import Callable
from pathlib import Path

from cinder._errors import BadFileError, CinderError
from cinder._files import as_path, read_bytes, write_atomically
from cinder.models._internal import companion_files
from cinder.project._asset_paths import with_assets_renamed
from cinder.project._document import Document


def asset_file(folder: Path, asset: str) -> Path:
    """Returns the file that an asset's path means in a project's folder."""
    return folder / asset.replace("\\", "/")


def gather_assets(document: Document, source: Path, target: Path) -> Document:
    """Copies a document's assets from one project folder to another, and returns it naming the copies.

    If the folders are the same, only files that are named by a full path are copied.
    """
    models, moving = set(document.model_paths()), source.resolve() != target.resolve()

    @functools.cache
    def moved(asset: str) -> str:
        is_copied = moving or Path(asset).is_absolute()
        return _copy(asset, source, target, is_model=asset in models) if is_copied else asset

    return relinked(document, moved)


def relinked(document: Document, rename: Callable[[str], str]) -> Document:
    """Returns the document with the path of each model, file of clips and sound put through `rename`."""
    renamed: Document = with_assets_renamed([document], rename)[0]
    return renamed


def _copy(asset: str, source: Path, target: Path, *, is_model: bool) -> str:
    """Copies an asset, and the files that it refers to, and returns its new path."""
    file, named = asset_file(source, asset), asset_file(Path(), asset)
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
    files = {file.name: read_bytes(file), **(_companions(file) if is_model else {})}
    # A model that reaches up to "../textures" needs that many folders above it inside the project.
    climb = max(Path(name).parts.count("..") for name in files)
    if inside and climb <= len(named.parent.parts):
        folders = named.parent.parts
    else:
        folders = ("assets", *(("model",) * (climb + 1) + file.resolve().parent.parts[1:])[-climb - 1 :])
    home, below = Path(*folders[: len(folders) - climb]), Path(*folders[len(folders) - climb :])

    def copies_in(place: Path) -> dict[Path, bytes]:
        return {Path(os.path.normpath(target / place / name)): data for name, data in files.items()}

    # A copy never overwrites a different file of the same name.
    places = itertools.chain([home / below], (home / f"copy{n}" / below for n in itertools.count(2)))
    place = next(
        each
        for each in places
        if all(not copy.exists() or read_bytes(copy) == data for copy, data in copies_in(each).items())
    )
    for copy, data in copies_in(place).items():
        if not copy.exists():
            write_atomically(copy, data)
    return (place / file.name).as_posix()


def _earlier_copy(file: Path, target: Path) -> str | None:
    alike = (each.relative_to(target) for each in target.glob("assets/**/*") if each.name == file.name)
    copies = (each for each in alike if file.resolve().parent.name in each.parent.parts)
    newest = max(copies, key=lambda each: (target / each).stat().st_mtime, default=None)
    return newest.as_posix() if newest else None


def _companions(model: Path) -> dict[str, bytes]:
    try:
        files = companion_files(model)
    except BadFileError:
        return {}  # a model that has been damaged since it was opened must not keep the project unsaved
    # A file that is named by a full path goes beside the model, where the importer looks next.
    names = (
        file.relative_to(model.parent) if file.is_relative_to(model.parent) else file.name for file in files
    )
    return {os.path.normpath(name): read_bytes(file) for name, file in zip(names, files, strict=True)}
