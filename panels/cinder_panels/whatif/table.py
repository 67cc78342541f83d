"""The table of a take's figures: the baseline's, the ghost's, their difference, and their limits."""

from imgui_bundle import icons_fontawesome_6 as icons
from imgui_bundle import imgui

from cinder.project import FieldInfo
from cinder_panels import widgets
from cinder_panels.state.document import OpenDocument
from cinder_panels.text.takes import (
    FIGURES,
    bounds_text,
    figure_title,
    figures_of,
    move_figure_names,
)
from cinder_panels.whatif.comparison import Comparison
from cinder_panels.whatif.rows import Rows
from cinder_panels.widgets import theme

_LEEWAY = 0.05


def draw_table(doc: OpenDocument, comparison: Comparison) -> None:
    """Draws a row for each figure, with a lock that makes it a limit."""
    figures = _worth_showing(doc, comparison)
    with widgets.small_font():
        room, em = imgui.get_content_region_avail(), widgets.em()
        height = int(min(max(room.y / (len(figures) + 1), 1.1 * em), 1.7 * em))
        rows = Rows(3, room.x - 1.5 * em, height)
        rows.heading(is_updating=comparison.replays.busy)
        imgui.push_style_var(imgui.StyleVar_.item_spacing, (0, 0))
        for figure in figures:
            _row(doc, comparison, figure, rows, height)
        imgui.pop_style_var()


def _worth_showing(doc: OpenDocument, comparison: Comparison) -> list[FieldInfo]:
    """Returns the figures, without those of moves that the take never does, unless they have limits."""
    measured = [each.metrics for each in (comparison.baseline, comparison.other) if each]
    moves = (*comparison.project.document.player.moves, *comparison.document.player.moves)
    unused = (move.id for move in moves if not any(getattr(each, f"{move.id}_count", 0) for each in measured))
    limited = {each.figure for each in doc.current.limits if each.take == comparison.name}
    hidden = {name for id in unused for name in move_figure_names(id)} - limited - set(FIGURES)
    return [figure for name, figure in figures_of(measured).items() if name not in hidden]


def _row(doc: OpenDocument, comparison: Comparison, figure: FieldInfo, rows: Rows, height: float) -> None:
    baseline, replays = comparison.baseline, comparison.replays
    old = getattr(baseline.metrics, figure.name, None) if baseline else None
    new, freshness = replays.figure(figure.name)
    new = new if replays.variant else old
    shown: float | str | None = new
    if not replays.variant or (new is None and freshness == "old"):
        shown = "…" * bool(replays.variant and replays.busy)
    if shown == "":
        freshness = "current"
    rows.compare(figure_title(figure), figure, old if baseline else "…", shown, freshness)
    widgets.mark(f"figure {figure.name}")
    if freshness == "old":
        widgets.mark(f"old figure {figure.name}")
    widgets.tooltip(f"{figure.help}.")
    imgui.same_line()
    is_known = bool(baseline) and not replays.busy
    _lock(doc, comparison, figure, new if is_known else None, is_known, height)


def _lock(
    doc: OpenDocument,
    comparison: Comparison,
    figure: FieldInfo,
    value: float | None,
    is_known: bool,
    height: float,
) -> None:
    name, limits = figure.name, doc.current.limits
    own = [each for each in limits if (each.take, each.figure) == (comparison.name, name)]
    clicked = imgui.invisible_button(f"limit {name}", (widgets.em(1.5), height))
    widgets.mark(f"limit {name}")
    if own:
        met = not is_known or all(each.allows(value) for each in own)
        color = theme.DIM if not is_known else theme.GREEN if met else theme.RED
        verdict = "" if met else ", and it is not"
        widgets.tooltip(
            f"`cinder check` wants this {bounds_text(own[0], figure)}{verdict}.", "Click to drop the limit."
        )
    else:
        color = theme.TEXT if imgui.is_item_hovered() else theme.faded(theme.DIM, 0.4)
        widgets.tooltip(f"Add a limit: `cinder check` will fail if this figure moves by over {_LEEWAY:.0%}.")
    y = imgui.get_item_rect_min().y + (height - widgets.em()) / 2
    widgets.draw_text(icons.ICON_FA_LOCK, imgui.get_item_rect_max().x - widgets.em(0.45), y, color, 0.5)
    if clicked and own:
        doc.edit(("limits",), tuple(each for each in limits if each not in own), "Drop a limit")
    elif clicked and value is not None:
        low, high = (round(value + side * abs(value) * _LEEWAY, 4) for side in (-1, 1))
        limit = {"take": comparison.name, "figure": name, "min": low, "max": high}
        doc.edit(("limits",), (*limits, limit), "Add a limit")
