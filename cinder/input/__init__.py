"""Actions and axes over keys, mouse and gamepad, and rebinding by listening. It needs no window."""

from cinder.input._codes import Device, InputEvent, code_name, code_number
from cinder.input._listen import Listener
from cinder.input._map import Binding, Control, InputMap
from cinder.input._state import InputState

__all__ = [
    "Binding",
    "Control",
    "Device",
    "InputEvent",
    "InputMap",
    "InputState",
    "Listener",
    "code_name",
    "code_number",
]
