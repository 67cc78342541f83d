"""The Graph panel's edits and its automatic layout."""

import itertools

import numpy as np
import pytest

from cinder.anim import Blend1D, Layer, Leaf, State, Transition
from cinder_panels.graph import edits
from cinder_panels.graph.arrange import NODE, any_state_place, arranged


def layer_of(count, pairs):
    transitions = tuple(Transition(source=str(a), target=str(b)) for a, b in pairs)
    return Layer(name="layer", states=tuple(State(str(i)) for i in range(count)), transitions=transitions)


@pytest.mark.parametrize("count", [1, 2, 5, 16, 40])
def test_arranged_states_never_overlap(count):
    places = arranged(layer_of(count, np.random.default_rng(count).integers(0, count + 1, (count, 2))))
    assert len(places) == count
    for a, b in itertools.combinations([*places, any_state_place(places)], 2):
        assert (np.abs(np.subtract(a, b)) > NODE).any()


def test_no_arrow_between_five_states_that_all_connect_passes_through_another():
    pairs = list(itertools.combinations(range(5), 2))
    places = np.array(arranged(layer_of(5, pairs)))
    for a, b in pairs:
        line = np.linspace(places[a], places[b], 50)
        for other in set(range(5)) - {a, b}:
            assert (np.abs(line - places[other]) > np.divide(NODE, 2)).any(axis=1).all()


def test_changing_a_nodes_kind_keeps_its_clips_and_its_place():
    line = Blend1D("speed", (Leaf("Idle"), Leaf("Walk", threshold=2)), threshold=7)
    plane = edits.converted(line, "2D blend", "Other", ["x", "y"])
    assert [(each.clip, each.point) for each in plane.children] == [("Idle", (0, 0)), ("Walk", (0, 1))]
    assert edits.converted(plane, "Clip", "Other", []) == Leaf("Idle", threshold=7)
