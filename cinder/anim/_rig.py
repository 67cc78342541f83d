"""A skeleton with its clips, cooked for the pose kernel."""

from collections.abc import Sequence

import numpy as np
from msgspec import Struct

from cinder._errors import BadValueError, quoted, suggest
from cinder._maths import Float32s, scalar
from cinder._native import anim as native
from cinder.anim._clips import Clip
from cinder.anim._keyframes import rest_row
from cinder.anim._recipes import Recipe, cook
from cinder.anim._skeleton import Skeleton


class RigPose(Struct, frozen=True, eq=False):
    """One pose of a rig: its bones, its skinning palette and its morph weights.

    Each matrix is the top three rows of a 4x4 that acts on column vectors.
    """

    bones: Float32s
    """Each bone's matrix in model space, as (bones, 3, 4)."""
    palette: Float32s
    """The skinning matrices, as (joints, 3, 4), with each skin's joints in turn."""
    morphs: Float32s
    """The morph weights. `Skeleton.morph_ranges` says which are each node's."""


def rig_pose(pose: native.Sampled) -> RigPose:
    return RigPose(pose.bones.reshape(-1, 3, 4), pose.palette.reshape(-1, 3, 4), pose.morphs)


class Rig:
    """A skeleton with its clips, which any number of animators can share.

    It is read-only. Each clip is cooked when it is first used.
    """

    def __init__(self, skeleton: Skeleton, clips: Sequence[Clip] = (), *, name: str = "the rig") -> None:
        self.skeleton = skeleton
        self.clips = tuple(clips)
        self.name = name
        self._clip_indices = {clip.name: index for index, clip in reversed(list(enumerate(self.clips)))}
        skins = skeleton.skins
        self._native = native.Rig(
            np.array(skeleton.parents, np.int32),
            rest_row(skeleton),
            np.array([len(skin.bones) for skin in skins], np.int32),
            np.array([skin.to_mesh[:3] for skin in skins], np.float32),
            np.array([bone for skin in skins for bone in skin.bones], np.int32),
            np.array([matrix[:3] for skin in skins for matrix in skin.inverse_binds], np.float32),
        )
        self._cooked: dict[tuple[int, Recipe], native.Clip] = {}
        self._spans: dict[tuple[int, Recipe], tuple[float, float]] = {}

    def clip_index(self, clip: int | str) -> int:
        """The index in `clips` of the clip with this name or index. It raises if there is none."""
        names, count = self._clip_indices, len(self.clips)
        if isinstance(clip, str):
            if clip not in names:
                raise BadValueError(f"no clip {quoted(clip)} in {self.name}. {suggest(clip, names)}")
            return names[clip]
        if not isinstance(clip, int | np.integer) or not 0 <= clip < count:
            raise BadValueError(f"no clip {clip!r} in {self.name}, which has {count}, counted from 0.")
        return int(clip)

    def sample(self, clip: int | str | None = None, time: float = 0) -> RigPose:
        """The pose of a clip, by name or index, at a time in seconds. With None it is the rest pose.

        The clip holds its first and last keys beyond its ends, and what it does not animate stays at rest.
        """
        cooked = None if clip is None else self._cook(self.clip_index(clip), Recipe())
        return rig_pose(native.sample(self._native, cooked, scalar(time, "time", -1e9, 1e9)))

    def _cook(self, index: int, recipe: Recipe) -> native.Clip:
        if (index, recipe) not in self._cooked:
            arrays = cook(self.skeleton, self.clips[index], recipe)
            self._spans[index, recipe] = float(arrays[0][0]), float(arrays[0][-1])
            self._cooked[index, recipe] = native.Clip(self._native, *arrays)
        return self._cooked[index, recipe]
