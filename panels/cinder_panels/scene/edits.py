"""Changes to the scene, as pure functions from one document to the next."""

from collections.abc import Collection, Iterable, Mapping, Sequence

import numpy as np
from msgspec.structs import replace
from numpy.typing import ArrayLike, NDArray

from cinder import BadValueError, printable
from cinder.physics import Distance, LayerConfig
from cinder.project import Attachment, CharacterDesign, Document, Entity
from cinder_panels.scene.scaling import scaled, vector
from cinder_panels.state.entities import with_each_entity
from cinder_panels.state.move_lists import without_missing_states
from cinder_panels.state.naming import free_name

Matrix = NDArray[np.floating]


def with_entities(document: Document, changed: Iterable[Entity]) -> Document:
    """Returns the document with each changed entity in place of the one that has its ID."""
    scene, entities = document.scene, list(document.entities)
    for entity in changed:
        entities[scene.row(entity.id)] = entity
    return replace(document, entities=tuple(entities))


def outermost(document: Document, ids: Collection[str]) -> list[str]:
    """Returns the IDs without those that are under another of them, and so move along with it."""
    scene, chosen = document.scene, set(ids)
    return [id for id in ids if not any(each.id in chosen for each in scene.ancestors(id))]


def added(document: Document, entities: Sequence[Entity]) -> Document:
    """Returns the document with entities added under free IDs. References among them are kept."""
    ids: dict[str, str] = {}
    given: set[str] = set()
    for entity in entities:
        wanted = f"{ids[entity.instance]}/{entity.part}" if entity.instance in ids else entity.id
        ids[entity.id] = free_name(wanted if len(wanted) < 180 else entity.id, document.scene, given)
        given.add(ids[entity.id])

    def renamed(id: str | None) -> str | None:
        return ids.get(id or "", id)

    def relinked(entity: Entity) -> Entity:
        if entity.instance not in ids:  # a part that is copied without its root is an ordinary entity
            return unlinked(entity) if entity.instance else entity
        return replace(entity, instance=ids[entity.instance], name=entity.label)

    new = (
        replace(
            relinked(each),
            id=ids[each.id],
            parent=renamed(each.parent),
            attachments=tuple(replace(joint, to=renamed(joint.to)) for joint in each.attachments),
        )
        for each in entities
    )
    return replace(document, entities=(*document.entities, *new))


def unlinked(entity: Entity) -> Entity:
    """Returns the entity as one that belongs to no prefab instance."""
    return replace(entity, prefab=None, instance=None, part=None)


def duplicated(document: Document, ids: Collection[str], offset: ArrayLike) -> tuple[Document, list[str]]:
    """Returns the document with entities and their children copied, and the IDs of the outermost copies."""
    scene, shift = document.scene, np.eye(4)
    shift[:3, 3] = offset
    roots = [_put(document, scene[id], shift @ scene.transform(id)) for id in outermost(document, ids)]
    roots = [replace(each, name=f"{each.name[:190]} copy") if each.name else each for each in roots]
    below = [scene[id] for root in roots for id in scene.family(root.id)[1:]]
    result = added(document, [*roots, *below])
    return result, [each.id for each in result.entities[len(document.entities) :][: len(roots)]]


def deleted(document: Document, ids: Iterable[str]) -> Document:
    """Returns the document without those entities, their children, and the joints that lead to them."""
    scene = document.scene
    gone = {each for id in ids for each in scene.family(id)}
    entities = list(unjoined(document, gone).entities)
    for row in sorted(map(scene.row, gone), reverse=True):
        del entities[row]
    return replace(document, entities=tuple(entities))


def unjoined(document: Document, ids: Collection[str]) -> Document:
    """Returns the document without the joints that lead to those entities."""
    scene = document.scene
    holders = (scene[holder] for id in ids for holder in scene.joined_to(id))
    return with_entities(
        document,
        (
            replace(each, attachments=tuple(a for a in each.attachments if a.to not in ids))
            for each in holders
        ),
    )


