"""The entities that are alive, and the physics objects that stand for them."""

import contextlib
import math
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from typing import Any

import numpy as np
from msgspec import Struct
from msgspec.structs import asdict, replace

from cinder._errors import BadValueError, CinderError, HandleError, quoted, suggest
from cinder._maths import Floats, compose, quat, quat_from_degrees, quat_from_turn, rotate, vec3
from cinder.anim import AnimationSystem, Animator, AnimatorGraph, Rig
from cinder.anim._internal import precompile
from cinder.physics import Body, JointSettings, PhysicsWorld, StepEvents
from cinder.physics._internal import check_body, describe_joint
from cinder.project import Attachment, Document, Entity, SceneIndex
from cinder.project._internal import differing_rows
from cinder.sim._cast import Cast, role_of, troupe_of
from cinder.sim._instance import Instance, bearing, planned
from cinder.sim._layout import Layout
from cinder.sim._models import ModelStore
from cinder.sim._troupe import Troupe


class Trigger(Struct, frozen=True):
    """Something came into a sensor entity, or left it."""

    sensor: str
    visitor: str | None
    """An entity's ID, or None for the player."""
    entered: bool


class StageState(Struct, frozen=True):
    """Its first two dicts change in place, so keep only one that `Stage.snapshot` returned."""

    instances: dict[str, Instance] = {}
    owners: dict[int, str] = {}
    """The entity of each body and placed character."""
    visits: frozenset[tuple[str, int]] = frozenset()
    """Each sensor entity, with the ID of each thing inside it."""
    cast: Cast = Cast()


class Revision(Struct, frozen=True):
    """What an edit does to the stage, worked out before any of it is done."""

    ended: list[Instance]
    built: list[Instance]
    retuned: list[Instance]
    """These keep running, with new settings."""
    reshapes_ragdolls: bool


