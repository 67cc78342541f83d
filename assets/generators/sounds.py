"""Footsteps and impacts by modal synthesis: python -m assets.generators.sounds [OUT_DIR]

A contact is a pulse of force, roughened by noise. It rings the struck body's modes and sheds a little
noise of its own. The longer the contact, the less treble it carries, which is what makes a shoe soft.
"""

import argparse
import wave
import zlib
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

Signal = NDArray[np.float64]

SAMPLE_RATE = 44_100
VARIANTS = 4
PEAK = 10.0 ** (-3.0 / 20.0)
_DEFAULT_OUT = Path(__file__).resolve().parents[1] / "sounds"


@dataclass(frozen=True)
class Body:
    """Something that rings."""

    fundamental: float
    ratios: tuple[float, ...]
    decay: float
    """Seconds for the fundamental to fall to 1/e."""
    treble_damping: float
    """The power of its ratio by which a higher mode decays sooner."""
    rolloff: float
    """The power of its ratio by which a higher mode starts quieter."""
    gain: float = 1.0


@dataclass(frozen=True)
class Contact:
    at: float
    force: float
    duration: float
    roughness: float


@dataclass(frozen=True)
class Grit:
    """The noise of two surfaces meeting."""

    low: float
    high: float
    decay: float
    gain: float


@dataclass(frozen=True)
class Recipe:
    duration: float
    bodies: tuple[Body, ...]
    contacts: tuple[Contact, ...]
    grit: Grit


def _plate(aspect: float, count: int) -> tuple[float, ...]:
    """The lowest bending modes of a simply supported rectangular plate."""
    modes = sorted(m**2 + (aspect * n) ** 2 for m in range(1, 13) for n in range(1, 13))
    return tuple(mode / modes[0] for mode in modes[:count])


# The air in a ball rings at the zeros of the slopes of the spherical Bessel functions.
_SPHERE_OF_AIR = (1.0, 1.606, 2.159, 2.169, 2.713, 2.854, 3.246, 3.502)

_SHOE = Body(105.0, (1.0, 1.7, 2.6, 3.9), decay=0.013, treble_damping=0.5, rolloff=0.5, gain=0.8)
_HEEL_THEN_TOE = (Contact(0.0, 1.0, 0.0016, 0.35), Contact(0.068, 0.52, 0.002, 0.5))

RECIPES = {
    "step_stone": Recipe(
        0.22,
        (_SHOE, Body(520.0, _plate(1.23, 16), decay=0.005, treble_damping=0.4, rolloff=0.0, gain=0.8)),
        _HEEL_THEN_TOE,
        Grit(900.0, 5500.0, decay=0.016, gain=0.42),
    ),
    "step_wood": Recipe(
        0.30,
        (_SHOE, Body(150.0, _plate(1.62, 18), decay=0.036, treble_damping=0.6, rolloff=0.1, gain=1.3)),
        _HEEL_THEN_TOE,
        Grit(500.0, 2600.0, decay=0.011, gain=0.14),
    ),
    "step_metal": Recipe(
        0.50,
        (_SHOE, Body(235.0, _plate(1.37, 44), decay=0.11, treble_damping=0.25, rolloff=-0.55, gain=2.4)),
        _HEEL_THEN_TOE,
        Grit(1800.0, 7000.0, decay=0.012, gain=0.36),
    ),
    "impact_wood": Recipe(
        0.38,
        (
            Body(118.0, (1.0, 2.1), decay=0.055, treble_damping=0.6, rolloff=0.6, gain=0.4),
            Body(205.0, _plate(1.18, 22), decay=0.042, treble_damping=0.7, rolloff=0.25),
            Body(310.0, _plate(1.71, 12), decay=0.028, treble_damping=0.7, rolloff=0.3, gain=0.6),
        ),
        (Contact(0.0, 1.0, 0.0007, 0.15), Contact(0.027, 0.2, 0.0006, 0.3)),
        Grit(700.0, 4200.0, decay=0.007, gain=0.25),
    ),
    "impact_metal": Recipe(
        0.95,
        (
            Body(290.0, _plate(1.31, 40), decay=0.24, treble_damping=0.4, rolloff=0.0),
            # A slightly mistuned twin beats against the first, as the faces of a real drum or box do.
            Body(294.0, _plate(1.34, 24), decay=0.18, treble_damping=0.4, rolloff=0.1, gain=0.5),
        ),
        (Contact(0.0, 1.0, 0.0003, 0.1),),
        Grit(2000.0, 9000.0, decay=0.006, gain=0.3),
    ),
    "impact_stone": Recipe(
        0.20,
        (
            Body(92.0, (1.0, 1.8, 2.9), decay=0.02, treble_damping=0.6, rolloff=0.5, gain=0.55),
            Body(780.0, _plate(1.12, 18), decay=0.011, treble_damping=0.5, rolloff=0.1),
        ),
        (Contact(0.0, 1.0, 0.00028, 0.25), Contact(0.019, 0.16, 0.00025, 0.6)),
        Grit(1100.0, 7500.0, decay=0.017, gain=0.4),
    ),
    "impact_rubber": Recipe(
        0.36,
        (
            Body(135.0, (1.0, 1.55, 2.2), decay=0.036, treble_damping=1.0, rolloff=0.3),
            Body(930.0, _SPHERE_OF_AIR, decay=0.07, treble_damping=0.7, rolloff=0.1, gain=0.45),
        ),
        (Contact(0.0, 1.0, 0.0013, 0.02),),
        Grit(300.0, 1600.0, decay=0.006, gain=0.12),
    ),
}


