"""Nothing that Python passes may crash the process, and each refusal says what to do."""

import contextlib
import math
import threading

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import cinder
from cinder.physics import (
    BallJoint,
    Box,
    Capsule,
    CharacterSettings,
    Compound,
    Cone,
    ConvexHull,
    Cylinder,
    Distance,
    HeightField,
    Hinge,
    LayerConfig,
    Motion,
    Part,
    PhysicsWorld,
    RagdollPart,
    Slider,
    Sphere,
    TriangleMesh,
    Weld,
)
from tests.support.worlds import run, slab

NAN = math.nan
TRIANGLE = TriangleMesh([(0, 0, 0), (0, 0, 1), (1, 0, 0)], [(0, 1, 2)])


def nested(depth):
    shape = Box()
    for _ in range(depth):
        shape = Compound([Part(shape), Part(Sphere())])
    return shape


@pytest.mark.parametrize(
    ("shape", "message"),
    [
        (Box((1, 0, 1)), r"Box: half_extents\[1\]: 0 will not do; give a number from 0.001"),
        (Box((1, 1)), "list of 3"),
        (Sphere(NAN), "radius: nan will not do"),
        (Sphere("big"), "will not do"),
        (Cylinder(1, -1), "height"),
        (Capsule(1, 1), "includes both caps"),
        (ConvexHull([(0, 0, 0)] * 5), "convex hull"),
        (ConvexHull([(0, 0, 0), (1, 0, 0), (0, 0, 1), (1, 0, 1)]), "convex hull"),
        (ConvexHull([(n, n, n) for n in range(4)]), "convex hull"),
        (TriangleMesh([(0, 0, 0), (1, 0, 0), (2, 0, 0)], [(0, 1, 2)]), "zero area"),
        (TriangleMesh([(0, 0, 0), (1, 0, 0), (0, 1, 0)], [(0, 1, 3)]), "uses vertex 3"),
        (TriangleMesh([(0, 0, 0), (1, 0, 0), (0, 1, 0)], [(0, 1, -1)]), "whole number"),
        (TriangleMesh([(0, 0, 0), (1, 0, 0), (0, NAN, 0)], [(0, 1, 2)]), r"vertices\[2\]\[1\]"),
        (TriangleMesh([], []), "length"),
        (HeightField([[0, 0], [0, 0, 0]]), "equally long"),
        (HeightField([[0, 0], [0, math.inf]]), "will not do"),
        (Compound([]), "length"),
        (Compound([Part(Box(), rotation=(0, 0, 0, 0))]), "quaternion"),
        (nested(9), "8 deep"),
        (nested(3000), "nested too deeply"),
        ("box", "expected a shape"),
        (None, "expected a shape"),
    ],
    ids=lambda value: value if isinstance(value, str) else type(value).__name__,
)
def test_a_bad_shape_is_refused_and_nothing_is_made(world, shape, message):
    with pytest.raises(cinder.BadValueError, match=message):
        world.add_body(shape, motion=Motion.STATIC)
    assert world.live_objects() == 0


def part(name, parent=None, **more):
    return RagdollPart(**{"name": name, "parent": parent, "shape": Sphere(), **more})


