"""The table of a take's figures: the baseline's, the ghost's, their difference, and their limits."""

from imgui_bundle import icons_fontawesome_6 as icons
from imgui_bundle import imgui

from cinder.project import FieldInfo
from cinder_panels import widgets
from cinder_panels.state.document import OpenDocument
from cinder_panels.text.takes import (
    FIGURES,
    bounds_text,
    figure_text,
    figure_title,
    figures_of,
    move_figure_names,
)
from cinder_panels.whatif.comparison import Comparison
from cinder_panels.widgets import theme

_EDGES = (0.6, 0.8, 1.0)
_LEEWAY = 0.05


def draw_table(doc: OpenDocument, comparison: Comparison) -> None:
    """Draws a row for each figure, with a pin that makes it a limit."""
    figures = _worth_showing(doc, comparison)
    with widgets.small_font():
        left, em = imgui.get_cursor_screen_pos().x, widgets.em()
        width = imgui.get_content_region_avail().x - 1.5 * em
        height = min(max(imgui.get_content_region_avail().y / (len(figures) + 1), 1.1 * em), 1.7 * em)
        rights = [left + edge * width for edge in _EDGES]
        imgui.push_style_var(imgui.StyleVar_.item_spacing, (0, 0))
        y = imgui.get_cursor_screen_pos().y + (height - em) / 2
        for text, right, color in zip(
            ("Baseline", "What if", "Change"), rights, (theme.TEXT, theme.GHOST, theme.DIM), strict=True
        ):
            widgets.draw_text(text, right, y, color, 1)
        imgui.dummy((width, height))
        for figure in figures:
            _row(doc, comparison, figure, rights, int(height))
        imgui.pop_style_var()


def _worth_showing(doc: OpenDocument, comparison: Comparison) -> list[FieldInfo]:
    """Returns the figures, without those of moves that the take never does, unless they have limits."""
    measured = [each.metrics for each in (comparison.baseline, comparison.other) if each]
    moves = (*comparison.project.document.player.moves, *comparison.document.player.moves)
    unused = (move.id for move in moves if not any(getattr(each, f"{move.id}_count", 0) for each in measured))
    limited = {each.figure for each in doc.current.limits if each.take == comparison.name}
    hidden = {name for id in unused for name in move_figure_names(id)} - limited - set(FIGURES)
    return [figure for name, figure in figures_of(measured).items() if name not in hidden]


def _row(
    doc: OpenDocument, comparison: Comparison, figure: FieldInfo, rights: list[float], height: float
) -> None:
    name, low, em = figure.name, imgui.get_cursor_screen_pos(), widgets.em()
    old, new = (
        getattr(each.metrics, name, None) if each else None
        for each in (comparison.baseline, comparison.other)
    )
    texts = [figure_text(figure, old, unit=False) if comparison.baseline else "…", "", ""]
    if comparison.other:
        texts[1] = figure_text(figure, new, unit=False)
    differs = bool(comparison.baseline and comparison.other) and texts[0] != texts[1]
    if differs:
        texts[2] = (
            "" if old is None or new is None else figure_text(figure, new - old, signed=True, unit=False)
        )
        plate = (low.x - 3, low.y + 1), (rights[-1] + 3, low.y + height - 1)
        imgui.get_window_draw_list().add_rect_filled(*plate, theme.packed(theme.GHOST, 0.14), 3)
    imgui.dummy((rights[-1] - low.x, height))
    widgets.mark(f"figure {name}")
    widgets.tooltip(f"{figure.help}.")
    y, lit = low.y + (height - em) / 2, theme.GHOST if differs else theme.DIM
    widgets.draw_text(
        widgets.elided(figure_title(figure), rights[0] - low.x - 2.6 * em), low.x, y, theme.TEXT
    )
    for text, right, color in zip(texts, rights, (theme.TEXT, lit, lit), strict=True):
        widgets.draw_text(text, right, y, color, 1)
    imgui.same_line()
    _pin(doc, comparison, figure, new if comparison.other else old, y, height)


def _pin(
    doc: OpenDocument, comparison: Comparison, figure: FieldInfo, value: float | None, y: float, height: float
) -> None:
    name, limits = figure.name, doc.current.limits
    own = [each for each in limits if (each.take, each.figure) == (comparison.name, name)]
    clicked = imgui.invisible_button(f"pin {name}", (widgets.em(1.5), height))
    widgets.mark(f"pin {name}")
    if own:
        met = not comparison.baseline or all(each.allows(value) for each in own)
        color = theme.GREEN if met else theme.RED
        verdict = "" if met else ", and it is not"
        widgets.tooltip(
            f"`cinder check` wants this {bounds_text(own[0], figure)}{verdict}.", "Click to drop the limit."
        )
    else:
        color = theme.TEXT if imgui.is_item_hovered() else theme.faded(theme.DIM, 0.4)
        widgets.tooltip(f"Pin this figure: `cinder check` will fail if it moves by over {_LEEWAY:.0%}.")
    widgets.draw_text(icons.ICON_FA_THUMBTACK, imgui.get_item_rect_max().x - widgets.em(0.45), y, color, 0.5)
    if clicked and own:
        doc.edit(("limits",), tuple(each for each in limits if each not in own), "Drop a limit")
    elif clicked and value is not None:
        low, high = (round(value + side * abs(value) * _LEEWAY, 4) for side in (-1, 1))
        pinned = {"take": comparison.name, "figure": name, "min": low, "max": high}
        doc.edit(("limits",), (*limits, pinned), "Pin a figure")
