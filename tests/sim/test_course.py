"""Each station of the examples does what its sign says, with the default character."""

import math

import pytest

from cinder.project import load_example
from cinder.sim import Grab
from tests.support.scenes import run


def highest(sim, start, ticks, **actions):
    sim.player.teleport(start)
    return max(sim.step(actions) and sim.player.position[1] for _ in range(ticks))


@pytest.mark.parametrize("x", [-4, -7, -10])
def test_every_flight_of_stairs_leads_to_the_deck(sim, x):
    assert highest(sim, (x, 0, -7.5), 100, move_y=1) == pytest.approx(1.2, abs=0.005)


@pytest.mark.parametrize(("n", "climbs"), [(0, True), (1, True), (2, True), (3, False), (4, False)])
def test_the_slopes_lie_either_side_of_the_limit(sim, n, climbs):
    assert highest(sim, (3.95 + 2.15 * n, 0, -7), 110, move_y=1) == pytest.approx(1.6 * climbs, abs=0.02)


@pytest.mark.parametrize(
    ("n", "jump", "height"), [(0, False, 0.2), (1, False, 0.4), (2, False, 0), (3, True, 1), (4, True, 0)]
)
def test_ledges_are_walked_up_jumped_onto_or_too_high(sim, n, jump, height):
    sim.player.teleport((-11, 0, -6 + 2.6 * n))
    run(sim, 36, move_x=-1, jump=jump)
    run(sim, 40)
    assert sim.player.position[1] == pytest.approx(height, abs=0.005)


@pytest.mark.parametrize(("sprint", "clears"), [(False, False), (True, True)])
def test_the_widest_gap_takes_a_sprint(sim, sprint, clears):
    sim.player.teleport((-7, 1.2, -29.4))
    while sim.player.position[2] > -32.9:
        sim.step({"move_y": 1, "sprint": sprint})
    run(sim, 55, move_y=1, sprint=sprint, jump=True)
    assert (sim.player.grounded and sim.player.position[1] > 1) == clears


def test_the_lift_the_turntable_and_the_seesaw(sim):
    assert highest(sim, (6, 0.2, -20), 240) == pytest.approx(3.2, abs=0.005)
    sim.player.teleport((14, 0.2, -2))
    run(sim, 135)  # a quarter turn
    assert sim.player.position == pytest.approx((12, 0.2, -4), abs=0.01)
    sim.player.teleport((11, 0.7, 5))
    run(sim, 120)
    assert sim.player.ground_body == sim.body("seesaw")
    assert sim.player.position[1] < 0.3


def test_the_pendulum_keeps_swinging(sim):
    run(sim, 1200)
    speeds = [sim.step() and abs(sim.body("pendulum").angular_velocity[0]) for _ in range(240)]
    assert max(speeds) > 0.7


def test_the_player_wades_through_the_ball_pit(make_sim):
    sim = make_sim(load_example("ballpit"))
    run(sim, 150)
    sim.player.teleport((-3, 0.9, -11))
    path = [sim.step({"move_x": 0.5}) and sim.player.position for _ in range(200)]
    assert path[-1][0] > 2
    assert max(y for _, y, _ in path[60:]) < 0.9


def test_a_ragdoll_can_be_lifted_by_its_head(make_sim):
    sim = make_sim(load_example("ragdolls"))
    run(sim, 200)
    sim.submit(Grab("dummy 1", (0, 0, 0), (-6, 3, -3), part=3))
    run(sim, 300)
    assert math.dist(sim.body("dummy 1", 3).position, (-6, 3, -3)) < 0.3
    assert max(joint.value for joint in sim.physics.joints()) < 0.03
