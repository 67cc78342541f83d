"""Blend trees and the state graph, on a one-bone rig whose pose can be read as a number."""

import numpy as np
import pytest

import cinder
from cinder.anim import (
    Blend1D,
    Condition,
    Event,
    Leaf,
    State,
    Transition,
)
from tests.anim.rigs import GAITS, RIG, graph, palette


@pytest.mark.parametrize(("speed", "x"), [(-1, 0), (0, 0), (0.5, 2.5), (2, 10), (5, 25), (6, 30), (99, 30)])
def test_a_1d_tree_blends_the_two_nearest_thresholds(animation, speed, x):
    animator = animation.add(RIG, graph(State("move", GAITS)), phase=0.25)
    animator.set("speed", speed)
    assert palette(animation, animator)[:, 3] == pytest.approx((x, 0.25, 0), abs=1e-5)


@pytest.mark.parametrize(
    ("speed", "match", "rate"),
    [
        (1, None, (1 / 4 + 1) / 2),
        (4, None, (1 + 2) / 2),
        (1, "speed", 1 / (0.5 * 2)),  # the speed over the blended stride
        (4, "speed", 4 / (0.5 * 2 + 0.5 * 3)),
        (9, "speed", 9 / 3),
        (0, "speed", 1 / 4),
    ],
)
def test_the_phase_advances_at_the_mean_rate_or_with_the_ground(animation, speed, match, rate):
    animator = animation.add(RIG, graph(State("move", GAITS, match_ground_speed=match)))
    animator.set("speed", speed)
    animation.update(0.1)
    assert animator.status.phase == pytest.approx(rate * 0.1, rel=1e-5)


@pytest.mark.parametrize("order", [1, -1])
@pytest.mark.parametrize(("other", "degrees"), [("right", 180), ("left, negated", 170)])
def test_rotations_blend_and_fade_along_the_short_arc(animation, order, other, degrees):
    names = ("left", other)[::order]
    tree = Blend1D("speed", (Leaf(names[0], threshold=-1), Leaf(names[1], threshold=1)))
    blending = animation.add(RIG, graph(State("turn", tree)))
    fading = animation.add(RIG, graph(*(State(name, Leaf(name)) for name in names)))
    fading.play(names[1], fade=1)
    animation.update(0.5)
    c, s = np.cos(np.radians(degrees)), np.sin(np.radians(degrees))
    for animator in (blending, fading):
        expected = np.array([[c, 0, s], [0, 1, 0], [-s, 0, c]])
        assert palette(animation, animator)[:, :3] == pytest.approx(expected, abs=1e-5)


def test_an_interrupted_fade_goes_on_from_the_pose_that_was_showing(animation):
    animator = animation.add(RIG, graph(*(State(name, Leaf(name)) for name in ("idle", "walk", "run"))))
    animator.play("walk", fade=10)
    animation.update(1)
    assert palette(animation, animator)[0, 3] == pytest.approx(1, abs=1e-5)
    animator.play("run", fade=2)
    assert palette(animation, animator)[0, 3] == pytest.approx(1, abs=1e-5)
    animation.update(1)
    assert palette(animation, animator)[0, 3] == pytest.approx(0.5 * 2 + 0.5 * 30, abs=1e-4)


def test_a_transition_waits_for_its_condition_and_its_exit_phase(animation):
    leave = Transition(source="a", target="b", conditions=(Condition("speed", above=1),), exit_phase=0.5)
    animator = animation.add(
        RIG, graph(State("a", Leaf("walk")), State("b", Leaf("run")), transitions=(leave,))
    )
    states = []
    for speed in (2, 2, 0, 2):
        animator.set("speed", speed)
        animation.update(0.3)
        states.append(animator.status.state)
    assert states == ["a", "a", "a", "b"]


@pytest.mark.parametrize("dt", [1 / 64, 0.25, 3.5])
def test_events_fire_once_a_crossing_at_any_step(animation, dt):
    events = (Event("start", 0), Event("middle", 0.5), Event("end", 1))
    animation.add(RIG, graph(State("a", Leaf("walk"), events=events)))
    fired = [event.name for _ in range(round(3.5 / dt)) for event in animation.update(dt)]
    assert [fired.count(event.name) for event in events] == [4, 4, 3]


def test_a_snapshot_brings_back_a_removed_animator_and_its_graph(animation):
    animator = animation.add(RIG, graph(State("move", GAITS)))
    animation.update(0.3)
    before, pose, digest = animation.snapshot(), palette(animation, animator), animation.state_hash()
    animation.remove(animator)
    with pytest.raises(cinder.HandleError):
        animator.set("speed", 1)
    animation.restore(before)
    assert (palette(animation, animator) == pose).all()
    assert animation.state_hash() == digest
    animation.update(0.1)
    assert animation.state_hash() != digest


@pytest.mark.parametrize(
    ("broken", "message"),
    [
        (graph(State("a", Leaf("wlak"))), 'state "a": no clip "wlak" in the rig. Did you mean "walk"'),
        (graph(State("a", Blend1D("sped", (Leaf("walk"),)))), 'Did you mean "speed"'),
        (graph(State("a", Leaf("walk")), State("a", Leaf("run"))), "two of the state"),
        (graph(State("a", Leaf("walk")), transitions=(Transition(target="b"),)), 'there is no state "b"'),
        (graph(), "length >= 1"),
    ],
)
def test_a_broken_graph_is_refused(animation, broken, message):
    with pytest.raises(cinder.BadValueError, match=message):
        animation.add(RIG, broken)
