"""Opens and closes gamepads as they are plugged in and out."""

from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from cinder._errors import printable
from cinder.input import Device, InputEvent, PadFamily, code_name
from cinder.platform._events import Event, PadAdded, PadRemoved, axis_position
from cinder.platform._sdl import sdl3

_AXES = [code_name(Device.PAD_AXIS, number) for number in range(sdl3.SDL_GAMEPAD_AXIS_COUNT)]
# Keyed by the start of SDL's name for the pad's type. Most other pads have an Xbox pad's button labels.
_FAMILIES = {
    b"ps": PadFamily.PLAYSTATION,
    b"switch": PadFamily.SWITCH,
    b"joycon": PadFamily.SWITCH,
    b"gamecube": PadFamily.GAMECUBE,
}


class Pad(Struct, frozen=True):
    """A connected gamepad: its name, and the family that decides how its buttons are labelled."""

    name: str
    family: PadFamily


class Pads:
    def __init__(self) -> None:
        self.described: dict[int, Pad] = {}
        self._handles: dict[int, Any] = {}
        self._unplaced: dict[int, set[str]] = {}

    def follow(self, event: Event) -> list[Event]:
        """Tracks pads through an event, and returns the events to pass on, with a new pad's resting axes."""
        match event:
            case PadAdded(pad) if pad not in self._handles:
                return [event, *self._resting_places(pad)] if self._open(pad) else []
            case PadRemoved(pad) if pad in self._handles:
                self._close(pad)
            case InputEvent(Device.PAD_AXIS, code, _, pad) if code in self._unplaced.get(pad, ()):
                # SDL is silent about an axis until it moves, and then first reports its resting position.
                self._unplaced[pad].remove(code)
                return [replace(event, initial=True)]
        return [event]

    def close(self) -> None:
        for pad in list(self._handles):
            self._close(pad)

    def _open(self, pad: int) -> bool:
        handle = sdl3.SDL_OpenGamepad(pad)
        if not handle:  # it has gone again already, or the user may not read it
            return False
        kind = sdl3.SDL_GetGamepadStringForType(sdl3.SDL_GetGamepadType(handle)) or b""
        family = next((each for start, each in _FAMILIES.items() if kind.startswith(start)), PadFamily.XBOX)
        name = (sdl3.SDL_GetGamepadName(handle) or b"Gamepad").decode(errors="replace")
        self._handles[pad] = handle
        # A virtual pad begins centred and reports only changes, so its first report is a real movement.
        self._unplaced[pad] = set() if sdl3.SDL_IsJoystickVirtual(pad) else set(_AXES)
        self.described[pad] = Pad(printable(name), family)
        return True

    def _resting_places(self, pad: int) -> list[InputEvent]:
        """Events for where a pad's axes rest; none if the pad has yet to send its first report."""
        sdl3.SDL_UpdateGamepads()
        handle = self._handles[pad]
        joystick = sdl3.SDL_GetGamepadJoystick(handle)
        axes = range(sdl3.SDL_GetNumJoystickAxes(joystick))
        if not all(sdl3.SDL_GetJoystickAxisInitialState(joystick, axis, None) for axis in axes):
            return []
        self._unplaced[pad].clear()
        places = (axis_position(sdl3.SDL_GetGamepadAxis(handle, axis)) for axis in range(len(_AXES)))
        return [
            InputEvent(Device.PAD_AXIS, code, place, pad, initial=True)
            for code, place in zip(_AXES, places, strict=True)
            if place
        ]

    def _close(self, pad: int) -> None:
        sdl3.SDL_CloseGamepad(self._handles.pop(pad))
        del self.described[pad], self._unplaced[pad]
