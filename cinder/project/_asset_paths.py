"""Finds and renames the files that settings name. Any field of type `ModelPath` or `SoundPath` is found.

Both work on one field of many settings at a time, so that no Python runs for each entity of a large scene.
"""

import functools
import operator
from collections.abc import Callable, Iterable
from itertools import chain, compress, count, groupby, repeat
from typing import Any, TypeAlias, get_args

from msgspec import Meta, Struct
from msgspec.structs import fields, replace

Asset: TypeAlias = tuple[str, str]
"""A kind of file, "model" or "sound", and a path."""


def assets_in(values: Iterable[Any], kind: str = "") -> Iterable[Asset]:
    """Returns each file that some settings name, with repeats."""
    found: list[Iterable[Asset]] = []
    owner: Any
    for owner, run in groupby(values, type):
        if issubclass(owner, str):
            found.append(zip(repeat(kind), list(run)))
        elif issubclass(owner, tuple):
            found.append(assets_in(chain.from_iterable(run), kind))
        else:
            rows = list(run)
            for name, inner in _asset_fields(owner):
                found.append(assets_in(filter(None, map(operator.attrgetter(name), rows)), inner))
    return chain.from_iterable(found)


def with_assets_renamed(values: Iterable[Any], rename: Callable[[str], str]) -> list[Any]:
    """Returns some settings with each path put through `rename`. Unchanged structs stay the same objects."""
    renamed: list[Any] = []
    owner: Any
    for owner, run in groupby(values, type):
        if issubclass(owner, str):
            renamed += map(rename, run)
        elif issubclass(owner, tuple):
            renamed += (tuple(with_assets_renamed(items, rename)) for items in run)
        else:
            rows = list(run)
            for name, _ in _asset_fields(owner):
                column = list(map(operator.attrgetter(name), rows))
                old = list(filter(None, column))
                new = with_assets_renamed(old, rename)
                changes = zip(compress(count(), column), new, strict=True)
                for row, value in compress(changes, map(operator.ne, old, new)):
                    rows[row] = replace(rows[row], **{name: value})
            renamed += rows
    return renamed


@functools.cache
def _asset_fields(owner: type[Struct]) -> tuple[tuple[str, str], ...]:
    """Returns the fields that can lead to a file, each with the kind of file if it holds the path itself."""
    found = ((name, _kind_under(hint, set())) for name, hint in _hints(owner))
    return tuple((name, kind) for name, kind in found if kind is not None)


@functools.cache
def _hints(owner: type[Struct]) -> list[tuple[str, Any]]:
    return [(field.name, field.type) for field in fields(owner)]


def _kind_under(hint: Any, seen: set[type]) -> str | None:
    """Returns the kind of file that a type is the path of, "" if a struct in it names one, or else None."""
    if isinstance(hint, Meta):
        return (hint.extra or {}).get("asset")
    if isinstance(hint, type) and issubclass(hint, Struct):
        if hint in seen:  # a blend tree holds trees
            return None
        seen.add(hint)
        return "" if any(_kind_under(each, seen) is not None for _, each in _hints(hint)) else None
    return next((kind for each in get_args(hint) if (kind := _kind_under(each, seen)) is not None), None)
