"""Root motion, against paths whose geometry is known."""

import numpy as np
import pytest

from cinder.anim import Blend1D, Clip, Leaf, State
from tests.anim.rigs import chain, channel, graph, heading, yaw

ANGLES = np.linspace(0, np.pi / 2, 31)
SWAY = [(0.1 * np.sin(2 * np.pi * t), 1 + t * (1 - t), 2 * t) for t in np.linspace(0, 1, 5)]
ARC = (
    channel(1, "translation", [(1 - np.cos(a), 1, np.sin(a)) for a in ANGLES]),
    channel(1, "rotation", [yaw(np.degrees(a)) for a in ANGLES]),
)
RIG = chain(
    ("armature", "hips", "head"),
    [
        Clip("walk", (channel(1, "translation", [(0, 1, 0), (0, 1, 2)]),)),
        Clip("side", (channel(1, "translation", [(0, 1, 0), (4, 1, 0)]),)),
        Clip("sway", (channel(1, "translation", SWAY),)),
        Clip("arc", ARC),
    ],
)


def moving(name, **options):
    return State(name, Leaf(name), root_motion=True, **options)


def follow(animation, animator, steps, place=(0, 0, 0)):
    x, z, turn = place
    for dt in steps:
        animation.update(dt)
        (dx, _, dz), c, s = animator.root_motion.translation, np.cos(turn), np.sin(turn)
        x, z, turn = x + c * dx + s * dz, z - s * dx + c * dz, turn + animator.root_motion.yaw
    return x, z, turn


def test_entering_half_way_gives_one_steps_travel_and_scrubbing_gives_none(animation):
    animator = animation.add(RIG, graph(State("still"), moving("walk")))
    animator.play("walk", phase=0.5)
    assert follow(animation, animator, [0.01]) == pytest.approx((0, 0.02, 0), abs=1e-6)
    animator.seek(0.9)
    assert animator.root_motion.translation == (0, 0, 0)
    assert animator.pose().bones[1, :, 3] == pytest.approx((0, 1, 0), abs=1e-6)
    assert follow(animation, animator, [0.01]) == pytest.approx((0, 0.02, 0), abs=1e-6)


@pytest.mark.parametrize("loop", [True, False])
def test_four_quarter_turns_at_uneven_steps_close_the_circle(animation, loop):
    animator = animation.add(RIG, graph(moving("arc", root_yaw=True, loop=loop)))
    steps, place = np.random.default_rng(1).uniform(0.002, 0.1, 80), (0, 0, 0)
    for part in [steps * 4 / steps.sum()] if loop else [steps] * 4:
        animator.play("arc")
        place = follow(animation, animator, part, place)
    assert np.degrees(place[2]) == pytest.approx(360, abs=0.01)
    assert place[:2] == pytest.approx((0, 0), abs=1e-3)


def test_any_number_of_loops_in_one_step_is_unwrapped(animation):
    straight = animation.add(RIG, graph(moving("walk")), phase=0.75)
    curved = animation.add(RIG, graph(moving("arc", root_yaw=True)), phase=0.5)
    animation.update(3001.5)
    assert straight.root_motion.translation == pytest.approx((0, 0, 6003))
    turn = 3001.5 * np.pi / 2
    assert curved.root_motion.yaw == pytest.approx(turn)
    assert curved.root_motion.translation == pytest.approx((1 - np.cos(turn), 0, np.sin(turn)), abs=1e-3)
    assert heading(curved.pose().bones[1]) == pytest.approx(0, abs=1e-3)


@pytest.mark.parametrize(("keep_sway", "posed", "travelled"), [(False, 0, 0.1), (True, 0.1, 0)])
def test_sway_is_in_the_pose_or_in_the_travel(animation, keep_sway, posed, travelled):
    animator = animation.add(RIG, graph(moving("sway", keep_sway=keep_sway)))
    assert follow(animation, animator, [0.25]) == pytest.approx((travelled, 0.5, 0), abs=1e-6)
    assert animator.pose().bones[1, :, 3] == pytest.approx((posed, 1.1875, 0), abs=1e-6)


@pytest.mark.parametrize("mirror", [1, -1])
def test_under_a_scaled_and_turned_armature_it_is_in_metres_along_the_ground(animation, mirror):
    half = np.sqrt(0.5)
    # The armature's +Y points along the model's +Z, and its -Z is up.
    channels = (
        channel(1, "translation", [(0, 0, -100), (0, 300, -100)]),
        channel(1, "rotation", [(0, 0, 0, 1), (0, 0, -half, half)]),
    )
    armature = (0, 0, 0, half, 0, 0, half, 0.01 * mirror, 0.01, 0.01)
    rig = chain(("armature", "hips"), [Clip("go", channels)], [armature])
    animator = animation.add(rig, graph(moving("go", root_yaw=True)))
    assert follow(animation, animator, [0.5]) == pytest.approx((0, 1.5, mirror * np.pi / 4), abs=1e-4)
    assert animator.pose().bones[1] == pytest.approx(rig.sample("go", 0).bones[1], abs=1e-5)


@pytest.mark.parametrize("steps", [[1], [0.1] * 10])
def test_travel_is_weighted_by_trees_and_fades_whatever_the_step(animation, steps):
    tree = Blend1D("speed", (Leaf("walk", threshold=-1), Leaf("side", threshold=1)))
    animator = animation.add(RIG, graph(State("still"), State("go", tree, root_motion=True)))
    animator.play("go", fade=0.5)
    assert follow(animation, animator, steps) == pytest.approx((2 * 0.75, 1 * 0.75, 0), abs=1e-5)
