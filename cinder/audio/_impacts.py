"""Chooses the sound that one material makes when it strikes another, or gives the reason for none."""

import hashlib
import math
from collections import Counter, deque
from collections.abc import Iterable, Mapping

from msgspec import Struct
from msgspec.structs import replace

from cinder._errors import BadValueError, quoted
from cinder._maths import Vec3, scalar, vec3
from cinder._schema import checked
from cinder.audio._routes import Drop, Material, RouteMap, Tier

_PITCH_SPREAD = 0.06
_MOST_RECENT = 200


class ImpactEvent(Struct, frozen=True, kw_only=True):
    """The details of one impact, apart from its materials: where it was, how hard, and who reported it."""

    position: Vec3 | None = None
    """Where it happened, in metres. With None its sound is not spatial."""
    strength: float = 1.0
    """The gain of its sound, from 0 to 1."""
    emitter: str = ""
    """The name of whatever reported it, for the log."""
    estimated: bool = False
    """Whether source and target are a guess. Physics does not say which of two bodies struck the other."""
    footstep: bool = False


class Cue(Struct, frozen=True, kw_only=True):
    """The outcome of routing an impact: the sound to play and why, or else why there is none."""

    source: str
    target: str
    position: Vec3 | None = None
    emitter: str = ""
    estimated: bool = False
    footstep: bool = False
    tier: Tier = Tier.DROP
    output: str = ""
    sound: str = ""
    """The path of the variant that was picked."""
    bus: str = ""
    volume_db: float = 0.0
    pitch: float = 1.0
    priority: int = 0
    drop: Drop | None = None
    why_dropped: str = ""

    def dropped(self, drop: Drop, why: str) -> "Cue":
        """A copy of this cue that plays nothing, with the reason."""
        return replace(self, tier=Tier.DROP, drop=drop, why_dropped=why)


class ImpactSnapshot(Struct, frozen=True):
    """A copy of an impact log's counts and latest cues.

    Every tier and kind of drop is counted, if only as 0.
    """

    tiers: Mapping[Tier, int]
    drops: Mapping[Drop, int]
    pairs: Mapping[tuple[str, str], int]
    """The number of impacts between each source and target."""
    recent: tuple[Cue, ...]
    """The last 200 cues, oldest first."""


class ImpactLog:
    """Counts and remembers cues, for debugging. Nothing that it holds affects a sound."""

    def __init__(self) -> None:
        self.clear()

    def clear(self) -> None:
        """Forgets every cue, and sets every count to zero."""
        self._tiers = dict.fromkeys(Tier, 0)
        self._drops = dict.fromkeys(Drop, 0)
        self._pairs: Counter[tuple[str, str]] = Counter()
        self._recent: deque[Cue] = deque(maxlen=_MOST_RECENT)
        self._footsteps = self._dropped_footsteps = 0

    def _note(self, cue: Cue) -> None:
        self._tiers[cue.tier] += 1
        if cue.drop:
            self._drops[cue.drop] += 1
        self._pairs[cue.source, cue.target] += 1
        self._recent.append(cue)
        self._footsteps += cue.footstep
        self._dropped_footsteps += cue.footstep and bool(cue.drop)

    def _note_unexamined(self, drop: Drop, count: int) -> None:
        """Counts contacts that were dropped in bulk, without finding their materials."""
        self._tiers[Tier.DROP] += count
        self._drops[drop] += count

    def _note_unplayed(self, cue: Cue, drop: Drop, why: str) -> None:
        """Turns a cue that was noted, and then could not be played, into a drop."""
        index = next((i for i, noted in enumerate(self._recent) if noted is cue), None)
        if index is None:
            self._note(cue.dropped(drop, why))
        else:
            self._recent[index] = cue.dropped(drop, why)
            self._tiers[cue.tier] -= 1
            self._dropped_footsteps += cue.footstep
            self._note_unexamined(drop, 1)

    def snapshot(self) -> ImpactSnapshot:
        """A copy of the log's counts and latest cues, which later impacts do not change."""
        return ImpactSnapshot(dict(self._tiers), dict(self._drops), dict(self._pairs), tuple(self._recent))


