"""What controls and bindings are called on screen."""

import functools
from collections.abc import Iterable

from cinder.input import Binding, Conflict, Control, Device, InputMap, PadFamily
from cinder.input import binding_label as printed_label
from cinder_panels.state.player_input import PlayerInput

_DIRECTIONS = {
    "move_y": ("Forward", "Back"),
    "move_x": ("Right", "Left"),
    "look_x": ("Look right", "Look left"),
    "look_y": ("Look down", "Look up"),
    "zoom": ("Zoom in", "Zoom out"),
}


def directions(control: Control) -> tuple[int, ...]:
    """Returns the directions that a control has: 1 for an action, and 1 and -1 for an axis."""
    return (1,) if control.kind == "action" else (1, -1)


def control_label(control: Control, direction: float) -> str:
    """Returns the name to show for one direction of a control, such as "Forward"."""
    plain = control.name.replace("_", " ").capitalize()
    if control.kind == "action":
        return plain
    return _DIRECTIONS.get(control.name, (f"{plain} +", f"{plain} -"))[direction < 0]


def conflicts_label(input_map: InputMap, conflicts: Iterable[Conflict]) -> str:
    """Returns the names of the controls in some conflicts, as one list."""
    return ", ".join(
        dict.fromkeys(control_label(input_map[each.control], each.direction) for each in conflicts)
    )


def binding_label(inputs: PlayerInput, binding: Binding, direction: int = 1) -> str:
    """Returns a binding's name as it is printed on the keyboard, or on the gamepad in use."""
    family = pad.family if inputs.pads and (pad := inputs.pad) else PadFamily.XBOX
    character = inputs.key_character(binding.code) if binding.device is Device.KEY else None
    return _label(binding, direction, family, character)


@functools.lru_cache(256)
def _label(binding: Binding, direction: int, family: PadFamily, character: str | None) -> str:
    return printed_label(binding, direction, family=family, key_character=lambda _: character)
