"""The character where it starts inside scenery, or scenery comes at it fast."""

import math

import numpy as np
import pytest

from cinder.physics import Box, CharacterSettings, Motion, TriangleMesh
from tests.support.worlds import path_of, run, slab, slope, track, turn


def box_trough(world, degrees):
    slope(world, degrees)
    slope(world, -degrees)


def mesh_trough(world, degrees, order=1):
    x, y = 9 * math.cos(math.radians(degrees)), 9 * math.sin(math.radians(degrees))
    corners = [(*point, z) for point in ((-x, y), (0, 0), (x, y)) for z in (-20, 20)]
    triangles = [each[::order] for each in ((0, 1, 2), (2, 1, 3), (2, 3, 4), (4, 3, 5))]
    world.add_body(TriangleMesh(corners, triangles, double_sided=order < 0), motion=Motion.STATIC)


def downward_mesh_trough(world, degrees):
    mesh_trough(world, degrees, order=-1)


def resting_height(degrees, radius=0.3):
    return radius / math.cos(math.radians(degrees)) - radius


def assert_walks_and_jumps(world, hero, height, rate=60):
    run(world, 0.3, rate)
    assert hero.position == pytest.approx((0, height, 0), abs=0.004)
    assert hero.grounded
    hero.move((0, 0, 2))
    assert np.abs(path_of(track(world, hero, 1, rate))[:, 1] - height).max() < 0.004
    assert hero.position[2] > 1.8
    hero.move((0, 0, 0), jump=True)
    assert path_of(track(world, hero, 1.2, rate))[:, 1].max() == pytest.approx(height + 1.2, abs=0.02)
    assert hero.grounded


@pytest.mark.parametrize("trough", [box_trough, mesh_trough, downward_mesh_trough])
@pytest.mark.parametrize(("degrees", "rate"), [(60, 60), (60, 240), (50, 30), (70, 60)])
@pytest.mark.parametrize("too_low", [0.005, 0.05, 0.2])
def test_it_is_pushed_out_of_a_trough_that_it_starts_too_low_in(world, trough, degrees, rate, too_low):
    trough(world, degrees)
    height = resting_height(degrees)
    assert_walks_and_jumps(world, world.add_character(position=(0, height - too_low, 0)), height, rate)


@pytest.mark.parametrize("trough", [box_trough, mesh_trough])
@pytest.mark.parametrize("radius", [0.305, 0.35, 0.6, 0.2])
def test_it_finds_its_new_height_in_a_trough_when_its_radius_changes(world, trough, radius):
    trough(world, 60)
    hero = world.add_character(position=(0, 0.5, 0))
    run(world, 0.5)
    hero.settings = CharacterSettings(radius=radius)
    assert_walks_and_jumps(world, hero, resting_height(60, radius))


def test_it_is_not_thrown_out_of_a_gap_that_is_too_narrow(world):
    slab(world)
    for x in ((-1, -0.28), (0.28, 1)):
        slab(world, x=x, y=(0, 3), z=(-1, 1))
    hero = world.add_character()
    assert np.abs(path_of(track(world, hero, 1))).max() < 0.03
    hero.move((0, 0, 2))
    run(world, 1.5)
    assert hero.position[2] > 1.3


@pytest.mark.parametrize(("speed", "rate"), [(50, 60), (50, 30), (50, 240), (9, 60), (200, 60)])
@pytest.mark.parametrize("doing", ["standing", "running at it", "jumping"])
@pytest.mark.parametrize("gap", [2, 2.3, 2.55])
def test_a_fast_thin_wall_shoves_it_and_never_passes_through(world, speed, rate, doing, gap):
    slab(world, x=(-200, 200))
    wall = slab(world, x=(-gap - 0.1, -gap), y=(0, 4), z=(-3, 3), motion=Motion.KINEMATIC)
    wall.velocity = (speed, 0, 0)
    hero = world.add_character()
    hero.move((-4 * (doing == "running at it"), 0, 0), jump=doing == "jumping")
    for _ in range(rate // 2):
        world.step(1 / rate)
        assert hero.position[0] - wall.position[0] > 0.35 - 0.025
    assert hero.position[0] - wall.position[0] < 0.4, "it is shoved, not flung"
    assert hero.velocity[0] == pytest.approx(speed, rel=0.02)
    assert hero.grounded or doing == "jumping"


def test_a_fast_wall_shoves_it_up_a_slope(world):
    slope(world, 30, length=100)
    wall = slab(world, x=(-2.1, -2), y=(-5, 30), motion=Motion.KINEMATIC)
    wall.velocity = (50, 0, 0)
    hero = world.add_character(position=(0, 0.047, 0))
    for _ in range(15):
        world.step(1 / 30)
        assert hero.position[0] - wall.position[0] > 0.35 - 0.025
    assert hero.position[1] == pytest.approx(hero.position[0] * math.tan(math.radians(30)) + 0.047, abs=0.01)


def test_a_fast_wall_that_just_misses_it_leaves_it_alone(world):
    slab(world)
    slab(world, x=(-2.1, -2), y=(0, 4), z=(0.31, 3), motion=Motion.KINEMATIC).velocity = (50, 0, 0)
    assert np.abs(path_of(track(world, world.add_character(), 0.2))).max() < 0.001


def test_a_fast_wall_does_not_shove_it_through_a_static_one(world):
    slab(world)
    slab(world, x=(3, 3.05), y=(0, 4))
    slab(world, x=(-2.1, -2), y=(0, 4), motion=Motion.KINEMATIC).velocity = (50, 0, 0)
    assert path_of(track(world, world.add_character(), 0.5))[:, 0].max() < 2.71


@pytest.mark.parametrize("radians_a_second", [5, 15, 40])
def test_a_spinning_arm_never_passes_through_it(world, radians_a_second):
    slab(world)
    arm = world.add_body(
        Box((4, 1, 0.05)), position=(0, 1, 0), rotation=turn((0, 1, 0), -50), motion=Motion.KINEMATIC
    )
    arm.angular_velocity = (0, radians_a_second, 0)
    hero = world.add_character(position=(2, 0, 0))
    for step in range(1, 30):
        world.step()
        (x, _, z), angle = hero.position, radians_a_second * step / 60 - math.radians(50)
        if math.hypot(x, z) > 4:
            break
        assert -x * math.sin(angle) - z * math.cos(angle) > 0.3, "it is still ahead of the arm"
    assert math.dist(hero.position, (2, 0, 0)) > 1


@pytest.mark.parametrize("gap", [2, 2.3, 2.55])
def test_a_fast_deck_does_not_carry_it_through_a_thin_wall(world, gap):
    slab(world, motion=Motion.KINEMATIC).velocity = (50, 0, 0)
    slab(world, x=(gap, gap + 0.1), y=(0.05, 3))
    assert path_of(track(world, world.add_character(), 0.5))[:, 0].max() < gap - 0.3 + 0.025


@pytest.mark.parametrize("height", [1, 1.3, 1.55])
def test_a_fast_thin_lift_catches_it_in_the_air(world, height):
    lift = slab(world, x=(-2, 2), y=(-0.1, 0), z=(-2, 2), motion=Motion.KINEMATIC)
    lift.velocity = (0, 50, 0)
    hero = world.add_character(position=(0, height, 0))
    run(world, 0.3)
    assert (hero.position, hero.grounded) == (pytest.approx((0, 15, 0), abs=0.01), True)
