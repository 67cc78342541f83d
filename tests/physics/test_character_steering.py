"""Facing one way while moving another, and following a velocity exactly."""

import math

import pytest

from cinder import CinderError
from cinder.physics import Box, CharacterSettings, Motion, PhysicsWorld


@pytest.fixture
def scene():
    with PhysicsWorld() as world:
        world.add_body(Box((20, 0.5, 20)), position=(0, -0.5, 0), motion=Motion.STATIC)
        yield world, world.add_character(CharacterSettings(turn_rate_degrees=360), position=(0, 0, 0))


def run(world, steps):
    for _ in range(steps):
        world.step(1 / 60)


@pytest.mark.parametrize("speed", [0, 2])
def test_it_turns_to_the_heading_given_at_its_turn_rate(scene, speed):
    world, hero = scene
    hero.move((speed, 0, 0), facing=1 + 3 * math.tau)
    run(world, 5)
    assert hero.heading == pytest.approx(math.radians(30), abs=1e-4)
    run(world, 25)
    assert hero.heading == pytest.approx(1, abs=1e-4)
    assert hero.velocity == pytest.approx((speed, 0, 0), abs=1e-3)
    hero.move((2, 0, 0))
    run(world, 30)
    assert hero.heading == pytest.approx(-math.pi / 2, abs=1e-4)


def test_exact_velocities_add_up_and_a_wall_still_stops_them(scene):
    world, hero = scene
    for speed in (9, 0, -3, 12, 6):
        hero.move((speed, 0, 0), exact=True)
        run(world, 1)
    assert hero.position[0] == pytest.approx(24 / 60, abs=1e-4)
    world.add_body(Box((0.5, 2, 5)), position=(2.5, 2, 0), motion=Motion.STATIC)
    run(world, 60)
    assert hero.position[0] == pytest.approx(2 - 0.3, abs=0.03)


def test_a_heading_must_be_a_number(scene):
    with pytest.raises(CinderError, match="facing"):
        scene[1].move((0, 0, 0), facing=math.nan)
