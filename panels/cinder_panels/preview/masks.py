"""A layer's mask as a flag for each bone, and as paint on the model."""

from collections import Counter
from collections.abc import Sequence

import numpy as np
from msgspec.structs import replace

from cinder.anim import Layer, Skeleton
from cinder.models import MeshPart, Model, Surface

_INSIDE, _OUTSIDE = np.array([0.87, 0.2, 0.045, 1]), np.array([0.2, 0.21, 0.23, 1])
_PAINT = Surface(color=(1, 1, 1, 1), double_sided=True)


def moved_bones(skeleton: Skeleton, layer: Layer) -> tuple[bool, ...]:
    """Returns whether the layer moves each bone."""
    flags: list[bool] = []
    mask, exclude = set(layer.mask), set(layer.exclude)
    for *bone, parent in zip(skeleton.names, skeleton.nodes, skeleton.parents, strict=True):
        inherited = flags[parent] if parent >= 0 else not mask
        flags.append(exclude.isdisjoint(bone) and (inherited or not mask.isdisjoint(bone)))
    return tuple(flags)


def with_branch(skeleton: Skeleton, flags: Sequence[bool], top: int, value: bool) -> list[bool]:
    """Returns the flags with those of a bone, and of all under it, set to a value."""
    under = {top}
    for bone, parent in enumerate(skeleton.parents):
        if parent in under:
            under.add(bone)
    return [value if bone in under else flag for bone, flag in enumerate(flags)]


def with_moved_bones(skeleton: Skeleton, layer: Layer, flags: Sequence[bool]) -> Layer:
    """Returns the layer with the shortest `mask` and `exclude` that make it move just the flagged bones."""
    parents, counts = skeleton.parents, Counter(skeleton.names)
    above = [parent >= 0 and flags[parent] for parent in parents]
    mask = [bone for bone, flag in enumerate(flags) if flag and not above[bone]]
    exclude = [bone for bone, flag in enumerate(flags) if above[bone] and not flag]
    roots = [bone for bone, parent in enumerate(parents) if parent < 0]
    if not mask or mask == roots:  # an empty mask means every bone
        mask, exclude = [], exclude if mask else roots

    def reference(bone: int) -> str | int:
        name = skeleton.names[bone]
        return name if 0 < len(name) <= 200 and counts[name] == 1 else skeleton.nodes[bone]

    return replace(layer, mask=tuple(map(reference, mask)), exclude=tuple(map(reference, exclude)))


def painted(model: Model, palette_bones: list[int], flags: Sequence[bool]) -> Model:
    """Returns the model in orange where flagged bones move it, and in grey elsewhere."""
    by_joint = np.array(flags, float)[palette_bones]

    def paint(part: MeshPart) -> MeshPart:
        share = (by_joint[part.joints] * part.weights).sum(axis=1, keepdims=True)
        colors = (_OUTSIDE + (_INSIDE - _OUTSIDE) * share).astype(np.float32)
        return replace(part, colors=colors, surface=_PAINT, uvs={})

    return replace(model, parts=tuple(map(paint, model.parts)))
