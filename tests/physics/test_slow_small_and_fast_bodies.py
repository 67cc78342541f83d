"""Bodies at speeds and sizes that Jolt's defaults do not suit."""

import math

import numpy as np
import pytest

from cinder.physics import Box, Capsule, Compound, Cylinder, Hinge, Motion, Part, Slider, Sphere, TriangleMesh
from tests.support.worlds import run, sheet, slab

FREE = {"gravity_scale": 0, "linear_damping": 0}


def sleepers(world, seconds, rate=60, each_step=None):
    slept = []
    for step in range(round(seconds * rate)):
        if each_step:
            each_step((step + 1) / rate)
        world.step(1 / rate)
        slept += world.events.slept
    return slept


@pytest.mark.parametrize("rate", [10, 60, 240])
@pytest.mark.parametrize("slowness", [1, -20])
def test_what_is_driven_slowly_does_not_sleep(world, rate, slowness):
    table = world.add_body(Cylinder(0.5, 0.1), position=(0, 5, 0))
    hinge = world.add_joint(Hinge(motor_speed=5 / slowness, motor_strength=100), table)
    sled = world.add_body(Box((0.2, 0.2, 0.2)), position=(0, 8, 0))
    slider = world.add_joint(Slider(axis=(1, 0, 0), motor_speed=0.05 / slowness, motor_strength=100), sled)
    pushed, spun, aimed = world.add_bodies(Box(), [(0, 0, z) for z in (0, 3, 6)], motion=Motion.KINEMATIC)
    pushed.velocity, spun.angular_velocity = (0.025 / slowness, 0, 0), (0, 0.01 / slowness, 0)
    load = world.add_body(Box((0.2, 0.2, 0.2)), position=(0, 0.7, 0))
    assert sleepers(world, 10, rate, lambda time: aimed.move_to((0.025 / slowness * time, 0, 6))) == []
    turned = 2 * math.asin(spun.rotation[1])
    travels = (hinge.value, slider.value, pushed.position[0], aimed.position[0], load.position[0], turned)
    assert np.multiply(travels, slowness) == pytest.approx((50, 0.5, 0.25, 0.25, 0.25, 0.1), rel=0.01)


def test_what_is_no_longer_driven_sleeps(world):
    stopped, limited, lift = (world.add_body(Box(), position=(0, 0, z)) for z in (0, 3, 6))
    lift.configure(motion=Motion.KINEMATIC)
    lift.velocity = (0.01, 0, 0)
    motor = world.add_joint(Hinge(motor_speed=2, motor_strength=1000), stopped)
    world.add_joint(Hinge(motor_speed=-2, motor_strength=1000, limits_degrees=(-3, 3)), limited)
    assert sleepers(world, 1) == []
    motor.set_motor(0, 1000)
    lift.velocity = (0, 0, 0)
    assert set(sleepers(world, 2)) == {stopped, limited, lift}
    assert not any(body.awake for body in (stopped, limited, lift))


def test_a_stalled_motor_goes_on_once_its_way_is_clear(world):
    slab(world)
    hero = world.add_character(position=(1, 0, 0))
    sled = world.add_body(Box((0.2, 0.2, 0.2)), position=(0, 1, 0), mass=5)
    slider = world.add_joint(Slider(axis=(1, 0, 0), motor_speed=0.5, motor_strength=50), sled)
    run(world, 3)
    assert slider.value < 0.6
    hero.move((0, 0, 3))
    run(world, 2)
    assert slider.value > 1.2


FLOORS = {
    "box": slab,
    "plank": lambda world: slab(world, y=(-0.02, 0)),
    "mesh": lambda world: world.add_body(sheet(), motion=Motion.STATIC),
    "mesh from behind": lambda world: world.add_body(
        sheet(up=False, double_sided=True), motion=Motion.STATIC
    ),
    "crate": lambda world: (slab(world, y=(-2, -1)), world.add_body(Box((3, 0.5, 3)), position=(0, -0.5, 0))),
}


