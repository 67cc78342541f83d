"""Choosing SDL's video driver, and a window's scale and size on a display."""

import ctypes
import os
import sys

from cinder.platform._sdl import sdl3

OFFSCREEN = b"offscreen"
# SDL's offscreen driver draws through EGL, which these lack. There a window is made, and never shown.
_HIDDEN_WINDOW_DRIVERS = {"win32": b"windows", "darwin": b"cocoa"}
_SHARE_OF_SCREEN = 0.94


def choose_driver(offscreen: bool) -> bool:
    """Call it before SDL starts. Returns whether to be offscreen, which SDL's own variable may ask for."""
    offscreen = offscreen or sdl3.SDL_GetHint(sdl3.SDL_HINT_VIDEO_DRIVER) == OFFSCREEN
    if offscreen:
        driver = _HIDDEN_WINDOW_DRIVERS.get(sys.platform, OFFSCREEN)
        sdl3.SDL_SetHintWithPriority(sdl3.SDL_HINT_VIDEO_DRIVER, driver, sdl3.SDL_HINT_OVERRIDE)
        sdl3.SDL_SetHint(sdl3.SDL_HINT_JOYSTICK_ALLOW_BACKGROUND_EVENTS, b"1")  # it may never have focus
        sdl3.SDL_SetHint(sdl3.SDL_HINT_MAC_BACKGROUND_APP, b"1")  # so that it takes no focus either
    elif has_only_x11():
        sdl3.SDL_SetHint(sdl3.SDL_HINT_VIDEO_DRIVER, b"x11")  # or Wayland's library complains on stderr
    return offscreen


def has_only_x11() -> bool:
    # On macOS, XQuartz sets DISPLAY too.
    return sys.platform == "linux" and "DISPLAY" in os.environ and "XDG_RUNTIME_DIR" not in os.environ


def scale_for(width: int, height: int) -> float:
    """The scale for a screen of that many pixels, if nothing says what the user wants."""
    return 2.0 if min(width, height) >= 1800 and max(width, height) >= 3200 else 1.0


def scale_on(display: int, stated: float) -> float:
    """The scale that the system states. X11 states 1 unless it is told otherwise, even for a 4K screen."""
    if stated not in (0, 1) or sdl3.SDL_GetCurrentVideoDriver() != b"x11":
        return stated or 1.0
    bounds = sdl3.SDL_Rect()
    sdl3.SDL_GetDisplayBounds(display, ctypes.byref(bounds))
    return scale_for(bounds.w, bounds.h)


def fitted_to_screen(width: int, height: int) -> tuple[int, int]:
    """A size in logical units as SDL wants it for the main display, and no larger than fits there."""
    display, usable = sdl3.SDL_GetPrimaryDisplay(), sdl3.SDL_Rect()
    scale = scale_on(display, sdl3.SDL_GetDisplayContentScale(display))
    width, height = round(width * scale), round(height * scale)
    if sdl3.SDL_GetDisplayUsableBounds(display, ctypes.byref(usable)) and (
        width > usable.w or height > usable.h
    ):
        width = min(width, round(usable.w * _SHARE_OF_SCREEN))
        height = min(height, round(usable.h * _SHARE_OF_SCREEN))
    return width, height
