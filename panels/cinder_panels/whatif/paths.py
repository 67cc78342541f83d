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
    """Returns, for each tick, whether two replays' paths are apart there."""
    return np.asarray(np.linalg.norm(np.subtract(baseline.path, other.path), axis=1) > _APART)


def path_batches(baseline: Replay, other: Replay | None) -> tuple[ShapeBatch, ...]:
    """Returns the two paths as shapes. The second is drawn only where it leaves the first."""
    paths = [_path(baseline, np.ones(len(baseline.path), bool), theme.TEXT, RADIUS)]
    paths += [_path(other, parted(baseline, other), theme.GHOST, RADIUS * 0.9)] if other else []
    return rod_batches(paths)


def _path(replay: Replay, shown: NDArray[np.bool_], color: ImVec4, radius: float) -> Rods:
    stride = 1 + len(replay.path) // _MOST_RODS
    points = np.add(replay.path[::stride], (0, 2 * RADIUS, 0))
    kept = shown[::stride][1:] & (np.linalg.norm(np.diff(points, axis=0), axis=1) < _TELEPORT * stride)
    return rods(points[:-1][kept], points[1:][kept], color, radius)
