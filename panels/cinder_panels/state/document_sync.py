"""Keeps the running simulation and its sound in step with the document and its files."""

import contextlib
import os
from collections.abc import Collection, Iterable
from concurrent.futures import Future, ThreadPoolExecutor, wait
from pathlib import Path

from msgspec.structs import replace

from cinder import CinderError, Simulation, printable
from cinder.models import load_model
from cinder.project import Document, Project, relinked
from cinder.sim import Edit, Soundscape
from cinder_panels.state.document import OpenDocument
from cinder_panels.state.large_models import large_files, placed_models
from cinder_panels.state.notices import Notices
from cinder_panels.state.stand_in import StandIns
from cinder_panels.state.take_list import TakeList
from cinder_panels.state.transport import Transport

_SECONDS_IF_CACHED = 0.02


class DocumentSync:
    """Hands edits to the simulation, and reloads it when its models change or move."""

    def __init__(
        self,
        doc: OpenDocument,
        stand_ins: StandIns,
        transport: Transport,
        takes: TakeList,
        soundscape: Soundscape,
        notices: Notices,
    ) -> None:
        self.stand_ins = stand_ins
        self._doc, self._transport, self._takes = doc, transport, takes
        self._soundscape, self._notices = soundscape, notices
        self._submitted = doc.current
        self._placed = placed_models(doc.current)
        """The placed models that are ready to be played."""
        self._loader = ThreadPoolExecutor(1, "level")
        self._loading: Future[None] | None = None
        self._changed_files: set[Path] = set()
        self._wants_reload = False
        self._report_mistake()

    @property
    def is_loading(self) -> bool:
        """Whether a large model is being made ready on another thread. Edits wait until it is."""
        return self._loading is not None

    def close(self) -> None:
        """Waits for the model that is being made ready, if there is one."""
        self._loader.shutdown()

    def reload_changed(self, models: Collection[Path]) -> None:
        """Reloads the models, of which these have changed. Large placed ones are read in the background."""
        self._changed_files |= {*large_files(self._doc.project)} & {*models}
        self._wants_reload = True
        self._is_ready()

    def _is_ready(self) -> bool:
        """Starts loading any large model that the document needs, and returns whether none is loading."""
        if self._loading and not self._loading.done():
            return False
        self._loading, doc = None, self._doc
        placed = placed_models(doc.current) if doc.current is not self._submitted else self._placed
        changed, self._changed_files = sorted(self._changed_files), set()
        new, self._placed = placed - self._placed, placed
        if files := changed or (new and large_files(doc.project, new)):
            self._loading = self._loader.submit(_preload, self._transport.sim, doc.current, changed)
            if not wait([self._loading], _SECONDS_IF_CACHED).done:
                self._notices.tell(f"Loading {printable(files[0].name)}… The game plays on meanwhile.")
                return False
            self._loading = None
        if self._wants_reload:
            self._wants_reload = False
            self.reload_models()
        return True

    def submit_edits(self) -> None:
        """Sends the document to the simulation if it has changed. While a take loops, its ghost gets it."""
        doc, transport = self._doc, self._transport
        if (doc.current is self._submitted and not self._loading) or not self._is_ready():
            return
        if doc.current is self._submitted:
            return
        self._submitted = doc.current
        doc.playable = self.stand_ins.playable(doc.project, transport.sim)
        self._report_mistake()
        if transport.loop and transport.plays_another_model:  # the panels work on the running rig
            transport.end_loop()
            self._notices.log.add(
                "The player has another model, so the loop has ended. Ctrl+L begins it again."
            )
        if not transport.loop:
            transport.sim.submit(Edit(doc.playable))
        self._soundscape.apply(doc.project)

    def reload_models(self, folder: Path | None = None) -> None:
        """Reads the models' files again. Given a folder, it finds every asset there from now on."""
        doc, sim = self._doc, self._transport.sim
        self._takes.try_to_keep_recording()
        try:
            self.stand_ins.start(replace(doc.project, folder=folder or doc.folder), sim.reload)
        except CinderError as error:
            self._notices.tell(str(error), is_error=True)
            return
        self._transport.forget_past()
        doc.folder, doc.playable = sim.project.folder, sim.project.document
        self._report_mistake()

    def follow_save(self, saved: Project) -> None:
        """Switches to the saved project's folder, and to any copies of assets that saving made."""
        doc, old = self._doc, self._doc.project
        moves = dict(zip(_asset_paths(old.document), _asset_paths(saved.document), strict=True))

        def moved(asset: str) -> str:
            with contextlib.suppress(CinderError):  # only an undo could miss it
                return moves.get(asset) or saved.asset_of(os.path.normpath(old.path_of(asset)))
            return asset

        doc.file_name = saved.file_name
        if old != saved:
            doc.history.rewrite(lambda each: relinked(each, moved))
            doc.history.commit(saved.document, "Name the project")
        if old.folder != saved.folder:
            self._takes.folder = saved.folder / "takes"
            self.reload_models(saved.folder)
            self._soundscape.apply(doc.project)
            self._soundscape.reload()

    def _report_mistake(self) -> None:
        if mistake := self.stand_ins.mistake:
            self._notices.tell(f"{mistake} Mend it in the {self.stand_ins.panel} panel.", is_error=True)


def _preload(sim: Simulation, document: Document, changed: Iterable[Path]) -> None:
    with contextlib.suppress(CinderError):  # it is met again, and reported, when the document is played
        sim.preload(document, *map(load_model, changed))


def _asset_paths(document: Document) -> list[str]:
    """Returns every asset path in the document, with repeats, in an order that no renaming changes."""
    found: list[str] = []

    def note(asset: str) -> str:
        found.append(asset)
        return asset

    relinked(document, note)
    return found
