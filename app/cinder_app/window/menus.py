"""The menu bar and the shortcuts, from one list of commands."""

from collections.abc import Callable, Sequence

from imgui_bundle import imgui

from cinder import printable
from cinder_app.window.docking import Layout
from cinder_app.window.guard import Guard
from cinder_app.window.workspaces import WORKSPACES
from cinder_panels import widgets
from cinder_panels.state.menu_command import MenuCommand
from cinder_panels.text.keys import local
from cinder_panels.widgets import theme

_MENUS = ("File", "Edit", "Scene", "Play", "Examples", "View", "Help")


class Menus:
    """Offers commands in the menu bar and by their keys. It asks for them only when one may be wanted."""

    def __init__(self, commands: Callable[[], Sequence[MenuCommand]], guard: Guard) -> None:
        self._commands, self._guard = commands, guard

    def run(self, command: MenuCommand) -> None:
        """Runs a command. If it raises, the user is told and the program goes on."""
        with self._guard.action(command.text):
            command.action()

    def offered(self) -> Sequence[MenuCommand]:
        """Returns every command that is offered now."""
        return self._commands()

    def draw(self, layout: Layout) -> None:
        """Draws the menu bar with its buttons for the workspaces, and any menu that is open."""
        if not imgui.begin_main_menu_bar():
            return
        for title in _MENUS:
            if imgui.begin_menu(title):
                self._draw_menu(title, self._commands())
                imgui.end_menu()
            else:
                widgets.mark(f"menu {title}")
        _draw_workspaces(layout)
        imgui.end_main_menu_bar()

    def _draw_menu(self, path: str, offered: Sequence[MenuCommand]) -> None:
        submenus: set[str] = set()
        for index, command in enumerate(offered):
            if command.menu == path:
                label = f"{widgets.as_label(printable(command.text))}##{index}"
                if imgui.menu_item(label, local(command.shortcut), command.checked, command.enabled)[0]:
                    self.run(command)
                widgets.mark(f"menu item {command.text}")
            elif command.menu.startswith(f"{path}/") and command.menu not in submenus:
                submenus.add(command.menu)
                title = command.menu.removeprefix(f"{path}/")
                if imgui.begin_menu(title):
                    self._draw_menu(command.menu, offered)
                    imgui.end_menu()
                else:
                    widgets.mark(f"menu {title}")


def _draw_workspaces(layout: Layout) -> None:
    width = widgets.em(5.2)
    start = max((imgui.get_window_width() - width * len(WORKSPACES)) / 2, imgui.get_cursor_pos_x())
    for index, each in enumerate(WORKSPACES):
        imgui.set_cursor_pos_x(start + index * width)
        is_present, tip = each is layout.workspace, f"Workspace: {each.purpose.lower()} (Ctrl+{index + 1})"
        with widgets.colors(button=theme.PANEL):
            if widgets.button(each.name, f"workspace {each.name}", on=is_present, width=width - 2, tip=tip):
                layout.switch_to(each.name)
