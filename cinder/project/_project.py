"""A project on disk: a folder with project.toml, bindings.txt and assets."""

import itertools
import re
import tomllib
from collections.abc import Callable
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from cinder._errors import BadValueError, printable, quoted, suggest
from cinder._files import ASSETS, PathLike, as_path, file_error, read_bytes, read_text, write_atomically
from cinder._schema import from_plain
from cinder.gltf._container import companion_files
from cinder.input import InputMap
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
        return self.folder / asset.replace("\\", "/")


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
    return re.sub(
        r'(\b(?:model|path)\s*=\s*")([^"\n]*)(?="\s*(?:[,}#]|$))',
        lambda found: found[1] + re.sub(r"\\\\|\\(?!u[0-9a-fA-F]{4})", "/", found[2]),
        text,
        flags=re.MULTILINE,
    )


def save_project(project: Project, folder: PathLike | None = None) -> Project:
    """Writes it to its own folder, or to another along with its assets, and returns it as saved there."""
    target = Project(
        project.folder if folder is None else as_path(folder).absolute(), validated(project.document)
    )
    if target.built_in:
        raise file_error(target.folder, "the built-in examples are never written to. Choose another folder.")
    if target.folder.resolve() != project.folder.resolve():
        target = replace(target, document=_map_assets(target.document, _AssetCopier(project, target).copy))
    write_document(target.document, target.folder)
    return target


def write_document(document: Document, folder: Path) -> None:
    table = table_of(document)
    del table["bindings"]
    document.bindings.save(folder / BINDINGS_FILE)
    write_atomically(folder / PROJECT_FILE, dumps({_VERSION_KEY: _VERSION, **table}).encode())


def asset_paths(document: Document) -> list[str]:
    variants = (variant.path for material in document.audio.materials for variant in material.variants)
    return list(dict.fromkeys([document.player.model, *variants]))


def _map_assets(document: Document, change: Callable[[str], str]) -> Document:
    moved = {path: change(path) for path in asset_paths(document)}
    materials = tuple(
        replace(material, variants=tuple(replace(v, path=moved[v.path]) for v in material.variants))
        for material in document.audio.materials
    )
    player = replace(document.player, model=moved[document.player.model])
    return replace(document, player=player, audio=replace(document.audio, materials=materials))


class _AssetCopier:
    def __init__(self, source: Project, target: Project) -> None:
        self._source = source
        self._target = target

    def copy(self, asset: str) -> str:
        """Copies an asset, and the files that it refers to, and returns its new path."""
        file = self._source.path_of(asset)
        if not file.is_file():
            return asset  # keep the setting, so that the file can be put back
        inside = not Path(asset).is_absolute() and ".." not in Path(asset.replace("\\", "/")).parts
        home = Path(asset.replace("\\", "/")).parent if inside else Path("assets", file.resolve().parent.name)
        companions = companion_files(file) if asset == self._source.document.player.model else []
        files = {name: read_bytes(file.parent / name) for name in [file.name, *companions]}
        # Never over a different file of the same name.
        homes = itertools.chain([home], (home / f"copy{n}" for n in itertools.count(2)))
        home = next(each for each in homes if all(self._is_free(each / n, data) for n, data in files.items()))
        for name, data in files.items():
            write_atomically(self._target.folder / home / name, data)
        return (home / file.name).as_posix()

    def _is_free(self, relative: Path, data: bytes) -> bool:
        file = self._target.folder / relative
        return not file.exists() or read_bytes(file) == data
