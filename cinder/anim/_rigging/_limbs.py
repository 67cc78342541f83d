"""Picks out a rig's legs, the joints of a leg or an arm, and the way that it faces."""

import math
from collections.abc import Mapping

import numpy as np
from msgspec import Struct

from cinder._maths import GROUND, UP, Floats, unit
from cinder.anim._humanoid import FINGERS
from cinder.anim._rigging._anatomy import Anatomy, Limb

_MOST_CANDIDATES = 40
_ON_THE_GROUND, _OFF_THE_GROUND, _SHORTEST_LEG = 0.07, 0.15, 0.05  # of its size
_SQUARE_WITHIN = math.radians(20)
# For each of a limb's three joints: the part that names it for sure, and those that may.
_JOINTS = {
    "leg": (("thigh", "leg", "hips"), ("knee", "leg"), ("ankle", "leg")),
    "arm": (("upper_arm", "arm", "shoulder"), ("forearm", "arm"), ("hand", "arm", "palm")),
}
_FINGERS = (*FINGERS, "finger")


class Chain(Struct, frozen=True):
    """The three joints of a leg or an arm."""

    bones: tuple[int, int, int]
    length: float
    score: float
    confidences: tuple[float, float, float]


def find_legs(anatomy: Anatomy) -> list[Limb]:
    """The limbs that it stands on, in pairs. Those on the side of `across` come first in each pair."""
    size, limbs = anatomy.size, [each for each in anatomy.limbs if each.kind != "appendage"]
    is_solid = {limb: bool(anatomy.deforms[limb.bones].any()) for limb in limbs}
    named = [limb for limb in limbs if limb.kind == "leg"]
    limbs = [limb for limb in limbs if limb.length > _SHORTEST_LEG * size]
    # A rig with a skin may have a second set of bones that drive the first.
    limbs = [
        limb for limb in limbs if is_solid[limb] or (limb in named and not any(map(is_solid.get, named)))
    ]
    pairs = _paired(anatomy, limbs)
    for chosen in (
        [pair for pair in pairs if pair[0].kind == "leg"],
        [pair for pair in pairs if not pair[0].kind],
    ):
        if chosen:
            floor = min(_lowest(pair) for pair in chosen)
            break
    else:
        return []
    is_named = chosen[0][0].kind == "leg"
    if floor > anatomy.floor + _OFF_THE_GROUND * size * (2 if is_named else 1):
        return []
    standing = [
        pair for pair in pairs if _lowest(pair) < floor + _ON_THE_GROUND * size and _hangs(anatomy, pair)
    ]
    # Strands of a skirt and arms that drag are built like legs, but come down beside the real ones.
    idle = 0.1 * max((_movement(anatomy, pair) for pair in standing), default=0)
    standing.sort(
        key=lambda pair: (
            pair[0].kind != "leg",
            _movement(anatomy, pair) < idle,
            anatomy.joints[pair[0].bones[0], 1] + 4 * _lowest(pair),
        )
    )
    legs = standing[:1]
    for pair in standing[1:]:
        apart = min(np.linalg.norm((_sole(anatomy, pair) - _sole(anatomy, each)) * GROUND) for each in legs)
        is_like = pair[0].length > 0.5 * legs[0][0].length
        works = _movement(anatomy, pair) >= 0.3 * _movement(anatomy, legs[0])
        roots = [anatomy.joints[each[0].bones[0]] for each in (pair, legs[0])]
        is_level = abs(roots[0][1] - roots[1][1]) < 1.5 * np.linalg.norm((roots[0] - roots[1]) * GROUND)
        if pair[0].kind == "arm" and (anatomy.may_be_stooping or _are_in_line(anatomy, legs[0], pair)):
            continue  # it is a person who crawls or lies down
        is_sure = pair[0].kind == "leg" and apart > 0.05 * size
        if is_like and (is_sure or (works and is_level and apart > 0.2 * pair[0].length)):
            legs.append(pair)
    # One that is tall and thin, with arms to spare, is a person in a long skirt.
    depth = np.ptp(anatomy.points @ np.cross(anatomy.across, UP))
    has_arms = any(
        pair not in standing and pair[0].length > 0.5 * legs[0][0].length for pair in pairs if legs
    )
    if len(legs) > 1 and not legs[1][0].kind and has_arms and anatomy.height > 1.6 * depth:
        legs = legs[:1]
    return [limb for pair in legs for limb in pair]


