"""What a tick tells the game."""

from pathlib import Path

from msgspec import Struct

from cinder._errors import CinderError
from cinder.audio import Cue
from cinder.sim._commands import Command


class Trigger(Struct, frozen=True):
    """A report that something came into a sensor entity, or left it."""

    sensor: str
    """The sensor entity's ID."""
    visitor: str | None
    """The ID of the entity that came or left, or None for the player."""
    entered: bool


class TickResult(Struct, frozen=True):
    """What one tick did, beyond moving things."""

    commands: tuple[Command, ...]
    """The commands that were carried out at its start."""
    cues: tuple[Cue, ...]
    """The impacts and footsteps to play, as `Soundscape.play` takes them."""
    triggers: tuple[Trigger, ...]
    events: tuple[str, ...] = ()
    """The names of the events that the player's animator fired."""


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