MISUSES = {
    "position must be three numbers": lambda w, b, c: w.add_body(Box(), position=(0, NAN, 0)),
    "within 1e\\+06": lambda w, b, c: b.teleport((1e30, 0, 0)),
    "not all zeros": lambda w, b, c: w.add_body(Box(), rotation=(0, 0, 0, 0)),
    "mass: 0 will not do": lambda w, b, c: w.add_body(Box(), mass=0),
    'Did you mean "friction"': lambda w, b, c: w.add_body(Box(), fricton=1),
    'Did you mean "moving"': lambda w, b, c: w.add_body(Box(), layer="movin"),
    'Did you mean "static"': lambda w, b, c: w.add_body(Box(), motion="statik"),
    "cannot be dynamic": lambda w, b, c: w.add_body(Compound([Part(TRIANGLE), Part(Box())])),
    "cannot be dynamic;": lambda w, b, c: b.configure(shape=TRIANGLE),
    "row 1 of positions": lambda w, b, c: w.add_bodies(Box(), [(0, 0, 0), (0, math.inf, 0)]),
    "in the shape \\(n, 3\\)": lambda w, b, c: w.add_bodies(Box(), [1, 2, 3]),
    "in the shape \\(2, 4\\)": lambda w, b, c: w.add_bodies(
        Box(), np.zeros((2, 3)), rotations=np.ones((3, 4))
    ),
    "impulse must be": lambda w, b, c: b.apply_impulse(None),
    "only a kinematic body": lambda w, b, c: b.move_to((0, 1, 0)),
    "only a dynamic body": lambda w, b, c: slab(w).apply_force((1, 0, 0)),
    "dt must be": lambda w, b, c: w.step(0),
    "dt must be a": lambda w, b, c: w.step(NAN),
    "velocity must be": lambda w, b, c: c.move((NAN, 0, 0)),
    "radius: 0 will not do": lambda w, b, c: w.add_character(CharacterSettings(radius=0)),
    "raise the height": lambda w, b, c: w.add_character(CharacterSettings(height=0.5)),
    "expected a CharacterSettings": lambda w, b, c: setattr(c, "settings", {}),
    "must be a direction": lambda w, b, c: w.cast_ray((0, 0, 0), (0, 0, 0)),
    "row 0 of directions": lambda w, b, c: w.cast_rays([(0, 0, 0)], [(0, 0, 0)]),
    "mask must be": lambda w, b, c: w.overlap_point((0, 0, 0), mask=1 << 32),
    "query's shape": lambda w, b, c: w.cast_shape(TRIANGLE, (0, 0, 0), (1, 0, 0)),
    "two different bodies": lambda w, b, c: w.add_joint(Weld(), b, b),
    "expected a Body": lambda w, b, c: w.add_joint(Weld(), b, c),
    "axis must be a direction": lambda w, b, c: w.add_joint(Hinge(axis=(0, 0, 0)), b),
    "from -180 to 0": lambda w, b, c: w.add_joint(Hinge(limits_degrees=(10, 20)), b),
    "no far end; give it an other_anchor": lambda w, b, c: w.add_joint(Distance(), b),
    "only a hinge or a slider": lambda w, b, c: w.add_joint(Weld(), b).set_motor(1, 1),
    "listed before it": lambda w, b, c: w.add_ragdoll([part("a"), part("c", "b"), part("b", "a")]),
    "no volume": lambda w, b, c: w.add_ragdoll([part("a"), part("b", "a", shape=TRIANGLE)]),
    "remove the ragdoll": lambda w, b, c: w.remove(w.add_ragdoll([part("a")]).bodies[0]),
    "expected a Body or": lambda w, b, c: w.remove(7),
    "what snapshot\\(\\) returned": lambda w, b, c: w.restore(b"bytes"),
    "length <= 32": lambda w, b, c: PhysicsWorld(layers=LayerConfig(tuple(map(str, range(33))), ())),
    "listed twice": lambda w, b, c: PhysicsWorld(layers=LayerConfig(("a", "a"), ())),
    "workers must be": lambda w, b, c: PhysicsWorld(workers=-1),
    "another max_bodies": lambda w, b, c: w.restore(PhysicsWorld(workers=0, max_bodies=9).snapshot()),
}


@pytest.mark.parametrize("message", MISUSES)
def test_a_misuse_is_refused_and_the_world_goes_on(world, message):
    body, hero = world.add_body(Box(), position=(5, 9, 0)), world.add_character()
    with pytest.raises(cinder.BadValueError, match=message):
        MISUSES[message](world, body, hero)
    run(world, 0.1)
    assert np.isfinite([*body.position, *hero.position]).all()


def test_stale_and_foreign_handles_raise(make_world):
    world, other = make_world(), make_world()
    body, hero = world.add_body(Box()), world.add_character()
    joint, group = world.add_joint(Weld(), body), world.group([body])
    other.add_body(Box())
    for use in (other.remove, lambda body: other.add_joint(Weld(), body), lambda body: other.group([body])):
        with pytest.raises(cinder.HandleError, match="another PhysicsWorld"):
            use(body)
    world.remove(body)
    world.remove(hero)
    world.add_body(Box()), world.add_character()  # into the same slots
    uses = [
        lambda: body.position,
        lambda: hero.move((0, 0, 0)),
        lambda: joint.value,
        group.poses,
        lambda: world.remove(body),
    ]
    for use in uses:
        with pytest.raises(cinder.HandleError, match="no longer exists"):
            use()
    with pytest.raises(cinder.HandleError):
        other.lookup(body.id)


def test_a_full_world_refuses_all_of_a_batch_and_works_again_once_there_is_room(make_world):
    world = make_world(max_bodies=3, max_characters=1)
    first, _ = world.add_bodies(Box(), np.zeros((2, 3)))
    world.add_character()
    adds = [
        lambda: world.add_bodies(Box(), np.zeros((2, 3))),
        lambda: world.add_ragdoll([part("a"), part("b", "a")]),
    ]
    for add in (*adds, world.add_character):
        with pytest.raises(cinder.CapacityError, match="raise max_"):
            add()
    assert world.live_objects() == 4
    world.remove(first)
    adds[1]()


