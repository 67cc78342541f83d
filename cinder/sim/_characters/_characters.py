"""The characters. The player is the first, and is always given its actions from outside."""

import contextlib
import math
from collections.abc import Callable
from typing import TypeAlias

import numpy as np

from cinder._errors import BadValueError, HandleError, located, quoted, suggest
from cinder._maths import Floats
from cinder.anim import AnimationSystem, Animator
from cinder.anim._internal import precompile
from cinder.models import Model
from cinder.physics import CharacterController, CharacterSettings, PhysicsWorld
from cinder.physics._internal import Planner, native_world
from cinder.project import Document, Entity, Player
from cinder.sim._characters._batch import Character, CharacterBatch, CharacterRows, CharacterSpec
from cinder.sim._characters._groups import ModelGroup, groups_of
from cinder.sim._characters._move_sets import check_hit_bones
from cinder.sim._characters._placement import model_transform
from cinder.sim._models import ModelStore, naming_users, place_of
from cinder.sim._state import DocumentChange, Plan, StatePart

PLAYER = None
"""Stands for the player among the IDs of the placed characters, since the player is no entity."""

_Saved: TypeAlias = tuple[dict[str | None, Character], CharacterRows]


def spec_of(entity: Entity | None, document: Document) -> CharacterSpec:
    """The spec of a placed character, or with None that of the player."""
    player = document.player
    if entity is None:
        heading = math.radians(player.heading_degrees)
        return CharacterSpec(
            settings=player, home=player.position, heading=heading, behaviour="stand", is_player=True
        )
    own = entity.character
    assert own
    x, y, z = (entity.transform @ (*own.patrol, 1))[:3].tolist() if own.behaviour == "patrol" else (0, 0, 0)
    with located("character", "design"):  # an edit may remove the design of a spawned character
        settings = document.settings_of(own)
    return CharacterSpec(
        settings=settings,
        home=entity.position,
        heading=math.radians(entity.angles[1]),
        behaviour=own.behaviour,
        patrol_end=(x, y, z),
        layer=entity.body.layer,
        design=own.design,
        has_own_moves=settings.moves is not document.player.moves,
    )


