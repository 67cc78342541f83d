"""The Fit panel's Body page: what the model is, how it stands, and its bones."""

from collections.abc import Callable
from functools import partial
from typing import get_args, get_type_hints

import numpy as np
from imgui_bundle import icons_fontawesome_6 as icons
from imgui_bundle import imgui

from cinder import Simulation
from cinder.anim import HUMANOID_SLOTS
from cinder.project import Fit
from cinder_panels import widgets
from cinder_panels.fit.bones import bones_of, is_finger, own_map, slot_title
from cinder_panels.fit.guesses import GuessForm, Row
from cinder_panels.fit.overlay import joints_of
from cinder_panels.state.fitting import Bone, BonePick, Fitting
from cinder_panels.state.viewport import ViewportState
from cinder_panels.state.window import WindowRequests
from cinder_panels.widgets import controls

_AXES = {axis: axis for axis in get_args(get_type_hints(Fit)["up"])}
_BODIES = {kind.replace("_", "-").capitalize(): kind for kind in get_args(get_type_hints(Fit)["body"])}
_FACINGS = {"+Z": 0.0, "+X": 90.0, "-Z": 180.0, "-X": -90.0}


def draw_body(
    sim: Simulation, view: ViewportState, fitting: Fitting, window: WindowRequests, fit: Fit
) -> None:
    """Draws the Body page: the model's size and axes, and the bone in each slot."""
    guesses, bones, bone_map = GuessForm(fit, fitting), bones_of(view.player.model), own_map(fit)

    def chosen(guess: str, title: str, value: float | str, options: dict[str, float] | dict[str, str]) -> Row:
        shown = next((text for text, each in options.items() if each == value), None) or f"{value:g}°"
        return Row(guess, title, partial(guesses.choice, guess, shown, options), value)

    def bone(slot: str, width: float) -> None:
        guesses.bone(slot, bone_map.get(slot), bones, width - imgui.get_frame_height() - 2)
        pick_button(fitting, window, slot, f"the {slot_title(slot).lower()}", partial(fitting.correct, slot))

    whole = [
        chosen("body", "Body", fit.body, _BODIES),
        Row(
            "height",
            "Height",
            partial(guesses.number, "height", fit.height, "%.2f m", (0.05, 100)),
            fit.height,
        ),
        Row("scale", "Scale", partial(guesses.number, "scale", fit.scale, "%.4g x", (1e-6, 1e6)), fit.scale),
        chosen("up", "Up axis", fit.up, _AXES),
        chosen("facing_degrees", "Forward axis", fit.facing_degrees, _FACINGS),
    ]
    slots = [
        Row(slot, slot_title(slot), partial(bone, slot), bone_map[slot].bone if slot in bone_map else "")
        for slot in HUMANOID_SLOTS
    ]
    _draw_buttons(sim, view, window)
    guesses.draw_doubts("Body", [*whole, *slots])
    guesses.draw_rest("Model", ("Setting", "Value"), whole)
    told = {each.guess for each in fit.corrections}
    wanted = HUMANOID_SLOTS if fit.body == "biped" else {"hips", *bone_map, *told}
    guesses.draw_rest(
        "Bones",
        ("Body part", "Bone"),
        (row for row in slots if row.guess in wanted and not is_finger(row.guess)),
    )


def _draw_buttons(sim: Simulation, view: ViewportState, window: WindowRequests) -> None:
    half, is_free = (
        (controls.room() - imgui.get_style().item_spacing.x) / 2,
        bool(view.free_camera),
    )
    tip = (
        "Go back to the game's camera."
        if is_free
        else "Fill the viewport with the skeleton, to click its bones."
    )
    if widgets.button(f"{icons.ICON_FA_EXPAND} Look closer", "look closer", on=is_free, width=half, tip=tip):
        if is_free:
            view.use_follow_camera()
        else:
            joints = joints_of(sim, view)
            shown = [bone for bone in bones_of(view.player.model).joints if bone < len(joints)]
            points = np.vstack([joints[shown], view.scene.player_position])
            view.frame(points.min(axis=0), points.max(axis=0))
            window.show_panel("Viewport")
    imgui.same_line()
    tip = "Map every bone, fingers included, beside the skeleton that the clips were made for."
    if widgets.button(f"{icons.ICON_FA_BONE} Bone map", "open bone map", width=half, tip=tip):
        window.show_panel("Bone map")


def pick_button(
    fitting: Fitting, window: WindowRequests, name: str, title: str, chosen: Callable[[Bone], None]
) -> None:
    """Draws the button beside a bone's dropdown. While it is lit, a click in the viewport picks the bone."""
    is_on = bool(fitting.picking and fitting.picking.name == name)
    imgui.same_line(0, 2)
    if controls.icon(icons.ICON_FA_CROSSHAIRS, f"pick {name}", "Pick the bone on the model.", on=is_on):
        fitting.picking = None if is_on else BonePick(name, title, chosen)
        if not is_on:
            window.show_panel("Viewport")
