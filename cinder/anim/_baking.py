"""Samples a clip into poses at a list of times, and bakes such poses into a clip."""

import numpy as np

from cinder._errors import BadValueError, quoted
from cinder._maths import Floats, on_short_arcs
from cinder.anim._clips import Clip, ClipChannel
from cinder.anim._keyframes import COLUMNS, poses_at, rest_row
from cinder.anim._skeleton import Skeleton

_FASTEST_RATE = 120  # keys a second
_MOST_BONE_KEYS = 1 << 22
_STILL = 1e-5


def key_times(
    clip: Clip, skeleton: Skeleton, start: float | None = None, end: float | None = None, *, slowest: int = 30
) -> Floats:
    """Evenly spaced times that fall on the clip's own frames, at least `slowest` a second."""
    start, end = clip.start if start is None else start, clip.end if end is None else end
    keys = max((channel.times for channel in clip.channels), key=len, default=np.zeros(1))
    rate = 1 / max(float(np.median(np.diff(keys))), 1e-6) if len(keys) > 1 else 0
    rate = min(rate * np.ceil(0.99 * slowest / rate), _FASTEST_RATE) if rate else slowest
    count = round((end - start) * rate) + 1
    if count * len(skeleton.parents) > _MOST_BONE_KEYS:
        raise BadValueError(
            f"the clip {quoted(clip.name)} is {end - start:.0f} s long, which with {len(skeleton.parents)} "
            f"bones is over the limit of {_MOST_BONE_KEYS:,} keys; cut it into parts."
        )
    return np.linspace(start, end, max(count, 2) if end > start else 1)


def sample_clip(skeleton: Skeleton, clip: Clip, times: Floats) -> tuple[Floats, Floats]:
    """The poses (times, bones, 10), with rows as in `Skeleton.rest`, and the morph weights at each time."""
    rows, count = poses_at(skeleton, clip, times), len(skeleton.parents)
    return rows[:, : 10 * count].reshape(len(times), count, 10), rows[:, 10 * count :]


def bake_clip(
    skeleton: Skeleton, name: str, times: Floats, poses: Floats, morphs: Floats | None = None
) -> Clip:
    """Makes a clip from poses, starting at time zero. What stays at rest gets no channel."""
    count, rest = len(skeleton.parents), rest_row(skeleton).astype(float)
    at_rest, poses = rest[: 10 * count].reshape(count, 10), poses.copy()
    # Led by the rest pose, so that a bone which stays there is seen to.
    turns = poses[..., 3:7] = on_short_arcs(np.concatenate([at_rest[None, :, 3:7], poses[..., 3:7]]))[1:]
    keys, channels = (times - times[0]).astype(np.float32), []
    for path, columns in COLUMNS.items():
        values, resting = poses[..., columns], at_rest[:, columns]
        slack = _STILL * np.maximum(np.abs(resting).max(axis=1), 1e-2 * np.abs(resting).max(initial=0))
        moves = np.ptp(values, axis=0).max(axis=1) > slack
        for bone in np.flatnonzero(moves | (np.abs(values[0] - resting).max(axis=1) > slack)):
            kept = slice(None if moves[bone] else 1)
            rows = values[kept, bone].astype(np.float32)
            channels.append(ClipChannel(skeleton.nodes[bone], path, "LINEAR", keys[kept], rows))
    for node, span in skeleton.morph_ranges().items():
        if morphs is not None and np.abs(morphs[:, span] - rest[10 * count :][span]).max(initial=0) > _STILL:
            channels.append(ClipChannel(node, "weights", "LINEAR", keys, morphs[:, span].astype(np.float32)))
    if count and all(len(channel.times) < len(keys) for channel in channels):
        # A held pose still has a length, which one channel has to carry.
        channels = [each for each in channels if (each.node, each.path) != (skeleton.nodes[0], "rotation")]
        channels.append(
            ClipChannel(skeleton.nodes[0], "rotation", "LINEAR", keys, turns[:, 0].astype(np.float32))
        )
    return Clip(name, tuple(channels), skeleton.hierarchy())
