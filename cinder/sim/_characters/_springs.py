"""Turns spring chains into the links that swing: one for each bone, with the colliders that it meets."""

import functools
from collections.abc import Iterator

import numpy as np
from msgspec import Struct

from cinder._maths import ZERO, Floats, Vec3, compose, quat_from_turn, square, unit
from cinder._native import anim as native
from cinder.anim import SpringChain, SpringCollider
from cinder.anim._internal import BoneTree
from cinder.models import Model
from cinder.models._internal import skin_middles
from cinder.project._internal import CharacterBase

_VRM_TIP = 0.07  # metres: how far past a last bone VRM 0.x puts its tip
_SHORTEST = 1e-4


class _Link(Struct, frozen=True):
    chain: SpringChain
    tip_bone: int | None
    is_the_files: bool


def has_springs(model: Model, settings: CharacterBase) -> bool:
    own = settings.springs
    return bool(own.enabled and own.strength and (own.chains or (own.from_file and model.spring_chains)))


def compile_springs(
    model: Model, settings: CharacterBase
) -> tuple[list[native.Spring], list[native.Collider]]:
    """What names a missing bone is passed over. A file's lengths and forces follow the model's scale."""
    if not has_springs(model, settings):
        return [], []
    own, skeleton, scale = settings.springs, model.rig.skeleton, settings.scale
    rest = np.diag([scale, scale, scale, 1]) @ square(model.rig.sample().bones)
    stated = (*((each, scale) for each in model.spring_colliders if own.from_file),)
    colliders = _Colliders(model, rest, (*stated, *((each, 1.0) for each in own.colliders)))
    # Gravity is in the world's axes, and at a heading of zero a model has been turned to face -Z.
    to_world = compose(ZERO, quat_from_turn((0, np.radians(180 - settings.facing_degrees), 0)))[:3, :3]
    springs = []
    for bone, link in sorted(_links(model, settings), key=lambda each: each[0]):
        chain, size, tip = (
            link.chain,
            scale if link.is_the_files else 1.0,
            _tip(model, rest, bone, link, scale),
        )
        if np.linalg.norm(tip - rest[bone, :3, 3]) < _SHORTEST:
            continue
        center = None if chain.center is None else skeleton.find(chain.center)
        down = unit(np.array(chain.gravity_direction, float))
        springs.append(
            native.Spring(
                bone=bone,
                tip_bone=-1 if link.tip_bone is None else link.tip_bone,
                tip=_triple(np.linalg.pinv(rest[bone]) @ (*tip, 1)),
                center=-1 if center is None else center,
                stiffness=chain.stiffness * size,
                drag=chain.drag,
                headwind=chain.headwind,
                radius=chain.radius * size,
                gravity=_triple((to_world @ down if link.is_the_files else down) * chain.gravity * size),
                colliders=colliders.met_by(chain, chain.radius * size, None if link.is_the_files else tip),
            )
        )
    return springs, colliders.native


def _links(model: Model, settings: CharacterBase) -> Iterator[tuple[int, _Link]]:
    """Each bone that swings. A later chain overrides an earlier one, and the file's come first."""
    skeleton, own, links = model.rig.skeleton, settings.springs, {}
    tree = BoneTree(skeleton.parents)
    for chains, is_the_files in ((model.spring_chains if own.from_file else (), True), (own.chains, False)):
        for chain in chains:
            if (root := skeleton.find(chain.bone)) is None:
                continue
            if chain.toward is None:
                for bone in tree.subtree(root):
                    links[bone] = _Link(chain, next(iter(tree.children[bone]), None), is_the_files)
            elif (tip := skeleton.find(chain.toward)) is not None:
                links[root] = _Link(chain, tip, is_the_files)
    yield from links.items()


def _tip(model: Model, rest: Floats, bone: int, link: _Link, scale: float) -> Floats:
    """Where a link ends at rest. A last bone ends in the middle of its skin, or as VRM has it."""
    joint = rest[bone, :3, 3]
    if link.tip_bone is not None:
        return rest[link.tip_bone, :3, 3]
    if link.is_the_files:
        above = rest[max(model.rig.skeleton.parents[bone], 0), :3, 3]
        return np.asarray(joint + unit(joint - above) * _VRM_TIP * scale)
    middle = _middles(model).get(bone)
    return joint if middle is None else middle * scale


_middles = functools.lru_cache(2)(skin_middles)


def _triple(values: Floats) -> Vec3:
    x, y, z = values[:3].tolist()
    return x, y, z


class _Colliders:
    def __init__(self, model: Model, rest: Floats, given: tuple[tuple[SpringCollider, float], ...]) -> None:
        self.native: list[native.Collider] = []
        self._groups: list[str | None] = []
        radii, cores = [], []
        for each, size in given:
            if (bone := model.rig.skeleton.find(each.bone)) is None:
                continue
            stretch = np.maximum(np.linalg.norm(rest[bone, :3, :3], axis=0), 1e-30)
            ends = np.array([each.position, each.end or each.position]) * size / stretch
            self.native.append(native.Collider(bone, _triple(ends[0]), _triple(ends[1])))
            self._groups.append(each.group)
            radii.append(each.radius * size)
            cores.append(ends @ rest[bone, :3, :3].T + rest[bone, :3, 3])
        self._radii, self._cores = np.array(radii), np.reshape(cores, (-1, 2, 3))

    def met_by(self, chain: SpringChain, radius: float, resting: Floats | None) -> list[tuple[int, float]]:
        """Each collider, with how near the tip may come. That is no further than where it is `resting`.

        So the root of a tail, which lies inside the hips' collider, is not forced out of it.
        """
        reaches = self._radii + radius
        if resting is not None:
            start, span = self._cores[:, 0], self._cores[:, 1] - self._cores[:, 0]
            along = ((resting - start) * span).sum(axis=1) / np.maximum((span * span).sum(axis=1), 1e-18)
            gaps = np.linalg.norm(start + span * along.clip(0, 1)[:, None] - resting, axis=1)
            reaches = np.minimum(reaches, 0.95 * gaps)
        return [
            (index, reach)
            for index, (group, reach) in enumerate(zip(self._groups, reaches.tolist(), strict=True))
            if chain.colliders is None or group in chain.colliders
        ]
