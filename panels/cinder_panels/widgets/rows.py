"""Rows for long lists, of which only those in view are drawn."""

from collections.abc import Iterator

from imgui_bundle import ImVec4, imgui

from cinder_panels import widgets
from cinder_panels.widgets import theme


def visible(count: int) -> Iterator[int]:
    """Yields the indices of the rows that are scrolled into view. All rows must be equally high."""
    clipper = imgui.ListClipper()
    clipper.begin(count)
    while clipper.step():
        yield from range(clipper.display_start, clipper.display_end)


def row(
    text: str, name: str, *, on: bool = False, aside: str = "", indent: float = 0, color: ImVec4 = theme.TEXT
) -> bool:
    """Draws a selectable row, with `aside` at its right end, and returns whether it was clicked."""
    start, width = imgui.get_cursor_screen_pos(), imgui.get_content_region_avail().x
    imgui.push_id(name)
    with widgets.colors(header=theme.faded(theme.EMBER, 0.42)):
        clicked = imgui.selectable("##row", on)[0]
    imgui.pop_id()
    widgets.mark(name)
    margin = widgets.em(0.3)
    shown = widgets.elided(text, width - indent - imgui.calc_text_size(aside).x - 3 * margin)
    if shown != text:
        widgets.tooltip(text)
    widgets.draw_text(shown, start.x + margin + indent, start.y, color)
    widgets.draw_text(aside, start.x + width - margin, start.y, theme.TEXT if on else theme.DIM, 1)
    return clicked
