"""The models that the Assets panel knows: those that were opened, and those that the project uses."""

from contextlib import suppress
from pathlib import Path

from cinder import BadFileError, printable
from cinder.fit import is_character
from cinder.models import Model, add_clips, load_model
from cinder.project import set_value
from cinder_panels.assets.jobs import Finish, Jobs, Progress
from cinder_panels.assets.preview import Preview
from cinder_panels.fit import clip_files
from cinder_panels.fit.playing import play_as
from cinder_panels.state.editor import Editor
from cinder_panels.state.file_watcher import POLL_SECONDS, Watcher


class Library:
    def __init__(self) -> None:
        self.jobs = Jobs()
        self.chosen: Path | None = None
        """None is the player's model."""
        self._opened: dict[Path, Model] = {}
        self._preview: Preview | None = None
        self._watcher, self._until_poll = Watcher(), 0.0
        self._changed: set[Path] = set()

    def models(self, editor: Editor) -> dict[Path | None, Model]:
        player, *placed = (drawn.model for drawn in editor.scene.models)
        models: dict[Path | None, Model] = {None: player}
        models.update((model.path, model) for model in (*placed, *self._opened.values()))
        return models

    def preview(self, editor: Editor) -> Preview:
        """Of the chosen model."""
        models = self.models(editor)
        if self.chosen not in models:
            self.chosen = None
        model, old = models[self.chosen], self._preview
        if old is None or old.model is not model:
            old = self._preview = Preview(model, old)
        return old

    def show(self, preview: Preview) -> None:
        self.chosen, self._preview = preview.model.path, preview
        self._opened[self.chosen] = preview.model

    def follow_files(self, editor: Editor, dt: float) -> None:
        """A model that was opened, and has been exported again since, is read again when it is looked at."""
        self._until_poll -= dt
        if self._until_poll > 0:
            return
        self._until_poll = POLL_SECONDS
        owners = {file: path for path, model in self._opened.items() for file in (path, *model.files)}
        self._changed.update(owners[file] for file in self._watcher.changed(owners))
        if self.chosen in self._changed and not self.jobs.queue:
            self._changed.remove(self.chosen)
            self.open(editor, self.chosen)

    def open(self, editor: Editor, path: Path, *, play: bool = False) -> None:
        """A model is shown, or with `play` a character is played.

        A file of nothing but clips goes to the model that is shown, or with `play` to the player.
        """
        path = path.absolute()

        def work(progress: Progress) -> Finish:
            if path.suffix.lower() == ".cclip":
                return self._with_clips(editor, path, progress)
            model = load_model(path, progress=progress)
            if play and model.rig.clips and not model.parts:
                return lambda editor: clip_files.add_clips(editor, path)
            if play and is_character(model):
                return play_as(editor, path, progress)
            if model.rig.clips and not model.parts and self.chosen not in (None, path):
                with suppress(BadFileError):  # made for another rig, so it is shown on its own bones
                    return self._with_clips(editor, path, progress)
            return self._shown(model, f"Opened {printable(path.name)}", progress)

        self.jobs.add(printable(path.name), work)

    def add_clips(self, editor: Editor, path: Path) -> None:
        self.jobs.add(
            printable(path.name), lambda progress: self._with_clips(editor, path.absolute(), progress)
        )

    def _with_clips(self, editor: Editor, path: Path, progress: Progress) -> Finish:
        progress(0.5, "Binding its clips")
        if model := self.chosen and self.models(editor).get(self.chosen):
            return self._shown(add_clips(model, path), f"Added the clips of {printable(path.name)}", progress)
        return _for_the_player(editor, path)

    def _shown(self, model: Model, notice: str, progress: Progress) -> Finish:
        progress(1, "Measuring it")
        preview = Preview(model, self._preview)

        def finish(editor: Editor) -> None:
            self.show(preview)
            editor.view.wanted_panel = "Assets"
            notes = len(model.report)
            editor.tell(f"{notice}. Its import report has {notes or 'no'} note{'s' * (notes != 1)}.")

        return finish


def _for_the_player(editor: Editor, path: Path) -> Finish:
    """The player's clips are part of the project."""

    def files(editor: Editor) -> tuple[str, ...]:
        return tuple(dict.fromkeys([*editor.document.player.clips, editor.project.asset_of(path)]))

    def finish(editor: Editor) -> None:
        editor.tell(f"The player now has the clips of {printable(path.name)}.")
        editor.edit(("player", "clips"), files(editor), f"Add the clips of {printable(path.name)}")

    editor.sim.preload(set_value(editor.document, ("player", "clips"), files(editor)))
    return finish
