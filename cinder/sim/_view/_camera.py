"""Cameras. They belong to the view: only their heading reaches the simulation, with the actions."""

import math

import numpy as np
from msgspec import Struct

from cinder._maths import Floats, Vec3, scalar, vec3
from cinder.input import InputState
from cinder.physics import CharacterController, Sphere
from cinder.sim._simulation import Simulation, open_world

_NEAR, _FAR = 0.08, 600.0
_STEEPEST = math.radians(80)
# Holds the whole near plane at the widest field of view that is in common use.
_PROBE = Sphere(0.2)
_RETURN_TIME = 0.25
_DUCK_TIME, _DUCK_FORESIGHT = 0.08, 0.4
_DUCK_ROOM = 0.35
"""The share of its distance that the camera must have down low, for ducking to be worth it."""
_LEAST_ROOM = 0.9
"""In the character's heights. Against a wall any nearer than this, the camera rises to look down on it."""
_OVERHEAD = math.radians(89)
_LOOK_RADIANS_A_SECOND, _ZOOM_NOTCHES_A_SECOND = 2.4, 10
_NOTCH, _NEAREST_ZOOM, _FARTHEST_ZOOM = 0.9, 0.35, 6
_MOST_ZOOM = 1000
_LARGEST = 1e100  # whose square is still finite


class Camera(Struct, frozen=True, kw_only=True):
    """A point of view: where it is, which way it looks, and how wide it sees."""

    position: Vec3
    heading: float = 0
    """Radians about +Y. At zero it looks along -Z."""
    pitch: float = 0
    """Radians downward."""
    field_of_view_degrees: float = 52

    @property
    def axes(self) -> Floats:
        """The camera's right, up and backward directions, as the columns of a 3x3 matrix."""
        sine, cosine = math.sin(self.heading), math.cos(self.heading)
        dip, level = math.sin(self.pitch), math.cos(self.pitch)
        return np.array(
            [[cosine, -sine * dip, sine * level], [0, level, dip], [-sine, -cosine * dip, cosine * level]]
        )

    def view_projection(self, aspect: float) -> Floats:
        """Returns the 4x4 matrix from the world to clip space. `aspect` is the width over the height."""
        focal = 1 / math.tan(math.radians(self.field_of_view_degrees) / 2)
        x, y, z = self.position
        right, up, back = ((a, b, c, -a * x - b * y - c * z) for a, b, c in self.axes.T.tolist())
        scales = (focal / aspect,), (focal,), ((_FAR + _NEAR) / (_NEAR - _FAR),), (-1,)
        matrix: Floats = np.array((right, up, back, back)) * scales
        matrix[2, 3] += 2 * _FAR * _NEAR / (_NEAR - _FAR)
        return matrix

    def ray(self, x: float, y: float, aspect: float) -> Floats:
        """Returns the direction through a point of the picture, from (-1, -1) at bottom left to (1, 1)."""
        reach = math.tan(math.radians(self.field_of_view_degrees) / 2)
        way = x * reach * aspect, y * reach, -1
        return self.axes @ [part / math.hypot(*way) for part in way]


