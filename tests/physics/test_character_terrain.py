"""The character against stairs, slopes, walls and roofs."""

import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from cinder.physics import (
    Box,
    CharacterSettings,
    Cylinder,
    Ground,
    HeightField,
    Motion,
    PhysicsWorld,
    Sphere,
    TriangleMesh,
)
from tests.support.worlds import path_of, run, slab, slope, stairs, track, turn

RATES = [30, 60, 144, 240]


def fastest(states, rate=60):
    """Over the ground, from where it really was, less Jolt's collision tolerance of 0.1 mm a step."""
    return (np.linalg.norm(np.diff(path_of(states)[:, [0, 2]], axis=0), axis=1).max() - 1e-4) * rate


@pytest.mark.parametrize("along_a_wall", [False, True])
@pytest.mark.parametrize("speed", [0.5, 5])
@pytest.mark.parametrize("rate", RATES)
def test_it_climbs_stairs_at_any_rate_and_speed(world, rate, speed, along_a_wall):
    slab(world)
    top = stairs(world)
    if along_a_wall:
        slab(world, y=(0, 5), z=(0.3, 1))
    hero = world.add_character()
    hero.move((speed, 0, speed * 0.3 * along_a_wall))
    states = track(world, hero, 3.5 / speed + 0.25, rate)
    assert hero.position[1] == pytest.approx(top, abs=0.005)
    assert hero.position[0] > 3.2, "the steps hardly slow it"
    assert all(state.ground is Ground.WALKABLE for state in states)
    assert fastest(states, rate) < speed * math.hypot(1, 0.3 * along_a_wall) * 1.03


