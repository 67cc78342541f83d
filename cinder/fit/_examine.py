"""Works out everything that a fit records. The user's corrections take the place of guesses."""

from collections.abc import Collection, Mapping, Sequence
from pathlib import Path

from cinder._errors import BadValueError, quoted
from cinder.anim import ClipEdit, Skeleton
from cinder.anim._internal import SPINE, BoneTree, reference_to
from cinder.fit import _notes
from cinder.fit._assigner import ROLES, ClipAssigner
from cinder.fit._body_plan import BodyPlan, find_body_plan
from cinder.fit._judge import ClipJudge
from cinder.fit._log import SURE, FitLog
from cinder.fit._pace import paced
from cinder.fit._placement import place
from cinder.fit._sampler import PoseSampler
from cinder.fit._sources import MANNEQUIN, Lender, add_foreign_clips
from cinder.fit._starts_and_stops import find_starts_and_stops
from cinder.models._internal import Axis, ModelBuilder, lying_axis, read_clip_file
from cinder.project import Correction, Fit
from cinder.project._internal import BORROWED

Corrections = Mapping[str, float | str]


def examine(
    builder: ModelBuilder,
    up: Axis,
    corrections: Corrections,
    edits: Sequence[ClipEdit],
    lender_files: tuple[Path, Path],
    kept: Collection[str],
) -> Fit:
    """Analyses a model and returns its fit.

    Clips that are retargeted, borrowed or derived on the way are added to `builder`. The mannequin's clips
    named in `kept` are always borrowed.
    """
    model, log = builder.base, FitLog(corrections)
    skeleton = model.rig.skeleton
    if not skeleton.parents:
        raise BadValueError(f"{model.rig.name} has nothing in its scene. Export it again with the character.")
    _check_up(builder, up, log)
    own = [name for name in builder.clips if name not in builder.origins]
    plan = find_body_plan(builder, log)
    builder.bone_map = plan.bone_map
    sampler = PoseSampler(builder)
    # Place the model before retargeting, since only clips made for its own rig show how it stands.
    placement = place(sampler, plan, log)
    sources = add_foreign_clips(builder, log)
    names = [*builder.clips, *(edit.name for edit in edits)]
    mannequin, moves_file = lender_files
    lender = Lender(builder, read_clip_file(mannequin), moves_file, log) if plan.is_humanoid else None
    if lender:
        lender.lend({*kept, *map(str, corrections.values()), *(edit.source for edit in edits)})
    builder.edit(edits)

    judge = ClipJudge(sampler, plan, placement, log)
    assigner = ClipAssigner(judge, plan, builder.clips, log)
    added = [name for name in names if name not in own]
    if added and _is_the_mannequin(builder):
        assigner.assign(added, added)  # the user's clips replace the mannequin's own
    assigner.assign(names, added)
    assigner.find_run()
    spine = _chest(plan, skeleton)
    if lender:
        lender.fill(assigner, can_wave=spine is not None)
    assigner.fall_back(names)
    clips = paced(assigner.clips(), placement.size, log)
    log.notes += [
        f"The clip {quoted(corrections[role])}, which you chose for {role}, is gone."
        for role in ROLES
        if corrections.get(role) and corrections[role] not in builder.clips
    ]
    in_roles = {clip.clip for clip in clips}
    spare = [name for name in names if name not in in_roles and not name.endswith(BORROWED)]
    matched = find_starts_and_stops(spare, judge, sampler, placement.feet, log)
    played = in_roles | {clip.clip for clip in matched}
    made = judge.edits(played)
    used = {*played, *(edit.source for edit in (*made, *edits))}
    log.notes += _notes.unused(builder, used) + _notes.made(made) + _notes.borrowed(clips)
    log.notes += _notes.lacks(plan, {clip.role for clip in clips}, can_wave=spine is not None)
    if not model.parts:
        log.notes.append(
            "It has no mesh, so it is drawn as its bones. To see its clips on a body, add it to one as clips."
        )

    feet = placement.feet
    found = zip(feet.feet, feet.points[::2], feet.flat, strict=True)
    legs = [leg for foot, *rest in found if plan.can_plant and (leg := foot.leg(skeleton, *rest))]
    x, y, z = placement.offset.tolist()
    borrows = lender and any(BORROWED in name for name in (*used, *kept))
    return Fit(
        up=up,
        scale=placement.scale,
        facing_degrees=placement.facing_degrees,
        offset=(x, y, z),
        height=placement.height,
        radius=placement.radius,
        hips=reference_to(skeleton, plan.bones.get("hips", builder.anatomy.trunk)),
        spine=spine,
        left=legs[0] if legs else None,
        right=legs[1] if legs else None,
        more_legs=tuple(legs[2:]),
        clips=clips,
        matched_clips=matched,
        body=plan.body,
        bone_map=plan.bone_map,
        sources=(*sources, *([lender.source] if lender and borrows else [])),
        clip_edits=made,
        guesses=tuple(log.guesses.values()),
        corrections=tuple(Correction(guess, value) for guess, value in corrections.items()),
        notes=tuple(log.notes),
    )


def _chest(plan: BodyPlan, skeleton: Skeleton) -> str | int | None:
    """The root bone of the upper-body layer, or None if the arms do not hang from the spine."""
    chest = next((plan.bones[slot] for slot in reversed(SPINE) if slot in plan.bones), None)
    arm = plan.bones.get("right.upper_arm", chest)
    if chest is None or arm is None or not BoneTree(skeleton.parents).holds(chest, arm):
        return None
    return reference_to(skeleton, chest)


def _check_up(builder: ModelBuilder, up: Axis, log: FitLog) -> None:
    if up != "+Y":
        log.notes.append(f"It was exported with {up} up, so it is stood up.")
    elif "up" not in log.corrections and (other := lying_axis(builder.base, builder.anatomy)):
        log.doubt(
            "up",
            f"Its file says that +Y is up, but it seems to stand along {other}. It is left as it is.",
            other,
        )
    else:
        log.guess("up", SURE)


def _is_the_mannequin(builder: ModelBuilder) -> bool:
    path = builder.base.path
    return path.stat().st_size == MANNEQUIN.stat().st_size and path.read_bytes() == MANNEQUIN.read_bytes()
