"""Culls what is outside the view and cannot cast a shadow into it."""

import functools
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from cinder._maths import Floats

Boxes: TypeAlias = tuple[NDArray[np.floating], NDArray[np.floating]]
"""Axis-aligned boxes, as their low corners and their high corners."""


def moved(boxes: Boxes, transforms: NDArray[np.floating]) -> Boxes:
    """The axis-aligned boxes around these boxes after (..., 3, 4) transforms."""
    centres, halves = _centres_and_halves(boxes)
    middle, reach = transforms[..., 3].copy(), np.zeros_like(transforms[..., 3])
    for axis in range(3):  # numpy is slow at many small matrix products
        middle += transforms[..., axis] * centres[..., axis, None]
        reach += np.abs(transforms[..., axis]) * halves[..., axis, None]
    return middle - reach, middle + reach


class CullingVolume:
    """The camera's frustum, and the volume from which shadows can fall into it."""

    def __init__(self, view_projection: Floats, widest_shadows: Floats | None = None) -> None:
        self._view_projection = view_projection
        self._widest_shadows = widest_shadows

    @functools.cached_property
    def _volumes(self) -> list[Floats]:
        """The planes of each. A small scene culls nothing, and never asks."""
        seen, shadows = _planes(self._view_projection), self._widest_shadows
        if shadows is None:
            return [seen]
        # Light travels along the shadow matrix's depth axis. Nothing beyond a frustum plane that the light
        # leaves through can cast a shadow into view.
        left_by = seen[:, :3] @ shadows[2, :3] <= 0
        return [seen, np.vstack([_planes(shadows), seen[left_by]])]

    def shows(self, transform: Floats) -> bool:
        """Whether the origin of a 4x4 transform is in the picture."""
        x, y, z, depth = (self._view_projection @ transform[:, 3]).tolist()
        return bool(max(abs(x), abs(y), abs(z)) < depth)

    def overlaps(self, boxes: Boxes) -> NDArray[np.bool_]:
        centres, halves = _centres_and_halves(boxes)

        def within(planes: Floats) -> NDArray[np.bool_]:
            inward = planes[:, :3]
            return np.asarray(
                (inward @ centres.T + np.abs(inward) @ halves.T + planes[:, 3:] >= 0).all(axis=0)
            )

        return functools.reduce(np.logical_or, map(within, self._volumes))


def _centres_and_halves(boxes: Boxes) -> Boxes:
    low, high = boxes
    return (low + high) / 2, (high - low) / 2


def _planes(projection: Floats) -> Floats:
    """The six planes of a projection's frustum, each positive on the inside."""
    return np.vstack([projection[3] + projection[:3], projection[3] - projection[:3]])
