"""Finds a rig's legs. Structure and movement decide; names only tip the balance."""

import itertools

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from cinder._maths import Floats
from cinder.fit._names import is_cloth, is_control, names_joint, side_of
from cinder.fit._survey import Survey

_Mask = NDArray[np.bool_]
_SOLE = 0.04  # of the height: the skin below this is on the ground
_LOW_JOINT = 0.12
_BESIDE = 0.15
_SHORTEST_BONE = 0.03
_MOST_CANDIDATES = 48
_UP = np.array([0.0, 1.0, 0.0])


class Limb(Struct, frozen=True, eq=False):
    """Something that a model stands on."""

    foot: int
    """The topmost of its bones that touch the ground."""
    sole: Floats
    """The middle of where they touch it."""
    chain: tuple[int, int, int] | None = None
    """The thigh, knee and ankle, if it has them."""
    toe: int | None = None
    length: float = 0


def find_limbs(survey: Survey) -> list[Limb]:
    """Two for a biped, four for a quadruped. A tail or a staff on the ground is left out."""
    low = survey.points[:, 1] < survey.floor + _SOLE * survey.height
    limbs = _limbs(survey, survey.points[low], survey.carriers[low], survey.fleshed)
    legs = _legs(survey, limbs)
    if sum(_bends(survey, leg) for leg in legs) < 2:
        # Robes hide feet, a sword may reach lower than they do, and some rigs are not yet skinned.
        plain = np.array([not is_control(name) for name in survey.names], bool)
        plain = np.logical_not(survey.lineage[:, ~plain & ~survey.fleshed].any(axis=1))
        bones = np.flatnonzero(plain & (survey.joints[:, 1] < survey.floor + _LOW_JOINT * survey.height))
        bare = _legs(survey, _limbs(survey, survey.joints[bones], bones, plain))
        if sum(_bends(survey, leg) or len(limbs) < 2 for leg in bare) >= 2:
            legs = bare
    if len(legs) >= 4 and legs[3].length > legs[0].length / 2:
        return legs[:4]
    if len(legs) >= 2:
        return list(min(itertools.combinations(legs, 2), key=lambda pair: _unlikeness(survey, *pair)))
    return [Limb(limb.foot, limb.sole) for limb in limbs[:4]]


def _legs(survey: Survey, limbs: list[Limb]) -> list[Limb]:
    """The longest first. The strands of a long skirt are built like legs, but do not bend like them."""
    legs = sorted((limb for limb in limbs if limb.chain), key=lambda limb: -limb.length)
    legs = [leg for i, leg in enumerate(legs) if not any(_overlap(leg, other) for other in legs[:i])]
    bending = [leg for leg in legs if _bends(survey, leg)]
    return bending if len(bending) >= 2 else legs


def _bends(survey: Survey, leg: Limb) -> bool:
    assert leg.chain
    span = np.linalg.norm(survey.moving[:, leg.chain[0]] - survey.moving[:, leg.chain[2]], axis=1)
    return bool(np.ptp(span) > 0.03 * leg.length) and not is_cloth(survey.names[leg.chain[1]])


def _overlap(leg: Limb, other: Limb) -> bool:
    return bool(set(leg.chain or ()) & set(other.chain or ()))


def _unlikeness(survey: Survey, a: Limb, b: Limb) -> float:
    heights = [survey.joints[list(limb.chain or ()), 1] for limb in (a, b)]
    return float(np.abs(heights[0] - heights[1]).sum() - 0.1 * (a.length + b.length))


def _limbs(survey: Survey, points: Floats, carriers: NDArray[np.int64], usable: _Mask) -> list[Limb]:
    carried = survey.lineage[usable].sum(axis=0)
    is_trunk = carried > max(usable.sum() / 2, 1)
    touching = [bone for bone in np.unique(carriers).tolist() if not is_trunk[bone]][:_MOST_CANDIDATES]
    groups: dict[int, list[int]] = {}
    for bone in touching:
        groups.setdefault(next(top for top in touching if survey.lineage[bone, top]), []).append(bone)
    for foot, other in itertools.permutations(sorted(groups, key=lambda bone: survey.joints[bone, 1]), 2):
        # A shin may reach the ground inside a foot that does not hang from it.
        if {foot, other} <= groups.keys() and _nested(
            *(points[np.isin(carriers, groups[each])] for each in (foot, other))
        ):
            groups[foot] += groups.pop(other)
    limbs = []
    for foot, bones in sorted(groups.items(), key=lambda group: -np.isin(carriers, group[1]).sum()):
        touch = points[np.isin(carriers, bones)]
        sole = (touch.min(axis=0) + touch.max(axis=0)) / 2
        sole[1] = touch[:, 1].min()
        joints = survey.joints
        others = [
            each for each in groups if np.linalg.norm(joints[each] - joints[foot]) > _SOLE * survey.height
        ]
        free = usable & ~is_trunk & ~(survey.lineage[others].any(axis=0) & survey.lineage[foot])
        own = free & survey.lineage[bones].any(axis=0)
        # Some rigs hang their feet from the root, so the rest of the leg is looked for above the foot too.
        aside = np.linalg.norm((joints[:, None] - joints[[foot, *others]])[..., ::2], axis=-1)
        above = (aside[:, 0] < _BESIDE * survey.height) & (aside[:, :1] < 0.8 * aside[:, 1:]).all(axis=1)
        limb = Limb(foot, sole)
        limbs.append(_leg(survey, limb, own, own) or _leg(survey, limb, own, own | (free & above)) or limb)
    return limbs


