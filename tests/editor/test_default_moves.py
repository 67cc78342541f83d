"""The default keys for strafing, dodging and waving, in the real window."""

import pytest


def test_strafe_dodge_and_wave(ui):
    ui.key("V", True)
    ui.hold("D", seconds=0.5)
    assert ui.editor.sim.animator.status.state == "strafe"
    assert ui.player.position[0] > 0.5
    assert ui.player.heading == pytest.approx(0, abs=1e-3)
    ui.key("V", False)

    ui.hold("F", seconds=0.25)
    ui.wait(1)
    assert ui.player.position[2] == pytest.approx(-2.4, abs=0.1)

    ui.hold("R", seconds=0.25)
    assert ui.editor.sim.animator.status.state_weights["wave"] > 0.9
