"""What reaches the game from the keyboard and the pad while the editor is in use."""

import math

import pytest

from cinder.platform._sdl import sdl3
from cinder.sim import TICK
from cinder_panels import widgets
from cinder_panels.viewport.hints import current_hints
from tests.support.input_events import key
from tests.support.pad import DUALSENSE

SLIDER = "player.character.jump_height"


def speed(ui, after=0.25):
    ui.wait(after)
    return math.hypot(*ui.player.velocity[::2])


@pytest.fixture
def steps(ui, monkeypatch):
    """The actions of each tick that the simulation runs."""
    taken, timeline = [], ui.editor.transport.timeline
    step = timeline.step
    monkeypatch.setattr(timeline, "step", lambda *given: (taken.append(given[0]), step(*given))[1])
    return taken


def test_a_held_key_stops_when_focus_is_lost_or_it_is_released_over_a_panel(ui):
    ui.key("W", True)
    assert speed(ui) > 3
    ui.push(sdl3.SDL_EVENT_WINDOW_FOCUS_LOST)  # the release goes to another program
    assert speed(ui) < 0.01
    ui.push(sdl3.SDL_EVENT_WINDOW_FOCUS_GAINED)
    ui.click("panel Input")
    ui.key("W", True)
    ui.click("stick Left")
    assert speed(ui) > 3
    ui.key("W", False)
    assert speed(ui) < 0.01


def test_typing_never_moves_the_character(ui, steps):
    ui.click("panel Input")
    ui.key("D", True)
    ui.click("add control")
    ui.frames(2)
    steps.clear()
    for code in ("W", "Space", "Backspace", "P"):
        ui.press(code)
    assert len(steps) == 8
    assert not any(value for actions in steps for value in actions.values())
    ui.press("Escape")
    ui.frames()
    ui.key("W", True)
    assert speed(ui) > 3


def test_dragging_a_slider_does_not_block_the_keys(ui):
    ui.point_at(SLIDER)
    ui.button(True)
    ui.key("W", True)
    ui.point_at(SLIDER, 0.75)
    assert speed(ui) > 3
    assert ui.editor.doc.current.player.character.jump_height == pytest.approx(3, abs=0.15)


def test_a_tap_is_one_jump_in_a_frame_of_0_1_or_3_ticks(ui, steps):
    for ticks in (0, 1, 3):
        steps.clear()
        ui.key("Space", True)
        ui.key("Space", False)
        ui.frames(dt=ticks * TICK)
        assert len(steps) == ticks
        ui.frames(dt=3 * TICK)
        assert ui.player.velocity[1] > 0
        ui.wait(1)
        assert [actions["jump"] for actions in steps] == [True] + [False] * (len(steps) - 1)
        assert ui.player.grounded


def test_an_action_with_two_keys_and_ctrl_as_one_of_them(ui):
    crouch = ui.editor.doc.current.bindings.with_bindings("crouch", [key("C"), key("LeftCtrl")])
    ui.editor.doc.edit(("bindings",), crouch, "Rebind crouch")
    ui.frames()
    ui.key("LeftCtrl", True)
    ui.press("C")
    ui.key("S", True)
    assert speed(ui) == pytest.approx(ui.editor.doc.current.player.character.crouch_speed, rel=0.01)
    assert "folder" not in widgets.marks, "S backs away, and does not save"
    assert "use its menu" in ui.editor.notices.current.text
    ui.press("Z")
    assert ui.editor.doc.history.undo_label is None, "Z is bound to nothing, so it is still a shortcut"


def test_unplugging_stops_the_character_and_plugging_in_again_works(ui, steps):
    for _ in range(2):
        pad = ui.plug()
        pad.move(LeftY=-1)
        assert speed(ui) > 3
        pad.unplug()
        assert steps[-1]["move_y"] == 0
        assert speed(ui) < 0.01


