"""The player's speed and height over the last few seconds, for the panels' plots."""

import math
from collections import deque

from cinder import Simulation
from cinder.physics import CharacterState
from cinder.sim import TICK
from cinder.takes import Timeline

MOTION_SECONDS = 4
_MOTION_TICKS = round(MOTION_SECONDS / TICK)


class MotionTrace:
    """The player's ground speed (m/s) and height (m) in each of the ticks that led to the present one."""

    def __init__(self) -> None:
        self.speeds: deque[float] = deque(maxlen=_MOTION_TICKS)
        self.heights: deque[float] = deque(maxlen=_MOTION_TICKS)
        self.last_jump_height: float | None = None
        self._takeoff: float | None = None

    def after_tick(self, sim: Simulation) -> None:
        """Appends the tick that has just run."""
        self._append(sim.player.state)

    def after_jump(self, timeline: Timeline) -> None:
        """Starts again from the timeline's moments that lead up to the new tick."""
        self.speeds.clear()
        self.heights.clear()
        self._takeoff = self.last_jump_height = None
        tick = timeline.sim.ticks
        for moment in timeline.moments(tick - _MOTION_TICKS, tick):
            self._append(moment.player)

    def _append(self, player: CharacterState) -> None:
        height = player.position[1]
        if player.jumped and self.heights:
            self._takeoff, self.last_jump_height = self.heights[-1], 0.0
        if self._takeoff is not None:
            self.last_jump_height = max(self.last_jump_height or 0, height - self._takeoff)
            if player.velocity[1] <= 0 or player.landing_speed:
                self._takeoff = None
        self.speeds.append(math.hypot(player.velocity[0], player.velocity[2]))
        self.heights.append(height)
