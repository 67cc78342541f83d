"""Joins up a skeleton whose limbs and face do not hang from its spine, as Rigify's exports do not."""

import numpy as np
from numpy.typing import NDArray

from cinder._maths import Floats
from cinder.anim._rigging._names import BoneName
from cinder.anim._rigging._tree import BoneTree

_MOST_ISLANDS = 500
_ABOVE_THE_FEET, _SMALL, _NEAR = 0.35, 0.12, 0.025  # of its size


def joined(
    tree: BoneTree, joints: Floats, skinned: NDArray[np.bool_], names: list[BoneName], size: float
) -> BoneTree:
    """The tree, with each separate group of skinned bones hung from the nearest bone of the spine.

    Most rigs need no change, and get the same tree back.
    """
    counts, is_held = tree.totals(skinned), np.zeros(len(skinned), bool)
    for bone in tree.order:
        parent = tree.parents[bone]
        is_held[bone] = parent >= 0 and (is_held[parent] or skinned[parent])
    islands = np.flatnonzero(skinned & ~is_held).tolist()
    lines = [_middle_line(tree, island, counts, names) for island in islands if not names[island].side]
    if not lines or len(islands) > _MOST_ISLANDS:
        return tree
    spine = max(lines, key=lambda line: float(np.linalg.norm(joints[line[-1]] - joints[line[0]])))
    # Thighs beside the spine, under a pelvis with no skin, are in order, as are feet under the root.
    beside = tree.parents[spine[0]]
    high = [each for each in islands if joints[each, 1] > joints[skinned, 1].min() + _ABOVE_THE_FEET * size]
    is_pelvis = beside >= 0 and np.linalg.norm(joints[beside] - joints[spine[0]]) < _ABOVE_THE_FEET * size
    if len(spine) < 4 or not any(
        names[each].side and not (is_pelvis and tree.holds(beside, each)) for each in high
    ):
        return tree

    starts = joints[spine]
    spans = np.diff(starts, axis=0, append=2 * starts[-1:] - starts[-2:-1])
    parents = list(tree.parents)
    for island in set(islands) - {spine[0]}:
        along = ((joints[island] - starts) * spans).sum(axis=1) / np.maximum((spans**2).sum(axis=1), 1e-30)
        gaps = np.linalg.norm(starts + np.clip(along, 0, 1)[:, None] * spans - joints[island], axis=1)
        near = np.flatnonzero(gaps < gaps.min() + _NEAR * size)
        is_small = np.ptp(joints[tree.subtree(island)], axis=0).max() < _SMALL * size
        # A chin is as near to the neck as to the head, and a collarbone as near to the neck as to the chest.
        is_face = is_small and names[island].part not in ("collar", "shoulder") and near[-1] >= len(spine) - 2
        parents[island] = spine[-1] if is_face else spine[max(near[along[near] > 0], default=near[0])]
    return BoneTree(parents)


def _middle_line(tree: BoneTree, root: int, counts: NDArray[np.int64], names: list[BoneName]) -> list[int]:
    line = [root]
    while onward := [each for each in tree.children[line[-1]] if counts[each] and not names[each].side]:
        line.append(max(onward, key=counts.__getitem__))
    return line
