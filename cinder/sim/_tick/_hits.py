"""Has thrown bodies and the moves' hit volumes strike, and plays the moves' sounds."""

from cinder.sim._tick._context import Tick
from cinder.sim._tick._reactions import react_to_hit, take_blows
from cinder.sim._world import World

_MOST_HIT_SOUNDS = 2  # a blow that scatters a whole pile is still one blow


def land_hits(world: World, tick: Tick) -> None:
    """It comes after the animators, since a volume rides on a bone. What it pushes moves in the next tick."""
    if tick.has_impacts and tick.batch.reacts:
        take_blows(world, tick)
    if not tick.move_step:
        return
    sounds, heard = list(world.moves.sounds(tick.move_step)), 0
    for hit, sound, thing in world.moves.strike(world.entities.owners.get):
        tick.hits.append(hit)
        react_to_hit(world, hit, thing)
        if sound and (heard := heard + 1) <= _MOST_HIT_SOUNDS:
            sounds.append((sound, hit.point))
    for material, position in sounds:
        if world.sounds.has_sounds(material):
            tick.cues.append(world.sounds.sound_of(material, position, 1, "a move"))