class FollowCamera:
    """A third-person camera. It trails the player as the document says, and stays on its side of walls.

    Given NaN, or another number that it cannot use, it raises `BadValueError` and stays as it was.
    """

    def __init__(self, sim: Simulation) -> None:
        self._sim = sim
        self.target: str | None = None
        """The ID of the placed character to trail.

        With None, or once that one is gone, it trails the player.
        """
        self.face_start()
        self._zoom = 1.0
        self._focus: Floats | None = None
        self._distance = math.inf
        self._duck = 0.0
        """How far it has come down to follow a crouch under something low, from 0 to 1."""
        self._rise = 0.0
        """The radians that a wall just behind it has added to its pitch."""

    @property
    def heading(self) -> float:
        """The camera's turn about +Y, in radians. At zero it looks along -Z."""
        return self._heading

    @heading.setter
    def heading(self, radians: float) -> None:
        self._heading = _finite(radians, "heading")

    @property
    def pitch(self) -> float:
        """How far the camera looks down, in radians."""
        return self._pitch

    @pitch.setter
    def pitch(self, radians: float) -> None:
        self._pitch = _finite(radians, "pitch")

    @property
    def zoom(self) -> float:
        """Multiplies the settings' distance."""
        return self._zoom

    @zoom.setter
    def zoom(self, factor: float) -> None:
        self._zoom = scalar(factor, "zoom", 0, _MOST_ZOOM)

    def face_start(self) -> None:
        """Turns the camera to look the way that the player faces at its start."""
        document = self._sim.project.document
        self.heading = math.radians(document.player.heading_degrees)
        self.pitch = math.radians(document.camera.pitch_degrees)

    def turn(self, right: float, down: float) -> None:
        """Orbits the camera about the player, by so many radians."""
        right, down = _finite(right, "right"), _finite(down, "down")
        self.heading = math.remainder(self.heading - right, math.tau)
        self.pitch = min(max(self.pitch + down, -_STEEPEST), _STEEPEST)

    def zoom_in(self, notches: float) -> None:
        """Moves the camera a tenth closer for each notch of a mouse wheel, or away for negative ones."""
        notches = scalar(notches, "notches", -math.inf, math.inf)
        factor = _NOTCH ** min(max(notches, -50), 50)  # any further is past the limits, and could overflow
        self.zoom = min(max(self.zoom * factor, _NEAREST_ZOOM), _FARTHEST_ZOOM)

    def look(self, controls: InputState, dt: float) -> None:
        """Turns and zooms by whichever of `look_x`, `look_y` and `zoom` are bound. Call it once a frame."""
        dt = scalar(dt, "dt", 0)

        def moved(name: str) -> float:
            return controls.motion(name) if name in controls.map else 0

        def pushed(name: str) -> float:
            return controls.axis(name) if name in controls.map else 0

        if "look_x" in controls.map and "look_y" in controls.map:
            right, down = controls.vector("look_x", "look_y")
        else:
            right, down = pushed("look_x"), pushed("look_y")
        turn = _LOOK_RADIANS_A_SECOND * dt
        self.turn(moved("look_x") + right * turn, moved("look_y") + down * turn)
        self.zoom_in(moved("zoom") + pushed("zoom") * _ZOOM_NOTCHES_A_SECOND * dt)

    def follow(self, feet: Vec3, dt: float) -> Camera:
        """Returns this frame's camera.

        Call it once a frame, with the render scene's `position_of(target)`.
        """
        feet, dt = vec3(feet, "feet", _LARGEST), scalar(dt, "dt", 0, math.inf)
        document = self._sim.project.document
        settings, (controller, character) = (
            document.camera,
            open_world(self._sim).characters.followed(self.target),
        )
        # The settings suit the player, so they are scaled for a character of another height.
        size = character.height / document.player.character.height
        reach = settings.distance * max(size, math.sqrt(size))
        wanted = np.add(feet, (0, settings.height * size, 0))
        if self._focus is None or math.dist(wanted, self._focus) > 20:
            self._focus = wanted
        self._focus = self._focus + (wanted - self._focus) * _approach(dt, settings.lag)

        # The trailing point can itself be inside a wall or a low roof. The middle of the capsule cannot.
        middle = np.add(controller.position, (0, min(character.crouch_height, character.height) / 2, 0))
        inside, to_focus = middle.copy(), self._focus - middle
        if (length := math.hypot(*to_focus)) > 1e-6:
            inside += to_focus * (self._clear(controller, inside, to_focus, length) / length)

        pitch = self.pitch
        if controller.state.crouched or self._duck:
            self._update_duck(controller, character.height, middle, inside, reach * self.zoom, dt)
            inside, pitch = self._ducked(middle, inside, self._duck)
        least = min(_LEAST_ROOM * character.height, reach * self.zoom)
        rise = 0 if self._duck else self._rise_for_room(controller, inside, pitch, least)
        # Up at once and down gently, for the same reasons as in and out.
        self._rise = max(rise, self._rise * (1 - _approach(dt, _RETURN_TIME)))
        if self._rise > 1e-4:
            pitch = min(pitch + self._rise, max(pitch, _OVERHEAD))
        backward = self._backward(pitch)
        clear = self._clear(controller, inside, backward, reach * self.zoom)
        # In at once, or the wall would show its inside; out gently, or each pillar would jolt the view.
        self._distance = min(self._distance, clear)
        self._distance += (clear - self._distance) * _approach(dt, _RETURN_TIME)
        return Camera(
            position=vec3(inside + backward * self._distance, "the camera's position", math.inf),
            heading=self.heading,
            pitch=pitch,
            field_of_view_degrees=settings.field_of_view_degrees,
        )

    def _backward(self, pitch: float) -> Floats:
        level = math.cos(pitch)
        return np.array((math.sin(self.heading) * level, math.sin(pitch), math.cos(self.heading) * level))

    def _rise_for_room(
        self, controller: CharacterController, focus: Floats, pitch: float, room: float
    ) -> float:
        """Returns the least pitch to add for the camera to have that much room, or zero if none gives it."""

        def has_room(at: float) -> bool:
            return self._clear(controller, focus, self._backward(at), room) >= room

        # Looking up from the floor is the user's choice, so only what blocks a level view counts.
        low, high = max(pitch, 0), _OVERHEAD
        if low >= high or has_room(low) or not has_room(high):
            return 0
        for _ in range(10):
            middle = (low + high) / 2
            low, high = (low, middle) if has_room(middle) else (middle, high)
        return high - pitch

    def _ducked(self, middle: Floats, focus: Floats, share: float) -> tuple[Floats, float]:
        """Returns the point to look at and the pitch, that far on the way to looking level at `middle`."""
        return focus + (middle - focus) * share, self.pitch - max(self.pitch, 0) * share

    def _update_duck(
        self,
        controller: CharacterController,
        height: float,
        middle: Floats,
        focus: Floats,
        reach: float,
        dt: float,
    ) -> None:
        """Comes down for a gap that the character must crouch through, and stays down until it is past."""

        def room(share: float) -> float:
            origin, pitch = self._ducked(middle, focus, share)
            return self._clear(controller, origin, self._backward(pitch), reach)

        low = room(1)
        is_behind = self._duck > 0 and room(0) < 0.85 * low
        is_wanted = low > _DUCK_ROOM * reach and (is_behind or self._meets_a_gap(controller, height, middle))
        self._duck += (is_wanted - self._duck) * _approach(dt, _DUCK_TIME if is_wanted else _RETURN_TIME)
        if is_wanted and room(self._duck) < low / 2:
            self._duck = 1.0
        elif not is_wanted and self._duck < 0.01:
            self._duck = 0.0

    def _meets_a_gap(self, controller: CharacterController, height: float, middle: Floats) -> bool:
        """Returns whether a crouching character is, or will soon be, where it has no room to stand."""
        up = np.array([0, controller.position[1] + height - _PROBE.radius - middle[1], 0])
        if not controller.state.crouched or up[1] <= 0:
            return False
        if self._clear(controller, middle, up, up[1]) < up[1]:
            return True
        way = np.multiply(controller.velocity, (_DUCK_FORESIGHT, 0, _DUCK_FORESIGHT))
        if (length := float(np.linalg.norm(way))) < 0.01:
            return False
        high, low = (self._clear(controller, start, way, length + 1) for start in (middle + up, middle))
        return high < length and low > high + 0.9

    def _clear(
        self, ignored: CharacterController, origin: Floats, direction: Floats, distance: float
    ) -> float:
        # Props are passed over: a camera that dodged every crate would never be still.
        hit = self._sim.physics.cast_shape(_PROBE, origin, direction, distance, ignore=ignored, dynamic=False)
        return distance if hit is None else max(hit.distance - 0.01, 0)


def _finite(value: float, name: str) -> float:
    return scalar(value, name, -_LARGEST, _LARGEST)


def _approach(dt: float, time_constant: float) -> float:
    return 1 - math.exp(-dt / time_constant) if time_constant > 0 else 1
