"""Fits a model as a project's player, and keeps the user's edits when it is fitted again."""

from collections.abc import Collection, Mapping, Sequence
from pathlib import Path, PurePosixPath
from typing import Any

from msgspec import Struct
from msgspec.structs import asdict, replace

from cinder._errors import BadValueError, printable
from cinder._files import PathLike, as_path, file_error
from cinder.anim import AnimatorGraph, Leaf, Rig, check_graph
from cinder.anim._internal import bones_of, find_chain, find_legs
from cinder.fit import _corrections, _notes
from cinder.fit._document import fitted_document
from cinder.fit._examine import examine
from cinder.fit._folders import usable_files
from cinder.fit._move_refit import edits_to_fit_with, with_moves_refitted
from cinder.fit._names import UPRIGHT, candidates
from cinder.fit._sources import MANNEQUIN, borrowed_clips, lender_files
from cinder.fit._spares import spare_meshes
from cinder.models import Model, load_model
from cinder.models._internal import (
    Axis,
    ModelBuilder,
    anatomy_of,
    bone_map_of,
    lying_axis,
    read_clip_file,
    with_ankles,
)
from cinder.project import Document, Fit, Player, Project, Springs
from cinder.project._internal import BORROWED, merge, validated
from cinder.sim._internal import Basis, get_ups_of

_GLANCE = 4.0  # metres


def is_character(model: Model) -> bool:
    """Whether a model looks like a playable character.

    It must have a mesh that is skinned or animated, and either legs or a clip that is named like an idle, a
    walk or a run.
    """
    if not isinstance(model, Model):
        raise BadValueError(f"expected what load_model() returned, not a {type(model).__name__}")
    names = [clip.name for clip in model.rig.clips]
    if not model.parts or not (names or model.skins):
        return False
    if candidates(names, afloat=True)[0].keys() & {"idle", *UPRIGHT}:
        return True
    anatomy = anatomy_of(model)
    jointed = [leg for leg in find_legs(anatomy) if find_chain(anatomy, leg, "leg")]
    mapped = bones_of(bone_map_of(model, anatomy), model.rig.skeleton)
    return len(jointed) >= 2 or "left.knee" in mapped or lying_axis(model, anatomy) is not None


