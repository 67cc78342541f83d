"""Changes the text of one TOML value, and keeps the layout and the comments within it."""

import re
from collections.abc import MutableMapping
from typing import Any

import tomlkit
from msgspec import Struct

from cinder.project._reading import as_meant
from cinder.project._toml._changes import changes, origins
from cinder.project._toml._layout import Entry, Piece, joined, masked, rearrange, split_entries
from cinder.project._toml._writer import plain, value_text

_A_ROW_A_LINE = re.compile(r"\[[ \t#]*\n(.*\n)[ \t]*\]", re.DOTALL)


def edited_value(text: str, old: Any, new: Any, indent: str) -> str:
    """The text of `new`, changed as little as it can be from `text`, which means `old`."""
    are_lists = isinstance(old, tuple) and isinstance(new, tuple)
    if not (are_lists or (isinstance(old, Struct) and isinstance(new, Struct))):
        return value_text(plain(new), indent)
    if text == value_text(plain(old), indent):  # the layout is Cinder's own
        return value_text(plain(new), indent)
    if are_lists and (edited := _with_rows_edited(text, old, new)):
        return edited
    document = tomlkit.parse(f"value = {as_meant(text)}")
    _edit_item(document, "value", old, new)
    return document.as_string().removeprefix("value = ").removesuffix("\n")


def _with_rows_edited(text: str, old: tuple[Any, ...], new: tuple[Any, ...]) -> str | None:
    """Edits an array that has an item a line, so that an item's comments go where it goes."""
    if not (inside := _A_ROW_A_LINE.fullmatch(masked(text))):
        return None
    rows, foot = split_entries(text[inside.start(1) : inside.end(1)], has_keys=False)
    if not rows or len(rows) != len(old) or any("," not in row.rest.partition("#")[0] for row in rows[:-1]):
        return None
    order: list[int | Piece] = []
    for origin, item in zip(origins(old, new), new, strict=True):
        if origin is None:
            order.append(
                Entry(head=rows[0].indent, value=value_text(plain(item), rows[0].indent), rest=",\n")
            )
            continue
        order.append(origin)
        if old[origin] is not item and old[origin] != item:
            rows[origin].value = edited_value(rows[origin].value, old[origin], item, rows[origin].indent)
    if order[-1:] != [len(rows) - 1] and "," not in rows[-1].rest.partition("#")[0]:
        rows[-1].rest = f",{rows[-1].rest}"
    rearrange([[row] for row in rows], order)
    return text[: inside.start(1)] + joined(rows) + foot + text[inside.end(1) :]


def _edit_item(owner: Any, key: str | int, old: Any, new: Any) -> None:
    item = owner[key]
    if isinstance(item, MutableMapping) and isinstance(old, Struct) and isinstance(new, Struct):
        _edit_table(owner, key, old, new)
    elif isinstance(old, tuple) and isinstance(new, tuple):
        _edit_array(item, old, new)
    else:
        owner[key] = _item(plain(new))


def _edit_table(owner: Any, key: str | int, old: Struct, new: Struct) -> None:
    # A table that is made of dotted keys would vanish with the last of them.
    is_dotted = not isinstance(owner[key], tomlkit.items.InlineTable)
    for change in changes(old, new):
        table = owner[key]  # tomlkit's view of dotted keys is stale once one has been deleted
        if change.key not in table:
            if not change.is_implied:
                table[change.key] = _item(change.addition())
        elif change.new is None or (
            change.is_implied and not is_dotted and not _has_comment(table, change.key)
        ):
            del table[change.key]
        else:
            _edit_item(table, change.key, change.old, change.new)


def _has_comment(table: Any, key: str) -> bool:
    return "#" in masked(tomlkit.dumps({key: table[key]}))


def _edit_array(array: Any, old: tuple[Any, ...], new: tuple[Any, ...]) -> None:
    found = origins(old, new)
    kept = sorted(each for each in found if each is not None)
    for index in sorted(set(range(len(old))).difference(kept), reverse=True):
        del array[index]
    places = iter(kept)  # items that have changed places exchange their values, and leave their comments
    for row, (origin, item) in enumerate(zip(found, new, strict=True)):
        if origin is None:
            array.insert(row, _item(plain(item)))
        elif (was := old[next(places)]) != item:
            _edit_item(array, row, was, item)


def _item(value: object) -> Any:
    return tomlkit.value(value_text(value, ""))
