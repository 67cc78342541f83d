"""Sound files made byte by byte, so that nothing of Cinder's has a hand in them."""

import struct
from pathlib import Path

import numpy as np

from cinder.audio import AudioEngine
from tests.abuse.specimens import crc

# Vorbis from libvorbis, named by their channels: 1.25 s with each speaker's tone at 0.3. They are at 8 kHz,
# but for the 5.1 at 44.1 kHz, since only at such a rate does libvorbis couple its channels.
OGGS = Path(__file__).parent / "layouts"
_WAVE64_NAME_END = bytes.fromhex("f3acd3118cd100c04f8edb8a")


def _pcm(samples, order="<"):
    return (np.asarray(samples) * 32767).round().astype(f"{order}i2").tobytes()


def _format(samples, rate, mask, order="<"):
    channels, tag = samples.shape[1], 1 if mask is None else 0xFFFE
    body = struct.pack(f"{order}HHIIHH", tag, channels, rate, 2 * channels * rate, 2 * channels, 16)
    if mask is not None:
        body += struct.pack("<HHI", 22, 16, mask) + bytes.fromhex("0100000000001000800000aa00389b71")
    return body


def _chunk(name, body, order="<", length=None):
    return name + struct.pack(f"{order}I", length or len(body)) + body + bytes(len(body) % 2)


def wav(samples, rate, mask=None, length=None):
    chunks = _chunk(b"fmt ", _format(samples, rate, mask)) + _chunk(b"note", b"odd")
    return _chunk(b"RIFF", b"WAVE" + chunks + _chunk(b"data", _pcm(samples), length=length))


def float_wav(samples, rate):
    head = _chunk(b"fmt ", struct.pack("<HHIIHH", 3, 1, rate, 4 * rate, 4, 32))
    return _chunk(b"RIFF", b"WAVE" + head + _chunk(b"data", samples.astype("<f4").tobytes()))


def rifx(samples, rate):
    chunks = _chunk(b"fmt ", _format(samples, rate, None, ">"), ">") + _chunk(
        b"data", _pcm(samples, ">"), ">"
    )
    return _chunk(b"RIFX", b"WAVE" + chunks, ">")


def rf64(samples, rate, mask=None):
    data, unknown = _pcm(samples), 0xFFFF_FFFF
    rest = _chunk(b"fmt ", _format(samples, rate, mask)) + _chunk(b"data", data, length=unknown)
    sizes = _chunk(b"ds64", struct.pack("<QQQI", 40 + len(rest), len(data), len(samples), 0))
    return _chunk(b"RF64", b"WAVE" + sizes + rest, length=unknown)


def wave64(samples, rate, mask=None):
    body = b"wave" + _WAVE64_NAME_END
    for name, data in ((b"fmt ", _format(samples, rate, mask)), (b"data", _pcm(samples))):
        body += name + _WAVE64_NAME_END + struct.pack("<Q", 24 + len(data)) + data + bytes(-len(data) % 8)
    return b"riff" + bytes.fromhex("2e91cf11a5d628db04c10000") + struct.pack("<Q", 24 + len(body)) + body


def _crc16(data):
    value = 0
    for byte in data:
        value = (value << 8 & 0xFFFF) ^ _CRC16[value >> 8 ^ byte]
    return value.to_bytes(2)


_CRC16 = [int.from_bytes(crc(bytes([byte]), 0x8005, 16)) for byte in range(256)]


def flac(samples, rate, mask=None):
    """Its frames hold their samples verbatim."""
    frames, channels = samples.shape
    layout = rate << 44 | channels - 1 << 41 | 15 << 36 | frames
    data = b"fLaC\0\0\0\x22" + (1024).to_bytes(2) * 2 + bytes(6) + layout.to_bytes(8) + bytes(16)
    tags = [] if mask is None else [b"WAVEFORMATEXTENSIBLE_CHANNEL_MASK=0x%04X" % mask]
    comments = struct.pack("<II", 0, len(tags)) + b"".join(struct.pack("<I", len(tag)) + tag for tag in tags)
    data += b"\x84" + len(comments).to_bytes(3) + comments
    for number, first in enumerate(range(0, frames, 1024)):
        block = samples[first : first + 1024]
        head = b"\xff\xf8\x70" + bytes([channels - 1 << 4 | 8, number]) + (len(block) - 1).to_bytes(2)
        frame = head + crc(head, 0x07, 8) + b"".join(b"\2" + _pcm(each, ">") for each in block.T)
        data += frame + _crc16(frame)
    return data


def silent_mp3(frames, counted):
    """Each frame is 1,152 samples of 48 kHz mono at 64 kbit/s, which take 192 bytes."""
    head = b"\xff\xfb\x54\xc0"
    count = head + bytes(17) + b"Info" + struct.pack(">III", 3, frames, 192 * (frames + 1))
    return (
        b"ID3\3\0\0\0\0\1\0"
        + bytes(128)
        + count.ljust(192, b"\0") * counted
        + head.ljust(192, b"\0") * frames
    )


def heard(path, seconds=1.0, rate=48_000, **options):
    """The mix of one voice, and that voice's warnings."""
    with AudioEngine(headless=True, sample_rate=rate) as engine:
        voice = engine.play(path, **options)
        return engine.render(round(seconds * rate)), voice.warnings
