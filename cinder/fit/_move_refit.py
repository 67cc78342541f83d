"""Keeps a document's moves working when its player is fitted again, or is given another model."""

import contextlib
from collections.abc import Collection
from pathlib import Path

from msgspec.structs import replace

from cinder._errors import BadValueError, quoted
from cinder.anim import ClipEdit, Leaf
from cinder.anim._internal import reference_to
from cinder.fit._move_clips import EDITED
from cinder.fit._move_names import COMBO
from cinder.fit._move_states import (
    MANNEQUIN_CLIPS,
    MoveStates,
    states_in,
    states_made_for_moves,
    states_of,
    with_known_states,
)
from cinder.fit._presets import presets_by_id
from cinder.models._internal import ModelBuilder
from cinder.project import Document, Entity, Move, Player
from cinder.project._internal import BORROWED, merge


def edits_to_fit_with(player: Player) -> list[ClipEdit]:
    """The player's clip edits, without those made for moves, which are no candidates for a gait or a jump."""
    sources = {edit.source for edit in player.clip_edits}
    return [edit for edit in player.clip_edits if not edit.name.endswith(EDITED) or edit.name in sources]


def with_moves_refitted(
    old: Document, new: Document, builder: ModelBuilder, moves_file: Path, *, is_same: bool
) -> tuple[Document, list[str]]:
    """Returns the newly fitted document with states, bones and sizes for its moves, and notes on them.

    If `is_same`, the character is the one that `old` has, and whatever still works on it is left alone.
    """
    new = replace(new, player=_with_edits_for_moves(new.player, builder))
    parts = (part for prefab in new.prefabs for part in prefab.entities)
    placed = [entity for entity in (*new.entities, *parts) if _own_moves(entity)]
    if not (new.player.moves or placed or states_made_for_moves(new.player.animator)):
        return new, []
    refit = _Refit(old.player, new.player, builder, moves_file, is_same)
    moves = refit.of([*new.player.moves, *(move for entity in placed for move in _own_moves(entity))])

    def refitted(entity: Entity) -> Entity:
        if not (entity.character and _own_moves(entity)):
            return entity
        own = tuple(moves[each] for each in _own_moves(entity))
        return replace(entity, character=replace(entity.character, moves=own))

    player = replace(refit.player, moves=tuple(moves[each] for each in new.player.moves))
    entities = tuple(map(refitted, new.entities)) if placed else new.entities
    prefabs = tuple(replace(each, entities=tuple(map(refitted, each.entities))) for each in new.prefabs)
    return replace(new, player=player, entities=entities, prefabs=prefabs), list(dict.fromkeys(refit.notes))


def _with_edits_for_moves(player: Player, builder: ModelBuilder) -> Player:
    """Makes the clips that the fit was not given, and drops any whose source is gone or is now too short."""
    for edit in player.clip_edits:
        if edit.name not in builder.clips:
            with contextlib.suppress(BadValueError):
                builder.edit([edit])
    return replace(player, clip_edits=tuple(each for each in player.clip_edits if each.name in builder.clips))


def _own_moves(entity: Entity) -> tuple[Move, ...]:
    """The moves of a placed character that has its own, and plays them on the player's graph."""
    own = entity.character
    return own.moves if own and own.moves and not (own.animator or own.design) else ()


class _Refit:
    def __init__(self, old: Player, new: Player, builder: ModelBuilder, file: Path, is_same: bool) -> None:
        self._old, self._builder, self._is_same = old, builder, is_same
        self._states = MoveStates(builder, file)
        self._presets = presets_by_id(new.character, {})
        self._new_files = {Path(each).name for each in new.clips if each not in old.clips}
        self.player, self.notes = new, self._states.notes

    def of(self, moves: Collection[Move]) -> dict[Move, Move]:
        """What each move becomes. The states that they need are added to `player`."""
        named = {move: self._naming_states(move) for move in moves}
        ids = states_of(named.values())
        stale = [id for id in ids if id in MANNEQUIN_CLIPS and self._needs_a_clip(id)]
        self.player = self._states.added_to(self._states.remasked(self.player), stale)
        self.player = self._states.without_unplayable(self.player, named=ids)
        for id in ids:
            if id not in MANNEQUIN_CLIPS and id not in states_in(self.player.animator):
                self.player = self._states.carried(self._old.animator, id, self.player)
        known = states_in(self.player.animator)
        return {
            move: with_known_states(self._sized(each, has_new_clip=each.state in stale), known)
            for move, each in named.items()
        }

    def _naming_states(self, move: Move) -> Move:
        """Gives a preset that has no state another try, if the character may now have a clip for it."""
        preset, was, now = self._presets.get(move.id), self._old.fit, self.player.fit
        is_changed = not (self._is_same and was and now and was.bone_map == now.bone_map) or self._new_files
        if not (preset and is_changed and preset.overlay == move.overlay):
            return move
        recovery_state = move.recovery_state or preset.recovery_state
        return replace(move, state=move.state or preset.state, recovery_state=recovery_state)

    def _needs_a_clip(self, id: str) -> bool:
        state = states_in(self.player.animator).get(id)
        if state is None or any(leaf.clip not in self._builder.clips for leaf in state.leaves()):
            return True
        origin = self._builder.origins.get(self._states.own.get(id, ""))
        is_outdone = origin is not None and origin.path.name in self._new_files
        return is_outdone and state.tree == Leaf(MANNEQUIN_CLIPS[id] + BORROWED)

    def _sized(self, move: Move, *, has_new_clip: bool) -> Move:
        """The move with its hit on the new model's bone, and a preset's sizes if they were not tuned."""
        was = move.hit.bone if move.hit else None
        if move.id in COMBO and has_new_clip:
            bone = self._states.hands.get(move.id)
        else:
            bone = None if was is None else self._counterpart(was, move)
        if move.id in self._presets:
            before, after = (
                presets_by_id(player.character, {} if hand is None else {move.id: hand})[move.id]
                for player, hand in ((self._old, was), (self.player, bone))
            )
            move, _ = merge(before, move, after)
        return replace(move, hit=replace(move.hit, bone=bone)) if move.hit else move

    def _counterpart(self, bone: str | int, move: Move) -> str | int | None:
        skeleton, bones = self._builder.base.rig.skeleton, self._builder.bones()
        mapped = self._old.fit.bone_map if self._old.fit else ()
        if slot := next((each.slot for each in mapped if each.bone == bone and each.slot in bones), None):
            return reference_to(skeleton, bones[slot])
        # A node's index means nothing in another file.
        if (self._is_same or isinstance(bone, str)) and skeleton.find(bone) is not None:
            return bone
        self.notes.append(
            f"It has no bone like {quoted(bone)}, so the hit of {move.id} rides on none. Choose one in the "
            "Moves panel."
        )
        return None
