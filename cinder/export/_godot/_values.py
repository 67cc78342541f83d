"""The tuned values as one Godot resource, and its classes, whose help and ranges are the schema's."""

import functools
import textwrap
from collections.abc import Callable, Iterator
from typing import Any

from msgspec import NODEFAULT, Struct, inspect

from cinder._schema import FieldInfo, describe_fields
from cinder.export._godot._carried import FIELDS
from cinder.export._godot._text import (
    Code,
    External,
    Name,
    Properties,
    Resource,
    literal,
    numbers,
    scripted,
    vector,
)
from cinder.physics import CharacterSettings
from cinder.project import CameraSettings, HitVolume, Move, MoveWindow, Player

_CLASSES: dict[type[Struct], tuple[str, str, str]] = {
    Move: ("moves/move", "CinderMove", "Something that a character does besides running and jumping."),
    MoveWindow: ("moves/window", "CinderWindow", "A stretch of a move in which it lets others in."),
    HitVolume: ("moves/hit", "CinderHit", "A ball on a bone that strikes what it touches."),
}
_RENAMED = {"when": "places"}  # a keyword of GDScript
_CAMERA = "camera_"
_LEFT_OUT = -1
_COMMENT_WIDTH = 97


def value_scripts() -> dict[str, bytes]:
    """The source of each class, by its path among the scripts."""
    scripts = {
        f"{path}.gd": _script(name, help, _declarations(kind))
        for kind, (path, name, help) in _CLASSES.items()
    }
    members = [
        "## What it can do besides run and jump.\n@export var moves: Array[CinderMove] = []",
        "## When each of its animations plays.\n@export var graph: CinderGraph",
        *_declarations(CharacterSettings),
        '\n@export_group("Camera", "camera_")',
        *_declarations(CameraSettings, _CAMERA),
    ]
    help = "A character's tuned values. Units are metres, seconds and kilograms."
    return scripts | {"values.gd": _script("CinderValues", help, members)}


def values_of(
    settings: Player, camera: CameraSettings, graph: External, bone_name: Callable[[str | int], str | None]
) -> Resource:
    def properties(value: Struct, prefix: str = "") -> Properties:
        return {
            prefix + _RENAMED.get(info.name, info.name): convert(getattr(value, info.name), kind)
            for info, kind, _ in _fields(type(value))
        }

    def convert(value: object, kind: inspect.Type) -> object:
        if isinstance(value, HitVolume):
            bone = None if value.bone is None else bone_name(value.bone)
            if bone is None and value.bone is not None:  # the player's move, on another skeleton
                (right, up, back), size = value.offset, settings.character
                place: object = vector((right, up + 0.7 * size.height, back - 2 * size.radius))
            else:
                place = vector(value.offset)
            return scripted("moves/hit", **properties(value) | {"bone": Name(bone or ""), "offset": place})
        if isinstance(value, Struct):
            return scripted(_CLASSES[type(value)][0], **properties(value))
        if (
            isinstance(value, tuple)
            and isinstance(kind, inspect.VarTupleType)
            and not _is_float(kind.item_type)
        ):
            return [convert(each, _bare(kind.item_type)[0]) for each in value]
        return _plain(value, kind)

    return scripted(
        "values",
        **properties(settings.character),
        **properties(camera, _CAMERA),
        graph=graph,
        moves=[scripted("moves/move", **properties(move)) for move in settings.moves],
    )


@functools.cache
def _fields(kind: Any) -> list[tuple[FieldInfo, inspect.Type, bool]]:
    """Each field that is carried, with its type, and whether it may be left out."""
    whole, found = inspect.type_info(kind), []
    assert isinstance(whole, inspect.StructType)
    for info, field in zip(describe_fields(kind), whole.fields, strict=True):
        bare, is_optional = _bare(field.type)
        if info.name in FIELDS[kind] and (not isinstance(bare, inspect.StructType) or bare.cls in _CLASSES):
            found.append((info, bare, is_optional))
    return found


def _bare(kind: inspect.Type) -> tuple[inspect.Type, bool]:
    if isinstance(kind, inspect.Metadata):
        return _bare(kind.type)
    if isinstance(kind, inspect.UnionType):
        return _bare(kind.types[0])[0], kind.includes_none
    return kind, False


def _is_float(kind: inspect.Type) -> bool:
    return isinstance(_bare(kind)[0], inspect.FloatType)


def _plain(value: object, kind: inspect.Type) -> object:
    match kind, value:
        case inspect.StrType(), _:
            return Name(value if isinstance(value, str) else "")
        case inspect.FloatType(), None | float() | int():
            return float(_LEFT_OUT if value is None else value)
        case inspect.IntType(), None:
            return _LEFT_OUT
        case inspect.TupleType(), tuple():
            return vector(value)
        case inspect.VarTupleType(), tuple() if value:
            return numbers("PackedFloat64Array", value)
    return value


def _script(name: str, help: str, members: Iterator[str] | list[str]) -> bytes:
    return "\n".join([f"class_name {name}", "extends Resource", f"## {help}", "", *members, ""]).encode()


def _declarations(kind: type[Struct], prefix: str = "") -> Iterator[str]:
    group = ""
    for info, bare, is_optional in _fields(kind):
        if info.group not in ("", group):
            group = info.group
            yield f"\n@export_group({literal(group)})"
        is_number = isinstance(bare, inspect.FloatType | inspect.IntType)
        help = f"{info.help or 'Its ' + info.name}." + f" Use {_LEFT_OUT} to leave it out." * (
            is_optional and is_number
        )
        yield from (f"## {line}" for line in textwrap.wrap(help, _COMMENT_WIDTH))
        annotation, typed = _annotation(info, bare, is_optional), _typed(info, bare)
        line = f"{annotation} var {prefix}{_RENAMED.get(info.name, info.name)}{typed}"
        yield line if len(line) <= 100 else line.replace(") var ", ")\nvar ")


def _annotation(info: FieldInfo, kind: inspect.Type, is_optional: bool) -> str:
    choices = _bare(kind.item_type)[0] if isinstance(kind, inspect.VarTupleType) else kind
    if isinstance(choices, inspect.LiteralType):
        return f"@export_enum({', '.join(map(literal, choices.values))})"
    if not (info.slider and info.limits):
        return "@export"
    low, high = _LEFT_OUT if is_optional else info.slider[0], info.slider[1]
    hints = ["or_greater"] * (high < info.limits[1]) + ["or_less"] * (low > info.limits[0])
    hints += [f"suffix:{info.unit}"] * bool(info.unit)
    step = 1 if isinstance(kind, inspect.IntType) else 0.001
    return f"@export_range({', '.join([f'{low:g}', f'{high:g}', f'{step:g}', *map(literal, hints)])})"


def _typed(info: FieldInfo, kind: inspect.Type) -> str:
    """What follows a variable's name: its type and its default."""
    if isinstance(kind, inspect.StructType):
        return f": {_CLASSES[kind.cls][1]}"
    if isinstance(kind, inspect.VarTupleType):
        item = _bare(kind.item_type)[0]
        if isinstance(item, inspect.FloatType):
            return f" := PackedFloat64Array({literal(info.default)})"
        if isinstance(item, inspect.StructType):
            return f": Array[{_CLASSES[item.cls][1]}] = []"
        return f": Array[{'String' if isinstance(item, inspect.LiteralType) else 'StringName'}] = []"
    default = _plain(None if info.default is NODEFAULT else info.default, kind)
    return f" := {default.text if isinstance(default, Code) else literal(default)}"
