"""The Input panel, used through SDL events alone."""

import pytest
from msgspec.structs import replace

import cinder
from cinder.input import Binding, Control, Device
from cinder.platform._sdl import sdl3
from cinder.project import save_project
from cinder_panels import widgets
from tests.support.input_events import button, key, stick
from tests.support.pad import DUALSENSE


def bound(ui, name):
    return ui.editor.doc.current.bindings[name].bindings


def jumps(ui, press):
    press()
    rising = ui.player.velocity[1] > 1
    ui.wait(1)
    return rising


@pytest.fixture
def open_sandbox(open_sandbox):
    def open_at_the_input_panel(*args, **options):
        ui = open_sandbox(*args, **options)
        ui.click("panel Input")
        return ui

    return open_at_the_input_panel


@pytest.fixture
def drawn(monkeypatch):
    """The text on each button, by its name."""
    texts, draw = {}, widgets.button

    def recording(text, name, **options):
        texts[name] = text
        return draw(text, name, **options)

    monkeypatch.setattr(widgets, "button", recording)
    return texts


def test_rebind_jump_to_a_key_and_a_pad_button_save_restart_and_jump_with_both(open_sandbox, tmp_path):
    ui = open_sandbox(save_project(cinder.load_project(), tmp_path))
    pad = ui.plug()
    ui.click("binding jump + keys 0")
    assert not jumps(ui, lambda: ui.hold("J", seconds=0.1))
    ui.click("binding jump + pad 0")
    assert not jumps(ui, lambda: pad.tap("North"))
    ui.press("LeftCtrl", "S")
    assert "action jump key J\naction jump pad_button North\n" in (tmp_path / "bindings.txt").read_text()

    ui = open_sandbox(cinder.load_project(tmp_path))
    pad = ui.plug()
    assert jumps(ui, lambda: ui.press("J"))
    assert jumps(ui, lambda: pad.tap("North"))
    assert not jumps(ui, lambda: (ui.press("Space"), pad.tap("South")))


def test_listening_shows_a_countdown_and_every_way_out_binds_nothing(ui, drawn):
    slot = "binding jump + keys 0"
    ui.click(slot)
    assert drawn[slot] == "Press… 5"
    ui.frames(1, dt=2.5)
    assert drawn[slot] == "Press… 3"
    for way_out in (
        lambda: ui.frames(1, dt=3),
        lambda: ui.press("Escape"),
        lambda: ui.click("countdown"),
        lambda: ui.push(sdl3.SDL_EVENT_WINDOW_FOCUS_LOST),
    ):
        if not ui.editor.inputs.state.listener:
            ui.click(slot)
        assert ui.editor.inputs.state.listener
        way_out()
        ui.frames()
        assert drawn[slot] == "Space"
    assert ui.editor.doc.history.undo_label is None


def test_mouse_buttons_and_the_wheel_bind(ui):
    ui.click("binding jump + keys 0")
    ui.click("viewport")
    ui.click("binding sprint + keys 0")
    ui.click("binding sprint + keys 0", code="Right")
    assert bound(ui, "jump")[0] == Binding(Device.MOUSE_BUTTON, "Left")
    assert bound(ui, "sprint") == (Binding(Device.MOUSE_BUTTON, "Right"), button("LeftStick"))
    ui.click("binding jump + keys 0")
    ui.scroll(-1)
    ui.point_at("viewport")
    assert jumps(ui, lambda: ui.scroll(-1))
    assert ui.editor.view.follow.zoom == 1


def test_a_conflict_offers_swap_replace_and_keep_both(ui):
    for choice, jump, crouch in (
        ("swap", key("C"), (key("Space"), button("East"))),
        ("replace", key("C"), (button("East"),)),
        ("keep", key("C"), (key("C"), button("East"))),
        ("cancel", key("Space"), (key("C"), button("East"))),
    ):
        ui.click("binding jump + keys 0")
        ui.press("C")
        assert bound(ui, "jump")[0] == key("Space"), "nothing changes before the answer"
        ui.click(f"conflict {choice}")
        assert (bound(ui, "jump")[0], bound(ui, "crouch")) == (jump, crouch)
        ui.press("LeftCtrl", "Z")
    assert ui.editor.doc.history.undo_label is None


def test_an_undo_or_escape_withdraws_the_question(ui):
    ui.click("binding jump + pad 0", code="Right")
    assert bound(ui, "jump") == (key("Space"),)
    for keys in (["Escape"], ["LeftCtrl", "Z"]):
        ui.click("binding jump + keys 0")
        ui.press("C")
        assert "conflict swap" in widgets.marks
        ui.press(*keys)
        assert "conflict swap" not in widgets.marks
    assert bound(ui, "jump") == (key("Space"), button("South"))


