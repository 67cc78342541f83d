"""Saving from the window, and the questions that keep unsaved edits from being lost."""

import itertools
import os
import tempfile
from collections.abc import Callable
from pathlib import Path

from imgui_bundle import imgui
from msgspec.structs import replace

from cinder import CinderError, load_project, printable
from cinder.project import Document, Project, save_project
from cinder.takes import copy_takes
from cinder_app.files.project_folder import UNTITLED, name_of, own_files, path_to_open, save_to_new_folder
from cinder_panels import widgets
from cinder_panels.state.document import OpenDocument
from cinder_panels.state.document_sync import DocumentSync
from cinder_panels.state.notices import Notices
from cinder_panels.state.take_list import TakeList
from cinder_panels.state.transport import Transport
from cinder_panels.widgets import theme


class Saver:
    """Saves the open project, and knows where it is saved and whether it has changed since."""

    def __init__(
        self,
        doc: OpenDocument,
        transport: Transport,
        takes: TakeList,
        sync: DocumentSync,
        notices: Notices,
        on_saved: Callable[[Path], None],
    ) -> None:
        self._doc = doc
        self._transport = transport
        self._takes = takes
        self._sync = sync
        self._notices = notices
        self._on_saved = on_saved
        project = doc.project
        self.folder: Path | None = None if project.built_in else project.folder
        self.saved: Document = project.document
        """The document as it was when its files were last read or written."""
        self._compared = (self.saved, self.saved, False)
        self._dialog: Callable[[], None] | None = None
        self._afterwards: Callable[[], None] | None = None
        self._typed_folder = self._problem = ""

    @property
    def edited(self) -> bool:
        """Whether the document differs from the saved one."""
        document, (last_document, last_saved, _) = self._doc.current, self._compared
        if document is not last_document or self.saved is not last_saved:  # comparing is slow in a big scene
            self._compared = (document, self.saved, document != self.saved)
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
        """Saves in the project's folder.

        It asks first if there is none, or if the files were changed elsewhere.
        """
        if self.folder is None:
            self.save_as()
        elif self._was_changed_elsewhere():
            self._dialog, self._problem = self._ask_to_overwrite, ""
        else:
            self._write()

    def save_as(self) -> None:
        """Asks for a new folder, and saves there."""
        names = itertools.chain(["my-game"], (f"my-game-{number}" for number in itertools.count(2)))
        place = self.folder.parent if self.folder else Path()
        self._typed_folder = str(next(place / name for name in names if not os.path.lexists(place / name)))
        self._dialog, self._problem = self._ask_for_folder, ""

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
        imgui.set_next_window_size((widgets.em(28), 0))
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

    def _was_changed_elsewhere(self) -> bool:
        try:
            return load_project(self._doc.project.file).document not in (self.saved, self._doc.current)
        except (CinderError, OSError):
            return all(map(os.path.lexists, own_files(self._doc.project)))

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

    def _ask_to_overwrite(self) -> None:
        imgui.text_wrapped("Something else has changed the project's files. Saving would lose those changes.")
        imgui.spacing()
        if widgets.button("Overwrite them", "overwrite"):
            self._write()
        self._offer_another_place()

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
            self._write(folder)

    def _write(self, new_folder: Path | None = None) -> None:
        project, was_recording = self._doc.project, self._transport.has_recording
        try:
            if new_folder is None:
                saved = save_project(project, self.folder)
                if self._afterwards:  # a plain save lets it go on
                    self._takes.keep_recording()
            else:
                name = project.document.name
                name = printable(new_folder.name)[:100] or name if name == UNTITLED else name
                named = replace(project, document=replace(project.document, name=name))
                saved = save_to_new_folder(named, new_folder, more_takes=self._takes.folder)
                with tempfile.TemporaryDirectory() as scratch:  # copying gives it the assets' new paths
                    self._takes.keep_recording(Path(scratch, "takes"))
                    copy_takes(Project(Path(scratch), project.document), saved)
        except (CinderError, OSError) as error:
            self._problem = str(error)
            self._dialog = self._dialog if new_folder else self._ask_what_now
            self._notices.tell(self._problem, is_error=True)
            return
        self._sync.follow_save(saved)
        self.folder, self.saved = saved.folder, self._doc.current
        kept = was_recording and not self._transport.has_recording
        recording = f', with the recording as the take "{self._takes.chosen}"' * kept
        self._notices.tell(f"Saved to {printable(path_to_open(saved))}{recording}")
        self._on_saved(path_to_open(saved))
        self._finish()

    def _finish(self) -> None:
        action, self._dialog, self._afterwards = self._afterwards, None, None
        if action:
            action()
