"""The entities that are alive, and the physics objects that stand for them."""

import contextlib
from collections.abc import Callable, Container, Hashable, Iterable, Mapping, Sequence
from typing import Any, TypeVar

from msgspec import Struct
from msgspec.structs import replace

from cinder._errors import BadValueError, CinderError, HandleError, ItemId, located, quoted, suggest
from cinder._maths import Floats
from cinder.physics import Body, PhysicsWorld
from cinder.project import Document, Entity
from cinder.sim._characters._characters import Characters
from cinder.sim._entities._builder import Builder
from cinder.sim._entities._edits import Revision, revise
from cinder.sim._entities._indexes import BodyTable, Index, Query
from cinder.sim._entities._instance import Instance, bare_instance
from cinder.sim._entities._movers import Movers
from cinder.sim._entities._transforms import transform_of
from cinder.sim._models import ModelStore
from cinder.sim._state import DocumentChange, Plan, StatePart

T = TypeVar("T")
IndexT = TypeVar("IndexT", bound=Index)


class _Saved(Struct, frozen=True):
    instances: dict[str, Instance]
    owners: dict[int, str]
    visits: frozenset[tuple[str, int]]
    next_order: int


class EntityStore(StatePart[_Saved]):
    """The live entities by ID. They are the document's, less those despawned, and plus those spawned."""

    name = "entities"

    def __init__(self, physics: PhysicsWorld, models: ModelStore, characters: Characters) -> None:
        self._physics, self._models, self._characters = physics, models, characters
        self.instances: dict[str, Instance] = {}
        self.owners: dict[int, str] = {}
        """The entity that each body and placed character belongs to, by that one's ID."""
        self.visits = frozenset[tuple[str, int]]()
        """Each sensor entity, paired with the ID of each thing inside it."""
        self._next_order = 0
        self._is_shared = False
        """Whether a snapshot holds the two dicts, so that the next change must copy them first."""
        self._indexes: dict[Hashable, Any] = {}
        self.bodies = self.index(BodyTable, lambda: BodyTable(physics))
        self.movers = self.index(Movers, lambda: Movers(physics))

    def index(self, key: Hashable, make: Callable[[], IndexT]) -> IndexT:
        """Returns the index with that key. It is made when first asked for, and then kept up to date."""
        if key not in self._indexes:
            self._indexes[key] = index = make()
            for instance in self.instances.values():
                index.add(instance)
        found: IndexT = self._indexes[key]
        return found

    def having(self, component: str) -> tuple[Instance, ...]:
        """The entities in which that field of `Entity` is set. It is cached until one of them changes."""
        return self.index(component, lambda: Query(lambda each: getattr(each.entity, component))).instances

    def instance(self, id: str) -> Instance:
        if id not in self.instances:
            raise BadValueError(
                f"there is no entity {quoted(id)} in the scene. {suggest(id, self.instances)}"
            )
        return self.instances[id]

    def entity_of(self, body_id: int) -> Entity | None:
        id = self.owners.get(body_id)
        return None if id is None else self.instances[id].entity

    def body(self, id: str, part: int = 0) -> Body:
        bodies = self.instance(id).bodies
        if not 0 <= part < len(bodies):
            raise BadValueError(f"the entity {quoted(id)} has {len(bodies)} bodies, so none numbered {part}.")
        body: Body = self._physics.lookup(bodies[part])
        return body

    def transform(self, id: str) -> Floats:
        return transform_of(self.instance(id), self.instances, self._physics)

    def add(self, entities: Sequence[Entity], document: Document) -> None:
        """Builds entities. It may fail half way, so the caller must have saved the world."""
        for entity in entities:
            if entity.id in self.instances:
                raise BadValueError(
                    f"the scene has an entity {quoted(entity.id)} already; give it another ID."
                )
        self._plan(_building(entities, document), document, can_roll_back=True)()

    def remove(self, ids: Iterable[str]) -> None:
        self._end([self.instance(id) for id in ids], ())

    def save(self) -> _Saved:
        self._is_shared = True
        return _Saved(self.instances, self.owners, self.visits, self._next_order)

    def restore(self, saved: _Saved) -> None:
        old, new = self.instances, saved.instances
        if old is not new:
            for instance in _only_in(old, new):
                self._unindex(instance)
            for instance in _only_in(new, old):
                self._index(instance)
        self.instances, self.owners, self.visits = new, saved.owners, saved.visits
        self._next_order, self._is_shared = saved.next_order, True

    def hashed(self) -> object:
        return list(self.instances)

    def reset(self, document: Document) -> None:
        self.release()
        self.add(document.entities, document)

    def plan(self, change: DocumentChange) -> Plan:
        old, new, live = change.old, change.new, self.instances
        if old is None:
            return Plan(self._plan(_building(new.entities, new), new, change.can_roll_back), needs_room=True)
        inherits_changes = (old.player, old.characters) != (new.player, new.characters) or change.is_reload
        placed = self._characters.placed if inherits_changes else ()
        revision = revise(live, old, new, self._with_stale_models(new) if change.is_reload else (), placed)
        needs_room = old.ragdolls != new.ragdolls or any(
            _size(live.get(each.entity.id)) != _size(each) for each in revision.built
        )
        return Plan(self._plan(revision, new, change.can_roll_back or needs_room), needs_room)

    def release(self) -> None:
        self.remove(self.instances)

    def _plan(self, revision: Revision, document: Document, can_roll_back: bool) -> Callable[[], None]:
        builder = Builder(
            self._physics, self._models, self._characters, document, tries_shapes=not can_roll_back
        )
        builds = {each.entity.id: _blamed(each.entity.id, builder.plan_new, each) for each in revision.built}
        jointed = (each.entity for each in revision.built if each.entity.attachments)
        joins = {entity.id: _blamed(entity.id, builder.plan_joints, entity) for entity in jointed}
        changes = {
            id: _blamed(id, builder.plan_change, self.instances[id], each)
            for id, each in ((each.entity.id, each) for each in revision.changed)
        }

        def commit() -> None:
            self._end(revision.ended, builds)
            for id, build in builds.items():
                self._put(id, _blamed(id, build))
            for id, join in joins.items():
                _blamed(id, join, self.body)
            for id, change in changes.items():
                self._put(id, _blamed(id, change))

        return commit

    def _with_stale_models(self, document: Document) -> list[str]:
        """The document's entities whose model has been read again since they were built."""
        return [
            each.entity.id
            for each in self.having("model")
            if each.model and (placed := each.entity.model) and each.entity.id in document.scene
            if placed == document.scene[each.entity.id].model
            if each.model.model is not _blamed(each.entity.id, self._models.file, placed.path)
        ]

    def _end(self, instances: Sequence[Instance], returning: Container[str]) -> None:
        """Destroys these. One that is `returning` is about to be built again, and keeps its `order`."""
        for instance in instances:
            if instance.controller is not None:
                self._characters.remove(instance.entity.id)
            for thing in instance.bodies if instance.ragdoll is None else [instance.ragdoll]:
                with contextlib.suppress(HandleError):  # a game may have removed it through the world
                    self._physics.remove(self._physics.lookup(thing))
            if instance.entity.id not in returning:
                self._put(instance.entity.id, None)
        if self.visits:
            ended = {instance.entity.id for instance in instances}
            self.visits = frozenset(visit for visit in self.visits if visit[0] not in ended)

    def _put(self, id: str, instance: Instance | None) -> None:
        """The one way in which an entity comes, goes or changes, so that the owners and indexes stay true."""
        if self._is_shared:
            # Unlike dict(), copy() does not hash every key again once one has been deleted.
            self.instances, self.owners, self._is_shared = self.instances.copy(), self.owners.copy(), False
        if old := self.instances.get(id):
            self._unindex(old)
            for solid in old.solids:
                del self.owners[solid]
        if instance is None:
            del self.instances[id]
            return
        self._next_order += old is None
        self.instances[id] = instance = replace(instance, order=old.order if old else self._next_order)
        self.owners.update(dict.fromkeys(instance.solids, id))
        self._index(instance)

    def _index(self, instance: Instance) -> None:
        for index in self._indexes.values():
            index.add(instance)

    def _unindex(self, instance: Instance) -> None:
        for index in self._indexes.values():
            index.remove(instance)


def _building(entities: Iterable[Entity], document: Document) -> Revision:
    return Revision(built=[bare_instance(entity, document) for entity in entities])


def _blamed(id: str, step: Callable[..., T], *arguments: object) -> T:
    """Runs a step, and gives any error the place of that entity."""
    try:
        return step(*arguments)
    except CinderError:
        with located("entities", ItemId(id)):
            raise


def _only_in(instances: Mapping[str, Instance], others: Mapping[str, Instance]) -> list[Instance]:
    return [each for id, each in instances.items() if others.get(id) is not each]


def _size(instance: Instance | None) -> object:
    """Whatever decides how much room an entity takes in the world."""
    return instance and (instance.entity.has_body, instance.entity.ragdoll, instance.entity.character is None)
