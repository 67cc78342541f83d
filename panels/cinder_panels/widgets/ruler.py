"""A 1D blend's thresholds on a ruler."""

from collections.abc import Sequence

from imgui_bundle import ImVec2, ImVec4, imgui

from cinder import printable
from cinder.anim import Blend1D
from cinder_panels import widgets
from cinder_panels.state.blend_trees import name_of, rows_of
from cinder_panels.state.document import KeyPath, OpenDocument
from cinder_panels.widgets import fields, scale, theme

MARGIN = 0.7
"""The space at each end of the ruler, in ems."""


def span_of(tree: Blend1D, reaching: float = 1) -> tuple[float, float]:
    """Returns the values at the ruler's two ends, which leave a margin round the thresholds."""
    thresholds = [child.threshold for child in tree.children]
    low, high = min(0, *thresholds), max(1, *thresholds)
    return low - (high - low) * 0.25 * (low < 0), max(high + (high - low) * 0.25, reaching * 1.04)


def color_of(row: Sequence[int]) -> ImVec4:
    """Returns the colour of one of a blend's rows, as `rows_of` gives them."""
    return theme.SERIES[min(row) % len(theme.SERIES)]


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
    size = ImVec2(imgui.get_content_region_avail().x, em * 5.4)
    left, right = origin.x + em * MARGIN, origin.x + size.x - em * MARGIN
    top, bottom = origin.y + em * 1.7, origin.y + size.y - em * 1.15
    canvas = imgui.get_window_draw_list()
    canvas.add_rect_filled(origin, origin + size, theme.packed(theme.WELL), imgui.get_style().frame_rounding)

    def x_of(parameter: float) -> float:
        return left + (right - left) * min(max((parameter - span[0]) / (span[1] - span[0]), 0), 1)

    share = min(max((imgui.get_mouse_pos().x - left) / max(right - left, 1), 0), 1)
    pointed = round(span[0] + share * (span[1] - span[0]), 2)
    rows = rows_of(tree)
    xs = [[x_of(tree.children[index].threshold) for index in row] for row in rows]
    for rank, row in enumerate(rows):
        start = [(xs[rank - 1][-1], bottom)] if rank else [(left, bottom), (left, top)]
        end = [(xs[rank + 1][0], bottom)] if rank + 1 < len(xs) else [(right, top), (right, bottom)]
        corners = dict.fromkeys([*start, (xs[rank][0], top), (xs[rank][-1], top), *end])
        canvas.add_convex_poly_filled([ImVec2(*each) for each in corners], theme.packed(color_of(row), 0.25))

    for row, row_xs in zip(rows, xs, strict=True):
        color = theme.packed(color_of(row))
        canvas.add_line((row_xs[0], top), (row_xs[-1], top), color, em * 0.3)
        for index, x in zip(row, row_xs, strict=True):
            threshold = (*path, "children", index, "threshold")
            imgui.set_cursor_screen_pos((x - em * 0.4, top - em * 0.5))
            imgui.invisible_button(fields.mark_name(threshold), (em * 0.8, em * 1.2))
            widgets.mark(f"{'graph ' if pins else ''}handle {fields.mark_name(threshold)}")
            is_lit = imgui.is_item_hovered() or imgui.is_item_active()
            if is_lit:
                what = "this end of the range in which it plays alone" if row[1:] else "its threshold"
                widgets.tooltip(name_of(tree.children[index]), f"Drag to move {what}.")
            canvas.add_line((x, top), (x, bottom), color, em * 0.08)
            canvas.add_circle_filled((x, top), em * (0.4 if is_lit else 0.3), color)
            if imgui.is_item_active() and imgui.is_mouse_dragging(imgui.MouseButton_.left, 1):
                doc.edit(threshold, pointed, "Move threshold", threshold)

    needle = x_of(value)
    canvas.add_line((needle, top - em * 0.45), (needle, bottom), theme.packed(theme.TEXT), em * 0.12)
    with widgets.small_font():
        for tick, label in scale.ticks(*span, int(size.x / em / 2.5)):
            widgets.draw_text(label, x_of(tick), bottom + em * 0.1, theme.DIM, 0.5)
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
    widgets.tooltip("Each clip's weight along the parameter.", "Press or drag to preview the blend there.")
    return pointed if imgui.is_item_active() else None
