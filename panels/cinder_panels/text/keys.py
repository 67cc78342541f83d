"""The names of shortcuts' keys. They are written with Ctrl everywhere, and on a Mac shown with Cmd."""

import re
import sys

_IS_MAC = sys.platform == "darwin"
_CHORD = re.compile(r"\bCtrl(?=\+\w)")


def is_mac() -> bool:
    """Returns whether the keyboard is a Mac's, where Cmd does Ctrl's job and Ctrl+click is a right-click."""
    return _IS_MAC


def modifier() -> str:
    """Returns the name of the key that shortcuts use, for a sentence that names it alone."""
    return "Cmd" if is_mac() else "Ctrl"


def local(text: str) -> str:
    """Returns the text with chords such as "Ctrl+S" and "Ctrl+click" named as on this keyboard."""
    return _CHORD.sub("Cmd", text) if is_mac() else text
