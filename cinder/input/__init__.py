"""Actions and axes over keys, mouse and gamepad, and rebinding by listening. It needs no window."""

from cinder.input._codes import Device, InputEvent, code_name, code_number
from cinder.input._controls import Binding, Control
from cinder.input._labels import PadFamily, binding_label
from cinder.input._listen import Listener
from cinder.input._map import Conflict, InputMap
from cinder.input._state import InputState
from cinder.input._tick import TickInput

__all__ = [
    "Binding",
    "Conflict",
    "Control",
    "Device",
    "InputEvent",
    "InputMap",
    "InputState",
    "Listener",
    "PadFamily",
    "TickInput",
    "binding_label",
    "code_name",
    "code_number",
]
