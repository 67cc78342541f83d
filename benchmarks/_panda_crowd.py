"""The crowd in Panda3D: characters that loop two blended clips natively, on the engine's own clock."""

from typing import Any

import numpy as np
from panda3d import core

from benchmarks import _crowd_rig as rig


def _clip(number: int) -> Any:
    translations, rotations = rig.keys_of(number)
    bundle = core.AnimBundle("crowd", rig.KEYS, rig.KEYS)
    tables = {-1: core.AnimGroup(bundle, "<skeleton>")}
    for joint, parent in enumerate(rig.PARENTS):
        table = tables[joint] = core.AnimChannelMatrixXfmTable(tables[parent], f"j{joint}")
        angles = [core.Quat(w, x, y, z).get_hpr() for x, y, z, w in rotations[:-1, joint]]
        columns = [*np.array(angles).T, *translations[:-1, joint].T]
        for letter, column in zip("hprxyz", columns, strict=True):
            table.set_table(letter, core.CPTA_float(core.PTA_float(column.astype(np.float32))))
    bundle.sort_descendants()
    return bundle


def _character() -> Any:
    character = core.Character("crowd")
    bundle = character.get_bundle(0)
    parts = {-1: core.PartGroup(bundle, "<skeleton>")}
    for joint, parent in enumerate(rig.PARENTS):
        rest = core.Mat4.translate_mat(0, 0.1, 0)
        parts[joint] = core.CharacterJoint(character, bundle, parts[parent], f"j{joint}", rest)
    bundle.sort_descendants()
    bundle.anim_blend_flag = bundle.frame_blend_flag = True
    bundle.blend_type = core.PartBundle.BT_componentwise_quat
    return character


class PandaCrowd:
    def __init__(self, count: int) -> None:
        self._clock = core.ClockObject.get_global_clock()
        self._clock.mode = core.ClockObject.M_slave
        clips = [_clip(0), _clip(1)]
        self._characters = [_character() for _ in range(count)]
        self._bundles = [character.get_bundle(0) for character in self._characters]
        self._controls = []
        for bundle, phase, weight in zip(self._bundles, rig.phases(count), rig.weights(count), strict=True):
            self._clock.frame_time = 1 - phase  # it began this long ago
            for clip, effect in zip(clips, (1 - weight, weight), strict=True):
                control = bundle.bind_anim(clip)
                bundle.set_control_effect(control, effect)
                control.loop(True)
                self._controls.append(control)
        self._clock.frame_time = 1

    def step(self, dt: float) -> None:
        """Each update leaves every joint's skinning matrix ready."""
        self._clock.frame_time += dt
        for bundle in self._bundles:
            bundle.update()

    def palettes(self) -> rig.Floats:
        """Of the first few; reading them into Python is slow, and is not timed."""

        def skinning_matrix(character: Any, joint: int) -> Any:
            matrix = core.Mat4()
            core.JointVertexTransform(character.find_joint(f"j{joint}")).get_matrix(matrix)
            return matrix

        matrices = [
            [skinning_matrix(each, joint) for joint in range(rig.JOINTS)] for each in self._characters[:50]
        ]
        return np.array(matrices, float).swapaxes(-1, -2)[..., :3, :]
