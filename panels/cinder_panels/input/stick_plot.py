"""A stick's position, over its dead zone."""

import math

from imgui_bundle import ImVec2, imgui

from cinder.input import Binding, Device, InputMap, InputState
from cinder_panels import widgets
from cinder_panels.widgets import theme


def draw_stick(state: InputState, side: str, size: float) -> None:
    """Draws a stick: a ring where it is, and a dot for its value after the dead zone."""
    across, along = (_unscaled(state.map, side + axis) for axis in "XY")
    radius, canvas = size / 2 - 1, imgui.get_window_draw_list()
    centre = imgui.get_cursor_screen_pos() + ImVec2(size / 2, size / 2)
    dead = theme.packed(theme.RED, 0.35)

    def at(x: float, y: float) -> ImVec2:
        return centre + ImVec2(x * radius, y * radius)

    canvas.add_circle_filled(centre, radius, theme.packed(theme.WELL))
    for binding, flip in ((across, 1), (along, -1)):
        zone = binding.dead_zone
        if binding.radial:
            canvas.add_circle_filled(centre, zone * radius, dead)
        elif zone:
            x, y = (zone, math.sqrt(1 - zone**2))[::flip]
            canvas.add_rect_filled(at(-x, -y), at(x, y), dead)
    canvas.add_circle(centre, radius, theme.packed(theme.HOVER))
    with widgets.small_font():
        widgets.draw_text(side[0], centre.x - size / 2, centre.y - size / 2 - widgets.em(0.2), theme.DIM)
    raw, given = state.stick(side), (state.value(across), state.value(along))
    inside = max(math.hypot(*raw), 1)
    canvas.add_circle(at(raw[0] / inside, raw[1] / inside), widgets.em(0.24), theme.packed(theme.TEXT))
    canvas.add_circle_filled(at(*given), widgets.em(0.16), theme.packed(theme.GREEN))
    imgui.dummy((size, size))
    widgets.mark(f"stick {side}")
    widgets.tooltip(
        f"{side} stick at {raw[0]:+.2f}, {raw[1]:+.2f}, which gives {given[0]:+.2f}, {given[1]:+.2f}.",
        "The ring is the stick's raw position, and the dot is its value after the dead zone, which is red.",
    )


def _unscaled(input_map: InputMap, code: str) -> Binding:
    """Returns a binding of a pad's axis with a scale of 1, and the dead zone of its first real binding."""
    bindings = (binding for control in input_map.controls for binding in control.bindings)
    found = next((each for each in bindings if each.stick and each.code == code), None)
    return Binding(Device.PAD_AXIS, code, 1, *((found.dead_zone, found.radial) if found else (0, False)))
