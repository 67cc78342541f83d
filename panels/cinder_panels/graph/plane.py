"""A 2D blend's children as points to drag, over a map of their weights or of the foot slide."""

import functools
import math
import re

import numpy as np
from imgui_bundle import ImVec2, imgui
from numpy.typing import NDArray

from cinder import printable
from cinder.anim import Blend2D
from cinder_panels import widgets
from cinder_panels.graph import slide_plot
from cinder_panels.graph.context import GraphContext
from cinder_panels.graph.slide_map import Measurement, Point, SlideMap
from cinder_panels.state.blend_trees import name_of
from cinder_panels.state.document import KeyPath
from cinder_panels.widgets import fields, scale, theme

Bounds = tuple[float, float, float]
"""The x and y of the plane's middle, and how far it reaches from there."""
_CELLS, _GRID, _BEARINGS, _RINGS = 22, 9, 16, 5
_SOURCE = re.compile(r"(?<=.) \(mannequin\)$")  # how a borrowed clip is marked; the table has room for it


def bounds_of(tree: Blend2D) -> Bounds:
    """Returns bounds that hold a blend's points, with a margin."""
    points = np.array([child.point for child in tree.children])
    x, y = (points.min(axis=0) + points.max(axis=0)) / 2
    return float(x), float(y), max(float(np.ptp(points, axis=0).max()) * 0.68, 1.0)


@functools.lru_cache(4)
def points_over(tree: Blend2D, strafe_speed: float) -> tuple[Point, ...]:
    """Returns the points at which to measure a blend's slide: rings for a velocity, and else a grid."""
    x, y, reach = bounds_of(tree)
    steps = np.linspace(-reach, reach, _GRID).tolist()
    grid = tuple((round(x + across, 2), round(y + up, 2)) for across in steps for up in steps)
    if not _is_velocity(tree):
        return grid
    fastest = max(strafe_speed, 0.5, *(math.hypot(*child.point) for child in tree.children))
    rings = [fastest * 1.1 * (ring + 1) / _RINGS for ring in range(_RINGS)]
    if strafe_speed:
        rings[int(np.abs(np.subtract(rings, strafe_speed)).argmin())] = strafe_speed
    turns = [math.tau * step / _BEARINGS for step in range(_BEARINGS)]
    points = (
        (round(r * math.sin(t), 2) + 0.0, round(r * math.cos(t), 2) + 0.0) for r in rings for t in turns
    )
    seen = tuple(each for each in points if max(abs(each[0] - x), abs(each[1] - y)) <= reach)
    return seen if len(seen) >= 2 * _BEARINGS else grid


def _is_velocity(tree: Blend2D) -> bool:
    return {tree.x, tree.y} == {"right_speed", "forward_speed"}


def _corners(bounds: Bounds) -> NDArray[np.float64]:
    steps = np.linspace(-bounds[2], bounds[2], _CELLS + 1)
    return np.stack(np.meshgrid(bounds[0] + steps, bounds[1] - steps), axis=-1).reshape(-1, 2)


def _packed_rows(colors: NDArray[np.floating], alpha: NDArray[np.floating]) -> list[list[int]]:
    packed = (np.column_stack([colors, alpha]).clip(0, 1) * 255).astype(np.uint8)
    return [row.tolist() for row in packed.view("<u4").reshape(_CELLS + 1, -1)]


@functools.lru_cache(maxsize=1)
def _weight_colors(tree: Blend2D, bounds: Bounds) -> list[list[int]]:
    """Returns the map's colours, top row first. Each mixes the children's colours by their weights."""
    weights = tree.weights(np.clip(_corners(bounds), -1e6, 1e6))
    palette = np.array([[*theme.SERIES[i % len(theme.SERIES)]][:3] for i in range(len(tree.children))])
    return _packed_rows(weights @ palette, 0.06 + 0.6 * weights.max(axis=1) ** 2)


