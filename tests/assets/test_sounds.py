"""The committed footsteps, impacts and sounds of moves."""

import subprocess
import sys
import wave
from itertools import combinations

import numpy as np
import pytest

RATE = 44_100
STEPS = ["step_stone", "step_wood", "step_metal"]
NAMES = [*STEPS, "impact_wood", "impact_metal", "impact_stone", "impact_rubber"]
MOVES = [f"move_{n}" for n in ("whoosh", "flip", "kick", "scrape", "grab", "swing", "hit", "glide", "pound")]


def read(path):
    with wave.open(str(path)) as file:
        assert (file.getnchannels(), file.getsampwidth(), file.getframerate()) == (1, 2, RATE)
        return np.frombuffer(file.readframes(file.getnframes()), "<i2") / 32768.0


@pytest.fixture(scope="module")
def sounds(assets):
    return {name: [read(assets / "sounds" / f"{name}_{n}.wav") for n in (1, 2, 3, 4)] for name in NAMES}


def brightness(signal):
    power = np.abs(np.fft.rfft(signal)) ** 2
    return np.average(np.fft.rfftfreq(len(signal), 1 / RATE), weights=power)


def ring_time(signal):
    energy = np.cumsum(signal**2)
    return np.searchsorted(energy, 0.999 * energy[-1]) / RATE


@pytest.mark.parametrize("name", NAMES)
def test_peaks_at_minus_3_db_without_clicks_or_offset(sounds, name):
    for signal in sounds[name]:
        assert 20 * np.log10(np.abs(signal).max()) == pytest.approx(-3.0, abs=0.1)
        assert np.abs(signal[:2]).max() < 0.005
        assert np.abs(signal[-100:]).max() < 1e-4
        assert abs(signal.mean()) < 5e-4


@pytest.mark.parametrize("name", NAMES)
def test_variants_are_not_copies(sounds, name):
    for a, b in combinations(sounds[name], 2):
        assert np.corrcoef(a, b)[0, 1] < 0.9


@pytest.mark.parametrize("name", STEPS)
def test_toe_follows_heel(sounds, name):
    for signal in sounds[name]:
        treble = np.diff(signal) ** 2
        loudness = np.convolve(treble, np.ones(RATE // 100), "same")
        lull, toe = loudness[round(0.048 * RATE)], loudness[round(0.055 * RATE) : round(0.09 * RATE)].max()
        assert toe > 1.3 * lull


@pytest.mark.parametrize(
    ("measure", "less", "more"),
    [
        (brightness, "step_wood", "step_stone"),
        (ring_time, "step_stone", "step_metal"),
        (ring_time, "step_wood", "step_metal"),
        (brightness, "impact_rubber", "impact_wood"),
        (brightness, "impact_wood", "impact_stone"),
        (ring_time, "impact_stone", "impact_wood"),
        (ring_time, "impact_wood", "impact_metal"),
    ],
)
def test_materials_differ_in_every_variant(sounds, measure, less, more):
    assert 1.3 * max(map(measure, sounds[less])) < min(map(measure, sounds[more]))


def loudness(signal):
    """The level of the loudest tenth of a second, in decibels."""
    energy = np.cumsum(signal**2)
    return 10 * np.log10((energy[RATE // 10 :] - energy[: -RATE // 10]).max() / (RATE // 10))


@pytest.mark.parametrize("name", MOVES)
def test_sounds_of_moves_are_short_clean_and_as_loud_as_the_rest(assets, sounds, name):
    others = [loudness(signal) for variants in sounds.values() for signal in variants]
    first, second = (read(assets / "sounds" / f"{name}_{n}.wav") for n in (1, 2))
    assert np.corrcoef(first, second)[0, 1] < 0.9
    for signal in (first, second):
        assert len(signal) < RATE
        assert 20 * np.log10(np.abs(signal).max()) < -2.9
        assert min(others) - 3.0 < loudness(signal) < max(others)
        assert np.abs(signal[:2]).max() < 0.005
        assert np.abs(signal[-100:]).max() < 1e-4
        assert abs(signal.mean()) < 5e-4


def test_committed_files_are_what_the_generator_writes(assets, tmp_path):
    subprocess.run(
        [sys.executable, "-m", "assets.generators.sounds", tmp_path], cwd=assets.parent, check=True
    )
    fresh = sorted(tmp_path.iterdir())
    assert len(fresh) == 4 * len(NAMES) + 2 * len(MOVES)
    assert sum(path.stat().st_size for path in fresh if not path.match("move_*")) < 1_200_000
    assert sum(path.stat().st_size for path in fresh if path.match("move_*")) < 750_000
    for path in fresh:
        np.testing.assert_allclose(read(path), read(assets / "sounds" / path.name), atol=2 / 32768)
