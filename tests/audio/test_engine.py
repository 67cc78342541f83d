"""The real miniaudio engine, measured by what it renders."""

import json
import math
import wave

import numpy as np
import pytest

import cinder
from cinder.audio import Attenuation, AudioEngine, load_sound
from tests.support.commands import cinder_command
from tests.support.tones import (
    AMPLITUDE,
    RATE,
    STEEPEST,
    TONE_RMS,
    largest_jump,
    rms,
    settled_rms,
    strongest_hertz,
    write_tone,
)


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


@pytest.mark.parametrize(
    ("curve", "gain"), [("none", 1), ("inverse", 2 / (2 + 0.5 * 6)), ("linear", 0.625), ("exponential", 0.5)]
)
def test_each_curve_of_attenuation(audio, tone, curve, gain):
    attenuation = Attenuation(curve=curve, min_distance=2, max_distance=10, rolloff=0.5)
    voice = audio.play(tone, position=(0, 0, -2), loop=True, attenuation=attenuation)
    near = settled_rms(audio)
    voice.position = (0, 0, -8)
    assert settled_rms(audio, 0.1) == pytest.approx(near * gain, rel=0.01)


def test_pitch_and_doppler(audio, tone):
    voice = audio.play(tone, position=(0, 0, -5), loop=True, pitch=1.5)
    assert strongest_hertz(audio.render(RATE)) == pytest.approx(660, abs=2)
    voice.pitch, voice.velocity = 1, (0, 0, 34.33)
    assert strongest_hertz(audio.render(RATE)) == pytest.approx(440 / 0.9, abs=2)
    voice.velocity = (0, 0, 0)
    audio.set_listener((0, 0, 0), velocity=(0, 0, 34.33))
    assert strongest_hertz(audio.render(RATE)) == pytest.approx(440 * 0.9, abs=2)
    voice.velocity = (0, 0, 343.3)
    assert rms(audio.render(4800)).min() > 0.01, "the speed of sound must not break it"


def test_fades_are_linear_and_volume_changes_do_not_click(audio, tone):
    voice = audio.play(tone, loop=True, fade_in=1)
    rising = audio.render(RATE)
    assert rms(rising[21_600:26_400])[0] == pytest.approx(TONE_RMS / 2, rel=0.02)
    before = audio.render(1013)
    voice.volume_db = -20
    assert largest_jump([before, audio.render(1000)]) < 1.2 * STEEPEST
    voice.stop(fade=1)
    assert rms(audio.render(RATE)[33_600:38_400])[0] == pytest.approx(TONE_RMS / 40, rel=0.03)
    assert audio.update() == [voice]


def test_a_thousand_voices_stopped_with_a_fade_are_all_released(audio, tone):
    voices = [audio.play(tone, loop=True) for _ in range(1000)]
    audio.render(256)
    assert audio.live_sounds() == 1000
    for voice in voices:
        voice.stop(fade=0.02)
    audio.render(1024)
    assert (len(audio.update()), audio.live_sounds()) == (1000, 0)


def test_spinning_the_listener_does_not_click(audio, tone):
    audio.play(tone, position=(1, 0, 0), loop=True)
    blocks = []
    for frame in range(120):
        audio.set_listener((0, 0, 0), forward=(math.sin(frame * 0.9), 0, math.cos(frame * 0.9)))
        blocks.append(audio.render(800))
    assert 0.5 * STEEPEST < largest_jump(blocks) < 1.2 * STEEPEST


def rendered(path, frames, **options):
    with AudioEngine(headless=True) as engine:
        engine.play(path, **options)
        mix = engine.render(frames)
        engine.update()
        return mix, engine.live_sounds()


# A stream has two pages, of a second each.
@pytest.mark.parametrize(("loop", "seconds"), [(False, 2.7), (True, 2.7), (True, 1.01), (True, 0.3)])
def test_streamed_equals_decoded(tmp_path, loop, seconds):
    path = write_tone(tmp_path / "lông.wav", 333.3, seconds=seconds, rate=44_100)
    (streamed, live), (decoded, _) = (rendered(path, 6 * RATE, loop=loop, stream=s) for s in (True, False))
    assert np.array_equal(streamed, decoded)
    assert (live, rms(streamed[-4800:])[0] > 0.3) == (loop, loop)
    assert strongest_hertz(streamed[:RATE]) == pytest.approx(333.3, abs=1)


def test_every_format_in_the_corpus_is_inspected_and_streamed_rightly(corpus):
    for wanted in json.loads((corpus / "expected" / "audio.json").read_text())["files"]:
        path = corpus / wanted["file"]
        facts = json.loads(cinder_command("inspect", path, "--json").stdout)
        assert [facts[key] for key in ("frames", "channels", "rate", "rms")] == pytest.approx(
            [wanted[key] for key in ("frames", "channels", "rate", "rms")], rel=1e-3
        ), path.name
        frames = 2 * wanted["frames"] * RATE // wanted["rate"]
        streamed, decoded = (rendered(path, frames, stream=s, loop=True)[0] for s in (True, False))
        assert np.abs(streamed - decoded).max() < 1e-6, path.name


@pytest.mark.parametrize("stream", [False, True])
def test_a_missing_or_broken_file_is_named_and_the_engine_goes_on(audio, tone, tmp_path, stream):
    for name, data in (
        ("junk.ogg", b"OggS" + bytes(200)),
        ("cut.wav", tone.read_bytes()[:20]),
        ("nil", b""),
        ("bare.wav", tone.read_bytes()[:44]),
    ):
        (tmp_path / name).write_bytes(data)
        with pytest.raises(cinder.BadFileError, match=f"{name}: .*export it again"):
            audio.play(tmp_path / name, stream=stream)
    with pytest.raises(cinder.BadFileError, match=r"gone\.wav: there is no such file"):
        audio.play(tmp_path / "gone.wav", stream=stream)
    audio.play(tone, loop=True, stream=stream)
    assert settled_rms(audio)[0] == pytest.approx(TONE_RMS, rel=0.01)


def test_a_render_is_saved_as_wav(audio, tone, tmp_path):
    audio.play(tone)
    audio.render_wav(tmp_path / "mix.wav", 4800)
    with wave.open(str(tmp_path / "mix.wav")) as file:
        assert file.getparams()[:4] == (2, 2, RATE, 4800)
    assert np.abs(load_sound(tmp_path / "mix.wav").samples() - rendered(tone, 4800)[0]).max() < 1 / 32768


def test_the_spectrum_shows_a_tone(audio, tone):
    audio.play(tone, loop=True)
    audio.render(9000)
    frequencies, amplitudes = audio.spectrum()
    assert frequencies[amplitudes.argmax()] == pytest.approx(440, abs=12)
    assert amplitudes.max() == pytest.approx(AMPLITUDE, rel=0.16)


@pytest.mark.parametrize("position", [None, (0, 0, -1)])
def test_a_voice_that_is_turned_up_past_full_scale_is_not_clipped_before_its_bus(audio, tone, position):
    quiet = audio.add_bus("quiet")
    quiet.volume_db = -24
    plain = audio.play(tone, position=position, loop=True)
    expected = settled_rms(audio)
    plain.stop()
    audio.play(tone, bus=quiet, position=position, volume_db=24, loop=True)
    assert settled_rms(audio) == pytest.approx(expected, rel=0.01)
