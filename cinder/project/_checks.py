"""Validates documents: their values, and the references between their parts."""

import itertools
import operator
from collections import deque
from collections.abc import Collection, Container, Iterable, Mapping
from typing import NoReturn

from msgspec import Struct
from msgspec.structs import astuple, replace

from cinder._errors import BadValueError, ItemId, Place, located, quoted, suggest
from cinder._schema import checked, from_plain
from cinder.anim import AnimatorGraph
from cinder.audio import Route
from cinder.physics import Box, Compound, ConvexHull, HeightField, TriangleMesh
from cinder.project._document import Document
from cinder.project._entity import Entity
from cinder.project._index import DEEPEST, differing_rows, note_difference
from cinder.project._move import JUMP, Move, check_move

# The last few that were found valid. Documents are frozen, so what a new one shares with them is valid too.
_passed: deque[Document] = deque(maxlen=4)

_LARGE_SHAPES = (Compound, ConvexHull, HeightField, TriangleMesh)


class _Names(Struct, frozen=True):
    """What an entity may refer to, besides other entities."""

    materials: frozenset[str]
    buses: frozenset[str]
    route_maps: frozenset[str]
    ragdolls: frozenset[str]
    layers: frozenset[str]
    states: frozenset[str]
    """Those of the player's graph."""
    designs: dict[str, frozenset[str]]
    """The states of each character design's graph, by the design's ID."""
    prefabs: dict[str, frozenset[str]]
    """The parts of each prefab other than its root, by the prefab's ID."""


def validated(document: Document) -> Document:
    """Returns an equal document that is valid, or raises. Entities that passed lately are not rechecked."""
    passed = tuple(_passed)  # another thread may be adding to it
    if any(document is each for each in passed):
        return document
    if not passed or not isinstance(document, Document) or not isinstance(document.entities, tuple):
        return _with_references_checked(checked(document, Document, named=False), None)
    base = max(reversed(passed), key=lambda each: sum(map(operator.is_, astuple(each), astuple(document))))
    gone, rows = differing_rows(base.entities, document.entities)
    return _amended(base, document, gone, {row: document.entities[row] for row in rows})


def with_entity(document: Document, row: int, entity: Entity) -> Document:
    """Returns a validated document with this entity in this row, at the cost of one copy of the tuple."""
    if any(document is each for each in tuple(_passed)):
        return _amended(document, document, [row], {row: entity})
    return validated(replace(document, entities=_with_rows(document.entities, {row: entity})))


def _with_rows(entities: tuple[Entity, ...], changed: Mapping[int, Entity]) -> tuple[Entity, ...]:
    mended = list(entities)
    for row, entity in changed.items():
        mended[row] = entity
    return tuple(mended)


def _amended(base: Document, document: Document, gone: list[int], changed: Mapping[int, Entity]) -> Document:
    """Validates the document with `changed` in their rows. Its other entities come from the valid `base`."""
    # A shape may have a million points, so one that has passed is left out, and stays the same object.
    sound = {row: each.shape for row, each in changed.items() if _keeps_its_shape(each, base)}
    unchecked = (replace(each, shape=Box()) if row in sound else each for row, each in changed.items())
    designs = () if document.characters is base.characters else document.characters
    prefabs = () if document.prefabs is base.prefabs else document.prefabs
    try:
        part = checked(
            replace(document, characters=designs, prefabs=prefabs, entities=tuple(unchecked)),
            Document,
            named=False,
        )
    except BadValueError:
        # Checking them all gives the error the entity's index in the whole list.
        checked(replace(document, entities=_with_rows(document.entities, changed)), Document, named=False)
        raise
    entities = document.entities
    if changed:
        rows = dict(zip(changed, part.entities, strict=True))
        entities = _with_rows(entities, rows | {row: replace(rows[row], shape=sound[row]) for row in sound})
        note_difference(base.entities, entities, (gone, list(changed)))
    shared = {
        name: value
        for name, value, old in zip(Document.__struct_fields__, astuple(document), astuple(base), strict=True)
        if value is old
    }
    return _with_references_checked(replace(part, **{**shared, "entities": entities}), base)


def _keeps_its_shape(entity: object, base: Document) -> bool:
    if not (
        isinstance(entity, Entity) and isinstance(entity.shape, _LARGE_SHAPES) and isinstance(entity.id, str)
    ):
        return False
    return entity.id in base.scene and base.scene[entity.id].shape is entity.shape


def from_table(table: object) -> Document:
    """Builds a validated document from the dicts and lists that a file was read as."""
    return _with_references_checked(from_plain(table, Document), None)


def check_entity(document: Document, entity: Entity, solid: Collection[str]) -> None:
    """Checks the references of a spawned entity. `solid` holds the IDs of those that it may be joined to."""
    _check_entity(_names_in(document), entity, solid, solid)
    if entity.parent is not None:
        _check_ancestry(document, entity)


