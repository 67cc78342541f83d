"""The Timeline and What if panels, used through the window."""

import time

import pytest
from msgspec.structs import replace

import cinder
from cinder.input import Binding, Control, Device, InputMap
from cinder.physics import Box
from cinder.project import Entity, get_value, save_project, set_value
from cinder.sim import Edit
from cinder.takes import load_take, replay, save_take
from cinder_panels import widgets
from cinder_panels.timeline import tracks
from cinder_panels.viewport.hints import current_hints
from tests.support.scenes import STATIC, scene
from tests.support.takes import recorded

HEIGHT = "player.character.jump_height"


@pytest.fixture
def project(tmp_path):
    saved = save_project(scene(limits=()), tmp_path / "game")
    take, _ = recorded(saved, (50, {"move_y": 1}), (55, {"move_y": 1, "jump": 1}), (170, {}))
    save_take(take, saved.folder / "takes" / "hop.take")
    return saved


@pytest.fixture
def ui(open_sandbox, project):
    ui = open_sandbox(project)
    ui.click("panel Timeline")
    ui.click("panel What if")
    return ui


def settled(ui):
    """The comparison, once its replays have come back."""
    panel = ui.sandbox.host.panels["What if"]
    was_idle = False
    for _ in range(600):
        ui.frames()
        pages = (panel.comparison, panel.sweeping, panel.details, panel.variants, panel.solving)
        is_idle = not any(each and each.busy for each in pages)
        if is_idle and was_idle:  # an edit takes a frame to reach the replays
            return panel.comparison
        was_idle = is_idle
        ghost_only = panel.comparison.busy and not panel.comparison.replays.busy  # it needs frames, not time
        time.sleep(0 if is_idle or ghost_only else 0.2)
    raise AssertionError("the replays never came back")


def test_scrubbing_shows_the_past_and_play_goes_on_from_it_under_the_present_values(ui):
    sim, timeline = ui.editor.sim, ui.editor.transport.timeline
    ui.hold("W", seconds=1)
    tick, state, speeds = sim.ticks, sim.state_hash(), list(ui.editor.motion.speeds)
    ui.click(HEIGHT, 0.5)
    ui.wait(2)
    ui.click("timeline tracks", (tick + 2.5) / 600)
    last = timeline.last
    assert sim.ticks - tick in (1, 2, 3)
    for _ in range(sim.ticks - tick):
        ui.click("timeline back")
    assert (sim.ticks, sim.state_hash(), list(ui.editor.motion.speeds)) == (tick, state, speeds)
    assert ui.editor.view.scene.player_position == pytest.approx(sim.player.position, abs=1e-3)
    ui.click("timeline watch")
    ui.wait(0.25)
    assert (timeline.last, tick < sim.ticks < last) == (last, True)
    ui.click("timeline first")
    assert (sim.ticks, get_value(sim.project.document, HEIGHT)) == (0, 1.2)
    ui.click("timeline play")
    assert timeline.last == sim.ticks < 5
    assert get_value(sim.project.document, HEIGHT) == get_value(ui.editor.doc.current, HEIGHT) > 1.9


def test_a_take_is_recorded_trimmed_named_and_saved(ui, project):
    ui.hold("D", seconds=0.5)
    ui.wait(0.25)
    stood = ui.player.position
    ui.click("record")
    ui.click("throw")
    ui.hold("W", seconds=2)
    ui.click("record")
    ui.click("timeline tracks", 0.15)
    ticks, state = ui.editor.sim.ticks, ui.editor.sim.state_hash()
    for name in ("../out", "my run"):
        ui.click("take name")
        ui.type(name)
        ui.click("save take")
        assert ui.editor.notices.current.is_error == (name == "../out")
    assert sorted(each.name for each in project.folder.rglob("*.take")) == ["hop.take", "my run.take"]
    result = replay(project, load_take(project.folder / "takes" / "my run.take"))
    assert (result.ticks, result.state_hash, result.warnings) == (ticks, state, ())
    assert (ticks, result.path[0]) == (90, pytest.approx(stood, abs=1e-4))
    assert (ui.editor.takes.chosen, ui.editor.transport.timeline.recording) == ("my run", False)


