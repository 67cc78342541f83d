"""Samples a character's bones and skin through its clips, for the fit to measure."""

import numpy as np

from cinder._maths import Floats
from cinder.anim import Rig
from cinder.anim._internal import Recipe, bones_at, clip_span, cook
from cinder.models._internal import ModelBuilder

_AS_IT_IS = Recipe()


class PoseSampler:
    """Poses a character by clip name, in the model's own units. Clips added later can be sampled too."""

    def __init__(self, builder: ModelBuilder) -> None:
        self.builder, self.anatomy = builder, builder.anatomy
        self.skeleton = builder.base.rig.skeleton
        self._rigs: dict[object, Rig] = {}

    def seconds(self, clip: str, recipe: Recipe = _AS_IT_IS) -> float:
        start, end = clip_span(self._rig(clip), 0, recipe)
        return end - start

    def sampled(
        self, clip: str, count: int, bones: list[int] | slice = slice(None), recipe: Recipe = _AS_IT_IS
    ) -> Floats:
        """The bones' transforms at even times from a clip's first key to its last: (count, bones, 3, 4)."""
        rig = self._rig(clip)
        times = np.linspace(*clip_span(rig, 0, recipe), count)
        return np.array([bones_at(rig, 0, recipe, time)[bones] for time in times], float)

    def travel(self, clip: str, recipe: Recipe) -> tuple[Floats, Floats]:
        """The times of a clip's keys, and the root's x, z and yaw at each, as the recipe extracts them."""
        times, _, _, travel = cook(self.skeleton, self.builder.clips[clip], recipe)
        return times.astype(float), travel.astype(float)

    def skin(self, clip: str | None) -> Floats:
        """The vertices in a clip's first frame, or standing if `clip` is None. With no mesh, the joints."""
        anatomy = self.anatomy
        if clip is None:
            return anatomy.points
        bones = self.sampled(clip, 1)[0][anatomy.carriers]
        return np.asarray(
            np.einsum("pij,pj->pi", bones, anatomy.mesh.points) if anatomy.mesh else bones[..., 3]
        )

    def _rig(self, name: str) -> Rig:
        clip = self.builder.clips[name]
        if clip not in self._rigs:
            self._rigs[clip] = Rig(self.skeleton, [clip])
        return self._rigs[clip]
