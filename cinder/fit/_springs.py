"""Suggests spring chains from the names of a character's bones, and colliders from its skin."""

import numpy as np
from msgspec import Struct
from msgspec.structs import replace

from cinder._errors import BadValueError, CinderError
from cinder._maths import Floats, Vec3, compose, square, unit
from cinder.anim import SpringChain, SpringCollider
from cinder.anim._internal import BoneTree, bones_of, read_names, reference_to, word_set, words
from cinder.models import Model
from cinder.models._internal import skin_middles
from cinder.project import Player, Springs
from cinder.sim._internal import Basis, Build

_TICKS_A_SECOND = 60
_MOST_CHAINS = 64
_FURTHEST_RIGID = 0.4  # of its height: a mesh whose origin is further from it does not hang from there


class _Kind(Struct, frozen=True):
    words: frozenset[str]
    rate: float
    """How fast each bone swings back, in radians a second."""
    drag: float
    headwind: float
    weight: float = 0
    """Its gravity, as a share of its stiffness."""
    may_be_rigid: bool = False
    """Whether a mesh with no bones of its own can swing whole. A cap of hair cannot."""


_KINDS = (
    _Kind(word_set("hair ponytail pigtail twintail braid bang bangs 髪 前髪 後髪"), 22, 0.3, 0.15, 0.1),
    _Kind(word_set("tail 尻尾 しっぽ"), 24, 0.35, 0.1, may_be_rigid=True),
    _Kind(word_set("cape cloak mantle scarf ribbon sash マント"), 12, 0.2, 0.4, 0.2, may_be_rigid=True),
    _Kind(word_set("skirt dress robe coat coattail cloth スカート"), 20, 0.35, 0.15, 0.1),
    _Kind(word_set("ear ears antenna antennae feeler whisker 耳"), 34, 0.35, 0.08, may_be_rigid=True),
)


def suggest_springs(model: Model, player: Player) -> Springs:
    """Returns the player's springs, with a chain added for each tail, lock of hair, cape, skirt or ear.

    `model` is the player's, as it plays. The chains are guessed from the names of its bones. If the player
    has no colliders, it also gets one for each part of its trunk and legs.
    """
    if not isinstance(model, Model) or not isinstance(player, Player):
        raise BadValueError("expected a Model and a Player, such as a render scene's and a document's")
    own = player.springs
    if not (chains := _chains(model, player)):
        return own
    colliders = own.colliders or _colliders(model, player, (*own.chains, *chains))
    return replace(own, chains=(*own.chains, *chains), colliders=colliders)


def _chains(model: Model, player: Player) -> list[SpringChain]:
    skeleton, middles, fit = model.rig.skeleton, skin_middles(model), player.fit
    tree, names = BoneTree(skeleton.parents), read_names(skeleton.names)[0]
    joints = model.rig.sample().bones[..., 3].astype(float)
    body = {*bones_of(fit.bone_map, skeleton).values()} if fit else set()
    stated = (*player.springs.chains, *(model.spring_chains if player.springs.from_file else ()))
    taken = {skeleton.find(chain.bone) for chain in stated}
    skin_joints = {bone for skin in model.skins for bone in skin.bones}
    chains: list[SpringChain] = []
    for bone in tree.order:
        said = words(skeleton.names[bone][:200])
        kind = next((each for each in _KINDS if each.words.intersection(said)), None)
        if kind is None or names[bone].is_control or len(chains) == _MOST_CHAINS:
            continue
        below = tree.subtree(bone)
        skinned = [each for each in below if each in middles]
        is_free = taken.isdisjoint((*below, *tree.path(-1, bone))) and body.isdisjoint(below)
        # A snake's tail is its body.
        if not (skinned and is_free) or (fit and fit.body == "legless" and "tail" in kind.words):
            continue
        ends = [joints[tree.children[each][0]] if tree.children[each] else middles[each] for each in skinned]
        link = float(np.linalg.norm(ends - joints[skinned], axis=1).mean()) * player.scale
        is_loose = link > _FURTHEST_RIGID * player.character.height or not kind.may_be_rigid
        if bone not in skin_joints and len(below) == 1 and is_loose:
            continue
        stiffness = min(max(kind.rate**2 * link / _TICKS_A_SECOND, 0.05), 1000)
        taken.add(bone)
        chains.append(
            SpringChain(
                bone=reference_to(skeleton, bone),
                stiffness=round(stiffness, 2),
                drag=kind.drag,
                headwind=kind.headwind,
                gravity=round(stiffness * kind.weight, 2),
                radius=round(min(0.015 * player.character.height, 1), 3),
            )
        )
    return chains


def _colliders(model: Model, player: Player, chains: tuple[SpringChain, ...]) -> tuple[SpringCollider, ...]:
    """The capsules of its ragdoll's trunk and legs, other than those that swing."""
    skeleton, basis = model.rig.skeleton, Basis.of(player)
    try:
        rig = Build(model, basis).rig
    except (CinderError, np.linalg.LinAlgError):  # it is beyond what a body can be
        return ()
    tree, roots = BoneTree(skeleton.parents), [skeleton.find(chain.bone) for chain in chains]
    frames = np.frombuffer(basis.placement).reshape(4, 4) @ square(model.rig.sample().bones)
    colliders = []
    for part, bone, kind, (radius, half) in zip(
        rig.parts, rig.bones, rig.kinds, rig.sizes.tolist(), strict=True
    ):
        if kind in ("limb", "ankle") or any(root is not None and tree.holds(root, bone) for root in roots):
            continue
        axis, axes = compose(part.position, part.rotation)[:3, 1], unit(frames[bone, :3, :3].T)
        start, end = (
            _rounded(axes @ (part.position + axis * way - frames[bone, :3, 3])) for way in (-half, half)
        )
        name = reference_to(skeleton, bone)
        colliders.append(
            SpringCollider(bone=name, radius=round(min(radius, 1000), 3), position=start, end=end)
        )
    return tuple(colliders)


def _rounded(point: Floats) -> Vec3:
    x, y, z = (point.round(3) + 0.0).tolist()
    return x, y, z
