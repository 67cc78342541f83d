"""The Preview, the timeline of a transition, the mask picker, and layers in other panels."""

import itertools
import random

import numpy as np
import pytest
from msgspec.structs import replace

from cinder.anim import AnimationSystem, AnimatorGraph, Condition, Layer, Leaf, Parameter, State, Transition
from cinder.sim import TICK
from cinder_panels import widgets
from cinder_panels.graph.transition_timeline import dragged
from cinder_panels.preview import masks
from cinder_panels.state.transition_loop import TransitionLoop
from cinder_panels.timeline.tracks import tracks_for
from tests.support.scenes import scene

GRAPH = AnimatorGraph(
    parameters=(Parameter("go", kind="trigger"),),
    states=(State("walk", Leaf("Walk"), speed=0.5), State("jump", Leaf("Jump"), loop=False)),
)
FADE = Transition(source="walk", target="jump", exit_phase=0.5, duration=0.25, start_phase=0.1)


@pytest.fixture
def loop():
    made = TransitionLoop()
    yield made
    made.close()


@pytest.mark.parametrize("inertial", [False, True])
def test_the_loop_shows_what_an_animator_would_play(sim, loop, inertial):
    rig, fade = sim.animator.rig, replace(FADE, inertial=inertial)
    loop.follow(rig, GRAPH, 0, fade, {})
    walk = rig.clips[rig.clip_index("Walk")]
    assert loop.timing.source_length == pytest.approx(2 * (walk.end - walk.start), rel=1e-3)
    with AnimationSystem(workers=0) as system:
        real = system.add(rig, replace(GRAPH, transitions=(replace(fade, conditions=(Condition("go"),)),)))
        system.update(loop.timing.fade_start + 1e-4)
        real.trigger("go")
        for step in range(1, 12):
            system.update(2 * TICK)
            loop.time = loop.timing.fade_start + step * 2 * TICK
            assert loop.pose().bones == pytest.approx(real.pose().bones, abs=5e-3)
        system.remove(real)
    loop.time = loop.timing.last
    loop.advance(TICK)
    assert loop.time == loop.timing.first


def test_each_handle_changes_its_own_part_of_a_transition_by_whole_frames(sim, loop):
    loop.follow(sim.animator.rig, GRAPH, 0, FADE, {})
    timing = loop.timing
    assert dragged(FADE, timing, "end", 0.052) == replace(FADE, duration=0.3)
    assert dragged(FADE, timing, "end", -9).duration == 0
    assert dragged(FADE, timing, "fade", 99) == replace(FADE, exit_phase=1)
    assert dragged(FADE, timing, "target", 99) == replace(FADE, start_phase=0)
    earlier = dragged(FADE, timing, "start", -0.1)
    assert earlier.duration == pytest.approx(0.35, abs=TICK / 2)
    assert earlier.exit_phase * timing.source_length + earlier.duration == pytest.approx(
        timing.fade_end, abs=1e-3
    )


def test_any_choice_of_bones_is_saved_as_a_mask_that_moves_just_those(sim):
    rig, dice = sim.animator.rig, random.Random(1)
    skeleton, layer = rig.skeleton, Layer(name="over", states=(State("over", Leaf("Jump", hold=0.5)),))
    flags = [True] * len(skeleton.names)
    assert masks.with_moved_bones(skeleton, layer, flags) == layer
    for value in itertools.islice(itertools.cycle((False, True)), 40):
        flags = masks.with_branch(skeleton, flags, dice.randrange(len(flags)), value)
        assert list(masks.moved_bones(skeleton, masks.with_moved_bones(skeleton, layer, flags))) == flags
    none = masks.with_moved_bones(skeleton, layer, [False] * len(flags))
    with AnimationSystem(workers=0) as system:
        animator = system.add(rig, AnimatorGraph(states=(State("rest"),), layers=(none,)))
        assert animator.pose().bones == pytest.approx(rig.sample().bones, abs=1e-5)
        system.remove(animator)


def test_the_timeline_has_a_track_for_each_layer_that_fits():
    layers = [Layer(name=name, states=(State(name),)) for name in "abc"]
    assert [name for name, _, _ in tracks_for(layers, False, 20)][3:7] == ["Animator", "+ a", "+ b", "+ c"]
    assert [name for name, _, _ in tracks_for(layers, False, 9.5)][4:7] == ["+ a", "+ 2 layers", "Events"]


def test_the_preview_follows_the_graph_and_a_fade_is_dragged_as_one_edit(open_sandbox):
    ui = open_sandbox(scene())
    ui.click("workspace Animate")
    panels, doc, preview = ui.sandbox.host.panels, ui.editor.doc, ui.editor.preview
    context, caption = panels["Graph"].context, panels["Preview"].caption
    ui.editor.transport.paused = True
    digest, ids = ui.editor.sim.state_hash(), [state.id for state in context.graph.states]
    context.open(ids.index("jump"))
    phases = []
    for _ in range(12):
        ui.frames(dt=0.2)
        phases.append(preview.animator.status.phase)
    assert caption() == "State: jump"
    assert phases != sorted(phases), "a state that plays once is played again"
    preview.wanted.clip = "Run"
    ui.frames()
    assert caption() == "Clip: Run"
    context.select()
    ui.frames()
    assert caption().startswith("Game: move")
    assert ui.editor.sim.state_hash() == digest

    index = next(i for i, each in enumerate(context.graph.transitions) if each.source == "dodge")
    before = context.graph.transitions[index]
    context.select(transition=index)
    ui.frames(3)
    assert caption().startswith("Transition: dodge")
    ui.drag("transition end", (0.5, 0.5), (2, 0.5), (4, 0.5))
    assert context.graph.transitions[index].duration > before.duration
    doc.undo()
    assert doc.history.undo_label is None
    ui.frames(2)
    ui.click("transition ruler", 0.3)
    time = preview.loop.time
    ui.frames(2)
    assert 0 < preview.loop.time == time


@pytest.mark.pixels
def test_a_mask_is_picked_in_the_tree_and_painted_on_the_model(open_sandbox):
    ui = open_sandbox(scene())
    ui.click("workspace Animate")
    context = ui.sandbox.host.panels["Graph"].context
    context.show_layer(1)
    ui.frames(2)

    def orange_rows():
        ui.frames()
        red, _, blue = np.moveaxis(ui.sandbox.renderer.read_picture("preview")[..., :3].astype(int), 2, 0)
        return np.flatnonzero((red - blue > 70).any(axis=1))

    ui.click("mask none")
    assert not len(orange_rows())
    ui.click("mask bone Spine")
    assert (context.layer.mask, context.layer.exclude) == (("Spine",), ())
    upper = orange_rows()
    ui.click("mask legs")
    assert (context.layer.mask, context.layer.exclude) == ((), ("Spine",))
    assert orange_rows().mean() > upper.mean() + 50
    ui.click(f"animator layer {context.layer.name}")
    assert {"state wave", "player.animator.layers.0.weight"} <= set(widgets.marks)
