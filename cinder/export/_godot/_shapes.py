"""A collider as Godot's collision shapes, and as the meshes that show it."""

import functools
from collections.abc import Iterator

import numpy as np

from cinder._maths import Floats, compose, quat
from cinder.export._godot._files import Files
from cinder.export._godot._text import External, Properties, Resource, numbers, resource_file, vector
from cinder.physics import Box, Capsule, Compound, ConvexHull, Cylinder, Shape, Sphere
from cinder.physics._internal import shape_triangles
from cinder.sim._internal import geometry_of

# How much Cinder rounds the edges of each.
_SCENERY_EDGE, _PROP_EDGE = 0.005, 0.03


def pieces(shape: Shape, place: Floats | None = None) -> Iterator[tuple[Shape, Floats]]:
    """The simple shapes that a shape is made of, each with its matrix."""
    place = np.eye(4) if place is None else place
    if isinstance(shape, Compound):
        for part in shape.parts:
            yield from pieces(part.shape, place @ compose(part.position, quat(part.rotation)))
    else:
        yield shape, place


def collider(shape: Shape, is_prop: bool, files: Files, name: str) -> Resource | External:
    margin = {"margin": _PROP_EDGE if is_prop else _SCENERY_EDGE}
    match shape:
        case Box():
            return _shared("BoxShape3D", {**margin, "size": vector(np.multiply(shape.half_extents, 2))})
        case Sphere():
            return _shared("SphereShape3D", {"radius": shape.radius})
        case Capsule():
            return _shared("CapsuleShape3D", {"radius": shape.radius, "height": shape.height})
        case Cylinder():
            return _shared("CylinderShape3D", {**margin, "radius": shape.radius, "height": shape.height})
        case ConvexHull():
            return _shared(
                "ConvexPolygonShape3D", {**margin, "points": numbers("PackedVector3Array", shape.points)}
            )
    path = files.path_for("level", name, shape) + "_collider.tres"
    return files.add("Shape3D", path, functools.partial(_triangles, shape))


def mesh(shape: Shape, files: Files, name: str) -> Resource | External:
    match shape:
        case Box():
            return _shared("BoxMesh", {"size": vector(np.multiply(shape.half_extents, 2))})
        case Sphere():
            return _shared(
                "SphereMesh",
                {"radius": shape.radius, "height": 2 * shape.radius, "radial_segments": 32, "rings": 16},
            )
        case Capsule():
            return _shared(
                "CapsuleMesh", {"radius": shape.radius, "height": shape.height, "radial_segments": 32}
            )
        case Cylinder():
            radii = dict.fromkeys(("top_radius", "bottom_radius"), shape.radius)
            return _shared("CylinderMesh", {**radii, "height": shape.height, "radial_segments": 32})
    return files.add("Mesh", files.path_for("level", name, shape) + ".obj", functools.partial(_obj, shape))


def _shared(type: str, properties: Properties) -> Resource:
    return Resource(type, properties, is_shared=True)


def _triangles(shape: Shape) -> bytes:
    """Godot's fronts are clockwise. Characters meet both sides, as they do in Cinder."""
    corners = numbers("PackedVector3Array", shape_triangles(shape)[:, ::-1].astype(float).round(6))
    return resource_file(Resource("ConcavePolygonShape3D", {"data": corners, "backface_collision": True}))


def _obj(shape: Shape) -> bytes:
    geometry, _ = geometry_of(shape)
    lines = [
        *(f"v {x:.7g} {y:.7g} {z:.7g}" for x, y, z in geometry.positions.tolist()),
        *(f"vn {x:.4f} {y:.4f} {z:.4f}" for x, y, z in geometry.normals.tolist()),
        "vt 0 0",  # Godot complains of a mesh that has no texture coordinates.
        *(f"f {a}/1/{a} {b}/1/{b} {c}/1/{c}" for a, b, c in (geometry.triangles + 1).tolist()),
    ]
    return "\n".join([*lines, ""]).encode()
