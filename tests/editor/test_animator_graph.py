"""The Graph panel, used by mouse and keyboard."""

import time

import numpy as np
import pytest

import cinder
from cinder.anim import (
    AnimatorGraph,
    Blend1D,
    Blend2D,
    Condition,
    Event,
    Leaf,
    Parameter,
    Plant,
    State,
    Transition,
)
from cinder.project import Project, set_value
from cinder_panels import widgets
from cinder_panels.graph import reasons, slide_plot
from cinder_panels.graph.arrange import positions
from tests.fit.rigs import walker
from tests.support.fitting import settle
from tests.support.scenes import scene

AT = "player.animator"
SMALL = AnimatorGraph(
    parameters=(Parameter("speed"), Parameter("lean")),
    states=(
        State(
            "move",
            Blend2D("lean", "speed", (Leaf("Idle"), Leaf("Walk", point=(0, 2)), Leaf("Run", point=(2, 0)))),
            events=(Event("footstep", 0.5),),
        ),
        State("duck", Leaf("CrouchIdle")),
    ),
    transitions=(Transition(source="move", target="duck", conditions=(Condition("speed", above=3),)),),
)


def project_with(graph):
    project = cinder.load_project()
    document = set_value(set_value(project.document, AT, graph), "entities", project.document.entities[:1])
    return Project(project.folder, document)


@pytest.fixture
def open_graph(open_sandbox):
    def open_one(graph=SMALL):
        ui = open_sandbox(project_with(graph))
        ui.click("panel Graph")
        ui.click("graph enlarge")
        ui.frames(3)
        return ui

    return open_one


def graph_of(ui):
    return ui.editor.doc.current.player.animator


def fitted(ui, role):
    return next(each for each in ui.editor.doc.current.player.fit.clips if each.role == role)


def context_of(ui):
    return ui.sandbox.host.panels["Graph"].context


def pick(ui, widget, option):
    ui.click(widget)
    if f"option {option}" in widgets.marks:
        ui.click(f"option {option}")
    else:  # further down a long list
        ui.type(option)
        ui.press("Enter")


def enter(ui, widget, text):
    ui.key("LeftCtrl", True)
    ui.click(widget)
    ui.key("LeftCtrl", False)
    ui.press("LeftCtrl", "A")
    ui.type(text)
    ui.press("Enter")
    ui.frames()


def double_click(ui, widget, x=0.4, y=0.5):
    ui.point_at(widget, x, y)
    for down in (True, False, True, False):
        ui.button(down)
    ui.frames()


def pull(ui, start, end):
    ui.point_at(start)
    ui.button(True)
    ui.point_at(end, 0.3)
    ui.point_at(end, 0.4)
    ui.button(False)
    ui.frames(2)


def test_a_working_graph_is_built_from_nothing(open_graph):
    ui = open_graph()
    ui.click("delete graph")
    ui.click("graph Parameters")
    for index, (kind, name) in enumerate([("float", "speed"), ("bool", "crouched")]):
        pick(ui, "add parameter", kind)
        enter(ui, f"parameter name {index}", name)

    double_click(ui, "node state")
    enter(ui, "state name", "go ##1 %s")
    pick(ui, "tree kind", "1D blend")
    pick(ui, f"{AT}.states.0.tree.children.0.clip", "Idle")
    pick(ui, "add clip", "Run")
    enter(ui, f"number {AT}.states.0.tree.children.1.threshold", "8")
    ui.click("back to states")

    double_click(ui, "graph canvas", 0.8, 0.7)
    enter(ui, "state name", "duck")
    ui.click("open state")
    pick(ui, f"{AT}.states.1.tree.clip", "CrouchIdle")
    ui.click("back to states")
    for source, target in [("go ##1 %s", "duck"), ("duck", "go ##1 %s")]:
        pull(ui, f"grip {source}", f"node {target}")
        pick(ui, "add condition", "crouched")
    pick(ui, f"{AT}.transitions.1.conditions.0.test", "off")

    run = fitted(ui, "run")
    assert graph_of(ui).states[0].tree == Blend1D(
        "speed", (Leaf("Idle"), Leaf("Run", 4, run.plants, threshold=8))
    )
    animator = ui.editor.sim.animator
    ui.key("S", True)
    ui.wait(0.5)
    assert animator.status.node_weights["go ##1 %s", (1,)] == pytest.approx(4 / 8, abs=0.01)
    ui.hold("C", seconds=0.5)
    assert animator.status.state_weights["duck"] == 1
    ui.wait(0.5)
    assert animator.status.state_weights["go ##1 %s"] == 1
    causes = [reasons.cause(context_of(ui), each) for each in animator.status.changes]
    assert causes == ["crouched on", "crouched off"]