def reparented(document: Document, ids: Collection[str], parent: str | None) -> Document:
    """Returns the document with entities under a new parent. They stay where they are in the world."""
    scene, roots = document.scene, outermost(document, ids)
    above = set() if parent is None else {parent, *(each.id for each in scene.ancestors(parent))}
    if inside := [id for id in roots if id in above]:
        raise BadValueError(
            f'"{printable(scene[inside[0]].label)}" cannot go inside itself; choose another parent.'
        )
    moved = (id for id in roots if scene[id].parent != parent)
    return with_entities(
        document, (_put(document, replace(scene[id], parent=parent), scene.transform(id)) for id in moved)
    )


def grouped(document: Document, ids: Collection[str]) -> tuple[Document, str]:
    """Returns the document with entities under a new one at their centre, and the new one's ID."""
    scene, roots = document.scene, outermost(document, ids)
    parents, place = {scene[id].parent for id in roots}, np.eye(4)
    place[:3, 3] = np.mean([scene.transform(id)[:3, 3] for id in roots], axis=0)
    group = Entity(id=free_name("group", scene), parent=parents.pop() if len(parents) == 1 else None)
    return reparented(added(document, [_put(document, group, place)]), roots, group.id), group.id


def placed(document: Document, transforms: Mapping[str, Matrix]) -> Document:
    """Returns the document with entities moved to those world transforms."""
    return with_entities(document, (_put(document, document.scene[id], at) for id, at in transforms.items()))


def resized(document: Document, ids: Collection[str], factors: ArrayLike) -> Document:
    """Returns the document with entities and their children scaled, each about its own origin and axes."""
    scene, changed = document.scene, []
    waiting = [(scene[id], np.asarray(factors, float)) for id in outermost(document, ids)]
    for entity, own in waiting:
        changed.append(scaled(entity, own))
        for child in (scene[id] for id in scene.children(entity.id)):
            # A shape cannot be sheared, so a turned child takes the stretch along each of its own axes.
            stretch = np.linalg.norm(own[:, None] * child.transform[:3, :3], axis=0)
            waiting.append((replace(child, position=vector(own * child.position)), stretch))
    return with_entities(document, changed)


def anchored(attachment: Attachment) -> Attachment:
    """Returns the joint with a far anchor if it is a rod to the world, which needs one."""
    joint = attachment.joint
    if isinstance(joint, Distance) and attachment.to is None and joint.other_anchor is None:
        return replace(attachment, joint=replace(joint, other_anchor=(0.0, 2.0, 0.0)))
    return attachment


def with_layer_renamed(document: Document, old: str, new: str | None) -> Document:
    """Returns the document with a collision layer renamed.

    With None the layer is removed, and its bodies go to their default layers.
    """
    config = document.physics.collision
    names = {name: name for name in config.layers if name != old} | ({old: new} if new else {})
    config = LayerConfig(
        layers=tuple(names[name] for name in config.layers if name in names),
        pairs=tuple((names[a], names[b]) for a, b in config.pairs if a in names and b in names),
    )
    document = with_each_entity(
        document,
        lambda each: replace(each, body=replace(each.body, layer=new)) if each.body.layer == old else each,
    )
    return replace(document, physics=replace(document.physics, collision=config))


def _put(document: Document, entity: Entity, world: Matrix) -> Entity:
    if entity.parent is not None:
        world = np.linalg.inv(document.scene.transform(entity.parent)) @ world
    return entity.placed_at(world)


def design_named(document: Document, id: str | None) -> CharacterDesign | None:
    """Returns the document's character design with that ID, if there is one."""
    return next((each for each in document.characters if each.id == id), None)


def with_design(document: Document, entities: Iterable[Entity], design: str | None) -> Document:
    """Returns the document with placed characters given another design, or with None the player's model.

    A character's own graph goes, since it names the clips of the model that it had.
    """
    changed = [
        replace(each, character=replace(each.character, design=design, animator=None))
        for each in entities
        if each.character and each.character.design != design
    ]
    return without_missing_states(with_entities(document, changed))


def without_design(document: Document, design: str) -> Document:
    """Returns the document without a character design. Its characters go back to the player's model."""

    def without(entity: Entity) -> Entity:
        if not entity.character or entity.character.design != design:
            return entity
        return replace(entity, character=replace(entity.character, design=None, animator=None))

    kept = tuple(each for each in document.characters if each.id != design)
    return replace(without_missing_states(with_each_entity(document, without)), characters=kept)
