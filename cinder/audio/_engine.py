"""The audio engine, which owns the buses and the playing sounds."""

import contextlib
import os
from collections import deque
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import TypeVar

import numpy as np

from cinder._errors import BadFileError, BadValueError, PlatformError, printable, quoted, suggest
from cinder._files import PathLike, as_path, file_error, stamp
from cinder._ledger import label
from cinder._maths import ZERO, Float32s, VectorLike, direction, scalar, vec3, whole
from cinder._native import audio as native
from cinder._owner import Owner
from cinder._schema import checked
from cinder.audio._bus import Bus
from cinder.audio._sound import Sound, Stream, load_sound, open_stream, write_wav
from cinder.audio._units import MOST_VOICES, checked_db, subsonic
from cinder.audio._voice import CURVES, Attenuation, Controls, Voice, checked_pitch

_USUAL_ATTENUATION = Attenuation()
_Read = TypeVar("_Read")


class AudioEngine(Owner):
    """A stereo mixer of buses and voices, which plays to the default device or, if headless, into `render`.

    With no sound card it runs just the same, and `device_name` is None.
    """

    _native: native.Engine

    def __init__(self, *, headless: bool = False, sample_rate: int = 48_000) -> None:
        self.sample_rate = whole(sample_rate, "sample_rate", 8000, 384_000)
        self.headless = bool(headless)
        with contextlib.nullcontext() if headless else _without_stderr():
            self._native = native.Engine(self.headless, self.sample_rate)
        self.master = Bus(self, native.MASTER, "master", None)
        self.master.max_voices = MOST_VOICES
        self.messages: deque[str] = deque(maxlen=32)
        """The latest messages from miniaudio's log and from the device, which `update` collects."""
        self._buses = {self.master}
        self._voices: dict[int, Voice] = {}
        self._sounds: dict[Path, tuple[object, Sound]] = {}
        self._streams: dict[Path, tuple[object, Stream | Sound]] = {}

    @property
    def device_name(self) -> str | None:
        """The name of the output device in use, or None if there is none."""
        return _text(self._native.device_name()) or None

    @property
    def stalled(self) -> bool:
        """Whether the last `update` found that the device has stopped asking for sound.

        One-shot sounds are dropped while that lasts.
        """
        return self._native.is_stalled()

    def devices(self) -> list[str]:
        """The names of the output devices that are there now.

        It asks the system, so do not call it every frame.
        """
        return list(self._devices())

    def use_device(self, name: str | None) -> None:
        """Moves the mix to one of `devices()`, or with None to the default device.

        If that device will not open, it raises and keeps the old one.
        """
        known = {} if name is None else self._devices()
        if name is not None and name not in known and not self.headless:
            raise BadValueError(f"there is no output device {quoted(name)}. {suggest(name, known)}")
        with _without_stderr():
            opened = self._native.use_device(known.get(name or "", []))
        if not opened:
            which = "the default output device" if name is None else f"the output device {quoted(name)}"
            raise PlatformError(f"{which} would not open. Check that it is plugged in, or choose another.")

    def add_bus(self, name: str, parent: Bus | None = None) -> Bus:
        """Adds a bus that feeds `parent`, or by default the master."""
        parent = self._bus_or_master(parent)
        bus = Bus(self, self._native.add_bus(parent.id, label(name)), name, parent)
        self._buses.add(bus)
        return bus

    def remove_bus(self, bus: Bus) -> None:
        """Removes a bus that no other feeds, and cuts off its sounds."""
        self._native.remove_bus(self._id_of(bus, Bus))
        self._buses.discard(bus)
        for other in tuple(self._buses):  # another thread may be adding one
            if bus in other.duck_sources:
                other._set(ducked_by=tuple(each for each in other.duck_sources if each != bus))

    def load(self, path: PathLike) -> Sound:
        """Decodes a sound file, and keeps the result until the file changes.

        Call it ahead of `play` to keep the decoding out of a frame.
        """
        return _cached(self._sounds, as_path(path), load_sound)

    def play(
        self,
        sound: Sound | PathLike,
        *,
        bus: Bus | None = None,
        position: VectorLike | None = None,
        velocity: VectorLike = ZERO,
        loop: bool = False,
        stream: bool = False,
        volume_db: float = 0,
        pitch: float = 1,
        fade_in: float = 0,
        priority: int = 0,
        attenuation: Attenuation = _USUAL_ATTENUATION,
    ) -> Voice:
        """Starts playing a sound or a file, and returns its voice.

        With a position, the sound is panned and attenuated. With `stream`, a file is decoded as it plays.
        `fade_in` is in seconds, and a `pitch` of 2 is an octave up.
        """
        bus = self._bus_or_master(bus)
        place = None if position is None else vec3(position, "position")
        controls = Controls(checked_db(volume_db), checked_pitch(pitch), place, subsonic(velocity))
        desc = _described(attenuation)
        desc.loop, desc.spatial = bool(loop), place is not None
        desc.priority = whole(priority, "priority", -1000, 1000)
        desc.fade_in = scalar(fade_in, "fade_in", 0, 3600)
        if isinstance(sound, Sound) and stream:
            raise BadValueError("this sound is decoded already; to stream it, give its file's path")
        found: Stream | Sound
        if isinstance(sound, Sound):
            found = sound
        else:
            found = _cached(self._streams, as_path(sound), open_stream) if stream else self.load(sound)
        desc.downmix = found._downmix
        arguments = (bus.id, desc, controls.compiled(), label(found.name))
        if isinstance(found, Sound):
            id = self._native.play(found._sample, *arguments)
        else:
            try:
                id = self._native.stream(found.source, *arguments)
            except BadFileError as error:  # it has changed since it was checked
                raise file_error(found.file, f"{error}.") from None
        voice = Voice(self, id, found.name, bus, desc, controls, bool(stream))
        voice.warnings = found.warnings
        if id:
            self._voices[id] = voice
        return voice

    def release(self, voice: Voice) -> None:
        """Cuts a voice off and releases it now, as when a scene closes. It may have ended already."""
        self._native.release(self._id_of(voice, Voice))
        self._voices.pop(voice.id, None)

    def voices(self) -> list[Voice]:
        """The voices that are playing, oldest first."""
        return [voice for voice in tuple(self._voices.values()) if voice.playing]

    def set_listener(
        self,
        position: VectorLike,
        forward: VectorLike = (0, 0, -1),
        up: VectorLike = (0, 1, 0),
        velocity: VectorLike = ZERO,
    ) -> None:
        """Sets the position, orientation and velocity of the listener, in metres and m/s."""
        self._native.set_listener(
            vec3(position, "position"), direction(forward, "forward"), direction(up, "up"), subsonic(velocity)
        )

    def render(self, frames: int) -> Float32s:
        """Mixes the next `frames` of a headless engine, and returns them as (frames, 2)."""
        return self._native.render(whole(frames, "frames", 0, 1 << 28))

    def render_wav(self, path: PathLike, frames: int) -> None:
        """Mixes the next `frames` of a headless engine into a 16-bit WAV file."""
        write_wav(path, self.render(frames), self.sample_rate)

    def spectrum(self) -> tuple[Float32s, Float32s]:
        """The frequencies in hertz, and their amplitudes, of the mix's last 4,096 frames.

        A full-scale sine has an amplitude of 1.
        """
        samples = self._native.recent_output() * (not self.stalled)
        window = np.hanning(len(samples))
        amplitudes = np.abs(np.fft.rfft(samples * window)) * 2 / window.sum()
        frequencies = np.fft.rfftfreq(len(samples), 1 / self.sample_rate)
        return frequencies.astype(np.float32), amplitudes.astype(np.float32)

    def update(self) -> list[Voice]:
        """Releases the voices that have ended, and returns them. Call it once a frame."""
        self.messages.extend(map(_text, self._native.take_messages()))
        return [voice for id in self._native.update() if (voice := self._voices.pop(id, None))]

    def live_sounds(self) -> int:
        """How many voices have been started and not yet released."""
        return next(count.live for count in self.resources() if count.kind == "sounds")

    def _bus_or_master(self, bus: Bus | None) -> Bus:
        bus = self.master if bus is None else bus
        self._id_of(bus, Bus)
        return bus

    def _devices(self) -> dict[str, list[int]]:
        with _without_stderr():
            return {_text(name): name for name in self._native.device_names()}


