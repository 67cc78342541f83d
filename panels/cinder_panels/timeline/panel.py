"""The Timeline panel: scrubs and steps through the recent past, and records takes."""

from functools import partial

from imgui_bundle import icons_fontawesome_6 as icons
from imgui_bundle import imgui

from cinder import CinderError
from cinder.sim import TICK
from cinder_panels import widgets
from cinder_panels.panel import Panel
from cinder_panels.state.menu_command import MenuCommand
from cinder_panels.state.notices import Notices
from cinder_panels.state.take_list import TakeList
from cinder_panels.state.transport import Transport
from cinder_panels.state.window import WindowRequests
from cinder_panels.timeline.saving import TakeNameRow
from cinder_panels.timeline.stretch import Readings, Stretch
from cinder_panels.timeline.tracks import describe, tracks_for
from cinder_panels.widgets import theme

_SHORTEST_SPAN, _USUAL_SPAN, _LONGEST_SPAN = 60, 600, 36_000
_RULER_SECONDS = (0.25, 0.5, 1, 2, 5, 10, 30, 60, 120, 300, 600)


class TimelinePanel(Panel):
    """Shows the recent ticks as tracks, rewinds through them, and records takes."""

    title = "Timeline"

    def __init__(
        self, transport: Transport, takes: TakeList, notices: Notices, window: WindowRequests
    ) -> None:
        self._transport = transport
        self._takes = takes
        self._notices = notices
        self._window = window
        self._span = float(_USUAL_SPAN)
        self._stop = 0
        self._readings = Readings()
        self._naming: TakeNameRow | None = None

    def commands(self) -> list[MenuCommand]:
        recording = self._transport.timeline.recording
        return [
            MenuCommand("Play", "Rewind a second", partial(_go, self._transport, -60), "Ctrl+B"),
            MenuCommand("Play", "Step back", partial(_go, self._transport, -1)),
            MenuCommand(
                "Play",
                "Stop recording" if recording else "Record a take",
                self._record,
                "F9",
            ),
        ]

    def update(self) -> None:
        transport = self._transport
        if not (self._transport.paused and (transport.timeline.recording or transport.loop)):
            self._naming = None

    def draw(self) -> None:
        _transport_buttons(self._transport)
        imgui.same_line(spacing=widgets.em(0.9))
        if self._naming is None:
            self._take_buttons()
        elif not self._naming.draw():
            self._naming = None
        with widgets.small_font():
            self._tracks()

    def _record(self) -> None:
        self._window.show_panel(self.title)
        if self._transport.timeline.recording:
            self._name()
            return
        try:
            self._transport.record()
            self._transport.paused = False
        except CinderError as error:
            self._notices.tell(str(error), is_error=True)

    def _name(self) -> None:
        self._transport.paused, self._naming = (
            True,
            TakeNameRow(self._transport, self._takes, self._notices, self._window),
        )

    def _take_buttons(self) -> None:
        transport = self._transport
        if transport.timeline.recording:
            text, tip = (
                f"{icons.ICON_FA_STOP}  Stop",
                "Stop recording. You can then name the take and trim its end (F9)",
            )
        else:
            text, tip = (
                f"{icons.ICON_FA_CIRCLE}  Record",
                "Reset the scene, and record a take from where the player stands (F9)",
            )
        if widgets.button(text, "record", on=transport.timeline.recording, tip=tip):
            self._record()
        imgui.same_line()
        if transport.loop:
            if widgets.button(
                f"{icons.ICON_FA_SCISSORS}  Trim", "trim", tip="Save the take up to the playhead"
            ):
                self._name()
        elif widgets.button(
            "What if…", "open what if", tip="Replay a recorded take with other settings, and compare the two"
        ):
            self._window.show_panel("What if")
        imgui.same_line()
        if transport.can_go_back and not transport.loop:
            tip = "Leave this run, and return to the game that you were playing before the take looped"
            if widgets.button("Back to my game", "go back", tip=tip):
                transport.go_back()
            imgui.same_line()
        room = imgui.get_content_region_avail().x
        hint = next(
            (
                each
                for each in ("Drag to rewind, scroll to zoom", "Drag to rewind")
                if widgets.elided(each, room) == each
            ),
            "",
        )
        widgets.colored(hint, theme.DIM)

    def _tracks(self) -> None:
        corner, room, em = imgui.get_cursor_screen_pos(), imgui.get_content_region_avail(), widgets.em()
        sim = self._transport.sim
        tracks = tracks_for(
            sim.animator.graph.layers, bool(sim.project.document.player.moves), room.y / em - 2.1
        )
        margin = min(max(imgui.calc_text_size(name).x for name, _, _ in tracks) + 0.6 * em, 9 * em)
        left, width = corner.x + margin, room.x - margin
        if width < 4 * em or room.y < 4 * em:
            return
        top, bottom = corner.y + 1.2 * em, corner.y + room.y - 0.9 * em
        imgui.set_cursor_screen_pos((left, corner.y))
        imgui.invisible_button("tracks", (width, bottom - corner.y))
        widgets.mark("timeline tracks")
        stretch = self._stretch(left, width)
        self._use_pointer(stretch)

        canvas, y = imgui.get_window_draw_list(), top
        for name, share, draw in tracks:
            height = (bottom - top) * share / sum(share for _, share, _ in tracks)
            widgets.draw_text(widgets.elided(name, margin - 2), corner.x, y + (height - em) / 2, theme.DIM)
            canvas.add_rect_filled((left, y + 1), (left + width, y + height - 1), theme.packed(theme.WELL))
            canvas.push_clip_rect((left, y), (left + width, y + height), True)
            draw(stretch, y + 1, y + height - 1)
            canvas.pop_clip_rect()
            y += height
        canvas.push_clip_rect((left - em / 2, corner.y), (left + width + em / 2, bottom), True)
        _ruler(stretch, corner.y)
        self._playhead(stretch, top, bottom)
        canvas.pop_clip_rect()
        imgui.set_cursor_screen_pos((left, bottom + 0.2 * em))
        _overview(self._transport, stretch, 0.6 * em)

    def _stretch(self, left: float, width: float) -> Stretch:
        timeline, loop, now = self._transport.timeline, self._transport.loop, self._transport.sim.ticks
        span = round(self._span)
        if loop and self._span == _USUAL_SPAN:
            span = loop.playback.take.ticks
        # It stays still under a drag, and otherwise moves no more than it must to keep the playhead in view.
        end = loop.playback.take.ticks if loop else timeline.last
        self._stop = max(min(max(self._stop, now), now + span, end), timeline.first + span)
        start = self._stop - span
        states = [state.id for state in self._transport.sim.animator.graph.states]
        overlays = {each.id for each in self._transport.sim.project.document.player.moves if each.overlay}
        return Stretch(
            start,
            self._stop,
            left,
            width,
            timeline.moments(start, self._stop),
            self._readings,
            states,
            overlays,
        )

    def _use_pointer(self, stretch: Stretch) -> None:
        tick = stretch.tick_at(imgui.get_mouse_pos().x)
        if imgui.is_item_active():
            # Past either end it scrolls, at a pace that can be followed.
            beyond = tick - min(max(tick, stretch.start), stretch.stop)
            _go(self._transport, tick - beyond + int(beyond / 8) - self._transport.sim.ticks)
            self._window.animating = True
        elif imgui.is_item_hovered():
            if notches := min(max(imgui.get_io().mouse_wheel, -20), 20):
                span = (stretch.stop - stretch.start) * 0.8**notches
                self._span = min(max(span, _SHORTEST_SPAN), _LONGEST_SPAN)
            timeline, reach = (
                self._transport.timeline,
                stretch.tick_at(stretch.x(tick) + widgets.em(0.35)) - tick,
            )
            for moment in timeline.moments(tick - 1, tick):
                widgets.tooltip(describe(moment, tick, timeline.moments(tick - 1 - reach, tick + reach)))

    def _playhead(self, stretch: Stretch, top: float, bottom: float) -> None:
        canvas, x, size = (
            imgui.get_window_draw_list(),
            round(stretch.x(self._transport.sim.ticks)),
            widgets.em(0.4),
        )
        transport, shade = self._transport, theme.packed(theme.PANEL, 0.62)
        kept = (
            transport.loop.section
            if transport.loop and not self._naming
            else range(self._transport.sim.ticks)
        )
        for start, stop in ((stretch.start, kept.start), (kept.stop, stretch.stop)):
            if start < stop:
                canvas.add_rect_filled((stretch.x(start), top), (stretch.x(stop), bottom), shade)
        color = theme.packed(theme.RED if transport.timeline.recording else theme.TEXT)
        canvas.add_rect_filled((x - 1, top), (x + 1, bottom), color)
        canvas.add_triangle_filled((x - size, top - size), (x + size, top - size), (x, top + size / 2), color)


