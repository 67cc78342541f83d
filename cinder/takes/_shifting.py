"""Moves one press of a take earlier or later."""

from msgspec import Struct
from msgspec.structs import replace

from cinder.sim._internal import Actions
from cinder.takes._take import Take


class Shift(Struct, frozen=True):
    action: str
    first: int
    end: int
    """The press is held from tick `first` to just before this one. Ticks count from 1."""
    by: int
    last: int
    """The tick with which the take then ends."""


def shifted(take: Take, shift: Shift) -> Take:
    """The ticks that it leaves alone keep their very objects, by which a replayer finds them."""
    old, name = take._actions, shift.action
    new = list(old[: shift.last])
    for tick in range(
        max(1, shift.first + min(shift.by, 0)), min(len(new) + 1, shift.end + max(shift.by, 0))
    ):
        value = old[tick - shift.by - 1][name] if shift.first <= tick - shift.by < shift.end else 0
        if value != old[tick - 1][name]:
            new[tick - 1] = replace(
                Actions.of(old[tick - 1].as_dict() | {name: value}), others=old[tick - 1].others
            )
    return replace(take.trimmed(len(new)), _actions=tuple(new), _hashes={}, _path=None)
