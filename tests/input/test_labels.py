import pytest

from cinder.input import Binding, Device, PadFamily, binding_label
from tests.support.input_events import button, key, stick, trigger


def test_keys_follow_the_layout():
    azerty = {"W": "Z", "A": "Q", "S": "S", "D": "D", "Keypad1": "1"}.get
    assert "".join(binding_label(key(code), key_character=azerty) for code in "WASD") == "ZQSD"
    assert binding_label(key("Keypad1"), key_character=azerty) == "Keypad 1"
    assert binding_label(key("LeftShift"), key_character=azerty) == "Left Shift"


@pytest.mark.parametrize(
    ("family", "printed"),
    [
        (PadFamily.XBOX, ["A", "X", "LB", "RT"]),
        (PadFamily.PLAYSTATION, ["Cross", "Square", "L1", "R2"]),
        (PadFamily.SWITCH, ["B", "Y", "L", "ZR"]),
    ],
)
def test_buttons_follow_the_pads_family(family, printed):
    bindings = [button("South"), button("West"), button("LeftShoulder"), trigger("RightTrigger")]
    assert [binding_label(each, family=family) for each in bindings] == printed


@pytest.mark.parametrize(
    ("binding", "direction", "label"),
    [
        (stick("LeftY", -1), 1, "L stick up"),
        (stick("LeftY", -1), -1, "L stick down"),
        (Binding(Device.MOUSE_WHEEL, "Y"), 1, "Wheel up"),
        (Binding(Device.MOUSE_MOTION, "X"), -1, "Mouse left"),
        (Binding(Device.MOUSE_BUTTON, "Left"), 1, "Left click"),
        (button("DpadUp"), 1, "D-pad up"),
        (key("F12"), 1, "F12"),
    ],
)
def test_a_label_says_which_way(binding, direction, label):
    assert binding_label(binding, direction) == label
