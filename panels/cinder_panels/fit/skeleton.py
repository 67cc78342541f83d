"""Draws a skeleton and its bone map over a picture, and lets its bones be clicked."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

import numpy as np
from imgui_bundle import ImVec2, ImVec4, imgui
from numpy.typing import NDArray

from cinder.anim import HUMANOID_SLOTS, MappedBone
from cinder_panels import widgets
from cinder_panels.fit.bones import Bones, is_finger, side_color, slot_title
from cinder_panels.state.fitting import Bone
from cinder_panels.text.fit import DOUBTFUL
from cinder_panels.widgets import theme

_MOST_DRAWN, _MOST_LABELS, _MOST_OFFERED = 1000, 8, 6
_JOINT_REACH, _LIMB_REACH, _SAME_PLACE = 0.5, 0.3, 0.15  # in ems


@dataclass
class ScreenSkeleton:
    """A skeleton as it lies on the screen in this frame."""

    bones: Bones
    pixels: NDArray[np.floating]
    """The position of each bone on screen, or NaN for one that cannot be seen."""
    bone_map: Mapping[str, MappedBone]

    def __post_init__(self) -> None:
        found = ((self.bones.find(each.bone), each) for each in self.bone_map.values())
        self.mapped = {bone: each for bone, each in found if bone is not None}
        seen = (np.abs(self.pixels) < 1e5).all(axis=1)
        self.shown = [bone for bone in {*self.bones.joints[:_MOST_DRAWN], *self.mapped} if seen[bone]]
        parents, shown = self.bones.model.rig.skeleton.parents, set(self.shown)
        self.limbs = [(parents[bone], bone) for bone in self.shown if parents[bone] in shown]

    def at(self, point: ImVec2) -> list[int]:
        """Returns the joints nearest a point, which share one place, or else the bone whose limb is there."""
        if not self.shown:
            return []
        place, em = np.array([point.x, point.y]), widgets.em()
        joints = self.pixels[self.shown]
        distances = np.linalg.norm(joints - place, axis=1)
        if distances.min() < _JOINT_REACH * em:
            together = np.linalg.norm(joints - joints[distances.argmin()], axis=1) < _SAME_PLACE * em
            found = [self.shown[row] for row in distances.argsort(kind="stable") if together[row]]
            return sorted(found, key=lambda bone: bone not in self.mapped)[:_MOST_OFFERED]
        if not self.limbs:
            return []
        starts, ends = self.pixels[np.transpose(self.limbs)]
        ways = ends - starts
        along = (((place - starts) * ways).sum(axis=1) / (ways**2).sum(axis=1).clip(1e-9)).clip(0, 1)
        distances = np.linalg.norm(starts + ways * along[:, None] - place, axis=1)
        return [self.limbs[distances.argmin()][0]] if distances.min() < _LIMB_REACH * em else []

    def draw(self, name: str) -> None:
        """Draws the limbs and joints, and marks each joint with `name` and its label."""
        canvas, em, edge = imgui.get_window_draw_list(), widgets.em(), theme.packed(theme.BACKDROP, 0.7)
        places = {bone: ImVec2(*self.pixels[bone]) for bone in self.shown}
        # A joint is no larger than its limb allows, or a hand from afar would be one blot.
        radii = dict.fromkeys(self.shown, 0.24 * em)
        for parent, bone in self.limbs:
            length = float(np.hypot(*(self.pixels[bone] - self.pixels[parent])))
            radii[bone] = min(max(length / 3, 0.09 * em), 0.24 * em)
        for parent, bone in sorted(self.limbs, key=lambda limb: limb[1] in self.mapped):
            ends, width = (places[parent], places[bone]), max(radii[bone] * 0.6, 1)
            if bone in self.mapped and self.mapped[bone].slot != "hips":
                canvas.add_line(*ends, edge, width + 2)
                canvas.add_line(*ends, theme.packed(self._color(bone)), width)
            else:
                canvas.add_line(*ends, theme.packed(theme.TEXT, 0.3), 1)
        for bone in sorted(self.shown, key=lambda bone: bone in self.mapped):
            place, radius = places[bone], radii[bone] * (1 if bone in self.mapped else 0.65)
            canvas.add_circle_filled(place, radius + 1, edge)
            canvas.add_circle_filled(place, radius, theme.packed(self._color(bone), 1))
            widgets.marks[f"{name} {self.bones.labels[bone]}"] = (place.x, place.y, place.x, place.y)

    def ring(self, bone: int | None, color: ImVec4) -> None:
        """Draws a ring round a bone's joint."""
        if bone is not None and bone in self.shown:
            canvas, em, place = imgui.get_window_draw_list(), widgets.em(), ImVec2(*self.pixels[bone])
            canvas.add_circle(place, 0.45 * em, theme.packed(theme.BACKDROP, 0.8), 0, 0.26 * em)
            canvas.add_circle(place, 0.45 * em, theme.packed(color), 0, 0.13 * em)

    def flag_doubts(self, low: ImVec2, high: ImVec2) -> None:
        """Rings the doubtful bones within that box, and labels the first few in a column on either side."""
        doubtful = [
            bone
            for bone, each in self.mapped.items()
            if each.confidence < DOUBTFUL
            and low.x < self.pixels[bone, 0] < high.x
            and low.y < self.pixels[bone, 1] < high.y
        ]
        if not doubtful:
            return
        doubtful.sort(key=lambda bone: (is_finger(self.mapped[bone].slot), self.mapped[bone].confidence))
        for bone in doubtful:
            self.ring(bone, theme.AMBER)
        across = self.pixels[[bone for bone in self.mapped if bone in self.shown], 0]
        middle, floors = float(np.median(across)), {False: low.y, True: low.y}
        with widgets.small_font():
            canvas, em = imgui.get_window_draw_list(), widgets.em()
            for bone in sorted(doubtful[:_MOST_LABELS], key=lambda bone: self.pixels[bone, 1]):
                (x, y), text = self.pixels[bone].tolist(), f"{slot_title(self.mapped[bone].slot)}?"
                width, is_right = imgui.calc_text_size(text).x + 0.6 * em, x >= middle
                left = max(x, middle + em) + 2 * em if is_right else min(x, middle - em) - 2 * em - width
                inside = max(min(left, high.x - width), low.x)
                rise = 0.65 if abs(inside - left) < 1.5 * em else 3.5  # pushed in, it would hide its bone
                left, top = inside, max(y - rise * em, floors[is_right])
                floors[is_right] = top + 1.45 * em
                end = (left if is_right else left + width, top + 0.65 * em)
                canvas.add_line((x, y), end, theme.packed(theme.AMBER), 1)
                plate(text, left, top, theme.AMBER)

    def describe(self, found: list[int], hint: str) -> None:
        """Rings the bones that are under the pointer, and names them in a tooltip."""
        self.ring(found[0], theme.TEXT)
        imgui.set_mouse_cursor(imgui.MouseCursor_.hand)
        if imgui.begin_tooltip():
            for bone in found:
                imgui.text_unformatted(widgets.elided(self.bones.labels[bone], widgets.em(22)))
                if each := self.mapped.get(bone):
                    imgui.same_line()
                    widgets.colored(f"{slot_title(each.slot)}, {each.confidence:.0%}", self._color(bone))
            widgets.colored(hint, theme.DIM)
            imgui.end_tooltip()

    def _color(self, bone: int) -> ImVec4:
        each = self.mapped.get(bone)
        return side_color(each.slot) if each else theme.faded(theme.TEXT, 0.3)


