"""The two pictures of a sweep: a curve over one setting, and a heat map over two."""

import contextlib
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from imgui_bundle import ImVec2, ImVec4, imgui, imgui_ctx, implot

from cinder import CinderError
from cinder.project import FieldInfo
from cinder_panels import widgets
from cinder_panels.text.takes import figure_text
from cinder_panels.whatif.comparison import Comparison
from cinder_panels.whatif.settings import Setting
from cinder_panels.widgets import fields, theme

Points = Mapping[tuple[float, ...], float | None]
"""A figure for each combination of values that has been replayed."""

_HEAT = np.array([(0.16, 0.13, 0.33), (0.55, 0.19, 0.42), (0.92, 0.42, 0.24), (0.99, 0.85, 0.5)])


@dataclass
class Axis:
    """A setting that is swept, and the range that it is swept over."""

    setting: Setting
    reach: tuple[float, float]
    """The range of the two sliders that set `span`."""
    span: tuple[float, float]
    choices: Sequence[float] = ()

    def text(self, value: float) -> str:
        """Returns one of its values with its unit."""
        return f"{value:g}{fields.spaced(self.setting.field.unit)}"


def draw_curve(
    comparison: Comparison, axis: Axis, points: Points, figure: FieldInfo | None
) -> tuple[float, ...] | None:
    """Plots a figure against one setting, and returns the value that was clicked, if one was."""
    known = {x[0]: y for x, y in points.items() if y is not None}
    xs, ys = np.array(list(known), float), np.array(list(known.values()), float)
    low, high = min(axis.span), max(axis.span)
    least, most = (ys.min(), ys.max()) if known else (0, 1)
    margin, lift = (high - low) * 0.05 or 0.1, (most - least) * 0.15 or abs(most) * 0.1 or 1
    size = ImVec2(-1, max(imgui.get_content_region_avail().y, widgets.em(6)))
    limits = (low - margin, high + margin), (least - lift, most + lift)
    pointed = None
    with widgets.small_font(), widgets.plot("sweep", size, *limits, axes=True) as shown:
        if not shown:
            return None
        widgets.curve(xs, ys, theme.GHOST, fill=0.12)
        canvas = implot.get_plot_draw_list()
        for x, y in known.items():
            canvas.add_circle_filled(implot.plot_to_pixels(x, y), widgets.em(0.22), theme.packed(theme.GHOST))
        corner, far = implot.get_plot_pos(), implot.get_plot_pos() + implot.get_plot_size()
        widgets.marks["sweep plot"] = (corner.x, corner.y, far.x, far.y)
        if imgui.is_window_hovered() and imgui.is_mouse_hovering_rect(corner, far):
            pointed = min(max(float(f"{implot.pixels_to_plot(imgui.get_mouse_pos()).x:.3g}"), low), high)
        lines = [] if pointed is None else [([pointed], theme.DIM)]
        for (value,), color in (*lines, *_present_values(comparison, [axis])):
            if corner.x <= (x := round(implot.plot_to_pixels(value, 0).x)) <= far.x:
                canvas.add_line((x, corner.y), (x, far.y), theme.packed(color))
    if pointed is None:
        return None
    about = f", about {figure_text(figure, float(np.interp(pointed, xs, ys)))}" if known and figure else ""
    with imgui_ctx.begin_tooltip():
        imgui.text_unformatted(f"At {axis.text(pointed)}{about}")
    return (pointed,) if imgui.is_mouse_clicked(imgui.MouseButton_.left) else None


def draw_heat_map(
    comparison: Comparison, across: Axis, up: Axis, points: Points, figure: FieldInfo | None
) -> tuple[float, ...] | None:
    """Draws a cell for each pair of values, and returns the pair that was clicked, if one was."""
    xs, ys = across.choices, up.choices
    if not (xs and ys):
        return None
    with widgets.small_font():
        em, room, corner = widgets.em(), imgui.get_content_region_avail(), imgui.get_cursor_screen_pos()
        margin = max(imgui.calc_text_size(f"{y:g}").x for y in ys) + em / 3
        cell = ImVec2((room.x - margin) / len(xs), max((room.y - 1.1 * em) / len(ys), em))
        imgui.dummy((room.x, cell.y * len(ys) + 1.1 * em))
        left, bottom, canvas = corner.x + margin, corner.y + cell.y * len(ys), imgui.get_window_draw_list()
        widgets.marks["sweep plot"] = (left, corner.y, corner.x + room.x, bottom)
        known = [each for each in points.values() if each is not None]
        least, spread, pointed = min(known, default=0), np.ptp(known or [0]), None
        for column, x in enumerate(xs):
            widgets.draw_text(f"{x:g}", left + (column + 0.5) * cell.x, bottom + 0.1 * em, theme.DIM, 0.5)
        for row, y in enumerate(ys):
            middle = bottom - (row + 0.5) * cell.y - em / 2
            widgets.draw_text(f"{y:g}", left - em / 3, middle, theme.DIM, 1)
            for column, x in enumerate(xs):
                low = ImVec2(left + column * cell.x, bottom - (row + 1) * cell.y)
                value = points.get((x, y))
                heat = None if value is None else (value - least) / spread if spread else 0
                canvas.add_rect_filled(low, low + cell - ImVec2(1, 1), theme.packed(_heat_color(heat)))
                text = figure_text(figure, value, unit=False) if figure and (x, y) in points else ""
                if imgui.calc_text_size(text).x < cell.x - 2:
                    ink = theme.BACKDROP if (heat or 0) > 0.6 else theme.TEXT
                    widgets.draw_text(text, low.x + cell.x / 2, middle, ink, 0.5)
                if imgui.is_window_hovered() and imgui.is_mouse_hovering_rect(low, low + cell):
                    pointed = (x, y)
        for (x, y), color in _present_values(comparison, [across, up]):
            if xs[0] <= x <= xs[-1] and ys[0] <= y <= ys[-1]:
                column, row = (
                    int(np.abs(np.subtract(xs, x)).argmin()),
                    int(np.abs(np.subtract(ys, y)).argmin()),
                )
                low = ImVec2(left + column * cell.x, bottom - (row + 1) * cell.y)
                canvas.add_rect(low, low + cell - ImVec2(1, 1), theme.packed(color), thickness=2)
    if pointed is None:
        return None
    with imgui_ctx.begin_tooltip():
        for axis, chosen in zip((across, up), pointed, strict=True):
            imgui.text_unformatted(f"{axis.setting.title} {axis.text(chosen)}")
        if figure and pointed in points:
            widgets.colored(
                f"{fields.title(figure.name)}: {figure_text(figure, points[pointed])}", theme.GHOST
            )
    return pointed if imgui.is_mouse_clicked(imgui.MouseButton_.left) else None


def _heat_color(heat: float | None) -> ImVec4:
    if heat is None:
        return theme.FIELD
    red, green, blue = (float(np.interp(heat, np.linspace(0, 1, len(_HEAT)), each)) for each in _HEAT.T)
    return ImVec4(red, green, blue, 1)


def _present_values(comparison: Comparison, axes: list[Axis]) -> Iterator[tuple[list[float], ImVec4]]:
    """Yields the settings' values in the ghost and then in the baseline, each with its colour."""
    for document, color in ((comparison.document, theme.GHOST), (comparison.project.document, theme.TEXT)):
        with contextlib.suppress(CinderError):  # the setting may be of something new, or gone
            yield [axis.setting.value_in(document) for axis in axes], color
