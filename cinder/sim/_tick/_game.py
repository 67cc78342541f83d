"""What a user's rules see of the world, and can do to it."""

import hashlib
import random
from collections.abc import Iterator, Mapping
from typing import Any

from msgspec import Struct

from cinder._errors import BadValueError, quoted, suggest
from cinder._maths import ZERO, Vec3, VectorLike, vec3
from cinder._schema import checked
from cinder.anim import Animator
from cinder.physics import Body, CharacterController, CharacterState
from cinder.project import Document, Entity
from cinder.sim._actions import BUILT_IN_ACTIONS, Actions
from cinder.sim._clock import TICK
from cinder.sim._commands import Despawn, LoggedCommand, Reset, Spawn
from cinder.sim._results import ActiveMove, MoveHit, Trigger
from cinder.sim._secondary import ThePlayer
from cinder.sim._tick._context import Tick
from cinder.sim._world import World


class EntityHit(Struct, frozen=True):
    """Where a ray met something in the scene."""

    entity: str | None
    """The entity's ID, or None for the player."""
    point: Vec3
    normal: Vec3
    distance: float


class EntityContact(Struct, frozen=True):
    """Two things in the scene that began to touch in this tick."""

    a: str | None
    """An entity's ID, or None for the player."""
    b: str | None
    point: Vec3
    speed: float
    """How fast the two were closing, in m/s."""


class GameCharacter:
    """The player or a placed character, as a user's rules drive it. It is good for one call of a hook."""

    def __init__(self, _world: World, _tick: Tick, _id: str | None) -> None:
        self._world, self._tick, self._id = _world, _tick, _id
        self._controller: CharacterController = _world.characters.controller_of(_id)

    @property
    def position(self) -> Vec3:
        """Where the character's feet are."""
        return self._controller.position

    @property
    def velocity(self) -> Vec3:
        """The character's velocity in the world, in m/s."""
        return self._controller.velocity

    @property
    def grounded(self) -> bool:
        """Whether the character stands on ground that it can walk on."""
        return self._controller.grounded

    @property
    def is_down(self) -> bool:
        """Whether the character is limp, or is getting up."""
        return self._world.limp.is_down(self._id)

    @property
    def state(self) -> CharacterState:
        """All that the controller reports, such as its `heading`, `jumped` and `landing_speed`."""
        return self._controller.state

    @property
    def actions(self) -> Mapping[str, float]:
        """The actions that the game gives this character in this tick. They are all zero if it gives none."""
        given = self._tick.actions
        return _ActionValues(
            self._world, given if self._id is None else dict(given.others).get(self._id, Actions())
        )

    @property
    def animator(self) -> Animator:
        """The character's animator, for setting its graph's parameters or playing a state."""
        return self._world.characters.lend_animator(self._id)

    @property
    def moves(self) -> tuple[ActiveMove, ...]:
        """The moves that the character did in the latest tick: its move first, and then its overlay."""
        return self._world.moves.active(self._id)

    def start_move(self, move: str) -> None:
        """Asks for one of the character's moves, as a press would. Its conditions still count."""
        self._world.moves.request(self._id, move)

    def add_velocity(self, change: VectorLike) -> None:
        """Adds to the character's velocity, as `CharacterController.add_velocity` does."""
        self._upright().add_velocity(change)

    def launch(self, velocity: VectorLike) -> None:
        """Sets the character's velocity, as `CharacterController.launch` does."""
        self._upright().launch(velocity)

    def shove(self, velocity: VectorLike, point: VectorLike | None = None) -> None:
        """Makes the character stagger, or fall if the shove is hard, as the command `Shove` does."""
        place = None if point is None else vec3(point, "point")
        self._world.secondary.shove(self._id, vec3(velocity, "velocity", 500), place)

    def look_at(self, target: "VectorLike | str | GameCharacter | None") -> None:
        """Has the character look at a point, an entity by its ID or another character, until told otherwise.

        With None it stops.
        """
        if isinstance(target, GameCharacter):
            self._world.secondary.look_at(self._id, ThePlayer() if target._id is None else target._id)
        else:
            aim = target if target is None or isinstance(target, str) else vec3(target, "target")
            self._world.secondary.look_at(self._id, aim)

    def teleport(self, position: VectorLike, heading: float | None = None) -> None:
        """Puts the character's feet at a place, at rest. `heading` is in radians about +Y."""
        self._upright().teleport(position, heading)

    def move(self, velocity: VectorLike, **more: Any) -> None:
        """Steers the character in this tick, in place of its actions. Only `before_move` can.

        It takes the same arguments as `CharacterController.move`.
        """
        if self._tick.steering is None:
            raise BadValueError("this tick has moved the characters already; call move in before_move")
        self._controller.move(velocity, **more)  # now, so that a bad argument is blamed on its line
        self._tick.steering.append((self._controller, vec3(velocity, "velocity"), more))

    def _upright(self) -> CharacterController:
        self._world.limp.stand(self._id)
        return self._controller


