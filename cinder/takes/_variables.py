"""The settings that a solve may vary, with the range of each."""

import math
from collections.abc import Iterator, Mapping
from typing import Any

from msgspec import Struct

from cinder._errors import BadValueError, quoted
from cinder._maths import scalar
from cinder._schema import FieldInfo, describe_fields
from cinder.project import Document, get_value

_BUILD = ("height", "radius", "crouch_height", "mass", "strength")  # they say who it is, and not how it feels
_OF_A_MOVE = ("height", "distance", "duration", "windup", "recovery", "cooldown", "fall_speed", "speed")


class Variable(Struct, frozen=True):
    path: str
    start: float
    """Its present value, or the nearest to that in its range."""
    low: float
    high: float
    is_whole: bool
    present: float

    @property
    def span(self) -> float:
        return self.high - self.low

    def tidy(self, value: float, digits: int = 4) -> float:
        """A value that a person would type: in range, and with no more digits than its range can use."""
        places = 0 if self.is_whole else digits - math.ceil(math.log10(min(self.span, max(abs(value), 1e-3))))
        value = self.start if value == self.start else min(max(round(value, places), self.low), self.high)
        return round(value) if self.is_whole else value


def variable(document: Document, rules: Any, path: str, span: tuple[float, float] | None) -> Variable:
    """`rules` are the rules' `Settings`, or None. With no `span` it has its slider's, as far as its value."""
    owner, _, name = path.rpartition(".")
    if owner == "rules" and rules is None:
        raise BadValueError(f"{quoted(path)} is a setting of rules, but none are running; name their file.")
    holder = rules if owner == "rules" else get_value(document, owner) if owner else document
    fields: Mapping[str, FieldInfo] = (
        {each.name: each for each in describe_fields(type(holder))} if isinstance(holder, Struct) else {}
    )
    present = getattr(holder, name) if name in fields else get_value(document, path)
    if isinstance(present, bool) or not isinstance(present, int | float):
        raise BadValueError(
            f"{quoted(path)} is {'not set' if present is None else 'not a number'}, so it cannot be varied."
        )
    field = fields.get(name)
    if span is None:
        reach = max(abs(present) / 2, 1)
        low, high = field.slider if field and field.slider else (present - reach, present + reach)
        low, high = min(low, present), max(high, present)
    else:
        low, high = (scalar(each, f"the range of {path}") for each in span)
    if field and field.limits:
        low, high = max(low, field.limits[0]), min(high, field.limits[1])
    if not low < high:
        limits = f", within {field.limits[0]:g} and {field.limits[1]:g}" if field and field.limits else ""
        raise BadValueError(
            f"the range of {quoted(path)} is empty; give a low end and then a higher one{limits}."
        )
    is_whole = isinstance(present, int) and not (field and isinstance(field.default, float))
    return Variable(path, min(max(present, low), high), low, high, is_whole, present)


def candidates(document: Document, rules: Any) -> Iterator[str]:
    """The paths of the numbers that make a character feel as it does."""
    player = document.player
    yield from (f"player.character.{name}" for name in _numbers(player.character) if name not in _BUILD)
    for move in player.moves:
        yield from (f"player.moves.{move.id}.{name}" for name in _OF_A_MOVE if getattr(move, name))
    if isinstance(rules, Struct):
        yield from (f"rules.{name}" for name in _numbers(rules))


def _numbers(settings: Struct) -> list[str]:
    return [name for name in settings.__struct_fields__ if type(getattr(settings, name)) in (int, float)]
