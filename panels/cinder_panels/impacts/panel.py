"""The Impacts panel's frame: the matrix or the materials, and the pages beside them."""

from pathlib import Path

from imgui_bundle import imgui

from cinder import Simulation
from cinder.sim import Soundscape
from cinder_panels import widgets
from cinder_panels.impacts.matrix import RouteMatrix
from cinder_panels.impacts.sounds import SoundsPage
from cinder_panels.impacts.trace import TracePage, draw_counts
from cinder_panels.panel import Panel
from cinder_panels.state.document import OpenDocument
from cinder_panels.state.notices import Notices
from cinder_panels.state.window import WindowRequests
from cinder_panels.widgets.file_slots import FileSlots

_PAGE_EMS = (17.5, 26)


class ImpactsPanel(Panel):
    """Shows which sound each impact played and why, and edits the routes and materials."""

    title = "Impacts"

    def __init__(
        self,
        doc: OpenDocument,
        sim: Simulation,
        soundscape: Soundscape,
        notices: Notices,
        window: WindowRequests,
        files: FileSlots,
    ) -> None:
        self._sim = sim
        self._window = window
        self._page = "Trace"
        self._matrix = RouteMatrix(doc, soundscape)
        self._sounds = SoundsPage(doc, soundscape, notices, files)
        self._trace = TracePage(doc)

    def drop(self, path: Path) -> None:
        """Takes a sound file that was imported, or dropped on the window."""
        self._sounds.drop(path)
        self._page = "Sounds"
        self._window.show_panel(self.title)

    def draw(self) -> None:
        snapshot = self._sim.impact_log.snapshot()
        width = imgui.get_content_region_avail().x
        page_width = min(max(0.4 * width, widgets.em(_PAGE_EMS[0])), widgets.em(_PAGE_EMS[1]), 0.6 * width)
        if imgui.begin_child("overview", (width - page_width, 0), 0, imgui.WindowFlags_.horizontal_scrollbar):
            if self._page == "Sounds":
                self._sounds.draw_materials()
            elif self._matrix.draw(snapshot):
                self._page = "Route"
        imgui.end_child()
        imgui.same_line()
        imgui.begin_group()
        pages = ("Trace", "Counts", "Route", "Sounds")
        self._page = widgets.tabs("impacts", pages, self._page, imgui.get_content_region_avail().x)
        if imgui.begin_child(f"page {self._page}"):
            if self._page == "Trace":
                self._trace.draw(snapshot)
            elif self._page == "Counts":
                draw_counts(self._sim, snapshot)
            elif self._page == "Route":
                self._matrix.draw_cell()
            else:
                self._sounds.draw_chosen()
        imgui.end_child()
        imgui.end_group()
