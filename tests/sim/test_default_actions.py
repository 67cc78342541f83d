"""The default character's strafe, wave and dodge."""

import math

import numpy as np
import pytest

from cinder.physics import Box
from cinder.project import Entity
from cinder.sim import TICK, Reset, build_render_scene
from tests.support.scenes import STATIC, run, scene


def joint(sim, name):
    """Where the bone is, in the world."""
    player = build_render_scene(sim).models[0]
    index = player.model.rig.skeleton.names.index(name)
    return player.transform[:3] @ np.append(sim.animator.pose().bones[index, :3, 3], 1)


@pytest.fixture
def sim(make_sim):
    made = make_sim(scene())
    run(made, 3)
    return made


@pytest.mark.parametrize("degrees", [0, 20, 45, 56, 90, 100, 135, 180, 225, 250, 270, 315])
def test_strafing_faces_the_camera_and_keeps_a_foot_planted(sim, degrees):
    bearing = math.radians(degrees)
    actions = {"move_x": math.sin(bearing), "move_y": math.cos(bearing), "heading": 1.0, "strafe": True}
    run(sim, 40, **actions)
    assert sim.animator.status.state == "strafe"
    assert sim.player.heading == pytest.approx(1, abs=1e-5)
    way = bearing - 1
    assert sim.player.velocity == pytest.approx((1.5 * math.sin(way), 0, -1.5 * math.cos(way)), abs=1e-2)
    toes = [sim.step(actions) and [joint(sim, "LeftToes"), joint(sim, "RightToes")] for _ in range(60)]
    slower = np.linalg.norm(np.diff(toes, axis=0)[..., ::2], axis=2).min(axis=1) / TICK
    assert np.median(slower) < (0.05 if degrees % 45 == 0 else 0.25)


def test_letting_go_of_strafe_or_crouching_faces_the_way_again(sim):
    for actions, state in (({}, "move"), ({"strafe": True, "crouch": True}, "crouch")):
        run(sim, 20, move_x=1, strafe=True)
        run(sim, 30, move_x=1, **actions)
        assert (sim.animator.status.state, sim.player.heading) == (state, pytest.approx(-math.pi / 2))


def test_a_wave_lifts_the_hand_once_and_leaves_the_legs_running(sim, make_sim):
    plain = make_sim(scene())
    run(plain, 3)
    for each, wave in ((sim, True), (plain, False)):
        run(each, 50, move_y=1, wave=wave)
    assert joint(sim, "RightHand")[1] > joint(plain, "RightHand")[1] + 0.1
    np.testing.assert_allclose(joint(sim, "LeftFoot"), joint(plain, "LeftFoot"), atol=1e-6)
    for each, wave in ((sim, True), (plain, False)):
        run(each, 100, move_y=1, wave=wave)
    np.testing.assert_allclose(joint(sim, "RightHand"), joint(plain, "RightHand"), atol=1e-5)


def test_a_dodge_carries_the_controller_as_far_as_the_clip_goes(sim):
    for _ in range(90):
        sim.step({"dodge": True})
        assert math.dist(joint(sim, "Hips")[::2], sim.player.position[::2]) < 0.5
    assert sim.player.position == pytest.approx((0, 0, -2.5), abs=0.2)
    assert sim.animator.status.state == "move"


def test_a_dodge_goes_where_the_stick_pointed_when_it_began(sim):
    run(sim, 1, dodge=True, move_x=1, strafe=True)
    run(sim, 38, move_y=1, jump=True, strafe=True)
    x, y, z = sim.player.position
    assert x > 2
    assert (y, z, sim.player.heading) == pytest.approx((0, 0, -math.pi / 2), abs=0.1)


def test_a_wall_stops_a_dodge(make_sim):
    sim = make_sim(scene(Entity(id="wall", position=(0, 1, -1.5), shape=Box((3, 1, 0.5)), body=STATIC)))
    run(sim, 70, dodge=True)
    assert sim.player.position[2] == pytest.approx(-0.7, abs=0.03)


def test_there_is_no_dodge_in_the_air(sim):
    run(sim, 5, jump=True)
    run(sim, 100, jump=True, dodge=True)
    assert sim.player.position == pytest.approx((0, 0, 0), abs=1e-2)


def test_a_snapshot_holds_a_dodge_and_a_reset_ends_it(sim):
    run(sim, 10, dodge=True, wave=True, move_x=1)
    snapshot = sim.snapshot()
    run(sim, 20)
    expected = sim.state_hash()
    sim.restore(snapshot)
    run(sim, 20)
    assert sim.state_hash() == expected
    sim.submit(Reset())
    run(sim, 10)
    assert sim.player.position == pytest.approx((0, 0, 0), abs=1e-2)
    assert joint(sim, "RightHand")[1] < 1.1


def test_footsteps_are_reported_only_while_it_moves(sim):
    standing, walking = (
        [name for _ in range(240) for name in sim.step({"move_x": x}).events] for x in (0, 0.3)
    )
    assert standing == []
    assert walking.count("footstep") >= 4
