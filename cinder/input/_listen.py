"""Rebinding: wait for the player to press something, and bind that."""

import math
from collections.abc import Collection, Mapping

from cinder._maths import scalar, whole
from cinder.input._codes import Device, InputEvent
from cinder.input._map import Binding, InputMap

# Well past any drift, and measured from where the axis lay when listening began.
_DELIBERATE_PULL = 0.5
_STICK_DEAD_ZONE = 0.15
_BUTTONS_AND_STICKS = (Device.KEY, Device.MOUSE_BUTTON, Device.PAD_BUTTON, Device.PAD_AXIS)


class Listener:
    """Waits for one press or pull. Hand it to `InputState.listen`, and `apply` it once it is done.

    It replaces all of an action's bindings, or adds one to an axis, where a key gives `scale`. With `slot` it
    replaces just that binding, or adds one if `slot` is past the last. Escape or the timeout ends it unbound.
    """

    def __init__(
        self,
        control: str,
        *,
        slot: int | None = None,
        scale: float = 1,
        devices: Collection[Device] = _BUTTONS_AND_STICKS,
        timeout: float = 5,
    ) -> None:
        self.control = control
        self.slot = None if slot is None else whole(slot, "slot", 0, 10_000)
        self.scale = scalar(scale, "scale", -1000, 1000)
        self.devices = frozenset(devices)
        self.remaining = scalar(timeout, "timeout", 0, math.inf)
        self.binding: Binding | None = None

    @property
    def done(self) -> bool:
        return self.binding is not None or self.remaining <= 0

    def cancel(self) -> None:
        self.remaining = 0

    def apply(self, input_map: InputMap) -> InputMap:
        """The map with what was heard, or as it was if nothing was."""
        control = input_map[self.control]
        if self.binding is None:
            return input_map
        bindings = list(control.bindings)
        if self.slot is not None:
            bindings[self.slot : self.slot + 1] = [self.binding]
        else:
            bindings = [self.binding] if control.kind == "action" else [*bindings, self.binding]
        return input_map.with_bindings(self.control, bindings)

    def _hear(self, event: InputEvent, at_start: Mapping[tuple[Device, str], float]) -> None:
        if (event.device, event.code, event.value) == (Device.KEY, "Escape", 1):
            self.cancel()
        elif event.device not in self.devices or abs(event.value) < _DELIBERATE_PULL:
            return
        elif event.device is not Device.PAD_AXIS:
            self.binding = Binding(event.device, event.code, math.copysign(1, event.value) * self.scale)
        elif abs(event.value - at_start.get((event.device, event.code), 0)) >= _DELIBERATE_PULL:
            scale = math.copysign(1, event.value) * self.scale
            self.binding = Binding(event.device, event.code, scale, _STICK_DEAD_ZONE)
