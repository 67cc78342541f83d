"""Where the previewed model stands, and the camera that goes round it."""

import math

import numpy as np
from imgui_bundle import imgui
from numpy.typing import NDArray

from cinder.anim import RigPose
from cinder.models import Pose
from cinder.project import Entity, Player
from cinder.sim import Camera, SkinnedModel
from cinder_panels import widgets

_SHOWN_SIZE = 2.0  # every model is scaled to this, which suits the sun's shadows and the camera's range
_FIELD_OF_VIEW = 30.0
_MARGIN = 1.3  # room for a raised arm or a jump
_RADIANS_AN_EM = 0.14
_SLACK = 0.3  # how far a clip may carry the model before the camera follows
_CORNERS = np.indices((2, 2, 2)).reshape(3, -1).T


class Framing:
    """A model's place on the floor, facing +Z, and the size of the box that it fills in a pose."""

    def __init__(self, drawn: SkinnedModel, player: Player, pose: RigPose) -> None:
        placed = Entity(id="model", position=player.offset, angles=(0, -player.facing_degrees, 0))
        standing = np.asarray(placed.transform * (*[player.scale] * 3, 1))
        boxes = [Pose(each, pose).bounds() for each in drawn.outfit or (drawn.model,) if each.parts]
        self._bones = pose.bones[:, :, 3].copy()
        points = np.concatenate([np.where(_CORNERS, high, low) for low, high in boxes] or [self._bones])
        points = np.nan_to_num(points @ standing[:3, :3].T + standing[:3, 3], posinf=0, neginf=0)
        low, high = (points.min(axis=0), points.max(axis=0)) if len(points) else (np.zeros(3), np.ones(3))
        scale = _SHOWN_SIZE / max(float((high - low).max()), 1e-9)
        self.transform: NDArray[np.floating] = np.diag([scale, scale, scale, 1.0]) @ standing
        self.middle, self.size = (low + high) / 2 * scale, (high - low) * scale

    def travel(self, pose: RigPose) -> NDArray[np.floating]:
        """Returns how far the camera must move along the ground to keep up with a clip that travels."""
        if not len(self._bones):
            return np.zeros(3)
        moved = self.transform[:3, :3] @ np.median(pose.bones[:, :, 3] - self._bones, axis=0) * (1, 0, 1)
        distance = float(np.linalg.norm(moved))
        return np.asarray(moved * (1 - _SLACK / distance)) if _SLACK < distance < 1e4 else np.zeros(3)


class OrbitCamera:
    """A camera that keeps a model in view, and that the pointer turns, pans and zooms."""

    def __init__(self) -> None:
        self.heading, self.pitch = 0.6, 0.18
        self.frame()

    def frame(self) -> None:
        """Undoes any panning and zooming, so that the whole model shows."""
        self.zoom, self._pan = 1.0, np.zeros(3)

    def use_pointer(self, height: float) -> None:
        """Follows the pointer over a picture `height` pixels high. Call it after the picture's button."""
        io = imgui.get_io()
        if imgui.is_item_active() and (io.key_shift or imgui.is_mouse_down(imgui.MouseButton_.middle)):
            metres = _SHOWN_SIZE * _MARGIN * self.zoom / height
            self._pan = (self._pan + self._axes @ (-io.mouse_delta.x, io.mouse_delta.y, 0) * metres).clip(
                -9, 9
            )
        elif imgui.is_item_active():
            turn = _RADIANS_AN_EM / widgets.em()
            self.heading -= io.mouse_delta.x * turn
            self.pitch = min(max(self.pitch + io.mouse_delta.y * turn, -0.12), 1.5)
        if imgui.is_item_hovered():
            self.zoom = min(max(self.zoom * 0.9**io.mouse_wheel, 0.15), 4)

    def camera(self, framing: Framing, pose: RigPose, aspect: float) -> Camera:
        """Returns the camera for a picture of that aspect ratio."""
        across = math.hypot(framing.size[0], framing.size[2])
        tall = framing.size[1] * math.cos(self.pitch) + across * abs(math.sin(self.pitch))
        reach = _MARGIN * max(tall, across / aspect) / 2
        distance = reach / math.tan(math.radians(_FIELD_OF_VIEW / 2)) * self.zoom
        x, y, z = (framing.middle + framing.travel(pose) + self._pan + self._axes[:, 2] * distance).tolist()
        return Camera(
            position=(x, y, z), heading=self.heading, pitch=self.pitch, field_of_view_degrees=_FIELD_OF_VIEW
        )

    @property
    def _axes(self) -> NDArray[np.floating]:
        return Camera(position=(0, 0, 0), heading=self.heading, pitch=self.pitch).axes
