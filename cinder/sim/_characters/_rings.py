"""Where a crowd's members are. It follows from the time alone, so there is nothing to step or to save."""

import math

import numpy as np

from cinder._maths import Floats, compose, quat_from_turn
from cinder.project import CrowdSettings

_JITTER = 0.3  # of the gap between neighbours


class Rings:
    """Neighbouring rings go opposite ways, and all in one ring go at one speed, so that nobody meets."""

    def __init__(self, settings: CrowdSettings, seed: int) -> None:
        count, spacing = settings.count, settings.spacing
        radii = settings.radius + spacing * np.arange(count)
        room = np.maximum(1, math.pi * radii / spacing).astype(int)
        before = np.cumsum(room) - room
        ring = np.searchsorted(before, np.arange(count), side="right") - 1
        # The outermost ring spreads out those that are left.
        sharing = np.minimum(room, count - before)[ring]
        # Drawn row by row, so that a larger crowd begins as the smaller one does.
        pace, start, along, across, phases = np.random.default_rng(seed).random((count, 5)).T
        place = np.arange(count) - before[ring] + _JITTER * (2 * along - 1)
        speeds = settings.slowest + (settings.fastest - settings.slowest) * pace[ring]

        self.phases: Floats = phases
        self._centre = np.array(settings.centre)
        self._radii = radii[ring] + spacing * _JITTER * (across - 0.5)
        self._starts = math.tau * (start[ring] + place / sharing)
        self._ways = np.where(ring % 2, -1.0, 1.0)
        self._rates = self._ways * speeds / radii[ring]
        self.speeds: Floats = np.abs(self._rates) * self._radii

    def transforms(self, time: float) -> Floats:
        angles = self._starts + self._rates * time
        zero = np.zeros_like(angles)
        outward = np.stack([np.sin(angles), zero, np.cos(angles)], axis=1)
        turns = np.stack([zero, angles + self._ways * math.pi / 2, zero], axis=1)
        return compose(self._centre + outward * self._radii[:, None], quat_from_turn(turns))
