"""Small pieces of interface that several panels use. Larger ones have a module each in this package."""

import contextlib
import functools
import math
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TypeVar

import numpy as np
from imgui_bundle import ImVec2, ImVec4, imgui, implot
from numpy.typing import NDArray

from cinder_panels.text.keys import local
from cinder_panels.text.shortening import shortened
from cinder_panels.widgets import theme

T = TypeVar("T")
Rect = tuple[float, float, float, float]

marks: dict[str, Rect] = {}
"""Where each named widget was in the last frame. Tests aim at these: ImGui's own test engine deadlocks."""
_typing: dict[str, str] = {}

_COLOR_SLOTS = {slot.name: slot.value for slot in imgui.Col_}
_QUOTED = re.compile(r'(?<!\S)"([^"]*)"')
_FOR_TOOLTIP = imgui.HoveredFlags_.for_tooltip.value
_LIT = {"button": theme.faded(theme.EMBER, 0.42), "button_hovered": theme.faded(theme.EMBER, 0.55)}
_BARE_PLOT = int(implot.Flags_.canvas_only | implot.Flags_.no_inputs)
_PLAIN_AXIS = int(implot.AxisFlags_.no_tick_marks | implot.AxisFlags_.no_label)
_AXIS_FLAGS = {True: _PLAIN_AXIS, False: _PLAIN_AXIS | implot.AxisFlags_.no_decorations.value}
_AS_IT_IS = contextlib.nullcontext()
_FILLED = theme.faded(theme.EMBER, 0.36)
_SEE_THROUGH = {
    **dict.fromkeys(("frame_bg", "slider_grab", "slider_grab_active"), theme.CLEAR),
    **dict.fromkeys(("frame_bg_hovered", "frame_bg_active"), theme.faded(theme.TEXT, 0.06)),
}


@dataclass
class _CutNames:
    """The names that did not fit in this frame, and in the one before."""

    frame: int = -1
    now: set[str] = field(default_factory=set)
    before: frozenset[str] = frozenset()


_cut = _CutNames()
_LONGEST_NAME = 120


def em(count: float = 1) -> float:
    """Returns `count` times the font's size, in pixels, so that a length follows the display's scale."""
    return imgui.get_font_size() * count


def mark(name: str) -> None:
    """Records where the last widget was drawn, under a name, in `marks`."""
    if imgui.is_item_visible():
        low, high = imgui.get_item_rect_min(), imgui.get_item_rect_max()
        marks[name] = (low.x, low.y, high.x, high.y)


def is_within(name: str, x: float, y: float) -> bool:
    """Returns whether a point is on the widget with that mark."""
    left, top, right, bottom = marks.get(name, (0, 0, 0, 0))
    return left < x < right and top < y < bottom


def is_click() -> bool:
    """Returns whether the pointer has stayed where the left button went down, and so is not dragging."""
    io = imgui.get_io()
    return bool(io.mouse_drag_max_distance_sqr[0] < io.mouse_drag_threshold**2)


def on_screen(
    to_clip: NDArray[np.floating], points: NDArray[np.floating], origin: ImVec2, size: tuple[int, int]
) -> NDArray[np.floating]:
    """Returns each point's pixel in a picture of that size, or NaN for one behind the camera."""
    with np.errstate(all="ignore"):
        x, y, _, depth = (points @ to_clip[:, :3].T + to_clip[:, 3]).T
        depth = np.where(depth > 0.01, depth, np.nan)
        return np.asarray(np.stack([1 + x / depth, 1 - y / depth], axis=1) * size / 2 + (origin.x, origin.y))


def as_label(text: str) -> str:
    """Returns text that is safe in a label.

    ImGui hides what follows ##, so each # gets an invisible space.
    """
    return text.replace("#", "#\u200b")


def tooltip(text: str, hint: str = "") -> None:
    """Gives the last widget a tooltip, with a dimmer `hint` under it."""
    if imgui.is_item_hovered(_FOR_TOOLTIP) and not imgui.is_item_active() and imgui.begin_tooltip():
        imgui.push_text_wrap_pos(em(22))
        imgui.text_unformatted(local(text))
        if hint:
            colored(local(hint), theme.DIM)
        imgui.pop_text_wrap_pos()
        imgui.end_tooltip()


# These two are classes, and not generators, since they are entered a hundred times a frame.
class colors:
    """Overrides ImGui's colours, by their names, inside a `with` block."""

    def __init__(self, **slots: ImVec4) -> None:
        self._slots = slots

    def __enter__(self) -> None:
        for slot, color in self._slots.items():
            imgui.push_style_color(_COLOR_SLOTS[slot], color)

    def __exit__(self, *_: object) -> None:
        imgui.pop_style_color(len(self._slots))


