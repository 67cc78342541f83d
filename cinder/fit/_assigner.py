"""Assigns a clip to each role (idle, walk, jump...): by its name, or else by how its feet move."""

from collections.abc import Collection
from typing import get_args

import numpy as np
from msgspec.structs import replace

from cinder._errors import quoted
from cinder.anim import ClipEdit
from cinder.fit._body_plan import BodyPlan
from cinder.fit._judge import AHEAD, ClipJudge
from cinder.fit._log import LIKELY, SURE, FitLog
from cinder.fit._names import UPRIGHT, candidates, is_uninformative
from cinder.project import FittedClip
from cinder.project._internal import Role

ROLES: tuple[Role, ...] = tuple(role for role in get_args(Role) if role != "strafe")
"""The roles that take exactly one clip."""
_SAME_WAY = 12.0  # degrees
_MOST_TRIED, _MOST_STRAFES_TRIED, _MOST_UNNAMED = 4, 48, 24


class ClipAssigner:
    """Chooses the clip for each role, and the clips for strafing."""

    def __init__(self, judge: ClipJudge, plan: BodyPlan, known: Collection[str], log: FitLog) -> None:
        """`known` is a live view of all the character's clip names, so it includes clips added later."""
        self.judge, self._plan, self._known, self._log = judge, plan, known, log
        self.roles: dict[Role, str] = {}
        self.strafes: list[str] = []

    def assign(self, names: list[str], added: Collection[str]) -> None:
        """Fills as many open roles as these clips allow. Clips that the user `added` win a tie."""
        named, unmatched = candidates(names, added, afloat=self._plan.flies_or_swims)
        unnamed = [clip for clip in unmatched if is_uninformative(clip)]
        # The user added this motion capture to have it played, even if its name is only a number.
        free = [role for role in UPRIGHT if named.get(role, [""])[0] not in added]
        self._assign_gaits([clip for clip in unnamed if clip in added], free)
        for role in ROLES:
            self._assign_by_name(role, named.get(role, []))
        # If other clips are named for their roles, a clip with an unrecognised name is probably not the idle.
        self._assign_idle(unnamed if named and self._plan.is_humanoid else unmatched)
        if not self.roles.keys() & UPRIGHT:
            self._assign_gaits(unmatched, UPRIGHT)
        self.strafes = self.strafes or self._strafes(named.get("strafe", []))

    def find_run(self) -> None:
        """Uses the jog as the run if there is no run; or the sprint, if no run can be borrowed."""
        spare: tuple[Role, ...] = ("jog",) if self._plan.is_humanoid else ("jog", "sprint")
        for role in spare:
            if (
                role in self.roles
                and "run" not in self.roles
                and not self._log.corrections.keys() & {role, "run"}
            ):
                self.roles["run"] = self.roles.pop(role)
                if guess := self._log.guesses.pop(role, None):
                    self._log.guesses["run"] = replace(guess, name="run")

    def fall_back(self, names: list[str]) -> None:
        """Fills a missing idle or walk with another of the model's own clips, as a last resort."""
        roles, log = self.roles, self._log
        gait = next((roles[role] for role in UPRIGHT if role in roles), None)
        if self.is_open("idle") and gait and self._plan.body == "legless":
            roles["idle"] = gait
            log.guess("idle", LIKELY)
        if not gait and "jump" in roles and not log.corrections.keys() & UPRIGHT:
            roles["walk"] = roles["jump"]
            log.doubt("walk", f"No clip is a walk or a run, so it hops along with {quoted(roles['jump'])}.")
        if names and not roles and self.is_open("idle"):
            roles["idle"] = names[0]
            log.doubt(
                "idle", f"No clip is an idle, a walk or a run, so it plays {quoted(names[0])} as it stands."
            )

    def is_open(self, role: Role) -> bool:
        return role not in self.roles and self._log.corrections.get(role) != ""

    def give(self, role: Role, clip: str, confidence: float) -> None:
        self.roles[role] = clip
        self._log.guess(role, confidence)

    def clips(self) -> tuple[FittedClip, ...]:
        corrected, roles = self._log.corrections, self.roles
        strafes = self.strafes if roles.keys() & UPRIGHT else []
        strafes = strafes + [
            clip for clip in self._known if corrected.get(f"strafe {clip}") and clip not in strafes
        ]
        chosen: list[tuple[Role, str]] = [(role, roles[role]) for role in ROLES if role in roles]
        chosen += [("strafe", clip) for clip in strafes if corrected.get(f"strafe {clip}") != ""]
        return tuple(
            self.judge.fitted(
                role, clip, has_idle=("crouch_idle" if role == "crouch_walk" else "idle") in roles
            )
            for role, clip in chosen
        )

    def _assign_by_name(self, role: Role, clips: list[str]) -> None:
        judge, wanted = self.judge, str(self._log.corrections.get(role, ""))
        # The user may have chosen a clip that the fit derived. Derive it again from its source clip.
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
            self._assign_on_name_alone(role, clips[0])

    def _assign_on_name_alone(self, role: Role, clip: str) -> None:
        """Assigns a gait on its name alone, unless it goes sideways and is also named as a strafe."""
        bearing = self.judge.measure(clip).bearing_degrees
        if abs(bearing) < AHEAD:
            self.give(role, clip, LIKELY)
        elif "strafe" not in candidates([clip])[0]:
            self.roles[role] = clip
            self._log.doubt(role, f"The feet of {quoted(clip)} go {abs(bearing):.0f}° from straight ahead.")

    def _assign_idle(self, clips: list[str]) -> None:
        if self._plan.feet and self.is_open("idle"):
            loops = [self.judge.looped("idle", clip) for clip in clips[:_MOST_UNNAMED]]
            idles = [clip for clip in loops if self.judge.looks_idle(clip)]
            if idles:
                self._give_unnamed("idle", max(idles, key=lambda clip: self.judge.measure(clip).seconds))

    def _assign_gaits(self, clips: list[str], roles: Collection[Role]) -> None:
        judge = self.judge
        if not self._plan.feet or not any(map(self.is_open, roles)):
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
        if role not in self._log.corrections and clip not in self.roles.values():
            self.roles[role] = clip
            self._log.doubt(role, f"The name of {quoted(clip)} says nothing, but it moves like its {role}.")

    def _strafes(self, clips: list[str]) -> list[str]:
        """The slowest clip for each direction, since the player strafes at a walk.

        It mirrors a missing side.
        """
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
