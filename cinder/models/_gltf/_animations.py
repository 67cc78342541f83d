"""Reads animations into clips."""

from collections.abc import Iterable
from typing import get_args

import numpy as np

from cinder._errors import BadValueError, printable, quoted
from cinder._maths import Float32s
from cinder.anim import Clip, ClipChannel, Skeleton
from cinder.anim._internal import WIDTHS, ChannelPath
from cinder.models._gltf._container import Container
from cinder.models._gltf._json import Animation, item
from cinder.models._report import Report

_PATHS: dict[str, ChannelPath] = {path: path for path in get_args(ChannelPath)}


class ClipReader:
    def __init__(self, file: Container, skeleton: Skeleton) -> None:
        self._file = file
        self._hierarchy = skeleton.hierarchy()
        self._morphs = skeleton.morphs
        self._times: dict[int, Float32s] = {}
        self._names = ClipNames((), file.report)

    def read(self, animation: Animation, index: int) -> Clip:
        report = self._file.report
        name = self._names.unique(animation.name or f"Clip {index}")
        try:
            channels = self._channels(animation, quoted(name))
        except BadValueError as error:
            raise type(error)(f"in the clip {quoted(name)}, {error}") from None
        clip = Clip(name, channels, self._hierarchy)
        turns = [c.values for c in channels if c.path == "rotation" and c.interpolation != "CUBICSPLINE"]
        keys = np.concatenate(turns) if turns else np.empty((0, 4))
        if (np.abs(np.sqrt(np.einsum("ij,ij->i", keys, keys)) - 1) > 0.01).any():
            report.corrected("Rotation keys that were not unit quaternions were normalised", quoted(name))
        return clip

    def _channels(self, animation: Animation, label: str) -> tuple[ClipChannel, ...]:
        """The body of this loop runs ten thousand times for a character, so it calls little."""
        file, report, samplers, timelines = self._file, self._file.report, animation.samplers, self._times
        channels: dict[tuple[int, str], ClipChannel] = {}
        for channel in animation.channels:
            node, path = channel.target.node, _PATHS.get(channel.target.path)
            if node is None or path is None:
                target = "no node" if path else printable(channel.target.path)
                report.ignored(f"Channels whose target is {target}", label)
                continue
            if channel.sampler >= len(samplers):
                item(samplers, channel.sampler, "animation sampler")
            if node not in self._hierarchy:
                item(file.document.nodes, node, "node")
                report.ignored("Channels for nodes outside the default scene", label)
                continue
            if path == "weights" and node not in self._morphs:
                report.ignored("Morph channels for nodes with no morph targets", label)
                continue
            if (key := (node, path)) in channels:
                report.ignored("All but the last of the channels that have one target", label)
            sampler = samplers[channel.sampler]
            if (times := timelines.get(sampler.input)) is None:
                times = timelines[sampler.input] = file.floats(sampler.input, 1)[:, 0]
            if path == "weights":
                values = self._weights(node, sampler.output)
            else:
                values = file.floats(sampler.output, WIDTHS[path])
            channels[key] = ClipChannel(node, path, sampler.interpolation, times, values)
        return tuple(channels.values())

    def _weights(self, node: int, accessor: int) -> Float32s:
        values, targets = self._file.floats(accessor, 1), len(self._morphs[node])
        if len(values) % targets:
            raise BadValueError(f"node {node} has {targets} morph targets but {len(values)} weights")
        return values.reshape(-1, targets)


class ClipNames:
    """Makes clip names unique, since graphs refer to clips by name."""

    def __init__(self, taken: Iterable[str], report: Report) -> None:
        self._last_numbers = dict.fromkeys(taken, 1)
        self._report = report

    def unique(self, wanted: str) -> str:
        name = wanted
        while name in self._last_numbers:
            self._last_numbers[wanted] += 1
            name = f"{wanted} ({self._last_numbers[wanted]})"
        self._last_numbers[name] = 1
        if name != wanted:
            self._report.corrected("Clips whose names were taken were renamed", quoted(name))
        return name
