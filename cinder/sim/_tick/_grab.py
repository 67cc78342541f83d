"""Pulls the body that a `Grab` holds toward its target."""

import numpy as np

from cinder._maths import Floats, quat_matrix
from cinder.physics import Body, Motion
from cinder.sim._clock import TICK
from cinder.sim._commands import Grab
from cinder.sim._tick._context import Tick
from cinder.sim._world import World

_CATCH_UP = 14.0  # of the distance to the target, a second
_FASTEST = 25.0
_HARDEST = 40 * 9.81  # limited, so that it cannot drag a body through a wall or tear a joint
_SPIN_KEPT = 0.8


def pull_grabbed_body(world: World, tick: Tick) -> None:
    if grab := world.grab.value:
        parts, body = world.entities.instance(grab.id).parts, world.entities.body(grab.id, grab.part)
        _pull(body, grab, sum(part.mass for part in parts) or body.mass)


def _pull(body: Body, grab: Grab, lifted_mass: float) -> None:
    """`lifted_mass` is that of the whole entity, which for a ragdoll hangs from the body."""
    if body.motion is not Motion.DYNAMIC:
        return
    arm = quat_matrix(body.rotation) @ grab.point
    wanted = _limited((np.subtract(grab.target, body.position) - arm) * _CATCH_UP, _FASTEST)
    change = _limited(wanted - body.velocity, _HARDEST * TICK)
    # Through the centre of mass: a pull off centre would need the body's inertia to stay stable.
    hanging_weight = (0, (lifted_mass - body.mass) * 9.81 * TICK, 0)
    body.apply_impulse(change * body.mass + hanging_weight)
    body.angular_velocity = np.multiply(body.angular_velocity, _SPIN_KEPT)


def _limited(vector: Floats, longest: float) -> Floats:
    return vector * min(1.0, longest / max(float(np.linalg.norm(vector)), 1e-9))
