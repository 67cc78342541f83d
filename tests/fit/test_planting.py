"""Feet on the ground, and the measure of it."""

import numpy as np
import pytest
from msgspec.structs import replace

import cinder
from cinder.fit import steady_gait
from cinder.gltf import load_model
from cinder.physics import Box
from cinder.project import Entity, Mover, set_value
from cinder.sim import MotionLog, measure_slide
from tests.fit.rigs import KNIGHT, MANNEQUIN, QUATERNIUS, fitted, playground, slide_at
from tests.support.scenes import KINEMATIC, STATIC, run, scene


def switched(project, **switches):
    planting = replace(project.document.player.animator.planting, **switches)
    return replace(project, document=set_value(project.document, "player.animator.planting", planting))


def legs_in_world(sim):
    """(feet, 4, 3): hip, knee, ankle and toe."""
    (matrix, pose), skeleton = sim.player_pose(), sim.animator.rig.skeleton
    legs = sim.animator.graph.planting.legs
    bones = [[skeleton.find(name) for name in (leg.thigh, leg.knee, leg.ankle, leg.toe)] for leg in legs]
    return pose.bones[bones, :, 3] @ matrix[:3, :3].T + matrix[:3, 3]


def record(sim, ticks, **actions):
    return np.array([sim.step(actions) and legs_in_world(sim) for _ in range(ticks)])


def knee_degrees(legs):
    thigh, shin = (np.diff(legs, axis=-2)[..., i, :] for i in (0, 1))
    return np.degrees(np.arctan2(np.linalg.norm(np.cross(thigh, shin), axis=-1), (thigh * shin).sum(-1)))


def hopping(moves_down, down=10, up=10, plants=4):
    """One foot, with its toe and ankle together, that moves so far in each tick while it is down."""
    heights = ([0.0] * down + [0.1] * up) * plants
    places = np.cumsum([moves_down if height == 0 else 0.05 for height in heights])
    return np.array([[[(x, y, 0)] * 2] for x, y in zip(places, heights, strict=True)])


class TestTheMeasure:
    def test_it_leaves_out_touchdown_and_lift_off(self):
        slide = measure_slide(hopping(0.004))
        assert [(each.first_tick, each.last_tick) for each in slide.footprints[:2]] == [(0, 9), (20, 29)]
        assert slide.metres_per_plant == pytest.approx(7 * 0.004)

    def test_a_foot_that_never_stops_cannot_score_zero(self):
        assert measure_slide(hopping(0.03, down=2)).metres_per_plant == pytest.approx(0.09)

    def test_contacts_three_ticks_apart_are_one_plant(self):
        assert len(measure_slide(hopping(0, up=2)).footprints) == 1
        assert len(measure_slide(hopping(0, up=3)).footprints) == 4

    def test_it_takes_the_stiller_joint_and_the_worse_foot(self):
        feet = np.concatenate([hopping(0.001), hopping(0.002)], axis=1)
        feet[:, :, 0] = hopping(0.02)[:, :, 0] + (0, 0.08, 0)
        assert measure_slide(feet).metres_per_plant == pytest.approx(7 * 0.002)

    def test_bad_joints_are_refused(self):
        with pytest.raises(cinder.CinderError, match="shape"):
            measure_slide(np.zeros((5, 2, 3)))


@pytest.mark.parametrize("source", [MANNEQUIN, KNIGHT, QUATERNIUS], ids=["mannequin", "knight", "quaternius"])
def test_feet_stay_put_at_every_speed_with_no_pop_and_no_straight_leg(source, request, make_sim):
    project = fitted(source if source is MANNEQUIN else request.getfixturevalue("corpus") / source)
    fastest = project.document.player.character.run_speed
    bare = scene(player=project.document.player, player__position=(0, 0, 45))
    planted, unlocked = make_sim(bare), make_sim(switched(bare, lock=False))
    starts = planted.snapshot(), unlocked.snapshot()
    for speed in np.geomspace(0.5, fastest, 7):
        runs = []
        for sim, start in zip((planted, unlocked), starts, strict=True):
            sim.restore(start)
            run(sim, 40, move_y=speed / fastest)
            runs.append(record(sim, 200, move_y=speed / fastest))
        slide = measure_slide(runs[0][:, :, 2:])
        assert len(slide.footprints) >= 4
        assert slide.metres_per_plant < 0.02, speed
        knees, own_knees = map(knee_degrees, runs)
        assert knees.min() > 10, speed
        assert np.abs(np.diff(knees, axis=0)).max() < np.abs(np.diff(own_knees, axis=0)).max() + 4.5, speed
        lengths = np.linalg.norm(np.diff(runs[0][..., :3, :], axis=-2), axis=-1)
        assert np.ptp(lengths, axis=0).max() < 1e-3
        assert runs[0][:, :, 3, 1].min() > project.document.player.fit.left.toe_height - 0.001


@pytest.mark.parametrize(("file", "metres"), [(QUATERNIUS, 0.07), (KNIGHT, 0.10)])
def test_the_corpus_walks_slide_as_much_as_is_known_at_their_own_speed(file, metres, corpus):
    fit, rig = fitted(corpus / file).document.player.fit, load_model(corpus / file).rig
    walk = next(clip for clip in fit.clips if clip.role == "walk")
    bones = [[rig.skeleton.find(bone) for bone in (leg.ankle, leg.toe)] for leg in (fit.left, fit.right)]
    times, length = np.arange(480) / 60, rig.clips[rig.clip_index(walk.clip)].end
    track = [
        rig.sample(walk.clip, time % length).bones[bones, :, 3] + (0, 0, walk.speed * time) for time in times
    ]
    assert measure_slide(track).metres_per_plant == pytest.approx(metres, abs=0.015)


