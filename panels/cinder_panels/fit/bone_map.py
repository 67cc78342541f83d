"""The Bone map panel: the character's skeleton beside one that its clips were made for, and their slots."""

from collections.abc import Mapping
from functools import partial
from pathlib import Path

from imgui_bundle import ImVec2, imgui
from imgui_bundle import icons_fontawesome_6 as icons

from cinder import printable
from cinder.anim import HUMANOID_SLOTS, MappedBone
from cinder.models import Model
from cinder.project import ClipSource, Fit
from cinder_panels import widgets
from cinder_panels.fit.bones import bones_of, by_slot, is_finger, own_map, side_color, slot_title
from cinder_panels.fit.guesses import GuessForm, confidence_width
from cinder_panels.fit.rig_view import RigView, Viewpoint
from cinder_panels.fit.skeleton import BoneMenu, plate
from cinder_panels.fit.sources import SourceFiles, counterparts
from cinder_panels.fit.status import BY_HAND, draw_problem
from cinder_panels.panel import Panel
from cinder_panels.state.document import OpenDocument
from cinder_panels.state.fitting import Bone, FitRequest, Fitting
from cinder_panels.state.notices import Notices
from cinder_panels.state.viewport import ViewportState
from cinder_panels.state.window import WindowRequests
from cinder_panels.text.fit import DOUBTFUL
from cinder_panels.widgets import controls, rows, theme

_PARTS = {"Body": None, "Left hand": "left", "Right hand": "right"}
_REST = "Rest pose"
_NO_SOURCE = (
    "Clips made for another rig are retargeted, and its skeleton shows here. Add some in the Fit panel."
)