def plate(text: str, left: float, top: float, color: ImVec4) -> None:
    """Draws text on a dark plate, so that it can be read over any picture."""
    em = widgets.em()
    corner = (left + imgui.calc_text_size(text).x + 0.6 * em, top + 1.3 * em)
    imgui.get_window_draw_list().add_rect_filled(
        (left, top), corner, theme.packed(theme.BACKDROP, 0.85), em / 4
    )
    widgets.draw_text(text, left + 0.3 * em, top + 0.15 * em, color)


class BoneMenu:
    """The popup after a click on a skeleton, which asks which bone was meant and for which slot."""

    def __init__(self, name: str) -> None:
        self._name, self._filter = name, ""
        self._bones: Bones | None = None
        self._found: list[int] = []
        self._bone = 0
        self._chosen: Callable[[Bone], None] | None = None

    def click(
        self, skeleton: ScreenSkeleton, found: list[int], chosen: Callable[[Bone], None] | None
    ) -> None:
        """Hands a clicked bone to `chosen`, or with no `chosen` opens the popup to offer the slots."""
        if chosen and len(found) == 1:
            chosen(skeleton.bones.references[found[0]])
            return
        self._bones, self._found, self._bone, self._chosen = skeleton.bones, found, found[0], chosen
        self._filter = ""
        imgui.open_popup(self._name)

    def draw(self, skeleton: ScreenSkeleton | None, correct: Callable[[str, Bone], None]) -> None:
        """Draws the popup if it is open, and calls `correct` with the chosen slot and bone."""
        if not imgui.begin_popup(self._name):
            return
        is_stale = (
            skeleton is None or skeleton.bones is not self._bones or imgui.is_key_pressed(imgui.Key.escape)
        )
        if is_stale or (skeleton and self._fill(skeleton, correct)):
            imgui.close_current_popup()
        imgui.end_popup()

    def _fill(self, skeleton: ScreenSkeleton, correct: Callable[[str, Bone], None]) -> bool:
        """Draws the popup's contents, and returns whether something was chosen."""
        bones, width = skeleton.bones, widgets.em(15)
        if len(self._found) > 1:
            widgets.note("These bones are in one place.")
        for bone in self._found:
            label, is_lit = bones.labels[bone], bone == self._bone and not self._chosen
            if widgets.button(label, f"meant {label}", on=is_lit, width=width, align=0):
                self._bone = bone
                if self._chosen:
                    self._chosen(bones.references[bone])
                    return True
        if self._chosen:
            return False
        imgui.set_next_item_width(width)
        self._filter = imgui.input_text_with_hint("##slot", "Search the slots", self._filter)[1]
        widgets.mark("slot search")
        present = skeleton.mapped.get(self._bone)
        picked: tuple[str, Bone] | None = None
        doubts = {each.slot for each in skeleton.bone_map.values() if each.confidence < DOUBTFUL}
        slots = [slot for slot in HUMANOID_SLOTS if self._filter.casefold() in slot_title(slot).casefold()]
        imgui.begin_child("slots", (width, widgets.em(15)))
        with widgets.colors(button=theme.CLEAR):
            room = imgui.get_content_region_avail().x
            if present and widgets.button("No slot", "slot none", width=room, align=0, color=theme.DIM):
                picked = present.slot, ""
            for slot in sorted(slots, key=lambda slot: slot not in doubts):
                color, is_lit = (
                    theme.AMBER if slot in doubts else theme.TEXT,
                    bool(present and present.slot == slot),
                )
                if widgets.button(
                    slot_title(slot), f"slot {slot}", on=is_lit, width=room, align=0, color=color
                ):
                    picked = slot, bones.references[self._bone]
        imgui.end_child()
        if picked:
            correct(*picked)
        return bool(picked)
