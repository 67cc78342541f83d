"""Cuts a valid TOML text into sections and entries, each with its comments, which join to the same text.

tomlkit takes a fifth of a millisecond a line, and files a comment under the table before the one that it is
about. So it is given only the values that have changed, and this finds them.
"""

import bisect
import copy
import functools
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import TypeAlias

from cinder.project._reading import UNSEEN, read_table

Keys: TypeAlias = tuple[str, ...]

_STRING_OR_COMMENT = re.compile(
    r"""\#[^\n]*|\"\"\"(?:\\.|[^\\])*?\"{3,5}|'''.*?'{3,5}|"(?:[^"\\\n]++|\\[^\n])*+"|'[^'\n]*'"""
    r"""|["“”„][^"“”„\n]*["“”]""",
    re.DOTALL,
)
_SPACES = " \t\n\xa0\u202f\u205f\u3000" + "".join(map(chr, range(0x2000, 0x200B))) + UNSEEN
_BRACKET_LINE = re.compile(rf"^(?:[^\S\n]|[{UNSEEN}])*+\[.*\n", re.MULTILINE)


@dataclass(slots=True, kw_only=True, eq=False)
class Piece:
    """Whole lines that can be moved or removed together."""

    gap: str = ""
    """Comments above it that a blank line parts from it. They stay where they are."""
    lead: str = ""
    """The blank lines and then the comments that are directly above it."""
    is_gone: bool = False
    before: list["Piece"] = field(default_factory=list)
    after: list["Piece"] = field(default_factory=list)

    def own_text(self) -> str:
        raise NotImplementedError

    def __str__(self) -> str:
        own = "" if self.is_gone else self.lead + self.own_text()
        return self.gap + (
            joined(self.before) + own + joined(self.after) if self.before or self.after else own
        )


@dataclass(slots=True, kw_only=True, eq=False)
class Entry(Piece):
    """A key with its value, or one row of an array."""

    head: str
    """The indent and, unless it is a row, the key and the equals sign."""
    value: str
    rest: str = "\n"
    """The comma of a row, any comment, and the line's end."""

    @property
    def keys(self) -> Keys:
        return _keys(self.head.rpartition("=")[0])

    @property
    def indent(self) -> str:
        return self.head[: len(self.head) - len(self.head.lstrip())]

    @property
    def has_comment(self) -> bool:
        return "#" in self.rest or "#" in self.lead or "#" in masked(self.value)

    def own_text(self) -> str:
        return self.head + self.value + self.rest


@dataclass(slots=True, kw_only=True, eq=False)
class Section(Piece):
    """A header and the entries under it. The first section of a text has no header."""

    keys: Keys = ()
    is_row: bool = False
    """Whether it is one of an array of tables."""
    header: str = ""
    body: str = ""
    """Its lines or, once `entries` has been called, only the comments that follow the last entry."""
    _entries: list[Entry] | None = None

    def entries(self) -> list[Entry]:
        if self._entries is None:
            self._entries, self.body = split_entries(self.body, has_keys=True)
        return self._entries

    def own_text(self) -> str:
        return self.header + (joined(self._entries) if self._entries else "") + self.body


def joined(pieces: Sequence[Piece]) -> str:
    return "".join(map(str, pieces))


def masked(text: str) -> str:
    """The text with each comment filled with # and each string with _, so that only its syntax shows."""
    return _STRING_OR_COMMENT.sub(lambda found: ("#" if found[0][0] == "#" else "_") * len(found[0]), text)


def split_sections(text: str) -> list[Section]:
    """Cuts a text that ends with a newline at its headers. The last section is the closing comments."""
    mask, sections, start = masked(text), [Section()], 0
    for begin, end in (*_headers(mask), (len(text), len(text))):
        code = start + len(mask[start:begin].rstrip(_SPACES + "#"))
        code = mask.index("\n", code) + 1 if code > start else start
        foot, gap, lead = _split_comments(text[code:begin], is_last=begin == end)
        sections[-1].body = text[start:code] + foot
        brackets = mask[begin:end]
        name = text[begin + brackets.rfind("[") + 1 : begin + brackets.find("]")] if brackets else ""
        sections.append(
            Section(gap=gap, lead=lead, header=text[begin:end], keys=_keys(name), is_row="[[" in brackets)
        )
        start = end
    return sections


