"""The Moves panel, used through the window."""

import math

import pytest
from msgspec.structs import replace

from cinder.fit import add_move, move_presets
from cinder.project import Character, Entity, HitVolume, Move, MoveWindow, get_value, save_project, set_value
from cinder.sim import TICK
from cinder.takes import save_take
from cinder_panels import widgets
from cinder_panels.moves.presses import last_presses
from cinder_panels.text.moves import report_text
from cinder_panels.timeline import tracks
from cinder_panels.viewport.hints import current_hints
from tests.editor.test_random_use import assert_saves_and_opens
from tests.editor.test_takes_panels import settled
from tests.fit.rigs import walker
from tests.support.fitting import settle
from tests.support.monkey import Monkey
from tests.support.scenes import crate, scene
from tests.support.takes import recorded

DASH = "player.moves.dash"
GUARD = Entity(id="guard", position=(3, 0, 0), character=Character())


def with_presets(project, *names):
    for name in names:
        project = replace(project, document=add_move(project, name).document)
    return project


@pytest.fixture
def open_moves(open_sandbox):
    def open_one(*presets, project=None, **options):
        ui = open_sandbox(with_presets(project or scene(limits=()), *presets), **options)
        ui.click("panel Moves")
        return ui

    return open_one


def value(ui, path):
    return get_value(ui.editor.doc.current, path)


def ids(ui, path="player.moves"):
    return [each.id for each in value(ui, path)]


def presses(ui):
    return [
        report_text(each)
        for _, each in last_presses(ui.editor.transport.timeline, None, value(ui, "player.moves"))
    ]


def name_it(ui, name):
    ui.frames(2)
    ui.type(name)
    ui.press("Enter")
    ui.frames()


def test_a_preset_is_one_click_and_one_undo_and_works_at_once_in_an_unsaved_project(open_moves):
    ui = open_moves()
    before = ui.editor.doc.current
    ui.click("add preset dash")
    assert "move notes" in widgets.marks
    assert (["Q"], "dash") in current_hints(ui.editor.inputs, value(ui, "player.moves"))
    ui.press("Q")
    assert {"running dash", "move playhead"} <= set(widgets.marks)
    ui.wait(0.5)
    assert not {"running dash", "move playhead"} & set(widgets.marks)
    assert ui.player.position[2] == pytest.approx(-4, rel=0.02)
    ui.press("LeftCtrl", "Z")
    assert ui.editor.doc.current == ui.editor.sim.project.document == before


def test_every_page_of_every_preset_draws_and_has_an_arc(open_moves):
    ui = open_moves(*move_presets())
    panel = ui.sandbox.host.panels["Moves"]
    pages = [name.removeprefix("move page ") for name in widgets.marks if name.startswith("move page ")]
    for move in value(ui, "player.moves"):
        for panel.context.page in pages:
            panel.context.chosen = move.id
            ui.frames()
        assert panel.arc.prediction.start is not None, move.id
        assert len(panel.arc.prediction.hits) >= bool(move.hit), move.id
        panel.context.page = "Main"
        ui.frames()
        assert 0 < sum(name.startswith(f"player.moves.{move.id}.") for name in widgets.marks) <= 8


def test_in_a_wide_dock_the_list_stands_beside_the_move(open_moves):
    ui = open_moves("dash")
    ui.choose("View", "Animate workspace")
    ui.frames(3)
    ui.click("panel Moves")
    assert widgets.marks["move dash"][2] < widgets.marks["bar active"][0]
    ui.drag("edge active end", (0.5, 0.5), (4, 0.5))
    assert value(ui, f"{DASH}.duration") > 0.25


def test_a_blank_move_gets_a_free_key_and_a_distance_makes_it_go(open_moves):
    ui = open_moves()
    ui.click("add blank move")
    name_it(ui, "jump")
    assert "already a move" in ui.editor.notices.current.text
    name_it(ui, "long lunge")
    ui.enter("player.moves.long_lunge.distance", "2")
    ui.press("E")
    ui.wait(0.5)
    assert ui.player.position[2] == pytest.approx(-2, rel=0.02)


def test_moves_are_duplicated_renamed_and_removed(open_moves):
    ui = open_moves("attack")
    ui.click("rename move")
    name_it(ui, "jab")
    assert value(ui, "player.moves.attack_2.during") == ("jab",)
    ui.click("duplicate move")
    assert ids(ui)[:3] == ["jab", "jab_2", "attack_2"]
    ui.click("move jab")
    ui.click("remove move")
    assert "attack_2 started only during it" in ui.editor.notices.current.text
    assert ids(ui)[:2] == ["jab_2", "attack_2"]
    ui.press("LeftCtrl", "D")
    ui.press("F2")
    name_it(ui, "hook")
    assert ids(ui)[:3] == ["jab_2", "hook", "attack_2"]
    ui.press("Delete")
    assert "hook" not in ids(ui)
    assert ui.editor.sim.project.document == ui.editor.doc.current


