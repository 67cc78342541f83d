"""The Fit panel's React page."""

from cinder.fit import fit_character
from cinder_panels import widgets
from tests.fit.creatures import beast
from tests.support.fitting import settle
from tests.support.scenes import scene


def on_the_page(open_sandbox, project, section):
    ui = open_sandbox(project)
    for name in ("panel Fit", "fit page React", f"react section {section}"):
        ui.click(name)
    return ui


def test_the_buttons_shove_knock_down_and_turn_the_head(open_sandbox):
    ui = on_the_page(open_sandbox, scene(), "Falls")
    sim = ui.editor.sim
    ui.click("shove")
    ui.wait(1)
    assert (sim.player.position[2] < -0.5, sim.is_down()) == (True, False)
    ui.click("react section Look")
    ui.click("look left")
    ui.wait(0.5)
    head = sim.animator.rig.skeleton.find("Head")
    assert sim.player_pose()[1].bones[head, 0, 2] > 0.8
    ui.click("player.look.enabled")
    ui.wait(0.1)
    assert abs(sim.player_pose()[1].bones[head, 0, 2]) < 0.1
    ui.click("react section Falls")
    ui.click("knock down")
    ui.wait(0.2)
    assert sim.is_down()


def test_the_suggested_springs_are_added_tuned_and_removed(open_sandbox, tmp_path):
    ui = on_the_page(
        open_sandbox, fit_character(scene(), beast(tmp_path / "dog.glb", 2, {"Walk": (0.5, 1.0)})), "Springs"
    )
    ui.click("suggest springs")
    ui.click("chain 0")
    ui.enter("player.springs.chains.0.drag", "0.7")
    assert [chain.drag for chain in ui.editor.sim.project.document.player.springs.chains] == [0.7]
    assert "suggest springs" not in widgets.marks
    ui.click("remove chain 0")
    ui.frames(2)
    assert not ui.editor.sim.project.document.player.springs.chains
    ui.click("add chain")
    ui.editor.fitting.picking.chosen("Head")
    ui.frames(2)
    assert [chain.bone for chain in ui.editor.sim.project.document.player.springs.chains] == ["Head"]


def test_a_designs_reactions_and_look_are_in_the_inspector(open_sandbox, tmp_path):
    ui = open_sandbox(scene())
    ui.sandbox.host.panels["Assets"].open(beast(tmp_path / "dog.glb", 2, {"Walk": (0.5, 1.0)}))
    settle(ui)
    ui.click("asset character")
    settle(ui)
    ui.editor.selection.ids = (ui.editor.sim.project.document.entities[-1].id,)
    ui.editor.window.show_panel("Inspector")
    for name in (
        "unfold characters.dog.look",
        "give characters.dog.look.head",
        "characters.dog.look.enabled",
    ):
        ui.move_pointer(60, 600)
        ui.scroll(-60)
        ui.click(name)
    look = ui.editor.sim.project.document.characters[0].look
    assert (look.enabled, look.head is None) == (False, False)
