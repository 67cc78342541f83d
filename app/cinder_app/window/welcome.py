"""Three things to try, in a corner of the viewport, until they are dismissed."""

from imgui_bundle import imgui

from cinder_panels import widgets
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
    imgui.set_next_window_pos((right - widgets.em(0.6), top + widgets.em(0.6)), pivot=(1, 0))
    imgui.set_next_window_size((min(widgets.em(23.5), max(right - left - widgets.em(3.5), widgets.em(9))), 0))
    imgui.begin("##welcome", flags=_FLAGS)
    for number, text in enumerate(_THINGS, 1):
        widgets.note(str(number), theme.EMBER)
        imgui.same_line()
        widgets.note(text, theme.TEXT)
    with widgets.small_font():
        dismissed = widgets.button("Got it", "welcome dismiss", on=True, tip="F1 brings this back.")
        imgui.same_line()
        imgui.align_text_to_frame_padding()
        widgets.colored("Ctrl+K finds any command.", theme.DIM)
    imgui.end()
    return dismissed
