"""An SDL3 window with an OpenGL 3.3 context."""

import ctypes
import locale
import sys
import time
from collections.abc import Iterator, Mapping
from types import MappingProxyType
from typing import Any

from cinder._errors import BadValueError, HandleError, PlatformError, printable, quoted
from cinder._maths import scalar, vec3, whole
from cinder._owner import Closing
from cinder.input import Device, InputEvent, InputState, code_number
from cinder.platform import _display
from cinder.platform._events import Event, PadRemoved, Signal, translate
from cinder.platform._pads import Pad, Pads
from cinder.platform._sdl import sdl3

_OPENGL_CURES = {
    "win32": "Install the driver from the maker of your graphics card. In a virtual machine, put Mesa's "
    "opengl32.dll, which draws without a GPU, beside python.exe.",
    "darwin": "Every Mac has it, but only for a user who is logged in at its screen.",
    "linux": "Install your graphics driver, or Mesa, which also draws without a GPU: "
    "`sudo apt install libgl1 libegl1 libglx-mesa0 libgl1-mesa-dri` on Debian or Ubuntu, "
    "`sudo dnf install mesa-libGL mesa-libEGL mesa-dri-drivers` on Fedora.",
}
_CURSORS = {
    "arrow": sdl3.SDL_SYSTEM_CURSOR_DEFAULT,
    "text": sdl3.SDL_SYSTEM_CURSOR_TEXT,
    "hand": sdl3.SDL_SYSTEM_CURSOR_POINTER,
    "move": sdl3.SDL_SYSTEM_CURSOR_MOVE,
    "resize_ew": sdl3.SDL_SYSTEM_CURSOR_EW_RESIZE,
    "resize_ns": sdl3.SDL_SYSTEM_CURSOR_NS_RESIZE,
    "resize_nesw": sdl3.SDL_SYSTEM_CURSOR_NESW_RESIZE,
    "resize_nwse": sdl3.SDL_SYSTEM_CURSOR_NWSE_RESIZE,
    "not_allowed": sdl3.SDL_SYSTEM_CURSOR_NOT_ALLOWED,
}
_SUBSYSTEMS = sdl3.SDL_INIT_VIDEO | sdl3.SDL_INIT_GAMEPAD
_OFFSCREEN_FRAME = 1 / 60
# Shortest frame times, which keep the loop from spinning where presenting does not wait for vsync.
_SHORTEST_FRAME, _MINIMIZED_FRAME = 1 / 250, 1 / 15


class NoDisplayError(PlatformError):
    """No display was found to show a window on. An offscreen window may still work."""


def _last_error() -> str:
    return printable(sdl3.SDL_GetError().decode(errors="replace"))


