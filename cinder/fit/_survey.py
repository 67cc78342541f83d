"""A character as the fit looks at it: its anatomy, and where its bones are through any of its clips."""

import numpy as np

from cinder._maths import Floats
from cinder.anim import Rig
from cinder.anim._internal import Recipe, bones_at, clip_span
from cinder.models._internal import Character

_AS_IT_IS = Recipe()


class Survey:
    """Lengths are in the model's own units. Clips may be added to the character while it is in use."""

    def __init__(self, character: Character) -> None:
        self.character, self.anatomy = character, character.anatomy
        self.skeleton = character.body.rig.skeleton
        self._rigs: dict[object, Rig] = {}

    def seconds(self, clip: str, recipe: Recipe = _AS_IT_IS) -> float:
        start, end = clip_span(self._rig(clip), 0, recipe)
        return end - start

    def sampled(
        self, clip: str, count: int, bones: list[int] | slice = slice(None), recipe: Recipe = _AS_IT_IS
    ) -> Floats:
        """(count, bones, 3, 4), from the clip's first key to its last."""
        rig = self._rig(clip)
        times = np.linspace(*clip_span(rig, 0, recipe), count)
        return np.array([bones_at(rig, 0, recipe, time)[bones] for time in times], float)

    def skin(self, clip: str | None) -> Floats:
        """Its vertices in a clip's first frame, or as its skeleton stands. With no mesh, its joints."""
        anatomy = self.anatomy
        if clip is None:
            return anatomy.points
        bones = self.sampled(clip, 1)[0][anatomy.carriers]
        return np.asarray(
            np.einsum("pij,pj->pi", bones, anatomy.flesh.points) if anatomy.flesh else bones[..., 3]
        )

    def _rig(self, name: str) -> Rig:
        clip = self.character.clips[name]
        if clip not in self._rigs:
            self._rigs[clip] = Rig(self.skeleton, [clip])
        return self._rigs[clip]
