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
    STATIC = "static"
    KINEMATIC = "kinematic"
    DYNAMIC = "dynamic"


class BodySettings(Settings, frozen=True, kw_only=True, omit_defaults=True):
    """Everything about a body but its shape and where it is. `add_body` takes these as keywords."""

    motion: Annotated[Motion, about("Static never moves, kinematic is moved by you, dynamic by forces")] = (
        Motion.DYNAMIC
    )
    layer: Annotated[Name, about("Its collision layer; by default static or moving")] | None = None
    mass: Annotated[float, number(0.001, 1e7, "By default 200 kg for each cubic metre", "kg")] | None = None
    friction: Annotated[
        float, number(0, 10, "Grip; two surfaces use their geometric mean", slider=(0, 1.5))
    ] = 0.5
    restitution: Annotated[float, number(0, 1, "Bounce; two surfaces use the greater")] = 0.0
    linear_damping: Annotated[float, number(0, 50, "Drag on its motion", "1/s", slider=(0, 5))] = 0.05
    angular_damping: Annotated[float, number(0, 50, "Drag on its spin", "1/s", slider=(0, 5))] = 0.05
    gravity_scale: Annotated[float, number(-100, 100, "Multiplies the world's gravity", slider=(-1, 3))] = 1.0
    ccd: Annotated[bool, about("Sweep it, so that it cannot pass through thin walls at speed")] = False
    sensor: Annotated[bool, about("Report what enters and leaves instead of colliding")] = False
    can_sleep: Annotated[bool, about("Stop simulating it while it rests")] = True
    user_data: Annotated[int, Meta(ge=0, le=2**63 - 1, description="A number of your own")] = 0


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
        return as_vec3(self._state().position)

    @property
    def rotation(self) -> Quat:
        x, y, z, w = self._state().rotation
        return (x, y, z, w)

    @property
    def velocity(self) -> Vec3:
        return as_vec3(self._state().velocity)

    @velocity.setter
    def velocity(self, velocity: VectorLike) -> None:
        self._push(native.Push.VELOCITY, vec3(velocity, "velocity"))

    @property
    def angular_velocity(self) -> Vec3:
        """In radians a second, about the world's axes."""
        return as_vec3(self._state().angular_velocity)

    @angular_velocity.setter
    def angular_velocity(self, velocity: VectorLike) -> None:
        self._push(native.Push.ANGULAR_VELOCITY, vec3(velocity, "angular velocity"))

    @property
    def mass(self) -> float:
        """Infinite unless the body is dynamic."""
        return self._state().mass

    @property
    def awake(self) -> bool:
        return self._state().awake

    @property
    def motion(self) -> Motion:
        return Motion[self._desc().motion.name]

    @property
    def user_data(self) -> int:
        return self._desc().user_data

    @property
    def settings(self) -> BodySettings:
        desc = self._desc()
        values: dict[str, Any] = {name: shortest_float(getattr(desc, name)) for name in _FLOATS}
        values |= {name: getattr(desc, name) for name in _OTHERS}
        layer = self._owner.layers.layers[desc.layer]
        return BodySettings(motion=self.motion, layer=layer, mass=shortest_float(desc.mass) or None, **values)

    def to_local(self, point: VectorLike) -> Vec3:
        """A point of the world, in this body's own space."""
        offset = np.subtract(vec3(point, "point"), self.position)
        return as_vec3((offset @ quat_matrix(self.rotation)).tolist())

    def configure(self, *, shape: Shape | None = None, **changes: Any) -> None:
        """Changes its shape or any of its `BodySettings`. It keeps its place, velocity and joints."""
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
        """Puts it there at once, pushing nothing on the way. It keeps its velocity."""
        turned = self.rotation if rotation is None else quat(rotation)
        self._owner._native.teleport_body(self._id, vec3(position, "position"), turned)

    def move_to(self, position: VectorLike, rotation: VectorLike | None = None) -> None:
        """Has a kinematic body arrive there during the next step, carrying its riders, and then stop."""
        turned = self.rotation if rotation is None else quat(rotation)
        self._owner._native.move_bodies(
            np.array([self._id], np.uint64),
            np.array(vec3(position, "position"), np.float32),
            np.array(turned, np.float32),
        )

    def apply_force(self, force: VectorLike, point: VectorLike | None = None) -> None:
        """Acts for the next step, at a point in the world or else at the centre of mass."""
        self._push(native.Push.FORCE, vec3(force, "force", _STRONGEST), point)

    def apply_impulse(self, impulse: VectorLike, point: VectorLike | None = None) -> None:
        self._push(native.Push.IMPULSE, vec3(impulse, "impulse", _STRONGEST), point)

    def apply_torque(self, torque: VectorLike) -> None:
        self._push(native.Push.TORQUE, vec3(torque, "torque", _STRONGEST))

    def apply_angular_impulse(self, impulse: VectorLike) -> None:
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
        """Positions (n, 3) and rotations (n, 4), as new arrays."""
        return self._world._native.read_poses(self._ids)

    def velocities(self) -> tuple[Float32s, Float32s]:
        """Linear and angular velocities, each (n, 3)."""
        return self._world._native.read_velocities(self._ids)

    def move_to(self, positions: ArrayLike, rotations: ArrayLike | None = None) -> None:
        """`Body.move_to` for each of them."""
        turned = self.poses()[1] if rotations is None else unit_rows(rotations, 4, "rotations", len(self))
        self._world._native.move_bodies(self._ids, rows(positions, 3, "positions", len(self)), turned)
