"""The dropdown in which one of the player's clips is chosen. It searches, and previews what is pointed at."""

import functools
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from imgui_bundle import ImVec4, imgui

from cinder import Simulation
from cinder.anim import Rig
from cinder_panels import widgets
from cinder_panels.state.blend_trees import direction_text
from cinder_panels.state.clip_measures import ClipMeasures
from cinder_panels.state.preview import Preview
from cinder_panels.widgets import controls, theme

_SECONDS_A_FRAME = 0.004
_HEADINGS = ("Clip", "Length", "Ground speed")


@dataclass(frozen=True)
class ClipList:
    """What a clip picker needs of the editor."""

    sim: Simulation
    measures: ClipMeasures
    preview: Preview
    draw_picture: Callable[[tuple[int, int]], None]
    """Draws the preview at a size in pixels, for when its panel is hidden."""

    @property
    def names(self) -> list[str]:
        """The names of the player's clips."""
        return _names_of(self.sim.animator.rig)


@functools.lru_cache(1)
def _names_of(rig: Rig) -> list[str]:
    return list(dict.fromkeys(clip.name for clip in rig.clips if clip.name))


def draw(
    name: str,
    shown: str,
    clips: ClipList,
    width: float,
    color: ImVec4 = theme.TEXT,
    options: Sequence[str] | None = None,
) -> str | None:
    """Draws a dropdown of all the clips, or of the `options`, and returns the one that was picked."""
    names = clips.names if options is None else options
    picked = controls.choice(name, shown, names, width, color, details(clips, names))
    return None if picked is None else names[picked]


def details(clips: ClipList, names: Sequence[str]) -> controls.Details:
    """Returns the columns and the preview for a dropdown of these names, which need not all be clips."""
    rig, deadline = clips.sim.animator.rig, time.perf_counter() + _SECONDS_A_FRAME
    known = _names_of(rig)

    def cells(index: int) -> tuple[str, ...]:
        if names[index] not in known:
            return ()
        clip, found = (
            rig.clips[rig.clip_index(names[index])],
            clips.measures.of(names[index], deadline=deadline),
        )
        speed = f"{found.ground_speed:g} m/s {direction_text(found)}" if found and found.ground_speed else ""
        return f"{clip.end - clip.start:.2f} s", speed if found else "…"

    def point(index: int) -> None:
        if names[index] in known:
            clips.preview.wanted.clip = names[index]

    def aside() -> None:
        if not clips.preview.is_seen:
            imgui.same_line()
            clips.draw_picture((int(widgets.em(14)), int(widgets.em(18))))

    return controls.Details(_HEADINGS, (3.8, 8.6), cells, point, aside)
