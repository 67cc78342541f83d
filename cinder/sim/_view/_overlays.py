"""Lines that show what the physics sees."""

from collections.abc import Iterator

import numpy as np
from msgspec import Struct
from numpy.typing import ArrayLike

from cinder._maths import Float32s, Floats, Vec3
from cinder.physics import Capsule, Ground
from cinder.sim._view._draw_list import pieces_of
from cinder.sim._view._geometry import geometry_of
from cinder.sim._world import World

# Static, kinematic and dynamic, as `Motion` lists them.
_MOTION_COLORS = np.array([(0.25, 0.9, 0.45), (0.3, 0.7, 1.0), (1.0, 0.85, 0.2)])
_PLAYER, _CONTACT, _JOINT = (1.0, 0.45, 0.15), (1.0, 0.2, 0.3), (0.95, 0.4, 1.0)
_WALKABLE, _STEEP = (0.2, 1.0, 0.9), (1.0, 0.2, 0.2)
_CROSS = np.stack([-np.eye(3), np.eye(3)], axis=1)


class Overlays(Struct, frozen=True, kw_only=True):
    """Which debug lines and outlines `build_render_scene` adds."""

    colliders: bool = False
    contacts: bool = False
    ground_normal: bool = False
    joints: bool = False
    outlined: tuple[str | None, ...] = ()
    """The entities to draw a line round. None is the player."""


def overlay_lines(world: World, overlays: Overlays, bodies: Floats, feet: Vec3) -> Float32s | None:
    lines: list[Floats] = []
    if overlays.colliders:
        lines += _colliders(world, bodies, feet)
    if overlays.contacts:
        points, normals = world.physics.contact_points()
        lines += [
            _colored(_crosses(points, 0.03), _CONTACT),
            _colored(_rays(points, normals * 0.2), _CONTACT),
        ]
    state = world.characters.player.state
    if overlays.ground_normal and state.ground is not Ground.AIR:
        color = _WALKABLE if state.ground is Ground.WALKABLE else _STEEP
        lines += [
            _colored(_rays([feet], [state.ground_normal]), color),
            _colored(_crosses([feet], 0.12), color),
        ]
    if overlays.joints:
        lines += _joints(world)
    return np.concatenate(lines).astype(np.float32) if lines else None


def _colliders(world: World, bodies: Floats, feet: Vec3) -> Iterator[Floats]:
    for pieces in (*pieces_of(world.entities), *pieces_of(world.entities, models=True)):
        transforms = bodies[pieces.bodies] @ pieces.local
        ends = np.einsum("nij,sej->nsei", transforms[:, :3, :3], pieces.geometry.outline)
        colors = _MOTION_COLORS[world.entities.bodies.motions[pieces.bodies]]
        yield _colored(ends + transforms[:, None, None, :3, 3], colors[:, None, None])
    settings, state = world.document.player.character, world.characters.player.state
    height = min(settings.crouch_height, settings.height) if state.crouched else settings.height
    height = max(height, 2 * settings.radius)
    centre = np.add(feet, (0, height / 2 - state.step_offset, 0))
    yield _colored(geometry_of(Capsule(settings.radius, height))[0].outline + centre, _PLAYER)


def _joints(world: World) -> Iterator[Floats]:
    for joint in world.physics.joints():
        (body, other), (anchor, other_anchor) = joint.bodies, joint.anchors
        links = [(body.position, anchor), (anchor, other_anchor)]
        if other:
            links.append((other_anchor, other.position))
        axis = np.multiply(joint.axis, 0.25)
        marks = [links, _rays([anchor - axis], [2 * axis]), _crosses([anchor, other_anchor], 0.06)]
        yield _colored(np.concatenate([np.array(mark) for mark in marks]), _JOINT)


def _crosses(points: ArrayLike, size: float) -> Floats:
    return np.asarray(np.reshape(points, (-1, 1, 1, 3)) + _CROSS * size).reshape(-1, 2, 3)


def _rays(origins: ArrayLike, vectors: ArrayLike) -> Floats:
    return np.stack([np.asarray(origins, float), np.add(origins, vectors)], axis=1)


def _colored(segments: ArrayLike, color: ArrayLike) -> Floats:
    ends = np.asarray(segments, float)
    return np.concatenate([ends, np.broadcast_to(np.asarray(color), ends.shape)], axis=-1).reshape(-1, 2, 6)
