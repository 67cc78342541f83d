"""Groups the characters by model, so that each group is blended and drawn as one set of instances."""

from collections.abc import Sequence

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from cinder._maths import Float32s
from cinder.models import Model
from cinder.project import Player
from cinder.sim._characters._batch import CharacterSpec
from cinder.sim._models import ModelStore


class Span(Struct, frozen=True, eq=False):
    """Where some characters' values lie in a flat array that holds every character's, one after another."""

    index: slice | NDArray[np.intp]
    """A slice if they are next to each other, which saves a copy."""
    shape: tuple[int, int]

    @staticmethod
    def of(sizes: NDArray[np.intp], rows: list[int]) -> "Span":
        """`sizes` has each character's number of values. Those in `rows` all have the same number."""
        starts, size = (np.cumsum(sizes) - sizes)[rows], int(sizes[rows[0]])
        if rows[-1] - rows[0] + 1 == len(rows):
            return Span(slice(int(starts[0]), int(starts[-1]) + size), (len(rows), size))
        return Span((starts[:, None] + np.arange(size)).ravel(), (len(rows), size))

    def take(self, values: Float32s) -> Float32s:
        """Returns those characters' values, a row for each."""
        return values.ravel()[self.index].reshape(self.shape)


class ModelGroup(Struct, frozen=True, eq=False):
    """The characters of one design, or the player and those that have its model."""

    design: str | None
    model: Model
    settings: Player
    """The first character's settings. They all have its scale, offset, hidden meshes and attachments."""
    rows: NDArray[np.intp]
    palettes: Span
    morphs: Span


def groups_of(specs: Sequence[CharacterSpec], models: ModelStore) -> tuple[ModelGroup, ...]:
    """Returns a group for each design that is in use, in the order of their first characters."""
    members: dict[str | None, list[int]] = {}
    for row, spec in enumerate(specs):
        members.setdefault(spec.design, []).append(row)
    drawn = {design: models.character(specs[rows[0]].settings, design) for design, rows in members.items()}
    sizes = np.zeros((2, len(specs)), np.intp)
    for design, rows in members.items():
        skeleton = drawn[design].rig.skeleton
        sizes[0, rows] = 12 * sum(len(skin.bones) for skin in skeleton.skins)
        sizes[1, rows] = sum(map(len, skeleton.morphs.values()))
    return tuple(
        ModelGroup(
            design,
            drawn[design],
            specs[rows[0]].settings,
            np.array(rows),
            Span.of(sizes[0], rows),
            Span.of(sizes[1], rows),
        )
        for design, rows in members.items()
    )
