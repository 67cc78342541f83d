"""The What if panel's ghost, its pages, and the live game that a loop sets aside."""

import time
from concurrent.futures import Executor, Future, ThreadPoolExecutor

import numpy as np
import pytest

import cinder
from cinder.physics import Box
from cinder.project import Entity, get_value, save_project, set_value
from cinder.sim import build_render_scene
from cinder.takes import Episode, Playback, load_take, replay, save_take
from cinder_panels import widgets
from cinder_panels.state.ghost import Ghost
from cinder_panels.whatif.details import paired
from cinder_panels.whatif.pool import ReplayPool
from cinder_panels.whatif.replays import Replays, Variant
from tests.editor.test_takes_panels import HEIGHT, settled
from tests.support.scenes import STATIC, scene
from tests.support.takes import recorded

CRATE = Entity(id="crate", position=(4, 0.25, 0), shape=Box((0.25, 0.25, 0.25)))
LEDGE = Entity(id="ledge", position=(0, 0.75, -4.5), shape=Box((1, 0.75, 2)), body=STATIC)


@pytest.fixture
def project(tmp_path):
    saved = save_project(scene(CRATE, limits=()), tmp_path / "game")
    take, _ = recorded(saved, (20, {"move_y": 1}), (55, {"move_y": 1, "jump": 1}), (45, {}))
    save_take(take, saved.folder / "takes" / "hop.take")
    return saved


@pytest.fixture
def take(project):
    return load_take(project.folder / "takes" / "hop.take")


@pytest.fixture
def ui(open_sandbox, project, monkeypatch):
    with ThreadPoolExecutor(1) as pool:  # processes are slow to start, and other tests use those
        monkeypatch.setattr(ReplayPool, "executor", lambda *_: pool)
        yield open_sandbox(project)


def page(ui, name):
    ui.click(f"what if {name}")
    settled(ui)
    return ui.sandbox.host.panels["What if"]


def change(ui, path, value):
    ui.editor.doc.edit(tuple(path.split(".")), value, "Change")
    ui.frames()


class ByHand(Executor):
    """Runs its jobs only when it is told to."""

    def __init__(self):
        self.waiting = []

    def executor(self, use="any"):
        return self

    def submit(self, fn, /, *args):
        self.waiting.append((Future(), fn, args))
        return self.waiting[-1][0]

    def run(self):
        jobs, self.waiting = self.waiting, []
        with ThreadPoolExecutor(1) as thread:
            for future, fn, args in jobs:
                future.set_result(thread.submit(fn, *args).result())


def test_a_drag_queues_nothing_and_each_figure_says_how_fresh_it_is(project, take):
    pool = ByHand()
    replays = Replays(pool, project, take, None, None)
    pool.run()
    for height in (1.4, 1.5, 1.6):
        replays.variant = Variant(
            set_value(project.document, HEIGHT, height), None, made=time.monotonic() + 99
        )
        replays.collect()
        replays.start(80)
    assert len(pool.waiting) == 2, "the first height, and the baseline's trimmed replay"
    for _ in range(2):
        pool.run()
        replays.collect()
        replays.start(80)
    assert (replays.latest.ticks, pool.waiting, replays.busy) == (90, [], True)
    assert replays.figure("jump_height") == (1.6, "estimate")
    assert replays.figure("peak_level") == (None, "old")

    replays.variant = Variant(replays.variant.document, None, made=0)
    while replays.busy:
        pool.run()
        replays.collect()
        replays.start(80)
    expected = replay(project, take, {HEIGHT: 1.6}).metrics
    assert replays.figure("peak_level") == (expected.peak_level, "current")
    replays.variant = Variant(set_value(project.document, HEIGHT, 2), None)
    assert replays.figure("jump_height") == (1.6, "old")


def test_the_ghost_shows_only_what_differs_and_has_its_own_sounds(project, take):
    def ghost_of(values, tick):
        ghost.play(Playback(project, take, values))
        while ghost.is_behind:
            ghost.catch_up(tick)
        return ghost.added_to(drawn, 1)

    twin = set_value(project.document, "entities.crate.position", (0, 0.25, 3))
    with cinder.Simulation(project, workers=0) as sim:
        playback, ghost = Playback(project, take), Ghost(project)
        playback.begin(sim)
        heard = [playback.step(sim).cues for _ in range(take.ticks)]
        drawn = build_render_scene(sim)
        assert len(ghost_of({HEIGHT: 2}, take.ticks).batches) == len(drawn.batches)
        (moved,) = ghost_of(twin, take.ticks).batches[len(drawn.batches) :]
        assert (moved.translucent, moved.transforms[:, :, 3]) == (
            True,
            pytest.approx(np.array([(0, 0.25, 3)]), abs=0.03),
        )
        ghost_of({}, 0)
        assert [ghost.step_to(tick + 1) for tick in range(take.ticks)] == heard
        ghost_of({"player.character.time_to_apex": 0.3}, 0)
        assert [ghost.step_to(tick + 1) for tick in range(take.ticks)] != heard
        ghost.close()


