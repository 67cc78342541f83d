"""Joints and ragdolls."""

import gc
import math
import subprocess
import sys

import numpy as np
import pytest

import cinder
from assets.generators.examples.demos import dummy
from cinder.physics import BallJoint, Box, Capsule, Cone, Distance, Hinge, RagdollPart, Slider, Sphere, Weld
from tests.support.worlds import run, slab, turn

CUBE = Box((0.25, 0.25, 0.25))
UNDAMPED = {"linear_damping": 0, "angular_damping": 0}


def trace(world, seconds, read):
    values = []
    for _ in range(round(seconds * 60)):
        world.step()
        values.append(read())
    return np.array(values)


def test_a_weld_holds_two_bodies_as_they_were(world):
    one = world.add_body(CUBE, rotation=turn((0, 0, 1), 40), gravity_scale=0)
    other = world.add_body(CUBE, position=(1, 0, 0), rotation=turn((1, 0, 0), 70), gravity_scale=0)
    world.add_joint(Weld(), one, other)
    before = one.to_local(other.position), np.dot(one.rotation, other.rotation)
    other.apply_impulse((0, 20, 30))
    run(world, 2)
    assert math.hypot(*one.position) > 0.5
    assert one.to_local(other.position) == pytest.approx(before[0], abs=0.005)
    assert np.dot(one.rotation, other.rotation) == pytest.approx(before[1], abs=0.005)


@pytest.mark.parametrize(
    "joint",
    [BallJoint(anchor=(0, 2, 0)), Hinge(anchor=(0, 2, 0), axis=(0, 0, 1)), Distance(other_anchor=(0, 2, 0))],
)
def test_a_pendulum_has_its_period(world, joint):
    bob = world.add_body(Sphere(0.05), can_sleep=False, **UNDAMPED)
    world.add_joint(joint, bob)
    bob.velocity = (0.3, 0, 0)
    path = trace(world, 3.2, lambda: bob.position)
    crossings = np.flatnonzero(np.diff(np.sign(path[:, 0])))
    assert (crossings[1] + 1.5) / 60 == pytest.approx(2 * math.pi * math.sqrt(2 / 9.81), abs=0.02)
    assert np.linalg.norm(path - (0, 2, 0), axis=1) == pytest.approx(2, abs=0.002)


def test_a_rope_is_slack_until_its_limit(world):
    body = world.add_body(CUBE, linear_damping=0)
    rope = world.add_joint(Distance(other_anchor=(0, 1, 0), limits=(0, 3)), body)
    run(world, 0.5)
    assert body.velocity[1] == pytest.approx(-9.81 / 2, rel=1e-3)
    run(world, 1)
    assert rope.value == pytest.approx(3, abs=0.005)


@pytest.mark.parametrize(("speed", "stop"), [(45, 60), (-45, -30)])
def test_a_hinge_motor_turns_at_its_speed_up_to_the_limit(world, speed, stop):
    door = world.add_body(Box((0.5, 1, 0.05)), position=(0.5, 0, 0), mass=20)
    hinge = world.add_joint(
        Hinge(anchor=(0, 0, 0), limits_degrees=(-30, 60), motor_speed=speed, motor_strength=500), door
    )
    run(world, 0.5)
    assert hinge.value == pytest.approx(speed / 2, abs=0.5)
    run(world, 2)
    assert hinge.value == pytest.approx(stop, abs=0.5)
    angle = math.radians(stop)
    assert door.position == pytest.approx((0.5 * math.cos(angle), 0, -0.5 * math.sin(angle)), abs=0.01)
    hinge.set_motor(-speed, 500)
    run(world, 0.5)
    assert hinge.value == pytest.approx(stop - speed / 2, abs=1)


@pytest.mark.parametrize(("strength", "end"), [(110, 2), (90, -1), (0, -1)])
def test_a_slider_motor_lifts_only_what_it_is_strong_enough_for(world, strength, end):
    load = world.add_body(CUBE, mass=10)
    slider = world.add_joint(
        Slider(axis=(0, 1, 0), limits=(-1, 2), motor_speed=1, motor_strength=strength), load
    )
    load.apply_impulse((50, 0, 0), (0, 0.2, 0.2))
    run(world, 4)
    assert slider.value == pytest.approx(end, abs=0.01)
    assert (*load.position, *load.rotation) == pytest.approx((0, end, 0, 0, 0, 0, 1), abs=0.01)


def test_a_cone_limits_the_swing_in_every_direction(world):
    bag = world.add_body(Capsule(0.2, 1), position=(0, -1, 0), angular_damping=20)
    world.add_joint(Cone(anchor=(0, 0, 0), swing_degrees=25), bag)
    for force in ((200, 0, 0), (0, 0, -200), (-150, 0, 150)):
        for _ in range(150):
            bag.apply_force(force)
            world.step()
        assert math.degrees(math.acos(-bag.position[1])) == pytest.approx(25, abs=1)


@pytest.mark.parametrize("collide", [False, True])
def test_jointed_bodies_pass_through_each_other_unless_asked(world, collide):
    one, other = world.add_bodies(CUBE, [(0, 0, 0), (0.2, 0, 0)], gravity_scale=0)
    world.add_joint(Slider(collide=collide), one, other)
    run(world, 1)
    assert other.position[0] - one.position[0] == pytest.approx(0.48 if collide else 0.2, abs=0.02)


