"""Prefabs, and how their instances follow them.

A document holds every entity of an instance in full, so nothing that plays or edits a scene needs to know of
prefabs. An override is a value in which such an entity differs from its part of the prefab.
"""

from collections.abc import Iterable, Mapping
from typing import Annotated, Any

from msgspec import Meta, Struct
from msgspec.structs import replace

from cinder._errors import BadValueError, ItemId, located, quoted
from cinder._maths import ZERO
from cinder._schema import Name, Settings, about
from cinder.project._entity import Entity


class Prefab(Settings, frozen=True):
    """A template of entities, which can be placed many times. Its instances follow changes to it."""

    id: Annotated[Name, about("What its instances know it by")]
    entities: Annotated[
        tuple[Entity, ...], Meta(min_length=1), about("Its parts: the root, and each other after its parent")
    ]

    def instantiate(self, id: str, ids: Mapping[str, str] | None = None) -> tuple[Entity, ...]:
        """Returns the entities of an instance at the origin, with `id` as the ID of its root.

        Each other entity's ID is "ID/PART", unless `ids` gives another for the ID of its part.
        """
        root, *parts = self.entities
        names = {each.id: f"{id}/{each.id}" for each in parts} | dict(ids or {}) | {root.id: id}

        def renamed(part: Entity, /, **changes: Any) -> Entity:
            joints = tuple(replace(each, to=names.get(each.to or "")) for each in part.attachments)
            return replace(part, id=names[part.id], attachments=joints, **changes)

        return (
            renamed(root, prefab=self.id, name="", position=ZERO, angles=ZERO),
            *(
                renamed(
                    part,
                    name=part.name or ("" if names[part.id] == part.id else part.id),
                    parent=names[part.parent or root.id],
                    instance=id,
                    part=part.id,
                )
                for part in parts
            ),
        )

    def __post_init__(self) -> None:
        seen: set[str | None] = set()
        for part in self.entities:
            name = quoted(part.id)
            if part.id in seen:
                raise BadValueError(f"two of its entities have the id {name}; rename one.")
            if part.prefab or part.instance:
                raise BadValueError(
                    f"{name} is itself of a prefab, and prefabs do not nest; copy its settings."
                )
            if not seen and part.parent is not None:
                raise BadValueError(f"{name} is its first entity and so its root; remove that one's parent.")
            if seen and part.parent not in seen:
                root = quoted(self.entities[0].id)
                raise BadValueError(f"{name} needs a parent that is listed before it, such as {root}.")
            seen.add(part.id)


def following(
    entities: tuple[Entity, ...], old: Iterable[Prefab], new: Iterable[Prefab]
) -> tuple[Entity, ...]:
    """Returns a scene whose instances have taken the changes to their prefabs, but for their overrides."""
    before = {each.id: each for each in old}
    changed = {each.id: each for each in new if before.get(each.id, each) != each}
    members: dict[str | None, dict[str | None, Entity]] = {}
    for entity in entities if changed else ():
        if entity.instance or entity.prefab in changed:
            members.setdefault(entity.instance or entity.id, {})[entity.part] = entity
    taken = {each.id for each in entities}
    replaced: dict[str, list[Entity]] = {}
    heirs: dict[str | None, str] = {}
    for own in members.values():
        if (root := own.get(None)) and root.prefab:
            results = _followed(own, before[root.prefab], changed[root.prefab], taken)
            heirs |= {id: root.id for id, result in results.items() if not result or result[0].id != id}
            replaced |= results
    if not replaced:
        return entities
    result = (new for each in entities for new in replaced.get(each.id, (each,)))
    return tuple(_without_ties_to(heirs, each) for each in result)


def _followed(
    own: Mapping[str | None, Entity], old: Prefab, new: Prefab, taken: set[str]
) -> dict[str, list[Entity]]:
    """Returns what takes the place of each entity of one instance, which `own` holds by part."""
    root = own[None]
    ids = {part: each.id for part, each in own.items() if part}
    for part in (each.id for each in new.entities[1:] if each.id not in ids):
        ids[part] = f"{root.id}/{part}"
        while ids[part] in taken:
            ids[part] += "'"
    was, now = ({each.part: each for each in prefab.instantiate(root.id, ids)} for prefab in (old, new))
    results: dict[str, list[Entity]] = {each.id: [] for each in own.values()}
    present, last = {each.id for each in own.values()}, list(results)[-1]
    added = []
    for name, model in now.items():
        if name in own:
            with located("entities", ItemId(model.id)):
                results[model.id].append(_merged(own[name], was.get(name, model), model, root.id))
        elif name not in was and model.parent in present:
            present.add(model.id)
            added.append(model)
    results[last] += added
    lacking: dict[str | None, str] = {each.id: root.id for each in now.values() if each.id not in present}
    return {id: [_without_ties_to(lacking, each) for each in result] for id, result in results.items()}


def _merged(entity: Entity, was: Entity, now: Entity, instance: str) -> Entity:
    try:
        merged: Entity = _with_changes(entity, was, now)
    except BadValueError as error:
        cure = f"That comes of an override in the instance {quoted(instance)}; revert it, or unpack that one."
        raise BadValueError(f"{error} {cure}") from None
    return merged


def _with_changes(own: Any, was: Any, now: Any) -> Any:
    if was == now:
        return own
    if own == was:
        return now
    if not (isinstance(own, Struct) and type(own) is type(was) is type(now)):
        return own
    fields = own.__struct_fields__
    return replace(own, **{f: _with_changes(*(getattr(each, f) for each in (own, was, now))) for f in fields})


def _without_ties_to(heirs: Mapping[str | None, str], entity: Entity) -> Entity:
    """Drops joints to the entities that are gone, and moves their children to the one given for each."""
    joints = [each for each in entity.attachments if each.to not in heirs]
    if entity.parent not in heirs and len(joints) == len(entity.attachments):
        return entity
    return replace(entity, parent=heirs.get(entity.parent, entity.parent), attachments=tuple(joints))
