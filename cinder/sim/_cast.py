"""The placed characters. Each makes up actions of its own, and is then driven just as the player is."""

import math
from typing import TYPE_CHECKING

import numpy as np
from msgspec import Struct
from msgspec.structs import replace

from cinder._maths import Float32s, Floats, Vec3
from cinder.anim import Animator
from cinder.physics import CharacterController
from cinder.project import Entity, Player
from cinder.sim import _player
from cinder.sim._feet import plant_feet
from cinder.sim._stage import Walk, role_of

if TYPE_CHECKING:
    from cinder.sim._scene import Scene

_ARRIVED = 0.3
_FOLLOWS_WITHIN, _RUNS_BEYOND = 1.8, 4.0


class Turn(Struct):
    """One character's part in a tick."""

    id: str
    controller: CharacterController
    animator: Animator
    role: Player
    actions: _player.Actions
    walk: Walk


class CastFrame(Struct, frozen=True, eq=False):
    ids: tuple[str, ...]
    places: Floats
    """A row each: x, y, z and the heading."""
    palettes: Float32s
    morphs: Float32s


def steer(scene: "Scene", wishes: _player.Actions) -> list[Turn]:
    """Before the physics' step."""
    turns = []
    for id, walk in scene.stage.state.walks.items():
        entity, (controller, animator) = scene.stage.instance(id).entity, _handles(scene, id)
        if _player.has_fallen_off(controller, entity.position):
            controller.teleport(entity.position)
        actions, returning = _decide(entity, controller.position, walk, scene.player.position, wishes)
        role = role_of(entity, scene.document)
        _player.steer(controller, role, actions, walk.gait.drive)
        turns.append(Turn(id, controller, animator, role, actions, Walk(walk.gait, returning)))
    return turns


def animate(turns: list[Turn]) -> None:
    """After the physics' step, and before the animators' update."""
    for turn in turns:
        state = turn.controller.state
        turn.walk = replace(turn.walk, gait=_player.next_gait(turn.walk.gait, state, turn.actions))
        _player.animate(turn.animator, turn.role, state, turn.walk.gait, turn.actions)


def finish(scene: "Scene", turns: list[Turn]) -> None:
    """After the animators' update."""
    walks = {}
    for turn in turns:
        state = turn.controller.state
        gait = _player.take_root_motion(turn.animator, turn.role, state, turn.walk.gait, turn.actions)
        plant_feet(scene.physics, turn.controller, turn.animator, turn.role, state)
        walks[turn.id] = replace(turn.walk, gait=gait)
    if walks:
        scene.stage.state = replace(scene.stage.state, walks=walks)


def capture(scene: "Scene") -> CastFrame | None:
    ids = tuple(scene.stage.state.walks)
    if not ids:
        return None
    controllers, animators = zip(*(_handles(scene, id) for id in ids), strict=True)
    states = [controller.state for controller in controllers]
    places = np.array([(*state.position, state.heading) for state in states])
    places[:, 1] += [state.step_offset for state in states]
    palettes, morphs = scene.animation.poses(animators)
    count = len(ids)
    return CastFrame(
        ids,
        places,
        palettes.reshape(count, len(palettes) // count, 3, 4),
        morphs.reshape(count, len(morphs) // count),
    )


def _handles(scene: "Scene", id: str) -> tuple[CharacterController, Animator]:
    instance = scene.stage.instance(id)
    assert instance.controller is not None
    assert instance.animator is not None
    return scene.physics.lookup(instance.controller), scene.animation.lookup(instance.animator)


def _decide(
    entity: Entity, here: Vec3, walk: Walk, player: Vec3, wishes: _player.Actions
) -> tuple[_player.Actions, bool]:
    """Its actions, and whether it is on the way back of a patrol."""
    assert entity.character
    behaviour = entity.character.behaviour
    if behaviour in ("stand", "mirror"):
        return wishes if behaviour == "mirror" else _player.Actions(), False
    goal = player
    if behaviour == "patrol":
        x, y, z = (entity.transform @ (*entity.character.patrol, 1))[:3].tolist()
        goal = entity.position if walk.returning else (x, y, z)
    east, south = goal[0] - here[0], goal[2] - here[2]
    distance = math.hypot(east, south)
    if distance < (_ARRIVED if behaviour == "patrol" else _FOLLOWS_WITHIN):
        return _player.Actions(), not walk.returning
    is_walking = behaviour == "patrol" or distance < _RUNS_BEYOND
    return _player.Actions(move_y=1, heading=math.atan2(-east, -south), walk=is_walking), walk.returning
