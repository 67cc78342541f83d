"""Where the time of each frame goes."""

import contextlib
import time
from collections import defaultdict, deque
from collections.abc import Iterator

FRAMES_KEPT = 120


class FrameTimes:
    """Times the parts of each frame, and keeps the last two seconds of frames."""

    def __init__(self) -> None:
        self.frames: deque[dict[str, float]] = deque(maxlen=FRAMES_KEPT)
        """Each frame's seconds, by part. A part's time leaves out that of the parts inside it."""
        self._present: dict[str, float] = defaultdict(float)
        self._counted = 0.0

    @contextlib.contextmanager
    def part(self, name: str) -> Iterator[None]:
        """Counts the time inside a `with` block towards a part."""
        began, counted = time.perf_counter(), self._counted
        try:
            yield
        finally:
            self.add(name, time.perf_counter() - began - (self._counted - counted))

    def add(self, name: str, seconds: float) -> None:
        """Counts seconds that were measured elsewhere towards a part."""
        self._present[name] += seconds
        self._counted += seconds

    def end_frame(self) -> None:
        """Stores this frame's times, and starts the next."""
        self.frames.append(self._present)
        self._present, self._counted = defaultdict(float), 0.0
