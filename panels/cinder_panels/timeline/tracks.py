"""Draws a stretch of the timeline's moments, as tracks."""

import itertools
import math
import zlib
from collections.abc import Callable, Sequence
from functools import partial
from operator import attrgetter
from typing import Any

from imgui_bundle import ImVec2, ImVec4, imgui

from cinder.anim import Layer
from cinder.physics import Ground
from cinder.sim import TICK
from cinder.takes import Moment
from cinder_panels import widgets
from cinder_panels.text.moves import hit_text, report_text
from cinder_panels.timeline.stretch import Stretch
from cinder_panels.widgets import theme

_MOST_REPORTS = 12
_STICK = ("move_x", "move_y")
_CAMERA = ("heading", "look_x", "look_y", "zoom")
_GROUNDS = {
    Ground.WALKABLE: ("ground", theme.GREEN),
    Ground.STEEP: ("steep", theme.RED),
    Ground.AIR: ("air", theme.BLUE),
}
_GROUND, _WEIGHTS = attrgetter("player.ground"), attrgetter("weights")

Track = tuple[str, float, Callable[[Stretch, float, float], None]]
"""A track's name, its share of the height, and what draws it."""


def _block(left: float, top: float, right: float, bottom: float, color: ImVec4, text: str = "") -> None:
    imgui.get_window_draw_list().add_rect_filled((left, top), (right, bottom), theme.packed(color, 0.55))
    _caption(text, left, top, right, bottom)


def _caption(text: str, left: float, top: float, right: float, bottom: float) -> None:
    """Writes the text in that rectangle, if there is room for all of it."""
    if text and right - left > imgui.calc_text_size(text).x + 4:
        widgets.draw_text(text, left + 3, (top + bottom - widgets.em()) / 2, theme.TEXT)


def _speed_of(moment: Moment) -> float:
    """To the centimetre a second, so that a steady speed is one run."""
    return round(math.hypot(*moment.player.velocity[::2]), 2)


def _held(moment: Moment) -> tuple[bool, tuple[str, ...]]:
    """Whether any character's stick is pushed, and the other actions that are not zero."""
    everyone = (moment.actions, *moment.characters.values())
    names = list(
        {
            name: None
            for actions in everyone
            for name, value in actions.items()
            if value and name not in _CAMERA
        }
    )
    return any(name in _STICK for name in names), tuple(name for name in names if name not in _STICK)


def _state(moment: Moment) -> str:
    return moment.weights[0][0]


def _running(moment: Moment) -> tuple[tuple[str, str], ...]:
    return tuple((each.id, each.phase) for each in moment.moves)


def _move_names(moment: Moment) -> str:
    return " + ".join(each.id for each in moment.moves)


def _move_marks(moment: Moment) -> tuple[str, ...]:
    return (*(each.outcome for each in moment.reports), *("hit" for _ in moment.hits))


def _event_marks(moment: Moment) -> tuple[str, ...]:
    return ("event",) * bool(moment.events) + ("command",) * bool(moment.commands)


def _sound_marks(moment: Moment) -> tuple[bool, ...]:
    return tuple(bool(cue.footstep) for cue in moment.cues)


def _color_of(action: str) -> ImVec4:
    """The same colour for an action in every project and every run, and never the stick's grey."""
    return theme.SERIES[zlib.crc32(action.encode()) % (len(theme.SERIES) - 1)]


def _input(stretch: Stretch, top: float, bottom: float) -> None:
    line = bottom - (bottom - top) * 0.22
    for left, right, (moving, actions) in stretch.runs(_held):
        if moving:
            _block(left, line + 1, right, bottom, theme.TEXT)
        for place, action in enumerate(actions):
            band = (line - top) / len(actions)
            _block(left, top + place * band, right, top + (place + 1) * band, _color_of(action))
        _caption(" + ".join(actions), left, top, right, line)


def _speed(stretch: Stretch, top: float, bottom: float) -> None:
    runs = list(stretch.runs(_speed_of))
    scale = (bottom - top - 2) / max([7, *(speed for _, _, speed in runs)])
    tick = stretch.x(1) - stretch.x(0)
    points: list[Any] = []
    for left, right, speed in runs:
        y, last = bottom - 1 - speed * scale, right - stretch.stride * tick
        points.append(ImVec2(left + tick, y))
        if last > left + tick / 2:
            points.append(ImVec2(last + tick, y))
    imgui.get_window_draw_list().add_polyline(points, theme.packed(theme.EMBER), widgets.em(0.12), 0)


def _ground(stretch: Stretch, top: float, bottom: float) -> None:
    for left, right, ground in stretch.runs(_GROUND):
        word, color = _GROUNDS[ground]
        _block(left, top, right, bottom, color, word)


def _animator(stretch: Stretch, top: float, bottom: float) -> None:
    states = stretch.states
    for left, right, weights in stretch.runs(_WEIGHTS):
        y = top
        for index, weight in sorted((states.index(id), weight) for id, weight in weights if id in states):
            _block(left, y, right, y + weight * (bottom - top), theme.SERIES[(index + 1) % len(theme.SERIES)])
            y += weight * (bottom - top)
    for left, right, state in stretch.runs(_state):
        _caption(state, left, top, right, bottom)