class Stage:
    def __init__(self, physics: PhysicsWorld, animation: AnimationSystem, models: ModelStore) -> None:
        self._physics = physics
        self._animation = animation
        self._models = models
        self.state = StageState()
        self.layout = Layout(physics)
        self._troupe: Troupe | None = None
        self._is_shared = False
        """Whether a snapshot holds the state's dicts, so that the next change must copy them first."""

    def snapshot(self) -> StageState:
        self._is_shared = True
        return self.state

    def restore(self, state: StageState) -> None:
        old, new = self.state.instances, state.instances
        if old is not new:
            for instance in _only_in(old, new):
                self.layout.remove(instance)
            for instance in _only_in(new, old):
                self.layout.add(instance)
            self._troupe = None
        self.state, self._is_shared = state, True

    def troupe(self, document: Document) -> Troupe | None:
        """The placed characters, in the cast's order."""
        if self._troupe is None and self.state.cast.ids:
            cast = map(self.instance, self.state.cast.ids)
            self._troupe = troupe_of(cast, document, self._physics, self._animation)
        return self._troupe

    @property
    def ears(self) -> Entity | None:
        """The first entity that has a listener."""
        listening = self.layout.listening
        ids = filter(listening.__contains__, self.state.instances) if len(listening) > 1 else listening
        return next((listening[id].entity for id in ids), None)

    def instance(self, id: str) -> Instance:
        instances = self.state.instances
        if id not in instances:
            raise BadValueError(f"there is no entity {quoted(id)} in the scene. {suggest(id, instances)}")
        return instances[id]

    def entity_of(self, body_id: int) -> Entity | None:
        id = self.state.owners.get(body_id)
        return None if id is None else self.state.instances[id].entity

    def body(self, id: str, part: int = 0) -> Body:
        bodies = self.instance(id).bodies
        if not 0 <= part < len(bodies):
            raise BadValueError(f"the entity {quoted(id)} has {len(bodies)} bodies, so none numbered {part}.")
        body: Body = self._physics.lookup(bodies[part])
        return body

    def transform(self, id: str) -> Floats:
        """Where it is now."""
        instance = self.instance(id)
        if instance.controller is not None:
            state = self._physics.lookup(instance.controller).state
            return compose(state.position, quat_from_turn((0, state.heading, 0)))
        if instance.bodies:
            body = self.body(id)
            pose = compose(body.position, body.rotation)
            if not instance.parts:
                return pose
            return pose @ np.linalg.inv(compose(instance.parts[0].position, quat(instance.parts[0].rotation)))
        if (carrier := self.state.instances.get(instance.carrier or "")) is None:
            return instance.entity.transform
        moved = self.transform(carrier.entity.id) @ np.linalg.inv(carrier.entity.transform)
        return moved @ instance.entity.transform

    def add(self, entities: Sequence[Entity], document: Document) -> None:
        for entity in entities:
            if entity.id in self.state.instances:
                raise BadValueError(
                    f"the scene has an entity {quoted(entity.id)} already; give it another ID."
                )
        self._exchange((), [planned(entity, document) for entity in entities], document)

    def remove(self, ids: Iterable[str]) -> None:
        self._exchange([self.instance(id) for id in ids], (), None)

    def clear(self) -> None:
        self.remove(self.state.instances)

    def revision(self, old: Document, new: Document) -> Revision:
        """Changes nothing. An entity that was moved or rejoined starts again; any other keeps running."""
        live, before, after = self.state.instances, old.scene, new.scene
        gone, come = differing_rows(old.entities, new.entities)
        touched = set()
        for entity in (new.entities[row] for row in come):
            if entity.id not in before or bearing(before[entity.id]) != bearing(entity):
                touched.update(after.family(entity.id))
            elif before[entity.id] != entity:
                touched.add(entity.id)
        plans = {id: planned(after[id], new) for id in touched}
        restarted = {id for id in touched if id not in live or _placed_anew(live[id], plans[id])}
        if old.ragdolls != new.ragdolls:
            restarted.update(entity.id for entity in new.entities if entity.ragdoll)
        # A joint is made where its bodies are placed, so everything joined to one of these goes back too.
        order = sorted(_with_joined(restarted, after), key=after.row)
        deleted = [id for id in (old.entities[row].id for row in gone) if id not in after]
        ended = [live[id] for id in (*deleted, *order) if id in live]
        built = [plans.pop(id) if id in plans else planned(after[id], new) for id in order]
        retuned = [plans[id] for id in sorted(plans, key=after.row)]
        if old.player != new.player:
            settled = {*deleted, *order, *plans}
            retuned += (live[id] for id in self.state.cast.ids if id not in settled)
        return Revision(ended, built, retuned, old.ragdolls != new.ragdolls)

    def is_sure_of(self, revision: Revision, document: Document) -> bool:
        """Whether `revise` must succeed: it needs no more room in the world, and all its settings pass."""
        live, plans = self.state.instances, (*revision.built, *revision.retuned)
        if revision.reshapes_ragdolls or any(
            _kind(live.get(each.entity.id)) != _kind(each) for each in plans
        ):
            return False
        try:
            for plan in plans:
                self._check(plan.entity, document)
        except CinderError:
            return False
        return True

    def revise(self, revision: Revision, document: Document) -> None:
        self._exchange(revision.ended, revision.built, document)
        self._retune(revision.retuned, document)

    def follow_models(self, document: Document) -> None:
        """An entity whose model has been read again starts again from its place."""
        live, scene = self.state.instances, document.scene
        stale = [
            id
            for id, each in live.items()
            if id in scene and each.figure and each.entity.model
            if each.figure.model is not self._models.file(document, each.entity.model.path)
        ]
        order = sorted(_with_joined(stale, scene), key=scene.row)
        plans = [planned(scene[id], document) for id in order]
        self._exchange([live[id] for id in order if id in live], plans, document)
        self._retune([self.instance(id) for id in self.state.cast.ids], document)

    def note_triggers(self, events: StepEvents) -> list[Trigger]:
        triggers = []
        for pairs, entered in ((events.left, False), (events.entered, True)):
            for sensor, visitor in pairs:
                if (id := self.state.owners.get(sensor.id)) is None:
                    continue
                visit = {(id, visitor.id)}
                visits = self.state.visits | visit if entered else self.state.visits - visit
                self.state = replace(self.state, visits=visits)
                if visitor.id in self.state.owners or (not isinstance(visitor, Body) and visitor.alive):
                    triggers.append(Trigger(id, self.state.owners.get(visitor.id), entered))
        return triggers

    def _exchange(
        self, old: Sequence[Instance], plans: Sequence[Instance], document: Document | None
    ) -> None:
        """Takes some out and builds others. One that is built again keeps its place in the order."""
        if not old and not plans:
            return
        rebuilt = {plan.entity.id for plan in plans}
        ended = {instance.entity.id for instance in old}
        for instance in old:
            self._destroy(instance)
            if instance.entity.id not in rebuilt:
                self._enter(instance.entity.id, None)
        for plan in plans:
            assert document
            with _blaming(plan.entity):
                self._enter(plan.entity.id, self._build(plan, document))
        visits = frozenset(visit for visit in self.state.visits if visit[0] not in ended)
        leaving, joining = (
            [each.entity.id for each in some if each.entity.character] for some in (old, plans)
        )
        self.state = replace(self.state, visits=visits, cast=self.state.cast.exchanged(leaving, joining))
        for plan in plans:
            if plan.entity.attachments:
                with _blaming(plan.entity):
                    self._join(plan.entity)

    def _enter(self, id: str, instance: Instance | None) -> None:
        """The one way in which the instances change, so that the owners and the layout stay true to them."""
        if self._is_shared:
            # Unlike dict(), copy() does not hash every key again once one has been deleted.
            state, self._is_shared = self.state, False
            self.state = replace(state, instances=state.instances.copy(), owners=state.owners.copy())
        instances, owners = self.state.instances, self.state.owners
        old = instances.get(id)
        if any(each and each.entity.character for each in (old, instance)):
            self._troupe = None
        if old:
            self.layout.remove(old)
            for solid in old.solids:
                del owners[solid]
        if instance is None:
            del instances[id]
        else:
            instances[id] = instance
            self.layout.add(instance)
            owners.update(dict.fromkeys(instance.solids, id))

    def _check(self, entity: Entity, document: Document) -> None:
        """Raises if `_build`, `_join` or `_retune` would, given that one of its kind is there already."""
        old = self.instance(entity.id)
        vec3(entity.position, "position")
        for solid in old.solids:
            self._physics.lookup(solid)
        if old.animator is not None:
            rig, graph = self._models.character(document).rig, role_of(entity, document).animator
            if not plays(self._animation.lookup(old.animator), rig, graph):
                precompile(self._animation, rig, graph)
        shape = self._models.figure(document, entity.model).shape if entity.model else entity.shape
        if shape and (shape, entity.body) != (old.shape, old.entity.body):
            check_body(self._physics, shape, asdict(entity.body))
        for attachment in entity.attachments:
            describe_joint(*self._joint_of(entity, attachment))

    def _destroy(self, instance: Instance) -> None:
        for thing in instance.solids if instance.ragdoll is None else [instance.ragdoll]:
            with contextlib.suppress(HandleError):  # a game may have removed it through the world
                self._physics.remove(self._physics.lookup(thing))
        if instance.animator is not None:
            self._animation.remove(self._animation.lookup(instance.animator))

    def _build(self, plan: Instance, document: Document) -> Instance:
        entity, name = plan.entity, f"entity {quoted(plan.entity.id)}"
        place: dict[str, Any] = {"position": entity.position, "name": name}
        if entity.character:
            role = role_of(entity, document)
            heading = math.radians(entity.angles[1])
            controller = self._physics.add_character(
                role.character, heading=heading, layer=entity.body.layer, **place
            )
            animator = self._animation.add(self._models.character(document).rig, role.animator, name=name)
            return replace(plan, controller=controller.id, animator=animator.id)
        place["rotation"] = quat_from_degrees(entity.angles)
        figure = self._models.figure(document, entity.model) if entity.model else None
        if shape := figure.shape if figure else entity.shape:
            body = self._physics.add_body(shape, **place, **asdict(entity.body))
            return replace(plan, bodies=(body.id,), figure=figure)
        if entity.ragdoll:
            parts = next(design.parts for design in document.ragdolls if design.id == entity.ragdoll)
            ragdoll = self._physics.add_ragdoll(parts, layer=entity.body.layer, **place)
            return replace(
                plan, bodies=tuple(body.id for body in ragdoll.bodies), ragdoll=ragdoll.id, parts=parts
            )
        return plan

    def _join(self, entity: Entity) -> None:
        for attachment in entity.attachments:
            self._physics.add_joint(*self._joint_of(entity, attachment), name=f"joint of {quoted(entity.id)}")

    def _joint_of(self, entity: Entity, attachment: Attachment) -> tuple[JointSettings, Body, Body | None]:
        other = None if attachment.to is None else self.body(attachment.to)
        return _in_world_space(attachment.joint, entity), self.body(entity.id), other

    def _retune(self, plans: Collection[Instance], document: Document) -> None:
        for plan in plans:
            entity, old = plan.entity, self.instance(plan.entity.id)
            with _blaming(entity):
                if entity.has_body and (entity.shape, entity.body) != (old.entity.shape, old.entity.body):
                    self.body(entity.id).configure(shape=entity.shape or old.shape, **asdict(entity.body))
                if old.controller is not None and old.animator is not None:
                    role, rig = role_of(entity, document), self._models.character(document).rig
                    self._physics.lookup(old.controller).settings = role.character
                    animator = self._animation.lookup(old.animator)
                    if not plays(animator, rig, role.animator):
                        animator.use(rig, role.animator)
            self._enter(entity.id, replace(old, entity=entity, carrier=plan.carrier))


