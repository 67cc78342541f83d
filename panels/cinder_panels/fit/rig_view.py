"""One skeleton in a box of the Bone map panel, upright and fitted whatever its axes and units."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np
from imgui_bundle import ImVec2, imgui
from numpy.typing import NDArray

from cinder.anim import MappedBone
from cinder_panels import widgets
from cinder_panels.fit.bones import Bones, is_finger
from cinder_panels.fit.skeleton import ScreenSkeleton

Points = NDArray[np.floating]
_FILLED = 0.84
_ENOUGH_TO_FRAME = 12
_RADIANS_AN_EM = 0.14


@dataclass
class Viewpoint:
    """The camera of the Bone map panel's two boxes, which share it so that they turn together."""

    hand: str | None = None
    """The side whose hand fills the box; or None for the whole body."""
    heading: float = 0.0
    pitch: float = 0.0
    zoom: float = 1.0
    pan: Points = field(default_factory=lambda: np.zeros(2))
    """The camera's offset, as shares of the box's shorter side."""

    def use_pointer(self, centre: ImVec2, side: float) -> None:
        """Turns, pans and zooms with the pointer. Call it just after a box's button."""
        io = imgui.get_io()
        if imgui.is_item_active() and imgui.is_mouse_dragging(imgui.MouseButton_.middle):
            self.pan += np.array([io.mouse_delta.x, io.mouse_delta.y]) / side
        elif imgui.is_item_active() and (imgui.is_mouse_dragging(0) or imgui.is_mouse_dragging(1)):
            turn = _RADIANS_AN_EM / widgets.em()
            self.heading += io.mouse_delta.x * turn
            self.pitch = min(max(self.pitch + io.mouse_delta.y * turn, -1.5), 1.5)
        if imgui.is_item_hovered() and io.mouse_wheel:
            zoom = min(max(self.zoom / 0.85 ** min(max(io.mouse_wheel, -20), 20), 0.5), 30)
            pointer = np.array([io.mouse_pos.x - centre.x, io.mouse_pos.y - centre.y]) / side
            self.pan, self.zoom = pointer + (self.pan - pointer) * zoom / self.zoom, zoom

    @property
    def turn(self) -> Points:
        """The camera's rotation, as a 3 by 3 matrix."""
        sine, cosine = math.sin(self.heading), math.cos(self.heading)
        dip, level = math.sin(self.pitch), math.cos(self.pitch)
        about_y = np.array([[cosine, 0, sine], [0, 1, 0], [-sine, 0, cosine]])
        return np.asarray(np.array([[1, 0, 0], [0, level, -dip], [0, dip, level]]) @ about_y)


