"""Guesses which bone fills each slot of the humanoid. Names decide, and shape fills the gaps."""

from collections.abc import Mapping

import numpy as np

from cinder._maths import UP, Floats, unit
from cinder.anim._humanoid import (
    ARM,
    FINGERS,
    HUMANOID_SLOTS,
    LEG,
    NEEDED_SLOTS,
    SIDES,
    SPINE,
    MappedBone,
    reference_to,
)
from cinder.anim._rigging._anatomy import Anatomy, Limb
from cinder.anim._rigging._limbs import Chain, find_chain, find_front, find_legs, find_toe

KnownBones = Mapping[str, int | None]
"""The bone that a slot is known to have, or None if it is known to have none."""
_NAMED, _BY_PLACE, _UNSURE = 0.95, 0.7, 0.5
_MOST_STOOP = 0.55  # the cosine between its trunk and its legs


def guess_bone_map(anatomy: Anatomy, known: KnownBones, *, as_biped: bool = False) -> tuple[MappedBone, ...]:
    """A bone map that keeps the slots in `known` and guesses the rest to suit them.

    Nothing is guessed for a creature that is not on two legs, unless `as_biped` is set or a leg is known.
    """
    found = _Mapper(anatomy, known, as_biped).found
    taken = set(known.values())
    kept = {slot: each for slot, each in found.items() if slot not in known and each[0] not in taken}
    # A bone fills one slot: the last that it was given.
    slots = {bone: slot for slot, bone in known.items() if bone is not None}
    kept |= {slot: (bone, 1.0) for bone, slot in slots.items()}
    skeleton = anatomy.rig.skeleton
    return tuple(
        MappedBone(slot, reference_to(skeleton, kept[slot][0]), kept[slot][1])
        for slot in HUMANOID_SLOTS
        if slot in kept
    )


def why_not_humanoid(anatomy: Anatomy, bones: Mapping[str, int]) -> str:
    """The reason that a rig cannot play a person's clips, or "" if it can."""
    if not bones:
        return "it does not stand on two legs with knees and feet"
    if lacking := [slot for slot in NEEDED_SLOTS if slot not in bones]:
        return f"no bone was found for {', '.join(lacking)}"
    ankles, hips, shoulders = (
        anatomy.moving[:, [bones[f"{side}.{joint}"] for side in SIDES]].mean(axis=1)
        for joint in ("ankle", "thigh", "upper_arm")
    )
    erect = (unit(hips - ankles) * unit(shoulders - hips)).sum(axis=1)
    is_erect = (erect[0] if anatomy.mesh else np.percentile(erect, 75)) > _MOST_STOOP
    is_erect = is_erect or anatomy.may_be_stooping
    return "" if is_erect else "its back is level, and not upright as a person's is"


