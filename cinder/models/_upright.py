"""Stands up a model that was exported with another axis up than glTF's +Y."""

import math
from typing import Literal, TypeAlias

import numpy as np
from msgspec.structs import replace

from cinder._maths import quat_from_turn, quat_multiply, rotate, unit
from cinder.anim import ClipChannel, Rig
from cinder.anim._internal import NEEDED_SLOTS, SIDES, Anatomy, bones_of, why_not_humanoid
from cinder.models._anatomy import anatomy_of, bone_map_of
from cinder.models._model import Model

Axis: TypeAlias = Literal["+Y", "+Z", "-Z", "+X", "-X", "-Y"]
_QUARTERS: dict[Axis, tuple[int, int, int]] = {
    "+Z": (-1, 0, 0),
    "-Z": (1, 0, 0),
    "+X": (0, 0, 1),
    "-X": (0, 0, -1),
    "-Y": (0, 0, 2),
}


def stood_up(model: Model, up: Axis) -> Model:
    """The model with its roots turned, at rest and in every clip, so that the axis `up` points along +Y."""
    if up == "+Y":
        return model
    turn, skeleton = quat_from_turn(np.multiply(_QUARTERS[up], math.pi / 2)), model.rig.skeleton
    roots = np.flatnonzero(np.array(skeleton.parents) < 0)
    nodes, rest = {skeleton.nodes[bone] for bone in roots}, np.array(skeleton.rest, float)
    rest[roots, :3], rest[roots, 3:7] = rotate(turn, rest[roots, :3]), quat_multiply(turn, rest[roots, 3:7])

    def turned(channel: ClipChannel) -> ClipChannel:
        if channel.node not in nodes or channel.path not in ("translation", "rotation"):
            return channel
        apply = rotate if channel.path == "translation" else quat_multiply
        return replace(channel, values=apply(turn, channel.values))

    clips = [replace(clip, channels=tuple(map(turned, clip.channels))) for clip in model.rig.clips]
    return replace(model, rig=Rig(replace(skeleton, rest=rest), clips, name=model.rig.name))


def lying_axis(model: Model, anatomy: Anatomy) -> Axis | None:
    """The axis along which a humanoid seems to stand, or None if that is +Y. It is only a guess."""
    bones = bones_of(bone_map_of(model, anatomy), model.rig.skeleton)
    if not why_not_humanoid(anatomy, bones):
        ankles, shoulders = (
            anatomy.moving[:, [bones[f"{side}.{joint}"] for side in SIDES]].mean(axis=1)
            for joint in ("ankle", "upper_arm")
        )
        ups = unit(shoulders - ankles)
        if np.mean(ups[:, 1] > 0.7) > 0.1:
            return None
        if any(anatomy.names[bones[slot]].part for slot in NEEDED_SLOTS) or model.humanoid:
            up = np.median(ups, axis=0)
            axis = int(np.abs(up).argmax())
            return next(
                (each for each in _QUARTERS if each == f"{'-+'[int(up[axis] > 0)]}{'XYZ'[axis]}"), None
            )
    if any(limb.kind for limb in anatomy.limbs):
        return None
    # Bone names are no help, so try each axis along which the model is long, except upside down.
    extents = np.ptp(anatomy.points, axis=0)
    scores: dict[Axis, float] = {}
    for each in _QUARTERS:
        if each != "-Y" and extents["XYZ".index(each[1])] > 1.5 * extents[1]:
            turned = stood_up(model, each)
            found = anatomy_of(turned)
            bones = bones_of(bone_map_of(turned, found), model.rig.skeleton)
            if not why_not_humanoid(found, bones) and "head" in bones:
                scores[each] = -abs(found.floor)
    return max(scores, key=scores.__getitem__, default=None)
