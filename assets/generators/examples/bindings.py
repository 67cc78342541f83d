"""The controls of every example."""

from cinder.input import Binding, Control, Device, InputMap


def bindings() -> InputMap:
    def action(name: str, key: str, button: str) -> Control:
        return Control(name, "action", (Binding(Device.KEY, key), Binding(Device.PAD_BUTTON, button)))

    def axis(name: str, more: str, less: str, stick: str, sign: float, *others: Binding) -> Control:
        keys = (Binding(Device.KEY, more), Binding(Device.KEY, less, -1))
        return Control(name, "axis", (*keys, Binding(Device.PAD_AXIS, stick, sign, 0.15), *others))

    return InputMap(
        (
            axis("move_y", "W", "S", "LeftY", -1),
            axis("move_x", "D", "A", "LeftX", 1),
            action("jump", "Space", "South"),
            action("sprint", "LeftShift", "LeftStick"),
            action("crouch", "C", "East"),
            action("walk", "X", "LeftShoulder"),
            axis("look_x", "Right", "Left", "RightX", 1, Binding(Device.MOUSE_MOTION, "X", 0.005)),
            axis("look_y", "Down", "Up", "RightY", 1, Binding(Device.MOUSE_MOTION, "Y", 0.005)),
        )
    )
