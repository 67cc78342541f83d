"""Settings and their validation. A field's range, unit and help are written once, in its metadata."""

import enum
import functools
import operator
import re
from collections.abc import Mapping, Sequence
from pathlib import PurePath
from typing import Annotated, Any, TypeVar

import msgspec
import numpy as np
from msgspec import Meta, Struct, inspect

from cinder._errors import BadValueError, ItemId, Place, located, printable, quoted, suggest

T = TypeVar("T")

FARTHEST = 1e6
_UNKNOWN_KEY = re.compile(r"Object contains unknown field `(.*)`", re.DOTALL)


class Settings(Struct, frozen=True, forbid_unknown_fields=True):
    """The base class of everything that is authored and saved."""


def number(
    low: float,
    high: float,
    help: str,
    unit: str = "",
    *,
    slider: tuple[float, float] | None = None,
    group: str = "",
) -> Meta:
    """Describes a numeric field. Every float needs both bounds, which also keep NaN and infinity out."""
    extra = {"unit": unit, "slider": slider or (low, high), "group": group}
    return Meta(ge=low, le=high, description=help, extra=extra)


def about(help: str, unit: str = "", *, group: str = "") -> Meta:
    """Describes a field that has no range."""
    return Meta(description=help, extra={"unit": unit, "group": group})


Coordinate = Annotated[float, Meta(ge=-FARTHEST, le=FARTHEST)]
Point = tuple[Coordinate, Coordinate, Coordinate]
Rotation = tuple[Coordinate, Coordinate, Coordinate, Coordinate]
Name = Annotated[str, Meta(min_length=1, max_length=200)]
# A document finds the files that it names by these two types, to list, copy and relink them.
ModelPath = Annotated[str, Meta(min_length=1, max_length=4096, extra={"asset": "model"})]
SoundPath = Annotated[str, Meta(min_length=1, max_length=4096, extra={"asset": "sound"})]
# The ID of a material that is named for its sounds, so that an editor can offer to make one from a file.
SoundName = Annotated[str, Meta(min_length=1, max_length=200, extra={"asset_holder": "sound"})]


class FieldInfo(Struct, frozen=True):
    """The name, default, help, unit and range of one setting: what an editor needs to show it."""

    name: str
    default: Any
    help: str
    unit: str
    group: str
    """The heading that it is listed under, or empty."""
    limits: tuple[float, float] | None
    """The lowest and highest values allowed, if it is a number."""
    slider: tuple[float, float] | None
    """The range that a slider should span, which may be narrower than the limits."""


def describe_fields(kind: type[Struct]) -> tuple[FieldInfo, ...]:
    """Returns the fields of a settings class, in order, with their help, unit and range."""
    return _described(kind)


@functools.cache
def _described(kind: Any) -> tuple[FieldInfo, ...]:
    info = inspect.type_info(kind)
    assert isinstance(info, inspect.StructType)
    return tuple(_describe(field) for field in info.fields)


def _describe(field: inspect.Field) -> FieldInfo:
    kind = field.type
    extra: dict[str, Any] = {}
    schema: dict[str, Any] = {}
    if isinstance(kind, inspect.UnionType):
        kind = kind.types[0]
    if isinstance(kind, inspect.Metadata):
        extra, schema = kind.extra or {}, kind.extra_json_schema or {}
        kind = kind.type
    limits = None
    if isinstance(kind, inspect.FloatType | inspect.IntType) and kind.ge is not None and kind.le is not None:
        limits = (kind.ge, kind.le)
    return FieldInfo(
        name=field.name,
        default=field.default,
        help=schema.get("description", ""),
        unit=extra.get("unit", ""),
        group=extra.get("group", ""),
        limits=limits,
        slider=extra.get("slider", limits),
    )


def to_plain(value: object) -> Any:
    """Converts settings, which may hold numpy values or paths, to dicts, lists and scalars."""
    return msgspec.to_builtins(value, enc_hook=plain_leaf)


