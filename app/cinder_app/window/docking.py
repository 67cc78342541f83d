"""Where the panels are docked: by default, and as the user left them."""

import re
from collections.abc import Mapping

from imgui_bundle import imgui

from cinder_app.window.panel_list import Area

Measures = tuple[float, float]
"""The default width of a side and height of the bottom, in pixels. Any layout grows in step with them."""


def measures_for(size: tuple[int, int], em: float) -> Measures:
    return min(21 * em, size[0] * 0.24), min(16.5 * em, size[1] * 0.335)


def arrange(dock: int, areas: Mapping[str, Area], measures: Measures) -> None:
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
    """For a panel that needs more room than any dock has. It opens over the others."""
    viewport, at_first = imgui.get_main_viewport(), imgui.Cond_.appearing
    imgui.set_next_window_size(viewport.work_size * 0.88, at_first)
    imgui.set_next_window_pos(viewport.get_work_center(), at_first, (0.5, 0.5))
    imgui.set_next_window_size_constraints(viewport.work_size * 0.5, viewport.work_size)


def rescaled(docking: str, old: Measures, new: Measures) -> str:
    """ImGui keeps docks' sizes in pixels, so those from a 4K display would fill a laptop's."""

    def scaled(found: re.Match[str]) -> str:
        width, height = (
            min(max(round(int(side) * after / before), 1), 30_000)
            for side, before, after in zip(found.groups(), old, new, strict=True)
        )
        return f"SizeRef={width},{height}"

    return re.sub(r"SizeRef=(\d+),(\d+)", scaled, docking)
