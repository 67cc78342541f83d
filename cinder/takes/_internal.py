"""What the project's own tools may use of this package, beyond its public names. Games must not."""

from collections.abc import Iterable, Iterator, Mapping, Sequence

from cinder._maths import Vec3
from cinder.sim._internal import Actions
from cinder.takes._columns import MoveTick
from cinder.takes._foreign import measure_rows
from cinder.takes._take import Logged, Start, Take

__all__ = ["MoveTick", "input_of", "measure_rows", "start_of", "take_of_input", "with_input"]


def take_of_input(position: Vec3, actions: Iterable[Mapping[str, float]]) -> Take:
    """A take that is only where the player starts and each tick's actions, as an example's is."""
    return Take(_start=Start(position), _actions=tuple(map(Actions.of, actions)))


def start_of(take: Take) -> tuple[Vec3, float]:
    """Where the player's feet start, and its heading."""
    return take._start.position, take._start.heading


def input_of(take: Take) -> Iterator[tuple[Actions, tuple[Logged, ...]]]:
    """Each tick's actions, and the commands that come before it."""
    return ((actions, take._commands.get(tick, ())) for tick, actions in enumerate(take._actions))


def with_input(take: Take, ticks: Sequence[tuple[Actions, tuple[Logged, ...]]]) -> Take:
    """A take that starts where that one does, and is only this input."""
    commands = {tick: each for tick, (_, each) in enumerate(ticks) if each}
    return Take(_start=take._start, _actions=tuple(actions for actions, _ in ticks), _commands=commands)
