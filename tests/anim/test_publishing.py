"""The poses that an update publishes."""

import pytest

from cinder.anim import AnimationSystem, Leaf, State
from tests.anim.rigs import GAITS, RIG, graph

GRAPH = graph(State("move", GAITS), State("hurry", Leaf("run")))


def places(system, animators):
    """For each: which clip it shows, and how far through."""
    return system.poses(animators)[0][:, :2, 3].round(4).tolist()


def test_published_poses_never_change_and_outlive_their_system():
    with AnimationSystem() as system:
        crowd, kept = system.add_crowd(RIG, GRAPH, [0, 0.5]), []
        for _ in range(8):
            system.update(0.125)
            kept.append(system.poses(crowd)[0])
            system.update(0.125)  # whose memory nobody keeps, so it is used again
    assert [each[1, 1, 3] for each in kept] == pytest.approx([0.53125 + 0.0625 * i for i in range(8)])
    with pytest.raises(ValueError, match="read-only"):
        kept[0][0] = 0


@pytest.mark.parametrize("pose", [True, False])
def test_a_change_after_the_update_shows_at_once(pose):
    with AnimationSystem() as system:
        start = system.add(RIG, GRAPH)
        before = system.snapshot()
        animators = [start, *(system.add(RIG, GRAPH) for _ in range(5))]
        system.update(1, pose=pose)
        assert places(system, animators) == [[0, 0.25]] * 6
        animators[1].set("speed", 2)
        animators[2].play("hurry")
        animators[3].seek(0.5)
        animators[4].use(RIG, graph(State("move", Leaf("run"))))
        system.remove(animators[5])
        animators[5] = system.add(RIG, GRAPH, phase=0.75)
        assert places(system, animators) == [[0, 0.25], [10, 0.25], [30, 0], [0, 0.5], [30, 0.25], [0, 0.75]]
        system.restore(before)
        assert places(system, start) == [[0, 0]]


def test_poses_come_in_the_order_asked_for():
    with AnimationSystem() as system:
        first, second, third = (system.add(RIG, GRAPH, phase=phase) for phase in (0, 0.25, 0.5))
        system.update(0)
        assert places(system, [third, first, first]) == [[0, 0.5], [0, 0], [0, 0]]
        assert places(system, [second, third]) == [[0, 0.25], [0, 0.5]]
        assert places(system, []) == []
