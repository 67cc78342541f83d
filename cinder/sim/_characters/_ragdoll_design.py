"""Makes a ragdoll for a rig: a capsule round the skin of each long bone, in the rest pose."""

import math

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from cinder._errors import BadValueError
from cinder._maths import Floats, compose, quat, quat_from_matrix, square, vec3
from cinder.anim import Leg
from cinder.anim._internal import BoneTree, read_names
from cinder.models import Model
from cinder.models._internal import vertices_with_bones
from cinder.physics import Capsule, Hinge, RagdollPart

# As shares of the character's height.
_LONG_BONE, _LONG_RUN, _MIDLINE, _THINNEST = 0.085, 0.14, 0.03, 0.015
_LONG_END = 0.13  # what a part must carry to be worth a joint more than `_DEEP` from the hips
_MOST_PARTS, _DEEP, _DEEPEST = 28, 4, 9
_SWINGS = {"thigh": 70.0, "knee": 180.0, "ankle": 25.0, "trunk": 28.0, "limb": 85.0}
_TWISTS = dict.fromkeys(_SWINGS, 25.0) | {"knee": 180.0}
_FULL_BEND = 140.0
_NEAR = 1.4  # of a capsule's radius


class RagdollRig(Struct, frozen=True, eq=False):
    """A rig's ragdoll, in metres, standing at the origin and facing +Z."""

    parts: tuple[RagdollPart, ...]
    knees: tuple[tuple[int, int, Hinge], ...]
    """A shin, its thigh, and the joint that lets it bend only one way."""
    bones: list[int]
    """The bone that each part is built round."""
    on_bones: Floats
    """(parts, 4, 4): each part in its bone's space."""
    carriers: NDArray[np.int64]
    """The part that carries each of the skeleton's bones."""
    kinds: list[str]
    """What each part is: of the trunk, a limb, or a planted leg's thigh, knee or ankle."""
    sizes: Floats
    """(parts, 2): each capsule's radius, and half the length of its core."""
    height: float
    tree: BoneTree
    """The skeleton as the body hangs together."""

    def holds(self, points: Floats, bones: NDArray[np.int64]) -> NDArray[np.bool_]:
        """Whether each point at rest is in or near the part that carries its bone, unlike a sword's tip."""
        parts = self.carriers[bones]
        frames = compose([part.position for part in self.parts], [part.rotation for part in self.parts])[
            parts
        ]
        offsets, axes, (radii, halves) = points - frames[:, :3, 3], frames[:, :3, 1], self.sizes[parts].T
        along = np.clip((offsets * axes).sum(axis=1), -halves, halves)
        return np.asarray(np.linalg.norm(offsets - axes * along[:, None], axis=1) < _NEAR * radii)


