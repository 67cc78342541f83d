"""Parses the joints of a BVH file."""

import math
import re

from msgspec import Struct

from cinder._errors import BadValueError, quoted
from cinder._maths import ZERO, Vec3
from cinder.models._limits import MOST_BVH_JOINTS, require_within

COMMENTS = ("#", "//")
_CHANNEL = re.compile(r"([xyz])_?(pos|rot|sca)[a-z]*", re.IGNORECASE)
# A brace is a word of its own, even with no space around it.
_WORD = re.compile(r"[{}]|[^\s{}]+")
_LONGEST_LINE = 1 << 20


class Joint(Struct):
    name: str
    parent: int
    offset: Vec3 = ZERO
    channels: tuple[tuple[str, int, int], ...] = ()
    """Each channel's kind (pos, rot or sca), its axis, and its column in a frame."""


class HierarchyParser:
    """Parses a HIERARCHY section one line at a time. An End Site becomes a joint with no channels."""

    def __init__(self) -> None:
        self.joints: list[Joint] = []
        self.columns = 0
        self._open: list[int] = []
        self._awaits_brace = False

    def feed(self, line: str) -> None:
        require_within(len(line), _LONGEST_LINE, "characters in a line")
        words = _WORD.findall(line)[::-1]
        while words:
            word = words.pop()
            keyword = word.lower().rstrip(":")
            if word.startswith(COMMENTS):
                return
            if self._awaits_brace != (word == "{"):
                raise BadValueError(
                    f"expected a {{, but found {quoted(word)}" if word != "{" else "this { follows no joint"
                )
            if word == "{":
                self._awaits_brace = False
            elif word == "}":
                self._current(word)
                self._open.pop()
            elif keyword in ("root", "joint"):
                self._begin(_name(words) or f"joint{len(self.joints)}")
            elif keyword in ("end", "endsite", "end_site"):
                _name(words)
                self._begin(f"{self._current(word).name}_end")
            elif keyword == "offset":
                x, y, z = (number(each) for each in _take(words, 3, "OFFSET needs three numbers"))
                self._current(word).offset = (x, y, z)
            elif keyword == "channels":
                self._read_channels(self._current(word), words)
            elif keyword != "hierarchy":
                raise BadValueError(f"{quoted(word)} is not a word of a BVH hierarchy")

    def finish(self) -> None:
        if self._open:
            raise BadValueError(f"the joint {quoted(self.joints[self._open[-1]].name)} has no closing }}")
        if not self.joints:
            raise BadValueError("the hierarchy has no ROOT joint")

    def _begin(self, name: str) -> None:
        require_within(len(self.joints) + 1, MOST_BVH_JOINTS, "or more joints")
        self.joints.append(Joint(name, self._open[-1] if self._open else -1))
        self._open.append(len(self.joints) - 1)
        self._awaits_brace = True

    def _current(self, word: str) -> Joint:
        if not self._open:
            raise BadValueError(f"{quoted(word)} is outside any joint")
        return self.joints[self._open[-1]]

    def _read_channels(self, joint: Joint, words: list[str]) -> None:
        (count,) = _take(words, 1, "CHANNELS needs a count")
        if not re.fullmatch("[0-9]", count) or joint.channels:
            raise BadValueError(
                f"the joint {quoted(joint.name)} needs one CHANNELS, with a count from 0 to 9"
            )
        for name in _take(words, int(count), f"CHANNELS {count} needs that many names"):
            if not (found := _CHANNEL.fullmatch(name)):
                raise BadValueError(f"{quoted(name)} is not a channel, such as Xposition or Zrotation")
            joint.channels += ((found[2].lower(), "xyz".index(found[1].lower()), self.columns),)
            self.columns += 1


def number(word: str) -> float:
    """Parses a number. A comma may be the decimal point, as tools in some locales write it."""
    try:
        value = float(word.replace(",", "."))
    except ValueError:
        value = math.nan
    if not abs(value) <= 1e12:
        raise BadValueError(f"{quoted(word)} is not a number, or is far too large")
    return value


def _name(words: list[str]) -> str:
    """Reads a joint's name, which may have spaces: the rest of the line, up to a brace."""
    parts = []
    while words and words[-1] not in "{}":
        parts.append(words.pop())
    return " ".join(parts).strip('"')


def _take(words: list[str], count: int, problem: str) -> list[str]:
    if len(words) < count:
        raise BadValueError(problem)
    return [words.pop() for _ in range(count)]
