"""Turns the tick's contacts and footsteps into sound cues."""

from collections.abc import Iterator

from cinder.anim._internal import events_of
from cinder.audio import Cue
from cinder.physics import CharacterState, Ground
from cinder.sim._tick._context import Tick
from cinder.sim._world import World

QUIETEST_STEP = 0.3  # m/s; below it the feet hardly leave the ground
_LOUDEST_STEP = 7.0


def make_sound_cues(world: World, tick: Tick) -> None:
    if tick.has_impacts:
        tick.cues += _impacts(world, tick)
    if tick.events or tick.landing_speed:
        player = world.characters.player.state
        if strength := _footstep_strength(world, tick, 0, player, tick.events):
            tick.cues += _footstep(world, None, player, strength)
        else:  # a tree's phase runs on while the character stands
            tick.events = tuple(name for name in tick.events if name != "footstep")
    for id, _ in tick.actions.others:
        if (row := tick.batch.rows.get(id)) is not None:
            state = world.characters.controller_of(id).state
            events = events_of(world.animation, tick.batch.animators[row], tick.fired) if tick.fired else ()
            if strength := _footstep_strength(world, tick, row, state, events):
                tick.cues += _footstep(world, id, state, strength)


def _impacts(world: World, tick: Tick) -> Iterator[Cue]:
    limbs = world.limp.table.owners if world.limp.falls else {}

    def is_player(id: int) -> bool:
        return id == world.characters.player.id or limbs.get(id, "") is None

    material = world.document.player.material
    return world.sounds.impacts(world.physics.events, world.entities.entity_of, is_player, material)


def _footstep(world: World, id: str | None, state: CharacterState, strength: float) -> Iterator[Cue]:
    ground = world.characters.controller_of(id).ground_body
    if ground and (floor := world.entities.entity_of(ground.id)):
        foot, underfoot = world.characters.settings_of(id).material, floor.material_at(state.ground_part)
        yield from world.sounds.footstep(foot, underfoot, state.position, strength, id)


def _footstep_strength(
    world: World, tick: Tick, row: int, state: CharacterState, events: tuple[str, ...]
) -> float:
    """How hard one of a character's feet came down in this tick, from 0 to 1."""
    if len(tick.were_down) and row in tick.were_down:
        return 0
    if state.landing_speed > 1:
        return min(1.0, state.landing_speed / _LOUDEST_STEP)
    if "footstep" not in events or state.ground is not Ground.WALKABLE:
        return 0
    speed = world.characters.rows.speed(row)
    return min(1.0, 0.2 + 0.8 * speed / _LOUDEST_STEP) if speed > QUIETEST_STEP else 0
