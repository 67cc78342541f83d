"""The one hash of the whole state that takes of version 1 hold, so that they can still be checked.

It lays the state out byte for byte as that release did, so the names and the order here must never change.
"""

import hashlib
import struct

from msgspec import Struct, msgpack

from cinder._native import sim as native
from cinder.sim._commands import Grab
from cinder.sim._world import World

_BUTTONS = ("dodge", "wave", "limp")
_NUMBERS = 80  # bytes of a character's record before its buttons


class _Running(Struct):
    ticks: int
    scene_ticks: int
    gait: bytes
    grab: Grab | None


class _Placed(Struct):
    ids: tuple[str | None, ...]
    gaits: bytes


class _Limp(Struct):
    stage: str
    ticks: int
    bones: bytes
    ragdoll: int = 0


def version_1_hash(world: World) -> str:
    """Call it straight after a tick."""
    rows, limp, size = world.characters.rows, world.limp.falls.get(None), native.LOCOMOTION_BYTES
    records = []
    for row, buttons in enumerate(rows.action_table()[:, [rows.columns.index(name) for name in _BUTTONS]]):
        held, pressed = (
            sum(1 << bit for bit, value in enumerate(buttons[key]) if value) for key in ("value", "pressed")
        )
        own = rows.locomotion[row * size : (row + 1) * size]
        records.append(own[:_NUMBERS] + struct.pack("<HH", held, pressed) + own[_NUMBERS : _NUMBERS + 4])
    state = (
        _Running(world.clock.ticks, world.clock.ticks_since_reset, records[0], world.grab.value),
        world.sounds.hashed(),
        list(world.entities.instances),
        _Placed(world.characters.batch.ids[1:], b"".join(records[1:])),
        limp and _Limp(limp.phase, world.clock.ticks - limp.since, limp.bones),
    )
    owners = world.physics.state_hash() + world.animation.state_hash()
    data = msgpack.encode(state, order="deterministic") + owners.encode()
    return hashlib.blake2b(data, digest_size=16).hexdigest()
