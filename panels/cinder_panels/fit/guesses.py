"""Each guess of a fit, as a row that corrects it."""

from collections.abc import Callable, Mapping
from typing import get_args, get_type_hints

from imgui_bundle import imgui

from cinder import printable
from cinder.anim import Rig
from cinder.project import Fit, FittedClip
from cinder_panels import theme, widgets
from cinder_panels.graph import controls

Correct = Callable[[str, float | str | None], None]
_ROLES = [role for role in get_args(get_type_hints(FittedClip)["role"]) if role != "strafe"]
_AXES = get_args(get_type_hints(Fit)["up"])
_FACINGS = {0.0: "+Z", 90.0: "+X", 180.0: "-Z", -90.0: "-X"}
_GUESS, _NONE = "(guess again)", "(none)"
_LABEL = 5.6


class Guesses:
    def __init__(self) -> None:
        self._dragged: tuple[str, float] | None = None

    def body(self, fit: Fit, rig: Rig, correct: Correct) -> None:
        told = {each.guess for each in fit.corrections}
        self._number(
            "scale",
            fit.scale,
            widgets.row_label("Scale", _LABEL),
            f"%.4g x, {fit.height:g} m tall",
            told,
            correct,
            (1e-6, 1e6),
        )
        _choice("Up", "up", fit.up, {axis: axis for axis in _AXES}, told, correct)
        shown = _FACINGS.get(fit.facing_degrees, f"{fit.facing_degrees:g}°")
        _choice(
            "Faces", "facing_degrees", shown, {way: angle for angle, way in _FACINGS.items()}, told, correct
        )
        skeleton = rig.skeleton
        bones: dict[str, float | str] = {}
        for name, node in zip(skeleton.names, skeleton.nodes, strict=True):
            bones |= {name: name} if name and name not in bones else {f"node {node}": node}
        chosen = {each.guess: each.value for each in fit.corrections}
        rows = {"hips": fit.hips} | {
            f"{side}.{joint}": getattr(getattr(fit, side), joint, chosen.get(f"{side}.{joint}"))
            for side in ("left", "right")
            for joint in ("thigh", "knee", "ankle", "toe")
        }
        for guess, bone in rows.items():
            shown = _NONE if bone in (None, "") else bone if isinstance(bone, str) else f"node {bone:g}"
            options = {_NONE: ""} | bones if guess.endswith("toe") else bones
            _choice(guess.replace(".", " ").capitalize(), guess, shown, options, told, correct)

    def clips(self, fit: Fit, rig: Rig, correct: Correct) -> None:
        told = {each.guess for each in fit.corrections}
        names = {_NONE: ""} | {clip.name: clip.name for clip in rig.clips}
        for role in _ROLES:
            found = next((clip for clip in fit.clips if clip.role == role), None)
            _choice(
                role.replace("_", " ").capitalize(),
                role,
                found.clip if found else _NONE,
                names,
                told,
                correct,
            )
            if found and found.speed:
                self._gait(found, told, correct)
        for clip in (clip for clip in fit.clips if clip.role == "strafe"):
            _choice(
                f"Strafe {clip.bearing_degrees:.0f}°",
                f"strafe {clip.clip}",
                clip.clip,
                {_NONE: ""},
                told,
                correct,
            )
            self._gait(clip, told, correct)
        used = {clip.clip for clip in fit.clips}
        width = widgets.row_label("Strafe", _LABEL)
        free = [clip.name for clip in rig.clips if clip.name not in used]
        if (picked := controls.choice("fit add strafe", "Add a clip", free, width, theme.DIM)) is not None:
            correct(f"strafe {free[picked]}", free[picked])

    def _gait(self, clip: FittedClip, told: set[str], correct: Correct) -> None:
        imgui.indent(widgets.em(0.6))
        guess = f"speed of {clip.clip}"
        self._number(
            guess,
            clip.speed,
            widgets.em(_LABEL - 0.6) - imgui.get_style().item_spacing.x,
            "%.2f m/s",
            told,
            correct,
            (0.01, 100),
        )
        imgui.same_line()
        self._plants(clip, told, correct)
        imgui.unindent(widgets.em(0.6))

    def _plants(self, clip: FittedClip, told: set[str], correct: Correct) -> None:
        """A bar for each plant along the clip. A click opens their phases."""
        name, width = f"plants of {clip.clip}", controls.room()
        low, height = imgui.get_cursor_screen_pos(), imgui.get_frame_height()
        tip = "When each foot is down: the left above, and the right below. Click to correct them."
        imgui.push_id(name)
        if widgets.button("", f"fit {name}", width=width, tip=tip) and clip.plants:
            imgui.open_popup("plants")
        for plant in clip.plants:
            is_left = plant.foot == "left"
            top, color = low.y + height * (0.16 if is_left else 0.54), theme.BLUE if is_left else theme.EMBER
            spans = [(plant.down, plant.up)] if plant.down <= plant.up else [(plant.down, 1), (0, plant.up)]
            for start, end in spans:
                corners = (low.x + width * start, top), (low.x + width * end, top + height * 0.3)
                imgui.get_window_draw_list().add_rect_filled(*corners, theme.packed(color), 2)
        if imgui.begin_popup("plants"):
            for index, plant in enumerate(clip.plants, 1):
                widgets.row_label(plant.foot.capitalize(), 3)
                for edge in ("down", "up"):
                    guess = f"{edge} {index} of {clip.clip}"
                    self._number(
                        guess, getattr(plant, edge), widgets.em(6), f"{edge} %.3f", told, correct, (0, 1)
                    )
                    imgui.same_line()
                imgui.new_line()
            imgui.end_popup()
        imgui.pop_id()

    def _number(
        self,
        guess: str,
        value: float,
        width: float,
        form: str,
        told: set[str],
        correct: Correct,
        limits: tuple[float, float],
    ) -> None:
        """It corrects when the drag ends, since each correction is a whole fit."""
        held = self._dragged[1] if self._dragged and self._dragged[0] == guess else value
        tip = (
            "You corrected this. Right-click to guess again."
            if guess in told
            else "A guess. Drag to correct it."
        )
        with widgets.colors(text=theme.AMBER if guess in told else theme.TEXT):
            moved = controls.number_box(f"fit {guess}", held, width, form, tip)
        if moved is not None:
            self._dragged = (guess, min(max(moved, limits[0]), limits[1]))
        if imgui.is_item_deactivated() and self._dragged and self._dragged[0] == guess:
            correct(*self._dragged)
            self._dragged = None
        elif guess in told and imgui.is_item_clicked(imgui.MouseButton_.right):
            correct(guess, None)


def _choice(
    label: str, guess: str, shown: str, options: Mapping[str, float | str], told: set[str], correct: Correct
) -> None:
    width = widgets.row_label(printable(label), _LABEL)
    color = theme.AMBER if guess in told else theme.DIM if shown == _NONE else theme.TEXT
    texts = [*([_GUESS] if guess in told else []), *options]
    if (picked := controls.choice(f"fit {guess}", shown, texts, width, color)) is not None:
        correct(guess, options.get(texts[picked]))