class PickState(Struct, frozen=True):
    """The state of a router's random choices of variant and pitch."""

    draws: int = 0
    """How many random numbers have been taken."""
    last_variants: Mapping[str, int] = {}


class ImpactRouter:
    """Routes impacts and picks their variants. The same seed and impacts give the same cues."""

    def __init__(self, materials: Iterable[Material], *, seed: int = 0) -> None:
        self.materials = {each.id: each for each in (checked(material, Material) for material in materials)}
        self.state = PickState()
        """Everything in the router that changes, as one value to save and restore."""
        self._seed = seed

    def route(
        self,
        routes: RouteMap | None,
        source: Material | str | None,
        target: Material | str | None,
        event: ImpactEvent,
    ) -> Cue:
        """Turns an impact into a cue. Materials may be given by ID. With no route map it is dropped."""
        cue = unrouted(source, target, event)
        strength = min(scalar(event.strength, "strength", 0), 1)
        if routes is None:
            return cue.dropped(Drop.NO_MAP, "its emitter has no route map")
        striking, struck = self._material(source), self._material(target)
        if striking is None or struck is None:
            side, id = ("source", cue.source) if striking is None else ("target", cue.target)
            why = f"there is no material {quoted(id)}" if id else f"the {side} has no material"
            return cue.dropped(Drop.NO_MATERIAL, why)
        found = routes.resolve(striking, struck)
        if found.drop:
            return cue.dropped(found.drop, found.why_dropped)
        output = self._material(found.output)
        if output is None:
            return cue.dropped(Drop.NO_OUTPUT, f"its route's output, {quoted(found.output)}, is no material")
        if not output.variants:
            return cue.dropped(Drop.NO_VARIANTS, f"its output, {quoted(output.id)}, has no sounds")
        if strength == 0:
            return cue.dropped(Drop.TOO_SOFT, "its strength is zero")
        return replace(
            cue,
            tier=found.tier,
            output=output.id,
            sound=output.variants[self._pick_variant(output)].path,
            bus=output.bus,
            volume_db=output.volume_db + 20 * math.log10(strength),
            pitch=1 + _PITCH_SPREAD * (2 * self._random() - 1),
            priority=output.priority,
        )

    def _material(self, given: Material | str | None) -> Material | None:
        return given if isinstance(given, Material) else self.materials.get(given or "")

    def _pick_variant(self, material: Material) -> int:
        """Picks the index of a variant by weight, and never the same one twice running."""
        last = self.state.last_variants.get(material.id)
        weights = {i: variant.weight for i, variant in enumerate(material.variants) if i != last} or {0: 1.0}
        left = self._random() * sum(weights.values())
        picked = next((i for i, weight in weights.items() if (left := left - weight) < 0), max(weights))
        self.state = PickState(self.state.draws, {**self.state.last_variants, material.id: picked})
        return picked

    def _random(self) -> float:
        # A hash of a counter: the whole stream's state is one number, and it is the same in every release.
        digest = hashlib.blake2b(f"{self._seed} {self.state.draws}".encode(), digest_size=6).digest()
        self.state = PickState(self.state.draws + 1, self.state.last_variants)
        return int.from_bytes(digest) / 2**48


def unrouted(source: Material | str | None, target: Material | str | None, event: ImpactEvent) -> Cue:
    """A cue that has the impact's details, but no sound yet."""
    if not isinstance(event, ImpactEvent):
        raise BadValueError(f"expected an ImpactEvent, not a {type(event).__name__}")
    return Cue(
        source=_id_of(source),
        target=_id_of(target),
        position=None if event.position is None else vec3(event.position, "position", math.inf),
        emitter=event.emitter,
        estimated=event.estimated,
        footstep=event.footstep,
    )


def _id_of(material: Material | str | None) -> str:
    if not isinstance(material, Material | str | None):
        raise BadValueError(f"expected a Material or the ID of one, not a {type(material).__name__}")
    return material.id if isinstance(material, Material) else material or ""
