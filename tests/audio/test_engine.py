"""The real miniaudio engine, measured by what it renders."""

import wave

import numpy as np
import pytest

import cinder
from cinder.audio import AudioEngine, BusSettings, Mixer, MixerSettings

RATE = 48_000
AMPLITUDE = 0.5
TONE_RMS = AMPLITUDE / 2**0.5


@pytest.fixture(scope="module")
def tone(tmp_path_factory):
    """A tenth of a second of 440 Hz, which loops without a seam."""
    path = tmp_path_factory.mktemp("sounds") / "tône.wav"
    samples = AMPLITUDE * np.sin(2 * np.pi * 440 * np.arange(RATE // 10) / RATE)
    with wave.open(str(path), "wb") as file:
        file.setparams((1, 2, RATE, 0, "NONE", ""))
        file.writeframes((samples * 32768).round().astype("<i2").tobytes())
    return path


def settled_rms(audio):
    audio.render(2400)
    return np.sqrt(np.mean(np.square(audio.render(4800)), axis=0))


def test_faders_multiply_down_the_tree_of_buses(audio, tone):
    effects = audio.add_bus("effects")
    steps = audio.add_bus("steps", effects)
    audio.play(tone, bus=steps, loop=True, volume_db=-2)
    effects.volume_db, steps.volume_db, audio.master.volume_db = -6, -3, -9
    assert settled_rms(audio) == pytest.approx([TONE_RMS / 10] * 2, rel=0.01)
    effects.muted = True
    assert settled_rms(audio).max() == 0


def test_a_meter_reads_its_own_bus_after_its_fader(audio, tone):
    loud, quiet = audio.add_bus("loud"), audio.add_bus("quiet")
    loud.volume_db = -20
    audio.play(tone, bus=loud, loop=True)
    audio.render(RATE)
    level = loud.read_level()
    assert (level.peak, level.rms) == pytest.approx((AMPLITUDE / 10, TONE_RMS / 10), rel=0.02)
    assert loud.read_level().peak == quiet.read_level().peak == 0


def test_a_sound_is_panned_and_fades_with_distance(audio, tone):
    def heard_at(position):
        voice = audio.play(tone, position=position, loop=True)
        rms = settled_rms(audio)
        audio.release(voice)
        return rms

    left, right = heard_at((3, 0, 0))
    assert right > 2 * left
    assert heard_at((0, 0, -8)) == pytest.approx(heard_at((0, 0, -2)) / 4, rel=0.02)
    audio.set_listener((0, 0, 0), forward=(0, 0, 1))
    assert heard_at((3, 0, 0)) == pytest.approx((right, left), rel=0.02)


def test_one_shots_release_themselves_when_they_end_or_are_stopped(audio, tone):
    short, looping = audio.play(tone), audio.play(tone, loop=True)
    audio.render(2400)
    assert (audio.update(), audio.live_sounds()) == ([], 2)
    audio.render(4800)
    assert (audio.update(), short.playing, looping.playing) == ([short], False, True)
    short.stop()
    looping.stop(fade=0.02)
    audio.render(2400)
    audio.update()
    assert audio.live_sounds() == 0


def test_muting_and_stopping_do_not_click(audio, tone):
    bus = audio.add_bus("bus")
    voice = audio.play(tone, bus=bus, loop=True)
    blocks = [audio.render(1000)]
    for change in (lambda: setattr(bus, "muted", True), lambda: setattr(bus, "muted", False), voice.stop):
        change()
        blocks.append(audio.render(1013))
    steepest = AMPLITUDE * 2 * np.pi * 440 / RATE
    assert np.abs(np.diff(np.concatenate(blocks)[:, 0])).max() < 1.2 * steepest


def test_a_mixer_follows_its_settings_without_cutting_sounds_off(audio, tone):
    mixer = Mixer(audio, MixerSettings(buses=(BusSettings("a"), BusSettings("b", "a"))))
    voice = audio.play(tone, bus=mixer["b"], loop=True)
    mixer.apply(MixerSettings(buses=(BusSettings("a", volume_db=-20), BusSettings("b", "a"))))
    assert settled_rms(audio)[0] == pytest.approx(TONE_RMS / 10, rel=0.01)
    assert voice.playing
    mixer.close()
    assert audio.live_objects() == 0


def test_misuse_raises(audio, tone, tmp_path):
    parent = audio.add_bus("parent")
    gone = audio.add_bus("child", parent)
    with pytest.raises(cinder.BadValueError, match="remove them first"):
        audio.remove_bus(parent)
    audio.remove_bus(gone)
    audio.add_bus("takes its slot")
    with pytest.raises(cinder.HandleError, match="no longer exists"):
        audio.play(tone, bus=gone)
    with pytest.raises(cinder.BadValueError, match="position"):
        audio.play(tone, position=(0, float("nan"), 0))
    with pytest.raises(cinder.BadFileError, match="no such file"):
        audio.play(tmp_path / "none.wav")
    with AudioEngine(headless=True) as other, pytest.raises(cinder.HandleError, match="another AudioEngine"):
        other.play(tone, bus=parent)
    with pytest.raises(cinder.HandleError, match="closed"):
        other.render(1)
