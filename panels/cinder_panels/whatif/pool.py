"""The processes that replay takes. Threads would do it too, but would hold up the window's interpreter."""

import multiprocessing
import os
import signal
import threading
from concurrent.futures import ProcessPoolExecutor

_MOST_WORKERS = 6


class ReplayPool:
    """The worker processes. They start when first needed, and outlive projects, since starting is slow."""

    def __init__(self) -> None:
        self._executor: ProcessPoolExecutor | None = None

    def executor(self) -> ProcessPoolExecutor:
        """Returns the pool, and starts it if it is not running."""
        if self._executor is None:
            workers = min(max((os.cpu_count() or 2) - 1, 2), _MOST_WORKERS)
            # A fork would copy the OpenGL context, and locks that the audio and physics threads hold.
            self._executor = ProcessPoolExecutor(workers, multiprocessing.get_context("spawn"), _begin_work)
        return self._executor

    def close(self) -> None:
        """Stops the workers. The next `executor` starts new ones."""
        if self._executor:
            self._executor.shutdown(cancel_futures=True)
            self._executor = None


def _begin_work() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C is for the window, which then closes the pool
    if hasattr(os, "nice"):
        os.nice(5)
    threading.Thread(target=_leave_with_parent, daemon=True).start()


def _leave_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(0)
