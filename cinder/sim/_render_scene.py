"""What there is to draw, as plain arrays, at a moment between the last two ticks."""

import math

import numpy as np
from msgspec import Struct

from cinder._maths import Float32s, Floats, Vec3, compose, nlerp, quat_from_turn, scalar, vec3
from cinder.gltf import Model
from cinder.sim._crowd import CrowdFrame
from cinder.sim._geometry import Geometry
from cinder.sim._overlays import Overlays, overlay_lines
from cinder.sim._frame import Frame
from cinder.sim._simulation import Simulation

_TELEPORT = 5.0  # a player that moved this far in a tick did not pass through the places between
_VISITED_GLOW = 3.0


class ShapeBatch(Struct, frozen=True, eq=False):
    """Instances of one geometry."""

    geometry: Geometry
    transforms: Float32s
    """(n, 3, 4)"""
    looks: Float32s
    """(n, 4): linear red, green and blue, and the finish: 0 plain, 1 grid, 2 crate."""
    translucent: bool = False


class SkinnedModel(Struct, frozen=True, eq=False):
    """A posed model. With one more axis in front of each array it is that many, which are drawn instanced."""

    model: Model
    transform: Floats
    """(4, 4)"""
    palette: Float32s
    """(joints, 3, 4)"""
    morphs: Float32s


class Sign(Struct, frozen=True):
    text: str
    position: Vec3


class RenderScene(Struct, frozen=True, eq=False):
    batches: tuple[ShapeBatch, ...] = ()
    models: tuple[SkinnedModel, ...] = ()
    """A simulation's player comes first, and its crowd last."""
    signs: tuple[Sign, ...] = ()
    lines: Float32s | None = None
    """(n, 2, 6): each end's position and colour."""
    player_position: Vec3 = (0, 0, 0)
    """Of its feet, as drawn."""


def build_render_scene(sim: Simulation, alpha: float = 1, overlays: Overlays | None = None) -> RenderScene:
    """`alpha` goes from the tick before last, at 0, to the last one, at 1."""
    sim._require_open()
    alpha = scalar(alpha, "alpha", 0, 1)
    before, now = sim._frames
    bodies = _body_transforms(before, now, alpha)
    visited = {sensor for sensor, _ in sim._stage.state.visits}
    batches = []
    for pieces in now.layout.pieces:
        looks = pieces.looks
        if pieces.sensor and visited:
            looks = looks.copy()
            looks[[now.layout.entities[row].id in visited for row in pieces.bodies], :3] *= _VISITED_GLOW
        transforms = (bodies[pieces.bodies] @ pieces.local)[:, :3].astype(np.float32)
        batches.append(ShapeBatch(pieces.geometry, transforms, looks, pieces.sensor))
    placed = [
        SkinnedModel(each.model, bodies[row] * (*[each.scale] * 3, 1), each.pose.palette, each.pose.morphs)
        for row, each in now.layout.figures
    ]
    if now.crowd:
        placed.append(_crowd(before.crowd, now.crowd, alpha))
    player = _player(before, now, alpha)
    feet = vec3(player.transform[:3, 3], "the player's position", math.inf)
    return RenderScene(
        batches=tuple(batches),
        models=(player, *placed),
        signs=tuple(Sign(entity.sign, entity.position) for entity in now.layout.signed),
        lines=overlay_lines(sim, overlays, bodies, feet) if overlays else None,
        player_position=feet,
    )


def _body_transforms(before: Frame, now: Frame, alpha: float) -> Floats:
    positions, rotations = before.positions, before.rotations
    if before.layout is not now.layout:
        # Bodies came or went. A new one is drawn where it is.
        _, old, new = np.intersect1d(before.layout.ids, now.layout.ids, return_indices=True)
        positions, rotations = now.positions.copy(), now.rotations.copy()
        positions[new], rotations[new] = before.positions[old], before.rotations[old]
    return compose(positions + (now.positions - positions) * alpha, nlerp(rotations, now.rotations, alpha))


def _crowd(before: CrowdFrame | None, now: CrowdFrame, alpha: float) -> SkinnedModel:
    if before is None or before.walkers is not now.walkers:
        before = now
    return SkinnedModel(
        now.walkers.model,
        now.walkers.rings.transforms(before.time + (now.time - before.time) * alpha),
        before.palettes + (now.palettes - before.palettes) * np.float32(alpha),
        before.morphs + (now.morphs - before.morphs) * np.float32(alpha),
    )


def _player(before: Frame, now: Frame, alpha: float) -> SkinnedModel:
    if before.model is not now.model or math.dist(before.player.position, now.player.position) > _TELEPORT:
        before = now
    start, end = (np.add(each.player.position, (0, each.player.step_offset, 0)) for each in (before, now))
    heading = before.player.heading + alpha * math.remainder(
        now.player.heading - before.player.heading, math.tau
    )
    # A glTF model faces +Z, and a heading of zero faces -Z.
    transform = compose(start + (end - start) * alpha, quat_from_turn((0, heading + math.pi, 0)))
    palette = before.palette + (now.palette - before.palette) * np.float32(alpha)
    return SkinnedModel(
        now.model, transform, palette, before.morphs + (now.morphs - before.morphs) * np.float32(alpha)
    )
