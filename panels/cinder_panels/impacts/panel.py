"""The matrix or the materials, and the pages beside them."""

from pathlib import Path

from imgui_bundle import imgui

from cinder_panels import widgets
from cinder_panels.impacts.matrix import Matrix
from cinder_panels.impacts.sounds import Sounds
from cinder_panels.impacts.trace import Trace, draw_counts
from cinder_panels.state.editor import Editor

_PAGE_EMS = (17.5, 26)


class ImpactsPanel:
    title = "Impacts"

    def __init__(self) -> None:
        self._page = "Trace"
        self._matrix = Matrix()
        self._sounds = Sounds()
        self._trace = Trace()

    def drop(self, editor: Editor, path: Path) -> None:
        """Takes a sound file that was dropped on the window."""
        self._sounds.drop(editor, path)
        self._page, editor.view.wanted_panel = "Sounds", self.title

    def draw(self, editor: Editor) -> None:
        snapshot = editor.sim.impact_log.snapshot()
        width = imgui.get_content_region_avail().x
        page_width = min(max(0.4 * width, widgets.em(_PAGE_EMS[0])), widgets.em(_PAGE_EMS[1]), 0.6 * width)
        if imgui.begin_child("overview", (width - page_width, 0), 0, imgui.WindowFlags_.horizontal_scrollbar):
            if self._page == "Sounds":
                self._sounds.draw_materials(editor)
            elif self._matrix.draw(editor, snapshot):
                self._page = "Cell"
        imgui.end_child()
        imgui.same_line()
        imgui.begin_group()
        pages = ("Trace", "Counts", "Cell", "Sounds")
        self._page = widgets.tabs("impacts", pages, self._page, imgui.get_content_region_avail().x)
        if imgui.begin_child(f"page {self._page}"):
            if self._page == "Trace":
                self._trace.draw(snapshot)
            elif self._page == "Counts":
                draw_counts(editor, snapshot)
            elif self._page == "Cell":
                self._matrix.draw_cell(editor)
            else:
                self._sounds.draw_chosen(editor)
        imgui.end_child()
        imgui.end_group()
