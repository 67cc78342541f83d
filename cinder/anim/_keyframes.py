"""Cooks a clip into whole poses at shared times, so that the kernel finds its keys once for all bones."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike, NDArray

from cinder._errors import BadValueError, quoted
from cinder._maths import Float32s, Floats, dot, on_short_arcs, unit_rotations
from cinder.anim._clips import ChannelPath, Clip, ClipChannel
from cinder.anim._skeleton import Skeleton

# The kernel's corrected nlerp stays within 1e-5 of slerp across a turn of this many radians.
_WIDEST_TURN = 0.5
_MOST_COOKED_FLOATS = 1 << 27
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
    tracks, rest = _tracks(skeleton, clip), rest_row(skeleton)
    start = clip.start
    times = np.concatenate([[start, clip.end], also_at, *(track.sample_times() for track in tracks)])
    jumps = np.concatenate([[], *(track.jump_times() for track in tracks)])
    distinct = (np.unique(each[each >= start].astype(np.float32)) for each in (times, jumps))
    times = np.sort(np.concatenate(list(distinct))).astype(float)
    just_before = np.append(times[1:] == times[:-1], False)
    curved = any(track.interpolation == "CUBICSPLINE" for track in tracks)
    if len(times) * len(rest) * (3 if curved else 1) > _MOST_COOKED_FLOATS:
        raise BadValueError(f"the clip {quoted(clip.name)} would take over 512 MiB; cut it into parts.")

    poses = np.tile(rest, (len(times), 1))
    curves = np.zeros((len(times) if curved else 0, 2, len(rest)), np.float32)
    for track in tracks:
        poses[:, track.columns] = values = track.evaluate(times, just_before)
        if curved:
            curves[:-1, 0, track.columns], curves[:-1, 1, track.columns] = _bends(track, times, values)
    return times.astype(np.float32), poses, curves


def poses_at(skeleton: Skeleton, clip: Clip, times: Floats) -> Floats:
    """A row as `rest_row` gives for each time, without cooking the clip."""
    poses, count = np.tile(rest_row(skeleton).astype(float), (len(times), 1)), len(skeleton.parents)
    for track in _tracks(skeleton, clip):
        poses[:, track.columns] = track.evaluate(times)
    turns = np.add.outer(_BONE_FLOATS * np.arange(count), np.arange(3, 7))
    poses[:, turns] = unit_rotations(poses[:, turns])
    return poses


class _Track:
    """Channels with the same times, path and interpolation, evaluated together."""

    def __init__(self, members: Sequence[tuple[int, ClipChannel]]) -> None:
        first = members[0][1]
        self.interpolation = first.interpolation
        self.columns = np.add.outer([column for column, _ in members], np.arange(first.components))
        self._keys = first.times.astype(np.float32).astype(float)
        self._values = np.array([channel.values for _, channel in members], float).swapaxes(0, 1)
        self._slerps = first.path == "rotation" and first.interpolation == "LINEAR"
        if first.path == "rotation" and first.interpolation != "CUBICSPLINE":
            self._values = on_short_arcs(unit_rotations(self._values))

    def evaluate(self, times: Floats, just_before: NDArray[np.bool_] | bool = False) -> Floats:
        """The values as glTF defines them; where `just_before`, their limit from earlier times.

        A spline's quaternions are left for the kernel to normalise, so that they stay cubic.
        """
        keys, values = self._keys, self._values
        if len(values) == 1:
            return np.broadcast_to(values, (len(times), *values.shape[1:]))
        after = np.where(just_before, keys.searchsorted(times, "left"), keys.searchsorted(times, "right"))
        first, second = np.maximum(after - 1, 0), np.minimum(after, len(keys) - 1)
        if self.interpolation == "STEP":
            return np.asarray(values[first])
        span = (keys[second] - keys[first])[:, None, None]
        t = np.where(span > 0, (times - keys[first])[:, None, None] / np.where(span > 0, span, 1), 0)
        if self.interpolation == "CUBICSPLINE":
            return spline_at(values, first, second, t, span)
        # Most times of a baked clip are on its keys, and need no blending.
        found, between = values[first], np.flatnonzero(t)
        if len(between):
            a, b, t = found[between], values[second[between]], t[between]
            if self._slerps:
                # Below this angle slerp is a straight line to any precision, and its divisor would vanish.
                angle = np.maximum(np.arccos(np.minimum(dot(a, b), 1)), 1e-8)
                found[between] = (np.sin((1 - t) * angle) * a + np.sin(t * angle) * b) / np.sin(angle)
            else:
                found[between] = a + t * (b - a)
        return np.asarray(found)

    def jump_times(self) -> Floats:
        """The times at which a value jumps."""
        keys = self._keys
        if self.interpolation == "STEP":
            return np.asarray(keys[1:][(self._values[1:] != self._values[:-1]).any(axis=(1, 2))])
        return np.asarray(keys[1:][keys[1:] == keys[:-1]])

    def sample_times(self) -> Floats:
        """The keys, and times between them that split each wide turn."""
        keys, values = self._keys, self._values
        if not self._slerps or len(keys) == 1:
            return keys
        cosines = dot(values[1:], values[:-1]).min(axis=(1, 2), initial=1)
        pieces = np.ceil(2 * np.arccos(cosines) / _WIDEST_TURN).astype(int)
        between = [np.linspace(keys[i], keys[i + 1], pieces[i] + 1)[1:-1] for i in np.flatnonzero(pieces > 1)]
        return np.concatenate([keys, *between])


def _tracks(skeleton: Skeleton, clip: Clip) -> list[_Track]:
    bones = {node: bone for bone, node in enumerate(skeleton.nodes)}
    morphs = skeleton.morph_ranges()
    groups: dict[object, list[tuple[int, ClipChannel]]] = {}
    for channel in {(each.node, each.path): each for each in clip.channels if each.node in bones}.values():
        if channel.path == "weights":
            span = morphs.get(channel.node, slice(0, 0))
            if channel.components != span.stop - span.start:
                raise BadValueError(
                    f"the clip {quoted(clip.name)} has {channel.components} morph weights for node "
                    f"{channel.node}, whose mesh has {span.stop - span.start} targets; export it again."
                )
            column = _BONE_FLOATS * len(bones) + span.start
        else:
            column = _BONE_FLOATS * bones[channel.node] + COLUMNS[channel.path].start
        key = (channel.times.tobytes(), channel.path, channel.interpolation, channel.values.shape)
        groups.setdefault(key, []).append((column, channel))
    return [_Track(members) for members in groups.values()]


def _bends(track: _Track, times: Floats, values: Floats) -> tuple[Floats, Floats]:
    """The two terms that bend each straight line between keys into the track's curve.

    Any stretch of a cubic is a cubic, so the one through its ends and its thirds is the curve itself.
    """
    early, late = (
        track.evaluate(times[:-1] + t * np.diff(times)) - (values[:-1] + t * np.diff(values, axis=0))
        for t in (1 / 3, 2 / 3)
    )
    return 9 * early - 4.5 * late, 13.5 * (late - early)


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
