"""The row in which a take is named, trimmed and saved."""

import re

from imgui_bundle import imgui

from cinder import CinderError
from cinder.sim import TICK
from cinder.takes import save_take
from cinder_panels import widgets
from cinder_panels.state.notices import Notices
from cinder_panels.state.take_list import TakeList
from cinder_panels.state.transport import Transport
from cinder_panels.state.window import WindowRequests
from cinder_panels.widgets import theme

# What every file system takes.
_FILE_NAME = re.compile(r'[^\\/:*?"<>|.\x00-\x1f][^\\/:*?"<>|\x00-\x1f]{0,79}')


class TakeNameRow:
    """Names and saves the recording, or a copy of the looping take. Either one ends at the playhead."""

    def __init__(
        self, transport: Transport, takes: TakeList, notices: Notices, window: WindowRequests
    ) -> None:
        self._transport = transport
        self._takes = takes
        self._notices = notices
        self._window = window
        self._taken = takes.files()
        self._name = takes.unused_name()

    def draw(self) -> bool:
        """Draws the row, and returns whether it is still wanted."""
        transport, ticks = self._transport, self._transport.sim.ticks
        typed = widgets.text_field("take name", self._name, widgets.em(7), "Its name")
        self._name = self._name if typed is None else typed
        entered = imgui.is_item_deactivated() and imgui.is_key_pressed(imgui.Key.enter)
        imgui.same_line()
        verb = "Replace" if self._name in self._taken else "Save"
        if (widgets.button(f"{verb} {ticks * TICK:.1f} s", "save take", on=True) or entered) and self._save():
            return False
        imgui.same_line()
        if widgets.button("Cancel" if transport.loop else "Discard", "discard take"):
            if not transport.loop:
                transport.timeline.clear()
            self._transport.paused = False
            return False
        imgui.same_line()
        hint = widgets.elided("Drag the playhead to trim its end", imgui.get_content_region_avail().x)
        widgets.colored(hint, theme.DIM)
        return True

    def _save(self) -> bool:
        transport, ticks = self._transport, self._transport.sim.ticks
        if not _FILE_NAME.fullmatch(self._name):
            self._notices.tell(
                'Give the take a name that a file can have, with none of \\ / : * ? " < > |', is_error=True
            )
            return False
        if not ticks:
            self._notices.tell(
                "The take would be empty. Drag the playhead to where it should end.", is_error=True
            )
            return False
        take = transport.loop.playback.take.trimmed(ticks) if transport.loop else transport.timeline.take()
        try:
            save_take(take, self._takes.folder / f"{self._name}.take")
        except CinderError as error:
            self._notices.tell(str(error), is_error=True)
            return False
        transport.timeline.stop()
        transport.end_loop()
        transport.paused, self._takes.chosen = False, self._name
        self._window.show_panel("What if")
        self._notices.tell(f'Saved the take "{self._name}". Loop it, and drag any slider.')
        return True