def _nested(outer: Floats, inner: Floats) -> bool:
    middle = inner.mean(axis=0)[::2]
    return bool(((outer.min(axis=0)[::2] < middle) & (middle < outer.max(axis=0)[::2])).all())


def _leg(survey: Survey, limb: Limb, own: _Mask, allowed: _Mask) -> Limb | None:
    """A thigh and a shin are two long spans that keep their length, end to end above the foot."""
    joints, bones = survey.joints, np.flatnonzero(allowed)
    bones = bones[np.lexsort((joints[bones, 1], ~own[bones]))][:_MOST_CANDIDATES]
    if len(bones) < 3:
        return None
    spans = np.linalg.norm(survey.moving[:, bones, None] - survey.moving[:, None, bones], axis=-1)
    length, wobble = np.median(spans, axis=0), spans.std(axis=0)
    height = joints[bones, 1] - survey.floor
    a, b, c = np.ix_(*[np.arange(len(bones))] * 3)

    def named(joint: str) -> Floats:
        return np.array([names_joint(survey.names[bone], joint) for bone in bones], float)

    descends = survey.lineage[np.ix_(bones, bones)]
    lean = np.linalg.norm((joints[bones, None] - joints[None, bones])[..., ::2], axis=-1)
    shorter, whole = np.minimum(length[a, b], length[b, c]), length[a, b] + length[b, c]
    hints = 0.3 * descends[b, a] + 0.3 * descends[c, b]
    hints = hints + 0.08 * (named("thigh")[a] + named("knee")[b] + named("ankle")[c])
    has_toes = np.array([(survey.lineage[:, bone] & survey.fleshed).sum() > 1 for bone in bones])
    hints = hints + 0.1 * (has_toes[c] & (height[c] < 0.3 * height[a]))
    score = (
        shorter
        + 0.25 * whole
        + 0.45 * survey.height * hints
        - 0.7 * lean[a, c]
        - 8 * (wobble[a, b] + wobble[b, c])
    )
    possible = (height[a] > height[b]) & (height[b] > height[c]) & (height[c] < 0.45 * height[a])
    possible &= own[bones][c] & (shorter > _SHORTEST_BONE * survey.height) & (shorter > 0.25 * whole)
    possible &= (wobble[a, b] + wobble[b, c] < 0.08 * whole) & ~descends[a, b] & ~descends[b, c]
    score = np.where(possible, score, -np.inf)
    best = np.unravel_index(score.argmax(), score.shape)
    if not score[best] > 0:
        return None
    thigh, knee, ankle = (int(bones[each]) for each in best)
    return Limb(
        limb.foot, limb.sole, (thigh, knee, ankle), _toe(survey, ankle, whole[best]), float(whole[best])
    )


def _toe(survey: Survey, ankle: int, leg_length: float) -> int | None:
    """The ball of the foot: the first joint under the ankle that lies well out from it."""
    reach = np.linalg.norm((survey.joints - survey.joints[ankle])[:, ::2], axis=1)
    under = survey.lineage[:, ankle] & (reach > 0.05 * leg_length)
    under &= survey.joints[:, 1] < survey.joints[ankle, 1] + 0.05 * leg_length

    def rank(bone: int) -> tuple[bool, bool, int, float]:
        name = survey.names[bone]
        is_plain = names_joint(name, "toe") and not is_control(name)
        return not survey.fleshed[bone], not is_plain, int(survey.lineage[bone].sum()), -reach[bone]

    return min(np.flatnonzero(under).tolist(), key=rank, default=None)


def front_of(survey: Survey, limbs: list[Limb]) -> Floats | None:
    """The way that it faces, if its feet or the names of its sides show that."""
    if len(limbs) == 2 and limbs[0].chain and limbs[1].chain:
        thighs, ankles = (survey.joints[[limbs[0].chain[i], limbs[1].chain[i]]] for i in (0, 2))
        tips = [limb.sole if limb.toe is None else survey.joints[limb.toe] for limb in limbs]
        ahead = np.cross(thighs[0] - thighs[1], _UP)
        ahead /= max(float(np.linalg.norm(ahead)), 1e-30)
        if abs(along := float((tips - ankles).mean(axis=0) @ ahead)) > 0.02 * limbs[0].length:
            return np.asarray(ahead * np.sign(along))
    sides = np.array([side_of(name) for name in survey.names]) * survey.fleshed
    if (sides > 0).any() and (sides < 0).any():
        left = survey.joints[sides > 0].mean(axis=0) - survey.joints[sides < 0].mean(axis=0)
        if np.linalg.norm(left[::2]) > 0.02 * survey.height:
            return np.cross(left, _UP)
    return None