def test_a_closed_world_raises_and_can_be_closed_again():
    world = PhysicsWorld()
    body, snapshot = world.add_body(Box()), world.snapshot()
    world.close()
    world.close()
    for use in (world.step, world.live_objects, lambda: body.position, lambda: world.restore(snapshot)):
        with pytest.raises(cinder.HandleError, match="closed"):
            use()


def test_closing_while_another_thread_steps_is_an_error_there_and_no_crash():
    world, stepping, outcome = PhysicsWorld(), threading.Event(), []
    world.add_bodies(Sphere(), np.random.default_rng(0).uniform(0, 9, (300, 3)))

    def keep_stepping():
        try:
            while True:
                world.step()
                stepping.set()
        except cinder.HandleError as error:
            outcome.append(str(error))

    thread = threading.Thread(target=keep_stepping)
    thread.start()
    stepping.wait()
    world.close()
    thread.join()
    assert outcome == ["this physics world is closed; make a new one"]


def test_adding_and_removing_without_a_step_does_not_exhaust_the_broad_phase(make_world):
    world = make_world(max_bodies=8, max_characters=0)
    world.add_bodies(Box(), np.zeros((7, 3)))
    for n in range(5000):
        world.remove(world.add_body(Sphere(), position=(n, 0, 0)))
    assert len(world.overlap_point((0, 0, 0))) == 7


def test_a_body_that_the_solver_loses_is_put_back_and_counted(world):
    body = world.add_body(Box((0.001, 0.001, 0.001)))
    world.add_joint(Hinge(anchor=(-1e4, 1e4, 0)), body)
    run(world, 0.2)
    assert world.overflows.rescued_bodies > 0
    assert np.isfinite([*body.position, *body.rotation, *body.velocity]).all()


extremes = st.sampled_from([0, 1e-3, 0.3, 1, -1, 50, 1e4, -1e4, 1e6, -1e6])
sizes = st.sampled_from([1e-3, 0.3, 50, 1e4])
vectors = st.tuples(extremes, extremes, extremes)
shapes = st.one_of(
    st.builds(Box, st.tuples(sizes, sizes, sizes)),
    st.builds(Sphere, sizes),
    st.builds(Capsule, sizes, sizes),
    st.builds(Cylinder, sizes, sizes),
    st.builds(ConvexHull, st.lists(vectors, min_size=4, max_size=6)),
    st.builds(TriangleMesh, st.lists(vectors, min_size=3, max_size=3), st.just([(0, 1, 2)])),
)
calls = st.tuples(
    st.integers(0, 9), shapes, vectors, st.sampled_from(Motion), st.sampled_from([1e-3, 1, 1e7])
)


def call(world, bodies, hero, verb, shape, vector, motion, mass):
    body = bodies[verb * 7 % len(bodies)]
    joint = (Weld, BallJoint, Hinge, Slider, Cone)[len(bodies) % 5](anchor=vector)
    [
        lambda: bodies.append(world.add_body(shape, position=vector, motion=motion, mass=mass, ccd=mass > 1)),
        lambda: bodies.append(world.add_body(shape, motion=motion, mass=mass)),
        lambda: body.apply_impulse(np.multiply(vector, 1e6), vector),
        lambda: body.move_to(vector),
        lambda: body.configure(shape=shape, motion=motion),
        lambda: world.add_joint(joint, body, bodies[-1]),
        lambda: world.add_joint(joint, body),
        lambda: hero.move(vector, jump=mass > 1, crouch=mass < 1),
        lambda: hero.teleport(vector),
        lambda: world.cast_shape(shape, vector, (1, -1, 0), 1e6),
    ][verb]()


@settings(max_examples=60)
@given(st.lists(calls, min_size=5, max_size=20))
def test_values_at_the_limits_give_a_result_or_a_cinder_error(script):
    with PhysicsWorld(workers=0) as world:
        bodies, hero = [world.add_body(Box())], world.add_character()
        for arguments in script:
            with contextlib.suppress(cinder.CinderError):
                call(world, bodies, hero, *arguments)
            world.step(1e-4 if arguments[-1] < 1 else 1 / 60)
        assert np.isfinite(world.group(bodies).poses()[0]).all()
        assert np.isfinite(hero.position).all()