def fit_character(
    project: Project,
    model: PathLike | None = None,
    *,
    clips: Sequence[PathLike] = (),
    corrections: Mapping[str, float | str | None] | None = None,
) -> Project:
    """Returns the project with `model` as its player, or with its present player fitted again.

    Nothing is saved. Fitting the same character again keeps the edits and corrections made since its last
    fit. `clips` lists more clip files, or folders of them. Clips made for another humanoid are retargeted.

    `corrections` overrides the fit's guesses by name: "up", "body", "height" or "scale", "facing_degrees", a
    slot of the bone map such as "left.toe" (or "left.toe of FILE" for a clip file's rig), a role such as
    "walk", "strafe CLIP", "match CLIP" for a start, stop, pivot or turn, "speed of CLIP", and "down 1 of
    CLIP" or "up 1 of CLIP" for the start or end of a clip's first foot plant. The value "" means that there
    is no such bone or clip, and None goes back to guessing.
    """
    if not isinstance(project, Project):
        raise BadValueError(f"expected what load_project() returned, not a {type(project).__name__}")
    player, corrections = project.document.player, corrections or {}
    asset = player.model if model is None else project.asset_of(model)
    loaded = load_model(project.path_of(asset))
    same_file = PurePosixPath(asset).name == PurePosixPath(player.model).name
    is_same = model is None or _is_same_character(player, with_ankles(loaded).rig, same_file)
    spares = spare_meshes(loaded) if player.hidden or not is_same else ()
    if not is_same:
        player = replace(
            player, clips=player.clips if same_file else (), clip_edits=(), borrowed=None, fit=None
        )
        player = replace(player, hidden=spares, attachments=(), springs=Springs())
    last = player.fit
    if last is None:
        player = _lively(player, is_same=is_same)
    corrected = _corrections.joined(_corrections.remembered(player) if last else {}, corrections)
    # Fits from the first release stood a model up without asking. Keep that axis if it still looks right.
    if last and last.up != "+Y" and not last.guesses and "up" not in {*corrected, *corrections}:
        corrected |= {"up": last.up} if lying_axis(loaded, anatomy_of(loaded)) == last.up else {}
    up: Axis = next((axis for axis in _corrections.AXES if axis == corrected.get("up")), "+Y")

    files, left_out = _files(project, player, loaded, clips, up)
    lenders = lender_files(project)
    kept = _borrowed_by_hand(project.document) if last else set()

    def examined() -> tuple[ModelBuilder, Fit]:
        builder = ModelBuilder(loaded, [project.path_of(each) for each in files], up)
        try:
            return builder, examine(builder, up, corrected, edits_to_fit_with(player), lenders, kept)
        except BadValueError as error:
            raise file_error(loaded.path, error) from None

    _check(corrections, project, player, loaded, files, lenders[0])
    builder, fit = examined()
    # A corrected speed is in m/s, so it has to follow a change of scale.
    if last and fit.scale != last.scale:
        stale = {
            name: value
            for name, value in corrected.items()
            if name.startswith("speed of ") and name not in corrections
        }
        corrected |= {name: round(float(value) * fit.scale / last.scale, 3) for name, value in stale.items()}
        builder, fit = examined() if stale else (builder, fit)
    fit = replace(
        fit, notes=(*fit.notes, *_notes.hiding([mesh for mesh in spares if mesh in player.hidden]), *left_out)
    )

    document = replace(project.document, player=replace(player, model=asset, clips=files))
    fresh = fitted_document(document, fit)
    document = _keeping_changes(document, last, fresh, builder.clips) if last else fresh
    document, move_notes = with_moves_refitted(
        project.document, document, builder, lenders[1], is_same=is_same
    )
    graph = document.player.animator
    problems = [each for each in check_graph(graph, builder.model().rig) if each.is_error] if last else []
    misfits = (f"A change of yours no longer fits the model: {problem}" for problem in problems[:3])
    fit = replace(fit, notes=(*misfits, *fit.notes, *move_notes, *_get_up_notes(builder, document.player)))
    used = {
        *_clips_in(graph),
        *(edit.source for edit in (*document.player.clip_edits, *fit.clip_edits)),
        *(clip.clip for clip in fit.clips),
        *(clip.clip for clip in fit.matched_clips),
    }
    player = replace(document.player, borrowed=borrowed_clips(project, used, builder), fit=fit)
    return replace(project, document=validated(replace(document, player=player)))


def _get_up_notes(builder: ModelBuilder, player: Player) -> list[str]:
    if PurePosixPath(player.model).name == MANNEQUIN.name:
        return []
    return [get_ups_of(builder, Basis.of(player)).describe(player.reactions)]


def _lively(player: Player, *, is_same: bool) -> Player:
    """A newly fitted character staggers and glances. Those of projects that say nothing of it do neither."""
    reactions, look = (
        replace(player.reactions, hits=True),
        replace(player.look, glance=player.look.glance or _GLANCE),
    )
    if not is_same:
        reactions, look = replace(reactions, face_up=None, face_down=None), replace(look, head=None)
    return replace(player, reactions=reactions, look=look)


def _is_same_character(player: Player, rig: Rig, same_file: bool) -> bool:
    """Whether a rig is the character that was last fitted.

    Bones and clips count as much as the file's name, since a character may be exported again under a new
    name, and two characters may share one.
    """
    if (fit := player.fit) is None:
        return False
    bones = [bone for leg in (fit.left, fit.right) if leg for bone in (leg.thigh, leg.knee, leg.ankle)]
    names = {clip.name for clip in rig.clips}
    kept = [clip.clip in names for clip in fit.clips if not clip.clip.endswith(BORROWED)]
    has_bones = all(rig.skeleton.find(bone) is not None for bone in bones) and bool(bones)
    # Retargeted clips play on any humanoid, so only clips bound by bone name are evidence.
    bound = len(player.clips) > sum(len(source.files) for source in fit.sources) - bool(player.borrowed)
    return has_bones + (bound or 2 * sum(kept) > len(kept)) + same_file >= 2


