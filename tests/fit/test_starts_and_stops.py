"""Clips of starts, stops, pivots and turns: found by a fit, matched by distance, and warped to the angle."""

import functools
import math

import numpy as np
import pytest
from msgspec.structs import replace

import cinder
from cinder.anim import Leaf, Rig, State, check_graph
from cinder.anim._baking import bake_clip, sample_clip
from cinder.export import export_godot
from cinder.fit import fit_character
from cinder.models import load_model, save_model
from cinder.project import set_value
from tests.support.footwork import SCRIPTS, random_stick, slide, snaps, track
from tests.support.scenes import playground, run, scene

TOP, STRIDE = 4.0, 2.8  # the mannequin's run
# For each clip: its seconds, and then its speed and its turn in degrees, each as (times, values).
CLIPS = {
    "Run_Start": (1.5, ((0.3, 1.1), (0, TOP)), ((0,), (0,))),
    "Run_Start_Left": (1.5, ((0.3, 1.1), (0, TOP)), ((0.2, 0.9), (0, 90))),
    "Run To Idle": (1.8, ((0.2, 1.2), (TOP, 0)), ((0,), (0,))),
    "Run Turn 180": (2.0, ((0.2, 0.9, 1.6), (TOP, 0, TOP)), ((0.6, 1.2), (0, 180))),
    "Turn Left 90": (1.0, ((0,), (0,)), ((0.1, 0.8), (0, 90))),
}
AHEAD = {"move_y": 1}


@functools.cache
def mannequin():
    return load_model(playground().path_of(playground().document.player.model))


def path_of(name, times):
    """The speed, the yaw and the distance gone at even times from the start."""
    _, speeds, turns = CLIPS[name]
    speed = np.interp(times, *speeds)
    steps = (speed[1:] + speed[:-1]) / 2 * np.diff(times)
    return speed, np.radians(np.interp(times, *turns)), np.concatenate([[0], np.cumsum(steps)])


def made_clip(rig, name):
    """The run, paced by distance and blended with the idle by speed, on a root that follows the path."""
    times = np.arange(round(CLIPS[name][0] * 60) + 1) / 60
    speed, yaw, distance = path_of(name, times)
    idle, gait = (rig.clips[rig.clip_index(each)] for each in ("Idle", "Run"))
    share = np.sqrt(speed / TOP)
    cycles = np.cumsum(np.gradient(distance) / STRIDE / np.maximum(share, 0.05))
    still = sample_clip(rig.skeleton, idle, 0 * times)[0]
    going = sample_clip(rig.skeleton, gait, cycles % 1 * gait.end)[0]
    going[..., 3:7] *= np.sign((still[..., 3:7] * going[..., 3:7]).sum(axis=2, keepdims=True))
    poses = still + share[:, None, None] * (going - still)
    ways = np.column_stack([np.sin(yaw), 0 * yaw, np.cos(yaw)])
    poses[:, 0, :3] += np.cumsum(np.diff(distance, prepend=0)[:, None] * ways, axis=0)
    poses[:, 0, 3:7] = np.column_stack([0 * yaw, np.sin(yaw / 2), 0 * yaw, np.cos(yaw / 2)])
    return bake_clip(rig.skeleton, name, times, poses)


def write_model(file):
    model = mannequin()
    rig = model.rig
    on_the_spot = replace(rig.clips[rig.clip_index("Walk")], name="Walk_Stop")
    twin = replace(made_clip(rig, "Run_Start"), name="Run_Start_Again")
    clips = [*rig.clips, *(made_clip(rig, name) for name in CLIPS), on_the_spot, twin]
    save_model(replace(model, rig=Rig(rig.skeleton, clips)), file)
    return file


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    return fit_character(scene(), write_model(tmp_path_factory.mktemp("starts") / "runner.glb"))


def tuned(project, **values):
    document = project.document
    for path, value in values.items():
        document = set_value(document, f"player.{path.replace('__', '.')}", value)
    return replace(project, document=document)


