"""Where the panels are docked: by default, and as the user left them."""

import re
from collections import Counter
from collections.abc import Mapping
from typing import Literal

from imgui_bundle import imgui

from cinder_app.files.preferences import SavedLayout

Area = Literal["centre", "left", "upper right", "lower right", "bottom", "floating"]
Measures = tuple[float, float]
"""The default width of a side and height of the bottom, in pixels. Any layout grows in step with them."""


class Layout:
    """Which panels are shown, and how they are docked. It outlives projects, and is kept between runs."""

    def __init__(
        self, areas: Mapping[str, Area], shown: Mapping[str, bool], saved: SavedLayout | None
    ) -> None:
        """`areas` and `shown` give each panel's default, by its title."""
        self._areas, self._shown_at_first = areas, shown
        self._measures = self._last_wanted = (1.0, 1.0)
        self._to_load: str | None = None
        self.reset()
        if saved:  # which may be of a release with other panels
            self.shown |= {title: shown for title, shown in saved.shown.items() if title in self.shown}
            self._to_load, self._arranged = _with_new_panels(saved.docking, areas), True
            self._measures = (saved.side_width, saved.bottom_height)

    def reset(self) -> None:
        """Goes back to the default layout."""
        self.shown = dict(self._shown_at_first)
        self._arranged = False
        self._to_load = None

    def saved(self) -> SavedLayout | None:
        """Returns the layout as it is to be saved, or None until ImGui has taken it up."""
        is_live = self._arranged and self._to_load is None
        text = imgui.save_ini_settings_to_memory()
        return SavedLayout.of(self.shown, text, self._measures) if is_live else None

    def follow_window(self, size: tuple[int, int], em: float) -> None:
        """Scales the docks to the window's size and font, once those settle. Call it between frames."""
        wanted = _measures_for(size, em)
        has_settled, self._last_wanted = wanted == self._last_wanted, wanted
        if not self._arranged:
            self._measures = wanted
        elif self._to_load is not None or (has_settled and wanted != self._measures):
            text = self._to_load or imgui.save_ini_settings_to_memory()
            imgui.load_ini_settings_from_memory(_rescaled(text, self._measures, wanted))
            self._to_load, self._measures = None, wanted

    def draw_dock_space(self) -> None:
        """Fills the window with the space in which panels dock."""
        dock = imgui.get_id("dock")
        if not self._arranged:
            _arrange(dock, self._areas, self._measures)
            self._arranged = True
        imgui.push_style_var_x(imgui.StyleVar_.item_inner_spacing, 1)  # so that five tabs fit at the side
        imgui.dock_space_over_viewport(dock, flags=imgui.internal.DockNodeFlagsPrivate_.no_close_button)
        imgui.pop_style_var()


def _measures_for(size: tuple[int, int], em: float) -> Measures:
    return min(21 * em, size[0] * 0.24), min(16.5 * em, size[1] * 0.335)


def _arrange(dock: int, areas: Mapping[str, Area], measures: Measures) -> None:
    builder, size = imgui.internal, imgui.get_main_viewport().work_size
    builder.dock_builder_remove_node(dock)
    builder.dock_builder_add_node(dock, builder.DockNodeFlagsPrivate_.dock_space)
    builder.dock_builder_set_node_size(dock, (max(size.x, 1), max(size.y, 1)))

    def split(node: int, side: imgui.Dir, share: float) -> tuple[int, int]:
        result = builder.dock_builder_split_node(node, side, min(share, 0.5))
        return result.id_at_dir, result.id_at_opposite_dir

    left_width, right_width = measures[0] * 0.955, measures[0] * 1.045
    left, rest = split(dock, imgui.Dir.left, left_width / size.x)
    right, middle = split(rest, imgui.Dir.right, right_width / (size.x - left_width))
    upper_right, lower_right = split(right, imgui.Dir.up, 0.48)
    bottom, centre = split(middle, imgui.Dir.down, measures[1] / max(size.y, 1))
    nodes = {
        "centre": centre,
        "left": left,
        "upper right": upper_right,
        "lower right": lower_right,
        "bottom": bottom,
    }
    for title, area in areas.items():
        if area != "floating":
            builder.dock_builder_dock_window(title, nodes[area])
    builder.dock_builder_finish(dock)


def float_next_window() -> None:
    """Makes the next window open large over the others, for a panel that needs more room than a dock."""
    viewport, at_first = imgui.get_main_viewport(), imgui.Cond_.appearing
    imgui.set_next_window_size(viewport.work_size * 0.88, at_first)
    imgui.set_next_window_pos(viewport.get_work_center(), at_first, (0.5, 0.5))
    imgui.set_next_window_size_constraints(viewport.work_size * 0.5, viewport.work_size)


def _with_new_panels(docking: str, areas: Mapping[str, Area]) -> str:
    """Returns ImGui's docking text, with each panel that it lacks docked where most of its area now is."""
    windows = dict(re.findall(r"^\[Window\]\[(.*)\]\n((?:.+\n)*)", docking, re.MULTILINE))
    docks = {title: re.findall(r"DockId=(\w+)", windows.get(title, "")) for title in areas}
    centre = re.findall(r" ID=(\w+).*CentralNode=1", docking)
    added = ""
    for title, area in areas.items():
        usual = Counter(dock for other in areas if areas[other] == area for dock in docks[other]) or centre
        if title not in windows and area != "floating" and usual:
            added += f"[Window][{title}]\nCollapsed=0\nDockId={Counter(usual).most_common(1)[0][0]}\n\n"
    return added + docking


def _rescaled(docking: str, old: Measures, new: Measures) -> str:
    """Returns ImGui's docking text with its sizes scaled, or a 4K display's docks would fill a laptop's."""

    def scaled(found: re.Match[str]) -> str:
        width, height = (
            min(max(round(int(side) * after / before), 1), 30_000)
            for side, before, after in zip(found.groups(), old, new, strict=True)
        )
        return f"SizeRef={width},{height}"

    return re.sub(r"SizeRef=(\d+),(\d+)", scaled, docking)
