"""Override and additive layers."""

import numpy as np
import pytest

from cinder.anim import AnimatorGraph, Clip, Condition, Event, Layer, Leaf, Parameter, State, Transition
from tests.anim.rigs import chain, channel, heading, yaw


def turning(name, first, last, *more):
    return Clip(name, (*(channel(bone, "rotation", [yaw(first), yaw(last)]) for bone in range(3)), *more))


RIG = chain(
    ("hips", "spine", "head"),
    [
        turning("base", 10, 10, channel(0, "weights", [[0.5], [0.5]])),
        turning("over", 50, 50),
        turning(
            "nod",
            20,
            40,
            channel(0, "weights", [[0.1], [0.5]]),
            channel(0, "translation", [(1, 0, 0), (3, 0, 0)]),
        ),
    ],
    morphs={0: (0.0,)},
)


def layered(*states, **options):
    return AnimatorGraph(
        parameters=(Parameter("amount", 1),),
        states=(State("base", Leaf("base")),),
        layers=(Layer(name="top", states=states, weight_parameter="amount", **options),),
    )


def turns(animator):
    return np.diff([0, *map(heading, animator.pose().bones)])


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ({}, (50, 50, 50)),
        ({"mask": ("spine",)}, (10, 50, 50)),
        ({"mask": ("spine",), "exclude": ("head",)}, (10, 50, 10)),
        ({"mask": ("head",), "weight": 0.5}, (10, 10, 30)),
    ],
)
def test_an_override_replaces_the_bones_of_its_mask(animation, options, expected):
    animator = animation.add(RIG, layered(State("over", Leaf("over")), **options))
    assert turns(animator) == pytest.approx(expected, abs=1e-3)
    assert animator.pose().morphs == pytest.approx([0.5])


@pytest.mark.parametrize(
    ("reference", "amount", "turn", "x", "morph"),
    [("first_frame", 1, 20, 1, 0.7), ("first_frame", 0.5, 15, 0.5, 0.6), ("rest", 1, 40, 2, 0.8)],
)
def test_an_additive_layer_adds_the_difference_from_its_reference(
    animation, reference, amount, turn, x, morph
):
    animator = animation.add(RIG, layered(State("nod", Leaf("nod")), mode="additive", reference=reference))
    animator.set("amount", amount)
    animator.seek(0.5, "top")
    assert turns(animator) == pytest.approx([turn] * 3, abs=1e-2)
    assert (animator.pose().bones[0, 0, 3], *animator.pose().morphs) == pytest.approx((x, morph), abs=1e-5)


def test_a_layer_fades_in_from_an_empty_state_and_is_silent_without_weight(animation):
    animator = animation.add(
        RIG, layered(State("none"), State("over", Leaf("over"), events=(Event("tap", 0.25),)))
    )
    assert turns(animator) == pytest.approx([10] * 3, abs=1e-3)
    animator.play("over", fade=1)
    assert [event.name for event in animation.update(0.5)] == ["tap"]
    assert turns(animator) == pytest.approx([30] * 3, abs=1e-3)
    animator.set("amount", 0)
    assert animation.update(1) == []


def test_every_layer_answers_one_trigger(animation):
    def way(target):
        return (Transition(target=target, conditions=(Condition("hit"),)),)

    graph = AnimatorGraph(
        parameters=(Parameter("hit", kind="trigger"),),
        states=(State("a"), State("b")),
        transitions=way("b"),
        layers=(Layer(name="top", states=(State("c"), State("d")), transitions=way("d")),),
    )
    animator = animation.add(RIG, graph)
    animator.trigger("hit")
    animation.update(0.1)
    assert [stack[-1].state for stack in animator.status.layers] == ["b", "d"]
    assert animator.status.parameters == {"hit": 0}
