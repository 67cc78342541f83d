"""Chooses which takes of an FBX or BVH file become clips, and names them."""

import re
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from cinder._errors import printable, quoted
from cinder.anim import Clip, ClipChannel, Skeleton
from cinder.anim._internal import COLUMNS
from cinder.models._gltf._animations import ClipNames
from cinder.models._report import Report

# What exporters call a take that nobody named. Blender adds the armature's name and a layer's.
_STOCK_NAME = re.compile(
    r".*mixamo\.com.*|(.*\|)?(take[ _]?0*1|unreal take|default take|scene|)(\.\d+)?(\|[^|]*layer[^|]*)?",
    re.IGNORECASE,
)
_LONGEST_STOCK_NAME = 200


def is_stock_name(name: str) -> bool:
    """Whether it is one that says less than the name of the clip's file."""
    return len(name) <= _LONGEST_STOCK_NAME and bool(_STOCK_NAME.fullmatch(name))


def kept_takes(
    takes: Sequence[tuple[str, tuple[ClipChannel, ...]]],
    skeleton: Skeleton,
    path: Path,
    frame: float,
    report: Report,
) -> list[Clip]:
    """`frame` is a frame's length in seconds. The skeleton's nodes are numbered as its bones are."""
    idle = [_is_idle(channels, skeleton) for _, channels in takes]
    names, hierarchy, all_idle, clips = ClipNames((), report), skeleton.hierarchy(), all(idle), []
    for (name, channels), is_idle in zip(takes, idle, strict=True):
        stock = is_stock_name(name)
        # A long take may hold the rest pose on purpose, but not an unnamed one that came with real ones.
        if is_idle and ((stock and not all_idle) or all(each.times[-1] <= 1.01 * frame for each in channels)):
            report.ignored("Takes that move nothing", quoted(name or path.stem))
        else:
            clips.append(Clip(names.take(printable(path.stem) if stock else name), channels, hierarchy))
    return clips


def _is_idle(channels: Sequence[ClipChannel], skeleton: Skeleton) -> bool:
    # The longest first: it is the likeliest to end the search.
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
