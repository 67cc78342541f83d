"""Messages for the user: the one in the status bar, the log of all of them, and the present problems."""

import time
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass

from cinder_panels.state.menu_command import MenuCommand
from cinder_panels.text.keys import local

_MOST_ENTRIES = 1000
_NOTICE_SECONDS = 8.0


@dataclass
class LogEntry:
    """One line of the log, with the number of times in a row that it was said."""

    when: str
    text: str
    is_error: bool
    times: int = 1


@dataclass
class Problem:
    """Something that is wrong at present, with a command that leads to its cure if there is one."""

    text: str
    cure: MenuCommand | None = None


class Log:
    """What the Log panel lists: every message so far, and the present problems. It outlives projects."""

    def __init__(self) -> None:
        self.entries: deque[LogEntry] = deque(maxlen=_MOST_ENTRIES)
        self.problems: list[Problem] = []

    def add(self, text: str, *, is_error: bool = False) -> None:
        """Appends a line, or counts it if it repeats the last one."""
        times = self.entries.pop().times if self.entries and self.entries[-1].text == text else 0
        self.entries.append(LogEntry(time.strftime("%H:%M:%S"), text, is_error, times + 1))


@dataclass
class Notice:
    """A message that the status bar shows for a few seconds."""

    text: str
    is_error: bool
    seconds_left: float = _NOTICE_SECONDS


class Notices:
    """Shows messages in the status bar, and copies them to the log."""

    def __init__(self, log: Log, chime: Callable[[], None]) -> None:
        self.log = log
        self.current: Notice | None = None
        self._chime = chime

    def tell(self, text: str, *, is_error: bool = False) -> None:
        """Shows a message, with a chime unless it is already on show."""
        text = local(text)
        is_new = not self.current or self.current.text != text
        self.current = Notice(text, is_error)
        self.log.add(text, is_error=is_error)
        if is_new:
            self._chime()

    def update(self, dt: float) -> None:
        """Takes the message down once its time is up."""
        if self.current:
            self.current.seconds_left -= dt
            if self.current.seconds_left <= 0:
                self.current = None
