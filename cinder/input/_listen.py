"""Rebinding: wait for the player to press something, and bind that."""

import math
from collections.abc import Collection
from typing import Literal

from cinder._errors import BadValueError, quoted, suggest
from cinder._maths import scalar, whole
from cinder.input._codes import Device, InputEvent, device_named, stick_of
from cinder.input._controls import Binding, Control, sign
from cinder.input._map import Conflict, InputMap
from cinder.input._rebind import Placement, place, retargeted, settle

# A hand on the mouse moves it without meaning to, so motion is heard only when it is asked for.
_USUAL_DEVICES = frozenset(Device) - {Device.MOUSE_MOTION}
# In notches and pixels, all in one direction. What has been gathered fades, so slow creep never gets there.
_DELIBERATE = {Device.MOUSE_WHEEL: 0.75, Device.MOUSE_MOTION: 80}
_FADE_SECONDS = 0.4
_CHOICES = ("keep", "replace", "swap")


class Listener:
    """Waits for one press or push, to rebind a control to it.

    Hand it to `InputState.listen`, and `apply` it once it is `done`. The timeout is in seconds.

    It replaces an action's bindings on `devices`, or adds a binding to an axis. With `slot` it replaces just
    that binding, or adds one if `slot` is past the last. `direction` is the end of the axis that is asked
    for: by default that of the key it replaces, or else 1. Whatever is in `exclude` is passed over. One of
    `cancel_on`, or the timeout, ends it with nothing bound.
    """

    def __init__(
        self,
        control: str,
        *,
        slot: int | None = None,
        direction: int | None = None,
        devices: Collection[Device] = _USUAL_DEVICES,
        exclude: Collection[Binding] = (),
        cancel_on: Collection[Binding] = (Binding(Device.KEY, "Escape"),),
        timeout: float = 5,
    ) -> None:
        if direction not in (None, 1, -1):
            raise BadValueError(f"direction must be 1 or -1, not {direction!r}")
        self.control = control
        self.slot = None if slot is None else whole(slot, "slot", 0, 1_000_000)
        self.devices = frozenset(map(device_named, [devices] if isinstance(devices, str) else devices))
        self.remaining = scalar(timeout, "timeout", 0, math.inf)
        """Seconds left, for showing a countdown."""
        self.binding: Binding | None = None
        """The binding for what the player pressed, or None if nothing has been."""
        self._direction = direction
        self._excluded = {(each.device, each.code) for each in exclude}
        self._cancelling = {(each.device, each.code) for each in cancel_on}
        self._replaced: Binding | None = None
        self._heard: InputEvent | None = None
        self._gathered: dict[tuple[Device, str], float] = {}

    @property
    def done(self) -> bool:
        """Whether the wait is over, because something was pressed, time ran out or it was cancelled."""
        return self.binding is not None or self.remaining <= 0

    def cancel(self) -> None:
        """Ends the wait with nothing bound."""
        self.remaining = 0
        self.binding = None

    def conflicts(self, input_map: InputMap) -> tuple[Conflict, ...]:
        """The other bindings in a map that also respond to what was pressed, and that `apply` must settle."""
        return self._placement(input_map).conflicts if self.binding else ()

    def displaced(self, input_map: InputMap) -> Binding | None:
        """The binding that the new one replaces, if any. A swap gives its key or button to the conflicts."""
        return self._placement(input_map).displaced if self.binding else None

    def apply(self, input_map: InputMap, conflict: Literal["keep", "replace", "swap"] = "keep") -> InputMap:
        """A copy of the map with the new binding in it, or the map as it was if nothing was pressed.

        The bindings in `conflicts` are kept, removed, or given the `displaced` key or button instead.
        """
        if conflict not in _CHOICES:
            raise BadValueError(
                f"{quoted(conflict)} is not a way to settle a conflict. {suggest(conflict, _CHOICES)}"
            )
        if self.binding is None:
            return input_map
        return settle(input_map, self._placement(input_map), conflict, self._direction or 1)

    def _placement(self, input_map: InputMap) -> Placement:
        assert self.binding
        control = input_map[self.control]
        return place(input_map, control, self.binding, self._slots_to_replace(control))

    def _slots_to_replace(self, control: Control) -> list[int]:
        if self.slot is not None:
            return [self.slot] if self.slot < len(control.bindings) else []
        if control.kind == "axis":
            return []
        return [slot for slot, each in enumerate(control.bindings) if each.device in self.devices]

    def _begin(self, control: Control) -> None:
        if self.slot is not None and self.slot < len(control.bindings):
            self._replaced = control.bindings[self.slot]
        if control.kind == "action":
            self._direction = 1
        elif self._direction is None and self._replaced and not self._replaced.two_way:
            self._direction = sign(self._replaced.scale)

    def _wait(self, dt: float) -> None:
        self.remaining = max(self.remaining - dt, 0)
        kept = math.exp(-dt / _FADE_SECONDS)
        self._gathered = {source: amount * kept for source, amount in self._gathered.items()}

    def _hear_movement(self, event: InputEvent) -> None:
        source = (event.device, event.code)
        amount = self._gathered[source] = self._gathered.get(source, 0) + event.value
        if abs(amount) >= _DELIBERATE[event.device]:
            self._hear_press(InputEvent(event.device, event.code, amount))

    def _prefers(self, event: InputEvent) -> bool:
        """Whether this is the other axis of the stick just bound, pushed further.

        A quick, slanted push reports X first, so the first axis may not be the one that was meant.
        """
        heard, side = self._heard, stick_of(event.device, event.code)
        if not (self.binding and heard and side):
            return False
        same_stick = (self.binding.stick, heard.pad) == (side, event.pad)
        return same_stick and event.code != heard.code and abs(event.value) > abs(heard.value)

    def _hear_press(self, event: InputEvent) -> None:
        source = (event.device, event.code)
        if source in self._cancelling:
            self.cancel()
        elif event.device in self.devices and source not in self._excluded:
            self._heard = event
            self.binding = retargeted(self._replaced, *source, sign(event.value) * (self._direction or 1))