def _cached(cache: dict[Path, tuple[object, _Read]], path: Path, read: Callable[[Path], _Read]) -> _Read:
    file = path.absolute()
    present = stamp(file)
    if file not in cache or cache[file][0] != present:
        cache[file] = (present, read(path))
    return cache[file][1]


def _described(attenuation: Attenuation) -> native.VoiceDesc:
    if attenuation is not _USUAL_ATTENUATION:
        attenuation = checked(attenuation, Attenuation)
    desc = native.VoiceDesc()
    desc.attenuation = CURVES.index(attenuation.curve)
    desc.min_distance, desc.max_distance = attenuation.min_distance, attenuation.max_distance
    desc.rolloff, desc.doppler = attenuation.rolloff, attenuation.doppler
    return desc


def _text(data: list[int]) -> str:
    return printable(bytes(data).decode(errors="replace").strip())


@contextlib.contextmanager
def _without_stderr() -> Iterator[None]:
    """ALSA and JACK print dozens of lines while they look for a card, and offer no way to ask them not to."""
    try:
        saved = os.dup(2)
    except OSError:  # the process has no stderr
        yield
        return
    try:
        with Path(os.devnull).open("wb") as nowhere:
            os.dup2(nowhere.fileno(), 2)
        yield
    finally:
        os.dup2(saved, 2)
        os.close(saved)
