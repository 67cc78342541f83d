"""The player: actions drive its controller, and its controller drives its animator."""

import math
from collections.abc import Mapping

from msgspec import Struct
from msgspec.structs import replace

from cinder._errors import BadValueError, quoted, suggest
from cinder._maths import Vec3, scalar
from cinder.anim import Animator
from cinder.input import InputMap
from cinder.physics import CharacterController, CharacterState, Ground
from cinder.project import Player
from cinder.sim._clock import TICK
from cinder.sim._root_motion import Drive, next_drive

_QUIETEST_STEP = 0.3  # m/s; below it the feet hardly leave the ground
_LOUDEST_STEP = 7.0
_LONGEST_FALL = 100.0
_TRIGGERS = ("dodge", "wave", "limp")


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


def has_fallen_off(controller: CharacterController, start: Vec3) -> bool:
    """Whether it is so far below where it started that it should be put back."""
    return controller.position[1] < start[1] - _LONGEST_FALL


def _wanted_velocity(player: Player, actions: Actions, crouched: bool) -> tuple[float, float]:
    settings = player.character
    if crouched:
        speed = settings.crouch_speed
    elif actions.sprint and not actions.strafe:
        speed = settings.sprint_speed
    else:
        speed = settings.walk_speed if actions.walk or actions.strafe else settings.run_speed
    speed /= max(1.0, math.hypot(actions.move_x, actions.move_y))
    sine, cosine = math.sin(actions.heading), math.cos(actions.heading)
    x = actions.move_x * cosine - actions.move_y * sine
    z = -actions.move_x * sine - actions.move_y * cosine
    return x * speed, z * speed


def steer(controller: CharacterController, player: Player, actions: Actions, drive: Drive | None) -> None:
    crouched = controller.state.crouched
    x, z = _wanted_velocity(player, actions, crouched)
    facing = actions.heading if actions.strafe and not crouched else None
    if drive:
        x, z = drive.velocity[0] + x * (1 - drive.share), drive.velocity[1] + z * (1 - drive.share)
        facing = drive.heading if drive.faces else facing
    jump = bool(actions.jump) and not (drive and drive.committed)
    controller.move((x, 0, z), jump=jump, crouch=bool(actions.crouch), facing=facing, exact=bool(drive))


def own_speed(state: CharacterState) -> float:
    """Over the ground under it, so that riding a platform is standing still."""
    x, y, z = (own - ground for own, ground in zip(state.velocity, state.ground_velocity, strict=True))
    return math.hypot(x, y if state.ground is Ground.WALKABLE else 0, z)


class Gait(Struct, frozen=True):
    """What the animator is told beyond the controller's own state."""

    speed: float = 0
    right_speed: float = 0
    forward_speed: float = 0
    air_time: float = 0
    held: tuple[str, ...] = ()
    """Those of the trigger actions that are down."""
    pressed: tuple[str, ...] = ()
    drive: Drive | None = None


def next_gait(gait: Gait, state: CharacterState, actions: Actions) -> Gait:
    # A short lag hides the single slow ticks of meeting a step or a prop, which would make the legs twitch.
    def eased(old: float, new: float) -> float:
        value = old + (new - old) * 0.3
        return value if abs(value) > 1e-4 else 0

    x, _, z = (own - ground for own, ground in zip(state.velocity, state.ground_velocity, strict=True))
    sine, cosine = math.sin(state.heading), math.cos(state.heading)
    held = tuple(name for name in _TRIGGERS if getattr(actions, name))
    return Gait(
        speed=eased(gait.speed, own_speed(state)),
        right_speed=eased(gait.right_speed, x * cosine - z * sine),
        forward_speed=eased(gait.forward_speed, -x * sine - z * cosine),
        air_time=0 if state.ground is Ground.WALKABLE else gait.air_time + TICK,
        held=held,
        pressed=tuple(name for name in held if name not in gait.held),
        drive=gait.drive,
    )


def animate(animator: Animator, player: Player, state: CharacterState, gait: Gait, actions: Actions) -> None:
    """Sets those of these parameters that the graph declares."""
    values = {
        "speed": gait.speed,
        "right_speed": gait.right_speed,
        "forward_speed": gait.forward_speed,
        "wanted_speed": math.hypot(*_wanted_velocity(player, actions, state.crouched)),
        "vertical_speed": state.velocity[1],
        "grounded": state.ground is Ground.WALKABLE,
        "crouched": state.crouched,
        "strafing": bool(actions.strafe) and not state.crouched,
        "root_motion": bool(gait.drive and gait.drive.faces),
        "jumped": state.jumped,
        "air_time": min(gait.air_time, 3600),
    }
    for parameter in player.animator.parameters:
        if parameter.name in values:
            animator.set(parameter.name, values[parameter.name])
        elif parameter.name in _TRIGGERS and parameter.kind != "trigger":
            animator.set(parameter.name, parameter.name in gait.held)
        elif parameter.name in gait.pressed:
            animator.trigger(parameter.name)


def take_root_motion(
    animator: Animator, player: Player, state: CharacterState, gait: Gait, actions: Actions
) -> Gait:
    """After the animator's update."""
    pushed = actions.move_x or actions.move_y
    wanted = actions.heading - math.atan2(actions.move_x, actions.move_y) if pushed else None
    return replace(gait, drive=next_drive(gait.drive, animator, player, state.heading, wanted))


def restart(animator: Animator) -> None:
    graph = animator.graph
    for layer in graph.all_layers:
        animator.play(layer.states[0].id)
    for parameter in graph.parameters:
        if parameter.kind == "trigger":
            animator.set(parameter.name, False)


def footfall_strength(state: CharacterState, gait: Gait, stepped: bool) -> float:
    """How hard a foot came down in this tick, from 0 to 1."""
    if state.landing_speed > 1:
        return min(1.0, state.landing_speed / _LOUDEST_STEP)
    if stepped and state.ground is Ground.WALKABLE and gait.speed > _QUIETEST_STEP:
        return min(1.0, 0.2 + 0.8 * gait.speed / _LOUDEST_STEP)
    return 0
