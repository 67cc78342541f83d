"""Reads what the decoders pass over in a sound file: its speakers, and whether it is whole."""

import io
import re
from collections.abc import Iterator
from typing import BinaryIO, Literal

from msgspec import Struct

from cinder.audio._mp3 import is_mp3_cut
from cinder.audio._ogg import header_packets, ogg_fault
from cinder.audio._speakers import STANDARD_LAYOUTS, layout_of_mask

CUT_SHORT = "this sound is cut short, so only a part of it plays; download or export it again"
_OGG_FAULTS = {
    "cut": CUT_SHORT,
    "damaged": "this sound is damaged, so only a part of it plays; download or export it again",
    "chained": "this file holds several sounds in a row, and only the first plays; export them as one",
}
_FLAC_MASK = re.compile(rb"WAVEFORMATEXTENSIBLE_CHANNEL_MASK=0x([0-9a-f]{1,8})", re.IGNORECASE)
_FLAC_COMMENTS, _FLAC_LAST = 4, 0x80
_MOST_CHUNKS = 10_000


class Container(Struct, frozen=True):
    layouts: tuple[str, ...] = ()
    """The speaker layouts that it may have. The first that fits its channels is the one."""
    fault: str | None = None
    frames: int = 0
    """How many it claims, if only decoding can tell whether they are there."""


class _Chunking(Struct, frozen=True):
    start: int
    order: Literal["little", "big"]
    name_size: int = 4
    length_size: int = 4
    alignment: int = 2
    counts_head: bool = False


_CHUNKINGS = {
    b"RIFF": _Chunking(12, "little"),
    b"RF64": _Chunking(12, "little"),
    b"RIFX": _Chunking(12, "big"),
    b"FORM": _Chunking(12, "big"),  # AIFF
    b"riff": _Chunking(40, "little", 16, 8, 8, counts_head=True),  # Wave64
}


def read_container(file: BinaryIO) -> Container:
    """Call this before a decoder sees the file. It raises only for damage that would crash one."""
    size = file.seek(0, io.SEEK_END)
    start = 0
    while (head := _read(file, start, 10)).startswith(b"ID3") and len(head) == 10:
        start += 10 + sum((byte & 0x7F) << 7 * place for place, byte in enumerate(reversed(head[6:])))
    if chunking := _CHUNKINGS.get(head[:4]):
        return _wav(file, size, chunking)
    if head.startswith(b"fLaC"):
        return _flac(file, start + 4)
    if head.startswith(b"OggS"):
        return _ogg(file, start)
    return Container(fault=CUT_SHORT if is_mp3_cut(file, start, size) else None)


def _read(file: BinaryIO, at: int, count: int) -> bytes:
    file.seek(at)
    return file.read(count)


def _chunks(file: BinaryIO, size: int, form: _Chunking) -> Iterator[tuple[bytes, int, int]]:
    """The name, place and length of each."""
    at, head_size = form.start, form.name_size + form.length_size
    for _ in range(_MOST_CHUNKS):
        if at + head_size > size:
            return
        head = _read(file, at, head_size)
        length = max(int.from_bytes(head[form.name_size :], form.order) - head_size * form.counts_head, 0)
        yield head[:4], at + head_size, length
        at += head_size + length + -length % form.alignment


def _wav(file: BinaryIO, size: int, form: _Chunking) -> Container:
    layouts: tuple[str, ...] = ()
    long_length = None
    for name, at, length in _chunks(file, size, form):
        if name == b"ds64":
            long_length = int.from_bytes(_read(file, at + 8, 8), "little")
        elif name == b"fmt " and length >= 24:
            body = _read(file, at, 24)
            if int.from_bytes(body[:2], form.order) == 0xFFFE:
                layouts = (layout_of_mask(int.from_bytes(body[20:], form.order)),)
        elif name in {b"data", b"SSND"}:
            # A program that writes to a pipe cannot go back, and leaves about the greatest length there is.
            is_unknown = length == 0xFFFF_FFFF or 0x7FFF_0000 <= length <= 0x8000_0000 or length >= 1 << 62
            claimed = long_length or (0 if is_unknown else length)
            return Container(layouts, CUT_SHORT if at + claimed > size else None)
    return Container(layouts)


def _flac(file: BinaryIO, at: int) -> Container:
    frames = int.from_bytes(_read(file, at + 17, 5)) & (1 << 36) - 1
    comments = b""
    for _ in range(_MOST_CHUNKS):
        if len(head := _read(file, at, 4)) < 4:
            break
        length = int.from_bytes(head[1:])
        if head[0] & ~_FLAC_LAST == _FLAC_COMMENTS:
            comments = file.read(length)
        if comments or head[0] & _FLAC_LAST:
            break
        at += 4 + length
    return Container(_flac_layouts(comments), frames=frames)


def _flac_layouts(comments: bytes) -> tuple[str, ...]:
    return (*(layout_of_mask(int(mask, 16)) for mask in _FLAC_MASK.findall(comments)[:1]), *STANDARD_LAYOUTS)


def _ogg(file: BinaryIO, start: int) -> Container:
    file.seek(start)
    identity, comments = header_packets(file)
    file.seek(start)
    fault = ogg_fault(file)
    layouts = _flac_layouts(comments) if identity.startswith(b"\x7fFLAC") else STANDARD_LAYOUTS
    return Container(layouts, _OGG_FAULTS[fault] if fault else None)
