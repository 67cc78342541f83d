"""The window, its OpenGL context and its events, on SDL3."""

from cinder.platform._events import Event, PointerMoved, Signal, TextTyped
from cinder.platform._window import NoDisplayError, Window

__all__ = ["Event", "NoDisplayError", "PointerMoved", "Signal", "TextTyped", "Window"]