def design_ragdoll(
    model: Model,
    tree: BoneTree,
    legs: tuple[Leg, ...],
    hips: str | int | None,
    to_metres: Floats,
    mass: float,
) -> RagdollRig:
    """`tree` is the hierarchy with each foot under its leg, even if the file hangs it from the root."""
    skeleton = model.rig.skeleton
    if not skeleton.parents:
        raise BadValueError(f"{model.rig.name} has no bones to make a ragdoll of")
    frames = to_metres @ square(model.rig.sample().bones)
    points, owners = vertices_with_bones(model)
    joints, points = frames[:, :3, 3], points @ to_metres[:3, :3].T + to_metres[:3, 3]
    jaws = {bone for bone, name in enumerate(read_names(skeleton.names)[0]) if name.part == "mouth"}
    body = _Body(tree, joints, points, owners, jaws)
    chains = [[skeleton.find(bone) or 0 for bone in (leg.thigh, leg.knee, leg.ankle)] for leg in legs]
    if (root := None if hips is None else skeleton.find(hips)) is None:
        root = body.fork([chain[0] for chain in chains])
    if not chains:
        root = body.first_with_skin(root)
    if (whole := _hung_from(root, tree, joints, points, owners)) is not tree:
        tree, body = whole, _Body(whole, joints, points, owners, jaws)
    # A body of many bones gets fewer and longer parts, rather than none for its last limbs.
    for coarseness in (1, 1.3, 1.7, 2.2, 3):
        kinds, above = body.choose(root, chains, coarseness)
        if len(kinds) < _MOST_PARTS:
            break

    bones = list(kinds)
    carriers = np.zeros(len(frames), int)
    for bone in body.order:
        parent = tree.parents[bone]
        carriers[bone] = bones.index(bone) if bone in kinds else carriers[parent] if parent >= 0 else 0
    capsules = [body.capsule(bone, carriers[owners] == index) for index, bone in enumerate(bones)]
    volumes = np.array([capsule.radius**2 * capsule.height for capsule, _ in capsules])
    # The solver cannot hold a very light part on a very heavy one.
    shares = np.maximum(volumes / volumes.sum(), volumes.max() / volumes.sum() / 10)
    # A spine of many joints bends and twists no further in all than one of a few.
    depths = {root: 0}
    for bone in (bone for bone in bones[1:] if kinds[bone] == "trunk"):
        depths[bone] = depths[above[bone]] + 1
    spine = max(*depths.values(), 1)
    parts = tuple(
        RagdollPart(
            name=f"bone {bone}",
            shape=capsule,
            position=vec3(frame[:3, 3], "a ragdoll's part"),
            rotation=quat(quat_from_matrix(frame[:3, :3])),
            mass=float(share / shares.sum() * mass),
            parent=f"bone {above[bone]}" if bone in above else None,
            pivot=vec3(body.joints[bone], "a ragdoll's joint"),
            swing_degrees=_SWINGS[kinds[bone]] * (min(1, 4 / spine) if kinds[bone] == "trunk" else 1),
            twist_degrees=_TWISTS[kinds[bone]] * (min(1, 2 / spine) if kinds[bone] == "trunk" else 1),
        )
        for bone, (capsule, frame), share in zip(bones, capsules, shares, strict=True)
    )
    chains = [chain for chain in chains if [kinds[bone] for bone in chain] == ["thigh", "knee", "ankle"]]
    knees = tuple((bones.index(leg[1]), bones.index(leg[0]), _knee(*body.joints[leg])) for leg in chains)
    on_bones = np.linalg.pinv(frames[bones]) @ np.array([frame for _, frame in capsules])
    sizes = np.array([(capsule.radius, capsule.height / 2 - capsule.radius) for capsule, _ in capsules])
    return RagdollRig(parts, knees, bones, on_bones, carriers, list(kinds.values()), sizes, body.height, tree)


def _hung_from(
    root: int, tree: BoneTree, joints: Floats, points: Floats, owners: NDArray[np.int64]
) -> BoneTree:
    """The hierarchy, with each skinned branch outside the root's hung from the nearest skin inside it."""
    is_skinned, parents = np.bincount(owners, minlength=len(joints)) > 0, list(tree.parents)
    is_held = np.isin(np.arange(len(joints)), tree.subtree(root))
    for bone in tree.order:
        if is_skinned[bone] and not is_held[bone] and not tree.holds(bone, root):
            held = np.flatnonzero(is_held[owners])
            gaps = np.linalg.norm(points[held] - joints[bone], axis=1)
            parents[bone] = int(owners[held[gaps.argmin()]]) if len(held) else root
            is_held[tree.subtree(bone)] = True
    return tree if parents == tree.parents else BoneTree(parents)


def _knee(hip: Floats, knee: Floats, ankle: Floats) -> Hinge:
    def backward(span: Floats) -> float:
        return math.degrees(math.atan2(-span[2], -span[1]))

    bend = math.remainder(backward(ankle - knee) - backward(knee - hip), 360)
    way = -1 if bend < -15 else 1  # a bird's goes the other way
    bend = min(max(bend * way, 0), _FULL_BEND)
    return Hinge(anchor=vec3(knee, "a knee"), axis=(way, 0, 0), limits_degrees=(-bend, _FULL_BEND - bend))


