import math

import numpy as np
import pytest

from cinder.physics import Box, Capsule, Compound, HeightField, Motion, Part, Sphere, TriangleMesh
from tests.support.worlds import run, slab, slope, turn

CUBE = Box((0.25, 0.25, 0.25))
DOWN = (0, -1, 0)


def history(world, seconds, each_step=None):
    steps = []
    for step in range(round(seconds * 60)):
        if each_step:
            each_step(step)
        world.step()
        steps.append(world.events)
    return steps


def gathered(steps, kind):
    return [event for events in steps for event in getattr(events, kind)]


def test_a_ray_gives_the_nearest_point_normal_and_body(world):
    ramp = slope(world, 30)
    slab(world, y=(-9, -8))
    hit = world.cast_ray((2, 10, 1), (0, -7, 0))
    height = 2 * math.tan(math.radians(30))
    assert (hit.body, hit.distance) == (ramp, pytest.approx(10 - height, abs=1e-4))
    assert (*hit.point, *hit.normal) == pytest.approx((2, height, 1, -0.5, 0.75**0.5, 0), abs=1e-4)
    assert world.cast_ray((2, 10, 1), DOWN, 8) is None
    assert world.cast_ray((2, 10, 1), (0, 1, 0)) is None


def test_a_batch_of_rays_matches_the_geometry(world):
    ball = world.add_body(Sphere(2), motion=Motion.STATIC)
    origins = np.random.default_rng(3).uniform(-3, 3, (500, 3)) * (1, 0, 1) + (0, 9, 0)
    hits = world.cast_rays(origins, DOWN)
    off_axis = np.linalg.norm(origins[:, ::2], axis=1)
    assert (hits.hit == (off_axis < 2)).all()
    assert hits.distances[hits.hit] == pytest.approx(9 - np.sqrt(4 - off_axis[hits.hit] ** 2), abs=2e-3)
    assert hits.normals[hits.hit] == pytest.approx(hits.points[hits.hit] / 2, abs=1e-3)
    assert np.isinf(hits.distances[~hits.hit]).all()
    first = int(hits.hit.argmax())
    assert hits[first] == world.cast_ray(origins[first], DOWN)
    assert world.lookup(hits.ids[first]) == ball
    assert len(world.cast_rays(np.empty((0, 3)), DOWN)) == 0


def test_a_height_field_has_its_rows_along_z_and_a_mesh_is_hit_from_both_sides(world):
    world.add_body(HeightField([[0, 1, 2], [10, 11, 12]], spacing=2), motion=Motion.STATIC)
    assert world.cast_ray((1, 50, 0.5), DOWN).point[1] == pytest.approx(1.5 + 7.5, abs=0.05)
    assert world.cast_ray((2.1, 50, 0), DOWN) is None
    world.add_body(TriangleMesh([(20, 0, -1), (21, 0, 1), (22, 0, -1)], [(0, 1, 2)]), motion=Motion.STATIC)
    assert world.cast_ray((21, -1, 0), (0, 1, 0)).normal == pytest.approx(DOWN)


def test_a_shape_cast_stops_where_it_touches(world):
    floor = slab(world)
    hit = world.cast_shape(Sphere(0.5), (1, 3, 2), DOWN)
    assert (hit.body, hit.distance) == (floor, pytest.approx(2.5, abs=1e-3))
    assert (*hit.point, *hit.normal) == pytest.approx((1, 0, 2, 0, 1, 0), abs=2e-3)
    lying = world.cast_shape(Capsule(0.2, 2), (0, 3, 0), DOWN, rotation=turn((0, 0, 1), 90))
    assert lying.distance == pytest.approx(2.8, abs=1e-3)
    lopsided = Compound([Part(CUBE, (0, -1, 0)), Part(CUBE, (0, -2, 0))])
    assert world.cast_shape(lopsided, (0, 3, 0), DOWN).distance == pytest.approx(0.75, abs=1e-3)
    assert world.cast_shape(Sphere(0.5), (1, 3, 2), DOWN, 2) is None


def test_every_query_obeys_its_filter(world):
    wall = world.add_body(CUBE, motion=Motion.STATIC)
    prop = world.add_body(CUBE)
    zone = world.add_body(CUBE, motion=Motion.STATIC, sensor=True)
    hero = world.add_character(position=(0, -0.9, 0))
    mask = world.layers.mask
    cases = [
        ({}, {wall, prop, hero}),
        ({"sensors": True}, {wall, prop, hero, zone}),
        ({"mask": mask("static")}, {wall}),
        ({"mask": mask("moving", "character"), "ignore": hero}, {prop}),
        ({"dynamic": False}, {wall, hero}),
        ({"mask": 1 << 31}, set()),
    ]
    for only, expected in cases:
        assert set(world.overlap_point((0, 0, 0), **only)) == expected
        assert set(world.overlap_shape(Sphere(0.8), (1, 0, 0), **only)) == expected
        hits = [
            world.cast_ray((5, 0, 0), (-1, 0, 0), **only),
            world.cast_rays([(5, 0, 0)], (-1, 0, 0), **only)[0],
            world.cast_shape(Sphere(0.1), (5, 0, 0), (-1, 0, 0), **only),
        ]
        assert all(hit.body in expected if expected else hit is None for hit in hits)
    assert world.overlap_point((0.3, 0, 0)) == world.overlap_shape(Sphere(0.6), (1, 0, 0)) == []


