"""Times in words."""

from cinder.sim import TICK


def frames(seconds: float) -> str:
    """Returns a time as a count of the game's frames, such as "12 frames"."""
    count = round(seconds / TICK)
    return f"{count} frame{'s' * (abs(count) != 1)}"


def seconds_and_frames(seconds: float) -> str:
    """Returns a time both ways, such as "0.20 s, 12 frames"."""
    return f"{seconds:.2f} s, {frames(seconds)}"