def test_labels_follow_the_layout_and_the_pad_in_use(ui, drawn, monkeypatch):
    # SDL has no call that sets a layout, so this stands in for the system's answer.
    azerty, us = {sdl3.SDL_SCANCODE_W: ord("z"), sdl3.SDL_SCANCODE_A: ord("q")}, sdl3.SDL_GetKeyFromScancode
    monkeypatch.setattr(
        sdl3, "SDL_GetKeyFromScancode", lambda code, *rest: azerty.get(code) or us(code, *rest)
    )
    ui.plug()
    rows = ("move_y +", "move_x -", "move_y -", "move_x +")
    assert "".join(drawn[f"binding {row} keys 0"] for row in rows) == "ZQSD"
    assert [bound(ui, "move_y")[0].code, bound(ui, "move_x")[1].code] == ["W", "A"]
    assert drawn["binding jump + pad 0"] == "A"
    ui.plug(**DUALSENSE).tap("North")
    assert drawn["binding jump + pad 0"] == "Cross"


def test_scale_inversion_and_dead_zone_apply_at_once_and_reset(open_sandbox):
    ui = open_sandbox(size=(1280, 900))
    before, state = ui.editor.doc.current.bindings, ui.editor.inputs.state
    ui.plug().move(LeftY=-0.7)
    ui.click("control move_y +")
    ui.drag("dead zone 2", (0.7, 0.5), (0.5, 0.5))
    zone = bound(ui, "move_y")[2].dead_zone
    assert zone == pytest.approx(0.4, abs=0.015)  # half way to 0.8
    assert bound(ui, "move_x")[2] == stick("LeftX", 1, zone), "the stick's other axis shares it"
    ui.click("invert 2")
    ui.click("scale 2", 0.75)
    scale = bound(ui, "move_y")[2].scale
    assert scale == pytest.approx(10**0.5, rel=0.1)  # three quarters of the way from 0.1 to 10, by ratio
    assert state.axis("move_y") == pytest.approx(-scale * (0.7 - zone) / (1 - zone), rel=1e-3)
    ui.click("radial 2")
    assert not bound(ui, "move_x")[2].radial
    ui.click("reset control")
    assert (bound(ui, "move_y"), bound(ui, "move_x")[2].dead_zone) == (before["move_y"].bindings, zone)
    for _ in range(5):
        assert ui.editor.doc.current.bindings != before
        ui.press("LeftCtrl", "Z")
    assert ui.editor.doc.current.bindings == before


def test_add_bind_and_remove_an_action(ui):
    ui.click("add control")
    ui.frames(2)
    ui.type("Jump")
    ui.click("add action")
    assert "name problem" in widgets.marks
    ui.frames(2)
    ui.type("Air Dash")
    ui.press("Enter")
    ui.frames(2)
    ui.click("binding air_dash + keys 0")
    ui.press("Q")
    ui.click("control air_dash +")
    ui.click("add +1 key")
    ui.press("E")
    assert ui.editor.doc.current.bindings["air_dash"] == Control("air_dash", "action", (key("Q"), key("E")))
    ui.click("unbind 0")
    ui.key("E", True)
    ui.frames()
    assert bound(ui, "air_dash") == (key("E"),)
    assert ui.editor.inputs.state.held("air_dash")
    ui.click("remove control")
    assert "air_dash" not in ui.editor.doc.current.bindings
    assert ui.editor.notices.current is None, "the simulation took each change without complaint"


def test_add_an_axis_and_bind_the_mouse_to_it(ui):
    ui.click("add control")
    ui.frames(2)
    ui.type("lean")
    ui.click("add axis")
    ui.frames()
    ui.click("control lean -")
    ui.click("add -1 mouse")
    left, top, *_ = widgets.marks["add -1 mouse"]
    ui.move_pointer(left - 200, top)
    ui.click("conflict keep")
    assert bound(ui, "lean") == (Binding(Device.MOUSE_MOTION, "X", 0.005),)


def test_reset_all_restores_the_defaults_even_from_a_map_that_has_none_of_them(open_sandbox):
    project = cinder.load_project()
    own = (Control("dash", "action", (key("Q"),)), Control("grab", "axis"), Control("look_x", "action"))
    document = replace(project.document, bindings=replace(project.document.bindings, controls=own))
    ui = open_sandbox(replace(project, document=document))
    ui.click("binding dash + keys 0", code="Right")
    ui.click("reset all")
    assert ui.editor.doc.current.bindings.controls == (*project.document.bindings.controls, own[0])
