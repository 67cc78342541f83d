"""What a bus does to its sound, measured in the rendered samples."""

import numpy as np
import pytest

import cinder
from cinder.audio import BusSettings, Ducking, Mixer, MixerSettings
from tests.support.tones import RATE, STEEPEST, TONE_RMS, largest_jump, rms, settled_rms, write_tone


def amplitude_at(hertz, frames):
    return 2 * abs(np.mean(frames[:, 0] * np.exp(2j * np.pi * hertz * np.arange(len(frames)) / RATE)))


def test_solo_keeps_a_bus_and_those_under_it_and_mute_wins(audio, tmp_path):
    top, other = audio.add_bus("top"), audio.add_bus("other")
    middle = audio.add_bus("middle", top)
    buses = {200: top, 300: middle, 400: audio.add_bus("bottom", middle), 500: other, 600: audio.master}
    for hertz, bus in buses.items():
        audio.play(write_tone(tmp_path / f"{hertz}.wav", hertz), bus=bus, loop=True, volume_db=-20)

    def heard():
        audio.render(2400)
        frames = audio.render(4800)
        return [hertz for hertz in buses if amplitude_at(hertz, frames) > 1e-4]

    middle.solo = True
    assert heard() == [300, 400]
    other.solo, top.muted = True, True
    assert heard() == [500]
    other.solo = middle.solo = top.muted = False
    assert heard() == list(buses)


@pytest.mark.parametrize("cutoff", [110, 440, 1760])
def test_the_filters_are_second_order_butterworths(audio, tone, cutoff):
    bus = audio.add_bus("bus")
    audio.play(tone, bus=bus, loop=True)
    bus.low_pass_hz = cutoff
    assert settled_rms(audio, 0.2)[0] == pytest.approx(TONE_RMS / np.hypot(1, (440 / cutoff) ** 2), rel=0.02)
    bus.low_pass_hz, bus.high_pass_hz = None, cutoff
    assert settled_rms(audio, 0.2)[0] == pytest.approx(TONE_RMS / np.hypot(1, (cutoff / 440) ** 2), rel=0.02)


