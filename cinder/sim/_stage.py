"""The entities that are alive, and the physics objects that stand for them."""

import contextlib
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

import numpy as np
from msgspec import Struct
from msgspec.structs import asdict, replace

from cinder._errors import BadValueError, HandleError, quoted, suggest
from cinder._maths import Floats, quat_from_degrees, rotate
from cinder.physics import Body, JointSettings, PhysicsWorld, RagdollPart, Shape, StepEvents
from cinder.project import Document, Entity
from cinder.sim._models import Figure, ModelStore


class Instance(Struct, frozen=True):
    """A live entity. It holds IDs rather than handles, so that it means the same in any world."""

    entity: Entity
    bodies: tuple[int, ...] = ()
    ragdoll: int | None = None
    parts: tuple[RagdollPart, ...] = ()
    figure: Figure | None = None

    @property
    def shape(self) -> Shape | None:
        """Of its one body, if that is what it has."""
        return self.figure.shape if self.figure else self.entity.shape


class Trigger(Struct, frozen=True):
    """Something came into a sensor entity, or left it."""

    sensor: str
    visitor: str | None
    """An entity's ID, or None for the player."""
    entered: bool


class StageState(Struct, frozen=True):
    """Its dicts are replaced and never changed, so keeping it is a snapshot."""

    instances: Mapping[str, Instance] = {}
    owners: Mapping[int, str] = {}
    """The entity of each body."""
    visits: frozenset[tuple[str, int]] = frozenset()
    """Each sensor entity, with the ID of each thing inside it."""


class Stage:
    def __init__(self, physics: PhysicsWorld, models: ModelStore) -> None:
        self._physics = physics
        self._models = models
        self.state = StageState()

    def instance(self, id: str) -> Instance:
        instances = self.state.instances
        if id not in instances:
            raise BadValueError(f"there is no entity {quoted(id)} in the scene. {suggest(id, instances)}")
        return instances[id]

    def entity_of(self, body_id: int) -> Entity | None:
        id = self.state.owners.get(body_id)
        return None if id is None else self.state.instances[id].entity

    def add(self, entities: Iterable[Entity], document: Document) -> None:
        instances, owners = dict(self.state.instances), dict(self.state.owners)
        added = list(entities)
        for entity in added:
            if entity.id in instances:
                raise BadValueError(
                    f"the scene has an entity {quoted(entity.id)} already; give it another ID."
                )
            with _blaming(entity):
                instances[entity.id] = self._build(entity, document)
            owners |= dict.fromkeys(instances[entity.id].bodies, entity.id)
        self.state = replace(self.state, instances=instances, owners=owners)
        for entity in added:
            with _blaming(entity):
                self._join(entity)

    def remove(self, ids: Iterable[str]) -> None:
        instances, owners = dict(self.state.instances), dict(self.state.owners)
        for instance in [self.instance(id) for id in ids]:
            for thing in instance.bodies if instance.ragdoll is None else [instance.ragdoll]:
                with contextlib.suppress(HandleError):  # a game may have removed it through the world
                    self._physics.remove(self._physics.lookup(thing))
            del instances[instance.entity.id]
            for body in instance.bodies:
                del owners[body]
        visits = frozenset(visit for visit in self.state.visits if visit[0] in instances)
        self.state = StageState(instances, owners, visits)

    def clear(self) -> None:
        self.remove(self.state.instances)

    def reconcile(self, old: Document, new: Document) -> None:
        """Follows an edit. An entity that was moved or rejoined starts again; any other keeps running."""
        if (old.entities, old.ragdolls) == (new.entities, new.ragdolls):
            return
        before, after = ({entity.id: entity for entity in each.entities} for each in (old, new))
        live = self.state.instances
        changed = {id for id in after if before.get(id) != after[id]}
        restarted = {
            id for id in changed if id not in before or id not in live or _placed_anew(before[id], after[id])
        }
        if old.ragdolls != new.ragdolls:
            restarted |= {id for id in after if after[id].ragdoll}
        # A joint is made where its bodies are placed, so everything joined to one of these goes back too.
        restarted = _with_joined(restarted, new.entities)
        self.remove([id for id in live if id in restarted or (id in before and id not in after)])
        self.add([entity for entity in new.entities if entity.id in restarted], new)
        for entity in new.entities:
            if entity.id in changed - restarted:
                with _blaming(entity):
                    self._retune(entity)

    def note_triggers(self, events: StepEvents) -> list[Trigger]:
        triggers = []
        for pairs, entered in ((events.left, False), (events.entered, True)):
            for sensor, visitor in pairs:
                if (id := self.state.owners.get(sensor.id)) is None:
                    continue
                visit = {(id, visitor.id)}
                visits = self.state.visits | visit if entered else self.state.visits - visit
                self.state = replace(self.state, visits=visits)
                if not isinstance(visitor, Body) or visitor.id in self.state.owners:
                    triggers.append(Trigger(id, self.state.owners.get(visitor.id), entered))
        return triggers

    def _build(self, entity: Entity, document: Document) -> Instance:
        place: dict[str, Any] = {
            "position": entity.position,
            "rotation": quat_from_degrees(entity.angles),
            "name": f"entity {quoted(entity.id)}",
        }
        figure = self._models.figure(document, entity.model) if entity.model else None
        if shape := figure.shape if figure else entity.shape:
            body = self._physics.add_body(shape, **place, **asdict(entity.body))
            return Instance(entity, (body.id,), figure=figure)
        if entity.ragdoll:
            parts = next(design.parts for design in document.ragdolls if design.id == entity.ragdoll)
            ragdoll = self._physics.add_ragdoll(parts, layer=entity.body.layer, **place)
            return Instance(entity, tuple(body.id for body in ragdoll.bodies), ragdoll.id, parts)
        return Instance(entity)

    def _join(self, entity: Entity) -> None:
        for attachment in entity.attachments:
            other = None if attachment.to is None else self.body(attachment.to)
            joint = _in_world_space(attachment.joint, entity)
            self._physics.add_joint(joint, self.body(entity.id), other, name=f"joint of {quoted(entity.id)}")

    def body(self, id: str, part: int = 0) -> Body:
        bodies = self.instance(id).bodies
        if not 0 <= part < len(bodies):
            raise BadValueError(f"the entity {quoted(id)} has {len(bodies)} bodies, so none numbered {part}.")
        body: Body = self._physics.lookup(bodies[part])
        return body

    def _retune(self, entity: Entity) -> None:
        old = self.instance(entity.id)
        if entity.has_body and (entity.shape, entity.body) != (old.entity.shape, old.entity.body):
            self.body(entity.id).configure(shape=entity.shape or old.shape, **asdict(entity.body))
        self.state = replace(
            self.state, instances={**self.state.instances, entity.id: replace(old, entity=entity)}
        )


