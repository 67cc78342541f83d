"""Exit codes and progress messages. Results go to stdout, and everything else to stderr."""

import enum
import sys


class Exit(enum.IntEnum):
    FINE = 0
    CHECK_FAILED = 1
    BAD_INPUT = 2
    LEAKS = 3


def say(message: str) -> None:
    print(f"cinder: {message}", file=sys.stderr, flush=True)
