"""Turns contacts and footsteps into sound cues. Nothing here touches an audio device."""

from collections.abc import Callable, Iterator

from cinder._errors import BadValueError, quoted, suggest
from cinder._maths import Vec3
from cinder.audio import Cue, Drop, ImpactEmitter, ImpactEvent, ImpactLog, Route, RouteMap
from cinder.audio._internal import ImpactRouter, PickState, log_cue, log_unexamined, unrouted
from cinder.physics import BodySettings, Motion, StepEvents
from cinder.physics._internal import contact_speeds
from cinder.project import AudioSettings, Entity
from cinder.sim._state import DocumentChange, Plan, StatePart

_QUIETEST_IMPACT = 0.7  # m/s; slower contacts are things settling
_LOUDEST_IMPACT = 6.0
_MOST_IMPACTS_A_TICK = 4
# The rest are only counted, so that a tick's work in Python does not grow with the number of bodies.
_MOST_EXAMINED = 12
_USUAL_EMITTER = ImpactEmitter()
_PLAYER = "the player"
_NEVER_THROWN = BodySettings(motion=Motion.KINEMATIC)


def _emitter_of(entity: Entity) -> ImpactEmitter | None:
    """Whatever is thrown about and has a material is an emitter, without saying so."""
    sounds = entity.body.motion is Motion.DYNAMIC and (entity.material or entity.part_materials)
    return entity.emitter or (_USUAL_EMITTER if sounds else None)


class SoundCues(StatePart[tuple[AudioSettings, int, PickState]]):
    """Routes impacts, logs every cue, and yields those to play. Its state is the random choice of sounds."""

    name = "sound cues"

    def __init__(self) -> None:
        self.log = ImpactLog()
        self._settings, self._seed = AudioSettings(), 0
        self._router = ImpactRouter(())
        self._maps: dict[str | None, RouteMap] = {}

    def save(self) -> tuple[AudioSettings, int, PickState]:
        return self._settings, self._seed, self._router.state

    def restore(self, saved: tuple[AudioSettings, int, PickState]) -> None:
        settings, seed, picks = saved
        if (settings, seed) != (self._settings, self._seed) or not self._maps:
            self._settings, self._seed = settings, seed
            self._router = ImpactRouter(settings.materials, seed=seed)
            self._maps = {None: RouteMap(settings.routes)} | {
                each.id: RouteMap(each.routes) for each in settings.route_maps
            }
        self._router.state = picks

    def hashed(self) -> object:
        return self._router.state

    def plan(self, change: DocumentChange) -> Plan:
        return Plan(lambda: self.restore((change.new.audio, change.new.seed, self._router.state)))

    def impacts(
        self,
        events: StepEvents,
        entity_of: Callable[[int], Entity | None],
        is_player: Callable[[int], bool],
        player_material: str | None,
    ) -> Iterator[Cue]:
        played = 0
        for contact in events.hardest(_MOST_EXAMINED):
            a, b = entity_of(contact.a.id), entity_of(contact.b.id)
            if not (a and b):
                # A prop that the player only walks into meets it at no speed. Its footsteps are heard then.
                prop, other = (a, contact.b) if a else (b, contact.a)
                if not (
                    prop and prop.body.motion is Motion.DYNAMIC and contact.speed and is_player(other.id)
                ):
                    continue
                player = Entity(id=_PLAYER, material=player_material, body=_NEVER_THROWN)
                a, b = a or player, b or player
            # An emitter is the source. Of two, the lower ID is, so that they make one sound.
            (source, source_part), (target, target_part) = sorted(
                zip((a, b), contact.parts, strict=True), key=lambda side: _precedence(side[0])
            )
            emitter = _emitter_of(source)
            pair = source.material_at(source_part), target.material_at(target_part)
            event = ImpactEvent(
                position=contact.point,
                strength=min(max(contact.speed, 0) / _LOUDEST_IMPACT, 1),
                emitter=source.id,
                estimated=True,
            )
            if not contact.speed >= _QUIETEST_IMPACT:
                why = f"it met at {max(contact.speed, 0):.2f} m/s, under {_QUIETEST_IMPACT}"
                cue = unrouted(*pair, event).dropped(Drop.TOO_SOFT, why)
            elif emitter is None:
                why = "neither is an emitter; give the moving one a material"
                cue = unrouted(*pair, event).dropped(Drop.NO_MATERIAL, why)
            elif played == _MOST_IMPACTS_A_TICK:
                why = f"{played} harder impacts sounded in the same tick"
                cue = unrouted(*pair, event).dropped(Drop.CROWDED, why)
            else:
                cue = self._router.route(self._maps.get(emitter.route_map), *pair, event)
            log_cue(self.log, cue)
            if not cue.drop:
                played += 1
                yield cue
        speeds = contact_speeds(events)
        if (unexamined := len(speeds) - _MOST_EXAMINED) > 0:
            soft = min(int((speeds < _QUIETEST_IMPACT).sum()), unexamined)
            log_unexamined(self.log, Drop.TOO_SOFT, soft)
            log_unexamined(self.log, Drop.CROWDED, unexamined - soft)

    def has_sounds(self, material: str) -> bool:
        found = self._router.materials.get(material)  # a graph that a game gave may name any
        return bool(found and found.variants)

    def sound_of(self, material: str, position: Vec3 | None, strength: float, emitter: str) -> Cue:
        """A cue for one of a material's own sounds. It is no impact, so it is not logged."""
        found = self._router.materials.get(material)
        if found is None or not found.variants:
            sounding = [id for id, each in self._router.materials.items() if each.variants]
            raise BadValueError(
                f"there is no material {quoted(material)} with sounds. {suggest(material, sounding)}"
            )
        event = ImpactEvent(position=position, strength=strength, emitter=emitter)
        return self._router.route(RouteMap([Route(output=material)]), found, found, event)

    def footstep(
        self, foot: str | None, ground: str | None, position: Vec3, strength: float, character: str | None
    ) -> Iterator[Cue]:
        """A placed character's footstep is not logged, since a take's figures count only the player's."""
        event = ImpactEvent(position=position, strength=strength, emitter=character or _PLAYER, footstep=True)
        cue = self._router.route(self._maps[None], foot, ground, event)
        if character is None:
            log_cue(self.log, cue)
        if not cue.drop:
            yield cue


def _precedence(entity: Entity) -> tuple[bool, int, str]:
    emitter = _emitter_of(entity)
    return emitter is None, emitter.stable_id if emitter else 0, entity.id
