"""What a solve is asked for, and how far a replay is from it."""

import math

from msgspec import Struct

from cinder._errors import BadValueError, quoted
from cinder._maths import scalar
from cinder._schema import describe_fields
from cinder.sim import TICK
from cinder.takes._replay import Replay

_SHARE = 0.01  # of a wanted value, within which it counts as met
_ROUNDING = 0.001
_NEVER = 100.0  # tolerances: how bad it is for a figure to be none, or for a place never to be neared
_LANDING = 0.02  # m, which counts as one tolerance


class Goal(Struct, frozen=True, kw_only=True):
    """One thing to solve for: a figure at a `value` or from `low` to `high`, or a place to `land_on`."""

    figure: str | None = None
    """A name that `Replay.figure` takes, such as "jump_height" or "stop2.distance"."""
    value: float | None = None
    """It is met within 1%, or for a time within half a tick if that is more."""
    low: float | None = None
    high: float | None = None
    land_on: str | None = None
    """The ID of an entity that the player is to come down on, at any time in the take."""
    take: str | None = None
    """The name of the take that it is measured in. Left out, that is the first."""

    def __post_init__(self) -> None:
        numbers = [
            scalar(each, "a goal's value") for each in (self.value, self.low, self.high) if each is not None
        ]
        is_figure = self.figure and numbers and not (self.value is not None and len(numbers) > 1)
        if (self.figure or numbers) if self.land_on else not is_figure:
            raise BadValueError(
                "a goal is a figure with a value, a figure with a range, or a place to land on."
            )
        if numbers != sorted(numbers):
            raise BadValueError(f"the range of {quoted(self.figure)} runs backward; swap its ends.")

    def __str__(self) -> str:
        where = f" in {self.take}" if self.take else ""
        if self.land_on:
            return f"landing on {self.land_on}{where}"
        if self.value is not None:
            return f"{self.figure} = {self.value:g}{where}"
        if self.low is not None and self.high is not None:
            return f"{self.figure} from {self.low:g} to {self.high:g}{where}"
        bound = f"most {self.high:g}" if self.low is None else f"least {self.low:g}"
        return f"{self.figure} at {bound}{where}"


class Score(Struct, frozen=True):
    """How one replay does on one goal."""

    value: float | None
    """The figure, or for a place how many metres the nearest landing was from its top."""
    miss: float
    """How far off it is, with a sign, in tolerances. The optimiser brings it to zero."""
    met: bool


def score(goal: Goal, replay: Replay) -> Score:
    if goal.land_on:
        metres, has_landed = next(
            (miss, landed) for id, miss, landed in replay._landings if id == goal.land_on
        )
        if math.isinf(metres):
            return Score(None, _NEVER * 10, False)
        return Score(
            0.0 if has_landed else round(metres, 3), metres / _LANDING + (not has_landed), has_landed
        )
    assert goal.figure
    value = replay.figure(goal.figure)
    if value is None:
        return Score(None, _NEVER, False)
    if goal.value is not None:
        miss = (value - goal.value) / _tolerance(goal.figure, goal.value, replay)
        return Score(value, miss, abs(miss) <= 1)
    low, high = -math.inf if goal.low is None else goal.low, math.inf if goal.high is None else goal.high
    if low <= value <= high:
        return Score(value, 0, True)
    # It aims a little inside the range, or it would creep up to the edge and never cross it.
    edge = low if value < low else high
    return Score(
        value,
        (value - edge) / _tolerance(goal.figure, edge, replay) + math.copysign(0.5, value - edge),
        False,
    )


def _tolerance(figure: str, wanted: float, replay: Replay) -> float:
    units = {field.name: field.unit for field in describe_fields(type(replay.metrics))}
    is_in_ticks = (units.get(figure) == "s" or figure.endswith(".time")) and "apex" not in figure
    return max(abs(wanted) * _SHARE, TICK / 2 + _ROUNDING if is_in_ticks else _ROUNDING)
