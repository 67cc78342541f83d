"""The document: everything that is authored, saved and undone."""

from collections.abc import Collection, Iterable
from typing import Annotated

from msgspec import Meta

from cinder._errors import BadValueError, quoted, suggest
from cinder._maths import ZERO
from cinder._schema import AssetPath, Name, Point, Settings, about, checked, number
from cinder.anim import AnimatorGraph
from cinder.audio import AudioListener, AudioSource, Material, MixerSettings, NamedRoutes, Route
from cinder.input import InputMap
from cinder.physics import CharacterSettings, LayerConfig, RagdollPart
from cinder.project._crowd import CrowdSettings
from cinder.project._entity import Entity

Pull = Annotated[float, number(-1000, 1000, "On bodies; a character's follows from its jump", "m/s²")]


class Player(Settings, frozen=True, kw_only=True):
    position: Annotated[Point, about("Where its feet start")] = ZERO
    heading_degrees: Annotated[float, number(-360, 360, "About +Y; at zero it faces -Z", "°")] = 0.0
    model: Annotated[AssetPath, about("A glTF model that faces +Z, with its feet at the origin")]
    clips: Annotated[tuple[AssetPath, ...], about("More files of clips for it, glTF or .cclip")] = ()
    material: Annotated[Name, about("What its feet are made of, for routing footsteps")] | None = None
    character: CharacterSettings = CharacterSettings()
    animator: AnimatorGraph


class CameraSettings(Settings, frozen=True, kw_only=True):
    distance: Annotated[float, number(0.5, 100, "From the player", "m", slider=(1.5, 12))] = 4.2
    height: Annotated[float, number(0, 20, "Of the point that it looks at", "m", slider=(0.5, 2.5))] = 1.25
    pitch_degrees: Annotated[float, number(-80, 80, "How far down it looks at first", "°")] = 13.0
    field_of_view_degrees: Annotated[float, number(10, 120, "From top to bottom", "°", slider=(30, 90))] = (
        52.0
    )
    lag: Annotated[float, number(0, 2, "How far it trails the player", "s", slider=(0, 0.4))] = 0.06
    audio_listener: AudioListener = AudioListener()


class PhysicsSettings(Settings, frozen=True, kw_only=True):
    gravity: tuple[Pull, Pull, Pull] = (0.0, -9.81, 0.0)
    collision: LayerConfig = LayerConfig()


class AudioSettings(Settings, frozen=True, kw_only=True, omit_defaults=True):
    mixer: MixerSettings = MixerSettings()
    materials: tuple[Material, ...] = ()
    routes: tuple[Route, ...] = ()
    route_maps: Annotated[tuple[NamedRoutes, ...], about("Other routes, for emitters that name them")] = ()
    chime: Annotated[AudioSource, about("What the sandbox plays when it shows a notice")] | None = None


class RagdollDesign(Settings, frozen=True):
    id: Name
    parts: Annotated[tuple[RagdollPart, ...], Meta(min_length=1)]


class Document(Settings, frozen=True, kw_only=True):
    """Frozen, so an edit makes a new document and undo goes back to the old one."""

    name: Name = "Untitled"
    seed: Annotated[int, Meta(ge=0, le=2**63 - 1, description="Of every random choice")] = 1
    player: Player
    camera: CameraSettings = CameraSettings()
    physics: PhysicsSettings = PhysicsSettings()
    audio: AudioSettings = AudioSettings()
    crowd: CrowdSettings | None = None
    ragdolls: tuple[RagdollDesign, ...] = ()
    entities: tuple[Entity, ...] = ()
    bindings: InputMap = InputMap()
    """Saved apart from the rest, as bindings.txt."""

    def sound_paths(self) -> list[str]:
        """Every sound file that it names, once."""
        variants = (variant for material in self.audio.materials for variant in material.variants)
        sources = (self.audio.chime, *(entity.audio_source for entity in self.entities))
        return list(
            dict.fromkeys([*(each.path for each in variants), *(each.path for each in sources if each)])
        )


def validated(document: Document) -> Document:
    """The one gate that every loaded or edited document passes."""
    document = checked(document, Document, named=False)
    check_references(document)
    return document


def check_references(document: Document) -> None:
    materials = _unique("audio.materials", (material.id for material in document.audio.materials))
    _unique("ragdolls", (ragdoll.id for ragdoll in document.ragdolls))
    _unique("entities", (entity.id for entity in document.entities))
    buses = ["master", *(bus.id for bus in document.audio.mixer.buses)]
    layers = document.physics.collision
    for pair in layers.pairs:
        for layer in pair:
            _refer("physics.collision.pairs", "layer", layer, layers.layers)
    _refer("player.material", "material", document.player.material, materials)
    for material in document.audio.materials:
        _refer(f"audio.materials[{quoted(material.id)}].bus", "bus", material.bus, buses)
    _refer("audio.chime.bus", "bus", document.audio.chime.bus if document.audio.chime else None, buses)
    _unique("audio.route_maps", (each.id for each in document.audio.route_maps))
    maps = {f"audio.route_maps[{quoted(each.id)}]": each.routes for each in document.audio.route_maps}
    for place, routes in ({"audio": document.audio.routes} | maps).items():
        for index, route in enumerate(routes):
            for key in ("source", "target", "output"):
                _refer(f"{place}.routes[{index}].{key}", "material", getattr(route, key), materials)
    solid = {entity.id for entity in document.entities if entity.has_body}
    for entity in document.entities:
        check_entity(document, entity, solid)


def check_entity(document: Document, entity: Entity, solid: Collection[str]) -> None:
    """`solid` holds the IDs of the entities that it could be joined to."""
    try:
        _check_sounds(document.audio, entity)
        _refer("ragdoll", "ragdoll", entity.ragdoll, [each.id for each in document.ragdolls])
        _refer("body.layer", "layer", entity.body.layer, document.physics.collision.layers)
        for attachment in entity.attachments:
            if attachment.to == entity.id:
                raise BadValueError(
                    "attachments: it is joined to itself; leave `to` out to join it to the world."
                )
            _refer("attachments", "entity with a shape named", attachment.to, solid)
    except BadValueError as error:
        raise BadValueError(f"entities[{quoted(entity.id)}].{error}") from None


def _check_sounds(audio: AudioSettings, entity: Entity) -> None:
    materials = [each.id for each in audio.materials]
    _refer("material", "material", entity.material, materials)
    for part in entity.part_materials:
        _refer("part_materials", "material", part.material, materials)
    if emitter := entity.emitter:
        _refer("emitter.route_map", "route map", emitter.route_map, [each.id for each in audio.route_maps])
    if source := entity.audio_source:
        _refer("audio_source.bus", "bus", source.bus, ["master", *(bus.id for bus in audio.mixer.buses)])


def _unique(place: str, ids: Iterable[str]) -> set[str]:
    seen: set[str] = set()
    for id in ids:
        if id in seen:
            raise BadValueError(f"{place}: two have the id {quoted(id)}; rename one.")
        seen.add(id)
    return seen


def _refer(place: str, noun: str, id: str | None, known: Collection[str]) -> None:
    if id is not None and id not in known:
        raise BadValueError(f"{place}: there is no {noun} {quoted(id)}. {suggest(id, sorted(known))}")
