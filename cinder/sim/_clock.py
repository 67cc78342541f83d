"""The length of a tick, and how many of them a frame should run."""

from cinder._maths import scalar

TICK = 1 / 60

# A longer stall, such as a dragged window or a breakpoint, is skipped rather than caught up on.
_LONGEST_FRAME = 0.35


class TickClock:
    """Turns the lengths of frames into whole numbers of ticks. It reads no clock of its own."""

    def __init__(self) -> None:
        self._owed = 0.0

    def advance(self, seconds: float) -> int:
        """Returns how many ticks to run for a frame this long. For slow motion, pass less than it took."""
        self._owed += min(scalar(seconds, "seconds", 0, float("inf")), _LONGEST_FRAME) / TICK
        ticks = int(self._owed + 1e-9)
        self._owed = max(self._owed - ticks, 0)
        return ticks

    @property
    def alpha(self) -> float:
        """How far the frame lies between the last two ticks, for `build_render_scene`."""
        return self._owed
