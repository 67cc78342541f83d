"""The document: everything that is authored, saved and undone."""

from typing import Annotated, Any, TypeAlias

from msgspec import Meta, field
from msgspec.structs import astuple, replace

from cinder._errors import BadValueError, quoted, suggest
from cinder._maths import ZERO
from cinder._schema import ModelPath, Name, Point, Settings, about, number
from cinder.anim import AnimatorGraph, ClipEdit
from cinder.anim._internal import Bone
from cinder.audio import AudioListener, AudioSource, Material, MixerSettings, NamedRoutes, Route
from cinder.input import InputMap
from cinder.physics import CharacterSettings, LayerConfig, RagdollPart
from cinder.project._asset_paths import assets_in
from cinder.project._bone_attachment import BoneAttachment
from cinder.project._crowd import CrowdSettings
from cinder.project._entity import Character, Entity
from cinder.project._fit import BorrowedClips, Facing, Fit, Scale
from cinder.project._index import SceneIndex, index_of
from cinder.project._limits import Limit
from cinder.project._move import MOST_MOVES, Move
from cinder.project._prefab import Prefab
from cinder.project._secondary import Look, Reactions, Springs

Pull = Annotated[
    float, number(-1000, 1000, "Gravity on props; a character's comes from its jump settings", "m/s²")
]

RuleName = Annotated[str, Meta(pattern=r"^[A-Za-z_][A-Za-z0-9_]{0,199}\Z")]
_Scalar: TypeAlias = (
    bool | Annotated[int, Meta(ge=-(2**63), le=2**63 - 1)] | Annotated[float, Meta(ge=-1e300, le=1e300)] | str
)
RuleValue: TypeAlias = _Scalar | tuple[_Scalar, ...]


class CharacterBase(Settings, frozen=True, kw_only=True):
    """What the player and a character design both have: a model, clips, a controller, moves and a graph.

    A subclass's own fields are not keyword-only, which lists and saves them before these.
    """

    model: Annotated[ModelPath, about("A glTF, VRM or FBX model")]
    clips: Annotated[
        tuple[ModelPath, ...],
        about("More files of clips, made for its rig or, if it is humanoid, for any other"),
    ] = ()
    borrowed: BorrowedClips | None = None
    clip_edits: Annotated[
        tuple[ClipEdit, ...], about("New clips that are made by editing its other clips")
    ] = ()
    scale: Scale = 1.0
    facing_degrees: Facing = 0.0
    offset: Annotated[
        Point, about("Moves the model, once scaled and turned, to stand over its feet", "m")
    ] = ZERO
    hidden: Annotated[tuple[Bone, ...], about("Meshes that are not drawn, by name or node index")] = ()
    attachments: Annotated[tuple[BoneAttachment, ...], about("Models and shapes on its bones")] = ()
    material: (
        Annotated[Name, about("What its feet are made of, which chooses its footstep sounds")] | None
    ) = None
    character: CharacterSettings = CharacterSettings()
    moves: Annotated[
        tuple[Move, ...], Meta(max_length=MOST_MOVES), about("What it can do besides run and jump")
    ] = ()
    reactions: Annotated[Reactions, about("How it staggers, falls and gets up")] = Reactions()
    look: Annotated[Look, about("How its head turns to look")] = Look()
    springs: Annotated[Springs, about("The chains that swing, with those of a VRM file")] = Springs()
    animator: AnimatorGraph
    fit: Fit | None = None


class Player(CharacterBase, frozen=True):
    """The player's settings: where it starts, its model and clips, its controller and its animator."""

    position: Annotated[Point, about("Where its feet start", "m")] = ZERO
    heading_degrees: Annotated[
        float, number(-360, 360, "The way that it faces at the start; at zero, along -Z", "°")
    ] = 0.0


class CharacterDesign(CharacterBase, frozen=True):
    """A model with its clips, controller, graph and moves, under an ID by which placed characters use them.

    A design that lists no moves has the player's.
    """

    id: Annotated[Name, about("What placed characters know it by")]


def shared_settings(source: CharacterBase) -> dict[str, Any]:
    """Returns the fields that make a `Player` from a design, or a design from a `Player`."""
    return {name: getattr(source, name) for name in CharacterBase.__struct_fields__}


