"""The errors that Cinder raises. The native modules raise these too, by name."""

import difflib
from collections.abc import Iterable, Sequence

_LONGEST_QUOTE = 400


class CinderError(Exception):
    """Something that the caller or the user can put right. The message says what, where and how."""


class BadValueError(CinderError, ValueError):
    """An argument or a setting is of the wrong kind or out of range."""


class BadFileError(CinderError):
    """A file cannot be read, understood or written."""


class HandleError(CinderError):
    """An object was removed, belongs to another owner, or its owner is closed."""


class CapacityError(CinderError):
    """An owner has no room for more."""


class PlatformError(CinderError):
    """The machine lacks something, such as a display or OpenGL."""


def quoted(text: object) -> str:
    """Quotes a user's text for a message, with control characters made visible and harmless."""
    whole = str(text)
    return '"' + printable(whole[:_LONGEST_QUOTE]) + ('..."' if len(whole) > _LONGEST_QUOTE else '"')


def printable(text: object) -> str:
    """A user's text, safe to put on a terminal."""
    if (text := str(text)).isprintable():
        return text
    return "".join(c if c.isprintable() else c.encode("unicode_escape").decode() for c in text)


def listed(names: Sequence[object], most: int = 5) -> str:
    """The first few, each in quotes, and a count of the rest."""
    return ", ".join(map(quoted, names[:most])) + (
        f" and {len(names) - most} more" if len(names) > most else ""
    )


def suggest(wrong: str, known: Iterable[str]) -> str:
    """A sentence that offers the nearest known name, or else lists some."""
    by_folded = {name.casefold(): name for name in known}
    if close := difflib.get_close_matches(str(wrong)[:_LONGEST_QUOTE].casefold(), by_folded, n=1):
        return f"Did you mean {quoted(by_folded[close[0]])}?"
    if not by_folded:
        return "There are none."
    names = [quoted(name) for name in by_folded.values()]
    return f"Choose from {', '.join(names[:12])}{', ...' if len(names) > 12 else '.'}"