@pytest.mark.parametrize("restitution", [0, 0.5])
def test_a_contact_has_its_point_normal_speed_and_impulse(world, restitution):
    floor = slab(world)
    ball = world.add_body(
        Sphere(0.5), position=(1, 1, 2), mass=3, gravity_scale=0, linear_damping=0, restitution=restitution
    )
    ball.velocity = (0, -4, 0)
    (contact,) = gathered(history(world, 0.5), "begun")
    assert (contact.a, contact.b) == (floor, ball)
    assert (*contact.point, *contact.normal) == pytest.approx((1, 0, 2, 0, 1, 0), abs=0.05)
    assert (contact.speed, contact.impulse) == pytest.approx((4, 3 * 4 * (1 + restitution)), rel=0.01)


def test_sleeping_and_waking_neither_end_nor_begin_a_contact(world):
    floor = slab(world)
    crate = world.add_body(CUBE, position=(0, 0.5, 0), mass=1)
    landing = history(world, 2)
    assert (len(gathered(landing, "begun")), gathered(landing, "ended"), gathered(landing, "slept")) == (
        1,
        [],
        [crate],
    )
    crate.apply_impulse((0.3, 0, 0))
    nudged = history(world, 2)
    assert [gathered(nudged, kind) for kind in ("begun", "ended", "woke", "slept")] == [
        [],
        [],
        [crate],
        [crate],
    ]
    crate.apply_impulse((0, 4, 0))
    thrown = history(world, 2)
    assert (gathered(thrown, "ended"), len(gathered(thrown, "begun"))) == ([(floor, crate)], 1)
    world.remove(crate)
    assert gathered(history(world, 0.1), "ended") == [(floor, crate)]


def test_a_sensor_reports_bodies_and_characters_once_each_way(world):
    slab(world)
    hero = world.add_character()
    crate = world.add_body(CUBE, position=(3, 3, 1.5), mass=1)
    zone = slab(world, x=(2, 4), y=(0, 2), z=(-2, 2), sensor=True)
    hero.move((3, 0, 0))
    steps = history(world, 3)
    assert not crate.awake
    assert set(gathered(steps, "entered")) == {(zone, hero), (zone, crate)}
    assert (len(gathered(steps, "entered")), gathered(steps, "left")) == (2, [(zone, hero)])
    assert hero.position[0] > 8, "a sensor stops nothing"
    crate.teleport((9, 0.25, 9))
    assert gathered(history(world, 0.1), "left") == [(zone, crate)]


def test_a_character_that_stands_or_crouches_in_a_sensor_stays_in_it(world):
    slab(world)
    slab(world, x=(-1, 1), y=(0, 2), z=(-1, 1), sensor=True)
    hero = world.add_character()
    steps = history(world, 3, lambda step: hero.move((0, 0, 0), crouch=60 < step < 120))
    assert (len(gathered(steps, "entered")), gathered(steps, "left")) == (1, [])


def test_events_come_in_the_same_order_on_any_number_of_workers(make_world):
    def story(workers):
        world = make_world(workers=workers)
        slab(world)
        bodies = list(
            world.add_bodies(Sphere(0.3), np.random.default_rng(5).uniform((-2, 1, -2), (2, 9, 2), (200, 3)))
        )
        number = {body: n for n, body in enumerate(bodies)}
        steps = history(world, 2.5)
        begun = [
            (number.get(c.a), number.get(c.b), c.point, c.speed, c.impulse) for c in gathered(steps, "begun")
        ]
        return begun, [(number.get(a), number.get(b)) for a, b in gathered(steps, "ended")]

    inline = story(0)
    assert min(map(len, inline)) > 300
    assert story(2) == inline


def test_events_that_do_not_fit_are_counted(make_world):
    world = make_world(max_events=10)
    slab(world)
    world.add_bodies(CUBE, [(x, 0.25, 0) for x in range(25)])
    world.step()
    assert (len(world.events.begun), world.overflows.dropped_events) == (10, 15)


def test_contacts_that_do_not_fit_are_counted(make_world):
    world = make_world(max_bodies=300)
    world.add_bodies(Sphere(1), np.random.default_rng(0).uniform(0, 0.5, (300, 3)))
    world.step()
    assert world.overflows.crowded_steps == 1
    run(world, 0.1)


STRIP = TriangleMesh(
    [(x, 0, z) for x in range(0, 22, 2) for z in (-2, 2)],
    [corners for n in range(0, 20, 2) for corners in ((n, n + 1, n + 2), (n + 1, n + 3, n + 2))],
)
TILES = Compound([Part(Box((1, 0.5, 2)), (19 - 2 * n, -0.5, 0)) for n in range(10)])


@pytest.mark.parametrize(("shape", "part"), [(STRIP, 6), (TILES, 6), (Box((50, 0.001, 50)), 0)])
def test_hits_contacts_and_characters_say_which_part_they_touch(world, shape, part):
    ball = world.add_body(Sphere(0.2), position=(6.5, 0.5, -1))
    world.add_body(shape, motion=Motion.STATIC)
    assert world.cast_ray((6.5, 1, -1.4), DOWN).part == part
    assert world.cast_shape(Sphere(0.1), (6.5, 1, -1.4), DOWN).part == part
    assert [contact.parts for contact in gathered(history(world, 0.4), "begun")] == [(0, part)]
    world.remove(ball)
    assert world.add_character(position=(6.5, 0, -1)).state.ground_part == part
