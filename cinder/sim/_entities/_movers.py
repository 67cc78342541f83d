"""Drives all the kinematic entities that have a mover or ride on one."""

import graphlib
from collections.abc import Iterable

import numpy as np

from cinder._maths import quat_from_degrees
from cinder._native import sim as native
from cinder._schema import FARTHEST
from cinder.physics import PhysicsWorld
from cinder.physics._internal import native_world
from cinder.project import Entity, Mover
from cinder.sim._entities._instance import Instance

_STILL = Mover()


class Movers:
    """An index of the entities that a `Mover` moves. Their poses follow from the time, so it has no state."""

    def __init__(self, physics: PhysicsWorld) -> None:
        self._physics = physics
        self.driven: dict[str, Instance] = {}
        self._paths: _Paths | None = None

    def add(self, instance: Instance) -> None:
        if instance.entity.mover or (instance.carrier and instance.bodies):
            self.driven[instance.entity.id], self._paths = instance, None

    def remove(self, instance: Instance) -> None:
        if self.driven.pop(instance.entity.id, None):
            self._paths = None

    def aim_at(self, time: float) -> None:
        """Has each arrive, during the next step, where it should be at that time."""
        if paths := self._compiled():
            paths.native.aim_at(time)

    def put_at(self, time: float) -> None:
        """Puts them there at once, so that a new or retimed one does not sweep through the scene."""
        if paths := self._compiled():
            (positions, rotations), (here, facing) = paths.native.poses_at(time), paths.bodies.poses()
            is_there = np.isclose(here, positions, atol=1e-3).all(axis=1)
            is_there &= np.abs(np.sum(facing * rotations, axis=1)) > 1 - 1e-3
            for row in np.flatnonzero(~is_there).tolist():
                paths.bodies[row].teleport(positions[row], rotations[row])

    def _compiled(self) -> "_Paths | None":
        if self._paths is None and self.driven:
            self._paths = _Paths(self._physics, self.driven.values())
        return self._paths


class _Paths:
    """The movers' settings, compiled for `native/sim/movers.cpp`, a row for each of `bodies`."""

    def __init__(self, physics: PhysicsWorld, instances: Iterable[Instance]) -> None:
        # Sorted, so that the order does not depend on the edits that led here.
        moving = [
            (each, each.entity.mover or _STILL) for each in sorted(instances, key=lambda each: each.entity.id)
        ]
        ids = [each.bodies[0] for each, _ in moving]
        self.bodies = physics.group(map(physics.lookup, ids))
        rows: dict[str | None, int] = {each.entity.id: row for row, (each, _) in enumerate(moving)}
        carriers = {row: rows[each.carrier] for row, (each, _) in enumerate(moving) if each.carrier in rows}
        movers = [
            _native_mover(each.entity, mover, carriers.get(row, -1))
            for row, (each, mover) in enumerate(moving)
        ]
        order = graphlib.TopologicalSorter({rider: [carrier] for rider, carrier in carriers.items()})
        riders = [row for row in order.static_order() if row in carriers]
        self.native = native.Movers(movers, riders, FARTHEST, ids, native_world(physics))


def _native_mover(entity: Entity, mover: Mover, carrier: int) -> native.Mover:
    rotation, spin = quat_from_degrees(entity.angles), np.radians(mover.spin_degrees).tolist()
    return native.Mover(
        entity.position, rotation, mover.travel, spin, mover.orbit_radius, mover.period, mover.eased, carrier
    )