def test_moving_and_the_camera_on_a_pad(ui):
    pad, follow, settings = (
        ui.plug(**DUALSENSE),
        ui.editor.view.follow,
        ui.editor.doc.current.player.character,
    )
    pad.move(LeftY=-0.6)
    assert speed(ui) == pytest.approx(settings.run_speed / 2, rel=0.01)
    assert current_hints(ui.editor.inputs)[:2] == [(["L stick"], "move"), (["Cross"], "jump")]
    pad.move(LeftX=1, LeftY=1)
    gaits = {
        "LeftShoulder": settings.walk_speed,
        "East": settings.crouch_speed,
        "LeftStick": settings.sprint_speed,
    }
    for code, expected in gaits.items():
        pad.button(code, True)
        assert speed(ui, 0.5) == pytest.approx(expected, rel=0.01)
        pad.button(code, False)

    pitch = follow.pitch
    pad.move(LeftX=0, LeftY=0, RightX=0.8, RightY=0.6)
    pad.button("DpadUp", True)
    ui.frames(dt=13 * TICK)
    # A quarter of a second, at 2.4 radians a second.
    assert (follow.heading, follow.pitch - pitch) == pytest.approx((-0.48, 0.36), abs=1e-3)
    assert follow.zoom < 0.85
    ui.press("X")
    assert current_hints(ui.editor.inputs)[0] == (["W", "A", "S", "D"], "move")


def test_grab_throw_pause_and_reset_on_a_pad(ui):
    pad, sim = ui.plug(), ui.editor.sim
    before = sim.entities()
    pad.tap("RightShoulder")
    (crate,) = set(sim.entities()) - set(before)
    pad.move(RightTrigger=1)
    ui.wait(1.5)
    assert sim.body(crate).position == pytest.approx((0, 1.2, -1.4), abs=0.1)
    pad.move(RightTrigger=0)
    ui.wait(0.75)
    assert sim.body(crate).position[1] < 0.5

    pad.tap("Start")
    assert ui.editor.transport.paused
    pad.tap("Back")
    assert sorted(sim.entities()) == sorted(before)
    pad.tap("Start")
    assert not ui.editor.transport.paused


def test_shortcuts_act_on_the_focused_panel_and_never_on_a_hidden_selection(ui):
    doc = ui.editor.doc
    entities, states = doc.current.entities, doc.current.player.animator.states
    ui.editor.selection.ids = (entities[-1].id,)
    ui.click("panel Graph")
    ui.sandbox.host.panels["Graph"].context.select(state=len(states) - 1)
    for keys in (["Delete"], ["LeftCtrl", "G"], ["LeftCtrl", "D"], ["F2"], ["2"]):
        ui.press(*keys)
    assert doc.current.entities == entities
    assert len(doc.current.player.animator.states) == len(states) - 1
    assert (ui.editor.selection.renaming, ui.editor.selection.tool) == (None, "select")

    ui.click("panel Input")
    before = ui.player.position
    ui.hold("LeftCtrl", "D", seconds=0.25)
    ui.frames(2)
    assert ui.player.position == pytest.approx(before, abs=1e-3), "the shortcut's D is no step to the right"
    assert ui.editor.notices.current.text.startswith("Ctrl+D does nothing in the Input panel. Click in the")
    ui.click("panel Outliner")
    ui.choose("Edit", "Duplicate")
    assert len(doc.current.entities) > len(entities)
    ui.press("LeftCtrl", "A")
    assert len(ui.editor.selection.ids) == len(doc.current.entities)


def test_the_games_keys_work_behind_the_graph_and_a_tap_in_a_pause_is_forgotten(ui, steps):
    sim, document = ui.editor.sim, ui.editor.doc.current
    before = set(sim.entities())
    ui.click("panel Graph")
    ui.sandbox.host.panels["Graph"].context.select(state=1)
    ui.press("T")
    assert len(set(sim.entities()) - before) == 1
    ui.press("Backspace")
    assert set(sim.entities()) == before
    assert ui.editor.doc.current is document, "Backspace resets, and so must not delete the state"
    ui.press("P")
    assert ui.editor.transport.paused
    steps.clear()
    ui.press("Space")
    ui.press("P")
    ui.frames(3)
    assert steps
    assert not any(actions["jump"] for actions in steps)
