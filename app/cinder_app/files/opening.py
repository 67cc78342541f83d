"""Going from one project to another: New, Open, Recent, Examples, and work that a crash left behind."""

import contextlib
import os
import time
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from functools import partial
from pathlib import Path

from msgspec.structs import replace

from cinder import CinderError, LeakReport, load_project, printable
from cinder.project import Project, example_names, load_example, set_value
from cinder_app.editor import Editor, Started
from cinder_app.files.autosave import Orphan, find_orphans
from cinder_app.files.banner import Banner
from cinder_app.files.preferences import Preferences, UserFolders
from cinder_app.files.project_files import ProjectFiles
from cinder_app.files.project_folder import blank_project, name_of
from cinder_panels.state.large_models import large_files
from cinder_panels.state.menu_command import MenuCommand
from cinder_panels.widgets.file_chooser import PROJECTS, FileChooser


def start(project: Project) -> Future[Started]:
    """Starts a project's simulation: at once or, if it has a large level, on another thread."""
    if large_files(project):
        worker = ThreadPoolExecutor(1, "opening")
        started = worker.submit(Started, project)
        worker.shutdown(wait=False)
    else:
        started = Future()
        started.set_result(Started(project))
    return started


class ProjectSwitcher:
    """Holds the open project's editor and files, and replaces them when another project is opened."""

    def __init__(
        self,
        first: Started,
        make_editor: Callable[[Started], Editor],
        chooser: FileChooser,
        preferences: Preferences,
        folders: UserFolders | None,
    ) -> None:
        self._chooser = chooser
        self._make_editor = make_editor
        self._preferences = preferences
        self._autosaves = folders.state / "autosaves" if folders else None
        self._closed = LeakReport(())
        self._wanted: tuple[Callable[[], Project], Orphan | None] | None = None
        self._opening: tuple[Project, Future[Started], Orphan | None] | None = None
        self._put_off: set[Path] = set()
        self._begin(make_editor(first))

    def commands(self) -> list[MenuCommand]:
        """Returns the File menu's commands for projects, and the Examples menu."""
        saver, recent = self.files.saver, self._preferences.settings.recent
        return [
            MenuCommand("File", "New", partial(self.ask_to_open, blank_project), "Ctrl+N"),
            MenuCommand("File", "Open…", self._choose, "Ctrl+O"),
            *(
                MenuCommand(
                    "File/Recent", printable(each), partial(self.ask_to_open, partial(load_project, each))
                )
                for each in recent
            ),
            *[MenuCommand("File/Recent", "None yet", lambda: None, enabled=False)] * (not recent),
            MenuCommand("File", "Save", saver.save, "Ctrl+S"),
            MenuCommand("File", "Save as…", saver.save_as, "Ctrl+Shift+S"),
            *self.files.exports.commands(),
            *(
                MenuCommand(
                    "Examples", name.capitalize(), partial(self.ask_to_open, partial(load_example, name))
                )
                for name in example_names()
            ),
        ]

    def ask_to_open(self, load: Callable[[], Project], orphan: Orphan | None = None) -> None:
        """Has a project opened before the next frame, once unsaved work has been saved or discarded."""
        self.files.saver.when_saved_or_discarded(partial(setattr, self, "_wanted", (load, orphan)))

    @property
    def opening(self) -> Project | None:
        """The project that is being opened on another thread, if there is one."""
        return self._opening[0] if self._opening else None

    def switch_if_wanted(self) -> None:
        """Opens the project that was asked for, if any.

        One with a large level takes several frames. If opening raises, the present one stays, with its edits.
        """
        if self._wanted and not self._opening:
            (load, orphan), self._wanted = self._wanted, None
            project = load()
            self._opening = project, start(project), orphan
        if not self._opening or not self._opening[1].done():
            return
        (_, started, orphan), self._opening = self._opening, None
        old, editor = self.files, self._make_editor(started.result())
        self._closed += old.close(discarding=True)
        self._begin(editor)
        editor.notices.log.add(f'Opened "{name_of(editor.doc.project)}".')
        if orphan:
            self._restore(orphan)

    def banner(self) -> Banner | None:
        """Returns the most pressing question about the project's files, if there is one."""
        if (clashes := self.files.clash_dialog.banner()) or not self._orphans:
            return clashes or self.files.rules.banner()
        orphan = self._orphans[0]
        name, when = name_of(orphan.project), time.strftime("%d %b, %H:%M", time.localtime(orphan.when))
        recording = ", with a recording" * bool(orphan.recording)
        return Banner(
            f'Cinder was stopped with unsaved work on "{name}", from {when}{recording}.',
            {
                "Restore": partial(self._ask_to_restore, orphan),
                "Discard": partial(self._answered, orphan, orphan.discard),
                "Later": partial(self._answered, orphan, partial(self._put_off.add, orphan.folder)),
            },
        )

    def close(self, *, discarding: bool) -> LeakReport:
        """Closes the open project, and returns the leaks of every project that has been open."""
        if self._opening and not self._opening[1].exception():
            self._closed += self._opening[1].result().sim.close()
        return self._closed + self.files.close(discarding=discarding)

    def _begin(self, editor: Editor) -> None:
        self.editor = editor
        self.files = ProjectFiles(editor, self._chooser, self._autosaves, self._preferences)
        orphans, notes = find_orphans(self._autosaves)
        waiting = (each for each in orphans if each.folder not in self._put_off)
        self._orphans = sorted(waiting, key=lambda each: not self._is_open(each.project))
        for note in notes:
            editor.notices.tell(note, is_error=True)

    def _choose(self) -> None:
        def chosen(path: Path) -> None:
            self.ask_to_open(partial(load_project, path))

        folder = self.files.saver.folder
        self._chooser.ask("Open a project", chosen, PROJECTS, folder.parent if folder else None)

    def _is_open(self, project: Project) -> bool:
        return os.path.realpath(project.file) == os.path.realpath(self.editor.doc.project.file)

    def _ask_to_restore(self, orphan: Orphan) -> None:
        if self._is_open(orphan.project) and not self.files.saver.unsaved:
            self._restore(orphan)
        else:
            self.ask_to_open(partial(_as_last_saved, orphan), orphan)

    def _restore(self, orphan: Orphan) -> None:
        self._answered(orphan, partial(self.files.restore, orphan))

    def _answered(self, orphan: Orphan, action: Callable[[], None]) -> None:
        self._orphans = [each for each in self._orphans if each.folder != orphan.folder]
        action()


def _as_last_saved(orphan: Orphan) -> Project:
    """Returns the project that the autosaved work began from, even if its files have gone."""
    try:
        return load_project(orphan.project.file)
    except (CinderError, OSError):
        with contextlib.suppress(CinderError):  # a base from the middle of a merge may not be valid
            if orphan.base:
                return replace(orphan.project, document=set_value(orphan.base, (), orphan.base))
        return orphan.project
