"""Keeps the open project in step with the disk: saving, autosaving and reloading."""

import shutil
from collections.abc import Callable
from functools import partial
from pathlib import Path

from cinder import LeakReport
from cinder.project import merge_documents
from cinder_app.console import say
from cinder_app.editor import Editor
from cinder_app.files.autosave import Autosave, Orphan
from cinder_app.files.project_folder import name_of, path_to_open
from cinder_app.files.reloading import Reloader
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
        note_folder: Callable[[Path], None],
    ) -> None:
        def on_saved(folder: Path) -> None:
            self.reloader.forget_disputes()
            self.reloader.poll()
            note_folder(folder)
            self._until_poll = 0.0

        self._editor = editor
        self.autosave = Autosave(autosaves)
        self.saver = Saver(editor.doc, editor.transport, editor.takes, editor.sync, editor.notices, on_saved)
        self.reloader = Reloader(
            editor.doc, editor.sync, editor.view, editor.soundscape, editor.notices, self.saver, chooser
        )
        self.problems: list[Problem] = []
        self._has_takes = False
        self._until_poll = 0.0
        self._told: set[str] = set()
        if self.saver.folder:
            note_folder(path_to_open(editor.doc.project))
        else:
            editor.takes.folder = self.autosave.folder / "takes"

    @property
    def title(self) -> str:
        """The window's title, with the project's name and whether it is unsaved."""
        name = f": {name_of(self._editor.doc.project)}" if self.saver.folder else ""
        return f"Cinder{name}" + " (unsaved)" * (self.saver.edited or self._has_takes)

    def update(self, dt: float) -> None:
        """Looks for changed files a few times a second, and autosaves."""
        self._until_poll -= dt
        if self._until_poll <= 0:
            self._until_poll = POLL_SECONDS
            self.reloader.poll()
            self._has_takes = self.saver.has_loose_takes
            self._gather_problems()
        self.autosave.base = self.saver.saved
        self.autosave.update(self._editor.doc.project, self.saver.edited or self._has_takes, dt)

    def restore(self, orphan: Orphan) -> None:
        """Brings autosaved work back as one edit, merged with any later changes on disk, and its takes."""
        editor = self._editor
        work = orphan.project.document
        both, clashes = merge_documents(orphan.base, work, editor.doc.current) if orphan.base else (work, ())
        editor.doc.edit((), work if clashes else both, "Restore unsaved work")
        for take in orphan.folder.glob("takes/*.take"):
            editor.takes.folder.mkdir(parents=True, exist_ok=True)
            if not (editor.takes.folder / take.name).exists():
                shutil.copyfile(take, editor.takes.folder / take.name)
        if self.autosave.write_now(editor.doc.project):  # so that there is never a moment with no copy
            orphan.discard()
        clash = " It replaces newer changes on disk; Ctrl+Z takes that back." * bool(clashes)
        editor.notices.tell(f"Restored your unsaved work. Ctrl+S saves it.{clash}")

    def close(self, *, discarding: bool) -> LeakReport:
        """Closes the project, and returns its leaks.

        Unless `discarding`, unsaved work is kept for next time.
        """
        if not discarding:
            self._editor.takes.try_to_keep_recording()
        self.autosave.base = self.saver.saved
        if self.autosave.close(self._editor.doc.project if self.saver.unsaved and not discarding else None):
            say(f'the unsaved work on "{name_of(self._editor.doc.project)}" will be offered next time.')
        return self._editor.close()

    def _gather_problems(self) -> None:
        editor = self._editor
        self.problems = self.reloader.problems()
        if mistake := editor.sync.stand_ins.mistake:
            panel = editor.sync.stand_ins.panel
            show = MenuCommand("", f"Open the {panel} panel", partial(editor.window.show_panel, panel))
            self.problems.append(Problem(mistake, show))
        show = MenuCommand("", "Open the Fit panel", partial(editor.window.show_panel, "Fit"))
        self.problems += [Problem(text, show) for text in editor.sim.outfit_problems]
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
