"""Gives each role its clip: by its name first, and by how its feet move where names say nothing."""

import contextlib
import functools
from collections.abc import Collection
from typing import get_args

import numpy as np
from msgspec.structs import replace

from cinder._errors import BadValueError, quoted
from cinder.anim import ClipEdit, Plant
from cinder.anim._humanoid import SIDES
from cinder.anim._spaces import unit
from cinder.fit._body import Build
from cinder.fit._log import LIKELY, SURE, FitLog
from cinder.fit._names import GAITS, UPRIGHT, candidates, says_little
from cinder.fit._pace import usual_speed
from cinder.fit._placing import Placement
from cinder.fit._strides import Strides, measure_clip
from cinder.fit._survey import Survey
from cinder.project._fit import FittedClip, Role

ROLES: tuple[Role, ...] = tuple(role for role in get_args(Role) if role != "strafe")
"""Those that take one clip."""
_AHEAD, _SAME_WAY = 25.0, 12.0  # degrees
_MOST_TRIED, _MOST_STRAFES_TRIED, _MOST_UNNAMED = 4, 48, 24
_WALKING_DUTY = 0.45
_HIGH_LEAP = 0.2  # of its size
_WALKING_PACE = 2.2  # times the root of the leg's length; people break into a run a little above it
_SEAM, _LONG_GAIT, _LONG_IDLE = 0.05, 1.6, 4.0  # a share of the leg's length, and seconds


