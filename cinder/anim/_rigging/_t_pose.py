"""Brings a humanoid into the one pose in which any two can be compared: a T, palms down, facing +Z."""

import math
from collections.abc import Mapping

import numpy as np

from cinder._maths import (
    GROUND,
    UP,
    Floats,
    about_up,
    quat_from_turn,
    quat_matrix,
    rotations_of,
    swing,
    turned,
    unit,
)
from cinder.anim._humanoid import FINGERS, SIDES, SLOT_PARENTS, SPINE
from cinder.anim._rigging._anatomy import Anatomy
from cinder.anim._rigging._bind_pose import quarter_turns
from cinder.anim._rigging._limbs import snap_to_axis

LEFT, AHEAD = np.eye(3)[0], np.eye(3)[2]
_NEXT = {"upper_arm": "forearm", "forearm": "hand", "thigh": "knee", "knee": "ankle"}
# As shares of the leg's length.
_SYMMETRIC_WITHIN, _ON_THE_FLOOR, _OFF_THE_FLOOR = 0.04, 0.2, 0.12
_USUAL_FOOT, _USUAL_ANKLE, _BALL_HEIGHT = 0.17, 0.08, 0.02


class TPose:
    """A humanoid's T-pose, in body space: the model's own, turned about +Y until the humanoid faces +Z."""

    def __init__(self, anatomy: Anatomy, bones: Mapping[str, int], *, as_in_its_clips: bool) -> None:
        """`as_in_its_clips` says whether to follow clips that face another way than the skeleton does."""
        self.anatomy, self.bones = anatomy, bones
        self.leg_length = sum(
            float(
                np.linalg.norm(
                    np.diff(anatomy.joints[self._both(*joints)].reshape(2, 2, 3), axis=0), axis=-1
                ).mean()
            )
            for joints in (("thigh", "knee"), ("knee", "ankle"))
        )
        front = snap_to_axis(self._front(anatomy.joints))
        self.base: Floats = _about_up4(-math.atan2(front[0], front[2])) @ anatomy.bones
        """(bones, 4, 4): the pose that it stands in, which need not be a T."""
        self.is_neutral = self._is_neutral()
        yaw = math.atan2(front[0], front[2]) + anatomy.standing.clip_yaw * as_in_its_clips
        if not (self.is_neutral or anatomy.mesh or as_in_its_clips):
            yaw = self._yaw_of_clips()
        self.to_body = _about_up4(-yaw)
        seen = self.to_body @ anatomy.standing.seen
        joints = seen[..., :3, 3]
        upright = unit(self.middle(joints, "upper_arm") - self.middle(joints, "thigh"))[:, 1] > 0.7
        self._is_ever_upright = bool(upright.any())
        self._seen = seen[upright] if upright.any() else seen if len(seen) else self.base[None]

        self.turns = rotations_of(self.base)
        """(bones, 3, 3): how each bone is turned in the T. It holds for mapped bones and the spine."""
        self._straighten_trunk()
        for side in SIDES:
            self._straighten(side, ("upper_arm", "forearm"), LEFT * (1 if side == "left" else -1), AHEAD)
            self._straighten(side, ("thigh", "knee"), -UP, -AHEAD)
            self._flatten_hand(side)
        feet = [self._flatten_foot(side) for side in SIDES]
        self.toes: Floats = np.array([toe for toe, _ in feet])
        """(2, 3): from each ankle to the ball of its foot, when the foot is flat."""
        self.ankle_height = self._ankle_height(float(np.mean([height for _, height in feet])))
        """Where the ankles are along Y, in its clips, while the feet stand flat."""

    def middle(self, joints: Floats, joint: str) -> Floats:
        """The point half way between the left and the right joint of that name."""
        return np.asarray(joints[..., self._both(joint), :].mean(axis=-2))

    def tips(self, slot: str) -> list[int]:
        """The joints whose middle a slot's bone points at. The list is empty if that is not known."""
        side, _, joint = slot.partition(".")
        following = f"{joint[:-1]}{int(joint[-1]) + 1}" if joint[-1:].isdigit() else _NEXT.get(joint)
        if f"{side}.{following}" in self.bones:
            return [self.bones[f"{side}.{following}"]]
        knuckles = [self.bones[each] for finger in FINGERS[1:] if (each := f"{side}.{finger}1") in self.bones]
        if joint == "hand":
            return knuckles
        anatomy, bone = self.anatomy, self.bones[slot]
        children = [child for child in anatomy.tree.children[bone] if anatomy.usable[child]]
        apart = (
            np.linalg.norm(anatomy.joints[children] - anatomy.joints[bone], axis=1) > 1e-3 * self.leg_length
        )
        return [child for child, is_apart in zip(children, apart, strict=True) if is_apart]

    def direction(self, slot: str, joints: Floats) -> Floats | None:
        tips = self.tips(slot)
        return unit(joints[..., tips, :].mean(axis=-2) - joints[..., self.bones[slot], :]) if tips else None

    def spine(self) -> list[int]:
        """The bones from the hips to the chest, with every one between."""
        hips, tree = self.bones["hips"], self.anatomy.tree
        mapped = [self.bones[slot] for slot in SPINE if slot in self.bones]
        return [hips, *(tree.path(hips, mapped[-1]) if mapped and tree.holds(hips, mapped[-1]) else mapped)]

    def above(self, slot: str) -> str | None:
        """The nearest slot above it that has a bone."""
        parent = SLOT_PARENTS[slot]
        return parent if parent is None or parent in self.bones else self.above(parent)

    def straightening(self, bone: int | slice) -> Floats:
        """The turn that takes a bone from how it stands to how it is in the T."""
        return np.asarray(self.turns[bone] @ rotations_of(self.base[bone]).swapaxes(-1, -2))

    def _both(self, *joints: str) -> list[int]:
        return [self.bones[f"{side}.{joint}"] for joint in joints for side in SIDES]

    def _front(self, joints: Floats) -> Floats:
        left, right = self._both("thigh")
        return np.cross(joints[..., left, :] - joints[..., right, :], UP)

    def _is_neutral(self) -> bool:
        """Whether it stands symmetric and upright, and not in some frame of a clip."""
        joints = self.base[:, :3, 3] - self.middle(self.base[:, :3, 3], "thigh")
        lefts, rights = (
            joints[self._both("knee", "ankle", "upper_arm", "forearm")].reshape(-1, 2, 3).swapaxes(0, 1)
        )
        is_symmetric = np.abs(lefts * (-1, 1, 1) - rights).max() < _SYMMETRIC_WITHIN * self.leg_length
        # A skin may have been bound with bent knees. With no skin, bent knees are a frame of a jump.
        is_straight = -self.middle(joints, "ankle")[1] > 0.9 * self.leg_length or bool(self.anatomy.mesh)
        return bool(is_symmetric and is_straight and unit(self.middle(joints, "upper_arm"))[1] > 0.85)

    def _yaw_of_clips(self) -> float:
        """The way that its clips face, to the nearest quarter turn in radians, or zero if they travel."""
        joints = self.anatomy.moving
        if np.ptp(self.middle(joints, "thigh") * GROUND, axis=0).max() > self.leg_length:
            return 0.0
        x, _, z = unit(self._front(joints)).mean(axis=0)
        return round(math.atan2(x, z) / (math.pi / 2)) * math.pi / 2

    def _usual(self, poses: Floats, fronts: Floats, bones: list[int]) -> Floats:
        """The mean of how those bones are turned in the poses, once each pose faces ahead."""
        facing_ahead = about_up(-np.arctan2(fronts[:, 0], fronts[:, 2]))
        return _mean_turn(facing_ahead[:, None] @ rotations_of(poses[:, bones]))

    def _straighten_trunk(self) -> None:
        if self.is_neutral:
            return
        # Twists and sways average out over its clips. What is left is a steady lean.
        joints = self._seen[..., :3, 3]
        fronts = self._front(joints)
        upper = [
            self.bones[slot] for slot in ("neck", "left.shoulder", "right.shoulder") if slot in self.bones
        ]
        trunk = self.middle(joints, "upper_arm") - self.middle(joints, "thigh")
        lean = turned(about_up(-np.arctan2(fronts[:, 0], fronts[:, 2])), trunk).mean(axis=0)
        self.turns[self.spine() + upper] = swing(lean, UP) @ self._usual(
            self._seen, fronts, self.spine() + upper
        )
        for bone in self.spine():
            self.turns[bone] = _squared_up(self.turns[bone])
        if (head := self.bones.get("head")) is not None:
            # People look ahead as they lean, but not all the way.
            turn = swing(unit(lean) + UP, UP) @ self._usual(self._seen, fronts, [head])[0]
            crowns = [each for each in self.tips("head") if not self.anatomy.tree.children[each]]
            if len(crowns) == 1:
                crown = turn @ self._in_bone(head, crowns[0])
                turn = swing(crown, UP) @ turn if unit(crown)[1] > 0.3 else turn
            self.turns[head] = _squared_up(turn)

    def _in_bone(self, bone: int, other: int) -> Floats:
        """Where another joint is from a bone, along that bone's own axes."""
        return np.asarray(
            rotations_of(self.base[bone]).T @ (self.base[other, :3, 3] - self.base[bone, :3, 3])
        )

    def _straighten(self, side: str, joints: tuple[str, str], along: Floats, bends_to: Floats) -> None:
        slots = [f"{side}.{joint}" for joint in joints]
        upper, lower = (self.bones[slot] for slot in slots)
        turn = self.straightening(self.bones[self.above(slots[0]) or "hips"])
        way = along
        for slot, bone in zip(slots, (upper, lower), strict=True):
            own = self.direction(slot, self.base[:, :3, 3])
            # A last bone lies along the same one of its own axes as its parent does.
            way = (
                rotations_of(self.base[lower]) @ rotations_of(self.base[upper]).T @ way
                if own is None
                else own
            )
            turn = swing(turn @ way, along) @ turn
            self.turns[bone] = turn @ rotations_of(self.base[bone])
        if joints[1] == "forearm":
            for bone in self.anatomy.tree.subtree(lower)[1:]:
                self.turns[bone] = turn @ rotations_of(self.base[bone])
        # With no skin to show which side of a limb is its front, the way that it bends does.
        first, second = (self.direction(slot, self._seen[..., :3, 3]) for slot in slots)
        if self.anatomy.mesh or first is None or second is None:
            return
        into_t = self.turns[upper] @ rotations_of(self._seen[:, upper]).swapaxes(-1, -2)
        bend = turned(into_t, second - first * (first * second).sum(axis=1, keepdims=True)).mean(axis=0)
        if np.linalg.norm(bend) > 0.15:
            rolled = (
                [upper, lower] if self.is_neutral or joints[1] == "knee" else self.anatomy.tree.subtree(upper)
            )
            self.turns[rolled] = _roll(along, bend, bends_to) @ self.turns[rolled]

    def _flatten_hand(self, side: str) -> None:
        slot, joints = f"{side}.hand", self.base[:, :3, 3]
        knuckles = self.tips(slot) if slot in self.bones else []
        if len(knuckles) < 2:
            return
        hand, along = self.bones[slot], LEFT * (1 if side == "left" else -1)
        before = self.straightening(hand)
        turn = swing(before @ (joints[knuckles].mean(axis=0) - joints[hand]), along)
        width = turn @ before @ (joints[knuckles[0]] - joints[knuckles[-1]])
        if np.linalg.norm(width[1:]) > 0.005 * self.leg_length:
            turn = _roll(along, width, AHEAD) @ turn
        inside = self.anatomy.tree.subtree(hand)
        self.turns[inside] = turn @ self.turns[inside]

    def _flatten_foot(self, side: str) -> tuple[Floats, float]:
        """The way from its ankle to the ball of its foot, and the height of that ankle."""
        anatomy, ankle, toe = self.anatomy, self.bones[f"{side}.ankle"], self.bones.get(f"{side}.toe")
        joints, foot = self.base[:, :3, 3], [ankle, *([] if toe is None else [toe])]
        height, leg = float(joints[ankle, 1]), unit(joints[self.bones[f"{side}.thigh"]] - joints[ankle])
        stands = abs(joints[foot, 1].min()) < _ON_THE_FLOOR * self.leg_length and leg[1] > 0.97
        if not (self.is_neutral and (stands or anatomy.mesh)) and len(anatomy.standing.seen):
            height = self._flatten_by_clips(side, foot)
        if toe is not None:
            return self.straightening(ankle) @ (joints[toe] - joints[ankle]), height
        skin = anatomy.skin_of(anatomy.tree.subtree(ankle)) - anatomy.joints[ankle]
        reach = 0.6 * np.linalg.norm(skin * GROUND, axis=1).max() if anatomy.mesh and len(skin) else 0
        drop = min(skin[:, 1].min(), 0) if reach else -_USUAL_ANKLE * self.leg_length
        return np.array([0, drop, reach or _USUAL_FOOT * self.leg_length]), height

    def _flatten_by_clips(self, side: str, foot: list[int]) -> float:
        """Finds a flat foot from the clips, for a rig whose rest pose does not stand.

        Returns its ankle's height.
        """
        ankle, knee, seen = foot[0], self.bones[f"{side}.knee"], self._seen
        lowest = seen[np.argsort(seen[:, foot, 1, 3].sum(axis=1))[: len(seen) // 5 + 1]]
        places = lowest[..., :3, 3]
        height = float(np.median(places[:, ankle, 1]))
        # One that swims or falls never shows its floor, which is then taken to be at zero.
        lands = self._is_ever_upright and places[:, foot, 1].min() < _OFF_THE_FLOOR * self.leg_length
        tips = self.tips(f"{side}.toe") if len(foot) > 1 and not self.is_neutral else []
        if lands and not tips:
            fronts = places[:, foot[1]] - places[:, ankle] if len(foot) > 1 else self._front(places)
            self.turns[foot] = self._usual(lowest, fronts, foot)
            return height

        with_shin = self.turns[knee] @ rotations_of(seen[:, knee]).swapaxes(-1, -2)
        turn: Floats = self.straightening(knee) @ rotations_of(self.base[ankle])
        if self.is_neutral and self.straightening(knee)[1, 1] > 0.97:
            turn = rotations_of(self.base[ankle])
        elif not self.is_neutral:
            turn = _mean_turn(with_shin @ rotations_of(seen[:, ankle]))
        toes = np.median(
            rotations_of(seen[:, ankle]).swapaxes(-1, -2) @ rotations_of(seen[:, foot[-1]]), axis=0
        )
        if tips:
            # Toes lie along the floor, and are bent for less than half of most clips.
            turn = swing(turn @ toes @ self._in_bone(foot[1], tips[0]), AHEAD) @ turn
        self.turns[ankle], self.turns[foot[-1]] = turn, turn @ _mean_turn(toes[None])
        drop = (
            (turn @ self._in_bone(ankle, foot[-1]))[1] if len(foot) > 1 else -_USUAL_ANKLE * self.leg_length
        )
        flat = _BALL_HEIGHT * self.leg_length - drop
        on_toes = float(np.median(places[:, foot[-1], 1])) - drop if len(foot) > 1 else height
        return float(min(height, on_toes) if lands else flat)

    def _ankle_height(self, standing: float) -> float:
        """The height of a flat foot's ankle in the clips, whose floor may not be the skeleton's."""
        if not self._is_ever_upright:
            return standing
        lowest = float(np.percentile(self._seen[:, self._both("ankle"), 1, 3].min(axis=1), 25))
        sinks, floats = lowest < standing - 0.15 * self.leg_length, lowest > standing + 0.15 * self.leg_length
        # A file with one or two clips may just be of falling.
        return lowest if sinks or (floats and len(self.anatomy.rig.clips) > 2) else standing


def _mean_turn(turns: Floats) -> Floats:
    """The mean of rotation matrices, over the first axis."""
    left, _, right = np.linalg.svd(turns.mean(axis=0))
    return np.asarray(left @ right)


def _squared_up(turn: Floats) -> Floats:
    """The rotation, snapped to the body's axes if it is near them.

    Most rigs lay the spine and the head along those axes, which is surer than the mean of a clip.
    """
    square = quarter_turns(turn)
    return square if square[0] @ turn[0] > 0.97 and square[1] @ turn[1] > 0.8 else turn


def _about_up4(angle: float) -> Floats:
    matrix = np.eye(4)
    matrix[:3, :3] = about_up(angle)
    return matrix


def _roll(axis: Floats, start: Floats, end: Floats) -> Floats:
    """The turn about `axis` that brings `start` nearest to `end`, which lies across it."""
    return quat_matrix(quat_from_turn(axis * math.atan2(np.cross(start, end) @ axis, start @ end)))
