"""Measures any of a character's clips as the fit measures those that it chooses."""

import functools

from msgspec import Struct

from cinder._errors import BadValueError
from cinder.anim import Plant
from cinder.fit import _corrections
from cinder.fit._body_plan import find_body_plan
from cinder.fit._judge import ClipJudge
from cinder.fit._log import FitLog
from cinder.fit._names import GAITS
from cinder.fit._placement import place
from cinder.fit._sampler import PoseSampler
from cinder.models import Model
from cinder.models._internal import ModelBuilder
from cinder.project import FittedClip, Player


class MeasuredClip(Struct, frozen=True):
    """How a clip goes over the ground. A clip that is no walk or run cycle has only the defaults."""

    ground_speed: float = 0.0
    """How fast the ground passes under the clip's feet, in m/s."""
    bearing_degrees: float = 0.0
    """The way that the clip goes, in degrees to the right of straight ahead."""
    plants: tuple[Plant, ...] = ()
    """When each foot is on the ground."""
    travels: bool = False
    """Whether the clip's root moves over the ground, so that it needs `in_place` or root motion."""


class ClipMeter:
    """Measures the ground speed, direction and foot plants of the player's clips, for a blend tree.

    `model` is the player's as it plays, from `Project.load_player`. Corrections to its fit are respected.
    """

    def __init__(self, player: Player, model: Model) -> None:
        if not isinstance(player, Player) or not isinstance(model, Model):
            raise BadValueError("expected a document's player, and what load_player() returned")
        self._player, self._model = player, model

    def measure(self, clip: str) -> MeasuredClip:
        """Returns the measurements of the clip with that name, at the player's scale and facing."""
        rig, player = self._model.rig, self._player
        clip = rig.clips[rig.clip_index(clip)].name
        fit, found = player.fit, None
        if fit and (fit.scale, fit.facing_degrees) == (player.scale, player.facing_degrees):
            known = (each for each in fit.clips if each.clip == clip)
            found = max(known, key=lambda each: each.role in GAITS, default=None)
        found = found or self._as_a_gait(clip)
        if found is None or found.role not in GAITS:
            return MeasuredClip()
        return MeasuredClip(found.speed, found.bearing_degrees, found.plants, found.travels)

    def _as_a_gait(self, clip: str) -> FittedClip | None:
        judge = self._judge
        return judge.fitted("strafe", clip, has_idle=True) if judge.is_gait(clip) else None

    @functools.cached_property
    def _judge(self) -> ClipJudge:
        player, builder = self._player, ModelBuilder(self._model)
        corrections = dict(_corrections.remembered(player)) if player.fit else {}
        corrections.pop("height", None)
        log = FitLog(corrections | {"scale": player.scale, "facing_degrees": player.facing_degrees})
        plan, sampler = find_body_plan(builder, log), PoseSampler(builder)
        return ClipJudge(sampler, plan, place(sampler, plan, log), log)
