"""Works out a model's body plan: how many legs it has, and which bones it stands on."""

from typing import get_args

from msgspec import Struct

from cinder._errors import quoted
from cinder.anim import HUMANOID_SLOTS, MappedBone, Skeleton
from cinder.anim._internal import LEG, MOST_LEGS, SIDES, Limb, bones_of, find_legs, why_not_humanoid
from cinder.fit._feet import Foot, foot_of, jointed_foot
from cinder.fit._log import LIKELY, SURE, FitLog
from cinder.fit._names import GAITS, candidates
from cinder.models._internal import ModelBuilder, bone_map_of
from cinder.project._internal import BodyType

BODIES: tuple[BodyType, ...] = get_args(BodyType)
_BY_LEGS: dict[int, BodyType] = {0: "legless", 4: "quadruped"}


class BodyPlan(Struct, frozen=True, eq=False):
    """What kind of creature a model is: its legs, its feet and its humanoid bones."""

    body: BodyType
    legs: list[Limb]
    feet: list[Foot]
    """The feet in pairs, with the left one of each pair first."""
    bone_map: tuple[MappedBone, ...]
    bones: dict[str, int]
    is_humanoid: bool
    flies_or_swims: bool
    """Whether the creature flies or swims instead of walking."""

    @property
    def is_jointed(self) -> bool:
        """Whether it has legs, and each has a thigh, a knee and an ankle."""
        return bool(self.feet) and all(foot.chain for foot in self.feet)

    @property
    def can_plant(self) -> bool:
        """Whether IK can place each of its feet."""
        return len(self.feet) > 1 and all(foot.chain or foot.thigh is not None for foot in self.feet)


def find_body_plan(builder: ModelBuilder, log: FitLog) -> BodyPlan:
    anatomy, skeleton = builder.anatomy, builder.base.rig.skeleton
    corrected, corrected_body = (
        corrected_bones(skeleton, log),
        next((each for each in BODIES if each == log.corrections.get("body")), None),
    )
    legs = find_legs(anatomy)
    bone_map = bone_map_of(builder.base, anatomy, corrected, as_biped=corrected_body == "biped")
    bones = bones_of(bone_map, skeleton)
    is_humanoid = not why_not_humanoid(anatomy, bones)
    names = list(builder.clips)
    walks, floats = (bool(candidates(names, afloat=afloat)[0].keys() & GAITS) for afloat in (False, True))
    flies_or_swims = floats and not walks and not is_humanoid and corrected_body in (None, "legless")
    chains = [[bones.get(f"{side}.{joint}") for joint in LEG] for side in SIDES]

    is_biped = len(legs) == 2 or all(None not in chain[:3] for chain in chains)
    counted: BodyType = "biped" if is_biped else _BY_LEGS.get(len(legs), "many_legged")
    body = corrected_body or ("legless" if flies_or_swims else counted)
    if body == "legless" and not flies_or_swims and any(limb.kind == "leg" for limb in anatomy.limbs):
        log.doubt("body", "It has bones that are named as legs, but no pair of them reaches the ground.")
    elif len(legs) > 2 and not (legs[2].kind or walks):
        log.doubt("body", f"It seems to have {len(legs)} legs, but no name or walk confirms that.", "biped")
    else:
        log.guess(
            "body", SURE if flies_or_swims or is_humanoid or any(limb.kind for limb in legs) else LIKELY
        )
    if body != "biped":
        feet = [foot_of(anatomy, limb) for limb in legs[:MOST_LEGS] if body != "legless"]
        return BodyPlan(
            body,
            legs,
            feet,
            tuple(each for each in bone_map if each.slot in corrected),
            {},
            False,
            flies_or_swims,
        )
    feet = [each for chain in chains if (each := jointed_foot(anatomy, chain))]
    standing = {bone for leg in legs for bone in leg.bones}
    log.notes += [
        f"The bone that you chose for {slot} is in no limb that reaches the ground."
        for slot, bone in corrected.items()
        if slot.endswith(LEG) and standing and bone is not None and bone not in standing
    ]
    if len(feet) < 2:
        if corrected.keys() & {f"{side}.{joint}" for side in SIDES for joint in LEG}:
            log.notes.append("Each leg needs a thigh, a knee and an ankle, each a different bone.")
        feet = [foot_of(anatomy, limb) for limb in legs[:2]]
    return BodyPlan(body, legs, feet, bone_map, bones, is_humanoid, False)


def corrected_bones(skeleton: Skeleton, log: FitLog, suffix: str = "") -> dict[str, int | None]:
    """The bone map slots that the user has corrected. Slots of another rig have `suffix` in their names."""
    corrected: dict[str, int | None] = {}
    for slot in HUMANOID_SLOTS:
        if (value := log.corrections.get(slot + suffix)) == "":
            corrected[slot] = None
        elif (
            value is not None
            and (bone := skeleton.find(value if isinstance(value, str) else int(value))) is not None
        ):
            corrected[slot] = bone
        elif value is not None:
            log.notes.append(f"The bone {quoted(value)}, which you chose for {slot}{suffix}, is gone.")
    return corrected