def test_episodes_are_matched_by_time_when_one_is_missing():
    def jumps(*ticks):
        return [Episode("jump", n, tick, tick + 40, {}, None) for n, tick in enumerate(ticks, 1)]

    pairs = paired(jumps(10, 55, 200), jumps(56, 200, 300))
    assert [(old and old.first_tick, new and new.first_tick) for old, new in pairs] == [
        (10, None),
        (55, 56),
        (200, 200),
        (None, 300),
    ]


def test_a_loop_gives_the_live_game_back_with_its_past(ui):
    sim, transport = ui.editor.sim, ui.editor.transport
    ui.hold("D", seconds=0.75)
    transport.paused = True
    timeline, tick, state = transport.timeline, sim.ticks, sim.state_hash()
    ui.press("LeftCtrl", "L")
    ui.wait(0.6)  # to a tick from which the live timeline would run on, if it did not start from a snapshot
    transport.paused = True
    ui.click("loop")
    assert (transport.timeline, timeline.first, sim.ticks, sim.state_hash()) == (timeline, 0, tick, state)

    ui.click("loop")
    change(ui, HEIGHT, 2.0)
    ui.hold("W", seconds=0.25)
    transport.paused = True
    ui.click("panel Timeline")
    ui.click("go back")
    assert (transport.timeline, sim.ticks, ui.player.settings.jump_height) == (timeline, tick, 2)
    assert "go back" not in widgets.marks


def test_old_figures_are_marked_and_variants_are_heard_pinned_and_compared(ui):
    ui.press("LeftCtrl", "L")
    change(ui, HEIGHT, 2.0)
    comparison = settled(ui)
    assert not {"figures updating", "old figure jump_height"} & set(widgets.marks)
    change(ui, HEIGHT, 1.5)
    assert {"figures updating", "old figure jump_height"} <= set(widgets.marks)
    settled(ui)
    ui.click("hear ghost")
    assert ui.editor.transport.heard.player.settings.jump_height == 1.5

    details = page(ui, "Details").details
    assert {"figure jump1.height", "figure stop1.distance", "timing window jump1 0"} <= set(widgets.marks)
    assert [len(each.found) for each in details._windows] == [1, 1]

    variants = page(ui, "Variants").variants
    for height in (1.6, 1.7, 1.8, 1.9, 2.1):
        change(ui, HEIGHT, height)
        ui.click("pin variant")
    ui.click("variant 1 name")
    ui.type("floaty")
    ui.press("Enter")
    ui.click("variant 0 remove")
    ui.click("variant 1 try")
    settled(ui)
    assert [(each.name, each.replay.metrics.jump_height) for each in variants.pinned] == [
        ("floaty", 1.7),
        ("C", 1.8),
        ("D", 1.9),
    ]
    assert (comparison.other.metrics.jump_height, len(comparison.pinned_paths)) == (1.7, 3)
    assert ("variants jump_height" in widgets.marks, "variants top_speed" in widgets.marks) == (True, False)


def test_a_cell_of_the_heat_map_is_tried_as_one_edit(ui):
    ui.press("LeftCtrl", "L")
    before = ui.editor.doc.current
    ui.click("what if Sweep")
    ui.click("sweep two")
    settled(ui)
    results = ui.sandbox.host.panels["What if"].sweeping.sweep.results()
    ui.click("sweep plot", 0.5, 0.5)
    character = ui.editor.doc.current.player.character
    assert (len(results), character.braking, character.run_speed) == (49, 51, 5)
    assert settled(ui).other.metrics.stopping_distance == results[51, 5].stopping_distance
    ui.editor.doc.undo()
    assert ui.editor.doc.current is before


def test_a_solve_ends_as_a_ghost_and_says_what_conflicts(ui):
    doc = ui.editor.doc
    ui.editor.doc.edit(("entities",), (*doc.current.entities, LEDGE), "Add")
    ui.editor.selection.ids = ("ledge",)
    ui.frames()
    before = doc.current
    ui.choose("Play", "Solve for values…")
    solving = page(ui, "Solve").solving
    ui.click("add goal")
    ui.click("goal hop land")
    settled(ui)
    assert ("player", "character", "jump_height") in solving.varied
    ui.click("solve")
    comparison = settled(ui)
    assert solving.report[0][0].startswith("Solved")
    assert [each.ground for each in comparison.other.episodes if each.kind == "jump"] == ["ledge"]
    assert get_value(ui.editor.sim.project.document, HEIGHT) == 1.2
    doc.undo()
    assert doc.current is before

    ui.click("goal 0 remove")
    for _ in range(2):
        ui.click("add goal")
        ui.click("goal hop top_speed")
    ui.enter("goal 0 value 0", "2")
    settled(ui)
    for path, each in solving.varied.items():
        each.is_on = path[-1] == "run_speed"
    ui.click("solve")
    settled(ui)
    assert any(
        text.startswith(
            '"Top speed of 4 m/s" can be met alone, but conflicts with "Top speed of 2 m/s". It came'
        )
        for text, _ in solving.report
    )
    doc.undo()
    ui.point_at("solve")
    ui.button(True)
    ui.button(False)
    solving.cancel()
    settled(ui)
    assert (doc.current, solving.report[0][0]) == (
        before,
        "The solve was cancelled, and no value was changed.",
    )
