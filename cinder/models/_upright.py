"""Stands up a model that was exported with another axis up than glTF's +Y."""

import math

import numpy as np
from msgspec.structs import replace

from cinder._maths import quat_from_turn, quat_multiply, rotate
from cinder.anim import Rig
from cinder.anim._clips import ClipChannel
from cinder.models._model import Model

_QUARTERS = {"+Z": (-1, 0, 0), "-Z": (1, 0, 0), "+X": (0, 0, 1), "-X": (0, 0, -1), "-Y": (0, 0, 2)}


def stood_up(model: Model, up: str) -> Model:
    """With its roots turned, at rest and in every clip, so that the axis `up` points along +Y."""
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
