"""Measures a motion that another engine made, by the very code that measures a replay."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cinder.physics._internal import STATE_RECORD
from cinder.project import Player
from cinder.sim._internal import Actions
from cinder.takes._columns import MoveTick, Recorder, TakeInput
from cinder.takes._figures import Metrics, Sound
from cinder.takes._take import Start, Take
from cinder.takes._trace import Trace


class _Notes(Recorder):
    def __init__(self, player: Player, records: NDArray[np.void], moves: Sequence[MoveTick]) -> None:
        self.rows = [(record.tobytes(), None, b"") for record in records]
        self.move_ticks, self.moves = list(moves), {move.id: move for move in player.moves}
        self.brakings, self.feet_from = {0: player.character.braking}, 0


def measure_rows(
    player: Player,
    actions: Sequence[Mapping[str, float]],
    motion: Mapping[str, NDArray[Any]],
    moves: Sequence[MoveTick],
) -> Metrics:
    """`motion` has columns that are named as a trace's, with a row more than there are `actions`."""
    records = np.zeros(len(actions) + 1, STATE_RECORD)
    for name in motion.keys() - {"grounded"}:
        records[name] = motion[name]
    records["ground"] = ~motion["grounded"]
    given = TakeInput(Take(_start=Start((0.0, 0.0, 0.0)), _actions=tuple(map(Actions.of, actions))))
    return Trace(_Notes(player, records, moves), given, Sound(0), (), "", (), 0).metrics