def test_the_reverb_rings_in_proportion_to_its_send_and_dies_away(audio, tone):
    def tail(send_db):
        bus = audio.add_bus("bus")
        bus.reverb_db = send_db
        audio.play(tone, bus=bus)
        frames = audio.render(4 * RATE)
        assert not frames[-RATE // 2 :].any()
        return rms(frames[RATE // 5 : RATE // 2]).mean(), rms(frames[RATE : RATE * 13 // 10]).mean()

    (early, late), (quieter, _) = tail(-6), tail(-26)
    assert early > 0.005
    assert quieter == pytest.approx(early / 10, rel=0.01)
    assert 20 * np.log10(late / early) == pytest.approx(-60 * 0.8 / 1.4, abs=5)
    assert tail(-80) == (0, 0)


def test_any_of_several_buses_ducks_one(audio, tone, tmp_path):
    buses = (BusSettings("music", duck=Ducking(("speech", "effects"), -12, release=0.02)),)
    mixer = Mixer(audio, MixerSettings(buses=(*buses, BusSettings("speech"), BusSettings("effects"))))
    audio.play(tone, bus=mixer["music"], loop=True)
    other = write_tone(tmp_path / "other.wav", 1000)

    def music_db(loud):
        voice = audio.play(other, bus=mixer[loud], loop=True, volume_db=-10)
        audio.render(RATE // 2)
        level = 20 * np.log10(amplitude_at(440, audio.render(4800)) / 0.5)
        audio.release(voice)
        return level

    assert [music_db(bus) for bus in ("speech", "master", "effects")] == pytest.approx([-12, 0, -12], abs=0.1)
    audio.remove_bus(mixer["speech"])
    assert mixer["music"].duck_sources == (mixer["effects"],)
    assert music_db("effects") == pytest.approx(-12, abs=0.1)


def test_a_bus_ducks_under_another_and_comes_back(audio, tone, tmp_path):
    music, speech = audio.add_bus("music"), audio.add_bus("speech")
    music.duck(speech, depth_db=-12, threshold_db=-30, attack=0.01, release=0.05)
    audio.play(tone, bus=music, loop=True)
    voice = audio.play(write_tone(tmp_path / "speech.wav", 1000), bus=speech, loop=True, volume_db=-40)

    def music_db():
        audio.render(RATE // 2)
        return 20 * np.log10(amplitude_at(440, audio.render(4800)) / 0.5)

    assert music_db() == pytest.approx(0, abs=0.1), "below the threshold"
    voice.volume_db = -10
    assert music_db() == pytest.approx(-12, abs=0.1)
    assert music.read_level().reduction_db == pytest.approx(12, abs=0.1)
    audio.remove_bus(speech)
    assert (music_db(), music.ducked_by) == (pytest.approx(0, abs=0.1), None)


def test_the_limiter_holds_the_master_under_full_scale_without_flattening_it(audio, tone):
    bus = audio.add_bus("bus")
    bus.volume_db = 20
    audio.play(tone, bus=bus, loop=True)
    frames = audio.render(RATE)
    assert 0.9 < np.abs(frames).max() < 1
    assert rms(frames[-4800:])[0] == pytest.approx(np.abs(frames).max() / 2**0.5, rel=0.01), "still a sine"
    master = audio.master.read_level()
    assert (bus.read_level().clipped, master.clipped) == (True, False)
    assert master.reduction_db == pytest.approx(20 * np.log10(5 / 0.98), abs=0.1)
    bus.volume_db = 0
    assert settled_rms(audio, 1)[0] == pytest.approx(TONE_RMS, rel=0.01)


def test_a_voice_limit_steals_the_oldest_of_the_lowest_priority(audio, tone):
    parent = audio.add_bus("parent")
    bus = audio.add_bus("bus", parent)
    parent.max_voices = 3
    vital, old, young = (audio.play(tone, bus=bus, loop=True, priority=p) for p in (5, 0, 0))
    outside = audio.play(tone, loop=True, priority=-9)
    audio.render(500)
    assert not audio.play(tone, bus=bus, priority=-1).playing
    new = audio.play(tone, bus=parent, loop=True)
    audio.render(500)
    assert (audio.update(), audio.voices()) == ([old], [vital, young, outside, new])
    parent.max_voices = 1
    audio.render(500)
    assert audio.voices() == [vital, outside]


def test_a_burst_of_plays_does_not_pile_up(audio, tone):
    audio.master.max_voices = 4
    for _ in range(300):
        audio.play(tone)
    assert audio.live_sounds() == 4


def test_no_change_to_a_bus_or_its_voices_clicks(audio, tone):
    other, bus = audio.add_bus("other"), audio.add_bus("bus")
    bus.max_voices = 1
    blocks = []
    changes = [("low_pass_hz", 50), ("low_pass_hz", 20_000), ("low_pass_hz", None), ("high_pass_hz", 9000)]
    changes += [("high_pass_hz", None), ("parent", other), ("muted", True), ("muted", False)]
    for target, name, value in [(other, "solo", True), (other, "solo", False), *((bus, *c) for c in changes)]:
        audio.play(tone, bus=bus, loop=True)  # retriggers it, and steals the last
        blocks.append(audio.render(1013))
        setattr(target, name, value)
        blocks.append(audio.render(2011))
    assert STEEPEST * 0.9 < largest_jump(blocks) <= 2 * STEEPEST


def test_a_mixer_follows_its_settings_without_cutting_sounds_off(audio, tone):
    mixer = Mixer(
        audio, MixerSettings(buses=(BusSettings("a"), BusSettings("b", "a"), BusSettings("c", "b")))
    )
    voice = audio.play(tone, bus=mixer["a"], loop=True)
    swapped = (BusSettings("a", "c", name="Renamed", duck=Ducking("d")), BusSettings("c", volume_db=-20))
    mixer.apply(MixerSettings(buses=(*swapped, BusSettings("d"))))
    assert settled_rms(audio)[0] == pytest.approx(TONE_RMS / 10, rel=0.01)
    assert (voice.playing, voice.bus.name, sorted(mixer)) == (True, "Renamed", ["a", "c", "d", "master"])
    mixer.close()
    assert audio.live_objects() == 0


def test_rings_of_buses_are_refused(audio):
    upper = audio.add_bus("upper")
    lower = audio.add_bus("lower", upper)
    with pytest.raises(cinder.BadValueError, match="cannot feed itself"):
        upper.parent = lower
    assert upper.parent == audio.master
    with pytest.raises(cinder.BadValueError, match="ring of buses"):
        MixerSettings(buses=(BusSettings("a", "b"), BusSettings("b", "a")))
    with pytest.raises(cinder.BadValueError, match='Did you mean "music"'):
        MixerSettings(buses=(BusSettings("music"), BusSettings("b", duck=Ducking("musik"))))
