"""Writes prefab instances as only what differs from the prefab."""

from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from cinder.project._document import Document
from cinder.project._entity import Entity
from cinder.project._prefab_reading import kept_parts
from cinder.project._toml._writer import Row, plain


def collapsed(document: Document) -> Document:
    """Returns the document as it is written: each entity of an instance is a `Row`, or is left out.

    One is left out if reading the file would put it back just as it is, and in the same place.
    """
    if not document.prefabs:
        return document
    prefabs = {each.id: each for each in document.prefabs}
    ids: dict[str, dict[str, str]] = {}
    for entity in document.entities:
        if entity.instance and entity.part:
            ids.setdefault(entity.instance, {})[entity.part] = entity.id
    instances = {
        each.id: prefabs[each.prefab].instantiate(each.id, ids.get(each.id))
        for each in document.entities
        if each.prefab
    }
    inherited = {each.id: each for made in instances.values() for each in made}
    rows: list[Any] = []
    may_follow: list[Entity] = []
    for entity in document.entities:
        if entity.id == f"{entity.instance}/{entity.part}" and entity in may_follow:
            del may_follow[: may_follow.index(entity) + 1]
        elif entity.prefab:
            parts, own = instances[entity.id][1:], ids.get(entity.id, {})
            removed = [str(each.part) for each in parts if each.part not in own]
            rows.append(_row(entity, inherited[entity.id], removed))
            may_follow = list(kept_parts(parts, removed))
        else:
            rows.append(_row(entity, inherited[entity.id], []) if entity.instance else entity)
            may_follow = []
    return replace(document, entities=tuple(rows))


def _row(entity: Entity, inherited: Entity, removed: list[str]) -> Row:
    unset: list[str] = []
    link = {"prefab": entity.prefab, "instance": entity.instance, "part": entity.part}
    own = _differences(entity, inherited, "", unset)
    named = {"id": entity.id} | {key: value for key, value in link.items() if value}
    lists = {"removed": removed, "unset": unset}
    return Row(named | own | {key: value for key, value in lists.items() if value})


def _differences(own: Struct, base: Struct, prefix: str, unset: list[str]) -> dict[str, Any]:
    table = {}
    for name in own.__struct_fields__:
        value, usual = getattr(own, name), getattr(base, name)
        if value == usual:
            continue
        if value is None:
            unset.append(prefix + name)
        elif isinstance(value, Struct) and type(value) is type(usual):
            if inner := _differences(value, usual, f"{prefix}{name}.", unset):
                table[name] = inner
        else:
            table[name] = plain(value)
    return table
