"""SDL's events, turned into plain values."""

import enum
import os
from pathlib import Path
from typing import Any, TypeAlias

from msgspec import Struct

from cinder.input import Device, InputEvent, code_name
from cinder.platform._sdl import sdl3


class Signal(enum.Enum):
    """A window event that carries no data: a request to quit, a change of focus, and the like."""

    QUIT = enum.auto()
    FOCUS_LOST = enum.auto()
    FOCUS_GAINED = enum.auto()
    EXPOSED = enum.auto()
    """The window has been uncovered, and needs drawing even if nothing has changed."""
    POINTER_LEFT = enum.auto()
    """The mouse pointer has left the window. A `PointerMoved` tells of its return."""


class PointerMoved(Struct, frozen=True):
    """The mouse pointer moved. `x` and `y` are in pixels from the window's top left."""

    x: float
    y: float


class TextTyped(Struct, frozen=True):
    """Text was typed. These events arrive only while `Window.accept_text` is on."""

    text: str


class FileDropped(Struct, frozen=True):
    """A file was dropped on the window, at `x` and `y` in pixels from its top left."""

    path: Path
    x: float = 0.0
    y: float = 0.0


class PadAdded(Struct, frozen=True):
    """A gamepad was plugged in, or was there at the start. `Window.pads` describes it."""

    pad: int


class PadRemoved(Struct, frozen=True):
    """A gamepad was unplugged. Pass `pad` to `InputState.unplug`, to release what it held."""

    pad: int


Event: TypeAlias = InputEvent | PointerMoved | TextTyped | FileDropped | PadAdded | PadRemoved | Signal

_SIGNALS = {
    sdl3.SDL_EVENT_QUIT: Signal.QUIT,
    sdl3.SDL_EVENT_WINDOW_CLOSE_REQUESTED: Signal.QUIT,
    sdl3.SDL_EVENT_WINDOW_FOCUS_LOST: Signal.FOCUS_LOST,
    sdl3.SDL_EVENT_WINDOW_FOCUS_GAINED: Signal.FOCUS_GAINED,
    sdl3.SDL_EVENT_WINDOW_EXPOSED: Signal.EXPOSED,
    sdl3.SDL_EVENT_WINDOW_MOUSE_LEAVE: Signal.POINTER_LEFT,
}


def translate(event: Any, pixel_density: float) -> list[Event]:
    match event.type:
        case sdl3.SDL_EVENT_KEY_DOWN | sdl3.SDL_EVENT_KEY_UP if event.key.scancode and not event.key.repeat:
            return [_input(Device.KEY, event.key.scancode, event.type == sdl3.SDL_EVENT_KEY_DOWN)]
        case sdl3.SDL_EVENT_TEXT_INPUT:
            return [TextTyped(event.text.text.decode(errors="replace"))]
        case sdl3.SDL_EVENT_DROP_FILE:
            drop = event.drop
            return [FileDropped(Path(os.fsdecode(drop.data)), drop.x * pixel_density, drop.y * pixel_density)]
        case sdl3.SDL_EVENT_MOUSE_MOTION:
            motion = event.motion
            moved = _amounts(Device.MOUSE_MOTION, motion.xrel, motion.yrel)
            return [PointerMoved(motion.x * pixel_density, motion.y * pixel_density), *moved]
        case sdl3.SDL_EVENT_MOUSE_BUTTON_DOWN | sdl3.SDL_EVENT_MOUSE_BUTTON_UP:
            down = event.type == sdl3.SDL_EVENT_MOUSE_BUTTON_DOWN
            return [_input(Device.MOUSE_BUTTON, event.button.button, down)]
        case sdl3.SDL_EVENT_MOUSE_WHEEL:
            return _amounts(Device.MOUSE_WHEEL, event.wheel.x, event.wheel.y)
        case sdl3.SDL_EVENT_GAMEPAD_BUTTON_DOWN | sdl3.SDL_EVENT_GAMEPAD_BUTTON_UP:
            down = event.type == sdl3.SDL_EVENT_GAMEPAD_BUTTON_DOWN
            return [_input(Device.PAD_BUTTON, event.gbutton.button, down, event.gbutton.which)]
        case sdl3.SDL_EVENT_GAMEPAD_AXIS_MOTION:
            axis = event.gaxis
            return [_input(Device.PAD_AXIS, axis.axis, axis_position(axis.value), axis.which)]
        case sdl3.SDL_EVENT_GAMEPAD_ADDED:
            return [PadAdded(event.gdevice.which)]
        case sdl3.SDL_EVENT_GAMEPAD_REMOVED:
            return [PadRemoved(event.gdevice.which)]
        case kind:
            return [_SIGNALS[kind]] if kind in _SIGNALS else []


def axis_position(raw: int) -> float:
    return max(raw / 32767, -1)


def _input(device: Device, number: int, value: float, pad: int = 0) -> InputEvent:
    return InputEvent(device, code_name(device, number), float(value), pad)


def _amounts(device: Device, x: float, y: float) -> list[Event]:
    return [_input(device, axis, amount) for axis, amount in enumerate((x, y)) if amount]
