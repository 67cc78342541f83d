"""A bus of a running engine, and its meter."""

import math
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from msgspec import Struct
from msgspec.structs import replace

from cinder._errors import BadValueError
from cinder._maths import scalar, whole
from cinder._native import audio as native
from cinder._owner import Handle
from cinder.audio._units import HIGHEST_HZ, LOWEST_HZ, MOST_VOICES, SILENT_DB, checked_db, gain_of

if TYPE_CHECKING:
    from cinder.audio._engine import AudioEngine


class Level(Struct, frozen=True):
    """A meter reading of a bus's output after its fader, where 1 is full scale."""

    peak: float
    """The highest amplitude since the meter was last read."""
    rms: float
    """The root mean square of about the last 150 ms."""
    reduction_db: float = 0.0
    """The most that ducking, or the master's limiter, turned it down since the meter was last read."""

    @property
    def clipped(self) -> bool:
        """Whether the peak reached full scale."""
        return self.peak >= 1


class _Strip(Struct, frozen=True):
    parent: "Bus | None"
    volume_db: float = 0.0
    muted: bool = False
    solo: bool = False
    low_pass_hz: float | None = None
    high_pass_hz: float | None = None
    reverb_db: float = SILENT_DB
    max_voices: int | None = None
    ducked_by: "tuple[Bus, ...]" = ()
    ducking: tuple[float, float, float, float] = (1, 1, 0.02, 0.3)  # gain, threshold, attack, release


class Bus(Handle["AudioEngine"]):
    """A mixer channel, which passes its sounds through filters, reverb, ducking and a fader to a meter.

    Changes to it are smoothed, so that they do not click.
    """

    __slots__ = ("_strip", "name")

    def __init__(self, owner: "AudioEngine", id: int, name: str, parent: "Bus | None") -> None:
        super().__init__(owner, id)
        self.name = name
        self._strip = _Strip(parent)

    @property
    def parent(self) -> "Bus | None":
        """The bus that this one feeds, or None for the master. Sounds play on when it is changed."""
        return self._strip.parent

    @parent.setter
    def parent(self, bus: "Bus") -> None:
        self._owner._id_of(bus, Bus)
        if self._strip.parent is None:
            raise BadValueError("the master bus feeds the output, and can have no parent")
        self._set(parent=bus)

    @property
    def volume_db(self) -> float:
        """The bus's fader, in decibels. At -80 or below it is silent."""
        return self._strip.volume_db

    @volume_db.setter
    def volume_db(self, decibels: float) -> None:
        self._set(volume_db=checked_db(decibels))

    @property
    def muted(self) -> bool:
        """Whether the bus is silenced, along with all that feeds it."""
        return self._strip.muted

    @muted.setter
    def muted(self, muted: bool) -> None:
        self._set(muted=bool(muted))

    @property
    def solo(self) -> bool:
        """Whether the bus is soloed.

        While any bus is, only the voices on or under a soloed bus are heard, unless they are muted.
        """
        return self._strip.solo

    @solo.setter
    def solo(self, solo: bool) -> None:
        self._set(solo=bool(solo))

    @property
    def low_pass_hz(self) -> float | None:
        """The cutoff of the bus's low-pass filter in hertz, or None for no filter.

        The filter is 3 dB down there, and falls by 12 dB an octave.
        """
        return self._strip.low_pass_hz

    @low_pass_hz.setter
    def low_pass_hz(self, hertz: float | None) -> None:
        self._set(low_pass_hz=_cutoff(hertz, "low_pass_hz"))

    @property
    def high_pass_hz(self) -> float | None:
        """The cutoff of the bus's high-pass filter in hertz, or None for no filter."""
        return self._strip.high_pass_hz

    @high_pass_hz.setter
    def high_pass_hz(self, hertz: float | None) -> None:
        self._set(high_pass_hz=_cutoff(hertz, "high_pass_hz"))

    @property
    def reverb_db(self) -> float:
        """The level that the bus sends to the reverb, in decibels. At -80 it sends nothing."""
        return self._strip.reverb_db

    @reverb_db.setter
    def reverb_db(self, decibels: float) -> None:
        self._set(reverb_db=checked_db(decibels, "reverb_db", 0))

    @property
    def max_voices(self) -> int | None:
        """The most voices that may play on the bus and those under it, or None for no limit of its own.

        One voice more steals the oldest of the lowest priority, or else does not play.
        """
        return self._strip.max_voices

    @max_voices.setter
    def max_voices(self, count: int | None) -> None:
        self._set(max_voices=None if count is None else whole(count, "max_voices", 1, MOST_VOICES))

    @property
    def ducked_by(self) -> "Bus | None":
        """The first of the buses whose sound turns this one down, if there are any."""
        return next(iter(self._strip.ducked_by), None)

    @property
    def duck_sources(self) -> "tuple[Bus, ...]":
        """Every bus whose sound turns this one down. Set them with `duck`."""
        return self._strip.ducked_by

    def duck(
        self,
        by: "Bus | Sequence[Bus] | None",
        *,
        depth_db: float = -9,
        threshold_db: float = -40,
        attack: float = 0.02,
        release: float = 0.3,
    ) -> None:
        """Turns this bus down by `depth_db` while the peaks of the bus `by` pass the threshold.

        `by` may be a list of buses, any of which ducks this one; with None the ducking ends. `attack` and
        `release` are in seconds.
        """
        sources = () if by is None else tuple(by) if isinstance(by, Sequence) else (by,)
        if not sources:
            self._set(ducked_by=())  # it comes back at the pace that it had
            return
        if self._id in [self._owner._id_of(each, Bus) for each in sources]:
            raise BadValueError("a bus cannot duck under itself; choose another")
        ducking = (
            gain_of(checked_db(depth_db, "depth_db", 0)),
            gain_of(checked_db(threshold_db, "threshold_db", 0)),
            scalar(attack, "attack", 0.001, 10),
            scalar(release, "release", 0.001, 10),
        )
        self._set(ducked_by=tuple(dict.fromkeys(sources)), ducking=ducking)

    def read_level(self) -> Level:
        """Reads the bus's meter, and starts its peak afresh."""
        peak, lowest_gain, rms = self._owner._native.read_meter(self._id)
        if self._owner.stalled:  # the RMS is otherwise left where it last was
            return Level(0, 0)
        return Level(peak, rms, 20 * math.log10(1 / max(lowest_gain, 1e-4)))

    def _set(self, **changes: Any) -> None:
        strip = replace(self._strip, **changes)
        desc = native.BusDesc()
        desc.parent = strip.parent.id if strip.parent else native.MASTER
        desc.gain = 0 if strip.muted else gain_of(strip.volume_db)
        desc.solo = strip.solo
        desc.low_pass_hz, desc.high_pass_hz = strip.low_pass_hz or 0, strip.high_pass_hz or 0
        desc.reverb = gain_of(strip.reverb_db)
        desc.max_voices = strip.max_voices or 0
        desc.ducked_by = [each.id for each in strip.ducked_by]
        desc.duck_gain, desc.duck_threshold, desc.duck_attack, desc.duck_release = strip.ducking
        self._owner._native.set_bus(self._id, desc)
        self._strip = strip


def _cutoff(hertz: float | None, name: str) -> float | None:
    return None if hertz is None else scalar(hertz, name, LOWEST_HZ, HIGHEST_HZ)
