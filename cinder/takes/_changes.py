"""The differences between two documents, which is how a take stores an edit."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import Any

from msgspec import Struct
from msgspec.structs import astuple, replace

from cinder._schema import to_plain
from cinder.project import Document
from cinder.project._internal import validated

Path = tuple[str | int, ...]


class Change(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """One value that differs."""

    path: Path
    """As `get_value` takes it. An item of a list goes by its ID if it has one."""
    value: Any = None
    """The new one, as dicts, lists and scalars."""
    added_at: int | None = None
    """Its index, if this is a new item of a list."""
    removed: bool = False


def changes_between(old: Document, new: Document) -> tuple[Change, ...]:
    """Those that could alter what a take does, so not its name, its bindings or its limits."""
    fields = (name for name in Document.__struct_fields__ if name not in ("name", "bindings", "limits"))
    return tuple(
        each for name in fields for each in _between(getattr(old, name), getattr(new, name), (name,))
    )


def _between(old: object, new: object, path: Path) -> Iterator[Change]:
    if old is new or old == new:
        return
    if isinstance(old, Struct) and isinstance(new, Struct) and type(old) is type(new):
        for name, *pair in zip(old.__struct_encode_fields__, astuple(old), astuple(new), strict=True):
            yield from _between(pair[0], pair[1], (*path, name))
    elif isinstance(old, tuple) and isinstance(new, tuple):
        yield from _between_lists(old, new, path)
    else:
        yield Change(path, to_plain(new))


def _between_lists(old: tuple[Any, ...], new: tuple[Any, ...], path: Path) -> Iterator[Change]:
    before, after = ({getattr(item, "id", None): item for item in items} for items in (old, new))
    named = (len(before), len(after)) == (len(old), len(new)) and None not in before and None not in after
    if named and [id for id in before if id in after] == [id for id in after if id in before]:
        yield from (Change((*path, str(id)), removed=True) for id in before if id not in after)
        for index, item in enumerate(new):
            if item.id in before:
                yield from _between(before[item.id], item, (*path, item.id))
            else:
                yield Change((*path, item.id), to_plain(item), added_at=index)
    elif not named and len(old) == len(new) and all(isinstance(item, Struct) for item in new):
        for index, pair in enumerate(zip(old, new, strict=True)):
            yield from _between(pair[0], pair[1], (*path, index))
    else:
        yield Change(path, to_plain(new))


def with_changes(document: Document, changes: Iterable[Change]) -> Document:
    """A validated document. A change to something that it does not have is passed over."""
    tree = _opened(document)
    for change in changes:
        _make(change, tree)
    # What was not opened is still the object that it was, which keeps validating a large scene cheap.
    fields = {name: tree.get(name) for name in Document.__struct_fields__}
    return validated(
        replace(document, **{k: tuple(v) if isinstance(v, list) else v for k, v in fields.items()})
    )


class _Items(list[Any]):
    """A list that is being changed. Changes come in its order, so a search goes on from the last one."""

    def __init__(self, items: Iterable[Any]) -> None:
        super().__init__(items)
        self._ids = [item.get("id") if isinstance(item, dict) else getattr(item, "id", None) for item in self]
        self._known = {id for id in self._ids if isinstance(id, str)}
        self._last = 0

    def place_of(self, key: str | int) -> int | None:
        if isinstance(key, int):
            return key if 0 <= key < len(self) else None
        for start in (self._last, 0) if key in self._known else ():
            with suppress(ValueError):
                self._last = self._ids.index(key, start)
                return self._last
        return None

    def add(self, place: int, key: str | int, item: object) -> None:
        self.insert(place, item)
        self._ids.insert(place, key)
        self._known.add(str(key))

    def drop(self, place: int) -> None:
        del self[place], self._ids[place]


def _make(change: Change, node: Any) -> None:
    *parents, last = change.path or ("",)
    for key in parents:
        if (place := _find(node, key)) is None:
            return
        node[place] = _opened(node[place])
        node = node[place]
    place = _find(node, last)
    if place is None:
        if change.added_at is not None and isinstance(node, _Items):
            node.add(change.added_at, last, change.value)
        elif isinstance(node, dict) and not change.removed:
            node[last] = change.value
    elif not change.removed:
        node[place] = change.value
    elif isinstance(node, _Items):
        node.drop(int(place))
    else:
        del node[place]


def _opened(node: object) -> Any:
    """A copy of its top level that can be changed."""
    if isinstance(node, Struct):
        config = node.__struct_config__
        tag = {config.tag_field: config.tag} if config.tag_field else {}
        return tag | dict(zip(node.__struct_encode_fields__, astuple(node), strict=True))
    if isinstance(node, dict):
        return dict(node)
    return _Items(node) if isinstance(node, tuple | list) and not isinstance(node, _Items) else node


def _find(node: object, key: str | int) -> str | int | None:
    if isinstance(node, dict):
        return key if key in node else None
    return node.place_of(key) if isinstance(node, _Items) else None