def test_rate_and_stride_each_keep_up_with_the_ground_alone():
    def slide(**switches):
        return slide_at(switched(playground(), lock=False, **switches), 7.2)

    neither = slide(match_rate=False, match_stride=False)
    assert neither > 0.04
    assert slide(match_stride=False) < neither / 3
    assert slide(match_rate=False) < neither / 3


@pytest.mark.parametrize("heading", [0, 90, 180])
def test_on_a_slope_both_feet_stand_on_it(heading, make_sim):
    slope = Entity(id="slope", angles=(25, 0, 0), shape=Box((9, 1e-3, 9)), body=STATIC)
    project = scene(floor=slope, player__position=(0, 0.1, 0), player__heading_degrees=heading)
    normal = np.array([0, np.cos(np.radians(25)), np.sin(np.radians(25))])
    adapted, flat = (
        record(make_sim(each), 60)[-1] for each in (project, switched(project, follow_ground=False))
    )
    assert adapted[:, 2:] @ normal == pytest.approx(np.tile((0.085, 0.02), (2, 1)), abs=0.006)
    assert np.abs(flat[:, 2:] @ normal - (0.085, 0.02)).max() > 0.03


def test_with_one_foot_off_a_step_the_hips_come_down_for_it(make_sim):
    step = Entity(id="step", position=(-2 + 0.02, 0.1, 0), shape=Box((2, 0.1, 2)), body=STATIC)
    project = scene(step, player__position=(0, 0.2, 0))
    adapted, flat = (
        record(make_sim(each), 90)[-1] for each in (project, switched(project, follow_ground=False))
    )
    assert adapted[:, 3, 1] == pytest.approx((0.22, 0.02), abs=0.005)
    assert flat[0, 0, 1] - adapted[0, 0, 1] == pytest.approx(0.19, abs=0.025)


@pytest.mark.parametrize(("start", "way"), [((-4, 0, -9), 1), ((-4, 1.2, -12.6), -1)], ids=["up", "down"])
def test_on_stairs_the_feet_land_on_the_treads(start, way, make_sim):
    player = replace(playground().document.player, position=start, heading_degrees=90 - 90 * way)
    sim, log = (
        make_sim(replace(playground(), document=replace(playground().document, player=player))),
        MotionLog(poses=False),
    )
    toes = np.array(
        [(sim.step({"move_y": way, "walk": True}), log.note(sim), legs_in_world(sim))[2] for _ in range(150)]
    )[:, :, 3]
    slide = log.slide()
    heights = np.array(
        [
            toes[each.last_tick - 3, each.foot, 1] - 0.02
            for each in slide.footprints
            if each.last_tick > each.first_tick + 15
        ]
    )
    assert len(set(np.round(heights / 0.2))) >= 3
    assert heights == pytest.approx(np.round(heights / 0.2) * 0.2, abs=0.01)
    assert slide.metres_per_plant < 0.02


def test_after_a_stop_the_feet_step_into_their_stance_rather_than_slide(make_sim):
    sim = make_sim(scene())
    standing = record(sim, 30)[-1] - sim.player.position
    run(sim, 47, move_y=1, walk=True)
    stopping = record(sim, 90)
    assert measure_slide(stopping[:, :, 2:]).metres_per_plant < 0.02
    assert stopping[-1, :, 3] - sim.player.position == pytest.approx(standing[:, 3], abs=0.06)


def test_short_legs_take_an_extra_step_rather_than_drag_through_a_hard_start_and_stop(make_sim, corpus):
    sim = make_sim(scene(player=fitted(corpus / KNIGHT).document.player))
    track = np.concatenate([record(sim, 28), record(sim, 60, move_y=1), record(sim, 60)])
    assert max(each.metres for each in measure_slide(track[:, :, 2:]).footprints) < 0.04


def test_standing_feet_ride_a_turntable(make_sim):
    table = Entity(id="table", shape=Box((4, 0.1, 4)), body=KINEMATIC, mover=Mover(spin_degrees=(0, 40, 0)))
    sim = make_sim(scene(floor=table, player__position=(2, 0.1, 0)))
    run(sim, 30)
    on_table = np.array(
        [sim.step() and sim.body("table").to_local(legs_in_world(sim)[0, 3]) for _ in range(120)]
    )
    assert np.ptp(on_table, axis=0).max() < 0.005


def test_planting_inertia_and_the_ragdoll_go_on_bit_for_bit_from_any_snapshot(make_sim):
    script = [
        {"move_y": 1, "heading": tick / 50, "jump": 30 <= tick < 40, "limp": tick == 95}
        for tick in range(290)
    ]
    first, second = make_sim(workers=0), make_sim(workers=2)
    snapshots, seen = {}, []
    for tick, actions in enumerate(script):
        if tick in (20, 33, 96, 120, 235):
            snapshots[tick] = first.snapshot()
        first.step(actions)
        seen.append((first.state_hash(), first.player_pose()[1].bones.tobytes()))
    for start, snapshot in snapshots.items():
        second.restore(snapshot)
        for tick in range(start, min(start + 130, len(script))):
            second.step(script[tick])
            assert (second.state_hash(), second.player_pose()[1].bones.tobytes()) == seen[tick], (start, tick)


def test_a_speed_that_is_no_speed_is_refused():
    with pytest.raises(cinder.CinderError, match="speed must be a number from 0 to 100"):
        steady_gait(playground(), -1)
