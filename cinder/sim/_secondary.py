"""Runs the stage that follows foot planting: ragdolls, gazes and springs, for all the characters at once."""

import math
from collections.abc import Mapping
from typing import TypeAlias

import numpy as np
from msgspec import Struct

from cinder._errors import CinderError
from cinder._maths import Float32s, Vec3
from cinder._native import anim as native
from cinder.anim import AnimationSystem
from cinder.anim._internal import native_system
from cinder.physics import PhysicsWorld
from cinder.physics._internal import native_world
from cinder.project import Document
from cinder.sim._characters._batch import CharacterBatch
from cinder.sim._characters._characters import Characters
from cinder.sim._characters._limp import Limp
from cinder.sim._characters._physique import compile_physique
from cinder.sim._characters._springs import has_springs
from cinder.sim._entities._store import EntityStore
from cinder.sim._models import ModelStore
from cinder.sim._state import StatePart

_REELING, _REELING_FOR_EACH_METRE_A_SECOND, _LONGEST_REELING = 0.2, 0.16, 1.2  # seconds
_BRAKING_SHARE = 0.9
_WHEN_FELLED = 0.4  # of a blow's strength: with no motors to catch it, the whole would make it somersault
_NO_FLOATS, _NO_ROWS = np.zeros(0, np.float32), np.zeros(0, np.int32)


class ThePlayer(Struct, frozen=True):
    """Stands for the player as a target."""


Target: TypeAlias = Vec3 | str | ThePlayer
"""A point, an entity's ID, or the player."""
_Saved: TypeAlias = tuple[Mapping[str | None, Target], bool]


class _Targets:
    """What the characters have been told to look at, as arrays."""

    def __init__(
        self, batch: CharacterBatch, entities: EntityStore, told: Mapping[str | None, Target]
    ) -> None:
        self.batch, self.told = batch, told
        self.kinds = np.full(len(batch.ids), native.NOT_TOLD, np.int32)
        self.points = np.zeros((len(batch.ids), 3), np.float32)
        self.watchers: dict[str, list[int]] = {}
        """The rows that look at each entity that has no body of its own."""
        bodies: dict[int, int] = {}
        for row, target in ((batch.rows[id], target) for id, target in told.items() if id in batch.rows):
            if isinstance(target, tuple):
                self.kinds[row], self.points[row] = native.AT_POINT, target
            elif isinstance(target, ThePlayer) or target in batch.rows:
                self.kinds[row] = 0 if isinstance(target, ThePlayer) else batch.rows[target]
            elif instance := entities.instances.get(target):
                self.kinds[row] = native.AT_POINT
                if instance.bodies:
                    bodies[row] = instance.bodies[0]
                else:
                    self.watchers.setdefault(target, []).append(row)
        self.rows, self.bodies = np.array(list(bodies), int), np.array(list(bodies.values()), np.uint64)


