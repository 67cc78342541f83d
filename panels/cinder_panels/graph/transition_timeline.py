"""A transition's two states as bars along time, with the fade between them to drag."""

import math

from imgui_bundle import ImVec2, imgui
from msgspec.structs import replace

from cinder import printable
from cinder.anim import Transition
from cinder.sim import TICK
from cinder_panels import widgets
from cinder_panels.graph.context import GraphContext
from cinder_panels.state.transition_loop import Timing, TransitionLoop
from cinder_panels.text.times import seconds_and_frames
from cinder_panels.widgets import theme

_RULER_FRAMES = (1, 2, 3, 6, 15, 30, 60, 120, 300, 600, 1800, 6000)
_MOST_CYCLES = 40
_MARGIN = 0.5  # seconds of a long source to show round the loop; all of it would leave the fade a sliver
_LONGEST_FADE = 60.0
_HANDLES = {
    "end": ("Change a fade's length", "Drag to change how long the fade lasts."),
    "start": ("Move a fade's start", "Drag to move the fade's start, and keep its end."),
    "fade": ("Move a fade", "Drag to move the fade along the state that it leaves."),
    "target": ("Change a start offset", "Drag to choose where the new state starts playing."),
}


def dragged(transition: Transition, timing: Timing, handle: str, seconds: float) -> Transition:
    """Returns a transition as it is after one of its handles is dragged that far, to the nearest frame."""

    def snapped(time: float, most: float) -> float:
        return min(max(round(time / TICK) * TICK, 0), most)

    if handle == "end":
        return replace(transition, duration=round(snapped(transition.duration + seconds, _LONGEST_FADE), 4))
    if handle == "target":
        phase = timing.target_phase - seconds / timing.target_length
        return replace(transition, start_phase=round(min(max(phase, 0), 1), 3))
    latest = min(timing.source_length, timing.fade_end if handle == "start" else math.inf)
    start = snapped(timing.fade_start + seconds, latest)
    duration = (
        min(round(timing.fade_end - start, 4), _LONGEST_FADE) if handle == "start" else transition.duration
    )
    return replace(transition, exit_phase=round(start / timing.source_length, 4), duration=duration)


