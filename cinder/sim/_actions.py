"""A tick's input: a number for each named action."""

import functools
from collections.abc import Callable, Collection, Mapping
from typing import TypeAlias

from msgspec import Struct
from msgspec.structs import replace

from cinder._errors import BadValueError, quoted, suggest
from cinder._maths import scalar
from cinder._native import sim as native

ActionValues: TypeAlias = Mapping[str, float | bool]

BUILT_IN_ACTIONS = (*native.Action.__members__, "dodge", "wave", "limp")
"""Those that steering reads, and the default character's. `step` takes them even if no binding names them."""

GAME_PARAMETERS = tuple(native.Signal.__members__)
"""The names of the graph parameters that a simulation sets from a character's motion, such as "speed"."""

_BUILT_IN = frozenset(BUILT_IN_ACTIONS)
_MOST_AT_ONCE = 256


class Actions(Struct, frozen=True, gc=False):
    """The actions that are not zero in a tick. Ticks share their `names`, so a long history stays small."""

    names: tuple[str, ...] = ()
    values: tuple[float, ...] = ()
    others: "tuple[tuple[str, Actions], ...]" = ()
    """The actions of each placed character that is driven in this tick, by its entity's ID."""

    @staticmethod
    def of(given: Mapping[str, float | bool]) -> "Actions":
        """Checks the values, but takes any names."""
        values = {name: number for name, value in given.items() if (number := scalar(value, name))}
        if len(values) > _MOST_AT_ONCE:
            raise BadValueError(f"{len(values)} actions are not zero in one tick; keep it to {_MOST_AT_ONCE}")
        names = in_order(frozenset(values))
        return Actions(names, tuple(map(values.__getitem__, names)))

    def __getitem__(self, name: str) -> float:
        return self.values[self.names.index(name)] if name in self.names else 0.0

    def as_dict(self) -> dict[str, float]:
        return dict(zip(self.names, self.values, strict=True))

    def row(self, columns: tuple[str, ...]) -> list[float]:
        row = [0.0] * len(columns)
        for name, value in zip(self.names, self.values, strict=True):
            if name in columns:
                row[columns.index(name)] = value
        return row


@functools.lru_cache(256)
def in_order(names: frozenset[str]) -> tuple[str, ...]:
    """Sorts the names of actions: the built-in ones first, and then the rest by the alphabet."""
    return (*(name for name in BUILT_IN_ACTIONS if name in names), *sorted(names - _BUILT_IN))


def read_all_actions(
    given: ActionValues | None,
    characters: Mapping[str, ActionValues] | None,
    named: Callable[[], Collection[str]],
    placed: Callable[[], Collection[str]],
) -> Actions:
    """Checks the player's actions and those of the placed characters.

    `named` gives the actions that the project adds to the built-in ones, and `placed` the IDs that there are.
    """
    actions = _read_actions(given, named)
    if characters is None:
        return actions
    if not isinstance(characters, Mapping):
        raise BadValueError(
            f'characters are a dict such as {{"guard": {{"move_y": 1.0}}}}, not a {type(characters).__name__}'
        )
    known = placed() if characters else ()
    for id in characters:
        if id not in known:
            raise BadValueError(
                f"there is no placed character {quoted(id)} to give actions to. {suggest(id, known)}"
            )
    return replace(
        actions, others=tuple((id, _read_actions(characters[id], named)) for id in sorted(characters))
    )


def _read_actions(given: ActionValues | None, named: Callable[[], Collection[str]]) -> Actions:
    """Checks what a game passed to `step`. A name that is neither built in nor bound is taken for a slip."""
    if given is None:
        return Actions()
    if not isinstance(given, Mapping):
        raise BadValueError(f'actions are a dict such as {{"move_y": 1.0}}, not a {type(given).__name__}')
    if others := given.keys() - _BUILT_IN:
        bound = named()
        if unknown := others.difference(bound):
            name = min(map(str, unknown))
            hint = suggest(name, [*BUILT_IN_ACTIONS, *bound])
            raise BadValueError(
                f"there is no action {quoted(name)}. {hint} To add one, name it in bindings.txt."
            )
    return Actions.of(given)