@dataclass
class RigView:
    """A rig as one box shows it: its bones, its bone map, and the pose that it is in."""

    bones: Bones
    bone_map: Mapping[str, MappedBone]
    facing_degrees: float | None = None
    """The way that the character faces, or None for another rig, whose axes come from its bone map."""
    clip: str | None = None
    time: float = 0.0
    """The seconds since the clip's first key."""

    def on_screen(self, view: Viewpoint, low: ImVec2, size: ImVec2) -> ScreenSkeleton:
        """Returns the skeleton, posed and scaled to fill a box whose top left corner is `low`."""
        rig = self.bones.model.rig
        found = {slot: self.bones.find(each.bone) for slot, each in self.bone_map.items()}
        slots = {slot: bone for slot, bone in found.items() if bone is not None}
        rest = first = now = rig.sample().bones[:, :, 3].astype(float)
        if self.clip is not None:
            start = rig.clips[rig.clip_index(self.clip)].start
            first, now = (
                rig.sample(self.clip, start + t).bones[:, :, 3].astype(float) for t in (0, self.time)
            )
        if not len(rest):
            return ScreenSkeleton(self.bones, np.empty((0, 2)), {})
        if view.hand and (hand := self._hand(slots, view.hand)):
            axes = _hand_axes(now[hand])
            flat = now[hand] @ axes.T
            centre, extent = (flat.min(axis=0) + flat.max(axis=0)) / 2, np.ptp(flat, axis=0) * 1.15
            points, shown = np.full(now.shape, np.nan), [*hand, max(rig.skeleton.parents[hand[0]], 0)]
            points[shown] = now[shown] @ axes.T - centre
        else:
            framed = list(slots.values()) if len(slots) >= _ENOUGH_TO_FRAME else [*self.bones.joints] or [0]
            extent = np.ptp(rest[framed] @ self._axes(rest, slots, snap=True).T, axis=0) * (1, 1.12, 1)
            axes = self._axes(first, slots, snap=self.clip is None)
            points, start_points = now @ axes.T, first[framed] @ axes.T
            centre = (start_points.min(axis=0) + start_points.max(axis=0)) / 2
            centre[1] = start_points[:, 1].min() + extent[1] / 2 - 0.01 * extent[1]
            if self.clip is not None:  # it keeps up with a clip that travels
                centre[::2] = points[slots.get("hips", framed[0]), ::2]
            points = points - centre
        # With room for outstretched arms, so that a T-pose and an A-pose come out equally tall.
        width = max(math.hypot(extent[0], extent[2]), 0.95 * extent[1])
        scale = _FILLED * view.zoom / max(width / size.x, extent[1] / size.y, 1e-12)
        middle = np.array([low.x + size.x / 2, low.y + size.y / 2]) + view.pan * min(size.x, size.y)
        return ScreenSkeleton(
            self.bones, (points @ view.turn.T)[:, :2] * (scale, -scale) + middle, self.bone_map
        )

    def _hand(self, slots: Mapping[str, int], side: str) -> list[int]:
        """Returns the wrist and every joint under it, mapped or not."""
        if (wrist := slots.get(f"{side}.hand")) is None:
            return []
        hand, joints = [wrist], set(self.bones.joints)
        for bone, parent in enumerate(self.bones.model.rig.skeleton.parents):
            if parent in hand and bone in joints:
                hand.append(bone)
        fingers = [bone for slot, bone in slots.items() if slot.startswith(side) and is_finger(slot)]
        return hand + fingers if len(hand) > 1 else []

    def _axes(self, points: Points, slots: Mapping[str, int], *, snap: bool) -> Points:
        """Returns the body's left, up and forward as the rows of a matrix."""

        def way(*pairs: tuple[str, str]) -> Points:
            spans = [points[slots[to]] - points[slots[at]] for at, to in pairs if at in slots and to in slots]
            return np.asarray(np.sum(spans, axis=0)) if spans else np.zeros(3)

        facing = math.radians(self.facing_degrees or 0)
        up, left = np.array([0.0, 1, 0]), np.array([math.cos(facing), 0, -math.sin(facing)])
        if self.facing_degrees is None:
            tall = way(("left.ankle", "left.thigh"), ("right.ankle", "right.thigh"), ("hips", "head"))
            up = _nearest_axis(tall) if tall.any() else up
        if self.facing_degrees is None or not snap:
            across = way(("right.thigh", "left.thigh"), ("right.upper_arm", "left.upper_arm"))
            across -= up * (across @ up)
            if across.any():
                left = _nearest_axis(across) if snap else across / np.linalg.norm(across)
            elif abs(left @ up) > 0.5:
                left = np.roll(up, 1)
        return np.array([left, up, np.cross(left, up)])


def _nearest_axis(way: Points) -> Points:
    return np.asarray(np.eye(3)[np.abs(way).argmax()] * np.sign(way))


def _hand_axes(points: Points) -> Points:
    """Returns axes that lay a hand flat to the screen, fingers up. The first point is the wrist."""
    reach = points[1:] - points[0]
    up = reach.mean(axis=0) / max(float(np.linalg.norm(reach.mean(axis=0))), 1e-12)
    spread = reach - np.outer(reach @ up, up)
    across = np.linalg.svd(np.vstack([spread, np.zeros((2, 3))]))[2][0]
    # The thumb begins nearest to the wrist, and is put on the same side in both boxes.
    lengths, sideways = reach @ up, spread @ across
    across *= -1 if (lengths - lengths.mean()) @ sideways < 0 else 1
    return np.array([across, up, np.cross(across, up)])
