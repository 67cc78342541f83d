"""Reads the header of a Draco stream, to learn how much memory decoding it would take."""

import io
import struct

_HEADER = struct.Struct("<5sBBBBH")
_HAS_METADATA = 0x8000
_MESH, _SEQUENTIAL = 1, 0


def claimed_counts(data: memoryview) -> tuple[int, int]:
    """The stream's vertex and triangle counts, or zeros for a damaged header, which decoding reports."""
    stream = io.BytesIO(data)
    try:
        _, major, minor, geometry, method, flags = _HEADER.unpack(stream.read(_HEADER.size))
        if flags & _HAS_METADATA:
            for _ in range(_varint(stream)):
                _varint(stream)
                _skip_metadata(stream)
            _skip_metadata(stream)
        if geometry != _MESH:
            return _fixed(stream), 0
        if method == _SEQUENTIAL:
            number = _varint if (major, minor) >= (2, 2) else _fixed
            triangles = number(stream)
            return number(stream), triangles
        number = _varint if major >= 2 else _fixed
        stream.read(1)
        if (major, minor) < (2, 2):
            number(stream)
        return number(stream), number(stream)
    except (struct.error, IndexError):
        return 0, 0


def _skip_metadata(stream: io.BytesIO) -> None:
    tables = 1
    while tables:
        for _ in range(_varint(stream)):
            stream.read(stream.read(1)[0])
            stream.read(_varint(stream))
        tables += _varint(stream) - 1
        if tables:
            stream.read(stream.read(1)[0])  # the name of the next nested table


def _fixed(stream: io.BytesIO) -> int:
    return int.from_bytes(stream.read(4), "little")


def _varint(stream: io.BytesIO) -> int:
    value = 0
    for shift in range(0, 35, 7):
        byte = stream.read(1)[0]
        value |= (byte & 0x7F) << shift
        if byte < 0x80:
            break
    return value
