"""Turns impacts and footsteps into sound cues. Nothing here touches an audio device."""

import hashlib
import math
from collections.abc import Callable, Iterator, Mapping

from msgspec import Struct

from cinder._maths import Vec3
from cinder.audio import Material, RouteMap, Tier
from cinder.physics import Motion, StepEvents
from cinder.project import AudioSettings, Entity

_QUIETEST_IMPACT = 0.7  # m/s; slower contacts are things settling
_LOUDEST_IMPACT = 6.0
_MOST_IMPACTS_A_TICK = 4
_PITCH_SPREAD = 0.06


class Cue(Struct, frozen=True, kw_only=True):
    """A sound to play, and why."""

    sound: str
    """Its path in the project."""
    bus: str
    position: Vec3
    volume_db: float
    pitch: float
    source: str
    target: str
    tier: Tier
    footstep: bool


class CueState(Struct, frozen=True):
    draws: int = 0
    """How many random numbers have been taken."""
    last_variants: Mapping[str, int] = {}


class CueMaker:
    def __init__(self, settings: AudioSettings, seed: int, state: CueState) -> None:
        self._materials = {material.id: material for material in settings.materials}
        self._routes = RouteMap(settings.routes)
        self._seed = seed
        self.state = state

    def impacts(self, events: StepEvents, entity_of: Callable[[int], Entity | None]) -> Iterator[Cue]:
        for contact in events.hardest(_MOST_IMPACTS_A_TICK, min_speed=_QUIETEST_IMPACT):
            a, b = entity_of(contact.a.id), entity_of(contact.b.id)
            if a and b:
                # What was thrown is the source. Of two such the lower ID is, so that they make one sound.
                source, target = sorted((a, b), key=lambda e: (e.body.motion is not Motion.DYNAMIC, e.id))
                strength = contact.speed / _LOUDEST_IMPACT
                yield from self.strike(source.material, target.material, contact.point, strength)

    def strike(
        self,
        source: str | None,
        target: str | None,
        position: Vec3,
        strength: float,
        *,
        footstep: bool = False,
    ) -> Iterator[Cue]:
        """The cue for one material striking another, if there is one. A strength of one is the loudest."""
        # A spawned entity can outlive an edit that removes its material.
        if source not in self._materials or target not in self._materials:
            return
        found = self._routes.resolve(self._materials[source], self._materials[target])
        output = self._materials[found.output] if found.output else None
        if output and output.variants:
            yield Cue(
                sound=output.variants[self._pick_variant(output)].path,
                bus=output.bus,
                position=position,
                volume_db=output.volume_db + 20 * math.log10(min(strength, 1)),
                pitch=1 + _PITCH_SPREAD * (2 * self._random() - 1),
                source=source,
                target=target,
                tier=found.tier,
                footstep=footstep,
            )

    def _pick_variant(self, material: Material) -> int:
        """By weight, and never the same one twice running."""
        last = self.state.last_variants.get(material.id)
        weights = {i: variant.weight for i, variant in enumerate(material.variants) if i != last} or {0: 1.0}
        left = self._random() * sum(weights.values())
        picked = next((i for i, weight in weights.items() if (left := left - weight) < 0), max(weights))
        self.state = CueState(self.state.draws, {**self.state.last_variants, material.id: picked})
        return picked

    def _random(self) -> float:
        # A hash of a counter: the whole stream's state is one number, and it is the same in every release.
        digest = hashlib.blake2b(f"{self._seed} {self.state.draws}".encode(), digest_size=6).digest()
        self.state = CueState(self.state.draws + 1, self.state.last_variants)
        return int.from_bytes(digest) / 2**48
