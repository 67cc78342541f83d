"""What the editor has told the user, and what is wrong at present."""

import time
from collections import deque
from dataclasses import dataclass

from cinder_panels.state.menu_command import Command

_MOST_ENTRIES = 1000


@dataclass
class Entry:
    when: str
    text: str
    is_error: bool
    times: int = 1


@dataclass
class Problem:
    text: str
    cure: Command | None = None


class Journal:
    """It outlives projects."""

    def __init__(self) -> None:
        self.entries: deque[Entry] = deque(maxlen=_MOST_ENTRIES)
        self.problems: list[Problem] = []

    def note(self, text: str, *, is_error: bool = False) -> None:
        times = self.entries.pop().times if self.entries and self.entries[-1].text == text else 0
        self.entries.append(Entry(time.strftime("%H:%M:%S"), text, is_error, times + 1))
