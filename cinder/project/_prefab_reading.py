"""Reads prefab instances, of which project.toml holds only what differs from the prefab.

So a change that is typed into a prefab reaches its instances when the file is next read.
"""

from collections.abc import Collection, Iterator, Sequence
from typing import Annotated, Any

from msgspec import Meta, Struct
from msgspec.structs import replace

from cinder._errors import BadValueError, ItemId, located, quoted, suggest
from cinder._schema import Name, from_plain, to_plain
from cinder.project._entity import Entity
from cinder.project._prefab import Prefab


class _Link(Struct, frozen=True):
    """The keys of an entity's row that say what it inherits."""

    id: Name
    prefab: Name | None = None
    instance: Name | None = None
    part: Name | None = None
    removed: tuple[Name, ...] = ()
    """The parts that an instance does without."""
    unset: tuple[Annotated[str, Meta(min_length=1)], ...] = ()
    """The dotted keys of the prefab's settings that this entity does without, since TOML has no None."""


class _Prefabs(Struct, frozen=True):
    prefabs: tuple[Prefab, ...] = ()


def is_linked(row: object) -> bool:
    """Returns whether a row of the file is the root or another part of an instance."""
    return isinstance(row, dict) and ("prefab" in row or "instance" in row)


def expanded(table: dict[str, Any]) -> dict[str, Any]:
    """Returns a project's table with every entity of its instances written out in full."""
    rows = table.get("entities")
    if not isinstance(rows, list) or not any(map(is_linked, rows)):
        return table
    prefabs = {each.id: each for each in from_plain({"prefabs": table.get("prefabs", ())}, _Prefabs).prefabs}
    links: dict[int, _Link] = {}
    ids: dict[str, dict[str, str]] = {}
    for index, row in enumerate(rows):
        if is_linked(row):
            with located("entities", ItemId(row["id"]) if isinstance(row.get("id"), str) else index):
                links[index] = link = from_plain(row, _Link)
            if link.instance and link.part:
                ids.setdefault(link.instance, {}).setdefault(link.part, link.id)
    inherited: dict[str, Entity] = {}
    implied: dict[str, list[Entity]] = {}
    for link in links.values():
        if link.prefab:
            _require(link, "prefab", "prefab", link.prefab, prefabs)
            own, names = ids.get(link.id, {}), [each.id for each in prefabs[link.prefab].entities[1:]]
            noun = f"entity under the root of the prefab {quoted(link.prefab)} named"
            for name in link.removed:
                _require(link, "removed", noun, name, names)
            for name, id in own.items():
                _require(_Link(id), "part", noun, name, names)
            root, *parts = prefabs[link.prefab].instantiate(link.id, own)
            inherited |= {each.id: each for each in (root, *parts)}
            implied[link.id] = [each for each in kept_parts(parts, link.removed) if each.part not in own]
    for link in links.values():
        _require(link, "instance", "prefab instance", link.instance, implied)
    full = []
    for index, row in enumerate(rows):
        if index in links:
            link, base = links[index], to_plain(inherited.get(links[index].id)) or {}
            with located("entities", ItemId(link.id), "unset"):
                for path in link.unset if base else ():
                    _unset(base, path)
            full.append(_overlaid(base, {k: v for k, v in row.items() if k not in ("removed", "unset")}))
            full += map(to_plain, implied.get(link.id, ()))
        else:
            full.append(row)
    return table | {"entities": full}


def _require(link: _Link, key: str, noun: str, name: str | None, known: Collection[str]) -> None:
    if name is not None and name not in known:
        with located("entities", ItemId(link.id), key):
            raise BadValueError(f"there is no {noun} {quoted(name)}. {suggest(name, sorted(known))}")


def kept_parts(parts: Sequence[Entity], removed: Collection[str]) -> Iterator[Entity]:
    """Yields the parts that an instance has not removed, without their joints to those that it has."""
    gone = {each.id for each in parts if each.part in removed}
    for part in parts:
        if part.id in gone or part.parent in gone:
            gone.add(part.id)
    for part in parts:
        if part.id not in gone:
            yield replace(part, attachments=tuple(each for each in part.attachments if each.to not in gone))


def _unset(table: dict[str, Any], path: str) -> None:
    """Removes a dotted key. One that the prefab no longer sets needs no removing."""
    *above, last = keys = path.split(".")
    if keys[0] not in Entity.__struct_fields__:
        hint = suggest(keys[0], Entity.__struct_fields__)
        raise BadValueError(f"there is no setting {quoted(keys[0])}. {hint}")
    for key in above:
        table = table[key] if isinstance(table.get(key), dict) else {}
    table.pop(last, None)


def _overlaid(base: Any, own: Any) -> Any:
    if not (isinstance(base, dict) and isinstance(own, dict)):
        return own
    if own.get("type", base.get("type")) != base.get("type"):
        return own
    return base | {key: _overlaid(base.get(key), value) for key, value in own.items()}
