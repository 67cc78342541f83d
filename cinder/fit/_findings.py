"""Works out everything that a fit records, with the user's corrections in place of the guesses."""

from collections.abc import Collection, Mapping, Sequence
from pathlib import Path

from cinder._errors import BadValueError, quoted
from cinder._maths import Floats
from cinder.anim import ClipEdit, Leg
from cinder.anim._humanoid import SPINE, reference_to
from cinder.fit._body import Build, Foot, find_build
from cinder.fit._casting import ROLES, Casting
from cinder.fit._log import SURE, FitLog
from cinder.fit._names import UPRIGHT
from cinder.fit._pace import paced
from cinder.fit._placing import place
from cinder.fit._sources import MANNEQUIN, Lender, adopt_all
from cinder.fit._survey import Survey
from cinder.models._character import Character
from cinder.models._clip_files import read_clip_file
from cinder.models._upright import Axis, lying_axis
from cinder.project import Correction, Fit, FittedClip
from cinder.project._player_model import BORROWED

Told = Mapping[str, float | str]
_LEGS = {"quadruped": "It has four legs", "biped": "No two legs with knees and feet were found"}


def examine(
    character: Character,
    up: Axis,
    told: Told,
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

    casting = Casting(survey, build, placement, log)
    # The mannequin's own clips are a default, which any that the user brings replaces.
    is_default = len(own) < len(names) and _is_the_mannequin(character)
    casting.cast(names, [name for name in names if name not in own], own if is_default else ())
    chest = next((build.bones[slot] for slot in reversed(SPINE) if slot in build.bones), None)
    spine = None if chest is None else reference_to(skeleton, chest)
    if lender:
        lender.fill(casting, can_wave=spine is not None)
    casting.make_do(names)
    clips = paced(casting.clips(), placement.size, log)
    log.notes += [
        f"The clip {quoted(told[role])}, which you chose for {role}, is gone."
        for role in ROLES
        if told.get(role) and told[role] not in character.clips
    ]
    loops = casting.edits([clip.clip for clip in clips])
    used = {*(clip.clip for clip in clips), *(edit.source for edit in (*loops, *edits))}
    log.notes += (
        _unused(character, used)
        + _made(loops)
        + _borrowed(clips)
        + _lacks(build, {clip.role for clip in clips})
    )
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
    borrows = lender and any(name.endswith(BORROWED) for name in (*(clip.clip for clip in clips), *kept))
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
        loops=loops,
        guesses=tuple(log.guesses.values()),
        corrections=tuple(Correction(guess, value) for guess, value in told.items()),
        notes=tuple(log.notes),
    )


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


def _made(edits: Sequence[ClipEdit]) -> list[str]:
    def why(edit: ClipEdit) -> str:
        if edit.loop:
            return f"{quoted(edit.source)} does not repeat, so its best loop is played."
        if edit.mirror:
            return f"It strafes to one side only, so {quoted(edit.source)} is mirrored for the other."
        return f"{quoted(edit.source)} leaps by itself, so its rise is taken out, and left to the controller."

    return list(map(why, edits))


def _unused(character: Character, used: set[str]) -> list[str]:
    files = {name: file.path.name for name, file in character.origins.items() if not name.endswith(BORROWED)}
    idle = list(dict.fromkeys(file for file in files.values() if file not in map(files.get, used)))
    listed = ", ".join(map(quoted, idle[:5])) + (f" or {len(idle) - 5} more files" if len(idle) > 5 else "")
    return (
        [f"No role takes a clip of {listed}. Choose one for a role, or put it in the graph."] if idle else []
    )


def _borrowed(clips: Sequence[FittedClip]) -> list[str]:
    roles = dict.fromkeys(clip.role.replace("_", " ") for clip in clips if clip.clip.endswith(BORROWED))
    return [f"It borrows the mannequin's clips for {', '.join(roles)}."] if roles else []


def _lacks(build: Build, roles: set[str]) -> list[str]:
    moves, walks = roles.intersection(UPRIGHT), build.body != "legless"
    legs = _LEGS.get(build.body, f"It has {len(build.feet)} legs")
    notes = {
        f"{legs}, so its feet are not locked or set on the ground, and slide is not measured.": (
            walks and not (build.feet and build.feet[0].chain)
        ),
        "It does not go on legs, so its speeds are the usual ones for its size.": not walks,
        "It has no clip of walking or running, so it glides.": not moves,
        "It has no idle clip, so it stands in a frame of its gait.": moves and "idle" not in roles,
        "It has no walk clip, so at low speeds it takes short running steps.": walks
        and moves
        and "walk" not in roles,
        "It has no run clip, so it runs by walking fast.": moves == {"walk"},
        "It has no jump clip, so it keeps its pose in the air.": not roles & {"jump", "fall"},
        "It has no crouch clips, so only its capsule crouches.": not roles & {"crouch_idle", "crouch_walk"},
        "It has no strafe clips, so its feet slide if it strafes.": walks and moves and "strafe" not in roles,
    }
    return [note for note, holds in notes.items() if holds]
