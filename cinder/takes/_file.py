"""A take on disk: one MessagePack map, of its version, a checksum and the take."""

import hashlib
import itertools
from collections.abc import Iterator
from typing import Annotated, Any

import msgspec
import numpy as np
from msgspec import Meta, Raw, Struct, msgpack
from msgspec.structs import replace

from cinder._errors import BadValueError, printable, quoted
from cinder._file_kinds import kind_of
from cinder._files import LARGEST_TEXT, LFS_POINTER, PathLike, file_error, read_bytes, within_memory
from cinder._schema import Name, Settings, from_plain, to_plain
from cinder._writing import write_file
from cinder.project._internal import from_table
from cinder.sim._internal import BUILT_IN_ACTIONS, Actions
from cinder.takes._path import RecordedPath
from cinder.takes._take import MOST_TICKS, MOST_UNRECORDED, Logged, Start, Take, action_names

_VERSION = 2
_SIGNATURE = b"\xabcinder_take"
_CURE = "Restore it from a backup, or record it again."

Tick = Annotated[int, Meta(ge=0, le=MOST_TICKS)]


class _Envelope(Struct):
    cinder_take: Annotated[int, Meta(ge=1)]
    checksum: str = ""
    take: Raw = Raw(b"\xc0")


class _Body(Settings, frozen=True, kw_only=True):
    made_by: str
    ticks: Annotated[int, Meta(ge=1, le=MOST_TICKS)]
    seed: int | None
    start: Start
    document: Any
    assets: dict[str, str]
    action_names: tuple[Name, ...] = ()
    """Version 1 lacks each field that has a default, and those defaults are all that it takes to read it."""
    actions: list[tuple[Tick, dict[str, float]]]
    """For each tick at which any action changes, the new values."""
    characters: tuple[tuple[Tick, dict[Name, dict[Name, float]]], ...] = ()
    """For each tick at which any of them changes, all the placed characters' actions."""
    commands: list[tuple[Tick, tuple[Logged, ...]]]
    rules: str = ""
    parts: tuple[Name, ...] = ()
    hashes: list[tuple[Tick, str]]
    path: tuple[Annotated[int, Meta(ge=-(2**31), le=2**31)], ...] = ()
    """How far the player's feet moved along x, y and z in each tick, in millimetres, from the origin."""
    touches: tuple[tuple[Tick, tuple[Name, ...]], ...] = ()
    unrecorded: Annotated[tuple[tuple[Tick, str], ...], Meta(max_length=MOST_UNRECORDED)] = ()


def save_take(take: Take, path: PathLike, *, overwrite: bool = True) -> None:
    """Writes a take to a `.take` file in one step. Without `overwrite`, it raises if the file exists."""
    write_file(path, encode(take), overwrite=overwrite)


def load_take(path: PathLike) -> Take:
    """Reads a `.take` file of this release or an earlier one. A damaged one raises `BadFileError`."""
    data = read_bytes(path, 4 * LARGEST_TEXT)
    try:
        with within_memory(path):
            return decode(data)
    except BadValueError as error:
        raise file_error(path, error) from None


def encode(take: Take) -> bytes:
    return sealed(plain_body(take))


def plain_body(take: Take) -> Any:
    if not isinstance(take, Take):
        raise BadValueError(f"expected a Take, not a {type(take).__name__}")
    document = take.document and to_plain(replace(take.document, limits=()))
    if document:
        del document["bindings"]  # a take holds actions, whichever keys made them
    body = _Body(
        made_by=take._made_by,
        ticks=take.ticks,
        seed=take.document.seed if take.document else None,
        start=take._start,
        document=document,
        assets=dict(take._assets),
        action_names=action_names(take),
        rules=take._rules,
        parts=take._parts,
        actions=list(_action_changes(take._actions)),
        characters=tuple(_character_changes(take._actions)),
        commands=sorted(take._commands.items()),
        hashes=sorted(take._hashes.items()),
        path=tuple(np.diff(take._path.points, axis=0, prepend=0).ravel().tolist()) if take._path else (),
        touches=tuple(sorted(take._path.touches.items())) if take._path else (),
        unrecorded=take._unrecorded,
    )
    return to_plain(body)


