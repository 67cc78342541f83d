"""Changes the keys and tables of a TOML text to mean other settings, and leaves every other line alone."""

from collections.abc import Iterator
from typing import Any

from msgspec import Struct

from cinder.project._toml._changes import Change, Table, changes, origins
from cinder.project._toml._layout import Entry, Keys, Piece, Section, joined, rearrange, rows_of
from cinder.project._toml._values import edited_value
from cinder.project._toml._writer import (
    SECTIONED_ROWS,
    has_header,
    is_rows,
    plain,
    row_text,
    table_text,
    value_text,
)


def edited_text(sections: list[Section], old: Struct, new: Struct) -> str:
    """The text of `new`, from the sections of a text that means `old`. They are changed as it goes."""
    _Table(sections[:-1], (), new, is_in_row=False).edit(old)
    return joined(sections)


class _Table:
    """One table, however it is written: under a header, as dotted keys, or only as tables within it."""

    def __init__(self, sections: list[Section], keys: Keys, new: Table, *, is_in_row: bool) -> None:
        self._sections, self._keys, self._new, self._is_in_row = sections, keys, new, is_in_row

    def edit(self, old: Table) -> None:
        for change in changes(old, self._new):
            self._apply(change)

    def _apply(self, change: Change) -> None:
        keys, old, new = (*self._keys, change.key), change.old, change.new
        entries = list(self._entries_under(keys))
        within = [each for each in self._sections if each.keys[: len(keys)] == keys]
        if entries and entries[0][0].keys + entries[0][1].keys == keys:
            entry = entries[0][1]
            outgrows_a_line = old == () and not self._is_in_row and is_rows(".".join(keys), plain(new))
            if new is not None and (entry.has_comment or not (change.is_implied or outgrows_a_line)):
                entry.value = edited_value(entry.value, old, new, entry.indent)
                return
        elif within and within[0].is_row and old and isinstance(new, tuple) and new:
            _edit_rows(rows_of(within, keys), old, new)
            return
        elif (entries or within) and isinstance(old, Struct | dict) and isinstance(new, Struct | dict):
            above = [each for each in self._sections if each.keys == self._keys[: len(each.keys)]]
            table = _Table(above + within, keys, new, is_in_row=self._is_in_row)
            table.edit(old)
            if not table._exists() and not change.is_implied:  # it went with the last of its dotted keys
                self._add(change.key, plain(new))
            self._sections += table._sections[len(above) + len(within) :]
            return
        for _, entry in entries:  # what is said above a key may be about those that follow too
            entry.gap, entry.is_gone = entry.gap + entry.lead, True
        for section in within:
            section.is_gone = True
        if not change.is_implied:
            self._add(change.key, change.addition())

    def _entries_under(self, keys: Keys) -> Iterator[tuple[Section, Entry]]:
        """The entries of the sections above these keys that are the keys' value, or a dotted part of it."""
        for section in self._sections:
            if len(section.keys) < len(keys) and section.keys == keys[: len(section.keys)]:
                below = keys[len(section.keys) :]
                yield from ((section, each) for each in section.entries() if each.keys[: len(below)] == below)

    def _exists(self) -> bool:
        within = [each for each in self._sections if each.keys[: len(self._keys)] == self._keys]
        pieces: list[Piece] = [*within, *(entry for _, entry in self._entries_under(self._keys))]
        return any(not each.is_gone or each.before or each.after for each in pieces)

    def _add(self, key: str, value: Any) -> None:
        dotted = list(self._entries_under(self._keys))
        name = ".".join((*self._keys, key))
        if has_header(name, value) and not (dotted or self._is_in_row):
            self._section_before(key).after.append(Section(body=table_text(name, value)))
            return
        section = dotted[-1][0] if dotted else self._own_section(key)
        entries, prefix = section.entries(), self._keys[len(section.keys) :]
        earlier = [each for each in entries if self._precedes(section.keys + each.keys, key)]
        beside = earlier[-1] if earlier else dotted[-1][1] if dotted else None
        indent = (beside or entries[0]).indent if entries else ""
        entry = Entry(head=f"{indent}{'.'.join((*prefix, key))} = ", value=value_text(value, indent))
        entries.insert(entries.index(beside) + 1 if beside else 0, entry)

    def _own_section(self, key: str) -> Section:
        section = next((each for each in self._sections if each.keys == self._keys), None)
        if section is None:
            section = Section(lead="\n", header=f"[{'.'.join(self._keys)}]\n", keys=self._keys)
            self._section_before(key).after.append(section)
            self._sections.append(section)
        return section

    def _section_before(self, key: str) -> Section:
        earlier = (each for each in reversed(self._sections) if self._precedes(each.keys, key))
        return next(earlier, self._sections[-1])

    def _precedes(self, keys: Keys, key: str) -> bool:
        """Whether these keys are this table's, or within it and not after `key` in the schema's order."""
        depth, order = (
            len(self._keys),
            tuple(self._new) if isinstance(self._new, dict) else self._new.__struct_fields__,
        )
        later = order[order.index(key) + 1 :] if key in order else order
        return keys[:depth] == self._keys and (len(keys) == depth or keys[depth] not in later)


def _edit_rows(rows: list[list[Section]], old: tuple[Any, ...], new: tuple[Any, ...]) -> None:
    keys = rows[0][0].keys
    name = ".".join(keys)
    order: list[int | Piece] = []
    for origin, item in zip(origins(old, new), new, strict=True):
        order.append(Section(body=row_text(name, plain(item))) if origin is None else origin)
        if origin is not None and old[origin] is not item and old[origin] != item:
            _Table(list(rows[origin]), keys, item, is_in_row=name not in SECTIONED_ROWS).edit(old[origin])
    rearrange(rows, order)
