"""Keeps the game going while a model cannot be read, or a setting does not fit its model.

The document that is played is made from the one that is edited, which keeps all its settings. A model that
cannot be read gets a placeholder. Any other error is looked up by its place in `_REMEDIES`.
"""

import functools
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from types import EllipsisType
from typing import TypeVar

from msgspec.structs import replace

from cinder import CinderError, Simulation, load_project
from cinder.anim import AnimatorGraph, Rig, State, check_graph, load_clip
from cinder.models import load_model
from cinder.physics import Box
from cinder.project import CharacterDesign, Document, Entity, Player, Project
from cinder_panels.state.move_lists import with_each_move, without_missing_states

T = TypeVar("T")
C = TypeVar("C", Player, CharacterDesign)
_MAGENTA = "#ff2bd6"
_AT_REST = AnimatorGraph(states=(State("at rest"),))


@dataclass(frozen=True)
class _Remedy:
    """What to play in place of some settings, and where the user can mend them."""

    place: tuple[str | EllipsisType, ...]
    """How the place of an error in those settings begins. `...` matches any key."""
    panel: str
    stand_in: Callable[[Document], Document]
    depends_on: Callable[[Document], object] | None
    """The stand-in is kept until this changes. None is for the player's graph, which each edit checks."""


@dataclass(frozen=True)
class _Fault:
    message: str
    remedy: _Remedy
    settings: object = None
    """What the remedy's `depends_on` gave when the fault was found."""


class StandIns:
    """Makes the document that is played from the one that is edited."""

    def __init__(self) -> None:
        self.unreadable: dict[str, str] = {}
        """Why each model that has a placeholder could not be read, by its path in the document."""
        self._tried: set[str] = set()
        self._known_faults: list[_Fault] = []
        """Those that `start` found. They are kept when an edit mends them, since an undo brings them back."""
        self._faults: list[_Fault] = []

    @property
    def mistake(self) -> str | None:
        """The first error that needed a stand-in, which any later ones may well follow from."""
        return self._faults[0].message if self._faults else None

    @property
    def panel(self) -> str:
        """The title of the panel in which the `mistake` can be mended. There must be a mistake."""
        return self._faults[0].remedy.panel

    def start(self, project: Project, attempt: Callable[[Project], T]) -> T:
        """Opens or reloads a simulation by `attempt`, adding a stand-in for each error until it works."""
        self.unreadable, self._tried = {}, set(project.document.model_paths())
        authored = played = project.document
        faults: list[_Fault] = []
        while True:
            try:
                started = attempt(replace(project, document=played))
            except CinderError as error:
                # All the files are tried at once, so that a lost folder of models costs one more attempt.
                if played is project.document and self._find_unreadable(project, self._tried):
                    authored = played = self._with_placeholders(project.document)
                    continue
                remedy = _remedy_for(error.place)
                if remedy is None or (mended := remedy.stand_in(played)) == played:
                    raise
                faults.append(_Fault(str(error), remedy, remedy.depends_on and remedy.depends_on(authored)))
                played = mended
            else:
                self._faults = self._known_faults = faults
                return started

    def playable(self, project: Project, sim: Simulation) -> Document:
        """Returns the document to play after an edit."""
        if new := set(project.document.model_paths()) - self._tried:
            self._tried |= new
            try:
                sim.preload(self._with_placeholders(project.document))
            except CinderError:
                self._find_unreadable(project, new)
        document = self._with_placeholders(project.document)
        self._faults = [
            fault
            for fault in self._known_faults
            if fault.remedy.depends_on and fault.remedy.depends_on(document) == fault.settings
        ]
        for fault in self._faults:
            document = fault.remedy.stand_in(document)
        return self._with_a_sound_graph(replace(project, document=document), sim)

    def _with_a_sound_graph(self, project: Project, sim: Simulation) -> Document:
        """Keeps the last sound graph playing, since one that is being edited is often unfinished."""
        document = project.document
        player, playing = document.player, sim.project.document.player
        if has_same_rig(player, playing):
            if player.animator == playing.animator:
                return document
            rig, fallback = sim.animator.rig, playing.animator
        elif self.unreadable and (found := _rig_of(project)):
            rig, fallback = found, _AT_REST
        else:
            return document  # the simulation checks the graph as it loads the model, and may refuse both
        for problem in check_graph(player.animator, rig):
            if problem.is_error and (remedy := _remedy_for(("player", "animator", *problem.place))):
                self._faults.append(_Fault(str(problem), remedy))
                return _with_graph(document, fallback)
        return document

    def _find_unreadable(self, project: Project, assets: Iterable[str]) -> bool:
        for asset in assets:
            try:
                read_model_file(project.path_of(asset))
            except CinderError as error:
                self.unreadable[asset] = str(error)
        return bool(self.unreadable)

    def _with_placeholders(self, document: Document) -> Document:
        lost = self.unreadable
        if not lost:
            return document
        if document.player.model in lost:
            document = _with_mannequin_as_player(document)
        if document.crowd and document.crowd.model in lost:
            document = _with_mannequins_as_crowd(document)
        for design in document.characters:
            if design.model in lost:
                document = _with_mannequin_as_design(design.id, document)
        player = _without_files(document.player, lost)
        designs = tuple(_without_files(each, lost) for each in document.characters)
        entities = tuple(
            _as_a_box(each) if each.model and each.model.path in lost else each for each in document.entities
        )
        return replace(document, player=player, characters=designs, entities=entities)


