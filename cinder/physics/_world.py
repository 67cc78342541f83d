"""The physics world, which owns everything in it."""

import hashlib
from collections.abc import Iterable, Sequence
from typing import Any, TypedDict, Unpack

import numpy as np
from msgspec import Struct
from numpy.typing import ArrayLike

from cinder._errors import BadValueError, HandleError
from cinder._maths import (
    IDENTITY,
    ZERO,
    Float32s,
    Vec3,
    VectorLike,
    quat,
    rows,
    scalar,
    vec3,
    whole,
)
from cinder._maths import direction as unit
from cinder._native import physics as native
from cinder._owner import Owner
from cinder._schema import FARTHEST, checked
from cinder.physics._bodies import Body, BodyGroup, Motion
from cinder.physics._characters import CharacterController, CharacterSettings
from cinder.physics._handle import as_vec3
from cinder.physics._joints import Joint, JointSettings
from cinder.physics._layers import ALL_LAYERS, LayerConfig, collision_masks
from cinder.physics._plans import Planner
from cinder.physics._ragdolls import Ragdoll, RagdollPart
from cinder.physics._results import Hit, Overflows, RayHits, Solid, StepEvents
from cinder.physics._shapes import Shape, compile_shape

# In the order of `Kind` in native/physics/api.h, which starts at one.
_KINDS = (Body, CharacterController, Joint, Ragdoll)


class QueryFilter(TypedDict, total=False):
    """The keywords that limit what a query may hit. By default it may hit everything but sensors."""

    mask: int
    """The layers that may be hit, from `LayerConfig.mask`."""
    sensors: bool
    """Whether sensors may be hit."""
    dynamic: bool
    """Whether dynamic bodies may be hit."""
    ignore: Solid | None
    """One body or character to pass through."""


class PhysicsSnapshot(Struct, frozen=True):
    """A copy of a world at one moment, in memory. It is opaque, and may be restored any number of times."""

    _state: native.Snapshot
    _layers: LayerConfig


