"""Carries out the queued commands. Only here does anything come into the world or leave it."""

from collections.abc import Callable

from cinder._errors import CinderError
from cinder.project._internal import check_entity
from cinder.sim._commands import (
    Command,
    Despawn,
    Edit,
    Grab,
    Impulse,
    Launch,
    LookAt,
    Release,
    Reset,
    Shove,
    Spawn,
    StartMove,
    Teleport,
)
from cinder.sim._secondary import ThePlayer
from cinder.sim._tick._context import Tick
from cinder.sim._tick._driving import drive
from cinder.sim._world import SavedWorld, World


def apply_commands(world: World, tick: Tick) -> None:
    apply_pending(world)
    tick.commands, world.commands.applied = world.commands.applied, ()
    tick.previous_frame = world.frames.before_tick()


def apply_pending(world: World) -> None:
    """Carries out all the commands or none. If one fails, it is dropped and the others stay queued."""
    queue = world.commands
    if commands := tuple(queue.pending):
        apply_all(
            world,
            commands,
            lambda index: setattr(queue, "pending", [*commands[:index], *commands[index + 1 :]]),
        )
        queue.pending, queue.applied = [], queue.applied + commands


def apply_all(
    world: World, commands: tuple[Command, ...], failed: Callable[[int], None] = lambda _: None
) -> None:
    """If a command fails, this undoes those before it, tells `failed` of its index, and raises."""
    grab, saved = world.grab.value, list[SavedWorld]()

    def checkpoint() -> None:
        """Saving copies the world, so it is put off until a command may fail half done, or after another."""
        if not saved:
            saved.append(world.save())

    for index, command in enumerate(commands):
        if not isinstance(command, Grab | Release):  # those change only `world.grab`
            if not isinstance(command, StartMove | Shove | LookAt):
                world.frames.cut()
            if index < len(commands) - 1:
                checkpoint()
        try:
            _apply(world, command, checkpoint)
        except CinderError:
            if saved:
                world.restore(saved[0])
            world.grab.value = grab
            failed(index)
            raise


def settle(world: World) -> None:
    """Follows a change to the entities: lets go of a body that is gone, and puts movers on their paths."""
    _drop_lost_grab(world)
    world.secondary.find_targets_again()
    world.entities.movers.put_at(world.clock.scene_time)


def _apply(world: World, command: Command, checkpoint: Callable[[], None]) -> None:
    """If it raises, it has changed nothing, or else it called `checkpoint` before it did."""
    match command:
        case Edit():
            world.edit(command.document, checkpoint)
            settle(world)
        case Spawn():
            checkpoint()
            _spawn(world, command)
            settle(world)
        case Despawn():
            live, placed = world.entities.instances, world.document.scene
            family = placed.family(command.id) if command.id in placed else [command.id]
            world.entities.remove(id for id in family if id in live or id == command.id)
            _drop_lost_grab(world)
            world.secondary.find_targets_again()
        case Grab():
            world.entities.body(command.id, command.part)
            world.grab.value = command
        case Release():
            world.grab.value = None
        case Launch() | Teleport() | Impulse():
            drive(world, command)
        case StartMove():
            world.moves.request(command.id, command.move)
        case Shove():
            world.secondary.shove(command.id, command.velocity, command.point)
        case LookAt():
            target = ThePlayer() if command.at_player else command.point or command.entity
            world.secondary.look_at(command.id, target)
        case Reset():
            checkpoint()
            world.reset()
            settle(world)


def _spawn(world: World, spawn: Spawn) -> None:
    entities = world.entities
    check_entity(
        world.document, spawn.entity, [id for id, each in entities.instances.items() if each.entity.has_body]
    )
    entities.add([spawn.entity], world.document)
    if any(spawn.velocity):
        for part in range(len(entities.instance(spawn.entity.id).bodies)):
            entities.body(spawn.entity.id, part).velocity = spawn.velocity


def _drop_lost_grab(world: World) -> None:
    if grab := world.grab.value:
        held = world.entities.instances.get(grab.id)
        if held is None or grab.part >= len(held.bodies):
            world.grab.value = None
