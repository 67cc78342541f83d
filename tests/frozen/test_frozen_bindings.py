"""bindings-1.txt is never edited: every later Cinder must open it."""

from pathlib import Path

from cinder.input import Binding, Control, Device, InputMap


def test_version_1_opens():
    forward = (
        Binding(Device.KEY, "W"),
        Binding(Device.KEY, "S", -1),
        Binding(Device.PAD_AXIS, "LeftY", -1, 0.2, radial=True),
    )
    jump = (
        Binding(Device.PAD_BUTTON, "South"),
        Binding(Device.MOUSE_WHEEL, "Y", -1),
        Binding(Device.KEY, "Code258"),
    )
    fire = (Binding(Device.MOUSE_BUTTON, "Left"), Binding(Device.PAD_AXIS, "RightTrigger", 1, 0.1 + 0.2))
    assert InputMap.load(Path(__file__).with_name("bindings-1.txt")).controls == (
        Control("move_y", "axis", forward),
        Control("look_x", "axis", (Binding(Device.MOUSE_MOTION, "X", 0.00001),)),
        Control("jump", "action", jump),
        Control("fire", "action", fire),
        Control("spare", "action"),
    )
