"""Finds the joints of each leg that a model stands on, and where it touches the ground."""

import numpy as np
from msgspec import Struct
from msgspec.structs import replace

from cinder._maths import Floats
from cinder.anim import Leg, Skeleton
from cinder.anim._internal import Anatomy, Limb, find_chain, find_toe, reference_to

# As fractions of the leg's length.
_SOLE = 0.04  # skin lower than this touches the ground
_HIGHEST_ANKLE, _SHORTEST_SPAN = 0.2, 0.15


class Foot(Struct, frozen=True, eq=False):
    """The end of one leg that the model stands on, in the model's own units."""

    bone: int
    sole: Floats
    """The centre of the area that touches the ground."""
    length: float
    """The length of the foot's leg."""
    chain: tuple[int, int, int] | None = None
    """The thigh, knee and ankle bones, if the leg has all three."""
    toe: int | None = None
    thigh: int | None = None
    """For a leg with no ankle, the bone that it swings from. That may be `bone` itself."""

    def point(self, anatomy: Anatomy) -> Floats:
        """The place that stands for its ankle, in the space of `bone`, as (x, y, z, 1)."""
        if self.chain:
            return np.array([0, 0, 0, 1.0])
        return np.asarray(np.linalg.pinv(anatomy.bones[self.bone]) @ (*self.sole, 1))

    def leg(self, skeleton: Skeleton, point: Floats, heights: Floats) -> Leg | None:
        """The leg as a graph names it, given its `point` and the heights of its ankle and toe."""
        if not self.chain and self.thigh is None:
            return None
        bones = self.chain or (self.thigh or 0, self.bone, self.bone)
        thigh, knee, ankle = (reference_to(skeleton, bone) for bone in bones)
        toe = None if self.toe is None else reference_to(skeleton, self.toe)
        x, y, z = (float(f"{each:.5g}") for each in point[:3])
        ankle_height, toe_height = heights.tolist()
        return Leg(thigh, knee, ankle, toe, ankle_height, toe_height, None if self.chain else (x, y, z))


def jointed_foot(anatomy: Anatomy, bones: list[int | None]) -> Foot | None:
    """The foot of a leg whose thigh, knee, ankle and perhaps toe are known."""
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


def foot_of(anatomy: Anatomy, limb: Limb) -> Foot:
    """The foot of any limb, by its shape alone.

    A leg of more than two spans, such as a dog's hind leg, bends at the joint that gives it the most reach.
    """
    plain, joints = _touching(anatomy, limb), anatomy.joints
    chain = find_chain(anatomy, limb, "leg")
    is_low = joints[:, 1] < limb.lowest + _HIGHEST_ANKLE * limb.length
    line = _line_to(anatomy, limb, chain.bones[2] if chain and is_low[chain.bones[2]] else plain.bone)
    ends = [place for place, bone in enumerate(line) if is_low[bone] and place >= 2]
    if not ends:
        # With a foot straight under its thigh, it has no knee to bend, and is left as its clips have it.
        line = _line_to(anatomy, limb, plain.bone)
        return plain if is_low[plain.bone] else replace(plain, thigh=line[max(len(line) - 2, 0)])
    thigh, *between, ankle = line[: ends[0] + 1]
    knee = max(between, key=lambda bone: np.linalg.norm(joints[[thigh, ankle]] - joints[bone], axis=1).sum())
    foot = jointed_foot(anatomy, [thigh, knee, ankle, find_toe(anatomy, ankle, limb.length)])
    return replace(foot, length=limb.length) if foot else plain


def _line_to(anatomy: Anatomy, limb: Limb, end: int) -> list[int]:
    """The limb's bones from its first long span down to one of them. That leaves out a shoulder."""
    line, joints = [end], anatomy.joints
    while (parent := anatomy.tree.parents[line[0]]) in limb.bones:
        line.insert(0, parent)
    while len(line) > 1 and np.linalg.norm(joints[line[1]] - joints[line[0]]) < _SHORTEST_SPAN * limb.length:
        del line[0]
    return line


def _touching(anatomy: Anatomy, limb: Limb) -> Foot:
    own = np.isin(anatomy.carriers, limb.bones)
    if not own.any():
        bone = min(limb.bones, key=lambda each: anatomy.joints[each, 1])
        return Foot(bone, anatomy.joints[bone], limb.length)
    low = own & (anatomy.points[:, 1] <= anatomy.points[own, 1].min() + _SOLE * limb.length)
    touch = anatomy.points[low]
    sole = (touch.min(axis=0) + touch.max(axis=0)) / 2
    sole[1] = touch[:, 1].min()
    return Foot(int(np.bincount(anatomy.carriers[low]).argmax()), sole, limb.length)
