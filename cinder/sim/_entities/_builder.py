"""Makes the physics objects for an entity's components.

Each method first plans: it checks all that it will need, raises if it cannot go on, and changes nothing. The
function that it returns then makes the change from what was planned, so there is no second list of checks.
"""

from collections.abc import Callable
from typing import TypeAlias

import numpy as np
from msgspec.structs import asdict, replace

from cinder._errors import located, quoted
from cinder._maths import Floats, quat, quat_from_degrees, rotate, vec3
from cinder.physics import Body, JointSettings, PhysicsWorld
from cinder.physics._internal import Planner, native_world
from cinder.project import Document, Entity
from cinder.sim._characters._characters import Characters
from cinder.sim._entities._instance import Instance
from cinder.sim._models import ModelStore

Build: TypeAlias = Callable[[], Instance]
Join: TypeAlias = Callable[[Callable[[str], Body]], None]
"""Adds an entity's joints, given a way to find any entity's body."""


class Builder:
    """Plans entities under one document."""

    def __init__(
        self,
        physics: PhysicsWorld,
        models: ModelStore,
        characters: Characters,
        document: Document,
        *,
        tries_shapes: bool,
    ) -> None:
        self._physics, self._models, self._characters, self._document = physics, models, characters, document
        self._planner = Planner(
            native_world(physics), document.physics.collision, tries_shapes=tries_shapes, keeps_shapes=True
        )

    def plan_new(self, bare: Instance) -> Build:
        """Plans whichever of a character, a ragdoll or a body the entity has."""
        entity = bare.entity
        if entity.character:
            add = self._characters.plan_new(entity, self._document, self._planner)
            return lambda: replace(bare, controller=add())
        if entity.ragdoll:
            return self._plan_ragdoll(bare)
        return self._plan_body(bare) if entity.has_body else lambda: bare

    def plan_joints(self, entity: Entity) -> Join:
        name = f"joint of {quoted(entity.id)}"
        joints = [
            (each.to, self._planner.joint(_in_world_space(each.joint, entity), each.to is None, name))
            for each in entity.attachments
        ]

        def join(body_of: Callable[[str], Body]) -> None:
            for other, add in joints:
                add(body_of(entity.id), None if other is None else body_of(other))

        return join

    def plan_change(self, old: Instance, bare: Instance) -> Build:
        """Plans new settings for an entity that keeps running."""
        entity, changes = bare.entity, list[Callable[[], object]]()
        if entity.has_body and (entity.shape, entity.body) != (old.entity.shape, old.entity.body):
            shape = None if entity.shape == old.entity.shape else entity.shape
            changes.append(self._planner.body_change(old.bodies[0], shape, asdict(entity.body)))
        if entity.character:
            changes.append(self._characters.plan_change(entity, self._document))

        def change() -> Instance:
            for each in changes:
                each()
            return replace(old, entity=entity, carrier=bare.carrier)

        return change

    def _plan_body(self, bare: Instance) -> Build:
        entity = bare.entity
        if entity.model:
            with located("model"):
                bare = replace(bare, model=self._models.instance(entity.model))
        assert bare.shape
        position, rotation = vec3(entity.position, "position"), quat(quat_from_degrees(entity.angles))
        add = self._planner.bodies(bare.shape, asdict(entity.body), [position], rotation, _name_of(entity))
        return lambda: replace(bare, bodies=(int(add()[0]),))

    def _plan_ragdoll(self, bare: Instance) -> Build:
        entity = bare.entity
        parts = next(design.parts for design in self._document.ragdolls if design.id == entity.ragdoll)
        rotation = quat_from_degrees(entity.angles)
        add = self._planner.ragdoll(parts, entity.position, rotation, entity.body.layer, _name_of(entity))

        def build() -> Instance:
            ragdoll = self._physics.lookup(add())
            bodies = tuple(body.id for body in ragdoll.bodies)
            return replace(bare, bodies=bodies, ragdoll=ragdoll.id, parts=parts)

        return build


def _name_of(entity: Entity) -> str:
    return f"entity {quoted(entity.id)}"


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
