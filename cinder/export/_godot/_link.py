"""Sends values to a running Godot game, by rewriting the files that it watches."""

import re

from msgspec.structs import replace

from cinder._files import LARGEST_TEXT, PathLike, as_path, file_error, read_bytes
from cinder.export._folder import ExportFolder, ExportReport
from cinder.export._godot._audio import GodotAudio
from cinder.export._godot._characters import CharacterScenes
from cinder.export._godot._files import Files
from cinder.export._godot._project import MANIFEST
from cinder.export._godot._puppet import Timings
from cinder.export._godot._text import ROOT, External
from cinder.project import Project
from cinder.sim._internal import ModelStore

_REFERENCE = re.compile(rb'^\[ext_resource type="\w+" path="res://([^"]+)"', re.MULTILINE)


class GodotLink:
    """Keeps the values of an earlier `export_godot` up to date. A game that runs from it takes them up.

    Those are the controller's, the moves', the camera's, the graph's and the sounds'. It is far quicker than
    exporting again, and never replaces a file that has been edited. Use it from one thread at a time.
    """

    def __init__(self, folder: PathLike) -> None:
        self.folder = as_path(folder)
        self._models: ModelStore | None = None
        self._timings: Timings = {}

    @property
    def is_exported(self) -> bool:
        """Whether the folder holds an export."""
        return (self.folder / MANIFEST).is_file()

    def send(self, project: Project) -> ExportReport:
        """Writes the files whose values differ. `left_out` names those that need a whole export first."""
        if not self.is_exported:
            raise file_error(self.folder, "there is no Godot export here. Export the project first.")
        self._models = self._models or ModelStore(project.folder)
        self._models.forget_changed(project.folder)
        document, files = project.document, Files()
        characters = CharacterScenes(
            document, self._models, files, GodotAudio(project, files).sounds, self._timings
        )
        characters.player(External("Resource", "bindings.tres"))
        for entity in document.entities:
            if entity.character:
                characters.placed(entity)
        target = ExportFolder(self.folder, MANIFEST)
        ready, stale = {}, []
        for path in files.live:
            name, data = f"{ROOT}/{path}", files.makers[path]()
            if not target.has_news(name, data):
                continue
            needed = [name, *(each.decode() for each in _REFERENCE.findall(data))]
            if all(each in target.hashes for each in needed) and self._fits_tree(path, characters):
                ready[name] = data
            else:
                stale.append(name)
        return replace(target.write(ready, is_whole=False), left_out=tuple(stale))

    def _fits_tree(self, path: str, characters: CharacterScenes) -> bool:
        """A graph with other states or clips than the exported tree would drive nodes that are not there."""
        folder = path.removesuffix("graph.tres")
        if folder not in characters.graphs:
            return True
        tree = self.folder / ROOT / f"{folder}animation_tree.tres"
        return tree.is_file() and characters.graphs[folder].structure.encode() in read_bytes(
            tree, LARGEST_TEXT
        )
