"""A primitive's vertex attributes and triangles, whether they lie in accessors or in a Draco stream."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from cinder._errors import BadValueError
from cinder._maths import Float32s
from cinder.anim._internal import LARGEST_NUMBER
from cinder.models._gltf._container import Container, as_floats
from cinder.models._gltf._draco import claimed_counts
from cinder.models._gltf._json import Primitive

TRIANGLES, _STRIP = 4, 5
_BYTES_A_VERTEX, _BYTES_A_TRIANGLE = 96, 12
_FEW_VERTICES = 256


def vertices_kept(file: Container, primitive: Primitive) -> int:
    """An upper bound on the vertices that a primitive keeps.

    Unused vertices are dropped, since VRoid gives each lock of hair the vertices of all the locks.
    """
    count = file.accessor(primitive.attributes["POSITION"]).count
    if count <= _FEW_VERTICES or primitive.indices is None:
        return count
    return min(count, file.accessor(primitive.indices).count)


class Vertices:
    def __init__(self, file: Container, primitive: Primitive, mesh: str) -> None:
        self._file = file
        self._primitive = primitive
        self._mesh = mesh
        self.count = file.accessor(primitive.attributes["POSITION"]).count
        corners = self.count if primitive.indices is None else file.accessor(primitive.indices).count
        triangles = corners // 3 if primitive.mode == TRIANGLES else corners
        vertices, draco = vertices_kept(file, primitive), primitive.extensions and primitive.extensions.draco
        if draco:  # its decoder allocates by the stream's own counts, whatever the accessors say
            vertices, triangles = map(
                max, (vertices, triangles), claimed_counts(file.view(draco.buffer_view))
            )
        file.budget.spend(_BYTES_A_VERTEX * vertices + _BYTES_A_TRIANGLE * triangles, f"the mesh {mesh}")
        self._decoded: dict[str, NDArray[Any]] = {}
        self._faces: NDArray[np.uint32] | None = None
        if draco:
            self._decode(file.view(draco.buffer_view), draco.attributes)
        self._stored = self.count
        self._used: NDArray[np.uint32] | None = None
        self.triangles = self._triangles()
        if vertices < self.count and not draco:
            self._used, places = np.unique(self.triangles, return_inverse=True)
            self.triangles, self.count = places.reshape(-1, 3).astype(np.uint32), len(self._used)

    def __contains__(self, name: str) -> bool:
        return name in self._primitive.attributes

    def attribute(self, name: str, *widths: int) -> Float32s:
        index = self._primitive.attributes[name]
        if name not in self._decoded:
            return self._read(index, widths, name)
        values = as_floats(self._decoded[name], self._file.accessor(index))
        if values.ndim != 2 or values.shape[1] not in widths:
            raise BadValueError(f"the Draco data of the mesh {self._mesh} has the wrong kind of {name}")
        self._require_count(len(values), name)
        return self._checked(values, name)

    def displacements(self, name: str) -> Float32s:
        """An attribute's morph offsets as (targets, vertices, 3), with zeros where a target has none."""
        targets = self._primitive.targets
        self._file.budget.spend(12 * len(targets) * self.count, f"the morph targets of {self._mesh}")
        moves = np.zeros((len(targets), self.count, 3), np.float32)
        for row, target in zip(moves, targets, strict=True):
            if name in target:
                row[:] = self._read(target[name], (3,), f"a morph target's {name}")
        return moves

    def _triangles(self) -> NDArray[np.uint32]:
        primitive, mode = self._primitive, int(self._primitive.mode)
        if self._faces is not None:
            indices, mode = self._faces.ravel(), TRIANGLES
        elif primitive.indices is None:
            indices = np.arange(self.count, dtype=np.uint32)
        else:
            indices = self._file.indices(primitive.indices)
        if len(indices) and indices.max() >= self.count:
            raise BadValueError(
                f"a triangle of the mesh {self._mesh} uses vertex index {indices.max()}, "
                f"but there are only {self.count} vertices"
            )
        if mode == TRIANGLES:
            if len(indices) % 3:
                self._file.report.ignored("Indices left over after the last whole triangle", self._mesh)
            return indices[: len(indices) // 3 * 3].reshape(-1, 3)
        i = np.arange(max(len(indices) - 2, 0))
        corners = (i, i + 1 + i % 2, i + 2 - i % 2) if mode == _STRIP else (i + 1, i + 2, 0 * i)
        return indices[np.stack(corners, axis=1)]

    def _read(self, index: int, widths: tuple[int, ...], name: str) -> Float32s:
        self._require_count(self._file.accessor(index).count, name)
        return self._checked(self._file.floats(index, *widths, only=self._used), name)

    def _require_count(self, count: int, name: str) -> None:
        if count != self._stored:
            raise BadValueError(f"the mesh {self._mesh} has {self._stored} vertices but {count} of {name}")

    def _checked(self, values: Float32s, name: str) -> Float32s:
        if np.abs(values).max(initial=0) <= LARGEST_NUMBER:
            return values
        if name.endswith("POSITION"):
            raise BadValueError(f"in the mesh {self._mesh}, {name} holds values that are not numbers")
        self._file.report.corrected(f"Values of {name} that were not numbers were set to zero", self._mesh)
        return np.where(np.abs(values) <= LARGEST_NUMBER, values, np.float32(0))

    def _decode(self, data: memoryview, ids: dict[str, int]) -> None:
        import DracoPy  # few files need it

        try:
            mesh = DracoPy.decode(bytes(data))
            by_id = {each["unique_id"]: np.asarray(each["data"]) for each in mesh.attributes}
            self._decoded = {name: by_id[id] for name, id in ids.items()}
            self._faces = np.asarray(mesh.faces, np.uint32)
        except Exception:  # its errors share no base class
            raise BadValueError(f"the Draco data of the mesh {self._mesh} is damaged") from None
        # The encoder may merge or split vertices, and not every exporter then mends the accessors' counts.
        self.count = len(self._decoded.get("POSITION", range(self.count)))
