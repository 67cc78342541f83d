"""What there is to draw, as plain arrays, at a moment between the last two ticks."""

import math

import numpy as np
from msgspec import Struct
from msgspec.structs import replace

from cinder._maths import Float32s, Floats, Vec3, compose, nlerp, scalar, vec3
from cinder.models import Model
from cinder.sim._cast import CastFrame
from cinder.sim._crowd import CrowdFrame
from cinder.sim._frame import Frame
from cinder.sim._geometry import Geometry
from cinder.sim._instance import Instance
from cinder.sim._overlays import Overlays, overlay_lines
from cinder.sim._placement import model_transform
from cinder.sim._simulation import Simulation
from cinder.sim._stage import Stage

TELEPORT = 5.0  # a player that moved this far in a tick did not pass through the places between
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
    outfit: tuple[Model, ...] | None = None
    """What is drawn in the model's place, in the same pose: its meshes that show, and its attachments."""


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
    ghosts: tuple[SkinnedModel, ...] = ()
    """Drawn as blue glass, with no shadow."""
    outlined: "RenderScene | None" = None
    """The part of all this that has a line round it."""


def build_render_scene(sim: Simulation, alpha: float = 1, overlays: Overlays | None = None) -> RenderScene:
    """`alpha` goes from the tick before last, at 0, to the last one, at 1."""
    sim._require_open()
    alpha = scalar(alpha, "alpha", 0, 1)
    (before, now), layout = sim._frames, sim._stage.layout
    positions = before.positions + (now.positions - before.positions) * alpha
    bodies = compose(positions, nlerp(before.rotations, now.rotations, alpha))
    visited = {sensor for sensor, _ in sim._stage.state.visits}
    batches = []
    for pieces in layout.pieces:
        looks = pieces.looks.copy()
        if pieces.sensor and visited:
            looks[[each.entity.id in visited for each in layout.owners[pieces.bodies]], :3] *= _VISITED_GLOW
        transforms = (bodies[pieces.bodies] @ pieces.local)[:, :3].astype(np.float32)
        batches.append(ShapeBatch(pieces.geometry, transforms, looks, pieces.sensor))
    placed = [
        SkinnedModel(each.model, bodies[row] * (*[each.scale] * 3, 1), each.pose.palette, each.pose.morphs)
        for row, each in layout.figures
    ]
    outfit = sim._models.outfit(sim._scene.document).pieces
    if now.cast:
        cast = _cast(now, before.cast if before.model is now.model else None, now.cast, alpha)
        placed.append(replace(cast, outfit=outfit))
    if now.crowd:
        placed.append(_crowd(before.crowd, now.crowd, alpha))
    player = replace(blended_player(before, now, alpha), outfit=outfit)
    place = player.transform @ np.linalg.inv(model_transform(now.role, np.zeros(3), -math.pi))
    feet = vec3(place[:3, 3], "the player's position", math.inf)
    scene = RenderScene(
        batches=tuple(batches),
        models=(player, *placed),
        signs=tuple(_sign(sim, each) for each in layout.signed.values()),
        lines=overlay_lines(sim, overlays, bodies, feet) if overlays else None,
        player_position=feet,
    )
    return (
        replace(scene, outlined=_outlined(scene, sim._stage, now, overlays.outlined))
        if overlays and overlays.outlined
        else scene
    )


def _sign(sim: Simulation, instance: Instance) -> Sign:
    entity = instance.entity
    if not (instance.carrier or instance.solids):
        return Sign(entity.sign, entity.position)
    return Sign(entity.sign, vec3(sim.transform(entity.id)[:3, 3], "a sign's position", math.inf))


def _outlined(scene: RenderScene, stage: Stage, frame: Frame, ids: tuple[str | None, ...]) -> RenderScene:
    layout, live = stage.layout, stage.state.instances
    chosen = layout.rows_of(live[id] for id in ids if id is not None and id in live)
    batches = [
        ShapeBatch(batch.geometry, batch.transforms[rows], batch.looks[rows])
        for batch, pieces in zip(scene.batches, layout.pieces, strict=True)
        if (rows := chosen[pieces.bodies]).any()
    ]
    player, *placed = scene.models
    models = [player] if None in ids else []
    models += [each for each, (row, _) in zip(placed, layout.figures, strict=False) if chosen[row]]
    if frame.cast and (members := [row for row, id in enumerate(frame.cast.ids) if id in ids]):
        cast = placed[len(layout.figures)]
        arrays = cast.transform[members], cast.palette[members], cast.morphs[members]
        models.append(SkinnedModel(cast.model, *arrays, cast.outfit))
    return RenderScene(tuple(batches), tuple(models))


def _cast(frame: Frame, before: CastFrame | None, now: CastFrame, alpha: float) -> SkinnedModel:
    if before is None or before.ids != now.ids:
        before = now
    change = now.places - before.places
    change[:, 3] = (change[:, 3] + math.pi) % math.tau - math.pi
    places = now.places - change * (1 - alpha)
    return SkinnedModel(
        frame.model,
        model_transform(frame.role, places[:, :3], places[:, 3]),
        before.palettes + (now.palettes - before.palettes) * np.float32(alpha),
        before.morphs + (now.morphs - before.morphs) * np.float32(alpha),
    )


def _crowd(before: CrowdFrame | None, now: CrowdFrame, alpha: float) -> SkinnedModel:
    if before is None or before.walkers is not now.walkers:
        before = now
    return SkinnedModel(
        now.walkers.model,
        now.walkers.rings.transforms(before.time + (now.time - before.time) * alpha),
        before.palettes + (now.palettes - before.palettes) * np.float32(alpha),
        before.morphs + (now.morphs - before.morphs) * np.float32(alpha),
    )


def blended_player(before: Frame, now: Frame, alpha: float) -> SkinnedModel:
    if before.model is not now.model or math.dist(before.player.position, now.player.position) > TELEPORT:
        before = now
    start, end = (np.add(each.player.position, (0, each.player.step_offset, 0)) for each in (before, now))
    heading = before.player.heading + alpha * math.remainder(
        now.player.heading - before.player.heading, math.tau
    )
    place = start + (end - start) * alpha
    palette = before.palette + (now.palette - before.palette) * np.float32(alpha)
    morphs = before.morphs + (now.morphs - before.morphs) * np.float32(alpha)
    return SkinnedModel(now.model, model_transform(now.role, place, heading), palette, morphs)
