"""How many native objects of each kind have been alive lately."""

from collections import deque
from collections.abc import Callable

from cinder import ResourceCount

COUNT_SECONDS = 30
COUNT_INTERVAL = 0.1


class ResourceHistory:
    """The resource counts, sampled every `COUNT_INTERVAL` seconds."""

    def __init__(self) -> None:
        self.latest: tuple[ResourceCount, ...] = ()
        self.samples: dict[str, deque[int]] = {}
        self._unsampled_seconds = COUNT_INTERVAL

    def update(self, count: Callable[[], tuple[ResourceCount, ...]], dt: float) -> None:
        """Counts again if a sample is due after a frame that lasted `dt` seconds."""
        due, self._unsampled_seconds = divmod(
            self._unsampled_seconds + min(dt, COUNT_SECONDS), COUNT_INTERVAL
        )
        if not due:
            return
        self.latest = count()
        for each in self.latest:
            series = self.samples.setdefault(each.kind, deque(maxlen=round(COUNT_SECONDS / COUNT_INTERVAL)))
            series.extend([each.live] * int(due))
