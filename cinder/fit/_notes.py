"""The notes that tell the user which clips a fit made, borrowed, left unused or could not find."""

from collections.abc import Collection, Sequence

from cinder._errors import listed
from cinder.anim import ClipEdit
from cinder.fit._body_plan import BodyPlan
from cinder.fit._names import UPRIGHT
from cinder.models._internal import ModelBuilder
from cinder.project import FittedClip
from cinder.project._internal import BORROWED


def made(edits: Sequence[ClipEdit]) -> list[str]:
    sources = {
        tool: [edit.source for edit in edits if getattr(edit, tool)] for tool in ("loop", "mirror", "no_rise")
    }
    notes = {
        "loop": "The best loop of {} is cut out, and turned to go straight ahead.",
        "mirror": "Some clips go to one side only, so the other side mirrors {}.",
        "no_rise": "The upward movement is taken out of {}, since the jump itself already lifts the player.",
    }
    return [notes[tool].format(listed(names)) for tool, names in sources.items() if names]


def unused(builder: ModelBuilder, used: Collection[str]) -> list[str]:
    files = {name: file.path.name for name, file in builder.origins.items() if not name.endswith(BORROWED)}
    idle = [file for file in dict.fromkeys(files.values()) if file not in map(files.get, used)]
    note = (
        f"No clip of {listed(idle)} is played yet. Choose one as the walk, the idle or another role, "
        "or add a state for it in the Graph panel."
    )
    return [note] if idle else []


def borrowed(clips: Sequence[FittedClip]) -> list[str]:
    roles = dict.fromkeys(clip.role.replace("_", " ") for clip in clips if BORROWED in clip.clip)
    return [f"It borrows the mannequin's clips for {', '.join(roles)}."] if roles else []


def hiding(spares: Sequence[str | int]) -> list[str]:
    note = f"It holds several things in one hand, so these are hidden: {listed(spares, len(spares))}."
    return [note] if spares else []


def lacks(plan: BodyPlan, roles: set[str], *, can_wave: bool) -> list[str]:
    moves, walks = roles.intersection(UPRIGHT), plan.body != "legless"
    is_biped = plan.body == "biped"
    notes = {
        "No legs that IK can bend were found, so its feet are not locked or set on the ground, and slide is "
        "not measured.": walks and not plan.can_plant,
        "Its legs have no knees, so each slides up into its body to clear the ground.": plan.can_plant
        and any(foot.thigh == foot.bone for foot in plan.feet),
        "It does not go on legs, so its speeds are the usual ones for its size.": not walks,
        "It has no clip of walking or running, so it glides.": not moves,
        "It has no idle clip, so it stands in a frame of its gait.": moves and "idle" not in roles,
        "It has no walk clip, so at low speeds it takes short running steps.": walks
        and moves
        and "walk" not in roles,
        "It has no run clip, so it runs by walking fast.": moves == {"walk"},
        "Its arms do not hang from its spine, so it cannot wave as it moves.": plan.is_humanoid
        and not can_wave,
        "It has no jump clip, so it keeps its pose in the air.": not roles & {"jump", "fall"},
        "It has no crouch clips, so only its capsule crouches.": is_biped
        and not roles & {"crouch_idle", "crouch_walk"},
        "It has no strafe clips, so its feet slide if it strafes.": is_biped
        and moves
        and "strafe" not in roles,
    }
    return [note for note, holds in notes.items() if holds]
