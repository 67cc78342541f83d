"""A project on disk: a folder with project.toml, bindings.txt and assets."""

import contextlib
import functools
from collections.abc import Iterator
from pathlib import Path

from msgspec import Struct
from msgspec.structs import force_setattr, replace

from cinder._errors import BadFileError, BadValueError, located, printable, quoted, suggest
from cinder._file_kinds import kind_of
from cinder._files import ASSETS, LARGEST_TEXT, PathLike, as_path, file_error, read_bytes
from cinder._schema import checked
from cinder._text import Text
from cinder._writing import remove_dead_drafts, require_replaceable, write_file
from cinder.input import InputMap
from cinder.input._internal import bindings_bytes
from cinder.models import Model, model_files
from cinder.project._asset_copies import AssetCopies
from cinder.project._assets import asset_file
from cinder.project._checks import validated
from cinder.project._document import Document
from cinder.project._model_source import ModelSource
from cinder.project._project_file import afresh, bytes_for, read_document
from cinder.project._reading import BINDINGS_FILE

PROJECT_FILE = "project.toml"
_EXAMPLES = ASSETS / "examples"


@functools.lru_cache(16)
def _is_bare(name: str) -> bool:
    return Path(name).name == name


class Project(Struct, frozen=True):
    """A document, the folder that its assets' paths are relative to, and the name of its file there.

    To give a project another document, use `msgspec.structs.replace`, which keeps the file's name.
    """

    folder: Path
    document: Document
    file_name: str = PROJECT_FILE

    def __post_init__(self) -> None:
        if not isinstance(self.folder, Path):
            force_setattr(self, "folder", as_path(self.folder))
        if not isinstance(self.file_name, str) or not _is_bare(self.file_name):
            raise BadValueError(f"file_name: give a name with no folder in it, not {quoted(self.file_name)}.")

    @property
    def file(self) -> Path:
        """The TOML file that the project came from, and is saved to."""
        return self.folder / self.file_name

    @property
    def built_in(self) -> bool:
        """Whether the project is one of Cinder's own examples, which are never written to."""
        return self.folder.resolve().is_relative_to(ASSETS.resolve())

    def path_of(self, asset: PathLike) -> Path:
        """Returns the file that an asset's path in the document leads to."""
        return asset_file(self.folder, asset)

    def files(self) -> Iterator[Path]:
        """Yields every file that the project is read from, with its models' buffers and textures."""
        yield from (self.file, self.folder / BINDINGS_FILE, *map(self.path_of, self.document.sound_paths()))
        for model in map(self.path_of, self.document.model_paths()):
            yield from model_files(model)

    def file_warnings(self) -> list[str]:
        """Returns a message for each of its two text files that, on disk now, reads as Windows-1252."""
        warnings = []
        for file in (self.file, self.folder / BINDINGS_FILE):
            with contextlib.suppress(BadFileError):
                warnings.append(Text(read_bytes(file, LARGEST_TEXT), file).warning)
        return list(filter(None, warnings))

    def load_player(self) -> Model:
        """Loads the player's model as it plays: stood up, with its added, borrowed and edited clips."""
        with located("player"):
            return ModelSource.of(self.document.player).load(self.folder)

    def asset_of(self, path: PathLike) -> str:
        """Returns the path by which the document should name a file.

        It is relative to the project's folder, or for a file outside, absolute until saving copies it in.
        """
        file, folder = as_path(path).absolute(), self.folder.absolute()
        name = (file.relative_to(folder) if file.is_relative_to(folder) else file).as_posix()
        if "\\" in name or name.encode(errors="replace").decode() != name:
            raise file_error(file, "a project cannot hold this path, for its odd characters. Rename it.")
        return name


def example_names() -> list[str]:
    """Returns the names of the built-in examples, in alphabetical order."""
    return sorted(file.parent.name for file in _EXAMPLES.glob(f"*/{PROJECT_FILE}"))


def load_example(name: str) -> Project:
    """Reads one of the built-in examples, by a name from `example_names`."""
    if name not in example_names():
        raise BadValueError(f"there is no example {quoted(name)}. {suggest(name, example_names())}")
    return load_project(_EXAMPLES / name)


def load_project(path: PathLike | None = None, *, bindings: InputMap | None = None) -> Project:
    """Reads a project from its folder or its TOML file. With no path, reads the built-in playground.

    Given `bindings`, the project has those, and its bindings.txt is not read.
    """
    given = _EXAMPLES / "playground" if path is None else as_path(path)
    file = given if given.is_file() or given.suffix == ".toml" else given / PROJECT_FILE
    if not file.exists():
        cure = f"Check the path, or make one with `cinder new {printable(file.parent)}`."
        raise file_error(file.parent, f"there is no {printable(file.name)} here. {cure}")
    document = read_document(file)
    bindings = InputMap.load(file.parent / BINDINGS_FILE) if bindings is None else checked(bindings, InputMap)
    return Project(file.parent.absolute(), replace(document, bindings=bindings), file.name)


def save_project(project: Project, folder: PathLike | None = None, *, copy_outside: bool = True) -> Project:
    """Writes a project and its assets, and returns it as saved.

    It goes to the file that it came from or, given another folder, to project.toml there. The comments
    and the layout of its files are kept. Only assets that load are copied; see `outside_files`.
    Without `copy_outside`, an asset that needs any of those stays put, and is named by a full path.
    """
    target = _target(project, folder)
    if target.built_in:
        raise file_error(target.folder, "the built-in examples are never written to. Choose another folder.")
    copies = AssetCopies(target.document, project.folder, target.folder, copy_outside=copy_outside)
    target = replace(target, document=copies.document)
    files = _files_to_write(target, project)
    copies.write()
    for file, data in files.items():
        write_file(file, data)
    remove_dead_drafts(target.file.resolve())
    return target


def outside_files(project: Project, folder: PathLike | None = None) -> list[Path]:
    """Returns the files from outside a project's folder that `save_project` would copy, given that folder.

    Links are followed, and Cinder's own assets are left out. Show it before saving a stranger's project.
    """
    target = _target(project, folder)
    return AssetCopies(target.document, project.folder, target.folder).outside


def _target(project: Project, folder: PathLike | None) -> Project:
    if not isinstance(project, Project):
        raise BadValueError(f"expected what load_project() returned, not a {type(project).__name__}")
    place = project.folder if folder is None else as_path(folder).absolute()
    is_home = place.resolve() == project.folder.resolve()
    return Project(place, validated(project.document), project.file_name if is_home else PROJECT_FILE)


def write_document(document: Document, folder: Path) -> None:
    """Writes project.toml and bindings.txt, and copies no assets."""
    write_file(folder / PROJECT_FILE, afresh(document).encode())
    document.bindings.save(folder / BINDINGS_FILE)


def _files_to_write(project: Project, source: Project) -> dict[Path, bytes]:
    """Those of a project's two files that differ, as edits of the source's. It raises if one is refused."""
    document = project.document
    # The larger file is first, so that a full disk leaves both as they were.
    files = {
        project.file: bytes_for(document, project.file, source.file),
        project.folder / BINDINGS_FILE: bindings_bytes(document.bindings, source.folder / BINDINGS_FILE),
    }
    changed = {file: data for file, data in files.items() if not _holds(file, data)}
    for file, data in changed.items():
        require_replaceable(file, kind_of(data))
    return changed


def _holds(file: Path, data: bytes) -> bool:
    try:
        return read_bytes(file, LARGEST_TEXT) == data
    except BadFileError:
        return False
