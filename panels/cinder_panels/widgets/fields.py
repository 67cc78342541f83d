"""Rows that edit the document, made from the schema's ranges, units and help."""

import functools
import math
from typing import Any

from imgui_bundle import imgui

from cinder.project import FieldInfo, describe_fields
from cinder_panels import widgets
from cinder_panels.state.document import KeyPath, OpenDocument
from cinder_panels.text.settings import title as title

_LABEL_SHARE = 0.46


def field_info(doc: OpenDocument, path: KeyPath) -> FieldInfo:
    """Returns the schema's description of the field at a document path."""
    return _field_and_value(doc, path)[0]


def _field_and_value(doc: OpenDocument, path: KeyPath) -> tuple[FieldInfo, Any]:
    owner, name = doc.value_at(path[:-1]), str(path[-1])
    kind: Any = type(owner)
    return _fields_by_name(kind)[name], getattr(owner, name)


@functools.cache
def _fields_by_name(kind: Any) -> dict[str, FieldInfo]:
    return {field.name: field for field in describe_fields(kind)}


@functools.lru_cache(256)
def spaced(unit: str) -> str:
    """Returns a unit as it follows a number: after a space, unless it is degrees."""
    return unit if unit.startswith("°") else f" {unit}".rstrip()


@functools.lru_cache(256)
def number_format(low: float, high: float, unit: str, is_whole: bool) -> str:
    """Returns a slider's printf format, with as many decimals as suit its range."""
    decimals = 0 if is_whole or high - low > 50 else 1 if high - low > 15 else 2
    if not is_whole and 0 < high - low < 0.05:
        decimals = 2 - math.floor(math.log10(high - low))
    return f"%.{decimals}f{spaced(unit).replace('%', '%%')}"


@functools.lru_cache(1024)
def mark_name(path: KeyPath) -> str:
    """Returns the mark of the widget that edits a path, such as "player.character.height"."""
    return ".".join(map(str, path))


def caption(text: str, help: str) -> float:
    """Begins a row, and returns the width that is left for its control."""
    width = imgui.get_content_region_avail().x
    start = imgui.get_cursor_pos_x()
    imgui.align_text_to_frame_padding()
    imgui.text_unformatted(widgets.elided(text, width * _LABEL_SHARE - widgets.em(0.3)))
    if imgui.is_item_hovered():
        widgets.tooltip(f"{text}: {help[:1].lower()}{help[1:]}.")
    imgui.same_line(start + width * _LABEL_SHARE)
    return width * (1 - _LABEL_SHARE)


def row(doc: OpenDocument, path: KeyPath, label: str = "", *, aside: str = "") -> None:
    """Draws a label, and a slider or a checkbox that edits a path. A right-click restores the default.

    `aside` follows a slider's value, if there is room for it.
    """
    line = (1, imgui.get_frame_height())
    if not imgui.is_rect_visible(line) and not imgui.is_any_item_active():  # Tab may be on its way here
        imgui.dummy(line)
        return
    field, value = _field_and_value(doc, path)
    label = label or title(field.name)
    width = caption(label, field.help)
    if isinstance(value, bool):
        imgui.push_id(mark_name(path))
        changed, value = imgui.checkbox("##value", value)
        imgui.pop_id()
        widgets.mark(mark_name(path))
        widgets.tooltip(f"{field.help}.")
        if changed:
            doc.edit(path, value, label)
    else:
        _slider(doc, path, field, value, label, width, field.default, None, aside)


def slider(
    doc: OpenDocument,
    path: KeyPath,
    label: str,
    width: float,
    *,
    default: float | None = None,
    span: tuple[float, float] | None = None,
) -> None:
    """Draws a slider with no label that edits a path. `label` names the edit."""
    _slider(doc, path, *_field_and_value(doc, path), label, width, default, span)


def _slider(
    doc: OpenDocument,
    path: KeyPath,
    field: FieldInfo,
    value: float,
    label: str,
    width: float,
    default: float | None,
    span: tuple[float, float] | None,
    aside: str = "",
) -> None:
    assert field.slider
    assert field.limits
    low, high = span or field.slider
    is_whole = isinstance(field.default, int) and isinstance(value, int)
    unit, form = spaced(field.unit), number_format(low, high, field.unit, is_whole)
    if aside and imgui.calc_text_size(f"{form % value}, {aside}").x < width:
        form = f"{form}, {aside}"
    moved = widgets.slider(mark_name(path), value, (low, high), form, width)
    if imgui.is_item_hovered():
        reset = "" if default is None else f" Right-click for the default, {default:g}{unit}."
        widgets.tooltip(f"{field.help}.", f"Ctrl+click to type a value.{reset}")
    if moved is not None:
        value = min(max(moved, field.limits[0]), field.limits[1])
        doc.edit(path, round(value) if is_whole else value, label, gesture=path)
    elif default is not None and imgui.is_item_clicked(imgui.MouseButton_.right):
        doc.edit(path, default, f"Reset {label.lower()}")
