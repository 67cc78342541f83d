"""Writes clips as animations with linear keys, which every engine plays alike."""

from collections.abc import Iterable, Mapping

import numpy as np

from cinder._maths import Float32s, Floats, on_short_arcs, unit_rotations
from cinder.anim import Clip, ClipChannel, Skeleton
from cinder.anim._internal import spline_at
from cinder.models._glb._builder import Builder, Table

_STEP_SECONDS = 1e-5
_SPLINE_RATE = 120
_FEWEST_PIECES, _MOST_PIECES = 4, 256


def write_clip(file: Builder, clip: Clip, skeleton: Skeleton) -> None:
    """Writes one clip. Write the meshes first: only a node with a mesh can have animated morph weights."""
    nodes, known = file.table["nodes"], set(skeleton.nodes)
    channels = {
        (each.node, each.path): each
        for each in clip.channels
        if each.node in known
        and (each.path != "weights" or _has_morphs(each, nodes[each.node], skeleton.morphs))
    }
    # glTF allows no empty animation, so an empty clip gets one constant channel to keep its name.
    still = ClipChannel(skeleton.nodes[0], "translation", "LINEAR", np.zeros(1), skeleton.rest[:1, :3])
    kept = list(channels.values()) or [still]
    early = min(0.0, *(float(channel.times[0]) for channel in kept))  # glTF allows no negative times
    write_channels(file, clip.name, kept, early)


def write_channels(file: Builder, name: str, channels: Iterable[ClipChannel], early: float = 0.0) -> None:
    """Writes an animation a channel at a time, with its keys' times counted from `early`."""
    entry: Table = {"name": name, "samplers": [], "channels": []}
    clocks: dict[bytes, int] = {}
    for index, channel in enumerate(channels):
        times, values = linear_keys(channel)
        if (clock := times.tobytes() + times.dtype.char.encode()) not in clocks:
            clocks[clock] = file.accessor(_increasing(times - early)[:, None], bounded=True)
        if channel.path == "rotation":
            values = on_short_arcs(unit_rotations(values.astype(float)))
        output = file.accessor(values.reshape(-1, 1) if channel.path == "weights" else values)
        entry["samplers"].append({"input": clocks[clock], "output": output, "interpolation": "LINEAR"})
        entry["channels"].append({"sampler": index, "target": {"node": channel.node, "path": channel.path}})
    file.add("animations", entry)


def _has_morphs(channel: ClipChannel, node: Table, morphs: Mapping[int, tuple[float, ...]]) -> bool:
    return "mesh" in node and channel.components == len(morphs.get(channel.node, ()))


def linear_keys(channel: ClipChannel) -> tuple[Floats, Floats]:
    times, values = channel.times, channel.values
    if values.dtype.kind != "f":
        values = values.astype(float)
    if channel.interpolation == "STEP":
        held = times[1:] - np.minimum(np.diff(times) / 2, _STEP_SECONDS)
        return np.insert(times, range(1, len(times)), held), np.repeat(values, 2, axis=0)[:-1]
    if channel.interpolation == "CUBICSPLINE":
        return _sampled_spline(times.astype(float), values.astype(float))
    return times, values


def _sampled_spline(keys: Floats, rows: Floats) -> tuple[Floats, Floats]:
    spans = np.diff(keys)
    pieces = np.ceil(spans * _SPLINE_RATE).clip(_FEWEST_PIECES, _MOST_PIECES).astype(int)
    key = np.repeat(np.arange(len(spans)), pieces)
    along = (np.arange(len(key)) - (np.cumsum(pieces) - pieces)[key]) / pieces[key]
    values = spline_at(rows, key, key + 1, along[:, None], spans[key, None])
    return np.append(keys[key] + along * spans[key], keys[-1]), np.vstack([values, rows[-2]])


def _increasing(times: Floats) -> Float32s:
    """The times made strictly increasing, as glTF requires: a repeated time moves to the next float."""
    bits, places = np.abs(times.astype(np.float32)).view(np.int32), np.arange(len(times), dtype=np.int32)
    return np.asarray(np.maximum.accumulate(bits - places) + places).view(np.float32)
