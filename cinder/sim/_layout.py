"""The scene's entities arranged as arrays. It is derived, and made again only when the entities change."""

import functools
from collections.abc import Iterator, Mapping

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from cinder._maths import Float32s, Floats, compose, quat
from cinder.physics import Compound, Motion, PhysicsWorld, Shape
from cinder.project import Entity
from cinder.sim._geometry import Geometry, geometry_of
from cinder.sim._models import Figure
from cinder.sim._movers import Movers
from cinder.sim._stage import Instance

FINISHES = ("plain", "grid", "crate")


class Pieces(Struct, frozen=True, eq=False):
    """The pieces of bodies that share a geometry, a row each."""

    geometry: Geometry
    sensor: bool
    bodies: NDArray[np.intp]
    """Rows of the layout's bodies."""
    local: Floats
    looks: Float32s
    """Linear red, green and blue, and an index into FINISHES."""


class Layout:
    def __init__(self, physics: PhysicsWorld, instances: Mapping[str, Instance]) -> None:
        self.instances = instances
        self.ids = np.array([body for each in instances.values() for body in each.bodies], np.uint64)
        self.bodies = physics.group(physics.lookup(id) for id in self.ids.tolist())
        self.movers = Movers(physics, instances.values())

    @functools.cached_property
    def entities(self) -> list[Entity]:
        """The entity of each body."""
        return [each.entity for each in self.instances.values() for _ in each.bodies]

    @functools.cached_property
    def signed(self) -> list[Entity]:
        return [each.entity for each in self.instances.values() if each.entity.sign]

    @functools.cached_property
    def motions(self) -> NDArray[np.intp]:
        """Of each body, as its place in `Motion`."""
        return np.array([list(Motion).index(entity.body.motion) for entity in self.entities], np.intp)

    @functools.cached_property
    def figures(self) -> list[tuple[int, Figure]]:
        """The bodies that are drawn as models, by their rows."""
        owners = (each for each in self.instances.values() for _ in each.bodies)
        return [(row, each.figure) for row, each in enumerate(owners) if each.figure]

    @functools.cached_property
    def pieces(self) -> list[Pieces]:
        """Of the bodies that are drawn as their shapes."""
        return self._pieces(of_models=False)

    @functools.cached_property
    def unseen_pieces(self) -> list[Pieces]:
        """Of the colliders of models, which only an overlay shows."""
        return self._pieces(of_models=True)

    def _pieces(self, *, of_models: bool) -> list[Pieces]:
        shapes = [
            shape
            for each in self.instances.values()
            for shape in ([each.shape] if each.shape else [part.shape for part in each.parts])
        ]
        groups: dict[tuple[Geometry, bool], list[tuple[int, Floats, list[float]]]] = {}
        for row, (entity, shape) in enumerate(zip(self.entities, shapes, strict=True)):
            if bool(entity.model) != of_models:
                continue
            look = [*_linear(entity.color), FINISHES.index(entity.finish)]
            for leaf, local in _leaves(shape, np.eye(4)):
                geometry, scale = geometry_of(leaf)
                groups.setdefault((geometry, entity.body.sensor), []).append((row, local * (*scale, 1), look))
        return [
            Pieces(
                geometry,
                sensor,
                np.array([row for row, _, _ in members]),
                np.array([local for _, local, _ in members]),
                np.array([look for _, _, look in members], np.float32),
            )
            for (geometry, sensor), members in groups.items()
        ]


def _leaves(shape: Shape, local: Floats) -> Iterator[tuple[Shape, Floats]]:
    if not isinstance(shape, Compound):
        yield shape, local
        return
    for part in shape.parts:
        yield from _leaves(part.shape, local @ compose(part.position, quat(part.rotation)))


def _linear(color: str) -> list[float]:
    channels = (byte / 255 for byte in bytes.fromhex(color[1:]))
    return [c / 12.92 if c <= 0.04045 else ((c + 0.055) / 1.055) ** 2.4 for c in channels]
