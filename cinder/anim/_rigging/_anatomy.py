"""Analyses a rig's shape: which bones are its body, which side each is on, and what its limbs are."""

import itertools
from collections.abc import Iterable

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from cinder._maths import GROUND, Floats, unit
from cinder.anim._rig import Rig
from cinder.anim._rigging._names import read_names
from cinder.anim._rigging._scattered import joined
from cinder.anim._rigging._standing import find_standing
from cinder.anim._rigging._tree import BoneTree

_MOST_MIRRORED, _MOST_LIMBS = 300, 200
# As shares of its size.
_MIDLINE, _MIRRORED_WITHIN, _LOW = 0.012, 0.03, 0.13
_HANGS_FROM = {
    "knee": ("thigh",),
    "ankle": ("knee",),
    "toe": ("ankle",),
    "upper_arm": ("collar", "shoulder"),
    "forearm": ("upper_arm", "arm"),
    "hand": ("forearm",),
}


class MeshPoints(Struct, frozen=True, eq=False):
    """A model's vertices, each fixed to the bone that has most of its weight."""

    bones: NDArray[np.int64]
    points: Floats
    """The vertices as (n, 4), each in its bone's space."""
    props: tuple[int, ...] = ()
    """The nodes that only hold a mesh, and so are no joints."""


class Limb(Struct, frozen=True, eq=False):
    """A branch that lies on one side of the body."""

    bones: list[int]
    """The limb's bones, starting with its root."""
    side: int
    """The side that it is on: 1 along `Anatomy.across`, and -1 against it."""
    lowest: float
    """The height of the lowest of its skin or, if it has none, of its joints."""
    length: float
    kind: str
    """What its names call it: leg, arm or appendage. Empty if they say nothing."""


def _first_fork(tree: BoneTree, counted: NDArray[np.bool_], shortest: int) -> int:
    """The topmost bone with three branches of that many bones, or else the lowest that holds most others."""
    carried = tree.totals(counted)
    line = [max(tree.roots, key=carried.__getitem__)]
    while children := sorted(tree.children[line[-1]], key=lambda child: -carried[child]):
        forks = len(children) > 2 and carried[children[2]] >= shortest
        if forks or carried[children[0]] < 0.7 * carried[line[0]]:
            break
        line.append(children[0])
    return line[-1]


