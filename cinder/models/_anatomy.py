"""A model's anatomy and bone map, from its skeleton, its skin and what its file states."""

import re

import numpy as np

from cinder._maths import square
from cinder.anim import MappedBone
from cinder.anim._internal import SLOT_PARENTS, Anatomy, KnownBones, MeshPoints, guess_bone_map
from cinder.models._model import Model
from cinder.models._vertex_bones import vertices_with_bones

_MOST_POINTS = 30_000
_FROM_VRM = {
    "upper_leg": "thigh",
    "lower_leg": "knee",
    "foot": "ankle",
    "toes": "toe",
    "lower_arm": "forearm",
}
_KNUCKLES = {"thumb": ("metacarpal", "proximal", "distal"), "": ("proximal", "intermediate", "distal")}


def anatomy_of(model: Model) -> Anatomy:
    if not model.parts:
        return Anatomy(model.rig)
    points, bones = vertices_with_bones(model)
    # Thin the vertices out, but keep at least one for every bone that has any.
    kept = np.union1d(
        np.arange(0, len(bones), len(bones) // _MOST_POINTS + 1), np.unique(bones, return_index=True)[1]
    )
    into_bones = np.linalg.pinv(square(model.rig.sample().bones))
    local = np.einsum(
        "pij,pj->pi", into_bones[bones[kept]], np.column_stack([points[kept], np.ones(len(kept))])
    )
    skeleton = model.rig.skeleton
    holders, joints = {part.node for part in model.parts}, {*skeleton.parents, *np.unique(bones).tolist()}
    props = tuple(bone for bone, node in enumerate(skeleton.nodes) if node in holders and bone not in joints)
    return Anatomy(model.rig, MeshPoints(bones[kept], local, props))


def bone_map_of(
    model: Model, anatomy: Anatomy, known: KnownBones | None = None, *, as_biped: bool = False
) -> tuple[MappedBone, ...]:
    """The model's humanoid bone map. A map in the file replaces all guessing, and `known` overrides both."""
    known = known or {}
    found = {_slot(name): model.rig.skeleton.find(node) for name, node in model.humanoid.items()}
    stated = {slot: found.get(slot) for slot in SLOT_PARENTS} if found.keys() & SLOT_PARENTS else {}
    kept = {slot: None if bone in known.values() else bone for slot, bone in stated.items()}
    return guess_bone_map(anatomy, {**kept, **known}, as_biped=as_biped)


def _slot(vrm_name: str) -> str:
    """The slot for a VRM bone: `leftLowerArm` is `left.forearm`, and `rightIndexDistal` is `right.index3`."""
    first, *rest = re.sub("([A-Z])", r" \1", vrm_name).lower().split() or [""]
    if first not in ("left", "right") or not rest:
        return "_".join([first, *rest])
    knuckles = _KNUCKLES.get(rest[0], _KNUCKLES[""])
    if rest[-1] in knuckles:
        return f"{first}.{rest[0]}{knuckles.index(rest[-1]) + 1}"
    return f"{first}.{_FROM_VRM.get('_'.join(rest), '_'.join(rest))}"
