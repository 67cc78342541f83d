"""Ragdolls: bodies in a tree, joined by swing-twist joints."""

import math
from collections.abc import Sequence
from typing import Annotated

import numpy as np
from msgspec import Struct

from cinder._errors import BadValueError, quoted, suggest
from cinder._maths import IDENTITY, ZERO, Float32s, Quat, Vec3, direction, quat, quat_multiply, rotate
from cinder._native import physics as native
from cinder._schema import Name, Point, Rotation, Settings, about, checked, number
from cinder.physics._bodies import BodyGroup, describe_body
from cinder.physics._handle import PhysicsHandle
from cinder.physics._layers import LayerConfig
from cinder.physics._shapes import Shape, compile_shape

# Thin limbs on a heavy trunk make the solver shake. More inertia than their shape has, and a little friction
# in each joint, let a ragdoll come to rest.
_INERTIA_SCALE = 3.0
_JOINT_FRICTION_PER_KG = 0.1


class RagdollPart(Settings, frozen=True, kw_only=True, omit_defaults=True):
    """One body of a ragdoll and its joint to its parent, in the ragdoll's own space."""

    name: Name
    shape: Shape
    position: Point = ZERO
    rotation: Rotation = IDENTITY
    mass: Annotated[float, number(0.01, 1e5, "The mass of this part", "kg")] = 5.0
    parent: Annotated[Name, about("The earlier part that this one hangs from; the first has none")] | None = (
        None
    )
    pivot: (
        Annotated[Point, about("Where the part meets its parent; by default half way between them")] | None
    ) = None
    axis: (
        Annotated[Point, about("The axis that the part twists about; by default from the pivot to it")] | None
    ) = None
    swing_degrees: Annotated[float, number(0, 180, "How far the part's axis may lean", "°")] = 45.0
    twist_degrees: Annotated[float, number(0, 180, "How far the part may twist each way", "°")] = 20.0


class Ragdoll(PhysicsHandle):
    """A ragdoll in a `PhysicsWorld`. It lasts until it is removed, and its bodies are removed with it."""

    __slots__ = ()

    @property
    def bodies(self) -> BodyGroup:
        """The ragdoll's bodies, in the order of its parts."""
        return BodyGroup(self._owner, self._owner._native.ragdoll_bodies(self._id))


def _ordered(parts: Sequence[RagdollPart]) -> dict[str, RagdollPart]:
    if not isinstance(parts, Sequence) or not parts:
        raise BadValueError("a ragdoll needs a list of at least one RagdollPart")
    seen: dict[str, RagdollPart] = {}
    for part in (checked(part, RagdollPart) for part in parts):
        where = f"ragdoll part {quoted(part.name)}"
        if part.name in seen:
            raise BadValueError(f"{where} is listed twice; rename one")
        if part.parent is None and seen:
            raise BadValueError(f"{where} needs a parent: only the first part has none")
        if part.parent is not None and part.parent not in seen:
            hint = suggest(part.parent, seen)
            raise BadValueError(f"{where}: its parent {quoted(part.parent)} must be listed before it. {hint}")
        seen[part.name] = part
    return seen


def _describe_joint(
    part: RagdollPart, parent: RagdollPart, position: Vec3, rotation: Quat
) -> native.JointDesc:
    pivot = np.array(part.pivot) if part.pivot else np.add(part.position, parent.position) / 2
    outward = np.subtract(part.position, pivot)
    axis = part.axis or (outward if np.linalg.norm(outward) > 1e-6 else (0, 1, 0))
    desc = native.JointDesc()
    desc.kind = native.JointKind.SWING_TWIST
    desc.anchor = desc.other_anchor = (rotate(rotation, pivot) + position).tolist()
    desc.axis = rotate(rotation, direction(axis, f"the axis of part {quoted(part.name)}")).tolist()
    desc.swing = math.radians(part.swing_degrees)
    desc.limits = [-math.radians(part.twist_degrees), math.radians(part.twist_degrees)]
    desc.friction = _JOINT_FRICTION_PER_KG * part.mass
    return desc


class PartDesc(Struct, frozen=True):
    """One part of a ragdoll as the native world takes it, in the world's space."""

    name: str
    body: native.BodyDesc
    position: Float32s
    rotation: Float32s
    joint: native.JointDesc | None
    parent: int
    """The index of the part that `joint` holds it to."""


def describe_ragdoll(
    parts: Sequence[RagdollPart], position: Vec3, rotation: Quat, layer: str | None, layers: LayerConfig
) -> list[PartDesc]:
    by_name, described = _ordered(parts), []
    indices = {name: index for index, name in enumerate(by_name)}
    for part in by_name.values():
        settings = {"mass": part.mass, "layer": layer, "angular_damping": 0.5}
        desc = describe_body(compile_shape(part.shape), settings, layers)
        desc.inertia_scale = _INERTIA_SCALE
        place = (rotate(rotation, part.position) + position).astype(np.float32)
        turn = quat_multiply(rotation, quat(part.rotation)).astype(np.float32)
        joint = _describe_joint(part, by_name[part.parent], position, rotation) if part.parent else None
        described.append(PartDesc(part.name, desc, place, turn, joint, indices.get(part.parent or "", 0)))
    return described
