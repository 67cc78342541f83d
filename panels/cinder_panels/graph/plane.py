"""A 2D blend's children as points to drag, over a map of their weights."""

import functools

import numpy as np
from imgui_bundle import ImVec2, imgui

from cinder import printable
from cinder.anim import Blend2D, Leaf
from cinder_panels import widgets
from cinder_panels.graph.arrange import Point
from cinder_panels.graph.context import GraphContext
from cinder_panels.state.document import KeyPath
from cinder_panels.widgets import fields, theme

Bounds = tuple[float, float, float]
"""The x and y of the plane's middle, and how far it reaches from there."""
_CELLS = 28


def bounds_of(tree: Blend2D) -> Bounds:
    """Returns bounds that hold a blend's points, with a margin."""
    points = np.array([child.point for child in tree.children])
    x, y = (points.min(axis=0) + points.max(axis=0)) / 2
    return float(x), float(y), max(float(np.ptp(points, axis=0).max()) * 0.68, 1.0)


@functools.lru_cache(maxsize=1)
def _heat(tree: Blend2D, bounds: Bounds) -> list[list[int]]:
    """Returns the map's colours, top row first. Each mixes the children's colours by their weights."""
    steps = np.linspace(-bounds[2], bounds[2], _CELLS + 1)
    samples = np.stack(np.meshgrid(bounds[0] + steps, bounds[1] - steps), axis=-1).reshape(-1, 2)
    weights = tree.weights(np.clip(samples, -1e6, 1e6))
    palette = np.array([[*theme.SERIES[i % len(theme.SERIES)]][:3] for i in range(len(tree.children))])
    alpha = 0.06 + 0.6 * weights.max(axis=1) ** 2
    colors = (np.column_stack([weights @ palette, alpha]).clip(0, 1) * 255).astype(np.uint8)
    return [row.tolist() for row in colors.view("<u4").reshape(_CELLS + 1, -1)]


def draw(context: GraphContext, path: KeyPath, tree: Blend2D, bounds: Bounds, side: float) -> None:
    """Draws a 2D blend as a square of `side` pixels. A press between the points pins both parameters."""
    origin, canvas, em = imgui.get_cursor_screen_pos(), imgui.get_window_draw_list(), widgets.em()
    size, (mid_x, mid_y, reach) = ImVec2(side, side), bounds

    def on_screen(x: float, y: float) -> ImVec2:
        across, down = (min(max(0.5 + each / (2 * reach), 0), 1) for each in (x - mid_x, mid_y - y))
        return origin + ImVec2(across, down) * side

    def pointed() -> Point:
        pointer = (imgui.get_mouse_pos() - origin) / side
        across, down = (min(max(each, 0), 1) * 2 - 1 for each in (pointer.x, pointer.y))
        return round(mid_x + across * reach, 2), round(mid_y - down * reach, 2)

    canvas.add_rect_filled(origin, origin + size, theme.packed(theme.WELL))
    heat = _heat(tree, bounds)
    xs, ys = (np.linspace(start, start + side, _CELLS + 1).tolist() for start in (origin.x, origin.y))
    for row in range(_CELLS):
        upper, lower = heat[row], heat[row + 1]
        for i in range(_CELLS):
            corners = upper[i], upper[i + 1], lower[i + 1], lower[i]
            canvas.add_rect_filled_multi_color((xs[i], ys[row]), (xs[i + 1], ys[row + 1]), *corners)
    zero, faint = on_screen(0, 0), theme.packed(theme.TEXT, 0.14)
    canvas.add_line((zero.x, ys[0]), (zero.x, ys[-1]), faint)
    canvas.add_line((xs[0], zero.y), (xs[-1], zero.y), faint)

    for index, child in enumerate(tree.children):
        centre, point = on_screen(*child.point), (*path, "children", index, "point")
        imgui.set_cursor_screen_pos(centre - ImVec2(em, em) / 2)
        imgui.invisible_button(fields.mark_name(point), (em, em))
        widgets.mark(f"graph handle {fields.mark_name(point)}")
        widgets.tooltip("Drag to move this point.")
        radius = em * (0.42 if imgui.is_item_hovered() or imgui.is_item_active() else 0.32)
        canvas.add_circle_filled(centre, radius + em * 0.1, theme.packed(theme.WELL))
        canvas.add_circle_filled(centre, radius, theme.packed(theme.SERIES[index % len(theme.SERIES)]))
        if imgui.is_item_active() and imgui.is_mouse_dragging(imgui.MouseButton_.left, 1):
            context.doc.edit(point, pointed(), "Move a point", point)
        with widgets.small_font():
            name = widgets.elided(printable(child.clip) if isinstance(child, Leaf) else "Blend", side * 0.33)
            widgets.draw_text(name, centre.x, centre.y + em * 0.4, theme.TEXT, (centre.x - origin.x) / side)

    x, y = (context.status.parameters.get(name, 0) for name in (tree.x, tree.y))
    canvas.add_circle(on_screen(x, y), em * 0.55, theme.packed(theme.TEXT), thickness=em * 0.13)
    with widgets.small_font():
        text = widgets.elided(f"{printable(tree.x)} {x:.2f}, {printable(tree.y)} {y:.2f}", side - em * 0.6)
        widgets.draw_text(text, origin.x + em * 0.3, origin.y + em * 0.2, theme.TEXT)
    imgui.set_cursor_screen_pos(origin)
    imgui.invisible_button("plane", size)
    widgets.mark("graph plane")
    widgets.tooltip("Press to pin both parameters here, in a preview.")
    if imgui.is_item_active():
        for name, value in zip((tree.x, tree.y), pointed(), strict=True):
            context.pin(name, value)