def _with_references_checked(document: Document, base: Document | None) -> Document:
    names = _check_settings(document)
    scene, entities = document.scene, document.entities
    if len(scene) != len(entities):
        _unique(("entities",), (entity.id for entity in entities))
    suspects: Iterable[Entity] = entities
    has_same_names = base is not None and names == _names_in(base)
    if base is not None and has_same_names:
        suspects = _affected(base, document)
    if base is None or not has_same_names or base.prefabs is not document.prefabs:
        _check_prefabs(names, document)
    solid = _Solid(document)
    for entity in suspects:
        _check_entity(names, entity, solid, (each.id for each in entities if each.has_body))
        if entity.parent is not None:
            _check_ancestry(document, entity)
        if entity.instance is not None:
            _check_part(names, document, entity)
    _passed.append(document)
    return document


def _affected(old: Document, new: Document) -> list[Entity]:
    """Returns the entities that changed, and those that refer to one that changed or was removed."""
    gone, come = differing_rows(old.entities, new.entities)
    scene, rows = new.scene, set(come)
    for was in (old.entities[row] for row in gone):
        rows.update(map(scene.row, scene.joined_to(was.id)))
        if was.id not in scene:
            rows.update(map(scene.row, scene.children(was.id)))
        elif (scene[was.id].parent, scene[was.id].prefab) != (was.parent, was.prefab):
            rows.update(map(scene.row, scene.family(was.id)))
    return [new.entities[row] for row in sorted(rows)]


class _Solid:
    """The IDs of the entities that have a body."""

    def __init__(self, document: Document) -> None:
        self._scene = document.scene

    def __contains__(self, id: object) -> bool:
        return id in self._scene and self._scene[str(id)].has_body


def _names_in(document: Document) -> _Names:
    audio = document.audio
    _unique(("characters",), (each.id for each in document.characters))
    _unique(("prefabs",), (each.id for each in document.prefabs))
    return _Names(
        materials=_unique(("audio", "materials"), (each.id for each in audio.materials)),
        buses=frozenset(["master", *(bus.id for bus in audio.mixer.buses)]),
        route_maps=_unique(("audio", "route_maps"), (each.id for each in audio.route_maps)),
        ragdolls=_unique(("ragdolls",), (each.id for each in document.ragdolls)),
        layers=_unique(("physics", "collision", "layers"), document.physics.collision.layers),
        states=_states_of(document.player.animator),
        designs={each.id: _states_of(each.animator) for each in document.characters},
        prefabs={each.id: frozenset(part.id for part in each.entities[1:]) for each in document.prefabs},
    )


def _check_settings(document: Document) -> _Names:
    names, audio = _names_in(document), document.audio
    for layer in itertools.chain(*document.physics.collision.pairs):
        _refer(("physics", "collision", "pairs"), "layer", layer, names.layers)
    _refer(("player", "material"), "material", document.player.material, names.materials)
    _check_moves(("player", "moves"), document.player.moves, names.states, names.materials)
    _check_events(("player", "animator"), document.player.animator, names.materials)
    for design in document.characters:
        keys = ("characters", ItemId(design.id))
        _refer((*keys, "material"), "material", design.material, names.materials)
        _check_moves((*keys, "moves"), design.moves, names.designs[design.id], names.materials)
        _check_events((*keys, "animator"), design.animator, names.materials)
    for material in audio.materials:
        _refer(("audio", "materials", ItemId(material.id), "bus"), "bus", material.bus, names.buses)
    _refer(("audio", "chime", "bus"), "bus", audio.chime.bus if audio.chime else None, names.buses)
    owners: dict[Place, tuple[Route, ...]] = {("audio",): audio.routes}
    owners |= {("audio", "route_maps", ItemId(each.id)): each.routes for each in audio.route_maps}
    for place, routes in owners.items():
        for index, route in enumerate(routes):
            for key in ("source", "target", "output"):
                _refer((*place, "routes", index, key), "material", getattr(route, key), names.materials)
    return names


def _check_entity(names: _Names, entity: Entity, solid: Container[str], offered: Iterable[str]) -> None:
    try:
        _refer(("prefab",), "prefab", entity.prefab, names.prefabs)
        _refer(("material",), "material", entity.material, names.materials)
        for part in entity.part_materials:
            _refer(("part_materials",), "material", part.material, names.materials)
        if entity.emitter:
            _refer(("emitter", "route_map"), "route map", entity.emitter.route_map, names.route_maps)
        if entity.audio_source:
            _refer(("audio_source", "bus"), "bus", entity.audio_source.bus, names.buses)
        _refer(("ragdoll",), "ragdoll", entity.ragdoll, names.ragdolls)
        _refer(("body", "layer"), "layer", entity.body.layer, names.layers)
        if own := entity.character:
            _refer(("character", "design"), "character design", own.design, names.designs)
            if own.animator:
                _check_events(("character", "animator"), own.animator, names.materials)
            if own.moves:
                inherited = names.designs[own.design] if own.design else names.states
                states = _states_of(own.animator) if own.animator else inherited
                _check_moves(("character", "moves"), own.moves, states, names.materials)
        for attachment in entity.attachments:
            if attachment.to == entity.id:
                _refuse(("attachments",), "it is joined to itself; leave `to` out to join it to the world.")
            if attachment.to is not None and attachment.to not in solid:
                _refer(("attachments",), "entity with a shape named", attachment.to, list(offered))
    except BadValueError:  # `located` is entered only now, since a large scene would pay for each entry
        with located("entities", ItemId(entity.id)):
            raise


