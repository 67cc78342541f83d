"""Picking props up: with the pointer, or with the grab action, which needs none."""

from dataclasses import dataclass

import numpy as np
from imgui_bundle import imgui
from numpy.typing import NDArray

from cinder.physics import Body, Motion, Sphere
from cinder.sim import Grab, Release
from cinder_panels.state.notices import Notices
from cinder_panels.state.transport import Transport
from cinder_panels.state.viewport import ViewportState

_POINTER_REACH = 60.0
_ARMS_REACH = Sphere(1.6)
_CARRIED_AHEAD, _CARRIED_HEIGHT = 1.4, 1.2


@dataclass
class _Held:
    entity: str
    part: int
    point: tuple[float, float, float]
    distance: float | None
    """Metres along the pointer's ray, or None if the prop is carried in front of the player."""
    is_lifted: bool = False
    """Whether it has been moved. A mere click selects, and must not end a loop or cut off the future."""


class Grabber:
    """Holds one prop at a time, by sending the simulation a `Grab` command in each frame."""

    def __init__(self, transport: Transport, view: ViewportState, notices: Notices) -> None:
        self._transport = transport
        self._view = view
        self._notices = notices
        self._held: _Held | None = None

    @property
    def dragging(self) -> bool:
        """Whether a prop is held with the pointer."""
        return self._held is not None and self._held.distance is not None

    def pick(self, ray: NDArray[np.floating]) -> None:
        """Takes hold of the dynamic body that the pointer's ray hits, if any."""
        sim = self._transport.sim
        hit = sim.physics.cast_ray(self._view.camera.position, ray, _POINTER_REACH, ignore=sim.player)
        if hit and (body := _movable(hit.body)) and (found := sim.entity_of(body)):
            self._held = _Held(*found, body.to_local(hit.point), hit.distance)

    def pick_nearest(self) -> None:
        """Takes hold of the nearest dynamic body in front of the player."""
        sim, place = self._transport.sim, _carrying_place(self._transport, self._view)
        bodies = filter(None, map(_movable, sim.physics.overlap_shape(_ARMS_REACH, place, ignore=sim.player)))
        body = min(bodies, key=lambda each: float(np.linalg.norm(each.position - place)), default=None)
        if body and (found := sim.entity_of(body)):
            self._held = _Held(*found, (0, 0, 0), None)
        else:
            self._notices.tell("There is no prop within reach to grab.")

    def pull(self, ray: NDArray[np.floating], notches: float, *, holding: bool) -> None:
        """Moves the held prop, nearer or farther by the wheel's `notches`, or lets go if not `holding`."""
        held = self._held
        if held is None:
            return
        if not holding or held.entity not in self._transport.sim.entities():
            if held.is_lifted:
                self._transport.sim.submit(Release())
            self._held = None
            return
        if held.distance is None:
            x, y, z = _carrying_place(self._transport, self._view).tolist()
        else:
            held.distance = min(max(held.distance / 0.9**notches, 1), _POINTER_REACH)
            x, y, z = (self._view.camera.position + ray * held.distance).tolist()
        has_moved = held.is_lifted or held.distance is None or notches or imgui.is_mouse_dragging(0)
        if has_moved and not self._transport.paused:
            held.is_lifted = True
            self._transport.sim.submit(Grab(held.entity, held.point, (x, y, z), held.part))


def _movable(solid: object) -> Body | None:
    return solid if isinstance(solid, Body) and solid.motion is Motion.DYNAMIC else None


def _carrying_place(transport: Transport, view: ViewportState) -> NDArray[np.floating]:
    offset = view.ahead * _CARRIED_AHEAD + (0, _CARRIED_HEIGHT, 0)
    return np.asarray(np.add(transport.sim.player.position, offset))
