"""The cooked files: .cskel for a skeleton and .cclip for a clip."""

import struct
import zlib
from collections.abc import Callable
from typing import Annotated, TypeVar

import msgspec
import numpy as np
from msgspec import Meta, Struct
from numpy.typing import ArrayLike

from cinder._errors import printable
from cinder._files import LFS_POINTER, PathLike, file_error, read_bytes, within_memory
from cinder._maths import Floats
from cinder._writing import write_file
from cinder.anim._clips import LARGEST_NUMBER, ChannelPath, Clip, ClipChannel, Interpolation
from cinder.anim._skeleton import Skeleton, Skin

SKELETON_MAGIC, CLIP_MAGIC = b"CSKL", b"CCLP"
_NOUNS = {SKELETON_MAGIC: "skeleton", CLIP_MAGIC: "clip"}
_VERSION = 1
_HEADER = struct.Struct("<4sII")  # the magic, the version and the CRC-32 of the rest

_Index = Annotated[int, Meta(ge=0, lt=2**31)]
_Parent = Annotated[int, Meta(ge=-1, lt=2**31)]
Stored = TypeVar("Stored")
Built = TypeVar("Built")


class _StoredSkin(Struct):
    bones: tuple[_Index, ...]
    inverse_binds: bytes
    to_mesh: bytes


class _StoredSkeleton(Struct):
    names: tuple[str, ...]
    nodes: tuple[_Index, ...]
    parents: tuple[_Parent, ...]
    rest: bytes
    skins: list[_StoredSkin]
    morphs: list[tuple[_Index, bytes]]


class _StoredChannel(Struct):
    node: _Index
    path: ChannelPath
    interpolation: Interpolation
    components: Annotated[int, Meta(ge=1, lt=2**31)]
    times: bytes
    values: bytes


class _StoredClip(Struct):
    name: str
    hierarchy: list[tuple[_Index, str, _Parent]]
    channels: list[_StoredChannel]


def save_skeleton(skeleton: Skeleton, path: PathLike) -> None:
    """Writes a skeleton to a .cskel file."""
    skins = [
        _StoredSkin(skin.bones, _pack(skin.inverse_binds, "<f8"), _pack(skin.to_mesh, "<f8"))
        for skin in skeleton.skins
    ]
    morphs = [(node, _pack(weights, "<f8")) for node, weights in skeleton.morphs.items()]
    rest = _pack(skeleton.rest, "<f8")
    stored = _StoredSkeleton(skeleton.names, skeleton.nodes, skeleton.parents, rest, skins, morphs)
    _write(path, SKELETON_MAGIC, stored)


def load_skeleton(path: PathLike) -> Skeleton:
    """Reads a skeleton from a .cskel file."""
    return _read(path, SKELETON_MAGIC, _StoredSkeleton, _skeleton)


def save_clip(clip: Clip, path: PathLike) -> None:
    """Writes a clip to a .cclip file."""
    channels = [
        _StoredChannel(
            c.node, c.path, c.interpolation, c.components, _pack(c.times, "<f4"), _pack(c.values, "<f4")
        )
        for c in clip.channels
    ]
    hierarchy = [(node, name, parent) for node, (name, parent) in clip.hierarchy.items()]
    _write(path, CLIP_MAGIC, _StoredClip(clip.name, hierarchy, channels))


def load_clip(path: PathLike) -> Clip:
    """Reads a clip from a .cclip file."""
    return _read(path, CLIP_MAGIC, _StoredClip, _clip)


def _skeleton(stored: _StoredSkeleton) -> Skeleton:
    count = len(stored.names)
    if not count == len(stored.nodes) == len(set(stored.nodes)) == len(stored.parents):
        raise ValueError("its names, nodes and parents do not match")
    if any(parent >= bone for bone, parent in enumerate(stored.parents)):
        raise ValueError("a bone comes before its parent")
    if any(bone >= count for skin in stored.skins for bone in skin.bones):
        raise ValueError("a skin uses a bone that it lacks")
    skins = tuple(
        Skin(s.bones, _unpack(s.inverse_binds, "<f8", len(s.bones), 4, 4), _unpack(s.to_mesh, "<f8", 4, 4))
        for s in stored.skins
    )
    morphs = {node: tuple(_unpack(weights, "<f8", -1).tolist()) for node, weights in stored.morphs}
    rest = _unpack(stored.rest, "<f8", count, 10)
    return Skeleton(stored.names, stored.nodes, stored.parents, rest, skins, morphs)


def _clip(stored: _StoredClip) -> Clip:
    channels = tuple(
        ClipChannel(
            c.node,
            c.path,
            c.interpolation,
            _unpack(c.times, "<f4", -1),
            _unpack(c.values, "<f4", -1, c.components),
        )
        for c in stored.channels
    )
    return Clip(stored.name, channels, {node: (name, parent) for node, name, parent in stored.hierarchy})


def _pack(numbers: ArrayLike, dtype: str) -> bytes:
    return np.asarray(numbers, dtype).tobytes()


def _unpack(data: bytes, dtype: str, *shape: int) -> Floats:
    numbers = np.frombuffer(data, dtype).reshape(shape)
    if not (np.abs(numbers) <= LARGEST_NUMBER).all():
        raise ValueError("it holds values that are not numbers")
    return numbers


def _write(path: PathLike, magic: bytes, stored: Struct) -> None:
    body = msgspec.msgpack.encode(stored)
    write_file(path, _HEADER.pack(magic, _VERSION, zlib.crc32(body)) + body)


def _read(path: PathLike, magic: bytes, kind: type[Stored], build: Callable[[Stored], Built]) -> Built:
    data = read_bytes(path)
    if data.startswith(LFS_POINTER):
        raise file_error(path, "this is a Git LFS pointer, not the file. Run `git lfs pull`.")
    if len(data) < _HEADER.size or not data.startswith(magic):
        raise file_error(path, f"this is not a cooked {_NOUNS[magic]}. Make one with `cinder cook`.")
    _, version, checksum = _HEADER.unpack_from(data)
    if version > _VERSION:
        raise file_error(path, f"this is version {version}, from a newer Cinder. Upgrade Cinder to open it.")
    body = memoryview(data)[_HEADER.size :]
    try:
        if version < 1 or zlib.crc32(body) != checksum:
            raise ValueError("it is cut short or was changed")
        with within_memory(path):
            return build(msgspec.msgpack.decode(body, type=kind))
    except (ValueError, msgspec.DecodeError, RecursionError) as error:
        problem = f"this {_NOUNS[magic]} is damaged: {printable(error)}. Cook the model again."
        raise file_error(path, problem) from None
