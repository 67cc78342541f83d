"""The player's paths as things to draw: a thin rod for each stretch."""

import numpy as np
from imgui_bundle import ImVec4
from numpy.typing import NDArray

from cinder.sim import Geometry, ShapeBatch
from cinder.takes import Replay
from cinder_panels.widgets import theme

_APART = 0.01
_RADIUS = 0.018
_MOST_RODS = 3000
_TELEPORT = 5.0


def _rod() -> Geometry:
    """Returns a six-sided rod, from the origin to 1 along Z."""
    angles = np.arange(6) * np.pi / 3
    ring = np.stack([np.cos(angles), np.sin(angles), np.zeros(6)], axis=1).astype(np.float32)
    quads = [(n, (n + 1) % 6, (n + 1) % 6 + 6, n, (n + 1) % 6 + 6, n + 6) for n in range(6)]
    positions = np.concatenate([ring, ring + np.array([0, 0, 1], np.float32)])
    triangles = np.array(quads, np.uint32).reshape(-1, 3)
    return Geometry(positions, np.concatenate([ring, ring]), triangles, np.zeros((0, 2, 3), np.float32))


_ROD = _rod()


def parted(baseline: Replay, other: Replay) -> NDArray[np.bool_]:
    """Returns, for each tick, whether two replays' paths are apart there."""
    return np.asarray(np.linalg.norm(np.subtract(baseline.path, other.path), axis=1) > _APART)


def path_batches(baseline: Replay, other: Replay | None) -> tuple[ShapeBatch, ...]:
    """Returns the two paths as shapes. The second is drawn only where it leaves the first."""
    rods = [_rods(baseline, np.ones(len(baseline.path), bool), theme.TEXT, _RADIUS)]
    rods += [_rods(other, parted(baseline, other), theme.GHOST, _RADIUS * 0.9)] if other else []
    transforms, looks = (np.concatenate(column, dtype=np.float32) for column in zip(*rods, strict=True))
    return (ShapeBatch(_ROD, transforms, looks),) if len(transforms) else ()


def _rods(
    replay: Replay, shown: NDArray[np.bool_], color: ImVec4, radius: float
) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    stride = 1 + len(replay.path) // _MOST_RODS
    points = np.add(replay.path[::stride], (0, 2 * _RADIUS, 0))
    along = np.diff(points, axis=0)
    lengths = np.linalg.norm(along, axis=1)
    kept = shown[::stride][1:] & (lengths > 1e-3) & (lengths < _TELEPORT * stride)
    starts, along = points[:-1][kept], along[kept]
    across = np.cross((0.01, 1, 0.013), along)  # a little off upright, since a jump may be straight up
    up = np.cross(along, across)
    sides = [radius * each / np.linalg.norm(each, axis=1, keepdims=True) for each in (across, up)]
    look = [*(1.3 * channel**2.2 for channel in (color.x, color.y, color.z)), 0]
    return np.stack([*sides, along, starts], axis=2), np.tile(look, (len(starts), 1))
