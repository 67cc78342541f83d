"""Saving from the window, and the questions that keep unsaved edits from being lost."""

import contextlib
import itertools
import os
from collections.abc import Callable
from functools import partial
from pathlib import Path

import filelock
from imgui_bundle import imgui
from msgspec.structs import replace

from cinder import CinderError, printable
from cinder.project import Project, outside_files, save_project
from cinder_app.files import clash_dialog
from cinder_app.files.outside_edits import OutsideEdits
from cinder_app.files.project_folder import (
    UNTITLED,
    carry_take,
    carry_takes,
    check_new_folder,
    name_of,
    path_to_open,
    saving_to_new_folder,
)
from cinder_panels import widgets
from cinder_panels.state.document import OpenDocument
from cinder_panels.state.document_sync import DocumentSync
from cinder_panels.state.notices import Notices
from cinder_panels.state.take_list import TakeList
from cinder_panels.state.transport import Transport
from cinder_panels.widgets import theme

_WIDTH_EMS = 30
_LONGEST_WAIT = 5.0  # seconds, for another sandbox's save


class Saver:
    """Saves the open project, and knows where it is saved and whether it has changed since."""

    def __init__(
        self,
        doc: OpenDocument,
        transport: Transport,
        takes: TakeList,
        sync: DocumentSync,
        notices: Notices,
        outside: OutsideEdits,
        clashes: clash_dialog.ClashDialog,
        on_saved: Callable[[Path], None],
        lock_file: Path | None,
    ) -> None:
        self._doc = doc
        self._transport = transport
        self._takes = takes
        self._sync = sync
        self._notices = notices
        self._outside, self._clashes = outside, clashes
        self._on_saved, self._lock_file = on_saved, lock_file
        project = doc.project
        self.folder: Path | None = None if project.built_in else project.folder
        self._compared = (outside.saved, outside.saved, False)
        self._dialog: Callable[[], None] | None = None
        self._afterwards: Callable[[], None] | None = None
        self._typed_folder = self._problem = ""
        self._expendable: dict[Path, str] = {}
        """The broken files that the user has agreed to overwrite in this save, with what was wrong."""
        self._to_copy: set[Path] = set()
        """The outside files that the user has agreed to copy in this save."""
        self._to_leave: set[Path] = set()
        """The outside files that the user has chosen not to copy, and is not asked about again."""

    @property
    def is_asking(self) -> bool:
        """Whether the saving dialog is open."""
        return self._dialog is not None

    @property
    def edited(self) -> bool:
        """Whether the document differs from the saved one."""
        document, saved = self._doc.current, self._outside.saved
        if document is not self._compared[0] or saved is not self._compared[1]:  # it is slow in a big scene
            self._compared = (document, saved, document != saved)
        return self._compared[2]

    @property
    def has_loose_takes(self) -> bool:
        """Whether there are takes that have no project folder to live in yet."""
        return self.folder is None and any(self._takes.folder.glob("*.take"))

    @property
    def unsaved(self) -> bool:
        """Whether closing the project would lose edits, takes or a recording."""
        return self.edited or self.has_loose_takes or self._transport.has_recording

    def save(self) -> None:
        """Saves in the project's folder, with whatever has changed there. It asks before losing any."""
        self._expendable, self._to_copy = {}, set()
        if self.folder is None:
            self.save_as()
        else:
            self._go_on(None)

    def save_as(self) -> None:
        """Asks for a new folder, and saves there."""
        names = itertools.chain(["my-game"], (f"my-game-{number}" for number in itertools.count(2)))
        place = self.folder.parent if self.folder else Path()
        self._typed_folder = str(next(place / name for name in names if not os.path.lexists(place / name)))
        self._dialog, self._problem = self._ask_for_folder, ""
        self._to_copy, self._to_leave = set(), set()

    def when_saved_or_discarded(self, action: Callable[[], None]) -> None:
        """Runs `action` now if nothing is unsaved, or else once the user has saved or discarded it."""
        if self.unsaved:
            self._dialog, self._afterwards, self._problem = self._ask_about_edits, action, ""
        else:
            action()

    def draw(self) -> None:
        """Draws the saving dialog, if one is open."""
        if self._dialog is None:
            return
        imgui.open_popup("Save")
        imgui.set_next_window_pos(imgui.get_main_viewport().get_center(), pivot=(0.5, 0.5))
        ems = clash_dialog.WIDTH_EMS if self._dialog == self._ask_about_clashes else _WIDTH_EMS
        imgui.set_next_window_size((min(widgets.em(ems), imgui.get_main_viewport().size.x), 0))
        flags = imgui.WindowFlags_.no_resize | imgui.WindowFlags_.no_move
        if imgui.begin_popup_modal("Save", flags=flags)[0]:
            self._dialog()
            imgui.same_line()
            if widgets.button("Cancel", "cancel") or imgui.is_key_pressed(imgui.Key.escape):
                self._dialog = self._afterwards = None
            if self._problem:
                widgets.note(self._problem, theme.RED)
                widgets.mark("save problem")
            if self._dialog is None:
                imgui.close_current_popup()
            imgui.end_popup()

    def _ask_about_edits(self) -> None:
        kinds = {
            "edits": self.edited,
            "takes": self.has_loose_takes,
            "a recording": self._transport.has_recording,
        }
        what = " and ".join(kind for kind, is_there in kinds.items() if is_there) or "work"
        imgui.text_wrapped(f'"{name_of(self._doc.project)}" has {what} that you have not saved.')
        imgui.spacing()
        if widgets.button("Save", "save", on=True):
            self.save()
        imgui.same_line()
        if widgets.button("Discard", "discard"):
            self._finish()

    def _ask_about_clashes(self) -> None:
        imgui.text_wrapped("These were changed both here and on disk. Click the value to save for each.")
        self._clashes.draw_choices()
        if not self._outside.clashes:
            self._go_on(None)

    def _ask_to_overwrite(self) -> None:
        broken = dict(self._outside.broken)
        names = " and ".join(printable(file.name) for file in broken)
        imgui.text_wrapped(f"Cinder cannot read {names}, so saving would lose whatever was changed there.")
        for why in broken.values():
            widgets.note(why, theme.AMBER)
        widgets.note("If you mend that now, its changes are merged and the save goes on.")
        imgui.spacing()
        if widgets.button("Overwrite", "overwrite") or not broken:
            self._expendable = broken
            self._go_on(None)
        self._offer_another_place()

    def _ask_to_copy(self, files: list[Path], new_folder: Path | None) -> None:
        these, them = ("this file", "it") if len(files) == 1 else (f"these {len(files)} files", "them")
        imgui.text_wrapped(f"The project uses {these} from outside its folder. Copy {them} in?")
        imgui.set_next_window_size_constraints((0, 0), (imgui.FLT_MAX, widgets.em(12)))
        if imgui.begin_child("outside", child_flags=imgui.ChildFlags_.auto_resize_y):
            for file in files:
                widgets.note(printable(file), theme.AMBER)
                widgets.mark(f"outside {file}")
        imgui.end_child()
        widgets.note(
            "A copy goes to everyone you share the project with. Without one, it needs the file where it is."
        )
        imgui.spacing()
        if widgets.button("Copy and save", "copy outside", on=True):
            self._to_copy, self._to_leave = set(files), set()
            self._go_on(new_folder)
        imgui.same_line()
        if widgets.button("Save without copying", "leave outside"):
            self._to_leave = set(files)
            self._go_on(new_folder)

    def _ask_what_now(self) -> None:
        imgui.text_wrapped("The project was not saved. Your edits are still here, and its files are whole.")
        imgui.spacing()
        if widgets.button("Try again", "save", on=True):
            self.save()
        self._offer_another_place()

    def _offer_another_place(self) -> None:
        imgui.same_line()
        if widgets.button("Save elsewhere…", "save elsewhere"):
            self.save_as()

    def _ask_for_folder(self) -> None:
        imgui.text_wrapped("Save the project, with copies of its models, sounds and takes, in this folder:")
        imgui.set_next_item_width(-1)
        if not imgui.is_any_item_active() and not imgui.is_any_item_hovered():
            imgui.set_keyboard_focus_here()
        flags = imgui.InputTextFlags_.auto_select_all
        self._typed_folder = imgui.input_text("##folder", self._typed_folder, flags)[1]
        widgets.mark("folder")
        typed = self._typed_folder.strip().strip("\"'")
        folder = Path(os.path.abspath(os.path.expanduser(typed)))  # noqa: PTH100, PTH111 (these never raise)
        widgets.note(printable(folder))
        entered = any(map(imgui.is_key_pressed, (imgui.Key.enter, imgui.Key.keypad_enter)))
        if (widgets.button("Save", "save", on=True) or entered) and typed:
            self._go_on(folder)

    def _go_on(self, new_folder: Path | None) -> None:
        """Sandboxes take turns, or one could save between another's reading of the files and its writing."""
        with contextlib.ExitStack() as turn:
            if self._lock_file:
                with contextlib.suppress(OSError):  # a lock that cannot be had must not stop a save
                    turn.enter_context(filelock.FileLock(self._lock_file, timeout=_LONGEST_WAIT))
            self._ask_or_save(new_folder)

    def _ask_or_save(self, new_folder: Path | None) -> None:
        """Asks the next question that saving raises, or saves. Each answer starts it from the files again."""
        outside, self._problem, remarks = self._outside, "", ""
        self._dialog = self._ask_for_folder if new_folder else self._ask_what_now  # after any failure
        try:
            if new_folder:
                check_new_folder(new_folder)
            else:
                remarks = ", with the changes that were made on disk" * outside.read_files()
                remarks += "".join(f". {printable(each.name)} was missing" for each in outside.missing)
                if outside.clashes:
                    self._dialog = self._ask_about_clashes
                    return
                if not outside.broken.items() <= self._expendable.items():
                    self._dialog = self._ask_to_overwrite
                    return
            files = outside_files(self._doc.project, new_folder)
            copies = self._to_copy.issuperset(files)
            if not (copies or self._to_leave.issuperset(files)):
                self._dialog = partial(self._ask_to_copy, files, new_folder)
                return
            was_recording = self._transport.has_recording
            saved = self._write_elsewhere(new_folder, copies) if new_folder else self._write(copies)
        except (CinderError, OSError) as error:
            self._problem = str(error)
            self._notices.tell(self._problem, is_error=True)
            return
        self._sync.follow_save(saved)
        self.folder = saved.folder
        outside.mark_saved()
        if self._transport.has_recording:
            remarks += ". The recording goes on; F9 ends and saves it"
        elif was_recording:
            remarks += f'. The recording is the take "{self._takes.chosen}"'
        self._notices.tell(f"Saved to {printable(path_to_open(saved))}{remarks}")
        self._on_saved(path_to_open(saved))
        self._finish()

    def _write(self, copy_outside: bool) -> Project:
        saved = save_project(self._doc.project, copy_outside=copy_outside)
        if self._afterwards:  # a plain save lets it go on
            self._takes.keep_recording()
        return saved

    def _write_elsewhere(self, folder: Path, copy_outside: bool) -> Project:
        project, recording, kept = self._doc.project, self._takes.recording(), ""
        if project.document.name == UNTITLED:
            name = printable(folder.name)[:100] or UNTITLED
            project = replace(project, document=replace(project.document, name=name))
        with saving_to_new_folder(project, folder, copy_outside=copy_outside) as saved:
            for source in dict.fromkeys((self._takes.folder.parent, project.folder)):
                carry_takes(replace(project, folder=source), saved)
            if recording:
                kept = carry_take(recording, None, project, saved)
        if kept:
            self._takes.end_recording(kept)
        return saved

    def _finish(self) -> None:
        action, self._dialog, self._afterwards = self._afterwards, None, None
        if action:
            action()
