"""What there is to draw, as plain arrays, at a moment between the last two ticks."""

import math

import numpy as np
from msgspec import Struct
from msgspec.structs import replace

from cinder._maths import Float32s, Float64s, Floats, Vec3, scalar, vec3
from cinder._native import sim as native
from cinder.models import Model
from cinder.sim._characters._crowd import CrowdFrame
from cinder.sim._characters._groups import ModelGroup, Span
from cinder.sim._characters._placement import model_transform
from cinder.sim._entities._instance import Instance
from cinder.sim._entities._store import EntityStore
from cinder.sim._frames import CharactersFrame
from cinder.sim._models import ModelStore
from cinder.sim._simulation import Simulation, open_world
from cinder.sim._view._draw_list import pieces_of
from cinder.sim._view._geometry import Geometry
from cinder.sim._view._outfit import outfit_of
from cinder.sim._view._overlays import Overlays, overlay_lines

TELEPORT = 5.0  # a character that moved this far in a tick did not pass through the places between
_VISITED_GLOW = 3.0


class ShapeBatch(Struct, frozen=True, eq=False):
    """Many copies of one geometry, which are drawn in one call."""

    geometry: Geometry
    transforms: Float32s
    """(n, 3, 4): each copy's matrix in the world."""
    looks: Float32s
    """(n, 4): linear red, green and blue, and the finish: 0 plain, 1 grid, 2 crate."""
    translucent: bool = False


class SkinnedModel(Struct, frozen=True, eq=False):
    """A model in a pose. With one more axis in front of each array, it is that many instanced copies."""

    model: Model
    transform: Floats
    """(4, 4): from the model's space to the world."""
    palette: Float32s
    """(joints, 3, 4): the skinning matrices."""
    morphs: Float32s
    outfit: tuple[Model, ...] | None = None
    """What is drawn in the model's place, in the same pose: its meshes that show, and its attachments."""


class Sign(Struct, frozen=True):
    """Text that floats at a place in the world."""

    text: str
    position: Vec3


class RenderScene(Struct, frozen=True, eq=False):
    """Everything that a renderer is to draw in one frame, as plain arrays."""

    batches: tuple[ShapeBatch, ...] = ()
    models: tuple[SkinnedModel, ...] = ()
    """A simulation's player comes first, and its crowd last."""
    signs: tuple[Sign, ...] = ()
    lines: Float32s | None = None
    """(n, 2, 6): each end's position and colour."""
    player_position: Vec3 = (0, 0, 0)
    """Where the player's feet are drawn."""
    ghosts: tuple[SkinnedModel, ...] = ()
    """Models that are drawn as blue glass, with no shadow."""
    outlined: "RenderScene | None" = None
    """The part of all this that has a line round it."""
    _characters: tuple[tuple[str | None, ...], Floats] | None = None

    def position_of(self, character: str | None) -> Vec3:
        """Returns where a placed character's feet are drawn.

        For None, or one that is not there, the player's.
        """
        ids, places = self._characters or ((), None)
        if places is None or character not in ids:
            return self.player_position
        return vec3(places[ids.index(character), :3], "a character's position", math.inf)


def build_render_scene(sim: Simulation, alpha: float = 1, overlays: Overlays | None = None) -> RenderScene:
    """Gathers what there is to draw of a simulation, at a moment between its last two ticks.

    `alpha` goes from the tick before last, at 0, to the last one, at 1.
    """
    world, alpha = open_world(sim), scalar(alpha, "alpha", 0, 1)
    (before, now), entities = world.frames.pair, world.entities
    poses = before.positions, before.rotations, now.positions, now.rotations
    bodies = native.blend_bodies(*poses, alpha).reshape(-1, 4, 4)
    models = [
        SkinnedModel(each.model, bodies[row] * (*[each.scale] * 3, 1), each.pose.palette, each.pose.morphs)
        for row, each in entities.bodies.models
    ]
    characters, places = _characters(world.models, before.characters, now.characters, alpha)
    if len(characters[0].transform) > 1:
        models.append(_copies(characters[0], slice(1, None)))
    models += characters[1:]
    if now.crowd:
        models.append(_crowd(before.crowd, now.crowd, alpha))
    feet = vec3(places[0, :3], "the player's position", math.inf)
    scene = RenderScene(
        batches=_shapes(entities, bodies),
        models=(_copies(characters[0], 0), *models),
        signs=tuple(_sign(entities, each) for each in entities.having("sign")),
        lines=overlay_lines(world, overlays, bodies, feet) if overlays else None,
        player_position=feet,
        _characters=(now.characters.ids, places),
    )
    if overlays and overlays.outlined:
        outlined = _outlined(scene, entities, now.characters, characters, overlays.outlined)
        return replace(scene, outlined=outlined)
    return scene