class _Body:
    def __init__(
        self, tree: BoneTree, joints: Floats, points: Floats, owners: NDArray[np.int64], fixed: set[int]
    ):
        self._fixed = fixed
        """The bones that get no part, since a jaw that hung loose would tear the face."""
        self._tree, self.joints, self._points, parents = tree, joints, points, tree.parents
        is_sorted = all(parent < bone for bone, parent in enumerate(parents))
        self.order = list(range(len(parents))) if is_sorted else tree.order
        """The bones, parents first."""
        self.height = max(float(np.ptp(points[:, 1])), 0.1)
        self._vertex_counts = np.bincount(owners, minlength=len(parents))
        """How many vertices each bone and those under it carry."""
        self._is_skinned = self._vertex_counts > 0
        self._reach = np.zeros(len(parents))
        np.maximum.at(self._reach, owners, np.linalg.norm(points - joints[owners], axis=1))
        self._spans, heaviest = self._reach.copy(), np.zeros(len(parents))
        for bone, parent in ((bone, parents[bone]) for bone in reversed(self.order)):
            if parent >= 0 and self._vertex_counts[bone]:
                length = float(np.linalg.norm(joints[bone] - joints[parent]))
                self._vertex_counts[parent] += self._vertex_counts[bone]
                self._reach[parent] = max(self._reach[parent], length + self._reach[bone])
                if self._vertex_counts[bone] > heaviest[parent]:
                    heaviest[parent], self._spans[parent] = self._vertex_counts[bone], length

    def fork(self, thighs: list[int]) -> int:
        """The bone where the legs meet, or with no legs the last bone that carries nearly all of the skin."""
        if not thighs:
            least = 0.9 * self._vertex_counts.max()
            return next(bone for bone in reversed(self.order) if self._vertex_counts[bone] >= least)
        return self._tree.common_ancestor(thighs) or 0

    def first_with_skin(self, bone: int) -> int:
        """A bone that only holds others together has nothing to make a body of."""
        while not self._is_skinned[bone] and self._tree.children[bone]:
            bone = max(
                self._tree.children[bone], key=lambda b: (b not in self._fixed, self._vertex_counts[b])
            )
        return bone

    def choose(
        self, root: int, chains: list[list[int]], coarseness: float
    ) -> tuple[dict[int, str], dict[int, int]]:
        """The kind of each bone that gets a body, parents first, and the one that each hangs from."""
        kinds, depths = {root: "trunk"}, {root: 0}
        above: dict[int, int] = {}
        carrier = {root: root}
        legs = [chain for chain in chains if root not in chain and len({*chain}) == 3]
        # Front legs hang from the chest, and so have to wait for it.
        waiting = {leg[0]: leg for leg in legs if len(legs) > 2 and self._tree.holds(root, leg[0])}

        def add_leg(leg: list[int], holder: int) -> None:
            if kinds.keys().isdisjoint(leg):
                kinds.update(zip(leg, ("thigh", "knee", "ankle"), strict=True))
                above.update(zip(leg, (holder, *leg), strict=False))

        for leg in (leg for leg in legs if leg[0] not in waiting):
            add_leg(leg, root)
        for bone in self.order:
            parent = self._tree.parents[bone]
            if bone in waiting:
                add_leg(waiting[bone], carrier.get(parent, root))
            if bone in kinds or parent not in carrier:
                continue
            over = carrier[bone] = carrier[parent]
            run = min(float(np.linalg.norm(self.joints[bone] - self.joints[over])), self._reach[bone])
            size = self.height * coarseness
            is_long = self._spans[bone] > _LONG_BONE * size or run > _LONG_RUN * size
            is_near = depths[over] < (_DEEPEST if self._reach[bone] > _LONG_END * size else _DEEP)
            if (
                is_long
                and is_near
                and bone not in self._fixed
                and self._vertex_counts[bone]
                and len(kinds) < _MOST_PARTS
            ):
                aside = abs(self.joints[bone, 0] - self.joints[root, 0])
                is_trunk = aside < _MIDLINE * self.height and kinds[over] == "trunk"
                kinds[bone] = "trunk" if is_trunk else "limb"
                carrier[bone], above[bone], depths[bone] = bone, over, depths[over] + 1
        for chain in (chain for chain in chains if not kinds.keys() >= {*chain}):
            kinds |= {bone: "limb" for bone in chain if bone not in kinds}
            above |= {bone: root for bone in chain if bone not in above and bone != root}
        return kinds, above

    def capsule(self, bone: int, carried: NDArray[np.bool_]) -> tuple[Capsule, Floats]:
        """A capsule round that bone's skin, and its 4x4. It lies along the longest spread of the skin."""
        points, joint, least = self._points[carried], self.joints[bone], _THINNEST * self.height
        # A sword or a cape is no part of the body.
        near = np.linalg.norm(points - joint, axis=1) < max(2 * self._spans[bone], 0.2 * self.height)
        points = points[near] if near.any() else joint[None]
        centred = points - points.mean(axis=0)
        first, axis, third = np.linalg.eigh(centred.T @ centred)[1].T[[0, 2, 1]]
        axes = np.array([first, axis, third if np.cross(first, axis) @ third > 0 else -third])
        low, high = np.percentile(points @ axes.T, (2, 98), axis=0)
        radius = max(float(high[0] - low[0] + high[2] - low[2]) / 4, least)
        frame = compose((low + high) / 2 @ axes, quat_from_matrix(axes.T))
        return Capsule(radius, max(float(high[1] - low[1]), 2.05 * radius)), frame
