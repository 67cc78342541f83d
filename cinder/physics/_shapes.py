"""Collision shapes. They only describe: a world builds each once, and shares it among its bodies."""

from typing import Annotated, Any, TypeAlias, cast

import numpy as np
from msgspec import Meta
from numpy.typing import NDArray

from cinder._errors import BadValueError, printable
from cinder._maths import IDENTITY, ZERO, Float32s, Floats, quat
from cinder._native import physics as native
from cinder._schema import Point, Rotation, Settings, about, checked, number

Length = Annotated[float, number(0.001, 10_000, "One of the collider's sizes", "m", slider=(0.05, 10))]
Index = Annotated[int, Meta(ge=0, le=2**31)]
Height = Annotated[float, Meta(ge=-10_000, le=10_000)]

_DEEPEST_COMPOUND = 8
_MOST_HEIGHT_SAMPLES = 4096


class _Shape(Settings, frozen=True, tag_field="type", dict=True, cache_hash=True):
    pass


class Box(_Shape, frozen=True, tag="box"):
    """A box, centred on its body."""

    half_extents: Annotated[
        tuple[Length, Length, Length], about("Half the box's width, height and depth")
    ] = (
        0.5,
        0.5,
        0.5,
    )


class Sphere(_Shape, frozen=True, tag="sphere"):
    """A sphere, centred on its body."""

    radius: Length = 0.5


class Capsule(_Shape, frozen=True, tag="capsule"):
    """A capsule along Y, centred on its body. Its height includes both caps."""

    radius: Length = 0.25
    height: Length = 1.0


class Cylinder(_Shape, frozen=True, tag="cylinder"):
    """A cylinder along Y, centred on its body."""

    radius: Length = 0.5
    height: Length = 1.0


class ConvexHull(_Shape, frozen=True, tag="hull"):
    """The smallest convex shape that holds a set of points."""

    points: Annotated[tuple[Point, ...], Meta(min_length=4)]


class TriangleMesh(_Shape, frozen=True, tag="mesh", omit_defaults=True):
    """A mesh of triangles, for a static or kinematic body.

    Bodies collide with the side of a triangle where it winds anticlockwise, or with both sides if the mesh is
    `double_sided`. Characters and queries always meet both.
    """

    vertices: Annotated[tuple[Point, ...], Meta(min_length=3)]
    triangles: Annotated[tuple[tuple[Index, Index, Index], ...], Meta(min_length=1)]
    double_sided: Annotated[bool, about("Whether the backs of its triangles are solid, and are drawn")] = (
        False
    )


class HeightField(_Shape, frozen=True, tag="height_field"):
    """Terrain for a static or kinematic body, centred on it: `heights[row][column]`, rows along +Z."""

    heights: Annotated[
        tuple[Annotated[tuple[Height, ...], Meta(min_length=2, max_length=_MOST_HEIGHT_SAMPLES)], ...],
        Meta(min_length=2, max_length=_MOST_HEIGHT_SAMPLES),
    ]
    spacing: Annotated[float, number(0.01, 100, "The distance between height samples", "m")] = 1.0


class Part(Settings, frozen=True, omit_defaults=True):
    """One shape of a compound, placed relative to the body."""

    shape: "Shape"
    position: Point = ZERO
    rotation: Rotation = IDENTITY


class Compound(_Shape, frozen=True, tag="compound"):
    """A shape that is made of several others, each with its own position and rotation."""

    parts: Annotated[tuple[Part, ...], Meta(min_length=1)]


Shape: TypeAlias = Box | Sphere | Capsule | Cylinder | ConvexHull | TriangleMesh | HeightField | Compound


class _ArrayMesh(TriangleMesh, frozen=True, eq=False, weakref=True, tag="array_mesh"):
    """A mesh that holds arrays and is compared by identity, since a million tuples take seconds to make."""

    __hash__ = object.__hash__


def mesh_of_arrays(vertices: Floats, triangles: NDArray[np.integer], double_sided: bool) -> TriangleMesh:
    """Returns a mesh that is compiled already. The caller must know that the vertices are within range."""
    mesh = _ArrayMesh(
        cast("Any", vertices.astype(np.float32)), cast("Any", triangles.astype(np.uint32)), double_sided
    )
    vars(mesh)["_compiled"] = _compile(mesh, depth=0)
    return mesh


def compile_shape(shape: Shape) -> native.Shape:
    if isinstance(shape, _ArrayMesh):
        return compile_shape_once(shape)
    if not isinstance(shape, _Shape):
        raise BadValueError(f"expected a shape such as Box or Sphere, not {printable(repr(shape))[:80]}")
    return _compile(checked(shape, type(shape)), depth=0)


def compile_shape_once(shape: Shape) -> native.Shape:
    """As `compile_shape`, but a shape that may be large keeps the result, and with it what Jolt builds.

    The caller must know that the shape holds only tuples, as a validated one does, so that it cannot change.
    """
    if not isinstance(shape, ConvexHull | TriangleMesh | HeightField | Compound):
        return compile_shape(shape)
    compiled: native.Shape = vars(shape).get("_compiled") or vars(shape).setdefault(
        "_compiled", compile_shape(shape)
    )
    return compiled


def shape_triangles(shape: Shape) -> Float32s:
    """The (n, 3, 3) corners of the surface of any shape but a compound, for drawing it."""
    return native.shape_triangles(compile_shape(shape)).reshape(-1, 3, 3)


def _compile(shape: Shape, depth: int) -> native.Shape:
    kinds = native.ShapeKind
    match shape:
        case Box():
            return _native_shape(kinds.BOX, shape.half_extents)
        case Sphere():
            return _native_shape(kinds.SPHERE, (shape.radius, 0, 0))
        case Capsule():
            if shape.height < 2 * shape.radius:
                raise BadValueError(
                    f"a capsule's height includes both caps, so with a radius of {shape.radius:g} "
                    f"it must be at least {2 * shape.radius:g}, not {shape.height:g}"
                )
            return _native_shape(kinds.CAPSULE, (shape.radius, shape.height / 2 - shape.radius, 0))
        case Cylinder():
            return _native_shape(kinds.CYLINDER, (shape.radius, shape.height / 2, 0))
        case ConvexHull():
            return _native_shape(kinds.HULL, numbers=shape.points)
        case TriangleMesh():
            sides = (shape.double_sided, 0, 0)
            return _native_shape(kinds.MESH, sides, numbers=shape.vertices, indices=shape.triangles)
        case HeightField():
            if len({len(row) for row in shape.heights}) > 1:
                raise BadValueError("the rows of a height field must all be equally long")
            size = (len(shape.heights), len(shape.heights[0]), shape.spacing)
            return _native_shape(kinds.HEIGHT_FIELD, size, numbers=shape.heights)
        case Compound():
            if depth == _DEEPEST_COMPOUND:
                raise BadValueError(f"compounds nest {_DEEPEST_COMPOUND} deep at most; flatten this one")
            poses = [(*part.position, *quat(part.rotation, "a part's rotation")) for part in shape.parts]
            children = [_compile(part.shape, depth + 1) for part in shape.parts]
            return _native_shape(kinds.COMPOUND, numbers=poses, children=children)


def _native_shape(
    kind: native.ShapeKind,
    size: tuple[float, float, float] = ZERO,
    numbers: object = (),
    indices: object = (),
    children: list[native.Shape] | None = None,
) -> native.Shape:
    return native.Shape(
        kind, size, np.array(numbers, np.float32), np.array(indices, np.uint32), children or []
    )
