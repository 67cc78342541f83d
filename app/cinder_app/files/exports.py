"""File > Export, and the live link that sends each change of a value to a Godot export."""

import contextlib
import os
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from functools import partial
from pathlib import Path

from msgspec.structs import replace

from cinder import CinderError, printable
from cinder.export import ExportReport, GodotLink, export_bundle, export_godot
from cinder.project import Document
from cinder_app.files.export_text import summary, warnings_of
from cinder_app.files.preferences import Preferences
from cinder_panels.state.document import OpenDocument
from cinder_panels.state.menu_command import MenuCommand
from cinder_panels.state.notices import Notices, Problem
from cinder_panels.widgets.file_chooser import FileChooser

_MENU = "File/Export"
_SEND_EVERY = 0.1  # seconds, during a drag
_GODOT_PROJECTS = ("/project.godot",)
_CURE = "File > Export > Replace edited files takes Cinder's."


class Exports:
    """All the writing is done on one other thread, so that the game never waits for it."""

    def __init__(
        self, doc: OpenDocument, notices: Notices, chooser: FileChooser, preferences: Preferences
    ) -> None:
        self._doc, self._notices, self._chooser, self._preferences = doc, notices, chooser, preferences
        self._worker = ThreadPoolExecutor(1, "exporting")
        self._jobs: list[tuple[Future[ExportReport], Callable[[ExportReport], None]]] = []
        self._link: GodotLink | None = None
        self._godot_folder: Path | None = None
        self._sent = doc.current
        self._wait = 0.0
        self.problems: list[Problem] = []
        """What keeps the live link from sending everything."""
        self._find_link()
        self._send()  # The first is slow, as it loads the models, and should not be left for a drag.

    @property
    def is_busy(self) -> bool:
        """Whether anything is still to be written."""
        return bool(self._jobs) or (self._link is not None and self._doc.current is not self._sent)

    def commands(self) -> list[MenuCommand]:
        """Returns the commands of the File > Export menu."""
        folder = self._godot_folder
        again = partial(self._export_godot, folder or Path())
        return [
            MenuCommand(_MENU, "Export to Godot…", partial(self._ask, "Export to Godot", self._export_godot)),
            MenuCommand(_MENU, "Export to Godot again", again, enabled=bool(folder)),
            MenuCommand(_MENU, "Replace edited files", partial(again, overwrite=True), enabled=bool(folder)),
            MenuCommand(
                _MENU, "Live link to Godot", self._toggle, enabled=bool(folder), checked=bool(self._link)
            ),
            MenuCommand(
                _MENU, "Export a bundle…", partial(self._ask, "Export a bundle", self._export_bundle)
            ),
        ]

    def update(self, dt: float) -> None:
        """Tells of the jobs that are done, and sends the values if they have changed."""
        while self._jobs and self._jobs[0][0].done():
            job, on_done = self._jobs.pop(0)
            try:
                on_done(job.result())
            except (CinderError, OSError) as error:
                self._fail(str(error), is_link=on_done == self._note_sent)
        self._wait -= dt
        if self._doc.current is self._sent or self._jobs or self._wait > 0:
            return
        self._sent, self._wait = self._doc.current, _SEND_EVERY
        if self._godot_folder is None:  # it may have been exported from the command line meanwhile
            self._find_link()
        self._send()

    def close(self, saved: Document) -> None:
        """Leaves the export with the saved values, so that it keeps no edit that the project has not."""
        self._worker.shutdown()
        if self._link and self._sent != saved:
            with contextlib.suppress(CinderError, OSError):
                self._link.send(replace(self._doc.project, document=saved))

    def _send(self) -> None:
        if self._link:
            self._sent = self._doc.current
            self._jobs.append((self._worker.submit(self._link.send, self._doc.project), self._note_sent))

    def _find_link(self) -> None:
        folder = self._preferences.godot_link(self._doc.project.file)
        if folder and (link := GodotLink(folder)).is_exported:
            self._godot_folder, self._link = folder, link
            self._notices.log.add(
                f"Live link: changes of values go to the Godot project in {printable(folder)}."
            )

    def _toggle(self) -> None:
        assert self._godot_folder
        self._link_to(None if self._link else self._godot_folder)
        self._send()

    def _link_to(self, folder: Path | None) -> None:
        self._link, self.problems = GodotLink(folder) if folder else None, []
        if not self._doc.project.built_in:
            self._preferences.set_godot_link(self._doc.project.file, folder)

    def _ask(self, title: str, export: Callable[[Path], None]) -> None:
        def chosen(path: Path) -> None:
            export(path.parent if path.name == "project.godot" else path)

        project = self._doc.project
        start = Path() if project.built_in else project.folder.parent
        self._chooser.ask(
            f"{title}: choose a folder, or type a new one", chosen, _GODOT_PROJECTS, start, or_folder=True
        )

    def _export_godot(self, folder: Path, *, overwrite: bool = False) -> None:
        def on_done(report: ExportReport) -> None:
            self._godot_folder = Path(os.path.realpath(folder))
            self._link_to(self._godot_folder)
            self._tell(report, _CURE, " The live link is on.")
            self._send()

        project = self._doc.project
        self._start(folder, partial(export_godot, project, folder, overwrite=overwrite), on_done)

    def _export_bundle(self, folder: Path) -> None:
        on_done = partial(self._tell, cure="Delete it to get Cinder's.", more="")
        self._start(folder, partial(export_bundle, self._doc.project, folder), on_done)

    def _start(
        self, folder: Path, job: Callable[[], ExportReport], on_done: Callable[[ExportReport], None]
    ) -> None:
        self._notices.tell(f"Exporting to {printable(folder)}…")
        self._jobs.append((self._worker.submit(job), on_done))

    def _tell(self, report: ExportReport, cure: str, more: str) -> None:
        for line in report.left_out:
            self._notices.log.add(f"Not carried: {line}")
        for line in (warnings := warnings_of(report, cure)):
            self._notices.log.add(line, is_error=True)
        in_log = " The Log lists what was not carried" + ", and the edited files" * bool(warnings) + "."
        self._notices.tell(
            summary(report) + more + in_log * bool(report.left_out or warnings), is_error=bool(report.kept)
        )

    def _note_sent(self, report: ExportReport) -> None:
        stale = (
            f"{printable(name)} needs more than new values. Choose File > Export > Export to Godot again."
            for name in report.left_out
        )
        self._set_problems([*warnings_of(report, _CURE), *stale])

    def _fail(self, message: str, *, is_link: bool) -> None:
        if is_link:
            self._set_problems([message])
        else:
            self._notices.tell(message, is_error=True)

    def _set_problems(self, messages: list[str]) -> None:
        known, self.problems = self.problems, [Problem(f"Live link: {each}") for each in messages]
        for problem in self.problems:
            if problem not in known:
                self._notices.tell(problem.text, is_error=True)
