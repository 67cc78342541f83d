"""One recorded motion of a model, of any length, and its GLB file."""

import io
import tempfile
import weakref
from collections.abc import Iterator

import numpy as np
from msgspec.structs import replace

from cinder._errors import BadFileError
from cinder._files import PathLike
from cinder._maths import Floats
from cinder.anim import Clip, ClipChannel, Rig, RigPose, Skeleton, Skin
from cinder.anim._internal import COLUMNS, decompose, local_poses
from cinder.models._glb._save import write_glb
from cinder.models._model import Model

_STILL = 2e-6
_KEYS_A_BLOCK = 256
_MOST_IN_MEMORY = 4 << 20
_POSE = 10  # numbers in a row of `Skeleton.rest`


class Motion:
    """Poses of a skeleton at even steps. All but the first few megabytes wait in a temporary file.

    They are stored a block of keys at a time and, within it, a number at a time, so that one channel can be
    read back without the rest.
    """

    def __init__(self, skeleton: Skeleton, seconds_a_key: float) -> None:
        self._skeleton, self._step = skeleton, seconds_a_key
        self._waiting: list[tuple[Floats, RigPose]] = []
        self._blocks: list[tuple[int, int]] = []  # the offset of each, and its number of keys
        self._store = tempfile.SpooledTemporaryFile(_MOST_IN_MEMORY)  # noqa: SIM115 (it lives as long as this)
        weakref.finalize(self, self._store.close)

    def add(self, travel: Floats, pose: RigPose) -> None:
        """Adds a key. `travel` is the 4x4 of a new node, which becomes the parent of the scene's roots."""
        self._waiting.append((travel, pose))
        if len(self._waiting) >= _KEYS_A_BLOCK:
            self._store_block()

    def save(self, path: PathLike, model: Model, name: str) -> None:
        """Saves a model of this skeleton as a GLB whose only clip is this motion."""
        self._store_block()
        skeleton = _carried(self._skeleton, self._read(0, _POSE)[0])
        meshes = {part.node for part in model.parts}  # glTF allows no weights on a node with no mesh
        channels = (
            each for each in self._channels(skeleton) if each.path != "weights" or each.node in meshes
        )
        checked = (Clip(name, (each,)).channels[0] for each in channels)
        carried = replace(model, rig=Rig(skeleton, []), skins=tuple(map(_shifted, model.skins)))
        with tempfile.SpooledTemporaryFile(_MOST_IN_MEMORY) as binary:
            write_glb(path, carried, binary, {name: checked})

    def _store_block(self) -> None:
        if not (keys := self._waiting):
            return
        travel = decompose(np.array([travel for travel, _ in keys]))
        poses = local_poses(self._skeleton, np.array([pose.bones for _, pose in keys]))
        rows = np.hstack([travel, poses.reshape(len(keys), -1), [pose.morphs for _, pose in keys]])
        try:
            offset = self._store.seek(0, io.SEEK_END)
            self._store.write(rows.T.astype(np.float32).tobytes())
            self._store.flush()
        except OSError as error:
            raise BadFileError(
                f"the motion cannot be kept in the temporary folder ({error.strerror}). "
                "Free some space there, or set TMPDIR to another."
            ) from None
        self._blocks.append((offset, len(keys)))
        self._waiting = []

    def _read(self, first: int, count: int) -> Floats:
        """Some of a pose's numbers at every key, as (keys, count)."""
        blocks = []
        for offset, keys in self._blocks:
            self._store.seek(offset + 4 * first * keys)
            blocks.append(
                np.frombuffer(self._store.read(4 * count * keys), np.float32).reshape(count, keys).T
            )
        return np.vstack(blocks).astype(float)

    def _channels(self, skeleton: Skeleton) -> Iterator[ClipChannel]:
        """Every channel of the travel node, and those channels of other bones that leave the rest pose."""
        times = np.arange(sum(keys for _, keys in self._blocks)) * self._step
        for bone, node in enumerate(skeleton.nodes):
            for path, columns in COLUMNS.items():
                rest = skeleton.rest[bone, columns]
                values = self._read(bone * _POSE + columns.start, len(rest))
                if path == "rotation":
                    values *= np.where(values @ rest < 0, -1, 1)[:, None]
                if bone == 0 or np.abs(values - rest).max() > _STILL * max(float(np.abs(rest).max()), 1e-3):
                    yield ClipChannel(node, path, "LINEAR", times, values)
        for node, span in skeleton.morph_ranges().items():
            values = self._read(len(skeleton.nodes) * _POSE + span.start, span.stop - span.start)
            yield ClipChannel(node, "weights", "LINEAR", times, values)


def _carried(skeleton: Skeleton, rest: Floats) -> Skeleton:
    return replace(
        skeleton,
        names=("CinderTravel", *skeleton.names),
        nodes=(max(skeleton.nodes, default=-1) + 1, *skeleton.nodes),
        parents=(-1, *(parent + 1 for parent in skeleton.parents)),
        rest=np.vstack([rest, skeleton.rest]),
        skins=tuple(map(_shifted, skeleton.skins)),
    )


def _shifted(skin: Skin) -> Skin:
    return replace(skin, bones=tuple(bone + 1 for bone in skin.bones))