class Game:
    """The first argument of a rules module's `before_move` and `after_physics`.

    It is good for that one call.
    """

    dt = TICK
    """The length of a tick, in seconds."""

    def __init__(self, _world: World, _tick: Tick) -> None:
        self._world, self._tick, self._memory = _world, _tick, _world.rules.memory

    @property
    def time(self) -> float:
        """The seconds of play before this tick, since the start or the last reset."""
        return self._world.clock.scene_time

    @property
    def document(self) -> Document:
        """The project's settings and placed entities, as the game runs under them now."""
        return self._world.document

    @property
    def actions(self) -> Mapping[str, float]:
        """The value of each action in this tick, by name. A button is 1 while it is held, and otherwise 0."""
        return _ActionValues(self._world, self._tick.actions)

    def pressed(self, action: str) -> bool:
        """Whether the action left zero in this tick."""
        return bool(self.actions[action]) and not self._memory.actions[action]

    def released(self, action: str) -> bool:
        """Whether the action came back to zero in this tick."""
        return not self.actions[action] and bool(self._memory.actions[action])

    @property
    def triggers(self) -> tuple[Trigger, ...]:
        """What came into a sensor entity or left one in the latest step.

        For `before_move` that is the last tick's.
        """
        return self._memory.triggers

    @property
    def events(self) -> tuple[str, ...]:
        """The events that the player's animator fired in its latest update, as for `triggers`."""
        return self._memory.events

    @property
    def hits(self) -> tuple[MoveHit, ...]:
        """What the characters' moves struck in the latest tick, as for `triggers`."""
        return self._memory.hits

    @property
    def contacts(self) -> list[EntityContact]:
        """The things that began to touch in this tick. Only `after_physics` can ask."""
        if self._tick.steering is not None:
            raise BadValueError("this tick has no contacts yet; read them in after_physics")
        return [
            EntityContact(self._owner(each.a.id), self._owner(each.b.id), each.point, each.speed)
            for each in self._world.physics.events.begun
        ]

    @property
    def random(self) -> random.Random:
        """A `random.Random` that follows the project's seed, and is rewound and replayed with the game."""
        return _SeededRandom(self._world)

    @property
    def player(self) -> GameCharacter:
        """The player's character."""
        return GameCharacter(self._world, self._tick, None)

    def character(self, id: str) -> GameCharacter:
        """Returns the placed character whose entity has that ID."""
        return GameCharacter(self._world, self._tick, id)

    def entities(self) -> list[str]:
        """Returns the IDs of the entities that are in the scene now."""
        return list(self._world.entities.instances)

    def entity(self, id: str) -> Entity:
        """Returns an entity's settings, with the position and angles in the world at which it was placed."""
        return self._world.entities.instance(id).entity

    def position_of(self, id: str) -> Vec3:
        """Returns where an entity is now."""
        x, y, z = self._world.entities.transform(id)[:3, 3].tolist()
        return x, y, z

    def body(self, id: str, part: int = 0) -> Body:
        """Returns an entity's body, to be read or pushed. For a ragdoll, `part` says which of its bodies."""
        return self._world.entities.body(id, part)

    def cast_ray(
        self, origin: VectorLike, direction: VectorLike, distance: float = 1000, *, player: bool = False
    ) -> EntityHit | None:
        """Returns the first solid thing along a ray, or None.

        The ray passes through the player unless `player`.
        """
        world = self._world
        hit = world.physics.cast_ray(
            origin, direction, distance, ignore=None if player else world.characters.player
        )
        return (
            None if hit is None else EntityHit(self._owner(hit.body.id), hit.point, hit.normal, hit.distance)
        )

    def spawn(self, entity: Entity, velocity: VectorLike = ZERO) -> None:
        """Adds an entity to the scene as the next tick starts. It needs an ID that is not in use."""
        self._queue(checked(Spawn(entity, vec3(velocity, "velocity")), Spawn))

    def despawn(self, id: str) -> None:
        """Takes an entity and its children out of the scene as the next tick starts.

        Asking twice is harmless.
        """
        self._world.entities.instance(id)
        if Despawn(id) not in self._memory.commands:
            self._queue(Despawn(id))

    def reset(self) -> None:
        """Puts the scene, the player and the rules' state back as they began, as the next tick starts."""
        self._queue(Reset())

    def play_sound(self, material: str, position: VectorLike | None = None, strength: float = 1) -> None:
        """Plays one of the sounds of a material in the project's audio.

        With no `position` it is not spatial.
        """
        place = None if position is None else vec3(position, "position")
        self._tick.cues.append(self._world.sounds.sound_of(material, place, strength, "the rules"))

    def _owner(self, body: int) -> str | None:
        """A limp character's limbs are its own."""
        world = self._world
        return world.entities.owners.get(body) or (
            world.limp.table.owners.get(body) if world.limp.falls else None
        )

    def _queue(self, command: LoggedCommand) -> None:
        self._memory.commands += (command,)


