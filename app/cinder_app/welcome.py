"""Three things to try, in a corner of the viewport, until they are dismissed."""

from imgui_bundle import imgui

from cinder_panels import theme, widgets

_THINGS = (
    ("Run and jump", "Move about, and try the stairs and the lift."),
    ("Change the feel", "Pick a preset in Character, or drag a slider as you play."),
    ("Bring your own", "Drop a .glb character or a sound on this window."),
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
    """Whether it was dismissed."""
    if "viewport" not in widgets.marks:
        return False
    _, top, right, _ = widgets.marks["viewport"]
    imgui.set_next_window_pos((right - widgets.em(0.6), top + widgets.em(0.6)), pivot=(1, 0))
    imgui.set_next_window_size((widgets.em(14.5), 0))
    imgui.set_next_window_bg_alpha(0.9)
    imgui.begin("##welcome", flags=_FLAGS)
    for number, (heading, text) in enumerate(_THINGS, 1):
        widgets.colored(f"{number}. {heading}", theme.EMBER)
        widgets.note(text, theme.TEXT)
    dismissed = widgets.button("Got it", "welcome dismiss", tip="Help > Things to try brings this back.")
    imgui.same_line()
    imgui.align_text_to_frame_padding()
    widgets.note("Ctrl+K finds anything.")
    imgui.end()
    return dismissed
