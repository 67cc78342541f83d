"""The recent past, kept for the panels' plots and meters."""

import math
from collections import deque
from collections.abc import Iterable
from dataclasses import dataclass

from cinder import ResourceCount
from cinder.audio import Level
from cinder.physics import CharacterState
from cinder.sim import TICK

MOTION_SECONDS = 4
MOTION_TICKS = round(MOTION_SECONDS / TICK)
COUNT_SECONDS = 30
COUNT_INTERVAL = 0.1
METER_FLOOR_DB = -60.0

_PEAK_FALL_DB_A_SECOND = 24


def decibels(amplitude: float) -> float:
    return max(20 * math.log10(max(amplitude, 1e-9)), METER_FLOOR_DB)


@dataclass
class Meter:
    """A bus's levels in dB. The peak falls slowly, and the clip light stays on until it is put out."""

    peak: float = METER_FLOOR_DB
    rms: float = METER_FLOOR_DB
    reduction: float = 0.0
    clipped: bool = False


class Traces:
    def __init__(self) -> None:
        self.speeds: deque[float] = deque(maxlen=MOTION_TICKS)
        self.heights: deque[float] = deque(maxlen=self.speeds.maxlen)
        self.last_jump_height: float | None = None
        self.counts: dict[str, deque[int]] = {}
        self.meters: dict[str, Meter] = {}
        self._takeoff: float | None = None
        self._count_owed = COUNT_INTERVAL

    def note_tick(self, player: CharacterState) -> None:
        height = player.position[1]
        if player.jumped and self.heights:
            self._takeoff, self.last_jump_height = self.heights[-1], 0.0
        if self._takeoff is not None:
            self.last_jump_height = max(self.last_jump_height or 0, height - self._takeoff)
            if player.velocity[1] <= 0 or player.landing_speed:
                self._takeoff = None
        self.speeds.append(math.hypot(player.velocity[0], player.velocity[2]))
        self.heights.append(height)

    def retrace(self, states: Iterable[CharacterState]) -> None:
        """After a jump in time, from the ticks that lead up to the new moment."""
        self.speeds.clear()
        self.heights.clear()
        self._takeoff = self.last_jump_height = None
        for state in states:
            self.note_tick(state)

    def note_counts(self, counts: Iterable[ResourceCount], dt: float) -> None:
        samples, self._count_owed = divmod(self._count_owed + min(dt, COUNT_SECONDS), COUNT_INTERVAL)
        for count in counts:
            series = self.counts.setdefault(count.kind, deque(maxlen=round(COUNT_SECONDS / COUNT_INTERVAL)))
            series.extend([count.live] * int(samples))

    def note_level(self, bus: str, level: Level, dt: float) -> None:
        meter, fall = self.meters.setdefault(bus, Meter()), _PEAK_FALL_DB_A_SECOND * dt
        meter.peak, meter.rms = max(meter.peak - fall, decibels(level.peak)), decibels(level.rms)
        meter.reduction = max(meter.reduction - fall, level.reduction_db)
        # The master is metered after its limiter, which works only when it would have clipped.
        meter.clipped |= level.clipped or (bus == "master" and level.reduction_db > 0 and level.peak > 0.97)
