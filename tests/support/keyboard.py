"""Holds keys, a frame at a time, in a program that runs its own main loop."""

import ctypes

from cinder.input import Device, code_number
from cinder.platform._sdl import sdl3


def push(kind, **key):
    event = sdl3.SDL_Event()
    event.type = kind
    for name, value in key.items():
        setattr(event.key, name, value)
    assert sdl3.SDL_PushEvent(ctypes.byref(event))


def playing(frames):
    """Stands in for `Window.present`. After the last frame's keys, it asks the window to close."""
    frames, held = iter(frames), set()

    def present(_):
        if (wanted := next(frames, None)) is None:
            return push(sdl3.SDL_EVENT_QUIT)
        for code in sorted(held ^ set(wanted.split())):
            held.symmetric_difference_update({code})
            kind = sdl3.SDL_EVENT_KEY_DOWN if code in held else sdl3.SDL_EVENT_KEY_UP
            push(kind, scancode=code_number(Device.KEY, code), down=code in held)

    return present
