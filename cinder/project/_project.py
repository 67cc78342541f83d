"""A project on disk: a folder with project.toml, bindings.txt and assets."""

import contextlib
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from cinder._errors import BadFileError, BadValueError, printable, quoted, suggest
from cinder._files import ASSETS, PathLike, as_path, file_error, read_text, within_memory, write_atomically
from cinder.input import InputMap
from cinder.models import Model
from cinder.project._assets import asset_file, gather_assets
from cinder.project._checks import validated
from cinder.project._document import Document
from cinder.project._player_model import ModelSource
from cinder.project._reading import BINDINGS_FILE, VERSION, VERSION_KEY, parse
from cinder.project._toml import dumps, table_of

PROJECT_FILE = "project.toml"
_EXAMPLES = ASSETS / "examples"


class Project(Struct, frozen=True):
    """A document, and the folder that its assets' paths are relative to."""

    folder: Path
    document: Document

    @property
    def built_in(self) -> bool:
        """Whether the project is one of Cinder's own examples, which are never written to."""
        return self.folder.resolve().is_relative_to(ASSETS.resolve())

    def path_of(self, asset: str) -> Path:
        """Returns the file that an asset's path in the document leads to."""
        return asset_file(self.folder, asset)

    def load_player(self) -> Model:
        """Loads the player's model as it plays: stood up, with its added, borrowed and edited clips."""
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


def load_project(path: PathLike | None = None) -> Project:
    """Reads a project from its folder or its project.toml. With no path, reads the built-in playground."""
    if path is None:
        return load_example("playground")
    given = as_path(path)
    file = given if given.is_file() or given.suffix == ".toml" else given / PROJECT_FILE
    if not file.exists():
        cure = f"Check the path, or make one with `cinder new {printable(file.parent)}`."
        raise file_error(file.parent, f"there is no {printable(file.name)} here. {cure}")
    try:
        with within_memory(file):
            document = parse(read_text(file))
    except BadValueError as error:
        raise file_error(file, error) from None
    bindings = InputMap.load(file.parent / BINDINGS_FILE)
    return Project(file.parent.absolute(), replace(document, bindings=bindings))


def save_project(project: Project, folder: PathLike | None = None) -> Project:
    """Writes a project and its assets to its own folder or another, and returns it as saved there."""
    target = Project(
        project.folder if folder is None else as_path(folder).absolute(), validated(project.document)
    )
    if target.built_in:
        raise file_error(target.folder, "the built-in examples are never written to. Choose another folder.")
    target = replace(target, document=gather_assets(target.document, project.folder, target.folder))
    write_document(target.document, target.folder)
    return target


def write_document(document: Document, folder: Path) -> None:
    """Writes project.toml and bindings.txt, and copies no assets."""
    table = table_of(document)
    del table["bindings"]
    if not document.limits:
        del table["limits"]  # so that a [[limits]] table can be added by hand
    # An empty list would read as if the player had no clips at all, and bar a table that is added by hand.
    table["player"] = {key: value for key, value in table["player"].items() if value != []}
    # The larger file is written first, so that a full disk leaves both as they were.
    write_atomically(folder / PROJECT_FILE, dumps({VERSION_KEY: VERSION, **table}).encode())
    with contextlib.suppress(BadFileError):
        if InputMap.load(folder / BINDINGS_FILE) == document.bindings:
            return  # leaving the file alone keeps its comments
    document.bindings.save(folder / BINDINGS_FILE)
