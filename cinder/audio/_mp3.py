"""Walks the frames of an MP3 file, which has no other way to show where it should end."""

import re
from typing import BinaryIO

_FIRST_BYTES = 1 << 16
# Of layer III, in kbit/s and hertz, by the numbers in a frame's header.
_BIT_RATES = (0, 32, 40, 48, 56, 64, 80, 96, 112, 128, 160, 192, 224, 256, 320, 0)
_LOW_BIT_RATES = (0, 8, 16, 24, 32, 40, 48, 56, 64, 80, 96, 112, 128, 144, 160, 0)
_RATES = (44_100, 48_000, 32_000, 0)
_RATE_DIVISORS = {3: 1, 2: 2, 0: 4}  # MPEG 1, 2 and 2.5


def is_mp3_cut(file: BinaryIO, start: int, size: int) -> bool:
    """Whether it ends within a frame, or has fewer than its first one counts. False for any other file."""
    file.seek(start)
    first = file.read(_FIRST_BYTES)
    for sync in re.finditer(b"\xff", first):
        at = sync.start()
        if (length := _frame_length(first[at : at + 4])) and _frame_length(first[at + length :][:4]):
            break
    else:
        return False
    claimed_frames, claimed_bytes = _claims(first[at : at + length])
    at, frames = at + start, 0
    while True:
        file.seek(at)
        if not (length := _frame_length(head := file.read(4))):
            break
        at, frames = at + length, frames + 1
    if at > size or (len(head) < 4 and head.startswith(b"\xff")):
        return True
    return frames < claimed_frames and (at == size or claimed_bytes > size)


def _frame_length(head: bytes) -> int:
    """It is zero if this is not a frame's header."""
    if len(head) < 4 or head[0] != 0xFF or head[1] & 0xE6 != 0xE2:
        return 0
    divisor, rate = _RATE_DIVISORS.get(head[1] >> 3 & 3), _RATES[head[2] >> 2 & 3]
    bit_rate = (_BIT_RATES if divisor == 1 else _LOW_BIT_RATES)[head[2] >> 4]
    if not (divisor and rate and bit_rate):
        return 0
    return (144_000 if divisor == 1 else 72_000) * bit_rate * divisor // rate + (head[2] >> 1 & 1)


def _claims(frame: bytes) -> tuple[int, int]:
    """The counts of frames and of bytes that an encoder left in the first frame, or zeros."""
    if frame[36:40] == b"VBRI":
        return int.from_bytes(frame[50:54]), int.from_bytes(frame[46:50])
    if (tag := re.search(b"(?:Xing|Info)\0\0\0(.)(.{4})(.{4})", frame[:54], re.DOTALL)) and tag[1][0] & 1:
        return int.from_bytes(tag[2]), int.from_bytes(tag[3]) if tag[1][0] & 2 else 0
    return 0, 0
