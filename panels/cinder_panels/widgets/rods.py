"""Lines in the scene that are thick enough to see: a thin rod for each stretch."""

from collections.abc import Iterable

import numpy as np
from imgui_bundle import ImVec4
from numpy.typing import NDArray

from cinder.sim import Geometry, ShapeBatch

Rods = tuple[NDArray[np.float64], NDArray[np.float64]]
"""The transforms and the looks of some rods, as a `ShapeBatch` has them."""

RADIUS = 0.018


def _rod() -> Geometry:
    """Returns a six-sided rod, from the origin to 1 along Z."""
    angles = np.arange(6) * np.pi / 3
    ring = np.stack([np.cos(angles), np.sin(angles), np.zeros(6)], axis=1).astype(np.float32)
    quads = [(n, (n + 1) % 6, (n + 1) % 6 + 6, n, (n + 1) % 6 + 6, n + 6) for n in range(6)]
    positions = np.concatenate([ring, ring + np.array([0, 0, 1], np.float32)])
    triangles = np.array(quads, np.uint32).reshape(-1, 3)
    return Geometry(positions, np.concatenate([ring, ring]), triangles, np.zeros((0, 2, 3), np.float32))


_ROD = _rod()


def rods(
    starts: NDArray[np.float64], ends: NDArray[np.float64], color: ImVec4, radius: float = RADIUS
) -> Rods:
    """Returns a rod from each start to its end, but for those of no length."""
    kept = np.linalg.norm(ends - starts, axis=1) > 1e-3
    starts, along = starts[kept], (ends - starts)[kept]
    across = np.cross((0.01, 1, 0.013), along)  # a little off upright, since a jump may be straight up
    up = np.cross(along, across)
    sides = [radius * each / np.linalg.norm(each, axis=1, keepdims=True) for each in (across, up)]
    look = [*(1.3 * channel**2.2 for channel in (color.x, color.y, color.z)), 0]
    return np.stack([*sides, along, starts], axis=2), np.tile(look, (len(starts), 1))


def rod_batches(sets: Iterable[Rods]) -> tuple[ShapeBatch, ...]:
    """Returns one batch that draws all the sets of rods, or none if they are empty."""
    transforms, looks = (np.concatenate(column, dtype=np.float32) for column in zip(*sets, strict=True))
    return (ShapeBatch(_ROD, transforms, looks),) if len(transforms) else ()
