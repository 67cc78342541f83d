"""Moves a clip from one humanoid to another. Limbs point as the source's do, and keep their own lengths."""

import math

import numpy as np

from cinder._maths import (
    GROUND,
    UP,
    Floats,
    nlerp,
    quat_from_matrix,
    quat_from_turn,
    quat_matrix,
    rotations_of,
    swing,
    turned,
    unit,
)
from cinder.anim._baking import bake_clip, key_times, sample_clip
from cinder.anim._clips import Clip
from cinder.anim._humanoid import FINGERS, SIDES
from cinder.anim._rigging._footwork import Legs, plant_feet
from cinder.anim._rigging._t_pose import AHEAD, LEFT, TPose
from cinder.anim._rigging._tree import BoneTree
from cinder.anim._spaces import local_poses, model_space

_AIMED = ("upper_arm", "forearm", "thigh", "knee")
_RELAXED_FINGER = math.radians(20)  # at each knuckle
_LIKE_PROPORTIONS = 0.8
_TRAVEL = 0.15  # of the leg's length


class Retargeter:
    """Moves clips from one humanoid to another.

    It works with each bone's rotation away from the T-pose, which is the same on any two rigs in the same
    pose.
    """

    def __init__(self, source: TPose, target: TPose) -> None:
        self._source, self._target = source, target
        self._scale = target.leg_length / source.leg_length
        self._tree = _as_one_body(target)
        self._body = self._tree.subtree(target.bones["hips"])
        self._straightening = target.straightening(slice(None))
        self._directions = {slot: target.direction(slot, target.base[:, :3, 3]) for slot in target.bones}
        # Between keys a foot that hangs from the root goes straight, while the shin above it swings.
        self._slowest_rate = 30 if self._tree.parents == list(target.anatomy.rig.skeleton.parents) else 60

    def retarget(self, clip: Clip) -> Clip:
        source, target = self._source, self._target
        theirs, ours = source.anatomy.rig.skeleton, target.anatomy.rig.skeleton
        times = key_times(
            clip, max(theirs, ours, key=lambda skeleton: len(skeleton.parents)), slowest=self._slowest_rate
        )
        posed = source.to_body @ model_space(theirs.parents, sample_clip(theirs, clip, times)[0])
        joints, away = posed[..., :3, 3], rotations_of(posed) @ source.turns.swapaxes(-1, -2)
        turns: dict[int, Floats] = {
            bone: each @ self._straightening[bone] for bone, each in self._turns(joints, away).items()
        }

        home = source.middle(source.base[:, :3, 3], "thigh") * GROUND * source.is_neutral
        hips = (source.middle(joints, "thigh") - home - UP * source.ankle_height) * self._scale
        hips += target.middle(target.base[:, :3, 3], "thigh") * GROUND + UP * target.ankle_height
        all_turns, places = self._pose(turns, hips)
        source_legs = _legs(source, joints, away)
        target_legs = _legs(target, places, all_turns @ self._straightening.swapaxes(-1, -2))
        shift, *bends = plant_feet(times, source_legs, target_legs, is_capture=not source.anatomy.mesh)
        for joint, bend in zip(("thigh", "knee"), bends, strict=True):
            for leg, side in enumerate(SIDES):
                bone = target.bones[f"{side}.{joint}"]
                turns[bone] = bend[:, leg] @ turns[bone]
        poses = self._local_poses(*self._pose(turns, hips + shift))
        return bake_clip(ours, clip.name, times, poses)

    def _turns(self, joints: Floats, away: Floats) -> dict[int, Floats]:
        """For each bone that is driven, its turn away from the T at each key."""
        source, target = self._source, self._target
        turns = self._spine(away)
        for slot, bone in target.bones.items():
            if bone in turns:
                continue
            above = turns[target.bones[target.above(slot) or "hips"]]
            joint = slot.partition(".")[2]
            if joint[:-1] in FINGERS:
                turns[bone] = self._finger(slot, above, joints, away)
            elif slot in source.bones:
                turns[bone] = away[:, source.bones[slot]]
                if joint == "ankle":
                    turns[bone] = _levelled(turns[bone], AHEAD, _foot_length(source) / _foot_length(target))
                elif joint in _AIMED:
                    turns[bone] = self._aimed(slot, slot, turns[bone], joints)
            elif slot == "neck" and "head" in source.bones:
                turns[bone] = _between(above, away[:, source.bones["head"]], 0.5)
            else:
                turns[bone] = above
        return turns

    def _spine(self, away: Floats) -> dict[int, Floats]:
        """The rotation of each bone of the target's spine, taken from the same place along the source's."""
        source, target = self._source, self._target
        theirs, ours = source.spine(), target.spine()
        thigh = target.bones["left.thigh"]
        pelvis = [bone for bone in ours if self._tree.holds(bone, thigh)] or ours[:1]
        turns = dict.fromkeys(
            pelvis, _levelled(away[:, theirs[0]], LEFT, _hip_width(source) / _hip_width(target))
        )
        ours = [pelvis[-1], *(bone for bone in ours if bone not in pelvis)]
        along = np.interp(_shares(target, ours), _shares(source, theirs), np.arange(len(theirs)))
        for bone, place in zip(ours[1:], along[1:], strict=True):
            below, above = theirs[int(place)], theirs[math.ceil(place)]
            turns[bone] = _between(away[:, below], away[:, above], place % 1)
        return turns

    def _finger(self, slot: str, above: Floats, joints: Floats, away: Floats) -> Floats:
        source, (side, _, joint) = self._source, slot.partition(".")
        place = FINGERS.index(joint[:-1])
        # A finger that the source lacks moves with its neighbour. A capture's one-bone stubs do not count.
        nearest = (
            sorted(FINGERS[1:], key=lambda other: abs(FINGERS.index(other) - place)) if place else ["thumb"]
        )
        finger = next((each for each in nearest if f"{side}.{each}2" in source.bones), None)
        if finger is None:
            curl = AHEAD * _RELAXED_FINGER * (-1 if side == "left" else 1) * bool(place)
            return above @ quat_matrix(quat_from_turn(curl))
        theirs = f"{side}.{finger}{joint[-1]}"
        if theirs not in source.bones:
            return above
        parent = away[:, source.bones[source.above(theirs) or "hips"]]
        return self._aimed(
            slot, theirs, above @ parent.swapaxes(-1, -2) @ away[:, source.bones[theirs]], joints
        )

    def _aimed(self, slot: str, theirs: str, turn: Floats, joints: Floats) -> Floats:
        own, wanted = self._directions[slot], self._source.direction(theirs, joints)
        if own is None or wanted is None:
            return turn
        return swing(turn @ (self._straightening[self._target.bones[slot]] @ own), wanted) @ turn

    def _pose(self, turns: dict[int, Floats], hips: Floats) -> tuple[Floats, Floats]:
        """Every bone's turn from how it stands, and its place. `hips` is between the thighs."""
        target, parents = self._target, self._tree.parents
        standing = target.base[:, :3, 3]
        all_turns = np.tile(np.eye(3), (len(hips), len(standing), 1, 1))
        places = np.zeros((len(hips), len(standing), 3))
        for bone in self._body:
            parent = parents[bone] if bone != self._body[0] else bone
            all_turns[:, bone] = turns.get(bone, all_turns[:, parent])
            places[:, bone] = places[:, parent] + all_turns[:, parent] @ (standing[bone] - standing[parent])
        return all_turns, places + (hips - target.middle(places, "thigh"))[:, None]

    def _local_poses(self, turns: Floats, places: Floats) -> Floats:
        target, body = self._target, self._body
        skeleton = target.anatomy.rig.skeleton
        bones = np.tile(target.to_body @ target.anatomy.standing.roots, (len(places), 1, 1, 1))
        bones[:, body, :3, :3], bones[..., :3, 3][:, body] = (
            turns[:, body] @ target.base[body, :3, :3],
            places[:, body],
        )
        # Feet that hang from the root can only be kept in place with the hips if it is the root that travels.
        tree = BoneTree(skeleton.parents)
        root, travel = tree.common_ancestor(body), (places[:, body[0]] - places[0, body[0]]) * GROUND
        if root is not None and np.linalg.norm(travel[-1]) > _TRAVEL * target.leg_length:
            bones[..., :3, 3][:, np.setdiff1d(tree.subtree(root), body)] += travel[:, None]
        return local_poses(skeleton, target.to_body.T @ bones)


