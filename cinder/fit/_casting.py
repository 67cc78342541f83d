"""Gives each role its clip: by its name first, and by how its feet move where names say nothing."""

from collections.abc import Collection
from typing import get_args

import numpy as np
from msgspec.structs import replace

from cinder._errors import quoted
from cinder.anim import ClipEdit
from cinder.fit._body import Build
from cinder.fit._log import LIKELY, SURE, FitLog
from cinder.fit._names import UPRIGHT, candidates, says_little
from cinder.fit._roles import AHEAD, ClipJudge
from cinder.project import FittedClip
from cinder.project._internal import Role

ROLES: tuple[Role, ...] = tuple(role for role in get_args(Role) if role != "strafe")
"""Those that take one clip."""
_SAME_WAY = 12.0  # degrees
_MOST_TRIED, _MOST_STRAFES_TRIED, _MOST_UNNAMED = 4, 48, 24


class Casting:
    def __init__(self, judge: ClipJudge, build: Build, known: Collection[str], log: FitLog) -> None:
        """`known` holds the names of all the character's clips, and grows as more are borrowed or made."""
        self.judge, self._build, self._known, self._log = judge, build, known, log
        self.roles: dict[Role, str] = {}
        self.strafes: list[str] = []

    def cast(self, names: list[str], added: Collection[str]) -> None:
        """Fills what roles it can from these clips. Those that the user has `added` win a tie."""
        named, silent = candidates(names, added, afloat=self._build.is_afloat)
        unnamed = [clip for clip in silent if says_little(clip)]
        # A capture that the user brings is meant to be played, though its name is only a number.
        free = [role for role in UPRIGHT if named.get(role, [""])[0] not in added]
        self._cast_gaits([clip for clip in unnamed if clip in added], free)
        for role in ROLES:
            self._cast_by_name(role, named.get(role, []))
        # Among clips that are named for their roles, one with another name is of something else.
        self._cast_idle(unnamed if named and self._build.is_humanoid else silent)
        if not self.roles.keys() & UPRIGHT:
            self._cast_gaits(silent, UPRIGHT)
        self.strafes = self.strafes or self._strafes(named.get("strafe", []))

    def find_run(self) -> None:
        """A jog is its run if it has no other. So is a sprint, unless it can borrow a run."""
        spare: tuple[Role, ...] = ("jog",) if self._build.is_humanoid else ("jog", "sprint")
        for role in spare:
            if role in self.roles and "run" not in self.roles and not self._log.told.keys() & {role, "run"}:
                self.roles["run"] = self.roles.pop(role)
                if guess := self._log.guesses.pop(role, None):
                    self._log.guesses["run"] = replace(guess, name="run")

    def make_do(self, names: list[str]) -> None:
        """For what is still missing, when there is nothing to borrow."""
        roles, log = self.roles, self._log
        gait = next((roles[role] for role in UPRIGHT if role in roles), None)
        if self.is_open("idle") and gait and self._build.body == "legless":
            roles["idle"] = gait
            log.guess("idle", LIKELY)
        if not gait and "jump" in roles and not log.told.keys() & UPRIGHT:
            roles["walk"] = roles["jump"]
            log.doubt("walk", f"No clip is a walk or a run, so it hops along with {quoted(roles['jump'])}.")
        if names and not roles and self.is_open("idle"):
            roles["idle"] = names[0]
            log.doubt(
                "idle", f"No clip is an idle, a walk or a run, so it plays {quoted(names[0])} as it stands."
            )

    def is_open(self, role: Role) -> bool:
        return role not in self.roles and self._log.told.get(role) != ""

    def give(self, role: Role, clip: str, confidence: float) -> None:
        self.roles[role] = clip
        self._log.guess(role, confidence)

    def clips(self) -> tuple[FittedClip, ...]:
        told, roles = self._log.told, self.roles
        strafes = self.strafes if roles.keys() & UPRIGHT else []
        strafes = strafes + [
            clip for clip in self._known if told.get(f"strafe {clip}") and clip not in strafes
        ]
        chosen: list[tuple[Role, str]] = [(role, roles[role]) for role in ROLES if role in roles]
        chosen += [("strafe", clip) for clip in strafes if told.get(f"strafe {clip}") != ""]
        return tuple(
            self.judge.fitted(
                role, clip, has_idle=("crouch_idle" if role == "crouch_walk" else "idle") in roles
            )
            for role, clip in chosen
        )

    def _cast_by_name(self, role: Role, clips: list[str]) -> None:
        judge, wanted = self.judge, str(self._log.told.get(role, ""))
        # The panel offers what the fit made of a clip, and that is made again from the clip itself.
        wanted = (
            wanted if wanted in self._known else wanted.removesuffix(" (loop)").removesuffix(" (no rise)")
        )
        if wanted in self._known:
            self.roles[role] = judge.looped(role, wanted)
        if not self.is_open(role):
            return
        tried = (judge.looped(role, clip) for clip in clips[:_MOST_TRIED])
        if clip := next((each for each in tried if judge.suits(role, each)), None):
            self.give(role, clip, SURE if clip in clips[:1] else LIKELY)
        elif clips and role in UPRIGHT:
            self._believe_name(role, clips[0])

    def _believe_name(self, role: Role, clip: str) -> None:
        """Though the feet do not show it. But a side in the name may not be the foot that leads."""
        bearing = self.judge.measure(clip).bearing_degrees
        if abs(bearing) < AHEAD:
            self.give(role, clip, LIKELY)
        elif "strafe" not in candidates([clip])[0]:
            self.roles[role] = clip
            self._log.doubt(role, f"The feet of {quoted(clip)} go {abs(bearing):.0f}° from straight ahead.")

    def _cast_idle(self, clips: list[str]) -> None:
        if self._build.feet and self.is_open("idle"):
            loops = [self.judge.looped("idle", clip) for clip in clips[:_MOST_UNNAMED]]
            idles = [clip for clip in loops if self.judge.looks_idle(clip)]
            if idles:
                self._give_unnamed("idle", max(idles, key=lambda clip: self.judge.measure(clip).seconds))

    def _cast_gaits(self, clips: list[str], roles: Collection[Role]) -> None:
        judge = self.judge
        if not self._build.feet or not any(map(self.is_open, roles)):
            return

        def plainest_first(clip: str) -> tuple[bool, bool, float]:
            strides = judge.measure(clip)
            return strides.is_cut, abs(strides.bearing_degrees) > _SAME_WAY, strides.speed

        loops = [judge.looped("walk", clip) for clip in clips[:_MOST_UNNAMED]]
        gaits = [clip for clip in loops if judge.suits("walk", clip) and judge.measure(clip).alternates]
        for clip in sorted(gaits, key=plainest_first):
            faster: Role = "sprint" if self.roles.get("run") in gaits else "run"
            role: Role = "walk" if judge.measure(clip).is_walk else faster
            if role in roles and self.is_open(role):
                self._give_unnamed(role, clip)

    def _give_unnamed(self, role: Role, clip: str) -> None:
        if role not in self._log.told and clip not in self.roles.values():
            self.roles[role] = clip
            self._log.doubt(role, f"The name of {quoted(clip)} says nothing, but it moves like its {role}.")

    def _strafes(self, clips: list[str]) -> list[str]:
        """One for each direction: the slowest, since the player strafes at a walk."""
        measure = self.judge.measure
        gaits = [clip for clip in clips[:_MOST_STRAFES_TRIED] if measure(clip).speed and measure(clip).loops]
        chosen: dict[str, float] = {}

        def is_new(bearing: float) -> bool:
            return all(
                abs((bearing - other + 180) % 360 - 180) > _SAME_WAY for other in (0, *chosen.values())
            )

        for clip in sorted(gaits, key=lambda clip: measure(clip).speed):
            if is_new(measure(clip).bearing_degrees):
                chosen[clip] = measure(clip).bearing_degrees
        aside = {clip: bearing for clip, bearing in chosen.items() if abs(bearing) < 180 - AHEAD}
        if len(set(np.sign(list(aside.values())))) == 1:
            for clip, bearing in aside.items():
                if made := self.judge.make(ClipEdit(name=f"{clip} (mirrored)", source=clip, mirror=True)):
                    chosen[made] = -bearing
        return sorted(chosen, key=chosen.__getitem__)
