"""Questions that wait in a strip under the menus, while the game plays on."""

from collections.abc import Callable

from imgui_bundle import imgui

from cinder.project import Project
from cinder_app.files.banner import Banner
from cinder_app.files.project_folder import name_of
from cinder_panels import widgets
from cinder_panels.widgets import theme

_BACKGROUND = theme.rgb("#4a3a17")


def draw_banner(banner: Banner) -> Callable[[], object] | None:
    """Draws a question under the menus, and returns the action of an answer that was clicked."""
    style, chosen = imgui.get_style(), None
    height = imgui.get_frame_height() + 2 * style.window_padding.y
    flags = imgui.WindowFlags_.no_scrollbar | imgui.WindowFlags_.no_focus_on_appearing
    with widgets.colors(window_bg=_BACKGROUND):
        viewport = imgui.get_main_viewport()
        is_open = imgui.internal.begin_viewport_side_bar("##banner", viewport, imgui.Dir.up, height, flags)
    if is_open:
        gaps = 2 * style.frame_padding.x + style.item_spacing.x
        buttons = sum(imgui.calc_text_size(text).x + gaps for text in banner.answers)
        imgui.align_text_to_frame_padding()
        imgui.text_unformatted(widgets.elided(banner.text, imgui.get_content_region_avail().x - buttons))
        widgets.mark("banner")
        widgets.tooltip(banner.text)
        for text, action in banner.answers.items():
            imgui.same_line()
            if widgets.button(text, f"banner {text}"):
                chosen = action
    imgui.end()
    return chosen


def draw_opening(project: Project | None) -> None:
    """Says which project is loading, in a modal dialog, since an edit to the present one would be lost."""
    if project and not imgui.is_popup_open("Opening"):
        imgui.open_popup("Opening")
    if not imgui.is_popup_open("Opening"):
        return
    imgui.set_next_window_pos(imgui.get_main_viewport().get_center(), imgui.Cond_.always, (0.5, 0.5))
    if imgui.begin_popup_modal("Opening", flags=imgui.WindowFlags_.always_auto_resize)[0]:
        if project:
            imgui.text_unformatted(f'Loading the level of "{name_of(project)}"…')
            imgui.progress_bar(-imgui.get_time(), (widgets.em(18), widgets.em(0.4)), "")
            widgets.mark("opening")
        else:
            imgui.close_current_popup()
        imgui.end_popup()
