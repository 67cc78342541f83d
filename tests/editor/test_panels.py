"""Each panel changes the running game, through the one history."""

import math

import numpy as np
import pytest

import cinder
from cinder.physics import Capsule
from cinder.project import save_project
from cinder_panels import widgets
from cinder_panels.character.presets import PRESETS, matching_preset, with_preset
from tests.support.scenes import crate, playground, scene

RUN_SPEED = "player.character.run_speed"
WALK_THRESHOLD = "player.animator.states.0.tree.children.1.threshold"


def test_a_typed_value_reaches_the_game_and_right_click_puts_the_default_back(ui):
    ui.key("LeftCtrl", True)
    ui.click(RUN_SPEED)
    ui.key("LeftCtrl", False)
    ui.type("12.3")  # past the end of the slider, but within the setting's range
    ui.press("Enter")
    ui.frames()
    assert ui.editor.doc.current.player.character.run_speed == 12.3
    ui.hold("W", seconds=0.6)
    assert math.hypot(*ui.player.velocity) == pytest.approx(12.3, rel=0.01)
    ui.click(RUN_SPEED, code="Right")
    assert ui.player.settings.run_speed == 4
    ui.choose("Edit", "Undo Reset run speed")
    assert ui.player.settings.run_speed == 12.3
    ui.press("LeftCtrl", "LeftShift", "Z")
    assert ui.player.settings.run_speed == 4


def test_an_edit_that_cannot_be_is_explained_and_changes_nothing(ui):
    ui.editor.doc.edit(("player", "character", "radius"), 2, "Radius")
    ui.frames()
    assert "lower the radius" in ui.editor.notices.current.text
    ui.editor.doc.edit(("entities", "ground", "shape"), Capsule(radius=2, height=1), "Shape")
    ui.frames(3)
    assert "includes both caps" in ui.editor.notices.current.text
    assert ui.editor.doc.current == ui.editor.sim.project.document == playground().document


def test_a_mistake_in_the_graph_is_kept_to_be_mended_while_the_last_sound_one_plays(ui):
    ui.editor.doc.edit(("player", "animator", "states", 0, "tree", "children", 1, "clip"), "Wlak", "Clip")
    ui.frames(3)
    assert 'Did you mean "Walk"' in ui.editor.notices.current.text
    assert ui.editor.doc.history.undo_label == "Clip"
    assert ui.editor.sim.project.document == playground().document


def test_the_sections_that_start_closed_open_and_work(ui):
    for section in ("Speed", "Handling", "Jump", "Camera", "Body"):
        ui.click(f"section {section}")
    ui.click("player.character.stick_to_lifts")
    assert not ui.player.settings.stick_to_lifts
    ui.click("camera.field_of_view_degrees", x=0.99)
    assert ui.editor.view.camera.field_of_view_degrees == 90


def test_a_preset_is_one_edit(ui):
    ui.click("presets")
    ui.click("preset Platformer")
    assert ui.player.settings.jump_height == 2.1
    ui.press("LeftCtrl", "Z")
    assert matching_preset(ui.player.settings) == "Action"


@pytest.mark.parametrize("name", PRESETS)
def test_every_preset_is_valid_and_recognised(world, name):
    hero = world.add_character(with_preset(playground().document.player.character, name))
    assert matching_preset(hero.settings) == name


def test_dragging_a_threshold_changes_the_blend_while_walking(ui):
    ui.key("W", True)
    ui.key("X", True)
    ui.wait(0.75)
    assert ui.editor.sim.animator.status.node_weights["move", (1,)] == pytest.approx(1, abs=0.01)
    ui.drag(f"handle {WALK_THRESHOLD}", (0.5, 0.5), (2, 0.5), (4, 0.5))
    threshold = ui.editor.doc.current.player.animator.states[0].tree.children[1].threshold
    assert 2 < threshold < 4
    assert ui.editor.sim.animator.status.node_weights["move", (1,)] == pytest.approx(
        1.5 / threshold, abs=0.01
    )
    ui.press("LeftCtrl", "Z")
    assert ui.editor.sim.animator.status.node_weights["move", (1,)] == pytest.approx(1, abs=0.01)


def test_resources_follows_the_live_counts(ui):
    before = ui.editor.resources.samples["bodies"][-1]
    ui.click("throw")
    ui.wait(0.25)
    assert ui.editor.resources.samples["bodies"][-1] == before + 1
    ui.press("LeftCtrl", "R")
    ui.wait(0.25)
    assert ui.editor.resources.samples["bodies"][-1] == before


def test_the_mouse_picks_a_prop_up(open_sandbox):
    ui = open_sandbox(scene(crate("a", (1.5, 0.25, -1))))
    left, top, right, bottom = widgets.marks["viewport"]
    clip = ui.editor.view.camera.view_projection((right - left) / (bottom - top)) @ (1.5, 0.25, -1, 1)
    x, y = 0.5 + clip[0] / clip[3] / 2, 0.5 - clip[1] / clip[3] / 2
    ui.point_at("viewport", x, y)
    ui.button(True)
    ui.point_at("viewport", x, y - 0.3)
    ui.wait(0.75)
    assert ui.editor.sim.body("a").position[1] > 1.2
    ui.button(False)
    ui.wait(1.5)
    assert ui.editor.sim.body("a").position[1] < 0.4


@pytest.mark.pixels
def test_an_overlay_changes_the_picture(ui):
    ui.click("pause")
    left, top, right, bottom = map(int, widgets.marks["viewport"])
    plain = ui.sandbox.screenshot()[top:bottom, left:right].copy()
    ui.frames()
    assert np.array_equal(plain, ui.sandbox.screenshot()[top:bottom, left:right])
    ui.click("overlay colliders")
    assert (plain != ui.sandbox.screenshot()[top:bottom, left:right]).any(axis=2).mean() > 0.01


def test_saving_an_example_asks_for_a_folder_and_then_saves_there(ui, tmp_path):
    ui.drag(RUN_SPEED, (0.1, 0.5), (0.7, 0.5))
    ui.press("LeftCtrl", "S")
    ui.frames(2)
    ui.type(str(tmp_path / "wasd"))
    ui.press("Enter")
    assert cinder.load_project(tmp_path / "wasd").document.player.character == ui.player.settings
    ui.click("panel Mixer")
    ui.click("mute master")
    assert ui.sandbox.saver.unsaved
    ui.press("LeftCtrl", "S")
    assert cinder.load_project(tmp_path / "wasd").document.audio.mixer.muted
    assert not ui.sandbox.saver.unsaved


def test_quitting_can_be_cancelled_or_saved(open_sandbox, tmp_path):
    ui = open_sandbox(save_project(playground(), tmp_path))
    ui.click("panel Mixer")
    ui.click("mute master")
    ui.press("LeftCtrl", "Q")
    ui.click("cancel")
    assert ui.sandbox.running
    ui.choose("File", "Quit")
    ui.click("save")
    assert not ui.sandbox.running
    assert cinder.load_project(tmp_path).document.audio.mixer.muted


def test_opening_another_example_releases_the_last(ui):
    ui.choose("Examples", "Ragdolls")
    assert ui.editor.doc.current.name == "Ragdolls"
    report = ui.close()
    assert report.clean
    assert {count.kind: count.made for count in report.counts}["characters"] == 2


def test_the_interface_scales_with_the_display(open_sandbox):
    def height_of_a_slider(scale):
        open_sandbox(size=(640 * scale, 480 * scale), scale=scale)
        _, top, _, bottom = widgets.marks[RUN_SPEED]
        return bottom - top

    assert height_of_a_slider(2) == 2 * height_of_a_slider(1)
