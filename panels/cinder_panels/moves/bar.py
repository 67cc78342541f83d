"""A move's phases, hit and windows as bars over its time, whose edges can be dragged."""

from dataclasses import dataclass

from imgui_bundle import ImVec2, ImVec4, imgui

from cinder.project import Move, MoveWindow
from cinder.sim import TICK, ActiveMove
from cinder_panels import widgets
from cinder_panels.moves import edits
from cinder_panels.moves.context import MoveContext
from cinder_panels.state.document import KeyPath
from cinder_panels.text.settings import title
from cinder_panels.text.times import seconds_and_frames
from cinder_panels.widgets import controls, theme

_STRIP = 0.6  # ems; a bar runs under its row's words
_SHORTEST_SPAN = 30  # ticks
_LONGEST = 3600  # ticks, the most that the schema allows for any one time
_OPEN_ENDED = 30  # ticks drawn for an active phase that has no set length
_HELP = {
    "windup": "The wait before the move takes effect. The character holds still.",
    "active": "The part in which the move pushes the character, and can hit.",
    "recovery": "The time after the move, in which movement input is ignored.",
}


@dataclass(frozen=True)
class _Edge:
    """An end of a bar that can be dragged, and the setting that it changes."""

    path: KeyPath
    tick: int
    zero: int
    """The tick at which the setting would be zero."""
    lowest: int = 0
    highest: int = _LONGEST
    """The limits of the setting, in ticks."""


@dataclass(frozen=True)
class _Row:
    name: str
    text: str
    aside: str
    tip: str
    page: str
    """The page of settings that a click on the row turns to."""
    color: ImVec4
    start: int
    end: int
    edges: dict[str, _Edge]
    window: int | None = None


def _ticks(seconds: float) -> int:
    return max(round(seconds / TICK), seconds > 0)  # as the simulation rounds


def _is_open_ended(move: Move) -> bool:
    return not move.duration and move.ends != "on_time"


def _until(move: Move) -> str:
    if move.ends == "on_landing":
        return "until it lands"
    return "while it is held" if move.trigger in ("press", "hold") else "while its conditions hold"


def phase_spans(move: Move) -> dict[str, tuple[int, int]]:
    """Returns the ticks at which each phase is drawn to start and to end."""
    active = _ticks(move.windup)
    recovery = active + (_OPEN_ENDED if _is_open_ended(move) else max(_ticks(move.duration), 1))
    return {
        "windup": (0, active),
        "active": (active, recovery),
        "recovery": (recovery, recovery + _ticks(move.recovery)),
    }


def _rows(move: Move) -> list[_Row]:
    spans, rows = phase_spans(move), []
    ends = {
        phase: _Edge((field,), spans[phase][1], spans[phase][0])
        for phase, field in zip(spans, ("windup", "duration", "recovery"), strict=True)
    }
    for phase, (start, end) in spans.items():
        aside = (
            _until(move)
            if phase == "active" and _is_open_ended(move)
            else seconds_and_frames((end - start) * TICK)
        )
        color, edges = theme.PHASES[phase], {"end": ends[phase]}
        rows.append(_Row(phase, title(phase), aside, _HELP[phase], "Phases", color, start, end, edges))
    if move.hit:
        phase = move.hit.phase
        edges = {"start": ends["windup" if phase == "active" else "active"], "end": ends[phase]}
        tip = f"It strikes throughout the {phase} phase, so its edges are that phase's."
        rows.append(_Row("hit", "Hit", f"{move.hit.radius:g} m", tip, "Hit", theme.RED, *spans[phase], edges))
    return rows + [_window_row(index, each, spans["recovery"][1]) for index, each in enumerate(move.windows)]


def _window_row(index: int, window: MoveWindow, last: int) -> _Row:
    start = _ticks(window.start)
    end = max(last, start) if window.end is None else _ticks(window.end)
    edges = {
        "start": _Edge(("windows", index, "start"), start, 0, highest=min(end, _LONGEST)),
        "end": _Edge(("windows", index, "end"), end, 0, lowest=start),
    }
    names = ", ".join(window.moves) or "any move"
    what = "cancel it" if window.kind == "cancel" else "be queued to follow it"
    aside = f"{start * TICK:.2f} s to {'end' if window.end is None else f'{end * TICK:.2f} s'}"
    tip = f"From frame {start} to {'the end' if window.end is None else end}, {names} may {what}."
    color = theme.GREEN if window.kind == "cancel" else theme.SERIES[4]
    return _Row(
        f"window {index}",
        f"{title(window.kind)}: {names}",
        aside,
        tip,
        "Windows",
        color,
        start,
        end,
        edges,
        index,
    )


