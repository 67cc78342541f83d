"""Decoded and streamed sounds, and WAV files of a mix."""

import contextlib
import io
import os
import struct
from collections.abc import Callable, Iterator
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike

from cinder._errors import BadValueError
from cinder._file_kinds import kind_of, kind_with_suffix
from cinder._files import PathLike, as_path, file_error, read_bytes, within_memory
from cinder._maths import Float32s, rows, whole
from cinder._native import audio as native
from cinder._writing import writing
from cinder.audio._containers import CUT_SHORT, Container, read_container
from cinder.audio._speakers import Downmix, downmix_for


class Sound:
    """A whole sound in memory, at its own rate and channel count. Any number of voices can share it."""

    def __init__(self, name: str, sample: native.Sample) -> None:
        self.name = name
        self.channels: int = sample.channels
        self.rate: int = sample.rate
        self.warnings: tuple[str, ...] = ()
        """What is amiss with its file, such as being cut short, and anything that had to be guessed."""
        self._sample = sample
        self._downmix = downmix_for(sample.channels, ())[0]

    def samples(self) -> Float32s:
        """A copy of the sound's samples, as (frames, channels). Surround channels are in WAV's order."""
        return self._sample.interleaved().reshape(-1, self.channels)


def load_sound(path: PathLike) -> Sound:
    """Decodes a WAV, FLAC, MP3 or Ogg Vorbis file. The format is found from its content, not its name."""
    file = as_path(path)
    data = b""
    try:
        with within_memory(file):
            data = read_bytes(file)
            container = read_container(io.BytesIO(data))
            sample = native.Sample(np.frombuffer(data, np.uint8))
    except BadValueError as error:
        if (kind := kind_of(data[:4096])) and not kind.noun.endswith("sound"):
            cure = "Choose a WAV, FLAC, MP3 or Ogg Vorbis file."
            raise file_error(file, f"this is {kind.noun}, not a sound. {cure}") from None
        raise file_error(file, f"{error}.") from None
    sound = Sound(file.name, sample)
    sound._downmix, sound.warnings = _assess(
        file, container, sound.channels, sample.frames >= container.frames
    )
    return sound


class Stream:
    """A sound file that has been checked, and can be decoded as it plays."""

    def __init__(self, file: Path, source: native.SoundFile, container: Container) -> None:
        self.file, self.name, self.source = file, file.name, source
        has_all = not container.frames or source.has_frame(container.frames - 1)
        self._downmix, self.warnings = _assess(file, container, source.channels, has_all)


def open_stream(file: Path) -> Stream | Sound:
    """A sound that is too short to stream is decoded instead."""
    if not (os.path.isfile(file) and os.access(file, os.R_OK)):  # noqa: PTH113 (it never raises)
        read_bytes(file)  # for its account of what is wrong
    try:
        with file.open("rb") as opened:
            container = read_container(opened)
        source = native.SoundFile(list(os.fsencode(file.absolute())))
        if source.can_stream:
            return Stream(file, source, container)
    except (BadValueError, OSError) as error:
        raise file_error(file, f"{error}.") from None
    return load_sound(file)


def _assess(
    file: Path, container: Container, channels: int, has_all: bool
) -> tuple[Downmix, tuple[str, ...]]:
    downmix, guess = downmix_for(channels, container.layouts)
    warnings = (container.fault if has_all else CUT_SHORT, guess)
    return downmix, tuple(str(file_error(file, f"{each}.")) for each in warnings if each)


def write_wav(path: PathLike, frames: ArrayLike, sample_rate: int) -> None:
    """Saves stereo samples (frames, 2), as `AudioEngine.render` gives them, to a 16-bit WAV file."""
    samples = rows(frames, 2, "frames")
    with writing_wav(path, len(samples), sample_rate) as write:
        write(samples)


@contextlib.contextmanager
def writing_wav(path: PathLike, frames: int, sample_rate: int) -> Iterator[Callable[[ArrayLike], None]]:
    """`write_wav` in pieces: yields a function that takes samples, which must come to `frames` in all."""
    rate, size = whole(sample_rate, "sample_rate", 8000, 384_000), 4 * frames
    if size + 36 >= 1 << 32:
        raise file_error(path, "it would be over the 4 GiB that a WAV file can hold. Save a shorter one.")
    with writing(path, kind_with_suffix(".wav")) as write:
        # The wave module would go back to mend its header, which a pipe does not allow.
        write(struct.pack("<4sI4s", b"RIFF", size + 36, b"WAVE"))
        write(struct.pack("<4sIHHIIHH", b"fmt ", 16, 1, 2, rate, 4 * rate, 4, 16))  # PCM, stereo, 16 bits
        write(struct.pack("<4sI", b"data", size))
        yield lambda samples: write(
            np.clip(np.round(np.multiply(samples, 32768)), -32768, 32767).astype("<i2").tobytes()
        )
