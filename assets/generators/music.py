"""The default music and the interface's chime: python -m assets.generators.music [OUT_DIR]

Four bars of soft bells over a pad. A note that outlasts the loop wraps round to its start, so it has no seam.
"""

import argparse
from pathlib import Path

import numpy as np

from assets.generators.sounds import Signal, write_wav

SAMPLE_RATE = 22_050
BAR_SECONDS = 3.6
# As MIDI notes: D major 9, B minor 7, G major 7, A6 with a suspended second.
_CHORDS = ((50, 57, 61, 64), (47, 54, 57, 62), (43, 54, 59, 62), (45, 52, 59, 66))
# Each bar's bells, as the eighth that they fall on and their note.
_MELODY = (
    ((0, 78), (3, 76), (4, 73), (6, 69)),
    ((0, 74), (3, 78), (5, 71)),
    ((0, 71), (2, 74), (4, 78), (7, 81)),
    ((1, 76), (4, 71), (6, 73)),
)
_ECHOES = ((0, 1.0), (3, 0.28), (6, 0.09))  # eighths later, and gain
_DEFAULT_OUT = Path(__file__).resolve().parents[1] / "sounds"


def _time(seconds: float) -> Signal:
    return np.arange(round(seconds * SAMPLE_RATE), dtype=np.float64) / SAMPLE_RATE


def _sine(note: float, time: Signal) -> Signal:
    return np.asarray(np.sin(2 * np.pi * 440 * 2 ** ((note - 69) / 12) * time))


def _pad(note: int) -> Signal:
    time = _time(1.7 * BAR_SECONDS)
    tone = _sine(note, time) + 0.35 * _sine(note + 0.07, time) + 0.18 * _sine(note + 12, time)
    return np.asarray(tone * np.sin(np.pi * time / time[-1]) ** 2)


def _bell(note: int, seconds: float) -> Signal:
    time = _time(seconds)
    decay = np.exp(-5 * time / seconds)
    tone = _sine(note, time) * decay + 0.2 * _sine(note + 12, time) * decay**3
    return np.asarray(tone * (1 - np.exp(-time / 0.008)) * (1 - time / time[-1]))


def music() -> Signal:
    loop = np.zeros_like(_time(len(_CHORDS) * BAR_SECONDS))

    def add(sound: Signal, bars: float) -> None:
        loop[(round(bars * BAR_SECONDS * SAMPLE_RATE) + np.arange(len(sound))) % len(loop)] += sound

    for bar, (chord, bells) in enumerate(zip(_CHORDS, _MELODY, strict=True)):
        for note in chord:
            add(0.3 * _pad(note), bar - 0.35)
        for eighth, note in bells:
            for delay, gain in _ECHOES:
                add(0.6 * gain * _bell(note, 3), bar + (eighth + delay) / 8)
    return np.asarray(0.5 * loop / np.abs(loop).max())


def main() -> None:
    parser = argparse.ArgumentParser(description="Write the default music and the interface's chime.")
    parser.add_argument("out_dir", nargs="?", type=Path, default=_DEFAULT_OUT)
    out_dir = parser.parse_args().out_dir
    out_dir.mkdir(parents=True, exist_ok=True)
    write_wav(out_dir / "music.wav", music(), SAMPLE_RATE)
    write_wav(out_dir / "chime.wav", 0.5 * _bell(81, 0.3), SAMPLE_RATE)


if __name__ == "__main__":
    main()
