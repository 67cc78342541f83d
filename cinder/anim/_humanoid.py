"""The humanoid profile: the slots that a bone map fills, and how they hang together."""

import itertools
from collections.abc import Iterable
from typing import Annotated

from cinder._schema import Name, Settings, about, number
from cinder.anim._graph import Bone
from cinder.anim._skeleton import Skeleton

SIDES = ("left", "right")
SPINE = ("spine", "chest", "upper_chest")
ARM = ("shoulder", "upper_arm", "forearm", "hand")
LEG = ("thigh", "knee", "ankle", "toe")
FINGERS = ("thumb", "index", "middle", "ring", "little")


def _profile() -> dict[str, str | None]:
    chains: list[tuple[str | None, ...]] = [(None, "hips", *SPINE, "neck", "head")]
    for side in SIDES:
        chains.append(("upper_chest", *(f"{side}.{joint}" for joint in ARM)))
        chains.append(("hips", *(f"{side}.{joint}" for joint in LEG)))
    for side in SIDES:
        chains += [(f"{side}.hand", *(f"{side}.{finger}{n}" for n in (1, 2, 3))) for finger in FINGERS]
    return {slot: above for chain in chains for above, slot in itertools.pairwise(chain) if slot}


SLOT_PARENTS = _profile()
HUMANOID_SLOTS: tuple[str, ...] = tuple(SLOT_PARENTS)
"""The parts of a humanoid, such as `hips`, `left.forearm` and `right.index2`. Parents come first."""
NEEDED_SLOTS = (
    "hips",
    *(f"{side}.{joint}" for side in SIDES for joint in ("upper_arm", "forearm", "thigh", "knee", "ankle")),
)
"""The slots that a rig must fill to count as a humanoid."""


class MappedBone(Settings, frozen=True, omit_defaults=True):
    """One line of a bone map: the bone that fills a slot of the humanoid."""

    slot: Annotated[Name, about("The part of the humanoid, such as hips, left.forearm or right.index2")]
    bone: Bone
    confidence: Annotated[float, number(0, 1, "How sure the guess is; under 0.6 it is doubtful")] = 1.0


def bones_of(bone_map: Iterable[MappedBone], skeleton: Skeleton) -> dict[str, int]:
    """The index of each slot's bone. A bone that the skeleton lacks is left out."""
    found = {each.slot: skeleton.find(each.bone) for each in bone_map if each.slot in SLOT_PARENTS}
    return {slot: bone for slot, bone in found.items() if bone is not None}


def reference_to(skeleton: Skeleton, bone: int) -> str | int:
    """How a document names a bone: by its name if that finds it, and otherwise by its node."""
    name = skeleton.names[bone]
    return name if 0 < len(name) <= 200 and skeleton.find(name) == bone else skeleton.nodes[bone]
