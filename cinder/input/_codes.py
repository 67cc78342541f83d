"""Devices, and the names of their keys, buttons and axes."""

import enum
import string

from msgspec import Struct

from cinder._errors import BadValueError, quoted, suggest


class Device(enum.StrEnum):
    KEY = "key"
    MOUSE_BUTTON = "mouse_button"
    MOUSE_MOTION = "mouse_motion"
    MOUSE_WHEEL = "mouse_wheel"
    PAD_BUTTON = "pad_button"
    PAD_AXIS = "pad_axis"

    @property
    def relative(self) -> bool:
        """Whether its events are amounts moved, rather than positions."""
        return self in (Device.MOUSE_MOTION, Device.MOUSE_WHEEL)

    @property
    def on_pad(self) -> bool:
        return self in (Device.PAD_BUTTON, Device.PAD_AXIS)


class InputEvent(Struct, frozen=True):
    """A button going down (1) or up (0), an axis at a position from -1 to 1, or a mouse movement."""

    device: Device
    code: str
    value: float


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
    | _numbered(224, "LeftCtrl LeftShift LeftAlt LeftMeta RightCtrl RightShift RightAlt RightMeta")
)
# The numbers are SDL's. A code with no name of its own is written as, say, Code135.
_NAMES = {
    Device.KEY: _KEYS,
    Device.MOUSE_BUTTON: _numbered(1, "Left Middle Right Back Forward"),
    Device.MOUSE_MOTION: _numbered(0, "X Y"),
    Device.MOUSE_WHEEL: _numbered(0, "X Y"),
    Device.PAD_BUTTON: _numbered(0, "South East West North Back Guide Start LeftStick RightStick")
    | _numbered(9, "LeftShoulder RightShoulder DpadUp DpadDown DpadLeft DpadRight"),
    Device.PAD_AXIS: _numbered(0, "LeftX LeftY RightX RightY LeftTrigger RightTrigger"),
}
_NUMBERS = {device: {name.lower(): n for n, name in names.items()} for device, names in _NAMES.items()}
_MOST_CODES = 512


def code_name(device: Device, number: int) -> str:
    """The name under which SDL's number for a key, button or axis is bound and saved."""
    return _NAMES[device].get(number, f"Code{number}")


def code_number(device: Device, name: str) -> int:
    """The reverse of `code_name`, in any letter case."""
    folded = name.lower()
    if folded in _NUMBERS[device]:
        return _NUMBERS[device][folded]
    digits = folded.removeprefix("code")
    if digits != folded and digits.isdecimal() and len(digits) < 4 and int(digits) < _MOST_CODES:
        return int(digits)
    raise BadValueError(f"there is no {device} {quoted(name)}. {suggest(name, _NAMES[device].values())}")
