"""What a panel offers to the menus, the shortcuts and the command palette."""

from collections.abc import Callable
from dataclasses import dataclass


@dataclass
class Command:
    menu: str
    """Such as "Edit", or "File/Examples" for a submenu. With "", it is in no menu."""
    text: str
    action: Callable[[], object]
    shortcut: str = ""
    """Such as "Ctrl+Shift+S", "Delete" or "F2". Keys that the game has bound play instead."""
    enabled: bool = True
    checked: bool = False
