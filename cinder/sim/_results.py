"""What a tick tells the game."""

from msgspec import Struct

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
