"""The audio engine, which owns the buses and the playing sounds."""

import contextlib
import os
from collections.abc import Iterator
from pathlib import Path

from msgspec import Struct

from cinder._files import PathLike, as_path
from cinder._ledger import label
from cinder._maths import Float32s, VectorLike, direction, scalar, vec3, whole
from cinder._native import audio as native
from cinder._owner import Handle, Owner
from cinder.audio._sound import Sound, load_sound

SILENT_DB = -80.0
LOUDEST_DB = 24.0


def _gain(decibels: float) -> float:
    return 0.0 if decibels <= SILENT_DB else float(10 ** (decibels / 20))


def _decibels(value: float) -> float:
    return scalar(value, "volume_db", -float("inf"), LOUDEST_DB)


class Level(Struct, frozen=True):
    """A bus's output after its fader, where 1 is full scale."""

    peak: float
    """Since it was last read."""
    rms: float
    """Over about the last 150 ms."""


class Bus(Handle["AudioEngine"]):
    """A group of sounds with a fader and a meter."""

    __slots__ = ("_muted", "_volume_db")

    def __init__(self, owner: "AudioEngine", id: int) -> None:
        super().__init__(owner, id)
        self._volume_db = 0.0
        self._muted = False

    @property
    def volume_db(self) -> float:
        """At -80 or below it is silent."""
        return self._volume_db

    @volume_db.setter
    def volume_db(self, decibels: float) -> None:
        self._set(_decibels(decibels), self._muted)

    @property
    def muted(self) -> bool:
        return self._muted

    @muted.setter
    def muted(self, muted: bool) -> None:
        self._set(self._volume_db, bool(muted))

    def read_level(self) -> Level:
        return Level(*self._owner._native.read_meter(self._id))

    def _set(self, decibels: float, muted: bool) -> None:
        self._owner._native.set_bus_gain(self._id, 0 if muted else _gain(decibels))
        self._volume_db, self._muted = decibels, muted


class Voice(Handle["AudioEngine"]):
    """A playing sound. Once it has ended or been stopped, the next `update` releases it."""

    __slots__ = ()

    @property
    def playing(self) -> bool:
        return self._owner._native.is_playing(self._id)

    def stop(self, fade: float = 0) -> None:
        """Fades it out, over 5 ms at least so that it does not click. It may have ended already."""
        self._owner._native.stop(self._id, scalar(fade, "fade", 0, 3600))


class AudioEngine(Owner):
    """Plays to the default device in stereo or, if headless, only into `render`.

    With no sound card it runs just the same, and `device_name` is None.
    """

    _native: native.Engine

    def __init__(self, *, headless: bool = False, sample_rate: int = 48_000) -> None:
        self.sample_rate = whole(sample_rate, "sample_rate", 8000, 384_000)
        self.headless = bool(headless)
        with contextlib.nullcontext() if headless else _without_stderr():
            self._native = native.Engine(self.headless, self.sample_rate)
        self.master = Bus(self, native.MASTER)
        self._sounds: dict[Path, Sound] = {}

    @property
    def device_name(self) -> str | None:
        return self._native.device_name() or None

    def add_bus(self, name: str, parent: Bus | None = None) -> Bus:
        return Bus(self, self._native.add_bus(self._bus_id(parent), label(name)))

    def remove_bus(self, bus: Bus) -> None:
        """Removes a bus that no other feeds, and cuts off its sounds."""
        self._native.remove_bus(self._id_of(bus, Bus))

    def load(self, path: PathLike) -> Sound:
        """Decodes a file once. Call it ahead of time to keep the decoding out of a frame."""
        file = as_path(path).absolute()
        if file not in self._sounds:
            self._sounds[file] = load_sound(path)
        return self._sounds[file]

    def play(
        self,
        sound: Sound | PathLike,
        *,
        bus: Bus | None = None,
        position: VectorLike | None = None,
        loop: bool = False,
        volume_db: float = 0,
        pitch: float = 1,
        min_distance: float = 1,
    ) -> Voice:
        """With a position it is panned, and past `min_distance` it halves each time the distance doubles."""
        loaded = sound if isinstance(sound, Sound) else self.load(sound)
        desc = native.VoiceDesc(
            gain=_gain(_decibels(volume_db)),
            pitch=scalar(pitch, "pitch", 1 / 16, 16),
            loop=bool(loop),
            position=None if position is None else vec3(position, "position"),
            full_volume_distance=scalar(min_distance, "min_distance", 1e-3),
        )
        return Voice(self, self._native.play(loaded._sample, self._bus_id(bus), desc, label(loaded.name)))

    def release(self, voice: Voice) -> None:
        """Cuts a voice off and releases it now, as when a scene closes. It may have ended already."""
        self._native.release(self._id_of(voice, Voice))

    def set_listener(
        self, position: VectorLike, forward: VectorLike = (0, 0, -1), up: VectorLike = (0, 1, 0)
    ) -> None:
        self._native.set_listener(
            vec3(position, "position"), direction(forward, "forward"), direction(up, "up")
        )

    def render(self, frames: int) -> Float32s:
        """The next (frames, 2) of a headless engine's mix."""
        return self._native.render(whole(frames, "frames", 0, 1 << 28))

    def update(self) -> list[Voice]:
        """Releases the voices that have ended, and returns them. Call it once a frame."""
        return [Voice(self, id) for id in self._native.update()]

    def live_sounds(self) -> int:
        return next(count.live for count in self.resources() if count.kind == "sounds")

    def _bus_id(self, bus: Bus | None) -> int:
        return self._id_of(self.master if bus is None else bus, Bus)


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
