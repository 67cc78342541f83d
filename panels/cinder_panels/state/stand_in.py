"""Keeps the game going while a model cannot be read, or the document's graph has a mistake in it."""

import contextlib
import functools
import re
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

from msgspec.structs import replace

from cinder import CinderError, Simulation, load_project
from cinder.anim import AnimatorGraph, Rig, State, check_graph, load_clip
from cinder.models import load_model
from cinder.physics import Box
from cinder.project import Document, Entity, Player, Project

T = TypeVar("T")
_MAGENTA = "#ff2bd6"
_AT_REST = AnimatorGraph(states=(State("at rest"),))


class StandIns:
    """Makes the document that is played from the one that is edited, which keeps all its settings."""

    def __init__(self) -> None:
        self.unreadable: dict[str, str] = {}
        """Why, for each model that has a placeholder."""
        self.mistake: str | None = None
        """In the player's graph."""
        self._tried: set[str] = set()
        self._unfit: tuple[Player, str] | None = None
        """A player whose model can be read but cannot take the clips that it was given, and why."""

    @property
    def panel(self) -> str:
        """The title of the one in which the `mistake` can be mended."""
        is_of_a_leg = re.search(r"(^|: )the (left|right) leg: ", self.mistake or "")
        return "Fit" if is_of_a_leg or (self._unfit and self.mistake == self._unfit[1]) else "Graph"

    def start(self, project: Project, attempt: Callable[[Project], T]) -> T:
        """Opens or reloads a simulation by `attempt`, with as few stand-ins as will do."""
        self.unreadable, self.mistake, self._unfit = {}, None, None
        self._tried = set(project.document.model_paths())
        try:
            return attempt(project)
        except CinderError:
            self._probe(project, self._tried)
        document = self._with_placeholders(project.document)
        try:
            return attempt(Project(project.folder, document))
        except CinderError as error:
            self.mistake = str(error)
        try:
            return attempt(Project(project.folder, _with_graph(document, _AT_REST)))
        except CinderError as error:
            refusal, self.mistake = error, None
        with contextlib.suppress(CinderError):
            started = attempt(Project(project.folder, _bare(document)))
            self.mistake, self._unfit = str(refusal), (document.player, str(refusal))
            return started
        # A character's model may have lost the bones or the clips that its settings name.
        for model in [document.player.model, *([document.crowd.model] if document.crowd else [])]:
            self.unreadable[model] = str(refusal)
            with contextlib.suppress(CinderError):
                return attempt(Project(project.folder, self._with_placeholders(document)))
            del self.unreadable[model]
        raise refusal

    def playable(self, project: Project, sim: Simulation) -> Document:
        if new := set(project.document.model_paths()) - self._tried:
            self._tried |= new
            try:
                sim.preload(self._with_placeholders(project.document))
            except CinderError:
                self._probe(project, new)
        document, self.mistake = self._with_placeholders(project.document), None
        player, playing = document.player, sim.project.document.player
        if self._unfit and has_same_rig(player, self._unfit[0]) and player.fit == self._unfit[0].fit:
            self.mistake = self._unfit[1]
            return _bare(document)
        if has_same_rig(player, playing):
            if player.animator == playing.animator:
                return document
            rig, fallback = sim.animator.rig, playing.animator
        elif self.unreadable and (found := _rig_of(project, player)):
            rig, fallback = found, _AT_REST
        else:
            return document  # the simulation judges the graph as it loads the model, and may refuse both
        self.mistake = next((str(each) for each in check_graph(player.animator, rig) if each.is_error), None)
        return _with_graph(document, fallback) if self.mistake else document

    def _probe(self, project: Project, assets: set[str]) -> None:
        for asset in assets:
            try:
                read_model_file(project.path_of(asset))
            except CinderError as error:
                self.unreadable[asset] = str(error)

    def _with_placeholders(self, document: Document) -> Document:
        lost, player, crowd = self.unreadable, document.player, document.crowd
        if not lost:
            return document
        if player.model in lost:
            kept = ("position", "heading_degrees", "material", "character")
            player = replace(_mannequin(), **{name: getattr(player, name) for name in kept})
        player = replace(player, clips=tuple(each for each in player.clips if each not in lost))
        attachments = (
            replace(each, model=None, shape=Box((0.1, 0.1, 0.1)), color=_MAGENTA, scale=1.0)
            if each.model in lost
            else each
            for each in player.attachments
        )
        borrowed = None if player.borrowed and player.borrowed.path in lost else player.borrowed
        player = replace(player, attachments=tuple(attachments), borrowed=borrowed)
        if crowd and crowd.model in lost:
            crowd = replace(crowd, model=_mannequin().model, animator=_mannequin().animator)
        entities = tuple(
            _as_a_box(each) if each.model and each.model.path in lost else each for each in document.entities
        )
        if document.player.model in lost:  # their own graphs name clips that the mannequin may lack
            entities = tuple(
                replace(each, character=replace(each.character, animator=None)) if each.character else each
                for each in entities
            )
        return replace(document, player=player, crowd=crowd, entities=entities)


def has_same_rig(a: Player, b: Player) -> bool:
    """Whether they have one model, and clips of the same names."""

    def basis(player: Player) -> object:
        loops = player.fit.clip_edits if player.fit else ()
        return player.model, player.clips, player.borrowed, player.clip_edits, loops

    return basis(a) == basis(b)


def read_model_file(file: Path) -> None:
    (load_clip if file.suffix.lower() == ".cclip" else load_model)(file)


def _rig_of(project: Project, player: Player) -> Rig | None:
    try:
        return replace(project, document=replace(project.document, player=player)).load_player().rig
    except CinderError:
        return None


def _with_graph(document: Document, graph: AnimatorGraph) -> Document:
    return replace(document, player=replace(document.player, animator=graph))


def _bare(document: Document) -> Document:
    """With the player's model alone, at rest."""
    player = replace(document.player, clips=(), borrowed=None, clip_edits=(), animator=_AT_REST)
    return replace(document, player=replace(player, fit=player.fit and replace(player.fit, clip_edits=())))


def _as_a_box(entity: Entity) -> Entity:
    return replace(
        entity, model=None, shape=Box((0.5, 0.5, 0.5)), color=_MAGENTA, finish="grid", part_materials=()
    )


@functools.cache
def _mannequin() -> Player:
    project = load_project()
    player = project.document.player
    return replace(player, model=project.path_of(player.model).resolve().as_posix())
