"""The stages of one tick, after its commands."""

from time import perf_counter

from msgspec.structs import replace

from cinder.audio import Cue
from cinder.physics import CharacterState
from cinder.sim import _cast, _limp, _player
from cinder.sim._clock import TICK
from cinder.sim._feet import plant_feet
from cinder.sim._grab import pull
from cinder.sim._scene import Scene
from cinder.sim._stage import Trigger


def advance(
    scene: Scene, wishes: _player.Actions
) -> tuple[CharacterState, tuple[str, ...], tuple[Cue, ...], tuple[Trigger, ...]]:
    """Returns the player as it is left, its animator's events, the sound cues and the sensors' news."""
    running, player = scene.running, scene.document.player
    turns = _cast.steer(scene, wishes)
    _move(scene, wishes)
    _cast.animate(turns)

    state, events = scene.player.state, scene.physics.events
    told, limp = state, _limp.in_charge(scene)
    if limp:
        told, wishes = _limp.as_if_still(state, limp), _player.Actions(limp=wishes.limp)
    gait = _player.next_gait(running.gait, told, wishes)
    _player.animate(scene.animator, player, told, gait, wishes)
    began = perf_counter()
    fired = tuple(each.name for each in scene.animation.update(TICK) if each.animator == scene.animator)
    scene.seconds["animation"] += perf_counter() - began
    gait = _player.take_root_motion(scene.animator, player, state, gait, wishes)
    plant_feet(scene.physics, scene.player, scene.animator, player, state, aloft=bool(limp))
    _limp.advance(scene, "limp" in gait.pressed, bool(wishes.limp))
    _cast.finish(scene, turns)

    cues = list(scene.cues.impacts(events, scene.stage.entity_of))
    strength = _player.footfall_strength(told, gait, "footstep" in fired)
    if strength and (ground := scene.player.ground_body) and (floor := scene.stage.entity_of(ground.id)):
        underfoot = floor.material_at(state.ground_part)
        cues += scene.cues.footstep(player.material, underfoot, state.position, strength)

    scene.running = replace(running, ticks=running.ticks + 1, scene_ticks=running.scene_ticks + 1, gait=gait)
    return state, fired, tuple(cues), tuple(scene.stage.note_triggers(events))


def _move(scene: Scene, wishes: _player.Actions) -> None:
    running, player = scene.running, scene.document.player
    scene.stage.layout.movers.aim_at((running.scene_ticks + 1) * TICK)
    if grab := running.grab:
        parts = scene.stage.instance(grab.id).parts
        body = scene.stage.body(grab.id, grab.part)
        pull(body, grab, sum(part.mass for part in parts) or body.mass)
    if _player.has_fallen_off(scene.player, player.position):
        _limp.end(scene)
        _player.put_at_start(scene.player, player)
    if limp := _limp.in_charge(scene):
        _limp.steer(scene, limp)
    else:
        _player.steer(scene.player, player, wishes, running.gait.drive)
    began = perf_counter()
    scene.physics.step(TICK)
    scene.seconds["physics"] += perf_counter() - began
