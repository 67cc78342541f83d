"""Cooks a clip into whole poses at shared times, so that the kernel finds its keys once for all bones."""

from operator import attrgetter

import numpy as np
from numpy.typing import ArrayLike, NDArray

from cinder._errors import BadValueError, quoted
from cinder._maths import Float32s, Floats, unit_rotations
from cinder._native import anim as native
from cinder.anim._clips import ChannelPath, Clip
from cinder.anim._skeleton import Skeleton

_MOST_COOKED_FLOATS, _FLOATS_AT_ONCE = 1 << 27, 1 << 20
_INTERPOLATIONS = {"STEP": 0, "LINEAR": 1, "CUBICSPLINE": 2}
_BONE_FLOATS = 10
COLUMNS: dict[ChannelPath, slice] = {
    "translation": slice(0, 3),
    "rotation": slice(3, 7),
    "scale": slice(7, 10),
}


def rest_row(skeleton: Skeleton) -> Float32s:
    """The rest pose as the kernel takes it: ten floats a bone, then the morph weights."""
    rest = np.array(skeleton.rest, float).reshape(len(skeleton.parents), _BONE_FLOATS)
    rest[:, 3:7] = unit_rotations(rest[:, 3:7])
    return np.concatenate([rest.ravel(), *skeleton.morphs.values()], dtype=np.float32)


def whole_poses(
    skeleton: Skeleton, clip: Clip, also_at: ArrayLike = ()
) -> tuple[Float32s, Float32s, Float32s]:
    """The times, a pose for each, and the terms that bend the lines between them if the clip has splines."""
    channels, rest = _channels(skeleton, clip), rest_row(skeleton)
    start = clip.start
    times = np.concatenate([[start, clip.end], also_at, channels.sample_times()])
    jumps = channels.jump_times()  # each of these times gets a second key
    distinct = np.unique(times[times >= start].astype(np.float32))
    times = np.sort(np.concatenate([distinct, jumps[jumps >= start]])).astype(float)
    curved = is_curved(clip)
    if len(times) * len(rest) * (3 if curved else 1) > _MOST_COOKED_FLOATS:
        raise BadValueError(f"the clip {quoted(clip.name)} would take over 512 MiB; cut it into parts.")

    poses = np.empty((len(times), len(rest)), np.float32)
    curves = np.zeros((len(times) if curved else 0, 2, len(rest)), np.float32)
    # A stretch at a time, since doubles would take twice the limit. Each runs on into the next.
    length = max(_FLOATS_AT_ONCE // max(len(rest), 1), 1)
    for first in range(0, len(times), length):
        some = times[first : first + length + 2]
        values = channels.evaluate(rest, some, split_jumps=True).reshape(len(some), len(rest))
        poses[first : first + length] = values[:length]
        if curved:
            bends = _bends(channels, rest, some, values)[:length]
            curves[first : first + len(bends)] = bends
    return times.astype(np.float32), poses, curves


def is_curved(clip: Clip) -> bool:
    return "CUBICSPLINE" in map(attrgetter("interpolation"), clip.channels)


def poses_at(skeleton: Skeleton, clip: Clip, times: Floats) -> Floats:
    """A row as `rest_row` gives for each time, without cooking the clip."""
    rest = rest_row(skeleton)
    poses = _channels(skeleton, clip).evaluate(rest, np.asarray(times, float)).reshape(len(times), len(rest))
    turns = np.add.outer(_BONE_FLOATS * np.arange(len(skeleton.parents)), np.arange(3, 7))
    poses[:, turns] = unit_rotations(poses[:, turns])
    return poses


def _channels(skeleton: Skeleton, clip: Clip) -> native.Channels:
    """Those that move this skeleton; of several with one target, the last."""
    bones = {node: _BONE_FLOATS * bone for bone, node in enumerate(skeleton.nodes)}
    kept = {(each.node, each.path): each for each in clip.channels if each.node in bones}.values()
    morphs = skeleton.morph_ranges()
    layout: list[int] = []
    for channel in kept:
        path, width = channel.path, channel.values.shape[1]
        if path == "weights":
            span = morphs.get(channel.node, slice(0, 0))
            if width != span.stop - span.start:
                raise BadValueError(
                    f"the clip {quoted(clip.name)} has {width} morph weights for node "
                    f"{channel.node}, whose mesh has {span.stop - span.start} targets; export it again."
                )
            column = _BONE_FLOATS * len(bones) + span.start
        else:
            column = bones[channel.node] + COLUMNS[path].start
        layout += (
            column,
            width,
            len(channel.times),
            _INTERPOLATIONS[channel.interpolation],
            path == "rotation",
        )
    return native.Channels(
        np.array(layout, np.int32),
        np.concatenate([[], *[channel.times for channel in kept]], dtype=np.float32),
        np.concatenate([[], *[channel.values.ravel() for channel in kept]], dtype=float),
    )


def _bends(channels: native.Channels, rest: Float32s, times: Floats, values: Floats) -> Floats:
    """The two terms that bend each straight line between keys into the clip's curve.

    Any stretch of a cubic is a cubic, so the one through its ends and its thirds is the curve itself.
    """
    early, late = (
        channels.evaluate(rest, times[:-1] + t * np.diff(times)).reshape(values[:-1].shape)
        - (values[:-1] + t * np.diff(values, axis=0))
        for t in (1 / 3, 2 / 3)
    )
    return np.stack([9 * early - 4.5 * late, 13.5 * (late - early)], axis=1)


def spline_at(
    rows: Floats, first: NDArray[np.integer], second: NDArray[np.integer], t: Floats, span: Floats
) -> Floats:
    """A glTF cubic spline, the share `t` of the way between two keys that are `span` seconds apart."""
    return np.asarray(
        (2 * t**3 - 3 * t**2 + 1) * rows[3 * first + 1]
        + (t**3 - 2 * t**2 + t) * span * rows[3 * first + 2]
        + (3 * t**2 - 2 * t**3) * rows[3 * second + 1]
        + (t**3 - t**2) * span * rows[3 * second]
    )