@functools.lru_cache(maxsize=1)
def _slide_colors(shown: Measurement, answered: int, bounds: Bounds, is_stale: bool) -> list[list[int]]:
    """Returns the colours of the slide, which fade away from where it was measured. Stale ones are grey."""
    points, known = np.array(shown.points), ~np.isnan(shown.metres)
    between = np.linalg.norm(points[:, None] - points, axis=2)
    spacing = max(float(np.sort(between, axis=1)[:, min(2, len(points) - 1)].max()), 1e-6)
    gaps = np.linalg.norm(_corners(bounds)[:, None] - points[known], axis=2) / spacing
    weights = 1 / (gaps**4 + 1e-6)
    weights /= np.maximum(weights.sum(axis=1, keepdims=True), 1e-30)
    colors = weights @ np.array(
        [[*slide_plot.color_of(each, graded=True)][:3] for each in shown.metres[known]]
    ).reshape(-1, 3)
    alpha = np.interp(gaps.min(axis=1, initial=9), (0.55, 0.8), (0.2 if is_stale else 0.55, 0))
    return _packed_rows(np.repeat(colors[:, :1], 3, axis=1) if is_stale else colors, alpha)


def draw(
    context: GraphContext, path: KeyPath, tree: Blend2D, bounds: Bounds, side: float, slides: SlideMap | None
) -> Point | None:
    """Draws a 2D blend as a square of `side` pixels, coloured by the `slides` or else by the weights.

    It returns the point under the pointer while that is pressed between the children.
    """
    origin, canvas, em = imgui.get_cursor_screen_pos(), imgui.get_window_draw_list(), widgets.em()
    size, (mid_x, mid_y, reach) = ImVec2(side, side), bounds

    def on_screen(x: float, y: float) -> ImVec2:
        across, down = (min(max(0.5 + each / (2 * reach), 0), 1) for each in (x - mid_x, mid_y - y))
        return origin + ImVec2(across, down) * side

    def pointed() -> tuple[float, float]:
        pointer = (imgui.get_mouse_pos() - origin) / side
        across, down = (min(max(each, 0), 1) * 2 - 1 for each in (pointer.x, pointer.y))
        return round(mid_x + across * reach, 2), round(mid_y - down * reach, 2)

    canvas.add_rect_filled(origin, origin + size, theme.packed(theme.WELL))
    shown = slides and slides.shown
    is_stale = bool(slides and shown is not slides.latest)
    heat = _slide_colors(shown, shown.answered, bounds, is_stale) if shown else _weight_colors(tree, bounds)
    xs, ys = (np.linspace(start, start + side, _CELLS + 1).tolist() for start in (origin.x, origin.y))
    for row in range(_CELLS):
        upper, lower = heat[row], heat[row + 1]
        for i in range(_CELLS):
            corners = upper[i], upper[i + 1], lower[i + 1], lower[i]
            canvas.add_rect_filled_multi_color((xs[i], ys[row]), (xs[i + 1], ys[row + 1]), *corners)
    _scales(context, tree, bounds, origin, side)
    if slides and _is_velocity(tree):
        radius = context.doc.current.player.character.walk_speed * side / (2 * reach)
        canvas.push_clip_rect(origin, origin + size, True)
        canvas.add_circle(
            origin + ImVec2(reach - mid_x, reach + mid_y) * (side / (2 * reach)),
            radius,
            theme.packed(theme.BLUE),
        )
        canvas.pop_clip_rect()

    centres = [on_screen(*child.point) for child in tree.children]
    for index, (child, centre) in enumerate(zip(tree.children, centres, strict=True)):
        point = (*path, "children", index, "point")
        imgui.set_cursor_screen_pos(centre - ImVec2(em, em) * 0.4)
        imgui.invisible_button(fields.mark_name(point), (em * 0.8, em * 0.8))
        widgets.mark(f"graph handle {fields.mark_name(point)}")
        widgets.tooltip(name_of(child), "Drag to move it.")
        if imgui.is_item_activated():
            context.select_children([index], adding=imgui.get_io().key_ctrl or imgui.get_io().key_shift)
        radius = em * (0.42 if imgui.is_item_hovered() or imgui.is_item_active() else 0.3)
        rim = theme.TEXT if index in context.children else theme.WELL
        canvas.add_circle_filled(centre, radius + em * 0.12, theme.packed(rim))
        canvas.add_circle_filled(centre, radius, theme.packed(theme.SERIES[index % len(theme.SERIES)]))
        if imgui.is_item_active() and imgui.is_mouse_dragging(imgui.MouseButton_.left, 1):
            context.doc.edit(point, pointed(), "Move a point", point)
    _names(tree, centres, origin, side)

    x, y = (context.status.parameters.get(name, 0) for name in (tree.x, tree.y))
    canvas.add_circle(on_screen(x, y), em * 0.55, theme.packed(theme.TEXT), thickness=em * 0.13)
    if is_stale:
        widgets.draw_text("Out of date", origin.x + side / 2, origin.y + em * 1.6, theme.AMBER, 0.5)
    imgui.set_cursor_screen_pos(origin)
    imgui.invisible_button("plane", size)
    widgets.mark("graph plane")
    if imgui.is_item_hovered():
        text = slide_plot.text_at(slides, pointed()) if slides else "Each colour shows where that clip plays."
        ring = "The blue ring is the walk speed, at which the player strafes. " * bool(
            slides and _is_velocity(tree)
        )
        widgets.tooltip(text or "No slide is measured here.", f"{ring}Press or drag to preview the blend.")
    return pointed() if imgui.is_item_active() else None