def plain_leaf(value: object) -> object:
    if isinstance(value, np.ndarray | np.generic):
        return value.tolist()
    if isinstance(value, PurePath):
        return value.as_posix()
    raise BadValueError(f"a setting cannot hold a {type(value).__name__}; use numbers, text or tuples")


def checked(value: T, kind: type[T], *, named: bool = True) -> T:
    """Returns a validated copy. Constructors and `replace` check nothing, so all settings pass through here.

    If `named`, the value is an argument and not a document: an error names its class, and has no place.
    """
    if not isinstance(value, kind):
        raise BadValueError(f"expected a {kind.__name__}, not {printable(repr(value))[:80]}")
    try:
        return from_plain(to_plain(value), type(value))
    except BadValueError as error:
        if not named:
            raise
        raise BadValueError(f"{type(value).__name__}: {error}") from None
    except RecursionError:
        raise BadValueError(f"this {kind.__name__} is nested too deeply; flatten it") from None


def from_plain(data: object, kind: type[T]) -> T:
    """Builds settings from dicts and lists, or says which key is wrong and how to mend it."""
    try:
        return msgspec.convert(data, kind)
    except msgspec.ValidationError as error:
        problem, _, path = str(error).rpartition(" - at `$")
        if not problem:
            problem, path = path, ""
        place, found, expected = _follow(path.rstrip("`"), data, inspect.type_info(kind))
        unknown = _UNKNOWN_KEY.fullmatch(problem)
        with located(*place):
            raise BadValueError(
                _explain(problem, found, expected), place=unknown.groups() if unknown else ()
            ) from None


def item_ids(items: Sequence[Any]) -> list[str | None]:
    """Returns the ID of each item of a list: its `id`, or its `name` if it has no such field, or else None.

    This is the one rule of identity for paths, the places of errors, diffs and merges.
    """
    try:
        return list(map(operator.attrgetter("id"), items))  # no Python runs for each entity of a large scene
    except AttributeError:
        return list(map(_item_id, items))


def _item_id(item: object) -> str | None:
    if isinstance(item, Struct):
        found = item.id if hasattr(item, "id") else getattr(item, "name", None)
    else:
        found = item.get("id", item.get("name")) if isinstance(item, dict) else None
    return found if isinstance(found, str) else None


def item_key(items: Sequence[object], index: int) -> ItemId | int:
    """Returns the key that leads to one item of a list: its ID if no earlier item has it, else its index."""
    *earlier, id = item_ids(items[: index + 1])
    return index if id is None or id in earlier else ItemId(id)


def _narrow(kind: inspect.Type, data: object) -> inspect.Type:
    """Looks through metadata, and picks the member of a union that the data is meant to be."""
    while isinstance(kind, inspect.Metadata):
        kind = kind.type
    if not isinstance(kind, inspect.UnionType):
        return kind
    members = [_narrow(member, data) for member in kind.types if not isinstance(member, inspect.NoneType)]
    for member in members:
        is_tagged = isinstance(member, inspect.StructType) and isinstance(data, Mapping)
        if is_tagged and data.get(member.tag_field) == member.tag:  # type: ignore[attr-defined]
            return member
    return members[0] if len(members) == 1 else inspect.UnionType(tuple(members))


def _follow(path: str, data: Any, kind: inspect.Type) -> tuple[Place, object, inspect.Type]:
    """Walks msgspec's error path. Returns its keys, the value there, and the type that was expected."""
    place: list[str | int] = []
    for key, index in re.findall(r"\.(\w+)|\[(\d+)\]", path):
        kind = _narrow(kind, data)
        place.append(key or item_key(data, int(index)))
        data = data[key] if key else data[int(index)]
        if key:
            if isinstance(kind, inspect.StructType):
                tag = inspect.LiteralType((str(kind.tag),))
                kind = next((field.type for field in kind.fields if field.encode_name == key), tag)
            elif isinstance(kind, inspect.UnionType):
                kind = inspect.LiteralType(_tags(kind))
            continue
        if isinstance(kind, inspect.TupleType):
            kind = kind.item_types[int(index)]
        elif isinstance(kind, inspect.CollectionType):
            kind = kind.item_type
    return tuple(place), data, _narrow(kind, data)


