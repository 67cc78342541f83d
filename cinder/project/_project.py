"""A project on disk: a folder with project.toml, bindings.txt and assets."""

import re
import tomllib
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from cinder._errors import BadValueError, printable, quoted, suggest
from cinder._files import ASSETS, PathLike, as_path, file_error, read_text, write_atomically
from cinder._schema import from_plain
from cinder.input import InputMap
from cinder.project._assets import asset_file, gather_assets
from cinder.project._document import Document, check_references, validated
from cinder.project._toml import dumps, table_of

PROJECT_FILE = "project.toml"
BINDINGS_FILE = "bindings.txt"
_VERSION_KEY = "cinder_project"
_VERSION = 1
_EXAMPLES = ASSETS / "examples"


class Project(Struct, frozen=True):
    """A document, and the folder that its assets' paths are relative to."""

    folder: Path
    document: Document

    @property
    def built_in(self) -> bool:
        """Whether it is one of Cinder's own examples, which are never written to."""
        return self.folder.resolve().is_relative_to(ASSETS.resolve())

    def path_of(self, asset: str) -> Path:
        return asset_file(self.folder, asset)

    def asset_of(self, path: PathLike) -> str:
        """How the document names a file: from the project's folder, or in full until saving copies it in."""
        file, folder = as_path(path).absolute(), self.folder.absolute()
        name = (file.relative_to(folder) if file.is_relative_to(folder) else file).as_posix()
        if "\\" in name or name.encode(errors="replace").decode() != name:
            raise file_error(file, "a project cannot hold this path, for its odd characters. Rename it.")
        return name


def example_names() -> list[str]:
    return sorted(file.parent.name for file in _EXAMPLES.glob(f"*/{PROJECT_FILE}"))


def load_example(name: str) -> Project:
    if name not in example_names():
        raise BadValueError(f"there is no example {quoted(name)}. {suggest(name, example_names())}")
    return load_project(_EXAMPLES / name)


def load_project(path: PathLike | None = None) -> Project:
    """Reads a project from its folder or its project.toml. With no path, the built-in playground."""
    if path is None:
        return load_example("playground")
    given = as_path(path)
    file = given if given.is_file() or given.suffix == ".toml" else given / PROJECT_FILE
    if not file.exists():
        cure = f"Check the path, or make one with `cinder new {printable(file.parent)}`."
        raise file_error(file.parent, f"there is no {printable(file.name)} here. {cure}")
    try:
        document = _parse(read_text(file))
    except BadValueError as error:
        raise file_error(file, error) from None
    bindings = InputMap.load(file.parent / BINDINGS_FILE)
    return Project(file.parent.absolute(), replace(document, bindings=bindings))


def _parse(text: str) -> Document:
    try:
        table = tomllib.loads(_with_literal_paths(text))
    except (ValueError, RecursionError) as error:
        place = re.search(r"at line (\d+)", str(error))
        line = quoted(text.split("\n")[int(place[1]) - 1][:120]) if place else "it"
        raise BadValueError(f"this is not valid TOML: {printable(error)}. Mend {line}.") from None
    version = table.pop(_VERSION_KEY, None)
    if isinstance(version, bool) or not isinstance(version, int | float) or not version >= 1:
        raise BadValueError(
            f"a Cinder project begins with `{_VERSION_KEY} = {_VERSION}`, just so; add or mend that line."
        )
    if version > _VERSION:
        raise BadValueError(f"this is version {version}, from a newer Cinder. Upgrade Cinder to open it.")
    if "bindings" in table:
        raise BadValueError(f"bindings: these belong in {BINDINGS_FILE}; move them there.")
    document = from_plain(table, Document)
    check_references(document)
    return document


def _with_literal_paths(text: str) -> str:
    r"""A path typed as "assets\new\hero.glb" means separators, though TOML would read escapes."""

    def with_slashes(found: re.Match[str]) -> str:
        return found[1] + re.sub(r"\\\\|\\(?!u[0-9a-fA-F]{4})", "/", found[2])

    text = re.sub(r'(^\s*clips\s*=\s*\[)((?:\s*"[^"\n]*"\s*,?)+)', with_slashes, text, flags=re.MULTILINE)
    return re.sub(
        r'(\b(?:model|path)\s*=\s*")([^"\n]*)(?="\s*(?:[,}#]|$))', with_slashes, text, flags=re.MULTILINE
    )


def save_project(project: Project, folder: PathLike | None = None) -> Project:
    """Writes it to its own folder or another, along with its assets, and returns it as saved there."""
    target = Project(
        project.folder if folder is None else as_path(folder).absolute(), validated(project.document)
    )
    if target.built_in:
        raise file_error(target.folder, "the built-in examples are never written to. Choose another folder.")
    target = replace(target, document=gather_assets(target.document, project.folder, target.folder))
    write_document(target.document, target.folder)
    return target


def write_document(document: Document, folder: Path) -> None:
    table = table_of(document)
    del table["bindings"]
    if not document.player.clips:
        del table["player"]["clips"]  # an empty list would read as if the player had no clips at all
    document.bindings.save(folder / BINDINGS_FILE)
    write_atomically(folder / PROJECT_FILE, dumps({_VERSION_KEY: _VERSION, **table}).encode())
