"""The lines of a table of figures: a label, and then numbers that are aligned on the right."""

from collections.abc import Sequence

from imgui_bundle import ImVec4, imgui

from cinder.project import FieldInfo
from cinder_panels import widgets
from cinder_panels.text.takes import figure_text
from cinder_panels.whatif.replays import Freshness
from cinder_panels.widgets import theme

Cell = tuple[str, ImVec4]

_OLD = theme.faded(theme.DIM, 0.6)


class Rows:
    """Draws lines that share their columns. Make it and use it under one font."""

    def __init__(self, columns: int, width: float, height: float) -> None:
        self._width, self._height = width, int(height)
        self._columns, self._column = columns, min(width * 0.2, width * 0.64 / columns)

    def line(self, label: Cell, cells: Sequence[Cell] = (), *, lit: bool = False, old: bool = False) -> None:
        """Draws one line as an item. `lit` puts a plate behind it, and `old` strikes out its second cell."""
        low, em = imgui.get_cursor_screen_pos(), widgets.em()
        imgui.push_style_var(imgui.StyleVar_.item_spacing, (0, 0))
        imgui.dummy((self._width, self._height))
        imgui.pop_style_var()
        if not imgui.is_item_visible():
            return
        canvas, y = imgui.get_window_draw_list(), low.y + (self._height - em) / 2
        if lit:
            plate = (low.x - 3, low.y + 1), (low.x + self._width + 3, low.y + self._height - 1)
            canvas.add_rect_filled(*plate, theme.packed(theme.GHOST, 0.14), 3)
        first = self._width - (self._columns - 1) * self._column
        room = first - imgui.calc_text_size(cells[0][0]).x - em / 3 if cells else self._width
        widgets.draw_text(widgets.elided(label[0], room), low.x, y, label[1])
        for index, (text, color) in enumerate(cells):
            right = low.x + first + index * self._column
            widgets.draw_text(text, right, y, color, 1)
            if old and index == 1 and text != "…":
                left, middle = right - imgui.calc_text_size(text).x, round(y + em / 2)
                canvas.add_line((left - 1, middle), (right + 1, middle), theme.packed(color))

    def names(self, cells: Sequence[Cell]) -> None:
        """Draws the baseline's heading, and then names that the user has chosen, each cut to its column."""
        names = ((widgets.elided(text, self._column - 3), color) for text, color in cells)
        self.line(("", theme.DIM), [("Baseline", theme.TEXT), *names])

    def heading(self, *, is_updating: bool) -> None:
        """Draws the headings of a comparison, with a warning while its figures are being worked out."""
        titles = ("Baseline", theme.TEXT), ("What if", theme.GHOST), ("Change", theme.DIM)
        self.line(("Updating…" * is_updating, theme.AMBER), titles)
        if is_updating:
            widgets.mark("figures updating")
            widgets.tooltip(
                "The take is being replayed with your latest change.",
                "A figure that is struck out is old. One with ~ comes from only the part that loops.",
            )

    def compare(
        self,
        label: str,
        figure: FieldInfo,
        baseline: float | str | None,
        variant: float | str | None,
        freshness: Freshness = "current",
    ) -> None:
        """Draws a figure in the baseline and the variant, and its change. A string is shown as it is."""
        old, new = (
            each if isinstance(each, str) else figure_text(figure, each, unit=False)
            for each in (baseline, variant)
        )
        differs = freshness != "old" and old != new and not {old, new} & {"", "…"}
        change = ""
        if differs and isinstance(baseline, int | float) and isinstance(variant, int | float):
            change = figure_text(figure, variant - baseline, signed=True, unit=False)
        color = _OLD if freshness == "old" else theme.GHOST if differs else theme.DIM
        cells = (old, theme.TEXT), ("~" * (differs and freshness == "estimate") + new, color), (change, color)
        self.line((label, theme.TEXT), cells, lit=differs, old=freshness == "old")
