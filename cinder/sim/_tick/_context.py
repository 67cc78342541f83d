"""What the phases of one tick hand on to each other."""

from typing import Any

import numpy as np

from cinder._maths import Vec3
from cinder._native import sim as native
from cinder.anim._internal import FiredColumns
from cinder.audio import Cue
from cinder.physics import CharacterController
from cinder.sim._actions import Actions
from cinder.sim._characters._batch import CharacterBatch
from cinder.sim._commands import Command
from cinder.sim._frames import Frame
from cinder.sim._results import MoveHit, MoveReport, RulesError, TickResult, Trigger


class Tick:
    """One tick in progress. Nothing in it outlasts the tick: what must is a state part of the world."""

    previous_frame: Frame | None
    """Where everything was once the commands had been applied, if frames are being kept."""
    batch: CharacterBatch
    """The characters, from `steer_characters` on."""
    commands: tuple[Command, ...] = ()
    error: RulesError | None = None
    """The first way in which the rules failed."""
    move_step: native.MoveStep | None = None
    """What the moves did as they steered, if any character has moves."""
    moves: tuple[MoveReport, ...] = ()
    has_impacts = has_visits = False
    """Whether the step had any new contact, and anything for a sensor. Most ticks have neither."""
    landing_speed = 0.0
    """How fast the player was falling, if it landed in the step."""
    fired: FiredColumns | None = None
    """Every character's animation events, if there were any."""
    events: tuple[str, ...] = ()
    """The events that the player's animator fired."""
    were_down = np.zeros(0, np.int32)
    """The rows of the characters that a ragdoll or a get-up was in charge of as they moved."""

    def __init__(self, actions: Actions) -> None:
        self.actions = actions
        self.steering: list[tuple[CharacterController, Vec3, dict[str, Any]]] | None = []
        """The calls of `move` that the rules have made. It is None once the characters have been steered."""
        self.hits: list[MoveHit] = []
        self.cues: list[Cue] = []
        self.triggers: list[Trigger] = []

    def result(self) -> TickResult:
        return TickResult(
            self.commands, tuple(self.cues), tuple(self.triggers), self.events, self.moves, tuple(self.hits)
        )
