"""Why each of the last presses did or did not start a move."""

from collections.abc import Sequence

from imgui_bundle import imgui

from cinder.project import Move
from cinder.sim import TICK, MoveReport
from cinder.takes import Timeline
from cinder_panels import widgets
from cinder_panels.text.moves import report_text
from cinder_panels.widgets import controls, theme

_LINES = 4
_REMEMBERED = round(30 / TICK)
_RECENT = round(1.5 / TICK)


def last_presses(
    timeline: Timeline, character: str | None, moves: Sequence[Move] = ()
) -> list[tuple[int, MoveReport]]:
    """Returns the latest starts and refusals before the playhead, newest first, with their ages in ticks."""
    now, found = timeline.sim.ticks, []
    for age, moment in enumerate(reversed(timeline.moments(now - _REMEMBERED, now))):
        if moment.reports:
            own = [each for each in moment.reports if each.character == character]
            started = [each for each in own if each.outcome == "started"]
            # A press that begins a combo was not meant for its later moves.
            unmeant = {move.id for move in moves if move.during and started}
            refused = [each for each in own if each.outcome == "refused" and each.move not in unmeant]
            found += [(age, each) for each in (*started, *refused)]
            if len(found) >= _LINES:
                break
    return found[:_LINES]


def height() -> float:
    """Returns the height in pixels that `draw` takes."""
    with widgets.small_font():
        return (_LINES + 1) * (widgets.em() + 2) + widgets.em(0.8)


def draw(timeline: Timeline, character: str | None, moves: Sequence[Move] = ()) -> None:
    """Draws the last presses, a line each."""
    with widgets.small_font():
        imgui.push_style_var(imgui.StyleVar_.item_spacing, (widgets.em(0.5), 2))
        controls.heading("Last presses")
        presses = last_presses(timeline, character, moves)
        for rank, (age, report) in enumerate(presses):
            has_started, alpha = report.outcome == "started", 1 if age < _RECENT else 0.65
            low, text, em = imgui.get_cursor_screen_pos(), report_text(report), widgets.em()
            imgui.dummy((max(controls.room(), 1), em))
            widgets.mark(f"press {rank}")
            widgets.tooltip(text, f"{age * TICK:.1f} s before the playhead.")
            glyph, color = (controls.YES, theme.GREEN) if has_started else (controls.NO, theme.AMBER)
            widgets.draw_text(glyph, low.x + em * 0.4, low.y, theme.faded(color, alpha), 0.5)
            shown = widgets.elided(text, imgui.get_item_rect_size().x - 1.2 * em)
            widgets.draw_text(shown, low.x + 1.2 * em, low.y, theme.faded(theme.TEXT, alpha))
        if not presses:
            first = "Take control of this character (Ctrl+U), and press" if character else "Press"
            widgets.note(f"{first} a move's key to see here why the move does or does not start.")
        imgui.pop_style_var()
