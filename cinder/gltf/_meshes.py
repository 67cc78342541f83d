"""Reads one glTF primitive into a mesh part."""

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from cinder._errors import BadValueError
from cinder._maths import Float32s, Floats
from cinder.gltf._container import Container
from cinder.gltf._json import Primitive, item
from cinder.gltf._model import MeshPart, Surface

_TRIANGLES, _STRIP, _FAN = 4, 5, 6


class Placement(Struct, frozen=True):
    """How a node's primitives hang on the rig."""

    first_joint: int
    joint_count: int
    skinned: bool
    first_morph: int
    morph_count: int
    transform: Floats


def read_part(
    file: Container, primitive: Primitive, placement: Placement, warnings: list[str]
) -> MeshPart | None:
    attributes = primitive.attributes
    if primitive.mode not in (_TRIANGLES, _STRIP, _FAN) or "POSITION" not in attributes:
        warnings.append("Points and lines are ignored.")
        return None
    positions = file.floats(attributes["POSITION"], 3)
    count = len(positions)

    def per_vertex(source: dict[str, int], name: str, width: int) -> Float32s:
        values = file.floats(source[name], width) if name in source else np.zeros((count, width), np.float32)
        if len(values) != count:
            raise BadValueError(f"a mesh has {count} positions but {len(values)} of {name}")
        return values

    triangles = _triangles(file, primitive, count)
    if not len(triangles):
        return None
    normals = (
        per_vertex(attributes, "NORMAL", 3) if "NORMAL" in attributes else _normals(positions, triangles)
    )
    joints, weights = np.zeros((count, 4), np.uint32), np.zeros((count, 4), np.float32)
    if placement.skinned:
        weights = np.maximum(per_vertex(attributes, "WEIGHTS_0", 4), 0)
        joints = (
            np.where(weights > 0, per_vertex(attributes, "JOINTS_0", 4), 0).clip(0, 2**31).astype(np.uint32)
        )
        if joints.max() >= placement.joint_count:
            raise BadValueError(
                f"a vertex uses joint {joints.max()}, but its skin has {placement.joint_count}"
            )
        if "JOINTS_1" in attributes:
            warnings.append("Only the first four joints of each vertex are used.")
    weights[weights.sum(axis=1) == 0, 0] = 1
    targets = [*primitive.targets, *[{}] * placement.morph_count][: placement.morph_count]
    return MeshPart(
        positions=positions,
        normals=normals,
        triangles=triangles,
        joints=joints + np.uint32(placement.first_joint),
        weights=weights / weights.sum(axis=1, keepdims=True),
        morph_positions=np.array([per_vertex(t, "POSITION", 3) for t in targets], "f4").reshape(-1, count, 3),
        morph_normals=np.array([per_vertex(t, "NORMAL", 3) for t in targets], "f4").reshape(-1, count, 3),
        first_morph=placement.first_morph,
        transform=placement.transform,
        surface=_surface(file, primitive),
    )


def _triangles(file: Container, primitive: Primitive, count: int) -> NDArray[np.uint32]:
    if primitive.indices is None:
        indices = np.arange(count, dtype=np.uint32)
    else:
        indices = file.integers(primitive.indices, 1)[:, 0]
    if len(indices) and indices.max() >= count:
        raise BadValueError(f"a triangle uses vertex {indices.max()}, but its mesh has {count}")
    if primitive.mode == _TRIANGLES:
        return indices[: len(indices) // 3 * 3].reshape(-1, 3)
    i = np.arange(max(len(indices) - 2, 0))
    corners = (i, i + 1 + i % 2, i + 2 - i % 2) if primitive.mode == _STRIP else (i + 1, i + 2, 0 * i)
    return indices[np.stack(corners, axis=1)]


def _normals(positions: Float32s, triangles: NDArray[np.uint32]) -> Float32s:
    a, b, c = positions.astype(float)[triangles.T]
    sums = np.zeros(positions.shape)
    np.add.at(sums, triangles, np.cross(b - a, c - a)[:, None])
    return np.asarray(sums / np.maximum(np.linalg.norm(sums, axis=1, keepdims=True), 1e-30), np.float32)


def _surface(file: Container, primitive: Primitive) -> Surface:
    if primitive.material is None:
        return Surface()
    pbr = item(file.document.materials, primitive.material, "material").pbr_metallic_roughness
    return Surface(pbr.base_color_factor, pbr.metallic_factor, pbr.roughness_factor) if pbr else Surface()
