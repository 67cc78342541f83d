"""Saving from the window, and the questions that keep unsaved edits from being lost."""

import os
import tempfile
from collections.abc import Callable
from pathlib import Path

from imgui_bundle import imgui

from cinder import CinderError, printable
from cinder.project import Document, Project, save_project
from cinder_app.saving import save_to_new_folder
from cinder_panels import theme, widgets
from cinder_panels.editor import Editor


class Saver:
    """Where the open project is saved, and whether it has changed since."""

    def __init__(self, editor: Editor) -> None:
        self._editor = editor
        project = editor.project
        self.folder: Path | None = None if project.built_in else project.folder
        if project.built_in:
            editor.takes_folder = Path(tempfile.gettempdir(), f"cinder-{os.urandom(8).hex()}", "takes")
        self._saved: Document = project.document
        self._dialog: Callable[[], None] | None = None
        self._afterwards: Callable[[], None] | None = None
        self._typed_folder = "my-game"
        self._problem = ""

    @property
    def unsaved(self) -> bool:
        return self._editor.document != self._saved

    def save(self) -> None:
        if self.folder is None:
            self.save_as()
        else:
            self._try(lambda: save_project(self._editor.project, self.folder))

    def save_as(self) -> None:
        self._dialog, self._problem = self._ask_for_folder, ""

    def when_saved_or_discarded(self, action: Callable[[], None]) -> None:
        if self.unsaved:
            self._dialog, self._afterwards, self._problem = self._ask_about_edits, action, ""
        else:
            action()

    def draw(self) -> None:
        if self._dialog is None:
            return
        imgui.open_popup("Save")
        imgui.set_next_window_pos(imgui.get_main_viewport().get_center(), pivot=(0.5, 0.5))
        imgui.set_next_window_size((widgets.em(28), 0))
        if imgui.begin_popup_modal("Save", flags=imgui.WindowFlags_.no_resize | imgui.WindowFlags_.no_move)[
            0
        ]:
            self._dialog()
            imgui.same_line()
            if widgets.button("Cancel", "cancel") or imgui.is_key_pressed(imgui.Key.escape):
                self._dialog = self._afterwards = None
            if self._problem:
                widgets.note(self._problem, theme.RED)
            if self._dialog is None:
                imgui.close_current_popup()
            imgui.end_popup()

    def _ask_about_edits(self) -> None:
        imgui.text_wrapped(f'"{printable(self._editor.document.name)}" has edits that are not saved.')
        imgui.spacing()
        if widgets.button("Save", "save", on=True):
            self.save()
        imgui.same_line()
        if widgets.button("Discard them", "discard"):
            self._finish()

    def _ask_for_folder(self) -> None:
        imgui.text_wrapped("Save the project, with copies of its model and sounds, in this folder:")
        imgui.set_next_item_width(-1)
        if not imgui.is_any_item_active() and not imgui.is_any_item_hovered():
            imgui.set_keyboard_focus_here()
        self._typed_folder = imgui.input_text(
            "##folder", self._typed_folder, imgui.InputTextFlags_.auto_select_all
        )[1]
        widgets.mark("folder")
        folder = Path(os.path.expanduser(self._typed_folder.strip())).absolute()  # noqa: PTH111 (it never raises)
        widgets.note(printable(folder))
        if widgets.button("Save", "save", on=True) or imgui.is_key_pressed(imgui.Key.enter):
            self._try(lambda: save_to_new_folder(self._editor.project, folder))

    def _try(self, write: Callable[[], Project]) -> None:
        try:
            self.folder = write().folder
        except (CinderError, OSError) as error:
            self._problem = str(error)
            self._editor.tell(self._problem, is_error=True)
            return
        self._saved = self._editor.document
        self._editor.tell(f"Saved to {printable(self.folder)}")
        self._finish()

    def _finish(self) -> None:
        action, self._dialog, self._afterwards = self._afterwards, None, None
        if action:
            action()
