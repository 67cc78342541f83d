"""The schema as a form needs it, and first values for what is added."""

import functools
import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

from msgspec import NODEFAULT, Struct, inspect, structs

from cinder.audio import PartMaterial
from cinder.physics import Box, Compound, ConvexHull, HeightField, Part, RagdollPart, TriangleMesh
from cinder_panels.scene.pieces import WEDGE
from cinder_panels.scene.wording import label_of
from cinder_panels.state.document import KeyPath
from cinder_panels.state.naming import free_name
from cinder_panels.widgets import fields

_NUMBERS = inspect.FloatType | inspect.IntType
_SQUARE = ((-1.0, 0.0, -1.0), (-1.0, 0.0, 1.0), (1.0, 0.0, 1.0), (1.0, 0.0, -1.0))
# The least that their schemas allow would have no volume.
_SHAPES: dict[type, Struct] = {
    ConvexHull: WEDGE,
    TriangleMesh: TriangleMesh(_SQUARE, ((0, 1, 2), (0, 2, 3))),
    HeightField: HeightField(((0.0, 0.0, 0.0), (0.0, 0.4, 0.0), (0.0, 0.0, 0.0))),
    Compound: Compound((Part(Box()),)),
}


@dataclass(frozen=True)
class FieldSpec:
    """What the schema says about a field of a struct, or an item of a list."""

    name: str
    kind: inspect.Type
    help: str = ""
    unit: str = ""
    group: str = ""
    default: Any = NODEFAULT
    optional: bool = False
    span: tuple[float, float] | None = None
    label: str = ""
    asset: str = ""
    """The kind of file, "model" or "sound", if the field is the path of one."""
    names_a_sound: bool = False
    """Whether the field is the ID of a sound material."""

    @property
    def title(self) -> str:
        """The label to show."""
        return self.label or label_of(self.name)

    def titled(self, label: str) -> "FieldSpec":
        """Returns a copy with another label."""
        return replace(self, label=label)

    @functools.cached_property
    def variants(self) -> tuple[inspect.StructType, ...]:
        """The struct types that the field may hold."""
        kinds = self.kind.types if isinstance(self.kind, inspect.UnionType) else (self.kind,)
        return tuple(each for each in kinds if isinstance(each, inspect.StructType))

    @functools.cached_property
    def items(self) -> tuple["FieldSpec", ...]:
        """A spec for each place of a tuple, or one for all the items of a list."""
        kinds = getattr(self.kind, "item_types", None) or (getattr(self.kind, "item_type", None),)
        return tuple(_spec(self.name, each, NODEFAULT, self.unit) for each in kinds if each)

    @functools.cached_property
    def is_vector(self) -> bool:
        """Whether the field is a tuple of numbers."""
        return isinstance(self.kind, inspect.TupleType) and all(
            isinstance(each.kind, _NUMBERS) for each in self.items
        )

    @property
    def limits(self) -> tuple[float, float]:
        """The lowest and highest values that are allowed."""
        low, high = getattr(self.kind, "ge", None), getattr(self.kind, "le", None)
        return (-1e6 if low is None else low, 1e6 if high is None else high)

    @property
    def slider(self) -> tuple[float, float]:
        """The values at the two ends of the field's slider."""
        return self.span or self.limits

    def clamped(self, value: float) -> float:
        """Returns a number brought within the limits, and rounded if the field is an integer."""
        value = min(max(value, self.limits[0]), self.limits[1])
        return round(value) if isinstance(self.kind, inspect.IntType) else float(value)

    @functools.cached_property
    def tip(self) -> str:
        """The tooltip's text."""
        documented = self.variants[0].cls.__doc__ if len(self.variants) == 1 else None
        help = (
            self.help or (self.items[0].help if self.items else "") or (documented or "").partition("\n")[0]
        )
        return f"{self.title}: {help[:1].lower()}{help[1:].rstrip('.')}." if help else self.title

    @functools.cached_property
    def hint(self) -> str:
        """The tooltip's second line for a number: its range and its default."""
        number = self.items[0] if self.is_vector else self
        if not isinstance(number.kind, _NUMBERS):
            return ""
        (low, high), unit = number.limits, fields.spaced(number.unit)
        default = "" if self.default in (NODEFAULT, None) else f"; {self.default} by default"
        return f"From {low:g} to {high:g}{unit}{default}. Ctrl+click to type a value."


