"""The page of the Input panel that tunes one action or axis."""

import math

from imgui_bundle import icons_fontawesome_6 as icons
from imgui_bundle import imgui
from msgspec.structs import replace

from cinder.input import Binding, Control, Device
from cinder.project import describe_fields
from cinder_panels import widgets
from cinder_panels.input import labels
from cinder_panels.input.slots import KEYS, MOTION, PAD, Slot, SlotButtons, unbind
from cinder_panels.state.document import OpenDocument
from cinder_panels.state.player_input import PlayerInput
from cinder_panels.widgets import theme

_FIELDS = {field.name: field for field in describe_fields(Binding)}
_LABEL_EMS = 5.2
_BUTTON_EMS = 3.6


def draw_tuning(doc: OpenDocument, inputs: PlayerInput, control: Control, buttons: SlotButtons) -> None:
    """Draws each of a control's bindings with its settings, and the buttons that add more."""
    for index in range(len(control.bindings)):
        _binding(doc, inputs, control, index, buttons)
        imgui.separator()
    kinds = {"Key": KEYS, "Pad": PAD} | ({"Mouse": MOTION} if control.kind == "axis" else {})
    for direction in labels.directions(control):
        _row_label(labels.control_label(control, direction))
        gaps = imgui.get_style().item_spacing.x * (len(kinds) - 1)
        width = (imgui.get_content_region_avail().x - gaps) / len(kinds)
        for text, devices in kinds.items():
            slot = Slot(control, len(control.bindings), direction, devices)
            buttons.draw(slot, f"add {direction:+} {text.lower()}", width, f"+ {text}")
            imgui.same_line()
        imgui.new_line()


def _binding(
    doc: OpenDocument, inputs: PlayerInput, control: Control, index: int, buttons: SlotButtons
) -> None:
    binding, gap = control.bindings[index], imgui.get_style().item_spacing.x
    is_axis = control.kind == "axis"
    direction = -1 if is_axis and not binding.two_way and binding.scale < 0 else 1
    can_invert = is_axis or binding.two_way
    square = imgui.get_frame_height()
    _row_label(labels.control_label(control, direction))
    width = imgui.get_content_region_avail().x - square - gap - can_invert * (widgets.em(_BUTTON_EMS) + gap)
    buttons.draw(Slot.of(control, index, direction), f"slot {index}", width)
    if can_invert:
        imgui.same_line()
        tip = "Reverse its direction. The button is lit while it is inverted."
        if _toggle("Invert", f"invert {index}", binding.scale < 0, tip):
            _change(doc, inputs, control, index, "Invert", scale=-binding.scale)
    imgui.same_line()
    if widgets.button(icons.ICON_FA_XMARK, f"unbind {index}", width=square, tip="Remove this binding"):
        unbind(doc, inputs, control, index)
    if is_axis:
        _scale(doc, inputs, control, index)
    if binding.device is Device.PAD_AXIS:
        _dead_zone(doc, inputs, control, index)


def _scale(doc: OpenDocument, inputs: PlayerInput, control: Control, index: int) -> None:
    binding = control.bindings[index]
    per_pixel = binding.device is Device.MOUSE_MOTION
    span, form = ((0.0005, 0.05), "%.4f per pixel") if per_pixel else ((0.1, 10), "%.2f")
    _row_label("Scale", dim=True)
    width = imgui.get_content_region_avail().x
    size = widgets.slider(f"scale {index}", abs(binding.scale), span, form, width, logarithmic=True)
    widgets.tooltip(
        "The value that the axis gets when this is fully pressed or pushed.", "Ctrl+click to type a value."
    )
    if size is not None:
        scale = _within("scale", size * math.copysign(1, binding.scale))
        _change(doc, inputs, control, index, "Scale", scale=scale)


def _dead_zone(doc: OpenDocument, inputs: PlayerInput, control: Control, index: int) -> None:
    binding, gap = control.bindings[index], imgui.get_style().item_spacing.x
    _row_label("Dead zone", dim=True)
    width = imgui.get_content_region_avail().x - bool(binding.stick) * (widgets.em(_BUTTON_EMS) + gap)
    zone = widgets.slider(f"dead zone {index}", binding.dead_zone, (0, 0.8), "%.2f", width)
    widgets.tooltip(f"{_FIELDS['dead_zone'].help}.", "Ctrl+click to type a value.")
    if zone is not None:
        _change(doc, inputs, control, index, "Dead zone of", dead_zone=_within("dead_zone", zone))
    if binding.stick:
        imgui.same_line()
        if _toggle("Radial", f"radial {index}", binding.radial, f"{_FIELDS['radial'].help}."):
            _change(doc, inputs, control, index, "Dead zone of", radial=not binding.radial)


def _change(
    doc: OpenDocument, inputs: PlayerInput, control: Control, index: int, verb: str, **values: float | bool
) -> None:
    old = control.bindings[index]
    new = replace(old, **values)
    bindings = [*control.bindings[:index], new, *control.bindings[index + 1 :]]
    changed = inputs.state.map.with_bindings(control.name, bindings)
    if control.kind == "axis" and "scale" not in values and (old.radial or new.radial):
        # A radial dead zone is the stick's, so its other axis follows.
        for axis in (each for each in changed.controls if each.kind == "axis"):
            shared = (
                replace(each, dead_zone=new.dead_zone, radial=new.radial) if each.stick == new.stick else each
                for each in axis.bindings
            )
            changed = changed.with_bindings(axis.name, shared)
    doc.edit(("bindings",), changed, f"{verb} {control.name}", gesture=(control.name, index, *values))


def _within(field: str, value: float) -> float:
    limits = _FIELDS[field].limits
    assert limits
    return min(max(value, limits[0]), limits[1])


def _toggle(text: str, name: str, on: bool, tip: str) -> bool:
    return widgets.button(text, name, on=on, width=widgets.em(_BUTTON_EMS), tip=tip)


def _row_label(text: str, *, dim: bool = False) -> None:
    start = imgui.get_cursor_pos_x()
    imgui.align_text_to_frame_padding()
    widgets.colored(widgets.elided(text, widgets.em(_LABEL_EMS - 0.3)), theme.DIM if dim else theme.TEXT)
    imgui.same_line(start + widgets.em(_LABEL_EMS))
