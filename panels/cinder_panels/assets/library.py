"""The models that the Assets panel knows: those that were opened, and those that the project uses."""

from contextlib import suppress
from functools import partial
from pathlib import Path

from cinder import BadFileError, Simulation, printable
from cinder.fit import is_character
from cinder.models import Model, add_clips, load_model
from cinder.project import set_value
from cinder_panels.assets.opened import OpenedModels
from cinder_panels.fit import clip_files
from cinder_panels.fit.fitter import Fitter
from cinder_panels.state.document import OpenDocument
from cinder_panels.state.file_watcher import POLL_SECONDS
from cinder_panels.state.fitting import Fitting
from cinder_panels.state.jobs import Finish, Jobs, Progress
from cinder_panels.state.notices import Notices
from cinder_panels.state.viewport import ViewportState
from cinder_panels.state.window import WindowRequests
from cinder_panels.widgets.model_preview import ModelPreview


class AssetLibrary:
    """Opens models on another thread, and keeps the preview of the chosen one."""

    def __init__(
        self,
        doc: OpenDocument,
        sim: Simulation,
        view: ViewportState,
        fitting: Fitting,
        notices: Notices,
        window: WindowRequests,
        opened: OpenedModels,
        fitter: Fitter,
    ) -> None:
        self._doc = doc
        self._sim = sim
        self._view = view
        self._fitting = fitting
        self._notices = notices
        self._window = window
        self.opened = opened
        self._fitter = fitter
        self.jobs = Jobs(notices, window)
        self._preview: ModelPreview | None = None
        self._until_poll = 0.0

    def models(self) -> dict[Path | None, Model]:
        """Returns every model that can be shown, by its file. The player's is under None."""
        player, *placed = (drawn.model for drawn in self._view.scene.models)
        models: dict[Path | None, Model] = {None: player}
        models.update((model.path, model) for model in (*placed, *self.opened.models.values()))
        return models

    def preview(self) -> ModelPreview:
        """Returns the preview of the chosen model."""
        models = self.models()
        if self.opened.chosen not in models:
            self.opened.chosen = None
        model, old = models[self.opened.chosen], self._preview
        if old is None or old.model is not model:
            old = self._preview = ModelPreview(model, old)
        return old

    def show(self, preview: ModelPreview) -> None:
        """Adds a preview's model to the opened ones, and chooses it."""
        self.opened.chosen, self._preview = preview.model.path, preview
        self.opened.models[preview.model.path] = preview.model

    def follow_files(self, dt: float) -> None:
        """Reads the chosen model again if it has been exported again since it was opened."""
        self._until_poll -= dt
        if self._until_poll > 0:
            return
        self._until_poll = POLL_SECONDS
        self.opened.poll()
        if self.opened.chosen in self.opened.changed and not self.jobs.queue:
            self.opened.changed.remove(self.opened.chosen)
            self.open(self.opened.chosen)

    def open(self, path: Path, *, play: bool = False) -> None:
        """Queues a job that opens a file and shows it, or with `play` makes a character the player.

        A file of nothing but clips goes to the model that is shown, or with `play` to the player.
        """
        path = path.absolute()

        def work(progress: Progress) -> Finish:
            if path.suffix.lower() == ".cclip":
                return self._with_clips(path, progress)
            model = load_model(path, progress=progress)
            if play and model.rig.clips and not model.parts:
                return lambda: clip_files.add_clips(self._doc, self._fitting, path)
            if play and is_character(model):
                return self._fitter.play_as(path, progress)
            if model.rig.clips and not model.parts and self.opened.chosen not in (None, path):
                with suppress(BadFileError):  # made for another rig, so it is shown on its own bones
                    return self._with_clips(path, progress)
            return self._shown(model, f"Opened {printable(path.name)}", progress)

        self.jobs.add(printable(path.name), work)

    def play_as(self, path: Path) -> None:
        """Queues a job that fits a model and makes it the player."""
        self.jobs.add(printable(path.name), partial(self._fitter.play_as, path))

    def add_clips(self, path: Path) -> None:
        """Queues a job that adds a file's clips to the chosen model."""
        self.jobs.add(printable(path.name), lambda progress: self._with_clips(path.absolute(), progress))

    def _with_clips(self, path: Path, progress: Progress) -> Finish:
        progress(0.5, "Matching its clips to the skeleton")
        if model := self.opened.chosen and self.models().get(self.opened.chosen):
            return self._shown(add_clips(model, path), f"Added the clips of {printable(path.name)}", progress)
        return _for_the_player(self._doc, self._sim, self._notices, path)

    def _shown(self, model: Model, notice: str, progress: Progress) -> Finish:
        progress(1, "Measuring it")
        preview = ModelPreview(model, self._preview)

        def finish() -> None:
            self.show(preview)
            self._window.show_panel("Assets")
            notes = len(model.report)
            self._notices.tell(f"{notice}. Its import report has {notes or 'no'} note{'s' * (notes != 1)}.")

        return finish


def _for_the_player(doc: OpenDocument, sim: Simulation, notices: Notices, path: Path) -> Finish:
    """Loads a file of clips for the player, and returns the edit that adds it to the project."""

    def files() -> tuple[str, ...]:
        return tuple(dict.fromkeys([*doc.current.player.clips, doc.project.asset_of(path)]))

    def finish() -> None:
        notices.tell(f"The player now has the clips of {printable(path.name)}.")
        doc.edit(("player", "clips"), files(), f"Add the clips of {printable(path.name)}")

    sim.preload(set_value(doc.current, ("player", "clips"), files()))
    return finish
