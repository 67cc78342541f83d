"""Making, applying, reverting and unpacking prefabs, as pure functions from one document to the next."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from cinder import BadValueError, printable
from cinder.project import Document, Entity, Prefab, get_value, set_value
from cinder_panels.scene import edits
from cinder_panels.state.document import KeyPath
from cinder_panels.state.naming import free_name

_OWN_OF_A_ROOT = ("name", "parent", "position", "angles")


@dataclass(frozen=True)
class Override:
    """One way in which an instance differs from its prefab."""

    entity: Entity
    """The entity as the scene has it or, if it was removed, as the prefab would."""
    keys: KeyPath = ()
    """The place of the value in the entity. With none, the whole entity was added or removed."""
    is_removal: bool = False


def root_of(entity: Entity) -> str | None:
    """Returns the ID of the root of the instance that an entity belongs to, if it belongs to one."""
    return entity.id if entity.prefab else entity.instance


def prefab_of(document: Document, root: str) -> Prefab:
    """Returns the prefab of the instance with that root."""
    prefab: Prefab = get_value(document, ("prefabs", str(document.scene[root].prefab)))
    return prefab


def instances_of(document: Document, prefab: str) -> list[str]:
    """Returns the IDs of the roots of a prefab's instances."""
    return [each.id for each in document.entities if each.prefab == prefab]


def made_of(document: Document, ids: list[str]) -> tuple[Document, str]:
    """Returns the document with those entities as the first instance of a new prefab, and its root's ID.

    Several entities are grouped first.
    """
    roots = edits.outermost(document, ids)
    for entity in map(document.scene.__getitem__, roots):
        if entity.instance:
            name = printable(entity.label)
            raise BadValueError(f'"{name}" is a part of a prefab instance. Unpack that, or select its root.')
    document, root = edits.grouped(document, roots) if len(roots) > 1 else (document, roots[0])
    name = free_name(document.scene[root].label, {each.id for each in document.prefabs})
    document, prefab = _captured(document, root, name, None)
    return replace(document, prefabs=(*document.prefabs, prefab)), root


def new_instance(document: Document, prefab: Prefab) -> tuple[Entity, ...]:
    """Returns the entities of another instance, at the origin and with an ID that is free."""
    return prefab.instantiate(free_name(prefab.id[:100], document.scene))


def overrides(document: Document, root: str) -> list[Override]:
    """Returns every way in which an instance differs from its prefab, but for its name and its place."""
    scene, inherited = document.scene, _inherited(document, root)
    found = []
    for entity in map(scene.__getitem__, scene.family(root)):
        if root_of(entity) == root:
            differing = _differences(entity, inherited.pop(entity.id))
            own = _OWN_OF_A_ROOT if entity.prefab else ()
            found += [Override(entity, keys) for keys in differing if keys[0] not in own]
        elif root_of(scene[str(entity.parent)]) == root:
            found.append(Override(entity))
    lost = inherited.values()
    return found + [Override(each, is_removal=True) for each in lost if each.parent not in inherited]


def applied(document: Document, root: str, only: Override | None = None) -> Document:
    """Returns the document with one value that an instance overrides, or all its overrides, in its prefab."""
    old = prefab_of(document, root)
    linked, new = _captured(document, root, old.id, old)
    if only is None:
        return set_value(linked, ("prefabs", old.id), new)
    path = ("prefabs", old.id, "entities", only.entity.part or old.entities[0].id, *only.keys)
    try:
        return set_value(document, path, get_value(replace(document, prefabs=(new,)), path))
    except BadValueError as error:
        raise BadValueError(f"This override may depend on another, so try Apply all. {error}") from None


def reverted(document: Document, root: str, only: Override | None = None) -> Document:
    """Returns the document with one override of an instance, or all, as the prefab has it."""
    inherited = _inherited(document, root)
    if only and only.keys:
        path = ("entities", only.entity.id, *only.keys)
        return set_value(document, path, get_value(replace(document, entities=(*inherited.values(),)), path))
    chosen = [only] if only else [each for each in overrides(document, root) if not each.keys]
    if only is None:
        own = {name: getattr(document.scene[root], name) for name in _OWN_OF_A_ROOT}
        inherited[root] = replace(inherited[root], **own)
        document = edits.with_entities(document, (e for e in inherited.values() if e.id in document.scene))
    back = {each.entity.id for each in chosen if each.is_removal}
    for entity in inherited.values():
        if entity.parent in back and entity.id not in document.scene:
            back.add(entity.id)
    restored = (each for each in inherited.values() if each.id in back)
    document = replace(document, entities=(*document.entities, *restored))
    return edits.deleted(document, [each.entity.id for each in chosen if not each.is_removal])


