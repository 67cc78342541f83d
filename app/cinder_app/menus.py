"""The menu bar and the shortcuts, from one list."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING

from imgui_bundle import imgui

from cinder import printable
from cinder.project import example_names
from cinder_panels import widgets
from cinder_panels.toolbar import reset

if TYPE_CHECKING:
    from cinder_app.sandbox import Sandbox


@dataclass
class Item:
    text: str
    action: Callable[[], None]
    shortcut: str = ""
    enabled: bool = True
    checked: bool = False


def _menus(sandbox: "Sandbox") -> dict[str, Callable[[], list[Item]]]:
    editor, saver, layout = sandbox.editor, sandbox.saver, sandbox.layout
    history, view = editor.history, editor.view

    def toggle(flag: str) -> None:
        setattr(view, flag, not getattr(view, flag))

    def toggle_panel(title: str) -> None:
        layout.shown[title] = not layout.shown[title]

    return {
        "File": lambda: [
            Item("Open model…", partial(layout.assets.ask_to_open, editor), "O"),
            Item("Save", saver.save, "S"),
            Item("Save as…", saver.save_as, "Shift+S"),
            Item("Quit", sandbox.ask_to_quit, "Q"),
        ],
        "Edit": lambda: [
            Item(f"Undo {history.undo_label or ''}", editor.undo, "Z", bool(history.undo_label)),
            Item(f"Redo {history.redo_label or ''}", editor.redo, "Shift+Z", bool(history.redo_label)),
        ],
        "Scene": lambda: [
            Item("Pause", partial(toggle, "paused"), "P", checked=view.paused),
            Item("Reset", partial(reset, editor), "R"),
        ],
        "Examples": lambda: [
            Item(name.capitalize(), partial(sandbox.ask_to_open, name)) for name in example_names()
        ],
        "View": lambda: [
            *(
                Item(title, partial(toggle_panel, title), checked=shown)
                for title, shown in layout.shown.items()
            ),
            Item("Hint of the controls", partial(toggle, "show_controls"), checked=view.show_controls),
            Item("Reset the layout", layout.reset),
        ],
    }


def shortcuts(sandbox: "Sandbox") -> dict[str, Callable[[], None]]:
    items = (item for menu in _menus(sandbox).values() for item in menu())
    return {"Y": sandbox.editor.redo, **{item.shortcut: item.action for item in items if item.shortcut}}


def draw_menu_bar(sandbox: "Sandbox") -> None:
    if not imgui.begin_main_menu_bar():
        return
    for title, items in _menus(sandbox).items():
        if not imgui.begin_menu(title):
            widgets.mark(f"menu {title}")
            continue
        for item in items():
            keys = f"Ctrl+{item.shortcut}" if item.shortcut else ""
            # ImGui hides whatever follows ## in a label, and a user's name may be part of this one.
            if imgui.menu_item(printable(item.text).replace("##", "# #"), keys, item.checked, item.enabled)[
                0
            ]:
                item.action()
            widgets.mark(f"menu item {item.text}")
        imgui.end_menu()
    imgui.end_main_menu_bar()