def _as_one_body(pose: TPose) -> BoneTree:
    """The rig's hierarchy, changed so that each mapped bone is somewhere under the bone of the slot above."""
    tree = pose.anatomy.tree
    for slot, bone in pose.bones.items():
        above = pose.bones.get(pose.above(slot) or "")
        is_held = tree.holds(pose.bones["hips"], bone) and slot.endswith(
            ("shoulder", "upper_arm", "neck", "head")
        )
        if above is not None and not (is_held or tree.holds(above, bone) or tree.holds(bone, above)):
            tree = BoneTree([above if each == bone else parent for each, parent in enumerate(tree.parents)])
    return tree


def _shares(pose: TPose, spine: list[int]) -> Floats:
    """How far up the spine each bone ends: 0 for the hips and 1 for the chest."""
    joints = pose.base[:, :3, 3]
    ends = np.array([*joints[spine[1:]], pose.middle(joints, "upper_arm")])
    lengths = np.linalg.norm(np.diff(ends, axis=0), axis=1) + 1e-6 * pose.leg_length
    return np.concatenate([[0], np.cumsum(lengths) / lengths.sum()]) if len(lengths) else np.zeros(1)


def _hip_width(pose: TPose) -> float:
    left, right = (pose.base[pose.bones[f"{side}.thigh"], :3, 3] for side in SIDES)
    return float(np.linalg.norm(left - right)) / pose.leg_length + 1e-3