@pytest.mark.parametrize("floor", FLOORS)
@pytest.mark.parametrize(
    ("shape", "half"),
    [
        (Box((0.01, 0.01, 0.01)), 0.01),
        (Box((0.05, 0.05, 0.05)), 0.05),
        (Sphere(0.005), 0.005),
        (Box((0.1, 0.005, 0.1)), 0.005),
        (Capsule(0.01, 0.15), 0.01),
    ],
    ids=["die", "block", "marble", "tile", "pen"],
)
def test_small_things_rest_on_the_floor_and_not_in_it(world, floor, shape, half):
    FLOORS[floor](world)
    places = [(x % 4 - 1.5, 1 + x * 0.011, x // 4 - 1.5) for x in range(16)]
    turns = np.random.default_rng(1).normal(size=(16, 4))
    turns[::4] = (0, 0, 0, 1) if isinstance(shape, Box) else (1, 0, 0, 1)
    things = world.add_bodies(shape, places, rotations=turns, angular_damping=1)
    run(world, 3)
    heights = things.poses()[0][:, 1]
    assert heights.min() > 0.85 * half
    assert np.sort(heights)[-2] < 1.02 * half, "a tile may happen to stand on its edge"


def test_small_cubes_stack(world):
    slab(world)
    cubes = world.add_bodies(Box((0.01, 0.01, 0.01)), [(0, 0.05 + 0.1 * n, 0) for n in range(3)])
    run(world, 2)
    assert cubes.poses()[0][:, 1] == pytest.approx([0.01, 0.03, 0.05], abs=0.004)


@pytest.mark.parametrize("floor", ["plank", "mesh", "mesh from behind"])
def test_a_crate_that_falls_far_is_stopped_by_a_thin_floor(world, floor):
    FLOORS[floor](world)
    crates = world.add_bodies(Box((0.25, 0.25, 0.25)), [(x - 4, 60 + x * 0.1, 0) for x in range(8)])
    run(world, 6)
    assert crates.poses()[0][:, 1] == pytest.approx(0.25, abs=0.021)


@pytest.mark.parametrize("in_a_compound", [False, True])
@pytest.mark.parametrize("double_sided", [False, True])
def test_bodies_meet_the_back_of_a_mesh_only_if_it_is_double_sided(world, double_sided, in_a_compound):
    mesh = sheet(up=False, double_sided=double_sided)
    world.add_body(
        Compound((Part(mesh), Part(Box(), (30, 0, 0)))) if in_a_compound else mesh, motion=Motion.STATIC
    )
    crate = world.add_body(Box((0.25, 0.25, 0.25)), position=(0, 1, 0))
    bullet = world.add_body(Sphere(0.1), position=(2, 1, 0), ccd=True)
    bullet.velocity = (0, -200, 0)
    hero = world.add_character(position=(-2, 1, 0))
    run(world, 1)
    assert [body.position[1] > 0 for body in (crate, bullet)] == [double_sided] * 2
    assert hero.grounded
    for side in (1, -1):
        hit = world.cast_shape(Sphere(0.2), (4, side, 4), (0, -side, 0))
        assert (hit.distance, hit.normal) == (
            pytest.approx(0.8, abs=1e-3),
            pytest.approx((0, side, 0), abs=1e-3),
        )
        assert world.cast_ray((4, side, 4), (0, -side, 0)).normal == (0, side, 0)
        assert world.cast_shape(Sphere(0.2), (4, side * 0.19, 4), (0, side, 0)) is None, "it may leave"


@pytest.mark.parametrize(("shape", "height"), [(Sphere(0.2), 0.2), (Box((0.2, 0.2, 0.2)), 0.2)])
def test_the_back_of_a_mesh_is_as_smooth_as_its_front(world, shape, height):
    floor = world.add_body(sheet(up=False, double_sided=True), motion=Motion.STATIC, friction=0)
    body = world.add_body(shape, position=(-8, height - 0.005, -3), friction=0, linear_damping=0)
    body.velocity = (5, 0, 2)
    for _ in range(150):
        world.step()
        assert body.velocity == pytest.approx((5, 0, 2), abs=0.02)
    hit = world.cast_ray((9.9, 1, 9.9), (0, -1, 0))
    assert hit.body == floor
    assert hit.part >= len(sheet().triangles) - 2


def test_a_corner_stops_a_body_from_behind_as_from_the_front(world):
    corners = [(x, y, z) for x, y in ((-9, 0), (0, 0), (0, 9)) for z in (-9, 9)]
    behind = ((2, 1, 0), (3, 1, 2), (4, 3, 2), (5, 3, 4))
    world.add_body(TriangleMesh(corners, behind, double_sided=True), motion=Motion.STATIC)
    world.gravity = (5, -9, 0)
    ball = world.add_body(Sphere(0.2), position=(-2, 0.2, 8))
    run(world, 3)
    assert ball.position == pytest.approx((-0.2, 0.2, 8), abs=0.021)


def test_a_small_cube_has_its_own_inertia(world):
    cube = world.add_body(Box((0.01, 0.01, 0.01)), mass=0.002, **FREE)
    cube.apply_angular_impulse((1e-6, 0, 0))
    assert cube.angular_velocity[0] == pytest.approx(1e-6 / (0.002 * 0.02**2 / 6), rel=1e-3)


def visits(world, seconds, rate=60):
    events = []
    for _ in range(round(seconds * rate)):
        world.step(1 / rate)
        events += [("left", *pair) for pair in world.events.left]
        events += [("entered", *pair) for pair in world.events.entered]
    return events


@pytest.mark.parametrize("motion", [Motion.STATIC, Motion.KINEMATIC])
@pytest.mark.parametrize("arrives", ["added", "moved", "switched on"])
def test_a_sensor_that_arrives_over_a_sleeping_crate_is_entered_once(world, motion, arrives):
    slab(world)
    crate = world.add_body(Box((0.25, 0.25, 0.25)), position=(0, 0.25, 0))
    zone = world.add_body(Box(), position=(9, 1, 0), motion=motion, sensor=arrives == "moved")
    run(world, 1)
    assert not crate.awake
    if arrives == "added":
        zone = world.add_body(Box(), position=(0, 0.6, 0), motion=motion, sensor=True)
    else:
        zone.teleport((0, 0.6, 0))
        zone.configure(sensor=True)
    assert visits(world, 2) == [("entered", zone, crate)]


def test_a_static_box_that_is_added_into_a_sleeping_crate_pushes_it_out(world):
    slab(world)
    crate = world.add_body(Box((0.25, 0.25, 0.25)), position=(0, 0.25, 0))
    run(world, 1)
    slab(world, y=(-1, 0.1))
    run(world, 1)
    assert crate.position[1] == pytest.approx(0.35, abs=0.021)


@pytest.mark.parametrize("rate", [20, 60])
@pytest.mark.parametrize("settings", [{"ccd": True}, {}, {"motion": Motion.KINEMATIC}])
def test_fast_balls_enter_and_leave_a_thin_sensor_once_each(world, settings, rate):
    gate = slab(world, x=(5, 5.2), y=(-20, 20), z=(-1, 1), motion=Motion.STATIC, sensor=True)
    balls = world.add_bodies(Sphere(0.05), [(n / 20, n / 2, 0) for n in range(21)], **FREE, **settings)
    wide = world.add_body(Sphere(0.05), position=(0, 0, 1.1), **FREE, **settings)
    for ball in (*balls, wide):
        ball.velocity = (60, 0, 0)
    events = visits(world, 0.3, rate)
    assert len(events) == 42
    for ball in balls:
        assert sorted(each for each in events if each[2] == ball) == [
            ("entered", gate, ball),
            ("left", gate, ball),
        ]


def test_a_fast_sensor_finds_what_it_passes_over(world):
    slab(world)
    crate = world.add_body(Box((0.1, 0.1, 0.1)), position=(5.5, 0.1, 0))
    hero = world.add_character(position=(8.5, 0, 0))
    run(world, 1)
    blade = world.add_body(Box((0.02, 1, 1)), motion=Motion.KINEMATIC, sensor=True)
    blade.velocity = (60, 0, 0)
    assert visits(world, 0.3) == [
        (what, blade, each) for each in (crate, hero) for what in ("entered", "left")
    ]


def test_a_restore_in_the_middle_of_a_crossing_still_ends_it(world):
    gate = slab(world, x=(0.4, 0.6), y=(-1, 1), sensor=True)
    ball = world.add_body(Sphere(0.05), **FREE)
    ball.velocity = (60, 0, 0)
    assert visits(world, 1 / 60) == [("entered", gate, ball)]
    saved = world.snapshot()
    for _ in range(2):
        assert visits(world, 0.1) == [("left", gate, ball)]
        world.restore(saved)


@pytest.mark.parametrize("mass", [0.2, 10, 500])
@pytest.mark.parametrize("gap", [2, 2.04, 2.08])
def test_a_prop_that_strikes_a_character_is_one_contact_at_its_speed(world, mass, gap):
    slab(world)
    hero = world.add_character()
    crate = world.add_body(Box((0.2, 0.2, 0.2)), position=(-gap, 1, 0), mass=mass, **FREE)
    crate.velocity = (6, 0, 0)
    contacts = []
    for _ in range(30):
        world.step()
        contacts += [each for each in world.events.begun if each.speed > 0.5]
    (hit,) = contacts
    assert (hit.a, hit.b, hit.speed) == (hero, crate, pytest.approx(6, abs=0.01))
    assert (hit.normal, hit.impulse) == (
        pytest.approx((-1, 0, 0), abs=0.01),
        pytest.approx(6 * mass, rel=0.2),
    )
