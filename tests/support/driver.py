"""Uses the sandbox as a person would: through SDL's own event queue, aiming at where widgets were drawn."""

import ctypes
import os

from imgui_bundle import imgui

from cinder.input import Device, code_number
from cinder.platform import Window
from cinder.platform._sdl import sdl3
from cinder.sim import TICK
from cinder_app.window.sandbox import Sandbox
from cinder_panels import widgets
from tests.support.pad import VirtualPad


class Driver:
    def __init__(self, project, size=(1280, 720), scale=None, folders=None):
        self.window = Window("Cinder", size, offscreen=True)
        try:
            self.sandbox = Sandbox(project, self.window, scale=scale, folders=folders)
        except BaseException:
            self.window.close()
            raise
        self.closed = False
        self.expects_faults = False
        self._pointer = (0, 0)
        self._kept = []  # SDL does not copy the text of a pushed event
        self.frames(2)

    @property
    def editor(self):
        return self.sandbox.editor

    @property
    def player(self):
        return self.editor.sim.player

    def close(self):
        self.closed = True
        try:
            return self.sandbox.close()
        finally:
            self.window.close()

    def frames(self, count=1, dt=TICK):
        imgui.get_io().config_error_recovery_enable_assert = not self.expects_faults
        for _ in range(count):
            self.sandbox.frame(dt)
            if not self.expects_faults:
                for fault in self.sandbox.guard.faults.values():
                    raise fault

    def wait(self, seconds):
        """Long frames of many ticks each, since drawing without a GPU is the slow part."""
        whole, rest = divmod(round(seconds / TICK), 15)
        self.frames(whole, 15 * TICK)
        self.frames(bool(rest), rest * TICK)

    def push(self, kind, member="common", **fields):
        event = sdl3.SDL_Event()
        event.type = kind
        for name, value in fields.items():
            setattr(getattr(event, member), name, value)
        self._kept.append(event)
        assert sdl3.SDL_PushEvent(ctypes.byref(event))

    def key(self, code, down):
        kind = sdl3.SDL_EVENT_KEY_DOWN if down else sdl3.SDL_EVENT_KEY_UP
        self.push(kind, "key", scancode=code_number(Device.KEY, code), down=down)

    def press(self, *codes):
        """A key or a chord, down and up again."""
        for code in codes:
            self.key(code, True)
        self.frames()
        for code in reversed(codes):
            self.key(code, False)
        self.frames()

    def hold(self, *codes, seconds):
        for code in codes:
            self.key(code, True)
        self.wait(seconds)
        for code in codes:
            self.key(code, False)

    def plug(self, **options):
        pad = VirtualPad(self.frames, **options)
        self.frames()
        return pad

    def type(self, text):
        self.push(sdl3.SDL_EVENT_TEXT_INPUT, "text", text=text.encode())
        self.frames()

    def drop(self, path):
        x, y = self._pointer
        self.push(sdl3.SDL_EVENT_DROP_FILE, "drop", data=os.fsencode(path), x=x, y=y)
        self.frames()

    def point_at(self, widget, x=0.5, y=0.5):
        """At that share of the widget's width and height."""
        assert widget in widgets.marks, f"{widget!r} is not on screen; these are: {sorted(widgets.marks)}"
        left, top, right, bottom = widgets.marks[widget]
        self.move_pointer(left + (right - left) * x, top + (bottom - top) * y)

    def move_pointer(self, x, y):
        xrel, yrel = x - self._pointer[0], y - self._pointer[1]
        self._pointer = (x, y)
        self.push(sdl3.SDL_EVENT_MOUSE_MOTION, "motion", x=x, y=y, xrel=xrel, yrel=yrel)
        self.frames()

    def button(self, down, code="Left"):
        kind = sdl3.SDL_EVENT_MOUSE_BUTTON_DOWN if down else sdl3.SDL_EVENT_MOUSE_BUTTON_UP
        x, y = self._pointer
        self.push(kind, "button", button=code_number(Device.MOUSE_BUTTON, code), down=down, x=x, y=y)
        self.frames()

    def scroll(self, notches):
        self.push(sdl3.SDL_EVENT_MOUSE_WHEEL, "wheel", y=notches)
        self.frames(2)

    def click(self, widget, x=0.5, y=0.5, code="Left"):
        self.point_at(widget, x, y)
        self.button(True, code)
        self.button(False, code)
        self.frames()

    def enter(self, slider, text):
        """Types a value into a slider."""
        self.key("LeftCtrl", True)
        self.click(slider)
        self.key("LeftCtrl", False)
        self.type(text)
        self.press("Enter")
        self.frames()

    def drag(self, widget, *points, code="Left"):
        """Presses at the first of these places on the widget, goes through the others, and lets go."""
        left, top, right, bottom = widgets.marks[widget]
        for index, (x, y) in enumerate(points):
            self.move_pointer(left + (right - left) * x, top + (bottom - top) * y)
            if index == 0:
                self.button(True, code)
        self.button(False, code)
        self.frames()

    def save_as(self, folder):
        self.press("LeftCtrl", "LeftShift", "S")
        self.frames(2)
        self.type(str(folder))
        self.press("Enter")

    def agree_to_copy(self):
        """Answers the question that saving asks about files from outside the project's folder."""
        self.frames(2)
        self.click("copy outside")

    def choose(self, menu, item):
        for title in menu.split("/"):
            self.click(f"menu {title}")
        self.click(f"menu item {item}")