@pytest.mark.parametrize(
    ("edge", "field"), [("windup", "windup"), ("active", "duration"), ("recovery", "recovery")]
)
def test_dragging_a_phase_snaps_to_ticks_and_is_one_undo(open_moves, edge, field):
    ui = open_moves("dash")
    before, left = ui.editor.doc.current, widgets.marks[f"edge {edge} end"][0]
    width = widgets.marks[f"edge {edge} end"][2] - left
    ui.drag(f"edge {edge} end", (0.5, 0.5), (2, 0.5), (3, 0.5), (5.5, 0.5))
    ticks = value(ui, f"{DASH}.{field}") / TICK
    assert ticks == pytest.approx(round(ticks), abs=0.03)
    assert ticks > get_value(before, f"{DASH}.{field}") / TICK + 3
    assert widgets.marks[f"edge {edge} end"][0] == pytest.approx(left + 5 * width, abs=width)
    ui.press("LeftCtrl", "Z")
    assert ui.editor.doc.current == before


def test_windows_are_added_dragged_given_moves_and_removed(open_moves):
    ui = open_moves("dash")
    ui.click("bar remove window 0")
    assert value(ui, f"{DASH}.windows") == ()
    ui.click("move page Windows")
    ui.click("add window")
    ui.drag("edge window 0 start", (0.5, 0.5), (-20, 0.5))
    ui.drag("edge window 0 end", (0.5, 0.5), (-2, 0.5))
    ui.click(f"{DASH}.windows.0.moves")
    ui.click(f"{DASH}.windows.0.moves jump")
    (window,) = value(ui, f"{DASH}.windows")
    assert (window.start, window.moves) == (0, ("jump",))
    assert 0.1 < window.end < 0.25
    ui.click("viewport", y=0.1)
    ui.drag("edge window 0 end", (0.5, 0.5), (12, 0.5))
    assert value(ui, f"{DASH}.windows") == (MoveWindow(moves=("jump",)),)


def test_a_point_of_the_curve_is_dragged_and_the_distance_stays(open_moves):
    ui = open_moves("dash", size=(1600, 900))
    before = value(ui, f"{DASH}.curve")
    ui.drag("curve point 0", (0.5, 0.5), (0.5, 1.5), (0.5, 9))
    assert value(ui, f"{DASH}.curve") == (0, *before[1:])
    ui.click("curve more")
    assert len(value(ui, f"{DASH}.curve")) == len(before) + 1
    assert ui.sandbox.host.panels["Moves"].arc.prediction.distance == pytest.approx(4, rel=0.02)
    ui.press("LeftCtrl", "Z")
    ui.press("LeftCtrl", "Z")
    assert value(ui, f"{DASH}.curve") == before


def test_states_sounds_and_bones_are_picked_from_the_project_s_own(open_moves):
    ui = open_moves("dash", size=(1600, 900))
    for page, field, name in (("Look and sound", "state", "dodge"), ("Trigger", "action", "wave")):
        ui.click(f"move page {page}")
        ui.click(f"{DASH}.{field}")
        ui.click(f"{DASH}.{field} {name}")
        assert value(ui, f"{DASH}.{field}") == name
    ui.click("move page Hit")
    ui.click(f"give {DASH}.hit")
    for field, name in (("bone", "Hips"), ("sound", "move_whoosh")):
        ui.click(f"{DASH}.hit.{field}")
        if f"{DASH}.hit.{field} search" in widgets.marks:
            ui.click(f"{DASH}.hit.{field} search")
            ui.type(name)
            ui.frames()
        ui.click(f"{DASH}.hit.{field} {name}")
    hit = value(ui, f"{DASH}.hit")
    assert hit == HitVolume(bone="Hips", sound="move_whoosh", offset=(0, 0, 0))
    assert "edge hit end" in widgets.marks


def test_an_edit_that_needs_another_says_so_and_one_that_cannot_be_is_explained(open_moves):
    ui = open_moves(project=scene(player__moves=(Move(id="hop", height=1),)))
    ui.click("move page Motion")
    ui.enter("player.moves.hop.distance", "3")
    assert value(ui, "player.moves.hop") == Move(id="hop", height=1, distance=3, duration=0.3)
    assert "duration" in ui.editor.notices.current.text
    ui.click("move page Trigger")
    ui.click("player.moves.hop.trigger")
    ui.click("player.moves.hop.trigger hold")
    assert "a hold needs an action" in ui.editor.notices.current.text


