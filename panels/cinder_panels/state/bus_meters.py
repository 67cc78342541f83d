"""The level meters of the mixer's buses."""

import math
from dataclasses import dataclass

from cinder.sim import Soundscape

METER_FLOOR_DB = -60.0

_PEAK_FALL_DB_A_SECOND = 24


@dataclass
class Meter:
    """A bus's levels in dB. The peak falls slowly, and the clip light stays on until it is put out."""

    peak: float = METER_FLOOR_DB
    rms: float = METER_FLOOR_DB
    reduction: float = 0.0
    clipped: bool = False


class BusMeters:
    """A meter for each bus. They are read in every frame, so that no clipping goes unseen."""

    def __init__(self, soundscape: Soundscape) -> None:
        self.by_bus: dict[str, Meter] = {}
        self._soundscape = soundscape

    def update(self, dt: float) -> None:
        """Reads each bus's level since the last frame."""
        mixer, fall = self._soundscape.mixer, _PEAK_FALL_DB_A_SECOND * dt
        for bus in mixer:
            meter, level = self.by_bus.setdefault(bus, Meter()), mixer[bus].read_level()
            meter.peak, meter.rms = max(meter.peak - fall, _decibels(level.peak)), _decibels(level.rms)
            meter.reduction = max(meter.reduction - fall, level.reduction_db)
            # The master is metered after its limiter, which works only when it would have clipped.
            is_limited = bus == "master" and level.reduction_db > 0 and level.peak > 0.97
            meter.clipped |= level.clipped or is_limited


def _decibels(amplitude: float) -> float:
    return max(20 * math.log10(max(amplitude, 1e-9)), METER_FLOOR_DB)
