"""The Graph panel's edits and its automatic layout."""

import itertools
import math

import numpy as np
import pytest
from msgspec.structs import replace

from cinder.anim import Blend1D, Layer, Leaf, Parameter, State, Transition
from cinder_panels.graph import edits
from cinder_panels.graph.arrange import NODE, any_state_place, arranged, positions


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


def test_states_with_no_transitions_go_in_rows_under_the_others_without_moving_them():
    pairs = [(0, 1), (1, 2), (2, 0), (0, 3)]
    places = arranged(layer_of(14, pairs))
    assert places[:4] == arranged(layer_of(4, pairs))
    assert min(y for _, y in places[4:]) > max(y for _, y in places[:4]) + NODE[1]
    assert places[4:] == sorted(places[4:], key=lambda place: place[::-1])


@pytest.mark.parametrize(("source", "is_muted"), [(None, True), ("0", True), ("1", True), ("2", False)])
def test_a_new_transition_waits_for_a_condition_unless_it_is_the_only_way_out(source, is_muted):
    new = edits.connected(layer_of(4, [(1, 2)]), source, "3").transitions[-1]
    assert (new.mute, new.exit_phase) == (is_muted, 1)
    finished = edits.with_condition(new, Parameter("go", kind="trigger"))
    assert (finished.mute, finished.exit_phase) == (False, 0)
    assert edits.with_condition(replace(finished, mute=True), Parameter("speed")).mute


def test_changing_a_nodes_kind_keeps_its_clips_and_its_place():
    line = Blend1D("speed", (Leaf("Idle"), Leaf("Walk", threshold=2)), threshold=7)
    plane = edits.converted(line, "2D blend", "Other", ["x", "y"])
    assert [(each.clip, each.point) for each in plane.children] == [("Idle", (0, 0)), ("Walk", (0, 1))]
    assert edits.converted(plane, "Clip", "Other", []) == Leaf("Idle", threshold=7)


@pytest.mark.parametrize("placed", [0, 1, 150])
def test_hundreds_of_states_never_overlap_and_those_in_a_row_stay_near_each_other(placed):
    layer = layer_of(300, itertools.pairwise(np.random.default_rng(1).permutation(300)))
    states = [replace(each, position=(i % 9 * 200.0, i // 9 * 99.0)) for i, each in enumerate(layer.states)]
    places = positions(replace(layer, states=(*states[:placed], *layer.states[placed:])))
    assert places[:placed] == [each.position for each in states[:placed]]
    points = np.array([*places, any_state_place(places)])
    assert (np.abs(points[:, None] - points) <= NODE).all(axis=2).sum() == len(points)
    if not placed:
        lengths = [
            math.dist(places[int(each.source)], places[int(each.target)]) for each in layer.transitions
        ]
        assert np.mean(lengths) < 2 * NODE[0]
