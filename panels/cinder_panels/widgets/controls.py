"""Compact controls for forms: icon buttons, headings, searchable dropdowns and number boxes."""

import math
from collections.abc import Sequence

from imgui_bundle import ImVec4, imgui

from cinder import printable
from cinder_panels import widgets
from cinder_panels.widgets import theme

YES, NO, WARNING, ARROW, PIN, TRASH = "\uf00c", "\uf00d", "\uf071", "\uf061", "\uf08d", "\uf2ed"
_typed = {"filter": ""}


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


def choice(
    name: str, shown: str, options: Sequence[str], width: float, color: ImVec4 = theme.TEXT
) -> int | None:
    """Draws a dropdown, and returns the index of an option that was picked.

    A long list has a search field.
    """
    low, padding = imgui.get_cursor_screen_pos(), imgui.get_style().frame_padding
    picked = None
    imgui.push_id(name)
    if widgets.button("", name, width=width):
        imgui.open_popup("options")
        _typed["filter"] = ""
    text = widgets.elided(printable(shown), width - widgets.em(1.7))
    widgets.draw_text(text, low.x + padding.x, low.y + padding.y, color)
    widgets.draw_text("\uf0d7", low.x + width - padding.x, low.y + padding.y, theme.DIM, 1)
    imgui.set_next_window_size_constraints((0, 0), (widgets.em(40), widgets.em(26)))
    if imgui.begin_popup("options"):
        wide = max(width, widgets.em(12))
        if len(options) > 12:
            if imgui.is_window_appearing():
                imgui.set_keyboard_focus_here()
            imgui.set_next_item_width(wide)
            _typed["filter"] = imgui.input_text_with_hint("##filter", "Search", _typed["filter"])[1]
        entered = bool(_typed["filter"]) and imgui.is_key_pressed(imgui.Key.enter)
        for index, option in enumerate(options):
            if _typed["filter"].casefold() in option.casefold():
                with widgets.colors(button=theme.CLEAR):
                    hit = widgets.button(
                        printable(option), f"option {option}", on=option == shown, width=wide, align=0
                    )
                if (hit or entered) and picked is None:
                    picked = index
                    imgui.close_current_popup()
        if imgui.is_key_pressed(imgui.Key.escape):
            imgui.close_current_popup()
        if not options:
            widgets.colored("There are none.", theme.DIM)
        imgui.end_popup()
    imgui.pop_id()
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
