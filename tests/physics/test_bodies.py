"""Bodies and shapes, against the textbook."""

import math

import numpy as np
import pytest

from cinder.physics import (
    BodySettings,
    Box,
    Capsule,
    Compound,
    ConvexHull,
    Cylinder,
    HeightField,
    LayerConfig,
    Motion,
    Part,
    Sphere,
    TriangleMesh,
)
from tests.support.worlds import run, slab, slope, turn

G = 9.81
CUBE = Box((0.25, 0.25, 0.25))
FREE = {"gravity_scale": 0, "linear_damping": 0, "angular_damping": 0}
CORNERS = [(x, y, z) for x in (-0.3, 0.3) for y in (-0.1, 0.4) for z in (-0.3, 0.3)]


def counts(world):
    return {count.kind: count.live for count in world.resources() if count.live}


def test_free_fall(world):
    body = world.add_body(CUBE, linear_damping=0)
    run(world, 1)
    assert body.velocity == pytest.approx((0, -G, 0), rel=1e-5)
    assert body.position[1] == pytest.approx(-G / 2 * 61 / 60, rel=1e-5)  # semi-implicit Euler


@pytest.mark.parametrize(
    ("shape", "height", "volume"),
    [
        (CUBE, 0.25, 0.125),
        (Sphere(0.4), 0.4, 4 / 3 * math.pi * 0.064),
        (Capsule(0.3, 1), 0.5, math.pi * 0.09 * 0.4 + 4 / 3 * math.pi * 0.027),
        (Cylinder(0.5, 0.6), 0.3, math.pi * 0.25 * 0.6),
        (ConvexHull(np.array(CORNERS)), 0.1, 0.18),
        (Compound([Part(CUBE, (-1, -0.5, 0)), Part(CUBE, (1, -0.5, 0))]), 0.75, 0.25),
    ],
)
def test_each_solid_shape_rests_at_its_size_and_weighs_by_its_volume(world, shape, height, volume):
    slab(world)
    body = world.add_body(shape, position=(0, height + 0.01, 0))
    run(world, 0.3)
    assert body.position[1] == pytest.approx(height, abs=0.003)
    assert body.mass == pytest.approx(200 * volume, rel=1e-4)


@pytest.mark.parametrize("motion", [Motion.STATIC, Motion.KINEMATIC])
@pytest.mark.parametrize(
    "ground",
    [
        TriangleMesh([(-9, 2, -9), (0, 2, 9), (9, 2, -9)], [(0, 1, 2)]),
        HeightField(np.full((3, 7), 2.0), spacing=3),
    ],
)
def test_meshes_and_height_fields_hold_things_up(world, ground, motion):
    world.add_body(ground, motion=motion)
    ball = world.add_body(Sphere(0.5), position=(0.3, 3, 0.2))
    run(world, 1)
    assert ball.position == pytest.approx((0.3, 2.5, 0.2), abs=0.025)


def test_equal_shapes_are_built_once_and_released_with_their_last_body(world):
    crates = world.add_bodies(CUBE, [(0, 0, 0), (1, 0, 0)])
    twin, ball = world.add_body(Box((0.25, 0.25, 0.25))), world.add_body(Sphere())
    assert counts(world) == {"shapes": 2, "bodies": 4}
    world.remove(crates)
    world.remove(ball)
    assert counts(world) == {"shapes": 1, "bodies": 1}
    twin.configure(shape=Sphere())
    assert world.resources()[0].made == 3
    world.remove(twin)
    assert world.live_objects() == 0


def test_forces_and_impulses(world):
    body = world.add_body(CUBE, mass=6, **FREE)
    inertia = 6 * 0.5**2 / 6
    body.apply_impulse((12, 0, 0))
    assert body.velocity == pytest.approx((2, 0, 0))
    body.apply_force((0, 360, 0))
    body.apply_torque((0, 0, 15))
    run(world, 0.5)
    assert body.velocity == pytest.approx((2, 1, 0), rel=1e-5), "a force lasts one step"
    assert body.angular_velocity == pytest.approx((0, 0, 15 / 60 / inertia), rel=1e-4)
    body.angular_velocity = (0, 0, 0)
    body.apply_impulse((0, 0, 1), np.add(body.position, (0.25, 0, 0)))
    body.apply_angular_impulse((0.5, 0, 0))
    assert body.angular_velocity == pytest.approx((0.5 / inertia, -0.25 / inertia, 0), abs=1e-4)