def _scales(context: GraphContext, tree: Blend2D, bounds: Bounds, origin: ImVec2, side: float) -> None:
    """Draws the grid, its numbers along the bottom and the left, and each axis's parameter."""
    canvas, em, (mid_x, mid_y, reach) = imgui.get_window_draw_list(), widgets.em(), bounds
    end, most, values = origin + ImVec2(side, side), int(side / em / 2.2), context.status.parameters
    with widgets.small_font():
        for tick, label in scale.ticks(mid_x - reach, mid_x + reach, most):
            x = origin.x + side * (0.5 + (tick - mid_x) / (2 * reach))
            canvas.add_line((x, origin.y), (x, end.y), theme.packed(theme.TEXT, 0.06 if tick else 0.2))
            if origin.x + em < x < end.x - em / 2:
                widgets.draw_text(label, x, end.y - em, theme.TEXT, 0.5)
        for tick, label in scale.ticks(mid_y - reach, mid_y + reach, most):
            y = origin.y + side * (0.5 - (tick - mid_y) / (2 * reach))
            canvas.add_line((origin.x, y), (end.x, y), theme.packed(theme.TEXT, 0.06 if tick else 0.2))
            if origin.y + em * 1.5 < y < end.y - em * 1.3:
                widgets.draw_text(label, origin.x + em * 0.2, y - em * 0.45, theme.TEXT)
        up, right = (
            widgets.elided(f"{printable(name)} {values.get(name, 0):.2f}", side - em * 2)
            for name in (tree.y, tree.x)
        )
        widgets.draw_text(f"\uf062 {up}", origin.x + em * 0.2, origin.y + em * 0.2, theme.TEXT)
        widgets.draw_text(f"{right} \uf061", end.x - em * 0.2, end.y - em * 2, theme.TEXT, 1)


def _names(tree: Blend2D, centres: list[ImVec2], origin: ImVec2, side: float) -> None:
    """Names each point on whichever side of it is clear. A name with no room is left to the tooltip."""
    gap = widgets.em(0.4)
    taken = [(each.x - gap, each.y - gap, each.x + gap, each.y + gap) for each in centres]
    # The axes' captions, and the numbers along the bottom.
    (x, y), em = origin, widgets.em()
    taken += [
        (x, y, x + em * 9, y + em * 1.1),
        (x + side - em * 8, y + side - em * 2, x + side, y + side),
        (x, y + side - em, x + side, y + side),
    ]
    with widgets.small_font():
        for child, centre in zip(tree.children, centres, strict=True):
            name = widgets.elided(_SOURCE.sub("", name_of(child)), side * 0.45)
            width, height = imgui.calc_text_size(name)
            middle = min(max(centre.x - width / 2, origin.x + gap * 3), origin.x + side - width)
            for x, y in (
                (middle, centre.y + gap),
                (middle, centre.y - gap - height),
                (centre.x + gap * 1.6, centre.y - height / 2),
                (centre.x - gap * 1.6 - width, centre.y - height / 2),
            ):
                is_clear = all(
                    x >= r or x + width <= left or y >= b or y + height <= t for left, t, r, b in taken
                )
                if is_clear and origin.x <= x <= origin.x + side - width:
                    widgets.draw_text(name, x, y, theme.TEXT)
                    taken.append((x, y, x + width, y + height))
                    break