def _are_in_line(anatomy: Anatomy, legs: tuple[Limb, Limb], arms: tuple[Limb, Limb]) -> bool:
    """Whether its trunk goes on from its legs, rather than across them."""
    hips, shoulders = (anatomy.joints[[limb.bones[0] for limb in pair]].mean(axis=0) for pair in (legs, arms))
    middle = anatomy.joints[[bone for limb in legs for bone in limb.bones if anatomy.usable[bone]]].mean(
        axis=0
    )
    return bool(unit(hips - middle) @ unit(shoulders - hips) > 0.8)


def _lowest(pair: tuple[Limb, Limb]) -> float:
    return min(limb.lowest for limb in pair)


def _ends(anatomy: Anatomy, pair: tuple[Limb, Limb]) -> list[int]:
    """The lowest joint of each limb of a pair."""
    return [min(limb.bones, key=lambda bone: anatomy.joints[bone, 1]) for limb in pair]


def _sole(anatomy: Anatomy, pair: tuple[Limb, Limb]) -> Floats:
    return np.asarray(anatomy.joints[_ends(anatomy, pair)].mean(axis=0))


def _hangs(anatomy: Anatomy, pair: tuple[Limb, Limb]) -> bool:
    rise = np.mean([anatomy.joints[limb.bones, 1].max() - limb.lowest for limb in pair])
    return bool(pair[0].kind == "leg" or rise > 0.2 * pair[0].length)


def _movement(anatomy: Anatomy, pair: tuple[Limb, Limb]) -> float:
    """How far a pair's two ends move against each other in the clips. With no clips, it is almost zero."""
    ends = _ends(anatomy, pair)
    return float(anatomy.spans(ends[:1], ends[1:])[1].item()) + 1e-4 * pair[0].length


def _paired(anatomy: Anatomy, limbs: list[Limb]) -> list[tuple[Limb, Limb]]:
    """Pairs each limb with its match on the other side.

    One that has none, such as a bent tail, is left out.
    """

    def unlikeness(a: Limb, b: Limb) -> float:
        if anatomy.twins.get(a.bones[0]) == b.bones[0]:
            return 0
        root = anatomy.joints[a.bones[0]]
        mirrored = root - 2 * ((root - anatomy.middle) @ anatomy.across) * anatomy.across
        miss = float(np.linalg.norm(mirrored - anatomy.joints[b.bones[0]]))
        longer = max(a.length, b.length, 0.01 * anatomy.size)
        return (miss + 0.25 * abs(a.length - b.length)) / longer + 0.2 * (a.kind != b.kind)

    options = [(unlikeness(a, b), a, b) for a in limbs if a.side > 0 for b in limbs if b.side < 0]
    pairs: list[tuple[Limb, Limb]] = []
    for cost, a, b in sorted(options, key=lambda option: option[0]):
        if cost < 0.3 and not any(a is left or b is right for left, right in pairs):
            pairs.append((a, b))
    return pairs


