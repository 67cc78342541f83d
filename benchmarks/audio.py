"""Many voices on metered buses, against a bare ma_engine in C++."""

import math
import tempfile
import time
import wave
from functools import partial
from pathlib import Path

import numpy as np

from benchmarks.harness import Result, benchmark, best_steps, require_agreement
from benchmarks.native import run_baseline_steps
from cinder.audio import AudioEngine, Sound, load_sound

RATE, VOICES, FRAMES, UPDATES = 48_000, 128, 800, 300


def tone() -> Sound:
    samples = 0.5 * np.sin(2 * np.pi * 440 * np.arange(RATE) / RATE)
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "tone.wav")
        with wave.open(str(path), "wb") as file:
            file.setparams((1, 2, RATE, 0, "NONE", ""))
            file.writeframes((samples * 32768).round().astype("<i2").tobytes())
        return load_sound(path)


def our_voices(sound: Sound) -> tuple[list[float], list[float]]:
    with AudioEngine(headless=True, sample_rate=RATE) as audio:
        buses = [audio.add_bus(f"bus {n}") for n in range(4)]
        for n in range(VOICES):
            place = (5 * math.cos(n), 0, 5 * math.sin(n))
            # The bare engine rounds its pitches down to thousandths, and the mixes must beat alike.
            pitch = math.floor(1000 * (0.75 + n / 256)) / 1000
            audio.play(sound, bus=buses[n % 4], position=place, pitch=pitch, volume_db=-20, loop=True)
        blocks, clock = [], [time.perf_counter()]
        for _ in range(UPDATES):
            blocks.append(audio.render(FRAMES))
            audio.update()
            for bus in buses:
                bus.read_level()
            clock.append(time.perf_counter())
        return np.diff(clock).tolist(), [float(np.sqrt(np.mean(np.square(blocks, dtype=float))))]


@benchmark(at_most=1.3)
def voices_overhead() -> Result:
    ours, bare = best_steps(
        15, partial(our_voices, tone()), partial(run_baseline_steps, "voices_baseline", "voices")
    )
    require_agreement("the mix's RMS", ours[1][0], bare[1][0], 0.01 * bare[1][0])
    return Result(ours[0] / bare[0], {"ours_ms": ours[0] / UPDATES * 1e3, "bare_ms": bare[0] / UPDATES * 1e3})
