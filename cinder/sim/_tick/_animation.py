"""Advances the animators."""

import functools
from time import perf_counter

from cinder.anim._internal import events_of
from cinder.physics import LayerConfig
from cinder.physics._internal import character_layer, collision_masks
from cinder.sim._characters._batch import CharacterRows
from cinder.sim._tick._context import Tick
from cinder.sim._world import World


def animate_characters(world: World, tick: Tick) -> None:
    """Sets the graphs' parameters, updates every animator, keeps their root motion, and plants their feet."""
    began = perf_counter()
    characters, batch, rows = world.characters, tick.batch, world.characters.rows
    locomotion, tick.fired = batch.native.animate(
        rows.locomotion,
        rows.actions,
        world.limp.table.ragdolled if world.limp.falls else (),
        tick.move_step.holds if tick.move_step else b"",
        world.frames.are_kept,
        _ground_mask(world.physics.layers),
    )
    characters.rows = CharacterRows(rows.animators, rows.columns, rows.actions, locomotion)
    if tick.fired:
        tick.events = events_of(world.animation, batch.animators[0], tick.fired)
    world.seconds_spent["animation"] += perf_counter() - began


@functools.lru_cache(4)
def _ground_mask(layers: LayerConfig) -> int:
    return collision_masks(layers)[character_layer(layers)]