class small_font:
    """Uses the small font inside a `with` block."""

    def __enter__(self) -> None:
        imgui.push_font(None, theme.SMALL_FONT_SIZE)

    def __exit__(self, *_: object) -> None:
        imgui.pop_font()


def colored(text: str, color: ImVec4) -> None:
    """Draws a line of text in a colour."""
    with colors(text=color):
        imgui.text_unformatted(text)


def note(text: str, color: ImVec4 = theme.DIM) -> None:
    """Draws a wrapped line of small print."""
    if '"' in text:  # ImGui wraps after a straight quote, even one that opens a name
        text = _QUOTED.sub("\u201c\\1\u201d", text)
    with small_font():
        imgui.push_text_wrap_pos(0)
        colored(local(text), color)
        imgui.pop_text_wrap_pos()


def elided(text: str, width: float) -> str:
    """Returns the text, with an ellipsis in place of a part if it is wider than `width` pixels.

    Names that are cut at the same time, anywhere in the window, keep the parts in which they differ.
    """
    if imgui.calc_text_size(text).x <= width:
        return text
    if (frame := imgui.get_frame_count()) != _cut.frame:
        _cut.frame, _cut.before, _cut.now = frame, frozenset(_cut.now), set()
    is_name = len(text) < _LONGEST_NAME and not text.endswith(".")
    if is_name:
        _cut.now.add(text)
    return _shortened(text, int(width), imgui.get_font_size(), _cut.before if is_name else frozenset())


@functools.lru_cache(512)
def _shortened(text: str, width: int, _font_size: float, others: frozenset[str]) -> str:
    return shortened(text, width, lambda part: imgui.calc_text_size(part).x, others)


def draw_text(text: str, x: float, y: float, color: ImVec4, align: float = 0) -> None:
    """Draws text at a point on screen: from it at an `align` of 0, centred at 0.5, and up to it at 1."""
    left = x - imgui.calc_text_size(text).x * align if align else x
    imgui.get_window_draw_list().add_text(ImVec2(round(left), round(y)), theme.packed(color), text)


def button(
    text: str,
    name: str,
    *,
    on: bool = False,
    width: float = 0,
    tip: str = "",
    color: ImVec4 = theme.TEXT,
    align: float = 0.5,
) -> bool:
    """Draws a button, and returns whether it was pressed. `name` is its ID and its mark; `on` lights it."""
    padding = imgui.get_style().frame_padding
    text_width = imgui.calc_text_size(text).x
    width = width or text_width + 2 * padding.x
    imgui.push_id(name)
    with colors(**_LIT) if on else _AS_IT_IS:
        pressed = imgui.button("##button", ImVec2(width, 0))
    imgui.pop_id()
    corner, room = imgui.get_item_rect_min(), width - padding.x
    if text_width > room:
        text = elided(text, room)
        text_width = imgui.calc_text_size(text).x
    draw_text(text, corner.x + padding.x / 2 + (room - text_width) * align, corner.y + padding.y, color)
    mark(name)
    if tip:
        tooltip(tip)
    return pressed


def tabs(name: str, pages: Sequence[str], present: str, width: float) -> str:
    """Draws a row of buttons with one lit, and returns the page that is now chosen."""
    room, needs = width - 2 * (len(pages) - 1), [imgui.calc_text_size(page).x + em(0.7) for page in pages]
    is_tight = max(needs) * len(pages) > room
    for index, page in enumerate(pages):
        if index:
            imgui.same_line(0, 2)
        each = room * (needs[index] / sum(needs) if is_tight else 1 / len(pages))
        if button(page, f"{name} {page}", on=page == present, width=each):
            present = page
    return present


def row_label(text: str, ems: float = 5.6) -> float:
    """Begins a row, and returns the width that is left for its widget."""
    start = imgui.get_cursor_pos_x()
    imgui.align_text_to_frame_padding()
    imgui.text_unformatted(text)
    imgui.same_line(start + em(ems))
    return imgui.get_content_region_avail().x


def cells(texts: Sequence[str], shares: Sequence[float], width: float, color: ImVec4) -> None:
    """Draws a line of a table as one item. Each text has its share of the width."""
    at = imgui.get_cursor_screen_pos()
    imgui.dummy((width, em()))
    if imgui.is_item_visible():
        for text, share in zip(texts, shares, strict=True):
            draw_text(elided(text, share * width), at.x, at.y, color)
            at.x += share * width


def text_field(name: str, text: str, width: float, hint: str = "") -> str | None:
    """Draws a text field, and returns its text, stripped, in a frame in which that changes."""
    imgui.set_next_item_width(width)
    changed, text = imgui.input_text_with_hint(f"##{name}", hint, text, imgui.InputTextFlags_.auto_select_all)
    mark(name)
    return text.strip() if changed else None