class BoneMapPanel(Panel):
    """Shows which bone fills each humanoid slot, in the character and in its clips' rig, and corrects it."""

    title = "Bone map"

    def __init__(
        self,
        doc: OpenDocument,
        view: ViewportState,
        fitting: Fitting,
        notices: Notices,
        window: WindowRequests,
    ) -> None:
        self._doc = doc
        self._view = view
        self._fitting = fitting
        self._window = window
        self.sources, self._viewpoint = SourceFiles(doc, view, notices, window), Viewpoint()
        self._menus = {side: BoneMenu(f"{side} bone") for side in ("character", "source")}
        self._part, self._file = "Body", ""
        self._slot: str | None = None
        self._pointed: str | None = None
        """The slot whose row is under the pointer."""
        self._clip: str | None = None
        self._time, self._playing = 0.0, True

    def update(self) -> None:
        self.sources.jobs.update()

    def close(self) -> None:
        self.sources.jobs.close()

    def draw(self) -> None:
        player, fitting = self._doc.current.player, self._fitting
        draw_problem(fitting, "bone map")
        if not (fit := player.fit):
            widgets.note(BY_HAND)
            if widgets.button("Fitting…" if fitting.busy else "Fit it", "bone map fit") and not fitting.busy:
                fitting.requests.append(FitRequest())
            return
        if fit.body != "biped":
            widgets.note("Only a biped has a bone map. If this is one, say so on the Fit panel's Body page.")
        elif not fit.bone_map:
            widgets.note(
                "The player's last fit made no bone map. Correct any slot, and the rest are guessed."
            )
        if imgui.is_key_pressed(imgui.Key.escape):
            self._slot = None
        own = RigView(bones_of(self._view.player.model), own_map(fit), player.facing_degrees)
        source = self._choose_source(fit)
        read = self.sources.model(self._file) if source else _NO_SOURCE
        other = (
            RigView(bones_of(read), by_slot(source.bone_map)) if source and isinstance(read, Model) else None
        )
        self._choose_clip(own, other)
        suffix = f" of {source.files[0]}" if source else ""

        room, gap = imgui.get_content_region_avail(), imgui.get_style().item_spacing.x
        list_width = min(widgets.em(31 if source else 20), room.x * 0.45)
        height = room.y - imgui.get_text_line_height_with_spacing()
        size = ImVec2((room.x - list_width - gap - 2) / 2, height)
        if min(size.x, size.y) < 8:
            return
        self._draw_box("character", Path(player.model).name, own, size, "")
        imgui.same_line(0, 2)
        self._draw_box(
            "source",
            self._file,
            other or (read if isinstance(read, str) else "Reading…"),
            size,
            suffix,
        )
        imgui.same_line()
        imgui.begin_child("slots", (0, height))
        self._draw_slots(
            GuessForm(fit, fitting, "map"),
            {"": own} | ({suffix: other} if other else {}),
            is_guessed=bool(fit.bone_map),
        )
        imgui.end_child()
        self._draw_hint(fitting.busy)

    def _choose_source(self, fit: Fit) -> ClipSource | None:
        files = {file: source for source in fit.sources for file in source.files}
        if self._file not in files:
            self._file, self._clip = next(iter(files), ""), None
        part = widgets.tabs(
            "bone map", list(_PARTS), self._part, min(widgets.em(16.5), controls.room() * 0.42)
        )
        if part != self._part:
            self._part, self._viewpoint, self._slot = part, Viewpoint(_PARTS[part]), None
        imgui.same_line()
        if controls.icon(icons.ICON_FA_EXPAND, "bone map frame", "Look from the front again."):
            self._viewpoint = Viewpoint(_PARTS[part])
        if files:
            imgui.same_line()
            width = min(widgets.em(14), (controls.room() - controls.square()) / 2)
            if (picked := controls.choice("bone map file", self._file, list(files), width)) is not None:
                self._file, self._clip = list(files)[picked], None
            widgets.tooltip("The file of clips whose skeleton is shown.")
        return files.get(self._file)

    def _choose_clip(self, own: RigView, other: RigView | None) -> None:
        """Draws the choice of a clip, which plays on both skeletons: as it was made, and as retargeted."""
        rig = own.bones.model.rig
        played, ours = rig, {clip.name: clip.name for clip in rig.clips}
        if other:
            played, borrowed = other.bones.model.rig, self._doc.current.player.borrowed
            is_borrowed = bool(
                borrowed and self._doc.project.path_of(borrowed.path) == other.bones.model.path
            )
            ours = counterparts(rig, played, self._file, is_borrowed=is_borrowed)
        clips = {clip.name: clip for clip in played.clips if clip.name in ours}

        imgui.same_line()
        width, names = min(widgets.em(14), controls.room() - controls.square()), [_REST, *clips]
        clip = clips.get(self._clip) if self._clip is not None else None
        if (
            picked := controls.choice("bone map clip", clip.name if clip else _REST, names, width)
        ) is not None:
            self._clip, self._time, self._playing = names[picked] if picked else None, 0.0, True
        widgets.tooltip("A clip to play, as it was made and as it is retargeted.")
        imgui.same_line()
        imgui.begin_disabled(clip is None)
        icon, tip = (icons.ICON_FA_PAUSE, "Pause") if self._playing and clip else (icons.ICON_FA_PLAY, "Play")
        self._playing ^= controls.icon(icon, "bone map play", f"{tip} the clip.")
        imgui.end_disabled()
        if clip is None:
            return
        if self._playing:
            self._time = (self._time + imgui.get_io().delta_time) % max(clip.end - clip.start, 1e-3)
            self._window.animating = True
        if other:
            other.clip, other.time = clip.name, self._time
        own.clip, own.time = ours[clip.name], self._time

    def _draw_box(self, side: str, title: str, rig_view: RigView | str, size: ImVec2, suffix: str) -> None:
        """Draws one of the two boxes, with a skeleton or a message in it."""
        still = imgui.WindowFlags_.no_scrollbar | imgui.WindowFlags_.no_scroll_with_mouse
        padded = imgui.ChildFlags_.always_use_window_padding if isinstance(rig_view, str) else 0
        with widgets.colors(child_bg=theme.WELL):
            imgui.begin_child(side, size, padded, still)
        if isinstance(rig_view, str):
            widgets.note(rig_view)
        else:
            self._draw_skeleton(side, title, rig_view, size, suffix)
        imgui.end_child()

    def _draw_skeleton(self, side: str, title: str, rig_view: RigView, size: ImVec2, suffix: str) -> None:
        def correct(slot: str, bone: Bone) -> None:
            self._fitting.correct(slot + suffix, bone)
            self._slot = None

        low, slot = imgui.get_cursor_screen_pos(), self._slot
        caption = widgets.em(1.6)
        skeleton = rig_view.on_screen(self._viewpoint, low + ImVec2(0, caption), size - ImVec2(0, caption))
        skeleton.draw(f"{side} bone")
        skeleton.flag_doubts(low + ImVec2(0, caption), low + size)
        for each, color in ((self._pointed, theme.TEXT), (slot, theme.EMBER)):
            if each and each in rig_view.bone_map:
                skeleton.ring(rig_view.bones.find(rig_view.bone_map[each].bone), color)
        with widgets.small_font():
            text = widgets.elided(f"{side.capitalize()}: {printable(title)}", size.x - widgets.em())
            plate(text, low.x + 2, low.y + 2, theme.DIM)
        imgui.invisible_button("skeleton", size, imgui.ButtonFlags_.mouse_button_mask_)
        widgets.mark(f"bone map {side}")
        self._viewpoint.use_pointer(low + (size + ImVec2(0, caption)) / 2, min(size.x, size.y - caption))
        if (
            imgui.is_item_hovered()
            and not imgui.is_item_active()
            and (found := skeleton.at(imgui.get_mouse_pos()))
        ):
            is_click = widgets.is_click()
            if imgui.is_item_deactivated() and imgui.is_mouse_released(imgui.MouseButton_.left) and is_click:
                self._menus[side].click(skeleton, found, partial(correct, slot) if slot else None)
            else:
                use = f"use it for the {slot_title(slot).lower()}" if slot else "give it a slot"
                skeleton.describe(found, f"Click to {use}.")
        self._menus[side].draw(skeleton, correct)

    def _draw_slots(self, guesses: GuessForm, rig_views: Mapping[str, RigView], *, is_guessed: bool) -> None:
        """Draws a row for each slot. `rig_views` are keyed by the suffix of their corrections' names."""
        hand, self._pointed = _PARTS[self._part], None

        def is_doubtful(slot: str) -> bool:
            return any(_confidence(each.bone_map.get(slot)) < DOUBTFUL for each in rig_views.values())

        def belongs(slot: str) -> bool:
            return (
                slot.startswith(hand) and (is_finger(slot) or slot.endswith("hand"))
                if hand
                else not is_finger(slot)
            )

        slots = sorted(filter(belongs, HUMANOID_SLOTS), key=lambda slot: not is_doubtful(slot))
        label = widgets.em(7.3)
        column = (controls.room() - label) / len(rig_views)
        is_roomy, gap = column > widgets.em(8.5), imgui.get_style().item_spacing.x
        shares = [label + gap, *[column] * len(rig_views)]
        with widgets.small_font():
            widgets.cells(("Slot", "Character", "Source")[: len(shares)], shares, 1, theme.DIM)
        for slot in (slots[row] for row in rows.visible(len(slots))):
            color = theme.AMBER if is_doubtful(slot) else theme.TEXT
            imgui.begin_group()
            top = imgui.get_cursor_screen_pos()
            with widgets.colors(button=theme.CLEAR):
                is_on = slot == self._slot
                if widgets.button(
                    slot_title(slot), f"map slot {slot}", on=is_on, width=label, align=0, color=color
                ):
                    self._slot = None if is_on else slot
            stripe = top + ImVec2(2, imgui.get_frame_height())
            imgui.get_window_draw_list().add_rect_filled(top, stripe, theme.packed(side_color(slot)))
            for suffix, rig_view in rig_views.items():
                present = rig_view.bone_map.get(slot)
                imgui.same_line(0, gap)
                width = column - gap - confidence_width() * is_roomy
                guesses.bone(slot + suffix, present, rig_view.bones, width)
                if is_roomy:
                    imgui.same_line(0, 0)
                    guesses.confidence(slot + suffix, present.confidence if present and is_guessed else None)
            imgui.end_group()
            if imgui.is_item_hovered():
                self._pointed = slot

    def _draw_hint(self, is_busy: bool) -> None:
        if is_busy:
            text, color = "Fitting…", theme.EMBER
        elif self._slot:
            title = slot_title(self._slot).lower()
            text, color = f"Click the bone for the {title}, on either skeleton. Esc cancels.", theme.EMBER
        else:
            text, color = (
                "Click a slot, then its bone. Drag to turn, wheel to zoom. Left is blue, right is red.",
                theme.DIM,
            )
        with widgets.small_font():
            widgets.colored(widgets.elided(text, controls.room()), color)


def _confidence(bone: MappedBone | None) -> float:
    return bone.confidence if bone else 1
