"""Reads a mesh's primitives into parts."""

import itertools

import numpy as np
from numpy.typing import NDArray

from cinder._maths import Float32s
from cinder.models._gltf._container import Container
from cinder.models._gltf._json import Mesh, Primitive
from cinder.models._gltf._materials import Materials
from cinder.models._gltf._vertices import TRIANGLES, Vertices
from cinder.models._model import MeshPart

_INFLUENCES = 4
_ROUNDING = 0.01  # four weights stored as bytes can miss their sum by nearly this


def read_part(
    file: Container, materials: Materials, primitive: Primitive, mesh: str, *, skinned: bool
) -> MeshPart | None:
    """Reads a primitive as an unplaced part, whose joints index its own skin and not yet the palette."""
    report = file.report
    if primitive.mode < TRIANGLES:
        report.ignored("Points and lines, which are not drawn", mesh)
        return None
    vertices = Vertices(file, primitive, mesh) if "POSITION" in primitive.attributes else None
    if vertices is None or not len(triangles := vertices.triangles):
        report.ignored("Primitives with no triangles", mesh)
        return None
    positions = vertices.attribute("POSITION", 3)
    normals = vertices.attribute("NORMAL", 3) if "NORMAL" in vertices else None
    if normals is None or not normals.any():
        normals = None
        report.corrected("Meshes with no normals are shaded flat", mesh)
    colored = "COLOR_0" in vertices and not materials.is_toon(primitive.material)  # MToon ignores them
    colors = vertices.attribute("COLOR_0", 4, 3) if colored else None
    if colors is not None and colors.shape[1] == 3:
        colors = np.pad(colors, ((0, 0), (0, 1)), constant_values=1)

    surface = materials.surface(primitive.material, vertex_colors=colors is not None)
    uvs = {}
    for number in sorted({texture.uv_set for texture in surface.maps.values()}):
        if f"TEXCOORD_{number}" in vertices:
            uvs[number] = vertices.attribute(f"TEXCOORD_{number}", 2)
        else:
            uvs[number] = np.zeros((vertices.count, 2), np.float32)
            report.missing(f"These meshes lack TEXCOORD_{number}, so export them again with UVs", mesh)

    if any(name not in ("POSITION", "NORMAL", "TANGENT") for target in primitive.targets for name in target):
        report.ignored("Morphing of colours and texture coordinates", mesh)
    joints, weights = _influences(file, vertices, mesh) if skinned else _rigid(vertices.count)
    return MeshPart(
        positions=positions,
        normals=normals,
        colors=colors,
        uvs=uvs,
        triangles=triangles,
        joints=joints,
        weights=weights,
        morph_positions=vertices.displacements("POSITION"),
        morph_normals=vertices.displacements("NORMAL"),
        first_morph=0,
        transform=np.eye(4),
        surface=surface,
    )


def target_count(mesh: Mesh) -> int:
    return max((len(primitive.targets) for primitive in mesh.primitives), default=0)


def target_names(mesh: Mesh) -> tuple[str, ...]:
    """A mesh's morph target names. glTF has no field for them, but exporters agree on `targetNames`."""
    extras = (mesh.extras, *(primitive.extras for primitive in mesh.primitives))
    lists = (each.get("targetNames") for each in extras if isinstance(each, dict))
    names = next((each for each in lists if isinstance(each, list)), [])
    return tuple(
        names[i] if i < len(names) and isinstance(names[i], str) and names[i] else f"Target {i}"
        for i in range(target_count(mesh))
    )


def _rigid(count: int) -> tuple[NDArray[np.uint32], Float32s]:
    weights = np.broadcast_to(np.array([1, 0, 0, 0], np.float32), (count, _INFLUENCES))
    return np.zeros((count, _INFLUENCES), np.uint32), weights


def _influences(file: Container, vertices: Vertices, mesh: str) -> tuple[NDArray[np.uint32], Float32s]:
    report = file.report
    sets = list(
        itertools.takewhile(
            lambda n: f"JOINTS_{n}" in vertices and f"WEIGHTS_{n}" in vertices, itertools.count()
        )
    )
    joints = np.hstack([vertices.attribute(f"JOINTS_{n}", 4) for n in sets])
    weights = np.hstack([vertices.attribute(f"WEIGHTS_{n}", 4) for n in sets])
    if (weights < 0).any():
        report.corrected("Negative skin weights were set to zero", mesh)
        weights = np.maximum(weights, np.float32(0))
    sums = weights.sum(axis=1)
    if (np.abs(sums[sums > 0] - 1) > _ROUNDING).any():
        report.corrected("Skin weights that did not sum to one were normalised", mesh)
    if len(sets) > 1:
        if (np.count_nonzero(weights, axis=1) > _INFLUENCES).any():
            report.corrected("Vertices with more than four joint influences keep the largest four", mesh)
        largest = np.argsort(-weights, axis=1, kind="stable")[:, :_INFLUENCES]
        joints, weights = (np.take_along_axis(each, largest, axis=1) for each in (joints, weights))
    if (sums == 0).any():
        report.corrected("Vertices with no skin weights follow their first joint", mesh)
        weights[sums == 0, 0] = 1
    # Exporters leave anything in a slot that has no weight.
    joints = np.where(weights > 0, np.where(joints < 0, 2**31, joints.clip(max=2**31)), 0)
    return joints.astype(np.uint32), weights / weights.sum(axis=1, keepdims=True)
