"""The top of the Input panel: the sticks and a hint, what to press, or the choices in a conflict."""

import math
from typing import Literal

from imgui_bundle import imgui

from cinder.input import Device, Listener
from cinder_panels import widgets
from cinder_panels.input import labels
from cinder_panels.input.slots import Slot
from cinder_panels.input.stick_plot import draw_stick
from cinder_panels.state.player_input import PlayerInput
from cinder_panels.widgets import theme

_HEIGHT_EMS = 3.7


def draw_prompt(inputs: PlayerInput, asked: Slot | None, hint: str) -> None:
    """Draws the top of the panel, at a fixed height so that a clicked slot stays under the pointer."""
    height = widgets.em(_HEIGHT_EMS)
    flags = imgui.WindowFlags_.no_scrollbar | imgui.WindowFlags_.no_scroll_with_mouse
    if imgui.begin_child("prompt", (0, height), window_flags=flags):
        if inputs.conflict and asked:
            _conflict(inputs, inputs.conflict, asked)
        elif inputs.state.listener and asked:
            _what_to_press(inputs, inputs.state.listener, asked)
        else:
            _at_ease(inputs, hint, height)
    imgui.end_child()


def _at_ease(inputs: PlayerInput, hint: str, height: float) -> None:
    for side in ("Left", "Right"):
        draw_stick(inputs.state, side, height)
        imgui.same_line()
    imgui.begin_group()
    with widgets.small_font():
        name = inputs.pad.name if inputs.pad else "No gamepad"
        imgui.text_unformatted(widgets.elided(name, imgui.get_content_region_avail().x))
    widgets.note(hint)
    imgui.end_group()


def _what_to_press(inputs: PlayerInput, listener: Listener, asked: Slot) -> None:
    if Device.PAD_AXIS in listener.devices:
        what = "press a button, or push a stick or a trigger" if inputs.pad else "plug in a gamepad and press"
    elif Device.MOUSE_MOTION in listener.devices:
        what = "move the mouse that way" + (", or press a key" if Device.KEY in listener.devices else "")
    else:
        what = "press a key, turn the wheel, or click in the viewport"
    label = widgets.elided(labels.control_label(asked.control, asked.direction), widgets.em(8))
    widgets.note(f"{label}: {what}.", theme.EMBER)
    widgets.note(f"Escape cancels. Time left: {math.ceil(listener.remaining)} s.")
    widgets.mark("countdown")


def _conflict(inputs: PlayerInput, listener: Listener, asked: Slot) -> None:
    assert listener.binding
    input_map = inputs.state.map
    heard = labels.binding_label(inputs, listener.binding, asked.direction)
    rivals = labels.conflicts_label(input_map, listener.conflicts(input_map))
    mine = labels.control_label(asked.control, asked.direction)
    question = f"{heard} is bound to {rivals}. Use it for {mine}?"
    with widgets.small_font():
        question = widgets.elided(question, imgui.get_content_region_avail().x * 1.7)
    widgets.note(question, theme.AMBER)

    tips: dict[Literal["swap", "replace", "keep"], tuple[str, str]] = {}
    if displaced := listener.displaced(input_map):
        tips["swap"] = ("Swap", f"{rivals} gets {labels.binding_label(inputs, displaced, asked.direction)}.")
    tips["replace"] = ("Replace", f"{rivals} loses {heard}.")
    tips["keep"] = ("Keep both", f"{heard} does both.")
    imgui.set_cursor_pos_y(imgui.get_window_height() - imgui.get_frame_height())
    for choice, (text, tip) in tips.items():
        if widgets.button(text, f"conflict {choice}", tip=tip):
            inputs.rebind(listener, choice)
        imgui.same_line()
    if widgets.button("Cancel", "conflict cancel", tip="Leave the bindings as they were (Escape)."):
        inputs.conflict = None
