"""Measures a character's own clip for a preset move, and edits it to keep time with the move."""

import math

import numpy as np

from cinder._maths import Floats
from cinder.anim import ClipEdit
from cinder.fit._sampler import PoseSampler

EDITED = " (for its move)"
"""The suffix of the name of a clip that was edited for a move."""

_SAMPLES = 41
_STRIKE_PHASE, _NEAR_ENOUGH = 0.36, 0.04  # where in an attack its hit is active, as a fraction of its length
_EARLIEST, _LATEST = 0.1, 0.75  # outside these phases, a fast movement is not the blow
_MOST_RISE = 0.25  # as a fraction of the character's height


def find_blow(sampler: PoseSampler, clip: str, facing_degrees: float) -> tuple[str | None, float]:
    """The slot of the hand that strikes in a clip, if the character has hands, and the phase of the blow.

    The hand is the one that reaches furthest ahead. The blow is when it is both fast and far out.
    """
    turn, bones = math.radians(facing_degrees), sampler.builder.bones()
    joints = sampler.sampled(clip, _SAMPLES)[..., 3]
    ahead: Floats = joints @ (math.sin(turn), 0, math.cos(turn))
    hands = [slot for slot in ("right.hand", "left.hand") if slot in bones]
    hand = max(hands, key=lambda slot: ahead[:, bones[slot]].max(), default=None)
    striking = [bones[hand]] if hand else np.flatnonzero(sampler.anatomy.deforms).tolist() or [0]
    joints, ahead = joints[:, striking], ahead[:, striking]
    scores = np.linalg.norm(np.diff(joints, axis=0), axis=2) * (ahead[1:] - ahead.min(axis=0)) ** 2
    phases = np.linspace(0, 1, _SAMPLES)[1:]
    best = scores.max(axis=1) * (phases >= _EARLIEST) * (phases <= _LATEST)
    return hand, float(phases[best.argmax()]) if best.any() else _STRIKE_PHASE


def cut_around_blow(sampler: PoseSampler, clip: str, phase: float) -> ClipEdit | None:
    """The longest part of a clip in which the blow comes as an attack hits, or None if the whole will do."""
    if abs(phase - _STRIKE_PHASE) <= _NEAR_ENOUGH:
        return None
    seconds = sampler.seconds(clip)
    length = min(phase / _STRIKE_PHASE, (1 - phase) / (1 - _STRIKE_PHASE))
    start = phase - _STRIKE_PHASE * length
    if phase > _STRIKE_PHASE:
        return ClipEdit(name=clip + EDITED, source=clip, start=round(start * seconds, 3))
    return ClipEdit(name=clip + EDITED, source=clip, end=round(length * seconds, 3))


def without_rise(sampler: PoseSampler, clip: str) -> ClipEdit | None:
    """The edit that takes a clip's upward travel out, since its move supplies that. None if it has none."""
    anatomy = sampler.anatomy
    heights = sampler.sampled(clip, _SAMPLES, [anatomy.trunk])[:, 0, 1, 3]
    rises = heights.max() - anatomy.joints[anatomy.trunk, 1] > _MOST_RISE * anatomy.height
    return ClipEdit(name=clip + EDITED, source=clip, no_rise=True) if rises else None
