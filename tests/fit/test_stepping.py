"""Feet and body under a stick that moves, measured from the pose that is drawn."""

import functools
import math

import numpy as np
import pytest
from msgspec.structs import replace

import cinder
from cinder.anim import Leg, Plant, check_graph
from cinder.project import load_project, save_project, set_value
from cinder.sim import MotionLog, Teleport, measure_slide, measure_snap
from cinder.takes import replay
from tests.fit.creatures import beast
from tests.fit.rigs import KNIGHT, QUATERNIUS, fitted, playground
from tests.support.footwork import GROUNDS, SCRIPTS, SLOPE, held, on, random_stick, slide, snaps, track
from tests.support.scenes import run, scene
from tests.support.takes import played

REST = held((9, 0, 0))
SCRIPTED = REST + [actions for script in SCRIPTS.values() for actions in script]
fitted_once = functools.cache(fitted)


def switched(project, **values):
    planting = replace(project.document.player.animator.planting, **values)
    return replace(project, document=set_value(project.document, "player.animator.planting", planting))


@pytest.fixture(scope="module")
def beasts(tmp_path_factory):
    folder, gaits = tmp_path_factory.mktemp("beasts"), {"Walk": (0.8, 1.0), "Gallop": (1.5, 0.5)}
    return {pairs: fitted(beast(folder / f"{pairs}.glb", pairs, gaits)) for pairs in (2, 3)}


def check_footwork(project, make_sim, grounds, scripts):
    sim = make_sim(on("flat", project), workers=0)
    allowed = max(0.06, 1.5 * snaps(track(sim, held((200, 0, 1)))[80:]).max())
    for ground in grounds:
        sim = make_sim(on(ground, project), workers=0)
        run(sim, 50)
        start = sim.snapshot()
        for script in scripts:
            sim.restore(start)
            joints = track(sim, script)
            found = slide(joints, ground)
            assert snaps(joints).max() < allowed, ground
            assert found.metres_per_plant < 0.02, ground
            # Feet that never came down would pass those two.
            assert len(found.footprints) > len(script) / 90 * joints.shape[1], ground


def test_snap_is_the_change_in_displacement_and_passes_over_gaps():
    places = [0, 0.1, 0.2, 0.3, 0.3, math.nan, 9, 9.1, 9.22]
    ankles = np.array([[(0.6 * each, 0.8 * each, 0)] for each in places])
    assert measure_snap(ankles)[:, 0] == pytest.approx([0, 0, 0, 0, 0.1, 0, 0, 0, 0.02])
    with pytest.raises(cinder.CinderError, match="shape"):
        measure_snap(np.zeros((5, 3)))


@pytest.mark.parametrize("ground", GROUNDS)
def test_the_mannequin_neither_slides_nor_snaps_under_any_stick(ground, make_sim):
    scripts = SCRIPTED, REST + random_stick(3, 900), REST + random_stick(4, 600, sprint=True)
    check_footwork(playground(), make_sim, [ground], scripts)


@pytest.mark.parametrize("file", [KNIGHT, QUATERNIUS, "gltf/Fox.glb", "cast/Trex.glb"])
def test_nor_do_other_peoples_characters(file, corpus, make_sim):
    check_footwork(fitted_once(corpus / file), make_sim, GROUNDS, [SCRIPTED[:460] + random_stick(5, 700)])


@pytest.mark.parametrize(
    "file", ["cast/Husky.glb", "cast/Spider.glb", "characters/kenney_soldier/character-soldier.glb"]
)
def test_nor_do_giants_or_legs_with_no_knees_on_smooth_ground(file, corpus, make_sim):
    check_footwork(
        fitted_once(corpus / file), make_sim, ["flat", "slope"], [SCRIPTED[:460] + random_stick(5, 500)]
    )


@pytest.mark.parametrize("pairs", [2, 3])
def test_nor_does_a_beast_that_the_fitter_has_never_seen(pairs, beasts, make_sim):
    check_footwork(beasts[pairs], make_sim, ["flat", "slope"], [SCRIPTED[:460] + random_stick(6, 400)])


