"""Edits of moves, and of what moves refer to, without the window."""

import itertools

import pytest
from msgspec.structs import replace

from cinder.anim import check_graph
from cinder.project import (
    Character,
    CharacterDesign,
    Entity,
    HitVolume,
    Limit,
    Move,
    MoveWindow,
    get_value,
    set_value,
)
from cinder_panels.graph import edits as graph_edits
from cinder_panels.input.renaming import with_control_renamed
from cinder_panels.moves import edits
from cinder_panels.scene import components
from cinder_panels.state.move_lists import PLAYER, owner_of, settings_at, state_ids, with_graph_setting
from tests.editor.test_moves_panel import with_presets
from tests.support.scenes import playground, scene

ROLL = Move(id="roll", state="dodge", recovery_state="land", recovery=0.1)
GUARD = Entity(id="guard", character=Character(moves=(ROLL,)))
COMBO = (
    Move(id="jab", windows=(MoveWindow(moves=("hook",)), MoveWindow(moves=("hook", "jump")), MoveWindow())),
    Move(id="hook"),
    Move(id="air", during=("hook", "jab")),
)
LIMITS = tuple(Limit(take="a", figure=each, min=0) for each in ("hook_count", "hook_up", "air_distance"))


def test_windows_during_and_limits_follow_a_renamed_move():
    document = edits.renamed(scene(player__moves=COMBO, limits=LIMITS).document, PLAYER, "hook", "cross")
    jab, cross, air = document.player.moves
    assert [each.moves for each in jab.windows] == [("cross",), ("cross", "jump"), ()]
    assert (cross.id, air.during) == ("cross", ("cross", "jab"))
    document = edits.renamed(document, PLAYER, "air", "sky")
    assert [each.figure for each in document.limits] == ["cross_count", "hook_up", "air_distance"]


def test_a_removed_move_takes_its_limits_and_any_window_that_was_only_for_it():
    document = edits.renamed(scene(player__moves=COMBO, limits=LIMITS).document, PLAYER, "hook", None)
    jab, air = document.player.moves
    assert [each.moves for each in jab.windows] == [("jump",), ()]
    assert air.during == ("jab",)
    assert document.limits == LIMITS[1:]


@pytest.mark.parametrize(
    ("move", "field", "value", "others"),
    [
        ({}, "distance", 3, {"duration": 0.3}),
        ({"duration": 0.05}, "distance", 10, {"duration": 0.117}),
        ({"duration": 0.5, "distance": 1}, "duration", 0, {"duration": 0.017}),
        ({"height": 1}, "climb", True, {"when": ("ledge",), "height": 0, "duration": 0.3}),
        ({"height": 1, "gravity": 2}, "overlay", True, {"height": 0, "gravity": 1}),
        ({}, "direction", "away", {"when": ("wall",)}),
        ({"direction": "away", "when": ("wall",)}, "when", (), {"direction": "stick"}),
        ({"max_speed": 2}, "min_speed", 3, {"max_speed": 3}),
        ({"min_speed": 2}, "max_speed", 1, {"min_speed": 1}),
        ({}, "hit", HitVolume(phase="recovery"), {"recovery": 0.2}),
        ({"height": 1, "ends": "on_landing"}, "gravity", 0, {"duration": 0.3}),
        ({"action": "wave", "trigger": "hold"}, "action", None, {"trigger": "press"}),
        ({}, "cooldown", 1, {}),
    ],
)
def test_a_setting_brings_along_what_it_needs_to_be_valid(move, field, value, others):
    new, changed = edits.with_setting(Move(id="a", **move), (field,), value)
    assert changed == others
    assert new == Move(id="a", **{**move, field: value, **others})
    assert set_value(playground().document, "player.moves", (new,)).player.moves == (new,)


def test_either_end_of_a_window_pushes_the_other_along():
    move = Move(id="a", windows=(MoveWindow(start=0.2, end=0.4),))
    for end, time in itertools.product(("start", "end"), (0.1, 0.5)):
        (window,) = edits.with_setting(move, ("windows", 0, end), time)[0].windows
        assert getattr(window, end) == time
        assert window.start <= window.end


def states_of(document):
    moves = (document.player.moves, document.scene["guard"].character.moves)
    return {(each.state, each.recovery_state) for (each,) in moves}


def test_everyone_s_moves_follow_a_state_that_is_renamed_or_deleted():
    document = scene(GUARD, player__moves=(ROLL,)).document
    graph = document.player.animator
    base, index = graph.all_layers[0], state_ids(graph).index("dodge")
    for layer, wanted in (
        (graph_edits.state_renamed(base, index, "tumble"), ("tumble", "land")),
        (graph_edits.without_states(base, {"land"}), ("dodge", None)),
        (graph_edits.starting_in(base, index), ("dodge", "land")),
    ):
        edited = with_graph_setting(document, ("player", "animator"), graph_edits.with_layer(graph, 0, layer))
        assert states_of(edited) == {wanted}
    in_the_inspector = components.with_setting(
        document, ("player", "animator", "states", index, "id"), "flip"
    )
    assert states_of(in_the_inspector) == {("flip", "land")}


def test_the_graph_panel_does_not_call_a_move_s_state_unreachable_and_renames_it_in_the_move(open_sandbox):
    ui = open_sandbox(with_presets(scene(), "dash"))
    graph, context = ui.editor.doc.current.player.animator, ui.sandbox.host.panels["Graph"].context
    assert "no transition reaches it" in str(check_graph(graph, ui.editor.sim.animator.rig)[0])
    ui.click("panel Graph")
    assert context.problems == []
    context.select(state=state_ids(graph).index("dash"))
    ui.frames(2)
    ui.click("state name")
    ui.type("zoom")
    ui.press("Enter")
    ui.frames()
    assert ui.editor.sim.project.document.player.moves[0].state == "zoom"
    ui.click("delete state")
    assert ui.editor.sim.project.document.player.moves[0].state is None


def test_a_renamed_action_is_followed_by_moves_and_by_the_graph():
    document = with_control_renamed(
        scene(player__moves=(Move(id="a", action="wave"),)).document, "wave", "hi"
    )
    assert document.player.moves[0].action == "hi"
    assert "hi" in [each.name for each in document.player.animator.parameters]
    assert document.bindings["hi"].bindings == playground().document.bindings["wave"].bindings


@pytest.mark.parametrize("has_graph", [False, True])
@pytest.mark.parametrize("design", [None, "twin"])
def test_a_preset_is_added_to_a_placed_character_with_its_state_and_clip(make_sim, design, has_graph):
    player = playground().document.player
    twin = CharacterDesign(id="twin", model=player.model, animator=player.animator)
    own = Character(design=design, moves=(), animator=player.animator if has_graph else None)
    project = scene(characters=(twin,))
    guard = Entity(id="guard", position=(3, 0, 0), character=own)
    project = replace(
        project, document=set_value(project.document, "entities", (*project.document.entities, guard))
    )
    owner = owner_of(project.document, "guard")
    document, notes = edits.with_preset(project, owner, "dash")
    assert notes
    assert (document.player.moves, document.characters[0].moves) == ((), ())
    assert get_value(document, owner).moves[0].state in state_ids(settings_at(document, owner).animator)
    sim = make_sim(replace(project, document=document))
    for _ in range(30):
        sim.step({}, {"guard": {"dash": 1}})
    assert sim.character("guard").position[2] == pytest.approx(-4, rel=0.02)
