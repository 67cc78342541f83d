"""Chooses the clip by which a character gets up: its own, the mannequin's, or one that is made for it."""

import functools
from typing import Literal

import numpy as np
from msgspec import Struct

from cinder._errors import CinderError, quoted
from cinder._files import ASSETS
from cinder._maths import Floats, rotations_of
from cinder.anim import Clip
from cinder.anim._internal import SIDES, model_space, sample_clip, words
from cinder.models._internal import ModelBuilder, read_clip_file
from cinder.project import Reactions
from cinder.sim._characters._get_up_floor import above_the_floor
from cinder.sim._characters._get_up_legs import standing_up, supporting_legs
from cinder.sim._characters._ragdoll_design import RagdollRig

_MANNEQUIN = ASSETS / "models" / "mannequin_get_up.glb"
_FROM_BACK, _FROM_FACE, _SUFFIX = "GetUpFaceUp", "GetUpFaceDown", " (lent)"
_NAMES = (
    "getup",
    "gettingup",
    "getsup",
    "standup",
    "standingup",
    "wakeup",
    "kipup",
    "rise",
    "rising",
    "revive",
)
_LYING, _UPRIGHT, _ON_ITS_SIDE = 0.6, 0.7, 0.35  # cosines


class Way(Struct, frozen=True):
    """How a character gets up from one side."""

    source: Literal["own", "mannequin", "legs", "none"]
    clip: str = ""
    starts_lying: bool = False

    def __str__(self) -> str:
        return {
            "own": f"by its own clip {quoted(self.clip)}",
            "mannequin": "by the mannequin's clip",
            "legs": "by rolling onto its legs and standing, as it has no clip for that",
            "none": "by turning upright, as it has no clip for that",
        }[self.source]


class GetUps:
    """The ways in which one build gets up. Each clip is made when it is first played."""

    def __init__(self, builder: ModelBuilder, hips: int, to_metres: Floats, *, may_be_humanoid: bool) -> None:
        self._builder, self._hips_bone, self._to_metres = builder, hips, to_metres
        self._may_be_humanoid = may_be_humanoid
        self._own = dict(builder.clips)
        self._hips = functools.cache(self._measure_hips)
        self._made: dict[Way, Clip | None] = {}

    def describe(self, settings: Reactions) -> str:
        back, face = (str(self.way(settings, face_up=side)) for side in (True, False))
        return (
            f"It gets up {back}."
            if back == face
            else f"It gets up from its back {back}, and from its face {face}."
        )

    def way(self, settings: Reactions, *, face_up: bool) -> Way:
        if (chosen := settings.face_up if face_up else settings.face_down) in self._own:
            return Way("own", chosen, bool(self._hips(chosen)[0][1, 1] < _LYING))
        for name, front in self._named.items():
            if (front if face_up else -front) > -_ON_ITS_SIDE:
                return Way("own", name, True)
        if self._is_humanoid:
            return Way("mannequin", _FROM_BACK if face_up else _FROM_FACE, True)
        return Way("legs" if self._has_knees else "none")

    def clip_of(self, way: Way, rig: RagdollRig) -> Clip | None:
        if way not in self._made:
            try:
                self._made[way] = self._make(way, rig)
            except (CinderError, np.linalg.LinAlgError):  # as for a rig whose bones have no length
                self._made[way] = None
        return self._made[way]

    @functools.cached_property
    def _named(self) -> dict[str, float]:
        """Its clips that are named for getting up and do so, each with how far it faces up at first."""
        found = {}
        for name in self._own:
            said = words(name)
            if any("".join(said[start:]).startswith(_NAMES) for start in range(len(said))):
                first, last = self._hips(name)
                if first[1, 1] < _LYING and last[1, 1] > _UPRIGHT:
                    found[name] = float(first[1, 2])
        return dict(sorted(found.items(), key=lambda each: -abs(each[1])))

    @functools.cached_property
    def _is_humanoid(self) -> bool:
        return self._may_be_humanoid and not self._builder.why_not_retargetable(read_clip_file(_MANNEQUIN))

    @functools.cached_property
    def _has_knees(self) -> bool:
        return bool(supporting_legs(self._builder.anatomy))

    def _measure_hips(self, name: str) -> Floats:
        """How the hips are turned from standing, at the clip's start and at its end."""
        clip, skeleton = self._own[name], self._builder.base.rig.skeleton
        ends = sample_clip(skeleton, clip, np.array([clip.start, clip.end]))[0]
        poses = model_space(skeleton.parents, np.concatenate([[skeleton.rest], ends], dtype=float))
        turns = rotations_of(self._to_metres @ poses[:, self._hips_bone])
        return np.asarray(turns[1:] @ turns[0].T)

    def _make(self, way: Way, rig: RagdollRig) -> Clip | None:
        builder = self._builder
        if way.source == "mannequin":
            builder.borrow(read_clip_file(_MANNEQUIN), None, [way.clip], _SUFFIX)
            arms = [builder.bones()[f"{side}.upper_arm"] for side in SIDES]
            clip = next(reversed(builder.clips.values()))
            return above_the_floor(builder.anatomy, rig, self._to_metres, clip, arms)
        if way.source == "legs":
            clip = standing_up(builder.anatomy, self._to_metres[2, :3])
            return above_the_floor(builder.anatomy, rig, self._to_metres, clip, [], may_lift=False)
        return self._own.get(way.clip)
