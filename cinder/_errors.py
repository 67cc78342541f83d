"""The errors that Cinder raises. The native modules raise these too, by name."""

import contextlib
import copy
import difflib
from collections.abc import Iterable, Iterator, Sequence
from typing import TypeAlias

Place: TypeAlias = tuple[str | int, ...]
"""The keys that lead to one value of a document, as `cinder.project.get_value` takes them."""

_LONGEST_QUOTE = 400


class CinderError(Exception):
    """A problem that the caller or the user can put right. The message says what, where and how."""

    place: Place
    """The keys that lead to the value at fault, as `cinder.project.get_value` takes them. Empty if unknown.

    They start from the document, or from the graph or other settings if the call was given only those. If
    the fault is a key that does not exist, that key is the last.
    """
    _begins_with_keys = False

    def __init__(self, *args: object, place: Place = ()) -> None:
        super().__init__(*args)
        self.place = place


class BadValueError(CinderError, ValueError):
    """An argument or a setting is of the wrong kind or out of range."""


class BadFileError(CinderError):
    """A file cannot be read, understood or written."""


class HandleError(CinderError):
    """An object was removed, belongs to another owner, or its owner is closed."""


class CapacityError(CinderError):
    """A physics world, audio engine or other owner has no room for another object."""


class PlatformError(CinderError):
    """The machine lacks something, such as a display or OpenGL."""


class ItemId(str):
    """A key that is the ID of a list's item. A message shows it as `entities["crate"]`, not after a dot."""


@contextlib.contextmanager
def located(*keys: str | int) -> Iterator[None]:
    """Puts these keys before the place and the message of any `CinderError` that is raised inside.

    A `BadFileError` keeps its message, which already begins with the file at fault.
    """
    try:
        yield
    except CinderError as inner:
        if not keys:
            raise
        error = copy.copy(inner)
        error.place = (*(str(key) if isinstance(key, ItemId) else key for key in keys), *inner.place)
        if not isinstance(inner, BadFileError):
            joint = ": " if not inner._begins_with_keys else "" if str(inner).startswith("[") else "."
            error.args = ("".join(map(_key_text, keys)).removeprefix(".") + joint + str(inner),)
            error._begins_with_keys = True
        raise error.with_traceback(inner.__traceback__) from None


def _key_text(key: str | int) -> str:
    if isinstance(key, ItemId):
        return f"[{quoted(key)}]"
    return f"[{key}]" if isinstance(key, int) else f".{key}"


def quoted(text: object) -> str:
    """Quotes a user's text for a message, with control characters made visible and harmless."""
    whole = str(text)
    return '"' + printable(whole[:_LONGEST_QUOTE]) + ('..."' if len(whole) > _LONGEST_QUOTE else '"')


def printable(text: object) -> str:
    """Returns text with its control characters escaped, so that it is safe to print on a terminal."""
    if (text := str(text)).isprintable():
        return text
    return "".join(c if c.isprintable() else c.encode("unicode_escape").decode() for c in text)


def listed(names: Sequence[object], most: int = 5) -> str:
    """Lists the first few names, each in quotes, and counts the rest."""
    return ", ".join(map(quoted, names[:most])) + (
        f" and {len(names) - most} more" if len(names) > most else ""
    )


def suggest(wrong: str, known: Iterable[str]) -> str:
    """Returns a sentence that offers the known name nearest to `wrong`, or else lists some known names."""
    by_folded = {name.casefold(): name for name in known}
    if close := difflib.get_close_matches(str(wrong)[:_LONGEST_QUOTE].casefold(), by_folded, n=1):
        return f"Did you mean {quoted(by_folded[close[0]])}?"
    if not by_folded:
        return "There are none."
    names = [quoted(name) for name in by_folded.values()]
    return f"Choose from {', '.join(names[:12])}{', ...' if len(names) > 12 else '.'}"
