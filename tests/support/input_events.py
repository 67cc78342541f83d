"""A small map and short ways to write events, for tests of cinder.input."""

from cinder.input import Binding, Control, Device, InputEvent, InputMap


def key(code, scale=1):
    return Binding(Device.KEY, code, scale)


def button(code, scale=1):
    return Binding(Device.PAD_BUTTON, code, scale)


def stick(code, scale=1, dead_zone=0.2, radial=True):
    return Binding(Device.PAD_AXIS, code, scale, dead_zone, radial)


def trigger(code, scale=1, dead_zone=0.05):
    return Binding(Device.PAD_AXIS, code, scale, dead_zone)


MAP = InputMap(
    (
        Control("move_y", "axis", (key("W"), key("S", -1), stick("LeftY", -1))),
        Control("move_x", "axis", (key("D"), key("A", -1), stick("LeftX"))),
        Control("look_y", "axis", (Binding(Device.MOUSE_MOTION, "Y", 0.01), stick("RightY"))),
        Control("jump", "action", (key("Space"), button("South"))),
        Control("crouch", "action", (key("C"), key("LeftCtrl"), button("East"))),
        Control("fire", "action", (trigger("RightTrigger", dead_zone=0),)),
    )
)


def set_key(state, code, down):
    state.handle(InputEvent(Device.KEY, code, down))


def tap(state, code):
    set_key(state, code, 1)
    set_key(state, code, 0)


def set_button(state, code, down, pad=0):
    state.handle(InputEvent(Device.PAD_BUTTON, code, down, pad))


def move(state, pad=0, initial=False, **axes):
    for code, value in axes.items():
        state.handle(InputEvent(Device.PAD_AXIS, code, value, pad, initial))
