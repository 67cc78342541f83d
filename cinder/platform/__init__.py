"""The window, its OpenGL context and its events, on SDL3."""

from cinder.platform._events import Event, FileDropped, PadAdded, PadRemoved, PointerMoved, Signal, TextTyped
from cinder.platform._pads import Pad
from cinder.platform._window import NoDisplayError, Window

__all__ = [
    "Event",
    "FileDropped",
    "NoDisplayError",
    "Pad",
    "PadAdded",
    "PadRemoved",
    "PointerMoved",
    "Signal",
    "TextTyped",
    "Window",
]
