"""Guesses which meshes to hide: a character from an asset pack often holds all its weapons at once."""

import re
from collections import defaultdict
from collections.abc import Iterator

import numpy as np
from msgspec import Struct

from cinder._maths import Floats
from cinder.anim._internal import word_set
from cinder.models import Model

_HANDS = word_set("hand handslot fist palm wrist grip weapon weapons prop item holder")
_SHIELDS = word_set("shield buckler")
_WEAPONS = word_set("sword axe mace club hammer dagger knife wand pistol revolver gun sabre saber katana")
_TWO_HANDED = word_set(
    "2h two twohanded greatsword greataxe staff spear halberd scythe bow longbow crossbow rifle shotgun"
    " sniper launcher cannon ak smg shovel pickaxe"
)
_SUNDRIES = word_set(
    "mug cup bottle potion book spellbook torch lantern throwable bomb smokebomb grenade offhand"
)
_HELD = _SHIELDS | _WEAPONS | _TWO_HANDED | _SUNDRIES
_KEPT = word_set(
    # Parts of the body, and things worn on it.
    "hand fist palm finger fingers thumb index middle ring pinky little claw nail nails arm forearm wrist"
    " glove gauntlet bracer sleeve watch helmet hat hood hair mask cape cloak armor armour"
    # Parts of one weapon that was modelled in several pieces.
    " blade hilt handle guard pommel head shaft string arrow barrel magazine mag scope stock trigger slide"
    " sheath scabbard"
)
_LEAST_OVERLAP, _LEAST_LENGTH = 0.5, 0.4


class _Item(Struct, frozen=True, eq=False):
    """A child of a bone, with all the rigid meshes under it."""

    bones: tuple[int, ...]
    words: frozenset[str]
    low: Floats
    high: Floats
    """`low` and `high` are the corners of the item's bounding box, in its parent bone's space."""


def spare_meshes(model: Model) -> tuple[str | int, ...]:
    """The meshes to hide so that each hand holds one thing, as `Player.hidden` names them."""
    skeleton, body_is_skinned, has_shield = model.rig.skeleton, _is_skinned(model), False
    spares: list[int] = []
    for holder, items in _items(model).items():
        above = skeleton.parents[holder]
        is_hand = bool(_HANDS & _words(f"{skeleton.names[holder]} {skeleton.names[above] * (above >= 0)}"))
        named = [item for item in items if item.words & _HELD]
        # A sword and a shield may well share a back, but nobody wears three weapons in one place.
        if not items or not (is_hand or len(named) > 2):
            continue
        kept = min(named or items, key=lambda item: _rank(item, has_shield))
        has_shield |= bool(kept.words & _SHIELDS)
        for item in items:
            # On a body of rigid pieces, two that overlap are as likely to be a palm and its knuckles.
            if item is not kept and (item in named or (is_hand and body_is_skinned and _overlap(item, kept))):
                spares += item.bones
    names = skeleton.names
    return tuple(
        names[bone] if 0 < len(names[bone]) <= 200 and names.count(names[bone]) == 1 else skeleton.nodes[bone]
        for bone in sorted(spares)
    )


def _items(model: Model) -> dict[int, list[_Item]]:
    """The items that each bone holds. A mesh named as a part of the body, or of a weapon, is not an item."""
    skeleton, pose, bones = model.rig.skeleton, model.sample(), model.rig.sample().bones.astype(float)
    points: dict[int, list[Floats]] = defaultdict(list)
    for bone, part in _rigid_parts(model):
        points[bone].append(pose.vertices(model.parts[part]))
    joints = {bone for skin in model.skins for bone in skin.bones}
    # Children come after their parents, so going backwards gathers each subtree before it is needed.
    under: dict[int, list[int]] = defaultdict(list)
    items: dict[int, list[_Item]] = defaultdict(list)
    for bone, parent in reversed(list(enumerate(skeleton.parents))):
        under[bone] += [bone] * (bone in points)
        words = _words(skeleton.names[bone])
        if bone in joints:
            joints.add(parent)
        elif parent >= 0 and under[bone]:
            under[parent] += under[bone]
            if not words & _KEPT and (bone in points or words & _HELD):
                cloud = np.concatenate([each for mesh in under[bone] for each in points[mesh]])
                local = (cloud - bones[parent, :, 3]) @ np.linalg.pinv(bones[parent, :, :3]).T
                items[parent].insert(0, _Item(tuple(under[bone]), words, local.min(0), local.max(0)))
    return items


def _rigid_parts(model: Model) -> Iterator[tuple[int, int]]:
    """The bone and the index of each part that is skinned to nothing but its own node."""
    skeleton = model.rig.skeleton
    bone_of = [bone for skin in skeleton.skins for bone in skin.bones]
    for index, part in enumerate(model.parts):
        bone = bone_of[part.main_joint()]
        if skeleton.nodes[bone] == part.node:
            yield bone, index


def _is_skinned(model: Model) -> bool:
    """Whether skinned meshes span most of the model along two axes. A weapon may stretch the third."""
    rigid, pose = {index for _, index in _rigid_parts(model)}, model.sample()
    skinned = [pose.vertices(part) for index, part in enumerate(model.parts) if index not in rigid]
    if not skinned:
        return False
    low, high = pose.bounds()
    return int((np.ptp(np.concatenate(skinned), axis=0) > (high - low) / 2).sum()) >= 2


def _rank(item: _Item, has_shield: bool) -> tuple[int, float]:
    """The sort key of an item, of which the lowest stays visible.

    One shield is preferred, then a one-handed weapon, then a two-handed one. The shortest wins a tie.
    """
    words = item.words
    if words & _SHIELDS:
        kind = 4 if has_shield else 0
    else:
        kind = 2 if words & _TWO_HANDED else 1 if words & _WEAPONS else 3
    return kind, float((item.high - item.low).max())


def _overlap(a: _Item, b: _Item) -> bool:
    """Whether two items are of similar length and take up mostly the same space."""
    sizes = np.array([a.high - a.low, b.high - b.low])
    shared = (np.minimum(a.high, b.high) - np.maximum(a.low, b.low)).clip(0).prod()
    lengths = sizes.max(axis=1)
    is_of_a_size = lengths.min() >= _LEAST_LENGTH * lengths.max()
    return bool(is_of_a_size and shared > _LEAST_OVERLAP * sizes.prod(axis=1).min())


def _words(name: str) -> frozenset[str]:
    return frozenset(
        word.lower() for word in re.findall(r"\d[Hh](?![a-z])|[A-Z]?[a-z]+|[A-Z]+(?![a-z])", name)
    )
