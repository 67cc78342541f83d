"""The row in which a take is named, trimmed and saved."""

import re

from imgui_bundle import imgui

from cinder import CinderError
from cinder.sim import TICK
from cinder.takes import save_take
from cinder_panels import widgets
from cinder_panels.state.editor import Editor
from cinder_panels.state.take_list import takes_of, unused_take_name
from cinder_panels.widgets import theme

# What every file system takes.
_FILE_NAME = re.compile(r'[^\\/:*?"<>|.\x00-\x1f][^\\/:*?"<>|\x00-\x1f]{0,79}')


class Naming:
    """Of the recording, or of a copy of the take that is looping. Either ends at the playhead."""

    def __init__(self, editor: Editor) -> None:
        self._taken = takes_of(editor)
        self._name = unused_take_name(editor)

    def draw(self, editor: Editor) -> bool:
        """Returns whether it is still wanted."""
        transport, ticks = editor.transport, editor.sim.ticks
        typed = widgets.text_field("take name", self._name, widgets.em(7), "Its name")
        self._name = self._name if typed is None else typed
        entered = imgui.is_item_deactivated() and imgui.is_key_pressed(imgui.Key.enter)
        imgui.same_line()
        verb = "Replace" if self._name in self._taken else "Save"
        if (widgets.button(f"{verb} {ticks * TICK:.1f} s", "save take", on=True) or entered) and self._save(
            editor
        ):
            return False
        imgui.same_line()
        if widgets.button("Cancel" if transport.playback else "Discard", "discard take"):
            if not transport.playback:
                transport.timeline.clear()
            editor.view.paused = False
            return False
        imgui.same_line()
        hint = widgets.fitted("Drag the playhead to trim its end", imgui.get_content_region_avail().x)
        widgets.colored(hint, theme.DIM)
        return True

    def _save(self, editor: Editor) -> bool:
        transport, ticks = editor.transport, editor.sim.ticks
        if not _FILE_NAME.fullmatch(self._name):
            editor.tell(
                'Give the take a name that a file can have, with none of \\ / : * ? " < > |', is_error=True
            )
            return False
        if not ticks:
            editor.tell("The take would be empty. Drag the playhead to where it should end.", is_error=True)
            return False
        take = transport.playback.take.trimmed(ticks) if transport.playback else transport.timeline.take()
        try:
            save_take(take, editor.takes_folder / f"{self._name}.take")
        except CinderError as error:
            editor.tell(str(error), is_error=True)
            return False
        transport.timeline.stop()
        transport.end_loop()
        editor.view.paused, editor.view.take, editor.view.wanted_panel = False, self._name, "What if"
        editor.tell(f'Saved the take "{self._name}". Loop it, and drag any slider.')
        return True