@functools.cache
def specs_of(owner: Any) -> tuple[FieldSpec, ...]:
    """Returns a spec for each field of a struct type."""
    info = inspect.type_info(owner)
    assert isinstance(info, inspect.StructType)
    return tuple(_spec(field.name, field.type, field.default) for field in info.fields)


def spec_of(owner: Any, name: str) -> FieldSpec:
    """Returns the spec of one field of a struct type."""
    return next(spec for spec in specs_of(owner) if spec.name == name)


def struct_spec(kind: inspect.StructType) -> FieldSpec:
    """Returns a spec that holds one variant of a union."""
    return FieldSpec(str(kind.tag), kind)


def _spec(name: str, kind: inspect.Type, default: object, unit: str = "") -> FieldSpec:
    facts: dict[str, Any] = {}
    members = _members(kind, facts)
    given = tuple(each for each in members if not isinstance(each, inspect.NoneType))
    is_choice = len(given) > 1 and isinstance(given[0], inspect.StructType)
    return FieldSpec(
        name,
        inspect.UnionType(given) if is_choice else given[0],
        help=facts.get("description", ""),
        unit=facts.get("unit") or unit,
        group=facts.get("group", ""),
        default=default,
        optional=len(given) < len(members),
        span=facts.get("slider"),
        asset=facts.get("asset", ""),
        names_a_sound="asset_holder" in facts,
    )


def _members(kind: inspect.Type, facts: dict[str, Any]) -> list[inspect.Type]:
    """Looks through unions and metadata, and adds what the metadata says to `facts`."""
    if isinstance(kind, inspect.Metadata):
        facts |= (kind.extra or {}) | (kind.extra_json_schema or {})
        return _members(kind.type, facts)
    if isinstance(kind, inspect.UnionType):
        return [each for member in kind.types for each in _members(member, facts)]
    return [kind]


def initial(spec: FieldSpec, named: Callable[[KeyPath], str | None], path: KeyPath = ()) -> Any:
    """Returns a valid first value. `named` supplies one for a setting that must refer to something."""
    kind = spec.kind
    if spec.variants:
        cls = spec.variants[0].cls
        required = (each for each in specs_of(cls) if each.default is NODEFAULT)
        return _SHAPES.get(cls) or cls(
            **{each.name: initial(each, named, (*path, each.name)) for each in required}
        )
    if isinstance(kind, inspect.TupleType):
        values = [initial(each, named, (*path, index)) for index, each in enumerate(spec.items)]
        if spec.name.startswith("limits"):  # limits of nothing would lock the joint
            reach = 45 if spec.items[0].unit == "°" else 1 if spec.items[0].limits[0] < 0 else 2
            values = [spec.items[0].clamped(-reach), spec.items[1].clamped(reach)]
        return tuple(values)
    if isinstance(kind, inspect.VarTupleType):
        return tuple(initial(spec.items[0], named, (*path, index)) for index in range(kind.min_length or 0))
    if isinstance(kind, _NUMBERS):
        return spec.clamped(
            10 if spec.unit == "kg" else 0 if spec.limits[0] <= 0 else math.ceil(spec.limits[0])
        )
    if isinstance(kind, inspect.StrType):
        return named(path) or "new"
    return kind.values[0] if isinstance(kind, inspect.LiteralType) else True


def following(items: tuple[Any, ...], new: Any) -> Any:
    """Returns `new`, changed to suit being added after `items`: with a free name, for example."""
    if items and isinstance(new, RagdollPart):
        new = structs.replace(new, parent=items[-1].name)
    elif isinstance(new, PartMaterial):
        new = structs.replace(new, first=max((each.first + each.count for each in items), default=0))
    for key in {"id", "name"} & set(getattr(new, "__struct_fields__", ())):
        new = structs.replace(
            new, **{key: free_name(getattr(new, key), {getattr(each, key) for each in items})}
        )
    return new


def converted(old: Struct, new: Any) -> Any:
    """Returns `new`, with those settings of `old` that mean the same in every kind of joint or tree."""
    kept = {"anchor", "collide", "threshold", "point"} & {*old.__struct_fields__} & {*new.__struct_fields__}
    return structs.replace(new, **{name: getattr(old, name) for name in kept})
