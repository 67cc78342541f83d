"""A skeleton with its clips, cooked for the pose kernel."""

from collections.abc import Mapping, Sequence

import numpy as np
from msgspec import Struct

from cinder._errors import BadValueError, quoted, suggest
from cinder._maths import Float32s, Floats, scalar
from cinder._native import anim as native
from cinder.anim._clips import Clip, evaluate, jump_times, normalised, sample_times

_COLUMNS = {"translation": slice(0, 3), "rotation": slice(3, 7), "scale": slice(7, 10)}
_MOST_COOKED_FLOATS = 1 << 27


class Skin(Struct, frozen=True, eq=False):
    """Its palette is `to_mesh` x each joint's bone in model space x that joint's inverse bind matrix."""

    bones: tuple[int, ...]
    inverse_binds: Floats
    to_mesh: Floats


class Skeleton(Struct, frozen=True, eq=False):
    """Bones, parents first."""

    names: tuple[str, ...]
    nodes: tuple[int, ...]
    """The number by which clips address each bone: its glTF node index."""
    parents: tuple[int, ...]
    """Indices of bones; -1 for a root."""
    rest: Floats
    """A row a bone: translation, rotation and scale."""
    skins: tuple[Skin, ...] = ()
    morphs: Mapping[int, tuple[float, ...]] = {}
    """The rest weights of each node that has morph targets."""

    def morph_ranges(self) -> dict[int, slice]:
        """Where each node's weights lie among a pose's."""
        ends = np.cumsum([len(weights) for weights in self.morphs.values()]).tolist()
        return {
            node: slice(end - len(weights), end)
            for (node, weights), end in zip(self.morphs.items(), ends, strict=True)
        }


class RigPose(Struct, frozen=True, eq=False):
    """Matrices are the top three rows of a 4x4 that acts on column vectors."""

    bones: Float32s
    """(bones, 3, 4), in model space."""
    palette: Float32s
    """(joints, 3, 4): each skin's joints in turn."""
    morphs: Float32s


class Rig:
    """Read-only, and shared by any number of animators. Each clip is cooked when it is first used."""

    def __init__(self, skeleton: Skeleton, clips: Sequence[Clip] = (), *, name: str = "the rig") -> None:
        self.skeleton = skeleton
        self.clips = tuple(clips)
        self.name = name
        rest = np.array(skeleton.rest, float).reshape(len(skeleton.parents), 10)
        rest[:, _COLUMNS["rotation"]] = normalised(rest[:, _COLUMNS["rotation"]])
        self._rest = np.concatenate([rest.ravel(), *skeleton.morphs.values()], dtype=np.float32)
        skins = skeleton.skins
        self._native = native.Rig(
            np.array(skeleton.parents, np.int32),
            self._rest,
            np.array([len(skin.bones) for skin in skins], np.int32),
            np.array([skin.to_mesh[:3] for skin in skins], np.float32),
            np.array([bone for skin in skins for bone in skin.bones], np.int32),
            np.array([matrix[:3] for skin in skins for matrix in skin.inverse_binds], np.float32),
        )
        self._cooked: dict[int, native.Clip] = {}

    def clip_index(self, clip: int | str) -> int:
        names = [each.name for each in self.clips]
        if isinstance(clip, str):
            if clip not in names:
                raise BadValueError(f"no clip {quoted(clip)} in {self.name}. {suggest(clip, names)}")
            return names.index(clip)
        if not isinstance(clip, int | np.integer) or not 0 <= clip < len(names):
            raise BadValueError(f"no clip {clip!r} in {self.name}, which has {len(names)}, counted from 0.")
        return int(clip)

    def sample(self, clip: int | str | None = None, time: float = 0) -> RigPose:
        """One clip over the rest pose, held at its ends. None is the rest pose."""
        cooked = None if clip is None else self._cook(self.clip_index(clip))
        pose = native.sample(self._native, cooked, scalar(time, "time", -1e9, 1e9))
        return RigPose(pose.bones.reshape(-1, 3, 4), pose.palette.reshape(-1, 3, 4), pose.morphs)

    def _cook(self, index: int) -> native.Clip:
        if index not in self._cooked:
            self._cooked[index] = native.Clip(self._native, *self._whole_poses(self.clips[index]))
        return self._cooked[index]

    def _whole_poses(self, clip: Clip) -> tuple[Float32s, Float32s]:
        """Every channel on one timeline, which lets the kernel find its keys once for all bones."""
        bones = {node: bone for bone, node in enumerate(self.skeleton.nodes)}
        channels = [channel for channel in clip.channels if channel.node in bones]
        times = np.unique(np.concatenate([[clip.start, clip.end], *map(sample_times, channels)]).astype("f4"))
        jumps = np.unique(np.concatenate([[], *map(jump_times, channels)]).astype("f4"))
        times = np.sort(np.concatenate([times, jumps]))
        just_before = np.append(times[1:] == times[:-1], False)
        if len(times) * len(self._rest) > _MOST_COOKED_FLOATS:
            raise BadValueError(f"the clip {quoted(clip.name)} would take over 512 MiB; cut it into parts.")

        poses = np.tile(self._rest, (len(times), 1))
        first_morph = 10 * len(bones)
        morphs = self.skeleton.morph_ranges()
        for channel in channels:
            values = evaluate(channel, times.astype(float), just_before)
            if channel.path == "weights":
                columns = poses[:, first_morph:][:, morphs.get(channel.node, slice(0))]
                if columns.shape != values.shape:
                    raise BadValueError(
                        f"the clip {quoted(clip.name)} has {channel.components} morph weights for node "
                        f"{channel.node}, whose mesh has {columns.shape[1]} targets; export it again."
                    )
            else:
                columns = poses[:, 10 * bones[channel.node] :][:, _COLUMNS[channel.path]]
            if channel.path == "rotation":
                # q and -q are one rotation. The kernel expects each key on the side of the one before.
                flips = np.where(np.sum(values[1:] * values[:-1], axis=1) < 0, -1, 1)
                values[1:] *= np.cumprod(flips)[:, None]
            columns[:] = values
        return times, poses
