"""What is selected, the tool in hand, and the free camera. None of it is saved or reaches the simulation."""

from dataclasses import dataclass, field
from typing import Literal

import numpy as np
from msgspec.structs import replace
from numpy.typing import ArrayLike, NDArray

from cinder.sim import Camera

Tool = Literal["select", "move", "rotate", "scale"]

PLAYER = None
"""Stands in a selection for the player, which is no entity and has no ID."""

_FARTHEST = 1e5


@dataclass
class FreeCamera:
    """It has a place of its own, and turns as the follow camera does."""

    position: NDArray[np.floating]
    reach: float = 6.0
    """How far off what it looks at is, which sets how fast it moves."""
    follow_zoom: float = 1.0
    """To give back to the follow camera, whose zoom it borrows in order to hear the wheel and the pad."""

    def move(self, camera: Camera, right_up_back: ArrayLike) -> None:
        self.position = np.clip(
            self.position + camera.axes @ np.asarray(right_up_back), -_FARTHEST, _FARTHEST
        )

    def dolly(self, camera: Camera, factor: float) -> None:
        self.move(camera, (0, 0, self.reach * (factor - 1)))
        self.reach = min(max(self.reach * factor, 1.0), 200.0)

    def view(self, following: Camera) -> Camera:
        x, y, z = self.position.tolist()
        return replace(following, position=(x, y, z))


@dataclass
class Workbench:
    selection: tuple[str | None, ...] = ()
    """The last is the one that the inspector shows and the gizmo sits on."""
    tool: Tool = "select"
    local_axes: bool = False
    snapping: bool = False
    steps: dict[Tool, float] = field(default_factory=lambda: {"move": 0.25, "rotate": 15.0, "scale": 0.1})
    free_camera: FreeCamera | None = None
    renaming: str | None = None
    inspected_at: int = -2
    focused_at: int = -2
    """The last frames in which the inspector was seen, and in which a panel of the scene had the keys."""

    @property
    def entities(self) -> list[str]:
        return [id for id in self.selection if id is not PLAYER]

    def toggle(self, id: str | None) -> None:
        others = tuple(each for each in self.selection if each != id)
        self.selection = others if id in self.selection else (*others, id)
