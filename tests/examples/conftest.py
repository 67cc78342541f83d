import ctypes

import pytest

from cinder.input import Device, code_number
from cinder.platform import Window
from cinder.platform._sdl import sdl3


def push(kind, **key):
    event = sdl3.SDL_Event()
    event.type = kind
    for name, value in key.items():
        setattr(event.key, name, value)
    assert sdl3.SDL_PushEvent(ctypes.byref(event))


@pytest.fixture
def at_the_keyboard(monkeypatch):
    """Takes the keys to hold in each frame of any window. After the last, it asks the window to close."""

    def install(frames):
        frames, held = iter(frames), set()

        def present(_):
            if (wanted := next(frames, None)) is None:
                return push(sdl3.SDL_EVENT_QUIT)
            for code in held ^ set(wanted.split()):
                held.symmetric_difference_update({code})
                kind = sdl3.SDL_EVENT_KEY_DOWN if code in held else sdl3.SDL_EVENT_KEY_UP
                push(kind, scancode=code_number(Device.KEY, code), down=code in held)

        monkeypatch.setenv("SDL_VIDEO_DRIVER", "offscreen")
        monkeypatch.setattr(Window, "present", present)

    return install
