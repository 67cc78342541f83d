"""Carries the user's changes from one fit over to the next."""

from collections import Counter
from collections.abc import Callable, Hashable, Mapping
from typing import Any, TypeVar

from msgspec import Struct
from msgspec.structs import replace

from cinder.anim import Leaf, Plant, Transition

T = TypeVar("T")


def merged(built: T, edited: T, rebuilt: T) -> T:
    """Whatever differs between `built` and `edited` is the user's and stays. The rest follows `rebuilt`."""
    if edited == built:
        return rebuilt
    if rebuilt == built or not type(built) is type(edited) is type(rebuilt):
        return edited
    if isinstance(edited, Struct):
        fields = edited.__struct_fields__
        three = (built, edited, rebuilt)
        return replace(edited, **{name: merged(*(getattr(each, name) for each in three)) for name in fields})
    if isinstance(edited, tuple) and all(
        isinstance(item, Struct) and not isinstance(item, Plant) for item in edited
    ):
        return _merged_lists(*map(_keyed, (built, edited, rebuilt)))  # type: ignore[return-value]
    return edited


def _merged_lists(
    built: dict[Hashable, T], edited: dict[Hashable, T], rebuilt: dict[Hashable, T]
) -> tuple[T, ...]:
    keys = [key for key in edited if key in rebuilt or edited[key] != built.get(key)]
    # Order can matter, as among transitions, so a new item goes in after the one that it was built after.
    place = 0
    for key in rebuilt:
        if key in keys:
            place = keys.index(key) + 1
        elif key not in built:
            keys.insert(place, key)
            place += 1
    in_all = built.keys() & edited.keys() & rebuilt.keys()
    return tuple(
        merged(built[key], edited[key], rebuilt[key]) if key in in_all else (rebuilt | edited)[key]
        for key in keys
    )


def _keyed(items: Any) -> dict[Hashable, Any]:
    seen: Counter[Hashable] = Counter()
    keyed: dict[Hashable, Any] = {}
    for item in items:
        names = (getattr(item, field, None) for field in ("id", "name", "clip", "parameter"))
        name = (item.source, item.target) if isinstance(item, Transition) else next(filter(None, names), None)
        seen[name] += 1
        keyed[name, seen[name]] = item
    return keyed


def with_clips_renamed(value: T, names: Mapping[str, str]) -> T:
    renamed: Callable[[Any], Any] = lambda inner: with_clips_renamed(inner, names)  # noqa: E731
    if isinstance(value, Leaf):
        return replace(value, clip=names.get(value.clip, value.clip))
    if isinstance(value, Struct):
        return replace(value, **{name: renamed(getattr(value, name)) for name in value.__struct_fields__})
    return tuple(map(renamed, value)) if isinstance(value, tuple) else value  # type: ignore[return-value]
