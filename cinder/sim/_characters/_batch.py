"""Steps all the characters at once.

Actions drive a controller, the controller drives an animator, and root motion drives the controller back.
The rules are in `native/sim`; this compiles the characters for it, and keeps their records.
"""

import math
from collections.abc import Mapping, Sequence

import numpy as np
from msgspec import Struct

from cinder._maths import ZERO, Float32s, Float64s, Floats, Vec3
from cinder._native import sim as native
from cinder.anim import AnimationSystem, AnimatorGraph
from cinder.anim._internal import native_system
from cinder.physics import PhysicsWorld
from cinder.physics._internal import STATE_RECORD, native_world
from cinder.project import Player
from cinder.sim._actions import BUILT_IN_ACTIONS, Actions, in_order
from cinder.sim._characters._event_sounds import EventSounds
from cinder.sim._clock import TICK

_SIGNALS = native.Signal.__members__
_ACTION = np.dtype([("value", float), ("pressed", np.uint32), ("released", np.uint32)])
_SPEED = np.dtype({"names": ["speed"], "formats": [float], "itemsize": native.LOCOMOTION_BYTES})


class CharacterSpec(Struct, frozen=True, kw_only=True):
    """What the document says of one character."""

    settings: Player
    home: Vec3
    """Where it starts, and where it is put back if it falls out of the world."""
    heading: float
    behaviour: str
    """What it does in a tick in which it is given no actions, as `project.Character` has it."""
    patrol_end: Vec3 = ZERO
    layer: str | None = None
    design: str | None = None
    """The ID of the design that its model comes from, or None if it has the player's."""
    is_player: bool = False
    has_own_moves: bool = True
    """If not, it has the player's, which need not fit its skeleton."""


class Character(Struct, frozen=True):
    """A running character. It holds IDs rather than handles, so that it means the same in any world."""

    spec: CharacterSpec
    controller: int
    animator: int


class CharacterRows(Struct, frozen=True):
    """What the characters remember from tick to tick, as native records with a row for each."""

    animators: tuple[int, ...] = ()
    """Says whose each row is. A character that is built again has a new animator, and so a new row."""
    columns: tuple[str, ...] = ()
    """The names of the actions in each row of `actions`."""
    actions: bytes = b""
    locomotion: bytes = b""

    def action_table(self) -> np.ndarray:
        """The last tick's actions by row and column, each with its `value`, `pressed` and `released`."""
        return np.frombuffer(self.actions, _ACTION).reshape(len(self.animators), len(self.columns))

    def pressed(self, row: int, action: str) -> bool:
        """Whether that action of that character left zero in the last tick."""
        return bool(self.action_table()[row, self.columns.index(action)]["pressed"])

    def speed(self, row: int) -> float:
        """The character's smoothed speed over the ground, in m/s."""
        return float(np.frombuffer(self.locomotion, _SPEED)[row]["speed"])

    def speeds(self) -> Floats:
        """Every character's `speed`."""
        return np.frombuffer(self.locomotion, _SPEED)["speed"]

    def holding(self, rows: np.ndarray, action: str) -> "CharacterRows":
        """The same records, but with that action held by those characters."""
        table = self.action_table().copy()
        table["value"][rows, self.columns.index(action)] = 1
        return CharacterRows(self.animators, self.columns, table.tobytes(), self.locomotion)

    def rearranged(self, animators: tuple[int, ...], columns: tuple[str, ...]) -> "CharacterRows":
        """The same records for other characters and actions. Those that are new start at zero."""
        if (animators, columns) == (self.animators, self.columns):
            return self
        actions = np.zeros((len(animators), len(columns)), _ACTION)
        locomotion = np.zeros((len(animators), native.LOCOMOTION_BYTES), np.uint8)
        (new_rows, old_rows), (new, old) = _common(animators, self.animators), _common(columns, self.columns)
        actions[np.ix_(new_rows, new)] = self.action_table()[np.ix_(old_rows, old)]
        before = np.frombuffer(self.locomotion, np.uint8).reshape(-1, native.LOCOMOTION_BYTES)
        locomotion[new_rows] = before[old_rows]
        return CharacterRows(animators, columns, actions.tobytes(), locomotion.tobytes())


def _common(new: Sequence[object], old: Sequence[object]) -> tuple[list[int], list[int]]:
    """The indices in each list of the items that both have."""
    places = {key: index for index, key in enumerate(old)}
    kept = [index for index, key in enumerate(new) if key in places]
    return kept, [places[new[index]] for index in kept]


