"""The same calls give the same bits: in a fresh world, on any number of workers, and after a restore."""

import itertools

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import replace

from assets.generators.examples.demos import dummy
from cinder.physics import BallJoint, Box, Hinge, Motion, PhysicsWorld, Sphere
from tests.support.worlds import run, slab, stairs

CUBE = Box((0.25, 0.25, 0.25))


def replay(world, seed):
    slab(world)
    bodies = world.add_bodies(
        CUBE, np.array(list(itertools.product(range(6), range(3), range(4)))) * 0.55 + 0.3, mass=2
    )
    random = np.random.default_rng(seed)
    for step in range(240):
        if step % 5 == 0:
            bodies[random.integers(72)].apply_impulse(random.uniform(-12, 12, 3))
        world.step()
    return bodies.poses()[0]


def test_recorded_impulses_give_the_same_72_positions_and_others_do_not(make_world):
    first = replay(make_world(workers=0), seed=1)
    assert first.shape == (72, 3)
    for workers in (0, 2, 2):
        assert replay(make_world(workers=workers), seed=1).tobytes() == first.tobytes()
    assert np.abs(replay(make_world(workers=2), seed=2) - first).max() > 0.5


class Yard:
    """A world with some of everything, and ways to change it that depend only on a number."""

    def __init__(self, world):
        self.world = world
        slab(world)
        stairs(world, start=3)
        self.lift = slab(world, x=(-3, -1), y=(0, 0.2), z=(-1, 1), motion=Motion.KINEMATIC).id
        slab(world, x=(0, 2), y=(0, 2), sensor=True)
        crates = world.add_bodies(CUBE, [(1, 0.25 + 0.5 * n, z) for n in range(3) for z in (0, 2)], mass=5)
        world.add_joint(Hinge(motor_speed=30, motor_strength=50), crates[5])
        world.add_joint(BallJoint(), crates[2], crates[4])
        world.add_ragdoll(dummy().parts, position=(0, 0.5, -1))
        self.heroes = [world.add_character(position=place).id for place in ((-2, 0.2, 0), (0, 0, 0.1))]

    def act(self, verb, n):
        world = self.world
        loose = [
            body
            for body in world.overlap_shape(Sphere(40), (0, 0, 0), mask=world.layers.mask("moving"))
            if body.name == "body" and body.motion is Motion.DYNAMIC
        ]
        body = loose[n % len(loose)] if loose else world.add_body(CUBE, position=(0, 3, 0))
        hero, joints = world.lookup(self.heroes[n % 2]), world.joints()
        match verb:
            case "add":
                world.add_body(Sphere(0.2 + n / 100), position=(n / 10 - 1, 2.5, 0), ccd=n % 2 == 0)
            case "remove":
                world.remove(body)
            case "join":
                world.add_joint(BallJoint(), body, None if loose[0] == body else loose[0])
            case "unjoin":
                world.remove(joints[n % len(joints)])
            case "reshape":
                body.configure(shape=Sphere(0.3), mass=1 + n)
            case "grip":
                body.configure(friction=n / 20)
            case "push":
                body.apply_force((n * 40, 300, 0))
            case "resize":
                hero.settings = replace(hero.settings, radius=0.2 + n / 100, acceleration=5 + n)
            case "ragdoll":
                world.add_ragdoll(dummy().parts[:4], position=(n / 10, 1, 1))
        hero.move((3 - n % 3 * 2, 0, 0), jump=n % 4 == 0, crouch=n % 5 == 0)
        world.lookup(self.lift).move_to((-2, 0.1 + n / 500, 0))

    def play(self):
        record = []
        for _ in range(12):
            self.world.step()
            events = self.world.events
            record.append(
                [
                    len(getattr(events, kind))
                    for kind in ("begun", "ended", "entered", "left", "slept", "woke")
                ]
            )
        return record, self.world.state_hash()


VERBS = ["add", "remove", "join", "unjoin", "reshape", "grip", "push", "resize", "ragdoll"]


@settings(max_examples=30)
@given(st.lists(st.tuples(st.sampled_from(VERBS), st.integers(0, 20)), min_size=6, max_size=10), st.randoms())
def test_every_snapshot_of_any_run_resumes_exactly_here_and_in_another_world(script, random):
    with PhysicsWorld(workers=0) as world, PhysicsWorld(workers=2) as other:
        yard, moments, results = Yard(world), [], []
        for verb, n in script:
            yard.act(verb, n)
            moments.append(world.snapshot())
            results.append(yard.play())
        for index in random.sample(range(len(script) - 1), 4):
            yard.world = random.choice([world, other])
            yard.world.restore(moments[index])
            assert yard.play() == results[index]
            yard.act(*script[index + 1])
            assert yard.play() == results[index + 1]


def test_a_restore_counts_what_it_makes_and_releases(world):
    empty = world.snapshot()
    doll = world.add_ragdoll(dummy().parts)
    hero = world.add_character(position=(5, 0, 0))
    run(world, 0.1)
    full, position = world.snapshot(), hero.position
    world.restore(empty)
    assert (world.live_objects(), doll.alive, hero.alive) == (0, False, False)
    world.restore(full)
    assert hero.position == position
    assert {count.kind: (count.made, count.live) for count in world.resources()[1:]} == {
        "bodies": (24, 12),
        "constraints": (22, 11),
        "characters": (2, 1),
        "ragdolls": (2, 1),
    }


@pytest.mark.parametrize(
    "change", [lambda body: body.apply_impulse((0, 1e-3, 0)), lambda body: body.apply_force((1, 0, 0))]
)
def test_the_hash_sees_the_smallest_change(world, change):
    body = world.add_body(CUBE)
    before = world.state_hash()
    change(body)
    assert world.state_hash() != before
