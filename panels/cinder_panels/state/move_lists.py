"""Finds each character's moves in a document, and keeps them in step with the states that they play."""

import contextlib
from collections.abc import Callable
from typing import TypeVar

from msgspec.structs import replace

from cinder import CinderError
from cinder.anim import AnimatorGraph
from cinder.project import Character, CharacterDesign, Document, Entity, Move, Player, get_value, set_value
from cinder_panels.state.document import KeyPath

_Holder = TypeVar("_Holder", Player, CharacterDesign, Character)

PLAYER: KeyPath = ("player",)
"""An owner of moves is known by its path: this one, a design's, or a placed character's component's."""


def owner_of(document: Document, character: str | None) -> KeyPath:
    """Returns the owner of the moves that a placed character has, or with None of the player's."""
    own = document.scene[character].character if character and character in document.scene else None
    if character is not None and own and own.moves is not None:
        return ("entities", character, "character")
    base = base_of(own)
    return base if get_value(document, base).moves else PLAYER


def base_of(character: Character | None) -> KeyPath:
    """Returns the path of the design, or of the player, that gives a character its model."""
    return ("characters", character.design) if character and character.design else PLAYER


def settings_at(document: Document, owner: KeyPath) -> Player:
    """Returns all the settings that an owner of moves runs with."""
    own = get_value(document, owner)
    if isinstance(own, Player):
        return own
    return document.settings_of(own if isinstance(own, Character) else Character(design=own.id))


def state_ids(graph: AnimatorGraph) -> list[str]:
    """Returns the IDs of the states of every layer."""
    return [state.id for layer in graph.all_layers for state in layer.states]


def states_played_by_moves(document: Document) -> set[str]:
    """Returns the states of the player's graph that any character's moves play."""
    placed = (each.character for each in document.entities if each.character)
    sharing = (each.moves or () for each in placed if not (each.animator or each.design))
    moves = (move for each in (document.player.moves, *sharing) for move in each)
    return {state for move in moves for state in (move.state, move.recovery_state) if state}


def with_each_move(document: Document, change: Callable[[KeyPath, Move], Move]) -> Document:
    """Returns the document, not yet validated, with each move changed. `change` is given its owner too."""

    def changed(owner: KeyPath, holder: _Holder) -> _Holder:
        moves = holder.moves and tuple(change(owner, each) for each in holder.moves)
        return holder if moves == holder.moves else replace(holder, moves=moves)

    def changed_entity(entity: Entity, *within: str) -> Entity:
        character = entity.character and changed(
            (*within, "entities", entity.id, "character"), entity.character
        )
        return entity if character is entity.character else replace(entity, character=character)

    parts = {
        "player": changed(PLAYER, document.player),
        "characters": tuple(changed(("characters", each.id), each) for each in document.characters),
        "entities": tuple(map(changed_entity, document.entities)),
        "prefabs": tuple(
            replace(each, entities=tuple(changed_entity(part, "prefabs", each.id) for part in each.entities))
            for each in document.prefabs
        ),
    }
    return replace(document, **{name: new for name, new in parts.items() if new != getattr(document, name)})


def without_missing_states(document: Document) -> Document:
    """Returns the document with no move naming a state that its owner's graph lacks."""
    return with_each_move(document, lambda owner, move: _following(move, document, document, owner))


def with_refitted_moves(document: Document, before: Document, fitted: Document) -> Document:
    """Returns a document with a newly fitted model, with placed characters' own moves as the fit left them.

    The fit began from `before`. A move that has been edited since then stays, but for any state that is gone.
    """

    def refitted(owner: KeyPath, move: Move) -> Move:
        path = (*owner, "moves", move.id)
        with contextlib.suppress(CinderError):  # it may have been added since
            if owner[0] in ("entities", "prefabs") and get_value(before, path) == move:
                move = get_value(fitted, path)
        return move

    return without_missing_states(with_each_move(document, refitted))


def with_graph_setting(document: Document, path: KeyPath, value: object) -> Document:
    """Returns the document with a value of a graph set. Moves follow a state that is renamed or deleted."""
    bare = with_each_move(document, lambda _, move: replace(move, state=None, recovery_state=None))
    edited = set_value(bare, path, value)

    def with_states_back(owner: KeyPath, move: Move) -> Move:
        return _following(get_value(document, (*owner, "moves", move.id)), document, edited, owner)

    return set_value(edited, (), with_each_move(edited, with_states_back))


def _following(move: Move, before: Document, after: Document, owner: KeyPath) -> Move:
    """Returns a move with its states as they are named after an edit of its owner's graph."""
    old, new = (state_ids(settings_at(each, owner).animator) for each in (before, after))
    differing = [pair for pair in zip(old, new, strict=False) if pair[0] != pair[1]]
    names: dict[str | None, str] = {id: id for id in new}
    if len(old) == len(new) and len(differing) == 1:
        names |= dict(differing)
    return replace(move, state=names.get(move.state), recovery_state=names.get(move.recovery_state))
