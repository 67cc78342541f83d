"""Ways to find live entities. The store tells each index of every entity that comes or goes."""

from collections.abc import Callable, Iterable
from operator import attrgetter
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from cinder.physics import BodyGroup, Motion, PhysicsWorld
from cinder.sim._colliders import ModelInstance
from cinder.sim._entities._instance import Instance
from cinder.sim._entities._table import Table

_MOTIONS = {motion: index for index, motion in enumerate(Motion)}


class Index(Protocol):
    """Something that is derived from the live entities, and mended an entity at a time."""

    def add(self, instance: Instance) -> None: ...

    def remove(self, instance: Instance) -> None: ...


class Query:
    """The entities that pass a test."""

    def __init__(self, test: Callable[[Instance], object]) -> None:
        self._test = test
        self._passing: dict[str, Instance] = {}
        self._sorted: tuple[Instance, ...] | None = None

    def add(self, instance: Instance) -> None:
        if self._test(instance):
            self._passing[instance.entity.id], self._sorted = instance, None

    def remove(self, instance: Instance) -> None:
        if self._passing.pop(instance.entity.id, None):
            self._sorted = None

    @property
    def instances(self) -> tuple[Instance, ...]:
        """In the order in which they entered the scene, which no rewind or edit changes."""
        if self._sorted is None:
            self._sorted = tuple(sorted(self._passing.values(), key=attrgetter("order")))
        return self._sorted


class BodyTable:
    """Every entity's bodies as columns. The rows are in no particular order, so only the view may use it."""

    def __init__(self, physics: PhysicsWorld) -> None:
        self._physics = physics
        self._table = Table[int](id=np.uint64, owner=object, motion=np.intp)
        self._models: dict[int, ModelInstance] = {}
        self.rows = self._table.rows
        """The row of each body, by its ID."""

    def add(self, instance: Instance) -> None:
        for body in instance.bodies:
            self._table.add(body, id=body, owner=instance, motion=_MOTIONS[instance.entity.body.motion])
            if instance.model:
                self._models[body] = instance.model

    def remove(self, instance: Instance) -> None:
        for body in instance.bodies:
            self._table.remove(body)
            self._models.pop(body, None)

    @property
    def ids(self) -> NDArray[np.uint64]:
        return self._table["id"]

    @property
    def group(self) -> BodyGroup:
        return BodyGroup(self._physics, self._table["id"])

    @property
    def owners(self) -> NDArray[np.object_]:
        """The `Instance` that each body belongs to."""
        return self._table["owner"]

    @property
    def motions(self) -> NDArray[np.intp]:
        """Each body's kind of motion, as its index in `Motion`."""
        return self._table["motion"]

    @property
    def models(self) -> list[tuple[int, ModelInstance]]:
        """The row and the model of each body that is drawn as a model."""
        return [(self.rows[body], model) for body, model in self._models.items()]

    def rows_of(self, instances: Iterable[Instance]) -> NDArray[np.bool_]:
        """Whether each row's body belongs to one of these entities."""
        chosen = np.zeros(len(self._table), bool)
        chosen[[self.rows[body] for each in instances for body in each.bodies]] = True
        return chosen
