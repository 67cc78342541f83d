"""A dialog for choosing a file. The desktop's own cannot be counted on: many have none that we can call."""

import os
import string
from collections.abc import Callable
from pathlib import Path

from imgui_bundle import icons_fontawesome_6 as icons
from imgui_bundle import imgui

from cinder import CinderError, printable
from cinder.models import MODEL_SUFFIXES
from cinder_panels import widgets
from cinder_panels.widgets import rows, theme

MODELS = (*MODEL_SUFFIXES, ".cclip")
SOUNDS = (".wav", ".flac", ".ogg", ".mp3")
PROJECTS = ("/project.toml",)


class FileChooser:
    """The modal dialog in which a file is chosen. The window has one, which every panel shares."""

    def __init__(self) -> None:
        self.drop_targets: dict[str, Callable[[Path], None]] = {}
        """What takes a file that is dropped on a widget of the last frame, by the widget's mark."""
        self._title = ""
        self._chosen: Callable[[Path], None] | None = None
        self._opening = self._or_folder = False
        self._folder = Path()
        self._last_folders: dict[tuple[str, ...], Path] = {}
        """The folder in which each kind of file was last looked for."""
        self._entries: list[tuple[bool, str]] = []
        self._endings: tuple[str, ...] = ()
        self._typed = self._problem = ""

    def ask(
        self,
        title: str,
        chosen: Callable[[Path], None],
        endings: tuple[str, ...] = MODELS,
        start: Path | None = None,
        *,
        or_folder: bool = False,
    ) -> None:
        """Opens the dialog, to call `chosen` with the file.

        If that refuses it, the dialog says why and stays.
        """
        self._title, self._chosen, self._opening = widgets.as_label(title), chosen, True
        self._endings, self._or_folder = endings, or_folder
        self._enter(start or self._last_folders.get(endings, Path()))

    def take_dropped_file(self, path: Path, x: float, y: float) -> bool:
        """Gives a dropped file to the open dialog, or to the slot under it. Returns whether there was one."""
        if self._chosen:
            self._pick(path)
            return True
        is_covered = imgui.is_popup_open("", imgui.PopupFlags_.any_popup)
        for name, take in () if is_covered else self.drop_targets.items():
            if widgets.is_within(name, x, y):
                take(path)
                return True
        return False

    def draw(self) -> None:
        """Draws the dialog, if it is open."""
        if self._chosen is None:
            return
        viewport = imgui.get_main_viewport()
        if self._opening:
            imgui.open_popup(self._title)
            self._opening = False
        imgui.set_next_window_pos(viewport.get_center(), pivot=(0.5, 0.5))
        imgui.set_next_window_size(
            (min(widgets.em(36), viewport.size.x), min(widgets.em(28), viewport.size.y))
        )
        if imgui.begin_popup_modal(
            self._title, flags=imgui.WindowFlags_.no_resize | imgui.WindowFlags_.no_move
        )[0]:
            self._draw_contents()
            if self._chosen is None:
                imgui.close_current_popup()
            imgui.end_popup()
        else:  # another dialog, such as the one about unsaved edits, took its place
            self._chosen = None

    def _draw_contents(self) -> None:
        widgets.note(printable(self._folder))
        if self._problem:
            widgets.note(self._problem, theme.RED)
        picked = None
        with widgets.colors(child_bg=theme.WELL):
            imgui.begin_child("entries", (0, -imgui.get_frame_height_with_spacing()))
        for index in rows.visible(len(self._entries)):
            is_file, name = self._entries[index]
            is_choice = is_file or (name != ".." and self._is_a_project(self._folder / name))
            icon = icons.ICON_FA_CUBE if is_choice else icons.ICON_FA_FOLDER
            icon = icons.ICON_FA_VOLUME_HIGH if is_file and name.lower().endswith(SOUNDS) else icon
            clicked = rows.row(f"{icon}  {printable(name)}", f"file {printable(name)}")
            # The second half of a double click on a folder would land on whatever is inside it.
            if clicked and imgui.get_io().mouse_clicked_last_count[0] < 2:
                picked = name
        imgui.end_child()
        if imgui.is_window_appearing():
            imgui.set_keyboard_focus_here()
        imgui.set_next_item_width(-widgets.em(17.5 if self._or_folder else 9))
        flags = imgui.InputTextFlags_.enter_returns_true
        entered, self._typed = imgui.input_text_with_hint("##path", "Or type a path", self._typed, flags)
        widgets.mark("file path")
        imgui.same_line()
        if widgets.button("Open", "file open", on=True, width=widgets.em(4)) or entered:
            picked = os.path.expanduser(self._typed.strip().strip("\"'"))  # noqa: PTH111 (it never raises)
        if self._or_folder:
            imgui.same_line()
            if widgets.button("Use this folder", "file folder", width=widgets.em(8)):
                self._choose(self._folder)
        imgui.same_line()
        if widgets.button("Cancel", "file cancel", width=widgets.em(4)) or imgui.is_key_pressed(
            imgui.Key.escape
        ):
            self._chosen = None
        elif picked:
            self._pick(self._folder / picked)

    def _pick(self, path: Path) -> None:
        if os.path.isdir(path) and not (path.name != ".." and self._is_a_project(path)):  # noqa: PTH112
            self._enter(path)
        else:
            self._choose(path)

    def _choose(self, path: Path) -> None:
        if self._chosen:
            chosen, self._chosen = self._chosen, None
            try:
                chosen(path)
                if self._endings != PROJECTS and path != self._folder:  # it may have been typed or dropped
                    self._last_folders[self._endings] = path.parent
            except CinderError as error:
                self._chosen, self._problem = chosen, str(error)

    def _is_a_project(self, folder: Path) -> bool:
        return self._endings == PROJECTS and os.path.isfile(folder / "project.toml")  # noqa: PTH113 (it never raises)

    def _enter(self, folder: Path) -> None:
        self._typed = self._problem = ""
        try:
            folder = folder.resolve()
            with os.scandir(folder) as entries:
                found = [(not each.is_dir(), each.name) for each in entries if not each.name.startswith(".")]
        except OSError as error:
            self._problem = f"{printable(folder)} cannot be listed ({error.strerror})."
            return
        wanted = (each for each in found if not each[0] or f"/{each[1].lower()}".endswith(self._endings))
        self._folder = self._last_folders[self._endings] = folder
        # Above the top of a drive on Windows are the other drives.
        above = _drives() if folder.drive and folder == folder.parent else [".."]
        self._entries = [
            *((False, name) for name in above),
            *sorted(wanted, key=lambda each: (each[0], each[1].casefold())),
        ]


def _drives() -> list[str]:
    return list(filter(os.path.isdir, (f"{letter}:\\" for letter in string.ascii_uppercase)))
