"""Drives all the kinematic entities that have a mover, as arrays."""

from collections.abc import Iterable

import numpy as np

from cinder._maths import Floats, quat_from_degrees, quat_from_turn, quat_multiply
from cinder.physics import PhysicsWorld
from cinder.sim._stage import Instance


class Movers:
    """Their poses are a function of time alone, so they have no state."""

    def __init__(self, physics: PhysicsWorld, instances: Iterable[Instance]) -> None:
        moving = [(each, each.entity.mover) for each in instances if each.entity.mover]
        self._bodies = physics.group(physics.lookup(each.bodies[0]) for each, _ in moving)
        self._places = np.array([each.entity.position for each, _ in moving])
        self._rotations = np.array([quat_from_degrees(each.entity.angles) for each, _ in moving])
        self._travels = np.array([mover.travel for _, mover in moving])
        self._spins = np.radians([mover.spin_degrees for _, mover in moving])
        self._radii = np.array([mover.orbit_radius for _, mover in moving])
        self._periods = np.array([mover.period for _, mover in moving])
        self._eased = np.array([mover.eased for _, mover in moving])

    def aim_at(self, time: float) -> None:
        """Has each arrive, during the next step, where it should be at that time."""
        if len(self._bodies):
            self._bodies.move_to(*self._poses(time))

    def put_at(self, time: float) -> None:
        """Puts them there at once, so that a new or retimed one does not sweep through the scene."""
        if len(self._bodies):
            for body, position, rotation in zip(self._bodies, *self._poses(time), strict=True):
                if not np.allclose(
                    (*body.position, abs(np.dot(body.rotation, rotation))), (*position, 1), atol=1e-3
                ):
                    body.teleport(position, rotation)

    def _poses(self, time: float) -> tuple[Floats, Floats]:
        phases = time / self._periods % 1
        cosines, sines = np.cos(2 * np.pi * phases), np.sin(2 * np.pi * phases)
        along = np.where(self._eased, (1 - cosines) / 2, 1 - np.abs(2 * phases - 1))
        positions = self._places + self._travels * along[:, None]
        positions[:, 0] += self._radii * cosines
        positions[:, 2] -= self._radii * sines
        return positions, quat_multiply(quat_from_turn(self._spins * time), self._rotations)
