"""What only the player has: actions from outside, a start, and footsteps."""

import math
from collections.abc import Mapping

from msgspec import Struct

from cinder._errors import BadValueError, quoted, suggest
from cinder._maths import scalar
from cinder.anim import Animator
from cinder.input import InputMap
from cinder.physics import CharacterController, CharacterState, Ground
from cinder.project import Player

_QUIETEST_STEP = 0.3  # m/s; below it the feet hardly leave the ground
_LOUDEST_STEP = 7.0


class Actions(Struct, frozen=True):
    """What the simulation reads of a tick's actions."""

    move_x: float = 0.0
    move_y: float = 0.0
    heading: float = 0.0
    """Of the camera, in radians about +Y. At zero, move_y goes toward -Z."""
    jump: float = 0.0
    sprint: float = 0.0
    walk: float = 0.0
    crouch: float = 0.0
    strafe: float = 0.0
    dodge: float = 0.0
    wave: float = 0.0
    limp: float = 0.0


def read_actions(given: Mapping[str, float | bool], bindings: InputMap) -> Actions:
    """A game's own controls may come along; any other name is a slip."""
    if not isinstance(given, Mapping):
        raise BadValueError(f'actions are a dict such as {{"move_y": 1.0}}, not a {type(given).__name__}')
    own = Actions.__struct_fields__
    if unknown := given.keys() - {*own, *(control.name for control in bindings.controls)}:
        name = min(map(str, unknown))
        raise BadValueError(f"there is no action {quoted(name)}. {suggest(name, own)}")
    # Adding zero drops the sign of a negative one, so that equal actions give equal bits.
    return Actions(**{name: scalar(given[name], name) + 0.0 for name in own if name in given})


def put_at_start(controller: CharacterController, player: Player) -> None:
    controller.teleport(player.position, math.radians(player.heading_degrees))


def restart(animator: Animator) -> None:
    graph = animator.graph
    for layer in graph.all_layers:
        animator.play(layer.states[0].id)
    for parameter in graph.parameters:
        if parameter.kind == "trigger":
            animator.set(parameter.name, False)


def footfall_strength(state: CharacterState, speed: float, stepped: bool) -> float:
    """How hard a foot came down in this tick, from 0 to 1."""
    if state.landing_speed > 1:
        return min(1.0, state.landing_speed / _LOUDEST_STEP)
    if stepped and state.ground is Ground.WALKABLE and speed > _QUIETEST_STEP:
        return min(1.0, 0.2 + 0.8 * speed / _LOUDEST_STEP)
    return 0
