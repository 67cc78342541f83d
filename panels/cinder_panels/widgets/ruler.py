"""A 1D blend's thresholds on a ruler."""

from imgui_bundle import ImVec2, imgui

from cinder import printable
from cinder.anim import Blend1D
from cinder_panels import widgets
from cinder_panels.state.document import KeyPath, OpenDocument
from cinder_panels.widgets import fields, theme


def span_of(tree: Blend1D) -> tuple[float, float]:
    """Returns the values at the ruler's two ends, which leave a margin round the thresholds."""
    thresholds = [child.threshold for child in tree.children]
    low, high = min(0, *thresholds), max(1, *thresholds)
    return low - (high - low) * 0.25 * (low < 0), high + (high - low) * 0.25


def draw(
    doc: OpenDocument,
    path: KeyPath,
    tree: Blend1D,
    span: tuple[float, float],
    value: float,
    *,
    pins: bool = False,
) -> float | None:
    """Draws each child's weight against the parameter, with a handle on each threshold.

    With `pins`, it returns the value under the pointer while that is pressed between the handles.
    """
    origin, em = imgui.get_cursor_screen_pos(), widgets.em()
    size = ImVec2(imgui.get_content_region_avail().x, em * 4.6)
    left, right = origin.x + em * 0.7, origin.x + size.x - em * 0.7
    top, bottom = origin.y + em * 1.7, origin.y + size.y - em * 0.3
    canvas = imgui.get_window_draw_list()
    canvas.add_rect_filled(origin, origin + size, theme.packed(theme.WELL), imgui.get_style().frame_rounding)

    def x_of(parameter: float) -> float:
        return left + (right - left) * min(max((parameter - span[0]) / (span[1] - span[0]), 0), 1)

    share = min(max((imgui.get_mouse_pos().x - left) / max(right - left, 1), 0), 1)
    pointed = round(span[0] + share * (span[1] - span[0]), 2)
    order = sorted(range(len(tree.children)), key=lambda index: tree.children[index].threshold)
    xs = [x_of(tree.children[index].threshold) for index in order]
    for rank, index in enumerate(order):
        color = theme.SERIES[index % len(theme.SERIES)]
        start = [(xs[rank - 1], bottom)] if rank else [(left, bottom), (left, top)]
        end = [(xs[rank + 1], bottom)] if rank + 1 < len(xs) else [(right, top), (right, bottom)]
        outline = [ImVec2(*point) for point in dict.fromkeys([*start, (xs[rank], top), *end])]
        canvas.add_convex_poly_filled(list(outline), theme.packed(color, 0.25))

    for rank, index in enumerate(order):
        threshold = (*path, "children", index, "threshold")
        imgui.set_cursor_screen_pos((xs[rank] - em * 0.5, top - em * 0.5))
        imgui.invisible_button(fields.mark_name(threshold), (em, bottom - top + em * 0.5))
        widgets.mark(f"{'graph ' if pins else ''}handle {fields.mark_name(threshold)}")
        widgets.tooltip("Drag to move this threshold.")
        radius = em * (0.4 if imgui.is_item_hovered() or imgui.is_item_active() else 0.3)
        color = theme.SERIES[index % len(theme.SERIES)]
        canvas.add_line((xs[rank], top), (xs[rank], bottom), theme.packed(color), em * 0.08)
        canvas.add_circle_filled((xs[rank], top), radius, theme.packed(color))
        if imgui.is_item_active() and imgui.is_mouse_dragging(imgui.MouseButton_.left, 1):
            doc.edit(threshold, pointed, "Move threshold", threshold)

    needle = x_of(value)
    canvas.add_line((needle, top - em * 0.45), (needle, bottom), theme.packed(theme.TEXT), em * 0.12)
    with widgets.small_font():
        text = f"{printable(tree.parameter)} {value:.2f}"
        widgets.draw_text(
            text, needle, origin.y + em * 0.2, theme.TEXT, (needle - left) / max(right - left, 1)
        )
    imgui.set_cursor_screen_pos(origin)
    if not pins:
        imgui.dummy(size)
        return None
    imgui.invisible_button("ruler", (max(size.x, 1), size.y))
    widgets.mark("graph ruler")
    widgets.tooltip("Press to pin the parameter here, in a preview.")
    return pointed if imgui.is_item_active() else None
