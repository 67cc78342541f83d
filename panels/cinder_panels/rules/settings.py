"""The rows that edit the rules' settings."""

import contextlib
import json
from typing import Any

from imgui_bundle import icons_fontawesome_6 as icons
from imgui_bundle import imgui

from cinder import printable
from cinder_panels import widgets
from cinder_panels.state.document import OpenDocument
from cinder_panels.state.rule_fields import RuleField
from cinder_panels.state.rules import ProjectRules
from cinder_panels.text.rules import value_text
from cinder_panels.widgets import fields, theme


def draw_settings(doc: OpenDocument, rules: ProjectRules) -> None:
    """Draws a row for each setting, under its group's heading."""
    group = ""
    for name, field in rules.fields.items():
        if field.info.group and field.info.group != group:
            widgets.note(field.info.group)
        group = field.info.group
        _row(rules, field, is_set=name in doc.current.rules)


def draw_unused(doc: OpenDocument, rules: ProjectRules) -> None:
    """Lists the document's values that no running code uses. They stay until the user removes them."""
    for name, why in rules.unused.items():
        if widgets.button("Remove", f"remove rules.{name}", tip="Take this value out of the project."):
            rules.remove(name, f"Remove rules.{name}")
            return
        imgui.same_line()
        text = f"{name} = {value_text(doc.current.rules[name])}"
        widgets.colored(widgets.elided(text, imgui.get_content_region_avail().x), theme.AMBER)
        widgets.note(why)


def _row(rules: ProjectRules, field: RuleField, *, is_set: bool) -> None:
    info, square = field.info, widgets.em(1.4)
    name, label = info.name, fields.title(info.name)
    mark = fields.mark_name(("rules", name))
    width = fields.caption(label, info.help) - square - 2
    right = imgui.get_cursor_pos_x() + width + 2
    new = _control(field, mark, rules.values[name], width)
    default = f"the default, {value_text(info.default)}{fields.spaced(info.unit)}"
    typing = "Ctrl+click to type a value. " * bool(info.slider)
    widgets.tooltip(f"{info.help}.", f"{typing}Right-click for {default}.")
    resets = is_set and imgui.is_item_clicked(imgui.MouseButton_.right)
    if is_set:
        imgui.same_line(right)
        with widgets.colors(button=theme.CLEAR):
            imgui.push_style_var_x(imgui.StyleVar_.frame_padding, 0)
            tip = f"Go back to {default}."
            resets |= widgets.button(icons.ICON_FA_ROTATE_LEFT, f"reset {mark}", width=square, tip=tip)
            imgui.pop_style_var()
    if resets:
        rules.remove(name, f"Reset {label.lower()}")
    elif new is not None:
        rules.edit(name, new, label, gesture=bool(info.slider))


def _control(field: RuleField, mark: str, value: Any, width: float) -> Any:
    """Draws a setting's control, and returns its new value in a frame in which that changes."""
    info = field.info
    if field.kind == "switch":
        changed, value = imgui.checkbox(f"##{mark}", bool(value))
        widgets.mark(mark)
        return value if changed else None
    if info.slider and isinstance(value, int | float):
        form = fields.number_format(*info.slider, info.unit, field.kind == "whole")
        moved = widgets.slider(mark, value, info.slider, form, width)
        return None if moved is None or field.clamped(moved) == value else field.clamped(moved)
    if field.kind == "choice":
        chosen = widgets.choice(mark, value, {each: printable(each) for each in field.options}, width)
        return None if chosen == value else chosen
    if field.kind == "text":
        return widgets.finished_text(mark, value or "", width)
    typed = widgets.finished_text(mark, "" if value is None else json.dumps(value), width)
    with contextlib.suppress(ValueError, RecursionError):
        return json.loads(typed) if typed else None
    return typed  # which the rules will refuse, saying what they expected
