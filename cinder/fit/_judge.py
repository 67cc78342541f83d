"""Judges whether a clip suits a role, derives a clip that does, and records the result for the fit."""

import contextlib
import functools
from collections.abc import Collection

import numpy as np

from cinder._errors import BadValueError, quoted
from cinder._maths import unit
from cinder.anim import ClipEdit, Plant
from cinder.anim._internal import SIDES
from cinder.fit._body_plan import BodyPlan
from cinder.fit._log import LIKELY, SURE, FitLog
from cinder.fit._names import GAITS, candidates, is_uninformative
from cinder.fit._pace import usual_speed
from cinder.fit._placement import Placement
from cinder.fit._sampler import PoseSampler
from cinder.fit._strides import measure_clip
from cinder.project import FittedClip
from cinder.project._internal import Role

AHEAD = 25.0  # degrees
_HIGH_LEAP, _BOBBING = 0.2, 0.1  # as fractions of the model's size
_SEAM = 0.05  # as a fraction of the leg's length
_LONG_GAIT, _LONG_IDLE = 1.6, 4.0  # seconds


class ClipJudge:
    """Measures the character's clips, and remembers the clip edits that were made from them."""

    def __init__(self, sampler: PoseSampler, plan: BodyPlan, placement: Placement, log: FitLog) -> None:
        self._sampler, self._plan, self._placement, self._log = sampler, plan, placement, log
        self.measure = functools.cache(functools.partial(measure_clip, sampler, placement.feet))
        self._edits: dict[str, ClipEdit] = {}

    def suits(self, role: Role, clip: str) -> bool:
        strides = self.measure(clip)
        if role in GAITS:
            repeats = strides.speed > 0 and strides.loops and strides.is_steady
            return (repeats and abs(strides.bearing_degrees) < AHEAD) or not self._plan.feet
        if role == "dodge":
            return strides.travel > 0
        # A clip that ducks and stands up again would bob if it were held.
        if role == "crouch_idle" and strides.rise > _BOBBING * self._placement.size:
            return False
        return role not in ("idle", "crouch_idle") or not strides.travel

    def is_gait(self, clip: str) -> bool:
        """Whether a clip that has no role is a cycle that goes steadily in some direction."""
        strides, feet = self.measure(clip), self._placement.feet
        is_named = bool(candidates([clip], afloat=self._plan.flies_or_swims)[0].keys() & GAITS)
        if self._log.number(f"speed of {clip}") or (is_named and (strides.speed or strides.travel)):
            return True
        # The feet shuffle to and fro in many an attack, which shows a speed too.
        steps = feet.has_no_knees or not strides.swings
        takes_turns = strides.alternates or len(self._plan.feet) > 2
        return strides.speed > 0 and steps and takes_turns and strides.loops and strides.is_steady

    def looks_idle(self, clip: str) -> bool:
        """Whether an unnamed clip moves like an idle.

        The test is strict for a humanoid, which can borrow one.
        """
        strides = self.measure(clip)
        if not (strides.is_still and strides.loops) or strides.travel:
            return False
        if not self._plan.is_humanoid:
            return True

        def fall(top: str, bottom: str) -> tuple[float, float]:
            """How steeply a limb segment points down, and how much its direction varies through the clip."""
            bones = [self._plan.bones[f"{side}.{joint}"] for side in SIDES for joint in (top, bottom)]
            ways = unit(np.diff(self._sampler.sampled(clip, 9, bones)[..., 3].reshape(9, 2, 2, 3), axis=2))
            return -float(np.median(ways[..., 1])), float(np.ptp(ways, axis=0).max())

        (arms, sway), (thighs, _) = fall("upper_arm", "forearm"), fall("thigh", "knee")
        # This rules out a T-pose or A-pose, sitting and dancing.
        return arms > (0.6 if sway > 1e-3 else 0.9) and thighs > 0.7 and sway < 0.45

    def edits(self, used: Collection[str]) -> tuple[ClipEdit, ...]:
        """The edits that make the clips named in `used`."""
        return tuple(edit for name, edit in self._edits.items() if name in used)

    def make(self, edit: ClipEdit) -> str | None:
        """Applies an edit, and returns the name of the new clip, or None if it cannot be made."""
        if edit.name not in self._edits and len(edit.name) <= 200:
            with contextlib.suppress(BadValueError):
                self._sampler.builder.edit([edit])
                self._edits[edit.name] = edit
        return edit.name if edit.name in self._edits else None

    def looped(self, role: Role, clip: str) -> str:
        """The clip, or its best loop if it is a raw motion capture that does not loop or goes another way."""
        strides = self.measure(clip)
        has_seam = strides.seam > _SEAM * self._placement.feet.leg_length
        if role in GAITS and self.suits(role, clip):
            is_raw = strides.roams and has_seam and strides.seconds > _LONG_GAIT
        elif role in GAITS:
            is_raw = strides.roams or (strides.speed > 0 and abs(strides.bearing_degrees) >= AHEAD)
        else:
            is_raw = role.endswith("idle") and has_seam and strides.seconds > _LONG_IDLE
            is_raw = is_raw and not (strides.roams and is_uninformative(clip))
        loop = self.make(ClipEdit(name=f"{clip} (loop)", source=clip, loop=True)) if is_raw else None
        return loop if loop and self.suits(role, loop) else clip

    def fitted(self, role: Role, clip: str, *, has_idle: bool) -> FittedClip:
        strides = self.measure(clip)
        if role in GAITS:
            return FittedClip(
                role=role,
                clip=clip,
                speed=min(self._speed(role, clip), 100.0),
                bearing_degrees=strides.bearing_degrees if role == "strafe" else 0.0,
                plants=self._plants(clip) if len(self._plan.feet) == 2 or self._plan.can_plant else (),
                travels=bool(strides.travel),
                still_at=0.0 if has_idle else strides.still_at,
            )
        is_timed = role in ("jump", "land") and not self._plan.flies_or_swims
        return FittedClip(
            role=role,
            clip=self._without_rise(clip) if role in ("jump", "fall", "land") else clip,
            travels=bool(strides.travel),
            staggered=strides.staggered and role.endswith("idle"),
            airborne=strides.airborne if is_timed else (0.0, 1.0),
        )

    def _without_rise(self, clip: str) -> str:
        """The clip with its upward motion removed, if it leaps high.

        The controller lifts the character, so a clip that rises as well would carry the model out of its
        capsule.
        """
        leap, high = self.measure(clip).leap, _HIGH_LEAP * self._placement.size
        level = (
            self.make(ClipEdit(name=f"{clip} (no rise)", source=clip, no_rise=True)) if leap > high else None
        )
        return level if level and leap - self.measure(level).leap > high / 2 else clip

    def _speed(self, role: Role, clip: str) -> float:
        strides, log, name = self.measure(clip), self._log, f"speed of {clip}"
        if (
            speed := log.number(name)
            or strides.speed
            or round(strides.travel / max(strides.seconds, 1e-3), 2)
        ):
            log.guess(name, LIKELY if strides.swings else SURE)
            return speed
        speed = usual_speed(role, self._placement.size)
        if self._plan.feet:
            log.doubt(name, f"The feet of {quoted(clip)} show no ground speed, so {speed} m/s is a guess.")
        else:
            log.guess(name, LIKELY)
        return speed

    def _plants(self, clip: str) -> tuple[Plant, ...]:
        def edge(name: str, number: int, found: float) -> float:
            corrected = self._log.number(f"{name} {number} of {clip}")
            return found if corrected is None else corrected

        return tuple(
            Plant(plant.foot, edge("down", number, plant.down), edge("up", number, plant.up))
            for number, plant in enumerate(self.measure(clip).plants, 1)
        )
