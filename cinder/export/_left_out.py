"""Finds what an export does not carry. It starts from what is carried, so a new setting cannot be missed."""

import functools
from collections.abc import Collection, Iterator, Mapping
from typing import TypeAlias

from msgspec import NODEFAULT, Struct
from msgspec.structs import astuple, fields

from cinder._errors import listed, printable
from cinder._schema import describe_fields, item_ids
from cinder.anim import ClipEdit
from cinder.project import BoneAttachment, BorrowedClips, Fit, Limit, Prefab, Project

Carried: TypeAlias = Mapping[type[Struct], Collection[str]]
"""For each class of settings, the fields that an export carries, or that mean nothing outside the editor."""

WHOLE = "*"
"""In place of a class's fields: all of them are carried, with everything under them."""

IN_THE_MODEL = (
    *("model", "clips", "borrowed", "clip_edits", "fit"),
    *("scale", "facing_degrees", "offset", "hidden", "attachments"),
)
"""The settings of a character that go into making its model."""

# An export has the results of these, or they mean nothing outside Cinder.
_USED_UP: Carried = dict.fromkeys((BoneAttachment, BorrowedClips, ClipEdit, Fit, Limit, Prefab), WHOLE)
_SANDBOX_ONLY = ("seed", "audio.chime")


def left_out(project: Project, carried: Carried) -> list[str]:
    """A line for each setting that is in use and is not carried, and for the project's rules."""
    places: dict[tuple[type[Struct], str], list[str]] = {}
    for kind, field, place in _uncarried(project.document, "", {**_USED_UP, **carried}):
        places.setdefault((kind, field), []).append(place)
    lines = []
    for (kind, field), found in places.items():
        help = next(each.help for each in describe_fields(kind) if each.name == field)
        more = f" and {len(found) - 1} more like it" * (len(found) > 1)
        lines.append(f"{printable(found[0])}{more}" + f": {help[:1].lower()}{help[1:]}" * bool(help))
    if code := sorted(file.name for file in project.folder.glob("*.py")):
        lines.append(f"{listed(code)}: rules in Python; write them again in the other engine's language")
    return lines


def _uncarried(value: object, place: str, carried: Carried) -> Iterator[tuple[type[Struct], str, str]]:
    if isinstance(value, tuple) and value and isinstance(value[0], Struct):
        for index, (item, id) in enumerate(zip(value, item_ids(value), strict=True)):
            yield from _uncarried(item, f"{place}{id or index}.", carried)
    elif isinstance(value, Struct) and (known := carried.get(type(value), ())) != WHOLE:
        for name, default in _defaults(type(value)):
            own = getattr(value, name)
            if place + name in _SANDBOX_ONLY:
                continue
            if name in known:
                yield from _uncarried(own, f"{place}{name}.", carried)
            elif _is_on(own) or (own != default and default is not NODEFAULT):
                yield type(value), name, place + name


@functools.cache
def _defaults(kind: type[Struct]) -> list[tuple[str, object]]:
    return [(field.name, field.default) for field in fields(kind)]


def _is_on(value: object) -> bool:
    """A setting that does something by default is lost just as one that the user turned on is."""
    if isinstance(value, Struct):
        return _is_on(astuple(value))
    return any(map(_is_on, value)) if isinstance(value, tuple) else bool(value)
