"""Parses the MOTION section of a BVH file."""

import re

import numpy as np

from cinder._errors import BadValueError
from cinder._maths import Floats
from cinder.models._bvh._hierarchy import number
from cinder.models._limits import LONGEST_CLIP, MOST_BVH_KEYS, require_within
from cinder.models._report import Report

_HEADING = re.compile(r"\s*(frames|frame[ \t_]*time)\s*[:=]?\s*(\S*)", re.IGNORECASE)
_WIDEST_NUMBER = 400


def read_frames(
    lines: list[tuple[int, str]], columns: int, joints: int, report: Report
) -> tuple[float, Floats]:
    """The seconds between frames, and one row for each frame. `lines` are the numbered lines after MOTION."""
    stated: dict[bool, tuple[int, float]] = {}
    for place, line in lines[:2]:
        if heading := _HEADING.match(line):
            stated[heading[1].lower() == "frames"] = place, _number_on(place, heading[2])
    if len(stated) < 2:
        raise BadValueError('MOTION is not followed by the lines "Frames:" and "Frame Time:"')
    (count_place, count), (step_place, step) = stated[True], stated[False]
    rows = lines[2:]
    if count < 0 or not count.is_integer():
        raise BadValueError(f"line {count_place}: {count:g} is not a number of frames")
    require_within(int(count) * joints, MOST_BVH_KEYS, "joints times frames")
    if not columns:
        return step, np.zeros((0, 0))
    frames = _table(rows, columns, int(count), joints)
    # Exporters disagree about whether the count includes the first frame.
    if len(frames) < count - 1:
        raise BadValueError(
            f"it is cut short: line {count_place} promises {count:,.0f} frames, and it has {len(frames):,}"
        )
    if len(frames) != count:
        report.corrected(
            f"It says that it has {count:,.0f} frames, but has {len(frames):,}. All of them are used."
        )
    if len(frames) > 1 and not 1e-4 <= step <= LONGEST_CLIP / len(frames):
        raise BadValueError(
            f"line {step_place}: {step:g} is not a frame's length in seconds, such as 0.033333"
        )
    return step, frames


def _table(rows: list[tuple[int, str]], columns: int, count: int, joints: int) -> Floats:
    numbers, total = [], 0
    for place, line in rows:
        require_within(len(line), _WIDEST_NUMBER * columns, f"characters in line {place}")
        numbers.append(_row(place, line))
        total += len(numbers[-1])
        require_within(total // columns * joints, MOST_BVH_KEYS, "or more joints times frames")
    # A frame may be wrapped over several lines, if the total count of numbers is right.
    wrapped = total == count * columns and len(rows) >= 2 * count
    for (place, _), row in zip(rows, numbers, strict=True):
        if len(row) != columns and not wrapped:
            cut = "it is cut short: " if place == rows[-1][0] and len(row) < columns else ""
            raise BadValueError(
                f"{cut}line {place} has {len(row)} numbers, but the joints have {columns} channels"
            )
    return np.concatenate([np.zeros(0), *numbers]).reshape(-1, columns)


def _row(place: int, line: str) -> Floats:
    words = line.split()
    try:
        row = np.array(words, float)
        if np.abs(row).max() <= 1e12:
            return row
    except ValueError:
        pass  # parse again word by word, to name the bad one
    return np.array([_number_on(place, word) for word in words])


def _number_on(place: int, word: str) -> float:
    try:
        return number(word)
    except BadValueError as error:
        raise BadValueError(f"line {place}: {error}") from None
