"""Assembles a GLB file: its JSON, and the binary buffer that its accessors point into."""

import hashlib
import struct
from collections.abc import Iterator
from typing import IO, Any, TypeAlias

import msgspec
import numpy as np
from numpy.typing import NDArray

from cinder._errors import BadValueError
from cinder._maths import Float32s

Table: TypeAlias = dict[str, Any]

VERTICES, INDICES = 34962, 34963
_COMPONENTS = {"uint16": 5123, "uint32": 5125, "float32": 5126}
_TYPES = {1: "SCALAR", 2: "VEC2", 3: "VEC3", 4: "VEC4", 16: "MAT4"}


class Builder:
    def __init__(self, binary: IO[bytes]) -> None:
        """`binary` is an empty stream, to hold the buffer until the JSON that goes before it is known."""
        self.table: Table = {"asset": {"version": "2.0", "generator": "Cinder"}}
        self._binary = binary
        self._known: dict[object, int] = {}

    def add(self, kind: str, entry: Table) -> int:
        self.table.setdefault(kind, []).append(entry)
        return len(self.table[kind]) - 1

    def share(self, kind: str, entry: Table) -> int:
        """Adds an entry as `add` does, unless an equal one is already there, and returns its index."""
        key = kind, msgspec.json.encode(entry)
        if key not in self._known:
            self._known[key] = self.add(kind, entry)
        return self._known[key]

    def extension(self, name: str, value: Table) -> Table:
        if name not in (used := self.table.setdefault("extensionsUsed", [])):
            used.append(name)
        return {name: value}

    def view(self, data: bytes, target: int = 0, layout: object = None) -> int:
        """The index of a buffer view of these bytes.

        Equal bytes are stored once for each target and layout.
        """
        key = hashlib.sha256(data).digest(), target, layout
        if key not in self._known:
            view = {"buffer": 0, "byteOffset": self._binary.tell(), "byteLength": len(data)}
            self._known[key] = self.add("bufferViews", view | ({"target": target} if target else {}))
            self._binary.write(data + bytes(-len(data) % 4))
        return self._known[key]

    def accessor(self, rows: NDArray[Any], target: int = 0, *, bounded: bool = False) -> int:
        rows = rows.astype(np.float32, copy=False) if rows.dtype.kind == "f" else rows
        entry = _described(rows, bounded=bounded)
        # Two accessors may share a view of vertices only if it states a stride.
        layout = entry["componentType"], entry["type"], bounded
        return self.share("accessors", entry | {"bufferView": self.view(rows.tobytes(), target, layout)})

    def displacements(self, rows: Float32s) -> int:
        """The index of an accessor for a morph target's offsets. It is sparse unless most vertices move."""
        moved = np.flatnonzero(rows.any(axis=1)).astype(np.uint32)
        if 2 * len(moved) > len(rows):
            return self.accessor(rows, VERTICES, bounded=True)
        moved = moved if len(moved) else np.zeros(1, np.uint32)  # a sparse accessor may not be empty
        sparse = {
            "count": len(moved),
            "indices": {"bufferView": self.view(moved.tobytes()), "componentType": _COMPONENTS["uint32"]},
            "values": {"bufferView": self.view(rows[moved].tobytes())},
        }
        return self.share("accessors", _described(rows, bounded=True) | {"sparse": sparse})

    def glb(self) -> Iterator[bytes]:
        """Yields the whole file, in pieces."""
        length = self._binary.tell()
        text = msgspec.json.encode(self.table | ({"buffers": [{"byteLength": length}]} if length else {}))
        text += b" " * (-len(text) % 4)
        size = 20 + len(text) + (8 + length if length else 0)
        if size >= 1 << 32:
            raise BadValueError("it would be over the 4 GiB that a GLB file can hold")
        yield struct.pack("<4sIII4s", b"glTF", 2, size, len(text), b"JSON") + text
        if length:
            yield struct.pack("<I4s", length, b"BIN\0")
            self._binary.seek(0)
            yield from iter(lambda: self._binary.read(1 << 20), b"")


def _described(rows: NDArray[Any], *, bounded: bool) -> Table:
    entry = {"componentType": _COMPONENTS[rows.dtype.name], "count": len(rows), "type": _TYPES[rows.shape[1]]}
    return entry | ({"min": rows.min(axis=0).tolist(), "max": rows.max(axis=0).tolist()} if bounded else {})