@pytest.mark.parametrize("speed", [0.5, 5])
@pytest.mark.parametrize("rate", RATES)
@pytest.mark.parametrize("step_height", [0.1, 0.25, 0.4])
@pytest.mark.parametrize(("share", "climbs"), [(1, True), (1.15, False), (1.5, False)])
def test_step_height_is_the_highest_ledge_that_it_walks_up(world, rate, speed, step_height, share, climbs):
    slab(world)
    slab(world, x=(0.6, 30), y=(0, step_height * share))
    hero = world.add_character(CharacterSettings(step_height=step_height))
    hero.move((speed, 0, 0))
    states = track(world, hero, 2, rate)
    if climbs:
        assert hero.position[1] == pytest.approx(step_height, abs=0.005)
    else:
        assert path_of(states)[:, 1].max() < 0.01
        assert np.ptp(path_of(states)[-rate // 2 :], axis=0).max() < 1e-3, "and it does not jitter there"


@pytest.mark.parametrize("degrees", [30, 60, 80])
def test_it_climbs_stairs_at_a_slant_without_being_turned_aside(world, degrees):
    slab(world)
    slab(world, x=(0.5, 30), y=(0, 0.2))
    slab(world, x=(0.8, 30), y=(0.2, 0.4))
    hero = world.add_character()
    hero.move((3 * math.cos(math.radians(degrees)), 0, 3 * math.sin(math.radians(degrees))))
    states = track(world, hero, 3)
    x, y, z = hero.position
    assert y == pytest.approx(0.4, abs=0.005)
    assert math.degrees(math.atan2(z, x)) == pytest.approx(degrees, abs=2)
    assert fastest(states) < 3 * 1.03


@pytest.mark.parametrize("speed", [0.5, 5, 9])
@pytest.mark.parametrize("rate", RATES)
@pytest.mark.parametrize("down", ["stairs", "ramp"])
def test_it_stays_grounded_on_the_way_down(world, down, rate, speed):
    slab(world)
    if down == "stairs":
        start = (3, stairs(world), 0)
    else:
        slope(world, 30)
        start = (3, 3 * math.tan(math.radians(30)) + 0.06, 0)
    hero = world.add_character(position=start)
    run(world, 0.2, rate)
    hero.move((-speed, 0, 0))
    states = track(world, hero, 4 / speed + 0.3, rate)
    assert all(state.ground is Ground.WALKABLE for state in states)
    assert hero.position[1] == pytest.approx(0, abs=0.005)
    assert fastest(states, rate) < speed * 1.03


def mesh_stairs(world, rise, tread):
    corners = [(1 + step * tread, (step + up) * rise) for step in range(6) for up in (0, 1)]
    vertices = [(x, y, z) for x, y in [*corners, (30, 6 * rise)] for z in (-30, 30)]
    triangles = [each for n in range(0, 24, 2) for each in ((n, n + 1, n + 2), (n + 1, n + 3, n + 2))]
    world.add_body(TriangleMesh(vertices, triangles), motion=Motion.STATIC)


@pytest.mark.parametrize("build", [stairs, mesh_stairs])
@pytest.mark.parametrize(("rate", "speed"), [(30, 5), (60, 1.5), (240, 0.5)])
@pytest.mark.parametrize(
    ("rise", "tread", "radius"), [(0.13, 0.4, 0.37), (0.24, 0.38, 0.24), (0.28, 0.28, 0.42)]
)
def test_it_goes_up_and_down_shallow_and_steep_stairs_of_boxes_or_triangles(
    world, build, rate, speed, rise, tread, radius
):
    slab(world)
    build(world, rise, tread)
    hero = world.add_character(CharacterSettings(radius=radius, step_height=0.3))
    for way, height in ((1, 6 * rise), (-1, 0)):
        hero.move((way * speed, 0, way * speed * 0.4))
        states = track(world, hero, 3.6 / speed + 0.4, rate)
        assert hero.position[1] == pytest.approx(height, abs=0.005)
        assert all(state.ground is Ground.WALKABLE for state in states)
        hero.teleport((3.2, 6 * rise, 0))


@pytest.mark.parametrize(("rate", "speed"), [(60, 2), (240, 7)])
def test_it_climbs_a_stack_of_loose_slabs_without_stalling_on_their_edges(world, rate, speed):
    slab(world)
    for step in range(5):
        bounds = {"x": (1 + 0.3 * step, 8), "y": (0.28 * step, 0.28 * (step + 1)), "z": (-5, 5)}
        slab(world, **bounds, motion=Motion.DYNAMIC, mass=3000)
    hero = world.add_character(CharacterSettings(radius=0.2, acceleration=10_000))
    run(world, 1, rate)
    hero.move((speed, 0, 0))
    run(world, 3.5 / speed, rate)
    assert hero.position[0] == pytest.approx(3.5, abs=0.07)


def test_the_drawn_height_hides_the_jolts_of_stairs(world):
    slab(world)
    stairs(world)
    hero = world.add_character()
    hero.move((4, 0, 0))
    states = track(world, hero, 2)
    real = path_of(states)[:, 1]
    drawn = real + [state.step_offset for state in states]
    assert np.abs(np.diff(drawn, 2)).max() < np.abs(np.diff(real, 2)).max() / 3
    assert drawn[-1] == pytest.approx(real[-1], abs=1e-3)


@pytest.mark.parametrize("degrees", [30, 44])
def test_it_does_not_creep_down_a_slope(world, degrees):
    slope(world, degrees)
    hero = world.add_character(position=(0, 0.3, 0))
    run(world, 0.5)
    states = track(world, hero, 5)
    assert np.ptp(path_of(states), axis=0).max() < 0.001
    angle = math.radians(degrees)
    assert hero.state.ground_normal == pytest.approx((-math.sin(angle), math.cos(angle), 0), abs=1e-3)


@pytest.mark.parametrize("bearing", [0, 45, 90, 150])
def test_on_a_slope_it_keeps_its_speed_and_its_bearing(world, bearing):
    slope(world, 30)
    hero = world.add_character(position=(0, 0.1, 0))
    hero.move((3 * math.cos(math.radians(bearing)), 0, 3 * math.sin(math.radians(bearing))))
    run(world, 0.5)
    path = path_of(track(world, hero, 1 + 1 / 60))
    travel = path[-1] - path[0]
    assert np.linalg.norm(travel) == pytest.approx(3, rel=0.01)
    assert math.degrees(math.atan2(travel[2], travel[0])) == pytest.approx(bearing, abs=0.5)
    assert hero.velocity == pytest.approx(tuple(travel), abs=0.05)


@pytest.mark.parametrize("jumping", [False, True])
@pytest.mark.parametrize(("degrees", "climbs"), [(44, True), (45, True), (47, False), (70, False)])
def test_the_slope_limit(world, degrees, climbs, jumping):
    slab(world)
    slope(world, degrees)
    hero = world.add_character(position=(-1, 0, 0))
    states = track(
        world, hero, 4, each_step=lambda time: hero.move((4, 0, 0), jump=jumping and time % 0.2 < 0.1)
    )
    highest = path_of(states)[:, 1].max()
    assert highest > 5 if climbs else highest < (1.25 if jumping else 0.02)


def test_it_slides_off_a_slope_that_is_too_steep(world):
    slab(world)
    slope(world, 60)
    hero = world.add_character(position=(2, 3.9, 0))
    states = track(world, hero, 2)
    assert Ground.STEEP in {state.ground for state in states}
    assert hero.grounded
    assert hero.position[1] < 0.01


def test_it_runs_over_the_top_of_a_ramp_without_taking_off(world):
    slope(world, 35, length=8)
    edge = 4 * math.cos(math.radians(35)), 4 * math.sin(math.radians(35))
    slab(world, x=(edge[0], 30), y=(0, edge[1]))
    hero = world.add_character(position=(0, 0.07, 0))
    run(world, 0.2)
    hero.move((8, 0, 0))
    assert all(state.ground is Ground.WALKABLE for state in track(world, hero, 1.2))
    assert hero.position[0] > 6


@pytest.mark.parametrize("speed", [1, 4, 9])
def test_it_falls_from_a_cliff_rather_than_snapping_down_its_side(world, speed):
    slab(world, x=(-9, 1.03))
    hero = world.add_character()
    hero.move((speed, 0, 0))
    heights = path_of(track(world, hero, 1.6))[:, 1]
    assert heights[-1] < -0.5
    assert np.diff(heights, 2).min() > -0.03


@pytest.mark.parametrize("rate", [60, 240])
def test_it_slides_along_flush_walls_and_floors_without_a_snag(world, rate):
    for x in range(-1, 14):
        slab(world, x=(x, x + 1), z=(-2, 2))
        slab(world, x=(x, x + 1), y=(0, 3), z=(0.3, 1))
    hero = world.add_character()
    hero.move((3, 0, 3))
    run(world, 0.5, rate)
    path = path_of(track(world, hero, 3, rate))
    assert np.diff(path[:, 0]) * rate == pytest.approx(3, rel=0.02)
    assert np.ptp(path[:, 1:], axis=0).max() < 0.002


@pytest.mark.parametrize("half_angle", [10, 25, 45, 70])
def test_it_comes_to_rest_in_a_corner_and_walks_out_again(world, half_angle):
    slab(world)
    for side in (-1, 1):
        angle = math.radians(half_angle)
        centre = (4 - 5 * math.cos(angle), 1, side * 5 * math.sin(angle))
        rotation = turn((0, 1, 0), side * half_angle)
        world.add_body(Box((5, 1, 0.05)), position=centre, rotation=rotation, motion=Motion.STATIC)
    hero = world.add_character(position=(-1, 0, 0.1))
    hero.move((5, 0, 0.2))
    run(world, 2)
    assert np.ptp(path_of(track(world, hero, 1)), axis=0).max() < 0.001
    assert math.hypot(*hero.velocity) < 0.05
    wedged = hero.position[0]
    hero.move((-5, 0, 0))
    world.step()
    assert hero.position[0] < wedged - 0.003, "it keeps no speed into the wall"


def test_it_stays_crouched_until_there_is_room(world):
    slab(world)
    slab(world, x=(1, 3), y=(1.25, 2))
    hero = world.add_character()
    hero.move((2, 0, 0))
    run(world, 1)
    assert hero.position[0] < 0.75, "standing, it does not fit"
    hero.move((2, 0, 0), crouch=True)
    run(world, 0.5)
    hero.move((2, 0, 0))
    states = track(world, hero, 1.5)
    stood_at = next(state.position[0] for state in states if not state.crouched)
    assert 3.25 < stood_at < 3.4
    assert np.abs(path_of(states)[:, 1]).max() < 0.002


@pytest.mark.parametrize(("roof", "stands"), [(1.75, False), (1.79, False), (1.81, True)])
def test_its_height_is_what_it_needs_to_stand(world, roof, stands):
    slab(world)
    hero = world.add_character()
    hero.move((0, 0, 0), crouch=True)
    world.step()
    slab(world, y=(roof, 3))
    hero.move((0, 0, 0))
    run(world, 0.1)
    assert hero.state.crouched != stands


def test_it_crosses_a_mesh_and_a_height_field_smoothly(world):
    grid = [(x, 0, z) for x in range(-1, 7) for z in (-1, 1)]
    triangles = [corners for n in range(0, 14, 2) for corners in ((n, n + 1, n + 2), (n + 1, n + 3, n + 2))]
    world.add_body(TriangleMesh(grid, triangles), motion=Motion.STATIC)
    hills = [[0.3 * (1 - math.cos(column / 2)) for column in range(21)]] * 5
    world.add_body(HeightField(hills, spacing=0.5), position=(11, 0, 0), motion=Motion.STATIC)
    hero = world.add_character()
    hero.move((4, 0, 0))
    run(world, 0.3)
    states = track(world, hero, 3.2)
    assert all(state.ground is Ground.WALKABLE for state in states)
    assert np.linalg.norm(np.diff(path_of(states), axis=0), axis=1) * 60 == pytest.approx(4, rel=0.04)


sizes = st.floats(0.1, 1.5)
obstacles = st.tuples(
    st.one_of(
        st.builds(Box, st.tuples(sizes, sizes, sizes)),
        st.builds(Sphere, sizes),
        st.builds(Cylinder, sizes, sizes),
    ),
    st.tuples(st.floats(-3, 3), st.floats(-0.5, 2), st.floats(-3, 3)),
    st.tuples(st.floats(-1, 1), st.floats(-1, 1), st.floats(-1, 1), st.floats(0.1, 1)),
)


@given(st.lists(obstacles, min_size=3, max_size=8), st.floats(-0.4, 0.4))
def test_whatever_it_is_pressed_against_it_neither_gains_speed_nor_gets_in_nor_sticks(scenery, bearing):
    with PhysicsWorld(workers=0) as world:
        slab(world)
        for shape, position, rotation in scenery:
            world.add_body(shape, position=position, rotation=rotation, motion=Motion.STATIC)
        hero = world.add_character(position=(-6.5, 0, 0))
        hero.move((4 * math.cos(bearing), 0, 4 * math.sin(bearing)))
        states = track(world, hero, 3.5)
        walking = [
            n for n in range(1, len(states)) if states[n - 1].ground is states[n].ground is Ground.WALKABLE
        ]
        assert max(fastest(states[n - 1 : n + 1]) for n in walking) < 4 * 1.05
        assert not world.overlap_shape(Sphere(0.26), np.add(hero.position, (0, 0.3, 0)), ignore=hero)
        hero.move((0, 0, 0))
        run(world, 1.5)
        assert hero.grounded
        assert np.ptp(path_of(track(world, hero, 0.3)), axis=0).max() < 0.001
