"""Opens a .gltf or .glb, told apart by content, and reads its accessors."""

import base64
import binascii
import struct
from pathlib import Path
from typing import Any
from urllib.parse import unquote, urlsplit

import msgspec
import numpy as np
from numpy.typing import NDArray

from cinder._errors import BadValueError, printable, quoted
from cinder._files import PathLike, as_path, decode_text, file_error, read_bytes
from cinder._maths import Float32s
from cinder.gltf._json import Accessor, Document, item

_DTYPES = {5120: "i1", 5121: "u1", 5122: "<i2", 5123: "<u2", 5125: "<u4", 5126: "<f4"}
_WIDTHS = {"SCALAR": 1, "VEC2": 2, "VEC3": 3, "VEC4": 4, "MAT2": 4, "MAT3": 9, "MAT4": 16}
_UNDERSTOOD_EXTENSIONS = {"KHR_mesh_quantization", "KHR_materials_unlit", "KHR_texture_transform"}
_MOST_ELEMENTS = 1 << 25
_JSON_CHUNK, _BINARY_CHUNK = b"JSON", b"BIN\0"


class Container:
    def __init__(self, path: Path) -> None:
        self._path = path
        data = read_bytes(path)
        chunks = _split_glb(data) if data.startswith(b"glTF") else {_JSON_CHUNK: memoryview(data)}
        self.document = _parse(path, bytes(chunks.get(_JSON_CHUNK, b"")))
        self._embedded = chunks.get(_BINARY_CHUNK)
        self._buffers: dict[int, bytes | memoryview] = {}

    def floats(self, index: int, width: int) -> Float32s:
        """Rows of `width`, with normalised integers scaled."""
        accessor, values = self._read(index, width)
        floats = values.astype(np.float32)
        if accessor.normalized and values.dtype.kind != "f":
            floats = np.maximum(floats / np.iinfo(values.dtype).max, -1)
        if not np.isfinite(floats).all():
            raise BadValueError(f"accessor {index} holds values that are not numbers")
        return floats

    def integers(self, index: int, width: int) -> NDArray[np.uint32]:
        values = self._read(index, width)[1]
        if values.dtype.kind != "u":
            raise BadValueError(f"accessor {index} must hold unsigned whole numbers")
        return values.astype(np.uint32)

    def _read(self, index: int, width: int) -> tuple[Accessor, NDArray[Any]]:
        accessor = item(self.document.accessors, index, "accessor")
        if _WIDTHS[accessor.type] != width:
            raise BadValueError(f"accessor {index} is a {accessor.type}, where rows of {width} are needed")
        if accessor.count > _MOST_ELEMENTS:
            raise BadValueError(f"accessor {index} has {accessor.count} elements, over {_MOST_ELEMENTS}")
        dtype = np.dtype(_DTYPES[accessor.component_type])
        if accessor.buffer_view is None:
            values = np.zeros((accessor.count, width), dtype)
        else:
            values = self._view(accessor.buffer_view, accessor.byte_offset, dtype, accessor.count, width)
        if sparse := accessor.sparse:
            where, what = sparse.indices, sparse.values
            kind = np.dtype(_DTYPES[where.component_type])
            changed = self._view(where.buffer_view, where.byte_offset, kind, sparse.count, 1)[:, 0]
            if sparse.count and changed.max() >= accessor.count:
                raise BadValueError(f"accessor {index} has a sparse index past its end")
            values = values.copy()
            values[changed] = self._view(what.buffer_view, what.byte_offset, dtype, sparse.count, width)
        return accessor, values

    def _view(self, index: int, offset: int, dtype: np.dtype[Any], count: int, width: int) -> NDArray[Any]:
        if count == 0:
            return np.empty((0, width), dtype)
        view = item(self.document.buffer_views, index, "buffer view")
        data = self._buffer(view.buffer)
        stride = view.byte_stride or width * dtype.itemsize
        needed = offset + stride * (count - 1) + width * dtype.itemsize
        if needed > view.byte_length or view.byte_offset + view.byte_length > len(data):
            raise BadValueError(f"buffer view {index} reaches past the end of its data")
        return np.ndarray((count, width), dtype, data, view.byte_offset + offset, (stride, dtype.itemsize))

    def _buffer(self, index: int) -> bytes | memoryview:
        if index not in self._buffers:
            uri = item(self.document.buffers, index, "buffer").uri
            if uri is not None:
                self._buffers[index] = self._fetch(uri)
            elif self._embedded is not None and index == 0:
                self._buffers[index] = self._embedded
            else:
                raise BadValueError(f"buffer {index} has no data")
        return self._buffers[index]

    def _fetch(self, uri: str) -> bytes:
        if uri.startswith("data:"):
            try:
                return base64.b64decode(uri.partition(",")[2])
            except (binascii.Error, ValueError):
                raise BadValueError("an embedded buffer is not valid base64") from None
        if uri.startswith(("//", "\\\\")) or len(urlsplit(uri.partition("/")[0]).scheme) > 1:
            raise file_error(self._path, f"{quoted(uri)} is not a local file. Put it beside the model.")
        return read_bytes(self._path.parent / _relative_path(uri))


def _relative_path(uri: str) -> str:
    return unquote(uri).replace("\\", "/")


def companion_files(path: PathLike) -> list[str]:
    """The files that a model refers to in or below its folder, which must travel with it."""
    file = as_path(path)
    try:
        document = Container(file).document
    except BadValueError as error:
        raise file_error(file, f"{error}.") from None
    uris = [each.uri for each in document.buffers] + [each.uri for each in document.images]
    names = [_relative_path(uri) for uri in uris if uri and not uri.startswith("data:")]
    below = [name for name in names if not Path(name).is_absolute() and ".." not in Path(name).parts]
    return [name for name in below if (file.parent / name).is_file()]


def _split_glb(data: bytes) -> dict[bytes, memoryview]:
    if len(data) < 20:
        raise BadValueError("it is cut short")
    version, length = struct.unpack_from("<II", data, 4)
    if version != 2:
        raise BadValueError(f"it is glTF version {version}, and Cinder reads version 2")
    if length > len(data):
        raise BadValueError(f"it is cut short: it should have {length} bytes and has {len(data)}")
    chunks: dict[bytes, memoryview] = {}
    offset = 12
    while offset + 8 <= length:
        size, kind = struct.unpack_from("<I4s", data, offset)
        offset += 8 + size
        if offset > length:
            raise BadValueError("a chunk reaches past the end of the file")
        chunks.setdefault(kind, memoryview(data)[offset - size : offset])
    return chunks


def _parse(path: Path, data: bytes) -> Document:
    if data.startswith((b"Kaydara FBX", b"; FBX")):
        raise file_error(path, "this is an FBX file. Convert it to glTF, for example with Blender.")
    if data.startswith(b"version https://git-lfs"):
        raise file_error(path, "this is a Git LFS pointer, not the model. Run `git lfs pull`.")
    try:
        document = msgspec.json.decode(decode_text(data).rstrip("\0"), type=Document, strict=False)
    except (msgspec.DecodeError, RecursionError) as error:
        raise BadValueError(f"it is not valid glTF ({printable(error)})") from None
    if not document.asset.version.startswith("2"):
        raise BadValueError(f"it is glTF version {printable(document.asset.version)}, and Cinder reads 2")
    for extension in document.extensions_required:
        if extension not in _UNDERSTOOD_EXTENSIONS:
            problem = (
                f"it needs the extension {quoted(extension)}, which Cinder lacks. Export it without that."
            )
            raise file_error(path, problem)
    return document
