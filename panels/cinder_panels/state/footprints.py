"""The player's last foot plants, measured as it plays."""

from collections import deque
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from cinder import Simulation
from cinder.sim import TICK, measure_slide, measure_snap
from cinder.takes import Timeline

_WINDOW, _EVERY = round(4 / TICK), 6
_MOST_PRINTS = 24


@dataclass
class Footprint:
    """One plant of a foot: when it ended, how far it slid in metres, and where to draw it."""

    foot: int
    last_tick: int
    metres: float
    transform: NDArray[np.floating]
    snap: float
    """The largest snap of the ankle since its last plant, in metres."""


class Footprints:
    """Measures the player's foot plants. It costs nothing unless a panel has set `wanted` in this frame."""

    def __init__(self) -> None:
        self.shown, self.wanted = True, False
        self.prints: deque[Footprint] = deque(maxlen=_MOST_PRINTS)
        self._ticks: deque[tuple[NDArray[np.floating], ...]] = deque(maxlen=_WINDOW)

    @property
    def slide(self) -> float | None:
        """The mean slide in metres over the last three plants of the worse foot, or None before any plant."""
        feet = ([each.metres for each in plants] for plants in self._last_plants())
        return max((float(np.mean(plants)) for plants in feet), default=None)

    @property
    def snap(self) -> float | None:
        """The largest snap in metres over the last three steps of each foot, or None before any plant."""
        return max((each.snap for plants in self._last_plants() for each in plants), default=None)

    def after_tick(self, sim: Simulation) -> None:
        """Notes where the feet are, and every few ticks looks for a plant that has ended."""
        if not self.wanted:
            self._forget()  # a slide cannot be measured across a gap
            return
        joints, graph = sim.foot_joints, sim.animator.graph
        if not len(joints):
            return
        (transform, pose), skeleton = sim.player_pose(), sim.animator.rig.skeleton
        legs = graph.planting.legs
        if len(legs) != len(joints) or (self._ticks and len(self._ticks[0][0]) != len(joints)):
            self._forget()  # the graph has just been given other legs
            return
        named = [(leg.ankle, leg.ankle if leg.toe is None else leg.toe) for leg in legs]
        bones = [[skeleton.find(bone) or 0 for bone in pair] for pair in named]
        ends = np.array([(*(leg.sole or (0, 0, 0)), 1) for leg in legs])
        under = np.einsum("fjab,fb->fja", pose.bones[bones], ends) @ transform[:3, :3].T + transform[:3, 3]
        under[..., 1] -= joints[..., 1]
        self._ticks.append((joints, under, sim.ankles))
        if sim.ticks % _EVERY == 0:
            self._measure(sim)

    def after_jump(self, timeline: Timeline) -> None:
        """Starts measuring afresh, since the timeline does not keep the feet's positions."""
        self._forget()

    def _last_plants(self) -> list[list[Footprint]]:
        feet = {each.foot for each in self.prints}
        return [[each for each in self.prints if each.foot == foot][-3:] for foot in feet]

    def _forget(self) -> None:
        self._ticks.clear()
        self.prints.clear()

    def _measure(self, sim: Simulation) -> None:
        joints, places, ankles = (np.array(column) for column in zip(*self._ticks, strict=True))
        start, snaps = sim.ticks - len(joints) + 1, measure_snap(ankles)
        for plant in measure_slide(joints).footprints:
            known = max((each.last_tick for each in self.prints if each.foot == plant.foot), default=-1)
            middle = (plant.first_tick + plant.last_tick) // 2
            is_over = plant.last_tick < len(joints) - 4 and joints[middle, plant.foot, :, 1].min() < 0.5
            if is_over and start + plant.first_tick > known:
                placed = _placed(places[middle, plant.foot], sim)
                snap = float(snaps[max(known + 1 - start, 0) : plant.last_tick + 1, plant.foot].max())
                self.prints.append(Footprint(plant.foot, start + plant.last_tick, plant.metres, placed, snap))


def _placed(joints: NDArray[np.floating], sim: Simulation) -> NDArray[np.floating]:
    length, heading = 0.08 * sim.project.document.player.character.height, sim.player.heading
    ahead, toe = joints[1] - joints[0], joints[1]
    if np.linalg.norm(ahead[::2]) < 1e-3:
        ahead = np.array([-np.sin(heading), 0, -np.cos(heading)])
    ahead = ahead / np.linalg.norm(ahead) * length
    left = np.cross((0, 1, 0), ahead)
    return np.column_stack([left, np.cross(ahead, left) / length, ahead, toe - ahead + (0, 0.006, 0)])
