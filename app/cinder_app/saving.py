"""Saving a project where there was none."""

from pathlib import Path

from cinder import BadFileError, printable
from cinder.project import Project, save_project
from cinder.takes import copy_takes


def save_to_new_folder(project: Project, folder: Path) -> Project:
    """The folder may hold other things, such as a game's own code, but never a project to be overwritten."""
    if folder.exists() and not folder.is_dir():
        raise BadFileError(f"{printable(folder)}: this is a file. Name a folder, new or existing.")
    for name in ("project.toml", "bindings.txt"):
        if (folder / name).exists():
            raise BadFileError(f"{printable(folder)}: it already has a {name}. Choose another folder.")
    saved = save_project(project, folder)
    copy_takes(project, saved)
    return saved
