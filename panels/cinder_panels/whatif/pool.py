"""The processes that replay takes. Threads would do it too, but would hold up the window's interpreter."""

import gc
import multiprocessing
import os
import signal
import threading
from concurrent.futures import Executor, ProcessPoolExecutor
from typing import Literal

Use = Literal["any", "drag", "batch"]

_MOST_WORKERS = 6


class ReplayPool:
    """The worker processes. They start when first needed, and outlive projects, since starting is slow."""

    def __init__(self) -> None:
        self.cluster: Executor | None = None
        """Where sweeps and solves run, if not on this machine."""
        self._executors: dict[bool, ProcessPoolExecutor] = {}

    def executor(self, use: Use = "any") -> Executor:
        """Returns the executor for that use, and starts it if it is not running.

        A "drag" has a process to itself, which stays warm and never waits behind a "batch" of replays.
        """
        if use == "batch" and self.cluster:
            return self.cluster
        if (is_urgent := use == "drag") not in self._executors:
            workers = 1 if is_urgent else min(max((os.cpu_count() or 2) - 1, 2), _MOST_WORKERS)
            # A fork would copy the OpenGL context, and locks that the audio and physics threads hold.
            context = multiprocessing.get_context("spawn")
            self._executors[is_urgent] = ProcessPoolExecutor(workers, context, _begin_work, (is_urgent,))
        return self._executors[is_urgent]

    def close(self) -> None:
        """Stops the workers. The next `executor` starts new ones."""
        while self._executors:
            self._executors.popitem()[1].shutdown(cancel_futures=True)


def _begin_work(is_urgent: bool) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C is for the window, which then closes the pool
    if hasattr(os, "nice") and not is_urgent:
        os.nice(5)
    threading.Thread(target=_leave_with_parent, daemon=True).start()
    gc.freeze()  # or each full collection goes through all the modules, and stalls a drag


def _leave_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(0)
