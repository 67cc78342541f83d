"""What queries and steps report."""

import sys
from typing import Protocol, TypeAlias

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from cinder._maths import Float32s, Vec3, scalar, whole
from cinder._native import physics as native
from cinder.physics._bodies import Body
from cinder.physics._characters import CharacterController
from cinder.physics._handle import as_vec3

Solid: TypeAlias = Body | CharacterController


class _World(Protocol):
    """What results need of their world: a handle for an ID."""

    def _body(self, id: int) -> Body: ...
    def _solid(self, id: int) -> Solid: ...


class Hit(Struct, frozen=True):
    """The place where a ray or a swept shape met a body or a character."""

    body: Solid
    point: Vec3
    normal: Vec3
    distance: float
    """How far the ray or the shape travelled, in metres."""
    part: int
    """The index of the compound's part or the mesh's triangle; zero for any other shape."""


class RayHits:
    """The results of a batch of rays, a row each. `hits[i]` is a `Hit`, or None for a miss."""

    def __init__(self, world: _World, found: native.Hits) -> None:
        self._world = world
        self.ids: NDArray[np.uint64] = found.things
        """The `id` of what each ray hit, or zero."""
        self.parts: NDArray[np.uint32] = found.parts
        self.distances: Float32s = found.distances
        """How far each ray travelled, in metres. It is infinite for a miss."""
        self.points: Float32s = found.points
        self.normals: Float32s = found.normals

    @property
    def hit(self) -> NDArray[np.bool_]:
        """Whether each ray hit anything."""
        return np.not_equal(self.ids, 0)

    def __len__(self) -> int:
        return len(self.ids)

    def __getitem__(self, ray: int) -> Hit | None:
        if not (id := int(self.ids[ray])):
            return None
        point, normal = as_vec3(self.points[ray].tolist()), as_vec3(self.normals[ray].tolist())
        return Hit(self._world._solid(id), point, normal, float(self.distances[ray]), int(self.parts[ray]))


class Contact(Struct, frozen=True):
    """Two bodies or characters that began to touch."""

    a: Solid
    b: Solid
    point: Vec3
    normal: Vec3
    """The contact's normal, which points from `a` to `b`."""
    speed: float
    """How fast they were closing along the normal, in m/s."""
    impulse: float
    """The impulse of the collision in kg m/s, estimated before the solver ran."""
    parts: tuple[int, int]
    """The part of `a` and the part of `b` that touched, numbered as `Hit.part` is."""


class Overflows(Struct, frozen=True):
    """Counts of the times that a world has run out of room, since it was made."""

    dropped_events: int
    """Events that were lost because one step had more than `max_events`."""
    crowded_steps: int
    """Steps in which Jolt left contacts out, so that bodies may have sunk. Raise `max_bodies`."""
    rescued_bodies: int
    """Times that a body's motion overflowed a float, and it was put back where it last was, at rest."""


class StepEvents:
    """The contacts, sensor events and changes of sleep in one step.

    Each list is in the same order on every run, with any number of workers.

    A pair that falls asleep together is still touching: sleep ends no contact, and waking begins none.
    Removing a body ends its contacts in the next step, so `ended` and `left` may hold stale handles.
    """

    def __init__(self, world: _World, events: native.Events) -> None:
        self._world = world
        self._events = events

    @property
    def begun(self) -> list[Contact]:
        """The contacts that began in this step."""
        return self._contacts(slice(None))

    def hardest(self, count: int, *, min_speed: float = 0) -> list[Contact]:
        """The `count` new contacts that closed fastest, fastest first, leaving out any under `min_speed` m/s.

        Unlike `begun`, it builds no `Contact` for the rest.
        """
        speeds = self._events.speeds
        order = np.argsort(-speeds, kind="stable")[: whole(count, "count", 0, sys.maxsize)]
        chosen = order[speeds[order] >= scalar(min_speed, "min_speed", 0)]
        return self._contacts(chosen) if len(chosen) else []

    @property
    def ended(self) -> list[tuple[Solid, Solid]]:
        """The pairs that stopped touching in this step."""
        return self._pairs(self._events.ended)

    @property
    def entered(self) -> list[tuple[Solid, Solid]]:
        """Pairs of a sensor and the body or character that came into it in this step."""
        return self._pairs(self._events.entered)

    @property
    def left(self) -> list[tuple[Solid, Solid]]:
        """Pairs of a sensor and the body or character that left it in this step."""
        return self._pairs(self._events.left)

    @property
    def slept(self) -> list[Body]:
        """The bodies that fell asleep in this step."""
        return [self._world._body(id) for id in self._events.slept.tolist()]

    @property
    def woke(self) -> list[Body]:
        """The bodies that woke in this step."""
        return [self._world._body(id) for id in self._events.woke.tolist()]

    def _pairs(self, ids: NDArray[np.uint64]) -> list[tuple[Solid, Solid]]:
        return [(self._world._solid(a), self._world._solid(b)) for a, b in ids.tolist()]

    def _contacts(self, chosen: slice | NDArray[np.intp]) -> list[Contact]:
        events = self._events
        columns = (events.points, events.normals, events.speeds, events.impulses, events.parts)
        rows = zip(self._pairs(events.begun[chosen]), *(c[chosen].tolist() for c in columns), strict=True)
        return [
            Contact(a, b, as_vec3(point), as_vec3(normal), speed, impulse, tuple(parts))
            for (a, b), point, normal, speed, impulse, parts in rows
        ]
