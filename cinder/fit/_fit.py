"""Makes a model the player."""

import re
from collections.abc import Mapping, Sequence
from pathlib import PurePosixPath

from msgspec.structs import replace

from cinder._errors import BadValueError, quoted, suggest
from cinder._files import PathLike, file_error
from cinder._maths import scalar
from cinder.anim import Rig, check_graph
from cinder.fit._build import fitted_document
from cinder.fit._casting import ROLES, UPRIGHT
from cinder.fit._findings import AXES, JOINTS, SIDES, examine
from cinder.fit._merge import merged, with_clips_renamed
from cinder.fit._names import candidates
from cinder.fit._standing import stand
from cinder.models import Model, add_clips, load_model
from cinder.project import Document, Fit, Project
from cinder.project._checks import validated

_LIMITS: dict[str, tuple[float, float]] = {"scale": (1e-6, 1e6), "facing_degrees": (-360, 360)}
_BONES = ("hips", *(f"{side}.{joint}" for side in SIDES for joint in JOINTS))


def is_character(model: Model) -> bool:
    """Whether it has a body, and either legs or a clip that is named for standing or moving."""
    if not isinstance(model, Model):
        raise BadValueError(f"expected what load_model() returned, not a {type(model).__name__}")
    names = [clip.name for clip in model.rig.clips]
    if not model.parts or not (names or model.skins):
        return False
    named = candidates(names)[0].keys() & {"idle", *UPRIGHT}
    return bool(named) or sum(limb.chain is not None for limb in stand(model, [])[2]) >= 2


def fit_character(
    project: Project,
    model: PathLike | None = None,
    *,
    clips: Sequence[PathLike] = (),
    corrections: Mapping[str, float | str | None] | None = None,
) -> Project:
    """The project with `model` as its player, or with its own player fitted again. Nothing is saved.

    `clips` are more files of clips for it.
    Fitting the same character again keeps whatever was changed or corrected since. `corrections` overrule
    guesses by name: "up", "scale", "facing_degrees", "hips", "left.toe" and its like, a role such as "walk",
    "strafe CLIP", "speed of CLIP", or "down 1 of CLIP" and "up 1 of CLIP" for its first plant. An empty text
    means that there is no such bone or clip, and None goes back to guessing.
    """
    if not isinstance(project, Project):
        raise BadValueError(f"expected what load_project() returned, not a {type(project).__name__}")
    document, player = project.document, project.document.player
    asset = player.model if model is None else project.asset_of(model)
    loaded = load_model(project.path_of(asset))
    same_file = PurePosixPath(asset).name == PurePosixPath(player.model).name
    kept = player.clips if same_file or _is_same_character(player.fit, loaded.rig, player.clips) else ()
    files = tuple(dict.fromkeys([*kept, *map(project.asset_of, clips)]))
    if files:
        loaded = add_clips(loaded, *map(project.path_of, files))
    last = player.fit if model is None or _is_same_character(player.fit, loaded.rig, (), same_file) else None

    told = {each.guess: each.value for each in last.corrections} if last else {}
    for guess in _LIMITS:
        if last and getattr(player, guess) != getattr(last, guess):
            told[guess] = getattr(player, guess)
    for guess, value in (corrections or {}).items():
        _check(guess, value, loaded.rig)
        told.pop(guess, None)
        told |= {} if value is None else {guess: value}
    try:
        fit = examine(loaded, told)
    except BadValueError as error:
        raise file_error(loaded.path, error) from None

    document = replace(document, player=replace(player, model=asset, clips=files))
    fresh = fitted_document(document, fit)
    return replace(
        project, document=validated(_keeping_changes(document, last, fresh, loaded.rig) if last else fresh)
    )


def _is_same_character(
    fit: Fit | None, rig: Rig, more_clips: tuple[str, ...], same_file: bool = False
) -> bool:
    """By what it holds, since an export may go under a new name, and two characters may share one."""
    if fit is None:
        return False
    bones = [bone for leg in (fit.left, fit.right) if leg for bone in (leg.thigh, leg.knee, leg.ankle)]
    names = {clip.name for clip in rig.clips}
    kept = [clip.clip in names for clip in fit.clips]
    has_bones = bool(bones) and all(rig.skeleton.find(bone) is not None for bone in bones)
    has_clips = bool(more_clips) or 2 * sum(kept) > len(kept)
    return has_bones + has_clips + same_file >= 2


def _check(guess: str, value: object, rig: Rig) -> None:
    names = [clip.name for clip in rig.clips]
    numbers = _LIMITS | {f"speed of {name}": (0.01, 100) for name in names}
    if (plant := re.fullmatch(r"(?:down|up) \d+ of (.*)", guess, re.DOTALL)) and plant[1] in names:
        numbers[guess] = (0, 1)
    known = ("up", *numbers, *_BONES, *ROLES, *(f"strafe {name}" for name in names))
    if value is None:
        return
    if guess not in known:
        raise BadValueError(f"there is no guess {quoted(guess)} to correct. {suggest(guess, known)}")
    if limits := numbers.get(guess):
        scalar(value, guess, *limits)
    elif guess == "up":
        if value not in AXES:
            raise BadValueError(f"up must be one of {', '.join(AXES)}, not {quoted(value)}.")
    elif value == "":
        return
    elif guess not in _BONES:
        rig.clip_index(str(value))
    elif not isinstance(value, str | int) or rig.skeleton.find(value) is None:
        hint = suggest(str(value), rig.skeleton.names)
        raise BadValueError(f"{guess}: no bone {quoted(value)} in {rig.name}. {hint}")


def _keeping_changes(edited: Document, last: Fit, fresh: Document, rig: Rig) -> Document:
    fit = fresh.player.fit
    assert fit
    names = {clip.name for clip in rig.clips}
    now = {clip.role: clip.clip for clip in fit.clips if clip.role != "strafe"}
    renamed = {old.clip: now[old.role] for old in last.clips if old.role in now and old.clip not in names}

    built = fitted_document(edited, last)
    graphs = (with_clips_renamed(each.player.animator, renamed) for each in (built, edited))
    graph = merged(next(graphs), next(graphs), fresh.player.animator)
    character = merged(built.player.character, edited.player.character, fresh.player.character)
    camera = merged(built.camera, edited.camera, fresh.camera)
    offset = merged(last.offset, edited.player.offset, fit.offset)
    if problems := [str(problem) for problem in check_graph(graph, rig) if problem.is_error]:
        notes = (f"A change of yours no longer fits the model: {problem}" for problem in problems[:3])
        fit = replace(fit, notes=(*notes, *fit.notes))
    player = replace(fresh.player, character=character, animator=graph, offset=offset, fit=fit)
    return replace(fresh, player=player, camera=camera)