class Window(Closing):
    """A window with an OpenGL 3.3 context. Only one may be open at a time.

    `size` is in logical units: a high-density display gives the window more pixels, and a small display
    shrinks it. An offscreen window is never seen, and gets only the events that are pushed to SDL.
    On Linux it needs no display.
    """

    def __init__(self, title: str, size: tuple[int, int] = (1600, 900), *, offscreen: bool = False) -> None:
        width, height = (whole(side, "a window's size", 64, 16_384) for side in size)
        self._window: Any = None
        self._context: Any = None
        self._pads = Pads()
        self._cursors: dict[str, Any] = {}
        self._cursor = "arrow"
        self._text_area: tuple[int, ...] = ()
        self._started = False
        try:
            self._start(offscreen)
            self._open(title, width, height)
        except PlatformError:
            self.close()
            raise

    def _start(self, offscreen: bool) -> None:
        offscreen = _display.choose_driver(offscreen)
        sdl3.SDL_SetHint(sdl3.SDL_HINT_MOUSE_FOCUS_CLICKTHROUGH, b"1")
        sdl3.SDL_SetHint(sdl3.SDL_HINT_VIDEO_ALLOW_SCREENSAVER, b"1")
        self._started = True
        if not sdl3.SDL_Init(_SUBSYSTEMS):
            raise NoDisplayError(f"no display was found ({_last_error()}).")
        self.offscreen: bool = offscreen or sdl3.SDL_GetCurrentVideoDriver() == _display.OFFSCREEN

    def _open(self, title: str, width: int, height: int) -> None:
        sdl3.SDL_GL_SetAttribute(sdl3.SDL_GL_CONTEXT_MAJOR_VERSION, 3)
        sdl3.SDL_GL_SetAttribute(sdl3.SDL_GL_CONTEXT_MINOR_VERSION, 3)
        sdl3.SDL_GL_SetAttribute(sdl3.SDL_GL_CONTEXT_PROFILE_MASK, sdl3.SDL_GL_CONTEXT_PROFILE_CORE)
        sdl3.SDL_GL_SetAttribute(sdl3.SDL_GL_CONTEXT_FLAGS, sdl3.SDL_GL_CONTEXT_FORWARD_COMPATIBLE_FLAG)
        sdl3.SDL_GL_SetAttribute(sdl3.SDL_GL_DEPTH_SIZE, 0)
        flags = sdl3.SDL_WINDOW_OPENGL
        if self.offscreen:  # with a frame, Windows would keep it within the screen's size
            flags |= sdl3.SDL_WINDOW_HIDDEN | sdl3.SDL_WINDOW_BORDERLESS
        else:
            width, height = _display.fitted_to_screen(width, height)
            flags |= sdl3.SDL_WINDOW_RESIZABLE | sdl3.SDL_WINDOW_HIGH_PIXEL_DENSITY
        self._window = sdl3.SDL_CreateWindow(b"", width, height, flags)
        if self._window:
            self._context = sdl3.SDL_GL_CreateContext(self._window)
        # Windows' own driver gives an OpenGL 1.1 context, whatever was asked for.
        if not self._context or not self.gl_function("glVertexAttribDivisor"):
            cause = "the driver's is too old" if self._context else _last_error()
            cure = _OPENGL_CURES.get(sys.platform, _OPENGL_CURES["linux"])
            raise PlatformError(f"OpenGL could not be started ({cause}). Cinder needs OpenGL 3.3. {cure}")
        self.set_title(title)
        sdl3.SDL_GL_SetSwapInterval(0 if self.offscreen else 1)

    @property
    def size(self) -> tuple[int, int]:
        """The window's width and height in pixels."""
        width, height = ctypes.c_int(), ctypes.c_int()
        sdl3.SDL_GetWindowSizeInPixels(self._handle, ctypes.byref(width), ctypes.byref(height))
        return width.value, height.value

    @property
    def scale(self) -> float:
        """How many pixels to draw for one logical unit of interface, which the display decides.

        Offscreen it depends on the window's size alone, so that every machine draws the same picture.
        """
        if self.offscreen:
            return _display.scale_for(*self.size)
        display = sdl3.SDL_GetDisplayForWindow(self._handle)
        return _display.scale_on(display, float(sdl3.SDL_GetWindowDisplayScale(self._handle)))

    @property
    def driver(self) -> str:
        """The name of SDL's video driver, such as "windows", "cocoa", "wayland", "x11" or "offscreen"."""
        return str((self._handle and sdl3.SDL_GetCurrentVideoDriver()).decode())

    @property
    def minimized(self) -> bool:
        """Whether the window is minimized."""
        return bool(sdl3.SDL_GetWindowFlags(self._handle) & sdl3.SDL_WINDOW_MINIMIZED)

    @property
    def pads(self) -> Mapping[int, Pad]:
        """The connected gamepads, by the number that their events carry. `poll` updates it."""
        return MappingProxyType(self._pads.described)

    def set_title(self, title: str) -> None:
        """Sets the text of the window's title bar."""
        # Under a UTF-8 locale X11 gets the title in an encoding that tools such as xdotool cannot read.
        current = locale.setlocale(locale.LC_CTYPE)
        plain = title.isascii() and self.driver == "x11"
        locale.setlocale(locale.LC_CTYPE, "C" if plain else current)
        try:
            sdl3.SDL_SetWindowTitle(self._handle, printable(title).encode())
        finally:
            locale.setlocale(locale.LC_CTYPE, current)

    def gl_function(self, name: str) -> int:
        """The address of an OpenGL function, or 0 if there is none. Pass this method to `Renderer`."""
        return ctypes.cast(sdl3.SDL_GL_GetProcAddress(name.encode()), ctypes.c_void_p).value or 0

    def poll(self) -> list[Event]:
        """Returns the events that have arrived since the last call, without waiting."""
        density = sdl3.SDL_GetWindowPixelDensity(self._handle) or 1
        events: list[Event] = []
        event = sdl3.SDL_Event()
        while sdl3.SDL_PollEvent(ctypes.byref(event)):
            for translated in translate(event, density):
                events += self._pads.follow(translated)
        return events

    def frames(self, controls: InputState) -> Iterator[float]:
        """Runs a game's main loop as an iterator, which ends when the window is asked to close.

        Each iteration passes the new input events to `controls`, yields the last frame's length in seconds,
        and then presents. Offscreen, every frame counts as 1/60 s.
        """
        dt, began = _OFFSCREEN_FRAME, time.perf_counter()
        while True:
            controls.begin_frame(dt)
            for event in self.poll():
                match event:
                    case InputEvent():
                        controls.handle(event)
                    case PadRemoved(pad):
                        controls.unplug(pad)
                    case Signal.FOCUS_LOST:
                        controls.release_all()
                    case Signal.QUIT:
                        return
            yield dt
            self.present()
            if not self.offscreen:
                shortest = _MINIMIZED_FRAME if self.minimized else _SHORTEST_FRAME
                time.sleep(max(began + shortest - time.perf_counter(), 0))
                now = time.perf_counter()
                dt, began = now - began, now

    def wait(self, seconds: float) -> None:
        """Sleeps for `seconds`, or until there is an event to `poll`."""
        sdl3.SDL_WaitEventTimeout(None, round(scalar(seconds, "seconds", 0, 3600) * 1000))

    def present(self) -> None:
        """Shows what has been drawn, by swapping buffers. On a display it normally waits for vsync."""
        sdl3.SDL_GL_SwapWindow(self._handle)

    def key_character(self, code: str) -> str | None:
        """The character that the user's keyboard layout puts on a key, or None if it is not one character.

        For example, the key `W` gives "Z" on an AZERTY keyboard.
        """
        keycode = sdl3.SDL_GetKeyFromScancode(code_number(Device.KEY, code), 0, True)
        if not 32 < keycode < 0x110000 or not (character := chr(keycode)).isprintable():
            return None
        # The capital of ß is two letters, and that of µ is Greek.
        return character.upper() if character.upper().lower() == character else character

    def accept_text(self, wanted: bool, caret: tuple[float, float, float] | None = None) -> None:
        """Turns `TextTyped` events on or off. Turn them on while a text field has the keyboard.

        `caret` is the x, y and height of the text cursor, in pixels. An input method, such as one for
        Japanese, shows its candidates beside that.
        """
        if caret is not None:
            density = sdl3.SDL_GetWindowPixelDensity(self._handle) or 1
            x, y, height = (round(each / density) for each in vec3(caret, "caret"))
            if self._text_area != (x, y, height):
                self._text_area = (x, y, height)
                sdl3.SDL_SetTextInputArea(self._handle, ctypes.byref(sdl3.SDL_Rect(x, y, 1, height)), 0)
        if wanted != bool(sdl3.SDL_TextInputActive(self._handle)):
            (sdl3.SDL_StartTextInput if wanted else sdl3.SDL_StopTextInput)(self._handle)

    def set_cursor(self, shape: str) -> None:
        """Sets the mouse pointer's shape.

        The shapes are "arrow", "text", "hand", "move", "not_allowed", "resize_ew", "resize_ns",
        "resize_nesw" and "resize_nwse".
        """
        if not isinstance(shape, str) or shape not in _CURSORS:
            raise BadValueError(f"there is no cursor {quoted(shape)}; give one of {', '.join(_CURSORS)}")
        if self._handle and shape != self._cursor:
            if shape not in self._cursors:  # SDL frees them when it stops
                self._cursors[shape] = sdl3.SDL_CreateSystemCursor(_CURSORS[shape])
            sdl3.SDL_SetCursor(self._cursors[shape] or sdl3.SDL_GetDefaultCursor())
            self._cursor = shape

    def capture_mouse(self, wanted: bool) -> None:
        """Captures or frees the mouse.

        A captured mouse is hidden and moves without limit, to turn a camera.
        """
        if wanted != bool(sdl3.SDL_GetWindowRelativeMouseMode(self._handle)):
            sdl3.SDL_SetWindowRelativeMouseMode(self._handle, wanted)

    @property
    def clipboard(self) -> str:
        """The text on the system clipboard. It can be set."""
        return str((sdl3.SDL_GetClipboardText() or b"").decode(errors="replace"))

    @clipboard.setter
    def clipboard(self, text: str) -> None:
        sdl3.SDL_SetClipboardText(text.encode(errors="replace"))

    def close(self) -> None:
        """Destroys the window and its context. Close any renderer first. Closing twice is harmless."""
        if self._context:
            sdl3.SDL_GL_DestroyContext(self._context)
        if self._window:
            sdl3.SDL_DestroyWindow(self._window)
        if self._started:
            self._pads.close()
            sdl3.SDL_Quit()
        self._window = self._context = None
        self._started = False

    @property
    def _handle(self) -> Any:
        if not self._window:
            raise HandleError("this window is closed; make a new one")
        return self._window
