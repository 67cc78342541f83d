"""The row in which a take is named, trimmed and saved."""

import re
from typing import Literal

from imgui_bundle import imgui

from cinder import CinderError
from cinder.sim import TICK
from cinder.takes import save_take
from cinder_panels import widgets
from cinder_panels.state.file_watcher import Stamp, stamp_of
from cinder_panels.state.notices import Notices
from cinder_panels.state.take_list import TakeList
from cinder_panels.state.transport import Transport
from cinder_panels.state.window import WindowRequests
from cinder_panels.widgets import theme

# What every file system takes.
_FILE_NAME = re.compile(r'[^\\/:*?"<>|.\x00-\x1f][^\\/:*?"<>|\x00-\x1f]{0,79}')
_IfTaken = Literal["ask", "number", "replace"]


class TakeNameRow:
    """Names and saves the recording, or a copy of the looping take. Either one ends at the playhead."""

    def __init__(
        self, transport: Transport, takes: TakeList, notices: Notices, window: WindowRequests
    ) -> None:
        self._transport = transport
        self._takes = takes
        self._notices = notices
        self._window = window
        self._name = self._suggested = takes.unused_name()
        self._in_the_way: Stamp = None
        """The take that already has the name, once saving has found one and is asking about it."""

    def draw(self) -> bool:
        """Draws the row, and returns whether it is still wanted."""
        transport, ticks = self._transport, self._transport.sim.ticks
        typed = widgets.text_field("take name", self._name, widgets.em(7), "Name of the take")
        if typed is not None:
            self._name, self._in_the_way = typed, None
        entered = imgui.is_item_deactivated() and imgui.is_key_pressed(imgui.Key.enter)
        imgui.same_line()
        if (if_taken := self._save_buttons(ticks, entered)) and self._save(if_taken):
            return False
        imgui.same_line()
        if widgets.button("Cancel" if transport.loop else "Discard", "discard take"):
            if not transport.loop:
                transport.timeline.clear()
            self._transport.paused = False
            return False
        imgui.same_line()
        hint = "That name is taken" if self._in_the_way else "Drag the playhead to trim its end"
        hint = widgets.elided(hint, imgui.get_content_region_avail().x)
        widgets.colored(hint, theme.AMBER if self._in_the_way else theme.DIM)
        return True

    def _save_buttons(self, ticks: int, entered: bool) -> _IfTaken | None:
        if not self._in_the_way:
            if widgets.button(f"Save {ticks * TICK:.1f} s", "save take", on=True) or entered:
                return "number" if self._name == self._suggested else "ask"
            return None
        # The harmless answer takes the place of Save, so that a double click replaces nothing.
        keeps_both = widgets.button("Keep both", "keep both takes", on=True)
        imgui.same_line()
        return "replace" if widgets.button("Replace it", "replace take") else "number" if keeps_both else None

    def _save(self, if_taken: _IfTaken) -> bool:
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
        file = self._takes.folder / f"{self._name}.take"
        there = stamp_of(file) or stamp_of(self._takes.files().get(self._name, file))
        if there and if_taken != "number" and there != self._in_the_way:
            again = "has just been saved again elsewhere" if self._in_the_way else "already exists"
            self._notices.tell(
                f'The take "{self._name}" {again}. Keep both, replace it, or type another name.'
            )
            self._in_the_way = there
            return False
        try:
            if there and if_taken == "replace":
                save_take(take, file)
            else:
                self._name = self._takes.add(take, self._name)
        except CinderError as error:
            self._notices.tell(str(error), is_error=True)
            return False
        transport.timeline.stop()
        transport.end_loop()
        transport.paused, self._takes.chosen = False, self._name
        self._window.show_panel("What if")
        self._notices.tell(f'Saved the take "{self._name}". Loop it, and drag any slider.')
        return True
