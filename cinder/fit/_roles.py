"""Whether a clip suits a role, what can be made of it so that it does, and what a fit records of it."""

import contextlib
import functools
from collections.abc import Collection

import numpy as np

from cinder._errors import BadValueError, quoted
from cinder._maths import unit
from cinder.anim import ClipEdit, Plant
from cinder.anim._internal import SIDES
from cinder.fit._body import Build
from cinder.fit._log import LIKELY, SURE, FitLog
from cinder.fit._names import GAITS, says_little
from cinder.fit._pace import usual_speed
from cinder.fit._placing import Placement
from cinder.fit._strides import measure_clip
from cinder.fit._survey import Survey
from cinder.project import FittedClip
from cinder.project._internal import Role

AHEAD = 25.0  # degrees
_HIGH_LEAP, _BOBBING = 0.2, 0.1  # of its size
_SEAM = 0.05  # of the leg's length
_LONG_GAIT, _LONG_IDLE = 1.6, 4.0  # seconds


class ClipJudge:
    def __init__(self, survey: Survey, build: Build, placement: Placement, log: FitLog) -> None:
        self._survey, self._build, self._placement, self._log = survey, build, placement, log
        self.measure = functools.cache(functools.partial(measure_clip, survey, placement.feet))
        self._edits: dict[str, ClipEdit] = {}

    def suits(self, role: Role, clip: str) -> bool:
        strides = self.measure(clip)
        if role in GAITS:
            repeats = strides.speed > 0 and strides.loops and strides.is_steady
            return (repeats and abs(strides.bearing_degrees) < AHEAD) or not self._build.feet
        if role == "dodge":
            return strides.travel > 0
        # A clip that ducks and stands up again would bob if it were held.
        if role == "crouch_idle" and strides.rise > _BOBBING * self._placement.size:
            return False
        return role not in ("idle", "crouch_idle") or not strides.travel

    def looks_idle(self, clip: str) -> bool:
        """For one whose name says nothing. A humanoid can borrow an idle, so its own must plainly be one."""
        strides = self.measure(clip)
        if not (strides.is_still and strides.loops) or strides.travel:
            return False
        if not self._build.is_humanoid:
            return True

        def fall(top: str, bottom: str) -> tuple[float, float]:
            """How steeply a bone points down, and how much that changes."""
            bones = [self._build.bones[f"{side}.{joint}"] for side in SIDES for joint in (top, bottom)]
            ways = unit(np.diff(self._survey.sampled(clip, 9, bones)[..., 3].reshape(9, 2, 2, 3), axis=2))
            return -float(np.median(ways[..., 1])), float(np.ptp(ways, axis=0).max())

        (arms, sway), (thighs, _) = fall("upper_arm", "forearm"), fall("thigh", "knee")
        # Not the T or the A in which it was exported, nor sitting, nor dancing.
        return arms > (0.6 if sway > 1e-3 else 0.9) and thighs > 0.7 and sway < 0.45

    def edits(self, used: Collection[str]) -> tuple[ClipEdit, ...]:
        """Those that make the clips which are used."""
        return tuple(edit for name, edit in self._edits.items() if name in used)

    def make(self, edit: ClipEdit) -> str | None:
        """The name of the clip that an edit makes, if it can be made."""
        if edit.name not in self._edits and len(edit.name) <= 200:
            with contextlib.suppress(BadValueError):
                self._survey.character.edit([edit])
                self._edits[edit.name] = edit
        return edit.name if edit.name in self._edits else None

    def looped(self, role: Role, clip: str) -> str:
        """The clip, or its best loop if it is a capture that has to repeat, or that faces another way."""
        strides = self.measure(clip)
        has_seam = strides.seam > _SEAM * self._placement.feet.leg_length
        if role in GAITS and self.suits(role, clip):
            is_raw = strides.roams and has_seam and strides.seconds > _LONG_GAIT
        elif role in GAITS:
            is_raw = strides.roams or (strides.speed > 0 and abs(strides.bearing_degrees) >= AHEAD)
        else:
            is_raw = role.endswith("idle") and has_seam and strides.seconds > _LONG_IDLE
            is_raw = is_raw and not (strides.roams and says_little(clip))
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
                plants=self._plants(clip) if len(self._build.feet) == 2 else (),
                travels=bool(strides.travel),
                still_at=0.0 if has_idle else strides.still_at,
            )
        is_timed = role in ("jump", "land") and not self._build.is_afloat
        return FittedClip(
            role=role,
            clip=self._without_rise(clip) if role in ("jump", "fall", "land") else clip,
            travels=bool(strides.travel),
            staggered=strides.staggered and role.endswith("idle"),
            airborne=strides.airborne if is_timed else (0.0, 1.0),
        )

    def _without_rise(self, clip: str) -> str:
        """The controller lifts it, so a clip that does too would carry it out of its capsule."""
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
        if self._build.feet:
            log.doubt(name, f"The feet of {quoted(clip)} show no ground speed, so {speed} m/s is a guess.")
        else:
            log.guess(name, LIKELY)
        return speed

    def _plants(self, clip: str) -> tuple[Plant, ...]:
        def edge(name: str, number: int, found: float) -> float:
            told = self._log.number(f"{name} {number} of {clip}")
            return found if told is None else told

        return tuple(
            Plant(plant.foot, edge("down", number, plant.down), edge("up", number, plant.up))
            for number, plant in enumerate(self.measure(clip).plants, 1)
        )
