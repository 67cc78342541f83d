"""Tells from its first bytes what a file is, so that one kind is never written over another."""

import re

from msgspec import Struct

HEAD = 1 << 20
"""How many bytes `kind_of` wants. A text file's comments, or a GLB's nodes, come before what tells."""


class FileKind(Struct, frozen=True):
    noun: str
    signature: bytes
    """A pattern that its content begins with."""
    names: str = ""
    """For a kind that Cinder writes, a glob of its names. That vouches for a damaged file."""


def _line(pattern: bytes) -> bytes:
    """Matches a text file that has such a line, after any byte order mark."""
    return rb"(?:.*?[\r\n])??[ \t\x80-\xff]*+" + pattern


_KINDS = (
    FileKind("a VRM model", rb'glTF.*?"VRM(?:C_vrm(?:_animation)?)?"\s*:\s*\{'),
    FileKind("a GLB model", rb"glTF", "*.glb"),
    FileKind("a WAV sound", rb"(?:RIFF|RF64).{4}WAVE", "*.wav"),
    FileKind("a PNG image", rb"\x89PNG", "*.png"),
    FileKind("a cooked skeleton", rb"CSKL", "*.cskel"),
    FileKind("a cooked clip", rb"CCLP", "*.cclip"),
    FileKind("a take", rb"[\x81-\x8f]\xabcinder_take", "*.take"),
    FileKind("a compressed sound", rb"fLaC|OggS|ID3"),
    FileKind("a JPEG or WebP image", rb"\xff\xd8\xff|RIFF.{4}WEBP"),
    FileKind("an FBX model", rb"Kaydara FBX"),
)
_TEXT_KINDS = (
    FileKind("a report", rb'\{\s*"ticks":.*"leaks":', "*.json"),
    FileKind("a project", _line(rb"""["']?cinder_project\b"""), "*.toml"),
    FileKind("a bindings file", _line(rb"(?i:cinder-input)\b"), "*bindings*"),
    FileKind("an FBX model", rb"[\x80-\xff]*; FBX"),
    FileKind("a BVH model", _line(rb"HIERARCHY\b")),
)


def kind_of(head: bytes) -> FileKind | None:
    """The kind of a file that begins with these bytes, if it is one that Cinder knows."""
    head = head[:HEAD]
    narrow = head.replace(b"\0", b"")  # which makes UTF-16 legible enough
    candidates = (*((kind, head) for kind in _KINDS), *((kind, narrow) for kind in _TEXT_KINDS))
    return next((kind for kind, data in candidates if re.match(kind.signature, data, re.DOTALL)), None)


def binary_kind_of(head: bytes) -> FileKind | None:
    """What `kind_of` says, unless that is a kind of text file."""
    return kind if (kind := kind_of(head[:4096])) in _KINDS else None


def kind_with_suffix(suffix: str) -> FileKind | None:
    return next((kind for kind in (*_KINDS, *_TEXT_KINDS) if kind.names == f"*{suffix}"), None)
