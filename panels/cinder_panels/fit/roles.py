"""The Fit panel's Clips page: the clip for each role, with its speed and plants."""

from functools import partial

from imgui_bundle import icons_fontawesome_6 as icons
from imgui_bundle import imgui

from cinder import printable
from cinder.project import Fit, FittedClip
from cinder_panels import widgets
from cinder_panels.fit.bones import NONE
from cinder_panels.fit.clip_files import add_clips
from cinder_panels.fit.guesses import ROLES, GuessForm, Row
from cinder_panels.state.document import OpenDocument
from cinder_panels.state.fitting import Fitting
from cinder_panels.state.window import WindowRequests
from cinder_panels.text.fit import DOUBTFUL
from cinder_panels.widgets import clip_picker, controls, theme
from cinder_panels.widgets.clip_picker import ClipList
from cinder_panels.widgets.file_chooser import FileChooser

_EDGES = {"down": "lands", "up": "lifts"}


def draw_roles(clips: ClipList, fitting: Fitting, fit: Fit) -> None:
    """Draws the clip that plays each role, with its speed and plants."""
    rows = list[Row]()
    guesses, names = (
        GuessForm(fit, fitting, label=5.6),
        {name: name for name in clips.names},
    )

    def add(guess: str, title: str, clip: FittedClip | None, options: dict[str, str]) -> None:
        control = partial(
            guesses.choice, guess, clip.clip if clip else NONE, {NONE: ""} | options, clips=clips
        )
        rows.append(Row(guess, title, control, clip.clip if clip else ""))
        if clip and clip.speed:
            speed = f"speed of {clip.clip}"
            title = (
                f"{title} speed" if guesses.is_doubtful(guess) or guesses.is_doubtful(speed) else "    Speed"
            )
            rows.append(Row(speed, title, partial(_gait, guesses, clip), clip.speed))

    for role in (role for role in ROLES if role != "strafe"):
        add(
            role,
            role.replace("_", " ").capitalize(),
            next((c for c in fit.clips if c.role == role), None),
            names,
        )
    for clip in (clip for clip in fit.clips if clip.role == "strafe"):
        add(f"strafe {clip.clip}", _strafe_title(clip.bearing_degrees), clip, {})

    for each in fit.matched_clips:
        side = f" {'left' if each.turn_degrees > 0 else 'right'}" if each.turn_degrees else ""
        add(f"match {each.clip}", each.kind.capitalize() + side, FittedClip(role="idle", clip=each.clip), {})

    def add_one(use: str, width: float) -> None:
        used = {clip.clip for clip in fit.clips} | {clip.clip for clip in fit.matched_clips}
        free = [name for name in names if name not in used]
        if picked := clip_picker.draw(f"fit add {use}", "Add a clip", clips, width, theme.DIM, free):
            fitting.correct(f"{use} {picked}", picked)

    guesses.draw_doubts("Clips", rows)
    for source in fit.sources:
        if count := sum(each.confidence < DOUBTFUL for each in source.bone_map):
            bones = "1 bone" if count == 1 else f"{count} bones"
            widgets.note(f"Check {bones} of {printable(source.files[0])} in the Bone map panel.", theme.AMBER)
    rows += [
        Row(f"{use} CLIP", title, partial(add_one, use))
        for use, title in (("strafe", "Strafe"), ("match", "Start or stop"))
    ]
    guesses.draw_rest("Clips in use", ("Used for", "Clip"), rows)


def _strafe_title(bearing_degrees: float) -> str:
    side, degrees = "left" if bearing_degrees < 0 else "right", abs(bearing_degrees)
    return "Strafe back" if degrees > 175 else f"{degrees:.0f}° {side}"


def ask_for_clips(doc: OpenDocument, fitting: Fitting, chooser: FileChooser) -> None:
    """Opens a dialog in which the user chooses clips to add to the player."""
    chooser.ask("Add clips to the player", partial(add_clips, doc, fitting), or_folder=True)


def draw_file_buttons(
    doc: OpenDocument, fitting: Fitting, window: WindowRequests, chooser: FileChooser
) -> None:
    """Draws the buttons that add clips and open Clip tools."""
    half = (controls.room() - imgui.get_style().item_spacing.x) / 2
    tip = "Add a file or folder of clips, or drop one on the viewport. Clips of another rig are retargeted."
    if widgets.button(f"{icons.ICON_FA_PLUS} Add clips…", "add clips", width=half, tip=tip):
        ask_for_clips(doc, fitting, chooser)
    imgui.same_line()
    tip = "Trim a clip, mirror it, make it in place, or find a loop in it."
    if widgets.button(f"{icons.ICON_FA_SCISSORS} Clip tools", "open clip tools", width=half, tip=tip):
        window.show_panel("Clip tools")


def _gait(guesses: GuessForm, clip: FittedClip, width: float) -> None:
    number = min(widgets.em(4.8), width * 0.65)
    guesses.number(f"speed of {clip.clip}", clip.speed, "%.2f m/s", (0.01, 100), number)
    imgui.same_line(0, 2)
    _plants(guesses, clip, width - number - 2)


def _plants(guesses: GuessForm, clip: FittedClip, width: float) -> None:
    """Draws a bar for each plant along the clip. A click opens their phases for correcting."""
    name, low, height = f"plants of {clip.clip}", imgui.get_cursor_screen_pos(), imgui.get_frame_height()
    if not clip.plants:
        imgui.dummy((width, height))
        return
    tip = "When each foot is down: left feet in blue, and right ones in orange. Click to correct them."
    imgui.push_id(name)
    if widgets.button("", f"fit {name}", width=width, tip=tip):
        imgui.open_popup("plants")
    row = height * 0.76 / max(2, 1 + max(plant.leg for plant in clip.plants))
    for plant in clip.plants:
        top, color = low.y + height * 0.16 + row * plant.leg, theme.EMBER if plant.leg % 2 else theme.BLUE
        spans = [(plant.down, plant.up)] if plant.down <= plant.up else [(plant.down, 1), (0, plant.up)]
        for start, end in spans:
            corners = (low.x + width * start, top), (low.x + width * end, top + row * 0.8)
            imgui.get_window_draw_list().add_rect_filled(*corners, theme.packed(color), 2)
    if imgui.begin_popup("plants"):
        for index, plant in enumerate(clip.plants, 1):
            widgets.row_label(
                plant.foot.capitalize() if isinstance(plant.foot, str) else f"Leg {plant.foot}", 3
            )
            for edge in ("down", "up"):
                guess = f"{edge} {index} of {clip.clip}"
                guesses.number(guess, getattr(plant, edge), f"{_EDGES[edge]} at %.3f", (0, 1), widgets.em(7))
                imgui.same_line()
            imgui.new_line()
        imgui.end_popup()
    imgui.pop_id()
