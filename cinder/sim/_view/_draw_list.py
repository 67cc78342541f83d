"""The entities' shapes, batched for drawing. When an entity comes or goes, only its own rows change."""

from collections.abc import Iterator

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from cinder._maths import Float32s, Float64s, Floats, compose, quat
from cinder.physics import Compound, Shape
from cinder.sim._entities._indexes import BodyTable
from cinder.sim._entities._instance import Instance
from cinder.sim._entities._store import EntityStore
from cinder.sim._entities._table import Table
from cinder.sim._view._geometry import Geometry, geometry_of, linear_color

FINISHES = ("plain", "grid", "crate")


class Pieces(Struct, frozen=True, eq=False):
    """The pieces of bodies that share a geometry, a row each. The arrays are good until an entity changes."""

    geometry: Geometry
    sensor: bool
    bodies: NDArray[np.intp]
    """Each piece's row in the `BodyTable`."""
    local: Float64s
    looks: Float32s
    """Linear red, green and blue, and an index into FINISHES."""


def pieces_of(entities: EntityStore, *, models: bool = False) -> list[Pieces]:
    """The bodies that are drawn as their shapes, or with `models` the colliders of those drawn as models."""
    return entities.index((_DrawList, models), lambda: _DrawList(entities.bodies, models)).pieces()


class _DrawList:
    """An index of pieces, with a table for each batch. A piece's key is its body and its own number."""

    def __init__(self, bodies: BodyTable, of_models: bool) -> None:
        self._bodies, self._of_models = bodies, of_models
        self._tables: dict[tuple[Geometry, bool], Table[tuple[int, int]]] = {}
        self._batches: dict[int, list[tuple[Geometry, bool]]] = {}
        """For each body, the batch that each of its pieces is in."""
        self._rows: dict[int, int] = {}
        """The row that each body had in the `BodyTable` when it was last seen."""

    def add(self, instance: Instance) -> None:
        for part, body in enumerate(instance.bodies):
            self._rows[body] = self._bodies.rows[body]
            if bool(instance.model) == self._of_models:
                self._add_pieces(body, instance, instance.shape or instance.parts[part].shape)

    def remove(self, instance: Instance) -> None:
        for body in instance.bodies:
            for number, batch in enumerate(self._batches.pop(body, ())):
                self._tables[batch].remove((body, number))
                if not self._tables[batch]:
                    del self._tables[batch]
        # The body table has filled the gaps with its last rows.
        ids = self._bodies.ids
        for row in [self._rows.pop(body) for body in instance.bodies]:
            if row < len(ids):
                self._renumber(int(ids[row]), row)

    def pieces(self) -> list[Pieces]:
        return [
            Pieces(geometry, sensor, table["body"], table["local"], table["look"])
            for (geometry, sensor), table in self._tables.items()
        ]

    def _add_pieces(self, body: int, owner: Instance, shape: Shape) -> None:
        entity, row = owner.entity, self._rows[body]
        look = [*linear_color(entity.color), FINISHES.index(entity.finish)]
        batches = self._batches[body] = []
        for number, (leaf, local) in enumerate(_leaves(shape, np.eye(4))):
            geometry, scale = geometry_of(leaf)
            batches.append(batch := (geometry, entity.body.sensor))
            if batch not in self._tables:
                self._tables[batch] = Table(body=np.intp, local=(float, (4, 4)), look=(np.float32, 4))
            self._tables[batch].add((body, number), body=row, local=local * (*scale, 1), look=look)

    def _renumber(self, body: int, row: int) -> None:
        self._rows[body] = row
        for number, batch in enumerate(self._batches.get(body, ())):
            table = self._tables[batch]
            table["body"][table.rows[body, number]] = row


def _leaves(shape: Shape, local: Floats) -> Iterator[tuple[Shape, Floats]]:
    if not isinstance(shape, Compound):
        yield shape, local
        return
    for part in shape.parts:
        yield from _leaves(part.shape, local @ compose(part.position, quat(part.rotation)))
