"""What the Fit, Bone map and Clip tools panels share with each other and the viewport. It is not saved."""

from collections import deque
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path

from cinder import printable
from cinder.project import Player

Value = float | str | None
Bone = str | int


@dataclass(frozen=True)
class FitRequest:
    """A change to the player that reads its files, and so is made away from the window's thread."""

    label: str = ""
    """The label of the edit, as Undo shows it."""
    corrections: Mapping[str, Value] = field(default_factory=dict)
    clips: tuple[Path, ...] = ()
    """Files or folders to add."""
    change: Callable[[Player], Player] = lambda player: player
    refit: bool = True
    then: Callable[[], None] | None = None
    """What to do once the change is made, instead of showing the Fit panel."""


@dataclass(frozen=True)
class BonePick:
    """A wait for the user to click a bone in the viewport, and what to do with that bone."""

    name: str
    title: str
    chosen: Callable[[Bone], None]


@dataclass
class Fitting:
    """The requests to fit the player that are waiting, and what the fit's panels are showing."""

    requests: deque[FitRequest] = field(default_factory=deque)
    busy: bool = False
    problem: str = ""
    """Why the last request was refused."""
    picking: BonePick | None = None
    shows_skeleton: bool = False
    """Whether the viewport draws the player's skeleton."""
    shows_springs: bool = False
    """Whether it draws the player's spring chains and their colliders."""
    wanted_page: str | None = None
    """The page that the Fit panel is to turn to. "Doubts" means one that has doubtful guesses."""

    def correct(self, guess: str, value: Value) -> None:
        """Asks for a guess to be replaced by a value, or with None to be guessed again."""
        self.requests.append(FitRequest(f"Correct {printable(guess)}", {guess: value}))