def _characters(
    models: ModelStore, before: CharactersFrame, now: CharactersFrame, alpha: float
) -> tuple[list[SkinnedModel], Floats]:
    """Returns each group of characters as one instanced model, and every character's row of `places`."""
    if before.groups is not now.groups and _models_by_row(before) != _models_by_row(now):
        before = now
    places, shares = native.blend_places(before.places, now.places, alpha, TELEPORT)

    def drawn(group: ModelGroup) -> SkinnedModel:
        own, share = places.take(group.rows, 0), shares.take(group.rows)[:, None]

        def blended(span: Span, old: Float32s, new: Float32s) -> Float32s:
            old, new = span.take(old), span.take(new)
            return np.asarray(new - (new - old) * share) if new.size else new

        palettes = blended(group.palettes, before.palettes, now.palettes)
        return SkinnedModel(
            group.model,
            model_transform(group.settings, own[:, :3], own[:, 3]),
            palettes.reshape(len(own), palettes.shape[1] // 12, 3, 4),
            blended(group.morphs, before.morphs, now.morphs),
            outfit_of(models, group.settings, group.design),
        )

    return list(map(drawn, now.groups)), places


def _models_by_row(frame: CharactersFrame) -> object:
    """What must be equal in two frames for their poses to be blended."""
    return frame.ids, [(group.model, group.rows.tobytes()) for group in frame.groups]


def _copies(model: SkinnedModel, rows: int | slice | list[int]) -> SkinnedModel:
    """Some of an instanced model's copies. A single row gives a model that is not instanced."""
    return SkinnedModel(
        model.model, model.transform[rows], model.palette[rows], model.morphs[rows], model.outfit
    )


def _shapes(entities: EntityStore, bodies: Float64s) -> tuple[ShapeBatch, ...]:
    visited, batches = {sensor for sensor, _ in entities.visits}, []
    for pieces in pieces_of(entities):
        looks = pieces.looks.copy()
        if pieces.sensor and visited:
            owners = entities.bodies.owners[pieces.bodies]
            looks[[each.entity.id in visited for each in owners], :3] *= _VISITED_GLOW
        transforms = native.place_pieces(bodies, pieces.bodies, pieces.local).reshape(-1, 3, 4)
        batches.append(ShapeBatch(pieces.geometry, transforms, looks, pieces.sensor))
    return tuple(batches)


def _sign(entities: EntityStore, instance: Instance) -> Sign:
    entity = instance.entity
    if not (instance.carrier or instance.solids):
        return Sign(entity.sign, entity.position)
    return Sign(entity.sign, vec3(entities.transform(entity.id)[:3, 3], "a sign's position", math.inf))


def _outlined(
    scene: RenderScene,
    entities: EntityStore,
    frame: CharactersFrame,
    characters: list[SkinnedModel],
    ids: tuple[str | None, ...],
) -> RenderScene:
    live, placed_models = entities.instances, entities.bodies.models
    chosen = entities.bodies.rows_of(live[id] for id in ids if id is not None and id in live)
    batches = [
        ShapeBatch(batch.geometry, batch.transforms[rows], batch.looks[rows])
        for batch, pieces in zip(scene.batches, pieces_of(entities), strict=True)
        if (rows := chosen[pieces.bodies]).any()
    ]
    player, *others = scene.models
    models = [player] if None in ids else []
    models += [each for each, (row, _) in zip(others, placed_models, strict=False) if chosen[row]]
    for group, drawn in zip(frame.groups, characters, strict=True):
        if copies := [copy for copy, row in enumerate(group.rows.tolist()) if row and frame.ids[row] in ids]:
            models.append(_copies(drawn, copies))
    return RenderScene(tuple(batches), tuple(models))


def _crowd(before: CrowdFrame | None, now: CrowdFrame, alpha: float) -> SkinnedModel:
    if before is None or before.crowd is not now.crowd:
        before = now
    return SkinnedModel(
        now.crowd.model,
        now.crowd.rings.transforms(before.time + (now.time - before.time) * alpha),
        before.palettes + (now.palettes - before.palettes) * np.float32(alpha),
        before.morphs + (now.morphs - before.morphs) * np.float32(alpha),
    )
