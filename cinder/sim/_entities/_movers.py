"""Drives all the kinematic entities that have a mover or ride on one, as arrays."""

from collections.abc import Iterable

import numpy as np

from cinder._maths import Floats, quat_from_degrees, quat_from_turn, quat_multiply, rotate
from cinder._schema import FARTHEST
from cinder.physics import PhysicsWorld
from cinder.project import Mover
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
            paths.bodies.move_to(*paths.poses(time))

    def put_at(self, time: float) -> None:
        """Puts them there at once, so that a new or retimed one does not sweep through the scene."""
        if paths := self._compiled():
            (positions, rotations), (here, facing) = paths.poses(time), paths.bodies.poses()
            is_there = np.isclose(here, positions, atol=1e-3).all(axis=1)
            is_there &= np.abs(np.sum(facing * rotations, axis=1)) > 1 - 1e-3
            for row in np.flatnonzero(~is_there).tolist():
                paths.bodies[row].teleport(positions[row], rotations[row])

    def _compiled(self) -> "_Paths | None":
        if self._paths is None and self.driven:
            self._paths = _Paths(self._physics, self.driven.values())
        return self._paths


class _Paths:
    """The movers' settings as arrays, a row for each of `bodies`."""

    def __init__(self, physics: PhysicsWorld, instances: Iterable[Instance]) -> None:
        # Sorted, so that the order does not depend on the edits that led here.
        moving = [
            (each, each.entity.mover or _STILL) for each in sorted(instances, key=lambda each: each.entity.id)
        ]
        self.bodies = physics.group(physics.lookup(each.bodies[0]) for each, _ in moving)
        self._places = np.array([each.entity.position for each, _ in moving])
        self._rotations = np.array([quat_from_degrees(each.entity.angles) for each, _ in moving])
        self._travels = np.array([mover.travel for _, mover in moving])
        self._spins = np.radians([mover.spin_degrees for _, mover in moving])
        self._radii = np.array([mover.orbit_radius for _, mover in moving])
        self._periods = np.array([mover.period for _, mover in moving])
        self._eased = np.array([mover.eased for _, mover in moving])
        rows = {each.entity.id: row for row, (each, _) in enumerate(moving)}
        carriers = {row: rows[each.carrier] for row, (each, _) in enumerate(moving) if each.carrier in rows}
        self._rides: list[tuple[list[int], list[int]]] = []
        """Riders and their carriers, a level at a time from the outermost."""
        while carriers:
            riders = [rider for rider, carrier in carriers.items() if carrier not in carriers]
            self._rides.append((riders, [carriers.pop(rider) for rider in riders]))

    def poses(self, time: float) -> tuple[Floats, Floats]:
        phases = time / self._periods % 1
        cosines, sines = np.cos(2 * np.pi * phases), np.sin(2 * np.pi * phases)
        along = np.where(self._eased, (1 - cosines) / 2, 1 - np.abs(2 * phases - 1))
        positions = self._places + self._travels * along[:, None]
        positions[:, 0] += self._radii * cosines
        positions[:, 2] -= self._radii * sines
        turns = quat_from_turn(self._spins * time)
        for riders, carriers in self._rides:
            arms = positions[riders] - self._places[carriers]
            positions[riders] = positions[carriers] + rotate(turns[carriers], arms)
            turns[riders] = quat_multiply(turns[carriers], turns[riders])
        return positions.clip(-FARTHEST, FARTHEST), quat_multiply(turns, self._rotations)
