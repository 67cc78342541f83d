"""Shortens text to a width, keeping what tells a name from others like it."""

import bisect
import re
from collections.abc import Callable, Collection

Width = Callable[[str], float]
"""Returns the width of a text."""

_LONGEST, _NEAREST = 400, 12
_WORD_START = re.compile(r"(?<=[^A-Za-z0-9])[A-Za-z0-9(]|(?<=[a-z])[A-Z]|(?<=[A-Za-z])[0-9]")


def shortened(text: str, room: float, width: Width, others: Collection[str] = ()) -> str:
    """Returns the text with an ellipsis in place of what does not fit.

    A sentence loses its end, and a name its middle. If one of the `others` would then look the same, the
    part in which they differ is kept instead.
    """
    if width(text) <= room:
        return text
    head, tail = _ends(text, room, width)
    cut, alike = f"{head}…{tail}", set[str]()
    # Only the names that begin most like it, or a graph of hundreds of states would compare every pair.
    ordered = sorted(others)
    place = bisect.bisect(ordered, text)
    others = ordered[max(place - _NEAREST, 0) : place + _NEAREST]
    while more := {each for each in others if each != text and _could_be(cut, each)} - alike:
        alike |= more
        cut = _differing_part(text, room, width, sorted(alike)) or cut
    return cut


def _could_be(cut: str, text: str) -> bool:
    """Returns whether a shortened text could stand for a whole one."""
    head, *middle, tail = cut.split("…")
    at = len(head)
    for part in middle:
        if (at := text.find(part, at)) < 0:
            return False
    return text.startswith(head) and text.endswith(tail)


def _differing_part(text: str, room: float, width: Width, alike: list[str]) -> str | None:
    """Returns the text cut down to where it differs from those that are alike, if they share an end."""
    shared = _common_start([text, *alike])
    start = max((m.start() for m in _WORD_START.finditer(text[: shared + 1])), default=shared)
    ending = _common_start([each[start:][::-1] for each in (text, *alike)])
    stop = min((m.start() for m in _WORD_START.finditer(text, len(text) - ending)), default=len(text))
    stop = stop if stop > start else len(text)
    if (start, stop) == (0, len(text)) and not shared:
        return None
    start = start if stop < len(text) or start else shared
    after, cut = "…" * (stop < len(text)), len(text) - stop
    cores = [each[start : len(each) - cut] for each in alike]
    core = shortened(text[start:stop], room - width("…" * bool(start) + after), width, cores)
    core = core.rstrip("… _") + "…" if after else core
    if not start or core.startswith("…"):
        return core
    kept = bisect.bisect(range(1, start), room, key=lambda length: width(f"{text[:length]}…{core}"))
    return f"{text[:kept]}…{core}"


def _common_start(texts: list[str]) -> int:
    """Returns the number of characters with which all the texts begin alike."""
    first, last = min(texts), max(texts)
    return next((i for i, (a, b) in enumerate(zip(first, last, strict=False)) if a != b), len(first))


def _ends(text: str, room: float, width: Width) -> tuple[str, str]:
    """Returns the beginning and the end that fit with an ellipsis between them."""
    tail = ""
    if " " not in text or ("_" in text and text.count(" ") < 3):
        starts = [m.start() for m in _WORD_START.finditer(text, max(len(text) - _LONGEST, 0))]
        tail = next((text[start:] for start in starts if width(text[start:]) <= room * 0.55), "")
    lengths = range(1, min(len(text) - len(tail), _LONGEST))
    return text[: bisect.bisect(lengths, room, key=lambda length: width(f"{text[:length]}…{tail}"))], tail
