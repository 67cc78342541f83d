"""Rigid bodies, one at a time and in bulk."""

import enum
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, Annotated, Any

import numpy as np
from msgspec import Meta
from numpy.typing import ArrayLike, NDArray

from cinder._maths import (
    Float32s,
    Quat,
    Vec3,
    VectorLike,
    quat,
    quat_matrix,
    rows,
    shortest_float,
    unit_rows,
    vec3,
)
from cinder._native import physics as native
from cinder._schema import Name, Settings, about, from_plain, number, to_plain
from cinder.physics._handle import PhysicsHandle, as_vec3
from cinder.physics._layers import LayerConfig, layer_index
from cinder.physics._shapes import Shape, compile_shape

if TYPE_CHECKING:
    from cinder.physics._world import PhysicsWorld

_STRONGEST = 1e12


class Motion(enum.Enum):
    """What moves a body: nothing (static), your own calls (kinematic), or forces and collisions (dynamic)."""

    STATIC = "static"
    KINEMATIC = "kinematic"
    DYNAMIC = "dynamic"


class BodySettings(Settings, frozen=True, kw_only=True, omit_defaults=True):
    """Everything about a body but its shape and where it is. `add_body` takes these as keywords."""

    motion: Annotated[
        Motion, about("Static never moves, kinematic follows a path or code, and dynamic obeys forces")
    ] = Motion.DYNAMIC
    layer: (
        Annotated[Name, about("Its collision layer; by default static, or moving if it can move")] | None
    ) = None
    mass: (
        Annotated[float, number(0.001, 1e7, "The body's mass; by default 200 kg for each cubic metre", "kg")]
        | None
    ) = None
    friction: Annotated[
        float,
        number(0, 10, "The surface's grip: 0 is ice. Two surfaces use their geometric mean", slider=(0, 1.5)),
    ] = 0.5
    restitution: Annotated[
        float, number(0, 1, "Restitution: 0 never bounces, and 1 loses nothing. Two surfaces use the greater")
    ] = 0.0
    linear_damping: Annotated[float, number(0, 50, "The drag on the body's motion", "1/s", slider=(0, 5))] = (
        0.05
    )
    angular_damping: Annotated[float, number(0, 50, "The drag on the body's spin", "1/s", slider=(0, 5))] = (
        0.05
    )
    gravity_scale: Annotated[
        float, number(-100, 100, "Multiplies the world's gravity for this body", slider=(-1, 3))
    ] = 1.0
    ccd: Annotated[bool, about("Keep a fast body from passing through thin walls, at some cost")] = False
    sensor: Annotated[
        bool, about("Make it a sensor, which reports what enters and leaves, and blocks nothing")
    ] = False
    can_sleep: Annotated[bool, about("Stop simulating the body while it rests")] = True
    user_data: Annotated[
        int, Meta(ge=0, le=2**63 - 1, description="A number that Cinder ignores, for your own code")
    ] = 0


_FLOATS = ("friction", "restitution", "linear_damping", "angular_damping", "gravity_scale")
_OTHERS = ("ccd", "sensor", "can_sleep", "user_data")


def describe_body(shape: native.Shape, keywords: dict[str, Any], layers: LayerConfig) -> native.BodyDesc:
    settings = from_plain(to_plain(keywords), BodySettings)
    desc = native.BodyDesc()
    desc.shape = shape
    desc.motion = native.Motion[settings.motion.name]
    desc.layer = layer_index(
        layers, settings.layer, "static" if settings.motion is Motion.STATIC else "moving"
    )
    desc.mass = settings.mass or 0
    for name in (*_FLOATS, *_OTHERS):
        setattr(desc, name, getattr(settings, name))
    return desc


