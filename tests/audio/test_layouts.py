"""Every speaker of a sound is heard on its own side, at the level that ffmpeg's mix-down gives it."""

import numpy as np
import pytest

from tests.audio.files import OGGS, flac, heard, rf64, wav, wave64

SPEAKERS = ("FL", "FR", "FC", "LFE", "BL", "BR", "FLC", "FRC", "BC", "SL", "SR")  # by their bits in a mask
HERTZ = {name: 200 + 100 * bit for bit, name in enumerate(SPEAKERS)} | {"LFE": 60}
# As measured from `ffmpeg -ac 2` with float output.
LEFT = {"FL": 1, "FLC": 1, "FC": 0.707, "BL": 0.707, "SL": 0.707, "BC": 0.5}
RIGHT = {"FR": 1, "FRC": 1, "FC": 0.707, "BR": 0.707, "SR": 0.707, "BC": 0.5}
STANDARD = [
    "FC",
    "FL FR",
    "FL FR FC",
    "FL FR BL BR",
    "FL FR FC BL BR",
    "FL FR FC LFE BL BR",
    "FL FR FC LFE BC SL SR",
    "FL FR FC LFE BL BR SL SR",
]
OTHERS = ["FC LFE", "FL FR LFE", "FL FR FC BC", "FL FR FC LFE SL SR", "FL FR FC LFE BL BR FLC FRC"]
RATE = 4000

pytestmark = pytest.mark.parametrize("stream", [False, True])


def tones(layout, peaks=0.3):
    return peaks * np.sin(2 * np.pi * np.outer(np.arange(4400) / RATE, [HERTZ[s] for s in layout.split()]))


def assert_mixed_down(path, layout, stream, tolerance=0.002):
    mix, warnings = heard(path, stream=stream)
    levels = np.abs(np.fft.rfft(mix[12_000:36_000], axis=0)) / 12_000 / 0.3
    for name, hertz in HERTZ.items():
        shares = (1, 1) if layout == "FC" else (LEFT.get(name, 0), RIGHT.get(name, 0))
        wanted = shares if name in layout.split() else (0, 0)
        assert levels[hertz // 2] == pytest.approx(wanted, abs=tolerance), (layout, name)
    return warnings


@pytest.mark.parametrize("write", [wav, rf64, wave64, flac])
def test_a_channel_mask_says_where_each_channel_goes(tmp_path, write, stream):
    for layout in STANDARD + OTHERS:
        mask = sum(1 << SPEAKERS.index(name) for name in layout.split())
        (tmp_path / "a").write_bytes(write(tones(layout), RATE, mask))
        assert assert_mixed_down(tmp_path / "a", layout, stream) == ()


def test_flac_and_vorbis_have_an_order_for_each_count_of_channels(tmp_path, stream):
    for count, layout in enumerate(STANDARD, 1):
        (tmp_path / "a").write_bytes(flac(tones(layout), RATE))
        assert assert_mixed_down(tmp_path / "a", layout, stream) == ()
        assert assert_mixed_down(OGGS / f"{count}.ogg", layout, stream, tolerance=0.06) == ()  # it is lossy


@pytest.mark.parametrize("mask", [None, 0, 1])
def test_a_wav_without_a_fitting_mask_is_guessed_at_and_says_so(tmp_path, mask, stream):
    for layout in [*STANDARD[:2], "FL FR LFE", "FL FR FC BC", *STANDARD[4:]]:
        (tmp_path / "a").write_bytes(wav(tones(layout), RATE, mask))
        warnings = assert_mixed_down(tmp_path / "a", layout, stream)
        assert [f"taken as {layout};" in each for each in warnings] == [True] * (len(layout.split()) > 2)


def test_channels_beyond_any_layout_all_play_in_the_middle(tmp_path, stream):
    (tmp_path / "a").write_bytes(wav(np.tile(tones("FL", 0.1), 16), RATE))
    mix, (warning,) = heard(tmp_path / "a", stream=stream)
    assert np.abs(mix[4800:]).max(axis=0) == pytest.approx([0.1 * 16 / 4] * 2, rel=0.01)
    assert "its 16 channels" in warning


@pytest.mark.parametrize(("position", "gain"), [(None, 1), ((0, 0, -1), 0.5)])
def test_a_surround_ogg_peaks_where_its_tones_add_up_and_not_at_full_scale(position, gain, stream):
    layout = STANDARD[5]
    shares = [(LEFT.get(name, 0), RIGHT.get(name, 0)) for name in layout.split()]
    mix, _ = heard(OGGS / "6.ogg", stream=stream, position=position)
    assert np.abs(mix[4800:]).max() == pytest.approx(gain * np.abs(tones(layout) @ shares).max(), rel=0.1)