class PhaseBar:
    """Draws the chosen move's timing, and edits it in whole ticks."""

    def __init__(self, context: MoveContext) -> None:
        self._context = context
        self._span = _SHORTEST_SPAN
        """The ticks that the width stands for. It is held during a drag, so the edge stays at the pointer."""
        self._grabbed_at: int | None = None
        """The tick of the edge that is being dragged, as it was when it was pressed."""
        self._left = self._width = 0.0

    def draw(self, move: Move, running: ActiveMove | None, ticks_in_phase: int) -> None:
        """Draws a row for each phase, the hit and each window, with a playhead if the move is running."""
        rows = _rows(move)
        if not imgui.is_mouse_down(imgui.MouseButton_.left):
            self._grabbed_at = None
        if self._grabbed_at is None:
            self._span = max(round(max(row.end for row in rows) * 1.25), _SHORTEST_SPAN)
        with widgets.small_font():
            origin, em, width = imgui.get_cursor_screen_pos(), widgets.em(), max(controls.room(), 1)
            height = round(em * (1.1 + _STRIP))
            self._left, self._width = origin.x + em * 0.5, max(width - em, 1)
            for rank, row in enumerate(rows):
                self._draw_row(
                    move, row, ImVec2(origin.x, origin.y + rank * (height + 1)), ImVec2(width, height)
                )
            size = ImVec2(width, len(rows) * (height + 1))
            if running:
                start, end = phase_spans(move)[running.phase]
                x = round(self._x(min(start + ticks_in_phase, end)))
                widgets.marks["move playhead"] = box = (x - 1, origin.y, x + 1, origin.y + size.y)
                imgui.get_window_draw_list().add_rect_filled(box[:2], box[2:], theme.packed(theme.TEXT))
            imgui.set_cursor_screen_pos(origin)
            imgui.dummy(size)

    def _x(self, tick: float) -> float:
        return self._left + self._width * min(tick / self._span, 1)

    def _draw_row(self, move: Move, row: _Row, low: ImVec2, size: ImVec2) -> None:
        canvas, high, em = imgui.get_window_draw_list(), low + size, widgets.em()
        canvas.add_rect_filled(low, high, theme.packed(theme.WELL), 2)
        left, right = self._x(row.start), self._x(row.end)
        canvas.add_rect_filled((left, low.y), (right, high.y), theme.packed(row.color, 0.1))
        canvas.add_rect_filled(
            (left, high.y - em * _STRIP * 0.8),
            (right, high.y - em * _STRIP * 0.2),
            theme.packed(row.color, 0.6),
        )
        # Of items that overlap, the first takes the pointer.
        for side, edge in reversed(row.edges.items()):
            self._draw_edge(move, row, side, edge, low.y, size.y)
        right, y = high.x - em * 0.4, low.y + 1
        if row.window is not None:
            right -= em
            self._draw_remover(move, row.window, ImVec2(right + em * 0.3, low.y), size.y)
        imgui.set_cursor_screen_pos(low)
        if imgui.invisible_button(row.name, size):
            self._context.page = row.page
        widgets.mark(f"bar {row.name}")
        widgets.tooltip(row.tip, "Drag an edge to change it. Click for its settings.")
        room = right - low.x - imgui.calc_text_size(row.aside).x - em
        widgets.draw_text(widgets.elided(row.text, room), low.x + em * 0.4, y, theme.TEXT)
        widgets.draw_text(row.aside, right, y, theme.faded(theme.TEXT, 0.7), 1)

    def _draw_edge(self, move: Move, row: _Row, side: str, edge: _Edge, top: float, height: float) -> None:
        x, reach = self._x(edge.tick), widgets.em(0.45)
        # Where a bar's two edges meet, each keeps the half on its own side.
        is_tight = len(row.edges) > 1 and self._x(row.end) - self._x(row.start) < 2 * reach
        left = x if is_tight and side == "end" else x - reach
        imgui.set_cursor_screen_pos((left, top))
        imgui.invisible_button(f"{row.name} {side}", (reach * (1 if is_tight else 2), height))
        widgets.mark(f"edge {row.name} {side}")
        is_lit = imgui.is_item_hovered() or imgui.is_item_active()
        if is_lit:
            imgui.set_mouse_cursor(imgui.MouseCursor_.resize_ew)
        centre, radius = (x, top + height - widgets.em(_STRIP / 2)), widgets.em(0.42 if is_lit else 0.32)
        imgui.get_window_draw_list().add_circle_filled(centre, radius, theme.packed(row.color))
        widgets.tooltip(f"At {seconds_and_frames(edge.tick * TICK)}.", "Drag it. It snaps to frames.")
        if imgui.is_item_activated():
            self._grabbed_at = edge.tick
        if imgui.is_item_active() and self._grabbed_at is not None and not widgets.is_click():
            moved = imgui.get_mouse_drag_delta(imgui.MouseButton_.left, 0).x / self._width * self._span
            self._drag(move, edge, self._grabbed_at + round(moved))

    def _drag(self, move: Move, edge: _Edge, tick: int) -> None:
        ticks = min(max(tick - edge.zero, edge.lowest), edge.highest)
        if ticks + edge.zero == edge.tick:
            return
        at_the_end = ticks >= phase_spans(move)["recovery"][1] and not _is_open_ended(move)
        value = None if edge.path[-1] == "end" and at_the_end else edits.seconds(ticks)
        label = "Window" if edge.path[0] == "windows" else title(str(edge.path[0]))
        self._context.set(edge.path, lambda: value, label, (move.id, edge.path))

    def _draw_remover(self, move: Move, index: int, low: ImVec2, height: float) -> None:
        imgui.set_cursor_screen_pos(low)
        if imgui.invisible_button(f"remove window {index}", (widgets.em(1.1), height)):
            remove_window(self._context, move, index)
        widgets.mark(f"bar remove window {index}")
        color = theme.EMBER if imgui.is_item_hovered() else theme.DIM
        widgets.tooltip("Remove this window.")
        widgets.draw_text(controls.NO, low.x + widgets.em(0.5), low.y + 1, color, 0.5)


def add_window(context: MoveContext, move: Move) -> None:
    """Adds a window that lets anything in from half-way through the move, and turns to its settings."""
    window = MoveWindow(start=edits.seconds(min(phase_spans(move)["recovery"][1] // 2, _LONGEST)))
    context.set(("windows",), lambda: (*move.windows, window), "New window")
    context.page = "Windows"


def remove_window(context: MoveContext, move: Move, index: int) -> None:
    """Removes one of a move's windows."""
    context.set(("windows",), lambda: move.windows[:index] + move.windows[index + 1 :], "Remove a window")