class CharacterBatch:
    """The characters, compiled for the native steps. It holds no state, and is made anew when one changes."""

    def __init__(
        self, physics: PhysicsWorld, animation: AnimationSystem, characters: Mapping[str | None, Character]
    ) -> None:
        self.ids, self.characters = tuple(characters), tuple(characters.values())
        self.rows = {id: row for row, id in enumerate(self.ids)}
        self.animators = tuple(each.animator for each in self.characters)
        graphs = [animation.lookup(id).graph for id in self.animators]
        self.graph_of = dict(zip(self.ids, graphs, strict=True))
        # Only an action that something reads needs a column. The bindings have no say in it, since a take
        # must play the same under any.
        named = {parameter.name for graph in graphs for parameter in graph.parameters}
        move_sets = {id(each.spec.settings.moves): each.spec.settings.moves for each in self.characters}
        self.has_moves = any(move_sets.values())
        self.move_actions = {move.action for moves in move_sets.values() for move in moves if move.action}
        self.columns = in_order(frozenset(named - _SIGNALS.keys()).union(BUILT_IN_ACTIONS, self.move_actions))
        self.designs = {each.spec.design: each.spec.settings for each in reversed(self.characters)}
        """The settings of the first character of each design."""
        self.reacts = any(each.reactions.hits for each in self.designs.values())
        self._animation = native_system(animation)
        self.controller_ids = np.array([each.controller for each in self.characters], np.uint64)
        self.animator_ids = np.array(self.animators, np.uint64)
        places = {name: column for column, name in enumerate(self.columns)}
        configs = [_config(*each, places) for each in zip(self.characters, graphs, strict=True)]
        batch = native.Batch(TICK, len(self.columns), configs)
        self.native = native.Stepper(
            batch, self.controller_ids.tolist(), native_world(physics), self._animation
        )
        self._last_given = Actions(), Actions().row(self.columns)
        sounds = any(map(_has_event_sounds, {id(graph): graph for graph in graphs}.values()))
        self.event_sounds = EventSounds(animation, self.animators) if sounds else None

    def steer(
        self, rows: CharacterRows, own: Actions, mirrored: Actions, leader: Vec3 | None
    ) -> tuple[CharacterRows, bytes]:
        """Chooses each character's actions, and steers it by them. The player's are `own`.

        `mirrored` is what the game gave, with the actions of any placed characters that it drives.
        """
        if rows.animators is not self.animators or rows.columns is not self.columns:
            rows = rows.rearranged(self.animators, self.columns)
        if mirrored is not self._last_given[0]:  # most ticks of a take repeat the one before
            self._last_given = mirrored, mirrored.row(self.columns)
        given = self._last_given[1]
        driven = [(0, given if own is mirrored else own.row(self.columns))]
        if mirrored.others:
            driven += sorted(
                (self.rows[id], each.row(self.columns)) for id, each in mirrored.others if id in self.rows
            )
        actions, locomotion, steerings = self.native.steer(
            rows.locomotion, rows.actions, driven, given, leader
        )
        return CharacterRows(self.animators, self.columns, actions, locomotion), steerings

    def places(self) -> Float64s:
        """A row for each character: x, y and z of its feet as they are drawn, and its heading."""
        return native.places(self.states())

    def poses(self) -> tuple[Float32s, Float32s]:
        """The skinning palettes and the morph weights, flat and one character after another."""
        return self._animation.poses(self.animator_ids)

    def bone_places(self, rows: list[int], bones: list[int]) -> Float32s:
        """Where a bone of each of those characters is in the world. The bone -1 is the model's origin."""
        stances = np.frombuffer(self.native.stances(), np.uint8).reshape(len(self.ids), -1)
        return self._animation.bone_places(
            self.animator_ids[rows], np.array(bones, np.int32), stances[rows].tobytes()
        )

    def grounded(self) -> np.ndarray:
        """Whether each character stands on ground that it can walk on."""
        return np.asarray(np.frombuffer(self.states(), STATE_RECORD)["ground"] == 0)

    def states(self) -> bytes:
        """What each controller reports, as native records."""
        return self.native.states()


def _has_event_sounds(graph: AnimatorGraph) -> bool:
    return any(event.sound for layer in graph.all_layers for state in layer.states for event in state.events)


def _config(character: Character, graph: AnimatorGraph, columns: Mapping[str, int]) -> native.CharacterConfig:
    spec, player, controller = character.spec, character.spec.settings, character.spec.settings.character
    return native.CharacterConfig(
        animator=character.animator,
        signals=[
            native.SignalParameter(index, _SIGNALS[parameter.name])
            for index, parameter in enumerate(graph.parameters)
            if parameter.name in _SIGNALS
        ],
        actions=[
            native.ActionParameter(index, columns[parameter.name], parameter.kind == "trigger")
            for index, parameter in enumerate(graph.parameters)
            if parameter.name in columns and parameter.name not in _SIGNALS
        ],
        behaviour=native.Behaviour[spec.behaviour],
        home=spec.home,
        patrol_end=spec.patrol_end,
        walk_speed=controller.walk_speed,
        run_speed=controller.run_speed,
        sprint_speed=controller.sprint_speed,
        crouch_speed=controller.crouch_speed,
        height=controller.height,
        step_height=controller.step_height,
        offset=player.offset,
        scale=player.scale,
        facing=math.radians(player.facing_degrees),
    )