def find_chain(anatomy: Anatomy, limb: Limb, kind: str, known: Mapping[int, int] = {}) -> Chain | None:
    """The three joints of a leg or an arm: two long spans, end to end, that keep their lengths.

    `known` fixes any of the three, by its place in the chain.
    """
    tree = anatomy.tree
    bones = sorted(limb.bones, key=tree.depths.__getitem__)[:_MOST_CANDIDATES]
    if len(bones) < 3:
        return None
    length, wobble = anatomy.spans(bones, bones)
    joints, descent, depths = anatomy.joints[bones], tree.descent(bones), tree.depths[bones]
    deforms = anatomy.deforms[bones] | (not anatomy.deforms[bones].any())
    said = np.array([[_evidence(anatomy, bone, parts) for bone in bones] for parts in _JOINTS[kind]])
    a, b, c = np.ix_(*[np.arange(len(bones))] * 3)

    reach = max(float(length[0, deforms].max()), float(np.median(length[0])), 1e-12)
    shorter, longer = np.minimum(length[a, b], length[b, c]), np.maximum(length[a, b], length[b, c])
    shape = (3 * shorter - longer - 8 * (wobble[a, b] + wobble[b, c])) / reach
    # Twist bones split both spans alike.
    skipped = depths[c] - depths[a] - 2 + 3 * np.abs(depths[c] - 2 * depths[b] + depths[a])
    shape = shape - 0.08 * np.minimum(skipped, 6) - 0.25 * ~deforms[c]
    if kind == "leg":
        # A shin comes down to the ankle, and the foot goes on from there.
        lean = np.linalg.norm((joints[:, None] - joints) * GROUND, axis=-1)
        rise = (joints[:, 1] - limb.lowest) / reach
        shape = (
            shape
            - 0.7 * lean[a, c] / reach
            - 2 * np.maximum(rise[c] - 0.35, 0)
            + 0.1 * np.asarray(descent.any(axis=1))[c]
        )
        shape = shape - 0.6 * (rise.max() - rise[a])
        # A foot that hangs from the root would be left behind if another bone were moved in its place.
        loose = [anatomy.skinned[b] and tree.parents[b] != anatomy.rig.skeleton.parents[b] for b in bones]
        shape = shape + 0.3 * np.array(loose)[c]
    else:
        # A collarbone starts at the midline, and fingers fork at the hand.
        aside = np.abs((joints - anatomy.middle) @ anatomy.across)
        forks = np.array([len(_branches(anatomy, bone)) > 1 for bone in bones])
        in_hand = (descent & (forks & (depths > depths.min() + 1))[:, None]).any(axis=0)
        shape = (
            shape
            - 0.5 * (aside[a] < 0.25 * length[a, b])
            - 0.4 * (in_hand[c] + 2 * in_hand[b])
            + 0.2 * forks[c]
        )
        shape = shape - np.maximum(joints[c, 1] - joints[a, 1], 0) / reach  # ears go up, and arms do not
        follows = [
            tree.parents[bone] >= 0 and anatomy.is_named(tree.parents[bone], "collar") for bone in bones
        ]
        shape = shape + 0.6 * np.array(follows)[a]
    score = shape + 2 * (said[0][a] + said[1][b] + said[2][c])
    possible = (
        descent[a, b] & descent[b, c] & deforms[a] & deforms[b] & (shorter > 0.15 * longer) & (shorter > 0)
    )
    for place, bone in known.items():
        possible = possible & (np.array(bones) == bone)[(a, b, c)[place]]
    if not possible.any():
        return None
    best = np.unravel_index(np.where(possible, score, -np.inf).argmax(), possible.shape)
    first, second, third = (bones[each] for each in best)
    by_shape = 0.7 if len(anatomy.moving) > 1 and shape[best] > 0.3 else 0.5
    sure = [0.95 if each >= 1 else 0.85 if each > 0 else by_shape for each in said[range(3), list(best)]]
    whole = float(length[best[:2]] + length[best[1:]])
    return Chain((first, second, third), whole, float(score[best]), (sure[0], sure[1], sure[2]))


def _branches(anatomy: Anatomy, bone: int) -> list[int]:
    tree = anatomy.tree
    return [child for child in tree.children[bone] if anatomy.deforms[child] and tree.children[child]]


def _evidence(anatomy: Anatomy, bone: int, parts: tuple[str, ...]) -> float:
    name = anatomy.names[bone]
    if name.is_helper or name.is_control:
        return (
            -0.6
            * (not anatomy.skinned[bone] or name.is_helper)
            * bool(anatomy.tree.children[bone] or name.is_control)
        )
    if name.part in parts:
        return 1.0 if name.part == parts[0] else 0.3
    return -0.7 if name.part in _FINGERS else -0.6 * bool(name.part)