class Body(PhysicsHandle):
    """A rigid body in a `PhysicsWorld`."""

    __slots__ = ()

    @property
    def position(self) -> Vec3:
        """The position of the body's origin in the world, in metres."""
        return as_vec3(self._state().position)

    @property
    def rotation(self) -> Quat:
        """The body's rotation in the world, as a quaternion (x, y, z, w)."""
        x, y, z, w = self._state().rotation
        return (x, y, z, w)

    @property
    def velocity(self) -> Vec3:
        """The body's linear velocity in the world, in m/s."""
        return as_vec3(self._state().velocity)

    @velocity.setter
    def velocity(self, velocity: VectorLike) -> None:
        self._push(native.Push.VELOCITY, vec3(velocity, "velocity"))

    @property
    def angular_velocity(self) -> Vec3:
        """The body's angular velocity about the world's axes, in radians a second."""
        return as_vec3(self._state().angular_velocity)

    @angular_velocity.setter
    def angular_velocity(self, velocity: VectorLike) -> None:
        self._push(native.Push.ANGULAR_VELOCITY, vec3(velocity, "angular velocity"))

    @property
    def mass(self) -> float:
        """The body's mass in kilograms, which is infinite unless the body is dynamic."""
        return self._state().mass

    @property
    def awake(self) -> bool:
        """Whether the body is being simulated, rather than asleep or static."""
        return self._state().awake

    @property
    def motion(self) -> Motion:
        """Whether the body is static, kinematic or dynamic."""
        return Motion[self._desc().motion.name]

    @property
    def user_data(self) -> int:
        """The number of your own that the body's settings hold."""
        return self._desc().user_data

    @property
    def settings(self) -> BodySettings:
        """The body's present settings. Change them with `configure`."""
        desc = self._desc()
        values: dict[str, Any] = {name: shortest_float(getattr(desc, name)) for name in _FLOATS}
        values |= {name: getattr(desc, name) for name in _OTHERS}
        layer = self._owner.layers.layers[desc.layer]
        return BodySettings(motion=self.motion, layer=layer, mass=shortest_float(desc.mass) or None, **values)

    def to_local(self, point: VectorLike) -> Vec3:
        """Converts a point from world space to the body's own space."""
        offset = np.subtract(vec3(point, "point"), self.position)
        return as_vec3((offset @ quat_matrix(self.rotation)).tolist())

    def configure(self, *, shape: Shape | None = None, **changes: Any) -> None:
        """Changes the body's shape or any of its `BodySettings`. It keeps its place, velocity and joints."""
        current = self.settings
        keywords = to_plain(current)
        usual = "static" if current.motion is Motion.STATIC else "moving"
        if current.layer == usual:
            del keywords["layer"]  # so that it follows a change of motion
        compiled = self._desc().shape if shape is None else compile_shape(shape)
        desc = describe_body(compiled, keywords | changes, self._owner.layers)
        desc.inertia_scale = self._desc().inertia_scale
        self._owner._native.configure_body(self._id, desc)

    def teleport(self, position: VectorLike, rotation: VectorLike | None = None) -> None:
        """Moves the body at once, pushing nothing on the way. It keeps its velocity."""
        turned = self.rotation if rotation is None else quat(rotation)
        self._owner._native.teleport_body(self._id, vec3(position, "position"), turned)

    def move_to(self, position: VectorLike, rotation: VectorLike | None = None) -> None:
        """Moves a kinematic body to a pose during the next step, carrying what stands on it.

        It then stops.
        """
        turned = self.rotation if rotation is None else quat(rotation)
        self._owner._native.move_bodies(
            np.array([self._id], np.uint64),
            np.array(vec3(position, "position"), np.float32),
            np.array(turned, np.float32),
        )

    def apply_force(self, force: VectorLike, point: VectorLike | None = None) -> None:
        """Applies a force in newtons for the next step, at a world point or else the centre of mass."""
        self._push(native.Push.FORCE, vec3(force, "force", _STRONGEST), point)

    def apply_impulse(self, impulse: VectorLike, point: VectorLike | None = None) -> None:
        """Applies an impulse in kg m/s, at a point in the world or else at the centre of mass."""
        self._push(native.Push.IMPULSE, vec3(impulse, "impulse", _STRONGEST), point)

    def apply_torque(self, torque: VectorLike) -> None:
        """Applies a torque in newton metres, about the world's axes, for the next step."""
        self._push(native.Push.TORQUE, vec3(torque, "torque", _STRONGEST))

    def apply_angular_impulse(self, impulse: VectorLike) -> None:
        """Applies an angular impulse in kg m²/s, about the world's axes."""
        self._push(native.Push.ANGULAR_IMPULSE, vec3(impulse, "angular impulse", _STRONGEST))

    def _push(self, kind: native.Push, amount: Vec3, point: VectorLike | None = None) -> None:
        self._owner._native.push_body(self._id, kind, amount, None if point is None else vec3(point, "point"))

    def _state(self) -> native.BodyState:
        return self._owner._native.body_state(self._id)

    def _desc(self) -> native.BodyDesc:
        return self._owner._native.body_desc(self._id)


class BodyGroup:
    """Bodies in a fixed order, read and moved in one native call. See `add_bodies` and `group`."""

    def __init__(self, world: "PhysicsWorld", ids: Iterable[int]) -> None:
        self._world = world
        self._ids: NDArray[np.uint64] = np.array(ids if isinstance(ids, np.ndarray) else list(ids), np.uint64)

    def __len__(self) -> int:
        return len(self._ids)

    def __getitem__(self, index: int) -> Body:
        return Body(self._world, int(self._ids[index]))

    def __iter__(self) -> Iterator[Body]:
        return (Body(self._world, id) for id in self._ids.tolist())

    def poses(self) -> tuple[Float32s, Float32s]:
        """The bodies' positions (n, 3) in metres and their rotations (n, 4), as new arrays."""
        return self._world._native.read_poses(self._ids)

    def velocities(self) -> tuple[Float32s, Float32s]:
        """The bodies' linear velocities in m/s and angular velocities in radians a second, each (n, 3)."""
        return self._world._native.read_velocities(self._ids)

    def move_to(self, positions: ArrayLike, rotations: ArrayLike | None = None) -> None:
        """Moves kinematic bodies to these poses, a row each, during the next step. See `Body.move_to`."""
        turned = self.poses()[1] if rotations is None else unit_rows(rotations, 4, "rotations", len(self))
        self._world._native.move_bodies(self._ids, rows(positions, 3, "positions", len(self)), turned)