@contextlib.contextmanager
def _blaming(entity: Entity) -> Iterator[None]:
    try:
        yield
    except BadValueError as error:
        raise BadValueError(f"entities[{quoted(entity.id)}]: {error}") from None


def _placed_anew(old: Entity, new: Entity) -> bool:
    def placement(entity: Entity) -> object:
        body = entity.body if entity.ragdoll else entity.body.motion
        return (
            entity.position,
            entity.angles,
            entity.attachments,
            entity.ragdoll,
            entity.model,
            entity.shape is None,
            body,
        )

    return placement(old) != placement(new)


def _with_joined(ids: set[str], entities: Iterable[Entity]) -> set[str]:
    neighbours: dict[str, list[str]] = {}
    for entity in entities:
        for attachment in entity.attachments:
            if attachment.to is not None:
                neighbours.setdefault(entity.id, []).append(attachment.to)
                neighbours.setdefault(attachment.to, []).append(entity.id)
    found, waiting = set(), list(ids)
    while waiting:
        if (id := waiting.pop()) not in found:
            found.add(id)
            waiting += neighbours.get(id, [])
    return found


def _in_world_space(joint: JointSettings, entity: Entity) -> JointSettings:
    rotation = quat_from_degrees(entity.angles)
    changes: dict[str, Floats] = {}
    for field, offset in (
        ("anchor", entity.position),
        ("other_anchor", entity.position),
        ("axis", np.zeros(3)),
    ):
        if (local := getattr(joint, field, None)) is not None:
            changes[field] = rotate(rotation, local) + offset
    return replace(joint, **{field: tuple(value.tolist()) for field, value in changes.items()})