class Anatomy:
    """What a rig's names and shape say about its body. Lengths are in the model's own units, and +Y is up."""

    def __init__(self, rig: Rig, mesh: MeshPoints | None = None) -> None:
        self.rig, self.mesh = rig, mesh
        skeleton, tree = rig.skeleton, BoneTree(rig.skeleton.parents)
        self.names, self.twins = read_names(skeleton.names)
        self.skinned = np.zeros(len(self.names), bool)
        self.skinned[mesh.bones if mesh else []] = True
        self.usable = self._usable(tree)
        """The bones that may be joints of the body."""
        self.deforms = tree.totals(self.skinned) > 0 if self.skinned.sum() > 1 else self.usable
        # Feet that hang from the root must not pass for legs here.
        self.trunk = _first_fork(tree, self.deforms, 3)
        body = self.skinned.copy()
        body[tree.subtree(self.trunk)] |= self.deforms[tree.subtree(self.trunk)]
        self.standing = find_standing(rig, body, self.trunk)
        self.bones = self.standing.bones
        self.joints: Floats = self.bones[:, :3, 3]
        self.moving: Floats = np.concatenate([self.joints[None], self.standing.seen[..., :3, 3]])
        """(poses, bones, 3): its joints as it stands, and then in a spread of poses."""
        self.carriers = mesh.bones if mesh else np.flatnonzero(body)
        self.points: Floats = (
            np.einsum("pij,pj->pi", self.bones[mesh.bones, :3], mesh.points) if mesh else self.joints[body]
        )
        self.floor, self.height = float(self.points[:, 1].min()), float(np.ptp(self.points[:, 1]))
        self.size = max(self.height, 0.5 * float(np.ptp(self.points, axis=0).max()), 1e-12)
        if mesh and (whole := joined(tree, self.joints, self.skinned, self.names, self.size)) is not tree:
            tree, self.usable, self.deforms = whole, self._usable(whole), whole.totals(self.skinned) > 0
            self.trunk, body = _first_fork(tree, self.deforms, 3), body & self.deforms
        self.across, self.middle = self._plane(tree, body)
        """The normal of its plane of symmetry, toward the bones that are named left; and a point on it."""
        self.sides = self._sides(tree)
        self.tree = self._reparented(tree)
        """Its hierarchy, with each foot under its leg even if the file hangs it from the root."""
        self.limbs = self._limbs(self.tree)
        self.trunk = _first_fork(self.tree, self.deforms, 2)
        """The bone that carries its whole body: the hips, for most."""

    @property
    def may_be_stooping(self) -> bool:
        """Whether it has a person's bone names and no skin, so that its pose may be a crouch or a crawl."""
        parts = {name.part for name in self.names}
        return not self.mesh and "tail" not in parts and any(limb.kind == "arm" for limb in self.limbs)

    def is_named(self, bone: int, *parts: str) -> bool:
        name = self.names[bone]
        return name.part in parts and not name.is_helper and (not name.is_control or bool(self.skinned[bone]))

    def spans(self, these: list[int], those: list[int]) -> tuple[Floats, Floats]:
        """The usual distance from each of these joints to each of those, and how much it varies."""
        spans = np.linalg.norm(self.moving[:, these, None] - self.moving[:, None, those], axis=-1)
        usual = np.median(spans, axis=0)
        return usual, np.abs(spans - usual).mean(axis=0)

    def skin_of(self, bones: Iterable[int]) -> Floats:
        return self.points[np.isin(self.carriers, list(bones))]

    def _usable(self, tree: BoneTree) -> NDArray[np.bool_]:
        has_skin = tree.totals(self.skinned) > 0
        usable = np.ones(len(has_skin), bool)
        usable[list(self.mesh.props if self.mesh else ())] = False
        # A root with no children and no skin is a camera or the like.
        usable[[root for root in tree.roots if not (tree.children[root] or has_skin[root])]] = False
        for bone in tree.order:
            parent = tree.parents[bone]
            is_apart = self.names[bone].is_control or (parent >= 0 and not usable[parent])
            usable[bone] &= has_skin[bone] or not is_apart
        # A rig may have "target" or "IK" in the name of its root, or of every bone.
        return usable if 4 * usable.sum() > len(usable) or has_skin.any() else np.ones(len(usable), bool)

    def _plane(self, tree: BoneTree, body: NDArray[np.bool_]) -> tuple[Floats, Floats]:
        joints = self.joints
        pairs = [(a, b) for a, b in self.twins.items() if self.names[a].side > 0 and body[a] and body[b]]
        if pairs:
            lefts, rights = joints[np.array(pairs).T]
            if np.linalg.norm(across := (lefts - rights).mean(axis=0) * GROUND) > _MIDLINE * self.size:
                return unit(across), np.median((lefts + rights) / 2, axis=0)
        bones = np.flatnonzero(body)[:_MOST_MIRRORED]
        tried = [(axis, joints[self.trunk]) for axis in np.eye(3)[::2]]
        for bone in bones:
            branches = [child for child in tree.children[bone] if body[child]][:8]
            tried += [
                (unit((joints[a] - joints[b]) * GROUND), (joints[a] + joints[b]) / 2)
                for a, b in itertools.combinations(branches, 2)
            ]

        def symmetry(plane: tuple[Floats, Floats]) -> float:
            aside = (joints[bones] - plane[1]) @ plane[0]
            mirrored = joints[bones] - 2 * aside[:, None] * plane[0]
            misses = np.linalg.norm(mirrored[:, None] - joints[bones], axis=-1).min(axis=1)
            # A flat rig lies in a plane of its own, which mirrors nothing.
            apart = np.minimum(np.abs(aside) / (_MIRRORED_WITHIN * self.size), 1) ** 2
            return float((apart * (1.5 / (1 + (misses / (_MIRRORED_WITHIN * self.size)) ** 2) - 0.5)).sum())

        across, middle = max(tried[:64], key=symmetry)
        named = np.array([name.side for name in self.names]) * body @ ((joints - middle) @ across)
        return across * (-1 if (named or across[np.abs(across).argmax()]) < 0 else 1), middle

    def _sides(self, tree: BoneTree) -> NDArray[np.int64]:
        aside = (self.joints - self.middle) @ self.across / self.size
        named = np.array([name.side for name in self.names]) * self.usable
        named *= -1 if (named * self.deforms) @ np.sign(aside) < 0 else 1
        counted = self.usable & (self.deforms | (named != 0))
        left, right = (
            tree.totals(counted & np.where(named != 0, named == side, side * aside > _MIDLINE))
            for side in (1, -1)
        )
        sides = np.zeros(len(aside), int)
        for bone in tree.order:
            parent = tree.parents[bone]
            own = named[bone] or int(np.sign(aside[bone])) * (abs(aside[bone]) > _MIDLINE / 4)
            is_trunk = self.names[bone].part in ("spine", "neck", "head", "tail", "mouth") and not named[bone]
            if parent >= 0 and sides[parent]:
                sides[bone] = sides[parent]
            elif own and not is_trunk and not tree.holds(bone, self.trunk):
                near, far = (left, right)[::own]
                is_whole = near[bone] > 3 * far[bone] or not (
                    near[bone] or far[bone] or abs(aside[bone]) < _MIDLINE
                )
                sides[bone] = own * is_whole
        return sides * self.usable

    def _limbs(self, tree: BoneTree) -> list[Limb]:
        roots = [
            bone
            for bone, parent in enumerate(tree.parents)
            if self.sides[bone] and (parent < 0 or not self.sides[parent])
        ]
        limbs = []
        for root in sorted(roots, key=lambda root: -len(tree.subtree(root)))[:_MOST_LIMBS]:
            bones = [bone for bone in tree.subtree(root) if self.usable[bone]]
            # What a hand holds may reach the ground, and is no part of the arm.
            skin = self.skin_of(bones)
            solid = np.concatenate(
                [skin, self.joints[[bone for bone in bones if self.deforms[bone]] or bones]]
            )
            lowest = min(
                solid[:, 1].min(), *(self.joints[b, 1] for b in bones if self.is_named(b, "ankle")), np.inf
            )
            length = np.linalg.norm(solid - self.joints[root], axis=1).max()
            limbs.append(Limb(bones, int(self.sides[root]), float(lowest), float(length), self._kind(bones)))
        return limbs

    def _kind(self, bones: list[int]) -> str:
        legs = sum(self.names[bone].part in ("thigh", "knee", "ankle", "toe", "leg") for bone in bones)
        arms = sum(
            self.names[bone].part in ("upper_arm", "forearm", "hand", "arm", "thumb") for bone in bones
        )
        if legs or arms:
            return "leg" if legs > arms else "arm"
        return "appendage" if any(self.names[bone].is_appendage for bone in bones[:2]) else ""

    def _reparented(self, tree: BoneTree) -> BoneTree:
        parents, limbs = list(tree.parents), self._limbs(tree)
        for limb in limbs:
            root = limb.bones[0]
            others = [other for other in limbs if other is not limb and other.side == limb.side]
            holder = self._named_holder(root, others)
            holder = self._leg_above(limb, others) if holder is None else holder
            ancestor = holder
            while ancestor is not None and ancestor not in (root, -1):
                ancestor = parents[ancestor]
            if holder is not None and ancestor != root:
                parents[root] = holder
        return tree if parents == tree.parents else BoneTree(parents)

    def _named_holder(self, root: int, limbs: list[Limb]) -> int | None:
        if not self.is_named(root, *_HANGS_FROM):
            return None
        wanted = _HANGS_FROM[self.names[root].part]
        bones = [b for limb in limbs for b in limb.bones if self.is_named(b, *wanted) and self.deforms[b]]
        if not bones:
            return None
        usual, wobble = self.spans([root], bones)
        return bones[int((usual + 8 * wobble).argmin())]

    def _leg_above(self, foot: Limb, limbs: list[Limb]) -> int | None:
        """The shin over a foot that hangs from the root, as the feet of IK rigs do."""
        root, joints = foot.bones[0], self.joints
        if joints[root, 1] > self.floor + _LOW * self.size or foot.kind in ("arm", "appendage"):
            return None
        shins = []
        for limb in limbs:
            bones = [bone for bone in limb.bones[:32] if self.deforms[bone]]
            if len(bones) < 2 or limb.kind in ("arm", "appendage"):
                continue
            shin = min(bones[1:], key=lambda bone: float(np.linalg.norm(joints[bone] - joints[root])))
            usual, wobble = (each.item() for each in self.spans([root], [shin]))
            span = np.linalg.norm(joints[shin] - joints[bones[0]])
            rise = joints[bones[0], 1] - joints[root, 1]
            reaches = limb.lowest < joints[root, 1] + 0.5 * rise and rise > 0.4 * foot.length
            tip = np.linalg.norm(joints[limb.bones] - joints[root], axis=1).min()
            if ((reaches and usual < 2 * span) or tip < 0.1 * rise) and wobble < 0.1 * max(span, rise):
                shins.append((tip + 8 * wobble, shin))
        return min(shins)[1] if shins else None
