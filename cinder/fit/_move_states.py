"""Gives the preset moves their animator states: with a character's own clips, or else the mannequin's."""

import itertools
from collections.abc import Collection, Iterable, Sequence
from pathlib import Path
from typing import TypeVar

from msgspec.structs import replace

from cinder._errors import quoted
from cinder.anim import AnimatorGraph, Layer, Leaf, State
from cinder.anim._internal import SPINE, BoneTree, reference_to
from cinder.fit._move_clips import EDITED, cut_around_blow, find_blow, without_rise
from cinder.fit._move_names import COMBO, own_clips
from cinder.fit._sampler import PoseSampler
from cinder.models._internal import ModelBuilder, read_clip_file
from cinder.project import Move, Player
from cinder.project._internal import BORROWED

_Layered = TypeVar("_Layered", AnimatorGraph, Layer)

_LAYER, _AT_EASE = "Attack", "not attacking"
_LONGEST_NAME = 200
_LOOPS = ("wall_slide", "glide")
_HANDS = dict(zip(COMBO, ("right.hand", "left.hand", "right.hand"), strict=True))

MANNEQUIN_CLIPS = {
    "double_jump": "DoubleJump",
    "dash": "Dash",
    "wall_jump": "WallJump",
    "wall_slide": "WallSlide",
    "mantle": "Mantle",
    "attack": "Attack1",
    "attack_2": "Attack2",
    "attack_3": "Attack3",
    "stagger": "Stagger",
    "slide": "Slide",
    "glide": "Glide",
    "ground_pound": "GroundPound",
    "ground_pound_land": "GroundPoundLand",
}
"""The mannequin's clip for each state of the presets."""


def states_in(graph: AnimatorGraph) -> dict[str, State]:
    return {state.id: state for layer in graph.all_layers for state in layer.states}


def states_of(moves: Iterable[Move]) -> list[str]:
    """The IDs of the states that some moves play, each once."""
    return list(dict.fromkeys(id for move in moves for id in (move.state, move.recovery_state) if id))


def states_made_for_moves(graph: AnimatorGraph) -> list[State]:
    """The states that a preset added, whatever they are now called, and that only a move could play."""
    clips = {clip + BORROWED for clip in MANNEQUIN_CLIPS.values()}
    return [
        state
        for layer in graph.all_layers
        for state in layer.states[1:]
        if all(state.id not in (each.source, each.target) for each in layer.transitions)
        and (
            state.id in MANNEQUIN_CLIPS
            or any(leaf.clip in clips or leaf.clip.endswith(EDITED) for leaf in state.leaves())
        )
    ]


def with_known_states(move: Move, known: Collection[str]) -> Move:
    """The move without its references to states that are not among these."""
    lost = [name for name in ("state", "recovery_state") if getattr(move, name) not in known]
    return replace(move, **dict.fromkeys(lost))


