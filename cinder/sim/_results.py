"""What a tick tells the game."""

from pathlib import Path
from typing import Literal

from msgspec import Struct

from cinder._errors import CinderError
from cinder._maths import Vec3
from cinder.audio import Cue
from cinder.sim._commands import Command


class Trigger(Struct, frozen=True):
    """A report that something came into a sensor entity, or left it."""

    sensor: str
    """The sensor entity's ID."""
    visitor: str | None
    """The ID of the entity that came or left, or None for the player."""
    entered: bool


class ActiveMove(Struct, frozen=True, gc=False):
    """A move that a character did in the latest tick."""

    id: str
    phase: Literal["windup", "active", "recovery"]
    time: float
    """How long the move had run at the end of that tick, in seconds."""


class MoveReport(Struct, frozen=True, gc=False):
    """A report that a move started, was asked for and could not start, or ended.

    A refusal is reported once, at the press. If the buffer then saves the press, a start follows.
    """

    character: str | None
    """The placed character's ID, or None for the player."""
    move: str
    outcome: Literal["started", "refused", "ended"]
    reason: str = ""
    """Why, in words such as "0.12 s of cooldown left". It is empty if there is nothing to add."""


class MoveHit(Struct, frozen=True, gc=False):
    """A report that a move's hit volume struck a dynamic body or a character."""

    attacker: str | None
    """The ID of the placed character that did the move, or None for the player."""
    move: str
    target: str | None
    """The ID of the entity that was struck, or None for the player."""
    point: Vec3


class TickResult(Struct, frozen=True):
    """What one tick did, beyond moving things."""

    commands: tuple[Command, ...]
    """The commands that were carried out at its start."""
    cues: tuple[Cue, ...]
    """The impacts, footsteps and other sounds to play, as `Soundscape.play` takes them."""
    triggers: tuple[Trigger, ...]
    events: tuple[str, ...] = ()
    """The names of the events that the player's animator fired."""
    moves: tuple[MoveReport, ...] = ()
    """Which moves started, were refused or ended, for the player and each character that the game drove."""
    hits: tuple[MoveHit, ...] = ()
    """What the moves of any character struck."""


class RulesError(CinderError):
    """A user's rules could not be loaded, or failed in a tick. The message names their file and line.

    A tick in which they fail still runs to its end, without the rest of that hook, and only then raises.
    """

    file: Path | None = None
    line: int | None = None
    line_text: str = ""
    """That line of the code, as it was when it ran."""
    result: TickResult | None = None
    """What the tick did, if it was in a tick that they failed."""
