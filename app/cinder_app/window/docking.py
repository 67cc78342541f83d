"""Where the panels are docked: by default, and as the user left them."""

import re
from collections import Counter
from collections.abc import Mapping

from imgui_bundle import imgui

from cinder_app.files.preferences import SavedLayout
from cinder_app.window.workspaces import WORKSPACES, Area, Workspace

Measures = tuple[float, float]
"""The default width of a side and height of the bottom, in pixels. Any layout grows in step with them."""


class Layout:
    """Which panels each workspace shows, and how they are docked. It is kept between projects and runs."""

    shown: dict[str, bool]
    """Whether the present workspace shows each panel, by its title, in the default order of the tabs."""

    def __init__(
        self,
        areas: Mapping[str, Area],
        shown: Mapping[str, bool],
        saved: Mapping[str, SavedLayout],
        workspace: str,
    ) -> None:
        """`areas` and `shown` give each panel's usual place by its title, and `saved` is by workspace."""
        self._usual_areas, self._usually_shown, self._saved = areas, shown, dict(saved)
        self._measures = self._last_wanted = (1.0, 1.0)
        self._to_load: str | None = None
        self._fronts: list[str] = []
        self._wanted: Workspace | None = None
        self._enter(next((each for each in WORKSPACES if each.name == workspace), WORKSPACES[0]))

    def switch_to(self, name: str) -> None:
        """Changes to the workspace of that name before the next frame."""
        self._wanted = next(each for each in WORKSPACES if each.name == name)

    def reset(self) -> None:
        """Goes back to the present workspace's default layout."""
        listed = {title: area for area, titles in self.workspace.tabs.items() for title in titles}
        moved = {title: self.workspace.moved.get(area, area) for title, area in self._usual_areas.items()}
        self._areas = listed | {title: area for title, area in moved.items() if title not in listed}
        self.shown = (
            {title: title in listed for title in self._areas} if listed else dict(self._usually_shown)
        )
        self._arranged, self._to_load, self._fronts, self._wants_focus = False, None, [], True
        # ImGui would dock the panels that were just on screen at once, and so put their tabs first.
        for window in filter(None, map(imgui.internal.find_window_by_name, self.shown)):
            window.last_frame_active, window.active, window.was_active = -1, False, False

    def saved(self) -> dict[str, SavedLayout]:
        """Returns the layout of each workspace that has been used, as it is to be saved."""
        if self._arranged and self._to_load is None:
            text = imgui.save_ini_settings_to_memory()
            self._saved[self.workspace.name] = SavedLayout.of(self.shown, text, self._measures)
        return dict(self._saved)

    def follow_window(self, size: tuple[int, int], em: float) -> None:
        """Changes workspace, and scales the docks to the window's size and font. Call it between frames."""
        if self._wanted and self._wanted is not self.workspace:
            self.saved()
            self._enter(self._wanted)
        self._wanted = None
        (share, most), (bottom_share, bottom_most) = self.workspace.side, self.workspace.bottom
        wanted = (
            max(min(most * em, size[0] * share), 1),
            max(min(bottom_most * em, size[1] * bottom_share), 1),
        )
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
        if self._wants_focus:  # or the focused panel's tab would come to the front of the new layout
            imgui.set_window_focus(None)
        if not self._arranged:
            _arrange(dock, self.workspace, self._areas, self._measures)
            fronts = {area: title for title, area in reversed(self._areas.items()) if self.shown[title]}
            self._arranged, self._fronts = True, list(fronts.values())
        imgui.push_style_var_x(imgui.StyleVar_.item_inner_spacing, 1)  # so that five tabs fit at the side
        imgui.dock_space_over_viewport(dock, flags=imgui.internal.DockNodeFlagsPrivate_.no_close_button)
        imgui.pop_style_var()

    def settle(self) -> str | None:
        """Brings a new layout's first tabs to the front, and returns the panel that is to have the focus.

        Call it after the panels are drawn. It returns None except just after a change of layout.
        """
        if not self._wants_focus:
            return None
        self._wants_focus, central = False, None
        for title in (title for title, is_shown in self.shown.items() if is_shown):
            window = imgui.internal.find_window_by_name(title)
            if window is None or (node := window.dock_node) is None:
                continue
            if title in self._fronts and node.tab_bar:
                node.tab_bar.next_selected_tab_id = window.tab_id
            is_front = title in self._fronts if self._fronts else node.selected_tab_id == window.tab_id
            central = title if is_front and node.is_central_node() else central
        return central

    def _enter(self, workspace: Workspace) -> None:
        self.workspace = workspace
        self.reset()
        if saved := self._saved.get(workspace.name):  # which may be of a release with other panels
            self.shown |= {title: shown for title, shown in saved.shown.items() if title in self.shown}
            self._to_load, self._arranged = _with_new_panels(saved.docking, self._areas), True
            self._measures = (saved.side_width, saved.bottom_height)


def _arrange(dock: int, workspace: Workspace, areas: Mapping[str, Area], measures: Measures) -> None:
    builder, size = imgui.internal, imgui.get_main_viewport().work_size
    builder.dock_builder_remove_node(dock)
    builder.dock_builder_add_node(dock, builder.DockNodeFlagsPrivate_.dock_space)
    builder.dock_builder_set_node_size(dock, (max(size.x, 1), max(size.y, 1)))
    nodes: dict[Area, int] = {"centre": dock}

    def split(area: Area, out_of: Area, side: imgui.Dir, share: float) -> None:
        if area not in workspace.moved:
            result = builder.dock_builder_split_node(nodes[out_of], side, min(share, 0.7))
            nodes[area], nodes[out_of] = result.id_at_dir, result.id_at_opposite_dir

    left_width, right_width = measures[0] * 0.955 * ("left" not in workspace.moved), measures[0] * 1.045
    if workspace.has_wide_bottom:
        split("bottom", "centre", imgui.Dir.down, measures[1] / max(size.y, 1))
    split("left", "centre", imgui.Dir.left, left_width / size.x)
    split("upper right", "centre", imgui.Dir.right, right_width / max(size.x - left_width, 1))
    split("lower right", "upper right", imgui.Dir.down, 1 - workspace.upper_share)
    if not workspace.has_wide_bottom:
        split("bottom", "centre", imgui.Dir.down, measures[1] / max(size.y, 1))
    for order, (title, area) in enumerate(areas.items()):
        if area != "floating":
            builder.dock_builder_dock_window(title, nodes[area])
            if window := builder.find_window_by_name(title):
                window.dock_order = order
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