class Characters(StatePart[_Saved]):
    """Every character's controller and animator. The entities add and remove the placed ones."""

    name = "characters"

    player: CharacterController
    animator: Animator
    """The player's animator."""

    def __init__(self, physics: PhysicsWorld, animation: AnimationSystem, models: ModelStore) -> None:
        self._physics, self._animation, self._models = physics, animation, models
        self._members: dict[str | None, Character] = {}
        self._is_shared = False
        """Whether a snapshot holds `_members`, so that the next change must copy it first."""
        self._batch: CharacterBatch | None = None
        self._groups: tuple[CharacterBatch, tuple[ModelGroup, ...]] | None = None
        self._lent: set[str] = set()
        """The placed characters whose animators have been handed out since the batch was last asked for."""
        self.rows = CharacterRows()
        """Only the tick brings its rows into line with the members, so grouping commands changes nothing."""

    @property
    def settings(self) -> Player:
        """The player's settings."""
        return self._members[PLAYER].spec.settings

    @property
    def model(self) -> Model:
        """The player's model."""
        return self._models.character(self.settings)

    @property
    def placed(self) -> list[str]:
        """The IDs of the entities that are characters."""
        return [id for id in self._members if id is not PLAYER]

    @property
    def batch(self) -> CharacterBatch:
        # A game or its rules may have given an animator another graph, with other parameters.
        while self._lent:
            id, batch = self._lent.pop(), self._batch
            if batch and id in self._members and batch.graph_of[id] is not self._animator_of(id).graph:
                self._changing()  # so that going back to an earlier snapshot makes the batch anew too
        if self._batch is None or self._batch.graph_of[PLAYER] is not self.animator.graph:
            in_order = {PLAYER: self._members[PLAYER], **self._members}
            self._batch = CharacterBatch(self._physics, self._animation, in_order)
        return self._batch

    @property
    def groups(self) -> tuple[ModelGroup, ...]:
        """The rows of the batch, by the model that they are drawn as. The player's group is first."""
        batch = self.batch
        if self._groups is None or self._groups[0] is not batch:
            self._groups = batch, groups_of([each.spec for each in batch.characters], self._models)
        return self._groups[1]

    def controller_of(self, id: str | None) -> CharacterController:
        """The controller of the placed character with that entity's ID, or with None the player's."""
        controller: CharacterController = (
            self.player if id is PLAYER else self._physics.lookup(self._member(id).controller)
        )
        return controller

    def settings_of(self, id: str | None) -> Player:
        return self._member(id).spec.settings

    def animator_id(self, id: str | None) -> int:
        return self._member(id).animator

    def followed(self, id: str | None) -> tuple[CharacterController, CharacterSettings]:
        """A character's controller and its settings, or the player's if there is no such character."""
        id = id if id in self._members else PLAYER
        return self.controller_of(id), self._members[id].spec.settings.character

    def lend_animator(self, id: str | None) -> Animator:
        """A character's animator, for code that may give it another graph."""
        animator = self._animator_of(id)
        if id is not PLAYER:
            self._lent.add(id)
        return animator

    def player_transform(self) -> Floats:
        """The 4x4 matrix from the player's model to the world."""
        state = self.player.state
        return model_transform(
            self.settings, np.add(state.position, (0, state.step_offset, 0)), state.heading
        )

    def send_home(self, character: Character) -> None:
        """Puts a character back where it began. The player also faces the way that it began."""
        spec = character.spec
        heading = spec.heading if spec.is_player else None
        self._physics.lookup(character.controller).teleport(spec.home, heading)

    def plan_new(self, entity: Entity, document: Document, planner: Planner) -> Callable[[], int]:
        """Plans a placed character. The function that is returned adds it, and gives its controller's ID."""
        spec, name = spec_of(entity, document), f"entity {quoted(entity.id)}"
        add_controller = planner.character(spec.settings.character, spec.home, spec.heading, spec.layer, name)
        add_animator = self._plan_animator(spec, None, name)
        return lambda: self._put(entity.id, Character(spec, add_controller(), add_animator())).controller

    def plan_change(self, entity: Entity | None, document: Document) -> Callable[[], object]:
        """Plans new settings for a placed character, or for the player. It keeps running."""
        id, spec = entity.id if entity else PLAYER, spec_of(entity, document)
        old = self._members[id]
        change_animator = self._plan_animator(spec, old, "")
        controller = self._physics.lookup(old.controller)

        def change() -> None:
            if spec.settings.character != old.spec.settings.character:
                controller.settings = spec.settings.character
            self._put(id, Character(spec, old.controller, change_animator()))

        return change

    def remove(self, id: str | None) -> None:
        character = self._changing().pop(id)
        with contextlib.suppress(HandleError):  # a game may have removed it through the world
            self._physics.remove(self._physics.lookup(character.controller))
        self._animation.remove(self._animation.lookup(character.animator))

    def save(self) -> _Saved:
        self._is_shared = True
        return self._members, self.rows

    def restore(self, saved: _Saved) -> None:
        if saved[0] is not self._members:
            self._batch = None
        (self._members, self.rows), self._is_shared = saved, True
        self._find_player()

    def hashed(self) -> object:
        return self.rows.columns, self.rows.actions, self.rows.locomotion

    def reset(self, document: Document) -> None:
        self.send_home(self._members[PLAYER])
        graph, table = self.animator.graph, self.rows.action_table()
        held = [
            name for name, *cells in zip(self.rows.columns, *table[:1]["value"], strict=True) if any(cells)
        ]
        for layer in graph.all_layers:
            self.animator.play(layer.states[0].id)
        for parameter in graph.parameters:
            if parameter.kind == "trigger" or parameter.name in held:  # its release will never be seen
                self.animator.set(parameter.name, False)
        self.rows = CharacterRows()

    def plan(self, change: DocumentChange) -> Plan | None:
        document = change.new
        self._check_designs(change)
        if change.old is None:
            return Plan(self._plan_player(document), needs_room=True)
        if change.old.player == document.player and not change.is_reload:
            return None
        return Plan(self.plan_change(None, document))

    def release(self) -> None:
        self.remove(PLAYER)

    def _check_designs(self, change: DocumentChange) -> None:
        """Raises if a new or changed design cannot be played, whether or not any entity uses it yet."""
        sound = change.old.characters if change.old and not change.is_reload else ()
        if change.new.characters is sound:
            return
        self._models.load_designs(change.new)
        for design in (each for each in change.new.characters if each not in sound):
            rig = self._models.character(design, design.id).rig
            with naming_users(change.new, design.id), located(*place_of(design.id)):
                with located("animator"):
                    precompile(self._animation, rig, design.animator)
                with located("moves"):
                    check_hit_bones(design.moves, rig.skeleton)

    def _plan_player(self, document: Document) -> Callable[[], None]:
        """Plans a new controller for the player. If it has an animator already, that plays on."""
        spec, planner = (
            spec_of(None, document),
            Planner(native_world(self._physics), document.physics.collision),
        )
        add_controller = planner.character(spec.settings.character, (0, 0, 0), 0, None, "the player")
        add_animator = self._plan_animator(spec, self._members.get(PLAYER), "the player's animator")
        return lambda: self.send_home(self._put(PLAYER, Character(spec, add_controller(), add_animator())))

    def _plan_animator(self, spec: CharacterSpec, old: Character | None, name: str) -> Callable[[], int]:
        rig, graph = self._models.character(spec.settings, spec.design).rig, spec.settings.animator
        if spec.has_own_moves:
            with located("player" if spec.is_player else "character", "moves"):
                check_hit_bones(spec.settings.moves, rig.skeleton)
        playing = self._animation.lookup(old.animator) if old else None
        if old and playing and playing.rig is rig and old.spec.settings.animator == graph:
            return lambda: old.animator
        with located("player" if spec.is_player else "character", "animator"):
            compiled = precompile(self._animation, rig, graph)

        def commit(_held: object = compiled) -> int:  # held, so that it is not compiled a second time
            if playing is None:
                return self._animation.add(rig, graph, name=name).id
            playing.use(rig, graph)
            return playing.id

        return commit

    def _animator_of(self, id: str | None) -> Animator:
        return self._animation.lookup(self._member(id).animator)

    def _member(self, id: str | None) -> Character:
        if id not in self._members:
            raise BadValueError(
                f"there is no character {quoted(id)} in the scene. {suggest(str(id), self.placed)}"
            )
        return self._members[id]

    def _put(self, id: str | None, character: Character) -> Character:
        self._changing()[id] = character
        if id is PLAYER:
            self._find_player()
        return character

    def _changing(self) -> dict[str | None, Character]:
        if self._is_shared:
            self._members, self._is_shared = self._members.copy(), False
        self._batch = None
        return self._members

    def _find_player(self) -> None:
        self.player = self._physics.lookup(self._members[PLAYER].controller)
        self.animator = self._animation.lookup(self._members[PLAYER].animator)