class _ActionValues(Mapping[str, float]):
    def __init__(self, world: World, actions: Actions) -> None:
        self._world, self._actions = world, actions

    def __getitem__(self, name: str) -> float:
        if not (value := self._actions[name]) and name not in self._names():
            hint = suggest(name, self._names())
            raise _UnknownActionError(
                f"there is no action {quoted(name)}. {hint} To add one, name it in bindings.txt."
            )
        return value

    def __iter__(self) -> Iterator[str]:
        return iter(dict.fromkeys(self._names()))

    def __len__(self) -> int:
        return len(set(self._names()))

    def _names(self) -> list[str]:
        bound = [each.name for each in self._world.document.bindings.controls]
        return [
            *BUILT_IN_ACTIONS,
            *bound,
            *sorted(self._world.characters.batch.move_actions),
            *self._actions.names,
        ]


class _UnknownActionError(BadValueError, KeyError):
    """A KeyError too, so that `in` and `get` work."""

    __str__ = BadValueError.__str__


class _SeededRandom(random.Random):
    """Each number is a hash of the seed and a counter, so the stream's whole state is that counter."""

    def __init__(self, world: World) -> None:
        self._world = world
        self.gauss_next = None

    def random(self) -> float:
        memory = self._world.rules.memory
        text, memory.draws = f"rules {self._world.document.seed} {memory.draws}", memory.draws + 1
        return (int.from_bytes(hashlib.blake2b(text.encode(), digest_size=7).digest()) >> 3) / 2**53

    def getrandbits(self, k: int) -> int:
        chunks = -(-k // 48)
        return sum(int(self.random() * 2**48) << 48 * n for n in range(chunks)) >> (48 * chunks - k)