@pytest.mark.pixels
def test_a_transition_says_why_it_waits_and_a_pin_previews_it_apart_from_the_game(open_graph):
    ui = open_graph()
    ui.click("graph show the character")
    ui.frames(3)
    ui.click("arrow 0")
    context = context_of(ui)
    assert context.transition == 0
    assert reasons.obstacle(context, SMALL.transitions[0]) == "speed is 0.00, not above 3"
    ui.editor.transport.paused = True
    context.select()
    ui.frames(2)
    digest, standing = ui.editor.sim.state_hash(), ui.sandbox.renderer.read_picture("preview").astype(int)
    ui.click("graph Parameters")
    enter(ui, "value speed", "5")
    ui.wait(0.5)
    assert context.status.state == "duck"
    assert (np.abs(ui.sandbox.renderer.read_picture("preview") - standing).max(axis=2) > 60).mean() > 0.03
    assert ui.editor.sim.state_hash() == digest
    assert ui.editor.doc.history.undo_label is None
    ui.click("graph end preview")
    assert context.status.state == "move"


def test_points_events_and_states_are_dragged_as_one_undo_each_and_keep_the_phase(open_graph):
    ui = open_graph()
    ui.drag("node duck", (0.3, 0.5), (0.5, 1), (0.8, 2))
    assert ui.editor.doc.history.undo_label == "Move a state"
    moved = graph_of(ui)
    double_click(ui, "node move")
    ui.editor.sim.animator.seek(0.3)
    start = ui.editor.sim.ticks
    ui.drag(f"graph handle {AT}.states.0.tree.children.1.point", (0.5, 0.5), (1, 0.5), (4, 0.5))
    x, y = graph_of(ui).states[0].tree.children[1].point
    assert x > 0.2
    assert y == pytest.approx(2, abs=0.02)
    pull(ui, "event 0", "graph phase")
    assert ui.editor.sim.animator.graph.states[0].events[0].phase == pytest.approx(0.4, abs=0.02)
    idle = next(clip for clip in ui.editor.sim.animator.rig.clips if clip.name == "Idle")
    played = (ui.editor.sim.ticks - start) / 60 / (idle.end - idle.start)
    assert ui.editor.sim.animator.status.phase == pytest.approx(0.3 + played, abs=1e-4)
    ui.press("LeftCtrl", "Z")
    ui.press("LeftCtrl", "Z")
    assert graph_of(ui) == moved


def test_a_mistake_is_marked_and_mended_while_the_last_sound_graph_plays(open_graph):
    ui = open_graph()
    ui.editor.doc.edit(("player", "animator", "states", 1, "tree", "clip"), "Wlak", "Clip")
    ui.editor.doc.edit(("player", "character", "run_speed"), 2, "Run speed")
    ui.frames(2)
    assert (ui.editor.sim.animator.graph, ui.player.settings.run_speed) == (SMALL, 2)
    ui.click("problem 0")
    ui.click(f"mend {AT}.states.1.tree.clip")
    assert ui.editor.sim.animator.graph.states[1].tree == Leaf("Walk", 1.5, fitted(ui, "walk").plants)


def test_a_project_with_a_mistake_in_its_graph_opens_to_be_mended(open_graph):
    broken = AnimatorGraph(states=(State("only", Leaf("Wlak")),))
    with pytest.raises(cinder.BadFileError, match='Did you mean "Walk"'):
        cinder.Simulation(project_with(broken))
    ui = open_graph(broken)
    assert graph_of(ui) == broken
    ui.click("node only", 0.3)
    ui.click(f"mend {AT}.states.0.tree.clip")
    assert ui.editor.sim.animator.status.state == "only"


def test_renames_follow_through_and_deletions_can_be_undone(open_graph):
    ui = open_graph()
    ui.click("graph Parameters")
    enter(ui, "parameter name 0", "pace")
    ui.click("node duck", 0.3)
    enter(ui, "state name", "move")
    assert "is taken" in ui.editor.notices.current.text
    enter(ui, "state name", "low")
    renamed = graph_of(ui)
    assert renamed.states[0].tree.y == "pace"
    assert renamed.transitions == (
        Transition(source="move", target="low", conditions=(Condition("pace", above=3),)),
    )
    ui.click("node low", 0.3)
    ui.press("Delete")
    assert ([state.id for state in graph_of(ui).states], graph_of(ui).transitions) == (["move"], ())
    ui.press("LeftCtrl", "Z")
    assert graph_of(ui) == renamed


def test_a_masked_layer_is_added_and_undone_while_it_is_on_show(open_graph):
    ui = open_graph()
    pick(ui, "layer", "Add a layer…")
    ui.click("mask upper body")
    pick(ui, f"{AT}.layers.0.mode", "additive")
    (layer,) = ui.editor.sim.animator.graph.layers
    assert (layer.mask, layer.mode) == (("Spine",), "additive")
    for _ in range(3):
        ui.press("LeftCtrl", "Z")
    assert graph_of(ui) == SMALL
    assert "node move" in widgets.marks