def test_the_last_presses_say_why_and_follow_rewinding(open_moves):
    ui = open_moves("dash")
    ui.press("Q")
    ui.wait(0.25)
    before = ui.editor.sim.ticks
    ui.press("Q")
    ui.frames()
    refusal, start = presses(ui)
    assert (refusal[:8], refusal[10:], start) == ("dash: 0.", " s of cooldown left", "dash: started")
    assert "press 1" in widgets.marks
    ui.editor.transport.paused = True
    ui.editor.transport.seek(before)
    ui.frames()
    assert presses(ui) == ["dash: started"]
    assert "press 1" not in widgets.marks


def test_try_it_asks_for_the_move_even_from_before_it_was_added(open_moves):
    ui = open_moves()
    ui.click("add preset attack")
    ui.editor.transport.paused = True
    ui.editor.transport.seek(1)
    ui.click("try move")
    ui.editor.transport.paused = False
    ui.frames(2)
    assert presses(ui) == ["attack: started"]


def test_the_press_that_begins_a_combo_does_not_list_its_later_moves(open_moves):
    ui = open_moves("attack")
    ui.press("E")
    assert presses(ui) == ["attack: started"]


def test_the_arc_stays_where_a_move_began_even_after_a_rewind(open_moves):
    ui = open_moves("dash")
    ui.press("Q")
    tick = ui.editor.sim.ticks + 5
    ui.wait(0.5)
    ui.frames()
    assert ui.editor.view.scene.batches[-1].transforms[0, 2, 3] == pytest.approx(-4, abs=0.1)
    ui.editor.transport.paused = True
    ui.editor.transport.seek(tick)
    ui.frames()
    assert ui.player.position[2] < -1
    assert ui.editor.view.scene.batches[-1].transforms[0, 2, 3] == pytest.approx(0, abs=0.01)


def test_the_arc_is_in_the_scene_only_while_the_panel_shows_it_and_starts_at_the_feet(open_moves):
    ui = open_moves("dash", project=scene(player__position=(2, 0, 1), player__heading_degrees=90))
    ui.frames(2)
    with_arc = ui.editor.view.scene.batches
    starts = with_arc[-1].transforms[:, :, 3]
    assert starts[0] == pytest.approx((2, 0, 1), abs=0.06)
    assert starts[:, 0].min() == pytest.approx(2 - 4 - ui.player.settings.radius, abs=0.08)
    for widget, count in (("move arc", 1), ("move arc", 0), ("panel Character", 1)):
        ui.click(widget)
        ui.frames()
        assert len(ui.editor.view.scene.batches) == len(with_arc) - count


def test_a_placed_character_shares_the_player_s_moves_until_it_is_given_its_own(open_moves):
    ui = open_moves("dash", project=scene(GUARD))
    ui.editor.selection.ids = ("guard",)
    ui.click("panel Inspector")
    ui.click("show Moves")
    ui.frames()
    ui.click("own moves")
    own = "entities.guard.character.moves"
    ui.enter(f"{own}.dash.distance", "2")
    ui.click("add move")
    ui.click("add preset double_jump")
    assert (ids(ui), ids(ui, own)) == (["dash"], ["dash", "double_jump"])
    assert value(ui, f"{DASH}.distance") == 4
    ui.click("move dash")
    ui.click("try move")
    ui.wait(0.5)
    assert math.dist(ui.editor.sim.character("guard").position, GUARD.position) == pytest.approx(2, rel=0.02)
    ui.click("shared moves")
    assert value(ui, own) is None


def test_the_palette_adds_and_finds_moves(open_sandbox):
    ui = open_sandbox(with_presets(scene(), "glide"))
    for words in ("add dash", "edit move glide"):
        ui.press("LeftCtrl", "K")
        name_it(ui, words)
    ui.frames()
    assert ids(ui) == ["glide", "dash"]
    assert "player.moves.glide.fall_speed" in widgets.marks


def test_moves_follow_a_renamed_action_and_offer_to_bring_back_a_removed_one(open_moves):
    ui = open_moves("dash")
    ui.click("move keys")
    ui.frames(3)
    ui.click("control dash +")
    ui.click("rename control")
    name_it(ui, "Boost")
    assert value(ui, f"{DASH}.action") == "boost"
    assert (["Q"], "boost, dash") in current_hints(ui.editor.inputs, value(ui, "player.moves"))
    ui.click("remove control")
    ui.frames()
    ui.click("move keys")
    ui.press("E")
    assert presses(ui) == ["dash: started"]


