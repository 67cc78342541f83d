"""The Resources panel: what is alive, by its owner's own count."""

import numpy as np
from imgui_bundle import ImVec2, imgui
from msgspec.structs import asdict

from cinder import Simulation
from cinder.physics import Motion, Sphere
from cinder_panels import widgets
from cinder_panels.panel import Panel
from cinder_panels.state.notices import Notices
from cinder_panels.state.resource_history import COUNT_INTERVAL, COUNT_SECONDS, ResourceHistory
from cinder_panels.widgets import theme

_LEAK_TIP = (
    "Makes a body and forgets it. On quitting, the leak report names it and the line that made it, "
    "and the exit code is 3."
)


class ResourcesPanel(Panel):
    """Counts the native objects that are alive, and plots them over time."""

    title = "Resources"

    def __init__(self, sim: Simulation, resources: ResourceHistory, notices: Notices) -> None:
        self._sim = sim
        self._resources = resources
        self._notices = notices

    def draw(self) -> None:
        table_width = min(widgets.em(15), imgui.get_content_region_avail().x * 0.62)
        with widgets.small_font():
            _table(self._resources, table_width)
        imgui.same_line()
        imgui.begin_group()
        for name, count in asdict(self._sim.physics.overflows).items():
            if count:
                widgets.note(f"Physics overflow: {count} {name.replace('_', ' ')}", theme.AMBER)
        height = imgui.get_content_region_avail().y - imgui.get_frame_height_with_spacing()
        with widgets.small_font():
            _plot(self._resources, ImVec2(-1, height))
        if widgets.button("Leak on purpose", "leak", width=imgui.get_content_region_avail().x, tip=_LEAK_TIP):
            _leak(self._sim, self._notices)
        imgui.end_group()


def _leak(sim: Simulation, notices: Notices) -> None:
    # Far out of the way and not solid, so that the game is none the worse.
    sim.physics.add_body(
        Sphere(0.123),
        position=(0, -9000, 0),
        motion=Motion.STATIC,
        sensor=True,
        name="a body leaked on purpose",
    )
    notices.tell("Leaked a body. Quit with Ctrl+Q to see the leak report name it.")


def _table(resources: ResourceHistory, width: float) -> None:
    if not imgui.begin_table("counts", 4, imgui.TableFlags_.scroll_y, (width, 0)):
        return
    for share in (1.75, 1, 1.25, 0.85):
        imgui.table_setup_column("", imgui.TableColumnFlags_.width_stretch, share)
    imgui.table_next_column()
    for heading in ("Created", "Released", "Live"):
        _number(heading, dim=True)
    for count, color in zip(resources.latest, theme.SERIES, strict=True):
        imgui.table_next_column()
        widgets.colored(count.kind, color)
        _number(str(count.made), dim=True)
        _number(str(count.released), dim=True)
        _number(str(count.live), dim=False)
    imgui.end_table()


def _number(text: str, *, dim: bool) -> None:
    imgui.table_next_column()
    spare = imgui.get_content_region_avail().x - imgui.calc_text_size(text).x
    imgui.set_cursor_pos_x(imgui.get_cursor_pos_x() + max(spare, 0))
    widgets.colored(text, theme.DIM if dim else theme.TEXT)


def _plot(resources: ResourceHistory, size: ImVec2) -> None:
    series = resources.samples.values()
    top = max((max(counts, default=0) for counts in series), default=0) * 1.15 + 1
    seconds = min(max(len(next(iter(series), ())) * COUNT_INTERVAL, 1), COUNT_SECONDS)
    with widgets.plot("live", size, (-seconds, 0), (-top * 0.03, top), axes=True) as shown:
        for counts, color in zip(series, theme.SERIES, strict=False):
            if shown and counts:
                widgets.curve(np.arange(1 - len(counts), 1) * COUNT_INTERVAL, list(counts), color)
    widgets.tooltip("The number of live objects of each kind, over the last seconds.")
