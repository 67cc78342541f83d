"""Going back is exact, bounded, and loses nothing but the future that is played over."""

import json

import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st
from msgspec.structs import replace

import cinder
from cinder.project import get_value, save_project, set_value
from cinder.sim import Despawn, Edit, Grab, Release, Reset, Spawn
from cinder.takes import Timeline, load_take, replay, save_take
from tests.support.commands import cinder_command
from tests.support.scenes import crate, scene

YARD = scene(*(crate(f"crate {n}", (0.3 * n - 0.3, 0.25 + 0.6 * n, -1.5)) for n in range(3)))

actions = st.fixed_dictionaries(
    {"move_x": st.sampled_from([-1, 0, 0.4]), "move_y": st.sampled_from([0, 1]), "heading": st.floats(-3, 3)}
    | dict.fromkeys(["jump", "sprint", "crouch", "dodge"], st.booleans())
)
EDITS = {
    "player.character.jump_height": 2.0,
    "player.character.radius": 0.4,
    "physics.gravity": (0.0, -3.0, 1.0),
    "entities.floor.body.friction": 0.1,
    "seed": 9,
}
step = st.one_of(
    st.tuples(st.just("play"), st.tuples(st.integers(1, 45), actions)),
    st.tuples(st.just("seek"), st.floats(0, 1)),
    st.tuples(st.just("edit"), st.sampled_from(sorted(EDITS))),
    st.tuples(st.sampled_from(["spawn", "despawn", "grab", "place", "delete"]), st.integers(0, 99)),
    st.tuples(st.sampled_from(["release", "reset", "apply"]), st.none()),
)


def command_for(sim, kind, detail, number):
    document, props = sim.project.document, [id for id in sim.entities() if id != "floor"]
    if kind == "edit":
        return Edit(set_value(document, detail, EDITS[detail]))
    if kind == "spawn":
        return Spawn(crate(f"thrown {number}", (0, 2, -1)), (0, 2, -detail / 20))
    if kind == "place":
        return Edit(replace(document, entities=(crate(f"placed {number}", (1, 1, 0)), *document.entities)))
    if kind in ("release", "reset") or not props:
        return Reset() if kind == "reset" else Release()
    id = props[detail % len(props)]
    if kind == "delete":
        return Edit(replace(document, entities=tuple(each for each in document.entities if each.id != id)))
    return Despawn(id) if kind == "despawn" else Grab(id, (0, 0, 0), (1, 2, -2))


def play_at_random(timeline, steps):
    """Gives the commands and actions of the ticks that survive, and checks each seek on the way."""
    sim, script, waiting = timeline.sim, [], []
    hashes = [sim.state_hash()]
    for number, (kind, detail) in enumerate([*steps, ("play", (3, {}))]):
        if kind == "play":
            del script[sim.ticks :], hashes[sim.ticks + 1 :]
            for _ in range(detail[0]):
                timeline.step(detail[1])
                script.append((waiting, detail[1]))
                hashes.append(sim.state_hash())
                waiting = []
        elif kind == "seek" and not sim.pending:
            timeline.seek(round(detail * timeline.last))
            assert sim.state_hash() == hashes[sim.ticks]
            waiting = []
        elif kind == "apply":
            sim.apply()
        elif kind != "seek" and not sim.pending:
            waiting.append(command_for(sim, kind, detail, number))
            sim.submit(waiting[-1])
    return script


@settings(max_examples=25, phases=[Phase.generate])
@given(st.lists(step, min_size=8, max_size=30), st.sampled_from([0, 2]))
def test_random_play_edits_and_seeks_end_as_a_straight_run_and_as_their_take_do(tmp_path, steps, workers):
    with cinder.Simulation(YARD, workers=workers) as sim:
        for _ in range(7):  # a past that the take must not depend on
            sim.submit(Reset())
            sim.step()
        position = sim.player.position
        timeline = Timeline(sim)
        timeline.record()
        script = play_at_random(timeline, steps)
        save_take(timeline.take(), tmp_path / "random.take")
        expected = sim.state_hash()
    with cinder.Simulation(YARD, workers=2 - workers) as straight:
        straight.player.teleport(position)
        for commands, held in script:
            for command in commands:
                straight.submit(command)
            straight.step(held)
        assert straight.state_hash() == expected
    result = replay(YARD, load_take(tmp_path / "random.take"), workers=2 - workers)
    assert (result.state_hash, result.warnings) == (expected, ())


