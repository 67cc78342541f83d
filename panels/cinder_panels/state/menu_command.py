"""What a panel offers to the menus, the shortcuts and the command palette."""

from collections.abc import Callable
from dataclasses import dataclass


@dataclass
class MenuCommand:
    """Something that the user can run from a menu, a shortcut or the command palette."""

    menu: str
    """The menu that lists it, such as "Edit", or "File/Recent" for a submenu. With "", it is in no menu."""
    text: str
    action: Callable[[], object]
    shortcut: str = ""
    """Its keys, such as "Ctrl+Shift+S", "Delete" or "F2"."""
    enabled: bool = True
    checked: bool = False
    other_shortcut: str = ""
    """A second way to run it, which no menu shows. It always gives way to the game's bindings."""
    panels: tuple[str, ...] = ()
    """The titles of the panels in which its keys work. With none, they work wherever the focus is.

    The Edit menu offers whichever command the focused panel has on Ctrl+C, Ctrl+D, Delete and their like.
    """
