"""The files of an export as they are gathered, with notes of what could not be carried."""

from collections.abc import Callable
from pathlib import PurePosixPath

from cinder.export._godot._text import External
from cinder.export._models import glb_of
from cinder.export._names import Names
from cinder.models import Model

# Godot would otherwise rename nodes and clips by their endings, drop tracks that the blending needs, thin
# out the keys, and write the textures as files of their own.
_IMPORT = b"""[remap]

importer="scene"
importer_version=1
type="PackedScene"

[params]

nodes/use_name_suffixes=false
nodes/use_node_type_suffixes=false
meshes/ensure_tangents=false
animation/fps=60
animation/remove_immutable_tracks=false
_subresources={"nodes": {"PATH:AnimationPlayer": {"optimizer/enabled": false}}}
gltf/embedded_image_handling=3
"""


class Files:
    """Paths are relative to the export's one folder. A file's content is made only once it is wanted."""

    def __init__(self) -> None:
        self.makers: dict[str, Callable[[], bytes]] = {}
        self.live: list[str] = []
        """The files that a running game watches."""
        self.notes: list[str] = []
        self._names: dict[str, Names] = {}

    def add(self, type: str, path: str, maker: Callable[[], bytes], *, is_live: bool = False) -> External:
        """If there is already such a file, that one stays."""
        if is_live and path not in self.live:
            self.live.append(path)
        self.makers.setdefault(path, maker)
        return External(type, path)

    def add_model(self, path: str, maker: Callable[[], Model]) -> External:
        self.makers[f"{path}.import"] = lambda: _IMPORT
        return self.add("PackedScene", path, lambda: glb_of(maker()))

    def path_for(self, folder: str, wanted: str, key: object = None) -> str:
        """A path, without a suffix, that is as like the wanted file's name as it can be."""
        names = self._names.setdefault(folder, Names(for_files=True))
        return f"{folder}/{names.of(PurePosixPath(wanted.replace(chr(92), '/')).stem, (wanted, key))}"

    def note(self, line: str) -> None:
        if line not in self.notes:
            self.notes.append(line)
