"""Footsteps and impacts, from the tick to the rendered mix."""

import itertools
import math

import numpy as np
import pytest
from msgspec.structs import replace

from cinder.audio import Tier
from cinder.project import set_value
from cinder.sim import Camera, Soundscape
from tests.support.scenes import FLOOR, crate, cues_of, run, scene


def test_a_footstep_falls_on_each_half_stride_and_sounds_of_the_ground(make_sim):
    sim = make_sim(scene(floor=replace(FLOOR, material="metal_ground")))
    run(sim, 30, move_y=1)
    steps = cues_of(run(sim, 300, move_y=1))
    # Run is 0.7 s long at 4 m/s, so a stride of two steps is 2.8 m.
    gaps = [math.dist(a.position, b.position) for a, b in itertools.pairwise(steps)]
    assert len(steps) in (14, 15)
    assert gaps == pytest.approx([1.4] * len(gaps), abs=4 / 60 + 1e-3)
    assert {(cue.bus, cue.tier, "step_metal" in cue.sound) for cue in steps} == {
        ("footsteps", Tier.EXACT, True)
    }
    assert all(a.sound != b.sound for a, b in itertools.pairwise(steps))
    assert len({cue.sound for cue in steps}) == 4


def test_standing_still_and_resting_props_are_silent(sim):
    assert cues_of(run(sim, 400)) == []


def test_a_dropped_crate_sounds_once_and_louder_from_higher(make_sim):
    sim = make_sim(scene(crate("low", (3, 0.45, 0)), crate("high", (6, 1.05, 0))))
    low, high = cues_of(run(sim, 120))
    assert (low.source, low.target, low.bus) == ("wood_prop", "stone_ground", "effects")
    assert high.position == pytest.approx((6, 0, 0), abs=0.03)
    assert high.volume_db - low.volume_db == pytest.approx(6, abs=1), "four times the drop is twice the speed"


def test_two_props_that_meet_make_one_sound_from_the_lower_id(make_sim):
    sim = make_sim(scene(crate("b", (3, 0.25, 0)), crate("a", (3, 1.2, 0), material="metal_prop")))
    assert [(cue.source, cue.target) for cue in cues_of(run(sim, 120))] == [("metal_prop", "wood_prop")]


def loudness_of_a_run(sim, audio, project):
    soundscape = Soundscape(audio, project)
    blocks = []
    for _ in range(60):
        soundscape.play(sim.step({"move_y": 1}).cues)
        soundscape.update(Camera(position=sim.player.position))
        blocks.append(audio.render(800))
    soundscape.close()
    assert audio.live_objects() == 0
    return np.sqrt(np.mean(np.square(blocks))), soundscape.problems


def test_footsteps_play_through_their_bus(make_sim, audio):
    loud = scene()
    quiet = replace(loud, document=set_value(loud.document, "audio.mixer.buses.footsteps.volume_db", -20))
    full, turned_down = (loudness_of_a_run(make_sim(project), audio, project)[0] for project in (loud, quiet))
    assert full > 1e-3
    assert turned_down / full == pytest.approx(0.1, rel=0.02)


def test_a_missing_sound_is_reported_once_and_the_game_goes_on(make_sim, audio):
    project = scene(audio__materials__step_stone__variants__0__path="gone.wav")
    loudness, problems = loudness_of_a_run(make_sim(project), audio, project)
    assert loudness > 1e-3
    assert len(problems) == 1
    assert "gone.wav: there is no such file" in problems[0]
