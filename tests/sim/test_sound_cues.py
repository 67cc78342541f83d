"""Footsteps and impacts, from the tick to the rendered mix."""

import itertools
import math

import numpy as np
import pytest
from msgspec.structs import replace

import cinder
from cinder.audio import (
    AudioListener,
    AudioSource,
    Drop,
    ImpactEmitter,
    NamedRoutes,
    PartMaterial,
    Route,
    Tier,
)
from cinder.physics import BodySettings, Box, Compound, Part, Sphere, TriangleMesh
from cinder.project import Entity, Mover, load_example, save_project, set_value
from cinder.sim import Camera, Despawn, Edit, Soundscape
from tests.support.scenes import FLOOR, KINEMATIC, crate, cues_of, run, scene
from tests.support.tones import RATE, rms, strongest_hertz, write_tone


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


@pytest.mark.parametrize(("mass", "limp"), [(0.3, False), (10, False), (300, False), (10, True)])
def test_a_crate_thrown_at_the_player_is_routed_heard_and_logged(make_sim, audio, mass, limp):
    sim = make_sim(scene(crate("box", (9, 9, 0), body=BodySettings(mass=mass, gravity_scale=0))))
    run(sim, 10, limp=limp)
    sim.body("box").teleport((-0.9, 0.7, 0))
    sim.body("box").velocity = (5, 0, 0)
    cues = cues_of(run(sim, 12, limp=limp))
    assert len(cues) == 1 or limp, "which has many limbs to strike"
    assert {(cue.emitter, cue.source, cue.target, cue.output) for cue in cues} == {
        ("box", "wood_prop", "boot", "impact_wood")
    }
    assert cues[0] in sim.impact_log.snapshot().recent
    soundscape = Soundscape(audio, sim.project)
    soundscape.play(cues)
    assert rms(audio.render(4800)).min() > 1e-3
    soundscape.close()


def test_a_player_with_no_material_is_struck_in_silence_and_the_log_says_why(make_sim):
    sim = make_sim(scene(crate("box", (-1, 1, 0)), player__material=None))
    sim.body("box").velocity = (5, 0, 0)
    assert cues_of(run(sim, 10)) == []
    (cue,) = sim.impact_log.snapshot().recent
    assert (cue.emitter, cue.why_dropped) == ("box", "the target has no material")


def test_pushing_a_crate_is_no_impact(make_sim):
    sim = make_sim(scene(replace(crate("box", (0, 0.45, -2)), shape=Box((0.6, 0.45, 0.6)))))
    assert {cue.footstep for cue in cues_of(run(sim, 150, move_y=0.6))} == {True}
    assert sim.body("box").position[2] < -4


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


def test_the_lower_stable_id_reports_by_its_own_map(make_sim):
    special = NamedRoutes("special", (Route(target_family="metal", output="impact_rubber"),))
    below = crate("b", (3, 0.25, 0), emitter=ImpactEmitter(stable_id=1, route_map="special"))
    above = crate("a", (3, 1.2, 0), material="metal_prop", emitter=ImpactEmitter(stable_id=2))
    (cue,) = cues_of(run(make_sim(scene(below, above, audio__route_maps=(special,))), 120))
    assert (cue.emitter, cue.source, cue.target, cue.estimated) == ("b", "wood_prop", "metal_prop", True)
    assert (cue.tier, cue.output) == (Tier.TARGET_FAMILY, "impact_rubber")
    with pytest.raises(cinder.BadValueError, match='no route map "special"'):
        scene(below, seed=2)


HALVES = {
    "compound": (Compound(tuple(Part(Box((10, 0.5, 10)), (x, 0, 0)) for x in (-10, 10))), 1),
    "mesh": (
        TriangleMesh(
            tuple((x, 0.5, z) for x in (-20, 0, 20) for z in (-10, 10)),
            ((0, 1, 2), (2, 1, 3), (2, 3, 4), (4, 3, 5)),
        ),
        2,
    ),
}


@pytest.mark.parametrize("kind", HALVES)
def test_the_parts_of_one_body_sound_of_their_own_materials(make_sim, kind):
    shape, half = HALVES[kind]
    floor = replace(FLOOR, shape=shape, part_materials=(PartMaterial("metal_ground", half, half),))
    props = crate("left", (-3, 1, 3)), crate("right", (3, 1, 3))
    cues = cues_of(run(make_sim(scene(*props, floor=floor, player__position=(-4, 0, 0))), 150, move_x=1))
    assert {
        (cue.footstep, cue.position[0] > 0, cue.target) for cue in cues if abs(cue.position[0]) > 0.4
    } == {
        (footstep, right, "metal_ground" if right else "stone_ground")
        for footstep in (False, True)
        for right in (False, True)
    }


def test_a_box_is_silent_on_waking_and_a_ball_sounds_once_a_bounce(make_sim):
    bouncy = BodySettings(mass=1, restitution=0.7)
    ball = Entity(id="ball", position=(6, 2, 0), shape=Sphere(0.2), body=bouncy, material="rubber_prop")
    sim, cues, speeds = make_sim(scene(crate("box", (3, 1, 0)), ball)), [], [0]
    for _ in range(500):
        cues += sim.step().cues
        speeds.append(sim.body("ball").velocity[1])
    landings = sum(before < -0.7 and after > before + 0.5 for before, after in itertools.pairwise(speeds))
    assert landings >= 4
    assert [sum(cue.emitter == id for cue in cues) for id in ("box", "ball")] == [1, landings]
    sim.body("box").apply_impulse((1, 0, 0))
    assert cues_of(run(sim, 60)) == []
    sim.body("box").apply_impulse((0, 40, 0))
    assert [len(cues_of(run(sim, ticks))) for ticks in (20, 100)] == [0, 1], "none on parting, one on landing"


