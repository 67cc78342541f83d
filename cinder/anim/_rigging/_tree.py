"""Questions about a hierarchy of bones: subtrees, paths and common ancestors."""

from collections.abc import Iterable, Sequence

import numpy as np
from numpy.typing import NDArray


class BoneTree:
    def __init__(self, parents: Sequence[int]) -> None:
        self.parents = list(parents)
        self.children: list[list[int]] = [[] for _ in parents]
        for bone, parent in enumerate(parents):
            if parent >= 0:
                self.children[parent].append(bone)
        self.roots = [bone for bone, parent in enumerate(parents) if parent < 0]
        self.order: list[int] = []
        """The bones in depth-first order, so that a bone's descendants follow it."""
        self.depths = np.zeros(len(parents), int)
        waiting = self.roots[::-1]
        while waiting:
            self.order.append(bone := waiting.pop())
            self.depths[self.children[bone]] = self.depths[bone] + 1
            waiting += self.children[bone][::-1]
        self._first = np.argsort(self.order)
        self._end = self._first + self.totals(np.ones(len(parents), bool))

    def totals(self, marked: NDArray[np.bool_]) -> NDArray[np.int64]:
        """For each bone, how many of itself and its descendants are marked."""
        counts = marked.astype(int).tolist()
        for bone in reversed(self.order):
            if self.parents[bone] >= 0:
                counts[self.parents[bone]] += counts[bone]
        return np.array(counts, int)

    def subtree(self, bone: int) -> list[int]:
        """A bone and its descendants."""
        return self.order[self._first[bone] : self._end[bone]]

    def holds(self, above: int, bone: int) -> bool:
        """Whether `above` is the bone or one of its ancestors."""
        return bool(self._first[above] <= self._first[bone] < self._end[above])

    def descent(self, bones: list[int]) -> NDArray[np.bool_]:
        """[i, j] says whether the j-th of these is a descendant of the i-th."""
        first, end = self._first[bones], self._end[bones]
        return np.asarray((first[:, None] < first) & (first < end[:, None]))

    def path(self, above: int, bone: int) -> list[int]:
        """The bones from just below `above` down to `bone`.

        They start at a root if `above` is no ancestor.
        """
        bones = []
        while bone not in (above, -1):
            bones.append(bone)
            bone = self.parents[bone]
        return bones[::-1]

    def common_ancestor(self, bones: Iterable[int]) -> int | None:
        """The lowest bone that has all of these in its subtree."""
        wanted = list(bones)
        line = self.path(-1, wanted[0]) if wanted else []
        return next((each for each in reversed(line) if all(self.holds(each, bone) for bone in wanted)), None)
