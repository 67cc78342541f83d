"""Keeps a sandbox that has nothing new to show from drawing, and the collector from causing hitches."""

import gc

from imgui_bundle import imgui

from cinder.input import InputEvent
from cinder.platform import Event

_AWAKE_SECONDS = 1.0  # long enough for a tooltip to appear
_SECONDS_BETWEEN_IDLE_FRAMES = 8.0
_STICK_NOISE = 0.2
_SECONDS_BETWEEN_FREEZES = 1.0


class IdleThrottle:
    """Decides which frames need drawing: none but a rare one, while nothing moves and nothing is touched."""

    def __init__(self) -> None:
        self._quiet = self._undrawn = 0.0
        self._shown: object = None

    @property
    def idle(self) -> bool:
        """Whether nothing has moved or been touched for a second."""
        return self._quiet > _AWAKE_SECONDS

    def note_event(self, event: Event) -> None:
        """Wakes up for any event but the jitter of a gamepad's stick."""
        if not (
            isinstance(event, InputEvent) and event.device.on_pad and 0 < abs(event.value) < _STICK_NOISE
        ):
            self._quiet = 0

    def should_draw(self, dt: float, shown: object, *, is_moving: bool) -> bool:
        """Returns whether to draw this frame. `shown` is any value that changes when the picture would."""
        busy = is_moving or imgui.is_any_mouse_down() or shown != self._shown
        self._shown, self._quiet = shown, 0 if busy else self._quiet + dt
        self._undrawn += dt
        if self.idle and self._undrawn < _SECONDS_BETWEEN_IDLE_FRAMES:
            return False
        self._undrawn = 0
        return True


class GarbageCollector:
    """Runs Python's garbage collector without hitches.

    A full collection takes longer than a frame, so objects that have lived for a second are frozen out of it
    until a pause or a new project hides the delay.
    """

    def __init__(self) -> None:
        self._since_freeze = 0.0
        self._was_unseen = False
        gc.freeze()

    def update(self, dt: float, *, unseen: bool) -> None:
        """Collects the young objects once a second, and all of them when a hitch would first go `unseen`."""
        self._since_freeze += dt
        if unseen and not self._was_unseen:
            gc.unfreeze()
        elif self._since_freeze < _SECONDS_BETWEEN_FREEZES:
            self._was_unseen = unseen
            return
        gc.collect()
        gc.freeze()
        self._since_freeze, self._was_unseen = 0.0, unseen

    def close(self) -> None:
        """Gives every object back to Python's own collector."""
        gc.unfreeze()