def _go(transport: Transport, ticks: int) -> None:
    transport.paused = True
    if ticks:
        transport.seek(transport.sim.ticks + ticks)


def _transport_buttons(transport: Transport) -> None:
    def pressed(icon: str, name: str, tip: str, on: bool = False) -> bool:
        clicked = widgets.button(icon, f"timeline {name}", width=widgets.em(1.9), tip=tip, on=on)
        imgui.same_line(spacing=2)
        return clicked

    if pressed(icons.ICON_FA_BACKWARD_FAST, "first", "Go to the start of the history"):
        _go(transport, transport.timeline.first - transport.sim.ticks)
    imgui.push_item_flag(imgui.ItemFlags_.button_repeat, True)
    if pressed(icons.ICON_FA_BACKWARD_STEP, "back", "Step one frame back"):
        _go(transport, -1)
    if pressed(icons.ICON_FA_FORWARD_STEP, "forward", "Step one frame forward"):
        transport.single_steps = 0 if transport.rewound else 1
        _go(transport, 1)
    imgui.pop_item_flag()
    if pressed(icons.ICON_FA_FORWARD_FAST, "last", "Go to the latest moment"):
        _go(transport, transport.timeline.last - transport.sim.ticks)
    tip = "Play from here, which erases the history after it" if transport.paused else "Pause"
    if pressed(
        icons.ICON_FA_PLAY if transport.paused else icons.ICON_FA_PAUSE, "play", tip, transport.paused
    ):
        transport.paused, transport.watching = not transport.paused, False
    imgui.begin_disabled(not transport.rewound or bool(transport.loop))
    if pressed(
        icons.ICON_FA_EYE, "watch", "Replay the history from here, without changing it", transport.watching
    ):
        transport.paused, transport.watching = transport.watching, not transport.watching
    imgui.end_disabled()
    imgui.dummy((0, 0))


