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
    body: Solid
    point: Vec3
    normal: Vec3
    distance: float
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
        """Infinite for a miss."""
        self.points: Float32s = found.points
        self.normals: Float32s = found.normals

    @property
    def hit(self) -> NDArray[np.bool_]:
        return np.not_equal(self.ids, 0)

    def __len__(self) -> int:
        return len(self.ids)

    def __getitem__(self, ray: int) -> Hit | None:
        if not (id := int(self.ids[ray])):
            return None
        point, normal = as_vec3(self.points[ray].tolist()), as_vec3(self.normals[ray].tolist())
        return Hit(self._world._solid(id), point, normal, float(self.distances[ray]), int(self.parts[ray]))


class Contact(Struct, frozen=True):
    """Two things that began to touch."""

    a: Solid
    b: Solid
    point: Vec3
    normal: Vec3
    """From `a` to `b`."""
    speed: float
    """How fast they were closing, along the normal."""
    impulse: float
    """In kg m/s, estimated before the solver ran."""
    parts: tuple[int, int]
    """Of `a` and of `b`, as in `Hit.part`."""


class Overflows(Struct, frozen=True):
    """What a world has had no room for, since it was made."""

    dropped_events: int
    """Events past `max_events` in one step."""
    crowded_steps: int
    """Steps in which Jolt left contacts out, so that bodies may have sunk. Raise `max_bodies`."""
    rescued_bodies: int
    """Times that a body's motion overflowed a float, and it was put back where it last was, at rest."""


class StepEvents:
    """What happened in one step. Each list is in the same order on every run and any number of workers.

    A pair that falls asleep together is still touching: sleep ends no contact, and waking begins none.
    Removing a body ends its contacts in the next step, so `ended` and `left` may hold stale handles.
    """

    def __init__(self, world: _World, events: native.Events) -> None:
        self._world = world
        self._events = events

    @property
    def begun(self) -> list[Contact]:
        return self._contacts(slice(None))

    def hardest(self, count: int, *, min_speed: float = 0) -> list[Contact]:
        """The fastest few of `begun`, at a cost that does not grow with the rest."""
        speeds = self._events.speeds
        order = np.argsort(-speeds, kind="stable")[: whole(count, "count", 0, sys.maxsize)]
        chosen = order[speeds[order] >= scalar(min_speed, "min_speed", 0)]
        return self._contacts(chosen) if len(chosen) else []

    @property
    def ended(self) -> list[tuple[Solid, Solid]]:
        return self._pairs(self._events.ended)

    @property
    def entered(self) -> list[tuple[Solid, Solid]]:
        """Each a sensor, and the body or character that came into it."""
        return self._pairs(self._events.entered)

    @property
    def left(self) -> list[tuple[Solid, Solid]]:
        return self._pairs(self._events.left)

    @property
    def slept(self) -> list[Body]:
        return [self._world._body(id) for id in self._events.slept.tolist()]

    @property
    def woke(self) -> list[Body]:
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
