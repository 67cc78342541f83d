"""Work that would freeze the window, done on another thread, one piece after another."""

from collections import deque
from collections.abc import Callable
from concurrent.futures import CancelledError, Future, ThreadPoolExecutor
from dataclasses import dataclass

from cinder import CinderError
from cinder_panels.state.editor import Editor

Progress = Callable[[float, str], None]
Finish = Callable[[Editor], None]
Work = Callable[[Progress], Finish]
"""Runs on the other thread, and returns what is left to do on the window's."""


@dataclass
class Job:
    title: str
    work: Work
    share: float = 0
    step: str = ""
    cancelled: bool = False

    def progress(self, share: float, step: str) -> None:
        if self.cancelled:
            raise CancelledError
        self.share, self.step = share, step


class Jobs:
    def __init__(self) -> None:
        self.queue: deque[Job] = deque()
        """The first is running."""
        self.problems: list[str] = []
        """Of the jobs since the queue was last empty."""
        self._worker = ThreadPoolExecutor(1, "importer")
        self._running: Future[Finish] | None = None

    def add(self, title: str, work: Work) -> None:
        if not self.queue:
            self.problems = []
        self.queue.append(Job(title, work))

    def cancel(self) -> None:
        for job in self.queue:
            job.cancelled = True

    def update(self, editor: Editor) -> None:
        """A job starts only once the one before has been finished, so that it can build on it."""
        if self._running and self._running.done():
            job, done, self._running = self.queue.popleft(), self._running, None
            try:
                if not job.cancelled:
                    done.result()(editor)
            except CinderError as error:
                self.problems.append(str(error))
                editor.tell(str(error), is_error=True)
        if self.queue and not self._running:
            self._running = self._worker.submit(self.queue[0].work, self.queue[0].progress)

    def close(self) -> None:
        self.cancel()
        self._worker.shutdown()