def test_a_clips_sync_markers_are_added_moved_and_removed(open_graph):
    ui = open_graph()
    context_of(ui).open(0, (1,))
    ui.frames(2)
    ui.click("add plant")
    ui.click("add plant")
    ui.click(f"{AT}.states.0.tree.children.1.plants.1.up", 0.97)
    left, right = ui.editor.sim.animator.graph.states[0].leaves()[1].plants
    assert (left, right.foot, right.down, right.up > 0.95) == (Plant("left", 0, 0.35), "right", 0.5, True)
    ui.click("delete plant 0")
    assert graph_of(ui).states[0].leaves()[1].plants == (right,)


def test_the_picture_shows_a_model_with_the_facing_that_it_plays_at(open_sandbox, monkeypatch):
    ui = open_sandbox(scene(player__scale=0.5, player__facing_degrees=90, player__heading_degrees=180))
    ui.click("workspace Animate")
    drawn = []
    monkeypatch.setattr(ui.editor.renderer, "render", lambda scene, *_, **__: drawn.append(scene) or 0)
    ui.frames()
    in_game = ui.editor.view.player.transform
    shown = drawn[0].models[0].transform[:3, :3]
    assert shown / np.linalg.norm(shown[0]) == pytest.approx(in_game[:3, :3] / 0.5, abs=1e-5)


def test_states_are_boxed_moved_copied_pasted_and_connected_from_a_menu(open_graph):
    ui = open_graph()
    ui.drag("graph canvas", (0.02, 0.02), (0.5, 0.5), (0.98, 0.98))
    assert context_of(ui).states == {0, 1}
    before = positions(context_of(ui).layer)
    ui.drag("node duck", (0.3, 0.5), (0.3, 1), (0.3, 1.5))
    assert np.subtract(positions(context_of(ui).layer), before) == pytest.approx(
        np.array([(0, 46)] * 2), abs=2
    )
    ui.press("LeftCtrl", "C")
    ui.click("graph canvas", 0.2, 0.8, code="Right")
    ui.click("menu item Paste")
    assert (graph_of(ui).transitions[1].source, context_of(ui).states) == ("move 2", {2, 3})
    ui.click("node duck", 0.3, code="Right")
    ui.click("menu item Make transition")
    ui.click("node move 2", 0.3)
    assert (graph_of(ui).transitions[2].source, graph_of(ui).transitions[2].target) == ("duck", "move 2")
    ui.click("node duck 2", 0.3)
    ui.press("LeftCtrl", "D")
    ui.key("LeftShift", True)
    ui.click("node duck", 0.3)
    ui.key("LeftShift", False)
    assert [state.id for state in graph_of(ui).states][4:] == ["duck 3"]
    ui.press("Delete")
    assert [state.id for state in graph_of(ui).states] == ["move", "move 2", "duck 2"]
    assert ui.editor.notices.current.text == "Delete states. Also: Removed 2 transitions."


def test_a_trees_slide_is_marked_out_of_date_until_it_is_measured_again(open_graph, monkeypatch):
    planting = cinder.load_project().document.player.animator.planting
    tree = Blend1D("speed", (Leaf("Idle"), Leaf("Walk", 1.5, threshold=1.5)))
    other = State("other", tree, match_ground_speed="speed")
    monkeypatch.setattr(slide_plot, "points_along", lambda *_: ((6.5,),))
    ui = open_graph(
        AnimatorGraph(parameters=SMALL.parameters, states=(State("first"), other), planting=planting)
    )
    slides = ui.sandbox.host.panels["Graph"].tree.slides

    def worst():
        while not (slides.latest.is_whole or slides.latest.problem):
            time.sleep(0.05)
            ui.frames()
        return slides.shown.worst[0]

    double_click(ui, "node other")
    ui.click("graph ruler", 0.3, 0.9)
    assert (context_of(ui).status.state, list(context_of(ui).preview.pins)) == ("other", ["speed"])
    assert worst() > 0.06
    ui.click("add clip")
    ui.type("spr")
    ui.frames(2)
    assert context_of(ui).preview.shown.clip == "Sprint"
    ui.press("Enter")
    ui.frames()
    assert slides.shown is slides.earlier is not slides.latest
    assert worst() < 0.02


def test_a_file_dropped_on_an_open_blend_adds_its_clip_at_its_speed(open_graph, tmp_path):
    ui = open_graph()
    ui.editor.doc.edit(("player", "fit"), None, "Set up by hand")
    double_click(ui, "node move")
    ui.drop(walker(tmp_path / "jog.glb", clips={"run": "Jogging"}))
    settle(ui)
    added = graph_of(ui).states[0].tree.children[3]
    assert (added.clip, len(added.plants), added.point[1]) == ("Jogging", 2, added.ground_speed)
    assert added.ground_speed > 2
