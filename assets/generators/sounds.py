"""Footsteps, impacts and the sounds of moves: python -m assets.generators.sounds [OUT_DIR]

A contact is a pulse of force, roughened by noise. It rings the struck body's modes and sheds a little
noise of its own. The longer the contact, the less treble it carries, which is what makes a shoe soft.
A move adds a swish, which is noise that swells and fades while its pitch slides.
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
MOVE_VARIANTS = 2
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


@dataclass(frozen=True)
class Swish:
    """The noise of air or cloth rushing past, or of a sole being dragged."""

    swell: float
    """Seconds until it is loudest."""
    pitches: tuple[float, float, float]
    """The middle of its band in hertz: at the start, when it is loudest and at the end."""
    octaves: float
    """The standard deviation of its band."""
    gain: float = 1.0
    flutter: float = 0.0
    """How many times a second its loudness wavers."""
    crunch: float = 0.0
    """Zero for a hiss, and more for separate grains."""


@dataclass(frozen=True)
class MoveSound:
    duration: float
    peak_db: float
    """Lower for a sustained noise, which at an impact's peak would sound much the louder."""
    swishes: tuple[Swish, ...]
    impact: Recipe | None = None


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

_PALM = Body(190.0, (1.0, 1.6, 2.4, 3.5, 5.1), decay=0.011, treble_damping=0.4, rolloff=0.1)
_TORSO = Body(88.0, (1.0, 1.5, 2.2, 3.1, 4.4), decay=0.04, treble_damping=0.8, rolloff=0.3, gain=1.4)
_GROUND = Body(60.0, (1.0, 1.4, 2.0, 2.9, 4.1, 6.0), decay=0.1, treble_damping=0.6, rolloff=0.1, gain=1.5)
_SLAB = Body(430.0, _plate(1.23, 16), decay=0.009, treble_damping=0.4, rolloff=0.0, gain=0.8)

