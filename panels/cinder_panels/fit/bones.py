"""How slots and bones are named and coloured, and which of a model's nodes count as its bones."""

import functools
import re
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
from imgui_bundle import ImVec4

from cinder import printable
from cinder.anim import HUMANOID_SLOTS, MappedBone
from cinder.models import Model
from cinder.project import Fit
from cinder_panels.state.fitting import Bone
from cinder_panels.widgets import theme

NONE = "(none)"
LEG_SLOTS = tuple(
    f"{side}.{joint}" for side in ("left", "right") for joint in ("thigh", "knee", "ankle", "toe")
)
# As the humanoids of Unity and Godot name them.
_TITLES = {"forearm": "lower arm", "thigh": "upper leg", "knee": "lower leg", "ankle": "foot", "toe": "toes"}


def slot_title(slot: str) -> str:
    """Returns a humanoid slot's name in words, such as "Left lower arm"."""
    words = (_TITLES.get(word, word) for word in re.findall(r"[a-z]+|\d", slot))
    return " ".join(words).capitalize()


def is_finger(slot: str) -> bool:
    """Returns whether a slot is a joint of a finger."""
    return slot[-1].isdigit()


def side_color(slot: str) -> ImVec4:
    """Returns a slot's colour: blue on the left, red on the right, and green in the middle."""
    return {"left": theme.BLUE, "right": theme.RED}.get(slot.partition(".")[0], theme.GREEN)


def by_slot(bone_map: Iterable[MappedBone]) -> dict[str, MappedBone]:
    """Returns a bone map's entries by their slots."""
    return {each.slot: each for each in bone_map if each.slot in HUMANOID_SLOTS}


def own_map(fit: Fit | None) -> dict[str, MappedBone]:
    """Returns the character's bone map. A fit that was saved without one gives only the hips and legs."""
    if fit is None or fit.bone_map:
        return by_slot(fit.bone_map if fit else ())
    legs = {slot: getattr(getattr(fit, slot.split(".")[0]), slot.split(".")[1], None) for slot in LEG_SLOTS}
    return by_slot(
        MappedBone(slot, bone) for slot, bone in {"hips": fit.hips, **legs}.items() if bone is not None
    )


@dataclass(frozen=True, eq=False)
class Bones:
    """A model's bones as the panels name them. Each tuple is indexed as the skeleton is."""

    model: Model
    labels: tuple[str, ...]
    """The names to show. No two are alike, and a namespace that they all share is left out."""
    references: tuple[Bone, ...]
    """The name or node number by which a document refers to each bone."""
    joints: tuple[int, ...]
    """The indices of the bones worth drawing, without nodes that only hold meshes or the armature."""

    @functools.cached_property
    def options(self) -> dict[str, Bone]:
        """The references by their labels, joints first, for a dropdown."""
        order = dict.fromkeys([*self.joints, *range(len(self.labels))])
        return {self.labels[bone]: self.references[bone] for bone in order}

    @functools.cached_property
    def palette_bones(self) -> list[int]:
        """The bone behind each joint of a pose's skinning palette."""
        return [bone for skin in self.model.rig.skeleton.skins for bone in skin.bones]

    @functools.cached_property
    def deforming(self) -> tuple[int, ...]:
        """The joints that move some of a mesh or lie between such, which leaves out a rig's IK handles."""
        skeleton = self.model.rig.skeleton
        used = {
            self.palette_bones[joint]
            for part in self.model.parts
            for joint in np.unique(part.joints[part.weights > 0]).tolist()
        }
        for bone in reversed(range(len(skeleton.parents))):
            if bone in used:
                used.add(skeleton.parents[bone])
        return tuple(bone for bone in self.joints if bone in used) or self.joints

    def find(self, bone: Bone) -> int | None:
        """Returns the index of the bone that a document refers to, or None if the model lacks it."""
        return self.model.rig.skeleton.find(bone)

    def label(self, bone: Bone | None) -> str:
        """Returns the name to show for a reference."""
        if bone is None:
            return NONE
        return printable(bone) if (found := self.find(bone)) is None else self.labels[found]


@functools.lru_cache(4)
def bones_of(model: Model) -> Bones:
    """Returns a model's bones with their labels."""
    skeleton, meshes = model.rig.skeleton, {part.node for part in model.parts}
    joints = {bone for skin in model.skins for bone in skin.bones}
    for bone, (node, parent) in enumerate(zip(skeleton.nodes, skeleton.parents, strict=True)):
        if not model.skins or (parent in joints and node not in meshes):
            joints.add(bone)
    namespaces = {name[: name.rfind(":") + 1] for name in skeleton.names} - {""}
    namespace = namespaces.pop() if len(namespaces) == 1 else ""
    labels: dict[str, None] = {}
    references: list[Bone] = []
    seen: set[str] = set()
    for name, node in zip(skeleton.names, skeleton.nodes, strict=True):
        references.append(name if 0 < len(name) <= 200 and name not in seen else node)
        seen.add(name)
        label = printable(name.removeprefix(namespace))
        while not label or label in labels or label == NONE:
            label = f"{label} (node {node})" if label else f"Node {node}"
        labels[label] = None
    return Bones(model, tuple(labels), tuple(references), tuple(sorted(joints)))
