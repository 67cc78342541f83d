"""Plays takes in both Cinder and Godot, and judges whether the character does the same."""

import math
import tempfile
from collections.abc import Mapping, Sequence
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from cinder._files import PathLike
from cinder._schema import describe_fields
from cinder.export._godot._project import export_godot
from cinder.export._godot._running import find_godot, play
from cinder.export._traces import Reference, Row, measured, reference_of
from cinder.project import Project, set_value
from cinder.sim import TICK
from cinder.takes import Take

_FIGURES = ("jump_height", "air_time", "top_speed", "stopping_distance")
_OF_MOVES = ("_height", "_distance", "_count")
_SHARE = 0.02
_ROUNDING = 0.0011  # figures are rounded to thousandths
_METRES, _IN_SECONDS = 0.1, 10
_TICKS = 2


class FigurePair(Struct, frozen=True):
    """One figure of a take in both engines. It is None in one whose player never does that thing."""

    name: str
    unit: str
    cinder: float | None
    godot: float | None
    agrees: bool
    """Whether they are within 2% of each other."""


class GodotComparison(Struct, frozen=True, kw_only=True):
    """How one take went in Godot, beside Cinder."""

    take: str
    version: str
    """The version of Godot that played it."""
    ticks: int
    judged_ticks: int
    """How many of its first ticks all the rest is about.

    That is all of them, unless the engines differ only after the player has met a loose body.
    """
    loose_body: str | None
    """The ID of the first loose body or character that the player meets."""
    figures: tuple[FigurePair, ...]
    path_gap: float
    """The farthest apart that the two players get, in metres."""
    path_parts_at: int | None
    """The first tick at which they are over 10 cm apart, or after ten seconds 1 cm for each second."""
    state_lag: int
    """The most ticks by which a change of the animator's state is early or late."""
    states_part_at: int | None
    """The first tick whose state the other engine is not in within two ticks."""
    whole_figures: tuple[FigurePair, ...]
    """The figures of the whole take, judged or not."""
    notes: tuple[str, ...]

    @property
    def passed(self) -> bool:
        """Whether the figures, the path and the states all agree."""
        together = self.path_parts_at is None and self.states_part_at is None
        return together and all(each.agrees for each in self.figures)


def compare_in_godot(
    project: Project, takes: Mapping[str, Take], executable: PathLike | None = None
) -> list[GodotComparison]:
    """Exports a project to a temporary folder, and plays those takes both there and in Cinder.

    With no `executable`, Godot is the one that the variable GODOT names, or else one on the PATH.
    """
    godot = find_godot(executable)
    # The export passes over the states that play by distance, so Cinder must too.
    plain = replace(project, document=set_value(project.document, "player.animator.planting.matching", False))
    references = {name: reference_of(plain, take) for name, take in takes.items()}
    with tempfile.TemporaryDirectory(prefix="cinder-godot-", ignore_cleanup_errors=True) as folder:
        export_godot(project, folder)
        played = play(godot, Path(folder), list(references.values()))
    return [
        compare(project, name, played.version, reference, rows)
        for (name, reference), rows in zip(references.items(), played.takes, strict=True)
    ]


def compare(
    project: Project, name: str, version: str, reference: Reference, rows: Sequence[Row]
) -> GodotComparison:
    contact, whole = reference.loose_contact, _figures(project, reference, reference.rows, rows)

    def judged(ticks: int) -> GodotComparison:
        own, other = reference.rows[:ticks], rows[:ticks]
        gaps = [math.dist(a.position, b.position) for a, b in zip(own, other, strict=True)]
        lags = _lags(reference.rows, rows, ticks)
        too_far = (
            tick for tick, gap in enumerate(gaps, 1) if gap > _METRES * max(1, tick * TICK / _IN_SECONDS)
        )
        return GodotComparison(
            take=name,
            version=version,
            ticks=len(rows),
            judged_ticks=ticks,
            loose_body=contact.entity if contact else None,
            figures=whole if ticks == len(rows) else _figures(project, reference, own, other),
            path_gap=round(max(gaps, default=0.0), 4),
            path_parts_at=next(too_far, None),
            state_lag=max(lags, default=0),
            states_part_at=next((tick for tick, lag in enumerate(lags, 1) if lag > _TICKS), None),
            whole_figures=whole,
            notes=reference.notes,
        )

    result = judged(len(rows))
    return result if result.passed or not contact else judged(contact.tick - 1)


def _figures(
    project: Project, reference: Reference, own: Sequence[Row], other: Sequence[Row]
) -> tuple[FigurePair, ...]:
    ours, theirs = measured(project, reference, own), measured(project, reference, other)
    names = [*_FIGURES, *(move.id + ending for move in project.document.player.moves for ending in _OF_MOVES)]
    units = {each.name: each.unit for each in describe_fields(type(ours))}
    pairs = ((name, getattr(ours, name), getattr(theirs, name)) for name in names if name in units)
    return tuple(FigurePair(name, units[name], a, b, _agree(a, b)) for name, a, b in pairs)


def _agree(ours: float | None, theirs: float | None) -> bool:
    if ours is None or theirs is None:
        return ours is theirs
    return abs(ours - theirs) <= max(_SHARE * abs(ours), _ROUNDING)


def _lags(ours: Sequence[Row], theirs: Sequence[Row], ticks: int) -> list[int]:
    """For each tick, how far away in time each engine has the other's states; at most one over the limit."""

    def lag(rows: Sequence[Row], tick: int, layer: int, state: str) -> int:
        near = range(max(tick - _TICKS, 0), min(tick + _TICKS + 1, len(rows)))
        return min((abs(at - tick) for at in near if rows[at].states[layer] == state), default=_TICKS + 1)

    return [
        max(
            lag(other, tick, layer, state)
            for own, other in ((ours, theirs), (theirs, ours))
            for layer, state in enumerate(own[tick].states)
        )
        for tick in range(ticks)
    ]