def _check_prefabs(names: _Names, document: Document) -> None:
    for prefab in document.prefabs:
        solid = [each.id for each in prefab.entities if each.has_body]
        with located("prefabs", ItemId(prefab.id)):
            for part in prefab.entities:
                _check_entity(names, part, solid, solid)


def _check_part(names: _Names, document: Document, entity: Entity) -> None:
    """Checks that an entity is under its instance's root, and follows a part that no other there does."""
    scene, id, place = document.scene, str(entity.instance), ("entities", ItemId(entity.id))
    if id not in scene or scene[id].prefab not in names.prefabs:
        roots = [each.id for each in document.entities if each.prefab in names.prefabs]
        if id in scene:
            _refer(("entities", ItemId(id), "prefab"), "prefab", scene[id].prefab, names.prefabs)
        _refer((*place, "instance"), "prefab instance", id, roots)
    prefab = str(scene[id].prefab)
    _refer(
        (*place, "part"), f"entity in the prefab {quoted(prefab)} named", entity.part, names.prefabs[prefab]
    )
    if all(each.id != id for each in scene.ancestors(entity.id)):
        _refuse(
            place, f"it is a part of the prefab instance {quoted(id)}; keep it there, or unpack that first."
        )
    for other in map(scene.__getitem__, scene.family(id)):
        if other.part == entity.part and other.instance == id and other is not entity:
            _refuse((*place, "part"), f"{quoted(other.id)} is that part already; remove one of the two.")


def _states_of(graph: AnimatorGraph) -> frozenset[str]:
    return frozenset(state.id for layer in graph.all_layers for state in layer.states)


def _check_events(place: Place, graph: AnimatorGraph, sounds: Collection[str]) -> None:
    for number, layer in enumerate(graph.all_layers):
        for state in layer.states:
            for index, event in enumerate(state.events):
                if event.sound is not None:
                    within = ("layers", ItemId(layer.name)) if number else ()
                    keys = (*place, *within, "states", ItemId(state.id), "events", index, "sound")
                    _refer(keys, "material", event.sound, sounds)


def _check_moves(
    place: Place, moves: tuple[Move, ...], states: Collection[str], sounds: Collection[str]
) -> None:
    ids = _unique(place, (move.id for move in moves))
    for move in moves:
        with located(*place, ItemId(move.id)):
            check_move(move)
            for field in ("state", "recovery_state"):
                _refer((field,), "animator state", getattr(move, field), states)
            for field in ("sound", "recovery_sound"):
                _refer((field,), "material", getattr(move, field), sounds)
            _refer(("hit", "sound"), "material", move.hit.sound if move.hit else None, sounds)
            for other in move.during:
                _refer(("during",), "move", other, ids)
            for index, window in enumerate(move.windows):
                for other in window.moves:
                    _refer(("windows", index, "moves"), "move", other, ids | {JUMP})


def _check_ancestry(document: Document, entity: Entity) -> None:
    scene, link = document.scene, entity
    for _ in range(DEEPEST + 1):
        if link.parent is None:
            return
        if link.parent not in scene:
            ids = [each.id for each in document.entities]
            _refer(("entities", ItemId(link.id), "parent"), "entity", link.parent, ids)
        link = scene[link.parent]
        if link is entity:
            break
    problem = "it is inside itself" if link is entity else f"its parents go over {DEEPEST} deep, or in a ring"
    _refuse(("entities", ItemId(entity.id), "parent"), f"{problem}; give it another, or none.")


def _unique(place: Place, ids: Iterable[str]) -> frozenset[str]:
    seen: set[str] = set()
    for id in ids:
        if id in seen:
            with located(*place):
                raise BadValueError(f"two have the id {quoted(id)}; rename one.", place=(len(seen),))
        seen.add(id)
    return frozenset(seen)


def _refer(place: Place, noun: str, id: str | None, known: Collection[str]) -> None:
    """Checks that a reference, if it is set, names something that exists."""
    if id is not None and id not in known:
        _refuse(place, f"there is no {noun} {quoted(id)}. {suggest(id, sorted(known))}")


def _refuse(place: Place, message: str) -> NoReturn:
    with located(*place):
        raise BadValueError(message)
