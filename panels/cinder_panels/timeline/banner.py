"""The line over the viewport that says when it is not showing plain, live play."""

from imgui_bundle import ImVec2, ImVec4, imgui

from cinder.sim import TICK
from cinder_panels import widgets
from cinder_panels.state.transport import Transport
from cinder_panels.widgets import theme


def draw_banner(transport: Transport, low: ImVec2, high: ImVec2) -> None:
    """Draws what the viewport is showing, if that is a loop, a recording or the past."""
    parts = _parts(transport)
    if not parts:
        return
    canvas, em = imgui.get_window_draw_list(), widgets.em()
    room = high.x - low.x - 9 * em - sum(imgui.calc_text_size(text).x + 2 * em for _, text in parts[:-1])
    parts[-1] = (parts[-1][0], widgets.elided(parts[-1][1], room))
    widths = [imgui.calc_text_size(text).x + 2 * em for _, text in parts]
    x, y = (low.x + high.x - sum(widths)) / 2, low.y + 0.9 * em
    plate = (x, y - 0.4 * em), (x + sum(widths) + 0.2 * em, y + 1.4 * em)
    canvas.add_rect_filled(*plate, theme.packed(theme.BACKDROP, 0.78), em * 0.5)
    for (color, text), width in zip(parts, widths, strict=True):
        canvas.add_circle_filled((x + 0.9 * em, y + em / 2), 0.3 * em, theme.packed(color))
        widgets.draw_text(text, x + 1.5 * em, y, theme.TEXT)
        x += width


def _parts(transport: Transport) -> list[tuple[ImVec4, str]]:
    ticks = transport.sim.ticks
    if transport.rules_error and transport.paused and ticks == transport.timeline.last - 1:
        return [(theme.RED, "Paused just before the rules failed")]
    if transport.loop:
        return [(theme.TEXT, "Baseline"), (theme.GHOST, transport.loop.caption)]
    if transport.timeline.recording:
        return [(theme.RED, f"Recording  {ticks * TICK:.1f} s")]
    if transport.rewound:
        cure = (
            "Move to take control"
            if transport.watching and not transport.paused
            else "Press Play to resume from here"
        )
        return [(theme.AMBER, f"{(transport.timeline.last - ticks) * TICK:.1f} s ago. {cure}")]
    return []
