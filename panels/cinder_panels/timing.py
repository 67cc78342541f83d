"""The Timing panel: the last two seconds of frames, by subsystem."""

import numpy as np
from imgui_bundle import ImVec2, imgui

from cinder_panels import widgets
from cinder_panels.panel import Panel
from cinder_panels.state.frame_times import FRAMES_KEPT, FrameTimes
from cinder_panels.widgets import theme

_PARTS = {
    "Physics": "Jolt's step, with the character controllers.",
    "Animation": "State graphs and poses.",
    "Game": "The rest of each tick: input, steering, sound events and the recording.",
    "Audio": "Starting and moving voices. A sound card mixes on its own thread.",
    "Scene": "Gathering what is to be drawn, and the camera.",
    "Rendering": "The viewport's OpenGL calls. Without a GPU, the drawing itself too.",
    "Panels": "The code of the editor's panels.",
    "Interface": "The OpenGL calls that draw the panels.",
    "Other": "Events, watching files and autosaving.",
}
_BUDGET_MS = 1000 / 60


class TimingPanel(Panel):
    """Shows where the time of each frame goes."""

    title = "Timing"

    def __init__(self, times: FrameTimes) -> None:
        self._times = times

    def draw(self) -> None:
        frames = self._times.frames
        if not frames:
            return
        rows = {name: row for row, name in enumerate(_PARTS)}
        times = np.zeros((len(_PARTS), len(frames)))
        panels: dict[str, float] = {}
        for column, frame in enumerate(frames):
            for name, seconds in frame.items():
                times[rows.get(name, rows["Panels"]), column] += seconds * 1000
                if name not in rows:
                    panels[name] = panels.get(name, 0) + seconds * 1000 / len(frames)
        with widgets.small_font():
            _table(times, panels, min(widgets.em(16), imgui.get_content_region_avail().x * 0.6))
            imgui.same_line()
            _plot(times.cumsum(axis=0))


def _table(times: np.ndarray, panels: dict[str, float], width: float) -> None:
    def line(name: str, row: np.ndarray, color: imgui.ImVec4) -> None:
        texts = (name, f"{row.mean():.2f}", f"{row.max():.2f}")
        widgets.cells(texts, (0.42, 0.3, 0.28), width, color)
        widgets.mark(f"timing {name}")

    if imgui.begin_child("parts", (width, 0)):
        imgui.push_style_var_y(imgui.StyleVar_.item_spacing, widgets.em(0.1))
        widgets.cells(("ms per frame", "Average", "Worst"), (0.42, 0.3, 0.28), width, theme.DIM)
        line("All", times.sum(axis=0), theme.TEXT)
        costliest = sorted(panels.items(), key=lambda each: -each[1])[:6]
        for (name, about), row, color in zip(_PARTS.items(), times, theme.SERIES, strict=True):
            line(name, row, color)
            each = "\n".join(f"{title.removeprefix('panel ')}: {ms:.2f} ms" for title, ms in costliest)
            widgets.tooltip(about, each if name == "Panels" else "")
        imgui.pop_style_var()
    imgui.end_child()


def _plot(stacked: np.ndarray) -> None:
    top = max(float(np.percentile(stacked[-1], 95)) * 1.3, _BUDGET_MS * 1.1)
    ago = np.arange(1 - stacked.shape[1], 1)
    with widgets.plot("timing", ImVec2(-1, -1), (1 - FRAMES_KEPT, 0), (0, top), axes=True) as shown:
        if shown:
            for row, color in reversed(list(zip(stacked, theme.SERIES, strict=True))):
                widgets.curve(ago, row, color, fill=1)
            widgets.curve([1 - FRAMES_KEPT, 0], [_BUDGET_MS] * 2, theme.TEXT)
    widgets.tooltip("The time of each recent frame, in milliseconds. Under the line is 60 fps or better.")
