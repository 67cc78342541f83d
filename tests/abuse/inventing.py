"""Random values for fuzzing: mostly ordinary, often at the very limit, and now and then nonsense."""

import math
import typing

import msgspec
from msgspec import inspect

from cinder import BadValueError

NONSENSE = (
    None,
    "",
    "x",
    -1,
    2**70,
    math.nan,
    math.inf,
    (),
    (1, 2),
    (math.nan,) * 3,
    [[0] * 5] * 2,
    object(),
)


def number(rng, low=-1e6, high=1e6, usual=3.0):
    if rng.random() < 0.85:
        return min(max(rng.uniform(max(low, -usual), max(low, 0) + usual), low), high)
    return min(max(rng.choice([low, high, 0, 1e-30, 1e-6, 1, low / 1000, high / 1000]), low), high)


def vector(rng, limit=1e6, size=3):
    if rng.random() < 0.15:
        return tuple(rng.choice([0, 0, 1, -1]) for _ in range(size))
    return tuple(
        number(rng, -limit, limit) if rng.random() < 0.4 else rng.uniform(-2, 2) for _ in range(size)
    )


def settings(rng, kind, names=None):
    """Follows the schema, so a new field is fuzzed from the day that it is added.

    `names` gives the choices for each field that holds text.
    """
    try:
        return msgspec.convert(plain(rng, inspect.type_info(kind), names or {}), kind)
    except msgspec.ValidationError as error:  # its fields are each in range, but do not go together
        raise BadValueError(str(error)) from None


def plain(rng, kind, names, field="", depth=0):
    def inner(each, name=field):
        return plain(rng, each, names, name, depth + 1)

    match kind:
        case inspect.Metadata():
            return inner(kind.type)
        case inspect.UnionType():
            return inner(kind.types[0] if depth > 12 else rng.choice(kind.types))
        case inspect.StructType():
            chosen = [each for each in kind.fields if each.required or rng.random() < 0.35]
            tag = {kind.tag_field: kind.tag} if kind.tag_field else {}
            return tag | {each.encode_name: inner(each.type, each.name) for each in chosen}
        case inspect.TupleType():
            return [inner(each) for each in kind.item_types]
        case inspect.CollectionType():
            least = kind.min_length or 0
            return [inner(kind.item_type) for _ in range(least + rng.choice([0, 0, 1, 3]) * (depth < 12))]
        case inspect.FloatType():
            return number(rng, -1e6 if kind.ge is None else kind.ge, 1e6 if kind.le is None else kind.le)
        case inspect.IntType():
            return min(round(number(rng, kind.ge or 0, kind.le or 9, usual=2)), kind.le or 9)
        case inspect.BoolType():
            return rng.random() < 0.5
        case inspect.LiteralType():
            return rng.choice(kind.values)
        case inspect.EnumType():
            return rng.choice(list(kind.cls)).value
        case inspect.StrType():
            return "#102030" if kind.pattern else rng.choice(names.get(field, "abc"))
    return None


def one_of(rng, union, names=None):
    return settings(rng, rng.choice(typing.get_args(union)), names)
