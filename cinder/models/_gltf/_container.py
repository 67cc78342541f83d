"""An open glTF file: its buffers, their views, and the accessors into those."""

import contextlib
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cinder._errors import BadValueError, quoted
from cinder._files import file_error
from cinder._maths import Float32s
from cinder.models._gltf._document import read_document
from cinder.models._gltf._json import Accessor, Meshopt, item
from cinder.models._limits import MOST_ELEMENTS, Budget, require_within
from cinder.models._report import Report
from cinder.models._uris import Fetcher, UnreachableError

_FLOAT = 5126
_CODES = {5120: "i1", 5121: "u1", 5122: "<i2", 5123: "<u2", 5125: "<u4", _FLOAT: "<f4"}
_DTYPES = {component: np.dtype(code) for component, code in _CODES.items()}
_WIDTHS = {"SCALAR": 1, "VEC2": 2, "VEC3": 3, "VEC4": 4, "MAT2": 4, "MAT3": 9, "MAT4": 16}


class Container:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.report = Report()
        self.budget = Budget()
        self.fetcher = Fetcher(path, self.budget, self.report)
        self.document, self._embedded = read_document(path, self.report)
        self._buffers: dict[int, memoryview] = {}
        self._buffer_floats: dict[int, Float32s] = {}
        self._views: dict[int, memoryview] = {}

    def named_files(self) -> Iterator[tuple[Path, int | None]]:
        """Yields the file of each buffer, with its stated length, and of each image. It reads none."""
        buffers = [(each.uri, each.byte_length) for each in self.document.buffers]
        for uri, length in (*buffers, *((each.uri, None) for each in self.document.images)):
            if uri and uri[:5].lower() != "data:":
                with contextlib.suppress(UnreachableError):
                    yield self.fetcher.locate(uri), length

    def accessor(self, index: int) -> Accessor:
        accessor = item(self.document.accessors, index, "accessor")
        if accessor.count > MOST_ELEMENTS:
            require_within(accessor.count, MOST_ELEMENTS, f"elements in accessor {index}")
        return accessor

    def floats(self, index: int, *widths: int, only: NDArray[np.uint32] | None = None) -> Float32s:
        """An accessor's rows, which must have one of `widths`, as floats.

        They are not checked to be finite.
        """
        if only is None and (plain := self._plain_floats(index, widths[0])) is not None:
            return plain
        values = self._read(index, widths, None if only is None else len(only))
        return as_floats(values if only is None else values[only], self.document.accessors[index])

    def indices(self, index: int) -> NDArray[np.uint32]:
        values = self._read(index, (1,))[:, 0]
        if values.dtype.kind == "f":
            raise BadValueError(f"accessor {index} holds fractions, where indices are needed")
        return values.astype(np.uint32)

    def view(self, index: int) -> memoryview:
        if index not in self._views:
            view = item(self.document.buffer_views, index, "buffer view")
            if packed := view.extensions and (view.extensions.meshopt or view.extensions.older_meshopt):
                self._views[index] = self._unpack(index, packed)
            else:
                self._views[index] = self._slice(index, view.buffer, view.byte_offset, view.byte_length)
        return self._views[index]

    def _plain_floats(self, index: int, width: int) -> Float32s | None:
        """The rows, if they are packed floats in a buffer that is already read, and nothing is amiss.

        A character's clips have ten thousand such accessors, which `_read` takes three times as long over.
        """
        try:
            accessor = self.document.accessors[index]
            if accessor.buffer_view is None or accessor.sparse or accessor.component_type != _FLOAT:
                return None
            view = self.document.buffer_views[accessor.buffer_view]
            data = self._buffer_floats[view.buffer]
        except LookupError:
            return None
        count, start = accessor.count, view.byte_offset + accessor.byte_offset
        size = 4 * width * count
        if (
            view.byte_stride
            or view.extensions
            or _WIDTHS[accessor.type] != width
            or not 0 < count <= MOST_ELEMENTS
            or start % 4
            or not start + size <= view.byte_offset + view.byte_length <= 4 * len(data)
            or size > self.budget.left
        ):
            return None
        self.budget.left -= size
        return data[start // 4 : (start + size) // 4].reshape(count, width)

    def _read(self, index: int, widths: tuple[int, ...], kept: int | None = None) -> NDArray[Any]:
        accessor = self.accessor(index)
        dtype, count, width = _DTYPES[accessor.component_type], accessor.count, _WIDTHS[accessor.type]
        if width not in widths:
            raise BadValueError(
                f"accessor {index} is a {accessor.type}, where rows of {widths[0]} are needed"
            )
        copied = count if kept is None or accessor.sparse else kept
        self.budget.spend(4 * copied * width, f"accessor {index}")
        if accessor.buffer_view is None:
            values = np.zeros((count, width), dtype)
        else:
            values = self._rows(index, accessor.buffer_view, accessor.byte_offset, dtype, count, width)
        if sparse := accessor.sparse:
            where, what = sparse.indices, sparse.values
            kind = _DTYPES[where.component_type]
            changed = self._rows(index, where.buffer_view, where.byte_offset, kind, sparse.count, 1)[:, 0]
            if sparse.count > count or (sparse.count and changed.max() >= count):
                raise BadValueError(f"accessor {index} has a sparse index past its {count} elements")
            values = values.copy()
            values[changed] = self._rows(
                index, what.buffer_view, what.byte_offset, dtype, sparse.count, width
            )
        return values

    def _rows(
        self, accessor: int, view: int, offset: int, dtype: np.dtype[Any], count: int, width: int
    ) -> NDArray[Any]:
        if count == 0:
            return np.empty((0, width), dtype)
        data, size = self.view(view), width * dtype.itemsize
        stride = self.document.buffer_views[view].byte_stride or size
        if stride < size:
            raise BadValueError(f"accessor {accessor} has elements of {size} bytes, at a stride of {stride}")
        if offset + stride * (count - 1) + size > len(data):
            raise BadValueError(f"accessor {accessor} reaches past the end of buffer view {view}")
        return np.ndarray((count, width), dtype, data, offset, (stride, dtype.itemsize))

    def _slice(self, view: int, buffer: int, offset: int, length: int) -> memoryview:
        data = self._buffer(buffer)
        if offset + length > len(data):
            raise BadValueError(f"buffer view {view} reaches past the end of buffer {buffer}")
        return data[offset : offset + length]

    def _unpack(self, view: int, packed: Meshopt) -> memoryview:
        import meshopt  # few files need it

        data = self._slice(view, packed.buffer, packed.byte_offset, packed.byte_length)
        self.budget.spend(packed.count * packed.byte_stride, f"buffer view {view}")
        try:
            rows = meshopt.decode_gltf_buffer(
                bytes(data), packed.count, packed.byte_stride, packed.mode, packed.filter
            )
        except (ValueError, RuntimeError) as error:
            raise BadValueError(f"the meshopt data of buffer view {view} is damaged ({error})") from None
        return memoryview(rows.tobytes())

    def _buffer(self, index: int) -> memoryview:
        if index not in self._buffers:
            buffer = item(self.document.buffers, index, "buffer")
            if buffer.uri:
                try:
                    data = memoryview(self.fetcher.fetch(buffer.uri))
                except UnreachableError as error:
                    raise file_error(self.path, f"buffer {index} {error}") from None
            elif self._embedded is not None and index == 0:
                data = self._embedded
            else:
                raise BadValueError(f"buffer {index} has no data")
            if len(data) < buffer.byte_length:
                file = self.fetcher.files.get(buffer.uri or "")
                raise BadValueError(
                    f"buffer {index}{f', in {quoted(file.name)},' if file else ''} is cut short: "
                    f"it should have {buffer.byte_length:,} bytes and has {len(data):,}"
                )
            self._buffers[index] = data
            self._buffer_floats[index] = np.frombuffer(data, _DTYPES[_FLOAT], len(data) // 4)
        return self._buffers[index]


def as_floats(values: NDArray[Any], accessor: Accessor) -> Float32s:
    floats = values.astype(np.float32, order="C", copy=False)
    stored = _DTYPES[accessor.component_type]
    if accessor.normalized and values.dtype.kind != "f" and stored.kind != "f":
        return np.asarray(np.maximum(floats / np.iinfo(stored).max, -1), np.float32)
    return floats