def follow(sim, ticks, actions):
    """For each tick: the current state, its phase, and the player's place."""
    rows = []
    for _ in range(ticks):
        sim.step(actions)
        playing = sim.animator.status
        rows.append((playing.state, playing.phase, np.array(sim.player.position)))
    return rows


def distance_at(name, phase):
    times = np.linspace(0, CLIPS[name][0], 2001)
    return np.interp(phase * times[-1], times, path_of(name, times)[2])


def body_heading(sim):
    """Degrees to the left of -Z, from the line between the thighs as they are drawn."""
    rig, pose = mannequin().rig, sim.player_pose()[1]
    planting = sim.project.document.player.animator.planting
    left, right = (pose.bones[rig.skeleton.find(leg.thigh), :, 3] for leg in planting.legs)
    x, _, z = left - right
    return math.degrees(sim.player.heading + math.atan2(-z, x))


def test_a_fit_finds_each_kind_by_its_motion_and_mirrors_the_missing_side(project):
    fit = project.document.player.fit
    found = {each.clip: (each.kind, each.speed, each.turn_degrees) for each in fit.matched_clips}
    expected = {
        "Run_Start": ("start", TOP, 0),
        "Run_Start_Left": ("start", TOP, 90),
        "Run_Start_Left (mirrored)": ("start", TOP, -90),
        "Run To Idle": ("stop", TOP, 0),
        "Run Turn 180": ("pivot", TOP, 180),
        "Run Turn 180 (mirrored)": ("pivot", TOP, -180),
        "Turn Left 90": ("turn", 0, 90),
        "Turn Left 90 (mirrored)": ("turn", 0, -90),
    }
    assert found == {
        name: (kind, pytest.approx(speed, rel=0.04), pytest.approx(turn, abs=1))
        for name, (kind, speed, turn) in expected.items()
    }
    assert any(
        note.startswith("It starts, stops or turns by") and "Run To Idle" in note for note in fit.notes
    )
    assert any('"Walk_Stop"' in note and "root motion" in note for note in fit.notes)
    assert any('"Run_Start_Again"' in note and "same move" in note for note in fit.notes)
    assert {each.clip for each in fit.clips if each.role == "run"} == {"Run"}


def test_a_clip_can_be_turned_down(project):
    refit = fit_character(project, corrections={"match Run To Idle": ""})
    assert "stop" not in {state.id for state in refit.document.player.animator.states}


@pytest.mark.parametrize("braking", [5, 12, 30])
def test_a_stop_has_as_far_to_go_as_the_capsule_has(project, braking):
    with cinder.Simulation(tuned(project, character__braking=braking), workers=0) as sim:
        run(sim, 100, **AHEAD)
        rows = follow(sim, 150, {})
    end, whole = rows[-1][2], distance_at("Run To Idle", 1)
    braked = [(phase, np.linalg.norm(end - place)) for state, phase, place in rows if state == "stop"]
    assert braked[0][1] == pytest.approx(TOP**2 / 2 / braking, abs=0.11)
    for phase, left in braked:
        assert whole - distance_at("Run To Idle", phase) == pytest.approx(left, abs=0.04)
    assert rows[-1][0] == "move"


@pytest.mark.parametrize("acceleration", [4, 10, 24])
def test_a_start_has_gone_as_far_as_the_capsule_has(project, acceleration):
    with cinder.Simulation(tuned(project, character__acceleration=acceleration), workers=0) as sim:
        run(sim, 10)
        start = np.array(sim.player.position)
        rows = follow(sim, 120, AHEAD)
    started = [(phase, np.linalg.norm(place - start)) for state, phase, place in rows if state == "start"]
    assert len(started) > 15
    for phase, gone in started:
        assert distance_at("Run_Start", phase) == pytest.approx(gone, abs=0.04)
    assert rows[-1][0] == "move"


def test_a_pivot_is_at_its_slowest_as_the_capsule_turns_back(project):
    gentle = tuned(project, character__acceleration=8, character__braking=8)
    with cinder.Simulation(gentle, workers=0) as sim:
        run(sim, 120, **AHEAD)
        rows = follow(sim, 120, {"move_y": -1, "move_x": -0.02})
    state, phase, _ = min(rows, key=lambda row: row[2][2])
    assert state == "pivot left 180"
    assert 2 * phase == pytest.approx(0.9, abs=0.12)
    assert rows[-1][0] == "move"


