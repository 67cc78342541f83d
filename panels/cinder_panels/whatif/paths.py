"""The player's paths as things to draw."""

import numpy as np
from imgui_bundle import ImVec4
from numpy.typing import NDArray

from cinder.sim import ShapeBatch
from cinder.takes import Replay
from cinder_panels.widgets import theme
from cinder_panels.widgets.rods import RADIUS, Rods, rod_batches, rods

_APART = 0.01
_MOST_RODS = 3000
_TELEPORT = 5.0


def parted(baseline: Replay, other: Replay) -> NDArray[np.bool_]:
    """Returns, for each tick of the second replay, whether the two paths are apart there."""
    gaps = np.subtract(baseline.path[: len(other.path)], other.path)
    return np.asarray(np.linalg.norm(gaps, axis=1) > _APART)


def baseline_path(baseline: Replay) -> tuple[ShapeBatch, ...]:
    """Returns the baseline's path as shapes."""
    return rod_batches([_path(baseline, np.ones(len(baseline.path), bool), theme.TEXT, RADIUS)])


def variant_path(baseline: Replay, other: Replay, color: ImVec4, thickness: float) -> tuple[ShapeBatch, ...]:
    """Returns a variant's path as shapes, where it leaves the baseline's. The thicker hides the thinner."""
    return rod_batches([_path(other, parted(baseline, other), color, RADIUS * thickness)])


def _path(replay: Replay, shown: NDArray[np.bool_], color: ImVec4, radius: float) -> Rods:
    stride = 1 + len(replay.path) // _MOST_RODS
    points = np.add(replay.path[::stride], (0, 2 * RADIUS, 0))
    kept = shown[::stride][1:] & (np.linalg.norm(np.diff(points, axis=0), axis=1) < _TELEPORT * stride)
    return rods(points[:-1][kept], points[1:][kept], color, radius)
