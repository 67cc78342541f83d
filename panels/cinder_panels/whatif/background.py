"""Work that waits for replays, on a thread of its own, so that the window does not."""

import threading
from collections.abc import Callable
from concurrent.futures import Future
from typing import Generic, TypeVar

T = TypeVar("T")


class Background(Generic[T]):
    """Runs a function at once on a new thread. It is given an event, which is set when it should stop."""

    def __init__(self, work: Callable[[threading.Event], T]) -> None:
        self.stop = threading.Event()
        self.future = Future[T]()
        # An executor's thread would keep the program from ending while a cluster does not answer.
        threading.Thread(target=self._run, args=(work,), name="what if", daemon=True).start()

    def _run(self, work: Callable[[threading.Event], T]) -> None:
        try:
            self.future.set_result(work(self.stop))
        except BaseException as error:  # whoever asks for the result gets it
            self.future.set_exception(error)
