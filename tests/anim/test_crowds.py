"""Crowds, and the threads that run them."""

import numpy as np
import pytest

import cinder
from cinder.anim import AnimationSystem, Condition, Event, Leaf, State, Transition
from tests.anim.rigs import GAITS, RIG, graph

GRAPH = graph(
    State("move", GAITS, events=(Event("step", 0.5),), root_motion=True),
    State("turn", Leaf("left")),
    transitions=(Transition(target="turn", conditions=(Condition("speed", above=5),), exit_phase=0.7),),
)


def test_a_crowd_on_any_number_of_workers_gives_the_bits_of_single_animators():
    phases, speeds = np.random.default_rng(3).uniform(0, (1, 7), (1200, 2)).T
    with AnimationSystem(workers=0) as serial:
        singles = [serial.add(RIG, GRAPH, phase=phase) for phase in phases]
        for animator, speed in zip(singles, speeds, strict=True):
            animator.set("speed", speed)
        places = {animator: index for index, animator in enumerate(singles)}
        steps = [[places[event.animator] for event in serial.update(0.03)] for _ in range(20)]
        palettes, digest = serial.poses(singles)[0], serial.state_hash()
    assert all(steps)
    for workers in (0, 1, 4):
        with AnimationSystem(workers) as system:
            crowd = system.add_crowd(RIG, GRAPH, phases)
            crowd.set("speed", speeds)
            for expected in steps:
                assert system.update(0.03) == []
                assert crowd.fired("step").tolist() == expected
            assert system.poses(crowd)[0].tobytes() == palettes.tobytes()
            assert system.state_hash() == digest


def test_a_crowd_is_removed_and_restored_whole(animation):
    crowd = animation.add_crowd(RIG, GRAPH, [0, 0.25, 0.5])
    crowd.set("speed", 2)
    before = animation.snapshot()
    animation.remove(crowd)
    assert animation.live_objects() == 0
    with pytest.raises(cinder.HandleError):
        crowd.set("speed", 1)
    animation.restore(before)
    assert animation.lookup_crowd(crowd.id) == crowd
    assert (len(crowd), crowd.status(1).phase, crowd.status(2).parameters) == (3, 0.25, {"speed": 2})
    animation.remove(crowd)


@pytest.mark.parametrize("values", [[1, 2], [1, 2, np.nan], "fast", [[1, 2, 3]], None])
def test_values_that_do_not_fit_a_crowd_are_refused(values):
    with AnimationSystem() as animation, pytest.raises(cinder.BadValueError, match="speed"):
        animation.add_crowd(RIG, GRAPH, [0, 0, 0]).set("speed", values)
