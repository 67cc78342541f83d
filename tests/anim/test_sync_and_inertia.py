"""Sync markers, and inertialised transitions."""

import numpy as np
import pytest
from msgspec.structs import replace

from cinder.anim import (
    AnimatorGraph,
    Blend1D,
    Clip,
    Condition,
    Event,
    Leaf,
    Parameter,
    Plant,
    Planting,
    State,
    Transition,
    check_graph,
)
from tests.anim.rigs import chain, channel, heading, yaw

DT = 1 / 60


def gait(name, bone, frames, left_lands, cycles=1):
    """Its bone's x is 1 as the left foot lands and -1 as the right does. Its z travels a metre a cycle."""
    phases = np.linspace(0, cycles, 120 * cycles + 1)
    keys = [(np.cos(2 * np.pi * (phase - left_lands)), 0, phase) for phase in phases]
    return Clip(name, (channel(bone, "translation", keys, frames * cycles / 30),))


def marked(clip, left_lands, duty, cycles=1, **more):
    steps = [
        (foot, (left_lands + lap + half) / cycles % 1)
        for lap in range(cycles)
        for foot, half in (("left", 0), ("right", 0.5))
    ]
    return Leaf(
        clip, plants=tuple(Plant(foot, down, (down + duty / cycles) % 1) for foot, down in steps), **more
    )


RIG = chain(
    ("root",),
    [
        gait("walk", 0, 30, 0),
        gait("jog", 0, 24, 0.5),
        gait("long jog", 0, 24, 0.25, cycles=3),
        Clip(
            "drift",
            (channel(0, "translation", [(0, 0, 0), (4, 0, 0)], 2), channel(0, "rotation", [yaw(170)] * 2, 2)),
        ),
        Clip("still", (channel(0, "translation", [(0, 1, 0)] * 2), channel(0, "rotation", [yaw(-170)] * 2))),
    ],
)
WALK, JOG = marked("walk", 0, 0.6), marked("jog", 0.5, 0.3, threshold=1)
STEPS = (Event("left", 0), Event("right", 0.5))
PARAMETERS = (Parameter("pace", 0.5), Parameter("go", kind="trigger"))


def graph(*states, **more):
    return AnimatorGraph(parameters=PARAMETERS, states=states, **more)


def change(source, target, duration, **more):
    return Transition(source=source, target=target, duration=duration, conditions=(Condition("go"),), **more)


def track(animation, animator, ticks):
    return np.array([(animation.update(DT), animator.pose().bones[0])[1] for _ in range(ticks)])


@pytest.mark.parametrize(
    "jog", [JOG, marked("long jog", 0.25, 0.3, 3, threshold=1)], ids=["jog", "three cycles"]
)
def test_a_walk_and_a_jog_that_starts_on_the_other_foot_stay_aligned_for_a_minute(jog, animation):
    animator = animation.add(RIG, graph(State("move", Blend1D("pace", (WALK, jog)), events=STEPS)))
    landings = [
        (event.name, animator.pose().bones[0, 0, 3]) for _ in range(3600) for event in animation.update(DT)
    ]
    assert len(landings) == pytest.approx(2 * 60 * (1 + 1.25) / 2, abs=1)
    assert [x for _, x in landings] == pytest.approx(
        [1 if foot == "left" else -1 for foot, _ in landings], abs=0.01
    )


def test_without_sync_those_two_cancel_out(animation):
    animator = animation.add(
        RIG, graph(State("move", Blend1D("pace", (WALK, JOG))), planting=Planting(sync=False))
    )
    assert np.abs(track(animation, animator, 120)[:, 0, 3]).max() < 0.01


@pytest.mark.parametrize("inertial", [False, True])
def test_a_transition_between_gaits_starts_and_stays_in_step(inertial, animation):
    transitions = (change("walk", "jog", 3, inertial=inertial),)
    animator = animation.add(RIG, graph(State("walk", WALK), State("jog", JOG), transitions=transitions))
    track(animation, animator, 22)
    animator.trigger("go")
    for _ in range(170):
        x = track(animation, animator, 1)[0, 0, 3]
        assert x == pytest.approx(np.cos(2 * np.pi * animator.status.phase), abs=0.06)


def test_root_motion_follows_the_synced_clip_and_in_place_leaves_it_out(animation):
    jog = marked("long jog", 0.25, 0.3, 3)
    driving = animation.add(RIG, graph(State("jog", jog, root_motion=True)))
    in_place = animation.add(RIG, graph(State("jog", replace(jog, in_place=True))))
    travelled = 0
    for _ in range(480):
        animation.update(DT)
        travelled += driving.root_motion.translation[2]
        assert (in_place.root_motion.translation[2], in_place.pose().bones[0, 2, 3]) == pytest.approx(
            (0, 0), abs=1e-5
        )
    assert travelled == pytest.approx(10, abs=1e-3)


def test_plants_that_do_not_take_turns_are_pointed_out():
    hop = Leaf("walk", plants=(Plant("left", 0, 0.2), Plant("left", 0.5, 0.7)))
    (problem,) = check_graph(graph(State("hop", hop)), RIG)
    assert (problem.is_error, "not synced" in problem.message) == (False, True)


def test_an_inertial_transition_keeps_the_pose_and_its_velocity_and_ends_on_the_target(animation):
    states = State("drift", Leaf("drift")), State("still", Leaf("still"))
    animator = animation.add(RIG, graph(*states, transitions=(change("drift", "still", 0.5, inertial=True),)))
    before = track(animation, animator, 6)
    animator.trigger("go")
    first = track(animation, animator, 1)
    assert animator.status.state_weights == {"drift": 0, "still": 1}
    poses = np.concatenate([before, first, track(animation, animator, 30)])
    speeds = np.diff(poses[:, 0, 3]) / DT
    assert speeds[4:6] == pytest.approx([2, 2], abs=0.45)
    assert np.abs(np.diff(speeds)).max() < 0.8  # a cut would be 12
    assert min(abs(heading(pose)) for pose in poses) > 169.9  # the short way round
    assert (*poses[-1, :, 3], heading(poses[-1])) == pytest.approx((0, 1, 0, -170), abs=1e-4)


def test_an_inertial_transition_can_be_interrupted_by_another_or_switched_off(animation):
    states = State("drift", Leaf("drift")), State("still", Leaf("still"))
    both = graph(
        *states,
        transitions=(change("drift", "still", 1, inertial=True), change("still", "drift", 1, inertial=True)),
    )
    animator, fading = (
        animation.add(RIG, each) for each in (both, replace(both, planting=Planting(inertialise=False)))
    )
    heights = []
    for _ in range(3):
        animator.trigger("go")
        heights += list(track(animation, animator, 20)[:, 1, 3])
    assert np.abs(np.diff(heights)).max() < 0.04
    fading.trigger("go")
    track(animation, fading, 30)
    assert fading.status.state_weights["still"] == pytest.approx(0.5)
