"""The Fit panel, and dropping a character on the viewport."""

import pytest

from cinder.fit import fit_character
from cinder_panels import widgets
from cinder_panels.fit.footprint_shapes import slide_color
from cinder_panels.widgets import theme
from tests.fit.rigs import walker
from tests.gltf.building import Gltf, block
from tests.support.fitting import settle
from tests.support.scenes import scene


def slide_curve(ui):
    settle(ui, slide=True)
    return ui.sandbox.host.panels["Fit"].slide.curve


def test_a_character_dropped_on_the_viewport_is_played_and_can_be_corrected_and_undone(
    open_sandbox, tmp_path
):
    ui = open_sandbox(scene())
    ui.point_at("viewport")
    ui.drop(walker(tmp_path / "hero.glb", yaw=180))
    settle(ui)
    assert ui.editor.view.player.model.path.name == "hero.glb"
    assert "faces -Z" in ui.editor.notices.current.text

    ui.click("fit page Clips")
    ui.click("fit run")
    ui.click("option (none)")
    settle(ui)
    playing = {leaf.clip for leaf in ui.editor.sim.animator.graph.states[0].leaves()}
    assert playing & {"Idle", "Walking", "Running"} == {"Idle", "Walking"}
    ui.drag("fit speed of Walking", (0.5, 0.5), (0.7, 0.5), (0.9, 0.5))
    settle(ui)
    assert ui.editor.sim.player.settings.walk_speed > 1.2
    ui.click("fit page Body")
    assert "fit left.toe" in widgets.marks
    for _ in range(3):
        ui.editor.doc.undo()
    ui.frames(2)
    assert ui.editor.view.player.model.path.name == "mannequin.glb"


def test_a_prop_dropped_on_the_viewport_goes_to_the_assets_panel(open_sandbox, tmp_path):
    ui, gltf = open_sandbox(scene()), Gltf()
    block(gltf, (1, 1, 1))
    ui.point_at("viewport")
    ui.drop(gltf.save(tmp_path / "crate.glb"))
    settle(ui)
    assert ui.editor.view.player.model.path.name == "mannequin.glb"
    assert "asset play" in widgets.marks


def test_switching_the_lock_off_shows_in_the_figure_the_footprints_and_the_curve(open_sandbox, tmp_path):
    ui = open_sandbox(
        fit_character(scene(), walker(tmp_path / "hero.glb"), corrections={"speed of Walking": 1.3})
    )
    prints = ui.editor.footprints
    ui.hold("W", "X", seconds=1)
    ui.frames(2)
    assert not prints.prints  # the panel is hidden
    ui.click("panel Fit")
    locked = slide_curve(ui)
    ui.hold("W", "X", seconds=2.5)
    assert prints.slide < 0.02
    assert len(ui.editor.view.scene.batches[-1].transforms) == len(prints.prints) >= 3
    assert prints.prints[-1].transform[1, 3] == pytest.approx(0, abs=0.01)

    spikes = ui.editor.view.scene.batches[-2].transforms
    assert spikes[:, 1, 1] == pytest.approx([2 * each.snap for each in prints.prints])
    assert 0.002 < prints.snap < 0.06

    ui.click("player.animator.planting.lean_strength", 0.97)
    ui.click("planting landing")
    planting = ui.editor.sim.animator.graph.planting
    assert (planting.lean_strength > 1.8, planting.landing) == (True, False)
    ui.click("planting lock")
    ui.hold("W", "X", seconds=4)
    assert prints.slide > 0.06
    assert slide_color(prints.slide) == pytest.approx(tuple(theme.RED)[:3])
    unlocked = slide_curve(ui)
    assert max(slide for _, slide in locked) < 2 < 6 < max(slide for _, slide in unlocked)


def test_picking_another_clip_in_the_graph_brings_that_clips_plants(open_sandbox):
    ui = open_sandbox(scene())
    before = ui.editor.doc.current.player.animator.states[0].leaves()
    ui.click("panel Graph")
    ui.sandbox.host.panels["Graph"].context.open(0)
    ui.frames(3)
    ui.click("player.animator.states.0.tree.children.1.clip")
    ui.click("option Sprint")
    assert (
        ui.editor.doc.current.player.animator.states[0].leaves()[1].plants
        == before[3].plants
        != before[1].plants
    )
