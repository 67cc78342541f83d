"""Where recording, looping and rewinding meet saving, reloading and the scene's tools."""

import numpy as np
import pytest

from cinder import load_project
from cinder.fit import fit_character
from cinder.project import save_project
from cinder.takes import load_take, replay, save_take
from cinder_panels import widgets
from tests.editor.test_scene_editing import block, click_at, on_screen
from tests.fit.rigs import walker
from tests.support.fitting import settle
from tests.support.scenes import crate, scene
from tests.support.takes import recorded

CRATE = (1.5, 0.25, -1)


@pytest.fixture
def project(tmp_path):
    return save_project(scene(crate("a", CRATE), block("wall", (-3, 0.5, -3)), limits=()), tmp_path / "game")


def record(ui):
    ui.press("F9")
    ui.hold("W", seconds=0.5)


def assert_kept(folder):
    result = replay(load_project(folder), load_take(folder / "takes" / "take 1.take"))
    assert result.ticks >= 30
    assert result.metrics.top_speed > 1
    return result


def test_quitting_asks_about_a_recording_and_a_plain_save_lets_it_go_on(open_sandbox, project):
    ui = open_sandbox(project)
    record(ui)
    ui.press("LeftCtrl", "S")
    ui.press("LeftCtrl", "Q")
    ui.click("cancel")
    assert (ui.sandbox.running, ui.editor.transport.has_recording) == (True, True)
    ui.press("LeftCtrl", "Q")
    ui.click("save")
    assert (ui.sandbox.running, assert_kept(project.folder).warnings) == (False, ())


def test_a_signal_keeps_all_of_a_recording_that_was_rewound(open_sandbox, project):
    ui = open_sandbox(project)
    record(ui)
    ui.press("LeftCtrl", "B")
    ui.close()
    assert_kept(project.folder)


def test_save_as_takes_a_recording_along_with_the_new_paths_of_its_assets(open_sandbox, tmp_path):
    ui = open_sandbox(fit_character(scene(), walker(tmp_path / "hero.glb")))
    record(ui)
    ui.save_as(tmp_path / "new")
    ui.agree_to_copy()
    assert '"take 1"' in ui.editor.notices.current.text
    (tmp_path / "hero.glb").unlink()
    assert assert_kept(tmp_path / "new").warnings == ()


def test_a_reloaded_model_keeps_the_recording_and_a_lost_leg_points_to_the_fit_panel(open_sandbox, tmp_path):
    project = save_project(fit_character(scene(), walker(tmp_path / "hero.glb")), tmp_path / "game")
    ui, model = open_sandbox(project), project.path_of(project.document.player.model)
    record(ui)
    knee = project.document.player.animator.planting.left.knee.encode()
    model.write_bytes(model.read_bytes().replace(knee, knee[:-1] + b"~"))
    ui.wait(1)
    assert load_take(project.folder / "takes" / "take 1.take").ticks >= 30
    assert ui.editor.notices.current.text.endswith("Mend it in the Fit panel.")
    ui.editor.doc.edit(("player", "character", "jump_height"), 2.0, "Jump height")
    ui.click("panel Fit")
    assert ui.editor.sim.player.settings.jump_height == 2
    ui.click("fit again")
    assert (settle(ui).animator, ui.editor.sync.stand_ins.mistake) == (ui.editor.sim.animator.graph, None)


def test_selecting_a_prop_leaves_a_loop_running_and_a_marker_shows_where_it_is_moved(open_sandbox, project):
    save_take(recorded(project, (200, {}))[0], project.folder / "takes" / "still.take")
    ui = open_sandbox(project)
    ui.press("LeftCtrl", "L")
    ui.wait(0.5)
    click_at(ui, CRATE)
    ui.editor.doc.edit(("entities", "a", "position"), (0, 0.25, -2), "Move")
    ui.frames(3)
    assert (ui.editor.selection.ids, bool(ui.editor.transport.loop)) == (("a",), True)
    assert widgets.marks["marker of a"][:2] == pytest.approx(on_screen(ui, (0, 0.25, -2)), abs=2)
    ui.press("LeftCtrl", "P")
    ui.press("LeftCtrl", "L")
    ui.frames()
    assert "marker of a" not in widgets.marks
    assert ui.editor.sim.body("a").position == pytest.approx((0, 0.25, -2), abs=0.03)


def test_a_prop_that_was_held_in_the_past_falls_when_play_goes_on_from_there(open_sandbox, project):
    ui = open_sandbox(project)
    ui.move_pointer(*on_screen(ui, CRATE))
    ui.button(True)
    ui.move_pointer(*on_screen(ui, np.add(CRATE, (0, 1.5, 0))))
    ui.wait(1.5)
    ui.button(False)
    ui.press("LeftCtrl", "B")
    assert ui.editor.sim.body("a").position[1] > 1
    ui.press("LeftCtrl", "P")
    ui.wait(1.25)
    assert ui.editor.sim.body("a").position[1] < 0.4


def test_an_edit_made_while_paused_shows_again_on_coming_back_from_the_past(open_sandbox, project):
    ui = open_sandbox(project)
    ui.press("LeftCtrl", "P")
    ui.editor.doc.edit(("entities", "wall", "position"), (-5, 0.5, -3), "Move")
    ui.click("timeline back")
    assert ui.editor.sim.body("wall").position[0] == -3
    ui.click("timeline last")
    assert ui.editor.sim.body("wall").position[0] == -5


def test_another_model_ends_a_loop_and_the_graph_is_not_judged_by_the_rig_of_the_past(
    open_sandbox, project, tmp_path
):
    save_take(recorded(project, (200, {}))[0], project.folder / "takes" / "still.take")
    ui = open_sandbox(project)
    ui.press("LeftCtrl", "L")
    ui.editor.doc.edit((), fit_character(project, walker(tmp_path / "hero.glb")).document, "Fit")
    ui.click("panel Graph")
    assert (ui.editor.transport.loop, ui.editor.view.player.model.path.name) == (None, "hero.glb")
    ui.click("timeline first")
    assert ("problem 0" in widgets.marks, ui.editor.transport.plays_another_model) == (False, True)


def test_a_changed_mass_is_swept_near_its_value_and_goes_by_its_entitys_name(open_sandbox, project):
    save_take(recorded(project, (10, {}))[0], project.folder / "takes" / "still.take")
    ui = open_sandbox(project)
    ui.editor.doc.edit(("entities", "a", "name"), "Box", "Rename")
    ui.frames()
    ui.press("LeftCtrl", "L")
    ui.editor.doc.edit(("entities", "a", "body", "mass"), 30.0, "Mass")
    ui.click("what if Sweep")
    assert ui.editor.transport.loop.caption == "Box: Mass from 10 to 30"
    ui.click("sweep plot", 0.5)
    assert ui.editor.doc.current.scene["a"].body.mass == pytest.approx(60, abs=10)


def test_escape_closes_a_menu_and_a_list(ui):
    for opener, item in (("menu Play", "menu item Reset"), ("take", "take course")):
        ui.click(opener)
        assert item in widgets.marks
        ui.press("Escape")
        assert item not in widgets.marks
