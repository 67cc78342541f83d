"""A sound that is played at another rate or pitch gains nothing that was not in it."""

import numpy as np
import pytest

import cinder
from cinder.audio import AudioEngine, load_sound
from tests.audio.files import float_wav, heard
from tests.support.tones import AMPLITUDE, RATE, STEEPEST, largest_jump, write_tone

STRAY = 10 ** (-60 / 20)


def sine(hertz, frames, rate):
    return AMPLITUDE * np.sin(2 * np.pi * hertz * np.arange(frames) / rate)


@pytest.mark.parametrize("stream", [False, True])
@pytest.mark.parametrize(
    ("hertz", "own_rate", "pitch", "rate"),
    [
        (10_000, 44_100, 1, RATE),
        (18_000, 44_100, 1, RATE),
        (9000, 22_050, 1, RATE),
        (3000, 8000, 1 / 16, RATE),
        (10_000, 44_100, 1.06, RATE),
        (10_000, RATE, 1.0004, RATE),
        (15_000, RATE, 1, 44_100),
        (15_000, 96_000, 1, RATE),
        (100, 192_000, 8, 8000),
        # These are too high for the mix, and must not fold back into it.
        (40_000, 96_000, 1, RATE),
        (24_500, 96_000, 1, RATE),
        (23_000, RATE, 1, 44_100),
        (15_000, 44_100, 2, RATE),
        (2000, 44_100, 16, RATE),
    ],
)
def test_a_tone_comes_out_as_the_exact_sine_or_not_at_all(tmp_path, hertz, own_rate, pitch, rate, stream):
    path = write_tone(tmp_path / "a.wav", hertz, seconds=1.1, rate=own_rate)
    mix = heard(path, 0.3, rate, pitch=pitch, loop=True, stream=stream)[0][:, 0]
    played = hertz * float(np.float32(pitch))
    wanted = sine(played, len(mix), rate) * (played < rate / 2)
    settled = len(mix) // 5
    assert np.abs(mix - wanted)[settled:].max() < STRAY * AMPLITUDE


@pytest.mark.parametrize(("hertz", "speed"), [(10_000, 30), (10_000, -30), (17_000, 140)])
def test_a_doppler_shift_is_as_clean(tmp_path, hertz, speed):
    path = write_tone(tmp_path / "a.wav", hertz, rate=44_100)
    mix = heard(path, 0.4, position=(0, 0, -1), velocity=(0, 0, speed), loop=True)[0][4800:, 0]
    window = np.kaiser(len(mix), 12)
    levels = np.abs(np.fft.rfft(mix * window)) * 2 / window.sum() / (AMPLITUDE / 2)  # half goes to each ear
    shifted = hertz * 343.3 / (343.3 - speed)
    near = np.abs(np.fft.rfftfreq(len(mix), 1 / RATE) - shifted) < 30
    assert levels[~near].max() < STRAY
    assert (levels.max() > 0.9) == (shifted < RATE / 2)


def test_no_bundled_sound_has_anything_above_its_own_highest_frequency():
    project = cinder.load_project()
    files = sorted(project.path_of(project.document.sound_paths()[0]).parent.glob("*.wav"))
    assert len(files) >= 30
    for file in files:
        sound = load_sound(file)
        mix = heard(sound, 1.0, volume_db=-6)[0][:, 0]
        if len(sound.samples()) > sound.rate:  # a loop, which both begins and is left in mid-note
            mix *= np.hanning(len(mix))
        power = np.abs(np.fft.rfft(mix)) ** 2
        assert power[sound.rate // 2 + 1 :].sum() < STRAY**2 * power.sum(), file.name


def test_a_sound_at_the_mixs_own_rate_is_untouched(tone):
    assert np.array_equal(heard(tone, 0.1)[0][:, :1], load_sound(tone).samples())


def test_a_one_shot_is_played_to_its_last_sample(tmp_path):
    samples = np.zeros(1000)
    samples[-1] = 0.5
    (tmp_path / "a.wav").write_bytes(float_wav(samples, 24_000))
    mix = heard(tmp_path / "a.wav", 0.1)[0][:, 0]
    assert (mix.argmax(), mix.sum()) == (1998, pytest.approx(2 * 0.5, rel=0.002))


def test_a_pitch_that_leaps_about_does_not_click(audio, tone):
    voice, blocks = audio.play(tone, loop=True), []
    for pitch in (1, 2, 1, 0.99, 1.01, 1 / 16, 2, 0.5, 1):
        voice.pitch = pitch
        blocks.append(audio.render(1013))
    assert largest_jump(blocks) == pytest.approx(2 * STEEPEST, rel=0.01)


def test_a_sample_that_is_no_number_does_not_silence_a_stream(tmp_path):
    samples = sine(440, 16_000, 8000)
    samples[[100, 200, 300]] = np.nan, np.inf, 3e38
    (tmp_path / "a.wav").write_bytes(float_wav(samples, 8000))
    with AudioEngine(headless=True) as engine:
        engine.master.low_pass_hz = 10_000
        engine.play(tmp_path / "a.wav", stream=True)
        mix = engine.render(RATE)
    assert np.abs(mix[-4800:]).max() == pytest.approx(AMPLITUDE, rel=0.01)
