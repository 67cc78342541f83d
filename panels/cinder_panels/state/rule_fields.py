"""The fields of a user's `Settings`, as an editor needs them. They may have any metadata, or none."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Literal

import msgspec
from msgspec import Struct, inspect

from cinder import printable
from cinder.project import FieldInfo

Kind = Literal["switch", "whole", "number", "choice", "text", "other"]

_REACH = 3  # times its default: how far the slider of a number with no range goes
_LARGEST = 1e15  # ImGui's sliders are 32-bit, and refuse a span near their limit
_NUDGE = 1e-6  # inside a bound that is itself not allowed


@dataclass(frozen=True)
class RuleField:
    """One setting of the rules. Its name is the one in the document, and its default is a plain value."""

    info: FieldInfo
    kind: Kind
    options: tuple[Any, ...] = ()

    def clamped(self, value: float) -> float:
        """Returns the nearest number that the setting may have."""
        assert self.info.limits
        value = min(max(value, self.info.limits[0]), self.info.limits[1])
        return round(value) if self.kind == "whole" else value


def plain_values(settings: Struct | None) -> dict[str, Any]:
    """Returns each field of a `Settings` or a `State` as numbers, text, lists and dicts."""
    if settings is None:
        return {}
    names = zip(settings.__struct_encode_fields__, settings.__struct_fields__, strict=True)
    return {saved: _plain(getattr(settings, name)) for saved, name in names}


def rule_fields(defaults: Struct | None) -> dict[str, RuleField]:
    """Describes the settings, given a `Settings` that has its defaults."""
    info = inspect.type_info(type(defaults))
    values = plain_values(defaults)
    fields = info.fields if isinstance(info, inspect.StructType) else ()
    return {each.encode_name: _describe(each, values[each.encode_name]) for each in fields}


def _plain(value: object) -> Any:
    try:
        return msgspec.to_builtins(value, enc_hook=repr)
    except (TypeError, ValueError, RecursionError):
        return repr(value)


def _describe(field: inspect.Field, default: Any) -> RuleField:
    form, extra, help = field.type, dict[str, Any](), ""
    while True:
        if isinstance(form, inspect.Metadata):
            extra |= form.extra or {}
            help, form = (form.extra_json_schema or {}).get("description", help), form.type
        elif isinstance(form, inspect.UnionType) and len(form.types) == 2 and form.includes_none:
            form = next(each for each in form.types if not isinstance(each, inspect.NoneType))
        else:
            break
    kind: Kind = "other"
    options: tuple[Any, ...] = ()
    limits = slider = None
    if isinstance(form, inspect.BoolType):
        kind = "switch"
    elif isinstance(form, inspect.IntType | inspect.FloatType) and _is_number(default):
        kind = "whole" if isinstance(form, inspect.IntType) else "number"
        limits = _limits(form)
        slider = _span(limits, default, extra, is_whole=kind == "whole")
    elif isinstance(form, inspect.LiteralType):
        kind, options = "choice", tuple(each for each in form.values if each is not None)
    elif isinstance(form, inspect.EnumType):
        kind, options = "choice", tuple(each.value for each in form.cls)
    elif isinstance(form, inspect.StrType):
        kind = "text"
    unit, group = (printable(extra.get(key) or "") for key in ("unit", "group"))
    help = printable(help).rstrip(".") or f"The setting rules.{field.encode_name}"
    return RuleField(FieldInfo(field.encode_name, default, help, unit, group, limits, slider), kind, options)


def _is_number(value: object) -> bool:
    return isinstance(value, int | float) and abs(value) < _LARGEST


def _limits(form: inspect.IntType | inspect.FloatType) -> tuple[float, float]:
    def inside(bound: float, side: int) -> float:
        return bound + side * (1 if isinstance(form, inspect.IntType) else _NUDGE * max(abs(bound), 1))

    low = form.ge if form.ge is not None else -math.inf if form.gt is None else inside(form.gt, 1)
    high = form.le if form.le is not None else math.inf if form.lt is None else inside(form.lt, -1)
    return low, high


def _span(
    limits: tuple[float, float], default: float, extra: Mapping[str, Any], *, is_whole: bool
) -> tuple[float, float]:
    """Returns a slider's ends: those that are stated, or else some way to either side of the default."""
    match extra.get("slider"):
        case (low, high) if _is_number(low) and _is_number(high) and low < high:
            return low, high
    reach = max(_REACH * abs(default), 10 * is_whole) or 1
    low = limits[0] if _is_number(limits[0]) else 0 if default > 0 else -reach
    high = limits[1] if _is_number(limits[1]) else 0 if default < 0 else reach
    return low, high if high > low else low + reach
