"""The controls of every example."""

from cinder.input import Binding, Control, Device, InputMap

_RADIANS_A_PIXEL = 0.005


def bindings() -> InputMap:
    def action(name: str, key: str, on_pad: Binding) -> Control:
        return Control(name, "action", (Binding(Device.KEY, key), on_pad))

    def axis(name: str, more: str, less: str, *others: Binding) -> Control:
        return Control(name, "axis", (Binding(Device.KEY, more), Binding(Device.KEY, less, -1), *others))

    def button(code: str, scale: float = 1) -> Binding:
        return Binding(Device.PAD_BUTTON, code, scale)

    def stick(code: str, scale: float = 1) -> Binding:
        return Binding(Device.PAD_AXIS, code, scale, dead_zone=0.2, radial=True)

    def mouse(code: str) -> Binding:
        return Binding(Device.MOUSE_MOTION, code, _RADIANS_A_PIXEL)

    return InputMap(
        (
            axis("move_y", "W", "S", stick("LeftY", -1)),
            axis("move_x", "D", "A", stick("LeftX")),
            action("jump", "Space", button("South")),
            action("sprint", "LeftShift", button("LeftStick")),
            action("crouch", "C", button("East")),
            action("walk", "X", button("LeftShoulder")),
            action("strafe", "V", Binding(Device.PAD_AXIS, "LeftTrigger", dead_zone=0.05)),
            action("dodge", "F", button("West")),
            action("wave", "R", button("DpadLeft")),
            action("limp", "L", button("DpadRight")),
            axis("look_x", "Right", "Left", stick("RightX"), mouse("X")),
            axis("look_y", "Down", "Up", stick("RightY"), mouse("Y")),
            axis("zoom", "Equals", "Minus", button("DpadUp"), button("DpadDown", -1)),
            action("grab", "G", Binding(Device.PAD_AXIS, "RightTrigger", dead_zone=0.05)),
            action("throw", "T", button("RightShoulder")),
            action("pause", "P", button("Start")),
            action("reset", "Backspace", button("Back")),
        )
    )
