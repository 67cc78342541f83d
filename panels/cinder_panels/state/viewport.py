"""What the viewport shows, and the camera that it is seen from. None of it is saved."""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from msgspec.structs import replace
from numpy.typing import ArrayLike, NDArray

from cinder import Simulation
from cinder.input import InputState
from cinder.sim import (
    Camera,
    FollowCamera,
    Overlays,
    RenderScene,
    ShapeBatch,
    SkinnedModel,
    build_render_scene,
)
from cinder.takes import Timeline
from cinder_panels.state.transport import Transport

_FARTHEST = 1e5
_SECONDS_TO_SETTLE = 60.0  # long enough for the follow camera's smoothing to finish in one frame


@dataclass
class FreeCamera:
    """A camera with a position of its own, which turns as the follow camera does."""

    position: NDArray[np.floating]
    reach: float = 6.0
    """The distance in metres to what it looks at, which sets how fast it moves."""
    follow_zoom: float = 1.0
    """The follow camera's zoom, to be put back: meanwhile that zoom collects the wheel's movement."""

    def move(self, camera: Camera, right_up_back: ArrayLike) -> None:
        """Moves by that many metres along the camera's own axes."""
        self.position = np.clip(
            self.position + camera.axes @ np.asarray(right_up_back), -_FARTHEST, _FARTHEST
        )

    def dolly(self, camera: Camera, factor: float) -> None:
        """Multiplies the distance to what it looks at by `factor`."""
        self.move(camera, (0, 0, self.reach * (factor - 1)))
        self.reach = min(max(self.reach * factor, 1.0), 200.0)


class ViewportState:
    """The scene and the camera of this frame, and what the pointer is doing over their picture."""

    scene: RenderScene
    camera: Camera

    def __init__(self, transport: Transport, look_input: InputState) -> None:
        self.follow = FollowCamera(transport.sim)
        self.free_camera: FreeCamera | None = None
        self.overlays = Overlays()
        self.decorators: list[Callable[[RenderScene], RenderScene]] = []
        """Functions by which panels add shapes of their own to each frame's scene."""
        self.show_controls = True
        """Whether the hint of the controls is drawn."""
        self.aspect = 16 / 9
        """The picture's width over its height, when it was last drawn."""
        self.hovered = False
        self.orbiting = False
        """Whether the right button is held on the picture, so that the mouse turns the camera."""
        self._transport, self._look_input = transport, look_input
        self._has_jumped = False
        self.update(0)

    @property
    def player(self) -> SkinnedModel:
        """The player's model, as it is drawn in this frame."""
        return self.scene.models[0]

    @property
    def ahead(self) -> NDArray[np.floating]:
        """The unit vector along the ground in which the follow camera looks."""
        return np.array([-np.sin(self.follow.heading), 0, -np.cos(self.follow.heading)])

    def update(self, dt: float) -> None:
        """Builds this frame's scene from the simulation, and moves the camera."""
        self.follow.look(self._look_input, dt)
        self.scene = self._build_scene()
        for decorate in self.decorators:
            self.scene = decorate(self.scene)
        seconds, self._has_jumped = _SECONDS_TO_SETTLE if self._has_jumped else dt, False
        self.camera = self.follow.follow(self.scene.position_of(self.follow.target), seconds)
        if self.free_camera:
            x, y, z = self.free_camera.position.tolist()
            self.camera = replace(self.camera, position=(x, y, z))

    def after_tick(self, sim: Simulation) -> None:
        """Does nothing: the camera moves once a frame, in `update`."""

    def after_jump(self, timeline: Timeline) -> None:
        """Makes the camera cut to the player's new place instead of flying there."""
        self._has_jumped = True

    def show_paths(self, paths: tuple[ShapeBatch, ...]) -> None:
        """Replaces the loop's paths, in this frame's scene too, so that they are not drawn a frame late."""
        if (loop := self._transport.loop) and paths != loop.paths:
            others = (each for each in self.scene.batches if each not in loop.paths)
            self.scene, loop.paths = replace(self.scene, batches=(*others, *paths)), paths

    def use_free_camera(self) -> FreeCamera:
        """Switches to the free camera, starting from the present view, and returns it."""
        if self.free_camera is None:
            self.free_camera = FreeCamera(np.array(self.camera.position), follow_zoom=self.follow.zoom)
            self.follow.zoom = 1
        return self.free_camera

    def use_follow_camera(self) -> None:
        """Switches back to the camera that follows the player."""
        if self.free_camera:
            self.follow.zoom, self.free_camera = self.free_camera.follow_zoom, None

    def frame(self, low: NDArray[np.floating], high: NDArray[np.floating]) -> None:
        """Moves the free camera to show the box between two corners, from the present direction."""
        radius = max(float(np.linalg.norm(high - low)) / 2, 0.5)
        reach = min(1.15 * radius / math.sin(math.radians(self.camera.field_of_view_degrees) / 2), 300.0)
        free = self.use_free_camera()
        free.position, free.reach = (low + high) / 2 + self.camera.axes[:, 2] * reach, reach

    def _build_scene(self) -> RenderScene:
        sim, alpha, loop = self._transport.sim, self._transport.alpha, self._transport.loop
        scene = build_render_scene(sim, alpha, self.overlays)
        if loop is None:
            return scene
        scene = loop.ghost.added_to(scene, alpha)
        return replace(scene, batches=(*scene.batches, *loop.paths))
