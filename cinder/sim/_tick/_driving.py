"""Carries out the commands that push or move one thing: `Launch`, `Teleport` and `Impulse`."""

from cinder._errors import BadValueError, quoted
from cinder._maths import quat_from_turn
from cinder.physics import CharacterController
from cinder.sim._commands import Impulse, Launch, Teleport
from cinder.sim._world import World


def drive(world: World, command: Launch | Teleport | Impulse) -> None:
    """If it raises, it has changed nothing."""
    if isinstance(command, Impulse):
        world.entities.body(command.id, command.part).apply_impulse(command.impulse, command.point)
    elif isinstance(command, Launch):
        controller = _upright(world, command.id)
        (controller.add_velocity if command.add else controller.launch)(command.velocity)
    elif command.id is None or world.entities.instance(command.id).controller is not None:
        _upright(world, command.id).teleport(command.position, command.heading)
    else:
        instance = world.entities.instance(command.id)
        if instance.ragdoll is not None or instance.entity.id in world.entities.movers.driven:
            raise BadValueError(
                f"{quoted(command.id)} is a ragdoll or follows a path, so it cannot be teleported."
            )
        rotation = None if command.heading is None else quat_from_turn((0, command.heading, 0))
        world.entities.body(command.id).teleport(command.position, rotation)


def _upright(world: World, id: str | None) -> CharacterController:
    """A limp character gets up at once, or its capsule would go straight back to the ragdoll."""
    world.limp.stand(id)
    return world.characters.controller_of(id)
