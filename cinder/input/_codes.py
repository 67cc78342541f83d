"""Devices, and the names of their keys, buttons and axes."""

import enum
import re
import string

from msgspec import Struct

from cinder._errors import BadValueError, quoted, suggest


class Device(enum.StrEnum):
    """A kind of input source: a key, or a button or an axis of the mouse or of a gamepad."""

    KEY = "key"
    MOUSE_BUTTON = "mouse_button"
    MOUSE_MOTION = "mouse_motion"
    MOUSE_WHEEL = "mouse_wheel"
    PAD_BUTTON = "pad_button"
    PAD_AXIS = "pad_axis"

    @property
    def relative(self) -> bool:
        """Whether this device's events are amounts moved, rather than positions."""
        return self in (Device.MOUSE_MOTION, Device.MOUSE_WHEEL)

    @property
    def on_pad(self) -> bool:
        """Whether this device is part of a gamepad."""
        return self in (Device.PAD_BUTTON, Device.PAD_AXIS)


class InputEvent(Struct, frozen=True):
    """A button going down (1) or up (0), an axis at a position from -1 to 1, or a mouse movement."""

    device: Device
    code: str
    value: float
    pad: int = 0
    """The number of the gamepad that it came from."""
    initial: bool = False
    """Whether it only says where an axis lay when its pad was opened, and not that somebody moved it."""


def _numbered(first: int, names: str) -> dict[int, str]:
    return dict(enumerate(names.split(), first))


# A key is a place on the keyboard, whatever the layout prints there: a USB scancode, named as on a US layout.
_KEYS = (
    _numbered(4, " ".join(string.ascii_uppercase + "1234567890"))
    | _numbered(40, "Enter Escape Backspace Tab Space Minus Equals LeftBracket RightBracket Backslash")
    | _numbered(50, "NonUsHash Semicolon Apostrophe Grave Comma Period Slash CapsLock")
    | {57 + n: f"F{n}" for n in range(1, 13)}
    | _numbered(70, "PrintScreen ScrollLock Pause Insert Home PageUp Delete End PageDown Right Left Down Up")
    | _numbered(83, "NumLock KeypadDivide KeypadMultiply KeypadMinus KeypadPlus KeypadEnter")
    | {89 + n: f"Keypad{digit}" for n, digit in enumerate("1234567890")}
    | _numbered(99, "KeypadPeriod NonUsBackslash Menu")
    | {91 + n: f"F{n}" for n in range(13, 25)}
    | _numbered(127, "Mute VolumeUp VolumeDown")
    | {134 + n: f"International{n}" for n in range(1, 10)}
    | {143 + n: f"Lang{n}" for n in range(1, 10)}
    | _numbered(224, "LeftCtrl LeftShift LeftAlt LeftMeta RightCtrl RightShift RightAlt RightMeta")
)
# The numbers are SDL's. A code with no name of its own is written as, say, Code258.
_NAMES = {
    Device.KEY: _KEYS,
    Device.MOUSE_BUTTON: _numbered(1, "Left Middle Right Back Forward"),
    Device.MOUSE_MOTION: _numbered(0, "X Y"),
    Device.MOUSE_WHEEL: _numbered(0, "X Y"),
    Device.PAD_BUTTON: _numbered(0, "South East West North Back Guide Start LeftStick RightStick")
    | _numbered(9, "LeftShoulder RightShoulder DpadUp DpadDown DpadLeft DpadRight")
    | _numbered(15, "Misc1 RightPaddle1 LeftPaddle1 RightPaddle2 LeftPaddle2 Touchpad")
    | {19 + n: f"Misc{n}" for n in range(2, 7)},
    Device.PAD_AXIS: _numbered(0, "LeftX LeftY RightX RightY LeftTrigger RightTrigger"),
}
_NUMBERS = {device: {name.lower(): n for n, name in names.items()} for device, names in _NAMES.items()}
_MOST_CODES = {Device.KEY: 512, Device.MOUSE_BUTTON: 256, Device.PAD_BUTTON: 256}
# What people write instead, where the nearest spelling would be a poor guess.
_MEANT = {
    Device.KEY: {"return": "Enter", "esc": "Escape", "win": "LeftMeta", "cmd": "LeftMeta"}
    | {name.lower(): f"Left{name}" for name in ("Shift", "Ctrl", "Alt")}
    | {"control": "LeftCtrl", "-": "Minus", ",": "Comma", ".": "Period", "/": "Slash", ";": "Semicolon"}
    | {"[": "LeftBracket", "]": "RightBracket", "`": "Grave", "'": "Apostrophe", "\\": "Backslash"},
    Device.PAD_BUTTON: {"a": "South", "b": "East", "x": "West", "y": "North", "select": "Back"}
    | {"cross": "South", "circle": "East", "square": "West", "triangle": "North"}
    | {"lb": "LeftShoulder", "l1": "LeftShoulder", "rb": "RightShoulder", "r1": "RightShoulder"},
    Device.PAD_AXIS: {"lt": "LeftTrigger", "l2": "LeftTrigger", "rt": "RightTrigger", "r2": "RightTrigger"},
}
_DEVICES_MEANT = {"keyboard": Device.KEY, "gamepad": Device.PAD_BUTTON, "pad": Device.PAD_BUTTON}
_STICKS = {"LeftX": "Left", "LeftY": "Left", "RightX": "Right", "RightY": "Right"}


def device_named(name: str) -> Device:
    try:
        return Device(name)
    except ValueError:
        hint = suggest(_DEVICES_MEANT.get(str(name), name), Device)
        raise BadValueError(f"there is no device {quoted(name)}. {hint}") from None


def code_name(device: Device, number: int) -> str:
    """The name under which SDL's number for a key, button or axis is bound and saved."""
    return _NAMES[device_named(device)].get(number, f"Code{number}")


def code_number(device: Device, name: str) -> int:
    """SDL's number for the key, button or axis with this name, which may be in any letter case."""
    folded = str(name).lower()
    if folded in _NUMBERS[device_named(device)]:
        return _NUMBERS[device][folded]
    if re.fullmatch(r"code[0-9]{1,3}", folded) and int(folded[4:]) < _MOST_CODES.get(device, 0):
        return int(folded[4:])
    raise BadValueError(f"there is no {device} {quoted(name)}. {_hint(device, folded)}")


def canonical_code(device: Device, name: str) -> str:
    return code_name(device, code_number(device, name))


def is_code(device: Device, name: str) -> bool:
    return name.lower() in _NUMBERS[device]


def stick_of(device: Device, code: str) -> str | None:
    """The stick that an axis belongs to, "Left" or "Right", or None for any other source."""
    return _STICKS.get(code) if device == Device.PAD_AXIS else None


def _hint(device: Device, folded: str) -> str:
    if meant := _MEANT.get(device, {}).get(folded):
        return f"Did you mean {quoted(meant)}?"
    for other in Device:
        if other.on_pad and Device(device).on_pad and is_code(other, folded):
            return f'Did you mean "{other} {canonical_code(other, folded)}"?'
    return suggest(folded, _NAMES[device].values())
