"""The character with things that move: platforms, props and other characters."""

import math

import numpy as np
import pytest

from cinder.physics import (
    BallJoint,
    Box,
    CharacterSettings,
    Cylinder,
    Ground,
    Hinge,
    LayerConfig,
    Motion,
    Sphere,
)
from tests.support.worlds import path_of, run, slab, track, turn


def platform(world):
    return slab(world, x=(-5, 5), z=(-5, 5), motion=Motion.KINEMATIC)


@pytest.mark.parametrize("rate", [30, 60, 240])
@pytest.mark.parametrize("velocity", [(0, -1, 1), (3, 2, 0), (0, -8, 0), (0, 8, 0), (0.01, 0, 0)])
def test_it_rides_a_platform_without_drift(world, velocity, rate):
    lift = platform(world)
    hero = world.add_character(position=(1, 0, 0))
    states = track(world, hero, 5, rate, lambda time: lift.move_to(np.multiply(velocity, time) - (0, 0.5, 0)))
    expected = np.add(np.outer(np.arange(1, len(states) + 1) / rate, velocity), (1, 0, 0))
    assert np.abs(path_of(states) - expected).max() < 0.01
    assert all(state.ground is Ground.WALKABLE for state in states)
    assert hero.state.ground_velocity == pytest.approx(velocity, abs=0.01)
    assert hero.velocity == pytest.approx(velocity, abs=0.02)


@pytest.mark.parametrize("driven_by", ["targets", "velocity"])
def test_it_turns_with_a_turntable(world, driven_by):
    table = world.add_body(Cylinder(4, 1), position=(0, -0.5, 0), motion=Motion.KINEMATIC)
    hero = world.add_character(position=(3, 0, 0))
    if driven_by == "velocity":
        table.angular_velocity = (0, math.radians(81), 0)

    def spin(time):
        if driven_by == "targets":
            table.move_to((0, -0.5, 0), turn((0, 1, 0), 81 * time))

    states = track(world, hero, 10, each_step=spin)  # two turns and a quarter
    assert math.dist(hero.position, (0, 0, -3)) < 0.01
    assert math.degrees(hero.heading) == pytest.approx(90, abs=0.2)
    assert all(state.ground is Ground.WALKABLE for state in states)


@pytest.mark.parametrize("sticks", [True, False])
def test_on_a_lift_that_reverses_at_once_it_sticks_or_flies_on(world, sticks):
    lift = platform(world)
    hero = world.add_character(CharacterSettings(stick_to_lifts=sticks, jump_height=1, time_to_apex=0.5))
    states = track(world, hero, 3, each_step=lambda time: lift.move_to((0, 3.5 - 4 * abs(time - 1), 0)))
    # It leaves the top, 4 m up, at 4 m/s, and its gravity is 8 m/s².
    assert path_of(states)[:, 1].max() == pytest.approx(4 if sticks else 5, abs=0.02)
    assert all(state.ground is Ground.WALKABLE for state in states) == sticks
    assert hero.grounded
    assert hero.position[1] == pytest.approx(-4, abs=0.01)


def test_a_jump_on_a_moving_platform_comes_down_where_it_left(world):
    deck = platform(world)
    hero = world.add_character()

    def play(time):
        deck.move_to((5 * time, time - 0.5, 0))
        hero.move((0, 0, 0), jump=time > 0.5)

    states = track(world, hero, 2, each_step=play)
    assert any(state.ground is Ground.AIR for state in states)
    assert hero.position == pytest.approx((10, 2, 0), abs=0.02)


def test_a_wall_sweeps_it_off_a_platform_rather_than_passing_through_it(world):
    deck = platform(world)
    slab(world, x=(2, 2.1), y=(0.05, 3))
    hero = world.add_character()
    states = track(world, hero, 1, each_step=lambda time: deck.move_to((4 * time, -0.5, 0)))
    assert path_of(states)[:, 0].max() < 1.7 + 0.005


def test_a_lift_that_sinks_into_the_floor_leaves_it_standing_there(world):
    slab(world)
    lift = slab(world, x=(-1, 1), y=(0, 1), z=(-1, 1), motion=Motion.KINEMATIC)
    hero = world.add_character(position=(0, 1, 0))
    states = track(world, hero, 1, each_step=lambda time: lift.move_to((0, 0.5 - 3 * time, 0)))
    assert path_of(states)[:, 1].min() > -0.005
    assert hero.grounded


def test_a_kinematic_body_shoves_it_and_is_not_slowed(world):
    slab(world)
    ram = slab(world, x=(-2, -1), y=(0, 2), z=(-1, 1), motion=Motion.KINEMATIC)
    hero = world.add_character()
    hero.move((-3, 0, 0))
    track(world, hero, 2, each_step=lambda time: ram.move_to((2 * time - 1.5, 1, 0)))
    assert ram.position[0] == pytest.approx(2.5, abs=1e-4)
    assert hero.position == pytest.approx((3.3, 0, 0), abs=0.01)


def pendulum(world):
    bob = world.add_body(Box((1, 0.1, 1)), position=(0, 2, 0), mass=60, linear_damping=0, angular_damping=0)
    world.add_joint(BallJoint(anchor=(0, 8, 0)), bob)
    bob.velocity = (0.6, 0, 0)
    return bob, 2.1