def test_a_body_held_still_by_a_force_falls_when_it_stops(world):
    body = world.add_body(CUBE, mass=1)
    for _ in range(120):
        body.apply_force((0, G, 0))
        world.step()
        assert body.awake


def test_damping(world):
    body = world.add_body(CUBE, gravity_scale=0, linear_damping=1, angular_damping=2)
    body.velocity = body.angular_velocity = (4, 0, 0)
    run(world, 1, 240)
    assert (body.velocity[0], body.angular_velocity[0]) == pytest.approx(
        (4 / math.e, 4 / math.e**2), rel=0.01
    )


@pytest.mark.parametrize("friction", [0.2, 0.9])
def test_friction_on_a_slope(world, friction):
    slope(world, 30).configure(friction=friction)
    angle = math.radians(30)
    centre = (-0.25 * math.sin(angle), 0.25 * math.cos(angle), 0)
    body = world.add_body(
        CUBE, position=centre, rotation=turn((0, 0, 1), 30), friction=friction, linear_damping=0
    )
    run(world, 1)
    expected = max(G * (math.sin(angle) - friction * math.cos(angle)), 0)
    assert math.hypot(*body.velocity) == pytest.approx(expected, abs=0.03)


def test_restitution(world):
    slab(world)
    ball = world.add_body(Sphere(0.5), position=(0, 1, 0), restitution=0.6, **FREE)
    ball.velocity = (0, -5, 0)
    run(world, 0.3)
    assert ball.velocity[1] == pytest.approx(3, rel=0.01)


@pytest.mark.parametrize("ccd", [True, False])
def test_ccd_stops_a_bullet_at_a_thin_wall(world, ccd):
    slab(world, x=(5, 5.02), y=(-5, 5))
    bullet = world.add_body(Sphere(0.05), ccd=ccd, **FREE)
    bullet.velocity = (230, 0, 0)
    run(world, 0.2)
    assert (bullet.position[0] < 5) == ccd


def test_a_kinematic_body_arrives_carries_its_load_and_stops(world):
    deck = slab(world, x=(-2, 2), z=(-2, 2), motion=Motion.KINEMATIC)
    crate = world.add_body(CUBE, position=(0, 0.25, 0))
    for step in range(1, 121):
        deck.move_to((step / 60, -0.5, 0))
        world.step()
    assert (deck.position, deck.velocity) == (pytest.approx((2, -0.5, 0)), pytest.approx((1, 0, 0), abs=1e-4))
    assert crate.velocity == pytest.approx((1, 0, 0), abs=0.01)
    run(world, 0.5)
    assert deck.position == pytest.approx((2, -0.5, 0))


@pytest.mark.parametrize("change", ["remove", "teleport", "sensor"])
def test_a_sleeping_body_falls_when_its_support_goes(world, change):
    floor = slab(world)
    crate = world.add_body(CUBE, position=(0, 0.25, 0))
    run(world, 1)
    assert not crate.awake
    if change == "remove":
        world.remove(floor)
    elif change == "teleport":
        floor.teleport((0, -9, 0))
    else:
        floor.configure(sensor=True)
    run(world, 0.5)
    assert crate.position[1] < -0.5


def test_bulk_adding_and_reading_agree_with_one_at_a_time(world):
    places = np.random.default_rng(1).uniform(-50, 50, (3000, 3))
    group = world.add_bodies(CUBE, places, rotations=turn((0, 1, 0), 90), user_data=7)
    run(world, 0.05)
    (positions, rotations), (velocities, _) = group.poses(), group.velocities()
    assert positions.shape == (3000, 3)
    assert positions[:, 0] == pytest.approx(places[:, 0], abs=0.3)
    body = group[1234]
    assert (*positions[1234], *rotations[1234], *velocities[1234]) == (
        *body.position,
        *body.rotation,
        *body.velocity,
    )
    assert body.user_data == 7
    assert world.group([body, group[0]]).poses()[0].tolist() == positions[[1234, 0]].tolist()
    assert len(world.add_bodies(CUBE, [])) == 0


