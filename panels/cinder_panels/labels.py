"""What controls and bindings are called on screen."""

import re

from cinder.input import Binding, Control, Device
from cinder_panels.editor import Editor

_DIRECTIONS = {
    "move_y": ("Forward", "Back"),
    "move_x": ("Right", "Left"),
    "look_x": ("Look right", "Look left"),
    "look_y": ("Look down", "Look up"),
}
_STICK_WAYS = {"X": ("right", "left"), "Y": ("down", "up")}
_ARROWS = {"Up": "\uf062", "Down": "\uf063", "Left": "\uf060", "Right": "\uf061"}


def control_label(control: Control, sign: float) -> str:
    plain = control.name.replace("_", " ").capitalize()
    if control.kind == "action":
        return plain
    return _DIRECTIONS.get(control.name, (f"{plain} +", f"{plain} -"))[sign < 0]


def binding_label(editor: Editor, binding: Binding, sign: float = 1) -> str:
    """`sign` says which end of an axis is meant, for a stick that drives both."""
    words = re.sub(r"(?<=[a-z])(?=[A-Z0-9])", " ", binding.code)
    match binding.device:
        case Device.KEY if binding.code in _ARROWS:
            return _ARROWS[binding.code]
        case Device.KEY:
            return (
                None if binding.code.startswith("Keypad") else editor.key_character(binding.code)
            ) or words
        case Device.PAD_AXIS if binding.code[-1] in _STICK_WAYS:
            return f"{binding.code[0]} stick {_STICK_WAYS[binding.code[-1]][binding.scale * sign < 0]}"
        case Device.MOUSE_BUTTON:
            return f"Mouse {words.lower()}"
        case Device.MOUSE_MOTION:
            return "Mouse"
        case Device.MOUSE_WHEEL:
            return "Wheel"
        case _:
            return words.replace("Stick", "stick press").capitalize()


def drives(control: Control, binding: Binding, sign: float) -> bool:
    """Whether a binding can push the control that way."""
    two_way = binding.device.relative or (binding.device is Device.PAD_AXIS and "Trigger" not in binding.code)
    return control.kind == "action" or two_way or binding.scale * sign > 0
