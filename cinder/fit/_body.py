"""Works out what kind of creature a model is, and which bones it stands on."""

from typing import get_args

import numpy as np
from msgspec import Struct

from cinder._errors import quoted
from cinder._maths import Floats
from cinder.anim import HUMANOID_SLOTS, MappedBone, Skeleton
from cinder.anim._internal import LEG, SIDES, Anatomy, Limb, bones_of, find_legs, why_not_humanoid
from cinder.fit._log import LIKELY, SURE, FitLog
from cinder.fit._names import GAITS, candidates
from cinder.models._internal import Character, bone_map_of
from cinder.project._internal import Body

BODIES: tuple[Body, ...] = get_args(Body)
_BY_LEGS: dict[int, Body] = {0: "legless", 4: "quadruped"}
_SOLE = 0.04  # of the leg's length: the skin below this is on the ground


class Foot(Struct, frozen=True, eq=False):
    """Something that a model stands on."""

    bone: int
    sole: Floats
    """The middle of where it touches the ground."""
    length: float
    """Of its leg."""
    chain: tuple[int, int, int] | None = None
    """The thigh, knee and ankle, if it is one of two legs that have them."""
    toe: int | None = None


class Build(Struct, frozen=True, eq=False):
    """How a creature is built."""

    body: Body
    legs: list[Limb]
    feet: list[Foot]
    """A left one first, and then its right."""
    bone_map: tuple[MappedBone, ...]
    bones: dict[str, int]
    is_humanoid: bool
    is_afloat: bool
    """It flies or swims, and does not walk."""


def find_build(character: Character, log: FitLog) -> Build:
    anatomy, skeleton = character.anatomy, character.body.rig.skeleton
    told, told_body = (
        told_bones(skeleton, log),
        next((each for each in BODIES if each == log.told.get("body")), None),
    )
    legs = find_legs(anatomy)
    bone_map = bone_map_of(character.body, anatomy, told, as_biped=told_body == "biped")
    bones = bones_of(bone_map, skeleton)
    is_humanoid = not why_not_humanoid(anatomy, bones)
    names = list(character.clips)
    walks, floats = (bool(candidates(names, afloat=afloat)[0].keys() & GAITS) for afloat in (False, True))
    is_afloat = floats and not walks and not is_humanoid and told_body in (None, "legless")
    chains = [[bones.get(f"{side}.{joint}") for joint in LEG] for side in SIDES]

    is_biped = len(legs) == 2 or all(None not in chain[:3] for chain in chains)
    counted: Body = "biped" if is_biped else _BY_LEGS.get(len(legs), "many_legged")
    body = told_body or ("legless" if is_afloat else counted)
    if body == "legless" and not is_afloat and any(limb.kind == "leg" for limb in anatomy.limbs):
        log.doubt("body", "It has bones that are named as legs, but no pair of them reaches the ground.")
    elif len(legs) > 2 and not (legs[2].kind or walks):
        log.doubt("body", f"It seems to have {len(legs)} legs, but no name or walk confirms that.", "biped")
    else:
        log.guess("body", SURE if is_afloat or is_humanoid or any(limb.kind for limb in legs) else LIKELY)
    if body != "biped":
        feet = [_foot(anatomy, limb) for limb in legs if body != "legless"]
        return Build(
            body, legs, feet, tuple(each for each in bone_map if each.slot in told), {}, False, is_afloat
        )
    feet = [each for chain in chains if (each := _jointed_foot(anatomy, chain))]
    standing = {bone for leg in legs for bone in leg.bones}
    log.notes += [
        f"The bone that you chose for {slot} is in no limb that reaches the ground."
        for slot, bone in told.items()
        if slot.endswith(LEG) and standing and bone is not None and bone not in standing
    ]
    if len(feet) < 2:
        if told.keys() & {f"{side}.{joint}" for side in SIDES for joint in LEG}:
            log.notes.append("Each leg needs a thigh, a knee and an ankle, each a different bone.")
        feet = [_foot(anatomy, limb) for limb in legs[:2]]
    return Build(body, legs, feet, bone_map, bones, is_humanoid, False)


def told_bones(skeleton: Skeleton, log: FitLog, suffix: str = "") -> dict[str, int | None]:
    """The slots that the user has corrected. Those of another rig are named with a `suffix`."""
    told: dict[str, int | None] = {}
    for slot in HUMANOID_SLOTS:
        if (value := log.told.get(slot + suffix)) == "":
            told[slot] = None
        elif (
            value is not None
            and (bone := skeleton.find(value if isinstance(value, str) else int(value))) is not None
        ):
            told[slot] = bone
        elif value is not None:
            log.notes.append(f"The bone {quoted(value)}, which you chose for {slot}{suffix}, is gone.")
    return told


def _foot(anatomy: Anatomy, limb: Limb) -> Foot:
    own = np.isin(anatomy.carriers, limb.bones)
    if not own.any():
        bone = min(limb.bones, key=lambda each: anatomy.joints[each, 1])
        return Foot(bone, anatomy.joints[bone], limb.length)
    low = own & (anatomy.points[:, 1] <= anatomy.points[own, 1].min() + _SOLE * limb.length)
    touch = anatomy.points[low]
    sole = (touch.min(axis=0) + touch.max(axis=0)) / 2
    sole[1] = touch[:, 1].min()
    return Foot(int(np.bincount(anatomy.carriers[low]).argmax()), sole, limb.length)


def _jointed_foot(anatomy: Anatomy, bones: list[int | None]) -> Foot | None:
    thigh, knee, ankle, toe = bones
    if thigh is None or knee is None or ankle is None or len(set(bones)) < 4:
        return None
    joints = anatomy.joints
    length = float(np.linalg.norm(np.diff(joints[[thigh, knee, ankle]], axis=0), axis=1).sum())
    under = [*anatomy.tree.subtree(knee), *anatomy.tree.subtree(ankle)]
    lowest = min(
        joints[[ankle, ankle if toe is None else toe], 1].min(),
        anatomy.skin_of(under)[:, 1].min(initial=np.inf),
    )
    sole = np.array([joints[ankle, 0], lowest, joints[ankle, 2]])
    return Foot(ankle, sole, length, (thigh, knee, ankle), toe) if length > 0 else None
