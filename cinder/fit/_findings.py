"""Works out everything that a fit records, with the user's corrections in place of the guesses."""

from collections.abc import Collection, Mapping, Sequence
from pathlib import Path

from cinder._errors import BadValueError, quoted
from cinder._maths import Floats
from cinder.anim import ClipEdit, Leg, Skeleton
from cinder.anim._internal import SPINE, BoneTree, reference_to
from cinder.fit import _notes
from cinder.fit._body import Build, Foot, find_build
from cinder.fit._casting import ROLES, Casting
from cinder.fit._log import SURE, FitLog
from cinder.fit._pace import paced
from cinder.fit._placing import place
from cinder.fit._roles import ClipJudge
from cinder.fit._sources import MANNEQUIN, Lender, adopt_all
from cinder.fit._survey import Survey
from cinder.models._internal import Axis, Character, lying_axis, read_clip_file
from cinder.project import Correction, Fit
from cinder.project._internal import BORROWED

KnownBones = Mapping[str, float | str]


def examine(
    character: Character,
    up: Axis,
    told: KnownBones,
    edits: Sequence[ClipEdit],
    lender_file: Path,
    kept: Collection[str],
) -> Fit:
    """It gives the character the clips that it retargets, borrows or makes. It always borrows `kept`."""
    model, log = character.body, FitLog(told)
    skeleton = model.rig.skeleton
    if not skeleton.parents:
        raise BadValueError(f"{model.rig.name} has nothing in its scene. Export it again with the character.")
    _check_up(character, up, log)
    own = [name for name in character.clips if name not in character.origins]
    build = find_build(character, log)
    character.bone_map = build.bone_map
    survey = Survey(character)
    # Only the clips that were made for it show how it stands, and those that are retargeted then follow it.
    placement = place(survey, build, log)
    sources = adopt_all(character, log)
    names = [*character.clips, *(edit.name for edit in edits)]
    lender = Lender(character, read_clip_file(lender_file), log) if build.is_humanoid else None
    if lender:
        lender.lend({*kept, *map(str, told.values()), *(edit.source for edit in edits)})
    character.edit(edits)

    judge = ClipJudge(survey, build, placement, log)
    casting, added = Casting(judge, build, character.clips, log), [name for name in names if name not in own]
    if added and _is_the_mannequin(character):
        casting.cast(added, added)  # its own clips are only a default
    casting.cast(names, added)
    casting.find_run()
    spine = _chest(build, skeleton)
    if lender:
        lender.fill(casting, can_wave=spine is not None)
    casting.make_do(names)
    clips = paced(casting.clips(), placement.size, log)
    log.notes += [
        f"The clip {quoted(told[role])}, which you chose for {role}, is gone."
        for role in ROLES
        if told.get(role) and told[role] not in character.clips
    ]
    made = judge.edits([clip.clip for clip in clips])
    used = {*(clip.clip for clip in clips), *(edit.source for edit in (*made, *edits))}
    log.notes += _notes.unused(character, used) + _notes.made(made) + _notes.borrowed(clips)
    log.notes += _notes.lacks(build, {clip.role for clip in clips}, can_wave=spine is not None)
    if not model.parts:
        log.notes.append(
            "It has no mesh, so it is drawn as its bones. To see its clips on a body, add it to one as clips."
        )

    def leg(foot: Foot, flat: Floats) -> Leg | None:
        if not foot.chain:
            return None
        thigh, knee, ankle = (reference_to(skeleton, bone) for bone in foot.chain)
        toe = None if foot.toe is None else reference_to(skeleton, foot.toe)
        return Leg(thigh, knee, ankle, toe, ankle_height=float(flat[0]), toe_height=float(flat[1]))

    left, right = (
        (leg(foot, placement.feet.flat) for foot in build.feet) if len(build.feet) == 2 else (None, None)
    )
    x, y, z = placement.offset.tolist()
    borrows = lender and any(BORROWED in name for name in (*used, *kept))
    return Fit(
        up=up,
        scale=placement.scale,
        facing_degrees=placement.facing_degrees,
        offset=(x, y, z),
        height=placement.height,
        radius=placement.radius,
        hips=reference_to(skeleton, build.bones.get("hips", character.anatomy.trunk)),
        spine=spine,
        left=left,
        right=right,
        clips=clips,
        body=build.body,
        bone_map=build.bone_map,
        sources=(*sources, *([lender.source] if lender and borrows else [])),
        clip_edits=made,
        guesses=tuple(log.guesses.values()),
        corrections=tuple(Correction(guess, value) for guess, value in told.items()),
        notes=tuple(log.notes),
    )


def _chest(build: Build, skeleton: Skeleton) -> str | int | None:
    """The bone that a layer for the upper body starts at. There is none if the arms do not hang from it."""
    chest = next((build.bones[slot] for slot in reversed(SPINE) if slot in build.bones), None)
    arm = build.bones.get("right.upper_arm", chest)
    if chest is None or arm is None or not BoneTree(skeleton.parents).holds(chest, arm):
        return None
    return reference_to(skeleton, chest)


def _check_up(character: Character, up: Axis, log: FitLog) -> None:
    if up != "+Y":
        log.notes.append(f"It was exported with {up} up, so it is stood up.")
    elif "up" not in log.told and (other := lying_axis(character.body, character.anatomy)):
        log.doubt(
            "up",
            f"Its file says that +Y is up, but it seems to stand along {other}. It is left as it is.",
            other,
        )
    else:
        log.guess("up", SURE)


def _is_the_mannequin(character: Character) -> bool:
    path = character.body.path
    return path.stat().st_size == MANNEQUIN.stat().st_size and path.read_bytes() == MANNEQUIN.read_bytes()
