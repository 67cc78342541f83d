"""Clips that measure themselves, ranges, the clipboard, arrows and cut names, all without the window."""

import itertools

import numpy as np
import pytest
from msgspec.structs import replace

import cinder
from cinder.anim import AnimatorGraph, Blend1D, Blend2D, Event, Leaf, Parameter, State
from cinder.audio import Material, Variant
from cinder.fit import fit_character
from cinder.project import set_value
from cinder_panels.graph import clipboard, edits, routing
from cinder_panels.graph.arrange import NODE, positions
from cinder_panels.state.blend_trees import rows_of
from cinder_panels.state.clip_measures import ClipMeasures
from cinder_panels.state.document import OpenDocument
from cinder_panels.state.notices import Log, Notices
from cinder_panels.text import side_effects
from cinder_panels.text.shortening import shortened
from cinder_panels.widgets.controls import matching
from tests.support.scenes import scene

GRAPH = ("player", "animator")
TREE = (*GRAPH, "states", 0, "tree")
SPEEDS = tuple(map(Parameter, ("speed", "right_speed", "forward_speed", "lean")))


@pytest.fixture(scope="module")
def running():
    project = scene()
    with cinder.Simulation(project, workers=0) as sim:
        model = project.load_player()
        yield sim, replace(model, rig=sim.animator.rig)


@pytest.fixture
def edited(running):
    """Opens a document whose one state has a tree, and returns it with its measures."""
    sim, model = running

    def open_one(tree=None):
        graph = AnimatorGraph(parameters=SPEEDS, states=(State("move", tree),))
        document = set_value(sim.project.document, GRAPH, graph) if tree else sim.project.document
        doc = OpenDocument(replace(sim.project, document=document), document, Notices(Log(), lambda: None))
        measures = ClipMeasures(doc, sim, lambda: model)
        doc.complete = measures.complete
        return doc, measures

    return open_one


def tree_of(doc):
    return doc.current.player.animator.states[0].tree


def line(doc):
    children = sorted(tree_of(doc).children, key=lambda each: each.threshold)
    return [(each.clip, each.threshold, each.ground_speed) for each in children]


def add(doc, clip):
    doc.edit(TREE, edits.with_child(tree_of(doc), Leaf(clip)), "Add a clip")
    return " ".join(doc.side_effects.lines) if doc.side_effects else ""


def test_a_clip_is_measured_and_placed_in_the_step_that_adds_or_renames_it(edited):
    doc, _ = edited(Blend1D("speed", (Leaf("Idle"),)))
    assert add(doc, "Run") == "Measured Run: 4 m/s forward, 2 foot plants. Placed Run at speed 4."
    doc.edit((*TREE, "children", 1, "clip"), "Walk", "By its name alone")
    assert line(doc) == [("Idle", 0, 0), ("Walk", 1.5, 1.5)]
    assert "suits a 2D blend" in add(doc, "StrafeLeft")
    assert line(doc)[2] == ("StrafeLeft", 1.57, 1.5)
    assert "no walk or run" in add(doc, "Wave")
    for _ in range(4):
        doc.undo()
    assert line(doc) == [("Idle", 0, 0)]


def test_a_clip_goes_by_its_direction_on_a_plane_and_stays_put_on_an_axis_that_is_no_speed(edited):
    doc, _ = edited(Blend2D("right_speed", "forward_speed", (Leaf("Idle"),)))
    add(doc, "WalkBackLeft")
    assert tree_of(doc).children[1].point == (-1.06, -1.06)
    doc, _ = edited(Blend1D("lean", (Leaf("Idle"),)))
    add(doc, "Run")
    assert line(doc)[1] == ("Run", 1, 4)


def test_values_that_were_set_by_hand_survive_other_edits(edited):
    doc, _ = edited(
        Blend1D("speed", (Leaf("Idle"), Leaf("Walk", 1.4, threshold=2), Leaf("Run", threshold=9)))
    )
    doc.edit((*TREE, "children"), tree_of(doc).children[1:], "Remove a clip")
    doc.edit((*GRAPH, "states", 0, "id"), "go", "Rename")
    doc.edit((*TREE, "children"), (*tree_of(doc).children, Leaf("Sprint", 6, threshold=12)), "Add")
    assert line(doc) == [("Walk", 2, 1.4), ("Run", 9, 0), ("Sprint", 12, 6)]


