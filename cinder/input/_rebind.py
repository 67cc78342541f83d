"""Putting a new binding in a map, and settling its conflicts."""

from collections.abc import Sequence

from msgspec import Struct
from msgspec.structs import replace

from cinder.input._codes import Device, stick_of
from cinder.input._controls import Binding, Control, sign
from cinder.input._map import Conflict, InputMap

_STICK_DEAD_ZONE = 0.2
_TRIGGER_DEAD_ZONE = 0.05
_PER_PIXEL = 0.005


class Placement(Struct, frozen=True):
    """Where a new binding goes, and what it replaces. Slots are numbered as in the map before the change."""

    control: str
    binding: Binding
    slot: int
    replaced: Sequence[int]
    displaced: Binding | None
    conflicts: tuple[Conflict, ...]


def retargeted(old: Binding | None, device: Device, code: str, scale_sign: int) -> Binding:
    """A binding for that source, with as much of the old one's tuning as still means the same there."""
    is_stick = stick_of(device, code) is not None
    dead_zone = _STICK_DEAD_ZONE if is_stick else _TRIGGER_DEAD_ZONE if device is Device.PAD_AXIS else 0.0
    size, radial = _PER_PIXEL if device is Device.MOUSE_MOTION else 1.0, is_stick
    if old and (old.device == device or not (Device(old.device).relative or Device(device).relative)):
        size = abs(old.scale) or size
    if old and old.device == device and (old.stick is not None) == is_stick:
        dead_zone, radial = old.dead_zone, old.radial
    return Binding(device, code, size * scale_sign, dead_zone, radial)


def place(input_map: InputMap, control: Control, binding: Binding, slots: Sequence[int]) -> Placement:
    """Works out the effect of putting a binding in place of those in `slots`, without changing the map."""
    old = control.bindings
    # One of its own that already does the same would only be a double of the new one.
    doubles = [slot for slot, each in enumerate(old) if _same_push(control, each, binding)]
    replaced = [*slots, *doubles]
    trial = input_map.with_bindings(control.name, [*old, binding])
    conflicts = tuple(
        each
        for each in trial.conflicts(control.name, len(old))
        if each.control != control.name or each.slot not in replaced
    )
    # A swap never hands a key to a pad's slot, or the reverse, nor hands over the contested source itself.
    on_pad = Device(binding.device).on_pad
    given_up = (old[slot] for slot in slots if slot not in doubles)
    displaced = next((each for each in given_up if Device(each.device).on_pad == on_pad), None)
    slot = replaced[0] if replaced else len(old)
    return Placement(control.name, binding, slot, replaced, displaced, conflicts)


def settle(input_map: InputMap, placement: Placement, choice: str, direction: int) -> InputMap:
    """The map with the placement made, and its conflicts kept, replaced or swapped as `choice` says."""
    slots: dict[str, dict[int, Binding | None]] = {
        control.name: dict(enumerate(control.bindings)) for control in input_map.controls
    }
    slots[placement.control] |= dict.fromkeys(placement.replaced) | {placement.slot: placement.binding}
    for conflict in placement.conflicts if choice != "keep" else ():
        rival, handed = input_map[conflict.control], None
        if choice == "swap" and placement.displaced:
            handed = _swapped(rival, conflict, placement.displaced, direction)
            others = (each for slot, each in slots[rival.name].items() if each and slot != conflict.slot)
            if any(_same_push(rival, each, handed) for each in others):
                handed = None
        slots[rival.name][conflict.slot] = handed
    return InputMap(
        tuple(
            replace(control, bindings=tuple(each for each in slots[control.name].values() if each))
            for control in input_map.controls
        )
    )


def _swapped(rival: Control, conflict: Conflict, displaced: Binding, direction: int) -> Binding:
    """The binding with which the displaced key or push drives the conflicting control instead."""
    theirs = rival.bindings[conflict.slot]
    if rival.kind == "axis" and theirs.two_way and displaced.two_way and theirs.device == displaced.device:
        scale_sign = sign(theirs.scale)  # whole axes change places, and each stays inverted or not
    else:
        scale_sign = conflict.direction * (sign(displaced.scale) * direction if displaced.two_way else 1)
    return retargeted(theirs, Device(displaced.device), displaced.code, scale_sign)


def _same_push(control: Control, one: Binding, other: Binding) -> bool:
    if (one.device, one.code) != (other.device, other.code):
        return False
    return sign(one.scale) == sign(other.scale) or (control.kind == "action" and not one.two_way)