class _Mapper:
    def __init__(self, anatomy: Anatomy, known: KnownBones, as_biped: bool) -> None:
        self._anatomy, self._tree, self._known = anatomy, anatomy.tree, known
        self.found: dict[str, tuple[int, float]] = {}
        legs = find_legs(anatomy)
        named = [limb for limb in anatomy.limbs if limb.kind == "leg" and find_chain(anatomy, limb, "leg")]
        # Names are believed even of a rig that is lying down, or in mid-leap.
        if not legs and sorted(limb.side for limb in named) == [-1, 1]:
            legs = named
        self._front = find_front(anatomy, legs)[0]
        self._left = 1 if np.cross(UP, self._front) @ anatomy.across > 0 else -1
        if (
            len(legs) == 2
            or as_biped
            or known.keys() & {f"{side}.{joint}" for side in SIDES for joint in LEG}
        ):
            self._follow_corrections(LEG)
            for side in SIDES:
                self._leg(side, legs[:2])
            self._follow_corrections(ARM)
            for side in SIDES:
                self._arm(side, [limb for limb in anatomy.limbs if limb not in legs[:2]])
            self._trunk()

    def _follow_corrections(self, joints: tuple[str, ...]) -> None:
        """Swaps the two limbs' sides if a bone of one is known to belong to the other side."""
        votes = sum(
            int(self._anatomy.sides[bone]) * sign
            for side, sign in zip(SIDES, (1, -1), strict=True)
            for joint in joints
            if (bone := self._known.get(f"{side}.{joint}")) is not None
        )
        self._left = int(np.sign(votes)) or self._left

    def _bone(self, slot: str) -> int | None:
        return self._known[slot] if slot in self._known else self.found.get(slot, (None,))[0]

    def _with_confidence(self, bone: int, *parts: str) -> tuple[int, float]:
        return bone, _NAMED if self._anatomy.is_named(bone, *parts) else _BY_PLACE

    def _chain(self, side: str, kind: str, slots: list[str], limbs: list[Limb]) -> Chain | None:
        anatomy = self._anatomy
        known = {
            place: bone for place, slot in enumerate(slots) if (bone := self._known.get(slot)) is not None
        }
        own = [limb for limb in limbs if limb.side == self._left * (1 if side == "left" else -1)]
        # A correction may move the whole chain to another limb, or may fit no chain and stand alone.
        for options, fixed in ((anatomy.limbs if known else [], known), (own, {})):
            chains = [chain for limb in options if (chain := find_chain(anatomy, limb, kind, fixed))]
            if chains:
                best = max(chains, key=self._score)
                self.found |= zip(slots, zip(best.bones, best.confidences, strict=True), strict=True)
                return best
        return None

    def _score(self, chain: Chain) -> float:
        """How likely a chain is. Longer is likelier, but wings and capes lie behind their parent bone."""
        anatomy = self._anatomy
        trunk = [bone for bone in self._tree.path(-1, chain.bones[0]) if not anatomy.sides[bone]]
        behind = (anatomy.joints[trunk[-1]] - anatomy.joints[chain.bones[1]]) @ self._front if trunk else 0
        return float(chain.score + (4 * chain.length - 16 * max(behind, 0)) / anatomy.size)

    def _leg(self, side: str, legs: list[Limb]) -> None:
        chain = self._chain(side, "leg", [f"{side}.{joint}" for joint in LEG[:3]], legs)
        ankle = self._bone(f"{side}.ankle")
        length = chain.length if chain else 0.5 * self._anatomy.height
        if ankle is not None and (toe := find_toe(self._anatomy, ankle, length)) is not None:
            self.found[f"{side}.toe"] = self._with_confidence(toe, "toe", "ankle")

    def _arm(self, side: str, limbs: list[Limb]) -> None:
        anatomy = self._anatomy
        solid = [limb for limb in limbs if anatomy.deforms[limb.bones].any()]
        limbs = [limb for limb in solid if limb.kind == "arm"] or [
            limb for limb in solid if not limb.kind and self._could_be_an_arm(limb)
        ]
        chain = self._chain(side, "arm", [f"{side}.{joint}" for joint in ARM[1:]], limbs)
        if chain and self._is_a_finger(chain):
            del self.found[f"{side}.hand"]  # its fingers hang from its forearm
        for limb in limbs if not chain else ():
            # An arm of two bones, with no hand.
            for joint in ARM[1:3]:
                named = [bone for bone in limb.bones if anatomy.is_named(bone, joint)]
                if named and limb.side == self._left * (1 if side == "left" else -1):
                    self.found[f"{side}.{joint}"] = named[0], _NAMED
        upper, hand = self._bone(f"{side}.upper_arm"), self._bone(f"{side}.hand")
        if upper is not None:
            above = [
                bone
                for bone in self._tree.path(-1, upper)[:-1]
                if anatomy.sides[bone] or anatomy.names[bone].side
            ]
            named = [bone for bone in above if anatomy.is_named(bone, "collar", "shoulder")]
            if above:
                self.found[f"{side}.shoulder"] = self._with_confidence(
                    (named or above)[0], "collar", "shoulder"
                )
        if (wrist := self._bone(f"{side}.forearm") if hand is None else hand) is not None:
            self._fingers(side, wrist)

    def _is_a_finger(self, arm: Chain) -> bool:
        part, anatomy = self._anatomy.names[arm.bones[2]].part, self._anatomy
        branches = [bone for bone in self._tree.children[arm.bones[1]] if self._tree.children[bone]]
        return part in (*FINGERS, "finger") or (part != "hand" and bool(anatomy.deforms[branches].sum() > 2))

    def _could_be_an_arm(self, limb: Limb) -> bool:
        """Whether a limb starts above the hips and not at the head, unlike a strand of a skirt or of hair."""
        anatomy, thigh = self._anatomy, self._bone("left.thigh")
        root = anatomy.joints[limb.bones[0], 1]
        is_above = thigh is None or root > anatomy.joints[thigh, 1] + 0.05 * anatomy.height
        line = self._tree.path(-1, limb.bones[0])
        return bool(is_above) and not any(anatomy.is_named(bone, "head") for bone in line)

    def _fingers(self, side: str, hand: int) -> None:
        anatomy, tree = self._anatomy, self._tree
        joints = anatomy.joints
        inside = [
            bone
            for bone in tree.subtree(hand)[1:]
            if anatomy.usable[bone] and not anatomy.names[bone].is_helper
        ]
        tips = [bone for bone in inside if not set(tree.children[bone]) & set(inside)][:12]
        lines = [[bone for bone in tree.path(hand, tip) if bone in inside] for tip in tips]
        # What several fingers hang from is the palm.
        shared = {bone for line in lines for bone in line if sum(bone in other for other in lines) > 1}
        named: dict[str, list[int]] = {}
        unnamed = []
        for whole in lines:
            line = [bone for bone in whole if bone not in shared]
            finger = next(
                (part for bone in line[::-1] if (part := anatomy.names[bone].part) in FINGERS), None
            )
            if finger:
                line = [bone for bone in line if anatomy.names[bone].part == finger]
            solid = [bone for bone in line if anatomy.deforms[bone]]
            if len(line) > 3:
                # The one too many is either a bone of the palm or only marks the tip.
                lengths = np.linalg.norm(np.diff(joints[line], axis=0), axis=1)
                in_palm = (
                    finger != "thumb" and (len(line) > 4 or lengths[0] > 1.5 * lengths[1]) and len(solid) > 3
                )
                line = line[int(in_palm) :][:3]
            if finger and solid:
                named.setdefault(finger, line)
            elif len(solid) > 1:
                unnamed.append(line)
        sure = dict.fromkeys(named, _NAMED)
        if len(named) + len(unnamed) > 2 and unnamed:
            if "thumb" not in named:
                unnamed.sort(key=lambda line: float(np.linalg.norm(joints[line[1]] - joints[hand])))
                named["thumb"] = unnamed.pop(0)
            thumb = joints[named["thumb"][0]]
            along = unit(joints[[line[0] for line in unnamed] or [hand]].mean(axis=0) - joints[hand])
            unnamed.sort(key=lambda line: float(np.linalg.norm(np.cross(joints[line[0]] - thumb, along))))
            named |= zip([finger for finger in FINGERS if finger not in named], unnamed, strict=False)
        for finger, line in named.items():
            for number, bone in enumerate(line, 1):
                self.found[f"{side}.{finger}{number}"] = bone, sure.get(finger, _BY_PLACE)

    def _trunk(self) -> None:
        anatomy, tree = self._anatomy, self._tree
        thighs, arms = (
            [bone for side in SIDES if (bone := self._bone(f"{side}.{joint}")) is not None]
            for joint in ("thigh", "upper_arm")
        )
        fork = tree.common_ancestor([*thighs, *arms])
        if fork is not None and thighs:
            # Biped hangs its thighs from the spine, and some rigs hang everything from the root.
            centre = anatomy.joints[thighs].mean(axis=0)
            near = [*tree.path(-1, fork)[:-3:-1], *tree.children[fork]]
            named = [bone for bone in near if anatomy.is_named(bone, "hips") and not anatomy.sides[bone]]
            is_there = self._is_near(fork, centre) and not anatomy.is_named(fork, "spine")
            named = [bone for bone in named if tree.holds(bone, fork) or not self._is_near(fork, centre)]
            self.found["hips"] = self._with_confidence(named[0] if named and not is_there else fork, "hips")
        hips, top = self._bone("hips"), tree.common_ancestor(arms) if len(arms) == 2 else None
        if hips is None:
            return
        head = self._head(hips, top)
        end = head if head is not None and tree.holds(hips, head) else top
        line = tree.path(hips, end) if end is not None and tree.holds(hips, end) else []
        line = [bone for bone in line if bone != head and not anatomy.names[bone].is_control]
        line = [
            bone
            for bone in line
            if not (thighs and tree.holds(bone, thighs[0]) and not anatomy.is_named(bone, "spine"))
        ]
        necks = [bone for bone in line if anatomy.is_named(bone, "neck")]
        necks = necks or (line[line.index(top) + 1 :] if top in line else [])
        if necks:
            self.found["neck"] = self._with_confidence(necks[0], "neck")
            line = line[: line.index(necks[0])]
        line = [bone for bone in line if not anatomy.is_named(bone, "hips")] or line
        chosen = line if len(line) <= 3 else [line[0], line[len(line) // 2], line[-1]]
        self.found |= {
            slot: self._with_confidence(bone, "spine") for slot, bone in zip(SPINE, chosen, strict=False)
        }

    def _is_near(self, bone: int, point: Floats) -> bool:
        """Whether a bone is near a point, compared with that point's height above the floor."""
        anatomy = self._anatomy
        return bool(np.linalg.norm(anatomy.joints[bone] - point) < 0.6 * (point[1] - anatomy.floor))

    def _head(self, hips: int, top: int | None) -> int | None:
        anatomy, tree = self._anatomy, self._tree
        if "head" in self._known:
            return self._known["head"]
        middle = anatomy.deforms & (anatomy.sides == 0)
        named = [bone for bone in tree.order if middle[bone] and anatomy.is_named(bone, "head")]
        if named:
            self.found["head"] = named[0], _NAMED
            return named[0]
        line: list[int] = []
        bone = top
        while bone is not None and len(line) < 4:
            rising = [
                c
                for c in tree.children[bone]
                if middle[c] and anatomy.joints[c, 1] >= anatomy.joints[bone, 1] - 1e-3 * anatomy.size
            ]
            if line and sum(anatomy.deforms[child] for child in tree.children[bone]) > 1:
                break  # the head is where eyes, ears and hair part
            bone = max(rising, key=lambda child: anatomy.joints[tree.subtree(child), 1].max(), default=None)
            line += [] if bone is None else [bone]
        if not line:
            return None

        def bulk(bone: int) -> float:
            skin = anatomy.skin_of([bone])
            return float(np.ptp(skin, axis=0).prod()) if len(skin) else 0

        # With a skin, the head is the bone that has most of it; without, the last may only mark the crown.
        head = max(line[len(line) > 2 :], key=bulk) if anatomy.mesh else line[:2][-1]
        self.found["head"] = head, _BY_PLACE if len(line) <= 2 or anatomy.mesh else _UNSURE
        return head