def test_a_fresh_process_reaches_the_same_state_on_any_workers(tmp_path, make_sim):
    project = save_project(YARD, tmp_path)
    timeline = Timeline(make_sim(project))
    timeline.record()
    run = ("play", (40, {"move_y": 1, "jump": True}))
    steps = [run, ("spawn", 60), run, ("seek", 0.7), ("grab", 1), run, ("edit", "physics.gravity"), run]
    play_at_random(timeline, [*steps, ("delete", 0), run, ("seek", 0.9), ("release", None), run])
    save_take(timeline.take(), tmp_path / "takes" / "mine.take")
    for workers in (0, 2):
        done = cinder_command("replay", tmp_path, "mine", "--json", "--workers", workers)
        assert (json.loads(done.stdout)["state_hash"], done.stderr) == (timeline.sim.state_hash(), "")


def test_a_seek_runs_few_ticks_however_long_the_history(make_sim, monkeypatch):
    sim = make_sim(scene())
    sim.step()  # so that the history does not begin on a round number
    timeline = Timeline(sim)
    for _ in range(900):
        timeline.step({"move_x": 1})
    steps, step_physics = [], sim.physics.step
    monkeypatch.setattr(sim.physics, "step", lambda dt: (steps.append(dt), step_physics(dt)))
    for tick in (899, 1, 29, 30, 31, 450, 901, 59):
        steps.clear()
        timeline.seek(tick)
        assert (sim.ticks, len(steps) <= 30) == (tick, True)


@pytest.mark.parametrize("bounds", [{"seconds": 2}, {"mib": 0.01}])
def test_the_oldest_is_forgotten_but_a_recording_keeps_all_its_input(make_sim, bounds):
    timeline = Timeline(make_sim(YARD), **bounds)
    timeline.record()
    for _ in range(400):
        timeline.step({"move_x": 1})
    assert 200 < timeline.first < 370
    with pytest.raises(cinder.BadValueError, match="tick"):
        timeline.seek(timeline.first - 1)
    timeline.seek(timeline.first + 1)
    assert replay(YARD, timeline.take()).state_hash == timeline.sim.state_hash()
    timeline.stop()
    for _ in range(200):
        timeline.step()
    assert len(timeline.moments(0, 10_000)) == timeline.last - timeline.first <= 200


def test_a_moment_holds_what_the_tracks_show_and_the_impact_log_goes_back_too(make_sim):
    timeline = Timeline(sim := make_sim(scene()))
    counts = []
    for tick in range(120):
        timeline.step({"move_y": 1, "jump": tick >= 70})
        counts.append(len(sim.impact_log.snapshot().recent))
    moments = timeline.moments(0, 120)
    assert [each.actions["jump"] for each in moments] == [0] * 70 + [1] * 50
    assert (moments[70].player.jumped, moments[80].weights[0][0], moments[60].weights[0]) == (
        True,
        "jump",
        ("move", 1),
    )
    assert any(
        "footstep" in each.events and [cue.footstep for cue in each.cues] == [True] for each in moments
    )
    timeline.seek(50)
    assert 0 < len(sim.impact_log.snapshot().recent) == counts[49] < counts[-1]


def test_a_command_that_waits_survives_a_seek_and_a_bad_one_leaves_the_future(make_sim):
    timeline = Timeline(sim := make_sim(YARD))
    for _ in range(50):
        timeline.step()
    timeline.seek(10)
    sim.submit(Despawn("nothing"))
    with pytest.raises(cinder.BadValueError, match="nothing"):
        timeline.step()
    assert timeline.last == 50
    sim.submit(Edit(set_value(YARD.document, "seed", 5)))
    timeline.seek(35)
    timeline.step()
    assert (timeline.last, get_value(sim.project.document, "seed")) == (36, 5)