def find_toe(anatomy: Anatomy, ankle: int, leg_length: float) -> int | None:
    """The ball of the foot: the first joint under the ankle that lies well out from it."""
    joints = anatomy.joints
    under = [bone for bone in anatomy.tree.subtree(ankle)[1:] if anatomy.usable[bone]]
    reach = {bone: float(np.linalg.norm((joints[bone] - joints[ankle]) * GROUND)) for bone in under}

    def is_out(bone: int) -> bool:
        is_low = joints[bone, 1] < joints[ankle, 1] + 0.05 * leg_length
        return reach[bone] < leg_length and (
            anatomy.is_named(bone, "toe") or (reach[bone] > 0.05 * leg_length and is_low)
        )

    def rank(bone: int) -> tuple[bool, bool, int, float]:
        is_plain = anatomy.is_named(bone, "toe")
        return not anatomy.deforms[bone], not is_plain, int(anatomy.tree.depths[bone]), -reach[bone]

    return min((bone for bone in under if reach[bone] > 0 and is_out(bone)), key=rank, default=None)


def find_front(anatomy: Anatomy, legs: list[Limb]) -> tuple[Floats, float]:
    """The way that it faces as it stands, and the weight of evidence for it: about 1 for each good sign."""
    ahead, joints, size = np.cross(anatomy.across, UP), anatomy.joints, anatomy.size
    head, tail = (
        [bone for bone, name in enumerate(anatomy.names) if name.part in parts and anatomy.deforms[bone]]
        for parts in (("head", "mouth"), ("tail",))
    )
    middle = joints[tail].mean(axis=0) if tail else np.median(anatomy.points, axis=0)
    to_head = (joints[head].mean(axis=0) if head else np.median(anatomy.points, axis=0)) - middle
    named = np.array([name.side for name in anatomy.names]) * anatomy.sides * anatomy.deforms
    if not (named.any() or _paired(anatomy, anatomy.limbs)):
        # With no two sides there is no plane of symmetry, and it lies along the way that it goes.
        is_clear = np.linalg.norm(to_head * GROUND) > 0.15 * size
        return (snap_to_axis(to_head), 1.0) if is_clear else (np.array([0.0, 0.0, 1.0]), 0.0)
    votes = 1.5 * float(np.sign(named.sum()))
    if len(legs) != 2 or tail:
        votes += float(np.clip(to_head @ ahead / (0.25 * size), -1, 1) ** 3)
    chains = [chain for leg in legs[:2] if (chain := find_chain(anatomy, leg, "leg"))]
    if len(legs) == len(chains) == 2:
        thighs, knees, ankles = anatomy.moving[:, np.array([chain.bones for chain in chains]).T].swapaxes(
            0, 1
        )
        skins = [anatomy.skin_of(leg.bones) for leg in legs]
        feet = [
            skin[skin[:, 1] < leg.lowest + 0.05 * leg.length] for skin, leg in zip(skins, legs, strict=True)
        ]
        toes = [find_toe(anatomy, chain.bones[2], chain.length) for chain in chains]
        tips = [
            joints[toe]
            if toe is not None
            else (skin.min(axis=0) + skin.max(axis=0)) / 2
            if len(skin)
            else ankle
            for toe, skin, ankle in zip(toes, feet, ankles[0], strict=True)
        ]
        votes += 0.9 * float(
            np.clip((tips - ankles[0]).mean(axis=0) @ ahead / (0.06 * chains[0].length), -1, 1)
        )
        # Knees bend forward, unless it is a bird.
        fronts = unit(np.cross(thighs[:, :1] - thighs[:, 1:], thighs - ankles))
        bulge = (np.cross(np.cross(thighs - ankles, knees - ankles), unit(thighs - ankles)) * fronts).sum(
            axis=-1
        )
        votes += 0.5 * float(np.clip(bulge.mean() / (0.04 * chains[0].length ** 2), -1, 1))
    # glTF's own convention settles what nothing else does.
    sign = 1 if votes + 0.2 * ahead[2] + 1e-3 * ahead[0] >= 0 else -1
    return snap_to_axis(sign * ahead), abs(votes)


def snap_to_axis(way: Floats) -> Floats:
    """A vector's direction along the ground. One that is near the X or Z axis is taken to be that axis."""
    angle = math.atan2(way[0], way[2])
    quarter = round(angle / (math.pi / 2)) * math.pi / 2
    angle = quarter if abs(angle - quarter) < _SQUARE_WITHIN else angle
    return np.asarray(np.round([math.sin(angle), 0, math.cos(angle)], 12) + 0.0)