@pytest.mark.pixels
def test_a_slider_moves_the_ghost_and_not_the_baseline_until_it_is_kept(ui):
    editor = ui.editor
    ui.click("loop")
    assert (settled(ui).baseline.metrics.jump_height, editor.view.scene.ghosts) == (1.2, ())
    ui.drag(HEIGHT, (0.4, 0.5), (0.6, 0.5), (0.75, 0.5))
    comparison, wanted = settled(ui), get_value(editor.doc.current, HEIGHT)
    assert comparison.other.metrics.jump_height == pytest.approx(wanted, abs=0.002)
    assert editor.transport.loop.section == range(11, 211), "it loops round the jump"
    ui.wait(4)
    editor.transport.paused = True
    editor.transport.seek(75)
    settled(ui)
    assert (
        editor.view.scene.player_position[1],
        editor.view.scene.ghosts[0].transform[1, 3],
    ) == pytest.approx((1.2, wanted), abs=0.01)
    picture = editor.renderer.read_picture().astype(int)
    assert ((picture[..., 1] - picture[..., 0] > 70) & (picture[..., 2] > 180)).sum() > 200, "it is drawn"

    ui.click("limit air_time")
    ui.click("revert")
    ui.frames()
    assert (get_value(editor.doc.current, HEIGHT), editor.view.scene.ghosts) == (1.2, ())
    assert [
        (each.take, each.figure, each.allows(0.783), each.allows(0.9)) for each in editor.doc.current.limits
    ] == [("hop", "air_time", True, False)]
    editor.doc.undo()
    settled(ui)
    ui.click("keep")
    assert (settled(ui).changes, get_value(editor.sim.project.document, HEIGHT)) == ((), wanted)
    assert comparison.baseline.metrics.jump_height == pytest.approx(wanted, abs=0.002)


def test_a_click_on_the_sweep_chooses_a_value_and_moving_takes_over_with_it(ui):
    ui.click("loop")
    ui.click("what if Sweep")
    assert "sweep progress" in widgets.marks
    settled(ui)
    found = ui.sandbox.host.panels["What if"].sweeping.sweep.results()
    assert (len(found), found[2,].stopping_distance, found[100,].stopping_distance < 0.1) == (
        13,
        pytest.approx(4, abs=0.1),
        True,
    )
    ui.click("sweep plot", 0.5)
    braking = get_value(ui.editor.doc.current, "player.character.braking")
    assert (braking, ui.player.settings.braking) == (pytest.approx(51, abs=1), 30)
    ui.hold("W", seconds=0.25)
    ui.frames()
    assert (ui.editor.transport.loop, ui.editor.view.scene.ghosts) == (None, ())
    assert ui.player.settings.braking == pytest.approx(braking)


def test_moving_takes_over_from_a_take_that_holds_an_edit(ui, project):
    take, _ = recorded(project, (5, {}), Edit(set_value(project.document, HEIGHT, 2)), (60, {}))
    save_take(take, project.folder / "takes" / "hop.take")
    ui.click("loop")
    assert ui.editor.transport.loop
    ui.hold("W", seconds=0.25)
    assert (ui.editor.transport.loop, ui.player.position[2] < -0.1) == (None, True)


def test_a_looping_take_is_trimmed_and_a_damaged_or_missing_one_is_explained(ui, project):
    file = project.folder / "takes" / "hop.take"
    ui.click("loop")
    ui.wait(1)
    ui.click("trim")
    ticks = ui.editor.sim.ticks
    ui.click("save take")
    assert (load_take(file.with_name("take 1.take")).ticks, load_take(file).ticks) == (ticks, 275)
    file.with_name("take 1.take").unlink()
    file.write_bytes(file.read_bytes()[:500])
    ui.click("loop")
    assert "hop.take: this take is damaged" in ui.editor.notices.current.text
    file.unlink()
    ui.click("loop")
    assert ("no take yet" in ui.editor.notices.current.text, ui.editor.transport.loop) == (True, None)


def test_an_action_of_the_projects_own_is_hinted_recorded_and_shown(open_sandbox):
    project = cinder.load_project()
    dash = Control("dash", "action", (Binding(Device.KEY, "E"),))
    bound = InputMap((*project.document.bindings.controls, dash))
    ui = open_sandbox(replace(project, document=set_value(project.document, "bindings", bound)))
    assert (["E"], "dash") in current_hints(ui.editor.inputs)
    ui.press("F9")
    ui.hold("E", "LeftShift", seconds=0.25)
    timeline = ui.editor.transport.timeline
    assert timeline.take().describe()["actions"] == ["sprint", "dash"]
    assert "Input: sprint, dash" in tracks.describe(timeline.moments(10, 11)[0], 11)


def test_what_if_says_where_a_changed_level_sends_the_run_astray(ui, project):
    wall = Entity(id="wall", position=(0, 1, -3), shape=Box((2, 1, 0.1)), body=STATIC)
    walled = set_value(project.document, "entities", (*project.document.entities, wall))
    ui.press("LeftCtrl", "L")
    assert settled(ui).warnings == ()
    ui.editor.doc.history.commit(walled, "Add a wall")
    assert "With these changes, the player leaves its recorded path at tick 4" in settled(ui).warnings[0]
    ui.click("keep")
    (warning,) = settled(ui).warnings
    assert warning.endswith('There it meets "wall", which has been added.')
    ui.point_at("take warning")


def test_a_change_that_a_recording_cannot_hold_is_told_of_at_once(ui):
    ui.press("F9")
    ui.hold("W", seconds=0.25)
    assert ui.editor.transport.timeline.warnings == ()
    ui.player.teleport((1, 0, 0))
    ui.frames()
    assert "CharacterController.teleport" in ui.editor.notices.current.text
