"""How closely retargeted limbs follow their source's, between rigs of very different builds."""

import itertools
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

import cinder
from benchmarks.harness import Result, benchmark, corpus_file
from cinder.anim import Clip, Rig
from cinder.fit import fit_character
from cinder.models import add_clips, load_model

_TARGETS = (
    "cast/King.glb",
    "cast/Platformer.glb",
    "characters/KayKit_Knight.glb",
    "characters/RobotExpressive.glb",
    "formats/godette_vrm0.vrm",
    "formats/kenney_maya.fbx",
    "formats/rocketbox_female.fbx",
)
_SOURCES = (
    "formats/cmu_01_01.bvh",
    "formats/cmu_07_01.fbx",
    "formats/cmu_10_03_daz.bvh",
    "formats/pab_locomotions.fbx",
)
_BONES = [
    (f"{side}.{start}", f"{side}.{end}")
    for side in ("left", "right")
    for start, end in (("upper_arm", "forearm"), ("forearm", "hand"), ("thigh", "knee"), ("knee", "ankle"))
]


def _slots(file: Path) -> dict[str, str | int]:
    fit = fit_character(cinder.load_project(), file).document.player.fit
    return {each.slot: each.bone for each in fit.bone_map} if fit else {}


def _directions(rig: Rig, clip: Clip, bones: list[list[str | int]]) -> NDArray[np.float64]:
    """Of each bone, 30 times a second."""
    ends = np.array([[rig.skeleton.find(name) for name in bone] for bone in bones])
    times = np.arange(clip.start, clip.end, 1 / 30)
    joints = np.array([rig.sample(clip.name, time).bones[ends, :, 3] for time in times], float)
    spans = joints[:, :, 1] - joints[:, :, 0]
    return np.asarray(spans / np.linalg.norm(spans, axis=-1, keepdims=True))


def _degrees(theirs: NDArray[np.float64], ours: NDArray[np.float64]) -> NDArray[np.float64]:
    """Each bone's mean error, after the one turn about Y that makes the two models face alike."""
    count = min(len(theirs), len(ours))
    theirs, ours = theirs[:count], ours[:count]
    level = (theirs[..., 0] + 1j * theirs[..., 2]) * (ours[..., 0] - 1j * ours[..., 2])
    cosines = (level * np.exp(-1j * np.angle(level.sum()))).real + theirs[..., 1] * ours[..., 1]
    return np.asarray(np.degrees(np.arccos(np.clip(cosines, -1, 1))).mean(axis=0))


@benchmark(at_most=10)
def retarget_degrees() -> Result:
    slots = {name: _slots(corpus_file(name)) for name in _TARGETS + _SOURCES}
    errors: list[float] = []
    for target, source in itertools.product(_TARGETS, _SOURCES):
        model, original = load_model(corpus_file(target)), load_model(corpus_file(source)).rig
        moved = add_clips(model, corpus_file(source)).rig
        shared = [bone for bone in _BONES if {*bone} <= slots[target].keys() & slots[source].keys()]
        theirs, ours = (
            [[slots[name][slot] for slot in bone] for bone in shared] for name in (source, target)
        )
        for before, after in zip(original.clips, moved.clips[len(model.rig.clips) :], strict=True):
            errors += _degrees(
                _directions(original, before, theirs), _directions(moved, after, ours)
            ).tolist()
    return Result(max(errors), {"mean_degrees": float(np.mean(errors)), "bones_and_clips": len(errors)})
