"""Reads animations into clips."""

from collections.abc import Iterable
from typing import get_args

import numpy as np

from cinder._errors import BadValueError, printable, quoted
from cinder._maths import Float32s
from cinder.anim import Clip, ClipChannel, Skeleton
from cinder.anim._internal import WIDTHS, ChannelPath
from cinder.models._gltf._container import Container
from cinder.models._gltf._json import Animation, Sampler, item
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
        if turns and np.abs(np.linalg.norm(np.concatenate(turns), axis=1) - 1).max() > 0.01:
            report.corrected("Rotation keys that were not unit quaternions were normalised", quoted(name))
        return clip

    def _channels(self, animation: Animation, label: str) -> tuple[ClipChannel, ...]:
        report = self._file.report
        channels: dict[tuple[int, str], ClipChannel] = {}
        for channel in animation.channels:
            node, path = channel.target.node, _PATHS.get(channel.target.path)
            if node is None or path is None:
                target = "no node" if path else printable(channel.target.path)
                report.ignored(f"Channels whose target is {target}", label)
                continue
            sampler = item(animation.samplers, channel.sampler, "animation sampler")
            if node not in self._hierarchy:
                item(self._file.document.nodes, node, "node")
                report.ignored("Channels for nodes outside the default scene", label)
            elif path == "weights" and node not in self._morphs:
                report.ignored("Morph channels for nodes with no morph targets", label)
            else:
                if (node, path) in channels:
                    report.ignored("All but the last of the channels that have one target", label)
                channels[node, path] = self._channel(node, path, sampler)
        return tuple(channels.values())

    def _channel(self, node: int, path: ChannelPath, sampler: Sampler) -> ClipChannel:
        if sampler.input not in self._times:
            self._times[sampler.input] = self._file.floats(sampler.input, 1)[:, 0]
        values = self._file.floats(sampler.output, WIDTHS.get(path, 1))
        if path == "weights":
            targets = len(self._morphs[node])
            if len(values) % targets:
                raise BadValueError(f"node {node} has {targets} morph targets but {len(values)} weights")
            values = values.reshape(-1, targets)
        return ClipChannel(node, path, sampler.interpolation, self._times[sampler.input], values)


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
