"""Compact controls for forms: icon buttons, headings, searchable dropdowns and number boxes."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from imgui_bundle import ImVec2, ImVec4, imgui

from cinder import printable
from cinder_panels import widgets
from cinder_panels.state.menu_command import MenuCommand
from cinder_panels.text.keys import local
from cinder_panels.widgets import theme

YES, NO, WARNING, ARROW, PIN, TRASH = "\uf00c", "\uf00d", "\uf071", "\uf061", "\uf08d", "\uf2ed"
_UNSEARCHED, _MOST_LINES = 12, 16


@dataclass(frozen=True)
class Details:
    """More columns for a dropdown's list, and a preview of the option that is pointed at."""

    headings: Sequence[str]
    """The options' own heading, and then each column's."""
    ems: Sequence[float]
    """The width of each column."""
    cells: Callable[[int], Sequence[str]]
    point: Callable[[int], None]
    aside: Callable[[], None]
    """Draws whatever stands beside the list."""


@dataclass
class _OpenList:
    """The state of the one dropdown that is open."""

    search: str = ""
    pointed: int | None = None
    width: float = 0


_open = _OpenList()


def room() -> float:
    """Returns the width in pixels that is left on this line."""
    return imgui.get_content_region_avail().x


def square() -> float:
    """Returns the width in pixels that an icon button takes in a row."""
    return imgui.get_frame_height() + imgui.get_style().item_spacing.x


def icon(glyph: str, name: str, tip: str, *, on: bool = False) -> bool:
    """Draws a square button with an icon, and returns whether it was pressed."""
    return widgets.button(glyph, name, on=on, width=imgui.get_frame_height(), tip=tip)


def wrap_for(text: str) -> None:
    """Stays on the line if a button with this text fits there."""
    imgui.same_line()
    if room() < imgui.calc_text_size(text).x + widgets.em(1.2):
        imgui.new_line()


def heading(text: str) -> None:
    """Draws a dim heading on a rule."""
    with widgets.colors(text=theme.DIM):
        imgui.separator_text(text)


def column_headings(*columns: tuple[str, float, str]) -> None:
    """Draws a heading over each column of the rows that follow, given its text, width and tooltip."""
    with widgets.small_font():
        for index, (text, width, tip) in enumerate(columns):
            if index:
                imgui.same_line()
            low, is_last = imgui.get_cursor_screen_pos(), index == len(columns) - 1
            shown = widgets.elided(text, room() if is_last else width + imgui.get_style().item_spacing.x - 1)
            imgui.dummy((width, widgets.em()))
            widgets.tooltip(text, tip)
            widgets.draw_text(shown, low.x, low.y, theme.DIM)


def is_right_clicked(low: ImVec2, high: ImVec2) -> bool:
    """Returns whether the right button was just released over a box in this window."""
    is_released = imgui.is_mouse_released(imgui.MouseButton_.right)
    return is_released and imgui.is_window_hovered() and imgui.is_mouse_hovering_rect(low, high)


def context_menu(name: str, commands: Callable[[], Sequence[MenuCommand]]) -> None:
    """Draws the popup of that name, if it is open, and runs the command that is chosen in it."""
    if not imgui.begin_popup(name):
        return
    chosen = None
    for command in commands():
        if imgui.menu_item(widgets.as_label(command.text), local(command.shortcut), False, command.enabled)[
            0
        ]:
            chosen = command
        widgets.mark(f"menu item {command.text}")
    if imgui.is_key_pressed(imgui.Key.escape):
        imgui.close_current_popup()
    imgui.end_popup()
    if chosen:
        chosen.action()


def choice(
    name: str,
    shown: str,
    options: Sequence[str],
    width: float,
    color: ImVec4 = theme.TEXT,
    details: Details | None = None,
) -> int | None:
    """Draws a dropdown, and returns the index of an option that was picked.

    A long list has a search field, and so has one with `details`.
    """
    low, padding = imgui.get_cursor_screen_pos(), imgui.get_style().frame_padding
    picked = None
    imgui.push_id(name)
    if widgets.button("", name, width=width):
        imgui.open_popup("options")
        _open.search, _open.pointed = "", options.index(shown) if shown in options else None
        _open.width = max((imgui.calc_text_size(printable(each)).x for each in options), default=0)
    text = widgets.elided(printable(shown), width - widgets.em(1.7))
    if text != printable(shown):
        widgets.tooltip(printable(shown))
    widgets.draw_text(text, low.x + padding.x, low.y + padding.y, color)
    widgets.draw_text("\uf0d7", low.x + width - padding.x, low.y + padding.y, theme.DIM, 1)
    if imgui.begin_popup("options"):
        wide = min(
            max(width, _open.width + widgets.em(1.6), widgets.em(12)), widgets.em(22 if details else 36)
        )
        imgui.begin_group()
        picked = _options(shown, options, wide, details)
        imgui.end_group()
        if details and _open.pointed is not None and _open.pointed < len(options):
            details.point(_open.pointed)
        if details:
            details.aside()
        if picked is not None or imgui.is_key_pressed(imgui.Key.escape):
            imgui.close_current_popup()
        imgui.end_popup()
    imgui.pop_id()
    return picked


