"""The committed music."""

import subprocess
import sys

import numpy as np

from cinder.audio import load_sound


def test_the_music_is_small_has_no_seam_and_is_what_the_generator_writes(assets, tmp_path):
    subprocess.run([sys.executable, "-m", "assets.generators.music", tmp_path], cwd=assets.parent, check=True)
    for name in ("chime.wav", "music.wav"):
        fresh, kept = (load_sound(folder / name).samples()[:, 0] for folder in (tmp_path, assets / "sounds"))
        np.testing.assert_allclose(fresh, kept, atol=2 / 32768)
    assert (assets / "sounds" / "music.wav").stat().st_size < 700_000
    bends = np.abs(np.diff(np.concatenate([kept[-200:], kept[:200]]), 2))
    assert bends[197:201].max() <= 1.5 * bends[:197].max()