def has_same_rig(a: Player, b: Player) -> bool:
    """Returns whether two players have the same model, and clips of the same names."""
    return _rig_settings(a) == _rig_settings(b)


def read_model_file(file: Path) -> None:
    """Raises if a model or a cooked clip cannot be read."""
    (load_clip if file.suffix.lower() == ".cclip" else load_model)(file)


def _without_files(settings: C, lost: Mapping[str, str]) -> C:
    """Returns the player or a design without those files of clips, and with boxes for those attachments."""
    lent = settings.borrowed
    attachments = (
        replace(each, model=None, shape=Box((0.1, 0.1, 0.1)), color=_MAGENTA, scale=1.0)
        if each.model in lost
        else each
        for each in settings.attachments
    )
    return replace(
        settings,
        clips=tuple(each for each in settings.clips if each not in lost),
        borrowed=None if lent and lost.keys() & {lent.path, lent.moves_path} else lent,
        attachments=tuple(attachments),
    )


def _rig_settings(player: Player | CharacterDesign) -> object:
    loops = player.fit.clip_edits if player.fit else ()
    return player.model, player.clips, player.borrowed, player.clip_edits, loops


def _rig_of(project: Project) -> Rig | None:
    try:
        return project.load_player().rig
    except CinderError:
        return None


def _with_graph(document: Document, graph: AnimatorGraph = _AT_REST) -> Document:
    return without_missing_states(replace(document, player=replace(document.player, animator=graph)))


def _without_added_clips(document: Document) -> Document:
    """Returns the document with the player at rest, and with only the clips in its model's own file."""
    player = replace(document.player, clips=(), borrowed=None, clip_edits=())
    fit = player.fit and replace(player.fit, clip_edits=())
    return _with_graph(replace(document, player=replace(player, fit=fit)))


def _without_characters_own_graphs(document: Document) -> Document:
    entities = tuple(
        replace(each, character=replace(each.character, animator=None))
        if each.character and each.character.animator
        else each
        for each in document.entities
    )
    return without_missing_states(replace(document, entities=entities))


def _without_hit_bones(document: Document) -> Document:
    return with_each_move(
        document, lambda _, move: replace(move, hit=move.hit and replace(move.hit, bone=None))
    )


def _with_mannequin_as_player(document: Document) -> Document:
    kept = ("position", "heading_degrees", "material", "character", "moves")
    player = replace(_mannequin(), **{name: getattr(document.player, name) for name in kept})
    player = _without_hit_bones(replace(document, player=player)).player
    return without_missing_states(_without_graphs_made_for(None, replace(document, player=player)))


