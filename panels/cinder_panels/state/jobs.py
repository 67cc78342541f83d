"""Work that would freeze the window, done on another thread, one job after another."""

from collections import deque
from collections.abc import Callable
from concurrent.futures import CancelledError, Future, ThreadPoolExecutor
from dataclasses import dataclass

from cinder import CinderError
from cinder_panels.state.notices import Notices
from cinder_panels.state.window import WindowRequests

Progress = Callable[[float, str], None]
"""Reports the share of a job that is done, and the step that it is on. It raises if the job is cancelled."""
Finish = Callable[[], None]
"""The end of a job, which runs on the window's thread."""
Work = Callable[[Progress], Finish]
"""The slow part of a job, which runs on the other thread."""


@dataclass
class Job:
    """One piece of work, with its progress."""

    title: str
    work: Work
    share: float = 0
    step: str = ""
    cancelled: bool = False

    def progress(self, share: float, step: str) -> None:
        """Notes how far the work has come, or stops it if it was cancelled."""
        if self.cancelled:
            raise CancelledError
        self.share, self.step = share, step


class Jobs:
    """A queue of jobs with one thread to run them. Their errors are shown in the status bar."""

    def __init__(self, notices: Notices, window: WindowRequests) -> None:
        self.queue: deque[Job] = deque()
        """The running job, and then those that wait."""
        self.problems: list[str] = []
        """The errors of the jobs that have run since the queue was last empty."""
        self._notices, self._window = notices, window
        self._worker = ThreadPoolExecutor(1, "importer")
        self._running: Future[Finish] | None = None

    def add(self, title: str, work: Work) -> None:
        """Puts a job at the end of the queue."""
        if not self.queue:
            self.problems = []
        self.queue.append(Job(title, work))

    def cancel(self) -> None:
        """Cancels every job in the queue."""
        for job in self.queue:
            job.cancelled = True

    def update(self) -> None:
        """Finishes the running job if it is done, and only then starts the next, which may build on it."""
        if self._running and self._running.done():
            job, done, self._running = self.queue.popleft(), self._running, None
            try:
                if not job.cancelled:
                    done.result()()
            except CinderError as error:
                self.problems.append(str(error))
                self._notices.tell(str(error), is_error=True)
        if self.queue and not self._running:
            self._running = self._worker.submit(self.queue[0].work, self.queue[0].progress)
        self._window.animating |= bool(self.queue)

    def close(self) -> None:
        """Cancels the jobs, and waits for the running one to stop."""
        self.cancel()
        self._worker.shutdown()
