"""Colours, fonts and sizes."""

import os
from pathlib import Path

import imgui_bundle
from imgui_bundle import ImVec2, ImVec4, imgui, implot

FONTS = Path(imgui_bundle.__file__).parent / "assets" / "fonts"
TEXT_FONT = FONTS / "Roboto" / "Roboto-Regular.ttf"
SIGN_FONT = FONTS / "Roboto" / "Roboto-Bold.ttf"
# For names in scripts that Roboto lacks. Of each group, the first that the system has is used.
_FALLBACK_FONTS = (
    (
        "/usr/share/fonts/truetype/dejavu/DejaVuSans.ttf",
        "/usr/share/fonts/dejavu-sans-fonts/DejaVuSans.ttf",
        "/usr/share/fonts/TTF/DejaVuSans.ttf",
        "C:/Windows/Fonts/segoeui.ttf",
    ),
    (
        "/usr/share/fonts/opentype/noto/NotoSansCJK-Regular.ttc",
        "/usr/share/fonts/noto-cjk/NotoSansCJK-Regular.ttc",
        "/usr/share/fonts/truetype/droid/DroidSansFallbackFull.ttf",
        "/System/Library/Fonts/Supplemental/Arial Unicode.ttf",
        "C:/Windows/Fonts/msyh.ttc",
    ),
)
FONT_SIZE = 15.0
SMALL_FONT_SIZE = 13.0


def rgb(code: str, alpha: float = 1) -> ImVec4:
    """Returns the colour of a code such as "#f07a3c"."""
    red, green, blue = (byte / 255 for byte in bytes.fromhex(code[1:]))
    return ImVec4(red, green, blue, alpha)


def faded(color: ImVec4, alpha: float) -> ImVec4:
    """Returns the colour with another opacity."""
    return ImVec4(color.x, color.y, color.z, alpha)


def packed(color: ImVec4, alpha: float | None = None) -> int:
    """Returns the colour as the integer that a draw list takes."""
    return imgui.color_convert_float4_to_u32(color if alpha is None else faded(color, alpha))


BACKDROP, PANEL, WELL = rgb("#111215"), rgb("#1b1d21"), rgb("#141518")
FIELD, HOVER, LINE = rgb("#292c32"), rgb("#363a42"), rgb("#33363d")
TEXT, DIM = rgb("#e4e5e8"), rgb("#9398a1")
EMBER, GREEN, AMBER, RED, BLUE = map(rgb, ("#f07a3c", "#58c182", "#e9b949", "#ef5f58", "#5aa2f0"))
GHOST = rgb("#3fd4ee")
PHASES = {"windup": AMBER, "active": EMBER, "recovery": BLUE}
"""The colour of each phase of a move."""
CLEAR = ImVec4(0, 0, 0, 0)
SERIES = (*(EMBER, BLUE, GREEN, AMBER), *map(rgb, ("#c48bf0", "#4fd1cb", "#f08bb4", "#b5c957", "#a8adb7")))


def load_fonts() -> None:
    """Loads the text font, the icons, and the system's fonts for other scripts."""
    fonts = imgui.get_io().fonts
    fonts.add_font_from_file_ttf(str(TEXT_FONT), FONT_SIZE)
    icons = imgui.ImFontConfig()
    icons.merge_mode = True
    fonts.add_font_from_file_ttf(str(FONTS / "Font_Awesome_6_Free-Solid-900.otf"), FONT_SIZE * 0.82, icons)
    for group in _FALLBACK_FONTS:
        if found := next((file for file in group if os.access(file, os.R_OK)), None):
            fonts.add_font_from_file_ttf(found, FONT_SIZE, icons)


def apply(scale: float) -> None:
    """Sets every size from scratch, so it can be called again when the window moves to another display."""
    style = imgui.get_style()
    style.font_size_base = FONT_SIZE
    style.font_scale_dpi = scale
    for name, (x, y) in {
        "window_padding": (10, 8),
        "frame_padding": (7, 3),
        "item_spacing": (7, 4),
        "item_inner_spacing": (5, 4),
        "cell_padding": (4, 2),
    }.items():
        setattr(style, name, ImVec2(round(x * scale), round(y * scale)))
    for name, size in {
        "frame_rounding": 3,
        "grab_rounding": 2,
        "tab_rounding": 3,
        "window_rounding": 5,
        "popup_rounding": 5,
        "scrollbar_size": 11,
        "grab_min_size": 8,
        "indent_spacing": 14,
        "docking_separator_size": 3,
        "tab_bar_overline_size": 2,
        "window_border_size": 0,
        "separator_text_border_size": 1,
    }.items():
        setattr(style, name, round(size * scale))
    style.window_menu_button_position = imgui.Dir.none

    for color, names in (
        (TEXT, "text"),
        (DIM, "text_disabled"),
        (PANEL, "window_bg tab_selected tab_dimmed_selected"),
        (rgb("#24262b"), "popup_bg header table_header_bg"),
        (
            BACKDROP,
            "title_bg title_bg_collapsed title_bg_active menu_bar_bg docking_empty_bg tab tab_dimmed border",
        ),
        (FIELD, "frame_bg button checkbox_selected_bg"),
        (HOVER, "frame_bg_hovered frame_bg_active button_hovered header_hovered header_active tab_hovered"),
        (HOVER, "scrollbar_grab"),
        (LINE, "separator table_border_light table_border_strong"),
        (
            EMBER,
            "check_mark slider_grab slider_grab_active tab_selected_overline separator_active nav_cursor",
        ),
        (faded(EMBER, 0.6), "button_active separator_hovered docking_preview text_selected_bg"),
        (CLEAR, "scrollbar_bg resize_grip tab_dimmed_selected_overline"),
        (rgb("#000000", 0.55), "modal_window_dim_bg"),
    ):
        for name in names.split():
            style.set_color_(imgui.Col_[name], color)

    plots = implot.get_style()
    plots.plot_padding = ImVec2(0, 0)
    plots.label_padding = ImVec2(3 * scale, 2 * scale)
    plots.plot_border_size = 0
    plots.plot_min_size = ImVec2(20, 20)
    for slot, color in (
        (implot.Col_.frame_bg, CLEAR),
        (implot.Col_.plot_bg, WELL),
        (implot.Col_.axis_text, DIM),
        (implot.Col_.axis_grid, faded(DIM, 0.16)),
    ):
        plots.set_color_(slot, color)
