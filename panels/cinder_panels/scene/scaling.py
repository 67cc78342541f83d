"""An entity has no scale of its own, so scaling one changes the sizes of what it has."""

import numpy as np
from msgspec.structs import replace
from numpy.typing import ArrayLike, NDArray

from cinder.physics import (
    Box,
    Capsule,
    Compound,
    ConvexHull,
    Cylinder,
    HeightField,
    JointSettings,
    Part,
    Shape,
    Sphere,
    TriangleMesh,
)
from cinder.project import Entity

Factors = NDArray[np.floating]

_THINNEST = 0.005


def vector(values: ArrayLike) -> tuple[float, float, float]:
    """Returns three numbers as a tuple, rounded so that they read well in the project's file."""
    x, y, z = (round(each, 5) + 0.0 for each in np.asarray(values, float).tolist())
    return x, y, z


def scaled(entity: Entity, factors: Factors) -> Entity:
    """Returns the entity with its shape, model and joint anchors scaled along its axes."""
    model = entity.model
    return replace(
        entity,
        shape=_shape(entity.shape, factors) if entity.shape else None,
        model=replace(model, scale=float(f"{model.scale * _boldest(factors):.5g}")) if model else None,
        attachments=tuple(replace(each, joint=_joint(each.joint, factors)) for each in entity.attachments),
    )


def _boldest(factors: Factors) -> float:
    """Returns the factor furthest from 1, for a size that several axes share."""
    return float(factors[np.argmax(np.abs(factors - 1))])


def _length(value: float) -> float:
    return max(round(float(value), 5), _THINNEST)


def _shape(shape: Shape, factors: Factors) -> Shape:
    across = _boldest(factors[::2])
    match shape:
        case Box():
            x, y, z = map(_length, factors * shape.half_extents)
            return Box((x, y, z))
        case Sphere():
            return Sphere(_length(shape.radius * _boldest(factors)))
        case Capsule():
            radius = _length(shape.radius * across)
            return Capsule(radius, max(_length(shape.height * factors[1]), 2 * radius))
        case Cylinder():
            return Cylinder(_length(shape.radius * across), _length(shape.height * factors[1]))
        case ConvexHull():
            return ConvexHull(tuple(map(vector, factors * shape.points)))
        case TriangleMesh():
            return replace(shape, vertices=tuple(map(vector, factors * shape.vertices)))
        case HeightField():
            heights = np.multiply(shape.heights, factors[1]).round(5).tolist()
            return HeightField(tuple(map(tuple, heights)), _length(shape.spacing * across))
        case Compound():
            return Compound(tuple(_part(part, factors) for part in shape.parts))


def rotation_matrix(quaternion: tuple[float, float, float, float]) -> Factors:
    """Returns the 3x3 matrix of a quaternion of any length."""
    rotation = np.divide(quaternion, np.linalg.norm(quaternion))
    twice = 2 * np.cross(rotation[:3], np.eye(3))
    return np.asarray(np.eye(3) + rotation[3] * twice + np.cross(rotation[:3], twice)).T


def _part(part: Part, factors: Factors) -> Part:
    stretch = np.linalg.norm(rotation_matrix(part.rotation).T * factors, axis=1)
    return replace(part, shape=_shape(part.shape, stretch), position=vector(factors * part.position))


def _joint(joint: JointSettings, factors: Factors) -> JointSettings:
    anchors = {name: getattr(joint, name, None) for name in ("anchor", "other_anchor")}
    return replace(joint, **{name: vector(factors * at) for name, at in anchors.items() if at})
