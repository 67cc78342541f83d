"""A model as the fitter looks at it: which bones carry skin, and where everything is in a pose."""

import numpy as np
from numpy.typing import NDArray

from cinder._maths import Floats
from cinder.gltf import Model
from cinder.gltf._flesh import flesh_of

_MOST_CLIPS_SEEN, _POSES_A_CLIP = 12, 10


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

        seen = list(dict.fromkeys([*likely, *(clip.name for clip in rig.clips)]))[:_MOST_CLIPS_SEEN]
        self.moving: Floats = np.concatenate(
            [rig.sample().bones[None], *(self.sampled(clip, _POSES_A_CLIP) for clip in seen)]
        )[..., 3].astype(float)
        """(poses, bones, 3): joints at rest and in a spread of poses."""

        self.standing = (likely[0], rig.clips[rig.clip_index(likely[0])].start) if likely else (None, 0.0)
        # The rest pose has both feet down and side by side, but some rigs only stand up in their clips.
        upright = np.ptp(self.moving[0, :, 1]) >= 0.7 * np.ptp(self.moving[min(1, len(seen)), :, 1])
        pose = (None, 0.0) if upright or not likely else self.standing
        self.bones = rig.sample(*pose).bones.astype(float)
        self.joints: Floats = self.bones[..., 3]
        self.points, self.carriers = flesh_of(model, *pose)
        self.fleshed: NDArray[np.bool_] = np.asarray(self.lineage[np.unique(self.carriers)].any(axis=0))
        """The bones that move any skin, themselves or through those under them."""
        self.floor, self.height = float(self.points[:, 1].min()), float(np.ptp(self.points[:, 1]))

    def sampled(self, clip: str, count: int, bones: list[int] | slice = slice(None)) -> Floats:
        """(count, bones, 3, 4), from the clip's first key to its last."""
        rig = self.model.rig
        index = rig.clip_index(clip)
        times = np.linspace(rig.clips[index].start, rig.clips[index].end, count)
        return np.array([rig.sample(index, time).bones[bones] for time in times], float)

    def common_ancestor(self, bones: list[int]) -> int | None:
        shared = np.flatnonzero(self.lineage[bones].all(axis=0) & bool(bones))
        return int(shared[-1]) if len(shared) else None
