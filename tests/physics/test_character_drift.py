"""The character goes only where it is asked to, or where its ground takes it."""

import itertools
import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from cinder._maths import quat_from_turn, quat_matrix, quat_multiply
from cinder.physics import (
    Box,
    CharacterSettings,
    Compound,
    Ground,
    HeightField,
    Motion,
    Part,
    PhysicsWorld,
    TriangleMesh,
)
from tests.support.worlds import path_of, run, slab, slope, track, turn

rates = st.sampled_from([30, 60, 144, 240])


def hop(world, hero, rate, velocity=(0, 0, 0)):
    """Jumps once, and returns the states until it has landed."""
    hero.move(velocity, jump=True)
    states = track(world, hero, 1 / rate, rate)
    assert states[0].jumped
    while not hero.grounded:
        states += track(world, hero, 1 / rate, rate)
        assert len(states) < 5 * rate
    hero.move(velocity)
    return states + track(world, hero, 2 / rate, rate)


def ramp_mesh(world, degrees, wound_up=True):
    rise = 20 * math.tan(math.radians(degrees))
    corners = [(-20, -rise, -20), (-20, -rise, 20), (20, rise, -20), (20, rise, 20)]
    triangles = np.array([(0, 1, 2), (2, 1, 3)])[:, :: 1 if wound_up else -1]
    world.add_body(TriangleMesh(corners, triangles.tolist()), motion=Motion.STATIC)


def downward_ramp_mesh(world, degrees):
    ramp_mesh(world, degrees, wound_up=False)


@pytest.mark.parametrize("rate", [30, 60, 144])
@pytest.mark.parametrize(("build", "degrees"), [(slope, 30), (slope, 1), (slope, 44), (ramp_mesh, 30)])
def test_ten_jumps_on_a_slope_land_where_they_began(world, build, degrees, rate):
    build(world, degrees)
    hero = world.add_character(position=(0, 0.3, 0))
    run(world, 0.5, rate)
    start = hero.position
    for _ in range(10):
        hop(world, hero, rate)
    assert math.dist(hero.position, start) < 0.005


@pytest.mark.parametrize("overhang", [0.05, 0.12, 0.19])
def test_jumps_at_the_brink_of_a_ledge_do_not_slip_off_it(world, overhang):
    slab(world, x=(-5, 0))
    hero = world.add_character(position=(overhang, 0, 0))
    run(world, 0.5)
    for _ in range(5):
        hop(world, hero, 60)
    assert hero.position[0] == pytest.approx(overhang, abs=0.005)


@pytest.mark.parametrize("rate", [30, 60, 240])
@pytest.mark.parametrize("build", [slope, downward_ramp_mesh])
def test_a_jump_at_a_sprint_clears_a_steep_ramp(world, build, rate):
    build(world, 40)
    hero = world.add_character(position=(0, 0.1, 0))
    hero.move((6.5, 0, 0))
    run(world, 0.6, rate)
    start, angle = hero.position, math.radians(40)
    path = path_of(hop(world, hero, rate, (6.5, 0, 0)))
    assert ((path - start) @ (-math.sin(angle), math.cos(angle), 0)).max() > 0.15


@pytest.mark.parametrize("kept", [0, 0.5, 1])
@pytest.mark.parametrize("way", ["up", "down", "up against a wall"])
def test_a_jump_keeps_its_share_of_the_climb(world, kept, way):
    slope(world, 20)
    if way == "up against a wall":
        slab(world, x=(1, 2), y=(0, 9))
    hero = world.add_character(CharacterSettings(climb_kept=kept), position=(0, 0.02, 0))
    velocity = (-4 if way == "down" else 4, 0, 0)
    hero.move(velocity)
    run(world, 0.6)
    start = hero.position[1]
    speed = 2 * 1.2 / 0.42 + (way == "up") * kept * 4 * math.sin(math.radians(20))
    apex = path_of(hop(world, hero, 60, velocity))[:, 1].max() - start
    assert apex == pytest.approx(speed**2 / (2 * 2 * 1.2 / 0.42**2), abs=0.01)


def vectors(most):
    return st.tuples(*[st.floats(-most, most)] * 3).map(np.array)


def rocking(tilt, phase):
    """Round a cone, so that the same pose is reached by a different way than it was left by."""
    return quat_from_turn(tilt * (math.sin(phase), 0, (1 - math.cos(phase)) / 2))


