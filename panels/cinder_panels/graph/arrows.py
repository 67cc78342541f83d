"""Transitions as arrows between the nodes of the canvas."""

import itertools
import math
from collections import Counter
from typing import NamedTuple

import numpy as np
from imgui_bundle import ImVec2, ImVec4, imgui
from imgui_bundle import imgui_node_editor as nodes

from cinder.anim import Layer, Transition
from cinder_panels import widgets
from cinder_panels.graph import forms
from cinder_panels.graph.arrange import NODE
from cinder_panels.graph.context import GraphContext
from cinder_panels.widgets import theme

Corners = dict[int, ImVec2]
"""Each node's top left corner, by the index of its state or `ANY`."""
ANY = -1
_GLOW_SECONDS = 0.6
_MOST_MARKS = 60


class _Shape(NamedTuple):
    line: list[ImVec2]
    strokes: list[tuple[ImVec2, ImVec2]]
    head: tuple[ImVec2, ImVec2, ImVec2] | None


class Arrows:
    """A layer's arrows. It keeps their shapes, since a large graph has too many to work out in each frame."""

    def __init__(self) -> None:
        self._shapes: dict[int, _Shape] = {}
        self._known: dict[tuple[float, ...], _Shape] = {}
        self._numbers = np.zeros(0, int)
        self._ends = np.zeros((0, 2, 2))

    def lay_out(self, layer: Layer, corners: Corners, size: ImVec2) -> None:
        """Works out the shapes of the arrows that are new or have moved."""
        indices: dict[str | None, int] = {None: ANY} | {state.id: i for i, state in enumerate(layer.states)}
        lanes: Counter[tuple[int, int]] = Counter()
        known, self._known, self._shapes, ends = self._known, {}, {}, []
        for number, each in enumerate(layer.transitions):
            if each.source in indices and each.target in indices:
                pair = indices[each.source], indices[each.target]
                lanes[pair] += 1
                start, end, offset = corners[pair[0]], corners[pair[1]], (lanes[pair] * 11 - 4) / NODE[0]
                key = (start.x, start.y, end.x, end.y, offset, size.x)
                shape = known.get(key) or _shape(_route(start, end, size, offset * size.x))
                self._shapes[number] = self._known[key] = shape
                ends.append(key[:4])
        self._numbers = np.array(list(self._shapes), int)
        self._ends = np.array(ends).reshape(-1, 2, 2) + np.array([size.x, size.y]) / 2

    def draw(self, context: GraphContext, view: widgets.Rect, size: ImVec2, *, pointing: bool) -> int | None:
        """Draws the transitions in that part of the canvas, and returns the one under the pointer."""
        layer, scale, canvas = context.layer, size.x / NODE[0], imgui.get_window_draw_list()
        nearest = self._under_pointer(size) if pointing else None
        is_seen = (self._ends.max(axis=1) > view[:2]) & (self._ends.min(axis=1) < view[2:])
        seen = self._numbers[is_seen.all(axis=1)].tolist()
        # In a busy graph, only the arrows that could be taken next stand out.
        playing = context.stack[-1].state if context.stack else None
        chosen = playing if context.state is None else layer.states[context.state].id
        dim, bright = (theme.packed(theme.faded(theme.DIM, share)) for share in (0.38, 1))
        path = (*context.path, "transitions")
        for number in seen:
            transition, shape, thickness = layer.transitions[number], self._shapes[number], 1.6 * scale
            color = bright if transition.source in (None, chosen) else dim
            if problems := context.problems_under((*path, number)):
                color = theme.packed(forms.color_of(problems, theme.DIM))
            elif number == nearest:
                color = theme.packed(theme.TEXT)
            if transition.target == playing and (fade := _running(context, transition)) is not None:
                _draw(canvas, shape, theme.packed(theme.faded(theme.GREEN, 0.35)), 7 * scale)
                color, (start, end, *_) = theme.packed(theme.GREEN), shape.line
                canvas.add_circle_filled(start + (end - start) * fade, 4.5 * scale, color)
            if number == context.transition:
                color, thickness = theme.packed(theme.EMBER), 2.6 * scale
            _draw(canvas, shape, color, thickness)
        for number in seen[:_MOST_MARKS]:
            line = self._shapes[number].line
            middle = (line[len(line) // 2 - 1] + line[len(line) // 2]) / 2
            mark(f"arrow {number}", middle - ImVec2(2, 2), middle + ImVec2(2, 2))
        return nearest

    def _under_pointer(self, size: ImVec2) -> int | None:
        pointer, reach = imgui.get_mouse_pos(), 7 * nodes.get_current_zoom()
        starts, ways = self._ends[:, 0] - (pointer.x, pointer.y), self._ends[:, 1] - self._ends[:, 0]
        shares = np.clip(-(starts * ways).sum(axis=1) / np.maximum((ways**2).sum(axis=1), 1), 0, 1)
        # An arrow runs beside the line between its nodes' middles, and a loop stands over its node.
        is_close = np.hypot(*(starts + ways * shares[:, None]).T) < reach + size.x
        gaps = {
            each: _distance(pointer, self._shapes[each].line) for each in self._numbers[is_close].tolist()
        }
        nearest = min(gaps, key=gaps.__getitem__, default=None)
        return nearest if nearest is not None and gaps[nearest] <= reach else None


def _route(source: ImVec2, target: ImVec2, size: ImVec2, offset: float) -> list[ImVec2]:
    half = size / 2
    start, end = source + half, target + half
    if (length := math.hypot(end.x - start.x, end.y - start.y)) < 1:
        top, wide = start.y - half.y, offset + half.y / 2
        return [ImVec2(start.x + x * wide, top - y * wide) for x, y in ((1, 0), (1, 1), (-1, 1), (-1, 0))]
    along = (end - start) / length
    aside = ImVec2(-along.y, along.x) * min(offset, half.y)

    def to_edge(sign: int) -> ImVec2:
        axes = ((half.x, aside.x, along.x * sign), (half.y, aside.y, along.y * sign))
        reach = min(
            (math.copysign(extent + 3, way) - shift) / way for extent, shift, way in axes if abs(way) > 1e-6
        )
        return aside + along * (sign * reach)

    return [start + to_edge(1), end + to_edge(-1)]


def mark(name: str, low: ImVec2, high: ImVec2) -> None:
    """Does what `widgets.mark` does, for a box on the canvas."""
    low, high = nodes.canvas_to_screen(low), nodes.canvas_to_screen(high)
    widgets.marks[name] = (low.x, low.y, high.x, high.y)


def _running(context: GraphContext, transition: Transition) -> float | None:
    """Returns how far a transition's crossfade has come, if it is under way or has just ended."""
    if not context.stack or (now := context.stack[-1]).state != transition.target:
        return None
    change = next((each for each in reversed(context.status.changes) if each.target == now.state), None)
    if change is None or change.played or transition.source != (None if now.from_any else change.source):
        return None
    if change.values.keys() != {condition.parameter for condition in transition.conditions}:
        return None
    return now.fade if now.fade < 1 or context.status.time - change.time < _GLOW_SECONDS else None


def draw_one(line: list[ImVec2], color: ImVec4, thickness: float) -> None:
    """Draws an arrow along a line of points."""
    _draw(imgui.get_window_draw_list(), _shape(line), theme.packed(color), thickness)


def _shape(line: list[ImVec2]) -> _Shape:
    if (length := math.hypot(line[-2].x - line[-1].x, line[-2].y - line[-1].y)) < 1:
        return _Shape(line, [], None)
    back = (line[-2] - line[-1]) * (widgets.em(0.65) / length)
    base, wing = line[-1] + back, ImVec2(-back.y, back.x) * 0.45
    strokes = list(zip(line[:-1], [*line[1:-1], base], strict=True))
    return _Shape(line, strokes, (line[-1], base + wing, base - wing))


def _draw(canvas: imgui.ImDrawList, shape: _Shape, color: int, thickness: float) -> None:
    for start, end in shape.strokes:
        canvas.add_line(start, end, color, thickness)
    if shape.head:
        canvas.add_triangle_filled(*shape.head, color)


def _distance(point: ImVec2, line: list[ImVec2]) -> float:
    nearest = (imgui.internal.im_line_closest_point(a, b, point) for a, b in itertools.pairwise(line))
    return min(math.hypot(point.x - each.x, point.y - each.y) for each in nearest)