class TransitionTimeline:
    """Draws the selected transition as the preview plays it, and edits its timing."""

    def __init__(self) -> None:
        self._pressed: tuple[Transition, Timing] | None = None
        self._span = (0.0, 1.0)
        self._left, self._width = 0.0, 1.0

    def draw(self, context: GraphContext, index: int) -> None:
        """Fills the present window with the timeline of a transition of the layer on show."""
        preview, place = context.preview, (context.layer_index, index)
        preview.wanted.transition = place
        if preview.shown.transition != place:
            return
        if not (loop := preview.loop):
            widgets.note("This transition cannot be played until the graph's errors are mended.", theme.RED)
            return
        timing, transition = loop.timing, context.layer.transitions[index]
        with widgets.small_font():
            summary = _summary(transition, timing)
            widgets.colored(widgets.elided(summary, imgui.get_content_region_avail().x), theme.TEXT)
            widgets.mark("transition summary")
            widgets.tooltip(summary)
            origin, room, em = imgui.get_cursor_screen_pos(), imgui.get_content_region_avail(), widgets.em()
            if room.x < 6 * em or room.y < 4 * em:
                return
            if not imgui.is_any_item_active():  # or the scale would change under the pointer
                end = max(min(timing.source_length, timing.last + _MARGIN), timing.last) + 0.1
                self._span = max(timing.earliest, timing.first - _MARGIN), end
            self._left, self._width = origin.x + em / 2, room.x - em
            corner, top = origin + room, origin.y + 2.4 * em
            canvas, middle = imgui.get_window_draw_list(), (top + corner.y) / 2
            canvas.add_rect_filled(origin, corner, theme.packed(theme.WELL), em / 4)
            self._draw_ruler(origin.y, corner.y)
            target_start = timing.fade_start - timing.target_phase * timing.target_length
            self._draw_bar(timing, (top + 2, middle - 1), 0, is_source=True)
            self._draw_bar(timing, (middle + 1, corner.y - 3), target_start, is_source=False)
            self._draw_fade(transition, timing, top, corner.y)
            self._use_handles(context, index, timing, (top, middle, corner.y))
            self._scrub(context, loop, origin, ImVec2(room.x, top - origin.y))
            x, ink = self._x(loop.time), theme.packed(theme.TEXT)
            canvas.add_line((x, top), (x, corner.y), ink, 0.12 * em)
            canvas.add_triangle_filled(
                (x - em / 3, top - em / 3), (x + em / 3, top - em / 3), (x, top + 2), ink
            )

    def _x(self, time: float) -> float:
        return self._left + self._width * (time - self._span[0]) / (self._span[1] - self._span[0])

    def _seconds(self, pixels: float) -> float:
        return pixels / self._width * (self._span[1] - self._span[0])

    def _draw_ruler(self, top: float, bottom: float) -> None:
        em, least = widgets.em(), self._seconds(widgets.em(5.2)) / TICK
        step = next((each for each in _RULER_FRAMES if each >= least), math.ceil(least))
        for frame in range(
            math.ceil(max(self._span[0], 0) / TICK / step) * step, int(self._span[1] / TICK) + 1, step
        ):
            x, lines = round(self._x(frame * TICK)), (f"{round(frame * TICK, 2):g} s", f"frame {frame}")
            imgui.get_window_draw_list().add_line((x, top + 3), (x, bottom), theme.packed(theme.LINE))
            if x + imgui.calc_text_size(lines[1]).x < self._left + self._width:
                for row, text in enumerate(lines):
                    widgets.draw_text(text, x + 3, top + (0.1 + row) * em, theme.DIM)

    def _draw_bar(self, timing: Timing, rows: tuple[float, float], start: float, *, is_source: bool) -> None:
        """Draws a state's cycles, and brightly the part of them that is played."""
        state, length, color = (
            (timing.source, timing.source_length, theme.BLUE)
            if is_source
            else (timing.target, timing.target_length, theme.GREEN)
        )
        played = (self._span[0], timing.fade_end) if is_source else (timing.fade_start, self._span[1])
        canvas, em = imgui.get_window_draw_list(), widgets.em()
        first = math.floor((self._span[0] - start) / length) if state.loop and is_source else 0
        count = math.ceil(((played[1] if is_source else self._span[1]) - start) / length) if state.loop else 1

        def block(begin: float, end: float, alpha: float, y: tuple[float, float] = rows) -> None:
            left, right = self._x(max(begin, self._span[0])), self._x(min(end, self._span[1])) - 1
            if left < right:
                canvas.add_rect_filled((left, y[0]), (right, y[1]), theme.packed(color, alpha), em / 5)

        cycles = [(start + each * length, length) for each in range(first, max(count, 1))[: _MOST_CYCLES + 1]]
        for begin, extent in cycles if len(cycles) <= _MOST_CYCLES else [(played[0], played[1] - played[0])]:
            block(begin, begin + extent, 0.2)
            block(max(begin, played[0]), min(begin + extent, played[1]), 0.4)
        if not state.loop:  # it holds its last pose
            block(start + length, played[1], 0.5, (rows[1] - em / 4, rows[1]))
        text = f"{printable(state.id)}   {seconds_and_frames(length)}" if state.tree else printable(state.id)
        width = imgui.calc_text_size(text).x
        before, after = self._x(timing.fade_start) - width - em, self._x(timing.fade_end) + em
        fits_after = after + width < self._left + self._width
        x = (
            before
            if before > self._left and (is_source or not fits_after)
            else after
            if fits_after
            else self._left
        )
        widgets.draw_text(text, x, (rows[0] + rows[1] - em) / 2, theme.TEXT)

    def _draw_fade(self, transition: Transition, timing: Timing, top: float, bottom: float) -> None:
        canvas, em = imgui.get_window_draw_list(), widgets.em()
        left, right, ink = self._x(timing.fade_start), self._x(timing.fade_end), theme.packed(theme.EMBER)
        canvas.add_rect_filled((left, top), (right, bottom), theme.packed(theme.EMBER, 0.25))
        if not transition.inertial:
            canvas.add_line((left, top), (right, bottom), theme.packed(theme.EMBER, 0.7), 0.1 * em)
        for x, way in ((left, -1), (right, 1)):
            canvas.add_line((x, top), (x, bottom), ink, 0.14 * em)
            canvas.add_triangle_filled((x, top), (x + way * em * 0.6, top), (x, top + em * 0.7), ink)

    def _use_handles(
        self, context: GraphContext, index: int, timing: Timing, rows: tuple[float, float, float]
    ) -> None:
        (top, middle, bottom), grip = rows, widgets.em(0.6)
        left, right, path = (
            self._x(timing.fade_start),
            self._x(timing.fade_end),
            (*context.path, "transitions", index),
        )
        inset = min(grip / 2, (right - left) / 4)
        areas = {
            "end": (right - inset, top, right + grip, bottom),
            "start": (left - grip, top, left + inset, bottom),
            "fade": (left + inset, top, right - inset, bottom),
            "target": (self._left, middle, self._left + self._width, bottom),
        }
        for handle, (x0, y0, x1, y1) in areas.items():
            label, tip = _HANDLES[handle]
            imgui.set_cursor_screen_pos((x0, y0))
            imgui.invisible_button(handle, (max(x1 - x0, 1), y1 - y0))
            widgets.mark(f"transition {handle}")
            widgets.tooltip(tip)
            if imgui.is_item_hovered() or imgui.is_item_active():
                is_edge = handle in ("start", "end")
                imgui.set_mouse_cursor(imgui.MouseCursor_.resize_ew if is_edge else imgui.MouseCursor_.hand)
            if imgui.is_item_activated():
                self._pressed = context.layer.transitions[index], timing
            if self._pressed and imgui.is_item_active() and imgui.is_mouse_dragging(0, 2):
                seconds = self._seconds(imgui.get_mouse_drag_delta(0, 2).x)
                context.doc.edit(path, dragged(*self._pressed, handle, seconds), label, path)

    def _scrub(self, context: GraphContext, loop: TransitionLoop, origin: ImVec2, size: ImVec2) -> None:
        imgui.set_cursor_screen_pos(origin)
        imgui.invisible_button("ruler", size)
        widgets.mark("transition ruler")
        widgets.tooltip("Drag to scrub the preview. Its play button starts the loop again.")
        if imgui.is_item_active():
            time = self._span[0] + self._seconds(imgui.get_mouse_pos().x - self._left)
            loop.time = min(max(round(time / TICK) * TICK, self._span[0]), self._span[1])
            context.preview.paused = True


def _summary(transition: Transition, timing: Timing) -> str:
    kind = "Inertial blend" if transition.inertial else "Crossfade"
    source = printable(timing.source.id)
    start = f"{seconds_and_frames(timing.fade_start)} into {source}"
    if transition.mute:
        when = "It is muted, so only the preview plays it"
    elif not transition.conditions:
        when = f"Starts {start}"
    elif transition.exit_phase:
        when = f"Starts when its conditions hold, at least {start}"
    else:
        when = "Starts as soon as its conditions hold"
    example = "" if transition.source else f" Shown from {source}."
    in_step = " The feet stay in step." if timing.target_phase and not transition.start_phase else ""
    return f"{kind} of {seconds_and_frames(transition.duration)}. {when}.{example}{in_step}"