class PhysicsWorld(Owner):
    """A world of bodies, joints and characters, simulated by Jolt on its own thread pool.

    Any number of workers, or none, gives the same results.
    """

    _native: native.World

    def __init__(
        self,
        *,
        workers: int = 2,
        gravity: VectorLike = (0, -9.81, 0),
        layers: LayerConfig | None = None,
        max_bodies: int = 16_384,
        max_characters: int = 1024,
        max_events: int = 16_384,
    ) -> None:
        self._native = native.World(
            whole(workers, "workers", 0, 64),
            whole(max_bodies, "max_bodies", 1, 1 << 20),
            whole(max_characters, "max_characters", 0, 1 << 16),
            whole(max_events, "max_events", 0, 1 << 24),
        )
        self._layers = LayerConfig(layers=(), pairs=())
        self.layers = LayerConfig() if layers is None else layers
        self.gravity = gravity

    @property
    def gravity(self) -> Vec3:
        """The acceleration of falling bodies, in m/s².

        A character's follows from its jump settings instead.
        """
        return as_vec3(self._native.gravity())

    @gravity.setter
    def gravity(self, gravity: VectorLike) -> None:
        self._native.set_gravity(vec3(gravity, "gravity", 1000))

    @property
    def layers(self) -> LayerConfig:
        """The world's collision layers.

        A body keeps its layer by its place in the list, so layers can be added or renamed at any time, but
        dropped only while the world is empty.
        """
        return self._layers

    @layers.setter
    def layers(self, layers: LayerConfig) -> None:
        layers = checked(layers, LayerConfig)
        if len(layers.layers) < len(self._layers.layers) and self.live_objects():
            raise BadValueError("layers cannot be dropped while the world holds anything; empty it first")
        self._use_layers(layers)

    def add_body(
        self,
        shape: Shape,
        *,
        position: VectorLike = ZERO,
        rotation: VectorLike = IDENTITY,
        motion: Motion = Motion.DYNAMIC,
        name: str = "body",
        **settings: Any,
    ) -> Body:
        """Adds a body. Any field of `BodySettings` may be given as a keyword."""
        place, turn = [vec3(position, "position")], quat(rotation)
        return self.add_bodies(shape, place, rotations=turn, motion=motion, name=name, **settings)[0]

    def add_bodies(
        self,
        shape: Shape,
        positions: ArrayLike,
        *,
        rotations: ArrayLike = IDENTITY,
        motion: Motion = Motion.DYNAMIC,
        name: str = "body",
        **settings: Any,
    ) -> BodyGroup:
        """Adds a body at each position, all with one shape and settings. If any fails, none is added."""
        add = self._planner.bodies(shape, {"motion": motion, **settings}, positions, rotations, name)
        return BodyGroup(self, add())

    def add_character(
        self,
        settings: CharacterSettings | None = None,
        *,
        position: VectorLike = ZERO,
        heading: float = 0,
        layer: str | None = None,
        name: str = "character",
    ) -> CharacterController:
        """Adds a character with its feet at `position`, facing `heading` radians about +Y."""
        settings = CharacterSettings() if settings is None else settings
        return CharacterController(self, self._planner.character(settings, position, heading, layer, name)())

    def add_joint(
        self, settings: JointSettings, body: Body, other: Body | None = None, *, name: str = "joint"
    ) -> Joint:
        """Joins a body to another, or to the world if `other` is None."""
        for each in (body,) if other is None else (body, other):
            self._id_of(each, Body)
        return Joint(self, self._planner.joint(settings, other is None, name)(body, other))

    def add_ragdoll(
        self,
        parts: Sequence[RagdollPart],
        *,
        position: VectorLike = ZERO,
        rotation: VectorLike = IDENTITY,
        layer: str | None = None,
        name: str = "ragdoll",
    ) -> Ragdoll:
        """Adds a body and a joint for each part, parents first. A part does not collide with its parent."""
        return Ragdoll(self, self._planner.ragdoll(parts, position, rotation, layer, name)())

    def remove(self, thing: Body | BodyGroup | CharacterController | Joint | Ragdoll) -> None:
        """Removes something from the world. A body takes its joints with it, and wakes what rested on it."""
        for each in thing if isinstance(thing, BodyGroup) else [thing]:
            self._native.remove(self._id_of(each, *_KINDS))

    def group(self, bodies: Iterable[Body]) -> BodyGroup:
        """Gathers bodies into a group, to be read or moved in bulk."""
        if not isinstance(bodies, Iterable):
            raise BadValueError(f"expected a list of bodies, not a {type(bodies).__name__}")
        return BodyGroup(self, [self._id_of(body, Body) for body in bodies])

    def lookup(self, id: int) -> Any:
        """The handle that has this `id`, such as one from `RayHits.ids` or from another world's snapshot."""
        id = whole(id, "an id", 0, 2**64 - 1)
        if not self._native.contains(id):
            raise HandleError(f"nothing in this world has the id {id}")
        return _KINDS[_kind_of(id) - 1](self, id)

    def step(self, dt: float = 1 / 60) -> None:
        """Advances the world by `dt` seconds: first the characters, then the bodies."""
        self._native.step(scalar(dt, "dt", 1e-4, 1))

    @property
    def events(self) -> StepEvents:
        """The contacts, sensor events and changes of sleep in the last step."""
        return StepEvents(self, self._native.events())

    @property
    def overflows(self) -> Overflows:
        """Counts of the times that the world has run out of room, since it was made."""
        return Overflows(*self._native.overflows())

    def joints(self) -> list[Joint]:
        """The joints that are in the world."""
        return [Joint(self, id) for id in self._native.all_joints()]

    def contact_points(self) -> tuple[Float32s, Float32s]:
        """The points where bodies touch now, and the normal at each, both (n, 3).

        It runs collision detection again, so use it only for display.
        """
        return self._native.contact_points()

    def cast_ray(
        self, origin: VectorLike, direction: VectorLike, distance: float = 1000, **only: Unpack[QueryFilter]
    ) -> Hit | None:
        """The nearest hit along a ray within `distance` metres, or None.

        Like every query, it takes the keywords of `QueryFilter`.
        """
        start = np.array(vec3(origin, "origin"), np.float32)
        way = np.array(unit(direction, "direction"), np.float32)
        return RayHits(self, self._native.cast_rays(start, way, _reach(distance), self._filter(**only)))[0]

    def cast_rays(
        self, origins: ArrayLike, directions: ArrayLike, distance: float = 1000, **only: Unpack[QueryFilter]
    ) -> RayHits:
        """Casts many rays, a row each, in one native call. One direction may stand for all."""
        starts = rows(origins, 3, "origins")
        ways = rows(directions, 3, "directions", len(starts))
        return RayHits(self, self._native.cast_rays(starts, ways, _reach(distance), self._filter(**only)))

    def cast_shape(
        self,
        shape: Shape,
        origin: VectorLike,
        direction: VectorLike,
        distance: float = 1000,
        *,
        rotation: VectorLike = IDENTITY,
        **only: Unpack[QueryFilter],
    ) -> Hit | None:
        """Sweeps a shape along a direction for `distance` metres, and returns its first hit or None.

        The hit's distance is how far the shape got, and its point is where the two touch.
        """
        path = (vec3(origin, "origin"), quat(rotation), unit(direction, "direction"), _reach(distance))
        hits = RayHits(self, self._native.cast_shape(compile_shape(shape), *path, self._filter(**only)))
        return hits[0] if len(hits) else None

    def overlap_point(self, point: VectorLike, **only: Unpack[QueryFilter]) -> list[Solid]:
        """The bodies and characters that contain a point."""
        return [
            self._solid(id) for id in self._native.overlap_point(vec3(point, "point"), self._filter(**only))
        ]

    def overlap_shape(
        self,
        shape: Shape,
        position: VectorLike,
        *,
        rotation: VectorLike = IDENTITY,
        **only: Unpack[QueryFilter],
    ) -> list[Solid]:
        """The bodies and characters that a shape would overlap at a position and rotation."""
        pose = (vec3(position, "position"), quat(rotation))
        return [
            self._solid(id)
            for id in self._native.overlap_shape(compile_shape(shape), *pose, self._filter(**only))
        ]

    def snapshot(self) -> PhysicsSnapshot:
        """Copies everything in the world: what exists, its settings, its motion and its contacts."""
        return PhysicsSnapshot(self._native.snapshot(), self._layers)

    def restore(self, snapshot: PhysicsSnapshot) -> None:
        """Puts the world back as it was at a snapshot, bit for bit.

        Handles from that moment work again, and later ones become stale.
        """
        if not isinstance(snapshot, PhysicsSnapshot):
            raise BadValueError(f"expected what snapshot() returned, not a {type(snapshot).__name__}")
        self._native.restore(snapshot._state)
        self._layers = snapshot._layers

    def state_hash(self) -> str:
        """A hash of the state of every body, joint and character. Equal states hash alike in any process."""
        return hashlib.blake2b(self._native.state_bytes(), digest_size=16).hexdigest()

    @property
    def _planner(self) -> Planner:
        return Planner(self._native, self._layers)

    def _use_layers(self, layers: LayerConfig) -> None:
        """Sets the layers even if that drops some, so the caller must know that nothing is in those."""
        self._native.set_layers(collision_masks(layers))
        self._layers = layers

    def _filter(
        self,
        *,
        mask: int = ALL_LAYERS,
        sensors: bool = False,
        dynamic: bool = True,
        ignore: Solid | None = None,
    ) -> native.Filter:
        ignored = 0 if ignore is None else self._id_of(ignore, Body, CharacterController)
        return native.Filter(whole(mask, "mask", 0, ALL_LAYERS), bool(sensors), bool(dynamic), ignored)

    def _body(self, id: int) -> Body:
        return Body(self, id)

    def _solid(self, id: int) -> Solid:
        return Body(self, id) if _KINDS[_kind_of(id) - 1] is Body else CharacterController(self, id)


def _kind_of(id: int) -> int:
    return id >> 28 & 15


def _reach(distance: float) -> float:
    return scalar(distance, "distance", 0, FARTHEST)
