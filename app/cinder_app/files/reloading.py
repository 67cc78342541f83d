"""Follows a project's files as they change on disk, and relinks the assets that have gone."""

import os
from functools import partial
from pathlib import Path

from cinder import printable
from cinder.audio import load_sound
from cinder.project import Document, relinked
from cinder.sim import Soundscape
from cinder_app.files.outside_edits import OutsideEdits
from cinder_app.files.project_folder import own_files
from cinder_app.files.saving import Saver
from cinder_panels.state.document import OpenDocument
from cinder_panels.state.document_sync import DocumentSync
from cinder_panels.state.file_watcher import FileWatcher
from cinder_panels.state.menu_command import MenuCommand
from cinder_panels.state.notices import Notices, Problem
from cinder_panels.state.stand_in import read_model_file
from cinder_panels.state.viewport import ViewportState
from cinder_panels.widgets.file_chooser import MODELS, SOUNDS, FileChooser


class Reloader:
    """Reloads the project, its models and its sounds when their files change."""

    def __init__(
        self,
        doc: OpenDocument,
        sync: DocumentSync,
        view: ViewportState,
        soundscape: Soundscape,
        notices: Notices,
        saver: Saver,
        outside: OutsideEdits,
        chooser: FileChooser,
    ) -> None:
        self._doc = doc
        self._sync = sync
        self._view = view
        self._soundscape = soundscape
        self._notices = notices
        self._saver, self._outside, self._chooser = saver, outside, chooser
        self._watcher = FileWatcher()
        self._listed: Document | None = None
        self._models: dict[str, Path] = {}
        self._sounds: dict[str, Path] = {}
        self._companions: dict[Path, tuple[Path, ...]] = {}
        self.poll()

    def poll(self) -> None:
        """Reloads whatever has changed on disk since the last call."""
        folder = self._saver.folder
        self._list_assets()
        own = set(own_files(self._doc.project)) if folder else set()
        models = {*self._models.values(), *(file for files in self._companions.values() for file in files)}
        sounds = set(self._sounds.values())
        changed = self._watcher.changed(own | models | sounds)
        if changed & own:
            self._outside.read_files()
        self._outside.follow_edits()
        if changed & sounds:
            self._soundscape.reload()
        if found := sorted(file.name for file in changed - own if not self._watcher.is_missing(file)):
            self._notices.tell(
                f"Reloaded {printable(found[0])}" + f" and {len(found) - 1} more" * (len(found) > 1)
            )
        if changed & models:  # last, so that what it has to tell stays on show
            touched = (
                file for file in self._models.values() if changed & {file, *self._companions.get(file, ())}
            )
            self._sync.reload_changed(list(touched))

    def lost_assets(self) -> dict[str, str]:
        """Returns each asset that is missing or cannot be read, with the reason."""
        lost = {asset: why for asset, why in self._sync.stand_ins.unreadable.items() if asset in self._models}
        for asset, file in self._sounds.items():
            if self._watcher.is_missing(file):
                lost[asset] = "there is no such file."
            elif why := self._soundscape.problem_with(asset):
                lost[asset] = why
        return lost

    def problems(self) -> list[Problem]:
        """Returns what is wrong with the project's files, for the Log panel."""
        problems = self._outside.problems()
        for asset, why in self.lost_assets().items():
            outcome = "is silent" if asset in self._sounds else "has a placeholder"
            reason = why.removeprefix(f"{printable(self._doc.project.path_of(asset))}: ")
            relink = MenuCommand("", "Relink…", partial(self.ask_to_relink, asset))
            problems.append(Problem(f"{printable(asset)} {outcome}: {reason}", relink))
        problems += [
            Problem(text) for asset in self._sounds for text in self._soundscape.warnings_about(asset)
        ]
        return problems

    def ask_to_relink(self, asset: str) -> None:
        """Opens a dialog in which the user finds a lost asset."""
        project = self._doc.project
        title = f"Find {printable(project.path_of(asset).name)}"
        kinds = SOUNDS if asset in self._sounds else MODELS
        self._chooser.ask(title, partial(self._relink, asset), kinds, self._saver.folder)

    def _relink(self, asset: str, file: Path) -> None:
        """Points an asset at a file, and looks for other lost ones beside it, since files move together."""
        project = self._doc.project
        (load_sound if asset in self._sounds else read_model_file)(file)
        beside = {each: file.with_name(project.path_of(each).name or "-") for each in self.lost_assets()}
        found = {each: path for each, path in beside.items() if os.path.isfile(path)} | {asset: file}  # noqa: PTH113
        names = {each: project.asset_of(path) for each, path in found.items()}
        label = f"Relink {printable(file.name)}" + f" and {len(found) - 1} more" * (len(found) > 1)
        self._doc.edit((), relinked(project.document, lambda each: names.get(each, each)), label)
        if self._sync.stand_ins.unreadable.keys() & names.values():  # it has been mended where it was
            self._sync.reload_models()
        self._notices.tell(label.replace("Relink", "Relinked", 1))

    def _list_assets(self) -> None:
        project = self._doc.project
        if project.document is not self._listed:
            self._listed = project.document
            self._models = {asset: project.path_of(asset) for asset in project.document.model_paths()}
            self._sounds = {asset: project.path_of(asset) for asset in project.document.sound_paths()}
        # Those of a model that has a placeholder stay listed, since one of them may be what it lacks.
        models = (
            model for drawn in self._view.scene.models for model in (drawn.model, *(drawn.outfit or ()))
        )
        known = self._companions | {model.path: model.files for model in models}
        self._companions = {file: known[file] for file in self._models.values() if file in known}
