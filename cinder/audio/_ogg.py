"""Checks the headers of an Ogg file. Its decoder trusts the lengths in them, and crashes on wrong ones."""

import io
import zlib
from typing import BinaryIO

from cinder._errors import BadValueError

_MAGIC = b"OggS"
_PAGE_HEAD, _CHECKSUM = 27, slice(22, 26)
_HEADER_PACKETS = 3
_RATE, _HIGHEST_RATE = slice(12, 16), 768_000  # resampling from a far higher one would stall the mix
_MIRRORED = bytes(int(f"{byte:08b}"[::-1], 2) for byte in range(256))


def require_sound_headers(file: BinaryIO) -> None:
    """Raises if this is an Ogg file with damaged headers. Any other kind of file passes."""
    if file.read(len(_MAGIC)) != _MAGIC:
        return
    file.seek(0)
    packets = [bytearray()]
    while len(packets) <= _HEADER_PACKETS:
        head = bytearray(_take(file, _PAGE_HEAD))
        lengths = _take(file, head[-1])
        body = _take(file, sum(lengths))
        stored, head[_CHECKSUM] = head[_CHECKSUM], bytes(4)
        if stored != _checksum(bytes(head) + lengths + body):
            raise _damaged()
        segments = io.BytesIO(body)
        for length in lengths:
            packets[-1] += segments.read(length)
            if length < 255:
                packets.append(bytearray())
    comments = io.BytesIO(packets[1])
    if comments.read(7) == b"\3vorbis":
        if int.from_bytes(packets[0][_RATE], "little") > _HIGHEST_RATE:
            raise _damaged()
        _take(comments, _length(comments))
        for _ in range(_length(comments)):
            _take(comments, _length(comments))
        if not _take(comments, 1)[0] & 1:
            raise _damaged()


def _checksum(page: bytes) -> bytes:
    """Ogg's CRC is zlib's with every bit in the other order, and nothing inverted."""
    mirrored = zlib.crc32(page.translate(_MIRRORED), 0xFFFFFFFF) ^ 0xFFFFFFFF
    return mirrored.to_bytes(4, "big").translate(_MIRRORED)


def _take(file: BinaryIO, count: int) -> bytes:
    if len(data := file.read(count)) < count:
        raise _damaged()
    return data


def _length(file: BinaryIO) -> int:
    return int.from_bytes(_take(file, 4), "little")


def _damaged() -> BadValueError:
    return BadValueError("this Ogg sound is damaged or cut short; download or export it again")