def _headers(mask: str) -> Iterator[tuple[int, int]]:
    depth = counted = 0
    for line in _BRACKET_LINE.finditer(mask):
        depth += mask.count("[", counted, line.start()) - mask.count("]", counted, line.start())
        counted = line.start()
        if depth == 0:  # or it is a row of an array
            yield line.span()


def split_entries(text: str, *, has_keys: bool) -> tuple[list[Entry], str]:
    """Cuts the body of a section, or the lines within an array. It also returns the comments at the end."""
    entries: list[Entry] = []
    mask = masked(text)
    last = begin = end = depth = 0
    for line in mask.split("\n")[:-1]:
        end += len(line) + 1
        depth += line.count("[") - line.count("]")
        if depth:
            continue
        if code := mask[begin:end].rstrip(_SPACES + "#").removesuffix(",").rstrip(_SPACES):
            value = code[code.index("=") + 1 :] if has_keys else code
            stop = begin + len(code)
            head = stop - len(value.lstrip(_SPACES))
            foot, gap, lead = _split_comments(text[last:begin], is_last=False)
            entries.append(
                Entry(
                    gap=foot + gap,
                    lead=lead,
                    head=text[begin:head],
                    value=text[head:stop],
                    rest=text[stop:end],
                )
            )
            last = end
        begin = end
    return entries, text[last:]


def _split_comments(text: str, *, is_last: bool) -> tuple[str, str, str]:
    """Shares out the lines between two pieces: those of the one above, of neither, and of the one below."""
    if "#" not in text:
        return ("", text, "") if is_last else ("", "", text)
    lines = [f"{line}\n" for line in text.split("\n")[:-1]]
    shape = "".join("#" if "#" in line else " " for line in lines)
    lead = len(shape if is_last else shape.rstrip("#").rstrip(" "))
    foot = lead - len(shape[:lead].lstrip("#"))
    return "".join(lines[:foot]), "".join(lines[foot:lead]), "".join(lines[lead:])


@functools.lru_cache(1024)
def _keys(dotted: str) -> Keys:
    keys: list[str] = []
    table = read_table(f"{dotted} = 0") if dotted else 0
    while isinstance(table, dict):
        key, table = table.popitem()
        keys.append(key)
    return tuple(keys)


def rows_of(sections: Sequence[Section], keys: Keys) -> list[list[Section]]:
    """The sections of each table in the array of that name: its own, and those of the tables within it."""
    rows: list[list[Section]] = []
    for section in sections:
        if section.is_row and section.keys == keys:
            rows.append([section])
        elif rows and section.keys[: len(keys)] == keys:
            rows[-1].append(section)
    return rows


def rearrange(rows: Sequence[Sequence[Piece]], order: Sequence[int | Piece]) -> None:
    """Puts rows in an order that lists old ones by index and new ones as pieces. It moves the fewest."""
    staying = _longest_rising([each for each in order if isinstance(each, int)])
    lifted = {index: list(map(_lifted, row)) for index, row in enumerate(rows) if index not in staying}
    place = rows[min(staying, default=0)][0].before
    for each in order:
        if not isinstance(each, int):
            place.append(each)
        elif each in staying:
            place = rows[each][-1].after
        else:
            place += lifted[each]


def _lifted(piece: Piece) -> Piece:
    lifted = copy.copy(piece)
    lifted.gap, piece.is_gone, piece.before, piece.after = "", True, [], []
    return lifted


def _longest_rising(numbers: list[int]) -> set[int]:
    ends: list[int] = []
    previous: dict[int, int | None] = {}
    for number in numbers:
        length = bisect.bisect(ends, number)
        previous[number] = ends[length - 1] if length else None
        ends[length : length + 1] = [number]
    found, link = set(), ends[-1] if ends else None
    while link is not None:
        found.add(link)
        link = previous[link]
    return found
