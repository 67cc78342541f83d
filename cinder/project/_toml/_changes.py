"""What differs between two settings, in the terms of their TOML: keys of tables, and rows of arrays."""

import collections
import contextlib
from collections.abc import Iterator, Sequence
from typing import Any, TypeAlias

from msgspec import Struct
from msgspec.structs import replace

from cinder._schema import describe_fields
from cinder.project._toml._writer import plain

Table: TypeAlias = Struct | dict[str, Any]
"""What a TOML table means: settings, or values by name such as those of `[rules]`."""


class Change(Struct, frozen=True):
    key: str
    old: Any
    """None if there was none, or if it meant something else, being in another kind of table."""
    new: Any
    is_implied: bool
    """Whether the writer would leave the key out."""

    def addition(self) -> Any:
        """The least that a text without this key needs, to mean the new value."""
        old, new = self.old, self.new
        with contextlib.suppress(TypeError):  # some of its keys are required
            if isinstance(new, Struct) and type(old) is type(new) and old == type(new)():
                config = new.__struct_config__
                tag = {config.tag_field: config.tag} if config.tag_field else {}
                return tag | {each.key: each.addition() for each in changes(old, new) if not each.is_implied}
        return plain(new)


def changes(old: Table, new: Table) -> Iterator[Change]:
    if isinstance(old, dict) and isinstance(new, dict):
        differing = (key for key in old | new if old.get(key) != new.get(key))
        yield from (Change(key, old.get(key), new.get(key), is_implied=key not in new) for key in differing)
    elif isinstance(old, Struct) and isinstance(new, Struct):
        yield from _changed_fields(old, new)
    else:  # an entity has joined or left a prefab instance, which changes what a missing key means
        table = plain(new)
        keys = dict.fromkeys([*table, *(old if isinstance(old, dict) else old.__struct_fields__)])
        yield from (Change(key, None, table.get(key), is_implied=key not in table) for key in keys)


def _changed_fields(old: Struct, new: Struct) -> Iterator[Change]:
    config, is_alike = new.__struct_config__, type(old) is type(new)
    if not is_alike:
        yield Change(str(config.tag_field), None, config.tag, is_implied=False)
        for name in old.__struct_fields__:
            if name not in new.__struct_fields__:
                yield Change(name, None, None, is_implied=True)
    for field in describe_fields(type(new)):
        was, now = getattr(old, field.name) if is_alike else None, getattr(new, field.name)
        if not is_alike or (was is not now and was != now):
            is_usual = ((config.omit_defaults or now == ()) and now == field.default) or now == {}
            yield Change(field.name, was, now, is_implied=now is None or is_usual)


def origins(old: Sequence[Any], new: Sequence[Any]) -> list[int | None]:
    """For each item of `new`, the index of the item of `old` that it is, or was edited from, if any."""
    found: list[int | None] = [None] * len(new)
    if not (old and new):
        return found
    if isinstance(new[0], int | float) and len(old) == len(new):  # a vector
        return list(range(len(new)))
    free = dict.fromkeys(range(len(old)))
    for likeness in (_id, lambda item: item, _without_id, _name):
        waiting: dict[object, collections.deque[int]] = collections.defaultdict(collections.deque)
        for index in free:
            waiting[likeness(old[index])].append(index)
        waiting.pop(None, None)
        for row, item in enumerate(new if waiting else ()):
            if found[row] is None and (alike := waiting.get(likeness(item))):
                found[row] = origin = alike.popleft()
                del free[origin]
    # Of the rest, one that has no ID is taken to be an edit of the item that was in its place.
    follows = -1
    for row, item in enumerate(new):
        if found[row] is None and follows + 1 in free and _id(item) is None:
            found[row] = follows + 1
            del free[follows + 1]
        follows = follows if (known := found[row]) is None else known
    return found


def _id(item: object) -> object:
    return getattr(item, "id", None)


def _without_id(item: Any) -> object:
    return None if _id(item) is None or isinstance(item, dict) else replace(item, id="renamed")


def _name(item: object) -> object:
    return getattr(item, "name", None) if _id(item) is None else None
