"""The stages of one tick, after its commands."""

import functools
from time import perf_counter

from msgspec.structs import replace

from cinder._native import sim as native
from cinder.anim._internal import update_with_events_of
from cinder.audio import Cue
from cinder.physics import CharacterState, LayerConfig
from cinder.physics._internal import character_layer, collision_masks
from cinder.sim import _limp, _player
from cinder.sim._clock import TICK
from cinder.sim._grab import pull
from cinder.sim._scene import Scene
from cinder.sim._stage import Trigger
from cinder.sim._troupe import Troupe


def advance(
    scene: Scene, wishes: _player.Actions
) -> tuple[CharacterState, tuple[str, ...], tuple[Cue, ...], tuple[Trigger, ...]]:
    """Returns the player as it is left, its animator's events, the sound cues and the sensors' news."""
    running, lead, cast = scene.running, scene.lead, scene.stage.troupe(scene.document)
    if cast:
        cast_actions, cast_gaits = _steer_cast(scene, cast, wishes)
    _move_things(scene)
    actions, limp = _steer_player(scene, lead, wishes)
    began = perf_counter()
    scene.physics.step(TICK)
    scene.seconds["physics"] += perf_counter() - began

    state, events = scene.player.state, scene.physics.events
    began = perf_counter()
    gait = lead.animate(running.gait, actions, still=bool(limp), crouched=bool(limp and _limp.is_low(limp)))
    if cast:
        cast_gaits = cast.animate(cast_gaits, cast_actions)
    fired = update_with_events_of(scene.animation, TICK, scene.animator)
    gait = lead.take_root_motion(gait, actions)
    lead.plant_feet(_underfoot(scene.physics.layers), aloft=bool(limp))
    _limp.advance(scene, native.asks_to_go_limp(gait), bool(wishes.limp))
    if cast:
        cast.plant_feet(_underfoot(scene.physics.layers))
        remembered = replace(scene.stage.state.cast, gaits=cast.take_root_motion(cast_gaits, cast_actions))
        scene.stage.state = replace(scene.stage.state, cast=remembered)
    scene.seconds["animation"] += perf_counter() - began

    cues = list(scene.cues.impacts(events, scene.stage.entity_of))
    strength = 0 if limp else _player.footfall_strength(state, native.speed_of(gait), "footstep" in fired)
    if not strength and "footstep" in fired:  # a tree's phase runs on while the character stands
        fired = tuple(name for name in fired if name != "footstep")
    if strength and (ground := scene.player.ground_body) and (floor := scene.stage.entity_of(ground.id)):
        underfoot = floor.material_at(state.ground_part)
        cues += scene.cues.footstep(scene.document.player.material, underfoot, state.position, strength)

    scene.running = replace(running, ticks=running.ticks + 1, scene_ticks=running.scene_ticks + 1, gait=gait)
    return state, fired, tuple(cues), tuple(scene.stage.note_triggers(events))


def _steer_cast(scene: Scene, cast: Troupe, wishes: _player.Actions) -> tuple[bytes, bytes]:
    for actor in cast.fallen():
        actor.controller.teleport(actor.home)
    actions, gaits = cast.decide(scene.stage.state.cast.gaits, wishes, scene.player.position)
    cast.steer(gaits, actions)
    return actions, gaits


def _move_things(scene: Scene) -> None:
    scene.stage.layout.movers.aim_at((scene.running.scene_ticks + 1) * TICK)
    if grab := scene.running.grab:
        parts = scene.stage.instance(grab.id).parts
        body = scene.stage.body(grab.id, grab.part)
        pull(body, grab, sum(part.mass for part in parts) or body.mass)


def _steer_player(scene: Scene, lead: Troupe, wishes: _player.Actions) -> tuple[bytes, _limp.Limp | None]:
    """Its actions in this tick, and its ragdoll if that is in charge."""
    if lead.fallen():
        _limp.end(scene)
        _player.put_at_start(scene.player, scene.document.player)
    limp, gait = _limp.in_charge(scene), scene.running.gait
    actions, _ = lead.decide(gait, _player.Actions(limp=wishes.limp) if limp else wishes)
    if limp:
        _limp.steer(scene, limp)
    else:
        lead.steer(gait, actions)
    return actions, limp


@functools.lru_cache(4)
def _underfoot(layers: LayerConfig) -> int:
    return collision_masks(layers)[character_layer(layers)]
