"""Turns the animation events that have a sound into sound cues."""

import numpy as np

from cinder.sim._tick._context import Tick
from cinder.sim._tick._sounds import QUIETEST_STEP
from cinder.sim._world import World

_MOST_SOUNDS = 4  # in a tick, so that a crowd that moves as one costs no more Python than a few would


def cue_event_sounds(world: World, tick: Tick) -> None:
    """Cues the player's sounds first, and then those of the characters that are nearest to the player."""
    batch = tick.batch
    if not tick.fired or (table := batch.event_sounds) is None:
        return
    rows, events, is_footstep = table.among(tick.fired)
    # A tree's phase runs on while its character stands, and so does its graph while it is down.
    silent = is_footstep & (world.characters.rows.speeds()[rows] <= QUIETEST_STEP)
    if len(tick.were_down):
        silent |= np.isin(rows, tick.were_down)
    rows, events = rows[~silent], events[~silent]
    if not len(rows):
        return
    feet = batch.places()[:, :3]
    nearest = np.lexsort((events, rows, np.square(feet[rows] - feet[0]).sum(axis=1)))[:_MOST_SOUNDS]
    chosen = rows[nearest].tolist()
    found = list(map(table.event, chosen, events[nearest].tolist()))
    places = batch.bone_places(chosen, [bone for _, bone in found])
    for row, (event, _), (x, y, z) in zip(chosen, found, places.tolist(), strict=True):
        if event.sound and world.sounds.has_sounds(event.sound):
            emitter = batch.ids[row] or "the player"
            tick.cues.append(world.sounds.sound_of(event.sound, (x, y, z), 1, emitter))
