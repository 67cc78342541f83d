"""Advances the animators, and the ragdoll that may stand in for the player's."""

import functools
from time import perf_counter

from cinder.anim._internal import native_system, update_with_events_of
from cinder.physics import LayerConfig
from cinder.physics._internal import character_layer, collision_masks
from cinder.sim._clock import TICK
from cinder.sim._tick._context import Tick
from cinder.sim._world import World


def animate_characters(world: World, tick: Tick) -> None:
    """Sets the graphs' parameters, updates every animator, keeps their root motion, and plants their feet."""
    began = perf_counter()
    characters, batch, ragdolled = world.characters, tick.batch, world.limp.ragdolled()
    rows = batch.set_parameters(characters.rows, tick.states, ragdolled)
    if tick.move_step:
        native_system(world.animation).hold_states(tick.move_step.holds, TICK)
    driven = [batch.rows[id] for id, _ in tick.actions.others if id in batch.rows]
    heard = map(batch.animators.__getitem__, (0, *driven))
    (tick.events, *events), tick.fired = update_with_events_of(
        world.animation, TICK, heard, pose=world.frames.are_kept
    )
    tick.driven_events = dict(zip(driven, events, strict=True))
    characters.rows = batch.take_root_motion(rows, tick.states)
    batch.plant_feet(_ground_mask(world.physics.layers), tick.states, ragdolled)
    world.seconds_spent["animation"] += perf_counter() - began


def update_limp(world: World, tick: Tick) -> None:
    """Has the player go limp, or get up, at a press of `limp`."""
    held = bool(tick.actions["limp"])
    if not (held or world.limp.state):
        return
    tick.was_limp = world.limp.is_in_charge
    world.limp.update(pressed=held and world.characters.rows.pressed(0, "limp"), held=held)


@functools.lru_cache(4)
def _ground_mask(layers: LayerConfig) -> int:
    return collision_masks(layers)[character_layer(layers)]