def sealed(body: object) -> bytes:
    data = msgpack.encode(body)
    return msgpack.encode(_Envelope(_VERSION, _checksum(data), Raw(data)))


def decode(data: bytes) -> Take:
    if data.startswith(LFS_POINTER):
        raise BadValueError("this is a Git LFS pointer, and not the take itself. Run `git lfs pull`.")
    if not data.startswith(_SIGNATURE, 1):
        if kind := kind_of(data[:4096]):
            raise BadValueError(f"this is {kind.noun}, not a Cinder take. Choose a .take file.")
        raise BadValueError(f"this is not a Cinder take, or its start is damaged. {_CURE}")
    try:
        envelope = msgpack.decode(data, type=_Envelope)
    except (msgspec.DecodeError, UnicodeError, RecursionError):
        raise BadValueError(f"this take is damaged or cut short. {_CURE}") from None
    if envelope.cinder_take > _VERSION:
        newer = f"this take is version {envelope.cinder_take}, from a newer Cinder."
        raise BadValueError(f"{newer} Upgrade Cinder to open it.")
    if envelope.checksum != _checksum(bytes(envelope.take)):
        raise BadValueError(f"this take is damaged: its checksum does not match. {_CURE}")
    try:
        return _take_of(from_plain(msgpack.decode(envelope.take), _Body))
    except (BadValueError, msgspec.DecodeError, UnicodeError, RecursionError) as error:
        raise BadValueError(f"this take is damaged: {printable(error).rstrip('.')}. {_CURE}") from None


def _checksum(data: bytes) -> str:
    return hashlib.blake2b(data, digest_size=8).hexdigest()


def _action_changes(actions: tuple[Actions, ...]) -> Iterator[tuple[int, dict[str, float]]]:
    for tick, (old, new) in enumerate(itertools.pairwise((Actions(), *actions))):
        if (new.names, new.values) != (old.names, old.values):
            was, now = old.as_dict(), dict.fromkeys(old.names, 0.0) | new.as_dict()
            yield tick, {name: value for name, value in now.items() if value != was.get(name)}


def _character_changes(actions: tuple[Actions, ...]) -> Iterator[tuple[int, dict[str, dict[str, float]]]]:
    for tick, (old, new) in enumerate(itertools.pairwise((Actions(), *actions))):
        if new.others != old.others:
            yield tick, {id: own.as_dict() for id, own in new.others}


def _path_of(body: _Body) -> RecordedPath | None:
    if not body.path:
        return None
    if len(body.path) != 3 * body.ticks:
        raise BadValueError(
            f"its path has {len(body.path)} numbers, and not three for each of {body.ticks} ticks"
        )
    points = np.reshape(body.path, (-1, 3)).cumsum(axis=0).astype(np.int32)
    return RecordedPath(points.tobytes(), dict(body.touches))


def _take_of(body: _Body) -> Take:
    actions, now, changes = [], Actions(), dict(body.actions)
    if unknown := set().union(*changes.values()).difference(BUILT_IN_ACTIONS, body.action_names):
        raise BadValueError(f"it has an action {quoted(min(unknown))} that it does not list")
    driven = dict(body.characters)
    for tick in range(body.ticks):
        if tick in changes:
            now = replace(Actions.of(now.as_dict() | changes[tick]), others=now.others)
        if tick in driven:
            now = replace(
                now, others=tuple((id, Actions.of(own)) for id, own in sorted(driven[tick].items()))
            )
        actions.append(now)
    document = None if body.document is None else from_table(body.document)
    return Take(
        _start=body.start,
        _actions=tuple(actions),
        _commands=dict(body.commands),
        _hashes=dict(body.hashes),
        _rules=body.rules,
        _parts=body.parts,
        _path=_path_of(body),
        _unrecorded=body.unrecorded,
        _assets=body.assets,
        _made_by=body.made_by,
        document=document,
    )