def _tags(kind: inspect.Type) -> tuple[str, ...]:
    return tuple(str(each.tag) for each in getattr(kind, "types", ()) if isinstance(each, inspect.StructType))


def _homes(key: str, kind: inspect.Type, depth: int = 2) -> list[str]:
    """Finds the tables inside this one that have the key, in case it was put under the wrong header."""
    homes = []
    for field in getattr(kind, "fields", ()) if depth else ():
        inner = _narrow(field.type, None)
        members = [each for each in getattr(inner, "types", (inner,)) if isinstance(each, inspect.StructType)]
        if any(each.encode_name == key for member in members for each in member.fields):
            homes.append(field.encode_name)
        else:
            homes += (f"{field.encode_name}.{home}" for home in _homes(key, inner, depth - 1))
    return homes


def _explain(problem: str, found: object, expected: inspect.Type) -> str:
    shown = quoted(found) if isinstance(found, str) else printable(repr(found))[:60]
    if unknown := _UNKNOWN_KEY.fullmatch(problem):
        known = [field.encode_name for field in getattr(expected, "fields", ())]
        hint = suggest(unknown[1], known)
        if homes := _homes(unknown[1], expected):
            hint = f"It belongs under {' or '.join(map(quoted, homes))}."
        return f"there is no setting {quoted(unknown[1])}. {hint}"
    if missing := re.fullmatch(r"Object missing required field `(.*)`", problem):
        offer = f" {suggest('', _tags(expected))}" if _tags(expected) else ""
        return f"{quoted(missing[1])} is missing; add it.{offer}"
    if isinstance(expected, inspect.EnumType | inspect.LiteralType):
        choices = expected.values if isinstance(expected, inspect.LiteralType) else list(expected.cls)
        names = [str(choice.value if isinstance(choice, enum.Enum) else choice) for choice in choices]
        return f"{shown} is not a choice here. {suggest(str(found), names)}"
    if isinstance(expected, inspect.StrType):
        if not isinstance(found, str):
            return f"{shown} will not do; give text, in quotes."
        if expected.pattern and expected.pattern.startswith("^[A-Za-z_]"):
            return (
                f"{shown[:60]} will not do; give a short word of letters, digits and _, with no digit first."
            )
        if expected.pattern:
            example = ', as "#c08a4e" does' if expected.pattern.startswith("^#") else ""
            return f"{shown} will not do; it must match {expected.pattern}{example}."
        return (
            f"{shown[:60]} will not do; give {expected.min_length or 0} to {expected.max_length} characters."
        )
    unquoted = ", without quotes" if isinstance(found, str) else ""
    if isinstance(expected, inspect.FloatType | inspect.IntType):
        noun = "a whole number" if isinstance(expected, inspect.IntType) else "a number"
        bounds = f" from {expected.ge:g} to {expected.le:g}" if expected.le is not None else ""
        return f"{shown} will not do; give {noun}{bounds}{unquoted}."
    if isinstance(expected, inspect.TupleType):
        return f"{shown} will not do; give a list of {len(expected.item_types)} values."
    if isinstance(expected, inspect.BoolType):
        return f"{shown} will not do; give true or false{unquoted}."
    if isinstance(expected, inspect.CollectionType) and isinstance(found, Mapping):
        return "this is a list of tables, so each takes a header in [[double brackets]]."
    if isinstance(expected, inspect.UnionType) and isinstance(found, str) and _tags(expected):
        return f"{shown} will not do; give a table, such as {{ type = {quoted(_tags(expected)[0])} }}."
    if problem.startswith("Expected "):
        wanted = problem.replace(" | null`", "`").replace("`bool`", "true or false")
        wanted = wanted.replace("`object`", "a table").replace("`array`", "a list").replace("`str`", "text")
        return f"e{wanted[1:]}."
    return problem
