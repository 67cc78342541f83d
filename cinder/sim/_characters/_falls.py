"""The record of each character that is down, and the same as arrays for the native steps."""

from collections.abc import Mapping
from typing import Literal

import numpy as np
from msgspec import Struct

from cinder._native import sim as native
from cinder.physics import PhysicsWorld
from cinder.physics._internal import native_world
from cinder.project._internal import ModelSource
from cinder.sim._characters._batch import CharacterBatch
from cinder.sim._characters._build import Basis

_LEASH = 2.5  # metres, for a character of up to the usual height


class Fall(Struct, frozen=True):
    """How far one character has got with falling down and getting up."""

    phase: Literal["struck", "falling", "limp", "rising"]
    """It waits its turn while struck. It is falling for one tick, since two poses give the velocities."""
    since: int
    """The first tick that began in this phase."""
    owner: tuple[int, ModelSource, Basis]
    """Its animator, and what its ragdoll was made from. If they change, it stands up at once."""
    bones: bytes = b""
    """The bones' 4x4s: in the world while it is falling, and each on its body while it is limp."""
    ragdoll: int = 0
    standing: tuple[float, ...] = ()
    """The rotation of the ragdoll's hips when it is upright."""
    rising_ticks: int = 0


class FallTable:
    """What a tick needs of the falls. It is made anew when they or the characters change."""

    def __init__(
        self, physics: PhysicsWorld, batch: CharacterBatch, falls: Mapping[str | None, Fall]
    ) -> None:
        self.batch, self.falls = batch, falls
        by_row = sorted((batch.rows[id], fall) for id, fall in falls.items())
        limp, rising = ([each for each in by_row if each[1].phase == phase] for phase in ("limp", "rising"))
        self.struck, self.falling = (
            [batch.ids[row] for row, fall in by_row if fall.phase == phase] for phase in ("struck", "falling")
        )
        self.limp, self.rising = (np.array([row for row, _ in each], np.int32) for each in (limp, rising))
        self.rows = np.concatenate([self.limp, self.rising])
        """The characters that a ragdoll or a get-up is in charge of."""
        self.ragdolled = [native.Ragdolled(row, fall.phase == "limp") for row, fall in (*limp, *rising)]
        self.limp_since = np.array([fall.since for _, fall in limp], int)
        self.up_at = np.array([fall.since + fall.rising_ticks for _, fall in rising], int)

        bodies = [native_world(physics).ragdoll_bodies(fall.ragdoll) for _, fall in limp]
        self.bodies = np.array([body for each in bodies for body in each], np.uint64)
        self.firsts = np.cumsum([0, *map(len, bodies)])[:-1]
        """Where each limp character's bodies begin. The first is its hips."""
        self.owners = {
            body: batch.ids[row] for (row, _), each in zip(limp, bodies, strict=True) for body in each
        }
        self.standing = np.array([fall.standing for _, fall in limp], float)
        heights = np.array([batch.characters[row].spec.settings.character.height for row, _ in limp], float)
        self.leashes = _LEASH * np.maximum(heights / 2, 1)
