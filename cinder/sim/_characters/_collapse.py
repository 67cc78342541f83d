"""Makes the bodies of a character that goes limp, in its pose and at its speed."""

import itertools

import numpy as np

from cinder._errors import CinderError
from cinder._maths import Floats, compose, vec3
from cinder.anim._internal import decompose
from cinder.physics import BodyGroup, Distance, LayerConfig, PhysicsWorld, Ragdoll
from cinder.physics._internal import character_layer
from cinder.sim._characters._ragdoll_design import RagdollRig
from cinder.sim._clock import TICK

_LAYER = "the limp player"
_FASTEST, _FASTEST_SPIN = 50.0, 30.0


def with_limp_layer(config: LayerConfig) -> LayerConfig:
    """Adds a layer that meets itself and all that a character does, but no character, nor its capsule."""
    own = config.layers[character_layer(config)]
    met = {layer for pair in config.pairs if own in pair for layer in pair} - {own}
    layers = (*config.layers, _LAYER)
    pairs = tuple((layer, _LAYER) for layer in layers if layer in met or layer == _LAYER)
    return LayerConfig(layers, config.pairs + pairs)


def collapse(
    physics: PhysicsWorld, rig: RagdollRig, before: Floats, now: Floats, name: str
) -> tuple[Ragdoll, Floats]:
    """Returns the ragdoll, and each bone in the space of the body that carries it.

    `before` and `now` are the bones in the world, a tick apart. If it raises, it has added nothing.
    """
    # Joints take their limits from the pose in which they are made.
    ragdoll = physics.add_ragdoll(rig.parts, layer=_LAYER, name=name)
    try:
        bodies = ragdoll.bodies
        for shin, thigh, hinge in rig.knees:
            physics.add_joint(hinge, bodies[shin], bodies[thigh], name=f"{name}'s knee")
        at_rest = compose(*bodies.poses())
        placed = _put_in_motion(rig, bodies, before, now)
        for a, b in _overlapping(rig, (at_rest, placed)):
            # Parts that begin inside each other would burst apart. A rope keeps two from colliding.
            physics.add_joint(Distance(limits=(0, 10_000)), bodies[a], bodies[b], name=f"{name}'s slack")
        return ragdoll, np.linalg.inv(compose(*bodies.poses()))[rig.carriers] @ now
    except (CinderError, np.linalg.LinAlgError):
        physics.remove(ragdoll)
        raise


def _put_in_motion(rig: RagdollRig, bodies: BodyGroup, before: Floats, now: Floats) -> Floats:
    old, new = (decompose(bones[rig.bones] @ rig.on_bones) for bones in (before, now))
    placed = compose(new[:, :3], new[:, 3:7])
    turns = (placed @ np.linalg.inv(compose(old[:, :3], old[:, 3:7])))[:, :3, :3]
    spins = (turns[:, (2, 0, 1), (1, 2, 0)] - turns[:, (1, 2, 0), (2, 0, 1)]) / (2 * TICK)
    for body, last, row, spin in zip(bodies, old, new, spins, strict=True):
        body.teleport(row[:3], row[3:7])
        body.velocity = vec3(np.clip((row[:3] - last[:3]) / TICK, -_FASTEST, _FASTEST), "a limb's velocity")
        body.angular_velocity = vec3(np.clip(spin, -_FASTEST_SPIN, _FASTEST_SPIN), "a limb's spin")
    return placed


def _overlapping(rig: RagdollRig, poses: tuple[Floats, ...]) -> list[tuple[int, int]]:
    radii, halves = rig.sizes.T
    along = np.multiply.outer(halves, np.linspace(-1, 1, 7))
    cores = np.array([pose[:, None, :3, 3] + pose[:, None, :3, 1] * along[..., None] for pose in poses])
    gaps = np.linalg.norm(cores[:, :, None, :, None] - cores[:, None, :, None, :], axis=-1).min(
        axis=(0, 3, 4)
    )
    return [
        (a, b)
        for a, b in itertools.combinations(range(len(radii)), 2)
        if gaps[a, b] < radii[a] + radii[b] and rig.parts[b].parent != rig.parts[a].name
    ]