def test_the_log_tells_why_a_contact_was_silent(make_sim):
    props = crate("hard", (3, 1, 0)), crate("soft", (6, 0.25, 0))
    sim = make_sim(scene(*props, floor=replace(FLOOR, material=None)))
    assert cues_of(run(sim, 60)) == []
    assert [(cue.emitter, cue.drop) for cue in sim.impact_log.snapshot().recent] == [
        ("soft", Drop.TOO_SOFT),
        ("hard", Drop.NO_MATERIAL),
    ]


def test_the_impacts_example_takes_three_routes_that_sound_different(make_sim, audio):
    project = load_example("impacts")
    cues = cues_of(run(make_sim(project), 180))
    assert [(cue.source, cue.target, cue.tier, cue.output) for cue in cues] == [
        (f"{family}_prop", "stone_ground", Tier.EXACT, f"impact_{family}")
        for family in ("wood", "metal", "stone")
    ]
    soundscape, spectra = Soundscape(audio, project), []
    for cue in cues:
        soundscape.play([cue])
        spectrum = np.abs(np.fft.rfft(audio.render(2 * RATE)[:, 0]))
        spectra.append(spectrum / np.linalg.norm(spectrum))
    soundscape.close()
    assert max(a @ b for a, b in itertools.combinations(spectra, 2)) < 0.7


def hear(sim, soundscape, ticks):
    blocks = []
    for _ in range(ticks):
        soundscape.play(sim.step().cues)
        soundscape.update(Camera(position=(0, 1, 0)), sim)
        blocks.append(soundscape.engine.render(800))
    return np.concatenate(blocks)


def test_200_props_keep_to_the_voice_limit_without_clipping_and_go_quiet(make_sim, audio):
    places = itertools.product(range(10), range(2), range(10))
    props = [
        crate(f"{n}", (1 + 0.6 * x, 2 + y + n % 17 / 9, 0.6 * z - 3), material="metal_prop")
        for n, (x, y, z) in enumerate(places)
    ]
    sim = make_sim(scene(*props, audio__mixer__buses__effects__volume_db=6))
    soundscape = Soundscape(audio, sim.project, sim.impact_log)
    peaks, voices = zip(
        *((np.abs(hear(sim, soundscape, 1)).max(), len(audio.voices())) for _ in range(600)), strict=True
    )
    assert max(voices) == soundscape.mixer["effects"].max_voices == 24
    assert 0.9 < max(peaks) < 1
    assert (max(peaks[-30:]) < 1e-5, audio.live_sounds()) == (True, 0)
    assert sum(sim.impact_log.snapshot().tiers.values()) >= 200, "every contact is counted"
    soundscape.close()


def test_a_source_moves_with_its_entity_and_follows_edits(make_sim, audio, tmp_path):
    source = AudioSource(path=str(write_tone(tmp_path / "hum.wav")))
    mover = Mover(travel=(0, 0, -200), period=20, eased=False)
    siren = Entity(
        id="siren", position=(3, 1, -20), shape=Sphere(0.1), body=KINEMATIC, mover=mover, audio_source=source
    )
    sim = make_sim(scene(siren))
    soundscape = Soundscape(audio, sim.project)
    leaving = hear(sim, soundscape, 60)
    assert strongest_hertz(leaving) == pytest.approx(440 * 343.3 / 363.3, abs=2)
    assert rms(leaving[-2400:])[0] / rms(leaving[800:3200])[0] == pytest.approx(21 / 39.5, rel=0.1)
    (voice,) = audio.voices()
    sim.submit(Edit(set_value(sim.project.document, "entities.siren.audio_source.volume_db", -6)))
    hear(sim, soundscape, 1)
    assert (audio.voices(), voice.volume_db) == ([voice], -6)
    sim.submit(Despawn("siren"))
    assert not hear(sim, soundscape, 10)[-800:].any()
    soundscape.close()


def test_an_entity_with_a_listener_hears_in_place_of_the_camera(make_sim, audio, tmp_path):
    hum = Entity(
        id="hum", position=(3, 1, 0), audio_source=AudioSource(path=str(write_tone(tmp_path / "a.wav")))
    )
    ears = Entity(id="ears", position=(0, 1, 0), angles=(0, 180, 0), audio_listener=AudioListener())
    heard = []
    for entities in ([hum], [hum, ears]):
        sim = make_sim(scene(*entities))
        soundscape = Soundscape(audio, sim.project)
        heard.append(rms(hear(sim, soundscape, 12)[-4800:]))
        soundscape.close()
    assert heard[0][1] > 2 * heard[0][0]
    assert heard[1] == pytest.approx(heard[0][::-1], rel=0.01)


def test_the_music_streams_from_a_saved_copy_and_comes_back_after_being_stolen(make_sim, audio, tmp_path):
    sim = make_sim(save_project(cinder.load_project(), tmp_path / "game"))
    assert all(not path.startswith("..") for path in sim.project.document.sound_paths())
    soundscape = Soundscape(audio, sim.project)
    assert rms(hear(sim, soundscape, 60)).min() > 1e-3
    (music,) = audio.voices()
    assert (music.name, music.streamed, music.bus.name) == ("music.wav", True, "music")
    music.bus.max_voices = 1
    thief = audio.play(write_tone(tmp_path / "thief.wav"), bus=music.bus, priority=100)
    hear(sim, soundscape, 3)
    assert audio.voices() == [thief]
    hear(sim, soundscape, 8)
    assert [voice.name for voice in audio.voices()] == ["music.wav"]
    soundscape.close()
