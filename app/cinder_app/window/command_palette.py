"""The command palette: any command, by a few letters of its name."""

from collections.abc import Sequence

from imgui_bundle import imgui

from cinder import printable
from cinder_panels import widgets
from cinder_panels.state.menu_command import MenuCommand
from cinder_panels.text.keys import local
from cinder_panels.widgets import rows

_ROWS = 12


def full_name(command: MenuCommand) -> str:
    """Returns a command's menus and text, such as "File: Save"."""
    return printable(": ".join(filter(None, (*command.menu.split("/"), command.text.strip()))))


def matching(commands: Sequence[MenuCommand], typed: str) -> list[MenuCommand]:
    """Returns the commands that contain each typed word, or else its letters in order, best first."""
    words = typed.casefold().split()

    def distance(command: MenuCommand) -> int | None:
        name, text = full_name(command).casefold(), command.text.casefold()
        if text.startswith(" ".join(words)):
            return 0
        if all(word in name for word in words):
            return 1 if all(word in text for word in words) else 2
        letters = iter(name)
        return 3 + len(name) if all(letter in letters for letter in "".join(words)) else None

    listed = (each for each in commands if each.enabled and each.text)
    ranked = [(rank, each) for each in listed if (rank := distance(each)) is not None]
    # Typing a panel's name is to see it, so what hides it comes after.
    return [each for _, each in sorted(ranked, key=lambda pair: (pair[1].menu == "View/Panels", pair[0]))]


class CommandPalette:
    """The popup in which a command is found by typing."""

    def __init__(self) -> None:
        self.is_open = False
        self._opening = False
        self._typed, self._row = "", 0

    def open(self) -> None:
        """Opens the popup, with nothing typed."""
        self.is_open = self._opening = True
        self._typed, self._row = "", 0

    def draw(self, commands: Sequence[MenuCommand]) -> MenuCommand | None:
        """Draws the popup, and returns the command that was chosen in this frame, if any."""
        if self._opening:
            imgui.open_popup("commands")
            self._opening = False
        size = imgui.get_main_viewport().size
        imgui.set_next_window_pos((size.x / 2, widgets.em(3)), pivot=(0.5, 0))
        imgui.set_next_window_size((min(widgets.em(34), size.x), 0))
        self.is_open = imgui.begin_popup("commands")
        if not self.is_open:
            return None
        chosen = self._draw_contents(commands)
        if chosen or imgui.is_key_pressed(imgui.Key.escape):
            imgui.close_current_popup()
            self.is_open = False
        imgui.end_popup()
        return chosen

    def _draw_contents(self, commands: Sequence[MenuCommand]) -> MenuCommand | None:
        if not imgui.is_any_item_active() and not imgui.is_mouse_down(imgui.MouseButton_.left):
            imgui.set_keyboard_focus_here()
        imgui.set_next_item_width(-1)
        changed, self._typed = imgui.input_text_with_hint("##typed", "Type a command", self._typed)
        widgets.mark("command palette")
        found = matching(commands, self._typed)
        if not found:
            widgets.note("No command has that name.")
            return None
        step = imgui.is_key_pressed(imgui.Key.down_arrow) - imgui.is_key_pressed(imgui.Key.up_arrow)
        self._row = 0 if changed else (self._row + step) % len(found)
        entered = any(map(imgui.is_key_pressed, (imgui.Key.enter, imgui.Key.keypad_enter)))
        chosen = found[self._row] if entered else None
        line = imgui.get_text_line_height_with_spacing()
        if imgui.begin_child("found", (0, min(len(found), _ROWS) * line)):
            if step or changed:
                imgui.set_scroll_y((self._row - _ROWS // 2) * line)
            for index in rows.visible(len(found)):
                name = full_name(command := found[index])
                if rows.row(name, f"command {name}", on=index == self._row, aside=local(command.shortcut)):
                    chosen = command
        imgui.end_child()
        return chosen