def _ruler(stretch: Stretch, y: float) -> None:
    least = widgets.em(3.6) / stretch.width * (stretch.stop - stretch.start) * TICK
    every = round(next((each for each in _RULER_SECONDS if each >= least), least) / TICK)
    for tick in range(stretch.start + -stretch.start % every, stretch.stop, every):
        minutes, seconds = divmod(tick / 60, 60)
        text = f"{minutes:.0f}:{seconds:02.0f}" if minutes and every >= 60 else f"{tick / 60:g} s"
        x = round(stretch.x(tick))
        imgui.get_window_draw_list().add_line(
            (x, y + widgets.em(0.3)), (x, y + widgets.em(1.2)), theme.packed(theme.LINE)
        )
        if x + imgui.calc_text_size(text).x < stretch.left + stretch.width:
            widgets.draw_text(text, x + 3, y, theme.DIM)


def _overview(transport: Transport, stretch: Stretch, height: float) -> None:
    """Draws a bar for the whole timeline, with the part on show lit. Dragging it seeks."""
    first, last = transport.timeline.first, max(transport.timeline.last, stretch.stop)
    imgui.invisible_button("overview", (stretch.width, height))
    widgets.mark("timeline overview")
    widgets.tooltip(
        f"The whole history, {(transport.timeline.last - first) * TICK:.0f} s. Drag to jump through it."
    )
    if imgui.is_item_active():
        share = (imgui.get_mouse_pos().x - stretch.left) / stretch.width
        _go(transport, round(first + share * (last - first)) - transport.sim.ticks)
    low, high, canvas = imgui.get_item_rect_min(), imgui.get_item_rect_max(), imgui.get_window_draw_list()
    start, stop = (
        low.x + stretch.width * (tick - first) / (last - first) for tick in (stretch.start, stretch.stop)
    )
    canvas.add_rect_filled(low, high, theme.packed(theme.WELL), height / 2)
    canvas.add_rect_filled(
        (start, low.y), (max(stop, start + 4), high.y), theme.packed(theme.HOVER), height / 2
    )