def test_a_ragdoll_falls_in_one_piece_and_comes_to_rest(world):
    slab(world)
    doll = world.add_ragdoll(dummy().parts, position=(3, 1, 0), rotation=turn((1, 0, 0), 50))
    assert doll.bodies[3].position == pytest.approx(
        (3, 1 + 1.62 * math.cos(math.radians(50)), 1.62 * math.sin(math.radians(50))), abs=1e-4
    )
    gaps = trace(world, 6, lambda: max(joint.value for joint in world.joints()))
    assert len(world.joints()) == 11
    assert gaps.max() < 0.06
    assert gaps[-1] < 0.005
    assert doll.bodies.poses()[0][:, 1].max() < 0.5
    assert not any(body.awake for body in doll.bodies)


def test_a_ragdoll_part_keeps_within_its_swing_and_twist_and_ignores_its_parent(world):
    parts = [
        RagdollPart(name="trunk", shape=Sphere(0.5), mass=1e5),
        RagdollPart(
            name="arm",
            parent="trunk",
            shape=Capsule(0.1, 1),
            position=(0, 0.6, 0),
            pivot=(0, 0.1, 0),
            swing_degrees=30,
            twist_degrees=10,
        ),
    ]
    world.gravity = (0, 0, 0)
    _, arm = world.add_ragdoll(parts).bodies
    run(world, 0.5)
    assert arm.position == pytest.approx((0, 0.6, 0), abs=1e-4), "they overlap, and nothing pushes them apart"
    for torque, limit in (((0, 3, 0), 10), ((20, 0, 0), 30)):
        for _ in range(90):
            arm.apply_torque(torque)
            world.step()
        turned = 2 * math.degrees(math.asin(np.dot(arm.rotation[:3], np.sign(torque))))
        assert turned == pytest.approx(limit, abs=1.5)


def build_and_forget(world):
    slab(world)
    links = world.add_bodies(CUBE, [(n * 0.6, 6, 0) for n in range(6)])
    kinds = [BallJoint(), Hinge(axis=(0, 0, 1)), Cone(), Weld(), Slider(limits=(0, 1)), Distance()]
    made = [world.add_joint(kind, links[n], links[n - 1] if n else None) for n, kind in enumerate(kinds)]
    return [*made, world.add_ragdoll(dummy().parts, position=(0, 1, 3), rotation=turn((0, 0, 1), 20))]


def test_dropping_handles_and_collecting_garbage_changes_nothing():
    with cinder.physics.PhysicsWorld() as kept, cinder.physics.PhysicsWorld() as dropped:
        handles = build_and_forget(kept)
        build_and_forget(dropped)
        for step in range(600):
            kept.step()
            dropped.step()
            if step % 100 == 0:
                gc.collect()
        assert dropped.state_hash() == kept.state_hash()
        assert len(dropped.joints()) == 6 + 11
        assert all(handle.alive for handle in handles)


def test_removing_a_jointed_body_takes_its_joints_and_frees_the_rest(world):
    top, middle, bottom = world.add_bodies(CUBE, [(0, 0, 0), (0, -1, 0), (0, -2, 0)])
    joints = [
        world.add_joint(BallJoint(), top),
        world.add_joint(Weld(), middle, top),
        world.add_joint(Weld(), bottom, middle),
    ]
    run(world, 1)
    world.remove(middle)
    run(world, 1)
    assert [joint.alive for joint in joints] == [True, False, False]
    assert top.position[1] == pytest.approx(0, abs=0.01)
    assert bottom.position[1] < -6


def test_a_joint_holds_on_when_its_body_is_given_another_shape(world):
    bob = world.add_body(CUBE, position=(1, 0, 0))
    joint = world.add_joint(BallJoint(anchor=(0, 0, 0)), bob)
    run(world, 0.3)
    bob.configure(shape=cinder.physics.Compound([cinder.physics.Part(CUBE, (0.4, 0, 0))]), mass=3)
    run(world, 1)
    assert math.hypot(*bob.position) == pytest.approx(1, abs=0.01)
    assert joint.bodies == (bob, None)


@pytest.mark.parametrize(
    "ending",
    [
        "pass",
        "del worlds, world; gc.collect()",
        "del things; gc.collect(); worlds[0].step()",
        "[world.close() for world in worlds]",
        "things.append(things); world.cycle = (things, snapshots); del worlds, world, things; gc.collect()",
        "threading.Thread(target=lambda: list(iter(world.step, 1)), daemon=True).start(); world.step()",
    ],
)
def test_a_process_exits_cleanly_with_everything_alive(ending):
    program = (
        "import gc, threading\n"
        "from cinder.physics import PhysicsWorld\n"
        "from tests.physics.test_joints import build_and_forget\n"
        "worlds, things, snapshots = [PhysicsWorld(workers=n) for n in (0, 2, 2)], [], []\n"
        "for world in worlds:\n"
        "    things += [[*build_and_forget(world), world.add_character()] for _ in range(8)]\n"
        "    world.step()\n"
        "    snapshots.append(world.snapshot())\n"
        f"{ending}\n"
    )
    done = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True, timeout=120)
    assert (done.returncode, done.stderr) == (0, "")
