"""Sine waves to play, and ways to measure what comes out."""

import wave

import numpy as np

RATE = 48_000
AMPLITUDE = 0.5
TONE_RMS = AMPLITUDE / 2**0.5
STEEPEST = AMPLITUDE * 2 * np.pi * 440 / RATE


def write_tone(path, hertz=440, seconds=0.1, rate=RATE):
    samples = AMPLITUDE * np.sin(2 * np.pi * hertz * np.arange(round(rate * seconds)) / rate)
    with wave.open(str(path), "wb") as file:
        file.setparams((1, 2, rate, 0, "NONE", ""))
        file.writeframes((samples * 32768).round().astype("<i2").tobytes())
    return path


def rms(frames):
    return np.sqrt(np.mean(np.square(frames, dtype=float), axis=0))


def settled_rms(audio, wait=0.05):
    audio.render(round(wait * RATE))
    return rms(audio.render(4800))


def largest_jump(blocks):
    return np.abs(np.diff(np.concatenate(blocks), axis=0)).max()


def strongest_hertz(frames):
    return np.argmax(np.abs(np.fft.rfft(frames[:, 0] * np.hanning(len(frames))))) * RATE / len(frames)
