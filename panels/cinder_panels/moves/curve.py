"""A move's speed curve, with points that can be dragged."""

import itertools

import numpy as np
from imgui_bundle import ImVec2, imgui

from cinder.project import Move
from cinder_panels import widgets
from cinder_panels.moves.context import MoveContext
from cinder_panels.widgets import controls, theme

_MOST_POINTS = 32
_HIGHEST = 100


def resampled(curve: tuple[float, ...], count: int) -> tuple[float, ...]:
    """Returns a curve of about the same shape, with that many points."""
    points = np.interp(np.linspace(0, 1, count), np.linspace(0, 1, len(curve)), curve).round(2)
    return tuple(points.tolist()) if count > 1 and points.any() else (1.0,) * count


class SpeedCurve:
    """Draws the chosen move's relative speed over its duration, and edits it."""

    def __init__(self, context: MoveContext) -> None:
        self._context = context
        self._top = 1.0
        """The speed at the top of the plot. It is held during a drag, so the point stays at the pointer."""

    def draw(self, move: Move) -> None:
        """Draws the curve, under buttons for more and fewer points."""
        self._draw_buttons(move)
        # One point is a steady speed, which is drawn with two so that either end can be dragged.
        curve = move.curve * 2 if len(move.curve) == 1 else move.curve
        if not imgui.is_mouse_down(imgui.MouseButton_.left):
            self._top = max(curve) * 1.5
        origin, em, canvas = imgui.get_cursor_screen_pos(), widgets.em(), imgui.get_window_draw_list()
        size = ImVec2(max(controls.room(), 2 * em), em * 4.4)
        left, width, bottom, height = origin.x + em * 0.6, size.x - em * 1.2, origin.y + em * 3.9, em * 3.4
        canvas.add_rect_filled(origin, origin + size, theme.packed(theme.WELL), 3)
        points = [
            ImVec2(left + width * index / (len(curve) - 1), bottom - height * min(speed / self._top, 1))
            for index, speed in enumerate(curve)
        ]
        for start, end in itertools.pairwise(points):
            under = (start, end, (end.x, bottom), (start.x, bottom))
            canvas.add_quad_filled(*under, theme.packed(theme.EMBER, 0.18))
            canvas.add_line(start, end, theme.packed(theme.EMBER), em * 0.11)
        for index, point in enumerate(points):
            reach = max(min(em * 0.6, width / len(points) / 2), 1)
            imgui.set_cursor_screen_pos(point - ImVec2(reach, em * 0.5))
            imgui.invisible_button(f"point {index}", (2 * reach, em))
            widgets.mark(f"curve point {index}")
            widgets.tooltip(f"A relative speed of {curve[index]:g}.", "Drag it. The distance stays the same.")
            is_lit = imgui.is_item_hovered() or imgui.is_item_active()
            canvas.add_circle_filled(point, em * (0.38 if is_lit else 0.27), theme.packed(theme.EMBER))
            if imgui.is_item_active() and not widgets.is_click():
                self._drag(move, curve, index, (bottom - imgui.get_mouse_pos().y) / height * self._top)
        imgui.set_cursor_screen_pos(origin)
        imgui.dummy(size)

    def _drag(self, move: Move, curve: tuple[float, ...], index: int, speed: float) -> None:
        others = curve[:index] + curve[index + 1 :]
        speed = round(min(max(speed, 0 if any(others) else 0.01), 2 * self._top, _HIGHEST), 2)
        new = (*curve[:index], speed, *curve[index + 1 :])
        self._context.set(("curve",), lambda: new, "Speed curve", (move.id, "curve", index))

    def _draw_buttons(self, move: Move) -> None:
        right = imgui.get_cursor_pos_x() + controls.room()
        imgui.align_text_to_frame_padding()
        imgui.text_unformatted("Speed curve")
        widgets.tooltip("How its speed is spread over its duration. Drag the points up and down.")
        count = max(len(move.curve), 2)
        for place, glyph, name, new_count in (
            (2, "\uf068", "fewer", count - 1),
            (1, "\uf067", "more", count + 1),
        ):
            imgui.same_line(right - place * (imgui.get_frame_height() + 2) + 2)
            imgui.begin_disabled(new_count == len(move.curve) or new_count > _MOST_POINTS)
            if controls.icon(glyph, f"curve {name}", f"Use {name} points."):
                new = resampled(move.curve, new_count)
                self._context.set(("curve",), lambda new=new: new, "Speed curve")  # type: ignore[misc]
            imgui.end_disabled()
