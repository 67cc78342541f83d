"""Blends of rotations that pass 180 degrees apart."""

import numpy as np
import pytest

import cinder
from cinder.anim import (
    AnimationSystem,
    AnimatorGraph,
    Blend1D,
    Blend2D,
    Clip,
    ClipChannel,
    Condition,
    Layer,
    Leaf,
    Parameter,
    State,
    Transition,
)
from cinder.gltf import load_model
from tests.anim.rigs import chain, channel, heading, palette, yaw

TICK = 1 / 60
RIG = chain(
    ("bone",),
    [
        Clip("spin", (channel(0, "rotation", [yaw(degrees) for degrees in range(0, 361, 30)]),)),
        Clip("still", (channel(0, "rotation", [yaw(0), yaw(0)]),)),
        Clip("aside", (channel(0, "rotation", [yaw(20), yaw(20)]),)),
        Clip("left", (channel(0, "rotation", [yaw(100), yaw(100)]),)),
        Clip("right", (channel(0, "rotation", [yaw(-100), yaw(-100)]),)),
        Clip("stride", (channel(0, "translation", [(0, 0, 0), (2, 0, 0)]),)),
        Clip("hop", (ClipChannel(0, "translation", "STEP", np.array([0, 0.5, 1]), np.eye(3)[[1, 0, 0]]),)),
    ],
)
SPIN, STILL = State("spin", Leaf("spin")), State("still", Leaf("still"))


@pytest.fixture
def system():
    with AnimationSystem(workers=0) as system:
        yield system


def headings(system, animator, ticks, **options):
    found = [heading(palette(system, animator))]
    for _ in range(ticks):
        system.update(TICK, **options)
        found.append(heading(palette(system, animator)))
    return np.unwrap(found, period=360)


def fading(system, phase, fade):
    animator = system.add(RIG, AnimatorGraph(states=(SPIN, STILL)))
    animator.seek(phase)
    animator.play("still", fade)
    return animator


def test_the_mannequins_roll_fades_to_idle_without_a_pop(system):
    project = cinder.load_project()
    rig = load_model(project.path_of(project.document.player.model)).rig
    states = (State("roll", Leaf("Dodge"), loop=False), State("idle", Leaf("Idle")))
    animator = system.add(rig, AnimatorGraph(states=states))
    animator.seek(0.28)
    animator.play("idle", 0.2)
    turns = []
    for _ in range(14):
        turns.append(system.poses([animator])[0][:, :, :3])
        system.update(TICK)
    cosines = (np.einsum("tbij,tbij->tb", turns[:-1], turns[1:]) - 1) / 2
    assert np.degrees(np.arccos(cosines.min())) < 35


@pytest.mark.parametrize("pose", [True, False])
def test_a_fade_keeps_to_the_side_that_it_began_on(system, pose):
    # From 144 to 216 degrees, while its weight falls to nothing. nlerp is within 10 degrees of that.
    t = np.linspace(0, 1, 13)
    turned = headings(system, fading(system, 0.4, 0.2), 12, pose=pose)
    assert turned == pytest.approx((144 + 72 * t) * (1 - t), abs=10)


@pytest.mark.parametrize("fade", [0.1, 0.3, 0.5, 1, 3])
def test_no_fade_from_a_spin_pops_and_each_ends_on_its_target(system, fade):
    for phase in np.arange(0, 1, 0.05):
        animator = fading(system, phase, fade)
        turned = headings(system, animator, round(fade / TICK) + 1)
        assert np.abs(np.diff(turned)).max() < 6 + 1.5 * 200 * TICK / min(fade, 0.4), phase
        assert (turned[-1] + 180) % 360 == pytest.approx(180, abs=0.01), phase
        system.remove(animator)


def test_the_side_is_in_snapshots_and_in_the_hash_and_outlasts_an_edit(system):
    animator = fading(system, 0.45, 0.2)
    headings(system, animator, 5)
    snapshot, hashed = system.snapshot(), system.state_hash()
    rest = headings(system, animator, 7)
    system.restore(snapshot)
    assert system.state_hash() == hashed
    animator.use(RIG, AnimatorGraph(states=(SPIN, STILL, State("more"))))
    assert np.array_equal(headings(system, animator, 7), rest)
    system.restore(snapshot)
    animator.seek(animator.status.layers[0][-1].phase)  # which forgets the side, and changes nothing else
    assert system.state_hash() != hashed


def test_a_fade_on_its_long_side_can_be_interrupted_either_way(system):
    go = (Condition("go"),)
    for ticks in range(1, 12):
        for inertial in (False, True):
            graph = AnimatorGraph(
                parameters=(Parameter("go", kind="trigger"),),
                states=(SPIN, STILL, State("aside", Leaf("aside"))),
                transitions=(Transition(target="aside", conditions=go, duration=0.3, inertial=inertial),),
            )
            animator = system.add(RIG, graph)
            animator.seek(0.4)
            animator.play("still", 0.2)
            headings(system, animator, ticks)
            animator.trigger("go")
            assert np.abs(np.diff(headings(system, animator, 20))).max() < 30, (ticks, inertial)
            system.remove(animator)


def layered(mode, weight):
    layer = Layer(name="over", mode=mode, weight=weight, states=(SPIN,))
    return AnimatorGraph(states=(STILL,), layers=(layer,))


def tree_of(tree, weight):
    parameters = (Parameter("x", default=weight), Parameter("y", default=0.1))
    return AnimatorGraph(parameters=parameters, states=(State("tree", tree),))


STEADY = {
    "override": lambda weight: layered("override", weight),
    "additive": lambda weight: layered("additive", weight),
    "line": lambda weight: tree_of(Blend1D("x", (Leaf("still"), Leaf("spin", threshold=1))), weight),
    "plane": lambda weight: tree_of(
        Blend2D("x", "y", (Leaf("spin", point=(1, 0)), Leaf("still"), Leaf("aside", point=(0, 1)))), weight
    ),
}


@pytest.mark.parametrize("weight", [0.2, 0.5, 0.7])
@pytest.mark.parametrize("kind", STEADY)
def test_a_spin_in_a_layer_or_a_tree_never_pops(system, kind, weight):
    turned = headings(system, system.add(RIG, STEADY[kind](weight)), 200)
    assert 1 < np.abs(np.diff(turned)).max() < 20
    assert (turned[120] + 180) % 360 == pytest.approx(180, abs=3), "it comes back to the short arc"


def test_a_pose_that_leaps_is_blended_on_the_short_arc_afresh(system):
    sides = Blend1D("y", (Leaf("left"), Leaf("right", threshold=1)))
    animator = system.add(RIG, tree_of(Blend1D("x", (sides, Leaf("still", threshold=1))), 0.5))
    for y, wanted in ((0, 50), (1, -50), (0, 50)):
        animator.set("y", y)
        assert headings(system, animator, 1)[-1] == pytest.approx(wanted, abs=0.01)


@pytest.mark.parametrize(("clip", "phase"), [("stride", 0.998), ("hop", 0.498)])
def test_inertia_does_not_take_a_seam_or_a_stepped_key_for_a_velocity(system, clip, phase):
    graph = AnimatorGraph(
        states=(State("from", Leaf(clip)), STILL),
        transitions=(Transition(source="from", target="still", duration=0.3, inertial=True),),
    )
    animator = system.add(RIG, graph)
    animator.seek(phase)
    for _ in range(20):
        system.update(TICK)
        assert -0.01 < palette(system, animator)[0, 3] < 2.1
