"""How many native objects of each kind have been alive lately."""

from collections import deque

from cinder import ResourceCount

COUNT_SECONDS = 30
COUNT_INTERVAL = 0.1


class ResourceHistory:
    """The latest resource counts, and a sample of each every `COUNT_INTERVAL` seconds."""

    def __init__(self) -> None:
        self.latest: tuple[ResourceCount, ...] = ()
        self.samples: dict[str, deque[int]] = {}
        self._unsampled_seconds = COUNT_INTERVAL

    def add(self, counts: tuple[ResourceCount, ...], dt: float) -> None:
        """Takes the counts of a frame that lasted `dt` seconds."""
        self.latest = counts
        due, self._unsampled_seconds = divmod(
            self._unsampled_seconds + min(dt, COUNT_SECONDS), COUNT_INTERVAL
        )
        for count in counts if due else ():
            series = self.samples.setdefault(count.kind, deque(maxlen=round(COUNT_SECONDS / COUNT_INTERVAL)))
            series.extend([count.live] * int(due))