def test_configuring_changes_what_was_asked_and_keeps_the_rest(world):
    body = world.add_body(CUBE, position=(1, 2, 3), mass=3.3, friction=0.7, user_data=2**62, ccd=True)
    body.velocity = (1, 0, 0)
    body.configure(restitution=0.1)
    assert body.settings == BodySettings(
        layer="moving", mass=3.3, friction=0.7, user_data=2**62, ccd=True, restitution=0.1
    )
    assert (body.position, body.velocity) == ((1, 2, 3), (1, 0, 0))
    body.configure(motion=Motion.STATIC)
    run(world, 0.2)
    assert (body.position, body.settings.layer, body.mass) == ((1, 2, 3), "static", math.inf)


def test_moving_bodies_collide_with_each_other_by_default(world):
    slab(world)
    _, top = world.add_bodies(CUBE, [(0, 0.25, 0), (0, 0.76, 0)])
    run(world, 1)
    assert top.position[1] == pytest.approx(0.75, abs=0.02)


def test_all_32_layers_collide_only_as_declared(make_world):
    names = tuple(f"layer {n}" for n in range(32))
    world = make_world(layers=LayerConfig(names, tuple((name, names[31]) for name in names[::3])))
    slab(world, layer=names[31])
    bodies = [world.add_body(CUBE, position=(n, 0.3, 0), layer=name) for n, name in enumerate(names)]
    run(world, 0.6)
    assert [body.position[1] > 0 for body in bodies] == [n % 3 == 0 for n in range(32)]
    world.layers = LayerConfig(names, ())
    run(world, 0.6)
    assert max(body.position[1] for body in bodies) < -1


def test_worlds_do_not_share_anything(make_world):
    earth, moon = make_world(workers=2), make_world(workers=1, gravity=(0, -1.62, 0))
    slab(earth)
    here, there = (world.add_body(CUBE, position=(0, 0.25, 0), linear_damping=0) for world in (earth, moon))
    for _ in range(60):
        earth.step()
        moon.step()
    assert (here.velocity[1], there.velocity[1]) == pytest.approx((0, -1.62), abs=1e-3)


@pytest.mark.parametrize("as_one_body", [False, True])
@pytest.mark.parametrize(("shape", "height"), [(Sphere(0.25), 0.25), (Sphere(0.06), 0.06), (CUBE, 0.25)])
def test_crossing_flush_floor_boxes_gives_no_hop_and_no_impact(world, shape, height, as_one_body):
    if as_one_body:
        world.add_body(
            Compound([Part(Box((0.5, 0.5, 2)), (x, -0.5, 0)) for x in range(-1, 25)]), motion=Motion.STATIC
        )
    else:
        for x in range(-1, 25):
            slab(world, x=(x - 0.5, x + 0.5), z=(-2, 2))
    rolls = isinstance(shape, Sphere)
    body = world.add_body(
        shape, position=(0, height, 0), linear_damping=0, angular_damping=0, friction=0.5 * rolls
    )
    run(world, 0.1)
    speed = min(5.3, 40 * height)  # Jolt limits spin to 47 radians a second
    body.velocity, body.angular_velocity = (speed, 0, 0), (0, 0, -speed / height * rolls)
    for _ in range(180):
        world.step()
        assert body.position[1] == pytest.approx(height, abs=0.002)
        assert world.events.hardest(1, min_speed=0.3) == []
    assert body.velocity[0] == pytest.approx(speed, rel=0.02)


def test_a_real_lip_between_floor_boxes_still_counts(world):
    slab(world, x=(-5, 1))
    slab(world, x=(1, 5), y=(-1, 0.015))
    puck = world.add_body(Box((0.2, 0.05, 0.2)), position=(0, 0.05, 0), friction=0)
    puck.velocity = (1, 0, 0)
    run(world, 2)
    assert puck.position[0] < 1
