"""Blend shapes as morph targets. A blend channel has one weight, which fades through its shapes in turn."""

from collections.abc import Mapping, Sequence

import numpy as np

from cinder._maths import Float32s, Floats
from cinder._native import fbx as native
from cinder.models._fbx._curves import Curve


class BlendChannels:
    """The blend channels of one mesh. Each of their shapes is a morph target."""

    def __init__(self, shapes: Sequence[native.Shape]) -> None:
        self.targets: dict[int, list[int]] = {}
        """The morph targets of each channel, by the channel's ID."""
        for target, shape in enumerate(shapes):
            self.targets.setdefault(shape.channel, []).append(target)
        self._full_at = np.array([shape.full_at or 1 for shape in shapes])
        self._rest = np.zeros(len(shapes))
        for targets in self.targets.values():
            self._rest[targets] = self._shares(targets, np.array([shapes[targets[0]].channel_weight]))[0]
        self.rest: tuple[float, ...] = tuple(self._rest.tolist())
        self.names = tuple(
            self._name(shape, target) or f"Target {target}" for target, shape in enumerate(shapes)
        )

    def key_times(self, curves: Mapping[int, Curve]) -> Float32s:
        """The key times of these channels' curves, and the times when a weight passes an in-between shape."""
        found: list[Floats] = []
        for channel in self.targets.keys() & curves.keys():
            times, weights = curves[channel].times, curves[channel].values[:, 0] / 100
            found.append(times)
            for level in self._full_at[self.targets[channel]] if len(self.targets[channel]) > 1 else ():
                gaps = weights - level
                spans = np.flatnonzero(gaps[:-1] * gaps[1:] < 0)
                found.append(times[spans] + np.diff(times)[spans] * gaps[spans] / -np.diff(gaps)[spans])
        return np.unique(np.concatenate([[], *found]).astype(np.float32))

    def weights(self, curves: Mapping[int, Curve], times: Float32s) -> Float32s:
        """The morph weights, with a row for each time and a column for each target."""
        rows = np.tile(self._rest, (len(times), 1))
        for channel in self.targets.keys() & curves.keys():
            curve, targets = curves[channel], self.targets[channel]
            rows[:, targets] = self._shares(targets, np.interp(times, curve.times, curve.values[:, 0] / 100))
        return rows.astype(np.float32)

    def _shares(self, targets: list[int], weights: Floats) -> Floats:
        """Splits each weight between the two shapes on either side of it, extrapolating past the last."""
        levels = np.append(self._full_at[targets], 0)
        order = np.argsort(levels, kind="stable")
        above = np.searchsorted(levels[order], weights).clip(1, len(levels) - 1)
        low, high = order[above - 1], order[above]
        spans = levels[high] - levels[low]
        along = (weights - levels[low]) / np.where(spans == 0, 1, spans)
        shares, rows = np.zeros((len(weights), len(levels))), np.arange(len(weights))
        shares[rows, low], shares[rows, high] = 1 - along, along
        return shares[:, :-1]

    def _name(self, shape: native.Shape, target: int) -> str:
        # Maya writes the deformer's name before the channel's.
        name = shape.channel_name or shape.name
        name = shape.name if name.endswith(f".{shape.name}") else name
        return name if target == self.targets[shape.channel][-1] else f"{name} at {shape.full_at:.0%}"