def test_the_timeline_tells_of_phases_refusals_and_hits(open_moves):
    ui = open_moves(
        "attack", project=scene(crate("box", (0, 1.3, -0.7), body=replace(GUARD.body, gravity_scale=0)))
    )
    ui.press("E")
    ui.wait(0.5)
    ui.point_at("timeline tracks", 0.02)
    ui.wait(0.5)
    moments = ui.editor.transport.timeline.moments(0, ui.editor.sim.ticks)
    tick = next(tick for tick, each in enumerate(moments) if each.hits)
    told = tracks.describe(moments[tick], tick, moments)
    for words in (
        "Moves: attack (active",
        "attack: started",
        "attack_2: not during attack",
        "attack struck box",
    ):
        assert words in told


def test_a_move_s_figures_are_limited_and_its_values_swept(open_moves, tmp_path):
    project = save_project(with_presets(scene(limits=()), "dash", "glide"), tmp_path / "game")
    save_take(recorded(project, (5, {}), (30, {"dash": 1}))[0], project.folder / "takes" / "dash.take")
    ui = open_moves(project=project)
    ui.press("LeftCtrl", "L")
    settled(ui)
    assert "figure glide_count" not in widgets.marks
    ui.click("limit dash_distance")
    ui.click("what if Sweep")
    ui.click("sweep setting")
    ui.click(f"sweep {DASH}.distance")
    ui.frames()
    settled(ui)
    results = ui.sandbox.host.panels["What if"].sweeping.sweep.results()
    assert results[10,].dash_distance == pytest.approx(10, rel=0.02)
    ui.click("rename move")
    name_it(ui, "rush")
    settled(ui)
    assert [each.figure for each in value(ui, "limits")] == ["rush_distance"]
    assert not ui.sandbox.projects.files.problems


def test_a_hit_on_a_bone_that_the_model_lacks_opens_and_can_be_mended(open_moves):
    project = scene(player__moves=(Move(id="punch", action="wave", hit=HitVolume(bone="Paw")),))
    ui = open_moves(project=project)
    assert "Mend it in the Moves panel" in ui.editor.notices.current.text
    ui.click("move page Hit")
    ui.click("player.moves.punch.hit.bone")
    ui.click("player.moves.punch.hit.bone Hips")
    assert ui.editor.sim.project.document == ui.editor.doc.current
    assert value(ui, "player.moves.punch.hit.bone") == "Hips"


def test_a_graph_that_cannot_be_played_does_not_stop_a_project_with_moves(open_sandbox):
    project = with_presets(scene(), "dash")
    broken = set_value(project.document, "player.animator.states.dash.tree.clip", "Nothing")
    ui = open_sandbox(replace(project, document=broken))
    ui.click("panel Moves")
    ui.press("Q")
    assert presses(ui) == ["dash: started"]


def test_a_new_model_for_the_player_refits_everyone_s_moves_and_the_arc(open_moves, tmp_path):
    ui = open_moves("dash", "attack", project=scene(GUARD))
    ui.editor.selection.ids = ("guard",)
    ui.frames()
    ui.click("own moves")
    ui.point_at("viewport")
    ui.drop(walker(tmp_path / "hero.glb"))
    settle(ui)
    assert ui.editor.view.player.model.path.name == "hero.glb"
    assert ui.editor.sim.project.document == ui.editor.doc.current
    assert value(ui, "entities.guard.character.moves") == value(ui, "player.moves")
    ui.click("panel Moves")
    ui.frames(3)
    assert ui.sandbox.host.panels["Moves"].arc.model.path.name == "hero.glb"


def test_random_use_of_the_panel_leaves_a_project_that_saves_and_opens(open_moves, tmp_path):
    project = save_project(with_presets(scene(GUARD), "dash", "attack", "ground_pound"), tmp_path)
    ui = open_moves(project=project)
    monkey = Monkey(ui, 1, within=(0, 40, widgets.marks["viewport"][0], 720))
    for step in range(120):
        if step % 10 == 0:
            ui.editor.selection.ids = ("guard",) * (step % 30 == 20)
            ui.editor.window.show_panel("Moves")
            ui.frames(2)
        monkey.act()
    assert value(ui, "player.moves") != project.document.player.moves, monkey.done
    assert_saves_and_opens(ui.editor.doc.project)
