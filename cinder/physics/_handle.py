"""What the handles of bodies, characters, joints and ragdolls have in common."""

from typing import TYPE_CHECKING

from cinder._maths import Vec3
from cinder._owner import Handle

if TYPE_CHECKING:
    from cinder.physics._world import PhysicsWorld  # noqa: F401 (named in the base class below)


class PhysicsHandle(Handle["PhysicsWorld"]):
    """A handle to something in a `PhysicsWorld`."""

    __slots__ = ()

    @property
    def name(self) -> str:
        """The name that the object was added under, which a leak report shows."""
        return self._owner._native.name_of(self._id)

    @property
    def alive(self) -> bool:
        """Whether the object is still in its world. Using one that was removed raises `HandleError`."""
        return self._owner._native.contains(self._id)


def as_vec3(values: list[float]) -> Vec3:
    x, y, z = values
    return (x, y, z)
