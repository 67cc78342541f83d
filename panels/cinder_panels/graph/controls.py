"""The Graph panel's form controls."""

import math
from collections.abc import Iterable, Sequence

from imgui_bundle import ImVec4, imgui

from cinder import printable
from cinder.anim import GraphProblem
from cinder.project import get_value
from cinder_panels import widgets
from cinder_panels.graph.context import GRAPH, GraphContext
from cinder_panels.state.document import KeyPath
from cinder_panels.widgets import fields, theme

YES, NO, WARNING, ARROW, PIN, TRASH = "\uf00c", "\uf00d", "\uf071", "\uf061", "\uf08d", "\uf2ed"
_NONE = "(none)"
_typed = {"filter": ""}


def room() -> float:
    return imgui.get_content_region_avail().x


def square() -> float:
    """The room that an icon takes in a row."""
    return imgui.get_frame_height() + imgui.get_style().item_spacing.x


def icon(glyph: str, name: str, tip: str, *, on: bool = False) -> bool:
    return widgets.button(glyph, name, on=on, width=imgui.get_frame_height(), tip=tip)


def wrap_for(text: str) -> None:
    """Stays on the line if a button with this text fits there."""
    imgui.same_line()
    if room() < imgui.calc_text_size(text).x + widgets.em(1.2):
        imgui.new_line()


def heading(text: str) -> None:
    with widgets.colors(text=theme.DIM):
        imgui.separator_text(text)


def color_of(problems: Sequence[GraphProblem], otherwise: ImVec4) -> ImVec4:
    return theme.RED if any(each.is_error for each in problems) else theme.AMBER if problems else otherwise


def unique_name(
    context: GraphContext, name: str, value: str, taken: Iterable[str], width: float
) -> str | None:
    entered = widgets.finished_text(name, value, width) or None
    if entered is not None and entered in taken:
        context.notices.tell(f'The name "{printable(entered)}" is taken; choose another.', is_error=True)
        return None
    return entered


def choice(
    name: str, shown: str, options: Sequence[str], width: float, color: ImVec4 = theme.TEXT
) -> int | None:
    """The index of the option that was picked. A long list can be narrowed by typing."""
    low, padding = imgui.get_cursor_screen_pos(), imgui.get_style().frame_padding
    picked = None
    imgui.push_id(name)
    if widgets.button("", name, width=width):
        imgui.open_popup("options")
        _typed["filter"] = ""
    text = widgets.fitted(printable(shown), width - widgets.em(1.7))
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


def pick(
    context: GraphContext,
    path: KeyPath,
    options: Sequence[str],
    width: float,
    label: str,
    *,
    none: str | None = None,
) -> None:
    """Chooses the name at `path`. `none` is what to call having no name, where that is allowed."""
    value = get_value(context.doc.current, path)
    values = [*([None] if none else []), *options]
    shown = [each or none or _NONE for each in values]
    color = color_of(context.problems_under(path), theme.TEXT)
    current = f"node {value}" if isinstance(value, int) else value or none or _NONE
    index = choice(fields.mark_name(path), current, shown, width, color)
    if index is not None:
        context.set(path, values[index], label)


def pick_row(
    context: GraphContext, path: KeyPath, options: Sequence[str], label: str, none: str | None = None
) -> None:
    width = fields.caption(label, fields.field_info(context.doc, path).help)
    pick(context, path, options, width, label, none=none)
    complaints(context, path)


def number_box(name: str, value: float, width: float, form: str = "%.4g", tip: str = "") -> float | None:
    imgui.set_next_item_width(width)
    imgui.push_id(name)
    changed, value = imgui.drag_float("##number", value, 0.02, format=form)
    imgui.pop_id()
    widgets.mark(name)
    widgets.tooltip(tip or "Drag to change it.", "Double-click to type a value.")
    return widgets.typed(value) if changed and math.isfinite(value) else None


def number(
    context: GraphContext, path: KeyPath, width: float, label: str, form: str = "%.4g", low: float = -1e6
) -> None:
    value = number_box(
        f"number {fields.mark_name(path)}", get_value(context.doc.current, path), width, form, f"{label}."
    )
    if value is not None:
        context.doc.edit(path, max(value, low), label, gesture=path)


def complaints(context: GraphContext, path: KeyPath, *, deep: bool = True) -> None:
    """What is wrong there, with a button for each suggestion."""
    for problem in context.problems_under(path):
        place = (*GRAPH, *problem.place)
        if deep or place == path:
            message = f"{WARNING} {problem.message[:1].upper()}{problem.message[1:]}"
            widgets.note(message, color_of([problem], theme.DIM))
            if cure := problem.suggestion:
                text = f'Use "{printable(cure)}"'
                if widgets.button(text, f"mend {fields.mark_name(place)}", on=True):
                    context.set(place, cure, text)