def test_a_range_is_one_row_is_edited_as_one_and_gives_way_to_a_clip_inside_it(edited):
    doc, _ = edited(
        Blend1D("speed", (Leaf("Run", 4, threshold=4), Leaf("Idle"), Leaf("Run", 4, threshold=1)))
    )
    assert rows_of(tree_of(doc)) == [[1], [2, 0]]
    doc.edit((*TREE, "children", 2, "ground_speed"), 4.1, "Ground speed")
    assert line(doc)[1:] == [("Run", 1, 4.1), ("Run", 4, 4.1)]
    assert "takes over the range from 1 to 1.5 from Run" in add(doc, "Walk")
    assert line(doc)[1:] == [("Walk", 1, 1.5), ("Walk", 1.5, 1.5), ("Run", 4, 4.1)]
    assert ("not added again" in add(doc, "Walk"), len(line(doc))) == (True, 4)
    doc.edit((*TREE, "children", 2, "clip"), "Sprint", "Pick a clip")
    assert line(doc)[1:] == [("Run", 4, 4.1), ("Sprint", 6.5, 6.5)]


def test_clips_from_a_text_editor_are_left_as_written_and_pointed_out_with_a_cure(edited):
    doc, measures = edited()
    assert measures.problems() == []
    walk = tree_of(doc).children[1]
    tree = Blend1D("speed", (Leaf("Idle"), replace(walk, clip="Sprint"), Leaf("Run", threshold=9)))
    doc.edit(TREE, tree, "Reload from disk", as_given=True)
    assert tree_of(doc) == tree
    problems = [measures.problems() for _ in range(9)][-1]
    assert "Sprint has the speed and plants of" in problems[0].text
    assert problems[1].text == 'In the state "move", Run has no ground speed, but goes at 4 m/s.'
    for problem in problems:
        problem.cure.action()
    assert (line(doc)[1:], measures.problems()) == ([("Run", 4, 4), ("Sprint", 6.5, 6.5)], [])


def test_deleting_a_state_and_renaming_a_parameter_say_what_went_with_them(edited):
    doc, _ = edited()
    graph = doc.current.player.animator
    doc.edit(GRAPH, edits.with_layer(graph, 0, edits.without_states(graph.all_layers[0], {"move"})), "Delete")
    lost = sum("move" in (each.source, each.target) for each in graph.transitions)
    assert doc.side_effects.lines == [f"Removed {lost} transitions.", 'The default state is now "strafe".']
    doc.edit(GRAPH, edits.parameter_renamed(doc.current.player.animator, 0, "pace"), "Rename")
    assert doc.side_effects.lines == [
        'The game sets parameters by name, and the graph no longer has "speed".'
    ]


def test_a_correction_lists_the_speeds_that_it_changed_but_not_itself():
    project = scene()
    after = fit_character(project, corrections={"sprint": ""}).document
    lines = side_effects.of_fit(project.document, after, ["sprint"])
    assert lines == ["Sprint speed: 6.5 to 5.2 m/s.", 'Changed the state "move".']


def test_pasted_states_get_free_names_places_and_parameters_and_another_models_speeds(edited):
    doc, _ = edited()
    player = doc.current.player
    layer = player.animator.all_layers[0]
    text = clipboard.as_text(clipboard.copied(player, layer, {0, 1}), doc.project)
    grown = clipboard.with_states(player.animator, 0, clipboard.from_text(text, player), None)
    assert [(each.id, each.tree) for each in grown.states[-2:]] == [
        (f"{each.id} 2", each.tree) for each in layer.states[:2]
    ]
    assert {(each.source, each.target) for each in grown.transitions[len(layer.transitions) :]} == {
        ("move 2", "strafe 2"),
        ("strafe 2", "move 2"),
    }
    for a, b in itertools.combinations(positions(grown.all_layers[0]), 2):
        assert (np.abs(np.subtract(a, b)) > NODE).any()

    doc.edit(("player", "scale"), 0.5, "Scale")
    doc.edit(GRAPH, edits.emptied(player.animator), "Empty")
    small = doc.current.player
    doc.edit(
        GRAPH, clipboard.with_states(small.animator, 0, clipboard.from_text(text, small), (0, 300)), "Paste"
    )
    graph = doc.current.player.animator
    assert {each.name for each in graph.parameters} == {"speed", "right_speed", "forward_speed", "strafing"}
    run = next(each for each in graph.states[1].leaves() if each.clip == "Run")
    assert (run.ground_speed, run.threshold) == pytest.approx((2, 2), abs=0.02)