def test_without_stepping_feet_are_snatched_and_the_capsule_goes_the_same_way(make_sim):
    def drive(project):
        sim = make_sim(on("stairs", project))
        rows = [(track(sim, [actions])[0], sim.player.state) for actions in SCRIPTED[:300]]
        return np.array([joints for joints, _ in rows]), [
            (state.position, state.heading) for _, state in rows
        ]

    (_, path), (plain, plain_path) = map(drive, (playground(), switched(playground(), stepping=False)))
    assert path == plain_path == drive(switched(playground(), lock=False, lean=False))[1]
    assert snaps(plain[30:]).max() > 0.08


def test_a_take_and_a_log_report_the_snap_of_the_ankles_as_they_are_drawn(make_sim):
    spells = (20, {}), (40, {"move_y": 1}), (30, {"move_y": -1}), (30, {})
    project = switched(scene(), stepping=False)
    sim, log, joints = make_sim(project), MotionLog(poses=False), []
    for ticks, actions in spells:
        for _ in range(ticks):
            joints.append(track(sim, [actions])[0])
            log.note(sim)
    expected = snaps(np.array(joints)).max()
    assert expected > 0.06
    assert log.snap() == pytest.approx(expected, abs=1e-4)
    assert replay(project, played(project, *spells)).metrics.foot_snap == pytest.approx(expected, abs=1e-4)


def test_jumps_rolls_and_teleports_are_no_snap():
    legs = (20, {"move_y": 1}), (70, {"jump": 1}), Teleport((1, 0, 1)), (20, {}), (70, {"dodge": 1})
    assert 0.01 < replay(scene(), played(scene(), *legs)).metrics.foot_snap < 0.06


def trunk(sim):
    """From the hips to the head, in the world."""
    (matrix, pose), find = sim.player_pose(), sim.animator.rig.skeleton.find
    return matrix[:3, :3] @ (pose.bones[find("Head"), :, 3] - pose.bones[find("Hips"), :, 3])


def test_it_leans_into_a_start_a_stop_and_a_turn_by_its_strength(make_sim):
    curve = [{"move_y": 1, "heading": tick / 40} for tick in range(63)]  # to the left, and at last along -X

    def leans(**values):
        sim, found = make_sim(switched(scene(), **values)), []
        for script in (held((9, 0, 1)), held((40, 0, 1), (8, 0, 0)), curve):
            track(sim, script)
            _, up, south = trunk(sim)
            found.append(math.degrees(math.atan2(south, up)))
        return np.array(found)

    upright = leans(lean=False)
    usual, double = leans() - upright, leans(lean_strength=2.0) - upright
    assert (usual * (-1, 1, 1)).min() > 4
    assert double == pytest.approx(2 * usual, rel=0.15)
    assert leans(lean_strength=0.0) == pytest.approx(upright)


def test_the_body_lags_by_the_strength_of_stepping_and_then_catches_up(make_sim):
    def behind(strength, ticks):
        sim = make_sim(switched(scene(), stepping_strength=strength, lean=False))
        return track(sim, REST + held((ticks, 0, 1)))[-1, :, 0, 2].mean() - sim.player.position[2]

    assert 0.04 < behind(1.0, 10) - behind(0.0, 10) < behind(2.0, 10) - behind(0.0, 10) - 0.02
    assert behind(1.0, 70) == pytest.approx(behind(0.0, 70), abs=0.003)


def test_a_harder_landing_bends_the_legs_more_and_leaves_the_feet_on_the_ground(make_sim):
    def squat(height, **values):
        def hips(project):
            joints = track(make_sim(project), held((100, 0, 0)))
            assert joints[:, :, 3, 1].min() > 0.005
            return joints[:, :, 0, 1].mean(axis=1)

        project = scene(player__position=(0, height, 0))
        return (hips(switched(project, landing=False)) - hips(switched(project, **values))).max()

    soft, hard = squat(0.3), squat(1.5)
    assert 0.01 < soft < 0.6 * hard < 0.12
    assert squat(1.5, landing_strength=0.5) == pytest.approx(hard / 2, rel=0.25)


