"""The Mixer panel's frame: the channel strips, and the pages beside them."""

from collections.abc import Callable

from imgui_bundle import ImVec2, imgui
from imgui_bundle import icons_fontawesome_6 as icons

from cinder.sim import Soundscape
from cinder_panels import widgets
from cinder_panels.mixer.buses import MASTER, add_bus, draw_bus, draw_ducking
from cinder_panels.mixer.output import OutputPage, draw_voices
from cinder_panels.mixer.strip import draw_strip
from cinder_panels.panel import Panel
from cinder_panels.state.bus_meters import BusMeters
from cinder_panels.state.document import OpenDocument
from cinder_panels.state.notices import Notices

_PAGE_EMS = (17.5, 24)
_BUS_PAGES = ("Bus", "Ducking")
_STRIP_EMS = (4.4, 6.5)


class MixerPanel(Panel):
    """Shows a fader and a meter for each bus, and edits the buses."""

    title = "Mixer"

    def __init__(
        self,
        doc: OpenDocument,
        soundscape: Soundscape,
        meters: BusMeters,
        notices: Notices,
        remember_device: Callable[[str | None], None],
    ) -> None:
        self._doc = doc
        self._soundscape = soundscape
        self._meters = meters
        self._page = "Output"
        self._chosen = MASTER
        self._output = OutputPage(soundscape, notices, remember_device)

    def draw(self) -> None:
        ids = [*(bus.id for bus in self._doc.current.audio.mixer.under(MASTER)), MASTER]
        width = imgui.get_content_region_avail().x
        page_width = min(max(0.4 * width, widgets.em(_PAGE_EMS[0])), widgets.em(_PAGE_EMS[1]), 0.6 * width)
        if imgui.begin_child("desk", (width - page_width, 0), 0, imgui.WindowFlags_.horizontal_scrollbar):
            self._draw_desk(ids)
        imgui.end_child()
        imgui.same_line()
        imgui.begin_group()
        self._draw_tabs()
        if imgui.begin_child(f"page {self._page}"):
            if self._page == "Output":
                self._output.draw()
            elif self._page == "Voices":
                draw_voices(self._soundscape)
            elif self._page == "Ducking":
                draw_ducking(self._doc, self._chosen)
            else:
                draw_bus(self._doc, self._chosen)
        imgui.end_child()
        imgui.end_group()

    def _draw_desk(self, ids: list[str]) -> None:
        if self._chosen not in ids:
            self._chosen = MASTER
        room, gap = imgui.get_content_region_avail(), imgui.get_style().item_spacing.x
        width = (room.x + gap) // len(ids) - gap
        size = ImVec2(min(max(width, widgets.em(_STRIP_EMS[0])), widgets.em(_STRIP_EMS[1])), room.y)
        for index, id in enumerate(ids):
            if index:
                imgui.same_line()
            imgui.push_id(index)
            imgui.begin_group()
            if draw_strip(
                self._doc,
                self._soundscape,
                self._meters,
                id,
                size,
                chosen=self._page in _BUS_PAGES and id == self._chosen,
            ):
                self._page, self._chosen = self._page if self._page in _BUS_PAGES else "Bus", id
            imgui.end_group()
            imgui.pop_id()

    def _draw_tabs(self) -> None:
        square = imgui.get_frame_height()
        width = imgui.get_content_region_avail().x - square - imgui.get_style().item_spacing.x
        page = widgets.tabs("mixer", ("Output", *_BUS_PAGES, "Voices"), self._page, width)
        if page == "Ducking" != self._page and self._chosen == MASTER:  # the master cannot be ducked
            buses = self._doc.current.audio.mixer.buses
            self._chosen = next((bus.id for bus in buses if bus.duck), MASTER)
        self._page = page
        imgui.same_line()
        if widgets.button(icons.ICON_FA_PLUS, "add bus", width=square, tip="Add a bus"):
            self._page, self._chosen = "Bus", add_bus(self._doc)
