"""Stops a call into the user's rules that does not end, so that the window and its unsaved edits live on."""

import ctypes
import threading
import time
from collections.abc import Callable
from typing import Any

MOST_SECONDS = 10.0
_LOOK_EVERY = 0.25
_BUSY_SHARE = 0.25  # of a processor. Below it the call is taken to be waiting, as at a breakpoint.


class Overrun(BaseException):
    """Raised inside the call. It is no `Exception`, or a loop that catches those would go on."""

    def __str__(self) -> str:
        return f"it was still running after {MOST_SECONDS:g} s, and was stopped. Does a loop here never end?"


class _Watchdog:
    """Its thread lives only while rules are being called."""

    def __init__(self) -> None:
        self._seconds: dict[int, list[float]] = {}
        """For each thread that is in a call: how long that has been busy."""
        self._lock = threading.Lock()
        self._thread: threading.Thread | None = None
        self._was_used = False

    def call(self, function: Callable[..., Any], arguments: tuple[object, ...]) -> Any:
        caller = threading.get_ident()
        with self._lock:
            self._seconds[caller], self._was_used = [0.0], True
            if not (self._thread and self._thread.is_alive()):  # none survives a fork
                self._thread = threading.Thread(target=self._watch, name="cinder rules", daemon=True)
                self._thread.start()
        try:
            return function(*arguments)
        finally:
            self._seconds.pop(caller, None)

    def _watch(self) -> None:
        while True:
            calls, spent = self._seconds.copy(), time.process_time()
            time.sleep(_LOOK_EVERY)
            is_busy = time.process_time() - spent > _BUSY_SHARE * _LOOK_EVERY
            for caller, seconds in calls.items():
                seconds[0] += _LOOK_EVERY * is_busy
                if seconds[0] >= MOST_SECONDS and self._seconds.get(caller) is seconds:
                    seconds[0] = 0
                    raise_in = ctypes.pythonapi.PyThreadState_SetAsyncExc
                    raise_in(ctypes.c_ulong(caller), ctypes.py_object(Overrun))
            with self._lock:
                if not (self._was_used or self._seconds):
                    self._thread = None
                    return
                self._was_used = False


watched_call = _Watchdog().call
