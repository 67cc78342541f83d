"""The player: actions drive its controller, and its controller drives its animator."""

import math
from collections.abc import Mapping

from msgspec import Struct

from cinder._errors import BadValueError, quoted, suggest
from cinder._maths import scalar
from cinder.anim import Animator
from cinder.input import InputMap
from cinder.physics import CharacterController, CharacterState, Ground
from cinder.project import Player
from cinder.sim._clock import TICK

_QUIETEST_STEP = 0.3  # m/s; below it the feet hardly leave the ground
_LOUDEST_STEP = 7.0


class Actions(Struct, frozen=True):
    """What the simulation reads of a tick's actions."""

    move_x: float = 0
    move_y: float = 0
    heading: float = 0
    """Of the camera, in radians about +Y. At zero, move_y goes toward -Z."""
    jump: float = 0
    sprint: float = 0
    walk: float = 0
    crouch: float = 0


def read_actions(given: Mapping[str, float | bool], bindings: InputMap) -> Actions:
    """A game's own controls may come along; any other name is a slip."""
    if not isinstance(given, Mapping):
        raise BadValueError(f'actions are a dict such as {{"move_y": 1.0}}, not a {type(given).__name__}')
    own = Actions.__struct_fields__
    if unknown := given.keys() - {*own, *(control.name for control in bindings.controls)}:
        name = min(map(str, unknown))
        raise BadValueError(f"there is no action {quoted(name)}. {suggest(name, own)}")
    return Actions(**{name: scalar(given[name], name) for name in own if name in given})


def put_at_start(controller: CharacterController, player: Player) -> None:
    controller.teleport(player.position, math.radians(player.heading_degrees))


def steer(controller: CharacterController, player: Player, actions: Actions, crouched: bool) -> None:
    settings = player.character
    if crouched:
        speed = settings.crouch_speed
    elif actions.sprint:
        speed = settings.sprint_speed
    else:
        speed = settings.walk_speed if actions.walk else settings.run_speed
    speed /= max(1.0, math.hypot(actions.move_x, actions.move_y))
    sine, cosine = math.sin(actions.heading), math.cos(actions.heading)
    x = actions.move_x * cosine - actions.move_y * sine
    z = -actions.move_x * sine - actions.move_y * cosine
    controller.move((x * speed, 0, z * speed), jump=bool(actions.jump), crouch=bool(actions.crouch))


def own_speed(state: CharacterState) -> float:
    """Over the ground under it, so that riding a platform is standing still."""
    x, y, z = (own - ground for own, ground in zip(state.velocity, state.ground_velocity, strict=True))
    return math.hypot(x, y if state.ground is Ground.WALKABLE else 0, z)


class Gait(Struct, frozen=True):
    """What the animator is told beyond the controller's own state."""

    speed: float = 0
    air_time: float = 0


def next_gait(gait: Gait, state: CharacterState) -> Gait:
    # A short lag hides the single slow ticks of meeting a step or a prop, which would make the legs twitch.
    speed = gait.speed + (own_speed(state) - gait.speed) * 0.3
    air_time = 0 if state.ground is Ground.WALKABLE else gait.air_time + TICK
    return Gait(speed if speed > 1e-4 else 0, air_time)


def animate(animator: Animator, player: Player, state: CharacterState, gait: Gait) -> None:
    """Sets those of these parameters that the graph declares."""
    values = {
        "speed": gait.speed,
        "vertical_speed": state.velocity[1],
        "grounded": state.ground is Ground.WALKABLE,
        "crouched": state.crouched,
        "jumped": state.jumped,
        "air_time": min(gait.air_time, 3600),
    }
    for parameter in player.animator.parameters:
        if parameter.name in values:
            animator.set(parameter.name, values[parameter.name])


def footfall_strength(state: CharacterState, gait: Gait, stepped: bool) -> float:
    """How hard a foot came down in this tick, from 0 to 1."""
    if state.landing_speed > 1:
        return min(1.0, state.landing_speed / _LOUDEST_STEP)
    if stepped and state.ground is Ground.WALKABLE and gait.speed > _QUIETEST_STEP:
        return min(1.0, 0.2 + 0.8 * gait.speed / _LOUDEST_STEP)
    return 0
