"""The Character panel: the controller's settings, with what they do drawn beside them."""

import functools
import itertools

import numpy as np
from imgui_bundle import ImVec2, ImVec4, imgui

from cinder import Simulation
from cinder.physics import CharacterSettings, Ground
from cinder.project import CameraSettings, describe_fields
from cinder.sim import TICK
from cinder_panels import widgets
from cinder_panels.character.presets import PRESETS, matching_preset, with_preset
from cinder_panels.panel import Panel
from cinder_panels.state.document import OpenDocument
from cinder_panels.state.motion_trace import MOTION_SECONDS, MotionTrace
from cinder_panels.widgets import fields, theme

_PATH = ("player", "character")
_OPEN_AT_FIRST = ("Speed", "Handling", "Jump")
_TAP = 0.08
_GROUND_WORDS = {Ground.WALKABLE: "on the ground", Ground.STEEP: "on a steep slope", Ground.AIR: "in the air"}


class CharacterPanel(Panel):
    """Tunes the player's controller and camera, under plots of its speed and height."""

    title = "Character"

    def __init__(self, doc: OpenDocument, sim: Simulation, motion: MotionTrace) -> None:
        self._doc = doc
        self._sim = sim
        self._motion = motion

    def draw(self) -> None:
        settings = self._doc.current.player.character
        _presets(self._doc, settings)
        _live_plots(self._sim, self._motion, settings)
        imgui.begin_child("settings")
        for group, members in itertools.groupby(
            describe_fields(CharacterSettings), lambda field: field.group
        ):
            if _section(group):
                if group == "Jump":
                    _jump_arc(settings)
                for field in members:
                    fields.row(self._doc, (*_PATH, field.name))
        if _section("Camera"):
            for field in describe_fields(CameraSettings):
                # The pitch is only where the camera starts, and a group of settings has no slider.
                if field.slider and field.name != "pitch_degrees":
                    fields.row(self._doc, ("camera", field.name))
        imgui.end_child()


def _section(name: str) -> bool:
    shown = imgui.collapsing_header(name, imgui.TreeNodeFlags_.default_open if name in _OPEN_AT_FIRST else 0)
    widgets.mark(f"section {name}")
    return shown


def _presets(doc: OpenDocument, settings: CharacterSettings) -> None:
    current = matching_preset(settings)
    imgui.align_text_to_frame_padding()
    imgui.text_unformatted("Preset")
    imgui.same_line()
    imgui.set_next_item_width(-1)
    opened = imgui.begin_combo("##preset", current or "Custom")
    if not opened:
        widgets.mark("presets")
        widgets.tooltip(
            "Sets the speeds, the handling and the jump. The settings under Body stay as they are."
        )
        return
    for name in PRESETS:
        if imgui.selectable(name, name == current)[0]:
            doc.edit(_PATH, with_preset(settings, name), f"Preset {name}")
        widgets.mark(f"preset {name}")
    imgui.end_combo()


def _live_plots(sim: Simulation, motion: MotionTrace, settings: CharacterSettings) -> None:
    state = sim.player.state
    speeds, heights = (np.fromiter(each, float, len(each)) for each in (motion.speeds, motion.heights))
    top = speeds.max(initial=max(settings.sprint_speed, settings.run_speed, 1))
    _strip("Speed", "m/s", speeds, (0, top), theme.EMBER, _GROUND_WORDS[state.ground])
    low = heights.min() if len(heights) else 0
    high = heights.max(initial=low + max(settings.jump_height, 0.5))
    jumped = "" if motion.last_jump_height is None else f"last jump {motion.last_jump_height:.2f} m"
    _strip("Height", "m", heights, (low, high), theme.BLUE, jumped)


def _strip(
    name: str, unit: str, values: np.ndarray, span: tuple[float, float], color: ImVec4, aside: str
) -> None:
    low, high = span
    limits = (low - (high - low) * 0.05, high + (high - low) * 0.55)  # room above for the caption
    with widgets.plot(name, ImVec2(-1, widgets.em(3.3)), (-MOTION_SECONDS, 0), limits, axes=False) as shown:
        if shown and len(values):
            widgets.curve(np.arange(1 - len(values), 1) * TICK, values, color, fill=0.18)
    # Adding zero turns a negative zero into a plain one.
    _caption(f"{name} {round(float(values[-1]) if len(values) else 0, 2) + 0:.2f} {unit}", aside)


def _caption(left: str, right: str) -> None:
    low, high, inset = imgui.get_item_rect_min(), imgui.get_item_rect_max(), widgets.em(0.4)
    with widgets.small_font():
        widgets.draw_text(left, low.x + inset, low.y + inset / 2, theme.TEXT)
        room = high.x - low.x - 3 * inset - imgui.calc_text_size(left).x
        widgets.draw_text(widgets.elided(right, room), high.x - inset, low.y + inset / 2, theme.DIM, 1)


@functools.lru_cache(1)
def _arcs(settings: CharacterSettings) -> tuple[np.ndarray, ...]:
    return (*settings.jump_arc(), *settings.jump_arc(held=_TAP))


def _jump_arc(settings: CharacterSettings) -> None:
    times, heights, tap_times, tap_heights = _arcs(settings)
    air_time = times[-1]
    # Fixed axes until the jump outgrows them, so that dragging a value visibly changes the arc.
    width, height = max(air_time * 1.05, 1.0), max(settings.jump_height, 1.5)
    limits = ((-0.03 * width, width), (0, height * 1.35))
    with widgets.plot("jump", ImVec2(-1, widgets.em(5)), *limits, axes=False) as shown:
        if shown:
            widgets.curve(times, heights, theme.EMBER, fill=0.18)
            widgets.curve(tap_times, tap_heights, theme.DIM)
    widgets.tooltip(
        "A jump's height over time, held (orange) and tapped (grey).", "The length is at the run speed."
    )
    _caption(
        f"{air_time:.2f} s, {air_time * settings.run_speed:.1f} m long",
        f"tapped: {tap_heights.max():.2f} m high",
    )
