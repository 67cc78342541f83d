"""Where every key, button, stick and trigger is, and which pad is in use."""

import math
from collections.abc import Callable
from dataclasses import dataclass

from cinder.input._codes import Device, InputEvent, stick_of

# A deliberate push goes at least this far out, and has travelled at least this far from where it rested.
_PUSHED_FROM = 0.5
_LEAST_TRAVEL = 0.4
_LET_GO_BELOW = 0.25
_REST_JITTER = 0.1


@dataclass
class _Source:
    level: float = 0
    rest: float = 0
    """The nearest to the centre that it has been since its last push."""
    pushed: bool = False
    suppressed_above: float | None = None
    """While this is set the source reads as zero, until its level falls below this one."""

    @property
    def effective(self) -> float:
        return self.level if self.suppressed_above is None else 0

    def move(self, level: float, *, suppress: bool) -> bool:
        """Sets the level, and returns whether that completes a deliberate push."""
        if level * self.rest < 0:
            self.rest = 0
        self.level, self.rest = level, min(self.rest, level, key=abs)
        let_go = max(_LET_GO_BELOW, abs(self.rest) + _REST_JITTER)
        if self.suppressed_above is not None and abs(level) < self.suppressed_above:
            self.suppressed_above = None
        elif self.suppressed_above is None and suppress and abs(level) >= let_go:
            self.suppressed_above = let_go
        far = abs(level) >= _PUSHED_FROM
        is_push = far and abs(level) - abs(self.rest) >= _LEAST_TRAVEL
        self.pushed = is_push or (self.pushed and far)
        if is_push:
            self.rest = level
        return is_push


class Levels:
    """The present level of every key, button and axis, on each pad."""

    def __init__(self) -> None:
        self._sources: dict[tuple[Device, str], dict[int, _Source]] = {}
        self.pad_in_use: int | None = None

    def update(self, event: InputEvent, *, suppress: bool) -> bool:
        """Takes in an event, and returns whether it is a deliberate press or push.

        A repeat, a release, drift and rest are not. What moves while `suppress` is set reads as zero until it
        is let go.
        """
        source = self._sources.setdefault((event.device, event.code), {}).setdefault(event.pad, _Source())
        # Some drivers rest a trigger at -1.
        level = min(max(event.value, -1 if stick_of(event.device, event.code) else 0), 1)
        if event.initial:
            source.rest = level
        is_push = source.move(level, suppress=suppress)
        if is_push and event.device.on_pad:
            self.pad_in_use = event.pad
        return is_push

    def forget(self, unwanted: Callable[[Device, int], bool]) -> None:
        """Lets go of the sources for which `unwanted(device, pad)` is true."""
        for (device, _), by_pad in self._sources.items():
            for pad, source in by_pad.items():
                if unwanted(device, pad):
                    # An axis that is stuck stays at rest there, or its next twitch would look like a push.
                    by_pad[pad] = _Source(rest=source.rest if device is Device.PAD_AXIS else 0)

    def level(self, device: Device, code: str) -> float:
        """How far a key, a button or a trigger is pressed, from 0 to 1."""
        if not (by_pad := self._sources.get((device, code))):
            return 0
        return max((each.effective for pad, each in by_pad.items() if self._counts(pad, each)), default=0)

    def stick(self, side: str) -> tuple[float, float]:
        """A stick's x and y. Both come from one pad, so that another's drift never bends the direction."""
        xs = self._sources.get((Device.PAD_AXIS, side + "X"), {})
        ys = self._sources.get((Device.PAD_AXIS, side + "Y"), {})
        if not (xs or ys):
            return 0, 0
        pairs = ((pad, xs.get(pad, _IDLE), ys.get(pad, _IDLE)) for pad in xs | ys)
        places = ((x.effective, y.effective) for pad, x, y in pairs if self._counts(pad, x, y))
        return max(places, key=lambda place: math.hypot(*place), default=(0, 0))

    def _counts(self, pad: int, *sources: _Source) -> bool:
        return self.pad_in_use in (None, pad) or any(source.pushed for source in sources)


_IDLE = _Source()