def _band_pass(signal: Signal, low: float, high: float) -> Signal:
    """Second-order Butterworth slopes. Being causal, it puts no ringing ahead of an attack."""
    size = _padded(len(signal))
    s = 1j * np.fft.rfftfreq(size, 1.0 / SAMPLE_RATE)
    response = s**2 / (s**2 + np.sqrt(2.0) * low * s + low**2)
    response *= high**2 / (s**2 + np.sqrt(2.0) * high * s + high**2)
    return np.fft.irfft(np.fft.rfft(signal, size) * response)[: len(signal)]


def _padded(count: int) -> int:
    return 1 << (2 * count).bit_length()


def _convolve(a: Signal, b: Signal) -> Signal:
    size = _padded(len(a))
    return np.fft.irfft(np.fft.rfft(a, size) * np.fft.rfft(b, size))[: len(a)]


def _normalised(signal: Signal) -> Signal:
    return np.asarray(signal / np.abs(signal).max())


def _force(contact: Contact, time: Signal, rng: np.random.Generator) -> Signal:
    """A pulse of unit area whose skewed shape, unlike a half sine's, has no gaps in its spectrum."""
    age = 6.0 * time / (contact.duration * rng.uniform(0.88, 1.12))
    pulse = age * np.exp(-age)
    pulse *= 1.0 + contact.roughness * rng.standard_normal(len(time))
    return np.asarray(pulse / pulse.sum())


def _ring(body: Body, frequencies: Signal, time: Signal, rng: np.random.Generator) -> Signal:
    """The response to a unit impulse at a random place. A mode with a node there stays quiet."""
    ratios = np.array(body.ratios)
    place = rng.uniform(0.3, 0.7)
    amplitudes = np.sin(np.pi * place * np.arange(1, len(ratios) + 1)) * ratios**-body.rolloff
    amplitudes *= body.gain / np.linalg.norm(amplitudes)
    envelopes = np.exp(-np.outer(ratios**body.treble_damping / body.decay, time))
    modes = amplitudes[:, None] * envelopes * np.sin(2.0 * np.pi * np.outer(frequencies, time))
    return np.asarray(modes.sum(axis=0))


def _scuff(grit: Grit, time: Signal, rng: np.random.Generator) -> Signal:
    # Cubing Gaussian noise makes it sparse, so that it crunches rather than hisses.
    grains = rng.standard_normal(len(time))
    noise = _band_pass(grains + 0.25 * grains**3, grit.low, grit.high)
    envelope = (1.0 - np.exp(-time / 0.0012)) * np.exp(-time / grit.decay)
    return np.asarray(grit.gain * envelope * noise / noise.std())


def _finished(signal: Signal, time: Signal) -> Signal:
    fade = np.sin(0.5 * np.pi * np.minimum(time / 0.0005, 1.0)) ** 2
    fade *= np.sin(0.5 * np.pi * np.minimum(time[::-1] / (0.35 * time[-1]), 1.0)) ** 2
    return PEAK * _normalised(_band_pass(signal, 45.0, 14_000.0) * fade)


def synthesise(name: str, variant: int) -> Signal:
    recipe = RECIPES[name]
    rng = np.random.default_rng([zlib.crc32(name.encode()), variant])
    time = np.arange(round(recipe.duration * SAMPLE_RATE), dtype=np.float64) / SAMPLE_RATE
    # Evenly spaced, because random detunes could land close enough to sound like a repeat.
    detune = 1.0 + 0.04 * (variant - (VARIANTS + 1) / 2.0)
    tunings = [
        body.fundamental * detune * np.array(body.ratios) * rng.uniform(0.98, 1.02, len(body.ratios))
        for body in recipe.bodies
    ]
    mix = np.zeros_like(time)
    for contact in recipe.contacts:
        ring = np.sum([_ring(b, f, time, rng) for b, f in zip(recipe.bodies, tunings, strict=True)], axis=0)
        sound = _convolve(_force(contact, time, rng), ring)
        sound = _normalised(sound) + 0.5 * _scuff(recipe.grit, time, rng)
        start = round(contact.at * rng.uniform(0.85, 1.15) * SAMPLE_RATE)
        mix[start:] += contact.force * rng.uniform(0.85, 1.15) * sound[: len(time) - start]
    return _finished(mix, time)


def write_wav(path: Path, signal: Signal, rate: int = SAMPLE_RATE) -> None:
    with wave.open(str(path), "wb") as file:
        file.setnchannels(1)
        file.setsampwidth(2)
        file.setframerate(rate)
        file.writeframes(np.round(signal * 32767.0).astype("<i2").tobytes())


def main() -> None:
    parser = argparse.ArgumentParser(description="Write the default footstep and impact sounds.")
    parser.add_argument("out_dir", nargs="?", type=Path, default=_DEFAULT_OUT)
    out_dir = parser.parse_args().out_dir
    out_dir.mkdir(parents=True, exist_ok=True)
    for name in RECIPES:
        for variant in range(1, VARIANTS + 1):
            write_wav(out_dir / f"{name}_{variant}.wav", synthesise(name, variant))


if __name__ == "__main__":
    main()
