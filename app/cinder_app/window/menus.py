"""The menu bar and the shortcuts, from one list of commands."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import TYPE_CHECKING

from imgui_bundle import imgui

from cinder import printable
from cinder_panels import widgets
from cinder_panels.state.menu_command import Command
from cinder_panels.viewport.toolbar import reset

if TYPE_CHECKING:
    from cinder_app.window.sandbox import Sandbox

_MENUS = ("File", "Edit", "Scene", "Play", "Examples", "View", "Help")


def commands(sandbox: "Sandbox") -> list[Command]:
    editor, layout = sandbox.editor, sandbox.layout
    history, view = editor.history, editor.view
    undone, redone = history.undo_label or "", history.redo_label or ""

    def toggle(flag: str) -> None:
        setattr(view, flag, not getattr(view, flag))

    def toggle_panel(title: str) -> None:
        layout.shown[title] = not layout.shown[title]
        view.wanted_panel = title if layout.shown[title] else None

    return [
        *sandbox.projects.commands(),
        Command("Edit", f"Undo {undone}", editor.undo, "Ctrl+Z", bool(undone)),
        Command("Edit", f"Redo {redone}", editor.redo, "Ctrl+Shift+Z", bool(redone)),
        Command("Play", "Pause", partial(toggle, "paused"), "Ctrl+P", checked=view.paused),
        Command("Play", "Reset", partial(reset, editor), "Ctrl+R"),
        Command("View", "Command palette…", sandbox.palette.open, "Ctrl+K"),
        *(
            Command("", f"Show {title}", partial(setattr, view, "wanted_panel", title))
            for title in layout.shown
        ),
        *(
            Command("View/Panels", title, partial(toggle_panel, title), checked=shown)
            for title, shown in layout.shown.items()
        ),
        Command("View", "Hint of the controls", partial(toggle, "show_controls"), checked=view.show_controls),
        Command("View", "Reset the layout", layout.reset),
        *layout.commands(editor),
        Command("File", "Quit", sandbox.ask_to_quit, "Ctrl+Q"),
        Command("Help", "Things to try", sandbox.show_welcome, "F1"),
    ]


def run(sandbox: "Sandbox", command: Command) -> None:
    with sandbox.guard.action(command.text, sandbox.editor):
        command.action()


def shortcuts(sandbox: "Sandbox") -> dict[str, Callable[[], None]]:
    offered = (each for each in commands(sandbox) if each.shortcut and each.enabled)
    others = {"Ctrl+Y": sandbox.editor.redo, "Ctrl+Shift+P": sandbox.palette.open}
    return others | {each.shortcut: partial(run, sandbox, each) for each in offered}


def draw_menu_bar(sandbox: "Sandbox") -> None:
    if not imgui.begin_main_menu_bar():
        return
    for title in _MENUS:
        if imgui.begin_menu(title):
            _draw_menu(sandbox, title, commands(sandbox))
            imgui.end_menu()
        else:
            widgets.mark(f"menu {title}")
    imgui.end_main_menu_bar()


def _draw_menu(sandbox: "Sandbox", path: str, offered: Sequence[Command]) -> None:
    submenus: set[str] = set()
    for index, command in enumerate(offered):
        if command.menu == path:
            label = f"{widgets.as_label(printable(command.text))}##{index}"
            if imgui.menu_item(label, command.shortcut, command.checked, command.enabled)[0]:
                run(sandbox, command)
            widgets.mark(f"menu item {command.text}")
        elif command.menu.startswith(f"{path}/") and command.menu not in submenus:
            submenus.add(command.menu)
            title = command.menu.removeprefix(f"{path}/")
            if imgui.begin_menu(title):
                _draw_menu(sandbox, command.menu, offered)
                imgui.end_menu()
            else:
                widgets.mark(f"menu {title}")
