"""A project's name and own files, the blank project, and saving to a folder that has no project yet."""

import contextlib
from pathlib import Path

from msgspec.structs import replace

from cinder import BadFileError, CinderError, load_project, printable
from cinder.project import Project, relinked, save_project
from cinder.takes import copy_takes

UNTITLED = "Untitled"
OWN_FILES = ("project.toml", "bindings.txt")


def name_of(project: Project) -> str:
    """Returns the name to show for a project: its folder's, since copies of an example share a name."""
    if project.built_in:
        return printable(project.document.name)
    variant = "" if project.file_name in OWN_FILES else f"/{project.file_name}"
    return printable(project.folder.resolve().name + variant)


def own_files(project: Project) -> tuple[Path, Path]:
    """Returns the two files that hold a project's document."""
    return project.file, project.folder / OWN_FILES[1]


def path_to_open(project: Project) -> Path:
    """Returns the shortest path that `load_project` finds this project by."""
    return project.folder if project.file_name in OWN_FILES else project.file


def blank_project() -> Project:
    """Returns an unsaved project with the playground's player and sounds, on bare ground."""
    playground = load_project()
    document = playground.document
    folder = playground.folder.parent  # built in, so never written to, and with no takes
    blank = replace(document, name=UNTITLED, entities=(document.scene["ground"],), limits=())
    full = relinked(blank, lambda asset: playground.path_of(asset).resolve().as_posix())
    return Project(folder, full)


def save_to_new_folder(project: Project, folder: Path, *, more_takes: Path | None = None) -> Project:
    """Saves a project and its takes in a folder, which may hold other files but no project."""
    if folder.exists() and not folder.is_dir():
        raise BadFileError(f"{printable(folder)}: this is a file. Name a folder, new or existing.")
    for name in OWN_FILES:
        if (folder / name).exists():
            raise BadFileError(f"{printable(folder)}: it already has a {name}. Choose another folder.")
    try:
        saved = save_project(project, folder)
        if more_takes and more_takes.parent != project.folder:
            copy_takes(Project(more_takes.parent, project.document), saved)
        copy_takes(project, saved)
    except (CinderError, OSError):
        for name in OWN_FILES:  # or the folder would be refused at the next try
            with contextlib.suppress(OSError):
                (folder / name).unlink()
        raise
    return saved
