"""What the fit's panels share with one another and with the viewport. None of it is saved."""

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
    """Of the step that can be undone."""
    corrections: Mapping[str, Value] = field(default_factory=dict)
    clips: tuple[Path, ...] = ()
    """Files or folders to add."""
    change: Callable[[Player], Player] = lambda player: player
    refit: bool = True


@dataclass(frozen=True)
class BonePick:
    """The next bone that is clicked on the model is for this."""

    name: str
    title: str
    chosen: Callable[[Bone], None]


@dataclass
class Fitting:
    requests: deque[FitRequest] = field(default_factory=deque)
    busy: bool = False
    problem: str = ""
    """Why the last request was refused."""
    picking: BonePick | None = None
    shows_skeleton: bool = False
    """Over the player, in the viewport."""
    wanted_page: str | None = None
    """Of the Fit panel. "Doubts" is whichever has some."""

    def correct(self, guess: str, value: Value) -> None:
        self.requests.append(FitRequest(f"Correct {printable(guess)}", {guess: value}))
