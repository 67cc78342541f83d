"""What a binding is called on screen: what is printed on the player's own keyboard or pad."""

import enum
import re
from collections.abc import Callable

from cinder._errors import BadValueError, quoted, suggest
from cinder.input._codes import Device
from cinder.input._controls import Binding


class PadFamily(enum.StrEnum):
    """A make of gamepad, which decides the names that its buttons are shown under."""

    XBOX = "xbox"
    PLAYSTATION = "playstation"
    SWITCH = "switch"
    GAMECUBE = "gamecube"


# A column for each family, in the order above.
_PRINTED = {
    "South": ("A", "Cross", "B", "A"),
    "East": ("B", "Circle", "A", "X"),
    "West": ("X", "Square", "Y", "B"),
    "North": ("Y", "Triangle", "X", "Y"),
    "Back": ("View", "Share", "Minus", "Back"),
    "Guide": ("Guide", "PS", "Home", "Guide"),
    "Start": ("Menu", "Options", "Plus", "Start"),
    "LeftStick": ("LS press", "L3", "LS press", "LS press"),
    "RightStick": ("RS press", "R3", "RS press", "RS press"),
    "LeftShoulder": ("LB", "L1", "L", "ZL"),
    "RightShoulder": ("RB", "R1", "R", "Z"),
    "LeftTrigger": ("LT", "L2", "ZL", "L"),
    "RightTrigger": ("RT", "R2", "ZR", "R"),
    "Misc1": ("Share", "Mute", "Capture", "Misc 1"),
}
_ARROWS = ("Up", "Down", "Left", "Right")
_WAYS = {"X": ("right", "left"), "Y": ("down", "up")}
_WHEEL_WAYS = {"X": ("right", "left"), "Y": ("up", "down")}


def binding_label(
    binding: Binding,
    direction: int = 1,
    *,
    family: PadFamily = PadFamily.XBOX,
    key_character: Callable[[str], str | None] | None = None,
) -> str:
    """The name to show the player for a binding, such as "Z", "Cross" or "L stick up".

    `direction` says which end of an axis is meant, for a stick or a mouse that drives both. `key_character`
    gives what the layout prints on a key, as `Window.key_character` does; without it the layout is US.
    """
    if family not in list(PadFamily):
        raise BadValueError(f"there is no family of pads {quoted(family)}. {suggest(family, PadFamily)}")
    code, backward = binding.code, binding.scale * direction < 0
    words = re.sub(r"(?<=[a-z])(?=[A-Z0-9])", " ", code)
    if binding.device == Device.KEY:
        # The keypad prints the same characters as other keys do.
        printed = key_character(code) if key_character and not code.startswith("Keypad") else None
        return printed or (f"{code} arrow" if code in _ARROWS else words)
    if binding.device == Device.MOUSE_BUTTON:
        return f"{code} click" if code in ("Left", "Middle", "Right") else f"Mouse {words.lower()}"
    if binding.device == Device.MOUSE_MOTION:
        return f"Mouse {_WAYS[code][backward]}"
    if binding.device == Device.MOUSE_WHEEL:
        return f"Wheel {_WHEEL_WAYS[code][backward]}"
    if binding.stick:
        return f"{binding.stick[0]} stick {_WAYS[code[-1]][backward]}"
    if code in _PRINTED:
        return _PRINTED[code][list(PadFamily).index(family)]
    return words.capitalize().replace("Dpad", "D-pad")
