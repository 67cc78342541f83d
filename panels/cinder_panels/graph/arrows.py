"""Transitions as arrows between the nodes of the canvas."""

import itertools
import math
from collections import Counter

from imgui_bundle import ImVec2, ImVec4, imgui
from imgui_bundle import imgui_node_editor as nodes

from cinder.anim import Transition
from cinder_panels import widgets
from cinder_panels.graph import forms
from cinder_panels.graph.arrange import NODE
from cinder_panels.graph.context import GraphContext
from cinder_panels.widgets import theme

Corners = dict[int, ImVec2]
"""Each node's top left corner, by the index of its state or `ANY`."""
ANY = -1
_GLOW_SECONDS = 0.6


def draw_all(context: GraphContext, corners: Corners, size: ImVec2, *, pointing: bool) -> int | None:
    """Draws every transition, and returns the index of the one under the pointer."""
    layer, scale = context.layer, size.x / NODE[0]
    indices: dict[str | None, int] = {None: ANY} | {state.id: i for i, state in enumerate(layer.states)}
    lanes: Counter[tuple[int, int]] = Counter()
    lines = {}
    for number, each in enumerate(layer.transitions):
        if each.source in indices and each.target in indices:
            ends = indices[each.source], indices[each.target]
            lanes[ends] += 1
            lines[number] = _route(corners[ends[0]], corners[ends[1]], size, (lanes[ends] * 11 - 4) * scale)
    gaps = {number: _distance(imgui.get_mouse_pos(), line) for number, line in lines.items()}
    nearest = min(gaps, key=gaps.__getitem__, default=None)
    if nearest is not None and (gaps[nearest] > 7 * nodes.get_current_zoom() or not pointing):
        nearest = None
    # In a busy graph, only the arrows that could be taken next stand out.
    playing = context.stack[-1].state if context.stack else None
    chosen = playing if context.state is None else layer.states[context.state].id
    for number, line in lines.items():
        transition = layer.transitions[number]
        near = transition.source in (None, chosen)
        color = theme.TEXT if number == nearest else theme.faded(theme.DIM, 1 if near else 0.38)
        color = forms.color_of(context.problems_under((*context.path, "transitions", number)), color)
        if (fade := _running(context, transition)) is not None:
            draw_one(line, theme.faded(theme.GREEN, 0.35), 7 * scale)
            spark = line[0] + (line[1] - line[0]) * fade
            imgui.get_window_draw_list().add_circle_filled(spark, 4.5 * scale, theme.packed(theme.GREEN))
            color = theme.GREEN
        selected = number == context.transition
        draw_one(line, theme.EMBER if selected else color, (2.6 if selected else 1.6) * scale)
        middle = (line[len(line) // 2 - 1] + line[len(line) // 2]) / 2
        mark(f"arrow {number}", middle - ImVec2(2, 2), middle + ImVec2(2, 2))
    return nearest


def _route(source: ImVec2, target: ImVec2, size: ImVec2, offset: float) -> list[ImVec2]:
    half = size / 2
    start, end = source + half, target + half
    if (length := math.dist(start, end)) < 1:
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
    if (length := math.dist(line[-2], line[-1])) < 1:
        return
    canvas, packed = imgui.get_window_draw_list(), theme.packed(color)
    back = (line[-2] - line[-1]) * (widgets.em(0.65) / length)
    base, wing = line[-1] + back, ImVec2(-back.y, back.x) * 0.45
    for start, end in zip(line[:-1], [*line[1:-1], base], strict=True):
        canvas.add_line(start, end, packed, thickness)
    canvas.add_triangle_filled(line[-1], base + wing, base - wing, packed)


def _distance(point: ImVec2, line: list[ImVec2]) -> float:
    nearest = (imgui.internal.im_line_closest_point(a, b, point) for a, b in itertools.pairwise(line))
    return min(math.dist(point, each) for each in nearest)