@pytest.mark.parametrize(
    "footing",
    [
        lambda world: (world.add_body(Sphere(0.5), position=(0, 0.5, 0), mass=5), 1),
        lambda world: (world.add_body(Box((0.4, 0.4, 0.4)), position=(0, 0.4, 0), mass=10), 0.8),
        lambda world: (world.add_body(Box((0.4, 0.4, 0.4)), position=(0.2, 0.4, 0.2), mass=0.5), 0.8),
        pendulum,
    ],
    ids=["ball", "crate", "light crate", "pendulum"],
)
def test_standing_on_a_dynamic_body_launches_nothing(world, footing):
    slab(world)
    body, top = footing(world)
    hero = world.add_character(position=(0.01, top, 0))
    speeds = []
    states = track(world, hero, 10, each_step=lambda _: speeds.append(math.hypot(*body.velocity)))
    assert path_of(states)[:, 1].max() < top + 0.1
    assert {state.ground_velocity for state in states} == {(0, 0, 0)}
    assert max(speeds) < 4
    assert max(speeds[-200:]) < max(speeds[:400]) + 0.02, "no energy builds up"


def test_it_stays_on_a_crate_without_sinking_or_shaking(world):
    slab(world)
    crate = world.add_body(Box((0.4, 0.4, 0.4)), position=(0, 0.4, 0), mass=10)
    hero = world.add_character(position=(0.1, 0.8, 0))
    states = track(world, hero, 5)
    assert all(state.ground is Ground.WALKABLE for state in states)
    assert hero.ground_body == crate
    assert np.abs(path_of(states) - (0.1, 0.8, 0)).max() < 0.005


@pytest.mark.parametrize(("mass", "tips"), [(70, True), (10, False)])
def test_its_mass_weighs_on_a_seesaw(world, mass, tips):
    plank = world.add_body(Box((2.5, 0.05, 0.5)), mass=40)
    hinge = world.add_joint(Hinge(axis=(0, 0, 1), limits_degrees=(-10, 10), friction=500), plank)
    hero = world.add_character(CharacterSettings(mass=mass), position=(2, 0.05, 0))
    states = track(world, hero, 2)  # 2 m x 9.81 x its mass, against 500 N m
    assert hinge.value == pytest.approx(-10 if tips else 0, abs=0.6)
    assert all(state.ground is Ground.WALKABLE for state in states)


@pytest.mark.parametrize(
    ("mass", "settings", "moves"),
    [
        (None, {}, True),
        (100, {}, True),
        (150, {}, False),
        (150, {"strength": 900}, True),
        (5, {"strength": 0}, False),
    ],
)
def test_it_pushes_what_its_strength_can(world, mass, settings, moves):
    slab(world)  # the friction is 0.5, so sliding takes 4.9 N a kilogram, and the default strength is 600
    crate = world.add_body(Box((0.5, 0.3, 0.4)), position=(1, 0.3, 0), mass=mass)
    hero = world.add_character(CharacterSettings(**settings))
    hero.move((2, 0, 0))
    states = track(world, hero, 3)
    assert crate.position[0] > 3 if moves else crate.position[0] < 1.05
    assert max(state.velocity[0] for state in states) < 2.05
    assert crate.velocity[0] < 2.1
    assert hero.position[0] == pytest.approx(crate.position[0] - 0.8, abs=0.05)


def test_pushing_a_crate_is_smooth(world):
    slab(world)
    world.add_body(Box((0.5, 0.3, 0.4)), position=(1, 0.3, 0), mass=20)
    hero = world.add_character()
    hero.move((2, 0, 0))
    run(world, 1.5)
    speeds = [state.velocity[0] for state in track(world, hero, 1)]
    assert np.ptp(speeds) < 0.1
    assert min(speeds) > 1.7


def test_a_thrown_ball_bounces_off_it_and_a_wrecking_ball_shoves_it(make_world):
    moved = {}
    for mass in (1, 500):
        world = make_world()
        slab(world)
        hero = world.add_character()
        ball = world.add_body(Sphere(0.4), position=(-2, 1, 0), mass=mass, gravity_scale=0, restitution=0.5)
        ball.velocity = (6, 0, 0)
        run(world, 1)
        moved[mass] = hero.position[0]
        assert ball.position[0] < hero.position[0] - 0.65
    assert moved[1] < 0.02
    assert moved[500] > 1


@pytest.mark.parametrize("collide", [True, False])
def test_characters_block_each_other_unless_their_layer_says_not(make_world, collide):
    pairs = [pair for pair in LayerConfig().pairs if collide or pair != ("character", "character")]
    world = make_world(layers=LayerConfig(pairs=tuple(pairs)))
    slab(world)
    one, other = world.add_character(position=(-2, 0, 0)), world.add_character(position=(2, 0, 0))
    one.move((4, 0, 0))
    other.move((-4, 0, 0))
    run(world, 1.5)
    states = track(world, one, 0.5)
    if collide:
        assert other.position[0] - one.position[0] == pytest.approx(0.6, abs=0.03)
        assert np.ptp(path_of(states), axis=0).max() < 0.001
    else:
        assert one.position[0] > 5
