"""Builds a model with no meshes from a BVH file."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np

from cinder._errors import BadValueError, printable
from cinder._maths import IDENTITY, Floats, quat_multiply
from cinder._text import read_text
from cinder.anim import ClipChannel, Rig, Skeleton
from cinder.anim._internal import model_space, sample_clip
from cinder.models._bvh._frames import read_frames
from cinder.models._bvh._hierarchy import COMMENTS, HierarchyParser, Joint
from cinder.models._bvh._units import guess_unit
from cinder.models._kept_clips import kept_clips
from cinder.models._limits import LARGEST_BVH, MOST_BVH_LINES, require_within
from cinder.models._model import Model
from cinder.models._report import Progress, Report


def read_bvh(path: Path, progress: Progress) -> Model:
    progress(0, "Reading the file")
    report = Report()
    joints, step, frames = _parse(read_text(path, LARGEST_BVH), report)
    progress(0.7, "Reading clips")
    _add_offsets_to_shifts(joints, frames, report)
    parents = tuple(joint.parent for joint in joints)
    offsets = np.array([joint.offset for joint in joints])
    starts = offsets
    if len(frames):
        starts = np.array([_vectors(joint, "pos", joint.offset, frames[:1])[0] for joint in joints])
    if not offsets.any():  # only the position channels give the bones' lengths
        offsets = np.where(np.array(parents)[:, None] < 0, 0, starts)
    unit, metres = guess_unit(parents, np.linalg.norm(starts, axis=1).tolist())
    length = "" if metres == 1 else f" ({metres:g} m)"
    report.corrected(
        f"A BVH file states no unit. From the skeleton's size, it is taken to be in {unit}{length}."
    )

    rest = np.hstack([offsets * metres, np.tile([*IDENTITY, 1, 1, 1], (len(joints), 1))])
    skeleton = Skeleton(tuple(joint.name for joint in joints), tuple(range(len(joints))), parents, rest)
    animations = []
    if len(frames):
        channels = _channels(joints, (np.arange(len(frames)) * step).astype(np.float32), frames, metres)
        animations.append(("", tuple(channels)))
    rig = Rig(skeleton, kept_clips(animations, skeleton, path, 0, report), name=printable(path.name))
    if rig.clips and _lies_along_z(rig):
        report.ignored(
            "Its skeleton lies along Z, so Z may be up in it. A BVH file states no axes, and it is left as it"
            " is. A person's clip is stood up when it is retargeted, as by cinder convert --onto."
        )
    return Model(path=path, rig=rig, parts=(), skins=(), morph_names={}, files=(), report=report.notes())


def _lies_along_z(rig: Rig) -> bool:
    clip = rig.clips[0]
    poses = sample_clip(rig.skeleton, clip, np.linspace(clip.start, clip.end, 9))[0]
    # Percentiles, not the full extent, since a root may stay at the origin while the body walks away.
    low, high = np.percentile(model_space(rig.skeleton.parents, poses)[..., :3, 3], (5, 95), axis=1)
    spans = high - low
    return bool(np.median(spans[:, 2] - 1.2 * spans[:, 1]) > 0)


def _parse(text: str, report: Report) -> tuple[list[Joint], float, Floats]:
    require_within(text.count("\n"), MOST_BVH_LINES, "lines")
    numbered = enumerate(map(str.strip, text.rstrip("\0").split("\n")), 1)
    lines = [(place, line) for place, line in numbered if line and not line.startswith(COMMENTS)]
    parser, motion = HierarchyParser(), None
    for index, (place, line) in enumerate(lines):
        try:
            if line.rstrip(":").upper() == "MOTION":
                parser.finish()
                motion = lines[index + 1 :]
                break
            parser.feed(line)
        except BadValueError as error:
            raise type(error)(f"line {place}: {error}") from None
    if motion is None:
        try:
            parser.finish()
        except BadValueError as error:
            raise BadValueError(f"it is cut short: {error}") from None
        report.missing("It has no MOTION section, so it is only a skeleton.")
        return parser.joints, 0, np.zeros((0, parser.columns))
    return parser.joints, *read_frames(motion, parser.columns, len(parser.joints), report)


def _add_offsets_to_shifts(joints: list[Joint], frames: Floats, report: Report) -> None:
    """Repairs position channels that are relative to OFFSET, as a few exporters write them.

    Read in the usual way, as absolute positions, they would collapse the body.
    """
    moved = [
        (column, joint.offset[axis])
        for joint in joints
        for kind, axis, column in joint.channels
        if kind == "pos" and joint.parent >= 0
    ]
    columns, offsets = [column for column, _ in moved], np.array([offset for _, offset in moved])
    if len(frames) and (bones := offsets != 0).any():
        # The median, since the hips may travel far from a root that stays at the origin.
        shares = np.abs(frames[0, columns][bones] / offsets[bones])
        if np.median(shares) < 0.05 and len(moved) > 3:
            frames[:, columns] += offsets
            report.corrected(
                "Its joints' position channels are near zero, so they were added to their offsets."
            )


def _channels(joints: list[Joint], times: Floats, frames: Floats, metres: float) -> Iterator[ClipChannel]:
    for node, joint in enumerate(joints):
        kinds = {kind for kind, _, _ in joint.channels}
        if "pos" in kinds:
            places = _vectors(joint, "pos", joint.offset, frames) * metres
            yield ClipChannel(node, "translation", "LINEAR", times, places.astype(np.float32))
        if "rot" in kinds:
            yield ClipChannel(node, "rotation", "LINEAR", times, _rotations(joint, frames).astype(np.float32))
        if "sca" in kinds:
            scales = _vectors(joint, "sca", (1, 1, 1), frames)
            yield ClipChannel(node, "scale", "LINEAR", times, scales.astype(np.float32))


def _vectors(joint: Joint, wanted: str, rest: tuple[float, ...], frames: Floats) -> Floats:
    """A joint's position or scale in each frame. A channel replaces one axis of `rest`, and is not added."""
    vectors = np.tile(np.array(rest, float), (len(frames), 1))
    for kind, axis, column in joint.channels:
        if kind == wanted:
            vectors[:, axis] = frames[:, column]
    return vectors


def _rotations(joint: Joint, frames: Floats) -> Floats:
    """A joint's rotation in each frame. Its channels are intrinsic Euler angles, in the order listed."""
    rotations: Floats = np.array(IDENTITY)
    for kind, axis, column in joint.channels:
        if kind == "rot":
            halves, turn = np.radians(frames[:, column]) / 2, np.zeros((len(frames), 4))
            turn[:, axis], turn[:, 3] = np.sin(halves), np.cos(halves)
            rotations = quat_multiply(rotations, turn)
    return rotations
