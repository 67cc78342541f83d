"""Tells whether a file's clips can play on a skeleton without retargeting, bound by bone name."""

import numpy as np
from msgspec import Struct

from cinder._maths import Floats, rotations_of
from cinder.anim import Clip, Skeleton, bind_clip
from cinder.anim._internal import bind_pose, match_nodes, model_space, sample_clip
from cinder.models._clip_files import ClipFile

_SAME_LENGTH, _LIKE_LENGTH = 0.03, 0.2
_SAME_PLACE = 0.01  # as a fraction of the skeleton's size
_SAME_TURN = 0.1  # between the entries of two rotation matrices
_MOST_CLIPS_SEEN = 3


class Likeness(Struct, frozen=True):
    """How closely the rig that a file's clips were made for matches a skeleton."""

    is_same: bool
    """Whether the rigs match so well that retargeting would gain nothing."""
    is_close: bool
    """Whether most bones are present and of about the same length, so that binding by name is safe."""
    missing: tuple[str, ...]
    """The bones that the clips move, and that the skeleton lacks."""
    unlike: tuple[str, ...]
    """The bones that the skeleton has, but with another parent or another length."""


def likeness(file: ClipFile, skeleton: Skeleton) -> Likeness:
    ours = skeleton.hierarchy()
    theirs = file.clips[0].hierarchy or ours
    matches = match_nodes(theirs, ours)
    moved = dict.fromkeys(
        each.node for clip in file.clips for each in clip.channels if each.path != "weights"
    )
    bone_of = {node: bone for bone, node in enumerate(skeleton.nodes)}
    pairs = {node: bone_of[matches[node]] for node in theirs if node in matches}
    missing = [node for node in moved if node not in pairs]
    # Compare only bones whose parents are matched too. The topmost bones merely place the body.
    inner = {
        node: bone for node, bone in pairs.items() if theirs[node][1] in pairs and skeleton.parents[bone] >= 0
    }
    rehung = [node for node, bone in inner.items() if pairs[theirs[node][1]] != skeleton.parents[bone]]

    clips = file.clips[:: len(file.clips) // _MOST_CLIPS_SEEN + 1]
    bound = np.concatenate([_poses(skeleton, bind_clip(clip, skeleton)[0]) for clip in clips])
    posed = model_space(skeleton.parents, bound)
    at_rest = model_space(skeleton.parents, bind_pose(skeleton))
    size = float(np.ptp(at_rest[list(pairs.values()), :3, 3], axis=0).max()) if pairs else 0.0
    wrong = _wrong_lengths(file, skeleton, inner, bound, size)
    unlike = [*rehung, *(node for node, error in wrong.items() if error > _LIKE_LENGTH and node in moved)]
    is_same = bool(pairs) and not rehung and sum(e > _SAME_LENGTH for e in wrong.values()) <= 0.1 * len(wrong)
    is_close = len(missing) < len(moved) or not moved
    is_close = is_close and len(missing) + 2 * len(unlike) <= 0.5 * len(moved)

    if file.model and pairs and size:
        source = file.model.rig.skeleton
        own = [source.nodes.index(node) for node in pairs]
        wanted = model_space(source.parents, np.concatenate([_poses(source, clip) for clip in clips]))
        misses = np.linalg.norm(
            posed[..., :3, 3][:, list(pairs.values())] - wanted[..., :3, 3][:, own], axis=-1
        )
        is_same = is_same and bool(np.percentile(misses.max(axis=0), 90) < _SAME_PLACE * size)
        is_same = is_same and _is_bound_alike(source, own, at_rest[list(pairs.values())])
        spread = np.ptp(posed[..., :3, 3][:, list(pairs.values())], axis=1).max(axis=1).mean()
        is_close = is_close and (bool(0.25 < spread / size < 4) or is_same)

    def names(nodes: list[int]) -> tuple[str, ...]:
        return tuple(dict.fromkeys(theirs.get(node, ("", -1))[0] or f"node {node}" for node in nodes))

    return Likeness(is_same and is_close, is_close, names(missing), names(unlike))


def _poses(skeleton: Skeleton, clip: Clip) -> Floats:
    return sample_clip(skeleton, clip, np.linspace(clip.start, clip.end, 3))[0]


def _wrong_lengths(
    file: ClipFile, skeleton: Skeleton, inner: dict[int, int], bound: Floats, size: float
) -> dict[int, float]:
    """For each bone with a fixed offset, how far it differs between the rigs, as a fraction of its length."""
    bones = list(inner.values())
    ours, theirs = np.asarray(skeleton.rest, float)[bones, :3], bound[0, bones, :3]
    lengths = np.linalg.norm(ours, axis=1)
    is_rigid = np.ptp(bound[:, bones, :3], axis=0).max(axis=1, initial=0) <= 0.01 * lengths
    if file.model:
        source = file.model.rig.skeleton
        theirs = np.asarray(source.rest, float)[[source.nodes.index(node) for node in inner], :3]
    counts = is_rigid & (lengths > 0.1 * np.median(lengths) if bones and size else False)
    errors = np.linalg.norm(theirs - ours, axis=1) / np.maximum(lengths, 1e-30)
    return {node: float(error) for node, error, kept in zip(inner, errors, counts, strict=True) if kept}


def _is_bound_alike(source: Skeleton, bones: list[int], ours: Floats) -> bool:
    """Whether two bind poses orient their bones alike. Bones of equal length may be rolled differently."""
    skinned = {bone for skin in source.skins if len(skin.bones) > 2 for bone in skin.bones}
    kept = [index for index, bone in enumerate(bones) if bone in skinned]
    theirs = model_space(source.parents, bind_pose(source))[bones]
    gaps = np.abs(rotations_of(theirs[kept]) - rotations_of(ours[kept])).max(axis=(1, 2), initial=0)
    return not kept or bool(np.percentile(gaps, 90) < _SAME_TURN)
