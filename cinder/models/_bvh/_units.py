"""Guesses the unit of a BVH file, which states none, from the size of its skeleton."""

import math
from collections.abc import Sequence

_UNITS = {
    "metres": 1.0,
    "feet": 0.3048,
    "decimetres": 0.1,
    "the units of the CMU motion capture database": 0.056444,
    "inches": 0.0254,
    "centimetres": 0.01,
    "millimetres": 0.001,
}
_TOE_TO_FINGERTIP = 2.2  # in metres, along the bones of an adult
# These units are rare, so a file that could be in one of them or a neighbouring unit gets the neighbour.
_RARE = {"feet": 1.3, "decimetres": 1.3}


def guess_unit(parents: Sequence[int], lengths: Sequence[float]) -> tuple[str, float]:
    """The name and length in metres of the unit that brings the skeleton closest to an adult's size."""
    reach = _longest_path(parents, lengths)
    if reach < 1e-9:
        return "metres", 1.0
    name = min(
        _UNITS,
        key=lambda each: (
            abs(math.log(reach * _UNITS[each] / _TOE_TO_FINGERTIP)) + math.log(_RARE.get(each, 1))
        ),
    )
    return name, _UNITS[name]


def _longest_path(parents: Sequence[int], lengths: Sequence[float]) -> float:
    """The longest path along the bones. Unlike a height, it does not depend on the rest pose or up axis."""
    below = [0.0] * len(parents)
    between_tips = 0.0
    for joint in reversed(range(len(parents))):
        if (parent := parents[joint]) >= 0:
            branch = below[joint] + lengths[joint]
            if below[parent] > 0:
                between_tips = max(between_tips, below[parent] + branch)
            below[parent] = max(below[parent], branch)
    return between_tips or max(below)
