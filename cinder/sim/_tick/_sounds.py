"""Turns the tick's contacts and footsteps into sound cues."""

from cinder.physics import Ground
from cinder.sim._tick._context import Tick
from cinder.sim._world import World

_QUIETEST_STEP = 0.3  # m/s; below it the feet hardly leave the ground
_LOUDEST_STEP = 7.0


def make_sound_cues(world: World, tick: Tick) -> None:
    def is_player(id: int) -> bool:
        return id == world.characters.player.id or world.limp.has_body(id)

    material = world.document.player.material
    tick.cues += world.sounds.impacts(tick.contacts, world.entities.entity_of, is_player, material)
    if not (strength := _footstep_strength(world, tick)):
        if "footstep" in tick.events:  # a tree's phase runs on while the character stands
            tick.events = tuple(name for name in tick.events if name != "footstep")
    elif (ground := world.characters.player.ground_body) and (floor := world.entities.entity_of(ground.id)):
        underfoot = floor.material_at(tick.player.ground_part)
        tick.cues += world.sounds.footstep(material, underfoot, tick.player.position, strength)


def _footstep_strength(world: World, tick: Tick) -> float:
    """How hard one of the player's feet came down in this tick, from 0 to 1."""
    if tick.was_limp:
        return 0
    if tick.player.landing_speed > 1:
        return min(1.0, tick.player.landing_speed / _LOUDEST_STEP)
    if "footstep" not in tick.events or tick.player.ground is not Ground.WALKABLE:
        return 0
    speed = world.characters.rows.speed(0)
    return min(1.0, 0.2 + 0.8 * speed / _LOUDEST_STEP) if speed > _QUIETEST_STEP else 0
