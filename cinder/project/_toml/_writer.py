"""Writes settings as TOML that suits git: in the schema's order, with exact floats and a vector on one line.

The TOML libraries spread a vector over five lines, and msgspec omits a default only if it is the same object.
"""

import enum
import json
from collections.abc import Mapping
from typing import Any

from msgspec import Struct

from cinder._schema import describe_fields
from cinder.project._document import CharacterBase

_WIDEST_LINE = 110
SECTIONED_ROWS = ("characters", "prefabs")
"""The lists whose rows are too large for inline tables, and so are written with headers, as `[player]` is."""


class Row(dict[str, Any]):
    """A row of a list of tables that no struct describes, with its values as they are written."""

    @property
    def id(self) -> object:
        """The row's ID, by which it is matched with its earlier text."""
        return self.get("id")

    def __hash__(self) -> int:  # type: ignore[override]
        return hash(self.id)


def table_of(settings: Struct) -> dict[str, Any]:
    """Returns a struct's fields, without those that are None or, if its class asks, at their default."""
    config = settings.__struct_config__
    table: dict[str, Any] = {config.tag_field: config.tag} if config.tag_field else {}
    for field in describe_fields(type(settings)):
        value = getattr(settings, field.name)
        # An empty list would read as if a character had no clips at all, and bar a table added by hand.
        is_omitted = config.omit_defaults or (isinstance(settings, CharacterBase) and value == ())
        if value is not None and value != {} and not (is_omitted and value == field.default):
            table[field.name] = plain(value)
    return table


def plain(value: object) -> Any:
    if isinstance(value, Struct):
        return table_of(value)
    if isinstance(value, dict):
        return {key: plain(item) for key, item in value.items()}
    if isinstance(value, tuple):
        return [plain(item) for item in value]
    return value.value if isinstance(value, enum.Enum) else value


def dumps(table: Mapping[str, Any], prefix: str = "") -> str:
    nested = {key: value for key, value in table.items() if has_header(prefix + key, value)}
    pairs = _pairs({key: value for key, value in table.items() if key not in nested})
    return pairs + "".join(table_text(prefix + key, value) for key, value in nested.items())


def table_text(name: str, value: Any) -> str:
    """Returns a table, or a list of them, under headers of that dotted name."""
    if isinstance(value, dict):
        return f"\n[{name}]\n{dumps(value, f'{name}.')}"
    return "".join(row_text(name, item) for item in value)


def row_text(name: str, table: Mapping[str, Any]) -> str:
    return f"\n[[{name}]]\n{dumps(table, f'{name}.') if name in SECTIONED_ROWS else _pairs(table)}"


def has_header(name: str, value: object) -> bool:
    return isinstance(value, dict) or is_rows(name, value)


def is_rows(name: str, value: object) -> bool:
    """Returns whether the value of that dotted name is a list of tables that get a header each.

    They do if they hold more than plain values. Moves always do, so that one can be appended by hand.
    """
    if not value or not isinstance(value, list) or not all(isinstance(item, dict) for item in value):
        return False
    is_nested = any(isinstance(inner, dict | list) for item in value for inner in item.values())
    return is_nested or name in ("player.moves", "characters.moves", "prefabs.entities")


def _pairs(table: Mapping[str, Any]) -> str:
    return "".join(f"{key} = {value_text(value, '')}\n" for key, value in table.items())


def value_text(value: object, indent: str) -> str:
    if isinstance(value, dict):
        pairs = ", ".join(f"{key} = {value_text(inner, indent)}" for key, inner in value.items())
        return f"{{ {pairs} }}" if pairs else "{}"
    if isinstance(value, list):
        items = [value_text(item, indent + "  ") for item in value]
        several_tables = len(value) > 1 and isinstance(value[0], dict)
        too_wide = sum(map(len, items)) > _WIDEST_LINE and not isinstance(value[0], float | int)
        if several_tables or too_wide:
            return "[\n" + "".join(f"{indent}  {item},\n" for item in items) + f"{indent}]"
        return f"[{', '.join(items)}]"
    # JSON's numbers, booleans and string escapes are all TOML too, but for one more control character.
    return json.dumps(value, ensure_ascii=False).replace("\x7f", "\\u007f")
