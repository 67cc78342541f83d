"""A project's takes, which lie in its `takes` folder."""

from pathlib import Path
from typing import Any

from cinder._errors import BadFileError, CinderError
from cinder._files import PathLike, as_path, read_bytes
from cinder._writing import write_file
from cinder.project import Project
from cinder.sim._internal import RulesSource
from cinder.takes._file import encode, load_take, plain_body, sealed
from cinder.takes._take import Take
from cinder.takes._timeline import recorded_again


def take_files(folder: PathLike) -> dict[str, Path]:
    """Returns the take files of the project in that folder, by name and in order."""
    return {file.stem: file for file in sorted((as_path(folder) / "takes").glob("*.take")) if file.is_file()}


def copy_takes(source: Project, saved: Project, *, rules: RulesSource | None = None) -> None:
    """Copies a project's takes to where `save_project` has put it. It overwrites none.

    An example's takes, which are only input, are recorded as they are copied, under `rules` if any are given.
    """
    before, after = ([*each.document.model_paths(), *each.document.sound_paths()] for each in (source, saved))
    moved = dict(zip(before, after, strict=True)) if len(before) == len(after) else {}
    for file in take_files(source.folder).values():
        copy = saved.folder / "takes" / file.name
        if copy.exists():
            continue
        try:
            take = load_take(file)
        except BadFileError:
            # A later release may make sense of it. But a link could lead to any file of the user's.
            if file.resolve().is_relative_to(source.folder.resolve()):
                write_file(copy, read_bytes(file))
            continue
        write_file(
            copy,
            sealed(_renamed(plain_body(take), moved)) if take.document else _recorded(take, saved, rules),
        )


def _recorded(take: Take, project: Project, rules: RulesSource | None) -> bytes:
    """An example's take is only input, so that it cannot go stale. It gets its values and hashes here."""
    try:
        return encode(recorded_again(project, take, rules))
    except CinderError:  # a project that will not run can still be saved
        if rules is not None:
            raise
        return encode(take)


def _renamed(plain: Any, moved: dict[str, str]) -> Any:
    if isinstance(plain, dict):
        return {moved.get(key, key): _renamed(value, moved) for key, value in plain.items()}
    if isinstance(plain, list | tuple):
        return [_renamed(item, moved) for item in plain]
    return moved.get(plain, plain) if isinstance(plain, str) else plain