def plays(animator: Animator, rig: Rig, graph: AnimatorGraph) -> bool:
    return animator.rig is rig and animator.graph == graph


@contextlib.contextmanager
def _blaming(entity: Entity) -> Iterator[None]:
    try:
        yield
    except BadValueError as error:
        raise BadValueError(f"entities[{quoted(entity.id)}]: {error}") from None


def _only_in(instances: Mapping[str, Instance], others: Mapping[str, Instance]) -> list[Instance]:
    return [each for id, each in instances.items() if others.get(id) is not each]


def _kind(instance: Instance | None) -> object:
    """It decides how much room the entity takes in the world."""
    return instance and (instance.entity.has_body, instance.entity.ragdoll, instance.entity.character is None)


def _placed_anew(old: Instance, new: Instance) -> bool:
    def placement(instance: Instance) -> object:
        entity = instance.entity
        return (
            entity.position,
            entity.angles,
            entity.attachments,
            entity.ragdoll,
            entity.model,
            entity.shape is None,
            entity.character is None,
            entity.mover is None and instance.carrier is None,
            entity.body.motion if entity.has_body else entity.body,
        )

    return placement(old) != placement(new)


def _with_joined(ids: Iterable[str], scene: SceneIndex) -> set[str]:
    found, waiting = set(), list(ids)
    while waiting:
        if (id := waiting.pop()) not in found:
            found.add(id)
            waiting += scene.joined_to(id)
            waiting += (each.to for each in scene[id].attachments if each.to is not None)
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