@pytest.mark.parametrize("degrees", [60, -170])
def test_it_turns_in_place_by_stepping(degrees, make_sim):
    sim = make_sim(scene())
    facing = {"strafe": 1, "heading": math.radians(degrees)}
    before = track(sim, [{"strafe": 1}] * 50)
    joints = np.concatenate([before[-5:], track(sim, [facing] * 90)])
    found = measure_slide(joints[:, :, 2:])
    assert max(each.metres for each in found.footprints) < 0.02
    assert {each.foot for each in found.footprints if each.first_tick > 5} == {0, 1}
    assert snaps(joints).max() < 0.06
    turned = np.exp(-1j * facing["heading"]) * (before[-1, :, 2, 0] + 1j * before[-1, :, 2, 2])
    assert np.abs(joints[-1, :, 2, 0] + 1j * joints[-1, :, 2, 2] - turned).max() < 0.06


@pytest.mark.parametrize(("heading", "uphill"), [(0, 1), (180, -1), (90, 0)])
def test_a_beast_pitches_with_the_ground_and_stands_on_it(heading, uphill, beasts, make_sim):
    def pitch(project):
        project = replace(project, document=set_value(project.document, "player.heading_degrees", heading))
        joints = track(make_sim(project), held((90, 0, 0)))[-1]
        spine = joints[:2, 0].mean(axis=0) - joints[2:, 0].mean(axis=0)
        return math.degrees(math.asin(spine[1] / np.linalg.norm(spine))), joints[:, 2]

    (level, _), (tilted, ankles) = pitch(on("flat", beasts[2])), pitch(on("slope", beasts[2]))
    assert tilted - level == pytest.approx(uphill * SLOPE, abs=1.5)
    heights = (ankles[:, 1] - GROUNDS["slope"][1](ankles[:, 2])) * math.cos(math.radians(SLOPE))
    assert heights == pytest.approx([0.05] * 4, abs=0.006)
    assert pitch(switched(on("slope", beasts[2]), follow_ground=False))[0] == pytest.approx(level, abs=0.1)


def test_six_legs_are_in_order_and_are_saved_and_restored_exactly(beasts, make_sim, tmp_path):
    project = load_project(save_project(on("stairs", beasts[3]), tmp_path).folder)
    assert project.document.player.animator == beasts[3].document.player.animator
    first, second, script = make_sim(project, workers=0), make_sim(project), random_stick(7, 160)
    hips = track(first, held((30, 0, 0)))[-1, :, 0]
    assert (hips[::2, 0] < hips[1::2, 0]).all()
    assert (np.diff(hips[::2, 2]) > 0).all()
    track(first, script[:70])
    second.restore(first.snapshot())
    assert track(first, script[70:]).tobytes() == track(second, script[70:]).tobytes()
    assert first.state_hash() == second.state_hash()


def test_legs_and_plants_that_make_no_sense_are_told_of():
    graph, rig = playground().document.player.animator, playground().load_player().rig
    left = graph.planting.left

    def problems(states=graph.states, **values):
        changed = replace(graph, states=states, planting=replace(graph.planting, **values))
        return " ".join(map(str, check_graph(changed, rig)))

    assert "leg 3" in problems(more_legs=(left,))
    assert "no bone" in problems(more_legs=(Leg("Tail", "LeftLowerArm", "LeftHand"),))
    assert "a leg with a sole" in problems(left=replace(left, sole=(0, 0, 0)))
    walk = replace(
        graph.states[0].leaves()[1], plants=(Plant("left", 0, 0.4), Plant("right", 0.5, 0.9), Plant(4, 0, 1))
    )
    assert "plants foot 4, but there are 2 legs" in problems(
        (replace(graph.states[0], tree=walk), *graph.states[1:])
    )