def finished_text(name: str, text: str, width: float) -> str | None:
    """Draws a text field, and returns its new text in the frame in which typing ends. Escape cancels."""
    typed = text_field(name, text, width)
    if imgui.is_item_activated():
        _typing.pop(name, None)
    if typed is not None:
        _typing[name] = typed
    if not imgui.is_item_deactivated():
        return None
    typed = _typing.pop(name, None)
    return None if typed == text else typed


@contextlib.contextmanager
def dropdown(name: str, shown: str, width: float) -> Iterator[bool]:
    """Draws a dropdown, and yields whether its list is open, to be filled with `option`s."""
    low, padding, height = (
        imgui.get_cursor_screen_pos(),
        imgui.get_style().frame_padding,
        imgui.get_frame_height(),
    )
    canvas, text = imgui.get_window_draw_list(), elided(shown, width - height - padding.x)
    if imgui.is_rect_visible((width, height)):
        marks[name] = (low.x, low.y, low.x + width, low.y + height)
    imgui.set_next_item_width(width)
    is_open = imgui.begin_combo(f"##{name}", "", imgui.ComboFlags_.height_large)
    canvas.add_text(low + padding, theme.packed(theme.TEXT), text)
    try:
        yield is_open
    finally:
        if is_open:
            imgui.end_combo()


def option(text: str, name: str, chosen: bool) -> bool:
    """Draws one line of a dropdown's list, and returns whether it was clicked."""
    low = imgui.get_cursor_screen_pos()
    imgui.push_id(name)
    clicked = imgui.selectable("##option", chosen)[0]
    imgui.pop_id()
    imgui.set_cursor_screen_pos(low)
    imgui.text_unformatted(elided(text, em(30)))
    mark(name)
    return clicked


def choice(name: str, present: T, options: Mapping[T, str], width: float) -> T:
    """Draws a dropdown of the options' texts, and returns the key that is now chosen."""
    with dropdown(name, options.get(present, str(present)), width) as is_open:
        for key, text in options.items() if is_open else ():
            if option(text, f"{name} {key}", key == present):
                present = key
    return present


def bar(share: float, width: float, color: ImVec4) -> None:
    """Paints a field, filled that far, where the next widget will go."""
    low, rounding = imgui.get_cursor_screen_pos(), imgui.get_style().frame_rounding
    left, bottom = low.x, low.y + imgui.get_frame_height()
    canvas = imgui.get_window_draw_list()
    canvas.add_rect_filled(low, ImVec2(left + width, bottom), theme.packed(theme.FIELD), rounding)
    if (filled := width * min(share, 1)) >= 1:
        canvas.add_rect_filled(low, ImVec2(left + filled, bottom), theme.packed(color), rounding)


def typed(value: float) -> float:
    """Returns a 32-bit float of ImGui's as it was typed, so that 1.3 is not saved as 1.2999999523."""
    return float(f"{value:.6g}")


def slider(
    name: str,
    value: float,
    span: tuple[float, float],
    form: str,
    width: float,
    *,
    logarithmic: bool = False,
    lit: bool = True,
) -> float | None:
    """Draws a slider, and returns its value in a frame in which it changes.

    A typed value may lie outside the span.
    """
    warp = math.log if logarithmic else float
    low, high, here = warp(span[0]), warp(span[1]), warp(max(value, span[0]))
    bar((here - low) / (high - low), width, _FILLED if lit else theme.FIELD)
    flags = imgui.SliderFlags_.logarithmic if logarithmic else 0
    imgui.set_next_item_width(width)
    with colors(**_SEE_THROUGH):
        changed, value = imgui.slider_float(f"##{name}", value, *span, form, flags)
    mark(name)
    return typed(value) if changed and math.isfinite(value) else None


@contextlib.contextmanager
def plot(
    name: str, size: ImVec2, x: tuple[float, float], y: tuple[float, float], *, axes: bool
) -> Iterator[bool]:
    """Begins a plot with no menus, zooming or legend, and yields whether it can be seen."""
    shown = implot.begin_plot(f"##{name}", size, _BARE_PLOT)
    try:
        if shown:
            implot.setup_axes("", "", _AXIS_FLAGS[axes], _AXIS_FLAGS[axes])
            implot.setup_axes_limits(*x, *y, implot.Cond_.always)
        yield shown
    finally:
        if shown:
            implot.end_plot()


def curve(
    xs: Sequence[float] | np.ndarray, ys: Sequence[float] | np.ndarray, color: ImVec4, *, fill: float = 0
) -> None:
    """Draws a line in the present plot, shaded underneath with an opacity of `fill`."""
    points = np.asarray(xs, float), np.asarray(ys, float)
    spec = implot.Spec(line_color=color, line_weight=em(0.11), fill_color=color, fill_alpha=fill)
    if fill:
        implot.plot_shaded("##fill", *points, implot.get_plot_limits().y.min, spec)
    implot.plot_line("##line", *points, spec)
