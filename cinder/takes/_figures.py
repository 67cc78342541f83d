"""The figures that say how a take feels, and how each is measured."""

import functools
import math
from collections.abc import Sequence
from typing import Annotated, Any

from msgspec import Struct, defstruct
from msgspec.structs import asdict

from cinder._errors import BadValueError, quoted
from cinder._schema import about
from cinder.audio import ImpactLog
from cinder.audio._internal import log_totals
from cinder.physics import CharacterState, Ground
from cinder.sim import TICK
from cinder.sim._internal import Actions

_SILENCE = 1e-6
_AT_REST = 0.01  # m/s
_JOLT = 1.5  # times its braking: it has run into something
_NEAR = 0.999  # of the top speed, which float32 positions only ever come close to


class Metrics(Struct, frozen=True, kw_only=True):
    """The figures that were measured from a replay. One is None if the take never does that thing.

    `describe_fields` gives each figure's help and unit. The figures of the player's moves, and those of any
    rules, are further fields.
    """

    jump_height: Annotated[float, about("How far the highest jump rises above its take-off", "m")]
    air_time: Annotated[float, about("How long the highest jump lasts, from take-off to landing", "s")]
    air_distance: Annotated[float, about("How far the highest jump goes over the ground", "m")]
    top_speed: Annotated[float, about("The highest speed over the ground, less a platform's own", "m/s")]
    time_to_top_speed: (
        Annotated[float, about("How long the acceleration that first reached top speed took", "s")] | None
    )
    stopping_distance: (
        Annotated[float, about("How far the fastest stop goes, from letting go to rest", "m")] | None
    )
    foot_slide: Annotated[float, about("How far a planted foot slips, on average", "m")] | None
    footsteps: Annotated[int, about("How many footsteps there were, landings included")]
    impacts_played: Annotated[int, about("How many contacts between bodies made a sound")]
    impacts_dropped: Annotated[int, about("How many contacts were too soft, had no route or found no voice")]
    peak_level: Annotated[float, about("The mix's highest level, as heard from behind the player", "dB")]


def measure(
    states: Sequence[CharacterState],
    actions: Sequence[Actions],
    brakings: Sequence[float],
    log: ImpactLog,
    peak: float,
    slide: float | None,
) -> Metrics:
    """Works out the figures. `states` begin before the first tick. Rounding drops only float32's noise."""
    height, air_time, air_distance = _highest_jump(states)
    top_speed, time_to_top_speed = _top_speed(states)
    stopping_distance = _stopping_distance(states, actions, brakings)
    footsteps, played, dropped = log_totals(log)
    return Metrics(
        jump_height=round(height, 3),
        air_time=round(air_time, 3),
        air_distance=round(air_distance, 3),
        top_speed=round(top_speed, 3),
        time_to_top_speed=time_to_top_speed and round(time_to_top_speed, 3),
        stopping_distance=stopping_distance and round(stopping_distance, 3),
        foot_slide=slide and round(slide, 4),
        footsteps=footsteps,
        impacts_played=played,
        impacts_dropped=dropped,
        peak_level=round(20 * math.log10(max(peak, _SILENCE)), 3),
    )


class Figure(Struct, frozen=True, array_like=True):
    """A figure that `Metrics` does not declare: one of a move's, or of the rules' own."""

    name: str
    value: float | int | None
    help: str = "One of the rules' own figures"
    unit: str = ""


def with_figures(metrics: Metrics, figures: Sequence[Figure]) -> Metrics:
    """Returns the metrics with those figures as further fields."""
    values: dict[str, Any] = asdict(metrics)
    for figure in figures:
        if figure.name in values or hasattr(Metrics, figure.name):
            raise BadValueError(
                f"there would be two figures named {quoted(figure.name)}; "
                "rename the move, or the rules' figure, that gives the second."
            )
        values[figure.name] = figure.value
    fields = tuple((figure.name, figure.help, figure.unit) for figure in figures)
    return _metrics_type(fields)(**values) if figures else metrics


@functools.lru_cache(32)
def _metrics_type(figures: tuple[tuple[str, str, str], ...]) -> type[Metrics]:
    fields = [(name, Annotated[float, about(help, unit)] | None) for name, help, unit in figures]
    made = defstruct("Metrics", fields, bases=(Metrics,), kw_only=True)
    assert issubclass(made, Metrics)
    return made


def _highest_jump(states: Sequence[CharacterState]) -> tuple[float, float, float]:
    """The height, air time and distance of the highest jump."""
    best = (0.0, 0.0, 0.0)
    for first in (tick for tick, state in enumerate(states) if tick and state.jumped):
        last = first
        while last + 1 < len(states) and states[last].ground is not Ground.WALKABLE:
            if states[last + 1].jumped or _teleported(states[last], states[last + 1]):
                break
            last += 1
        start, end = states[first - 1].position, states[last].position
        # Only while it rises: landing on a ledge that it then steps up is no part of the jump.
        top = next((tick for tick in range(first, last) if states[tick].velocity[1] <= 0), last)
        height = max(state.position[1] for state in states[first : top + 1]) - start[1]
        if height > best[0] + 1e-4:  # of jumps that are alike, the first
            best = (height, (last - first + 1) * TICK, math.dist(start[::2], end[::2]))
    return best


def _ground_speed(state: CharacterState) -> float:
    return math.dist(state.velocity[::2], state.ground_velocity[::2])


def _top_speed(states: Sequence[CharacterState]) -> tuple[float, float | None]:
    """The top speed, and the time that it took to reach."""
    speeds = [_ground_speed(state) for state in states]
    top = max(speeds)
    if top < _AT_REST:
        return top, None
    first = reached = next(tick for tick, speed in enumerate(speeds) if speed >= top * _NEAR)
    while first and speeds[first - 1] < speeds[first] - 1e-3:
        first -= 1
    return top, (reached - first) * TICK


def _stopping_distance(
    states: Sequence[CharacterState], actions: Sequence[Actions], brakings: Sequence[float]
) -> float | None:
    """A stop counts only if braking alone brings it to rest, on the ground, before the next push."""
    fastest, distance = _AT_REST, None
    began: float | None = None
    travelled, was_pushed = 0.0, False
    for before, after, given, braking in zip(states, states[1:], actions, brakings, strict=False):
        pushed = bool(given["move_x"] or given["move_y"])
        if was_pushed and not pushed:
            began, travelled = _ground_speed(before), 0.0
        jolted = abs(_ground_speed(after) - _ground_speed(before)) > _JOLT * braking * TICK + _AT_REST
        if pushed or jolted or after.ground is not Ground.WALKABLE or _teleported(before, after):
            began = None
        was_pushed = pushed
        if began is not None:
            travelled += _ground_speed(after) * TICK
            if _ground_speed(after) < _AT_REST:
                if began * _NEAR > fastest:
                    fastest, distance = began, travelled
                began = None
    return distance


def _teleported(before: CharacterState, after: CharacterState) -> bool:
    return math.dist(before.position, after.position) > math.hypot(*after.velocity) * TICK + 1
