"""Transitions as arrows between the nodes of the canvas."""

import itertools
import math
import time
from collections import Counter
from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
from imgui_bundle import ImVec2, ImVec4, imgui

from cinder.anim import Layer, Transition
from cinder_panels import widgets
from cinder_panels.graph import forms, nodes, routing
from cinder_panels.graph.arrange import ANY, NODE, Point
from cinder_panels.graph.context import GraphContext
from cinder_panels.widgets import theme

_GLOW_SECONDS, _ROUTING_SECONDS = 0.6, 0.004
_MOST_MARKS = 60


class View(NamedTuple):
    """Where the canvas is on screen: the pixel of its origin, and the pixels in one of its units."""

    x: float
    y: float
    zoom: float

    def on_screen(self, point: Point) -> ImVec2:
        """Returns the pixel of a point of the canvas."""
        return ImVec2(self.x + point[0] * self.zoom, self.y + point[1] * self.zoom)

    def on_canvas(self, pixel: ImVec2) -> Point:
        """Returns the point of the canvas at a pixel."""
        return (pixel.x - self.x) / self.zoom, (pixel.y - self.y) / self.zoom


class _Shape(NamedTuple):
    line: list[ImVec2]
    head: tuple[ImVec2, ImVec2, ImVec2] | None


class Arrows:
    """A layer's arrows. It keeps their shapes, since a large graph has too many to work out in each frame."""

    def __init__(self) -> None:
        self.lines: dict[int, list[Point]] = {}
        """Each transition's line on the canvas, by its index."""
        self.unrouted: set[int] = set()
        """The transitions that are still drawn straight, whatever is in their way."""
        self._ends: dict[int, tuple[int, int, int]] = {}
        self._middles = np.zeros((0, 2))
        self._boxes = np.zeros((0, 2, 2))
        self._shapes: dict[int, _Shape] = {}
        self._view = View(0, 0, 0)

    def lay_out(self, layer: Layer, corners: Mapping[int, Point]) -> None:
        """Follows a change to the layer, or to its nodes' top left corners, of which `ANY`'s is the last."""
        indices: dict[str | None, int] = {None: ANY} | {state.id: i for i, state in enumerate(layer.states)}
        middles = np.array(list(corners.values()), float) + np.divide(NODE, 2)
        is_alike = middles.shape == self._middles.shape
        moved = (middles != self._middles).any(axis=1) if is_alike else np.ones(len(middles), bool)
        lanes: Counter[tuple[int, int]] = Counter()
        old_ends, old_lines, self._ends, self.lines = self._ends, self.lines, {}, {}
        self._middles, places, has_moved = middles, list(map(tuple, middles.tolist())), moved.tolist()
        for number, each in enumerate(layer.transitions):
            if each.source in indices and each.target in indices:
                source, target = pair = indices[each.source], indices[each.target]
                self._ends[number] = ends = (source, target, lanes[pair])
                lanes[pair] += 1
                # An arrow keeps its way until it is routed again, or it would flicker during a drag.
                if old_ends.get(number) == ends and not (has_moved[source] or has_moved[target]):
                    self.lines[number] = old_lines[number]
                else:
                    self.lines[number] = routing.straight(places[source], places[target], ends[2])
        if moved.any() or self._ends != old_ends:
            self.unrouted, self._shapes = set(self.lines), {}
            self._boxes = np.zeros((len(layer.transitions), 2, 2)) + np.nan
            for number in self.lines:
                self._note_box(number)

    def draw(
        self, context: GraphContext, view: View, seen: tuple[Point, Point], *, pointing: bool
    ) -> int | None:
        """Draws the transitions in the `seen` part of the canvas, and returns the one under the pointer."""
        layer, canvas, scale = context.layer, imgui.get_window_draw_list(), max(view.zoom, 0.6)
        is_seen = (self._boxes[:, 1] > seen[0]) & (self._boxes[:, 0] < seen[1])
        numbers = np.flatnonzero(is_seen.all(axis=1)).tolist()
        if nodes.is_readable(view.zoom):  # from further off there may be hundreds, and a state is a speck
            self._route(numbers)
        if view != self._view:
            self._view, self._shapes = view, {}
        for number in numbers:
            if number not in self._shapes:
                self._shapes[number] = _shape([view.on_screen(each) for each in self.lines[number]], scale)
        nearest = self._under_pointer() if pointing else None
        # In a busy graph, only the arrows that could be taken next stand out.
        playing = context.stack[-1].state if context.stack else None
        chosen = {layer.states[index].id for index in context.states} or {playing or ""}
        dim, bright = (theme.packed(theme.faded(theme.DIM, share)) for share in (0.38, 1))
        path = (*context.path, "transitions")
        for number in numbers:
            transition, shape, thickness = layer.transitions[number], self._shapes[number], 1.6 * scale
            color = bright if transition.source is None or transition.source in chosen else dim
            if problems := context.problems_under((*path, number)):
                color = theme.packed(forms.color_of(problems, theme.DIM))
            elif number == nearest:
                color = theme.packed(theme.TEXT)
            if transition.target == playing and (fade := _running(context, transition)) is not None:
                _draw(canvas, shape, theme.packed(theme.faded(theme.GREEN, 0.35)), 7 * scale)
                color = theme.packed(theme.GREEN)
                canvas.add_circle_filled(_along(shape.line, fade), 4.5 * scale, color)
            if number == context.transition:
                color, thickness = theme.packed(theme.EMBER), 2.6 * scale
            _draw(canvas, shape, color, thickness)
        for number in numbers[:_MOST_MARKS]:
            x, y = _along(self._shapes[number].line, 0.5)
            widgets.marks[f"arrow {number}"] = (x - 2, y - 2, x + 2, y + 2)
        return nearest

    def _note_box(self, number: int) -> None:
        xs, ys = zip(*self.lines[number], strict=True)
        self._boxes[number] = (min(xs), min(ys)), (max(xs), max(ys))

    def _route(self, numbers: list[int]) -> None:
        """Leads as many of these arrows round the states in their way as there is time for in a frame."""
        deadline = time.perf_counter() + _ROUTING_SECONDS
        for number in (each for each in numbers if each in self.unrouted) if self.unrouted else ():
            source, target, lane = self._ends[number]
            (x, y), (to_x, to_y) = self._middles[[source, target]].tolist()
            others = np.delete(self._middles, [source, target], axis=0)
            self.lines[number] = routing.around((x, y), (to_x, to_y), lane, others)
            self._note_box(number)
            self.unrouted.remove(number)
            self._shapes.pop(number, None)
            if time.perf_counter() > deadline:
                break

    def _under_pointer(self) -> int | None:
        pointer, reach = imgui.get_mouse_pos(), widgets.em(0.45)
        point, slack = np.array(self._view.on_canvas(pointer)), reach / self._view.zoom
        is_close = ((self._boxes[:, 0] < point + slack) & (self._boxes[:, 1] > point - slack)).all(axis=1)
        close = (each for each in np.flatnonzero(is_close).tolist() if each in self._shapes)
        gaps = {each: _distance(pointer, self._shapes[each].line) for each in close}
        nearest = min(gaps, key=gaps.__getitem__, default=None)
        return nearest if nearest is not None and gaps[nearest] <= reach else None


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


