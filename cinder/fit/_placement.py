"""Works out how to stand a model in the world: its scale, its facing, and where its feet are."""

import math

import numpy as np
from msgspec import Struct
from msgspec.structs import replace

from cinder._maths import UP, Floats, about_up, compose, quat_from_turn
from cinder.anim._internal import SIDES, Recipe, find_front, in_place, snap_to_axis
from cinder.fit._body_plan import BodyPlan
from cinder.fit._feet import Foot
from cinder.fit._log import LIKELY, SURE, FitLog
from cinder.fit._names import UPRIGHT, candidates
from cinder.fit._sampler import PoseSampler
from cinder.fit._strides import Feet, measure_clip

# Heights, in metres. Outside the outer two, the file's unit is taken to be wrong.
_SMALLEST, _SPECK, _USUAL, _GIANT, _LARGEST = 0.25, 0.5, 1.8, 3.0, 8.0
_INCH = 0.0254
_OFF_THE_FLOOR = 0.04  # as a fraction of the model's height
_MOST_CLIPS_TRIED, _POSES_A_CLIP = 24, 7
_AXES = {0.0: "+Z", 90.0: "+X", 180.0: "-Z", -90.0: "-X"}


class Placement(Struct, frozen=True, eq=False):
    """How a model is scaled, turned and shifted to stand at the origin. Lengths are in metres."""

    scale: float
    facing_degrees: float
    offset: Floats
    height: float
    radius: float
    size: float
    """The size that gait speeds are judged against: the height, or half the length if that is more."""
    feet: Feet


def place(sampler: PoseSampler, plan: BodyPlan, log: FitLog) -> Placement:
    names = list(sampler.builder.clips)
    named = candidates(names, afloat=plan.flies_or_swims)[0]
    likely = {role: str(log.corrections.get(role, named.get(role, [""])[0])) for role in ("idle", *UPRIGHT)}
    likely = {role: clip for role, clip in likely.items() if clip in names}
    standing = next(iter(likely.values()), None) or _stillest_upright(sampler, names)

    # A humanoid is measured at rest, and a creature in a standing clip, since its rest pose may be stretched
    # out or curled up. Arms are left out, since they may hold something long.
    points = sampler.skin(None if plan.is_humanoid or not likely else standing)
    arms = [plan.bones[slot] for side in SIDES if (slot := f"{side}.upper_arm") in plan.bones]
    held = np.isin(
        sampler.anatomy.carriers, [bone for arm in arms for bone in sampler.anatomy.tree.subtree(arm)]
    )
    points = points if held.all() else points[~held]
    floor = min(foot.sole[1] for foot in plan.feet) if plan.is_humanoid and plan.feet else points[:, 1].min()
    height = float(points[:, 1].max() - floor)
    length = float(np.ptp(points[:, ::2], axis=0).max())

    scale = _scale(height, max(height, length / 2), plan, log)
    gaits = [clip for role, clip in likely.items() if role != "idle"]
    facing = log.number("facing_degrees")
    facing = _facing(sampler, plan, scale, gaits or names[:1], bool(gaits), log) if facing is None else facing
    feet = _feet(sampler, plan, _to_metres(scale, facing), height)
    offset, flat = _footing(sampler, plan, feet, standing, height * scale, has_idle="idle" in likely)
    feet.to_metres[:, 3] = offset
    spread = np.linalg.norm((points - np.median(points, axis=0))[:, ::2], axis=1) * scale
    hovers = max(floor * scale + offset[1], 0) * plan.flies_or_swims
    height *= scale
    return Placement(
        scale,
        facing,
        offset,
        round(height, 2) if log.number("height") else round(height + hovers, 2),
        round(float(np.clip(np.percentile(spread, 25), height / 6, height * 0.35)), 2),
        max(height, length * scale / 2, 1e-3),
        replace(feet, flat=flat),
    )


