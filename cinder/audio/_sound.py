"""Decoded sounds, and WAV files of a mix."""

import io
import wave

import numpy as np
from numpy.typing import ArrayLike

from cinder._errors import BadValueError
from cinder._files import PathLike, as_path, file_error, read_bytes, within_memory
from cinder._maths import Float32s, rows, whole
from cinder._native import audio as native
from cinder._writing import write_file
from cinder.audio._ogg import require_sound_headers


class Sound:
    """A whole sound in memory, at its own rate and channel count. Any number of voices can share it."""

    def __init__(self, name: str, sample: native.Sample) -> None:
        self.name = name
        self.channels: int = sample.channels
        self.rate: int = sample.rate
        self._sample = sample

    def samples(self) -> Float32s:
        """A copy of the sound's samples, as (frames, channels)."""
        return self._sample.interleaved().reshape(-1, self.channels)


def load_sound(path: PathLike) -> Sound:
    """Decodes a WAV, FLAC, MP3 or Ogg Vorbis file. The format is found from its content, not its name."""
    file = as_path(path)
    try:
        with within_memory(file):
            data = read_bytes(file)
            require_sound_headers(io.BytesIO(data))
            return Sound(file.name, native.Sample(np.frombuffer(data, np.uint8)))
    except BadValueError as error:
        raise file_error(file, f"{error}.") from None


def write_wav(path: PathLike, frames: ArrayLike, sample_rate: int) -> None:
    """Saves stereo samples (frames, 2), as `AudioEngine.render` gives them, to a 16-bit WAV file."""
    samples = np.clip(np.round(rows(frames, 2, "frames") * 32768), -32768, 32767).astype("<i2")
    rate, data = whole(sample_rate, "sample_rate", 8000, 384_000), io.BytesIO()
    with wave.open(data, "wb") as file:
        file.setparams((2, 2, rate, 0, "NONE", ""))
        file.writeframes(samples.tobytes())
    write_file(path, data.getvalue())