class Casting:
    def __init__(self, survey: Survey, build: Build, placement: Placement, log: FitLog) -> None:
        self._survey, self._build, self._placement, self._log = survey, build, placement, log
        self.measure = functools.cache(functools.partial(measure_clip, survey, placement.feet))
        self.roles: dict[Role, str] = {}
        self.strafes: list[str] = []
        self._edits: dict[str, ClipEdit] = {}

    def cast(self, names: list[str], favoured: Collection[str], outranked: Collection[str]) -> None:
        """From these clips. The `favoured` win a tie, and the `outranked` fill only what no other does."""
        first = [name for name in names if name not in outranked]
        for group in filter(None, (first, [name for name in names if name in outranked])):
            named, silent = candidates(group, favoured, afloat=self._build.is_afloat)
            added = [clip for clip in silent if clip in favoured and says_little(clip)]
            by_name = {role for role, clips in named.items() if clips[0] in favoured}
            self._cast_by_feet(added, [role for role in UPRIGHT if role not in by_name])
            for role in ROLES:
                self._cast_by_name(role, named.get(role, []))
            # Among clips that are named for their roles, one with another name is of something else.
            idles = (
                silent if not named or not self._build.is_humanoid else [c for c in silent if says_little(c)]
            )
            self._cast_by_feet([clip for clip in idles if clip not in added] + added, ["idle"])
            if not self.roles.keys() & UPRIGHT or (group is first and outranked):
                self._cast_by_feet(silent, UPRIGHT)
            self.strafes = self.strafes or self._strafes(named.get("strafe", []))
        # A humanoid can borrow a run, so its sprint stays one. Another creature runs with its fastest gait.
        spare: tuple[Role, ...] = ("jog",) if self._build.is_humanoid else ("jog", "sprint")
        for role in spare:
            if role in self.roles and "run" not in self.roles and not self._log.told.keys() & {role, "run"}:
                self._recast(role, "run")

    def make_do(self, names: list[str]) -> None:
        """For what is still missing, when there is nothing to borrow."""
        roles, log = self.roles, self._log
        gait = next((roles[role] for role in UPRIGHT if role in roles), None)
        if self.is_open("idle") and gait and self._build.body == "legless":
            roles["idle"] = gait
        if not gait and "jump" in roles and not log.told.keys() & UPRIGHT:
            roles["walk"] = roles["jump"]
            log.doubt("walk", f"No clip is a gait, so it hops along with {quoted(roles['jump'])}.", "")
        if names and not roles and self.is_open("idle"):
            roles["idle"] = names[0]
            log.doubt(
                "idle", f"No clip is an idle or a gait, so it plays {quoted(names[0])} as it stands.", ""
            )

    def is_open(self, role: Role) -> bool:
        return role not in self.roles and self._log.told.get(role) != ""

    def clips(self) -> tuple[FittedClip, ...]:
        told, names = self._log.told, self._survey.character.clips
        strafes = self.strafes if self.roles.keys() & UPRIGHT else []
        strafes = strafes + [clip for clip in names if told.get(f"strafe {clip}") and clip not in strafes]
        return (
            *(self._fitted(role, self.roles[role]) for role in ROLES if role in self.roles),
            *(self._fitted("strafe", clip) for clip in strafes if told.get(f"strafe {clip}") != ""),
        )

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

    def _recast(self, old: Role, new: Role) -> None:
        self.roles[new] = self.roles.pop(old)
        if guess := self._log.guesses.pop(old, None):
            self._log.guesses[new] = replace(guess, name=new)

    def _cast_by_name(self, role: Role, clips: list[str]) -> None:
        log, wanted = self._log, self._log.told.get(role)
        if wanted and wanted in self._survey.character.clips:
            self.roles[role] = self._looped(role, str(wanted))
        if not self.is_open(role):
            return
        tried = (self._looped(role, clip) for clip in clips[:_MOST_TRIED])
        if clip := next((each for each in tried if self._suits(role, each)), None):
            self.roles[role] = clip
            log.guess(role, SURE if clip in clips[:1] else LIKELY)
        elif clips and role in UPRIGHT and not self._goes_aside(clips[0]):
            # The name is believed, though the feet do not show it.
            self.roles[role] = clips[0]
            log.guess(role, LIKELY)

    def _cast_by_feet(self, clips: list[str], roles: Collection[Role]) -> None:
        if not self._build.feet or not any(map(self.is_open, roles)):
            return
        kind: Role = "idle" if "idle" in roles else "walk"
        clips = [self._looped(kind, clip) for clip in clips[:_MOST_UNNAMED]]

        def plainest_first(clip: str) -> tuple[bool, bool, float, float]:
            strides = self.measure(clip)
            return strides.is_cut, abs(strides.bearing_degrees) > _SAME_WAY, strides.speed, -strides.seconds

        for clip in sorted(clips, key=plainest_first):
            strides = self.measure(clip)
            could_be: tuple[Role, ...] = ()
            if (
                kind == "idle"
                and strides.is_still
                and strides.loops
                and not strides.travel
                and self._is_at_ease(clip)
            ):
                could_be = ("idle",)
            elif kind == "walk" and self._suits("walk", clip) and strides.alternates:
                slow = strides.speed < _WALKING_PACE * self._placement.feet.leg_length**0.5
                could_be = ("walk",) if strides.duty > _WALKING_DUTY or slow else ("run", "sprint")
            role = next((each for each in could_be[:1] if each in roles and self.is_open(each)), None)
            if role is None and "run" in self.roles and self.roles["run"] in clips:
                role = next((each for each in could_be if each in roles and self.is_open(each)), None)
            if role and role not in self._log.told and clip not in self.roles.values():
                self.roles[role] = clip
                self._log.doubt(
                    role, f"The name of {quoted(clip)} says nothing, but it moves like its {role}."
                )

    def _looped(self, role: Role, clip: str) -> str:
        """The clip, or its best loop if it is a long capture that has to repeat."""
        strides = self.measure(clip)
        has_seam = strides.seam > _SEAM * self._placement.feet.leg_length
        if role in GAITS:
            is_raw = strides.roams and (
                not self._suits(role, clip) or (has_seam and strides.seconds > _LONG_GAIT)
            )
        else:
            is_raw = role.endswith("idle") and has_seam and strides.seconds > _LONG_IDLE
            is_raw = is_raw and not (strides.roams and says_little(clip))
        loop = self.make(ClipEdit(name=f"{clip} (loop)", source=clip, loop=True)) if is_raw else None
        return loop if loop and self._suits(role, loop) else clip

    def _suits(self, role: Role, clip: str) -> bool:
        strides = self.measure(clip)
        if role in GAITS:
            is_ahead = (
                strides.speed > 0
                and strides.loops
                and strides.is_steady
                and abs(strides.bearing_degrees) < _AHEAD
            )
            return is_ahead or not self._build.feet
        if role == "dodge":
            return strides.travel > 0
        # A clip that ducks and stands up again would bob if it were held.
        if role == "crouch_idle" and strides.rise > 0.1 * self._placement.size:
            return False
        return role not in ("idle", "crouch_idle") or not strides.travel

    def _goes_aside(self, clip: str) -> bool:
        """Its name may have a side in it, which is not the foot that leads."""
        return "strafe" in candidates([clip])[0] and abs(self.measure(clip).bearing_degrees) > _AHEAD

    def _is_at_ease(self, clip: str) -> bool:
        """Not the T pose, nor the A pose, in which a humanoid was exported."""
        if not self._build.is_humanoid:
            return True
        bones = [self._build.bones[f"{side}.{joint}"] for side in SIDES for joint in ("upper_arm", "forearm")]
        arms = unit(np.diff(self._survey.sampled(clip, 5, bones)[..., 3].reshape(5, 2, 2, 3), axis=2))
        return bool(np.median(arms[..., 1]) < (-0.6 if np.ptp(arms, axis=0).max() > 1e-3 else -0.9))

    def _strafes(self, clips: list[str]) -> list[str]:
        """One for each direction: the slowest, since the player strafes at a walk."""
        measure = self.measure
        gaits = [
            clip for clip in clips[:_MOST_STRAFES_TRIED] if measure(clip).speed > 0 and measure(clip).loops
        ]
        chosen: dict[str, float] = {}

        def is_new(bearing: float) -> bool:
            return all(
                abs((bearing - other + 180) % 360 - 180) > _SAME_WAY for other in (0, *chosen.values())
            )

        for clip in sorted(gaits, key=lambda clip: measure(clip).speed):
            if is_new(measure(clip).bearing_degrees):
                chosen[clip] = measure(clip).bearing_degrees
        sides = {np.sign(bearing) for bearing in chosen.values() if abs(bearing) < 180 - _AHEAD}
        for clip, bearing in list(chosen.items()) if len(sides) == 1 else ():
            edit = ClipEdit(name=f"{clip} (mirrored)", source=clip, mirror=True)
            if is_new(-bearing) and abs(bearing) < 180 - _AHEAD and self.make(edit):
                chosen[edit.name] = -bearing
        return sorted(chosen, key=chosen.__getitem__)

    def _fitted(self, role: Role, clip: str) -> FittedClip:
        strides, log = self.measure(clip), self._log
        if role not in GAITS:
            # The controller lifts it, so a clip that does too would carry it out of its capsule.
            leaps = role in ("jump", "fall", "land") and strides.leap > _HIGH_LEAP * self._placement.size
            level = (
                self.make(ClipEdit(name=f"{clip} (no rise)", source=clip, no_rise=True)) if leaps else None
            )
            is_lower = (
                level and strides.leap - self.measure(level).leap > _HIGH_LEAP * self._placement.size / 2
            )
            return FittedClip(
                role=role,
                clip=level if level and is_lower else clip,
                travels=bool(strides.travel),
                staggered=strides.staggered and role.endswith("idle"),
                airborne=strides.airborne
                if role in ("jump", "land") and not self._build.is_afloat
                else (0.0, 1.0),
            )
        speed = log.number(f"speed of {clip}") or strides.speed
        if not speed and strides.travel:
            speed = round(strides.travel / strides.seconds, 2)
        if speed:
            log.guess(f"speed of {clip}", LIKELY if strides.swings else SURE)
        else:
            speed = usual_speed(role, self._placement.size)
            if self._build.feet:
                log.doubt(
                    f"speed of {clip}",
                    f"The feet of {quoted(clip)} show no ground speed, so {speed} m/s is a guess.",
                )
            else:
                log.guess(f"speed of {clip}", LIKELY)
        stands = ("crouch_idle" if role == "crouch_walk" else "idle") in self.roles
        return FittedClip(
            role=role,
            clip=clip,
            speed=min(speed, 100.0),
            bearing_degrees=strides.bearing_degrees if role == "strafe" else 0.0,
            plants=self._plants(strides, clip) if len(self._build.feet) == 2 else (),
            travels=bool(strides.travel),
            still_at=0.0 if stands else strides.still_at,
        )

    def _plants(self, strides: Strides, clip: str) -> tuple[Plant, ...]:
        def edge(name: str, number: int, found: float) -> float:
            told = self._log.number(f"{name} {number} of {clip}")
            return found if told is None else told

        return tuple(
            Plant(plant.foot, edge("down", number, plant.down), edge("up", number, plant.up))
            for number, plant in enumerate(strides.plants, 1)
        )
