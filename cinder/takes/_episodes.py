"""Finds each jump, start, stop and turn in a replay, and measures it."""

import itertools
import math
from collections.abc import Iterator
from typing import Literal, TypeAlias

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from cinder._maths import Floats
from cinder.sim import TICK
from cinder.takes._columns import Columns, first_of, spans

AT_REST = 0.01  # m/s
NEAR = 0.999  # of a speed, which float32 positions only ever come close to
_JOLT = 1.5  # times its braking: it has run into something
_REVERSAL = math.radians(135)
_LONGEST_FLICK = 6  # ticks for which a stick that is being reversed may pass through its centre
_FACES = math.radians(5)

Kind: TypeAlias = Literal["jump", "start", "stop", "turn"]
_Found: TypeAlias = Iterator[tuple[int, int, dict[str, float]]]


class Episode(Struct, frozen=True):
    """One jump, start, stop or turn of the player in a replay, with its own figures."""

    kind: Kind
    number: int
    """Its place among those of its kind, from 1."""
    first_tick: int
    last_tick: int
    figures: dict[str, float]
    """Metres, seconds and m/s. A jump has `height`, `time_to_apex`, `time` and `distance`, and the others
    have `speed`, `time` and `distance`."""
    ground: str | None
    """The ID of the entity that the player stands on as it ends, which for a jump is where it lands."""

    def __hash__(self) -> int:
        return hash((self.kind, self.number, self.first_tick, self.last_tick))

    @property
    def name(self) -> str:
        """The start of its figures' full names: "jump2" in "jump2.height"."""
        return f"{self.kind}{self.number}"


def find_episodes(motion: Columns) -> tuple[Episode, ...]:
    """Returns them in the order in which they begin. Rounding drops only float32's noise."""
    steps = np.linalg.norm(np.diff(motion.position, axis=0), axis=1)
    teleported = np.append(False, steps > np.linalg.norm(motion.velocity[1:], axis=1) * TICK + 1)
    is_pushed = (motion.action("move_x") != 0) | (motion.action("move_y") != 0)
    upright = motion.grounded & ~teleported
    for each in motion._move_ticks:
        upright[each.tick] &= all(motion._moves[move.id].overlay for move in each.active)
    found: dict[Kind, _Found] = {
        "jump": _jumps(motion, teleported),
        "start": _starts(motion, is_pushed, upright),
        "stop": _stops(motion, is_pushed, upright),
        "turn": _turns(motion, is_pushed, upright),
    }
    episodes = [
        Episode(
            kind,
            number,
            first,
            last,
            {k: round(float(v), 3) for k, v in figures.items()},
            motion.ground[last],
        )
        for kind, each in found.items()
        for number, (first, last, figures) in enumerate(each, 1)
    ]
    return tuple(sorted(episodes, key=lambda each: each.first_tick))


def _jumps(motion: Columns, teleported: NDArray[np.bool_]) -> _Found:
    """A move that rises in mid-air, such as a double jump, is part of the jump that it is done in."""
    ends = motion.grounded | np.append((motion.jumped | teleported)[1:], True)
    lifts = [
        each.tick
        for each in motion._move_ticks
        if any(move.phase == "active" and motion._moves[move.id].height for move in each.active)
    ]
    heights, falls = motion.position[:, 1], motion.velocity[:, 1] <= 0
    for first in np.flatnonzero(motion.jumped[1:]).tolist():
        first += 1
        last = first + first_of(ends[first:])
        # Only while it rises: landing on a ledge that it then steps up is no part of the jump.
        lifted = max([first, *(tick for tick in lifts if tick <= last)])
        top = lifted + first_of(falls[lifted:last])
        apex = first + int(heights[first : top + 1].argmax())
        figures = {
            "height": heights[apex] - heights[first - 1],
            "time_to_apex": _time_of_apex(apex, motion.velocity[:, 1]) - (first - 1) * TICK,
            "time": (last - first + 1) * TICK,
            "distance": math.dist(motion.position[first - 1, ::2], motion.position[last, ::2]),
        }
        yield first, last, figures


def _time_of_apex(apex: int, rise: Floats) -> float:
    """The apex lies between ticks, where the rise of the two before it would have slowed to nothing."""
    last = apex if rise[apex] > 0 else apex - 1
    slowing = rise[last - 1] - rise[last] if last else 0
    return float(last + rise[last] / slowing if 0 < rise[last] <= slowing else apex) * TICK


def _measured(motion: Columns, first: int, last: int, speed: float) -> tuple[int, int, dict[str, float]]:
    distance = motion.speed[first : last + 1].sum() * TICK
    return first, last, {"speed": speed, "time": (last - first + 1) * TICK, "distance": distance}


def _starts(motion: Columns, is_pushed: NDArray[np.bool_], upright: NDArray[np.bool_]) -> _Found:
    """From a push of the stick at rest, until the speed levels off. One that is cut short does not count."""
    speed = motion.speed
    for first, end in spans(is_pushed):
        end = first + first_of(~upright[first:end])
        last = first + first_of(np.diff(speed[first:end]) < 1e-3)
        if speed[first - 1] < AT_REST and last + 1 < end and speed[last] > AT_REST:
            yield _measured(motion, first, first + first_of(speed[first:] >= speed[last] * NEAR), speed[last])


def _stops(motion: Columns, is_pushed: NDArray[np.bool_], upright: NDArray[np.bool_]) -> _Found:
    """A stop counts only if braking alone brings it to rest, on the ground, before the next push."""
    speed, braking = motion.speed, np.zeros(len(motion.speed))
    for row, value in motion._brakings.items():
        braking[row:] = value
    is_smooth = upright & (np.abs(np.diff(speed, prepend=0)) <= _JOLT * braking * TICK + AT_REST)
    for first, end in spans(~is_pushed):
        last = first + first_of(speed[first:end] < AT_REST)
        if first and last < end and is_smooth[first : last + 1].all() and speed[first - 1] * NEAR > AT_REST:
            yield _measured(motion, first, last, speed[first - 1])


def _turns(motion: Columns, is_pushed: NDArray[np.bool_], upright: NDArray[np.bool_]) -> _Found:
    """From a reversal of the stick, until it faces the new way and goes that way as fast as it will."""
    ways = motion.action("heading") - np.arctan2(motion.action("move_x"), motion.action("move_y"))
    own, pushes = motion.velocity - motion.ground_velocity, np.flatnonzero(is_pushed)
    reverses = (np.cos(np.diff(ways[pushes])) < math.cos(_REVERSAL)) & (np.diff(pushes) <= _LONGEST_FLICK + 1)
    changes = [(int(pushes[at]), int(pushes[at + 1])) for at in np.flatnonzero(reverses)]
    for (before, first), (_, end) in itertools.pairwise([*changes, (0, len(ways))]):
        end = first + first_of(~(upright & is_pushed)[first:end])
        way = ways[first:end]
        along = -own[first:end, 0] * np.sin(way) - own[first:end, 2] * np.cos(way)
        is_level = np.append(np.diff(along) < 1e-3, False) & (along > AT_REST)
        last = first + first_of(is_level & (np.cos(motion.heading[first:end] - way) > math.cos(_FACES)))
        if last < end and motion.speed[before] > AT_REST and upright[before:first].all():
            yield _measured(motion, before + 1, last, motion.speed[before])
