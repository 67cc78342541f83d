"""Finds the changes between two documents, and makes changes to one. Takes store edits in this form."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from typing import Any

from msgspec import Struct
from msgspec.structs import asdict, replace

from cinder._errors import Place
from cinder._schema import item_ids, to_plain
from cinder.project._checks import validated
from cinder.project._document import Document


class Change(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """One value that differs between two documents."""

    path: Place
    """The keys that lead to the value, as `get_value` takes them."""
    value: Any = None
    """The new value, as dicts, lists and scalars."""
    added_at: int | None = None
    """The index of the value, if it is a new item of a list."""
    removed: bool = False
    """Whether the value is an item that was removed from its list."""


def diff(old: object, new: object, path: Place = ()) -> Iterator[Change]:
    """Yields the changes that turn one document into another."""
    if old is new or old == new:
        return
    before, after = _paired_parts(old, new)
    if not (before or after) or is_reordered(before, after):
        yield Change(path, to_plain(new))
        return
    yield from (Change((*path, key), removed=True) for key in before if key not in after)
    for index, (key, part) in enumerate(after.items()):
        if key not in before:
            yield Change((*path, key), to_plain(part), added_at=index)
        elif before[key] is not part:
            yield from diff(before[key], part, (*path, key))


def _paired_parts(old: object, new: object) -> tuple[dict[Any, Any], dict[Any, Any]]:
    """Returns the parts of two values by their keys, or no parts if they can only be compared whole."""
    if isinstance(old, Struct) and isinstance(new, Struct) and type(old) is type(new):
        return asdict(old), asdict(new)
    if isinstance(old, dict) and isinstance(new, dict):
        return dict(sorted(old.items())), dict(sorted(new.items()))
    if isinstance(old, tuple) and isinstance(new, tuple):
        before, after = (dict(zip(item_ids(items), items, strict=True)) for items in (old, new))
        if (len(before), len(after)) == (len(old), len(new)) and None not in before and None not in after:
            return before, after
        if len(old) == len(new) and all(isinstance(item, Struct) for item in new):
            return dict(enumerate(old)), dict(enumerate(new))
    return {}, {}


def is_reordered(before: Mapping[Any, Any], after: Mapping[Any, Any]) -> bool:
    """Returns whether the keys that both have come in different orders."""
    return list(filter(after.__contains__, before)) != list(filter(before.__contains__, after))


def patched(document: Document, changes: Iterable[Change]) -> Document:
    """Returns a validated document with the changes made. A change to something that it lacks is skipped."""
    draft = _draft_of(document)
    for change in changes:
        _apply(change, draft)
    # What no change reached is still the same object, which keeps validating a large scene cheap.
    fields = {name: draft.get(name) for name in Document.__struct_fields__}
    return validated(
        replace(document, **{k: tuple(v) if isinstance(v, list) else v for k, v in fields.items()})
    )


class _DraftList(list[Any]):
    """A list that is being patched. Changes come in its order, so each search starts from the last find."""

    def __init__(self, items: Iterable[Any]) -> None:
        super().__init__(items)
        self._ids: list[str | None] | None = None
        self._known: set[str | None] = set()
        self._last = 0

    def index_of(self, key: str | int) -> int | None:
        if isinstance(key, int):
            self._ids = None  # a change that goes by index may alter an ID
            return key if 0 <= key < len(self) else None
        if self._ids is None:
            self._ids = item_ids(self)
            self._known = set(self._ids)
        for start in (self._last, 0) if key in self._known else ():
            with suppress(ValueError):
                self._last = self._ids.index(key, start)
                return self._last
        return None

    def add(self, index: int, key: str | int, item: object) -> None:
        self.insert(index, item)
        if self._ids is not None:
            self._ids.insert(index, str(key))
            self._known.add(str(key))

    def drop(self, index: int) -> None:
        del self[index]
        if self._ids is not None:
            del self._ids[index]


def _apply(change: Change, node: Any) -> None:
    *parents, last = change.path or ("",)
    for key in parents:
        if (slot := _slot(node, key)) is None:
            return
        node[slot] = _draft_of(node[slot])
        node = node[slot]
    slot = _slot(node, last)
    if slot is None:
        if change.added_at is not None and isinstance(node, _DraftList):
            node.add(change.added_at, last, change.value)
        elif isinstance(node, dict) and not change.removed:
            node[last] = change.value
    elif not change.removed:
        node[slot] = change.value
    elif isinstance(node, _DraftList):
        node.drop(int(slot))
    else:
        del node[slot]


def _draft_of(node: object) -> Any:
    """Returns a copy of a value's top level that can be changed in place."""
    if isinstance(node, Struct):
        config = node.__struct_config__
        return ({config.tag_field: config.tag} if config.tag_field else {}) | asdict(node)
    if isinstance(node, dict):
        return dict(node)
    return _DraftList(node) if isinstance(node, tuple | list) and not isinstance(node, _DraftList) else node


def _slot(node: object, key: str | int) -> str | int | None:
    if isinstance(node, dict):
        return key if key in node else None
    return node.index_of(key) if isinstance(node, _DraftList) else None