MOVE_SOUNDS = {
    "move_whoosh": MoveSound(
        0.36, -8.0, (Swish(0.06, (500.0, 1500.0, 380.0), 0.7), Swish(0.08, (140.0, 260.0, 110.0), 0.6, 0.5))
    ),
    "move_flip": MoveSound(
        0.42,
        -9.0,
        (
            Swish(0.11, (320.0, 800.0, 1700.0), 0.5, flutter=11.0),
            Swish(0.02, (160.0, 240.0, 200.0), 0.6, 0.4),
        ),
    ),
    "move_kick": MoveSound(
        0.3,
        -3.0,
        (Swish(0.08, (600.0, 1100.0, 500.0), 0.7, 0.22),),
        Recipe(0.3, (_SHOE, _SLAB), (Contact(0.0, 1.0, 0.0014, 0.4),), Grit(800.0, 5000.0, 0.03, 0.45)),
    ),
    "move_scrape": MoveSound(
        0.6,
        -7.0,
        (
            Swish(0.04, (2200.0, 1900.0, 900.0), 0.9, crunch=1.0),
            Swish(0.05, (320.0, 300.0, 180.0), 0.8, 0.5, crunch=0.3),
        ),
    ),
    "move_grab": MoveSound(
        0.36,
        -5.0,
        (Swish(0.15, (900.0, 1700.0, 1200.0), 0.9, 0.14, crunch=0.4),),
        Recipe(
            0.36,
            (_PALM, _SLAB),
            (Contact(0.0, 1.0, 0.001, 0.5), Contact(0.045, 0.75, 0.0012, 0.5)),
            Grit(1000.0, 4500.0, 0.01, 0.5),
        ),
    ),
    "move_swing": MoveSound(0.18, -8.0, (Swish(0.04, (700.0, 1900.0, 550.0), 0.45),)),
    "move_hit": MoveSound(
        0.26,
        -3.0,
        (),
        Recipe(0.26, (_TORSO, _PALM), (Contact(0.0, 1.0, 0.0012, 0.4),), Grit(700.0, 4200.0, 0.02, 0.8)),
    ),
    "move_glide": MoveSound(
        0.8,
        -11.0,
        (Swish(0.18, (350.0, 750.0, 520.0), 0.8), Swish(0.04, (150.0, 260.0, 190.0), 0.7, 0.8, flutter=17.0)),
    ),
    "move_pound": MoveSound(
        0.7,
        -3.0,
        (Swish(0.05, (1800.0, 1400.0, 700.0), 1.0, 0.14, crunch=2.0),),
        Recipe(
            0.7,
            (_GROUND, _TORSO, _SLAB),
            (Contact(0.0, 1.0, 0.0018, 0.3), Contact(0.035, 0.3, 0.003, 0.5)),
            Grit(250.0, 3000.0, 0.04, 0.4),
        ),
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


def _times(duration: float) -> Signal:
    return np.arange(round(duration * SAMPLE_RATE), dtype=np.float64) / SAMPLE_RATE


def _detune(variant: int, variants: int) -> float:
    """Evenly spaced, because random detunes could land close enough to sound like a repeat."""
    return 1.0 + 0.16 / variants * (variant - (variants + 1) / 2.0)


def _impact(recipe: Recipe, detune: float, rng: np.random.Generator) -> Signal:
    time = _times(recipe.duration)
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
    return mix


def _swish(swish: Swish, time: Signal, detune: float, rng: np.random.Generator) -> Signal:
    """Fixed bands of one noise, a third of an octave apart, each faded in as the pitch passes it."""
    grains = rng.standard_normal(len(time))
    spectrum = np.fft.rfft(grains + swish.crunch * grains**3)
    octave = np.log2(np.maximum(np.fft.rfftfreq(len(time), 1.0 / SAMPLE_RATE), 1.0))
    pitch = np.interp(time, (0.0, swish.swell, time[-1]), np.log2(detune * np.array(swish.pitches)))
    noise = np.zeros_like(time)
    for middle in np.arange(6.0, 13.7, 1.0 / 3.0):
        band = np.fft.irfft(spectrum * np.maximum(1.0 - 3.0 * np.abs(octave - middle), 0.0), len(time))
        noise += band / band.std() * np.exp(-0.5 * ((middle - pitch) / swish.octaves) ** 2)
    envelope = np.interp(time, (0.0, swish.swell, time[-1]), (0.0, 1.0, 0.0))
    envelope = np.sin(0.5 * np.pi * envelope) ** 2 * (0.4 + 0.6 * envelope)
    envelope *= 1.0 - 0.6 * np.sin(np.pi * swish.flutter * detune * time) ** 2
    return swish.gain * _normalised(noise * envelope)


def _generator(name: str, variant: int) -> np.random.Generator:
    return np.random.default_rng([zlib.crc32(name.encode()), variant])


def synthesise(name: str, variant: int) -> Signal:
    recipe = RECIPES[name]
    mix = _impact(recipe, _detune(variant, VARIANTS), _generator(name, variant))
    return _finished(mix, _times(recipe.duration))


def synthesise_move(name: str, variant: int) -> Signal:
    sound, rng, detune = MOVE_SOUNDS[name], _generator(name, variant), _detune(variant, MOVE_VARIANTS)
    time = _times(sound.duration)
    mix = np.zeros_like(time)
    if sound.impact:
        impact = _normalised(_impact(sound.impact, detune, rng))
        mix[: len(impact)] = impact
    for swish in sound.swishes:
        mix += _swish(swish, time, detune, rng)
    return np.asarray(10.0 ** (sound.peak_db / 20.0) / PEAK * _finished(mix, time))


def write_wav(path: Path, signal: Signal, rate: int = SAMPLE_RATE) -> None:
    with wave.open(str(path), "wb") as file:
        file.setnchannels(1)
        file.setsampwidth(2)
        file.setframerate(rate)
        file.writeframes(np.round(signal * 32767.0).astype("<i2").tobytes())


def main() -> None:
    parser = argparse.ArgumentParser(description="Write the default sounds of footsteps, impacts and moves.")
    parser.add_argument("out_dir", nargs="?", type=Path, default=_DEFAULT_OUT)
    out_dir = parser.parse_args().out_dir
    out_dir.mkdir(parents=True, exist_ok=True)
    for name in RECIPES:
        for variant in range(1, VARIANTS + 1):
            write_wav(out_dir / f"{name}_{variant}.wav", synthesise(name, variant))
    for name in MOVE_SOUNDS:
        for variant in range(1, MOVE_VARIANTS + 1):
            write_wav(out_dir / f"{name}_{variant}.wav", synthesise_move(name, variant))


if __name__ == "__main__":
    main()
