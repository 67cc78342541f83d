"""The pages that show what is being heard: the device and spectrum, and the live voices."""

from collections.abc import Callable

import numpy as np
from imgui_bundle import ImVec2, imgui

from cinder import CinderError
from cinder.sim import Soundscape
from cinder_panels import widgets
from cinder_panels.state.notices import Notices
from cinder_panels.widgets import theme

_FLOOR_DB = -90.0
_BANDS = np.geomspace(40, 18_000, 73)
_FALL_DB_A_SECOND = 60
_MARKS_HZ = {100: "100 Hz", 1000: "1k", 10_000: "10k"}


class OutputPage:
    """Chooses the sound device, and shows the spectrum of what it plays."""

    def __init__(
        self, soundscape: Soundscape, notices: Notices, remember: Callable[[str | None], None]
    ) -> None:
        self._remember = remember
        self._soundscape = soundscape
        self._notices = notices
        self._levels = np.full(len(_BANDS) - 1, _FLOOR_DB)
        self._devices: list[str] | None = None

    def draw(self) -> None:
        """Draws the device, its latest message, and the spectrum."""
        engine = self._soundscape.engine
        self._draw_device()
        if engine.stalled:
            widgets.note("The device has stopped playing. Choose another.", theme.RED)
        elif engine.messages:
            widgets.note(engine.messages[-1])
        self._draw_spectrum()

    def _draw_device(self) -> None:
        engine, width = self._soundscape.engine, widgets.row_label("Device", 3.4)
        shown = "None (the window is offscreen)" if engine.headless else engine.device_name or "No sound card"
        with widgets.dropdown("device", shown, width) as is_open:
            if not is_open:
                self._devices = None
                return
            if self._devices is None:  # once each time that it opens, since asking the system is slow
                self._devices = engine.devices()
            if not self._devices:
                widgets.colored("No sound device was found.", theme.DIM)
                return
            for name in (None, *self._devices):
                text = name or "The system's default"
                if widgets.option(text, f"device {name}", bool(name) and name == engine.device_name):
                    try:
                        engine.use_device(name)
                        engine.messages.clear()
                        self._remember(name)
                    except CinderError as error:
                        self._notices.tell(str(error), is_error=True)

    def _draw_spectrum(self) -> None:
        frequencies, amplitudes = self._soundscape.engine.spectrum()
        starts = np.minimum(np.searchsorted(frequencies, _BANDS), len(frequencies) - 1)
        now = 20 * np.log10(np.maximum.reduceat(amplitudes, starts)[:-1] + 1e-9)
        fallen = self._levels - _FALL_DB_A_SECOND * imgui.get_io().delta_time
        self._levels = np.maximum(np.maximum(now, fallen), _FLOOR_DB)
        room, low = imgui.get_content_region_avail(), imgui.get_cursor_screen_pos()
        size = ImVec2(room.x, max(room.y, widgets.em(3)))
        canvas, bottom = imgui.get_window_draw_list(), low.y + size.y - widgets.em(1.1)
        canvas.add_rect_filled(low, low + size, theme.packed(theme.WELL), widgets.em(0.2))
        with widgets.small_font():
            for hertz, text in _MARKS_HZ.items():
                x = low.x + size.x * float(np.log(hertz / _BANDS[0]) / np.log(_BANDS[-1] / _BANDS[0]))
                canvas.add_line((x, low.y), (x, bottom), theme.packed(theme.LINE))
                widgets.draw_text(text, x, bottom + 1, theme.DIM, 0.5)
        step, color = size.x / len(self._levels), theme.packed(theme.EMBER, 0.85)
        for band, share in enumerate((self._levels / _FLOOR_DB).clip(0, 1).tolist()):
            if share < 1:
                x = low.x + band * step
                canvas.add_rect_filled((x, low.y + share * (bottom - low.y)), (x + step * 0.8, bottom), color)
        imgui.dummy(size)
        widgets.mark("spectrum")
        widgets.tooltip(f"The spectrum of the output, from {_FLOOR_DB:g} dB to 0 dB.")


def draw_voices(soundscape: Soundscape) -> None:
    """Draws a line for each voice that is playing."""
    engine = soundscape.engine
    voices, width = engine.voices(), imgui.get_content_region_avail().x
    columns = (0.42, 0.27, 0.15, 0.16)
    with widgets.small_font():
        heading = f"{len(voices)} of {engine.master.max_voices} voices"
        widgets.cells((heading, "Bus", "dB", "Priority"), columns, width, theme.DIM)
        for voice in voices:
            facts = (voice.name, voice.bus.name, f"{voice.volume_db:.1f}", str(voice.priority))
            widgets.cells(facts, columns, width, theme.TEXT)
            widgets.mark(f"voice {voice.name}")
            kind = ("Streamed from disk" if voice.streamed else "Loaded in memory") + (
                ", looping" if voice.looping else ""
            )
            place = (
                "at {:.1f}, {:.1f}, {:.1f}".format(*voice.position)
                if voice.position
                else "2D, with no position"
            )
            widgets.tooltip(voice.name, f"{kind}; pitch {voice.pitch:.2f}; {place}.")
