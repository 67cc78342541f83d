"""Decides which command a shortcut runs, by the panel that has the focus."""

from collections.abc import Sequence
from dataclasses import replace

from cinder_panels.state.menu_command import MenuCommand

_GAME_PANEL = "Viewport"
_EDIT_MENU = {
    "Ctrl+X": "Cut",
    "Ctrl+C": "Copy",
    "Ctrl+V": "Paste",
    "Ctrl+D": "Duplicate",
    "F2": "Rename",
    "Delete": "Delete",
    "Ctrl+A": "Select all",
}


def command_for(commands: Sequence[MenuCommand], keys: str, panel: str | None) -> MenuCommand | None:
    """Returns the enabled command that keys such as "Ctrl+D" run while a panel has the focus, if any.

    The panel's own command comes before one that works everywhere.
    """
    found = _on_keys(commands, keys)
    own = [each for each in found if panel in each.panels]
    return next((each for each in own or found if each.enabled and (own or not each.panels)), None)


def comes_before_game(command: MenuCommand, keys: str) -> bool:
    """Returns whether a command takes its keys even if the game has bound them.

    A panel's own shortcut does, unless the panel is one of those from which the game is played.
    """
    return keys == command.shortcut and bool(command.panels) and _GAME_PANEL not in command.panels


def is_shortcut(commands: Sequence[MenuCommand], keys: str) -> bool:
    """Returns whether keys are the shortcut of any command, even one that cannot run now."""
    return bool(_on_keys(commands, keys))


def where_keys_work(commands: Sequence[MenuCommand], keys: str, panel: str) -> str | None:
    """Returns advice for someone who pressed another panel's shortcut, or None if nobody did."""
    found = _on_keys(commands, keys)
    others = dict.fromkeys(each.panels[0] for each in found if each.enabled and each.panels)
    if not others or keys == "Escape" or any(panel in each.panels for each in found):
        return None
    return f"{keys} does nothing in the {panel} panel. Click in the {' or the '.join(others)} first."


def with_edit_menu(commands: Sequence[MenuCommand], panel: str | None) -> list[MenuCommand]:
    """Returns the commands, with the Edit menu's Cut, Copy, Paste and so on for the focused panel."""
    edit_menu = [
        replace(found, menu="Edit", text=text, shortcut=keys)
        if (found := command_for(commands, keys, panel))
        else MenuCommand("Edit", text, lambda: None, keys, enabled=False)
        for keys, text in _EDIT_MENU.items()
    ]
    # A panel's own keep only their keys, or the palette would list one "Copy" for each panel.
    others = [
        replace(each, menu="", text="") if each.menu in ("", "Edit") and each.shortcut in _EDIT_MENU else each
        for each in commands
    ]
    return [*others, *edit_menu]


def _on_keys(commands: Sequence[MenuCommand], keys: str) -> list[MenuCommand]:
    return [each for each in commands if keys in (each.shortcut, each.other_shortcut)]