def unpacked(document: Document, roots: list[str]) -> Document:
    """Returns the document with those instances as ordinary entities, which follow no prefab."""
    scene = document.scene
    members = (scene[id] for root in roots for id in scene.family(root) if root_of(scene[id]) == root)
    return edits.with_entities(document, map(edits.unlinked, members))


def renamed(document: Document, old: str, new: str) -> Document:
    """Returns the document with a prefab under another name."""
    roots = (replace(document.scene[id], prefab=new) for id in instances_of(document, old))
    prefabs = tuple(replace(each, id=new) if each.id == old else each for each in document.prefabs)
    return replace(edits.with_entities(document, roots), prefabs=prefabs)


def removed(document: Document, prefab: str) -> Document:
    """Returns the document without a prefab. Its instances are unpacked, and stay."""
    kept = tuple(each for each in document.prefabs if each.id != prefab)
    return replace(unpacked(document, instances_of(document, prefab)), prefabs=kept)


def left_out(document: Document, ids: list[str], root: str | None = None) -> list[str]:
    """Returns a sentence for each thing in these entities that a prefab made from them cannot hold."""
    scene = document.scene
    family = {each: scene[each] for id in ids for each in scene.family(id)}
    nested = [each.label for each in family.values() if each.prefab and each.id != root]
    tied = [e.label for e in family.values() if any(a.to and a.to not in family for a in e.attachments)]
    return [
        *(
            f'"{printable(each)}" no longer follows its own prefab, as prefabs do not nest.'
            for each in nested
        ),
        *(f'The joint of "{printable(each)}" leads outside, so only this instance has it.' for each in tied),
    ]


def _inherited(document: Document, root: str) -> dict[str, Entity]:
    """Returns the entities that an instance would have with no overrides, by ID."""
    scene, prefab = document.scene, prefab_of(document, root)
    ids = {part.id: free_name(f"{root}/{part.id}", scene) for part in prefab.entities}
    ids |= {str(scene[id].part): id for id in scene.family(root) if scene[id].instance == root}
    return {each.id: each for each in prefab.instantiate(root, ids)}


def _captured(document: Document, root: str, name: str, old: Prefab | None) -> tuple[Document, Prefab]:
    """Returns a prefab of all that is under `root`, and the document with those entities as its instance."""
    family = [document.scene[id] for id in document.scene.family(root)]
    parts = {root: old.entities[0].id if old else root}
    parts |= {each.id: str(each.part) for each in family if old and each.instance == root}
    known = {each.id: each for each in old.entities} if old else {}
    for entity in family:
        if entity.id not in parts:
            parts[entity.id] = free_name(entity.id.rpartition("/")[2] or "part", {*parts.values()}, known)
    made = {}
    for entity in family:
        id = parts[entity.id]
        joints = (
            replace(each, to=each.to and parts[each.to])
            for each in entity.attachments
            if each.to is None or each.to in parts
        )
        made[id] = replace(
            edits.unlinked(entity),
            id=id,
            name="" if entity.label == id else entity.label,
            parent=parts.get(entity.parent or ""),
            attachments=tuple(joints),
        )
    top = made[parts[root]]
    made[top.id] = replace(top, name="", position=(0.0, 0.0, 0.0), angles=(0.0, 0.0, 0.0))
    # The prefab keeps its order while that still has each parent first, so that its text changes little.
    order = [*(id for id in known if id in made), *(id for id in made if id not in known)]
    rank = {id: place for place, id in enumerate(order)}
    if any(each.parent and rank[each.parent] > rank[each.id] for each in made.values()):
        order = list(made)
    prefab = Prefab(name, tuple(made[id] for id in order))
    names = {each.id: each.name for each in prefab.instantiate(root, {v: k for k, v in parts.items()})}
    linked = [
        replace(each, name=names[each.id], prefab=None, instance=root, part=parts[each.id])
        for each in family[1:]
    ]
    return edits.with_entities(document, [replace(family[0], prefab=name), *linked]), prefab


def _differences(own: Any, inherited: Any, keys: KeyPath = ()) -> Iterator[KeyPath]:
    if own is inherited or own == inherited:
        return
    if isinstance(own, Struct) and type(own) is type(inherited):
        for name in own.__struct_fields__:
            yield from _differences(getattr(own, name), getattr(inherited, name), (*keys, name))
    else:
        yield keys
