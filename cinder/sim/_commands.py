"""Everything but player input that changes a running simulation. Each takes effect at the next tick."""

from typing import Annotated, TypeAlias

from msgspec import Meta

from cinder._errors import BadValueError
from cinder._maths import ZERO
from cinder._schema import Coordinate, Name, Point, Settings
from cinder.project import Document, Entity
from cinder.sim._state import StatePart

Speed = Annotated[float, Meta(ge=-500, le=500)]


class Edit(Settings, frozen=True, tag="edit"):
    """A command to run on under a new document. Only what differs from the old one is touched."""

    document: Document


class Spawn(Settings, frozen=True, tag="spawn"):
    """A command that adds an entity to the running scene, and not to the document."""

    entity: Entity
    velocity: Point = ZERO


class Despawn(Settings, frozen=True, tag="despawn"):
    """A command that takes an entity and its children out of the running scene, but not the document."""

    id: Name


class Grab(Settings, frozen=True, tag="grab"):
    """A command that pulls a point of a dynamic body toward a target, until `Release`.

    Send it again to move the target.
    """

    id: Name
    point: Point
    """The point that is held, in the body's own space."""
    target: Point
    part: int = 0
    """Which body is held, if the entity is a ragdoll."""


class Release(Settings, frozen=True, tag="release"):
    """A command that lets go of the grabbed body. It keeps its velocity, so a moving one is thrown."""


class Reset(Settings, frozen=True, tag="reset"):
    """A command that puts the scene and the player back as the document has them."""


class Launch(Settings, frozen=True, tag="launch"):
    """A command that sets a character's velocity, or with `add` adds to it.

    With no `id`, it is the player's.
    """

    velocity: tuple[Speed, Speed, Speed]
    id: Name | None = None
    add: bool = False


class Teleport(Settings, frozen=True, tag="teleport"):
    """A command that puts a character or a body somewhere at once. With no `id`, it moves the player.

    A character is placed by its feet, and is left at rest. A body keeps its velocity.
    """

    position: Point
    heading: Coordinate | None = None
    """The way that it is to face, in radians about +Y. Without one it stays turned as it is."""
    id: Name | None = None


class Impulse(Settings, frozen=True, tag="impulse"):
    """A command that strikes an entity's dynamic body, with an impulse in kg m/s."""

    id: Name
    impulse: Point
    point: Point | None = None
    """Where it is struck, in the world. Without one, that is its centre of mass."""
    part: int = 0
    """Which body is struck, if the entity is a ragdoll."""


class StartMove(Settings, frozen=True, tag="start_move"):
    """A command that asks for a move, as a press of its action would. With no `id`, it is the player's."""

    move: Name
    id: Name | None = None


class Shove(Settings, frozen=True, tag="shove"):
    """A command that makes a character stagger, or fall if it is hard. With no `id`, it is the player."""

    velocity: tuple[Speed, Speed, Speed]
    """What it adds to the character's velocity, in m/s."""
    id: Name | None = None
    point: Point | None = None
    """Where the character is struck, in the world. Without one, that is its chest."""


class LookAt(Settings, frozen=True, tag="look_at"):
    """A command that has a character look at a point, an entity or the player, until the next such command.

    With none of the three it stops looking. With no `id`, it is the player that looks.
    """

    point: Point | None = None
    entity: Name | None = None
    at_player: bool = False
    id: Name | None = None

    def __post_init__(self) -> None:
        if (self.point is not None) + (self.entity is not None) + bool(self.at_player) > 1:
            raise BadValueError("give LookAt only one of point, entity and at_player.")


LoggedCommand: TypeAlias = (
    StartMove | Shove | LookAt | Launch | Teleport | Impulse | Spawn | Despawn | Grab | Release | Reset
)
"""The commands that a take stores as they are. It stores an `Edit` as the values that it changes."""

Command: TypeAlias = Edit | LoggedCommand


class CommandQueue(StatePart[tuple[tuple[Command, ...], tuple[Command, ...]]]):
    """The commands of the next tick."""

    name = "commands"

    def __init__(self) -> None:
        self.pending: list[Command] = []
        self.applied: tuple[Command, ...] = ()
        """The commands that were carried out early, as while paused. The tick's result still lists them."""

    def save(self) -> tuple[tuple[Command, ...], tuple[Command, ...]]:
        return tuple(self.pending), self.applied

    def restore(self, saved: tuple[tuple[Command, ...], tuple[Command, ...]]) -> None:
        self.pending, self.applied = list(saved[0]), saved[1]
