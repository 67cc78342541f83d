"""Entities as text on the system's clipboard, and adding them to this or another project."""

from collections.abc import Collection

import msgspec
from msgspec.structs import replace

from cinder import printable
from cinder.project import CharacterDesign, Document, Entity, Prefab, Project, RagdollDesign, relinked
from cinder_panels.scene import edits

_LONGEST = 64_000_000


class Copied(msgspec.Struct, frozen=True, tag="cinder scene", omit_defaults=True):
    """Copied entities, with the prefabs and designs that they use, and full paths to their files."""

    entities: tuple[Entity, ...]
    """The outermost have no parent, and are placed in the world's space."""
    prefabs: tuple[Prefab, ...] = ()
    characters: tuple[CharacterDesign, ...] = ()
    ragdolls: tuple[RagdollDesign, ...] = ()


def as_text(project: Project, ids: Collection[str]) -> str:
    """Returns the text to put on the clipboard for those entities and their children."""
    document = project.document
    scene, roots = document.scene, edits.outermost(document, ids)
    family = {each for root in roots for each in scene.family(root)}
    tops = [replace(scene[id], parent=None).placed_at(scene.transform(id)) for id in roots]
    entities = tuple(
        replace(each, attachments=tuple(a for a in each.attachments if a.to is None or a.to in family))
        for each in (*tops, *(scene[id] for root in roots for id in scene.family(root)[1:]))
    )
    prefabs = tuple(each for each in document.prefabs if any(e.prefab == each.id for e in entities))
    users = [*entities, *(part for each in prefabs for part in each.entities)]
    designs, ragdolls = {e.character.design for e in users if e.character}, {e.ragdoll for e in users}
    used = replace(
        document,
        entities=entities,
        prefabs=prefabs,
        characters=tuple(each for each in document.characters if each.id in designs),
        ragdolls=tuple(each for each in document.ragdolls if each.id in ragdolls),
    )
    used = relinked(used, lambda asset: project.path_of(asset).as_posix())
    return msgspec.json.encode(Copied(used.entities, used.prefabs, used.characters, used.ragdolls)).decode()


def from_text(text: str) -> Copied | None:
    """Returns what is on the clipboard, or None if that is not a whole tree of entities."""
    try:
        content = msgspec.json.decode(text[:_LONGEST], type=Copied)
    except (ValueError, RecursionError):
        return None
    seen: set[str | None] = {None}
    for entity in content.entities:
        if entity.parent not in seen or entity.id in seen:
            return None
        seen.add(entity.id)
    return content if content.entities else None


def taken_into(project: Project, content: Copied) -> tuple[Document, list[Entity], list[str]]:
    """Returns the document with what the entities need, the entities to add, and what had to be changed."""
    document, told = project.document, dict[str, None]()
    known = {
        project.path_of(each).as_posix(): each for each in document.model_paths() + document.sound_paths()
    }
    copy = relinked(
        replace(document, **msgspec.structs.asdict(content)),
        lambda path: known.get(path) or project.asset_of(path),
    )

    def kept(noun: str, id: str | None, ids: Collection[str]) -> str | None:
        if id is not None and id not in ids:
            told[f'This project has no {noun} "{printable(id)}", so the copy does without it.'] = None
        return id if id in ids else None

    def fitted(entity: Entity) -> Entity:
        audio, source, emitter = document.audio, entity.audio_source, entity.emitter
        sounds, buses = {each.id for each in audio.materials}, {"master", *(b.id for b in audio.mixer.buses)}
        routes, layers = {each.id for each in audio.route_maps}, document.physics.collision.layers
        return replace(
            entity,
            material=kept("sound material", entity.material, sounds),
            part_materials=tuple(
                e for e in entity.part_materials if kept("sound material", e.material, sounds)
            ),
            body=replace(entity.body, layer=kept("collision layer", entity.body.layer, layers)),
            audio_source=source and replace(source, bus=kept("bus", source.bus, buses) or "master"),
            emitter=emitter and replace(emitter, route_map=kept("route map", emitter.route_map, routes)),
        )

    entities = list(map(fitted, copy.entities))
    copy = replace(
        copy, prefabs=tuple(replace(e, entities=(*map(fitted, e.entities),)) for e in copy.prefabs)
    )
    for field in ("prefabs", "characters", "ragdolls"):
        own = getattr(document, field)
        lacking = (each for each in getattr(copy, field) if all(each.id != other.id for other in own))
        if added := tuple(lacking):
            document = replace(document, **{field: (*own, *added)})
    others = {each.id for each in copy.prefabs if each not in document.prefabs}
    strays = {each.id for each in entities if each.prefab in others}
    for name in sorted(others):
        told[
            f'The prefab "{printable(name)}" is not as it was when this was copied, so this is unpacked.'
        ] = None
    entities = [edits.unlinked(each) if strays & {each.id, each.instance} else each for each in entities]
    return document, entities, list(told)
