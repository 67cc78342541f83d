"""The recent past, kept for the panels' plots and meters."""

import math
from collections import deque
from collections.abc import Iterable

from cinder import ResourceCount
from cinder.audio import Level
from cinder.physics import CharacterState
from cinder.sim import TICK, Cue

MOTION_SECONDS = 4
COUNT_SECONDS = 30
COUNT_INTERVAL = 0.1
METER_FLOOR_DB = -60.0

_PEAK_FALL_DB_A_SECOND = 24


def decibels(amplitude: float) -> float:
    return max(20 * math.log10(max(amplitude, 1e-9)), METER_FLOOR_DB)


class Traces:
    def __init__(self) -> None:
        self.speeds: deque[float] = deque(maxlen=round(MOTION_SECONDS / TICK))
        self.heights: deque[float] = deque(maxlen=self.speeds.maxlen)
        self.last_jump_height: float | None = None
        self.cues: deque[Cue] = deque(maxlen=16)
        self.counts: dict[str, deque[int]] = {}
        self.meters: dict[str, tuple[float, float]] = {}
        """By bus: the falling peak and the RMS, in dB."""
        self._takeoff: float | None = None
        self._count_owed = COUNT_INTERVAL

    def note_tick(self, player: CharacterState, cues: Iterable[Cue]) -> None:
        height = player.position[1]
        if player.jumped and self.heights:
            self._takeoff, self.last_jump_height = self.heights[-1], 0.0
        if self._takeoff is not None:
            self.last_jump_height = max(self.last_jump_height or 0, height - self._takeoff)
            if player.velocity[1] <= 0 or player.landing_speed:
                self._takeoff = None
        self.speeds.append(math.hypot(player.velocity[0], player.velocity[2]))
        self.heights.append(height)
        self.cues.extend(cues)

    def note_counts(self, counts: Iterable[ResourceCount], dt: float) -> None:
        samples, self._count_owed = divmod(self._count_owed + min(dt, COUNT_SECONDS), COUNT_INTERVAL)
        for count in counts:
            series = self.counts.setdefault(count.kind, deque(maxlen=round(COUNT_SECONDS / COUNT_INTERVAL)))
            series.extend([count.live] * int(samples))

    def note_level(self, bus: str, level: Level, dt: float) -> None:
        held = self.meters.get(bus, (METER_FLOOR_DB, 0))[0] - _PEAK_FALL_DB_A_SECOND * dt
        self.meters[bus] = (max(held, decibels(level.peak)), decibels(level.rms))