def _stillest_upright(sampler: PoseSampler, names: list[str]) -> str | None:
    """The stillest clip in which the model stays tall, for when no name helps. Static poses rank last."""
    if len(names) < 2:
        return next(iter(names), None)
    clips, body = names[:_MOST_CLIPS_TRIED], np.unique(sampler.anatomy.carriers).tolist()
    joints = np.array([sampler.sampled(clip, _POSES_A_CLIP, body)[..., 3] for clip in clips])
    motion = np.ptp(joints, axis=1).mean(axis=(1, 2))
    held = motion <= 1e-5 * np.ptp(joints[:, 0], axis=1).max(axis=1)
    heights = np.ptp(joints[..., 1], axis=2).min(axis=1)
    low = heights < 0.85 * np.median(heights if held.all() else heights[~held])
    return clips[int(np.lexsort((motion, low, held))[0])]


def _scale(height: float, size: float, plan: BodyPlan, log: FitLog) -> float:
    if wanted := log.number("height"):
        return float(f"{min(max(wanted / max(height, 1e-12), 1e-6), 1e6):.6g}")
    if scale := log.number("scale"):
        return scale
    scale = 1.0
    if not (size >= _SMALLEST and height <= _LARGEST) and 1e-6 < size < 1e6:
        scale = 10.0 ** round(math.log10(_USUAL / (size if size < _SMALLEST else height)))
        if plan.is_humanoid and height * scale < 1 and 1.3 < height * _INCH < 2.1:
            scale = _INCH
        log.notes.append(
            f"It was {height:.3g} m tall, so it is scaled by {scale:g}, to {height * scale:.2f} m."
        )
    if height * scale > _GIANT or size * scale < _SPECK:
        kind = "a giant" if height * scale > _GIANT else "a speck"
        log.doubt(
            "height",
            f"At {height * scale:.2f} m tall, it is {kind} in a level made for people.",
            _USUAL if plan.body == "biped" else 1.0,
        )
    else:
        log.guess("height", SURE if scale == 1 else LIKELY)
    return scale


def _to_metres(scale: float, facing_degrees: float) -> Floats:
    return compose((0, 0, 0), quat_from_turn((0, -math.radians(facing_degrees), 0)), scale)[:3]


def _facing(
    sampler: PoseSampler, plan: BodyPlan, scale: float, gaits: list[str], are_named: bool, log: FitLog
) -> float:
    """The way that the model faces, in degrees about +Y from +Z.

    The skeleton's symmetry and bone names decide. A gait's direction settles only what they leave in doubt.
    """
    anatomy = sampler.anatomy
    front, weight = find_front(anatomy, plan.legs)
    if {"left.thigh", "right.thigh"} <= plan.bones.keys():
        # The bone map decides which side is left, since the file or the user may have stated it.
        left = anatomy.joints[plan.bones["left.thigh"]] - anatomy.joints[plan.bones["right.thigh"]]
        if np.linalg.norm(left[::2]) > 0.01 * anatomy.size:
            front = snap_to_axis(np.cross(left, UP))
            weight = 2.0 if sampler.builder.base.humanoid else weight
    x, _, z = about_up(anatomy.standing.clip_yaw) @ front
    degrees = math.degrees(math.atan2(x, z))
    if gaits and plan.feet and (weight < 1.3 or plan.body != "biped"):
        strides = measure_clip(
            sampler, _feet(sampler, plan, _to_metres(scale, degrees), anatomy.height), gaits[0]
        )
        if strides.speed and not strides.swings and (are_named or weight < 0.3):
            # A crab goes sideways, whatever its skeleton says.
            quarters = round(strides.bearing_degrees / 90)
            if weight < 1.3 or (abs(quarters) == 1 and are_named):
                degrees, weight = degrees - 90 * quarters, weight + 1
    degrees = float(round(math.remainder(degrees, 360)))
    degrees = 180.0 if degrees == -180 else degrees + 0.0
    way = _AXES.get(degrees, f"{degrees:g}° from +Z")
    if degrees:
        log.notes.append(f"It faces {way}, so it is turned.")
    if weight < 0.5:
        log.doubt(
            "facing_degrees",
            f"Its bones and clips barely show which way it faces. It is assumed to face {way}.",
            math.remainder(degrees + 180, 360),
        )
    else:
        log.guess("facing_degrees", SURE if weight > 1.3 else LIKELY)
    return degrees