class Secondary(StatePart[_Saved]):
    """Where the characters have been told to look. The rest of this stage's state is in their animators."""

    name = "look targets"

    def __init__(
        self,
        physics: PhysicsWorld,
        animation: AnimationSystem,
        models: ModelStore,
        characters: Characters,
        entities: EntityStore,
        limp: Limp,
    ) -> None:
        self._physics, self._animation, self._models = physics, animation, models
        self._characters, self._entities, self._limp = characters, entities, limp
        self._told: Mapping[str | None, Target] = {}
        self.is_moving = False
        """Whether any animator has such state."""
        self.idle_batch: CharacterBatch | None = None
        """The characters, if none of them has any or can get any untold. A tick then skips the stage."""
        self._batch: CharacterBatch | None = None
        self._is_always_run = False
        self._cast: native.Cast | None = None
        self._physiques: dict[object, native.Physique] = {}
        self._targets: _Targets | None = None

    def look_at(self, id: str | None, target: Target | None) -> None:
        """It raises if there is no such character or entity."""
        self._characters.settings_of(id)
        if isinstance(target, str):
            self._entities.instance(target)
        if self._told.get(id) != target:
            others = {key: each for key, each in self._told.items() if key != id}
            self.idle_batch = None
            self._told = others if target is None else others | {id: target}

    def shove(self, id: str | None, velocity: Vec3, point: Vec3 | None, *, pushes: bool = True) -> None:
        """Strikes a character. Without `pushes` its capsule is left alone, as when a move has launched it."""
        characters, limp, speed = self._characters, self._limp, math.hypot(*velocity)
        settings = characters.settings_of(id).reactions
        if bodies := limp.bodies_of(id):
            for body in bodies:
                body.velocity = np.clip(np.add(body.velocity, velocity), -500, 500)
            return
        if pushes:
            characters.controller_of(id).add_velocity(velocity)
        try:
            ragdoll = limp.build_of(id).ragdoll
        except (CinderError, np.linalg.LinAlgError):  # it has no bones, or is beyond what a body can be
            return
        reeling = (
            min(_REELING + _REELING_FOR_EACH_METRE_A_SECOND * speed, _LONGEST_REELING)
            if pushes and speed
            else 0
        )
        # It slows over most of that time, however hard it could brake.
        control = min(
            speed / max(_BRAKING_SHARE * reeling * characters.settings_of(id).character.braking, 1e-9), 1
        )
        strength = settings.strength * (_WHEN_FELLED if speed >= settings.fall_speed else 1)
        imbalance = native_system(self._animation).shove(
            characters.animator_id(id), ragdoll, velocity, point, strength, reeling, control
        )
        self.is_moving, self.idle_batch = True, None
        if imbalance >= settings.fall_speed and speed:
            limp.knock_down(id)

    def demands(self, batch: CharacterBatch) -> Float32s:
        """A row for each character: its share of control, and its velocity and heading as it gets up."""
        return native_system(self._animation).demands(batch.animator_ids)

    def finish_poses(self, batch: CharacterBatch, held_at: Vec3 | None) -> None:
        """`held_at` is where a grabbed body is being pulled to, which a player that glances watches."""
        if batch is not self._batch:
            self._follow(batch)
        is_needed = self._is_always_run or self.is_moving or self._told or held_at or self._limp.falls
        self.idle_batch = None if is_needed else batch
        if not is_needed:
            return
        if not self._characters.settings.look.glance:
            held_at = None
        kinds, points = self._aims(batch, held_at) if self._told or held_at else (_NO_ROWS, _NO_FLOATS)
        places = turns = _NO_FLOATS
        if self._limp.falls:
            places, turns = native_world(self._physics).read_poses(self._limp.table.bodies)
        self.is_moving = native_system(self._animation).finish_poses(
            self._cast or self._compile(batch), batch.native.stances(), kinds, points, places, turns
        )

    def find_targets_again(self) -> None:
        """Call it when entities may have come, gone or been built again."""
        self._targets = None

    def save(self) -> _Saved:
        return self._told, self.is_moving

    def restore(self, saved: _Saved) -> None:
        (self._told, self.is_moving), self._targets, self.idle_batch = saved, None, None

    def hashed(self) -> object:
        return list(self._told.items()) or None

    def reset(self, document: Document) -> None:
        if self.is_moving:
            native_system(self._animation).stand(self._characters.batch.animator_ids, True)
        self._told, self.is_moving = {}, False

    def _follow(self, batch: CharacterBatch) -> None:
        self._batch, self._cast = batch, None
        self._is_always_run = any(
            has_springs(self._models.character(each, design), each)
            or (each.look.glance and len(batch.ids) > 1)
            for design, each in batch.designs.items()
        )

    def _compile(self, batch: CharacterBatch) -> native.Cast:
        """Characters come and go far more often than their designs change, so those are kept."""
        old, self._physiques, physiques = self._physiques, {}, []
        for design, each in batch.designs.items():
            model = self._models.character(each, design)
            key = model, each.look, each.springs, each.scale, each.facing_degrees, each.offset, each.fit
            physiques.append(old.get(key) or compile_physique(model, each))
            self._physiques[key] = physiques[-1]
        numbers = {design: number for number, design in enumerate(batch.designs)}
        self._cast = native.Cast(
            batch.animators, physiques, [numbers[c.spec.design] for c in batch.characters]
        )
        return self._cast

    def _aims(self, batch: CharacterBatch, held_at: Vec3 | None) -> tuple[np.ndarray, Float32s]:
        targets, told = self._targets, self._told
        if targets is None or targets.batch is not batch or targets.told is not told:
            targets = self._targets = _Targets(batch, self._entities, told)
        if len(targets.bodies):
            targets.points[targets.rows] = native_world(self._physics).read_poses(targets.bodies)[0]
        for id, rows in targets.watchers.items():
            targets.points[rows] = self._entities.transform(id)[:3, 3]
        if held_at and targets.kinds[0] == native.NOT_TOLD:
            targets.points[0] = held_at
            return np.concatenate([[native.AT_POINT], targets.kinds[1:]], dtype=np.int32), targets.points
        return targets.kinds, targets.points