class CameraSettings(Settings, frozen=True, kw_only=True):
    """The settings of the camera that follows the player."""

    distance: Annotated[float, number(0.5, 100, "How far it is from the player", "m", slider=(1.5, 12))] = 4.2
    height: Annotated[
        float, number(0, 20, "The height above the player's feet that it looks at", "m", slider=(0.5, 2.5))
    ] = 1.25
    pitch_degrees: Annotated[float, number(-80, 80, "How far down it looks at first", "°")] = 13.0
    field_of_view_degrees: Annotated[
        float, number(10, 120, "The vertical angle of view", "°", slider=(30, 90))
    ] = 52.0
    lag: Annotated[
        float, number(0, 2, "How long it takes to catch up with the player", "s", slider=(0, 0.4))
    ] = 0.06
    audio_listener: AudioListener = AudioListener()


class PhysicsSettings(Settings, frozen=True, kw_only=True):
    """A document's gravity, in m/s², and its collision layers."""

    gravity: tuple[Pull, Pull, Pull] = (0.0, -9.81, 0.0)
    collision: LayerConfig = LayerConfig()


class AudioSettings(Settings, frozen=True, kw_only=True, omit_defaults=True):
    """A document's mixer, its sound materials, and the routes that choose a sound for each impact."""

    mixer: MixerSettings = MixerSettings()
    materials: tuple[Material, ...] = ()
    routes: tuple[Route, ...] = ()
    route_maps: Annotated[tuple[NamedRoutes, ...], about("Other routes, for emitters that name them")] = ()
    chime: Annotated[AudioSource, about("What the sandbox plays when it shows a notice")] | None = None


class RagdollDesign(Settings, frozen=True):
    """The parts of a ragdoll, under an ID by which entities use them."""

    id: Name
    parts: Annotated[tuple[RagdollPart, ...], Meta(min_length=1)]


class Document(Settings, frozen=True, kw_only=True):
    """Everything that is authored in a project: what project.toml and bindings.txt hold.

    It is frozen, so an edit makes a new document, and undo goes back to the old one.
    """

    name: Name = "Untitled"
    seed: Annotated[
        int, Meta(ge=0, le=2**63 - 1, description="The same seed gives the same random choices")
    ] = 1
    player: Player
    camera: CameraSettings = CameraSettings()
    physics: PhysicsSettings = PhysicsSettings()
    audio: AudioSettings = AudioSettings()
    crowd: CrowdSettings | None = None
    characters: Annotated[
        tuple[CharacterDesign, ...], about("The designs that give placed characters models of their own")
    ] = ()
    ragdolls: tuple[RagdollDesign, ...] = ()
    prefabs: Annotated[tuple[Prefab, ...], about("Templates of entities, which their instances follow")] = ()
    entities: tuple[Entity, ...] = ()
    limits: Annotated[tuple[Limit, ...], about("Limits on the figures of takes, for `cinder check`")] = ()
    rules: Annotated[
        dict[RuleName, RuleValue], about("The values of the `Settings` in a module of rules")
    ] = field(default_factory=dict)
    bindings: InputMap = InputMap()
    """The input bindings. They are saved apart from the rest, as bindings.txt."""

    def __hash__(self) -> int:
        return hash(tuple(each for each in astuple(self) if each is not self.rules))

    @property
    def scene(self) -> SceneIndex:
        """An index that finds the document's entities by ID, parent and joint."""
        return index_of(self.entities)

    def settings_of(self, character: Character) -> Player:
        """Returns the settings that a placed character runs with: its own, its design's, or the player's."""
        base = self.player
        if character.design is not None:
            design = next((each for each in self.characters if each.id == character.design), None)
            if design is None:
                hint = suggest(character.design, (each.id for each in self.characters))
                raise BadValueError(f"there is no character design {quoted(character.design)}. {hint}")
            base = replace(base, **shared_settings(design) | {"moves": design.moves or base.moves})
        return replace(
            base,
            character=character.controller or base.character,
            animator=character.animator or base.animator,
            moves=base.moves if character.moves is None else character.moves,
        )

    def model_paths(self) -> list[str]:
        """Returns the path of every model and file of clips that the document names, each once."""
        return self._paths_of("model")

    def sound_paths(self) -> list[str]:
        """Returns the path of every sound file that the document names, each once."""
        return self._paths_of("sound")

    def _paths_of(self, wanted: str) -> list[str]:
        assets = (*assets_in([replace(self, entities=())]), *self.scene._assets)
        return list(dict.fromkeys(path for kind, path in assets if kind == wanted))
