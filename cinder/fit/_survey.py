"""A model as the fitter looks at it: which bones carry skin, and where everything is in a pose."""

import numpy as np
from numpy.typing import NDArray

from cinder._maths import Floats
from cinder.anim._recipes import Recipe
from cinder.anim._spaces import square
from cinder.models import Model
from cinder.models._flesh import flesh_of

_MOST_CLIPS_SEEN, _POSES_A_CLIP = 12, 10
_AS_IT_IS = Recipe()


class Survey:
    """Lengths are in the model's own units."""

    def __init__(self, model: Model, likely: list[str]) -> None:
        """The `likely` clips are those that should show it upright, the stillest first."""
        self.model = model
        rig, skeleton = model.rig, model.rig.skeleton
        self.names, self.parents = skeleton.names, skeleton.parents
        count = len(self.parents)
        self.lineage: NDArray[np.bool_] = np.eye(count, dtype=bool)
        """[bone, other] says whether the other is that bone or one of its ancestors."""
        for bone, parent in enumerate(self.parents):
            if parent >= 0:
                self.lineage[bone] |= self.lineage[parent]

        self.standing = (likely[0], rig.clips[rig.clip_index(likely[0])].start) if likely else (None, 0.0)
        self.points, self.carriers = flesh_of(model)
        self.fleshed: NDArray[np.bool_] = np.asarray(self.lineage[np.unique(self.carriers)].any(axis=0))
        """The bones that move any skin, themselves or through those under them."""
        # The rest pose has both feet down and side by side, but some rigs only stand up in their clips.
        rest, posed = (rig.sample(*pose).bones.astype(float) for pose in ((None, 0.0), self.standing))
        if (onto := self._laid_onto(rest, posed)) is None:
            self.bones, self.points = posed, flesh_of(model, *self.standing)[0]
        else:
            self.bones, self.points = onto @ square(rest), self.points @ onto[:, :3].T + onto[:, 3]
        self.joints: Floats = self.bones[..., 3]
        self.floor, self.height = float(self.points[:, 1].min()), float(np.ptp(self.points[:, 1]))

        seen = list(dict.fromkeys([*likely, *(clip.name for clip in rig.clips)]))[:_MOST_CLIPS_SEEN]
        clips = [self.sampled(clip, _POSES_A_CLIP)[..., 3] for clip in seen]
        self.moving: Floats = np.concatenate([self.joints[None], *clips])
        """(poses, bones, 3): joints at rest and in a spread of poses."""

    def _laid_onto(self, rest: Floats, posed: Floats) -> Floats | None:
        """The 3x4 that takes the rest pose to the size and the way up that it has in a clip, if any does."""
        there = posed[self.fleshed, :, 3]

        def agrees(onto: Floats) -> bool:
            up = (onto @ square(rest[self.fleshed]))[:, 1, 3]
            is_as_tall = 0.7 * np.ptp(there[:, 1]) <= np.ptp(up) <= 2 * np.ptp(there[:, 1])
            return bool(
                is_as_tall and np.cov(up, there[:, 1], bias=True)[0, 1] >= 0.5 * up.std() * there[:, 1].std()
            )

        if agrees(onto := np.eye(4)[:3]):
            return onto
        carried = self.lineage[self.fleshed].sum(axis=0)
        hips = np.flatnonzero(carried > 0.8 * carried.max())[-1]
        change = posed[hips, :, :3] @ np.linalg.pinv(rest[hips, :, :3])
        size = float(np.cbrt(abs(np.linalg.det(change))))
        # Hips tilt a little in any clip, so the turn is rounded to quarters.
        quarters = np.sign(change) * (np.abs(change) == np.abs(change).max(axis=0))
        onto = np.column_stack([size * quarters, posed[hips, :, 3] - size * quarters @ rest[hips, :, 3]])
        if not (size > 0 and abs(np.linalg.det(quarters)) > 0.5 and agrees(onto)):
            return None
        soles = flesh_of(self.model, *self.standing)[0][:, 1].min()
        onto[1, 3] = soles - (self.points @ onto[1, :3]).min()
        return onto

    def seconds(self, clip: str, recipe: Recipe = _AS_IT_IS) -> float:
        start, end = self.model.rig._span(self.model.rig.clip_index(clip), recipe)
        return end - start

    def sampled(
        self, clip: str, count: int, bones: list[int] | slice = slice(None), recipe: Recipe = _AS_IT_IS
    ) -> Floats:
        """(count, bones, 3, 4), from the clip's first key to its last."""
        rig = self.model.rig
        index = rig.clip_index(clip)
        times = np.linspace(*rig._span(index, recipe), count)
        return np.array([rig._bones_at(index, recipe, time)[bones] for time in times], float)

    def common_ancestor(self, bones: list[int]) -> int | None:
        shared = np.flatnonzero(self.lineage[bones].all(axis=0) & bool(bones))
        return int(shared[-1]) if len(shared) else None