def _with_mannequin_as_design(id: str, document: Document) -> Document:
    def stand_in(design: CharacterDesign) -> CharacterDesign:
        model, graph = _mannequin().model, _mannequin().animator
        scale = design.character.height / _mannequin().character.height
        return CharacterDesign(
            id, model=model, scale=scale, material=design.material, character=design.character, animator=graph
        )

    designs = tuple(stand_in(each) if each.id == id else each for each in document.characters)
    return _without_graphs_made_for(id, replace(document, characters=designs))


def _without_graphs_made_for(design: str | None, document: Document) -> Document:
    """Takes the graphs and moves of their own from the characters of a model that the mannequin replaces.

    Those name clips and states that it may lack. None is the player's model.
    """
    entities = tuple(
        replace(each, character=replace(each.character, animator=None, moves=None))
        if each.character and each.character.design == design
        else each
        for each in document.entities
    )
    return replace(document, entities=entities)


def _with_mannequins_as_crowd(document: Document) -> Document:
    model, graph = _mannequin().model, _mannequin().animator
    return replace(document, crowd=document.crowd and replace(document.crowd, model=model, animator=graph))


def _as_a_box(entity: Entity) -> Entity:
    return replace(
        entity, model=None, shape=Box((0.5, 0.5, 0.5)), color=_MAGENTA, finish="grid", part_materials=()
    )


@functools.cache
def _mannequin() -> Player:
    project = load_project()
    player = project.document.player
    return replace(player, model=project.path_of(player.model).resolve().as_posix())


def _player_model(document: Document) -> object:
    return _rig_settings(document.player), document.player.fit


def _characters_own_graphs(document: Document) -> object:
    graphs = [each.character.animator for each in document.entities if each.character]
    designs = [
        each.character.design for each in document.entities if each.character and each.character.animator
    ]
    rigs = [_rig_settings(each) for each in document.characters if each.id in designs]
    return _player_model(document), list(filter(None, graphs)), designs, rigs


def _design_model_and_graph(id: str, document: Document) -> object:
    designs = (each for each in document.characters if each.id == id)
    return [(_rig_settings(each), each.fit, each.animator, each.moves) for each in designs]


def _hit_bones(document: Document) -> object:
    owners = (document.player, *document.characters, *(each.character for each in document.entities))
    moves = (move for each in owners if each for move in each.moves or ())
    return _player_model(document), {move.hit.bone for move in moves if move.hit} - {None}


def _crowd_model_and_graph(document: Document) -> object:
    return document.crowd and (document.crowd.model, document.crowd.animator)


# The first that matches is used.
_REMEDIES = (
    _Remedy(("player", "animator", "planting"), "Fit", _with_graph, None),
    _Remedy(("player", "animator"), "Graph", _with_graph, None),
    _Remedy(("player", "model"), "Fit", _with_mannequin_as_player, _player_model),
    _Remedy(("player", "clip_edits"), "Clip tools", _without_added_clips, _player_model),
    _Remedy(("player", "moves"), "Moves", _without_hit_bones, _hit_bones),
    _Remedy(("characters", ..., "moves"), "Moves", _without_hit_bones, _hit_bones),
    _Remedy(("entities", ..., "character", "moves"), "Moves", _without_hit_bones, _hit_bones),
    _Remedy(("player",), "Fit", _without_added_clips, _player_model),
    _Remedy(("crowd",), "Inspector", _with_mannequins_as_crowd, _crowd_model_and_graph),
    _Remedy(
        ("entities", ..., "character", "animator"),
        "Inspector",
        _without_characters_own_graphs,
        _characters_own_graphs,
    ),
)


def _remedy_for(place: tuple[str | int, ...]) -> _Remedy | None:
    if len(place) > 1 and place[0] == "characters" and place[2:3] != ("moves",):
        id = str(place[1])
        return _Remedy(
            ("characters", id),
            "Inspector",
            functools.partial(_with_mannequin_as_design, id),
            functools.partial(_design_model_and_graph, id),
        )
    for remedy in _REMEDIES:
        keys = zip(remedy.place, place, strict=False)
        if len(place) >= len(remedy.place) and all(wanted in (..., key) for wanted, key in keys):
            return remedy
    return None
