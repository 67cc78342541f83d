"""Turns the animations of an FBX or BVH file into clips: it names them, and drops the empty ones."""

import re
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from cinder._errors import printable, quoted
from cinder.anim import Clip, ClipChannel, Skeleton
from cinder.anim._internal import COLUMNS
from cinder.models._gltf._animations import ClipNames
from cinder.models._report import Report

# What exporters call an animation that nobody named. Blender adds the armature's name and a layer's.
_STOCK_NAME = re.compile(
    r".*mixamo\.com.*|(.*\|)?(take[ _]?0*1|unreal take|default take|scene|)(\.\d+)?(\|[^|]*layer[^|]*)?",
    re.IGNORECASE,
)
_LONGEST_STOCK_NAME = 200


def is_stock_name(name: str) -> bool:
    """Whether a clip's name is an exporter's default, so that the file's name is a better one."""
    return len(name) <= _LONGEST_STOCK_NAME and bool(_STOCK_NAME.fullmatch(name))


def kept_clips(
    animations: Sequence[tuple[str, tuple[ClipChannel, ...]]],
    skeleton: Skeleton,
    path: Path,
    frame: float,
    report: Report,
) -> list[Clip]:
    """The clips worth keeping. `frame` is in seconds, and the skeleton's node and bone indices must agree."""
    empty = [_moves_nothing(channels, skeleton) for _, channels in animations]
    names, hierarchy, all_empty, clips = ClipNames((), report), skeleton.hierarchy(), all(empty), []
    for (name, channels), is_empty in zip(animations, empty, strict=True):
        stock = is_stock_name(name)
        # A long animation may hold the rest pose on purpose, but not an unnamed one that came with real ones.
        if is_empty and (
            (stock and not all_empty) or all(each.times[-1] <= 1.01 * frame for each in channels)
        ):
            report.ignored("Animations that move nothing", quoted(name or path.stem))
        else:
            clips.append(Clip(names.unique(printable(path.stem) if stock else name), channels, hierarchy))
    return clips


def _moves_nothing(channels: Sequence[ClipChannel], skeleton: Skeleton) -> bool:
    # Longest first, since a long channel is the likeliest to move and so end the search.
    longest_first = sorted(channels, key=lambda channel: -len(channel.times))
    return all(_is_at_rest(channel, skeleton) for channel in longest_first)


def _is_at_rest(channel: ClipChannel, skeleton: Skeleton) -> bool:
    if channel.path == "weights":
        return np.allclose(channel.values, skeleton.morphs[channel.node], atol=1e-4)
    rest = skeleton.rest[channel.node, COLUMNS[channel.path]]
    values = channel.values
    if channel.path == "rotation":
        values = values * np.where(values @ rest < 0, -1, 1)[:, None]
    return bool(np.abs(values - rest).max() <= 1e-3 * np.abs(rest).max() + 1e-6)
