"""The strip along the bottom of the window."""

from imgui_bundle import icons_fontawesome_6 as icons
from imgui_bundle import imgui

from cinder.sim import Soundscape
from cinder_panels import widgets
from cinder_panels.log import LogPanel
from cinder_panels.state.notices import Notices
from cinder_panels.state.transport import Transport
from cinder_panels.state.window import WindowRequests
from cinder_panels.widgets import theme


def draw_status_bar(
    transport: Transport, soundscape: Soundscape, notices: Notices, window: WindowRequests
) -> None:
    """Draws the count of problems, the latest message, and the sound device, tick and frame rate."""
    flags = imgui.WindowFlags_.no_scrollbar | imgui.WindowFlags_.menu_bar
    viewport, height = imgui.get_main_viewport(), imgui.get_frame_height()
    if imgui.internal.begin_viewport_side_bar("##status", viewport, imgui.Dir.down, height, flags):
        imgui.begin_menu_bar()
        if count := len(notices.log.problems):
            text = f"{icons.ICON_FA_TRIANGLE_EXCLAMATION}  {count} problem{'s' * (count > 1)}"
            if widgets.button(text, "problems", color=theme.AMBER, tip="Show them, with their cures."):
                window.show_panel(LogPanel.title)
        left = imgui.get_cursor_screen_pos().x
        with widgets.small_font():
            facts, em = _facts(transport, soundscape), widgets.em()
            y = imgui.get_window_pos().y + (height - em) / 2
            widgets.draw_text(facts, viewport.size.x - em, y, theme.DIM, 1)
            if notice := notices.current:
                room = viewport.size.x - left - imgui.calc_text_size(facts).x - 3 * em
                color = theme.RED if notice.is_error else theme.TEXT
                widgets.draw_text(widgets.elided(notice.text, room), left, y, color)
        imgui.end_menu_bar()
    imgui.end()


def _facts(transport: Transport, soundscape: Soundscape) -> str:
    ticks, engine = f"tick {transport.sim.ticks}", soundscape.engine
    if engine.headless:  # offscreen there is neither sound nor real time
        return ticks
    sound = (engine.device_name or "No sound card") + " has stopped" * engine.stalled
    pace = "paused" if transport.paused else f"{imgui.get_io().framerate:.0f} fps"
    return f"{sound}   ·   {ticks}   ·   {pace}"
