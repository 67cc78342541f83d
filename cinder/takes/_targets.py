"""Measures how near a replay's player comes to landing on an entity."""

import math
from collections.abc import Callable

import numpy as np

from cinder._errors import BadValueError, quoted
from cinder._maths import Floats, compose
from cinder.physics import Compound, Shape
from cinder.physics._internal import shape_triangles
from cinder.sim import Simulation, TickResult
from cinder.sim._internal import shape_of

_MARGIN = 0.15  # m in from the edge, so that a landing that is only just made is not thought perfect
_FLAT = 0.5  # the upward part of the normal of what counts as its top


class Target:
    """Notes the nearest that the feet come down to an entity's top. `begin` watches one run."""

    def __init__(self, id: str) -> None:
        self.id, self.miss, self.has_landed = id, math.inf, False

    def begin(self, sim: Simulation) -> Callable[[TickResult], None]:
        shape, placed = shape_of(sim, self.id), sim.transform(self.id)
        corners = np.zeros((0, 3, 3)) if shape is None else _triangles(shape)
        normals = np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0]) @ placed[:3, :3].T
        top = corners[normals[:, 1] > _FLAT * np.linalg.norm(normals, axis=1)].reshape(-1, 3)
        if not len(top):
            raise BadValueError(
                f"{quoted(self.id)} has no top to land on; name an entity with a solid shape."
            )
        inset = np.minimum(_MARGIN, np.ptp(top, axis=0) / 2)
        low, high = top.min(axis=0) + inset, top.max(axis=0) - inset
        was_flying = False

        def note(_: TickResult) -> None:
            nonlocal was_flying
            player, is_flying = sim.player, not sim.player.grounded
            if (player.velocity[1] < 0 if is_flying else was_flying) and self.id in sim.entities():
                to_world = sim.transform(self.id)
                feet = to_world[:3, :3].T @ (player.position - to_world[:3, 3])
                self.miss = min(self.miss, float(np.linalg.norm(feet - feet.clip(low, high))))
                ground = None if is_flying else player.ground_body
                self.has_landed |= bool(ground and (found := sim.entity_of(ground)) and found[0] == self.id)
            was_flying = is_flying

        return note


def _triangles(shape: Shape) -> Floats:
    if not isinstance(shape, Compound):
        return shape_triangles(shape).astype(float)
    placed = ((_triangles(part.shape), compose(part.position, part.rotation)) for part in shape.parts)
    return np.concatenate([corners @ matrix[:3, :3].T + matrix[:3, 3] for corners, matrix in placed])
