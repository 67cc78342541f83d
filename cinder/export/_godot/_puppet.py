"""A character's model for Godot: with plain names, and each clip cooked as its graph plays it."""

from typing import TypeAlias

import numpy as np
from msgspec import Struct
from msgspec.structs import replace

from cinder._maths import Floats, quat_multiply, unit_rotations
from cinder.anim import Clip, ClipChannel, Rig, Skeleton
from cinder.anim._internal import COLUMNS, ChannelPath, Recipe, ResolvedLeaf, cook, rest_row
from cinder.export._names import Names
from cinder.models import Model
from cinder.models._internal import linear_keys

RESET = "RESET"
"""The clip from which Godot takes the rest pose."""
_STILL = 1e-7
_GODOTS_OWN = ("AnimationPlayer", "Skeleton3D", "Model")

Timings: TypeAlias = dict[tuple[Clip, Recipe], tuple[float, Floats]]
"""The length and travel of each cooked clip. The live link keeps them, since cooking is slow."""


class Played(Struct, frozen=True):
    """A clip in one of the forms in which a graph plays it."""

    name: str
    length: float
    travel: Floats
    """Rows of a phase, the root's travel along x and z, and its turn."""


class Puppet:
    """Gathers the clips that graphs play, and then makes the model."""

    def __init__(self, model: Model, timings: Timings) -> None:
        self._model, self._skeleton, self._timings = model, model.rig.skeleton, timings
        names = Names(*_GODOTS_OWN)
        self.bones = tuple(names.of(name or "Node", bone) for bone, name in enumerate(self._skeleton.names))
        self._clip_names = Names(RESET)
        self._played: dict[tuple[int, Recipe], Played] = {}

    @property
    def rig(self) -> Rig:
        return self._model.rig

    def bone_name(self, bone: str | int | None) -> str | None:
        index = None if bone is None else self._skeleton.find(bone)
        return None if index is None else self.bones[index]

    def played(self, leaf: ResolvedLeaf) -> Played:
        key = leaf.clip, leaf.recipe
        if key not in self._played:
            clip = self.rig.clips[leaf.clip]
            if (clip, leaf.recipe) not in self._timings:
                times, _, _, travel = cook(self._skeleton, clip, leaf.recipe)
                length = float(times[-1] - times[0])
                phases = (times[: len(travel)] - times[0]) / (length or 1)
                self._timings[clip, leaf.recipe] = length, np.column_stack([phases, travel])
            name = self._clip_names.of(clip.name.replace("(", "").replace(")", ""), key)
            self._played[key] = Played(name, *self._timings[clip, leaf.recipe])
        return self._played[key]

    def model(self) -> Model:
        """It has the other clips too, as they are, for the game's own use."""
        clips = [self._cooked(*key, played) for key, played in self._played.items()]
        used = {index for index, _ in self._played}
        for index, clip in enumerate(self.rig.clips):
            if index not in used:
                clips.append(replace(clip, name=self._clip_names.of(clip.name, index)))
        animated = {(channel.node, channel.path) for clip in clips for channel in clip.channels}
        rest = rest_row(self._skeleton).astype(float)[None]
        reset = [
            ClipChannel(node, path, "LINEAR", np.zeros(1), rest[:, span])
            for node, path, span in _spans(self._skeleton)
            if (node, path) in animated or (node, path) == (self._skeleton.nodes[0], "translation")
        ]
        skeleton = replace(self._skeleton, names=self.bones)
        morphs = {
            node: tuple(names.of(name, index) for index, name in enumerate(own))
            for node, own in self._model.morph_names.items()
            for names in [Names()]
        }
        rig = Rig(skeleton, [Clip(RESET, tuple(reset)), *clips], name=self.rig.name)
        return replace(self._model, rig=rig, morph_names=morphs)

    def _cooked(self, index: int, recipe: Recipe, played: Played) -> Clip:
        skeleton, clip = self._skeleton, self.rig.clips[index]
        straightened = tuple(
            ClipChannel(each.node, each.path, "LINEAR", *linear_keys(each))
            if each.interpolation == "CUBICSPLINE"
            else each
            for each in clip.channels
        )
        keys, cooked, _, _ = cook(skeleton, replace(clip, channels=straightened), recipe)
        times = (keys - keys[0]).astype(float) * (played.length / (float(keys[-1] - keys[0]) or 1))
        poses, rest = cooked.astype(float), rest_row(skeleton).astype(float)
        channels: list[ClipChannel] = []
        for node, path, span in _spans(skeleton):
            values = _onto(rest[span], poses[:, span], path) if recipe.difference_from else poses[:, span]
            # One channel always spans the clip, since that is how its length is known.
            if not channels or np.ptp(values, axis=0).max() > _STILL:
                channels.append(ClipChannel(node, path, "LINEAR", times, values))
            elif np.abs(values[0] - rest[span]).max() > _STILL:
                channels.append(ClipChannel(node, path, "LINEAR", times[:1], values[:1]))
        return Clip(played.name, tuple(channels))


def _spans(skeleton: Skeleton) -> list[tuple[int, ChannelPath, slice]]:
    """Where each property of each node is in a row of a pose."""
    spans = [
        (node, path, slice(10 * bone + span.start, 10 * bone + span.stop))
        for bone, node in enumerate(skeleton.nodes)
        for path, span in COLUMNS.items()
    ]
    first = 10 * len(skeleton.nodes)
    for node, span in skeleton.morph_ranges().items():
        if span.stop > span.start:
            spans.append((node, "weights", slice(first + span.start, first + span.stop)))
    return spans


def _onto(rest: Floats, differences: Floats, path: ChannelPath) -> Floats:
    """Godot measures what an additive clip adds from the rest pose."""
    if path == "rotation":
        return quat_multiply(unit_rotations(rest), differences)
    return rest * differences if path == "scale" else rest + differences