def _layers(layers: Sequence[Layer], stretch: Stretch, top: float, bottom: float) -> None:
    """Draws the states of some layers over the base. One that plays nothing leaves a gap."""
    colors = {
        state.id: theme.SERIES[(index + 3) % len(theme.SERIES)]
        for index, state in enumerate(each for layer in layers for each in layer.states)
        if state.tree
    }
    shown = [
        (left, right, [each for each in weights if each[0] in colors])
        for left, right, weights in stretch.runs(_WEIGHTS)
    ]
    for left, right, weights in shown:
        y, height = bottom, (bottom - top) / max(sum(weight for _, weight in weights), 1)
        for id, weight in weights:
            _block(left, y - weight * height, right, y, colors[id])
            y -= weight * height
    for names, group in itertools.groupby(shown, lambda run: " + ".join(id for id, w in run[2] if w > 0.5)):
        runs = list(group)
        _caption(names, runs[0][0], top, runs[-1][1], bottom)


def _moves(stretch: Stretch, top: float, bottom: float) -> None:
    """Draws moves in their phases' colours, an overlay in the top half, and marks refusals and hits."""
    canvas, size = imgui.get_window_draw_list(), min((bottom - top) * 0.25, widgets.em(0.35))
    middle = (top + bottom) / 2
    for left, right, running in stretch.runs(_running):
        for id, phase in running:
            upper = id in stretch.overlays
            band = (top, middle) if upper else (middle if len(running) > 1 else top, bottom)
            _block(left, band[0], right, band[1], theme.PHASES[phase])
    marks = list(stretch.marks(_move_marks))
    for x, outcome in marks:
        if outcome == "started":  # a move of a tick or two may fall between the samples
            canvas.add_rect_filled((x - 1, top), (x, bottom), theme.packed(theme.EMBER))
        elif outcome == "refused":
            corners = (x - size, bottom), (x, bottom - 1.5 * size), (x + size, bottom)
            canvas.add_triangle_filled(*corners, theme.packed(theme.DIM))
    runs = list(stretch.runs(_move_names))
    for (left, right, names), after in itertools.zip_longest(runs, runs[1:]):
        # A quick move is narrower than its name, which may run on into the gap after it.
        _caption(names, left, top, after[1] if after and not after[2] else right, bottom)
    for x in (x for x, kind in marks if kind == "hit"):
        canvas.add_ngon_filled((x, top + size), size, theme.packed(theme.RED), 4)


def _events(stretch: Stretch, top: float, bottom: float) -> None:
    canvas, size = imgui.get_window_draw_list(), min((bottom - top) * 0.4, widgets.em(0.35))
    colors = {"event": theme.packed(theme.TEXT), "command": theme.packed(theme.AMBER)}
    for x, kind in stretch.marks(_event_marks):
        canvas.add_ngon_filled((x, (top + bottom) / 2), size, colors[kind], 4)


def _sounds(stretch: Stretch, top: float, bottom: float) -> None:
    canvas = imgui.get_window_draw_list()
    for x, is_step in stretch.marks(_sound_marks):
        color = theme.packed(theme.GREEN if is_step else theme.EMBER)
        canvas.add_rect_filled((x - 1, (top + bottom) / 2 - 2 if is_step else top), (x + 1, bottom), color)


_TRACKS: tuple[Track, ...] = (
    ("Input", 1.4, _input),
    ("Speed", 1.6, _speed),
    ("Ground", 1, _ground),
    ("Moves", 1.4, _moves),
    ("Animator", 1.4, _animator),
    ("Events", 1, _events),
    ("Sounds", 1, _sounds),
)


def tracks_for(layers: Sequence[Layer], has_moves: bool, lines: float) -> list[Track]:
    """Returns the tracks to draw in a height of so many lines. Layers that do not fit share a track."""
    tracks = [each for each in _TRACKS if has_moves or each[0] != "Moves"]
    room = max(int(lines - sum(share for _, share, _ in tracks)), 1)
    groups = [layers[i : i + 1] for i in range(len(layers))]
    groups = groups if len(groups) <= room else [*groups[: room - 1], layers[room - 1 :]]
    at = [name for name, _, _ in tracks].index("Animator") + 1
    tracks[at:at] = [
        (f"+ {group[0].name}" if len(group) == 1 else f"+ {len(group)} layers", 1.1, partial(_layers, group))
        for group in groups
    ]
    return tracks


def _in_words(actions: dict[str, float]) -> list[str]:
    held = ((name, value) for name, value in actions.items() if value and name != "heading")
    return [name if value == 1 else f"{name} {value:.2g}" for name, value in held]


def describe(moment: Moment, tick: int, nearby: Sequence[Moment] = ()) -> str:
    """Returns a moment in words. Moves' reports and hits last one tick, so those `nearby` are told too."""
    lines = {
        "Input": _in_words(moment.actions),
        **{f"Input of {id}": _in_words(actions) for id, actions in moment.characters.items()},
        "Moves": [f"{each.id} ({each.phase}, {each.time:.2f} s in)" for each in moment.moves],
        "Animator": [f"{id} {weight:.0%}" for id, weight in moment.weights],
        "Events": [*moment.events, *(type(command).__name__ for command in moment.commands)],
        "Sounds": [f"{cue.output} at {cue.volume_db:.0f} dB" for cue in moment.cues],
    }
    head = (
        f"Tick {tick}, {tick * TICK:.2f} s: {_speed_of(moment):.2f} m/s, {_GROUNDS[moment.player.ground][0]}"
    )
    listed = (f"{name}: {', '.join(words)}" for name, words in lines.items() if words)
    reports = (
        (f"{each.character}'s " if each.character else "") + report_text(each)
        for at in nearby
        for each in at.reports
    )
    hits = (hit_text(each) for at in nearby for each in at.hits)
    return "\n".join([head, *listed, *list(dict.fromkeys([*reports, *hits]))[:_MOST_REPORTS]])
