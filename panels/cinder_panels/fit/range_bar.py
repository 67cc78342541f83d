"""A bar along a clip, with a handle at each end of the stretch that is kept."""

from imgui_bundle import imgui

from cinder_panels import widgets
from cinder_panels.widgets import theme

SHORTEST = 0.05  # seconds


class RangeBar:
    """A widget that chooses a start and an end within a clip."""

    def __init__(self) -> None:
        self.held: int | None = None
        """The end that is being dragged: 0 or 1."""

    def draw(self, name: str, span: tuple[float, float], length: float, width: float) -> tuple[float, float]:
        """Draws the bar, and returns the span in seconds as it is now. A press takes the nearer handle."""
        low, height, grip = imgui.get_cursor_screen_pos(), imgui.get_frame_height(), widgets.em(0.45)
        imgui.invisible_button(name, (width, height))
        widgets.mark(name)
        widgets.tooltip("Drag either end to trim the clip. The picture shows the frame at that end.")
        travel, (start, end) = max(width - 2 * grip, 1), span
        pointed = round((imgui.get_mouse_pos().x - low.x - grip) / travel * length, 3)
        if imgui.is_item_activated():
            self.held = int(pointed > (start + end) / 2)
        elif not imgui.is_item_active():
            self.held = None
        if self.held == 0:
            start = max(min(pointed, end - SHORTEST), 0)
        elif self.held == 1:
            end = min(max(pointed, start + SHORTEST), length)

        canvas, bottom, rounding = (
            imgui.get_window_draw_list(),
            low.y + height,
            imgui.get_style().frame_rounding,
        )
        left, right = (low.x + grip + travel * time / max(length, 1e-9) for time in (start, end))
        canvas.add_rect_filled(low, (low.x + width, bottom), theme.packed(theme.FIELD), rounding)
        canvas.add_rect_filled((left, low.y), (right, bottom), theme.packed(theme.EMBER, 0.3))
        for x in (left - grip, right):
            canvas.add_rect_filled((x, low.y), (x + grip, bottom), theme.packed(theme.EMBER), rounding)
        return start, end
