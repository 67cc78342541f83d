"""SDL's virtual gamepad, which reaches the window by the same path as a real one."""

import ctypes

from cinder.input import Device, code_number
from cinder.platform._sdl import sdl3

DUALSENSE = {"name": "DualSense", "vendor": 0x054C, "product": 0x0CE6}
SWITCH_PRO = {"name": "Pro Controller", "vendor": 0x057E, "product": 0x2009}
XBOX = {"name": "Xbox controller", "vendor": 0x045E, "product": 0x02EA}


class VirtualPad:
    """`settle` runs after each change: SDL reads a pad's state when it is polled, and keeps no history."""

    def __init__(self, settle, name="Virtual pad", vendor=0, product=0, resting=None):
        self._settle = settle
        description = sdl3.SDL_VirtualJoystickDesc()
        description.version = ctypes.sizeof(description)
        description.type = sdl3.SDL_JOYSTICK_TYPE_GAMEPAD
        description.naxes, description.nbuttons = 6, 15
        description.vendor_id, description.product_id = vendor, product
        description.name = name.encode()
        self.id = sdl3.SDL_AttachVirtualJoystick(ctypes.byref(description))
        assert self.id, sdl3.SDL_GetError()
        self._joystick = sdl3.SDL_OpenJoystick(self.id)
        self._set(resting or {})

    def button(self, code, down):
        assert sdl3.SDL_SetJoystickVirtualButton(self._joystick, code_number(Device.PAD_BUTTON, code), down)
        self._settle()

    def tap(self, code):
        self.button(code, True)
        self.button(code, False)

    def move(self, **axes):
        """Sticks go from -1 to 1 and triggers from 0 to 1."""
        self._set(axes)
        self._settle()

    def unplug(self):
        sdl3.SDL_CloseJoystick(self._joystick)
        assert sdl3.SDL_DetachVirtualJoystick(self.id)
        self._settle()

    def _set(self, axes):
        for code, value in axes.items():
            # Beneath the gamepad a trigger is a whole axis, which rests at -1.
            raw = value * 2 - 1 if code.endswith("Trigger") else value
            number = code_number(Device.PAD_AXIS, code)
            assert sdl3.SDL_SetJoystickVirtualAxis(self._joystick, number, round(raw * 32767))
