"""Renames the files that a document names, and copies them into the folder where it is saved."""

import functools
import itertools
import os
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

from msgspec import Struct
from msgspec.structs import replace

from cinder._errors import BadFileError, CinderError
from cinder._files import as_path, read_bytes, write_atomically
from cinder.models._internal import companion_files
from cinder.project._document import Document
from cinder.project._entity import Entity

T = TypeVar("T", bound=Struct | None)


def asset_file(folder: Path, asset: str) -> Path:
    return folder / asset.replace("\\", "/")


def gather_assets(document: Document, source: Path, target: Path) -> Document:
    """The document as it names the copies. In its own folder, only files named by a full path are copied."""
    models, moving = set(document.model_paths()), source.resolve() != target.resolve()

    @functools.cache
    def moved(asset: str) -> str:
        is_copied = moving or Path(asset).is_absolute()
        return _copy(asset, source, target, is_model=asset in models) if is_copied else asset

    return relinked(document, moved)


def relinked(document: Document, rename: Callable[[str], str]) -> Document:
    """With the path of each model, file of clips and sound put through `rename`."""

    def moved(owner: T, field: str = "path") -> T:
        if owner is None or (path := rename(getattr(owner, field))) == getattr(owner, field):
            return owner
        return replace(owner, **{field: path})

    def moved_entity(entity: Entity) -> Entity:
        model, sound = moved(entity.model), moved(entity.audio_source)
        is_same = model is entity.model and sound is entity.audio_source
        return entity if is_same else replace(entity, model=model, audio_source=sound)

    player, audio = document.player, document.audio
    attachments = tuple(moved(each, "model") if each.model else each for each in player.attachments)
    player = replace(player, attachments=attachments, borrowed=moved(player.borrowed))
    materials = tuple(replace(each, variants=tuple(map(moved, each.variants))) for each in audio.materials)
    new = replace(
        document,
        player=replace(moved(player, "model"), clips=tuple(map(rename, player.clips))),
        crowd=moved(document.crowd, "model"),
        entities=tuple(map(moved_entity, document.entities)),
        audio=replace(audio, materials=materials, chime=moved(audio.chime)),
    )
    return document if new == document else new


def _copy(asset: str, source: Path, target: Path, *, is_model: bool) -> str:
    """Copies an asset, and the files that it refers to, and returns its new path."""
    file, named = asset_file(source, asset), asset_file(Path(), asset)
    try:
        as_path(file)
    except CinderError:
        return asset  # playing it says what is wrong; the rest must still be saved
    if named.is_absolute() and file.resolve().is_relative_to(target.resolve()):
        return file.resolve().relative_to(target.resolve()).as_posix()
    inside = not named.is_absolute() and ".." not in named.parts
    if not file.is_file():
        # If no earlier save copied it, the setting is kept, so that the file can be put back.
        return asset if inside else _earlier_copy(file, target) or asset
    files = {file.name: read_bytes(file), **(_companions(file) if is_model else {})}
    # A model that reaches up to "../textures" needs as many folders between it and its home.
    climb = max(Path(name).parts.count("..") for name in files)
    if inside and climb <= len(named.parent.parts):
        folders = named.parent.parts
    else:
        folders = ("assets", *(("model",) * (climb + 1) + file.resolve().parent.parts[1:])[-climb - 1 :])
    home, below = Path(*folders[: len(folders) - climb]), Path(*folders[len(folders) - climb :])

    def copies_in(place: Path) -> dict[Path, bytes]:
        return {Path(os.path.normpath(target / place / name)): data for name, data in files.items()}

    # Never over a different file of the same name.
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
    # One that is named by a full path goes beside the model, where the importer looks next.
    names = (
        file.relative_to(model.parent) if file.is_relative_to(model.parent) else file.name for file in files
    )
    return {os.path.normpath(name): read_bytes(file) for name, file in zip(names, files, strict=True)}
