"""Transitions, triggers and events."""

import numpy as np
import pytest
from msgspec.structs import replace

from cinder.anim import (
    AnimatorGraph,
    Blend1D,
    Condition,
    Event,
    Leaf,
    Parameter,
    State,
    Transition,
    check_graph,
)
from tests.anim.rigs import GAITS, RIG, graph, palette

STATES = tuple(State(name, Leaf(name)) for name in ("idle", "walk", "run"))


def machine(parameter, *transitions, states=STATES):
    return AnimatorGraph(parameters=(parameter,), states=states, transitions=transitions)


def when(target, *, source=None, equals=None, **options):
    return Transition(source=source, target=target, conditions=(Condition("go", equals=equals),), **options)


def test_the_highest_priority_wins_and_a_bool_leads_both_ways(animation):
    ways = when("walk"), when("run", source="idle", priority=1), when("idle", equals=False)
    animator = animation.add(RIG, machine(Parameter("go", kind="bool"), *ways))
    for value in (False, True, False):
        animator.set("go", value)
        animation.update(0.5)
    log = [(each.time, each.source, each.target, each.values) for each in animator.status.changes]
    assert log == [(0.5, "idle", "run", {"go": 1}), (1, "run", "idle", {"go": 0})]


@pytest.mark.parametrize(("expires", "state"), [(None, "walk"), (3, "walk"), (1, "idle")])
def test_a_trigger_waits_until_it_is_used_once_or_expires(animation, expires, state):
    ways = when("walk", source="idle", exit_phase=0.5), when("run", source="walk")
    animator = animation.add(RIG, machine(Parameter("go", kind="trigger", expires=expires), *ways))
    animator.trigger("go")
    for _ in range(12):
        animation.update(0.25)
    assert (animator.status.state, animator.status.parameters) == (state, {"go": 0})


def test_a_triggers_age_is_in_the_hash_and_in_snapshots(animation):
    animator = animation.add(RIG, machine(Parameter("go", kind="trigger", expires=1)))
    animator.trigger("go")
    animation.update(0.75)
    old, digest = animation.snapshot(), animation.state_hash()
    animator.trigger("go")
    assert animation.state_hash() != digest
    animation.restore(old)
    animation.update(0.5)
    assert animator.status.parameters == {"go": 0}


@pytest.mark.parametrize("loop", [False, True])
@pytest.mark.parametrize("dt", [1 / 60, 0.25, 0.37])
def test_events_at_both_ends_fire_once_each_time_that_a_state_is_entered(animation, loop, dt):
    marked = State("walk", Leaf("walk"), loop=loop, events=(Event("end", 1), Event("start", 0)))
    ways = when("walk", source="idle"), Transition(source="walk", target="idle", exit_phase=1)
    animator = animation.add(RIG, machine(Parameter("go", kind="trigger"), *ways, states=(STATES[0], marked)))
    fired = []
    for _ in range(3):
        animator.trigger("go")
        fired += [event.name for _ in range(round(2 / dt)) for event in animation.update(dt)]
    assert fired == ["start", "end"] * 3


def test_blended_gaits_step_twenty_times_in_ten_cycles_and_then_fade_out_quietly(animation):
    steps = (Event("left", 0.25), Event("right", 0.75))
    animator = animation.add(RIG, graph(State("move", GAITS, events=steps), STATES[0]))
    animator.set("speed", 4)  # half walk, half run: 1.5 cycles a second
    fired = [event.name for _ in range(400) for event in animation.update(1 / 60)]
    animator.play("idle", fade=1)
    fired += [event.name for _ in range(90) for event in animation.update(1 / 60)]
    assert fired == ["left", "right"] * 10


def test_a_long_fade_interrupted_on_every_tick_never_pops(animation):
    animator = animation.add(RIG, graph(*STATES))
    for name in np.random.default_rng(2).choice(["walk", "run"], 200):
        before = palette(animation, animator)
        animator.play(str(name), fade=10)
        assert palette(animation, animator) == pytest.approx(before, abs=0.06)  # of a range of 30
        animation.update(1 / 60)


def test_renaming_a_state_and_a_parameter_keeps_the_phase_and_the_value(animation):
    animator = animation.add(RIG, machine(Parameter("go")))
    animator.play("walk", phase=0.5)
    animator.set("go", 3)
    animator.use(
        RIG, machine(Parameter("hurry"), states=(STATES[0], replace(STATES[1], id="amble"), STATES[2]))
    )
    assert (animator.status.state, animator.status.phase, animator.status.parameters) == (
        "amble",
        0.5,
        {"hurry": 3},
    )


def test_a_check_lists_every_problem_with_its_place():
    never = Transition(target="a", conditions=(Condition("speed", above=2, below=1),))
    broken = graph(State("a", Blend1D("sped", (Leaf("wlak"),))), State("b"), transitions=(never,))
    assert [(each.place, each.suggestion, each.is_error) for each in check_graph(broken, RIG)] == [
        (("states", 0, "tree", "parameter"), "speed", True),
        (("states", 0, "tree", "children", 0, "clip"), "walk", True),
        (("states", 1), None, False),
        (("transitions", 0, "conditions", 0), None, False),
    ]