def _feet(sampler: PoseSampler, plan: BodyPlan, to_metres: Floats, height: float) -> Feet:
    anatomy = sampler.anatomy
    lowest = int(anatomy.points[:, 1].argmin())
    feet = plan.feet or [Foot(int(anatomy.carriers[lowest]), anatomy.points[lowest], 0)]
    if plan.feet and not (plan.body == "biped" and plan.is_jointed):
        feet = _in_order(feet, to_metres[:, :3] @ about_up(anatomy.standing.clip_yaw))
    bones = [bone for foot in feet for bone in (foot.bone, foot.bone if foot.toe is None else foot.toe)]
    points = [foot.point(anatomy) for foot in feet for _ in range(2)]
    local, scale = np.array(points, float), float(to_metres[1, 1])
    floor = min(float(foot.sole[1]) for foot in feet)
    heights = np.einsum("pj,pj->p", anatomy.bones[bones, 1], local).reshape(-1, 2) - floor
    length = max(0.35 * height, 1e-9, *(foot.length for foot in feet))
    has_no_knees = plan.body == "biped" and not feet[0].chain
    flat = _alike_in_pairs(heights) * scale
    return Feet(feet, bones, local, to_metres.copy(), flat, floor * scale, length * scale, has_no_knees)


def _in_order(feet: list[Foot], to_character: Floats) -> list[Foot]:
    """The pairs from front to back, each with its left foot first, now that the facing is known."""
    leftward, _, forward = to_character
    pairs = [sorted(feet[i : i + 2], key=lambda foot: -foot.sole @ leftward) for i in range(0, len(feet), 2)]
    return [foot for pair in sorted(pairs, key=lambda pair: -pair[0].sole @ forward) for foot in pair]


def _alike_in_pairs(heights: Floats) -> Floats:
    """Each foot's heights, lowered to those of its twin, since a pose may rest one foot on its toes."""
    twins = np.minimum(np.arange(len(heights)) ^ 1, len(heights) - 1)
    return np.asarray(np.minimum(heights, heights[twins]))


def _footing(
    sampler: PoseSampler, plan: BodyPlan, feet: Feet, clip: str | None, height: float, *, has_idle: bool
) -> tuple[Floats, Floats]:
    """The offset that stands the model over the origin, and then each flat foot's ankle and toe heights."""
    lowest = feet.flat + feet.floor
    if clip:
        lowest = _alike_in_pairs(feet.track(sampler, clip, Recipe())[0][..., 1].min(axis=0))
    floor = float((lowest - feet.flat).min())
    if not plan.feet:
        floor = float(sampler.skin(clip)[:, 1].min() * feet.to_metres[1, 1])
        # A flying creature keeps the height that its clip gives it, within reason.
        floor *= not (plan.flies_or_swims and 0 < floor < 1.5 * height)
    middle = feet.to_metres[:, :3] @ _middle(sampler, plan, clip)
    offset = -middle * (np.linalg.norm(middle[::2]) > 0.25 * height)
    offset[1] = -floor if abs(floor) > _OFF_THE_FLOOR * height else 0
    at_rest = feet.flat + feet.floor * (abs(feet.floor) < _OFF_THE_FLOOR * height and not offset[1])
    return offset.round(3) + 0.0, (lowest + offset[1] if has_idle else at_rest).round(4)


def _middle(sampler: PoseSampler, plan: BodyPlan, clip: str | None) -> Floats:
    """The mean centre of the model's legs, or of its body, while it stands or walks in place."""
    anatomy = sampler.anatomy
    bones = [
        foot.chain[0] if foot.chain and plan.body == "biped" else foot.bone for foot in plan.feet
    ] or np.unique(anatomy.carriers).tolist()
    at_rest = np.asarray(anatomy.joints[bones].mean(axis=0))
    if not clip:
        return at_rest
    places = sampler.sampled(clip, 9, bones)[..., 3].mean(axis=1)
    if np.ptp(places[:, ::2], axis=0).max() > 0.5 * anatomy.size and not anatomy.mesh:
        return at_rest  # a motion capture that wanders; its loops are moved to the rest position
    if np.linalg.norm((places[-1] - places[0])[::2]) > 0.1 * anatomy.height:
        places = sampler.sampled(clip, 9, bones, Recipe(in_place(None)))[..., 3].mean(axis=1)
    return np.asarray(places.mean(axis=0))
