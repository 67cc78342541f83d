"""Sync markers: maps a state's phase onto each of its clips, so that their feet come down together."""

from cinder._native import anim as native
from cinder.anim._graph import Leaf, State


def _steps(leaf: Leaf) -> list[float]:
    """The phases at which a clip's feet land, from the left foot's first round to that one again.

    It is empty unless the feet take turns. Of more than two, only the first pair count.
    """
    lefts = [plant.down for plant in leaf.plants if plant.foot == "left"]
    if not lefts or leaf.hold is not None:
        return []
    order = sorted(((plant.down - min(lefts)) % 1, plant.leg) for plant in leaf.plants if plant.leg < 2)
    if [leg for _, leg in order] != [0, 1] * len(lefts):
        return []
    return [min(lefts) + since for since, _ in (*order, (1, 0))]


def takes_turns(leaf: Leaf) -> bool:
    return bool(_steps(leaf))


def footfall_phases(state: State) -> tuple[float, float] | None:
    """The phases of a state's cycle at which the left and the right foot land, averaged over its clips."""
    shares = [
        (steps[i + 1] - steps[i]) / max(steps[i + 2] - steps[i], 1e-9)
        for steps in map(_steps, state.leaves())
        for i in range(0, len(steps) - 1, 2)
    ]
    return (0.0, min(max(sum(shares) / len(shares), 0.05), 0.95)) if shares else None


def cycle_of(leaf: Leaf, footfalls: tuple[float, float] | None) -> native.Cycle | None:
    """The map from a state's phase to a clip's, with its plants.

    With no `footfalls` the phase is unchanged.
    """
    if leaf.hold is not None:
        return native.Cycle([0, 1], [leaf.hold] * 2, 1, [])
    plants = [native.Plant(each.leg, each.down, (each.up - each.down) % 1) for each in leaf.plants]
    steps = _steps(leaf)
    if not (steps and footfalls):
        return native.Cycle([0, 1], [0, 1], 1, plants) if plants else None
    if any(plant.leg > 1 for plant in leaf.plants):
        # A walk and a gallop space their feet differently on purpose, so only the left one is lined up.
        return native.Cycle(list(range(len(steps) // 2 + 1)), steps[::2], len(steps) // 2, plants)
    return native.Cycle(
        [i // 2 + footfalls[i % 2] for i in range(len(steps))], steps, len(steps) // 2, plants
    )
