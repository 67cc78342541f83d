"""The game itself: take every gem, and do not fall. It knows nothing of windows, keys or sound."""

import math

from cinder import Simulation
from cinder.sim import TICK, Despawn, Reset, TickResult


class Rules:
    """The score and the checkpoint. Gems, flags and the sea are sensors, told apart by their IDs."""

    def __init__(self, sim: Simulation) -> None:
        self._sim = sim
        self.gems = [each.id for each in sim.project.document.entities if each.id.startswith("gem")]
        self._begin()

    @property
    def won(self) -> bool:
        return len(self.taken) == len(self.gems)

    def restart(self) -> None:
        self._sim.submit(Reset())
        self._begin()

    def follow(self, result: TickResult) -> bool:
        """Applies one tick's trigger events, and returns whether a gem was taken. Call it after each tick."""
        if not self.won:
            self.seconds += TICK
        before = len(self.taken)
        for trigger in result.triggers:
            if trigger.entered and trigger.visitor is None:  # the player, rather than a crate
                self._touch(trigger.sensor)
        return len(self.taken) > before

    def _begin(self) -> None:
        self.taken: set[str] = set()
        self.seconds = 0.0
        self.falls = 0
        self._checkpoint = self._sim.project.document.player.position

    def _touch(self, sensor: str) -> None:
        sim = self._sim
        if sensor in self.gems:
            self.taken.add(sensor)
            sim.submit(Despawn(sensor))
        elif sensor.startswith("flag"):
            self._checkpoint = sim.project.document.scene[sensor].position
        elif sensor == "sea":
            self.falls += 1
            sim.player.teleport(self._checkpoint, math.radians(sim.project.document.player.heading_degrees))
