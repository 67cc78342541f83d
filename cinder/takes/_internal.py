"""What the project's own tools may use of this package, beyond its public names. Games must not."""

from collections.abc import Iterable, Mapping

from cinder._maths import Vec3
from cinder.sim._internal import Actions
from cinder.takes._take import Start, Take

__all__ = ["take_of_input"]


def take_of_input(position: Vec3, actions: Iterable[Mapping[str, float]]) -> Take:
    """A take that is only where the player starts and each tick's actions, as an example's is."""
    return Take(_start=Start(position), _actions=tuple(map(Actions.of, actions)))