def _foot_length(pose: TPose) -> float:
    return float(np.linalg.norm(pose.toes * GROUND, axis=1).mean()) / pose.leg_length + 1e-3


def _levelled(turns: Floats, axis: Floats, ratio: float) -> Floats:
    """Rotations with less tilt along an axis, for a part so long that the legs cannot follow its ends.

    `ratio` is the source's length over the target's, each as a share of its leg. A steep tilt is kept.
    """
    if ratio > _LIKE_PROPORTIONS:
        return turns
    way = turns @ axis
    share = max(ratio / _LIKE_PROPORTIONS, 0.15)
    tilt = way[:, 1:2] * (share + (1 - share) * way[:, 1:2] ** 6)
    return swing(way, unit(way * GROUND) * np.sqrt(np.maximum(1 - tilt**2, 0)) + tilt * UP) @ turns


def _between(first: Floats, second: Floats, share: float) -> Floats:
    return quat_matrix(nlerp(quat_from_matrix(first), quat_from_matrix(second), share)) if share else first


def _legs(pose: TPose, joints: Floats, away: Floats) -> Legs:
    thighs, knees, ankles = (
        [pose.bones[f"{side}.{joint}"] for side in SIDES] for joint in ("thigh", "knee", "ankle")
    )
    toes = joints[:, ankles] + turned(away[:, ankles], pose.toes)
    heights = np.stack([joints[:, ankles, 1], toes[..., 1] - pose.toes[:, 1]], axis=-1) - pose.ankle_height
    fronts = away[:, thighs] @ AHEAD
    return Legs(
        joints[:, thighs], joints[:, knees], joints[:, ankles], toes, heights, fronts, pose.leg_length
    )
