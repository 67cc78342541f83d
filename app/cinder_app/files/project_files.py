"""Keeps the open project in step with the disk: saving, autosaving and reloading."""

from functools import partial
from pathlib import Path

from cinder import LeakReport
from cinder.takes import take_files
from cinder_app.console import say
from cinder_app.editor import Editor
from cinder_app.files.autosave import Autosave, Orphan
from cinder_app.files.clash_dialog import ClashDialog
from cinder_app.files.exports import Exports
from cinder_app.files.outside_edits import OutsideEdits
from cinder_app.files.preferences import Preferences
from cinder_app.files.project_folder import name_of, path_to_open
from cinder_app.files.reloading import Reloader
from cinder_app.files.rules_files import RulesFiles
from cinder_app.files.saving import Saver
from cinder_panels.state.file_watcher import POLL_SECONDS
from cinder_panels.state.menu_command import MenuCommand
from cinder_panels.state.notices import Problem
from cinder_panels.widgets.file_chooser import FileChooser


class ProjectFiles:
    """The saver, autosave and reloader of one open project, and the problems that they have found."""

    def __init__(
        self,
        editor: Editor,
        chooser: FileChooser,
        autosaves: Path | None,
        preferences: Preferences,
    ) -> None:
        def on_saved(folder: Path) -> None:
            self.rules.follow_save()
            self.reloader.poll()
            preferences.note_project(folder)
            self._until_poll = 0.0

        self._editor = editor
        self.autosave = Autosave(autosaves)
        doc, notices = editor.doc, editor.notices
        self.outside = OutsideEdits(doc, notices)
        self.clash_dialog = ClashDialog(self.outside)
        self.saver = Saver(
            doc,
            editor.transport,
            editor.takes,
            editor.sync,
            notices,
            self.outside,
            self.clash_dialog,
            on_saved,
            autosaves.with_name("saving.lock") if autosaves else None,
        )
        self.reloader = Reloader(
            doc, editor.sync, editor.view, editor.soundscape, notices, self.saver, self.outside, chooser
        )
        self.rules = RulesFiles(doc, editor.rules, editor.takes, notices, editor.window)
        self.exports = Exports(doc, notices, chooser, preferences)
        self.problems: list[Problem] = []
        self._has_takes = False
        self._until_poll = 0.0
        self._told: set[str] = set()
        if self.saver.folder:
            preferences.note_project(path_to_open(editor.doc.project))
        else:
            editor.takes.folder = self.autosave.folder / "takes"

    @property
    def title(self) -> str:
        """The window's title, with the project's name and whether it is unsaved."""
        name = f": {name_of(self._editor.doc.project)}" if self.saver.folder else ""
        return f"Cinder{name}" + " (unsaved)" * self._is_unsaved

    @property
    def _is_unsaved(self) -> bool:
        """What `Saver.unsaved` says, without listing a folder in every frame."""
        return self.saver.edited or self._has_takes or self._editor.transport.has_recording

    def update(self, dt: float) -> None:
        """Looks for changed files a few times a second, and autosaves."""
        self._editor.rules.update(dt)
        self.exports.update(dt)
        self._until_poll -= dt
        if self._until_poll <= 0:
            self._until_poll = POLL_SECONDS
            self.reloader.poll()
            self._has_takes = self.saver.has_loose_takes
            self._gather_problems()
        self.autosave.base = self.outside.base
        self.autosave.update(self._editor.doc.project, self._is_unsaved, dt)
        self.autosave.update_recording(self._editor.transport, dt)

    def restore(self, orphan: Orphan) -> None:
        """Brings autosaved work back as one edit, merged with any later changes on disk, and its takes."""
        editor, outside = self._editor, self.outside
        outside.merge_with(orphan.project.document, orphan.base or outside.saved, "Restore unsaved work")
        for name, file in take_files(orphan.folder).items():
            editor.takes.adopt(file, name)
        recording = ""
        if orphan.recording:
            editor.takes.chosen = editor.takes.adopt(orphan.recording)
            recording = f' The recording is now the take "{editor.takes.chosen}".'
        self.autosave.base = outside.base
        if self.autosave.write_now(editor.doc.project):  # so that there is never a moment with no copy
            orphan.discard()
        editor.notices.tell(
            f"Restored your unsaved work.{recording}" + " Ctrl+S saves it." * self.saver.unsaved
        )

    def close(self, *, discarding: bool) -> LeakReport:
        """Closes the project, and returns its leaks.

        Unless `discarding`, unsaved work is kept for next time.
        """
        if not discarding:
            self._editor.takes.try_to_keep_recording()
            self.autosave.update_recording(self._editor.transport, 0, at_once=True)  # in case that failed
        self.autosave.base = self.outside.base
        if self.autosave.close(self._editor.doc.project if self.saver.unsaved and not discarding else None):
            say(f'the unsaved work on "{name_of(self._editor.doc.project)}" will be offered next time.')
        self.exports.close(self.outside.saved)
        return self._editor.close()

    def _gather_problems(self) -> None:
        editor = self._editor
        self.problems = [*self.rules.problems(), *self.reloader.problems(), *self.exports.problems]
        if mistake := editor.sync.stand_ins.mistake:
            panel = editor.sync.stand_ins.panel
            show = MenuCommand("", f"Open the {panel} panel", partial(editor.window.show_panel, panel))
            self.problems.append(Problem(mistake, show))
        show = MenuCommand("", "Open the Fit panel", partial(editor.window.show_panel, "Fit"))
        self.problems += [Problem(text, show) for text in editor.sim.outfit_problems]
        self.problems += editor.clips.problems()
        if self.autosave.problem:
            self.problems.append(Problem(self.autosave.problem))
        lost = [
            *editor.sync.stand_ins.unreadable.values(),
            *editor.soundscape.problems,
            *editor.sim.outfit_problems,
        ]
        for problem in (each for each in lost if each not in self._told):
            sounds = editor.doc.current.sound_paths()
            plays = any(problem in editor.soundscape.warnings_about(each) for each in sounds)
            say(f"warning: {problem}" if plays else f"{problem} The game goes on without it.")
            editor.notices.tell(problem, is_error=True)
        self._told = set(lost)