def test_a_pasted_state_brings_the_sounds_that_another_project_lacks(tmp_path):
    project = scene()
    swish = Material("swish", variants=(Variant("sounds/swish.wav"),), bus="effects", volume_db=-3)
    document = set_value(project.document, ("audio", "materials"), (*project.document.audio.materials, swish))
    document = set_value(document, (*GRAPH, "states", 0, "events"), (Event("swing", 0.5, sound="swish"),))
    content = clipboard.copied(document.player, document.player.animator.all_layers[0], {0})
    text = clipboard.as_text(content, replace(project, folder=tmp_path, document=document))

    content = clipboard.from_text(text.replace('"effects"', '"gone"'), document.player)
    graph = clipboard.with_states(project.document.player.animator, 0, content, None)
    pasted = set_value(clipboard.with_sounds(project, content), GRAPH, graph)
    moved = Variant((tmp_path / "sounds/swish.wav").as_posix())
    assert pasted.audio.materials[-1] == replace(swish, variants=(moved,), bus="master")
    assert side_effects.of_graph_edit(project.document, pasted) == ['Added sounds: "swish".']
    assert clipboard.with_sounds(replace(project, document=document), content) == document


@pytest.mark.parametrize(
    "text", ["", "move", "[1]", '{"type": "other"}', "[" * 100_000, '{"made_for": 3}', "\ud800"]
)
def test_other_text_on_the_clipboard_is_no_graph(text):
    assert clipboard.from_text(text, scene().document.player) is None


@pytest.mark.parametrize("seed", range(4))
def test_arrows_go_round_the_states_of_a_crowded_grid(seed):
    random = np.random.default_rng(seed)
    middles = np.array(list(itertools.product(range(5), range(5)))) * (176, 96) + random.integers(
        -9, 9, (25, 2)
    )
    for source, target in (random.choice(25, 2, replace=False) for _ in range(15)):
        others = np.delete(middles, [source, target], axis=0).astype(float)
        way = routing.around(tuple(middles[source]), tuple(middles[target]), seed % 2, others)
        points = np.concatenate([np.linspace(a, b, 60) for a, b in itertools.pairwise(way)])
        assert (np.abs(points[:, None] - middles) > np.divide(NODE, 2)).any(axis=2).all()


@pytest.mark.parametrize("room", [9, 12, 16])
@pytest.mark.parametrize(
    "names",
    [
        ["Running_A", "Running_B", "Running_Strafe_Left", "Running_Strafe_Right"],
        ["1H_Melee_Attack_Chop", "2H_Melee_Attack_Chop", "1H_Ranged_Attack_Chop", "1H_Melee_Attack_Stab"],
        [f"Strafe{way} (mannequin)" for way in ("Left", "LeftForward", "LeftBack", "Right", "RightBack")],
        [f"Armature|mixamo.com|Take 00{number}|Layer0" for number in range(3)],
        ["a" * 30, "a" * 29 + "b", "a" * 15 + "b" + "a" * 14],
    ],
)
def test_names_that_differ_still_differ_when_they_are_cut(names, room):
    cut = [shortened(name, room, len, names) for name in names]
    assert (len(set(cut)), max(map(len, cut)) <= room) == (len(names), True), cut


def test_a_sentence_loses_its_end_and_a_name_its_middle():
    assert shortened("Drag any slider to see", 12, len) == "Drag any sl…"
    assert shortened("Running_Strafe_Left", 12, len) == "Running…Left"


def test_a_search_finds_every_word_in_any_order_and_an_exact_match_first():
    clips = ["Running_Strafe_Left", "Walk_Left", "Run"]
    assert (matching(clips, "left run"), matching(clips, "run")) == ([0], [2, 0])
