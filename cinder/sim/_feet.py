"""Stands a character's model in the world, and sets its feet on the ground there."""

import functools
import math

import numpy as np

from cinder._maths import Floats, compose, quat_from_turn
from cinder._native import anim as native
from cinder.anim import Animator
from cinder.physics import Body, CharacterController, CharacterState, Ground, LayerConfig, PhysicsWorld
from cinder.physics._layers import character_layer, collision_masks
from cinder.project import Player
from cinder.sim._clock import TICK

_DOWN = np.tile(np.array([0, -1, 0], np.float32), (6, 1))
_NO_HITS = np.empty((0, 3), np.float32)
_SPARE = 0.15  # on a slope or on stairs, the leading foot is above the highest step from the capsule


def model_transform(role: Player, feet: Floats, heading: Floats | float) -> Floats:
    """From the model's space to the world. Like `feet`, it may have a leading axis."""
    # A fitted model faces +Z, and a heading of zero faces -Z.
    stand = compose(feet, quat_from_turn(np.multiply.outer(np.add(heading, math.pi), (0, 1, 0))))
    return stand @ _placement(role.offset, role.facing_degrees, role.scale)


@functools.lru_cache(4)
def _placement(offset: tuple[float, ...], facing_degrees: float, scale: float) -> Floats:
    return compose(offset, quat_from_turn((0, -math.radians(facing_degrees), 0)), scale)


@functools.lru_cache(4)
def _underfoot(layers: LayerConfig) -> int:
    return collision_masks(layers)[character_layer(layers)]


def plant_feet(
    world: PhysicsWorld,
    controller: CharacterController,
    animator: Animator,
    role: Player,
    state: CharacterState,
    *,
    aloft: bool = False,
) -> None:
    """After the animator's update. It runs once a character each tick, so it goes straight to the kernels."""
    planting, system = role.animator.planting, animator._owner._native
    if not planting.legs:
        return
    grounded, step = (
        state.ground is Ground.WALKABLE and not aloft,
        role.character.step_height + _SPARE - min(state.step_offset, 0),
    )
    points = normals = _NO_HITS
    if grounded and planting.follow_ground and len(probes := system.probes(animator.id)):
        only = world._filter(mask=_underfoot(world.layers), ignore=controller)
        hits = world._native.cast_rays(probes, _DOWN, step + role.character.height, only)
        points, normals = hits.points, hits.normals

    (x, y, z), (east, up, south), (vx, _, vz) = state.position, state.ground_velocity, state.velocity
    ground = controller.ground_body if grounded and (east or south) else None
    left, above, ahead = role.offset
    sine, cosine = -math.sin(state.heading), -math.cos(state.heading)
    turn = state.heading + math.pi - math.radians(role.facing_degrees)
    stance = native.Stance(
        dt=TICK,
        origin=(x, y + state.step_offset, z),
        shift=(left * cosine + ahead * sine, above, ahead * cosine - left * sine),
        across=(role.scale * math.cos(turn), -role.scale * math.sin(turn)),
        velocity=(vx - east, 0, vz - south),
        carry=(east * TICK, up * TICK, south * TICK),
        carry_turn=ground.angular_velocity[1] * TICK if isinstance(ground, Body) else 0,
        step_height=step,
        grounded=grounded,
    )
    system.plant_feet(animator.id, stance, points, normals)