def matching(options: Sequence[str], search: str) -> list[int]:
    """Returns the indices of the options that hold every word of a search, with an exact match first."""
    words = search.casefold().split()
    found = [i for i, each in enumerate(options) if all(word in each.casefold() for word in words)]
    return sorted(found, key=lambda index: options[index].casefold() != search.strip().casefold())


def _options(shown: str, options: Sequence[str], wide: float, details: Details | None) -> int | None:
    """Draws an open dropdown's search field and list. The arrow keys and Enter pick from it too."""
    gap, line = imgui.get_style().item_spacing, imgui.get_frame_height_with_spacing()
    widths = [widgets.em(each) for each in details.ems] if details else []
    whole, is_new = wide + sum(widths) + gap.x * len(widths), imgui.is_window_appearing()
    is_changed = False
    if details or len(options) > _UNSEARCHED:
        if is_new:
            imgui.set_keyboard_focus_here()
        imgui.set_next_item_width(whole)
        is_changed, _open.search = imgui.input_text_with_hint("##filter", "Search", _open.search)
    found = matching(options, _open.search)
    step = imgui.is_key_pressed(imgui.Key.down_arrow) - imgui.is_key_pressed(imgui.Key.up_arrow)
    if is_changed or (step and _open.pointed not in found):
        _open.pointed = next(iter(found), None)
    elif step and _open.pointed is not None:
        _open.pointed = found[(found.index(_open.pointed) + step) % len(found)]
    picked = _open.pointed if _open.pointed in found and imgui.is_key_pressed(imgui.Key.enter) else None
    if details:
        column_headings(*zip(details.headings, (wide, *widths), [""] * len(details.headings), strict=True))
    most = min(_MOST_LINES, max(int(imgui.get_main_viewport().size.y * 0.55 / line), 3))
    bar = imgui.get_style().scrollbar_size * (len(options) > most)
    if imgui.begin_child("list", (whole + bar, max(min(len(found), most), 1) * line - gap.y)):
        for index in found:
            if (is_new or step or is_changed) and index == _open.pointed:
                imgui.set_scroll_here_y(0.5)
            if not imgui.is_rect_visible((1, line - gap.y)):
                imgui.dummy((1, line - gap.y))
                continue
            low, option = imgui.get_cursor_screen_pos(), options[index]
            with widgets.colors(button=theme.HOVER if index == _open.pointed else theme.CLEAR):
                picked = (
                    index
                    if widgets.button("", f"option {option}", on=option == shown, width=whole)
                    else picked
                )
            if imgui.is_item_hovered() and any(imgui.get_io().mouse_delta):
                _open.pointed = index
            x, y = low.x + wide + gap.x, low.y + imgui.get_style().frame_padding.y
            widgets.draw_text(
                widgets.elided(printable(option), wide - gap.x), low.x + gap.x / 2, y, theme.TEXT
            )
            for text, width in zip(details.cells(index) if details else (), widths, strict=False):
                widgets.draw_text(text, x, y, theme.DIM)
                x += width + gap.x
        if not found:
            widgets.colored("Nothing matches." if options else "There are none.", theme.DIM)
    imgui.end_child()
    return picked


def number_box(name: str, value: float, width: float, form: str = "%.4g", tip: str = "") -> float | None:
    """Draws a number to drag or type, and returns it in a frame in which it changes."""
    imgui.set_next_item_width(width)
    imgui.push_id(name)
    changed, value = imgui.drag_float("##number", value, 0.02, format=form)
    imgui.pop_id()
    widgets.mark(name)
    widgets.tooltip(tip or "Drag to change it.", "Double-click to type a value.")
    return widgets.typed(value) if changed and math.isfinite(value) else None
