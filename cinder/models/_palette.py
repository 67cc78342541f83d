"""Gives each mesh its range of joints in a pose's skinning palette."""

import numpy as np
from msgspec.structs import replace

from cinder._maths import Floats
from cinder.anim import Skin
from cinder.models._limits import MOST_JOINTS, require_within
from cinder.models._model import MeshPart


class Palette:
    def __init__(self, world: Floats) -> None:
        """`world` holds each bone's 4x4 in model space, at rest."""
        self._world = world
        self._frames: dict[int, Floats] = {}
        self._first_joints: dict[object, int] = {}
        self._joint_count = 0
        self.skins: list[Skin] = []

    def frame(self, bone: int) -> Floats:
        """The space of a bone's meshes: its rest transform, or identity if that is singular."""
        if bone not in self._frames:
            world = self._world[bone]
            stretches = np.linalg.svd(world[:3, :3], compute_uv=False)
            self._frames[bone] = world if stretches[2] > max(1e-3 * stretches[0], 1e-12) else np.eye(4)
        return self._frames[bone]

    def place(self, part: MeshPart, bone: int, skin: Skin | None) -> MeshPart:
        """The part placed on a bone, with its joints renumbered from its own skin into the palette."""
        frame = self.frame(bone)
        # A character is often several meshes on one skin, and they can share their part of the palette.
        key = bone if skin is None else (skin, frame.tobytes())
        if key not in self._first_joints:
            joints = skin or Skin((bone,), np.eye(4)[None], np.eye(4))
            self._first_joints[key] = self._joint_count
            self._joint_count += len(joints.bones)
            require_within(self._joint_count, MOST_JOINTS, "joints")
            self.skins.append(replace(joints, to_mesh=np.linalg.inv(frame)))
        return replace(part, joints=part.joints + np.uint32(self._first_joints[key]), transform=frame)
