"""Animation events that play a sound."""

import sys

import numpy as np
import pytest
from msgspec.structs import replace

import cinder
from cinder.anim import AnimatorGraph, Event, Leaf, State
from cinder.audio import load_sound
from cinder.fit import steady_gait
from cinder.project import Character, Entity, save_project
from cinder.takes import save_take
from cinder_app.cli import main
from tests.support.scenes import cues_of, playground, run, scene
from tests.support.takes import recorded

SWISH = Event("swish", 0.5, sound="impact_wood")


def idling(*events):
    return AnimatorGraph(states=(State("idle", Leaf("Wave"), events=events),))


def guards(count):
    return [
        Entity(id=f"guard {n}", position=(2.0 * (count - n), 0, 0), character=Character())
        for n in range(count)
    ]


def test_an_event_plays_its_material_s_variations_on_its_bus_from_its_bone(make_sim):
    events = (SWISH, replace(SWISH, phase=0.9, bone="Head"), Event("swish", 0.2))
    sim = make_sim(scene(player__animator=idling(*events), player__position=(5, 0, 2)))
    results = run(sim, 600)
    cues, fired = cues_of(results), [name for result in results for name in result.events]
    assert set(fired) == {"swish"}
    assert len(cues) == pytest.approx(len(fired) * 2 / 3, abs=1)
    assert {(cue.output, cue.bus) for cue in cues} == {("impact_wood", "effects")}
    assert len({cue.sound for cue in cues}) > 2
    assert cues[0].position == pytest.approx((5, 0, 2), abs=0.05)
    assert cues[1].position == pytest.approx((5, 1.55, 2), abs=0.15)


def test_a_rewind_and_a_saved_project_give_the_same_sounds(make_sim, tmp_path):
    project = scene(player__animator=idling(replace(SWISH, bone="Head")))
    sim = make_sim(project)
    start, first = sim.snapshot(), cues_of(run(sim, 300))
    sim.restore(start)
    assert first
    assert cues_of(run(sim, 300)) == first
    saved = cinder.load_project(save_project(project, tmp_path / "game").folder)
    again = cues_of(run(make_sim(saved, workers=2), 300))
    assert [(cue.position, cue.pitch) for cue in again] == [(cue.position, cue.pitch) for cue in first]


def test_a_take_s_replay_is_heard_with_the_events_sounds(tmp_path):
    def replayed(*events):
        project = save_project(scene(player__animator=idling(*events)), tmp_path / f"game{len(events)}")
        take, wav = project.folder / "a.take", project.folder / "a.wav"
        save_take(recorded(project, (120, {}))[0], take)
        assert main(["replay", str(project.folder), str(take), "--wav", str(wav)]) == 0
        return abs(load_sound(wav).samples()).max()

    assert replayed() == 0
    assert replayed(SWISH) > 0.05


def test_a_crowd_sounds_the_nearest_few_and_costs_no_more_python(make_sim):
    def loudest_tick(count):
        sim, calls, found = make_sim(scene(*guards(count), player__animator=idling(SWISH))), [], []
        run(sim, 2)
        for _ in range(100):
            calls.clear()
            sys.setprofile(lambda *_: calls.append(None))
            try:
                cues = sim.step().cues
            finally:
                sys.setprofile(None)
            found.append((len(cues), len(calls), [cue.emitter for cue in cues]))
        return max(found)

    (_, few, _), (_, many, emitters) = loudest_tick(6), loudest_tick(24)
    assert emitters == ["the player", "guard 23", "guard 22", "guard 21"]
    assert many <= few + 20


def test_a_footstep_with_a_sound_adds_it_only_while_the_character_moves(make_sim):
    graph = playground().document.player.animator
    move = graph.states[0]
    move = replace(move, events=tuple(replace(each, sound="impact_metal") for each in move.events))
    sim = make_sim(scene(player__animator=replace(graph, states=(move, *graph.states[1:]))))
    assert cues_of(run(sim, 300)) == []
    outputs = [cue.output for cue in cues_of(run(sim, 200, move_y=1))]
    assert outputs.count("impact_metal") == outputs.count("step_stone") > 5


def test_a_player_whose_events_sound_can_have_its_gait_measured():
    project = scene(player__animator__states__move__events=(SWISH,))
    assert steady_gait(project, 2, seconds=2).slide().metres_per_plant < 0.05


def test_an_unknown_sound_or_bone_is_refused_with_the_nearest_name(make_sim):
    with pytest.raises(cinder.BadValueError, match=r'"idle".*sound.*no material "impact_wod".*"impact_wood"'):
        scene(player__animator=idling(replace(SWISH, sound="impact_wod")))
    with pytest.raises(cinder.CinderError, match=r'no bone "Hed".*"Head"'):
        make_sim(scene(player__animator=idling(replace(SWISH, bone="Hed"))))


def test_events_of_one_name_and_different_sounds_are_found_by_that_name(sim, animation):
    graph = idling(SWISH, Event("swish", 0.6))
    crowd = animation.add_crowd(sim.animator.rig, graph, np.array([0.45, 0.55]))
    animation.add(sim.animator.rig, graph, phase=0.45)
    fired = animation.update(0.5)
    assert crowd.fired("swish").tolist() == [0, 0, 1]
    assert [(each.name, each.sound) for each in fired] == [("swish", "impact_wood"), ("swish", None)]
