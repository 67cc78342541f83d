"""What the phases of one tick hand on to each other."""

from cinder.audio import Cue
from cinder.physics import CharacterState, StepEvents
from cinder.sim._actions import Actions
from cinder.sim._commands import Command
from cinder.sim._frames import Frame
from cinder.sim._results import TickResult, Trigger


class Tick:
    """One tick in progress. Nothing in it outlasts the tick: what must is a state part of the world."""

    previous_frame: Frame
    """Where everything was once the commands had been applied."""
    contacts: StepEvents
    """What touched what. Like `player`, it is there from `step_physics` on."""
    player: CharacterState

    def __init__(self, actions: Actions) -> None:
        self.actions = actions
        self.commands: tuple[Command, ...] = ()
        self.events: tuple[str, ...] = ()
        """The events that the player's animator fired."""
        self.was_limp = False
        """Whether the ragdoll was in charge of the player as it moved."""
        self.cues: list[Cue] = []
        self.triggers: list[Trigger] = []

    def result(self) -> TickResult:
        return TickResult(self.commands, tuple(self.cues), tuple(self.triggers), self.events)
