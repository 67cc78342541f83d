"""Three things to try, in a corner of the viewport, until they are dismissed."""

import math

from imgui_bundle import imgui

from cinder_panels import widgets
from cinder_panels.text.keys import local
from cinder_panels.widgets import theme

_THINGS = (
    "Run the course, and try another preset in Character.",
    "Press Ctrl+L and drag a slider: a ghost shows the change.",
    "Drop a .glb, .fbx or .vrm character of your own here, and play as it.",
)
_FLAGS = (
    imgui.WindowFlags_.no_decoration
    | imgui.WindowFlags_.no_move
    | imgui.WindowFlags_.no_docking
    | imgui.WindowFlags_.no_saved_settings
    | imgui.WindowFlags_.no_focus_on_appearing
    | imgui.WindowFlags_.no_nav
)


def draw_welcome() -> bool:
    """Draws the three things to try, and returns whether they were dismissed."""
    if "viewport" not in widgets.marks:
        return False
    left, top, right, _ = widgets.marks["viewport"]
    gap, width = widgets.em(0.6), min(widgets.em(23.5), max(right - left - widgets.em(3.5), widgets.em(9)))
    x, y = right - gap - width, top + gap
    character, drawn = (
        widgets.marks.get("viewport character"),
        imgui.internal.find_window_by_name("##welcome"),
    )
    if character and character[1] < y + (drawn.size.y if drawn else 0) and x < character[2]:
        # It steps aside, over the next panel if need be.
        x = math.ceil(character[2] / widgets.em(3)) * widgets.em(3)
        if x + width > imgui.get_main_viewport().size.x:
            x = max(character[0] // widgets.em(3) * widgets.em(3) - width, 0)
    imgui.set_next_window_pos((x, y))
    imgui.set_next_window_size((width, 0))
    imgui.begin("##welcome", flags=_FLAGS)
    for number, text in enumerate(_THINGS, 1):
        widgets.note(str(number), theme.EMBER)
        imgui.same_line()
        widgets.note(text, theme.TEXT)
    with widgets.small_font():
        dismissed = widgets.button(
            "Got it", "welcome dismiss", on=True, tip="Help > Things to try brings this back."
        )
        imgui.same_line()
        imgui.align_text_to_frame_padding()
        widgets.colored(local("Ctrl+K finds any command. F1 is help."), theme.DIM)
    imgui.end()
    return dismissed
