"""The scene's entities arranged as arrays. The stage says which come and go, and only their rows change."""

from collections.abc import Iterable, Iterator

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from cinder._maths import Float32s, Floats, compose, quat
from cinder.physics import BodyGroup, Compound, Motion, PhysicsWorld, Shape
from cinder.sim._geometry import Geometry, geometry_of, linear_color
from cinder.sim._instance import Instance
from cinder.sim._models import Figure
from cinder.sim._movers import Movers, is_driven
from cinder.sim._table import Table

FINISHES = ("plain", "grid", "crate")
_MOTIONS = {motion: index for index, motion in enumerate(Motion)}


class Pieces(Struct, frozen=True, eq=False):
    """The pieces of bodies that share a geometry, a row each. They hold until the layout changes."""

    geometry: Geometry
    sensor: bool
    bodies: NDArray[np.intp]
    """Rows of the layout's bodies."""
    local: Floats
    looks: Float32s
    """Linear red, green and blue, and an index into FINISHES."""


class Layout:
    """Its rows are in no particular order, and nothing but drawing and sound may depend on that."""

    def __init__(self, physics: PhysicsWorld) -> None:
        self._physics = physics
        self._bodies = Table[int](id=np.uint64, owner=object, motion=np.intp)
        self._figures: dict[int, Figure] = {}
        self._drawings: dict[bool, _Drawing] = {}
        """By whether it is of models' colliders. Neither is made until something is to be drawn."""
        self._driven: dict[str, Instance] = {}
        self._movers: Movers | None = None
        self.signed: dict[str, Instance] = {}
        self.sounding: dict[str, Instance] = {}
        self.listening: dict[str, Instance] = {}

    def add(self, instance: Instance) -> None:
        for body in instance.bodies:
            self._bodies.add(body, id=body, owner=instance, motion=_MOTIONS[instance.entity.body.motion])
            if instance.figure:
                self._figures[body] = instance.figure
            if drawing := self._drawings.get(bool(instance.figure)):
                drawing.add(body, self._bodies.rows[body], instance)
        for roll in self._rolls_of(instance):
            roll[instance.entity.id] = instance
        if is_driven(instance):
            self._movers = None

    def remove(self, instance: Instance) -> None:
        for body in instance.bodies:
            self._figures.pop(body, None)
            moved = self._bodies.remove(body)
            for drawing in self._drawings.values():
                drawing.remove(body)
                if moved is not None:
                    drawing.renumber(moved, self._bodies.rows[moved])
        for roll in self._rolls_of(instance):
            del roll[instance.entity.id]
        if is_driven(instance):
            self._movers = None

    @property
    def bodies(self) -> BodyGroup:
        return BodyGroup(self._physics, self._bodies["id"])

    @property
    def owners(self) -> NDArray[np.object_]:
        """The instance of each body."""
        return self._bodies["owner"]

    @property
    def motions(self) -> NDArray[np.intp]:
        """Of each body, as its place in `Motion`."""
        return self._bodies["motion"]

    @property
    def movers(self) -> Movers:
        if self._movers is None:
            self._movers = Movers(self._physics, self._driven.values())
        return self._movers

    @property
    def figures(self) -> list[tuple[int, Figure]]:
        """The bodies that are drawn as models, by their rows."""
        return [(self._bodies.rows[body], figure) for body, figure in self._figures.items()]

    @property
    def pieces(self) -> list[Pieces]:
        """Of the bodies that are drawn as their shapes."""
        return self._pieces(of_models=False)

    @property
    def unseen_pieces(self) -> list[Pieces]:
        """Of the colliders of models, which only an overlay shows."""
        return self._pieces(of_models=True)

    def rows_of(self, instances: Iterable[Instance]) -> NDArray[np.bool_]:
        """Whether each body belongs to one of these."""
        chosen = np.zeros(len(self._bodies), bool)
        chosen[[self._bodies.rows[body] for each in instances for body in each.bodies]] = True
        return chosen

    def _rolls_of(self, instance: Instance) -> list[dict[str, Instance]]:
        entity = instance.entity
        rolls = (
            (self._driven, is_driven(instance)),
            (self.signed, entity.sign),
            (self.sounding, entity.audio_source),
            (self.listening, entity.audio_listener),
        )
        return [roll for roll, belongs in rolls if belongs]

    def _pieces(self, *, of_models: bool) -> list[Pieces]:
        if of_models not in self._drawings:
            drawing, owners = _Drawing(), self.owners
            for body, row in self._bodies.rows.items():
                if bool(owners[row].figure) == of_models:
                    drawing.add(body, row, owners[row])
            self._drawings[of_models] = drawing
        return self._drawings[of_models].pieces()


class _Drawing:
    """The pieces of some bodies, in a table for each batch. A piece's key is its body and its number."""

    def __init__(self) -> None:
        self._tables: dict[tuple[Geometry, bool], Table[tuple[int, int]]] = {}
        self._batches: dict[int, list[tuple[Geometry, bool]]] = {}
        """That of each piece of each body."""

    def add(self, body: int, row: int, owner: Instance) -> None:
        entity, shape = owner.entity, owner.shape or owner.parts[owner.bodies.index(body)].shape
        look = [*linear_color(entity.color), FINISHES.index(entity.finish)]
        batches = self._batches[body] = []
        for number, (leaf, local) in enumerate(_leaves(shape, np.eye(4))):
            geometry, scale = geometry_of(leaf)
            batches.append(batch := (geometry, entity.body.sensor))
            if batch not in self._tables:
                self._tables[batch] = Table(body=np.intp, local=(float, (4, 4)), look=(np.float32, 4))
            self._tables[batch].add((body, number), body=row, local=local * (*scale, 1), look=look)

    def remove(self, body: int) -> None:
        for number, batch in enumerate(self._batches.pop(body, ())):
            self._tables[batch].remove((body, number))
            if not self._tables[batch]:
                del self._tables[batch]

    def renumber(self, body: int, row: int) -> None:
        for number, batch in enumerate(self._batches.get(body, ())):
            table = self._tables[batch]
            table["body"][table.rows[body, number]] = row

    def pieces(self) -> list[Pieces]:
        return [
            Pieces(geometry, sensor, table["body"], table["local"], table["look"])
            for (geometry, sensor), table in self._tables.items()
        ]


def _leaves(shape: Shape, local: Floats) -> Iterator[tuple[Shape, Floats]]:
    if not isinstance(shape, Compound):
        yield shape, local
        return
    for part in shape.parts:
        yield from _leaves(part.shape, local @ compose(part.position, quat(part.rotation)))
