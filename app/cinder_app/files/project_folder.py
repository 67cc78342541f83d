"""A project's name and own files, the blank project, and saving to a folder that has no project yet."""

import contextlib
import tempfile
from collections.abc import Iterator
from pathlib import Path

from msgspec.structs import replace

from cinder import BadFileError, CinderError, load_project, printable
from cinder.project import Project, relinked, save_project
from cinder.sim import Rules
from cinder.takes import Take, copy_takes, load_take, save_take, take_files
from cinder_panels.state.take_list import free_take_names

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


def check_new_folder(folder: Path) -> None:
    """Raises unless a project can be saved in this folder, which may hold other files but no project."""
    if folder.exists() and not folder.is_dir():
        raise BadFileError(f"{printable(folder)}: this is a file. Name a folder, new or existing.")
    for name in OWN_FILES:
        if (folder / name).exists():
            raise BadFileError(f"{printable(folder)}: it already has a {name}. Choose another folder.")


def save_to_new_folder(project: Project, folder: Path, rules: Rules | None = None) -> Project:
    """Saves a project and its takes in a folder that passes `check_new_folder`."""
    with saving_to_new_folder(project, folder) as saved:
        carry_takes(project, saved, rules)
    return saved


@contextlib.contextmanager
def saving_to_new_folder(project: Project, folder: Path, *, copy_outside: bool = True) -> Iterator[Project]:
    """Saves a project without its takes, and yields it as saved. An error in the block takes that back."""
    check_new_folder(folder)
    theirs = set(take_files(folder).values())
    try:
        yield save_project(project, folder, copy_outside=copy_outside)
    except (CinderError, OSError):
        # Or the next try would find the folder refused, and the takes' names in use.
        for file in {*(folder / name for name in OWN_FILES), *take_files(folder).values()} - theirs:
            with contextlib.suppress(OSError):
                file.unlink()
        raise


def carry_takes(source: Project, saved: Project, rules: Rules | None = None) -> None:
    """Copies a project's takes to where it has been saved. One whose name is in use there gets a number."""
    there = take_files(saved.folder)
    copy_takes(source, saved, rules=rules)
    for name, file in take_files(source.folder).items():
        if name in there:
            carry_take(load_take(file), name, source, saved)


def carry_take(take: Take, wanted: str | None, source: Project, saved: Project) -> str:
    """Saves a take of a project where that has been saved, under a free name, which it returns."""
    name = next(free_take_names(saved.folder / "takes", wanted=wanted))
    with tempfile.TemporaryDirectory() as scratch:  # copying gives it the assets' new paths
        save_take(take, Path(scratch, "takes", f"{name}.take"))
        copy_takes(replace(source, folder=Path(scratch)), saved)
    return name
