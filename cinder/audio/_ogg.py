"""Checks an Ogg file. Its decoder crashes on wrong lengths in the headers, and is silent about the rest."""

import io
import zlib
from typing import BinaryIO, Literal

from cinder._errors import BadValueError

_MAGIC = b"OggS"
_PAGE_HEAD, _CHECKSUM = 27, slice(22, 26)
_FLAGS, _FIRST_PAGE, _LAST_PAGE = 5, 2, 4
_HEADER_PACKETS = 3
_RATE, _HIGHEST_RATE = slice(12, 16), 768_000  # resampling from a far higher one would stall the mix
_MIRRORED = bytes(int(f"{byte:08b}"[::-1], 2) for byte in range(256))


def header_packets(file: BinaryIO) -> tuple[bytes, bytes]:
    """The first two packets, which identify the sound and hold its comments. It raises if any is damaged."""
    packets = [bytearray()]
    while len(packets) <= _HEADER_PACKETS:
        _, lengths, body, is_sound = _page(file)
        if not is_sound:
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
    return bytes(packets[0]), bytes(packets[1])


def ogg_fault(file: BinaryIO) -> Literal["cut", "damaged", "chained"] | None:
    """Reads every page, up to the one that says that it is the last."""
    flags = 0
    while not flags & _LAST_PAGE:
        try:
            flags, _, _, is_sound = _page(file)
        except BadValueError:
            return "cut"
        if not is_sound:
            return "damaged"
    following = file.read(_PAGE_HEAD)
    is_page = len(following) == _PAGE_HEAD and following.startswith(_MAGIC)
    return "chained" if is_page and following[_FLAGS] & _FIRST_PAGE else None


def _page(file: BinaryIO) -> tuple[int, bytes, bytes, bool]:
    """Its flags, the lengths of its segments, its body, and whether its checksum is right."""
    head = bytearray(_take(file, _PAGE_HEAD))
    lengths = _take(file, head[-1])
    body = _take(file, sum(lengths))
    stored, head[_CHECKSUM] = head[_CHECKSUM], bytes(4)
    return head[_FLAGS], lengths, body, stored == _checksum(bytes(head) + lengths + body)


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
