"""Going from one project to another: New, Open, Recent, Examples, and work that a crash left behind."""

import os
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

from cinder import CinderError, LeakReport, load_project, printable
from cinder.project import Project, example_names, load_example
from cinder_app.files.autosave import Orphan, find_orphans
from cinder_app.files.preferences import Preferences, UserFolders
from cinder_app.files.project_files import Session
from cinder_app.files.project_folder import blank_project, name_of
from cinder_app.window.banners import Banner
from cinder_panels.state.editor import Editor
from cinder_panels.state.menu_command import Command
from cinder_panels.widgets.file_chooser import PROJECTS, Chooser


class Projects:
    def __init__(
        self,
        first: Project,
        make_editor: Callable[[Project], Editor],
        preferences: Preferences,
        folders: UserFolders | None,
    ) -> None:
        self.chooser = Chooser()
        self._make_editor = make_editor
        self._preferences = preferences
        self._autosaves = folders.state / "autosaves" if folders else None
        self._closed = LeakReport(())
        self._wanted: tuple[Callable[[], Project], Orphan | None] | None = None
        self._put_off: set[Path] = set()
        self._begin(make_editor(first))

    def commands(self) -> list[Command]:
        saver, recent = self.session.saver, self._preferences.settings.recent
        return [
            Command("File", "New", partial(self.ask_to_open, blank_project), "Ctrl+N"),
            Command("File", "Open…", self._choose, "Ctrl+O"),
            *(
                Command(
                    "File/Recent", printable(each), partial(self.ask_to_open, partial(load_project, each))
                )
                for each in recent
            ),
            *[Command("File/Recent", "None yet", lambda: None, enabled=False)] * (not recent),
            Command("File", "Save", saver.save, "Ctrl+S"),
            Command("File", "Save as…", saver.save_as, "Ctrl+Shift+S"),
            *(
                Command("Examples", name.capitalize(), partial(self.ask_to_open, partial(load_example, name)))
                for name in example_names()
            ),
        ]

    def ask_to_open(self, load: Callable[[], Project], orphan: Orphan | None = None) -> None:
        self.session.saver.when_saved_or_discarded(partial(setattr, self, "_wanted", (load, orphan)))

    def switch_if_wanted(self) -> bool:
        """Between frames. If the project will not open, the present one stays, edits and all."""
        if self._wanted is None:
            return False
        (load, orphan), self._wanted = self._wanted, None
        old, editor = self.session, self._make_editor(load())
        self._closed += old.close(discarding=True)
        self._begin(editor)
        editor.journal.note(f'Opened "{name_of(editor.project)}".')
        if orphan:
            self._restore(orphan)
        return True

    def banner(self) -> Banner | None:
        """The one question that is most pressing."""
        if self.session.reloader.banner or not self._orphans:
            return self.session.reloader.banner
        orphan = self._orphans[0]
        name, when = name_of(orphan.project), time.localtime(orphan.when)
        return Banner(
            f'Cinder was stopped with unsaved work on "{name}", from {time.strftime("%d %b, %H:%M", when)}.',
            {
                "Restore": partial(self._ask_to_restore, orphan),
                "Discard": partial(self._answered, orphan, orphan.discard),
                "Later": partial(self._answered, orphan, partial(self._put_off.add, orphan.folder)),
            },
        )

    def close(self, *, discarding: bool) -> LeakReport:
        return self._closed + self.session.close(discarding=discarding)

    def _begin(self, editor: Editor) -> None:
        self.session = Session(editor, self.chooser, self._autosaves, self._preferences.note_project)
        orphans, notes = find_orphans(self._autosaves)
        waiting = (each for each in orphans if each.folder not in self._put_off)
        self._orphans = sorted(waiting, key=lambda each: not self._is_open(each.project))
        for note in notes:
            editor.tell(note, is_error=True)

    def _choose(self) -> None:
        def chosen(path: Path) -> None:
            self.ask_to_open(partial(load_project, path))

        folder = self.session.saver.folder
        self.chooser.ask("Open a project", chosen, PROJECTS, folder.parent if folder else None)

    def _is_open(self, project: Project) -> bool:
        return os.path.realpath(project.folder) == os.path.realpath(self.session.editor.project.folder)

    def _ask_to_restore(self, orphan: Orphan) -> None:
        if self._is_open(orphan.project) and not self.session.saver.unsaved:
            self._restore(orphan)
        else:
            self.ask_to_open(partial(_as_last_saved, orphan), orphan)

    def _restore(self, orphan: Orphan) -> None:
        self._answered(orphan, partial(self.session.restore, orphan))

    def _answered(self, orphan: Orphan, action: Callable[[], None]) -> None:
        self._orphans = [each for each in self._orphans if each.folder != orphan.folder]
        action()


def _as_last_saved(orphan: Orphan) -> Project:
    """What the restored work is an edit of, even if its files have gone."""
    try:
        return load_project(orphan.project.folder)
    except (CinderError, OSError):
        return Project(orphan.project.folder, orphan.base or orphan.project.document)
