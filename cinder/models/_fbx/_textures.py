"""Finds and decodes the images of an FBX file."""

import os
import re
from collections.abc import Iterator
from pathlib import Path

from cinder._errors import printable, quoted
from cinder._native import fbx as native
from cinder.models._fbx._file import FbxFile
from cinder.models._images import Pixels, decode_any_image
from cinder.models._uris import Finder, UnreachableError, read_companion

_FOLDERS = ("textures", "texture", "tex", "images", "maps", "materials", "sourceimages")
# Packs often ship a PNG in place of the PSD or TGA that the model was made with.
_SUFFIXES = (".png", ".jpg", ".jpeg", ".tga")
_LONGEST_PATH = 4096
_DEEPEST = 8


class Images:
    """Reads each image once. An image that is missing or damaged becomes a line in the import report."""

    def __init__(self, file: FbxFile) -> None:
        self._file = file
        self._finder = Finder(file.path.parent)
        self._by_path: dict[object, Pixels | None] = {}
        self.files: dict[Path, Pixels] = {}

    def pixels(self, index: int, texture: native.Texture) -> Pixels | None:
        paths = _paths(texture)
        key = (*paths, texture.embedded_size) if paths else index
        if key not in self._by_path:
            name = (paths or [texture.name])[0].rpartition("/")[2]
            try:
                self._by_path[key] = self._read(index, texture, name)
            except UnreachableError as error:
                self._by_path[key] = None
                self._file.report.missing(f"The texture {quoted(name)} {error} The material goes without it.")
        return self._by_path[key]

    def _read(self, index: int, texture: native.Texture, name: str) -> Pixels:
        file = self._file
        if texture.embedded_size:
            return decode_any_image(file.scene.embedded(index).tobytes(), name, file.budget, quoted(name))
        found = self._locate(_paths(texture))
        if found not in self.files:
            data = read_companion(found, file.budget)
            self.files[found] = decode_any_image(data, found.name, file.budget, quoted(name))
        return self.files[found]

    def _locate(self, paths: list[str]) -> Path:
        folder = self._file.path.parent
        for place in dict.fromkeys(self._places(paths)):
            if found := self._finder.find(place):
                if place != paths[0]:
                    text = f"{quoted(paths[0])} is {printable(found.relative_to(folder).as_posix())}"
                    self._file.report.corrected("Files that were not where the model says", text)
                return found
        # Absolute paths come last, so that a copy beside the model wins. Two slashes would be a network
        # share.
        for path in paths:
            local = Path(path).is_absolute() and not path.startswith("//")
            if local and os.path.isfile(path):  # noqa: PTH113 (it never raises)
                return Path(path)
        raise UnreachableError('is missing. Put it beside the model, or in a folder "textures" there.')

    def _places(self, paths: list[str]) -> Iterator[str]:
        """The paths to try, relative to the model, likeliest first.

        Most stated paths are on the artist's disk.
        """
        yield from (path for path in paths if not _is_absolute(path))
        # The longest ending first: two textures may differ only in their folders.
        for path in paths:
            parts = [part for part in path.split("/") if part not in ("", ".", "..")]
            yield from ("/".join(parts[-count:]) for count in range(min(len(parts), _DEEPEST), 1, -1))
        stem = self._file.path.stem
        folders = ["", f"{stem}.fbm/", *(f"{each}/" for each in (*_FOLDERS, stem))]
        folders += ["../", *(f"../{each}/" for each in _FOLDERS)]
        names = [path.rpartition("/")[2] for path in paths]
        names += [name.rpartition(".")[0] + suffix for name in names for suffix in _SUFFIXES if "." in name]
        yield from (folder + name for name in dict.fromkeys(names) for folder in folders)


def _paths(texture: native.Texture) -> list[str]:
    paths = (texture.relative_path, texture.absolute_path)
    return [path.replace("\\", "/") for path in paths if 0 < len(path) <= _LONGEST_PATH]


def _is_absolute(path: str) -> bool:
    return bool(re.match(r"/|[A-Za-z]+:", path))
