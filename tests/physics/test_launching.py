"""A controller that is given a velocity flies as ballistics says."""

import pytest

import cinder
from cinder.physics import Box, CharacterSettings, Motion, PhysicsWorld

SETTINGS = CharacterSettings(jump_height=1.25, time_to_apex=0.5, fall_multiplier=1.0)  # a gravity of 10


@pytest.fixture
def world():
    with PhysicsWorld(workers=0) as world:
        world.add_body(Box((200, 0.5, 200)), position=(0, -0.5, 0), motion=Motion.STATIC)
        yield world


def flight(world, hero, rate=60):
    path = []
    while not (path and hero.grounded):
        world.step(1 / rate)
        path.append(hero.position)
    return path


@pytest.mark.parametrize("rate", [30, 60, 240])
@pytest.mark.parametrize("how", ["launch", "add_velocity"])
def test_it_reaches_the_height_and_range_of_a_thrown_stone(world, rate, how):
    hero = world.add_character(SETTINGS)
    getattr(hero, how)((3, 10, 0))
    assert (hero.velocity, hero.grounded) == ((3, 10, 0), False)
    path = flight(world, hero, rate)
    assert max(y for _, y, _ in path) == pytest.approx(5, abs=0.01)
    assert path[-1][0] == pytest.approx(6, abs=3.1 / rate)


def test_a_launch_at_its_own_running_speed_gains_none(world):
    hero = world.add_character(SETTINGS)
    hero.move((4, 0, 0))
    for _ in range(30):
        world.step()
    for _ in range(3):
        hero.launch((hero.velocity[0], 5, 0))
        start, path = hero.position[0], flight(world, hero)
        assert (path[-1][0] - start) / len(path) * 60 == pytest.approx(4, rel=0.01)


def test_thrust_is_an_acceleration_and_is_not_cut_short_as_a_jump_is(world):
    hero = world.add_character(SETTINGS)
    hero.move((0, 0, 0), jump=True)
    world.step()
    hero.move((0, 0, 0))
    speed = hero.velocity[1]
    for _ in range(60):
        hero.add_velocity((0, 30 / 60, 0))
        world.step()
    assert hero.velocity[1] == pytest.approx(speed + 30 - 10, abs=0.01)


def test_a_shove_along_the_ground_is_braked(world):
    hero = world.add_character(CharacterSettings(braking=20))
    hero.launch((10, -3, 0))
    for _ in range(60):
        world.step()
        assert hero.grounded
    assert hero.position[0] == pytest.approx(10**2 / (2 * 20), abs=0.1)


def test_no_launch_goes_through_a_thin_wall_or_roof(world):
    world.add_body(Box((0.01, 50, 50)), position=(5, 0, 0), motion=Motion.STATIC)
    world.add_body(Box((50, 0.01, 50)), position=(0, 6, 0), motion=Motion.STATIC)
    hero = world.add_character(SETTINGS)
    for _ in range(5):
        hero.add_velocity((500, 500, 0))
    path = flight(world, hero)
    assert (max(x for x, _, _ in path) < 5 - 0.29, max(y for _, y, _ in path) < 6 - 1.79) == (True, True)
    with pytest.raises(cinder.BadValueError, match="velocity"):
        hero.launch((float("nan"), 0, 0))