class MoveStates:
    """Adds the presets' states to a player. The clips that they need are added to `builder`."""

    def __init__(self, builder: ModelBuilder, file: Path) -> None:
        self._builder, self._file = builder, file
        self._skeleton, self._bones = builder.base.rig.skeleton, builder.bones()
        names = [clip.name for clip in builder.base.rig.clips]
        self.own = own_clips(name for name in (*names, *builder.origins) if not name.endswith(BORROWED))
        """The character's own clip for each state that has one."""
        self.hands: dict[str, str | int] = {
            id: reference_to(self._skeleton, self._bones[slot])
            for id, slot in _HANDS.items()
            if slot in self._bones
        }
        """The bone with which each attack strikes."""
        self.notes: list[str] = []

    def added_to(self, player: Player, ids: Sequence[str]) -> Player:
        """Returns the player with these states, but for those that no clip suits. Old ones get new clips."""
        own: dict[str, list[str]] = {}
        borrowed, lacking, first_note = [], [], len(self.notes)
        for id in ids:
            if clip := self.own.get(id):
                own.setdefault(clip, []).append(id)
                player, clip = self._suited(player, id, clip)
                player = self._playing(player, id, Leaf(clip, in_place=True))
            elif clip := self._borrow(MANNEQUIN_CLIPS[id]):
                borrowed.append(id)
                player = self._playing(player, id, Leaf(clip))
            else:
                lacking.append(id)
                player = replace(player, animator=_replacing(player.animator, id, None))
        if own:
            chosen = "; ".join(f"{quoted(clip)} for {', '.join(states)}" for clip, states in own.items())
            note = f"By their names, it plays its own clips: {chosen}. Change them in the Graph panel."
            self.notes.insert(first_note, note)
        if borrowed:
            self.notes.append(f"It plays the mannequin's clips for {', '.join(borrowed)}.")
        if lacking:
            self.notes.append(
                f"It has no clip named for {', '.join(lacking)}, and is not a humanoid that can borrow the "
                "mannequin's, so its usual animation goes on. Add a state in the Graph panel, and name it in "
                "the move."
            )
        if handless := [id for id in ids if id in COMBO and id not in self.hands]:
            self.notes.append(
                f"No hand was found, so the hit of {', '.join(handless)} is just ahead of its body."
            )
        return player

    def carried(self, graph: AnimatorGraph, id: str, player: Player) -> Player:
        """Returns the player with a state of another character's graph, if it has a clip of that name too."""
        state = states_in(graph).get(id)
        if state and isinstance(leaf := state.tree, Leaf):
            clip = leaf.clip.removesuffix(BORROWED)
            if leaf.clip in self._builder.clips or (clip != leaf.clip and self._borrow(clip)):
                state = replace(state, match_ground_speed=None)  # the new graph may lack the parameter
                return self._with_state(player, state, is_overlay=all(each.id != id for each in graph.states))
        self.notes.append(
            f"The state {quoted(id)} could not be kept for this model, so its move plays none. Add it again "
            "in the Graph panel, and name it in the move."
        )
        return player

    def without_unplayable(self, player: Player, named: Collection[str]) -> Player:
        """Returns the player without the presets' states whose clips are gone. Moves play those `named`."""
        for state in states_made_for_moves(player.animator):
            if any(leaf.clip not in self._builder.clips for leaf in state.leaves()):
                player = replace(player, animator=_replacing(player.animator, state.id, None))
                if state.id not in named:
                    self.notes.append(
                        f"The state {quoted(state.id)} is removed: no move plays it, and its clip is gone."
                    )
        return player

    def remasked(self, player: Player) -> Player:
        """Returns the player with a new mask for the attacks' layer, if the old one's bones are gone."""
        layers = tuple(
            replace(layer, mask=self._upper_body())
            if layer.states[0].id == _AT_EASE and None in map(self._skeleton.find, layer.mask)
            else layer
            for layer in player.animator.layers
        )
        return replace(player, animator=replace(player.animator, layers=layers))

    def _suited(self, player: Player, id: str, clip: str) -> tuple[Player, str]:
        """Returns the player with any edit that one of its clips needs for a state, and the clip to play."""
        sampler = PoseSampler(self._builder)
        if id in COMBO:
            hand, phase = find_blow(sampler, clip, player.facing_degrees)
            self.hands |= {id: reference_to(self._skeleton, self._bones[hand])} if hand else {}
            edit, done = cut_around_blow(sampler, clip, phase), "trimmed, so that its blow comes with the hit"
        else:
            edit, done = without_rise(sampler, clip), "kept level, since the move itself does the rising"
        if edit is None or len(edit.name) > _LONGEST_NAME:
            return player, clip
        if edit.name not in self._builder.clips:
            self._builder.edit([edit])
            player = replace(player, clip_edits=(*player.clip_edits, edit))
            self.notes.append(f"A copy of {quoted(clip)} is {done}. It is in the Clip tools panel.")
        return player, edit.name

    def _borrow(self, clip: str) -> str | None:
        file = read_clip_file(self._file)
        if clip + BORROWED not in self._builder.clips and not self._builder.why_not_retargetable(file):
            self._builder.borrow(file, None, [clip], BORROWED)
        return clip + BORROWED if clip + BORROWED in self._builder.clips else None

    def _playing(self, player: Player, id: str, leaf: Leaf) -> Player:
        if old := states_in(player.animator).get(id):
            return replace(player, animator=_replacing(player.animator, id, replace(old, tree=leaf)))
        return self._with_state(player, State(id, leaf, loop=id in _LOOPS), is_overlay=id in COMBO)

    def _with_state(self, player: Player, state: State, *, is_overlay: bool) -> Player:
        graph = player.animator
        if not is_overlay:
            return replace(player, animator=replace(graph, states=(*graph.states, state)))
        layers = list(graph.layers)
        if all(layer.states[0].id != _AT_EASE for layer in layers):
            layers.append(self._attack_layer(graph))
        layers = [
            replace(each, states=(*each.states, state)) if each.states[0].id == _AT_EASE else each
            for each in layers
        ]
        return replace(player, animator=replace(graph, layers=tuple(layers)))

    def _attack_layer(self, graph: AnimatorGraph) -> Layer:
        names = itertools.chain([_LAYER], (f"{_LAYER} {number}" for number in itertools.count(2)))
        name = next(each for each in names if all(layer.name != each for layer in graph.layers))
        return Layer(name=name, mask=self._upper_body(), states=(State(_AT_EASE),))

    def _upper_body(self) -> tuple[str | int, ...]:
        """A mask from the lowest bone of the spine that carries the arms and not the legs, or else of all."""
        tree, bones = BoneTree(self._skeleton.parents), self._bones
        arm, leg = bones.get("right.upper_arm"), bones.get("right.thigh")
        for bone in (bones[slot] for slot in SPINE if slot in bones):
            if arm is not None and leg is not None and tree.holds(bone, arm) and not tree.holds(bone, leg):
                return (reference_to(self._skeleton, bone),)
        self.notes.append("No upper body was found apart from its legs, so its attacks play on all of it.")
        return ()


def _replacing(graph: AnimatorGraph, id: str, state: State | None) -> AnimatorGraph:
    """The graph with another state in place of this one, or with neither it nor its transitions."""

    def changed(layer: _Layered) -> _Layered:
        states = tuple(filter(None, (state if each.id == id else each for each in layer.states)))
        kept = tuple(each for each in layer.transitions if state or id not in (each.source, each.target))
        return replace(layer, states=states or layer.states, transitions=kept)

    return replace(changed(graph), layers=tuple(map(changed, graph.layers)))