@given(rates, vectors(6), vectors(2), vectors(0.3), st.floats(-2, 2), st.floats(0.2, 1.5), st.floats(-3, 3))
def test_it_keeps_its_place_and_heading_on_a_deck_that_moves_in_any_way(
    rate, velocity, sway, tilt, spin, hertz, x
):
    with PhysicsWorld(workers=0) as world:
        deck = world.add_body(Box((5, 0.5, 5)), motion=Motion.KINEMATIC)
        hero = world.add_character(position=(x, 0.5, 1), heading=1)
        for time in np.arange(1, 2 * rate) / rate:
            phase = math.tau * hertz * time
            rotation = quat_multiply(quat_from_turn(np.array([0, spin * time, 0])), rocking(tilt, phase))
            deck.move_to(velocity * time + sway * (1 - math.cos(phase)), rotation)
            world.step(1 / rate)
            assert hero.grounded
        axes = quat_matrix(deck.rotation)
        feet = np.subtract(hero.position, deck.position) @ axes
        below = feet - axes[1] * (feet[1] - 0.5) / axes[1, 1]
        assert below == pytest.approx((x, 0.5, 1), abs=0.005)
        gaze = axes @ (-math.sin(1), 0, -math.cos(1))
        assert math.remainder(hero.heading - math.atan2(-gaze[0], -gaze[2]), math.tau) == pytest.approx(
            0, abs=0.005
        )


@pytest.mark.parametrize("rate", [30, 144])
def test_on_the_edge_of_a_step_a_rocking_deck_brings_it_back_to_where_it_was(world, rate):
    shape = Compound((Part(Box((5, 0.5, 5))), Part(Box((1, 0.2, 1)), (1.1, 0.5, 0))))
    deck = world.add_body(shape, motion=Motion.KINEMATIC)
    hero = world.add_character(position=(0, 1, 0))
    run(world, 0.5, rate)
    start, tilt = hero.position, np.array([0.2, 0, -0.2])
    states = track(world, hero, 4, rate, lambda time: deck.move_to((0, 0, 0), rocking(tilt, math.tau * time)))
    assert math.dist(hero.position, start) < 0.005
    assert all(state.ground is Ground.WALKABLE for state in states)


@given(rates, vectors(25), st.sampled_from([0, 10, 30]))
def test_a_jump_on_a_deck_that_goes_steadily_any_way_comes_down_where_it_left(rate, velocity, degrees):
    with PhysicsWorld(workers=0) as world:
        deck = world.add_body(Box((5, 0.5, 5)), rotation=turn((0, 0, 1), degrees), motion=Motion.KINEMATIC)
        hero = world.add_character(position=(0, 0.7, 0))
        run(world, 0.3, rate)
        start, deck.velocity = hero.position, velocity
        run(world, 0.1, rate)
        hop(world, hero, rate)
        assert np.subtract(hero.position, deck.position) == pytest.approx(start, abs=0.005)


@given(
    rates,
    st.integers(0, 999),
    st.sampled_from([0.1, 0.3, 1]),
    st.floats(0, 7),
    st.floats(1, 7),
    st.booleans(),
)
def test_on_rough_ground_it_gains_no_speed_and_then_stays_put(rate, seed, roughness, bearing, speed, jumps):
    with PhysicsWorld(workers=0) as world:
        heights = np.random.default_rng(seed).uniform(-roughness, roughness, (25, 25))
        world.add_body(HeightField(heights.tolist()), motion=Motion.STATIC)
        hero = world.add_character(position=(0.3, 1.3, 0.4))
        run(world, 1.5, rate)
        velocity = (speed * math.cos(bearing), 0, speed * math.sin(bearing))
        states = track(
            world, hero, 1.2, rate, lambda time: hero.move(velocity, jump=jumps and time % 0.3 < 0.2)
        )
        # Only gravity may add to its speed, down ground that is too steep.
        for before, after in itertools.pairwise(states):
            if after.ground is Ground.STEEP:
                break
            x, _, z = np.subtract(after.position, before.position)
            assert math.hypot(x, z) < 1.05 * speed / rate + 0.001
        hero.move((0, 0, 0))
        run(world, 2, rate)
        for _ in range(4):  # from the side of a steep face, the first take it down to the foot
            hop(world, hero, rate)
        run(world, 0.2, rate)
        settled = hero.position
        for _ in range(3):
            hop(world, hero, rate)
        assert math.dist(track(world, hero, 0.3, rate)[-1].position, settled) < 0.01
