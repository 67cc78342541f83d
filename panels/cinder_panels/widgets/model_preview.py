"""A model shown by itself: which clip it plays, its camera, and the scene to draw."""

import math
from functools import cached_property

import numpy as np
from imgui_bundle import imgui
from numpy.typing import NDArray

from cinder.anim import Clip, RigPose
from cinder.models import Model
from cinder.sim import Camera, Geometry, RenderScene, ShapeBatch, SkinnedModel
from cinder_panels import widgets

# Every model is scaled to this, which suits the sun's shadows and the camera's range.
_SHOWN_SIZE = 2.0
_FIELD_OF_VIEW = 36.0
_RADIANS_AN_EM = 0.14
_SLACK = 0.3  # how far the model may stray before the camera follows
FLOOR = ShapeBatch(
    Geometry(
        np.array([(-1, 0, -1), (-1, 0, 1), (1, 0, 1), (1, 0, -1)], np.float32),
        np.array([(0, 1, 0)] * 4, np.float32),
        np.array([(0, 1, 2), (0, 2, 3)], np.uint32),
        np.empty((0, 2, 3), np.float32),
    ),
    np.array([[(120, 0, 0, 0), (0, 1, 0, -0.004), (0, 0, 120, 0)]], np.float32),
    np.array([(0.16, 0.17, 0.19, 1)], np.float32),
)


class ModelPreview:
    """One model on a plain floor, playing one of its clips."""

    def __init__(self, model: Model, before: "ModelPreview | None" = None) -> None:
        """If `before` showed the same file with fewer clips, it starts on the first of the new ones."""
        self.model = model
        clips = model.rig.clips
        self.clip_index: int | None = None
        self.time = 0.0
        self.playing = True
        self.bone: int | None = None
        self.morphs: dict[int, float] = {}
        """Weights that are set by hand, over the clip's, by their place among a pose's."""
        self.heading, self.pitch, self.zoom = 0.5, 0.2, 1.0

        self._rest_points = model.rig.sample().bones[:, :, 3]
        self.low, self.high = model.sample().bounds()
        if not model.parts and len(self._rest_points):
            self.low, self.high = self._rest_points.min(axis=0), self._rest_points.max(axis=0)
        scale = _SHOWN_SIZE / max(float((self.high - self.low).max()), 1e-9)
        middle = (self.low + self.high) / 2
        self.transform = np.diag([scale, scale, scale, 1.0])
        self.transform[:3, 3] = -scale * np.array([middle[0], self.low[1], middle[2]])
        self._size = (self.high - self.low) * scale

        known = len(before.model.rig.clips) if before and before.model.path == model.path else 0
        idle = (index for index, clip in enumerate(clips) if "idle" in clip.name.casefold())
        first = min(idle, key=lambda index: len(clips[index].name), default=0 if clips else None)
        self.choose(known if 0 < known < len(clips) else first)

    @property
    def clip(self) -> Clip | None:
        """The clip that is playing, or None for the rest pose."""
        return None if self.clip_index is None else self.model.rig.clips[self.clip_index]

    @cached_property
    def spans(self) -> list[tuple[float, float]]:
        """The times of each clip's first and last keys."""
        return [(clip.start, clip.end) for clip in self.model.rig.clips]

    @property
    def span(self) -> tuple[float, float]:
        """The times in seconds of the playing clip's first and last keys."""
        return (0, 0) if self.clip_index is None else self.spans[self.clip_index]

    @cached_property
    def joints(self) -> frozenset[int]:
        """The bones that skins use."""
        return frozenset(bone for skin in self.model.skins for bone in skin.bones)

    @cached_property
    def depths(self) -> list[int]:
        """The number of ancestors of each bone."""
        depths: list[int] = []
        for parent in self.model.rig.skeleton.parents:
            depths.append(depths[parent] + 1 if parent >= 0 else 0)
        return depths

    def choose(self, clip: int | None) -> None:
        """Starts the clip with that index, or with None shows the rest pose."""
        self.clip_index = clip
        self.time = self.span[0]

    def advance(self, dt: float) -> None:
        """Plays on for `dt` seconds, in a loop."""
        start, end = self.span
        if self.playing and end > start:
            self.time = start + (self.time - start + dt) % (end - start)

    def orbit(self) -> None:
        """Turns and zooms the camera with the pointer. Call it just after the picture's button."""
        io = imgui.get_io()
        if imgui.is_item_active():
            turn = _RADIANS_AN_EM / widgets.em()
            self.heading -= io.mouse_delta.x * turn
            self.pitch = min(max(self.pitch + io.mouse_delta.y * turn, -1.4), 1.4)
        if imgui.is_item_hovered():
            self.zoom = min(max(self.zoom * 0.9**io.mouse_wheel, 0.1), 5)

    def pose(self) -> RigPose:
        """Returns the present pose, with the morph weights that were set by hand."""
        pose = self.model.rig.sample(self.clip_index, self.time)
        morphs = pose.morphs.copy()
        morphs[list(self.morphs)] = list(self.morphs.values())
        return RigPose(pose.bones, pose.palette, morphs)

    def scene(self, pose: RigPose) -> RenderScene:
        """Returns the model in a pose, and its floor, to be rendered."""
        return RenderScene((FLOOR,), (SkinnedModel(self.model, self.transform, pose.palette, pose.morphs),))

    def camera(self, pose: RigPose, aspect: float) -> Camera:
        """Returns a camera that frames the model in a picture of that aspect ratio."""
        target = np.array([0, self._size[1] / 2, 0]) + self._travel(pose)
        reach = max(self._size[1], math.hypot(self._size[0], self._size[2]) / aspect, _SHOWN_SIZE / 2)
        distance = (0.57 * reach / math.tan(math.radians(_FIELD_OF_VIEW / 2)) + self._size[2] / 3) * self.zoom
        backward = Camera(position=(0, 0, 0), heading=self.heading, pitch=self.pitch).axes[:, 2]
        x, y, z = (target + backward * distance).tolist()
        return Camera(
            position=(x, y, z), heading=self.heading, pitch=self.pitch, field_of_view_degrees=_FIELD_OF_VIEW
        )

    def _travel(self, pose: RigPose) -> NDArray[np.float64]:
        """Returns how far the camera must move along the ground to keep up with a clip's root motion."""
        if not len(self._rest_points):
            return np.zeros(3)
        moved = np.median(pose.bones[:, :, 3] - self._rest_points, axis=0) * self.transform[0, 0] * (1, 0, 1)
        distance = float(np.linalg.norm(moved))
        return np.asarray(moved * (1 - _SLACK / distance)) if _SLACK < distance < 1e4 else np.zeros(3)
