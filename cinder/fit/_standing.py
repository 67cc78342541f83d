"""Finds the clips in which a model stands, and which way is up in them."""

from collections.abc import Mapping

import numpy as np

from cinder.fit._anatomy import Limb, find_limbs
from cinder.fit._casting import UPRIGHT
from cinder.fit._names import candidates
from cinder.fit._survey import Survey
from cinder.models import Model
from cinder.models._upright import stood_up
from cinder.project._fit import Axis

_MOST_CLIPS_TRIED, _POSES_A_CLIP = 24, 7
_OTHER_AXES: tuple[Axis, ...] = ("+Z", "-Z", "+X", "-X", "-Y")


def named_upright(model: Model, told: Mapping[str, float | str]) -> list[str]:
    """The clips that are named for standing, walking and running, in that order."""
    names = [clip.name for clip in model.rig.clips]
    named = candidates(names)[0]
    likely = [str(told.get(role, named.get(role, [""])[0])) for role in ("idle", *UPRIGHT)]
    return [clip for clip in likely if clip in names]


def stand(model: Model, likely: list[str], up: Axis | None = None) -> tuple[Axis, Survey, list[Limb]]:
    """It keeps glTF's +Y unless it has no legs to stand on that way, and plainly has some other way."""

    def tried(axis: Axis) -> tuple[Axis, Survey, list[Limb]]:
        turned = stood_up(model, axis)
        survey = Survey(turned, likely or _seen_upright(turned))
        return axis, survey, find_limbs(survey)

    _, survey, limbs = usual = tried(up or "+Y")
    extents = np.ptp(survey.model.rig.sample(*survey.standing).bones[survey.fleshed, :, 3], axis=0)
    # One that lies on its face may seem to stand on its thumbs.
    if up or (_is_on_its_legs(survey, limbs) and (len(limbs) > 2 or extents[1] > 0.5 * extents.max())):
        return usual
    long = (axis for axis in _OTHER_AXES if extents["XYZ".index(axis[1])] > 0.75 * extents.max())
    return next(
        (each for each in map(tried, long) if len(each[2]) == 2 and _is_on_its_legs(*each[1:])), usual
    )


def _is_on_its_legs(survey: Survey, limbs: list[Limb]) -> bool:
    chains = [limb.chain for limb in limbs if limb.chain]
    if len(chains) < 2:
        return False
    joints = survey.model.rig.sample(*survey.standing).bones[..., 3]
    thighs, ankles = (joints[[chain[i] for chain in chains]] for i in (0, 2))
    rise, length = (thighs - ankles).mean(axis=0), float(np.mean([limb.length for limb in limbs]))
    # A tail that trails is no body: there has to be some above the hips.
    above = joints[survey.fleshed, 1].max() - thighs[:, 1].mean()
    level = np.ptp(thighs[:, 1]) < 0.3 * length and (len(chains) > 2 or above > 0.25 * length)
    return bool(level and rise[1] > max(0.5 * length, np.linalg.norm(rise[::2])))


def _seen_upright(model: Model) -> list[str]:
    """Where names say nothing: those in which it stays tall, the stillest first. A held pose comes last."""
    rig, clips = model.rig, model.rig.clips[:_MOST_CLIPS_TRIED]
    if len(clips) < 2:
        return [clip.name for clip in clips]
    joints = np.array(
        [
            [
                rig.sample(index, time).bones[..., 3]
                for time in np.linspace(clip.start, clip.end, _POSES_A_CLIP)
            ]
            for index, clip in enumerate(clips)
        ]
    )
    motion = np.ptp(joints, axis=1).mean(axis=(1, 2))
    held = motion <= 1e-5 * np.ptp(joints[:, 0], axis=1).max(axis=1)
    heights = np.ptp(joints[..., 1], axis=2).min(axis=1)
    low = heights < 0.85 * np.median(heights if held.all() else heights[~held])
    return [clips[index].name for index in np.lexsort((motion, low, held))]