@pytest.mark.parametrize("degrees", [70, 90, 135, -110])
def test_a_turn_is_stretched_to_the_real_angle(project, degrees):
    with cinder.Simulation(project, workers=0) as sim:
        run(sim, 20, strafe=1)
        at_rest, seen = body_heading(sim), {}
        for _ in range(90):
            [(state, phase, _)] = follow(sim, 1, {"strafe": 1, "heading": math.radians(degrees)})
            if state.startswith("turn"):
                seen[phase] = body_heading(sim) - at_rest
        assert body_heading(sim) - at_rest == pytest.approx(degrees, abs=4)
    # The capsule has turned within 0.2 s. The clip takes from 0.1 to 0.8 s, at an even rate.
    for phase in (0.3, 0.45, 0.6):
        shown = np.interp(phase, list(seen), list(seen.values()))
        assert shown == pytest.approx(degrees * (phase - 0.1) / 0.7, abs=8)


def test_the_capsule_goes_the_same_way_with_the_switch_off_and_every_rewind_is_exact(project):
    random = np.random.default_rng(5)
    sticks = [
        dict(zip(("move_x", "move_y"), random.integers(-1, 2, 2).tolist(), strict=True)) for _ in range(14)
    ]
    played = []
    for matching in (True, False):
        with cinder.Simulation(tuned(project, animator__planting__matching=matching), workers=0) as sim:
            rows = []
            for stick in sticks:
                run(sim, 3, **stick)
                saved = sim.snapshot()
                rows += follow(sim, 35, stick)
                ended = sim.state_hash()
                sim.restore(saved)
                run(sim, 35, **stick)
                assert sim.state_hash() == ended
            played.append(rows)
    assert np.array_equal(*([place for *_, place in rows] for rows in played))
    assert [{state.split()[0] for state, *_ in rows} for rows in played] == [
        {"move", "start", "stop", "pivot"},
        {"move"},
    ]


@pytest.mark.parametrize("script", [*SCRIPTS.values(), random_stick(1, 600)], ids=[*SCRIPTS, "random"])
def test_the_feet_neither_slide_nor_snap(project, script):
    with cinder.Simulation(project, workers=0) as sim:
        run(sim, 20)
        joints = track(sim, script)
    assert slide(joints, "flat").metres_per_plant < 0.02
    assert snaps(joints).max() < 0.06


def test_pushing_at_a_wall_does_not_start_again_and_again(project):
    wall = replace(scene().document.entities[0], id="wall", position=(0, 0, -51))
    wall = replace(wall, shape=replace(wall.shape, half_extents=(50, 3, 50)))
    walled = replace(project, document=replace(project.document, entities=(*scene().document.entities, wall)))
    with cinder.Simulation(tuned(walled, position=(0, 0, 0)), workers=0) as sim:
        rows = follow(sim, 300, {"move_y": 1, "move_x": 0.05})
    assert {state for state, *_ in rows[150:]} == {"move"}


def test_a_state_that_cannot_be_matched_says_what_it_needs(project):
    graph = project.document.player.animator
    rig = mannequin().rig
    wrong = replace(
        graph, states=(State("stop", Leaf("Run"), match_distance=True),), transitions=(), layers=()
    )
    assert [str(each) for each in check_graph(wrong, rig)] == [
        'state "stop": to match a distance or warp a turn, it must not loop.'
    ]


def test_an_export_to_godot_says_that_it_leaves_them_out(project, tmp_path):
    left_out = export_godot(project, tmp_path / "godot").left_out
    assert all(any(field in line for line in left_out) for field in ("match_distance", "warp_turn"))
    graph = (tmp_path / "godot/cinder/graph.tres").read_text(encoding="utf-8")
    assert 'target = &"fall"' in graph
    assert 'target = &"stop"' not in graph