def _files(
    project: Project, player: Player, model: Model, given: Sequence[PathLike], up: Axis
) -> tuple[tuple[str, ...], list[str]]:
    """The player's clip files as asset paths, and a note for each file in a folder that was left out."""
    if isinstance(given, str | Path):
        raise BadValueError("clips must be a list of files or folders, not one path.")
    files, notes = list(player.clips), []
    for path in map(as_path, given):
        usable, problems = usable_files(path, model, up) if path.is_dir() else ([path], [])
        files += map(project.asset_of, usable)
        notes += [f"Left out {problem.removeprefix(printable(path)).lstrip('/')}" for problem in problems]
    return tuple(dict.fromkeys(files)), notes


def _check(
    corrections: Mapping[str, float | str | None],
    project: Project,
    player: Player,
    model: Model,
    files: Sequence[str],
    lender: Path,
) -> None:
    if not corrections:
        return
    others = [read_clip_file(project.path_of(each)) for each in files]
    mannequin = read_clip_file(lender)
    names = [clip.name for clips in (model.rig.clips, *(file.clips for file in others)) for clip in clips]
    names += [f"{name} ({number})" for name in set(names) for number in range(2, names.count(name) + 1)]
    names += [edit.name for edit in player.clip_edits]
    names += [f"{name} ({kind})" for name in names for kind in ("loop", "mirrored", "no rise")]
    names += [clip.name + BORROWED for clip in mannequin.clips]
    skeletons = {file.path.name: file.model.rig.skeleton for file in (mannequin, *others) if file.model}
    skeletons[""] = with_ankles(model).rig.skeleton
    for name, value in corrections.items():
        _corrections.check(name, value, names, skeletons)


def _clips_in(graph: AnimatorGraph) -> set[str]:
    return {leaf.clip for layer in graph.all_layers for state in layer.states for leaf in state.leaves()}


def _borrowed_by_hand(document: Document) -> set[str]:
    """The borrowed clips that the player's graph uses. The user's own states may rely on them."""
    return {name for name in _clips_in(document.player.animator) if name.endswith(BORROWED)}


def _keeping_changes(edited: Document, last: Fit, fresh: Document, names: Collection[str]) -> Document:
    fit = fresh.player.fit
    assert fit
    now = {clip.role: clip.clip for clip in fit.clips if clip.role != "strafe"}
    renamed = {old.clip: now[old.role] for old in last.clips if old.role in now and old.clip not in names}

    built = fitted_document(edited, last)
    graphs = (_with_clips_renamed(each.player.animator, renamed) for each in (built, edited))
    # Where the user and the new fit both changed a value, the user's stays.
    graph, _ = merge(next(graphs), next(graphs), fresh.player.animator)
    character, _ = merge(built.player.character, edited.player.character, fresh.player.character)
    camera, _ = merge(built.camera, edited.camera, fresh.camera)
    offset, _ = merge(last.offset, edited.player.offset, fit.offset)
    player = replace(fresh.player, character=character, animator=graph, offset=offset)
    return replace(fresh, player=player, camera=camera)


def _with_clips_renamed(value: Any, names: Mapping[str, str]) -> Any:
    if isinstance(value, Leaf):
        return replace(value, clip=names.get(value.clip, value.clip))
    if isinstance(value, Struct):
        return replace(
            value, **{key: _with_clips_renamed(each, names) for key, each in asdict(value).items()}
        )
    return tuple(_with_clips_renamed(each, names) for each in value) if isinstance(value, tuple) else value
