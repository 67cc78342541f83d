"""A fit's doubts: in the Fit panel, and on the model in the viewport."""

import pytest
from msgspec.structs import replace

from cinder.fit import fit_character
from cinder.project import Guess, set_value
from cinder_panels import widgets
from tests.fit.rigs import walker
from tests.support.fitting import corrections, settle
from tests.support.scenes import crate, scene

KNEE = "mixamorig:LeftLeg"


@pytest.fixture
def doubting(open_sandbox, tmp_path):
    """Opens the Body page on a sound fit, to which it adds these doubts."""

    def open_one(*guesses, entities=()):
        project = fit_character(scene(*entities), walker(tmp_path / "hero.glb"))
        fit = replace(project.document.player.fit, guesses=guesses)
        ui = open_sandbox(replace(project, document=set_value(project.document, "player.fit", fit)))
        ui.click("panel Fit")
        ui.click("fit page Body")
        ui.frames()
        return ui

    return open_one


def test_doubts_come_first_and_an_offer_is_taken_with_one_click(doubting):
    ui = doubting(Guess("body", 0.9), Guess("up", 0.3, "It seems to lie down.", "+Z"))
    assert widgets.marks["fit up"][1] < widgets.marks["offer up"][1] < widgets.marks["fit body"][1]
    assert {"fit confidence up", "fit confidence body"} <= widgets.marks.keys()
    ui.click("offer up")
    assert (corrections(ui), settle(ui).fit.up) == ({"up": "+Z"}, "+Z")
    assert "offer up" not in widgets.marks
    ui.click("fit up")
    ui.click("option (guess again)")
    assert (corrections(ui), settle(ui).fit.up) == ({}, "+Y")


def test_a_doubt_can_be_confirmed_and_one_with_no_row_is_still_shown(doubting):
    ui = doubting(Guess("run", 0.4, "Its name says nothing."), Guess("tail ## 100%s", 0.1, "Odd."))
    assert "fit confidence tail ## 100%s" in widgets.marks
    ui.click("fit page Clips")
    ui.click("keep run")
    assert corrections(ui) == {"run": "Running"}


def test_a_slot_is_corrected_by_a_click_on_the_model(doubting):
    ui = doubting(Guess("left.knee", 0.3, "Its name says nothing."))
    ui.click("look closer")
    ui.click("pick left.knee")
    ui.click("viewport", 0.85, 0.9)
    assert (ui.editor.selection.ids, corrections(ui)) == ((), {})  # a miss, and it still waits
    ui.click("bone LeftLeg")
    assert corrections(ui) == {"left.knee": KNEE}
    assert (ui.editor.selection.ids, ui.editor.fitting.picking) == ((), None)


def test_a_click_on_a_bone_offers_the_slots(doubting):
    ui = doubting()
    ui.click("bone LeftLeg")
    ui.click("slot search")
    ui.type("lower leg")
    ui.click("slot left.knee")
    assert corrections(ui) == {"left.knee": KNEE}


def test_the_skeleton_leaves_the_camera_selecting_and_grabbing_alone(doubting):
    ui = doubting(entities=[crate("crate", (0, 0.25, -1.2))])
    left, top, right, bottom = widgets.marks["viewport"]
    x, y = widgets.marks["bone LeftLeg"][:2]
    knee, heading = ((x - left) / (right - left), (y - top) / (bottom - top)), ui.editor.view.follow.heading
    ui.drag("viewport", knee, (knee[0], 0.2), (knee[0], 0.1))
    ui.wait(0.25)
    assert ui.editor.sim.body("crate").position[1] < 0.3  # which is behind the knee
    ui.click("viewport", 0.85, 0.9)
    assert ui.editor.selection.ids == ("floor",)
    ui.drag("viewport", knee, (0.7, knee[1]), (0.8, knee[1]), code="Right")
    assert ui.editor.view.follow.heading != heading
    assert "slot search" not in widgets.marks

    ui.click("pick hips")
    ui.press("Escape")
    assert ui.editor.fitting.picking is None
    ui.click("panel Character")
    ui.frames()
    assert "bone LeftLeg" not in widgets.marks
