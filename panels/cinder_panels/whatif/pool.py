"""The processes that replay takes. Threads would do it too, but would hold up the window's interpreter."""

import multiprocessing
import os
import signal
import threading
from concurrent.futures import ProcessPoolExecutor

_MOST_WORKERS = 6


def open_pool() -> ProcessPoolExecutor:
    workers = min(max((os.cpu_count() or 2) - 1, 2), _MOST_WORKERS)
    # A fork would copy the OpenGL context, and locks that the audio and physics threads hold.
    return ProcessPoolExecutor(workers, multiprocessing.get_context("spawn"), _begin_work)


def _begin_work() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C is for the window, which then closes the pool
    if hasattr(os, "nice"):
        os.nice(5)
    threading.Thread(target=_leave_with_parent, daemon=True).start()


def _leave_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(0)