def draw_one(line: list[ImVec2], color: ImVec4, scale: float) -> None:
    """Draws an arrow along a line of pixels."""
    _draw(imgui.get_window_draw_list(), _shape(line, scale), theme.packed(color), 2 * scale)


def _shape(line: list[ImVec2], scale: float) -> _Shape:
    tip = line[-1]
    if (length := math.hypot(line[-2].x - tip.x, line[-2].y - tip.y)) < 1:
        return _Shape(line, None)
    back = (line[-2] - tip) * (10 * scale / length)
    base, wing = tip + back, ImVec2(-back.y, back.x) * 0.45
    return _Shape([*line[:-1], base], (tip, base + wing, base - wing))


def _draw(canvas: imgui.ImDrawList, shape: _Shape, color: int, thickness: float) -> None:
    line = shape.line
    for index in range(1, len(line)):
        canvas.add_line(line[index - 1], line[index], color, thickness)
    if shape.head:
        canvas.add_triangle_filled(*shape.head, color)


def _along(line: list[ImVec2], share: float) -> ImVec2:
    """Returns the point that is that share of the way along a line."""
    if len(line) == 2:
        return line[0] + (line[1] - line[0]) * share
    lengths = [math.hypot(b.x - a.x, b.y - a.y) for a, b in itertools.pairwise(line)]
    left = sum(lengths) * share
    for (start, end), length in zip(itertools.pairwise(line), lengths, strict=True):
        if left < length:
            return start + (end - start) * (left / length)
        left -= length
    return line[-1]


def _distance(point: ImVec2, line: list[ImVec2]) -> float:
    nearest = (imgui.internal.im_line_closest_point(a, b, point) for a, b in itertools.pairwise(line))
    return min(math.hypot(point.x - each.x, point.y - each.y) for each in nearest)
