"""The document: everything that is authored, saved and undone."""

from typing import Annotated

from msgspec import Meta

from cinder._maths import ZERO
from cinder._schema import AssetPath, Name, Point, Settings, about, number
from cinder.anim import AnimatorGraph, ClipEdit
from cinder.anim._internal import Bone
from cinder.audio import AudioListener, AudioSource, Material, MixerSettings, NamedRoutes, Route
from cinder.input import InputMap
from cinder.physics import CharacterSettings, LayerConfig, RagdollPart
from cinder.project._bone_attachment import BoneAttachment
from cinder.project._crowd import CrowdSettings
from cinder.project._entity import Entity
from cinder.project._fit import BorrowedClips, Facing, Fit, Scale
from cinder.project._index import SceneIndex, index_of
from cinder.project._limits import Limit

Pull = Annotated[float, number(-1000, 1000, "On bodies; a character's follows from its jump", "m/s²")]


class Player(Settings, frozen=True, kw_only=True):
    position: Annotated[Point, about("Where its feet start", "m")] = ZERO
    heading_degrees: Annotated[float, number(-360, 360, "About +Y; at zero it faces -Z", "°")] = 0.0
    model: Annotated[AssetPath, about("A glTF, VRM or FBX model")]
    clips: Annotated[
        tuple[AssetPath, ...], about("More files of clips for it, made for any humanoid if it is one")
    ] = ()
    borrowed: BorrowedClips | None = None
    clip_edits: Annotated[tuple[ClipEdit, ...], about("Clips that are made from its others")] = ()
    scale: Scale = 1.0
    facing_degrees: Facing = 0.0
    offset: Annotated[
        Point, about("Moves the model, once scaled and turned, to stand over its feet", "m")
    ] = ZERO
    hidden: Annotated[tuple[Bone, ...], about("Meshes that are not drawn, by name or node index")] = ()
    attachments: Annotated[tuple[BoneAttachment, ...], about("Models and shapes on its bones")] = ()
    material: Annotated[Name, about("What its feet are made of, for routing footsteps")] | None = None
    character: CharacterSettings = CharacterSettings()
    animator: AnimatorGraph
    fit: Fit | None = None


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
    limits: Annotated[tuple[Limit, ...], about("On the figures of takes, for `cinder check`")] = ()
    bindings: InputMap = InputMap()
    """Saved apart from the rest, as bindings.txt."""

    @property
    def scene(self) -> SceneIndex:
        """Finds its entities by ID, parent and joint."""
        return index_of(self.entities)

    def model_paths(self) -> list[str]:
        """Every model and file of clips that it names, once."""
        placed = [each.model.path for each in self.scene._with_files() if each.model]
        placed += [each.model for each in self.player.attachments if each.model]
        placed += [self.player.borrowed.path] if self.player.borrowed else []
        crowd = [self.crowd.model] if self.crowd else []
        return list(dict.fromkeys([self.player.model, *self.player.clips, *placed, *crowd]))

    def sound_paths(self) -> list[str]:
        """Every sound file that it names, once."""
        variants = (variant for material in self.audio.materials for variant in material.variants)
        sources = (self.audio.chime, *(entity.audio_source for entity in self.scene._with_files()))
        return list(
            dict.fromkeys([*(each.path for each in variants), *(each.path for each in sources if each)])
        )
