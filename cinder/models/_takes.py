"""Chooses which takes of an FBX or BVH file become clips, and names them."""

import re
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from msgspec.structs import replace

from cinder._errors import printable, quoted
from cinder.anim import Clip, ClipChannel, Skeleton
from cinder.anim._clips import ChannelPath
from cinder.models._gltf._animations import ClipNames
from cinder.models._report import Report

# What exporters call a take that nobody named. Blender adds the armature's name and a layer's.
_STOCK_NAME = re.compile(
    r"(.*\|)?(mixamo\.com|take[ _]?0*1|unreal take|default take|scene|motion|animstack|)"
    r"(\.\d{3})?(\|[^|]*layer[^|]*)*",
    re.IGNORECASE,
)
_LONGEST_STOCK_NAME = 200
COLUMNS: dict[ChannelPath, slice] = {
    "translation": slice(0, 3),
    "rotation": slice(3, 7),
    "scale": slice(7, 10),
}


def kept_takes(
    takes: Sequence[Clip], skeleton: Skeleton, path: Path, frame: float, report: Report
) -> list[Clip]:
    """`frame` is a frame's length in seconds. The skeleton's nodes are numbered as its bones are."""
    names, clips = ClipNames((), report), []
    for take in takes:
        # A longer take may hold still on purpose, and one frame may be a pose.
        brief = take.end <= 1.01 * frame
        if not take.channels or (brief and all(_is_at_rest(channel, skeleton) for channel in take.channels)):
            report.ignored("Takes that move nothing", quoted(take.name or path.stem))
            continue
        stock = len(take.name) <= _LONGEST_STOCK_NAME and _STOCK_NAME.fullmatch(take.name)
        clips.append(replace(take, name=names.take(printable(path.stem) if stock else take.name)))
    return clips


def _is_at_rest(channel: ClipChannel, skeleton: Skeleton) -> bool:
    if channel.path == "weights":
        return np.allclose(channel.values, skeleton.morphs[channel.node], atol=1e-4)
    rest = skeleton.rest[channel.node, COLUMNS[channel.path]]
    values = channel.values
    if channel.path == "rotation":
        values = values * np.where(values @ rest < 0, -1, 1)[:, None]
    return bool(np.abs(values - rest).max() <= 1e-3 * np.abs(rest).max() + 1e-6)
