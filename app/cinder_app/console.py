"""Exit codes and progress messages. Results go to stdout, and everything else to stderr."""

import contextlib
import enum
import logging
import sys
from collections.abc import Iterator


class Exit(enum.IntEnum):
    FINE = 0
    CHECK_FAILED = 1
    BAD_INPUT = 2
    LEAKS = 3


def say(message: str) -> None:
    print(f"cinder: {message}", file=sys.stderr, flush=True)


@contextlib.contextmanager
def saying_the_log() -> Iterator[None]:
    """Says on stderr what the library logs, each message once, since a file may be read several times."""
    log, handler = logging.getLogger("cinder"), _Sayer()
    level = log.level
    log.setLevel(logging.INFO)
    log.addHandler(handler)
    try:
        yield
    finally:
        log.removeHandler(handler)
        log.setLevel(level)


class _Sayer(logging.Handler):
    def __init__(self) -> None:
        super().__init__()
        self._said: set[str] = set()

    def emit(self, record: logging.LogRecord) -> None:
        if (message := record.getMessage()) not in self._said:
            self._said.add(message)
            say("warning: " * (record.levelno >= logging.WARNING) + message)
