"""Where a live entity is."""

from collections.abc import Mapping

import numpy as np

from cinder._maths import Floats, compose, quat, quat_from_turn
from cinder.physics import PhysicsWorld
from cinder.sim._entities._instance import Instance


def transform_of(instance: Instance, live: Mapping[str, Instance], physics: PhysicsWorld) -> Floats:
    """The entity's 4x4 matrix in the world, be it a character, a body, a ragdoll, or riding on its parent."""
    if instance.controller is not None:
        state = physics.lookup(instance.controller).state
        return compose(state.position, quat_from_turn((0, state.heading, 0)))
    if instance.bodies:
        body = physics.lookup(instance.bodies[0])
        pose = compose(body.position, body.rotation)
        if not instance.parts:
            return pose
        return pose @ np.linalg.inv(compose(instance.parts[0].position, quat(instance.parts[0].rotation)))
    if (carrier := live.get(instance.carrier or "")) is None:
        return instance.entity.transform
    moved = transform_of(carrier, live, physics) @ np.linalg.inv(carrier.entity.transform)
    return moved @ instance.entity.transform
