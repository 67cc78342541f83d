"""The real window, driven by SDL events alone."""

import math

import pytest

from cinder.input import Binding, Device
from cinder.platform._sdl import sdl3
from cinder.project import Character, Entity
from tests.support.scenes import scene

JUMP_HEIGHT = "player.character.jump_height"


def jump_with(ui, key):
    ui.editor.motion.last_jump_height = None
    ui.hold(key, seconds=0.5)
    ui.wait(0.75)
    return ui.editor.motion.last_jump_height


def test_walk_tune_undo_rebind_and_quit(ui):
    ui.hold("W", seconds=1)
    # 4 m/s for a second, less what is lost in getting up to it at 24 m/s².
    assert ui.player.position == pytest.approx((0, 0, -(4 - 4**2 / (2 * 24))), abs=0.05)

    ui.drag(JUMP_HEIGHT, (0.1, 0.5), (0.4, 0.5), (0.5, 0.5))
    tuned = ui.editor.doc.current.player.character.jump_height
    assert tuned == pytest.approx(2, abs=0.05)  # half way along a slider from 0 to 4
    assert jump_with(ui, "Space") == pytest.approx(tuned, rel=0.02)

    ui.press("LeftCtrl", "Z")
    assert ui.editor.doc.history.undo_label is None, "one drag is one step of the history"
    assert jump_with(ui, "Space") == pytest.approx(1.2, rel=0.02)

    ui.click("panel Input")
    ui.click("binding jump + keys 0")
    ui.hold("J", seconds=0.25)
    assert ui.player.grounded, "the press that rebinds does not jump"
    assert ui.editor.doc.current.bindings["jump"].bindings == (
        Binding(Device.KEY, "J"),
        Binding(Device.PAD_BUTTON, "South"),
    )
    assert jump_with(ui, "Space") is None
    assert jump_with(ui, "J") == pytest.approx(1.2, rel=0.02)

    ui.press("LeftCtrl", "Q")
    assert ui.sandbox.running, "it asks about the unsaved binding first"
    ui.click("discard")
    assert not ui.sandbox.running


def test_quitting_with_nothing_changed_asks_nothing(ui):
    ui.push(sdl3.SDL_EVENT_QUIT)
    ui.frames()
    assert not ui.sandbox.running


@pytest.mark.parametrize(("keys", "speed"), [(["LeftShift"], 6.5), (["X"], 1.5), (["C"], 1.2), (["D"], 4)])
def test_each_gait_reaches_its_speed(ui, keys, speed):
    ui.hold("W", *keys, seconds=0.5)
    assert math.hypot(*ui.player.velocity) == pytest.approx(speed, rel=0.01)


def test_right_dragging_turns_the_camera_and_with_it_forward(ui):
    ui.drag("viewport", (0.3, 0.5), (0.4, 0.5), (0.7, 0.5), code="Right")
    heading = ui.editor.view.follow.heading
    assert heading < -0.5, "to the right is clockwise from above"
    ui.hold("W", seconds=0.5)
    x, _, z = ui.player.position
    assert math.atan2(-x, -z) == pytest.approx(heading, abs=1e-3)


def test_a_shortcut_does_not_also_move_the_player(ui):
    ui.key("LeftCtrl", True)
    ui.hold("S", seconds=0.25)
    assert ui.player.position == pytest.approx((0, 0, 0), abs=1e-3)


def test_pause_step_and_reset(ui):
    ui.hold("W", seconds=0.5)
    ui.click("pause")
    ticks = ui.editor.sim.ticks
    ui.wait(0.5)
    assert ui.editor.sim.ticks == ticks
    ui.click("step")
    assert ui.editor.sim.ticks == ticks + 1
    ui.click("reset")
    assert ui.player.position == pytest.approx((0, 0, 0), abs=1e-3)


def test_the_keys_and_a_second_pad_drive_placed_characters(open_sandbox):
    pair = (Entity(id=id, position=(x, 0, 0), character=Character()) for id, x in (("a", 6), ("b", 12)))
    ui = open_sandbox(scene(*pair))
    sim, first, second = ui.editor.sim, ui.plug(), ui.plug(name="Second")
    ui.editor.selection.ids = ("b",)
    ui.choose("Scene", "Give it the second gamepad")
    assert ui.editor.notices.current.text == 'Second drives "b".'
    ui.editor.selection.ids = ("a",)
    ui.press("LeftCtrl", "U")
    ui.press("F9")
    second.move(LeftY=1)
    first.move(LeftY=-1)
    ui.wait(0.5)
    speeds = [each.velocity[2] for each in (sim.player, sim.character("a"), sim.character("b"))]
    assert (speeds, ui.editor.view.camera.position[0]) == (
        pytest.approx([0, -4, 4], abs=0.01),
        pytest.approx(6, abs=0.01),
    )
    assert ui.editor.transport.timeline.take().describe()["characters"] == ["a", "b"]
    ui.press("LeftCtrl", "U")
    second.unplug()
    ui.hold("D", seconds=0.5)
    assert (sim.player.velocity[0] > 2, sim.character("a").velocity) == (
        True,
        pytest.approx((0, 0, 0), abs=0.01),
    )
