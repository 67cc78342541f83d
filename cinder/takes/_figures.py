"""The figures that say how a take feels, and how each is measured."""

import functools
import math
import re
from collections.abc import Sequence
from typing import Annotated, Any

import numpy as np
from msgspec import Struct, defstruct
from msgspec.structs import asdict

from cinder._errors import BadValueError, quoted, suggest
from cinder._schema import about
from cinder.sim import TICK, measure_slide
from cinder.sim._internal import largest_snap
from cinder.takes._columns import Columns, first_of
from cinder.takes._episodes import AT_REST, NEAR, Episode

_SILENCE = 1e-6
MIX_FIGURES = ("impacts_played", "impacts_dropped", "peak_level")
_EPISODE_FIGURE = re.compile(r"(jump|start|stop|turn)([1-9][0-9]{0,8})\.(.*)")


class Metrics(Struct, frozen=True, kw_only=True):
    """The figures that were measured from a replay. One is None if the take never does that thing,
    or if it needs the mix and that was not rendered.

    `describe_fields` gives each figure's help and unit. The figures of the player's moves, and those of any
    rules, are further fields.
    """

    jump_height: Annotated[
        float, about("How far the highest jump rises above its take-off, double jumps included", "m")
    ]
    time_to_apex: Annotated[float, about("How long the highest jump takes to reach its top", "s")] | None = (
        None
    )
    air_time: Annotated[float, about("How long the highest jump lasts, from take-off to landing", "s")]
    air_distance: Annotated[float, about("How far the highest jump goes over the ground", "m")]
    top_speed: Annotated[float, about("The highest speed over the ground, less a platform's own", "m/s")]
    time_to_top_speed: (
        Annotated[float, about("How long the acceleration that first reached top speed took", "s")] | None
    )
    stopping_distance: (
        Annotated[float, about("How far the fastest stop goes, from letting go to rest", "m")] | None
    )
    time_to_turn: (
        Annotated[
            float, about("How long the fastest turn round takes, from reversing the stick to full speed", "s")
        ]
        | None
    ) = None
    foot_slide: Annotated[float, about("How far a planted foot slips, on average", "m")] | None
    foot_snap: (
        Annotated[
            float, about("The largest change in an ankle's displacement from one tick to the next", "m")
        ]
        | None
    ) = None
    footsteps: Annotated[int, about("How many footsteps there were, landings included")]
    impacts_played: Annotated[int, about("How many contacts between bodies made a sound")] | None
    impacts_dropped: (
        Annotated[int, about("How many contacts were too soft, had no route or found no voice")] | None
    )
    peak_level: (
        Annotated[float, about("The mix's highest level, as heard from behind the player", "dB")] | None
    )


class Sound(Struct, frozen=True):
    """What a replay sounded like. Only the footsteps are known without rendering the mix."""

    footsteps: int
    played: int | None = None
    dropped: int | None = None
    peak: float | None = None


def measure(motion: Columns, episodes: Sequence[Episode], sound: Sound) -> Metrics:
    """Works out the figures. Rounding drops only float32's noise."""
    jump, stop, turn = (
        _greatest(episodes, kind, by)
        for kind, by in (("jump", "height"), ("stop", "speed"), ("turn", "speed"))
    )
    top_speed, time_to_top_speed = _top_speed(motion)
    slide, snap = _footwork(motion._feet)
    return Metrics(
        jump_height=jump.get("height", 0.0),
        time_to_apex=jump.get("time_to_apex"),
        air_time=jump.get("time", 0.0),
        air_distance=jump.get("distance", 0.0),
        top_speed=round(top_speed, 3),
        time_to_top_speed=time_to_top_speed and round(time_to_top_speed, 3),
        stopping_distance=stop.get("distance"),
        time_to_turn=turn.get("time"),
        foot_slide=slide and round(slide, 4),
        foot_snap=snap and round(snap, 4),
        footsteps=sound.footsteps,
        impacts_played=sound.played,
        impacts_dropped=sound.dropped,
        peak_level=None if sound.peak is None else round(20 * math.log10(max(sound.peak, _SILENCE)), 3),
    )


def figure_of(name: str, metrics: Metrics, episodes: Sequence[Episode]) -> float | None:
    """Returns a figure by its name. That of an episode that did not happen is None."""
    values: dict[str, float | None] = asdict(metrics)
    if name in values:
        return values[name]
    if not (found := _EPISODE_FIGURE.fullmatch(name)):
        own = [f"{each.name}.{key}" for each in episodes for key in each.figures]
        raise BadValueError(f"there is no figure {quoted(name)}. {suggest(name, [*values, *own])}")
    kind, number, key = found.groups()
    keys = ("height", "time_to_apex", "time", "distance") if kind == "jump" else ("speed", "time", "distance")
    if key not in keys:
        raise BadValueError(f"a {kind} has no figure {quoted(key)}. {suggest(key, keys)}")
    return next(
        (each.figures[key] for each in episodes if (each.kind, each.number) == (kind, int(number))), None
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


def _greatest(episodes: Sequence[Episode], kind: str, by: str) -> dict[str, float]:
    """The figures of the highest or the fastest of a kind. Of those that are alike, it is the first."""
    best: dict[str, float] = {}
    for each in episodes:
        if each.kind == kind and each.figures[by] * NEAR > best.get(by, 0):
            best = each.figures
    return best


def _footwork(rows: Sequence[bytes]) -> tuple[float | None, float | None]:
    """The slide and the snap. If an edit changed the number of legs, only the last number is measured."""
    size = next((len(row) for row in reversed(rows) if row), 0)
    if not size:
        return None, None
    kept = [row for row in rows if len(row) == size]
    feet = np.frombuffer(b"".join(kept)).reshape(len(kept), -1, 3, 3)
    return measure_slide(feet[:, :, :2]).metres_per_plant, largest_snap(feet[:, :, 2])


def _top_speed(motion: Columns) -> tuple[float, float | None]:
    """The top speed, and the time that it took to reach."""
    speeds, top = motion.speed, float(motion.speed.max())
    if top < AT_REST:
        return top, None
    reached = first_of(speeds >= top * NEAR)
    return top, first_of(np.diff(speeds[: reached + 1])[::-1] <= 1e-3) * TICK
