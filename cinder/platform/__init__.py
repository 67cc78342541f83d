"""The window, its OpenGL context and its events, on SDL3."""

from cinder.platform._events import Event, FileDropped, PointerMoved, Signal, TextTyped
from cinder.platform._window import NoDisplayError, Window

__all__ = ["Event", "FileDropped", "NoDisplayError", "PointerMoved", "Signal", "TextTyped", "Window"]
